//! Running one job.

use std::time::Duration;

use web_time::Instant;

use super::folder::{is_damage, open_part};
use super::report::{Finding, Job, Key, Report, Subproblem};
use super::timer::with_timers;
use super::{Jobs, JobsError};
use crate::container::{Destination, Kind};
use crate::game::{Cell, Outcome};
use crate::limits::{Limit, Limits, Monitor};
use crate::params::jobs::{
    CHECKPOINT_BYTES_PER_SECOND, LEAST_CHECKPOINT_BYTES, STARTS_AT_FULL_TIME,
    TREE_TIME_PER_ROOT_JOB,
};
use crate::proof::Proof;
use crate::search::{self, Allowance, Answer, Resources, Settlement, search_of};
use crate::solver::{SolveError, Survey};
use crate::sweep::{Budget, BudgetError};
use crate::table::TableError;
use crate::table::book::{least_image, position_with};

type Findings = Vec<(Key, Finding)>;

impl Jobs {
    /// Does a job that [`Jobs::next`] has named, and saves its part, unless that is there. If the
    /// monitor is cancelled, what is settled is saved and the rest stays open.
    pub fn run(&self, name: &str, monitor: &Monitor) -> Result<(), JobsError> {
        let (job, path, start) = (
            self.folder.job(name)?,
            self.folder.part(name)?,
            Instant::now(),
        );
        match open_part(&path, &self.plan) {
            Ok((_, report)) if report.answers(self.plan.game(), &job) => return Ok(()),
            Err(error) if !is_damage(&error) => return Err(error.into()),
            _ => {}
        }
        let destination = Destination::check(&path)?;
        let halvings = (self.folder.count_start(name)? + 1).saturating_sub(STARTS_AT_FULL_TIME);
        let seconds = self.plan.job_seconds / 2f64.powi(halvings.min(64) as i32);
        let mut report = Report {
            round: job.round,
            ..Report::default()
        };
        let mut proof = Proof::new(self.plan.position.clone(), Outcome::Draw);
        (report.findings, report.nodes) = match self.plan.max_ply {
            Some(_) => self.value(&job, seconds, monitor)?,
            None => self.prove(&job, &mut proof, seconds, monitor)?,
        };
        if monitor.is_cancelled() {
            // Given its whole time, the job might have finished these.
            report
                .findings
                .retain(|(_, finding)| finding.advice().is_none());
        }
        if !report.findings.is_empty() {
            let mut writer = destination.begin(Kind::Part, self.plan.game())?;
            let budget = Budget::default().threads(self.plan.threads);
            let blocks = budget.run(|_| Ok::<_, TableError>(proof.pack(&destination)?))?;
            report.size = proof.size(blocks.len());
            blocks
                .into_iter()
                .try_for_each(|block| writer.append(block))?;
            report.milliseconds = start.elapsed().as_millis() as u64;
            writer.finish(&report)?;
            self.folder.forget_starts(name);
        }
        match monitor.is_cancelled() {
            true => Err(BudgetError::Stopped(Limit::Cancelled).into()),
            false => Ok(()),
        }
    }

    /// Settles what it can of a proof's subproblems, and adds their steps to `proof`.
    fn prove(
        &self,
        job: &Job,
        proof: &mut Proof,
        seconds: f64,
        monitor: &Monitor,
    ) -> Result<(Findings, u64), SolveError> {
        let (game, memory) = (self.plan.game(), self.plan.memory / 2);
        let read = |subproblem: &Subproblem| {
            Some(search::Subproblem {
                position: position_with(game, &subproblem.stones)?,
                aim: subproblem.aim,
                is_expected: subproblem.is_expected,
                is_root: job.root_job.is_some(),
            })
        };
        let subproblems: Option<Vec<_>> = job.subproblems.iter().map(read).collect();
        let subproblems = subproblems.ok_or(SolveError::Contradicted)?;
        let resources = Resources {
            threads: self.plan.threads,
            ..Resources::with_memory(memory)
        };
        let mut search = search_of(game, resources);
        if !search.has_stack() {
            return Err(SolveError::NoThread);
        }
        search.expect_proof();
        self.folder.load_checkpoint(&mut *search, monitor)?;
        if monitor.is_cancelled() {
            // Half of a checkpoint must not replace the whole.
            return Ok(Default::default());
        }

        let checkpoint_bytes = (CHECKPOINT_BYTES_PER_SECOND * seconds) as usize;
        let checkpoint_bytes = checkpoint_bytes.max(LEAST_CHECKPOINT_BYTES).min(memory / 2);
        let for_trees = 2.0 + TREE_TIME_PER_ROOT_JOB * job.root_job.unwrap_or(0) as f64;
        let times = [1.0, 2.0, for_trees].map(|factor| duration(factor * seconds));
        let results;
        (results, *proof) = with_timers(monitor, times, |timers| {
            let [searching, writing, writing_trees] =
                timers.each_ref().map(|timer| Limits::start(timer, None));
            let allowance = Allowance {
                searching,
                writing,
                writing_trees,
                untimed: Limits::start(monitor, None),
                proof_bytes: memory,
                checkpoint_bytes: job.root_job.map(|_| checkpoint_bytes),
            };
            Ok(search.settle_all(subproblems, proof.clone(), allowance))
        })?;
        if self.leaves_checkpoint(job, &results) {
            self.folder.save_checkpoint(&mut *search)?;
        }
        Ok((results.into_iter().map(finding).collect(), search.nodes()))
    }

    /// Whether later jobs will go on from this one's search. Those of an expected draw do not.
    fn leaves_checkpoint(&self, job: &Job, results: &[(search::Subproblem, Settlement)]) -> bool {
        let is_resumed = job.root_job > Some(0) || !self.plan.has_ordinary_rules();
        let is_wanted = |(subproblem, result): &(search::Subproblem, Settlement)| match result {
            _ if !subproblem.is_root => false,
            Settlement::Settled(_) => false,
            Settlement::Unwritten(_) => true,
            Settlement::Hard { expected, .. } => is_resumed || expected.is_some(),
        };
        results.iter().any(is_wanted)
    }

    /// Finds what it can of a book's values.
    fn value(
        &self,
        job: &Job,
        seconds: f64,
        monitor: &Monitor,
    ) -> Result<(Findings, u64), SolveError> {
        let positions = Vec::from_iter(job.subproblems.iter().map(|leaf| leaf.stones.clone()));
        let budget = Budget::default()
            .threads(self.plan.threads)
            .memory(self.plan.memory);
        let (mut findings, mut nodes) = (Findings::new(), 0);
        let outcome = with_timers(monitor, [duration(seconds)], |[timer]| {
            budget.monitor(timer.clone()).run(|usage| {
                let mut survey = Survey::new(self.plan.game(), usage);
                let outcome = survey.solve(positions, |solved| {
                    findings.extend(solved.iter().map(|(stones, found)| {
                        let value = Finding::Valued(found.verdict, found.best.number());
                        (Key::in_book(stones), value)
                    }));
                });
                nodes = survey.nodes;
                outcome
            })
        });
        match outcome {
            Ok(()) | Err(SolveError::Table(TableError::Budget(BudgetError::Stopped(_)))) => {}
            Err(error) => return Err(error),
        }
        if let Some(first) = job.subproblems.first().filter(|_| findings.is_empty()) {
            let (moves, expected) = (Vec::new(), None);
            findings.push((
                Key::in_book(&first.stones),
                Finding::Hard { moves, expected },
            ));
        }
        Ok((findings, nodes))
    }
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

/// A search's result as it is stored: for the position's least image.
fn finding((subproblem, result): (search::Subproblem, Settlement)) -> (Key, Finding) {
    let ((stones, map), aim) = (least_image(&subproblem.position), subproblem.aim);
    let image = |cell: Cell| map.apply(cell).number();
    let finding = match result {
        Settlement::Settled(Answer::Reached(cell)) => Finding::Reached(image(cell)),
        Settlement::Settled(Answer::Missed) => Finding::Missed,
        Settlement::Unwritten(answer) => Finding::Unwritten(answer.witness().map(image)),
        Settlement::Hard { moves, expected } => Finding::Hard {
            moves: moves.into_iter().map(image).collect(),
            expected,
        },
    };
    (Key { stones, aim }, finding)
}
