//! Reasons and their lines of play, judged by trying every move under the rules.

use std::collections::{BTreeSet, HashSet};
use std::time::Duration;

use fastrand::Rng;

use super::tests::{AMPLE, opponent, record, truth};
use super::*;
use crate::game::{Cell, Game, Outcome, Position, Side};
use crate::solver::{Limit, Monitor, Solver};
use crate::testing::{Minimax, game, quiet_position, random_game};

type Lines = BTreeSet<Vec<Cell>>;

/// The moves with which `side` would win at once if it were to move, and the lines that they fill.
fn wins(position: &Position, side: Side) -> (BTreeSet<Cell>, Lines) {
    let (mut cells, mut lines) = (BTreeSet::new(), Lines::new());
    for cell in position.moves().filter(|_| !position.game().rules().misere) {
        let is_ours = |&other: &Cell| other == cell || position.stone(other) == Some(side);
        let all = position.game().lines().enumerate();
        let counting = all.filter_map(|(i, line)| position.flanks_allow(i, side).then_some(line));
        for line in counting.filter(|line| line.iter().all(is_ours)) {
            cells.insert(cell);
            lines.insert(line.to_vec());
        }
    }
    (cells, lines)
}

fn can_win(position: &Position, side: Side) -> bool {
    !wins(position, side).0.is_empty()
}

/// The cells that a move threatens, unless the opponent can ignore them and win.
fn threatened(position: &Position, cell: Cell) -> BTreeSet<Cell> {
    let next = position.after(cell).unwrap();
    match can_win(&next, next.turn()) {
        true => BTreeSet::new(),
        false => wins(&next, position.turn()).0,
    }
}

fn wins_by_threats(position: &Position) -> bool {
    let goes_on = |cell| {
        let blocks = threatened(position, cell);
        let blocked = |&block| position.after(cell).unwrap().after(block).unwrap();
        !blocks.is_empty() && blocks.iter().map(blocked).all(|p| wins_by_threats(&p))
    };
    can_win(position, position.turn()) || position.moves().any(goes_on)
}

/// Checks that every move keeps the result, and returns the game.
fn checked_play(minimax: &mut Minimax, start: &Position, moves: &[Cell]) -> Record {
    let played = Record::with_moves(start.clone(), moves.iter().copied()).unwrap();
    let result = minimax.solve(start).0;
    for position in played.positions() {
        assert_eq!(minimax.solve(position).0, result, "{start:?} {moves:?}");
    }
    assert_eq!(played.position().outcome(), Some(result), "{start:?}");
    played
}

/// Checks that the winner threatens at every move, and returns those lines with the last one.
fn checked_threats(played: &Record) -> Lines {
    let mut lines = completed(played.position());
    for ply in (0..played.moves().len() - 1).step_by(2) {
        let (position, moves) = (&played.positions()[ply], &played.moves()[ply..]);
        assert!(threatened(position, moves[0]).contains(&moves[1]));
        lines.extend(wins(&played.positions()[ply + 1], position.turn()).1);
    }
    lines
}

fn completed(position: &Position) -> Lines {
    position.completed_lines().map(<[Cell]>::to_vec).collect()
}

fn random_record(rng: &mut Rng) -> Record {
    let game = random_game(rng, 25);
    let mut record = Record::new(quiet_position(rng, &game, 9));
    while let Some(cell) = rng.choice(record.position().moves().collect::<Vec<_>>()) {
        record.play(cell).unwrap();
    }
    record
}

/// Random games that minimax can judge in a moment, and in which a threat has just one block.
fn random_records(seed: u64, count: usize) -> impl Iterator<Item = Record> {
    let mut rng = Rng::with_seed(seed);
    let records = std::iter::repeat_with(move || random_record(&mut rng));
    let is_fit = |record: &Record| {
        let rules = record.start().game().rules();
        record.start().empty_count() <= 10 && !rules.caro && !rules.renju
    };
    records.filter(is_fit).take(count)
}

fn check_mistake(minimax: &mut Minimax, before: &Position, cell: Cell, reason: &Reason) {
    let (us, after) = (before.turn(), before.after(cell).unwrap());
    let played = checked_play(minimax, &after, &reason.continuation);
    let (kind, lines) = if can_win(before, us) {
        (ReasonKind::MissedWin, wins(before, us).1)
    } else if can_win(&after, !us) {
        assert_eq!(played.moves().len(), 1);
        (ReasonKind::UnblockedThreat, wins(&after, !us).1)
    } else if after.moves().any(|cell| threatened(&after, cell).len() > 1) {
        assert!(threatened(&after, played.moves()[0]).len() > 1);
        (ReasonKind::AllowsFork, wins(&played.positions()[1], !us).1)
    } else if wins_by_threats(&after) {
        (ReasonKind::AllowsForcingSequence, checked_threats(&played))
    } else {
        let plies = truth(minimax, before, cell).1;
        assert!(plies.is_none_or(|plies| plies == played.moves().len() + 1));
        (ReasonKind::Deeper, completed(played.position()))
    };
    let given = (reason.kind, Lines::from_iter(reason.lines.clone()));
    assert_eq!(given, (kind, lines), "{before:?} {cell:?}");
}

#[test]
fn every_blunder_has_the_first_reason_that_applies_and_a_true_refutation() {
    let mut kinds = HashSet::new();
    for record in random_records(4, 400) {
        let review = Review::new(&mut Solver::new().threads(1), &record, None).unwrap();
        let mut minimax = Minimax::default();
        for (played, before) in review.moves.iter().zip(record.positions()) {
            let is_lost = played.before.result() == Some(Outcome::Win(!played.side));
            let hastens_loss = is_lost && played.grade == Grade::Inexact;
            assert_eq!(
                played.reason.is_some(),
                played.grade == Grade::Blunder || hastens_loss
            );
            assert_eq!(played.keeps_result, played.grade != Grade::Blunder);
            if let Some(reason) = &played.reason {
                check_mistake(&mut minimax, before, played.cell, reason);
                kinds.insert(reason.kind);
            }
        }
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn every_hint_that_wins_or_blocks_says_how() {
    let mut kinds = HashSet::new();
    for game in random_records(5, 150) {
        let (mut minimax, mut opponent) = (Minimax::default(), opponent(Level::Easy, 0, AMPLE));
        for plies in 0..game.moves().len() {
            let record = game.until(plies);
            let (position, us) = (record.position(), record.position().turn());
            // A real hint would spend its time on traps among the draws.
            let solution = opponent.solver().solve(position).unwrap();
            let (cell, value, proven) = (solution.best.unwrap(), solution.value, true);
            let hint = Reply {
                cell,
                value,
                proven,
            };
            let reason = opponent.explain(&record, hint).unwrap();
            let is_won = hint.value.result() == Some(Outcome::Win(us));
            let blocks = wins(position, !us).0.contains(&hint.cell);
            assert_eq!(reason.is_some(), is_won || blocks, "{position:?}");
            let Some(reason) = reason else { continue };
            kinds.insert(reason.kind);
            let moves = [&[hint.cell], &reason.continuation[..]].concat();
            assert_eq!(
                moves.len(),
                hint.value.plies().filter(|_| is_won).unwrap_or(1)
            );
            let mut win = || checked_play(&mut minimax, position, &moves);
            let lines = match reason.kind {
                ReasonKind::Block => {
                    let threats = wins(position, !us).1.into_iter();
                    threats.filter(|line| line.contains(&hint.cell)).collect()
                }
                ReasonKind::Fork => {
                    assert!(threatened(position, hint.cell).len() > 1);
                    wins(&win().positions()[1], us).1
                }
                ReasonKind::Win | ReasonKind::ForcingSequence => checked_threats(&win()),
                _ => completed(win().position()),
            };
            assert_eq!(Lines::from_iter(reason.lines), lines, "{position:?}");
        }
    }
    assert_eq!(kinds.len(), 5, "{kinds:?}");
}

#[test]
fn a_review_without_time_claims_only_what_is_true_and_can_go_on() {
    for record in random_records(6, 100) {
        let solver = &mut Solver::new().threads(1);
        let mut review = Review::new(solver, &record, Some(Duration::ZERO)).unwrap();
        let hasty = review.moves.clone();
        review.deepen(solver, None).unwrap();
        assert_eq!(review.stopped, None);
        for (hasty, full) in hasty.iter().zip(&review.moves) {
            assert!([Grade::Unknown, full.grade].contains(&hasty.grade));
            assert!([None, full.value.result()].contains(&hasty.value.result()));
            assert!(full.keeps_result || !hasty.keeps_result);
        }
        let full = review.moves.clone();
        (review.deepen(&mut Solver::new(), Some(Duration::ZERO))).unwrap();
        assert_eq!((review.moves, review.stopped), (full, None));
    }
}

fn last_reason(game: &Game, moves: &str, time: Duration) -> String {
    let solver = &mut Solver::new().threads(1);
    let mut review = Review::new(solver, &record(game, moves), Some(time)).unwrap();
    review.moves.pop().unwrap().reason.unwrap().to_string()
}

#[test]
fn reasons_are_put_in_words() {
    let words = |rules, moves| last_reason(&game("3x3", 3, rules), moves, AMPLE);
    assert_eq!(
        words("", "a1 a2 b1 b2 c3"),
        "misses a win: c1 completes a1–c1"
    );
    assert_eq!(
        words("", "a1 b2 b1 a2"),
        "leaves a threat unblocked: c1 completes a1–c1"
    );
    assert_eq!(
        words("", "b2 a1 c3 b1"),
        "allows a fork: c1 threatens c1–c3 and a3–c1"
    );
    assert_eq!(
        words("", "b2 b1"),
        "allows a forcing sequence: X threatens with a1 and a2, then wins at a3"
    );
    assert!(words("", "b2 b1 b3").starts_with("gives up the win: O holds with "));
    assert!(words("misere", "a1").starts_with("loses to a deeper plan: O answers "));
    assert_eq!(
        words("misere", "b2 a1 c3 b1 b3 c1"),
        "completes a1–c1, which loses"
    );
    assert_eq!(
        words("torus", "b1 a1 c2 b2 c1"),
        "misses a win: a3 completes b1–c2–a3"
    );
    let connect4 = Game::named("connect4").unwrap();
    assert_eq!(
        last_reason(&connect4, "a6 a5 b6 b5 g6 c6 g5 c5 d6", Duration::ZERO),
        "lets O play on top of it: d5 completes a5–d5"
    );
}

#[test]
fn a_missed_win_is_reported_where_the_result_is_unknown() {
    let moves = "h8 g8 i8 a1 j8 a3 k8 a5 o15";
    let record = record(&Game::named("gomoku").unwrap(), moves);
    let review = Review::new(&mut Solver::new(), &record, Some(Duration::ZERO)).unwrap();
    let json = serde_json::to_value(&review).unwrap();
    let reason = serde_json::json!({
        "kind": "missed-win",
        "lines": [[112, 113, 114, 115, 116]],
        "text": "misses a win: l8 completes h8–l8",
    });
    assert_eq!(json["moves"][8]["grade"], "unknown");
    assert_eq!(json["moves"][8]["reason"], reason);
    assert_eq!(json["moves"][7]["reason"]["kind"], "unblocked-threat");
    assert_eq!(json["moves"][7]["refutation"][0]["name"], "l8");
}

#[test]
fn a_game_by_the_built_in_proof_is_reviewed_and_explained_without_a_search() {
    let mut record = record(&Game::named("qubic").unwrap(), "");
    let [mut x, mut o] = [(Level::Perfect, Duration::ZERO), (Level::Hard, AMPLE)]
        .map(|(level, time)| opponent(level, 1, time));
    let first = x.hint(&record).unwrap().unwrap();
    let rest = x.explain(&record, first).unwrap().unwrap().continuation;
    let shown = Record::with_moves(record.start().clone(), [vec![first.cell], rest].concat());
    let won = Some(Outcome::Win(Side::X));
    assert_eq!(shown.unwrap().position().outcome(), won);

    while let Some(reply) = x.reply(&record).unwrap() {
        record.play(reply.cell).unwrap();
        std::mem::swap(&mut x, &mut o);
    }
    let review = Review::new(&mut Solver::new(), &record, Some(Duration::ZERO)).unwrap();
    assert_eq!(review.stopped, Some(Limit::Time));
    for played in review.moves {
        assert_eq!((played.value.result(), played.keeps_result), (won, true));
        assert_eq!(played.reason, None);
    }
}

#[test]
fn a_review_ends_soon_after_every_grade_is_proven() {
    let (record, monitor) = (record(&game("8x8", 4, ""), "d4"), Monitor::default());
    let solver = &mut Solver::new().threads(1).monitor(monitor.clone());
    let review = Review::new(solver, &record, Some(Duration::from_secs(120))).unwrap();
    assert_eq!((review.moves[0].grade, review.stopped), (Grade::Best, None));
    // Valuing the moves on the edge takes far more.
    assert!(monitor.nodes() < 2_000_000, "{}", monitor.nodes());
}

#[test]
fn under_caro_two_threats_that_one_flank_stops_are_no_fork() {
    for (rules, is_fork, block) in [("exact", true, 1), ("caro", false, 5)] {
        let cells = crate::testing::stones_of("o.xxx../......./......o");
        let position = Position::from_cells(&game("7x3", 4, rules), &cells, None).unwrap();
        assert_eq!(super::threats::is_forked(&position), is_fork);
        assert_eq!(
            super::threats::forced_block(&position),
            Some(Cell::new(block))
        );
    }
}
