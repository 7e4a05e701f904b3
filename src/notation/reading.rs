//! All that a text says: a position, how it was reached, and how its cells are named.

use super::clean::clean;
use super::setup::check_length;
use super::{Names, NotationError, Note, RowsFrom, Setup, move_list, unreadable};
use crate::game::{Cell, Position};

/// A position as it was read, with the moves that led to it where the text gives them.
///
/// ```
/// let mut reading = linesum::Setup::default().interpret("3 x . .\n2 . . .\n1 . . .")?;
/// reading.play("a1")?;
/// assert_eq!(reading.position().to_string(), "x../.../o..");
/// assert_eq!(reading.names().list(reading.moves()), "a1");
/// # Ok::<(), linesum::NotationError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    position: Position,
    /// The position before the first move, once there is one.
    start: Option<Position>,
    moves: Vec<Cell>,
    /// What was known beforehand, with what the text added.
    pub(super) setup: Setup,
    pub(super) notes: Vec<Note>,
}

impl Reading {
    pub(super) fn new(position: Position, setup: Setup) -> Reading {
        Reading {
            position,
            start: None,
            moves: Vec::new(),
            setup,
            notes: Vec::new(),
        }
    }

    /// The position after the last move.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The position after the last move, without the rest.
    pub fn into_position(self) -> Position {
        self.position
    }

    /// The position before the first move.
    pub fn start(&self) -> &Position {
        self.start.as_ref().unwrap_or(&self.position)
    }

    /// The moves, in the order played. A board alone has none.
    pub fn moves(&self) -> &[Cell] {
        &self.moves
    }

    /// The cells' names. Rows count as the setup says, else as the text's labels do.
    pub fn names(&self) -> Names {
        let rows_from = self.setup.rows_from.unwrap_or(RowsFrom::Top);
        Names::new(self.position.game(), rows_from)
    }

    /// What was assumed or left out. Show these to the user.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// Plays a list of moves, in any form that [`Position::read_moves`] takes and with these
    /// [`names`](Reading::names). An error changes nothing.
    pub fn play(&mut self, moves: &str) -> Result<(), NotationError> {
        check_length(moves)?;
        let list = move_list::split(clean(moves).trim(), self.position.game(), &self.setup)?;
        let mut next = self.clone();
        next.notes.extend(list.note);
        // Later lists count as this one has shown.
        next.setup.count_from = list.count_from;
        for (written, number) in list.moves.iter().zip(1..) {
            let cell = next.setup.locate(&next.position, written);
            (cell.and_then(|cell| next.advance(cell))).map_err(|error| error.in_move(number))?;
        }
        *self = next;
        Ok(())
    }

    pub(super) fn advance(&mut self, cell: Cell) -> Result<(), NotationError> {
        if let Some(foul) = self.position.foul() {
            return Err(unreadable!(
                "the game is already over: X has lost by {foul}"
            ));
        }
        self.start.get_or_insert_with(|| self.position.clone());
        let played = self.position.play(cell);
        played.map_err(|error| self.names().reword(error))?;
        self.moves.push(cell);
        Ok(())
    }
}
