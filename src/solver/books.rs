//! Making a book, and searching its leaves again.

use std::cmp::Reverse;
use std::path::Path;
use std::time::Duration;

use rustc_hash::FxHashSet;
use web_time::Instant;

use super::SolveError;
use super::survey::Survey;
use crate::container::{Destination, FileError, Kind, Lock, Output};
use crate::game::Game;
use crate::sweep::{Budget, BudgetError, Sizes, Usage};
use crate::table::book::{Book, Finding, Ply, least_image, position_with, successors};
use crate::table::{Table, TableError};

const SAVE_INTERVAL: Duration = Duration::from_secs(15);
/// Later positions are added in this many waves. Each wave follows the hardest leaves so far.
const WAVES: usize = 16;

/// The most memory that one position takes. At worst it is in a list, a set and the book at once.
fn bytes_of_entry(stones: usize) -> usize {
    2 * (120 + 6 * stones)
}

/// Likewise for a later position. Each wave goes one move deeper at most.
fn bytes_of_later_entry(book: &Book) -> usize {
    bytes_of_entry((book.max_ply + WAVES).min(book.game.shape().cell_count()))
}

/// The memory that is set aside for the book's present entries. The cache needs the other half.
fn bytes_of_lists(book: &Book, memory: usize) -> usize {
    let listed: usize = book.plies.iter().map(Ply::len).sum();
    (listed * bytes_of_entry(book.max_ply)).min(memory / 2)
}

/// How many more later positions fit in `memory`. They share what the lists leave with the cache.
fn room_for_later(book: &Book, memory: usize) -> usize {
    (memory - bytes_of_lists(book, memory)) / 2 / bytes_of_later_entry(book)
}

/// The positions of a book that is yet to be solved: all those of up to some number of stones.
///
/// ```
/// use linesum::{BookPlan, Budget, Game};
///
/// let (folder, budget) = (tempfile::tempdir()?, Budget::default());
/// let plan = BookPlan::new(&Game::named("tictactoe")?, 2, &budget)?;
/// assert_eq!(plan.leaves(), 12);
/// let book = plan.build(folder.path().join("3x3.book"), None, &budget)?;
/// assert_eq!(book.lookup(&"xo./.../...".parse()?)?.unwrap().plies(), Some(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct BookPlan {
    book: Book,
    /// The leaves' indices in the order of play. Neighbours then share most of their search.
    order: Vec<usize>,
    later: usize,
    /// The memory of the budget that the plan was made for.
    memory: usize,
}

impl BookPlan {
    /// Lists the positions. A game whose list plainly outgrows the budget's memory is refused at once.
    pub fn new(game: &Game, max_ply: usize, budget: &Budget) -> Result<BookPlan, BudgetError> {
        let max_ply = max_ply.min(game.shape().cell_count());
        let sizes = Sizes::of(game)
            .plies
            .into_iter()
            .take(max_ply + 1)
            .enumerate();
        let expected: f64 = sizes
            .map(|(stones, size)| size.positions * bytes_of_entry(stones) as f64)
            .sum();
        // The estimate is rough, so it refuses only a list of over twice the memory.
        if expected / game.symmetries().len() as f64 > 2.0 * budget.granted_memory() as f64 {
            return Err(BudgetError::OutOfMemory(budget.granted_memory()));
        }
        budget.run(|usage| {
            let (mut listed, mut plies) = (vec![Vec::new()], Vec::new());
            for stones in 0..=max_ply {
                if stones > 0 {
                    listed = next_ply(game, &listed, usage)?;
                }
                let unknown = listed.iter().map(|cells| (&cells[..], Finding::default()));
                plies.push(Ply::new(stones, unknown.collect()));
            }
            let order = listed
                .iter()
                .filter_map(|stones| plies[max_ply].find(stones));
            let (order, game, later) = (order.collect(), game.clone(), 0);
            let book = Book {
                game,
                max_ply,
                plies,
            };
            let memory = usage.memory_limit();
            Ok(BookPlan {
                book,
                order,
                later,
                memory,
            })
        })
    }

    /// Adds up to this many later positions: the successors of those that were the hardest to search.
    /// It adds no more than fit the budget's memory, as [`BookPlan::leaves`] then shows.
    #[must_use]
    pub fn later(self, later: usize) -> BookPlan {
        let later = later.min(room_for_later(&self.book, self.memory));
        BookPlan { later, ..self }
    }

    /// How many positions must be searched, at most. [`BookPlan::build`] counts them on the budget's
    /// monitor.
    pub fn leaves(&self) -> usize {
        self.order.len().saturating_add(self.later)
    }

    /// The book with no value yet, and its leaves in the order of play.
    pub(crate) fn into_leaves(self) -> (Book, Vec<Vec<u16>>) {
        let leaves = &self.book.plies[self.book.max_ply];
        let leaves = self
            .order
            .iter()
            .map(|&index| leaves.stones(index).to_vec())
            .collect();
        (self.book, leaves)
    }

    /// Solves the leaves, saves the book and opens it.
    ///
    /// With a `checkpoint`, the leaves that are solved are saved there every 15 seconds and when the
    /// work ends, and those that it already has are not searched again. Paths are checked first.
    /// If the output is [forced](Output::force), so is the checkpoint.
    pub fn build(
        self,
        output: impl Into<Output>,
        checkpoint: Option<&Path>,
        budget: &Budget,
    ) -> Result<Table, SolveError> {
        let output: Output = output.into();
        let checkpoint = checkpoint
            .map(|path| Destination::check_for(Kind::UnfinishedBook, &output.with_path(path)))
            .transpose()?;
        let _lock = checkpoint.as_ref().map(Lock::take).transpose()?;
        let destination = Destination::check_for(Kind::Book, &output)?;
        let path = destination.path();
        let BookPlan {
            mut book,
            order,
            later,
            ..
        } = self;
        budget.run(|usage| -> Result<(), SolveError> {
            if let Some(checkpoint) = &checkpoint {
                resume(&mut book, checkpoint, usage)?;
            }
            let save = |book: &Book| {
                (checkpoint.iter()).try_for_each(|file| book.write(Kind::UnfinishedBook, file))
            };
            let mut saved_at = Instant::now();
            let solved = solve_leaves(&mut book, &order, later, usage, |book| {
                if saved_at.elapsed() > SAVE_INTERVAL {
                    // A failure is no reason to stop. The last save reports it, if it lasts.
                    _ = save(book);
                    saved_at = Instant::now();
                }
            });
            let saved = save(&book);
            if solved.is_err() {
                saved?;
                return solved;
            }
            book.back_up();
            Ok(book.write(Kind::Book, &destination)?)
        })?;
        Ok(Table::open(path)?)
    }
}

impl std::fmt::Debug for BookPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "BookPlan({}, {} leaves)", self.book.game, self.leaves())
    }
}

/// The positions one move on, in the order of play.
fn next_ply(
    game: &Game,
    parents: &[Vec<u16>],
    usage: &Usage,
) -> Result<Vec<Vec<u16>>, BudgetError> {
    let (mut seen, mut listed) = (FxHashSet::default(), Vec::new());
    for parent in parents {
        usage.advance(0)?;
        for stones in successors(game, parent) {
            if seen.insert(stones.clone()) {
                usage.reserve(bytes_of_entry(stones.len()))?;
                listed.push(stones);
            }
        }
    }
    Ok(listed)
}

/// Takes in the leaves that an earlier checkpoint has, if there is one.
fn resume(book: &mut Book, checkpoint: &Destination, usage: &Usage) -> Result<(), TableError> {
    let Some(file) = checkpoint.open_earlier(Kind::UnfinishedBook)? else {
        return Ok(());
    };
    file.expect_game(&book.game)?;
    let saved = Book::read::<TableError>(&file, |bytes| Ok(usage.admit_reading(bytes)?))?;
    let count = |book: &Book| book.plies[book.max_ply].len();
    if (saved.max_ply, count(&saved)) == (book.max_ply, count(book)) {
        *book = saved;
    } else if !checkpoint.is_forced() {
        let (path, holds) = (
            checkpoint.path().to_owned(),
            "checkpoint of a book of another depth",
        );
        return Err(FileError::Occupied { path, holds }.into());
    }
    Ok(())
}

/// Searches the leaves that are still unknown, and then adds up to `later` positions.
fn solve_leaves(
    book: &mut Book,
    order: &[usize],
    later: usize,
    usage: &Usage,
    mut after_round: impl FnMut(&Book),
) -> Result<(), SolveError> {
    let added = |book: &Book| book.leaves().count() - order.len();
    let memory = usage.spare_memory();
    let to_add = (later.saturating_sub(added(book))).min(room_for_later(book, memory));
    usage.reserve(bytes_of_lists(book, memory) + to_add * bytes_of_later_entry(book))?;
    let later = added(book) + to_add;
    let mut survey = Survey::new(&book.game, usage);

    let leaves = &book.plies[book.max_ply];
    let open = order
        .iter()
        .filter(|&&index| !leaves.findings[index].verdict.is_known());
    let mut wave: Vec<_> = open.map(|&index| leaves.stones(index).to_vec()).collect();
    usage.advance(book.leaves().count() - wave.len())?;
    loop {
        survey.solve(wave, |solved| {
            book.record(solved);
            after_round(book);
        })?;
        let wanted = later.saturating_sub(added(book));
        wave = after_the_hardest(book, wanted.min(later.div_ceil(WAVES)));
        if wave.is_empty() {
            return Ok(());
        }
    }
}

/// Up to `count` positions that the book lacks, each one move after one of its hardest leaves.
fn after_the_hardest(book: &Book, count: usize) -> Vec<Vec<u16>> {
    let mut leaves: Vec<_> = book.leaves().collect();
    leaves.sort_by_key(|(_, finding)| Reverse(finding.effort));
    let mut seen = FxHashSet::default();
    (leaves.iter())
        .flat_map(|(stones, _)| successors(&book.game, stones))
        .filter(|stones| book.finding(stones).is_none() && seen.insert(stones.clone()))
        .take(count)
        .collect()
}

impl Table {
    /// Searches `count` of a book's leaves again, or all if it has fewer, and returns how many.
    /// Only a book has leaves.
    ///
    /// The seed picks them. The budget's monitor counts two searches for each: of the leaf, and of
    /// the position after its best move.
    pub fn verify_leaves(
        &self,
        count: usize,
        seed: u64,
        budget: &Budget,
    ) -> Result<usize, SolveError> {
        let Some(book) = self.book() else {
            return Ok(0);
        };
        let leaves: Vec<_> = book.leaves().collect();
        let count = count.min(leaves.len());
        let sample = fastrand::Rng::with_seed(seed).choose_multiple(leaves, count);
        match budget.run(|usage| first_contradicted(&book.game, sample, usage))? {
            None => Ok(count),
            Some(stones) => {
                let position = position_with(&book.game, stones).ok_or(SolveError::Contradicted)?;
                let fault = format!("the entry for {position} contradicts a search");
                Err(TableError::from(self.file().damaged(fault)).into())
            }
        }
    }
}

/// Searches each of these positions and the one after its best move, and returns the stones of the
/// first whose finding is false.
pub(crate) fn first_contradicted<'a>(
    game: &Game,
    mut sample: Vec<(&'a [u16], Finding)>,
    usage: &Usage,
) -> Result<Option<&'a [u16]>, SolveError> {
    sample.sort_unstable_by_key(|&(stones, _)| stones);
    let after_best =
        |stones, finding: Finding| position_with(game, stones)?.after(finding.best).ok();

    // A second book gets the new values.
    let (mut again, mut seen) = (Book::blank(game), FxHashSet::default());
    let mut wanted = Vec::new();
    for &(stones, finding) in &sample {
        let child = after_best(stones, finding).filter(|child| child.outcome().is_none());
        let both = [
            Some(stones.to_vec()),
            child.map(|child| least_image(&child).0),
        ];
        wanted.extend(
            both.into_iter()
                .flatten()
                .filter(|stones| seen.insert(stones.clone())),
        );
    }
    usage.advance(2 * sample.len() - wanted.len())?;
    Survey::new(game, usage).solve(wanted, |solved| again.record(solved))?;
    let is_true = |&(stones, finding): &(&'a [u16], Finding)| {
        position_with(game, stones).is_some_and(|position| {
            let by_move = after_best(stones, finding).and_then(|child| again.value(&child));
            [
                again.value(&position),
                by_move.map(|value| value.one_ply_earlier()),
            ] == [finding.verdict.value(&position); 2]
        })
    };
    Ok(sample
        .iter()
        .find(|entry| !is_true(entry))
        .map(|&(stones, _)| stones))
}
