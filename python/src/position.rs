//! A position, and the names that its cells were given.

use linesum::api::Body;
use linesum::{Audit, Cell, Game, Names, Outcome, PositionError, Record, RowsFrom, Setup, Side};
use pyo3::prelude::*;

use crate::errors::{Raise, invalid, with_remedy};
use crate::json;

#[pyclass(frozen, module = "linesum._native")]
pub struct Position {
    pub inner: linesum::Position,
    pub rows_from: RowsFrom,
}

impl Position {
    /// Another position, with the same names.
    pub fn like(&self, inner: linesum::Position) -> Position {
        let rows_from = self.rows_from;
        Position { inner, rows_from }
    }

    pub fn names(&self) -> Names {
        Names::new(self.inner.game(), self.rows_from)
    }

    pub fn cell(&self, index: usize) -> Result<Cell, PositionError> {
        (self.inner.game().shape().cell(index)).ok_or(PositionError::OffBoard(index))
    }

    /// The game that starts here, with these moves.
    pub fn record(&self, moves: Vec<usize>) -> PyResult<Record> {
        let cells: Result<Vec<_>, _> = moves.into_iter().map(|index| self.cell(index)).collect();
        Record::with_moves(self.inner.clone(), cells.map_err(invalid)?).map_err(invalid)
    }
}

/// The side of a signed byte.
pub fn side(sign: u8) -> Option<Side> {
    [Side::X, Side::O]
        .into_iter()
        .find(|side| side.sign() == sign.cast_signed())
}

/// The position whose cells are these signed bytes. A `turn` of 0 is left to the stones.
pub fn from_signs(game: &Game, signs: &[u8], turn: u8) -> Result<linesum::Position, PositionError> {
    let stones: Vec<_> = signs.iter().copied().map(side).collect();
    linesum::Position::from_cells(game, &stones, side(turn))
}

/// A position's cells as signed bytes.
pub fn signs(position: &linesum::Position) -> impl Iterator<Item = u8> {
    let sign = |cell| position.stone(cell).map_or(0, Side::sign).cast_unsigned();
    position.game().shape().cells().map(sign)
}

fn numbers(cells: &[Cell]) -> Vec<usize> {
    cells.iter().map(|cell| cell.index()).collect()
}

/// A file's bytes as text, in the charset that they declare.
#[pyfunction]
pub fn decode(bytes: &[u8]) -> String {
    Setup::decode(bytes).into_owned()
}

#[pymethods]
impl Position {
    #[staticmethod]
    fn read(request: &str) -> PyResult<(Position, Vec<usize>, Position, Vec<String>)> {
        let reading =
            Body::parse(request.as_bytes()).and_then(|body| body.reading(&Setup::default()));
        let reading = reading.map_err(Raise::raise)?;
        let start = Position {
            inner: reading.start().clone(),
            rows_from: reading.names().rows_from(),
        };
        let end = start.like(reading.position().clone());
        let notes = (reading.notes().iter()).map(|note| with_remedy(note, note.remedy()));
        Ok((start, numbers(reading.moves()), end, notes.collect()))
    }

    fn with_signs(&self, signs: &[u8], turn: i8) -> PyResult<Position> {
        let position = from_signs(self.inner.game(), signs, turn.cast_unsigned());
        Ok(self.like(position.map_err(invalid)?))
    }

    fn signs(&self) -> Vec<u8> {
        signs(&self.inner).collect()
    }

    fn prompt(&self) -> String {
        json(Audit::prompt(&self.inner, self.rows_from))
    }

    fn sides(&self) -> Vec<usize> {
        self.inner.game().shape().sides().collect()
    }

    fn cell_names(&self) -> Vec<String> {
        let cells = self.inner.game().shape().cells();
        cells.map(|cell| self.names().cell(cell)).collect()
    }

    fn named(&self, cell: usize) -> PyResult<String> {
        Ok(json(self.names().json(self.cell(cell).map_err(invalid)?)))
    }

    fn lines(&self) -> Vec<Vec<usize>> {
        self.inner.game().lines().map(numbers).collect()
    }

    fn line_sums(&self) -> Vec<i8> {
        self.inner.line_sums().to_vec()
    }

    fn outcome(&self) -> Option<&'static str> {
        self.inner.outcome().map(Outcome::name)
    }

    fn read_move(&self, text: &str) -> PyResult<usize> {
        let mut setup = Setup::default();
        setup.rows_from = Some(self.rows_from);
        let cell = setup.read_move(&self.inner, text).map_err(Raise::raise)?;
        Ok(cell.index())
    }

    fn after(&self, cell: usize) -> PyResult<Position> {
        let next = self.cell(cell).and_then(|cell| self.inner.after(cell));
        Ok(self.like(next.map_err(invalid)?))
    }

    fn __eq__(&self, other: &Position) -> bool {
        self.inner == other.inner
    }

    fn __hash__(&self) -> u64 {
        std::hash::BuildHasher::hash_one(&rustc_hash::FxBuildHasher, &self.inner)
    }

    fn __str__(&self) -> String {
        self.inner.to_string()
    }
}
