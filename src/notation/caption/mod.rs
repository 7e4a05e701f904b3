//! What the words around a position say of its game and its turn.
//!
//! Whatever they state is applied, refused, or named in a note where a setting overrides it.

mod phrases;
mod scan;

use super::clean::clean;
use super::marks::Stone;
use super::records::Stated;
use super::{NotationError, Note, Reading, Remedy, Setup, quote, unreadable};
use crate::game::{Game, GameError, Shape};

/// What a title says of the game, as `Misère tic-tac-toe` and `5×5, four in a row` do.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Caption {
    /// The board, where it is certain to be given width first.
    board: Option<Shape>,
    /// The board, with its sides in any order.
    size: Option<Shape>,
    /// The board of the game that is named. A text's own rows count for more.
    usual_board: Option<Shape>,
    /// The k in a first line that the program printed, which leaves no rule out.
    printed_k: Option<usize>,
    /// Every k that is stated.
    lengths: Vec<usize>,
    /// The lengths of rows that seem to describe the stones and not the rules.
    remarks: Vec<usize>,
    rules: Vec<&'static str>,
    denied: Vec<&'static str>,
    /// Whether the name is used for games with and without gravity, as `connect five` is.
    may_fall: bool,
    /// The rules that it names only if it also says five in a row.
    rules_of_five: Vec<&'static str>,
    unplayed: Option<String>,
    /// Whether the text is a record that leaves open which rows win.
    lacks_rules: bool,
    pub(super) mover: Option<Stone>,
}

impl Caption {
    /// What the titles above a list of positions say, if anything. The positions may be of any size.
    pub fn of_titles(text: &str) -> Option<Caption> {
        let mut caption = Caption::of(&clean(text));
        caption.usual_board = caption.likely_board();
        (caption.size, caption.mover) = (None, None);
        (caption != Caption::default()).then_some(caption)
    }

    /// Calls `read` with the `given` setup and what this caption adds to it, and checks the outcome
    /// against the caption.
    pub fn read(
        &self,
        given: &Setup,
        read: impl Fn(&Setup) -> Result<Reading, NotationError>,
    ) -> Result<Reading, NotationError> {
        let setup = given.with_caption(self.setup())?;
        let mut reading = self
            .read_on_some_board(&setup, &read)
            .map_err(|error| match error {
                NotationError::Game(error @ GameError::BadLineLength { .. })
                    if given.k != setup.k =>
                {
                    unreadable!("by the caption {error}")
                }
                error => error,
            })?;
        self.check_size(reading.position().game().shape())?;
        let other_rules = self.other_rules(reading.position().game(), given)?;
        reading.notes.splice(..0, other_rules.map(Note::OtherRules));
        if given.k.is_none() && self.printed_k.is_none() {
            self.check_lengths_agree()?;
            self.check_gravity_is_settled(&reading, &setup, &read)?;
        }
        let left_out = self.left_out(&reading, given);
        reading.notes.extend(left_out.map(Note::CaptionIgnored));
        Ok(reading)
    }

    /// Takes in what a record says of its rules.
    pub(super) fn add(&mut self, stated: Stated) {
        match stated {
            Stated::Rules(names) => self.rules.extend(names),
            Stated::Unplayed(name) => self.unplayed = Some(name),
            Stated::Nothing => self.lacks_rules = true,
        }
    }

    /// The rules that it names and that are not in force. Unless the game is `given`, those are an error.
    fn other_rules(&self, game: &Game, given: &Setup) -> Result<Option<String>, NotationError> {
        let (stated, rules) = (self.stated_rules(), game.rules());
        let remedy = Remedy::Game((game.k() == 5).then_some("gomoku"));
        let is_doubtful = self.lacks_rules
            || game.k() == 5 && self.printed_k.is_none() && !self.rules_of_five.is_empty();
        match &self.unplayed {
            Some(name) if given.is_chosen() => Ok(Some(quote(name))),
            Some(name) => Err(unreadable!(remedy =>
                "the text's rules, {}, are not played: to solve it under others, give k or \
                 choose the game",
                quote(name)
            )),
            None if is_doubtful && !rules.has_flanks() && !given.is_chosen() => {
                Err(unreadable!(remedy =>
                    "the text leaves open whether it is freestyle gomoku, exactly five, caro or \
                     renju: choose the game"
                ))
            }
            None if rules.with(stated) == rules => Ok(None),
            None => {
                let plain = stated.without_flanks().names();
                let names = stated
                    .names()
                    .into_iter()
                    .filter(|name| !plain.contains(name));
                Ok(stated
                    .has_flanks()
                    .then(|| Vec::from_iter(names).join(" and ")))
            }
        }
    }

    /// The board, k and rules that it states.
    pub(super) fn setup(&self) -> Setup {
        Setup {
            shape: self.board,
            k: self.printed_k.or(self.lengths.first().copied()),
            rules: self.stated_rules(),
            ..Setup::default()
        }
    }

    /// The board for a text that shows none, as a list of moves does.
    pub(super) fn likely_board(&self) -> Option<Shape> {
        let is_square = |size: &Shape| size.sides().all(|side| side == size.side(0));
        self.size.filter(is_square).or(self.usual_board)
    }

    fn read_on_some_board(
        &self,
        setup: &Setup,
        read: impl Fn(&Setup) -> Result<Reading, NotationError>,
    ) -> Result<Reading, NotationError> {
        let (None, shape @ Some(_)) = (setup.shape, self.likely_board()) else {
            return read(setup);
        };
        match read(&Setup { shape, ..*setup }) {
            Err(NotationError::OtherBoard { .. }) => read(setup),
            // Cells with no rows may make another square.
            Err(error @ NotationError::Unreadable(_)) => {
                let own = read(setup).ok().filter(|own| own.moves().is_empty());
                own.ok_or(error)
            }
            reading => reading,
        }
    }

    fn check_size(&self, found: Shape) -> Result<(), NotationError> {
        let sorted = |shape: Shape| {
            let mut sides = Vec::from_iter(shape.sides());
            sides.sort_unstable();
            sides
        };
        // A cube's caption may give the size of a layer.
        let differs = |&size: &Shape| {
            size.sides().len() >= found.sides().len() && sorted(size) != sorted(found)
        };
        match self.size.filter(differs) {
            Some(size) => Err(unreadable!(Remedy::Board =>
                "the caption says {size}, but the position is {found}: correct one, or give the board"
            )),
            None => Ok(()),
        }
    }

    fn check_lengths_agree(&self) -> Result<(), NotationError> {
        match self.lengths.windows(2).find(|pair| pair[0] != pair[1]) {
            Some(&[one, other]) => Err(unreadable!(
                "the caption says both {one} and {other} in a row: give k"
            )),
            _ => Ok(()),
        }
    }

    /// "Four in a row" is also a name of Connect Four, so on such a board it leaves gravity open.
    fn check_gravity_is_settled(
        &self,
        reading: &Reading,
        setup: &Setup,
        read: impl Fn(&Setup) -> Result<Reading, NotationError>,
    ) -> Result<(), NotationError> {
        let (position, game) = (reading.position(), reading.position().game());
        let is_usual = super::default_k::has_connect4_sides(game.shape());
        let is_large = super::default_k::of(game.shape()).is_none();
        let is_open = (self.may_fall || self.lengths.contains(&4) && is_large)
            && (is_usual || position.stone_count() > 0)
            && !game.rules().gravity
            && !self.denied.contains(&"gravity");
        let stands = |shape: Option<Shape>| {
            let mut falling = Setup { shape, ..*setup };
            falling.rules.gravity = true;
            match read(&falling) {
                Ok(reading) => reading.position().game().rules().gravity,
                Err(error) => matches!(error, NotationError::Ambiguous(_)),
            }
        };
        if is_open && (stands(Some(game.shape())) || is_usual && stands("7x6".parse().ok())) {
            let likely = (is_usual && game.k() == 4).then_some("connect4");
            return Err(unreadable!(Remedy::Game(likely) =>
                "the caption does not say whether stones fall, and these could have: \
                 give k, with gravity or without, or choose the game"
            ));
        }
        Ok(())
    }

    /// What it says that does not hold in the game that was read.
    fn left_out(&self, reading: &Reading, given: &Setup) -> impl Iterator<Item = String> + use<> {
        let game = reading.position().game();
        let in_force = game.rules().names();
        let lengths = self
            .lengths
            .iter()
            .chain(&self.remarks)
            .chain(&self.printed_k);
        let lengths = lengths.filter(|&&k| k != game.k());
        let missing = self.stated_rules().without_flanks().names();
        let missing = missing.iter().filter(|name| !in_force.contains(name));
        let unwanted = self.denied.iter().filter(|name| in_force.contains(name));
        let shows_no_board = given.shape.is_some() && !reading.moves().is_empty();
        let board = (self.likely_board()).filter(|&board| shows_no_board && board != game.shape());
        let mut all = Vec::from_iter(lengths.map(|k| format!("{k} in a row")));
        all.extend(missing.map(|&name| name.to_owned()));
        all.extend(unwanted.map(|name| format!("no {name}")));
        all.extend(board.map(|board| format!("{board} board")));
        all.dedup();
        all.into_iter()
    }
}
