//! The claims of the general and the ordinary shortcuts against plain minimax, on positions where
//! they really apply.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::case::{Board, Case, until_fired};
use crate::game::{Bits, Outcome, Position, Rules, Side};
use crate::limits::{Limits, Monitor};
use crate::search::dfpn::{INFINITE, WON};
use crate::search::maker_breaker::Effort;
use crate::search::shortcuts::tactics::Tactics;
use crate::search::{Goals, Portfolio, Resources, Techniques, search_of};
use crate::testing::{Minimax, game, random_game_under};
use crate::value::Score;

/// As [`until_fired`], under the ordinary rules with and without a torus.
fn ordinarily(times: usize, check: impl FnMut(&mut Case) -> bool) {
    until_fired(times, Some(Rules::default()), Techniques::ALL, check);
}

/// Plain minimax on the Maker-Breaker game with Maker to move, who owns all but the `free` cells.
fn maker_wins(board: &Board, free: Bits<1>) -> bool {
    fn wins(needs: Vec<u64>, maker: bool, memo: &mut FxHashMap<(Vec<u64>, bool), bool>) -> bool {
        if needs.is_empty() || needs.contains(&0) {
            return !needs.is_empty();
        } else if let Some(&known) = memo.get(&(needs.clone(), maker)) {
            return known;
        }
        let cells = Bits([needs.iter().fold(0, |all, need| all | need)]);
        let mut outcomes = cells.indices().map(|index| {
            let kept = needs.iter().filter(|&need| maker || need >> index & 1 == 0);
            wins(
                kept.map(|need| need & !(1 << index)).collect(),
                !maker,
                memo,
            )
        });
        let result = if maker {
            outcomes.any(|won| won)
        } else {
            outcomes.all(|won| won)
        };
        memo.insert((needs, maker), result);
        result
    }
    let needs = board
        .my_lines
        .indices()
        .map(|line| (board.free_cells_of(line) & free).0[0]);
    wins(needs.collect(), true, &mut FxHashMap::default())
}

#[test]
fn incremental_totals_equal_their_recomputation() {
    until_fired(300, None, Techniques::ALL, |case| {
        let (mut position, mut board) = (case.position.clone(), case.board);
        while position.outcome().is_none() {
            assert_eq!(board.playable(), position.moves().collect());
            for (index, line) in position.game().lines().enumerate() {
                let count = |side| {
                    line.iter()
                        .filter(|&&cell| position.stone(cell) == Some(side))
                        .count()
                };
                let (mine, theirs) = (count(position.turn()), count(!position.turn()));
                for gap in 0..=line.len() + 1 {
                    let has_gap = |own, other, side| {
                        other == 0 && own + gap == line.len() && position.flanks_allow(index, side)
                    };
                    assert_eq!(
                        board.my_lines_with_gap(gap).has_index(index),
                        has_gap(mine, theirs, position.turn())
                    );
                    assert_eq!(
                        board.their_lines_with_gap(gap).has_index(index),
                        has_gap(theirs, mine, !position.turn())
                    );
                }
            }
            let cell = position.moves().last().unwrap();
            position.play(cell).unwrap();
            board = board.after(cell);
        }
        true
    });
}

#[test]
fn tactics_never_lose_a_move_that_reaches_the_goal() {
    until_fired(150, None, Techniques::ALL, |case| {
        let (score, mut pruned) = (case.score(), false);
        for goal in [score, score.next(), Score::DRAW, Score::ANY_WIN] {
            let kept = match case.board.tactics(goal, case.board.their_threats()) {
                Tactics::Open(moves) => moves,
                Tactics::Decided(moves) => {
                    assert!(
                        moves.cells().all(|cell| case.score_of_move(cell) >= goal),
                        "{:?}",
                        case.position
                    );
                    moves
                }
            };
            let reaches = kept.cells().any(|cell| case.score_of_move(cell) >= goal);
            assert_eq!(reaches, score >= goal, "{:?}", case.position);
            pruned |= kept != case.board.playable();
        }
        pruned
    });
}

#[test]
fn a_side_with_no_line_in_reach_does_not_win_in_time() {
    until_fired(100, None, Techniques::ALL, |case| {
        let plies = case.position.empty_count() - case.position.stone_count() % 2;
        let is_late = |me| {
            !case.board.lines_to_win_by(me).is_empty()
                && case.board.within(plies / 2).lines_to_win_by(me).is_empty()
        };
        let (i_am_late, they_are_late) = (is_late(true), is_late(false));
        let in_time = Score::win_at(case.position.stone_count() + plies / 2);
        assert!(!i_am_late || case.score() < in_time, "{:?}", case.position);
        assert!(
            !they_are_late || case.score() > -in_time,
            "{:?}",
            case.position
        );
        i_am_late || they_are_late
    });
}

#[test]
fn symmetric_positions_share_a_key_and_a_score() {
    until_fired(80, None, Techniques::ALL, |case| {
        let (position, geometry) = (case.position, case.board.geometry);
        let maps = position.game().symmetries();
        let map = &maps[maps.len() - 1 - position.stone_count() % maps.len()];
        let cells: Vec<_> = position
            .game()
            .shape()
            .cells()
            .map(|cell| position.stone(map.undo(cell)))
            .collect();
        let image = Position::from_cells(position.game(), &cells, Some(position.turn())).unwrap();
        let key = |board: Board| geometry.least_image(board.mine, board.theirs).0;
        assert_eq!(key(Board::new(geometry, &image)), key(case.board));
        assert_eq!(case.score_of(&image), case.score(), "{position:?}");
        image != *position
    });
}

#[test]
fn a_dominated_move_scores_no_better_than_its_dominator() {
    ordinarily(100, |case| {
        let board = case.board.within(case.position.empty_count());
        let mut fired = false;
        for cell in board.free.cells() {
            for other in board.dominators(cell, board.free).cells() {
                assert!(
                    case.score_of_move(other) >= case.score_of_move(cell),
                    "{:?}",
                    case.position
                );
                fired |= board
                    .lines_through(cell)
                    .meets(board.my_lines | board.their_lines);
            }
        }
        fired
    });
}

#[test]
fn a_side_that_lacks_potential_does_not_win() {
    ordinarily(100, |case| {
        let fired = case.board.my_lines.len() > 2 && case.board.lacks_potential();
        assert!(!fired || !case.score().is_win(), "{:?}", case.position);
        fired
    });
}

#[test]
fn strategy_stealing_names_a_first_move_that_does_not_lose() {
    let (mut rng, monitor) = (Rng::with_seed(7), Monitor::default());
    let limits = Limits {
        monitor: &monitor,
        deadline: None,
        last_node: u64::MAX,
    };
    let (mut draws, mut with_losing_moves) = (0, 0);
    let random = (0..60).map(|round| {
        let torus = round % 4 == 0;
        random_game_under(
            &mut rng,
            9,
            Rules {
                torus,
                ..Rules::default()
            },
        )
    });
    let fixed = [
        game("4x3", 3, ""),
        game("3x3", 3, ""),
        game("5x2", 3, ""),
        game("7x1", 3, "torus"),
        game("3x3", 3, "torus"),
        game("2x2", 2, ""),
    ];
    for game in random.chain(fixed) {
        let (position, mut minimax) = (Position::empty(&game, Side::X), Minimax::default());
        let mut search = search_of(&game, Resources::with_memory(1 << 20));
        let (goals, portfolio) = (Goals::only(Score::DRAW), &mut Portfolio::default());
        let chosen = search
            .pursue(&position, goals, portfolio, limits)
            .unwrap()
            .1
            .witness();
        let mut outcome = |cell| minimax.solve(&position.after(cell).unwrap()).0;
        assert_ne!(outcome(chosen.unwrap()), Outcome::Win(Side::O), "{game}");
        let outcomes: Vec<_> = position.moves().map(outcome).collect();
        let can_lose = outcomes.contains(&Outcome::Win(Side::O));
        assert!(
            !can_lose || outcomes.contains(&Outcome::Win(Side::X)),
            "{game}"
        );
        draws += usize::from(!outcomes.contains(&Outcome::Win(Side::X)));
        with_losing_moves += usize::from(can_lose);
    }
    assert!(
        draws > 10 && with_losing_moves > 0,
        "{draws}, {with_losing_moves}"
    );
}

#[test]
fn a_side_that_faces_a_pairing_does_not_win() {
    ordinarily(80, |case| {
        let Some(zone) = case
            .worker
            .pair(&case.board)
            .zone()
            .filter(|zone| zone.len() >= 6)
        else {
            return false;
        };
        assert!(
            !case.score().is_win() && !maker_wins(&case.board, zone),
            "{:?}",
            case.position
        );
        true
    });
}

#[test]
fn a_matching_finds_a_pairing_exactly_where_halls_condition_holds() {
    ordinarily(30, |case| {
        let (board, mut fired) = (case.board.one_sided(), false);
        // Each of these starts from the matching of the one before.
        for cell in (board.free.cells()).filter(|_| !board.geometry.lines_share_pairs) {
            let board = board.conceding(cell);
            let needs = Vec::from_iter(board.my_lines.indices().map(|l| board.free_cells_of(l)));
            let has_room = |subset: usize| {
                let chosen = (0..needs.len()).filter(|i| subset >> i & 1 == 1);
                let cells = chosen.fold(Bits::EMPTY, |cells, i| cells | needs[i]);
                cells.len() >= 2 * subset.count_ones() as usize
            };
            let exists = needs.len() <= board.free.len() && (0..1 << needs.len()).all(has_room);
            let zone = case.worker.pair(&board).zone();
            assert_eq!(zone.is_some(), exists, "{:?}", case.position);
            if let Some(zone) = zone {
                assert_eq!(zone.len(), 2 * needs.len());
                assert!(!maker_wins(&board, zone), "{:?}", case.position);
                fired |= needs.len() >= 3;
            }
        }
        fired
    });
}

#[test]
fn a_repaired_pairing_stops_every_line() {
    ordinarily(60, |case| {
        let board = case.board.one_sided();
        let Some(pairs) = crate::search::maker_breaker::repair::within_steps(&board, 200) else {
            return false;
        };
        let zone: Bits<1> = pairs.as_flattened().iter().copied().collect();
        assert_eq!(zone.len(), 2 * pairs.len());
        assert!(
            !case.score().is_win() && !maker_wins(&board, zone),
            "{:?}",
            case.position
        );
        pairs.len() >= 3
    });
}

#[test]
fn breaker_holds_with_only_the_cells_of_his_zone() {
    // Pairings would settle boards this small before the search began.
    let techniques = Techniques {
        pairing: false,
        potential: false,
        ..Techniques::ALL
    };
    until_fired(60, Some(Rules::default()), techniques, |case| {
        let board = case.board.one_sided();
        if case
            .worker
            .hold(&board, Effort::STATIC)
            .unwrap()
            .zone()
            .is_some()
        {
            return false;
        }
        let Some(zone) = case.worker.hold(&board, Effort::FULL).unwrap().zone() else {
            return false;
        };
        assert!(
            !case.score().is_win() && !maker_wins(&board, zone),
            "{:?}",
            case.position
        );
        zone != board.free
    });
}

#[test]
fn reductions_keep_the_winner() {
    let mut wins = 0;
    ordinarily(300, |case| {
        let (board, mut pairs) = (case.board.one_sided(), 0);
        let mut reduced = board;
        reduced.reduce(|_| pairs += 1);
        let winner = maker_wins(&board, board.free);
        assert_eq!(
            maker_wins(&reduced, reduced.free),
            winner,
            "{:?}",
            case.position
        );
        assert!(winner || !case.score().is_win(), "{:?}", case.position);
        wins += usize::from(winner && pairs > 0);
        pairs > 0
    });
    assert!((1..300).contains(&wins));
}

#[test]
fn maker_wins_exactly_if_he_wins_a_component() {
    ordinarily(120, |case| {
        let mut rest = case.board.one_sided();
        let parts: Vec<_> = std::iter::from_fn(|| rest.split_off_component()).collect();
        let wins_one = parts.iter().any(|part| maker_wins(part, part.free));
        assert_eq!(
            wins_one,
            maker_wins(&case.board, case.board.free),
            "{:?}",
            case.position
        );
        assert!(
            parts.len() < 2 || wins_one || !case.score().is_win(),
            "{:?}",
            case.position
        );
        parts.len() > 1
    });
}

#[test]
fn a_forcing_sequence_wins_in_the_time_allowed() {
    ordinarily(40, |case| {
        let Some(plies) = [1, 3, 5, 7, 9]
            .into_iter()
            .find(|&plies| case.worker.force(&case.board, plies).is_some())
        else {
            return false;
        };
        let in_time = Score::win_at(case.position.stone_count() + plies);
        let first = case.worker.forcing.first_move().unwrap();
        assert!(
            plies < 5 || case.score_of_move(first) >= in_time,
            "{:?}",
            case.position
        );
        plies >= 5
    });
}

#[test]
fn every_defence_outside_the_zone_loses() {
    ordinarily(90, |case| {
        if !(case.board.my_threats() | case.board.their_threats()).is_empty() {
            return false;
        }
        let mut fired = false;
        let attempts = case.board.free.cells().map(|cell| case.board.after(cell));
        for next in attempts.chain([case.board.passed()]).collect::<Vec<_>>() {
            let zone = case
                .worker
                .force(&next, usize::MAX)
                .unwrap_or(case.board.free);
            for cell in (case.board.free - zone).cells() {
                assert!(
                    case.score_of_move(cell) < Score::DRAW,
                    "{:?}",
                    case.position
                );
                fired = true;
            }
        }
        fired
    });
}

#[test]
fn a_proof_cost_of_zero_is_a_win() {
    // Forcing sequences would settle boards this small before the search began.
    for (times, forcing) in [(60, false), (5, true)] {
        let techniques = Techniques {
            forcing,
            ..Techniques::ALL
        };
        until_fired(times, Some(Rules::default()), techniques, |case| {
            if case.worker.force(&case.board, usize::MAX).is_some() {
                return false;
            }
            let (pn, cell) = case.worker.attack(&case.board, INFINITE - 1).unwrap();
            assert!(
                pn != WON || case.score_of_move(cell.unwrap()).is_win(),
                "{:?}",
                case.position
            );
            pn == WON
        });
    }
}
