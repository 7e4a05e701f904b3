//! All that is known about a reviewed game, and the order in which to look for more.
//!
//! The game is searched backwards. Its last positions are the easiest, and each proof makes the one
//! before it easier. The work goes in rounds of growing length, so that no position starves another.

use std::time::Duration;

use super::analysis::{Analysis, Task};
use crate::estimate::Ranking;
use crate::params::estimate::FEW_CANDIDATES;
use crate::params::review as params;
use crate::play::by_proof::proven_moves;
use crate::play::clock::Clock;
use crate::play::effort::Effort;
use crate::play::{Grade, Record, ReviewedMove};
use crate::solver::{Distance, Limit, Question, SolveError, Solver, Value};

#[derive(Clone, Debug)]
pub(super) struct Schedule {
    record: Record,
    /// One for each move.
    analyses: Vec<Analysis>,
    /// One for each position, where it has needed one.
    rankings: Vec<Option<Ranking>>,
}

impl Schedule {
    /// What the rules and the oracles show.
    pub fn new(solver: &mut Solver, record: &Record) -> Result<Schedule, SolveError> {
        let (oracles, mut analyses) = (solver.oracles(record.start().game())?, Vec::new());
        for (ply, &cell) in record.moves().iter().enumerate() {
            let mut analysis = Analysis::new(&record.positions()[ply], cell);
            analysis.learn_moves(proven_moves(&oracles, &record.positions()[..ply + 2])?);
            analyses.push(analysis);
        }
        let (rankings, record) = (vec![None; record.positions().len()], record.clone());
        Ok(Schedule {
            record,
            analyses,
            rankings,
        })
    }

    pub fn learn_reply(&mut self, ply: usize, value: Value) {
        if let Some(analysis) = self.analyses.get_mut(ply) {
            analysis.learn_reply(value);
            self.pass_values_on();
        }
    }

    /// Searches, and returns the limit that left a grade unknown, if one did.
    pub fn deepen(&mut self, effort: &mut Effort) -> Result<Option<Limit>, SolveError> {
        let mut turn = params::FIRST_TURN;
        self.pass_values_on();
        while !effort.is_spent() && !self.analyses.iter().all(Analysis::is_complete) {
            let unknown = self.find_results(effort, turn)?;
            // Results matter most, so the rest gets less while any is missing.
            self.find_details(effort, if unknown > 0 { turn / 4 } else { turn })?;
            turn = turn.saturating_mul(2);
        }
        // Threats and proofs take no search, so they explain a move even when the time is up.
        for (ply, analysis) in self.analyses.iter_mut().enumerate() {
            analysis.pursue(Task::Refutation, effort, &self.record, ply)?;
        }
        self.pass_values_on();
        Ok(effort.limit().filter(|_| !self.is_graded()))
    }

    pub fn moves(&self) -> Vec<ReviewedMove> {
        let verdict = |(ply, analysis): (usize, &Analysis)| {
            let mut played = analysis.verdict();
            played.estimate = self.ranking(ply + 1).map(|ranking| ranking.estimate);
            played.candidates = match self.ranking(ply) {
                Some(ranking) => ranking.candidates,
                None if played.estimate.is_some() => analysis.proven_candidates(),
                None => Vec::new(),
            };
            played
        };
        self.analyses.iter().enumerate().map(verdict).collect()
    }

    /// The ranking of the position after this many moves, while its result is unknown.
    pub fn ranking(&self, plies: usize) -> Option<Ranking> {
        let ranking = self.rankings.get(plies)?.clone();
        let ranking = ranking.filter(|_| self.is_unknown_after(plies))?;
        let of_move =
            |cell| (self.analyses.get(plies)).map_or(Value::UNKNOWN, |a| a.value_of(cell));
        let turn = self.record.positions()[plies].turn();
        Some(ranking.within(turn, self.value_after(plies), of_move))
    }

    /// How many moves lead to each position whose result is unknown.
    fn unknown_positions(&self) -> Vec<usize> {
        let all = (0..=self.analyses.len()).filter(|_| !self.analyses.is_empty());
        all.filter(|&plies| self.is_unknown_after(plies)).collect()
    }

    pub fn time_for_estimates(&self, limit: Duration) -> Duration {
        let wanted = params::ESTIMATE_TIME * self.unknown_positions().len() as u32;
        wanted.min(limit / params::ESTIMATE_DIVISOR)
    }

    /// Ranks the moves of each unknown position, backwards, in equal shares of the time that is left.
    pub fn estimate(&mut self, solver: &mut Solver, clock: Clock) {
        for (earlier, plies) in self.unknown_positions().into_iter().enumerate().rev() {
            let time = params::ESTIMATE_TIME.min(clock.left() / (earlier as u32 + 1));
            if self.rankings[plies].is_none() || time >= params::LEAST_ESTIMATE_TIME {
                let (position, nodes) =
                    (&self.record.positions()[plies], params::NODES_AFTER_CANCEL);
                let moves = (self.analyses.get(plies)).map_or(Vec::new(), Analysis::unrefuted);
                self.rankings[plies] =
                    Some(solver.rank(position, &moves, FEW_CANDIDATES, time, nodes));
            }
        }
    }

    /// The value of the position after this many moves. There must be a move in the game.
    fn value_after(&self, plies: usize) -> Value {
        match self.analyses.get(plies) {
            Some(analysis) => analysis.value(),
            None => self.analyses[plies - 1].played_value().one_ply_later(),
        }
    }

    fn is_unknown_after(&self, plies: usize) -> bool {
        self.value_after(plies).result().is_none()
    }

    /// Gives each position without a result a turn, and returns how many there were.
    fn find_results(&mut self, effort: &mut Effort, turn: Duration) -> Result<usize, SolveError> {
        let all = 0..=self.analyses.len();
        let unknown = all.clone().filter(|&n| self.is_unknown_after(n)).count();
        // The latest one is the likeliest to be solved, and gets as long as all the others.
        let mut turns = unknown as u32;
        for plies in all.rev() {
            if !self.is_unknown_after(plies) {
                continue;
            }
            effort.start_turn(turn.saturating_mul(turns));
            let question = Question::default().distance(Distance::Off);
            let Some(solution) = effort.ask(&self.record.positions()[plies], question)? else {
                break;
            };
            match self.analyses.get_mut(plies) {
                Some(analysis) => analysis.learn_solution(&solution),
                None => self.analyses[plies - 1].learn_played(solution.value.one_ply_earlier()),
            }
            self.pass_values_on();
            if self.is_unknown_after(plies) {
                turns = 1;
            }
        }
        Ok(unknown)
    }

    fn find_details(&mut self, effort: &mut Effort, turn: Duration) -> Result<(), SolveError> {
        // The last position has no move, and so no analysis to find its distance.
        if let Some(last) = self.analyses.last_mut()
            && last.played_value().result().is_some()
            && !last.played_value().is_exact()
        {
            effort.start_turn(turn);
            let question = Question::default().distance(Distance::Exact);
            if let Some(solution) = effort.ask(self.record.position(), question)? {
                last.learn_played(solution.value.one_ply_earlier());
            }
        }
        for ply in (0..self.analyses.len()).rev() {
            for task in Task::ALL {
                if effort.is_spent() || self.analyses[ply].is_complete() {
                    break;
                } else if self.is_graded() {
                    effort.wind_down(self.record.start().game());
                }
                effort.start_turn(turn);
                self.analyses[ply].pursue(task, effort, &self.record, ply)?;
                self.pass_values_on();
            }
        }
        Ok(())
    }

    /// A move has the value of the position after it, so each analysis tells its neighbours.
    fn pass_values_on(&mut self) {
        let analyses = &mut self.analyses;
        for ply in (1..analyses.len()).rev() {
            let value = analyses[ply].value().one_ply_earlier();
            analyses[ply - 1].learn_played(value);
        }
        for ply in 1..analyses.len() {
            let value = analyses[ply - 1].played_value().one_ply_later();
            analyses[ply].learn(value);
        }
    }

    fn is_graded(&self) -> bool {
        (self.analyses.iter()).all(|analysis| analysis.grade() != Grade::Unknown)
    }
}
