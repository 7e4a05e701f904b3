//! The opponent and the review, judged by plain minimax.

use std::time::Duration;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::*;
use crate::game::{Cell, Game, Outcome, Position, Side};
use crate::solver::{Limit, Monitor, Solver};
use crate::testing::{Minimax, game, random_game, random_position};

/// So long that no test depends on the speed of the machine.
pub(super) const AMPLE: Duration = Duration::from_secs(3600);

pub(super) fn opponent(level: Level, seed: u64, time: Duration) -> Opponent {
    Opponent::new(Solver::new().threads(1), level, seed, time)
}

pub(super) fn record(game: &Game, names: &str) -> Record {
    let shape = game.shape();
    let cell = |name| shape.cells().find(|&c| shape.cell_name(c) == name).unwrap();
    let moves = names.split_whitespace().map(cell);
    Record::with_moves(Position::empty(game, Side::X), moves).unwrap()
}

/// A move's outcome and, unless it draws, its distance.
pub(super) fn truth(
    minimax: &mut Minimax,
    position: &Position,
    cell: Cell,
) -> (Outcome, Option<usize>) {
    let (outcome, plies) = minimax.solve(&position.after(cell).unwrap());
    (outcome, (outcome != Outcome::Draw).then_some(plies + 1))
}

fn best_moves(minimax: &mut Minimax, position: &Position) -> Vec<Cell> {
    let (outcome, plies) = minimax.solve(position);
    let par = (outcome, (outcome != Outcome::Draw).then_some(plies));
    let is_best = |&cell: &Cell| truth(minimax, position, cell) == par;
    position.moves().filter(is_best).collect()
}

/// Every move of a random player, against every move that the perfect level might choose.
struct Walk {
    side: Side,
    opponent: Opponent,
    minimax: Minimax,
    chances: FxHashMap<String, f64>,
}

impl Walk {
    /// The chance that the perfect level wins as `side`, with its least lucky choices.
    fn run(game: &Game, side: Side) -> f64 {
        let mut walk = Walk {
            side,
            opponent: opponent(Level::Perfect, 0, AMPLE),
            minimax: Minimax::default(),
            chances: FxHashMap::default(),
        };
        walk.chance(Position::empty(game, Side::X))
    }

    fn chance(&mut self, position: Position) -> f64 {
        if let Some(outcome) = position.outcome() {
            return f64::from(outcome == Outcome::Win(self.side));
        } else if let Some(&known) = self.chances.get(&position.to_string()) {
            return known;
        }
        let after = |cell| position.after(cell).unwrap();
        let chance = if position.turn() == self.side {
            let (record, rng) = (Record::new(position.clone()), &mut Rng::with_seed(0));
            let replies = self
                .opponent
                .finalists(&record, Level::Perfect, 1, rng)
                .map(|found| found.0);
            let best = best_moves(&mut self.minimax, &position);
            let chances = replies.unwrap().into_iter().map(|reply| {
                assert!(best.contains(&reply.cell), "{reply:?} in {position:?}");
                assert!(reply.proven);
                let claimed = (reply.value.result().unwrap(), reply.value.plies());
                assert_eq!(claimed, truth(&mut self.minimax, &position, reply.cell));
                self.chance(after(reply.cell))
            });
            chances.reduce(f64::min).unwrap()
        } else {
            let total: f64 = position.moves().map(|c| self.chance(after(c))).sum();
            total / position.moves().count() as f64
        };
        self.chances.insert(position.to_string(), chance);
        chance
    }
}

#[test]
fn perfect_play_has_the_best_possible_odds_against_a_random_player() {
    let game = game("3x3", 3, "");
    for (side, optimum) in [(Side::X, 191.0 / 192.0), (Side::O, 866.0 / 945.0)] {
        let chance = Walk::run(&game, side);
        assert!((chance - optimum).abs() < 1e-12, "{side}: {chance}");
    }
}

#[test]
fn perfect_play_never_gives_up_the_result_under_other_rules() {
    for (board, rules) in [("3x3", "misere"), ("4x3", "gravity"), ("3x3", "torus")] {
        for side in [Side::X, Side::O] {
            Walk::run(&game(board, 3, rules), side);
        }
    }
}

fn self_play(game: &Game, mut x: Opponent, mut o: Opponent) -> Record {
    let mut record = record(game, "");
    while let Some(reply) = x.reply(&record).unwrap() {
        record.play(reply.cell).unwrap();
        std::mem::swap(&mut x, &mut o);
    }
    record
}

#[test]
fn a_seed_repeats_a_game_and_other_seeds_vary_it() {
    let game = game("3x3", 3, "");
    for &level in Level::ALL {
        let player = |seed| opponent(level, seed, AMPLE);
        let play = |seed| self_play(&game, player(seed), player(seed));
        assert_eq!(play(1), play(1));
        assert!((2..8).any(|seed| play(seed) != play(1)), "{level}");
    }
}

#[test]
fn each_level_outscores_the_one_below() {
    let game = game("4x3", 3, "gravity");
    for pair in Level::ALL.windows(2) {
        let lead = |seed: u64| {
            let [weak, strong] = [0, 1].map(|index| opponent(pair[index], seed, AMPLE));
            let (record, side) = match seed % 2 {
                0 => (self_play(&game, strong, weak), Side::X),
                _ => (self_play(&game, weak, strong), Side::O),
            };
            match record.position().outcome() {
                Some(Outcome::Win(winner)) => i32::from(winner.sign() * side.sign()),
                _ => 0,
            }
        };
        assert!((0..40).map(lead).sum::<i32>() > 0, "{pair:?}");
    }
}

#[test]
fn every_lower_level_can_be_beaten_at_tic_tac_toe() {
    let game = game("3x3", 3, "");
    let losses = [Level::Easy, Level::Medium, Level::Hard].map(|level| {
        let loses = |&seed: &u64| {
            let [x, o] = [Level::Perfect, level].map(|level| opponent(level, seed, AMPLE));
            self_play(&game, x, o).position().outcome() == Some(Outcome::Win(Side::X))
        };
        (0..60).filter(loses).count()
    });
    let [easy, medium, hard] = losses;
    assert!(easy > medium && medium > hard && hard > 0, "{losses:?}");
}

#[test]
fn lower_levels_see_exactly_as_far_as_they_claim() {
    let mut rng = Rng::with_seed(2);
    let mut oversights = [0; 3];
    for seed in 0..600 {
        let game = random_game(&mut rng, 16);
        let position = random_position(&mut rng, &game, 7);
        if position.outcome().is_some() || position.empty_count() > 9 {
            continue;
        }
        let mut minimax = Minimax::default();
        let (outcome, plies) = minimax.solve(&position);
        let (won, lost) = (
            Outcome::Win(position.turn()),
            Outcome::Win(!position.turn()),
        );
        for (index, sight) in [1, 2, 4].into_iter().enumerate() {
            let mut opponent = opponent(Level::ALL[index], seed, AMPLE);
            let reply = opponent.reply(&Record::new(position.clone())).unwrap();
            let chosen = truth(&mut minimax, &position, reply.unwrap().cell);
            let sees_win = outcome == won && plies <= sight;
            let sees_loss = chosen.0 == lost && chosen.1 <= Some(sight);
            if sees_win || sees_loss {
                assert_eq!(chosen, (outcome, Some(plies)), "{position:?} at {sight}");
            }
            oversights[index] += usize::from(chosen.0 != outcome);
        }
    }
    let [easy, medium, hard] = oversights;
    assert!(easy > medium && medium > hard, "{oversights:?}");
}

#[test]
fn with_no_time_to_prove_anything_it_still_wins_and_blocks() {
    let gomoku = Game::named("gomoku").unwrap();
    for (moves, expected) in [
        ("h8 g8 i8 a1 j8 a3 k8", "l8"),
        ("h8 g8 i8 a1 j8 a2 b9 a3 c14 a4 k8", "a5"),
    ] {
        let mut opponent = opponent(Level::Perfect, 0, Duration::ZERO);
        let reply = opponent.reply(&record(&gomoku, moves)).unwrap().unwrap();
        assert_eq!(gomoku.shape().cell_name(reply.cell), expected);
    }
}

#[test]
fn an_unsolved_position_gets_a_move_that_is_called_unproven() {
    let record = record(&game("15x15", 6, ""), "h8");
    let mut opponent = opponent(Level::Perfect, 0, Duration::from_millis(50));
    let reply = opponent.reply(&record).unwrap().unwrap();
    assert_eq!((reply.proven, reply.value.result()), (false, None));
}

#[test]
fn a_record_refuses_illegal_moves_and_takes_back_legal_ones() {
    let game = game("3x3", 3, "");
    let mut played = record(&game, "b2 a1");
    assert!(played.play(Cell::new(4)).is_err());
    assert_eq!(played.undo(), Some(Cell::new(0)));
    assert_eq!(played, record(&game, "b2"));
    assert_eq!((played.undo(), played.undo()), (Some(Cell::new(4)), None));
}

#[test]
fn reviews_agree_with_minimax() {
    let mut rng = Rng::with_seed(3);
    let mut grades = Vec::new();
    for _ in 0..150 {
        let game = random_game(&mut rng, 12);
        let mut record = Record::new(random_position(&mut rng, &game, 8));
        while let Some(cell) = rng.choice(record.position().moves().collect::<Vec<_>>()) {
            record.play(cell).unwrap();
        }
        let review = Review::new(&mut Solver::new().threads(1), &record, None).unwrap();
        assert_eq!(
            (review.moves.len(), review.stopped),
            (record.moves().len(), None)
        );
        let mut minimax = Minimax::default();
        for (graded, position) in review.moves.iter().zip(record.positions()) {
            let (outcome, plies) = truth(&mut minimax, position, graded.cell);
            let best = best_moves(&mut minimax, position);
            let grade = match outcome == minimax.solve(position).0 {
                true if best.contains(&graded.cell) => Grade::Best,
                true => Grade::Inexact,
                false => Grade::Blunder,
            };
            let value = (graded.value.result(), graded.value.plies());
            assert_eq!(value, (Some(outcome), plies), "{position:?}");
            assert_eq!(graded.grade, grade, "{position:?}");
            assert!(graded.best.iter().map(|m| m.cell).eq(best), "{position:?}");
            grades.push(grade);
        }
    }
    for grade in [Grade::Best, Grade::Inexact, Grade::Blunder] {
        assert!(grades.contains(&grade));
    }
}

#[test]
fn a_cancelled_review_grades_only_what_the_rules_prove() {
    let moves = "h8 a1 i8 a3 j8 a5 k8 a7 l8";
    let record = record(&Game::named("gomoku").unwrap(), moves);
    let monitor = Monitor::default();
    monitor.cancel();
    let solver = &mut Solver::new().books(false).monitor(monitor);
    let review = Review::new(solver, &record, None).unwrap();
    assert_eq!(review.stopped, Some(Limit::Cancelled));
    assert_eq!(review.moves[0].grade, Grade::Unknown);
    assert!(review.moves[0].best.is_empty());
    assert_eq!(review.moves[8].grade, Grade::Best);
}

#[test]
fn a_lost_player_still_blocks_an_open_four() {
    let record = record(&game("9x9", 5, ""), "c5 a1 d5 a9 e5 i1 f5");
    for seed in 0..6 {
        let reply = opponent(Level::Perfect, seed, AMPLE)
            .reply(&record)
            .unwrap()
            .unwrap();
        let name = record.position().game().shape().cell_name(reply.cell);
        assert!(["b5", "g5"].contains(&name.as_str()), "{name}");
    }
}
