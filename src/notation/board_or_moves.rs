//! Tells a list of moves from a board, where a position is wanted.

use super::error::check_is_no_setting;
use super::marks::Stone;
use super::{NotationError, Note, Reading, Remedy, Setup, move_list, paste};
use crate::game::Side;

impl Setup {
    /// Names can only be moves. Numbers and letters are moves only if they are no board.
    pub(super) fn board_or_moves(
        &self,
        text: &str,
        mover: Option<Stone>,
    ) -> Result<Reading, NotationError> {
        if !self.rules.gravity && !text.contains(|c: char| c.is_ascii_digit()) {
            // Only a column can be written without a digit.
            return paste::read(text, self, mover)
                .or_else(|error| check_is_no_setting(text).and(Err(error)));
        }
        let list = move_list::without_titles(text);
        let moves = || {
            self.with_turn(mover.map(Stone::usual_side))?
                .after_moves(&list)
        };
        let has_pairs = move_list::pairs(&list, self.rules.gravity, self.count_from).is_some();
        let may_be_rows = self
            .shape
            .map_or(!list.contains('('), |shape| shape.side(0) == 2);
        if move_list::is_names(&list) || has_pairs && (self.count_from.is_some() || !may_be_rows) {
            return moves();
        }
        match paste::read(text, self, mover) {
            Ok(mut reading) => {
                let is_doubtful = has_pairs && self.shape.is_none();
                reading
                    .notes
                    .extend(is_doubtful.then_some(Note::PairsAsRows));
                Ok(reading)
            }
            Err(
                error @ (NotationError::Ambiguous(_)
                | NotationError::TooDeep
                | NotationError::NeedsK { .. }),
            ) => Err(error),
            Err(not_a_board) => match moves() {
                Ok(reading) if !reading.moves().is_empty() => Ok(reading),
                Err(error) if error.remedy() == Some(Remedy::CountFrom) && list.contains('"') => {
                    Err(error)
                }
                Err(error) if has_pairs || self.looks_like_columns(&list) => Err(error),
                _ => check_is_no_setting(&as_size(text)).and(Err(not_a_board)),
            },
        }
    }

    /// Whether a text that is neither a board nor moves was more likely meant as columns.
    fn looks_like_columns(&self, text: &str) -> bool {
        let is_part = |c: char| c.is_ascii_digit() || " \t,;-[]\"'".contains(c);
        let has_few_words = text.split([' ', '\t', ',', ';']).count() <= 2;
        text.chars().all(is_part)
            && text.contains(|c| ('3'..='9').contains(&c))
            && (self.rules.gravity || has_few_words)
    }

    /// The position after a list of moves from the empty board, with [`Setup::turn`] to move in it.
    fn after_moves(&self, list: &str) -> Result<Reading, NotationError> {
        let play = |first| {
            let mut reading = self.without_turn().with_turn(Some(first))?.start()?;
            let scored = move_list::scored_run(list, reading.position().game(), self);
            reading.play(scored.map_or(list, |(run, _)| run))?;
            reading.notes.extend(scored.map(|_| Note::Score));
            Ok(reading)
        };
        let reading = play(Side::X)?;
        match self
            .turn
            .is_some_and(|turn| turn != reading.position().turn())
        {
            true => play(Side::O),
            false => Ok(reading),
        }
    }
}

/// The text, or if it is an m,n,k-game's three numbers, its board.
fn as_size(text: &str) -> String {
    let numbers = text.split([' ', ',', '\n']).filter(|word| !word.is_empty());
    match *Vec::from_iter(numbers.map(str::parse::<usize>)) {
        [Ok(m @ 3..), Ok(n @ 3..), Ok(3..)] => format!("{m}x{n}"),
        _ => text.to_owned(),
    }
}
