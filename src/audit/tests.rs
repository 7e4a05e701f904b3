use std::collections::HashSet;
use std::num::NonZero;
use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::testing::{Minimax, game, random_game, random_position};
use crate::{Grade, Level, Monitor, Opponent, Outcome};

fn empty(board: &str, k: usize, rules: &str) -> Position {
    Position::empty(&game(board, k, rules), Side::X)
}

fn audit(start: &Position, plan: AuditPlan, mut player: impl FnMut(&Position) -> Cell) -> Audit {
    Audit::new(&mut Solver::new().threads(1), start, &plan, |p| {
        Ok(player(p))
    })
    .unwrap()
}

fn games(count: u64) -> AuditPlan {
    let coverage = Coverage::Games(NonZero::new(count).unwrap());
    (AuditPlan::default().coverage(coverage)).grading_time(Duration::MAX)
}

fn first_free(position: &Position) -> Cell {
    position.moves().next().unwrap()
}

/// A move's worth to the mover: above 0 for a win, and higher the sooner it comes.
fn worth(minimax: &mut Minimax, position: &Position, cell: Cell) -> i32 {
    match minimax.solve(&position.after(cell).unwrap()) {
        (Outcome::Draw, _) => 0,
        (Outcome::Win(side), plies) if side == position.turn() => 100 - plies as i32,
        (_, plies) => plies as i32 - 100,
    }
}

fn perfect() -> impl FnMut(&Position) -> Cell {
    let mut minimax = Minimax::default();
    move |position| {
        let moves = position.moves();
        (moves.max_by_key(|&cell| worth(&mut minimax, position, cell))).unwrap()
    }
}

/// Completes a line, else blocks one, among the lines that it `sees`. Else it takes the first
/// free cell that it likes.
fn by_rules(sees: impl Fn(&[Cell]) -> bool, liked: [usize; 9]) -> impl FnMut(&Position) -> Cell {
    move |position| {
        let gap = |side: Side| {
            let lines = position.game().lines().zip(position.line_sums());
            let threats = lines.filter(|&(line, &sum)| sees(line) && sum == 2 * side.sign());
            (threats.flat_map(|(line, _)| line.iter().copied()))
                .find(|&cell| position.stone(cell).is_none())
        };
        let mut liked = liked.map(Cell::new).into_iter();
        (gap(position.turn()).or(gap(!position.turn())))
            .or(liked.find(|&cell| position.stone(cell).is_none()))
            .unwrap()
    }
}

fn names(loss: &Loss) -> String {
    let shape = loss.record.start().game().shape();
    let names = loss.record.moves().iter().map(|&c| shape.cell_name(c));
    names.collect::<Vec<_>>().join(" ")
}

#[test]
fn a_perfect_player_passes_even_where_it_must_lose() {
    for start in [
        empty("3x3", 3, ""),
        empty("3x3", 3, "misere"),
        empty("4x3", 3, "gravity"),
    ] {
        let audit = audit(&start, AuditPlan::default(), perfect());
        assert!(audit.complete && audit.positions > audit.all_equal && audit.all_equal > 0);
        assert_eq!((audit.blunders, audit.inexact, audit.unknown), (0, 0, 0));
        assert_eq!((audit.shortest_loss, audit.mistakes), (None, Vec::new()));
    }
}

#[test]
fn a_player_that_never_sees_a_fork_loses_in_seven() {
    let centre_corners_edges = [4, 0, 2, 6, 8, 1, 3, 5, 7];
    let loss = |start: &str| {
        let player = by_rules(|_| true, centre_corners_edges);
        let audit = audit(&start.parse().unwrap(), AuditPlan::default(), player);
        audit.shortest_loss.unwrap()
    };
    let shortest = loss(".../.../...");
    assert_eq!(names(&shortest), "a1 b2 b3 c1 a3 c3 a2");
    assert_eq!(shortest.move_number(), 4);

    // Against opposite corners only an edge holds.
    let better = loss("x../.o./..x").losing_move.played.best;
    let better: Vec<_> = better.iter().map(|m| m.cell.index()).collect();
    assert_eq!(better, [1, 3, 5, 7]);
}

#[test]
fn a_player_that_misses_a_diagonal_loses_on_it_in_five() {
    let rising = [2, 4, 6].map(Cell::new);
    let sees = |line: &[Cell]| !line.iter().all(|cell| rising.contains(cell));
    let player = by_rules(sees, [0, 1, 2, 3, 4, 5, 6, 7, 8]);
    let audit = audit(&empty("3x3", 3, ""), AuditPlan::default(), player);
    let loss = audit.shortest_loss.unwrap();
    assert_eq!((&*names(&loss), loss.move_number()), ("c1 a1 b2 b1 a3", 4));
}

/// What an audit should find, from every line of play one by one.
#[derive(Default)]
struct Recount {
    minimax: Minimax,
    seen: HashSet<Position>,
    /// Blunders, inexact moves, slow wins, and positions with only equal moves.
    counts: [u64; 4],
    shortest_loss: Option<usize>,
}

impl Recount {
    fn visit(
        &mut self,
        position: &Position,
        side: Side,
        player: &impl Fn(&Position) -> Cell,
        (length, mut had_chance): (usize, bool),
    ) {
        let mut moves: Vec<_> = position.moves().collect();
        if position.outcome() == Some(Outcome::Win(!side)) && had_chance {
            self.shortest_loss = Some(self.shortest_loss.map_or(length, |l| l.min(length)));
        } else if position.outcome().is_none() && position.turn() == side {
            let mut worth = |cell| worth(&mut self.minimax, position, cell);
            let worths: Vec<_> = position.moves().map(&mut worth).collect();
            let (best, own) = (*worths.iter().max().unwrap(), worth(player(position)));
            let is_blunder = own.signum() < best.signum();
            let is_inexact = own < best && !is_blunder;
            let is_equal = worths.iter().all(|&worth| worth == best);
            if self.seen.insert(position.clone()) {
                let facts = [is_blunder, is_inexact, is_inexact && own > 0, is_equal];
                (0..4).for_each(|i| self.counts[i] += u64::from(facts[i]));
            }
            (moves, had_chance) = (vec![player(position)], had_chance || best >= 0);
        }
        for cell in moves {
            let next = position.after(cell).unwrap();
            self.visit(&next, side, player, (length + 1, had_chance));
        }
    }
}

#[test]
fn a_walk_agrees_with_minimax_on_every_line() {
    let (mut rng, mut losses) = (Rng::with_seed(1), 0);
    for _ in 0..60 {
        let game = random_game(&mut rng, 16);
        let start = random_position(&mut rng, &game, 8);
        if start.empty_count() > 8 {
            continue;
        }
        let player = |position: &Position| {
            let seed = position.stones(Side::X).0[0] * 31 + position.stones(Side::O).0[0];
            let moves: Vec<_> = position.moves().collect();
            Rng::with_seed(seed).choice(moves).unwrap()
        };
        let mut recount = Recount::default();
        for side in [Side::X, Side::O] {
            recount.visit(&start, side, &player, (0, false));
        }
        let audit = audit(&start, AuditPlan::default(), player);
        assert_eq!(audit.positions, recount.seen.len() as u64, "{start:?}");
        assert_eq!(
            [
                audit.blunders,
                audit.inexact,
                audit.slow_wins,
                audit.all_equal
            ],
            recount.counts,
            "{start:?}"
        );
        let length = (audit.shortest_loss.as_ref()).map(|loss| loss.record.moves().len());
        assert_eq!(length, recount.shortest_loss, "{start:?}");
        if let Some(loss) = audit.shortest_loss {
            let Mistake { position, played } = &loss.losing_move;
            let index = loss.move_number() - 1;
            assert_eq!(&loss.record.positions()[index], position);
            assert_eq!(loss.record.moves()[index], played.cell);
            losses += 1;
        }
    }
    assert!(losses > 10);
}

#[test]
fn the_earliest_mistakes_are_kept() {
    let audit = audit(&empty("3x3", 3, ""), AuditPlan::default(), first_free);
    let blunders = (audit.mistakes.iter()).take_while(|m| m.played.grade == Grade::Blunder);
    let stones: Vec<_> = blunders.map(|m| m.position.stone_count()).collect();
    assert!(audit.blunders > 20 && stones.is_sorted());
    assert_eq!((stones.len(), stones[0]), (Audit::MAX_MISTAKES, 1));
}

#[test]
fn a_large_game_is_sampled_and_the_seed_decides_the_games() {
    let start = empty("4x4", 3, "");
    let asked = |seed| {
        let (plan, mut asked) = (AuditPlan::default().seed(seed), Vec::new());
        let audit = audit(&start, plan.grading_time(Duration::MAX), |position| {
            asked.push(position.clone());
            first_free(position)
        });
        let sample = audit.sample.unwrap();
        assert!(!audit.complete && audit.shortest_loss.is_some());
        assert_eq!(sample.games, Coverage::GAMES);
        assert_eq!(sample.won + sample.drawn + sample.lost, sample.games);
        asked
    };
    assert_eq!(asked(1), asked(1));
    assert_ne!(asked(1), asked(2));
}

#[test]
fn a_sample_plays_out_a_blunder_that_its_games_left_unpunished() {
    let (start, mut punished) = (empty("3x3", 3, ""), 0);
    for seed in 0..20 {
        let mut player = Opponent::new(Solver::new(), Level::Medium, seed, Duration::MAX);
        let audit = audit(&start, games(1).side(Side::O).seed(seed), |position| {
            let reply = player.reply(&Record::new(position.clone()));
            reply.unwrap().unwrap().cell
        });
        let was_lost = (audit.mistakes.iter())
            .any(|m| m.played.grade == Grade::Blunder && examiner::loses(&m.played));
        assert_eq!(audit.shortest_loss.is_some(), was_lost);
        if let Some(loss) = audit.shortest_loss {
            assert_eq!(
                loss.record.position().outcome(),
                Some(Outcome::Win(Side::X))
            );
            punished += u32::from(audit.sample.unwrap().lost == 0);
        }
    }
    assert!(punished > 0);
}

#[test]
fn a_loss_is_not_called_needless_without_proof() {
    let plan = games(2).grading_time(Duration::ZERO);
    let audit = audit(&empty("9x9", 5, ""), plan, |position| {
        position.moves().find(|cell| cell.index() % 2 == 0).unwrap()
    });
    assert!(audit.unknown > 0 && audit.unproven_loss.is_some());
    assert_eq!((audit.blunders, audit.shortest_loss), (0, None));
}

#[test]
fn faults_and_impossible_plans_are_errors() {
    let start = empty("3x3", 3, "");
    let error = |start: &Position, plan: AuditPlan, answer: Option<usize>| {
        let player = |_: &Position| Ok(Cell::new(answer.ok_or("it gave up")?));
        let audit = Audit::new(&mut Solver::new(), start, &plan, player);
        audit.unwrap_err().to_string()
    };
    assert_eq!(
        error(&start, AuditPlan::default().side(Side::O), Some(0)),
        "at x../.../... with O to move, the move is illegal: a1 is already taken"
    );
    assert_eq!(
        error(&start, AuditPlan::default(), None),
        "at .../.../... with X to move, it gave up"
    );
    let every_line = AuditPlan::default().coverage(Coverage::EveryLine);
    assert!(error(&empty("4x4", 4, ""), every_line.clone(), None).contains("gave up"));
    assert!(error(&empty("5x4", 4, ""), every_line, None).contains("too many lines"));
    let over = "xxx/oo./...".parse().unwrap();
    assert!(error(&over, AuditPlan::default(), None).contains("already over"));
}

#[test]
fn a_stopped_audit_is_not_complete() {
    let (start, monitor, mut asked) = (empty("3x3", 3, ""), Monitor::default(), HashSet::new());
    let cancelled = audit(&start, AuditPlan::default().monitor(monitor.clone()), |p| {
        asked.insert(p.to_string());
        (asked.len() == 5).then(|| monitor.cancel());
        first_free(p)
    });
    assert_eq!(
        (cancelled.complete, cancelled.stopped, cancelled.positions),
        (false, Some(Limit::Cancelled), 4)
    );
    let late = audit(
        &start,
        AuditPlan::default().time_limit(Duration::ZERO),
        first_free,
    );
    assert_eq!((late.complete, late.stopped), (false, Some(Limit::Time)));
}

#[test]
fn a_player_whose_answers_vary_gets_a_sample() {
    let start = empty("3x3", 3, "");
    // Each varies only between two equal moves, and only with this many stones on the board.
    for (seed, stones) in (0..12).zip([0, 1, 3].into_iter().cycle()) {
        let (mut rng, mut minimax) = (Rng::with_seed(seed), Minimax::default());
        let mut answers = HashSet::new();
        let audit = audit(&start, AuditPlan::default(), |position| {
            let mut moves: Vec<_> = position.moves().collect();
            let mut worth = |cell| worth(&mut minimax, position, cell);
            moves.sort_by_cached_key(|&cell| -worth(cell));
            let varies = position.stone_count() == stones && worth(moves[0]) == worth(moves[1]);
            let cell = moves[usize::from(varies && rng.bool())];
            answers.insert((position.to_string(), cell));
            cell
        });
        assert_eq!(audit.varies_at.unwrap().stone_count(), stones);
        assert_eq!((audit.complete, audit.blunders), (false, 0));
        assert_eq!(audit.sample.unwrap().games, Coverage::GAMES);
        assert!(audit.positions <= answers.len() as u64);
    }
}

fn audit_policy(start: &Position, mut policy: impl FnMut(&Position) -> Vec<f64>) -> Audit {
    let (solver, plan) = (&mut Solver::new().threads(1), AuditPlan::default());
    Audit::of_policy(solver, start, &plan, |p| {
        Ok(Choice::Probabilities(policy(p)))
    })
    .unwrap()
}

/// Expectimax over the whole tree, with nothing remembered and nothing skipped.
fn expected(position: &Position, side: Side, weight: &impl Fn(&Position, Cell) -> f64) -> f64 {
    let next = |cell| expected(&position.after(cell).unwrap(), side, weight);
    match position.outcome() {
        Some(Outcome::Draw) => 0.5,
        Some(outcome) => f64::from(outcome == Outcome::Win(side)),
        None if position.turn() != side => position.moves().map(next).fold(1.0, f64::min),
        None => {
            let total: f64 = position.moves().map(|cell| weight(position, cell)).sum();
            let part = |cell| weight(position, cell) / total * next(cell);
            position.moves().map(part).sum()
        }
    }
}

#[test]
fn a_policys_expected_score_is_that_of_plain_expectimax() {
    let (mut rng, mut uncertain) = (Rng::with_seed(5), 0);
    let weight = |position: &Position, cell: Cell| {
        (1 + (3 * cell.index() + position.stone_count()) % 5) as f64
    };
    for _ in 0..60 {
        let game = random_game(&mut rng, 16);
        let start = random_position(&mut rng, &game, 6);
        if start.empty_count() > 7 {
            continue;
        }
        let audit = audit_policy(&start, |position| {
            Vec::from_iter(game.shape().cells().map(|cell| weight(position, cell)))
        });
        assert_eq!(audit.expected_scores.len(), 2);
        for one in audit.expected_scores {
            let error = one.score - expected(&start, one.side, &weight);
            assert!(error.abs() < 1e-12, "{start:?}");
            assert!(one.score <= one.perfect + 1e-12, "{start:?}");
            uncertain += usize::from(one.score < one.perfect && one.score > 0.0);
        }
    }
    assert!(uncertain > 10, "{uncertain}");
}

#[test]
fn a_policy_on_a_large_game_has_no_expected_score() {
    let start = empty("4x4", 4, "");
    let uniform = |_: &Position| Ok(Choice::Probabilities(vec![1.0; 16]));
    let audit =
        Audit::of_policy(&mut Solver::new().threads(1), &start, &games(1), uniform).unwrap();
    assert!(audit.is_policy && audit.expected_scores.is_empty());
    // One line of play against a fixed move, but a policy in two columns can reach millions of positions.
    let plan = AuditPlan::default();
    assert!(!plan.evaluates_from(&empty("2x17", 17, "gravity")));
    assert!(plan.evaluates_from(&empty("13x1", 13, "")));
    assert_eq!(policy::most_positions(&empty("3x3", 3, "")), 6046.0);
}
