//! What a job is asked, and what it reports.

use std::hash::Hasher;
use std::path::PathBuf;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::game::{Cell, Game, Position};
use crate::proof::{Aim, PartSize};
use crate::table::book::{self, Verdict, least_image, position_with};

#[derive(Serialize, Deserialize)]
pub(super) struct Job {
    /// One more than the last round that had a report when the job was first posted.
    pub round: u64,
    #[serde(rename = "items")]
    pub subproblems: Vec<Subproblem>,
    /// If it searches the plan's own position for its result, how many such jobs came before it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub root_job: Option<u64>,
}

impl Job {
    /// A job of the round after these reports.
    pub fn new(reports: &Reports, subproblems: Vec<Subproblem>) -> Job {
        let last_round = reports.0.iter().map(|(_, report)| report.round).max();
        Job {
            round: last_round.unwrap_or(0).saturating_add(1),
            subproblems,
            root_job: None,
        }
    }

    /// The same work gets the same name, whoever posts it on whatever machine.
    pub fn name(&self) -> String {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(&serde_json::to_vec(&self.subproblems).unwrap_or_default());
        if let Some(number) = self.root_job {
            hasher.write(number.to_string().as_bytes());
        }
        format!("{:016x}", hasher.finish())
    }
}

/// Does the side to move achieve an aim? A book asks for the whole value instead. The game is not over.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Subproblem {
    /// The stones of the side to move, and then the other's.
    pub stones: Vec<u16>,
    #[serde(rename = "must_win", with = "must_win")]
    pub aim: Aim,
    /// Whether it is expected to succeed.
    #[serde(rename = "is_hopeful")]
    pub is_expected: bool,
}

impl Subproblem {
    /// The position is not turned to its least image, so that neighbours in one job share their search.
    pub fn new(position: &Position, aim: Aim, is_expected: bool) -> Subproblem {
        let sides = [position.turn(), !position.turn()].map(|side| position.stones(side));
        let cells = sides.iter().flat_map(|stones| stones.cells());
        Subproblem {
            stones: cells.map(Cell::number).collect(),
            aim,
            is_expected,
        }
    }
}

/// An aim is stored as whether it needs a win.
mod must_win {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::proof::Aim;

    pub fn serialize<S: Serializer>(aim: &Aim, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bool(*aim == Aim::Win)
    }

    pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Aim, D::Error> {
        bool::deserialize(deserializer).map(|must_win| if must_win { Aim::Win } else { Aim::Hold })
    }
}

/// What a subproblem is known by.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct Key {
    /// Its position's [least image](least_image).
    pub stones: Vec<u16>,
    #[serde(with = "must_win")]
    pub aim: Aim,
}

impl Key {
    /// A book has no aims, and stores this one.
    pub const BOOK_AIM: Aim = Aim::Hold;

    pub fn in_book(stones: &[u16]) -> Key {
        Key {
            stones: stones.to_vec(),
            aim: Key::BOOK_AIM,
        }
    }
}

/// A job's result for one subproblem. Its cells are those of the least image.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Finding {
    /// This move succeeds. Unless it ends the game, the part has a step for the position after it.
    Reached(u16),
    /// No move does, and the part has a step for this position.
    Missed,
    /// For a book, the value and a best move.
    Valued(Verdict, u16),
    /// It is too hard for one job.
    Hard {
        /// The likeliest to succeed first.
        moves: Vec<u16>,
        /// Whether one seems to, if the search has found a sign.
        expected: Option<bool>,
    },
    /// It succeeds by this move, or fails, but its proof is too much for one job. From version 2.
    Unwritten(Option<u16>),
}

impl Finding {
    /// If the subproblem is left to other jobs, its likeliest moves and its expected result.
    pub fn advice(&self) -> Option<(&[u16], Option<bool>)> {
        match self {
            Finding::Hard { moves, expected } => Some((moves, *expected)),
            Finding::Unwritten(best) => Some((best.as_slice(), Some(best.is_some()))),
            Finding::Reached(_) | Finding::Missed | Finding::Valued(..) => None,
        }
    }

    /// What it says for a book.
    pub fn value(&self) -> Option<book::Finding> {
        let &Finding::Valued(verdict, best) = self else {
            return None;
        };
        let (best, effort) = (Cell::new(best.into()), 0);
        Some(book::Finding {
            verdict,
            best,
            effort,
        })
    }

    /// Whether its key is a least image, its moves are legal, and a book's value could be true.
    fn fits(&self, game: &Game, Key { stones, aim }: &Key, is_book: bool) -> bool {
        let Some(position) = position_with(game, stones) else {
            return false;
        };
        if least_image(&position).0 != *stones || (is_book && *aim != Key::BOOK_AIM) {
            return false;
        }
        let is_legal = |cell: &u16| position.moves().any(|legal| legal.number() == *cell);
        match self {
            Finding::Reached(cell) => {
                // A move that ends the game has no step by which to check it later.
                let ending = (game.shape().cell((*cell).into()))
                    .and_then(|cell| position.after(cell).ok()?.outcome());
                !is_book
                    && is_legal(cell)
                    && ending.is_none_or(|end| aim.is_met(position.turn(), end))
            }
            Finding::Missed => !is_book,
            Finding::Valued(verdict, cell) => {
                let lasts = verdict
                    .ending(game)
                    .is_none_or(|(plies, _)| plies <= position.empty_count());
                is_book && verdict.is_known() && lasts && is_legal(cell)
            }
            Finding::Hard { moves, .. } => moves.iter().all(is_legal),
            Finding::Unwritten(best) => !is_book && best.iter().all(is_legal),
        }
    }
}

/// The header of a part's file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Report {
    pub round: u64,
    pub nodes: u64,
    pub milliseconds: u64,
    pub size: PartSize,
    pub findings: Vec<(Key, Finding)>,
}

impl Report {
    /// Whether it has a finding for any of the job's subproblems.
    pub fn answers(&self, game: &Game, job: &Job) -> bool {
        let key = |&Subproblem {
                       ref stones, aim, ..
                   }: &Subproblem| {
            let (stones, _) = least_image(&position_with(game, stones)?);
            Some(Key { stones, aim })
        };
        (job.subproblems.iter().filter_map(key))
            .any(|key| self.findings.iter().any(|found| found.0 == key))
    }

    pub fn fits(&self, game: &Game, is_book: bool) -> bool {
        (self.findings.iter()).all(|(key, finding)| finding.fits(game, key, is_book))
    }
}

/// Every report, with its file.
pub(super) struct Reports(pub Vec<(PathBuf, Report)>);

impl Reports {
    /// Those with a finding about this position, the latest last.
    pub fn about(&self, position: &Position) -> Vec<&Report> {
        let (stones, _) = least_image(position);
        let mut reports = Vec::from_iter(self.0.iter().map(|(_, report)| report));
        reports.retain(|report| report.findings.iter().any(|(key, _)| key.stones == stones));
        reports.sort_by_key(|report| report.round);
        reports
    }

    /// The most that is known of each subproblem, and the number of the report that says so.
    pub fn findings(&self) -> FxHashMap<&Key, (usize, &Finding)> {
        // A later search knows more about which move to try.
        let rank = |(number, finding): (usize, &Finding)| match finding {
            Finding::Hard { .. } => (0, self.0[number].1.round),
            Finding::Unwritten(_) => (1, 0),
            _ => (2, 0),
        };
        let mut findings = FxHashMap::default();
        for (number, (_, report)) in self.0.iter().enumerate() {
            for (key, finding) in &report.findings {
                let known = findings.entry(key).or_insert((number, finding));
                if rank((number, finding)) > rank(*known) {
                    *known = (number, finding);
                }
            }
        }
        findings
    }
}
