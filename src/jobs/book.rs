//! A book, as far as jobs have reported it, and which jobs come next.
//!
//! A job gets a run of leaves in the order of play, in which neighbours share most of their search. A
//! leaf that is too hard is split into the positions after its moves, and is worth the best of them.

use rustc_hash::FxHashSet;

use super::report::{Job, Key, Reports, Subproblem};
use crate::game::Game;
use crate::params::jobs::MOST_BOOK_JOBS;
use crate::solver::BookPlan;
use crate::sweep::{Budget, BudgetError};
use crate::table::book::{Book, successors};

pub(super) struct Progress {
    book: Book,
    /// The positions that are still wanted, in the order of play.
    open: Vec<Vec<u16>>,
}

impl Progress {
    pub fn new(
        game: &Game,
        max_ply: usize,
        reports: &Reports,
        budget: &Budget,
    ) -> Result<Progress, BudgetError> {
        let (mut book, mut wanted) = BookPlan::new(game, max_ply, budget)?.into_leaves();
        let (mut valued, mut hard) = (Vec::new(), Vec::new());
        for (Key { stones, .. }, (_, finding)) in reports.findings() {
            match finding.value() {
                Some(value) => valued.push((stones.clone(), value)),
                None => hard.push(stones),
            }
        }
        let is_inner = |stones: &Vec<u16>| stones.len() < max_ply;
        valued.retain(|(stones, _)| !is_inner(stones));
        book.record(&valued);
        hard.sort_by_key(|stones| std::cmp::Reverse(stones.len()));
        for ply in hard
            .chunk_by(|a, b| a.len() == b.len())
            .filter(|ply| !is_inner(ply[0]))
        {
            let backed_up = ply
                .iter()
                .filter_map(|&stones| Some((stones.clone(), book.backed_up(stones)?)));
            book.record(&backed_up.collect::<Vec<_>>());
        }

        let (hard, mut seen) = (FxHashSet::from_iter(hard), FxHashSet::default());
        let mut open = Vec::new();
        wanted.reverse();
        while let Some(stones) = wanted.pop() {
            if book.finding(&stones).is_some() || !seen.insert(stones.clone()) {
                continue;
            } else if hard.contains(&stones) {
                wanted.extend(successors(game, &stones));
            } else {
                open.push(stones);
            }
        }
        Ok(Progress { book, open })
    }

    pub fn open_jobs(&self, reports: &Reports) -> Vec<Job> {
        let subproblem = |stones: &Vec<u16>| Subproblem {
            stones: stones.clone(),
            aim: Key::BOOK_AIM,
            is_expected: false,
        };
        // Long runs share more, and short ones keep more workers busy.
        let run = (self.open.len().isqrt() / 4).max(self.open.len() / MOST_BOOK_JOBS) + 1;
        self.open
            .chunks(run)
            .map(|run| Job::new(reports, run.iter().map(subproblem).collect()))
            .collect()
    }

    /// The whole book, once no job is open.
    pub fn finish(mut self) -> Option<Book> {
        self.open.is_empty().then(|| {
            self.book.plies.truncate(self.book.max_ply + 1);
            self.book.back_up();
            self.book
        })
    }
}
