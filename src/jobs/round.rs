//! Which of a proof's jobs come next.
//!
//! A subproblem that is too hard for one job is split into its moves. If it is expected to succeed,
//! one move is tried at a time: a *guess*. If it is expected to fail, all its moves are refuted side
//! by side. Expected results alternate down the tree and give way to what is found, as the node types
//! of parallel alpha-beta do.
//!
//! That suits a draw by the Maker-Breaker search, where most guesses hold. In a search for a win most
//! guesses fail, and refuting one can cost far more than the win. So there the root's search is
//! *resumed* from a checkpoint, round after round, and splitting starts slowly beside it.

use rustc_hash::{FxHashMap, FxHashSet};

use super::JobPlan;
use super::report::{Job, Reports, Subproblem};
use super::tree::{Id, Node, State, Tree};
use crate::params::jobs::{
    GROWTH_OF_GROUPS, GUESSES, NODES_WORTH_RESUMING, ROOT_JOBS_PER_OTHER_JOB,
    TIME_WORTH_MORE_WORKERS,
};
use crate::proof::Aim;

/// The jobs of the next round. The smallest come first, since they have the hardest subproblems.
pub(super) fn open_jobs(tree: &Tree, plan: &JobPlan, reports: &Reports) -> Vec<Job> {
    let mut round = Round {
        tree,
        guesses: FxHashMap::default(),
        visited: FxHashSet::default(),
        jobs: Vec::new(),
    };
    // A draw is expected at first: the side to move does not win, and holds.
    let is_expected = |root: Id| tree.nodes[root].aim == Aim::Hold;
    let (answered, searched): (Vec<Id>, Vec<Id>) =
        (tree.needed_roots().iter()).partition(|&&root| tree.nodes[root].answer().is_some());
    for root in answered {
        round.visit(&[root], is_expected(root));
    }

    let root_reports = reports.about(&plan.position);
    let is_first =
        (searched.first()).is_some_and(|&id| matches!(tree.nodes[id].state, State::Open));
    let seems_won = (searched.iter())
        .any(|&root| round.seems_to_succeed(root, is_expected(root)) != is_expected(root));
    let is_resumed = !searched.is_empty()
        && (seems_won || !plan.has_ordinary_rules())
        && (root_reports.last()).is_some_and(|report| report.nodes >= NODES_WORTH_RESUMING);
    let most_jobs = match (is_first, is_resumed) {
        (true, _) => round.jobs.len(),
        (_, true) => round.jobs.len() + jobs_beside(root_reports.len(), plan),
        _ => usize::MAX,
    };
    for &root in &searched {
        round.visit(&[root], is_expected(root));
    }
    round.jobs.truncate(most_jobs);
    round.jobs.sort_by_key(Vec::len);

    let subproblem = |&root: &Id| tree.nodes[root].subproblem(is_expected(root));
    let root_job = (is_first || is_resumed).then(|| Job {
        root_job: Some(root_reports.len() as u64),
        ..Job::new(reports, searched.iter().map(subproblem).collect())
    });
    let others = round.jobs.into_iter().map(|job| Job::new(reports, job));
    root_job.into_iter().chain(others).collect()
}

/// How many jobs may split the root beside its resumed search. Their work may all be in vain, but
/// only they can use more workers, or get past a search that no longer advances.
fn jobs_beside(root_jobs: usize, plan: &JobPlan) -> usize {
    let time = root_jobs as f64 * plan.job_seconds / TIME_WORTH_MORE_WORKERS.as_secs_f64();
    (root_jobs / ROOT_JOBS_PER_OTHER_JOB).max(time.powi(2).min(u32::MAX as f64 / 2.0) as usize)
}

struct Round<'a> {
    tree: &'a Tree,
    /// For each split node and expected result, its guess and the expected result of that.
    guesses: FxHashMap<(Id, bool), Option<(Id, bool)>>,
    visited: FxHashSet<Id>,
    jobs: Vec<Vec<Subproblem>>,
}

impl Round<'_> {
    fn children(&self, id: Id) -> Vec<Id> {
        let (State::Split { children, .. }, mut seen) =
            (&self.tree.nodes[id].state, FxHashSet::default())
        else {
            return Vec::new();
        };
        children
            .iter()
            .map(|&(_, child)| child)
            .filter(|&child| seen.insert(child))
            .collect()
    }

    fn seems_to_succeed(&mut self, id: Id, is_expected: bool) -> bool {
        match &self.tree.nodes[id] {
            Node {
                succeeds: Some(succeeds),
                ..
            } => *succeeds,
            &Node {
                state: State::Split { expected, .. },
                ..
            } => self.guess(id, expected.unwrap_or(is_expected)).is_some(),
            _ => is_expected,
        }
    }

    /// The first child that seems to fail, so that its move succeeds, and that child's expected result.
    fn guess(&mut self, id: Id, is_expected: bool) -> Option<(Id, bool)> {
        if let Some(&guess) = self.guesses.get(&(id, is_expected)) {
            return guess;
        }
        let children = self.children(id);
        let likeliest = children
            .iter()
            .take(if is_expected { GUESSES } else { 0 })
            .map(|&child| (child, false));
        let mut candidates = likeliest.chain(children.iter().map(|&child| (child, true)));
        let guess =
            candidates.find(|&(child, is_expected)| !self.seems_to_succeed(child, is_expected));
        self.guesses.insert((id, is_expected), guess);
        guess
    }

    /// Makes the jobs for these siblings.
    fn visit(&mut self, siblings: &[Id], is_expected: bool) {
        let mut subproblems = Vec::new();
        for &id in siblings {
            let node = &self.tree.nodes[id];
            if node.succeeds.is_some() || !self.visited.insert(id) {
                continue;
            }
            match node.state {
                State::Split { expected, .. } => {
                    match self.guess(id, expected.unwrap_or(is_expected)) {
                        Some((child, is_expected)) => self.visit(&[child], is_expected),
                        None => self.visit(&self.children(id), true),
                    }
                }
                _ => subproblems.push(node.subproblem(is_expected)),
            }
        }
        // Siblings in one job share its cache. But a hard one delays the rest of its job by a round,
        // and the first are the hardest, so the groups start small.
        let (mut rest, mut size) = (&subproblems[..], 1.0);
        while !rest.is_empty() {
            let (job, later) = rest.split_at(rest.len().min(size as usize));
            self.jobs.push(job.to_vec());
            (rest, size) = (later, size * GROWTH_OF_GROUPS);
        }
    }
}
