//! What a user should know about how a text was read.

use std::fmt;

use super::Remedy;

/// Something that was assumed or left out in reading a text. It displays as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Note {
    /// The colours of X's stones and of O's, as far as the board has any.
    Colours([Option<&'static str>; 2]),
    /// Under gravity the board is legal only with its first row as the floor.
    UpsideDown,
    /// Under gravity the board is legal only if its cells are listed column by column.
    ByColumns,
    /// The labels around the board do not give its cells' names.
    OtherLabels,
    /// A list of columns has a 0 in it.
    ColumnsFromZero,
    /// A run of columns is followed by a score or a label.
    Score,
    /// Pairs of numbers were read as the rows of a board.
    PairsAsRows,
    /// The record has variations.
    MainLine,
    /// The sides cannot have taken turns, so the position is taken for a composed one.
    Composed,
    /// The text names these rules, and another game was chosen all the same.
    OtherRules(String),
    /// A caption says this, which a setting overrides or which seems to be no rule.
    CaptionIgnored(String),
    /// The JSON object has these keys, which mean nothing here.
    IgnoredKeys(Vec<String>),
}

impl Note {
    /// The setting that the sentence ends by asking for, if it does.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Note::PairsAsRows => Some(Remedy::CountFrom),
            _ => None,
        }
    }
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Note::Colours(colours) => {
                let sides = colours.iter().zip(["X", "O"]);
                let sides =
                    sides.filter_map(|(name, side)| Some(format!("{} is {side}", (*name)?)));
                f.write_str(&sides.collect::<Vec<_>>().join(" and "))
            }
            Note::UpsideDown => f.write_str(
                "the board is legal only upside down, so its first row is read as the floor",
            ),
            Note::ByColumns => {
                f.write_str("the board is legal only column by column, so it is read that way")
            }
            Note::OtherLabels => f.write_str(
                "moves are not named by the board's labels: columns are a, b, c with no letter \
                 left out, and numbers count from 1",
            ),
            Note::ColumnsFromZero => f.write_str("one of the columns is 0, so they count from 0"),
            Note::Score => {
                f.write_str("what follows the run of columns is a score or a label, and is ignored")
            }
            Note::PairsAsRows => f.write_str(
                "the pairs are read as the rows of a board; if they are (row, column) moves, \
                 say how they count",
            ),
            Note::MainLine => f.write_str("the record has variations; its main line is read"),
            Note::Composed => f.write_str(
                "the sides cannot have taken turns, so the position is read as a composed puzzle",
            ),
            Note::OtherRules(rules) => write!(f, "the text's rules, {rules}, are not applied"),
            Note::CaptionIgnored(words) => write!(f, "the caption's \"{words}\" is not applied"),
            Note::IgnoredKeys(keys) => write!(f, "the keys {keys:?} are ignored"),
        }
    }
}
