//! A saved proof, behind the same door as a complete table.

use std::io::{BufWriter, Write};
use std::sync::Arc;

use super::{TableError, TableInfo, TableKind};
use crate::container::Reader;
use crate::game::Outcome;
use crate::proof::{Proof, Row};
use crate::sweep::Usage;
use crate::value::Value;

pub(super) struct SavedProof {
    pub file: Arc<Reader>,
    pub proof: Proof,
}

impl SavedProof {
    pub fn new(file: Reader, usage: &Usage) -> Result<SavedProof, TableError> {
        let mut proof = Proof::read::<TableError>(&file, |bytes| Ok(usage.admit_reading(bytes)?))?;
        let file = Arc::new(file);
        proof.shelve(file.clone(), usage.memory_limit() / 2);
        Ok(SavedProof { file, proof })
    }

    pub fn info(&self) -> TableInfo {
        let Proof {
            root,
            outcome,
            parts,
            ..
        } = &self.proof;
        let sizes = || {
            parts
                .iter()
                .map(|part| part.size)
                .chain([self.proof.size(0)])
        };
        TableInfo {
            kind: TableKind::Proof,
            position: root.clone(),
            value: match *outcome {
                Outcome::Win(side) if root.outcome().is_none() => {
                    Value::win_within(side, root.empty_count())
                }
                outcome => Value::exact(outcome, 0),
            },
            positions: sizes().map(|size| size.steps).fold(0, u64::saturating_add),
            entries: sizes()
                .map(|size| size.entries)
                .fold(0, u64::saturating_add),
            max_ply: None,
            leaves: None,
            format_version: self.file.version(),
            bytes: self.file.file_length(),
        }
    }

    pub fn verify(&self, usage: &Usage) -> Result<(), TableError> {
        let admit = |bytes| Ok::<_, TableError>(usage.admit_reading(bytes)?);
        match self
            .proof
            .find_flaw_in(&self.file, admit, || Ok(usage.advance(1)?))?
        {
            Some(flaw) => Err(TableError::FalseProof {
                position: flaw.position,
                fault: flaw.fault,
            }),
            None => Ok(()),
        }
    }

    pub fn export(&self, out: impl Write, usage: &Usage) -> Result<u64, TableError> {
        let (mut out, mut rows) = (BufWriter::new(out), 0);
        let mut write = |row: Row| {
            usage.advance(1)?;
            rows += 1;
            let written = serde_json::to_writer(&mut out, &row).map_err(Into::into);
            (written.and_then(|()| writeln!(out))).map_err(TableError::Output)
        };
        self.proof.json_lines().try_for_each(&mut write)?;
        for (number, part) in self.proof.parts.iter().enumerate() {
            let admit = |bytes| Ok::<_, TableError>(usage.admit_reading(bytes)?);
            let part = self
                .proof
                .read_part(&self.file, part.blocks.clone(), admit)?;
            // A part has no claim of its own.
            for mut row in part.json_lines().skip(1) {
                row.keys["in_part"] = number.into();
                write(row)?;
            }
        }
        out.flush().map_err(TableError::Output)?;
        Ok(rows)
    }
}
