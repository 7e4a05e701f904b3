//! A book as the rows of a table. Where it lacks a move's value, the lists of moves are left blank.

use std::io::{BufWriter, Write};

use serde_json::{Value as Json, json};

use super::{Book, position_with};
use crate::game::{Cell, Position};
use crate::sweep::Usage;
use crate::table::export::CSV_HEADER;
use crate::table::{Export, ExportFormat, TableError};
use crate::value::Value;

impl Book {
    pub(in crate::table) fn export(
        &self,
        export: Export,
        out: impl Write,
        usage: &Usage,
    ) -> Result<u64, TableError> {
        let (mut out, mut rows, is_csv) =
            (BufWriter::new(out), 0, export.format == ExportFormat::Csv);
        write!(out, "{}", if is_csv { CSV_HEADER } else { "" }).map_err(TableError::Output)?;
        for ply in &self.plies {
            for (stones, finding) in ply.entries() {
                for sides in self.images(stones, export.up_to_symmetry) {
                    usage.advance(1)?;
                    let stones: Vec<_> = sides
                        .iter()
                        .flat_map(|set| set.indices())
                        .map(|index| index as u16)
                        .collect();
                    if let Some(position) = position_with(&self.game, &stones)
                        && let Some(value) = finding.verdict.value(&position)
                    {
                        writeln!(out, "{}", self.row(&position, value, is_csv))
                            .map_err(TableError::Output)?;
                        rows += 1;
                    }
                }
            }
        }
        out.flush().map_err(TableError::Output)?;
        Ok(rows)
    }

    /// No field needs quoting: they hold only marks, numbers and fixed names.
    fn row(&self, position: &Position, value: Value, is_csv: bool) -> String {
        let (shape, k, rules) = (self.game.shape(), self.game.k(), self.game.rules().names());
        let moves = self.moves(position);
        let those = |keeps: &dyn Fn(Value) -> bool| -> Option<Vec<Cell>> {
            Some(
                moves
                    .as_ref()?
                    .iter()
                    .filter(|(_, worth)| keeps(*worth))
                    .map(|&(cell, _)| cell)
                    .collect(),
            )
        };
        let lists = [
            those(&|worth| worth.result() == value.result()),
            those(&|worth| worth == value),
        ];
        let (turn, result) = (
            position.turn().to_string().to_lowercase(),
            value.result().map_or("", |result| result.name()),
        );
        if is_csv {
            let names = |cells: Vec<Cell>| {
                cells
                    .iter()
                    .map(|&cell| shape.cell_name(cell))
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let [keeping, best] = lists.map(|list| list.map(names).unwrap_or_default());
            let (rules, plies) = (
                rules.join(" "),
                value
                    .plies()
                    .map(|plies| plies.to_string())
                    .unwrap_or_default(),
            );
            return format!(
                "{shape},{k},{rules},{position},{turn},{result},{plies},{keeping},{best}"
            );
        }
        let named = |cell: Cell| json!({"name": shape.cell_name(cell), "cell": cell.index()});
        let [keeping, best] =
            lists.map(|list| list.map(|cells| cells.into_iter().map(named).collect::<Json>()));
        let row = json!({
            "board": shape.to_string(), "k": k, "rules": rules, "position": position.to_string(), "turn": turn,
            "result": result, "plies": value.plies(), "keeping_moves": keeping, "best_moves": best,
        });
        row.to_string()
    }
}
