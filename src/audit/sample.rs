//! Seeded games against the player, where there are too many lines to walk or its answers vary.
//!
//! Its opponent opens at random and then plays at the lower levels. Those use no solver, so the games
//! do not depend on how much was proven in time. They can miss a deep win, so at the end the
//! blunder that loses soonest is played out once more, perfectly.

use std::time::Duration;

use fastrand::Rng;
use rustc_hash::FxHashMap;

use super::examiner::{Examiner, Halt, Line, after, loses};
use super::{AuditPlan, Sample};
use crate::game::{Cell, Outcome, Position, Side};
use crate::play::{Grade, Level, Opponent, Record, ReviewedMove};
use crate::solver::Solver;

const LEVELS: [Level; 3] = [Level::Hard, Level::Medium, Level::Easy];
/// The opponent opens with one random move at least, and this many at most.
const MOST_RANDOM_MOVES: usize = 3;

pub(super) fn sample(examiner: &mut Examiner, games: u64, plan: &AuditPlan) -> Result<(), Halt> {
    examiner.audit.sample = Some(Sample {
        seed: plan.seed,
        ..Sample::default()
    });
    let mut sampler = Sampler {
        examiner,
        grading_time: plan.grading_time,
        graded: FxHashMap::default(),
        soonest_loss: None,
    };
    let mut rng = Rng::with_seed(plan.seed);
    let pairings = LEVELS.map(|level| plan.sides.iter().map(move |&side| (side, level)));
    for (_, (side, level)) in (0..games).zip(pairings.into_iter().flatten().cycle()) {
        sampler.play_game(side, level, rng.fork())?;
    }
    sampler.punish()
}

struct Sampler<'a, 'b> {
    examiner: &'a mut Examiner<'b>,
    grading_time: Duration,
    graded: FxHashMap<(Position, Cell), ReviewedMove>,
    /// Of the lines that end in a losing move, the one that is proven lost in the fewest moves, and
    /// that number.
    soonest_loss: Option<(Line, usize)>,
}

impl Sampler<'_, '_> {
    fn play_game(&mut self, side: Side, level: Level, mut rng: Rng) -> Result<(), Halt> {
        let mut opponent =
            Opponent::new(Solver::new(), level, rng.u64(..), Opponent::THINKING_TIME);
        let mut random_moves = 0..rng.usize(1..=MOST_RANDOM_MOVES);
        let (mut position, mut line) = (self.examiner.audit.start.clone(), Line::default());
        let mut was_always_lost = true;
        while position.outcome().is_none() {
            let cell = if position.turn() == side {
                let played = self.players_move(&position, &mut line)?;
                was_always_lost &= loses(&played) && played.grade != Grade::Unknown;
                played.cell
            } else {
                let cell = match random_moves.next() {
                    Some(_) => rng.choice(position.moves().collect::<Vec<_>>()),
                    None => (opponent.reply(&Record::new(position.clone()))?).map(|r| r.cell),
                };
                line.moves.extend(cell);
                cell.expect("the game is not over")
            };
            position = after(&position, cell);
        }

        let tally = self.examiner.audit.sample.get_or_insert_default();
        tally.games += 1;
        match position.outcome() {
            Some(Outcome::Win(winner)) if winner == side => tally.won += 1,
            Some(Outcome::Win(_)) => {
                tally.lost += 1;
                self.examiner.note_loss(&line);
                if line.losing_move.is_none() && !was_always_lost {
                    self.note_unproven_loss(&line);
                }
            }
            _ => tally.drawn += 1,
        }
        Ok(())
    }

    /// Asks for a move, grades it unless that was done before, and adds it to the line.
    fn players_move(&mut self, position: &Position, line: &mut Line) -> Result<ReviewedMove, Halt> {
        let cell = self.examiner.ask(position)?;
        let key = (position.clone(), cell);
        let played = match self.graded.get(&key) {
            Some(played) => played.clone(),
            None => self.examiner.grade(position, cell, self.grading_time)?,
        };
        self.graded.insert(key, played.clone());
        line.push_graded(position, &played);
        if played.grade == Grade::Blunder
            && loses(&played)
            && let Some(plies) = played.value.plies_at_most()
            && let length = line.moves.len() - 1 + plies
            && (self.soonest_loss.as_ref()).is_none_or(|&(_, least)| length < least)
        {
            self.soonest_loss = Some((line.clone(), length));
        }
        Ok(played)
    }

    fn note_unproven_loss(&mut self, line: &Line) {
        let kept = &self.examiner.audit.unproven_loss;
        if (kept.as_ref()).is_none_or(|kept| line.moves.len() < kept.moves().len()) {
            self.examiner.audit.unproven_loss = Some(self.examiner.record(line));
        }
    }

    /// Plays on from the blunder that loses soonest, if that beats every game lost so far.
    fn punish(&mut self) -> Result<(), Halt> {
        let soonest = self.soonest_loss.take();
        let Some((mut line, _)) = soonest.filter(|&(_, length)| self.examiner.is_shortest(length))
        else {
            return Ok(());
        };
        let mut position = self.examiner.record(&line).position().clone();
        let winner = position.turn();
        while position.outcome().is_none() {
            let cell = if position.turn() == winner {
                let time = self.grading_time.max(Opponent::THINKING_TIME);
                let Some(best) = self.examiner.solve(&position, time)?.best else {
                    return Ok(());
                };
                line.moves.push(best);
                best
            } else {
                self.players_move(&position, &mut line)?.cell
            };
            position = after(&position, cell);
        }
        self.examiner.note_loss(&line);
        Ok(())
    }
}
