//! From text and what is known beforehand to a legal position.

use std::cell::RefCell;
use std::str::FromStr;

use super::clean::clean;
use super::marks::Stone;
use super::{Caption, CountFrom, Names, NotationError, Note, Reading, Request, RowsFrom};
use super::{default_k, move_list, quote, records, unreadable, written};
use crate::game::{Game, Position, PositionError, Rules, Shape, Side};

/// What is known about a position before it is read. Whatever is left open comes from the text.
///
/// ```
/// let mut setup = linesum::Setup::default();
/// setup.k = Some(3);
/// let position = setup.read("x.../.o../..../....")?;
/// assert_eq!(position.game().to_string(), "4x4, k 3");
/// # Ok::<(), linesum::NotationError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Setup {
    /// The board. By default it is the position's shape, else 3x3, or 15x15 under renju.
    pub shape: Option<Shape>,
    /// How many in a row end the game. By default it is [`Shape::default_k`], but a flat board with
    /// both sides over 5 has no default.
    pub k: Option<usize>,
    /// The optional rules.
    pub rules: Rules,
    /// The side to move. By default it follows from the stones.
    pub turn: Option<Side>,
    /// Where row 1 is in names. By default it is as a drawn board's labels count, else at the top.
    pub rows_from: Option<RowsFrom>,
    /// How bare numbers count. By default `(row, column)` pairs are refused, and columns count
    /// from 1 unless one of them is 0.
    pub count_from: Option<CountFrom>,
}

impl Setup {
    /// The longest text, in bytes, that is read as a position, a record or a list of moves.
    pub const MAX_TEXT: usize = 64 * 1024;
    /// How deep the brackets of a position may nest.
    pub(super) const MAX_NESTING: usize = 8;

    /// Reads a position in its written form, `xo./.x./..o`, or as people paste it: a drawn grid, a
    /// Markdown table, nested lists, a row of CSV, emoji, or a [`Request`] in JSON. A list of moves,
    /// a saved game, or a record such as SGF stands for its last position.
    ///
    /// A text is accepted only if it can mean just one legal position. Otherwise the error names
    /// the readings, or the row and column at fault.
    pub fn read(&self, text: &str) -> Result<Position, NotationError> {
        self.interpret(text).map(Reading::into_position)
    }

    /// As [`Setup::read`], with all else that the text says: its moves, its names, and notes.
    pub fn interpret(&self, text: &str) -> Result<Reading, NotationError> {
        self.interpret_for(text, None)
    }

    /// Reads a game: a record, a [`Request`] in JSON, or a list of moves from the empty board.
    /// Here [`Setup::turn`] is the side that moves first.
    pub fn interpret_moves(&self, text: &str) -> Result<Reading, NotationError> {
        check_length(text)?;
        if let Some(reading) = self.without_turn().record(text) {
            let reading = reading?;
            self.agreed_turn(Some(reading.start().turn()))?;
            return Ok(reading);
        }
        let text = clean(text);
        Caption::of(&text).read(self, |setup| {
            let mut reading = setup.start()?;
            reading.play(&move_list::without_titles(&text))?;
            Ok(reading)
        })
    }

    /// The board, k and rules that a text states in a caption, in its keys or as a sound record.
    /// All else is left open, and so is a board that only its rows show.
    pub(crate) fn stated_in(text: &str) -> Setup {
        let open = Setup::default();
        if check_length(text).is_err() {
            open
        } else if let Some(request) = Request::embedded(text) {
            request.setup(&open).unwrap_or(open)
        } else if let Some(record) = records::read(text, &open) {
            record.map_or(open, |record| record.position().game().into())
        } else {
            let caption = Caption::of(without_verdict(&clean(text)));
            let stated = caption.setup();
            let shape = stated.shape.or(stated.k.and(caption.likely_board()));
            Setup { shape, ..stated }
        }
    }

    /// The empty board.
    pub fn empty(&self) -> Result<Position, NotationError> {
        self.start().map(Reading::into_position)
    }

    /// The empty board, as a reading that moves can be played on.
    pub fn start(&self) -> Result<Reading, NotationError> {
        let side = if self.rules.renju { 15 } else { 3 };
        let shape = self.shape.map_or_else(|| Shape::new(&[side, side]), Ok)?;
        let first = self.turn.unwrap_or(Side::X);
        let position = Position::empty(&self.game(shape)?, first);
        Ok(Reading::new(position, *self))
    }

    /// Reads a position in which the side with these stones is to move, if they are given.
    pub(super) fn interpret_for(
        &self,
        text: &str,
        mover: Option<Stone>,
    ) -> Result<Reading, NotationError> {
        check_length(text)?;
        let plain = self.with_turn(mover.map(Stone::usual_side));
        let (board, turn) = written::without_turn(text);
        if let Some((shape, stones)) = written::read(board, self.shape)? {
            match plain.clone()?.with_turn(turn)?.place(shape, &stones) {
                // Cells with no rows may be listed in another order.
                Err(NotationError::Illegal(PositionError::Floating(_))) if !text.contains('/') => {}
                reading => return reading,
            }
        } else if let Some(request) = Request::embedded(text) {
            return request.interpret_agreeing_with(&plain?);
        } else if let Some(reading) = records::read(text, &self.without_turn()) {
            let reading = reading?;
            plain?.agreed_turn(Some(reading.position().turn()))?;
            return Ok(reading);
        }
        let text = clean(text);
        let text = without_verdict(&text);
        let caption = Caption::of(text);
        let mover = mover.or(caption.mover);
        caption.read(self, |setup| setup.board_or_moves(text, mover))
    }

    fn record(&self, text: &str) -> Option<Result<Reading, NotationError>> {
        match Request::embedded(text) {
            Some(request) => Some(request.interpret_agreeing_with(self)),
            None => records::read(text, self),
        }
    }

    /// This setup, with its gaps filled by what the text says of itself.
    pub(super) fn with_caption(&self, caption: Setup) -> Result<Setup, NotationError> {
        if let (Some(found), Some(wanted)) = (caption.shape, self.shape)
            && found != wanted
        {
            return Err(NotationError::contradiction(found, wanted));
        }
        Ok(Setup {
            shape: self.shape.or(caption.shape),
            k: self.k.or(caption.k),
            rules: self.rules.with(match self.is_chosen() {
                true => caption.rules.without_flanks(),
                false => caption.rules,
            }),
            turn: self.agreed_turn(caption.turn)?,
            rows_from: self.rows_from.or(caption.rows_from),
            count_from: self.count_from.or(caption.count_from),
        })
    }

    /// Whether it says which rows win. A text's own words on that are then only noted.
    pub(super) fn is_chosen(&self) -> bool {
        self.k.is_some() || self.rules.has_flanks()
    }

    /// This setup with the turn that the text states, if the two agree.
    pub(super) fn with_turn(&self, stated: Option<Side>) -> Result<Setup, NotationError> {
        let turn = self.agreed_turn(stated)?;
        Ok(Setup { turn, ..*self })
    }

    pub(super) fn without_turn(&self) -> Setup {
        let turn = None;
        Setup { turn, ..*self }
    }

    fn agreed_turn(&self, stated: Option<Side>) -> Result<Option<Side>, NotationError> {
        match (stated, self.turn) {
            (Some(stated), Some(given)) if stated != given => Err(unreadable!(
                "the position says that {stated} is to move, but the turn is given as {given}"
            )),
            _ => Ok(stated.or(self.turn)),
        }
    }

    /// The position with these stones, if it is legal.
    pub(super) fn place(
        &self,
        shape: Shape,
        stones: &[Option<Side>],
    ) -> Result<Reading, NotationError> {
        let game = self.game(shape)?;
        let names = Names::new(&game, self.rows_from.unwrap_or_default());
        let position = Position::from_cells(&game, stones, self.turn);
        let position = position.map_err(|error| names.reword(error))?;
        let shape = Some(shape);
        let mut reading = Reading::new(position, Setup { shape, ..*self });
        let is_composed = !reading.position().alternates();
        reading.notes.extend(is_composed.then_some(Note::Composed));
        Ok(reading)
    }

    fn game(&self, shape: Shape) -> Result<Game, NotationError> {
        thread_local! {
            /// Positions come in runs of one game, whose lines cost more to derive than a position
            /// does to read.
            static LAST: RefCell<Option<Game>> = const { RefCell::new(None) };
        }
        let k = (self.k.or(self.rules.renju.then_some(5))).or_else(|| default_k::of(shape));
        let k = k.ok_or_else(|| default_k::missing(shape, self.rules))?;
        LAST.with_borrow_mut(|last| match last {
            Some(game) if (game.shape(), game.k(), game.rules()) == (shape, k, self.rules) => {
                Ok(game.clone())
            }
            _ => Ok(last.insert(Game::new(shape, k, self.rules)?).clone()),
        })
    }
}

/// An answer of the program without its result, below which it may draw other boards.
fn without_verdict(text: &str) -> &str {
    text.split_once("\nResult     ")
        .map_or(text, |(board, _)| board)
}

/// Refuses text that is longer than [`Setup::MAX_TEXT`].
pub(super) fn check_length(text: &str) -> Result<(), NotationError> {
    match text.len() > Setup::MAX_TEXT {
        true => Err(NotationError::TooLong),
        false => Ok(()),
    }
}

/// The setup that reads positions of this game.
impl From<&Game> for Setup {
    fn from(game: &Game) -> Setup {
        Setup {
            shape: Some(game.shape()),
            k: Some(game.k()),
            rules: game.rules(),
            ..Setup::default()
        }
    }
}

/// Reads a position with the default [`Setup`].
impl FromStr for Position {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Position, NotationError> {
        Setup::default().read(text)
    }
}

/// Reads `x` or `o`, in either case.
impl FromStr for Side {
    type Err = NotationError;

    fn from_str(text: &str) -> Result<Side, NotationError> {
        match text.trim() {
            "x" | "X" => Ok(Side::X),
            "o" | "O" => Ok(Side::O),
            _ => Err(unreadable!("{} is not a side: give x or o", quote(text))),
        }
    }
}
