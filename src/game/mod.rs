//! The rules: a board's shape, its lines and symmetries, and legal positions on it.

mod bits;
mod flanks;
mod lines;
mod names;
mod position;
mod random;
mod renju;
mod rules;
mod shape;
mod symmetry;

use std::fmt;
use std::ops::Not;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};

pub(crate) use bits::{Bits, CellSet};
use lines::Lines;
pub use position::{Position, PositionError};
pub use renju::Foul;
pub(crate) use renju::Ruling;
pub use rules::Rules;
pub use shape::{Cell, Shape};
pub(crate) use symmetry::Symmetry;

/// A player. X's stones count +1 in a line's sum and O's count −1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    /// The side that usually starts.
    X,
    /// The other side.
    O,
}

impl Side {
    /// What one stone of this side adds to the sum of each line through it.
    pub fn sign(self) -> i8 {
        match self {
            Side::X => 1,
            Side::O => -1,
        }
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        match self {
            Side::X => Side::O,
            Side::O => Side::X,
        }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Side::X => "X",
            Side::O => "O",
        })
    }
}

/// How a game ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Outcome {
    /// This side wins.
    Win(Side),
    /// The board fills with no line complete.
    Draw,
}

impl Outcome {
    /// The outcome's name in JSON and CSV: `x`, `o` or `draw`.
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Win(Side::X) => "x",
            Outcome::Win(Side::O) => "o",
            Outcome::Draw => "draw",
        }
    }
}

/// Why a game cannot be set up.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GameError {
    /// The board is not two to four sides of at least one cell.
    #[error("`{0}` is not a board: give 2 to 4 sides of at least 1, as in 3x3 or 4x4x4")]
    BadShape(String),
    /// The board has more than [`Shape::MAX_CELLS`] cells.
    #[error("the board {0} is too large: the limit is {max} cells", max = Shape::MAX_CELLS)]
    TooLarge(String),
    /// No line of this length fits.
    #[error("k is {k}, but on {shape} it must be from 1 to {most}")]
    BadLineLength {
        /// The length asked for.
        k: usize,
        /// The board.
        shape: Shape,
        /// The longest that the board allows.
        most: usize,
    },
    /// No rule has this name.
    #[error("`{0}` is not a rule: the rules are caro, exact, gravity, misere, renju and torus")]
    UnknownRule(String),
    /// Renju has no meaning on this board or with these other rules, for the reason given.
    #[error("renju {0}")]
    NotRenju(String),
    /// No game has this name.
    #[error(
        "`{0}` is not a known game: choose tictactoe, qubic, connect4, score4, gomoku, \
         gomoku-standard, caro or renju"
    )]
    UnknownGame(String),
}

/// A board, a line length and the rules. Cloning is cheap.
#[derive(Clone)]
pub struct Game(Arc<Derived>);

struct Derived {
    shape: Shape,
    k: usize,
    rules: Rules,
    lines: Lines,
    /// Empty unless the game is renju.
    stars: Vec<renju::Star>,
    isometries: OnceLock<Vec<Symmetry>>,
    symmetries: OnceLock<Vec<Symmetry>>,
}

impl Game {
    /// The longest line: a line's sum has to fit a signed byte.
    const MAX_K: usize = i8::MAX as usize;

    /// The game of `k` in a row on this board.
    pub fn new(shape: Shape, k: usize, rules: Rules) -> Result<Game, GameError> {
        rules.check(shape, k)?;
        let most = shape.sides().max().unwrap_or(1).min(Game::MAX_K);
        if !(1..=most).contains(&k) {
            return Err(GameError::BadLineLength { k, shape, most });
        }
        Ok(Game(Arc::new(Derived {
            shape,
            k,
            rules,
            lines: Lines::derive(shape, k, rules),
            stars: (shape.cells().filter(|_| rules.renju))
                .map(|cell| renju::Star::of(shape, cell))
                .collect(),
            isometries: OnceLock::new(),
            symmetries: OnceLock::new(),
        })))
    }

    /// A well-known game: `tictactoe`, `qubic`, `connect4`, `score4`, `gomoku`, `gomoku-standard`
    /// (exactly five), `caro` or `renju`.
    pub fn named(name: &str) -> Result<Game, GameError> {
        let plain = name.trim().to_lowercase().replace(['-', '_', ' '], "");
        let (sides, k, rules): (&[usize], _, &[&str]) = match plain.as_str() {
            "tictactoe" => (&[3, 3], 3, &[]),
            "qubic" => (&[4, 4, 4], 4, &[]),
            "connect4" | "connectfour" => (&[7, 6], 4, &["gravity"]),
            "score4" | "scorefour" => (&[4, 4, 4], 4, &["gravity"]),
            "gomoku" => (&[15, 15], 5, &[]),
            "gomokustandard" | "standardgomoku" => (&[15, 15], 5, &["exact"]),
            "caro" => (&[15, 15], 5, &["caro", "exact"]),
            "renju" => (&[15, 15], 5, &["renju"]),
            _ => return Err(GameError::UnknownGame(name.to_owned())),
        };
        Game::new(Shape::new(sides)?, k, Rules::from_names(rules)?)
    }

    /// The board.
    pub fn shape(&self) -> Shape {
        self.0.shape
    }

    /// How many in a row end the game.
    pub fn k(&self) -> usize {
        self.0.k
    }

    /// The optional rules in force.
    pub fn rules(&self) -> Rules {
        self.0.rules
    }

    /// Every line, as its `k` cells in order along it.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[Cell]> {
        self.0.lines.iter()
    }

    /// The cells of the line with this index in [`Game::lines`].
    pub(crate) fn line(&self, index: usize) -> &[Cell] {
        self.0.lines.get(index)
    }

    /// The indices of the lines through a cell.
    pub(crate) fn lines_through(&self, cell: Cell) -> &[u16] {
        self.0.lines.through(cell)
    }

    /// The cells just past a line's ends, as far as the board has them and the rules heed them.
    #[inline]
    pub(crate) fn flanks(&self, line: usize) -> [Option<Cell>; 2] {
        self.0.lines.flanks(line)
    }

    /// The indices of the lines that have this cell as a flank.
    pub(crate) fn lines_beside(&self, cell: Cell) -> &[u16] {
        self.0.lines.beside(cell)
    }

    /// Whether positions may be composed, with any number of stones for each side. Puzzles of gomoku
    /// and renju are. On a small board such counts are far likelier to be a mistake.
    pub(crate) fn has_composed_positions(&self) -> bool {
        self.shape().cell_count() > 64 && self.shape().sides().len() == 2 && !self.rules().gravity
    }

    /// The cell that must be filled before this one can be, under gravity.
    pub(crate) fn support(&self, cell: Cell) -> Option<Cell> {
        let below = || self.shape().cell(cell.index() + self.shape().last_stride());
        self.rules().gravity.then(below)?
    }

    /// The cell that becomes playable when this one is filled, under gravity.
    pub(crate) fn cell_above(&self, cell: Cell) -> Option<Cell> {
        let above = cell.index().checked_sub(self.shape().last_stride());
        above.filter(|_| self.rules().gravity).map(Cell::new)
    }

    /// Whether a stone could go on `cell` when these cells are filled.
    pub(crate) fn is_playable(&self, occupied: &CellSet, cell: Cell) -> bool {
        !occupied.has(cell) && !self.floats(occupied, cell)
    }

    /// Whether a stone on this cell would have a gap under it.
    fn floats(&self, occupied: &CellSet, cell: Cell) -> bool {
        self.support(cell).is_some_and(|below| !occupied.has(below))
    }

    /// The filled cells with no stone on top, any of which may have been played last.
    pub(crate) fn uncovered(&self, occupied: CellSet) -> CellSet {
        match self.rules().gravity {
            true => {
                occupied
                    - occupied
                        .cells()
                        .filter_map(|cell| self.support(cell))
                        .collect()
            }
            false => occupied,
        }
    }

    /// The board's rotations and reflections that keep the rules, the identity first.
    pub(crate) fn isometries(&self) -> &[Symmetry] {
        self.0.isometries.get_or_init(|| symmetry::isometries(self))
    }

    /// A group of maps that keep the lines, their flanks and gravity, the identity first. It holds the
    /// [`isometries`](Game::isometries), and is often larger: 32 maps on 4x4, 192 in Qubic.
    pub(crate) fn symmetries(&self) -> &[Symmetry] {
        self.0.symmetries.get_or_init(|| symmetry::symmetries(self))
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Game) -> bool {
        (self.shape(), self.k(), self.rules()) == (other.shape(), other.k(), other.rules())
    }
}

impl Eq for Game {}

impl std::hash::Hash for Game {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (self.shape(), self.k(), self.rules()).hash(state);
    }
}

/// As in `7x6, k 4, gravity`.
impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, k {}", self.shape(), self.k())?;
        let names = self.rules().names();
        names.iter().try_for_each(|name| write!(f, ", {name}"))
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({self})")
    }
}

/// The keys `board`, `k` and `rules`, with which every JSON answer starts.
impl Serialize for Game {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut keys = serializer.serialize_struct("Game", 3)?;
        keys.serialize_field("board", &format_args!("{}", self.shape()))?;
        keys.serialize_field("k", &self.k())?;
        keys.serialize_field("rules", &self.rules().names())?;
        keys.end()
    }
}
