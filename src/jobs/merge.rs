//! Putting the parts together. A proof's parts are all checked, and a sample of a book's values.

use std::path::Path;

use rustc_hash::{FxHashMap, FxHashSet};

use super::book::Progress;
use super::folder::{open_part, set_aside};
use super::report::{Key, Reports};
use super::tree::{Id, Node, State, Tree};
use super::{Jobs, JobsError, round};
use crate::container::{Destination, FileError, Kind, Output};
use crate::game::{Cell, Outcome, Position};
use crate::proof::{Aim, Proof, Situation, Step};
use crate::solver::first_contradicted;
use crate::sweep::{Budget, BudgetError, Usage};
use crate::table::book::least_image;
use crate::table::{Table, TableError};

/// Reading a block reserves many times its length, and the longest honest one fits in this.
const MEMORY_FOR_ANY_BLOCK: usize = 512 << 20;

impl Jobs {
    /// Saves the finished proof or book, and opens it.
    ///
    /// A proof's parts are checked one at a time. Only a search can check a book's values, so `sample`
    /// of them are searched again. A false part is [named and set aside](JobsError::FalsePart), and no
    /// file is written. The folder's own files are never replaced, even by force.
    pub fn merge(
        &self,
        output: impl Into<Output>,
        sample: usize,
        budget: &Budget,
    ) -> Result<Table, JobsError> {
        let kind = self.plan.max_ply.map_or(Kind::Proof, |_| Kind::Book);
        let output = output.into();
        if self.folder.owns(output.path()) {
            return Err(JobsError::OwnFile(output.path().to_owned()));
        }
        let destination = Destination::check_for(kind, &output)?;
        let path = destination.path();
        let reports = self.folder.reports(&self.plan)?;
        if let Some(max_ply) = self.plan.max_ply {
            let progress = Progress::new(self.plan.game(), max_ply, &reports, budget)?;
            let open = progress.open_jobs(&reports).len();
            budget.run(|usage| -> Result<(), JobsError> {
                let book = progress.finish().ok_or(JobsError::Unfinished(open))?;
                self.search_again(&reports, sample, usage)?;
                Ok(book.write(Kind::Book, &destination)?)
            })?;
        } else {
            let tree = Tree::new(&self.plan.position, &reports);
            let outcome = tree.outcome().ok_or_else(|| {
                JobsError::Unfinished(round::open_jobs(&tree, &self.plan, &reports).len())
            })?;
            budget.run(|usage| self.merge_proof(&tree, outcome, &reports, &destination, usage))?;
        }
        Ok(Table::open_within(path, budget)?)
    }

    fn merge_proof(
        &self,
        tree: &Tree,
        outcome: Outcome,
        reports: &Reports,
        destination: &Destination,
        usage: &Usage,
    ) -> Result<(), JobsError> {
        let RootPart {
            proof,
            reports: used,
            ..
        } = RootPart::of(tree, outcome);
        let parts = || used.iter().map(|&number| &reports.0[number]);
        let mut writer = proof.begin_with_parts(
            destination,
            parts().map(|(_, report)| report.size).collect(),
        )?;
        for ((path, report), claims) in parts().zip(proof.claims_on_parts(used.len())) {
            let mut check = || -> Result<Option<String>, TableError> {
                let (file, _) = open_part(path, &self.plan)?;
                let admit = |bytes| Ok::<_, TableError>(usage.admit_reading(bytes)?);
                let part = proof.read_part(&file, 0..report.size.blocks, admit)?;
                let flaw = part.find_flaw_as_part(&claims, || usage.advance(1))?;
                (0..report.size.blocks)
                    .try_for_each(|number| writer.append(file.packed(number)?))?;
                Ok(flaw.map(|flaw| format!("it fails at {}: {}", flaw.position, flaw.fault)))
            };
            match check() {
                Ok(None) => {}
                Ok(Some(fault)) | Err(TableError::File(FileError::Damaged { fault, .. })) => {
                    return Err(self.false_part(path, fault));
                }
                Err(TableError::Budget(BudgetError::OutOfMemory(bytes)))
                    if bytes >= self.plan.memory.max(MEMORY_FOR_ANY_BLOCK) =>
                {
                    return Err(self.false_part(path, "it is larger than a job can write".into()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        if let Some(flaw) = proof.find_flaw_above(used.len(), || usage.advance(1))? {
            return Err(TableError::FalseProof {
                position: flaw.position,
                fault: flaw.fault,
            }
            .into());
        }
        Ok(proof.finish(writer)?)
    }

    /// Searches a random sample of the values that jobs have reported.
    fn search_again(
        &self,
        reports: &Reports,
        sample: usize,
        usage: &Usage,
    ) -> Result<(), JobsError> {
        let findings = reports.findings();
        let valued = (findings.iter())
            .filter_map(|(key, (_, finding))| Some((&key.stones[..], finding.value()?)));
        let sample = fastrand::choose_multiple(valued, sample.min(findings.len()));
        let Some(stones) = first_contradicted(self.plan.game(), sample, usage)? else {
            return Ok(());
        };
        let (path, _) = &reports.0[findings[&Key::in_book(stones)].0];
        Err(self.false_part(
            path,
            "a search contradicts one of its values or moves".into(),
        ))
    }

    fn false_part(&self, path: &Path, fault: String) -> JobsError {
        // The checkpoint may be what misled the worker.
        self.folder.remove_checkpoint();
        match set_aside(path) {
            Ok(()) => JobsError::FalsePart {
                path: path.to_owned(),
                fault,
            },
            Err(error) => error.into(),
        }
    }
}

/// The steps of the nodes that were split. Each of its leaves refers to a job's part.
struct RootPart<'a> {
    tree: &'a Tree,
    proof: Proof,
    /// The report of each part.
    reports: Vec<usize>,
    parts: FxHashMap<usize, u32>,
    written: FxHashSet<Id>,
}

impl<'a> RootPart<'a> {
    fn of(tree: &'a Tree, outcome: Outcome) -> RootPart<'a> {
        let root = &tree.nodes[tree.roots[0]].position;
        let mut part = RootPart {
            tree,
            proof: Proof::new(root.clone(), outcome),
            reports: Vec::new(),
            parts: FxHashMap::default(),
            written: FxHashSet::default(),
        };
        for (us, aim) in part.proof.duties() {
            let asked = if us == root.turn() {
                aim
            } else {
                aim.opposite()
            };
            let id = tree.roots[usize::from(asked == Aim::Hold)];
            match us == root.turn() {
                true => part.proof.opening = part.good_move(id, root),
                false => part.refute(id),
            }
        }
        part
    }

    /// The move of a node that succeeds, turned to fit this image of its position. Writes what follows.
    fn good_move(&mut self, id: Id, image: &Position) -> Option<Cell> {
        let Node {
            position,
            aim,
            state,
            ..
        } = &self.tree.nodes[id];
        let cell = match *state {
            State::Open => None,
            State::Terminal(cell) => cell,
            State::Settled(report, cell) => {
                let after = position.after(cell?).ok()?;
                if after.outcome().is_none() {
                    self.leave_to(report, &after, *aim);
                }
                cell
            }
            State::Split { ref children, .. } => {
                let &(cell, child) = children
                    .iter()
                    .find(|&&(_, child)| self.tree.nodes[child].succeeds == Some(false))?;
                self.refute(child);
                Some(cell)
            }
        };
        Some(
            least_image(image)
                .1
                .undo(least_image(position).1.apply(cell?)),
        )
    }

    /// Writes the step for a node that fails.
    fn refute(&mut self, id: Id) {
        let Node {
            position,
            aim,
            state,
            ..
        } = &self.tree.nodes[id];
        match *state {
            _ if !self.written.insert(id) => {}
            State::Open | State::Terminal(_) => {}
            State::Settled(report, _) => self.leave_to(report, position, aim.opposite()),
            State::Split { ref children, .. } => {
                let answer = |&(cell, child): &(Cell, Id)| {
                    Some([cell, self.good_move(child, &position.after(cell).ok()?)?])
                };
                let step = Step::Answers {
                    moves: children.iter().filter_map(answer).collect(),
                    sequences: Vec::new(),
                    trees: Vec::new(),
                };
                self.proof
                    .steps
                    .insert(Situation::of(position, aim.opposite()), step);
            }
        }
    }

    fn leave_to(&mut self, report: usize, position: &Position, aim: Aim) {
        let part = *self.parts.entry(report).or_insert_with(|| {
            self.reports.push(report);
            self.reports.len() as u32 - 1
        });
        self.proof
            .steps
            .insert(Situation::of(position, aim), Step::Elsewhere(part));
    }
}
