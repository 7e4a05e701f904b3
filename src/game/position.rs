//! Legal positions, on the signed-sum board.

use std::cmp::Ordering;

use super::{Cell, CellSet, Foul, Game, Outcome, Side};

/// Why stones are not a legal position, or a move cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PositionError {
    /// The number of cells is not the board's.
    #[error("the position has {given} cells, but the board has {expected}")]
    CellCount {
        /// How many were given.
        given: usize,
        /// How many the board has.
        expected: usize,
    },
    /// The sides cannot have taken turns.
    #[error("X has {x} stones and O has {o}, but the counts can differ by one at most")]
    Unbalanced {
        /// X's stones.
        x: usize,
        /// O's stones.
        o: usize,
    },
    /// The side said to move has more stones than the other.
    #[error("it cannot be {0}'s turn: {0} has more stones")]
    WrongTurn(Side),
    /// Both sides have a line.
    #[error("both sides have a line, but the game ends at the first")]
    BothHaveLines,
    /// The side to move has a line.
    #[error("{0} has a line and is to move, so a stone was played after the game ended")]
    PlayedOn(Side),
    /// No last move can have completed all the lines.
    #[error("no single move can have completed {0}'s lines, so the game had already ended")]
    NoLastMove(Side),
    /// Under gravity, the cell with this name has an empty cell below it.
    #[error("a stone at {0} would float: under gravity the cell below it must be filled first")]
    Floating(String),
    /// The cell with this name holds a stone.
    #[error("{0} is already taken")]
    Taken(String),
    /// The board has no cell with this number.
    #[error("the board has no cell {0}")]
    OffBoard(usize),
    /// The game has ended.
    #[error("the game is already over")]
    GameOver,
}

/// A legal position of a [`Game`]: the stones, the side to move, and each line's signed sum.
#[derive(Clone, PartialEq, Eq)]
pub struct Position {
    game: Game,
    x: CellSet,
    o: CellSet,
    turn: Side,
    sums: Vec<i8>,
    outcome: Option<Outcome>,
    foul: Option<Foul>,
}

impl Position {
    /// The empty board, with `first` to move.
    pub fn empty(game: &Game, first: Side) -> Position {
        Position {
            game: game.clone(),
            x: CellSet::EMPTY,
            o: CellSet::EMPTY,
            turn: first,
            sums: vec![0; game.lines().len()],
            outcome: None,
            foul: None,
        }
    }

    /// The position with these cells, in reading order.
    ///
    /// The side with fewer stones moves. With equal counts X does, unless `turn` says O or X has
    /// completed a line. On a flat board of over 64 cells without gravity, `turn` may name either side
    /// whatever the counts, as in a composed puzzle.
    pub fn from_cells(
        game: &Game,
        cells: &[Option<Side>],
        turn: Option<Side>,
    ) -> Result<Position, PositionError> {
        let (given, expected) = (cells.len(), game.shape().cell_count());
        if given != expected {
            return Err(PositionError::CellCount { given, expected });
        }
        let mut position = Position::empty(game, Side::X);
        for (cell, stone) in game.shape().cells().zip(cells) {
            if let Some(side) = *stone {
                position.put(cell, side);
            }
        }
        let occupied = position.occupied();
        if let Some(cell) = occupied.cells().find(|&cell| game.floats(&occupied, cell)) {
            return Err(PositionError::Floating(game.shape().cell_name(cell)));
        }
        position.turn = position.infer_turn(turn)?;
        position.check_ending()?;
        let has_line = position.has_line(!position.turn);
        position.foul = (!has_line && position.has_overline()).then_some(Foul::Overline);
        position.settle(has_line);
        Ok(position)
    }

    /// The game being played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The side to move; in a finished game, the side that did not move last.
    pub fn turn(&self) -> Side {
        self.turn
    }

    /// The stone on a cell.
    pub fn stone(&self, cell: Cell) -> Option<Side> {
        let mut sides = [Side::X, Side::O].into_iter();
        sides.find(|&side| self.stones(side).has(cell))
    }

    /// How many stones are on the board.
    pub fn stone_count(&self) -> usize {
        self.occupied().len()
    }

    /// How the game ended, or `None` while it goes on.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// The forbidden move with which X has lost a game of renju. Stones alone show only an overline, so
    /// a position from [`Position::from_cells`] has no other.
    pub fn foul(&self) -> Option<Foul> {
        self.foul
    }

    /// Why the side to move would lose at once by this move, under renju.
    pub fn foul_at(&self, cell: Cell) -> Option<Foul> {
        let is_empty = cell.index() < self.game.shape().cell_count() && self.stone(cell).is_none();
        (is_empty && self.outcome.is_none())
            .then(|| self.game.foul_of(self.turn, [&self.x, &self.o], cell))?
    }

    /// The forbidden moves of the side to move, in reading order. They can be played, and lose.
    pub fn forbidden(&self) -> impl Iterator<Item = (Cell, Foul)> {
        (self.game.shape().cells()).filter_map(|cell| Some((cell, self.foul_at(cell)?)))
    }

    /// Whether the sides can have taken turns, which they have unless the position is composed.
    pub(crate) fn alternates(&self) -> bool {
        let [mover, other] = [self.turn, !self.turn].map(|side| self.stones(side).len());
        other == mover || other == mover + 1
    }

    /// Whether it is a position of a game that X started, or the same with the colours exchanged where
    /// those do not matter. Tables, books and jobs know no others.
    pub(crate) fn is_regular(&self) -> bool {
        let x_started = (self.turn == Side::X) == self.stone_count().is_multiple_of(2);
        self.alternates() && self.foul.is_none() && (x_started || !self.game.rules().renju)
    }

    /// Each line's sum, in the order of [`Game::lines`]: X's stones count +1 and O's count −1.
    pub fn line_sums(&self) -> &[i8] {
        &self.sums
    }

    /// The lines that one side has completed.
    pub fn completed_lines(&self) -> impl Iterator<Item = &[Cell]> {
        let lines = [Side::X, Side::O].map(|side| self.lines_short_by(side, 0));
        lines.into_iter().flatten().map(|line| self.game.line(line))
    }

    /// The legal moves, in reading order. A finished game has none.
    pub fn moves(&self) -> impl Iterator<Item = Cell> {
        let occupied = self.occupied();
        let is_legal =
            move |&cell: &Cell| self.outcome.is_none() && self.game.is_playable(&occupied, cell);
        self.game.shape().cells().filter(is_legal)
    }

    /// The position after a move.
    pub fn after(&self, cell: Cell) -> Result<Position, PositionError> {
        let mut next = self.clone();
        next.play(cell)?;
        Ok(next)
    }

    /// Plays a move. An illegal move changes nothing.
    pub fn play(&mut self, cell: Cell) -> Result<(), PositionError> {
        let shape = self.game.shape();
        if self.outcome.is_some() {
            return Err(PositionError::GameOver);
        } else if cell.index() >= shape.cell_count() {
            return Err(PositionError::OffBoard(cell.index()));
        } else if self.stone(cell).is_some() {
            return Err(PositionError::Taken(shape.cell_name(cell)));
        } else if self.game.floats(&self.occupied(), cell) {
            return Err(PositionError::Floating(shape.cell_name(cell)));
        }
        self.foul = self.foul_at(cell);
        let completed = self.put(cell, self.turn);
        self.turn = !self.turn;
        self.settle(completed);
        Ok(())
    }

    pub(crate) fn stones(&self, side: Side) -> CellSet {
        match side {
            Side::X => self.x,
            Side::O => self.o,
        }
    }

    pub(crate) fn occupied(&self) -> CellSet {
        self.x | self.o
    }

    /// A legal cell on which a stone of `side` would win the game, whether or not it is to move.
    pub(crate) fn winning_cell(&self, side: Side) -> Option<Cell> {
        if self.game.rules().misere || self.outcome().is_some() {
            return None;
        }
        let mut cells = self.completing_cells(side).cells();
        cells.find(|&cell| self.game.is_playable(&self.occupied(), cell))
    }

    /// The number of empty cells.
    pub fn empty_count(&self) -> usize {
        self.game.shape().cell_count() - self.stone_count()
    }

    /// The empty cells on which a stone of `side` would complete a line, playable or not.
    pub(crate) fn completing_cells(&self, side: Side) -> CellSet {
        self.cells_short_by(side, 1)
    }

    /// The empty cells of the lines that [`Position::lines_short_by`] gives.
    pub(crate) fn cells_short_by(&self, side: Side, gap: i8) -> CellSet {
        let cells = self
            .lines_short_by(side, gap)
            .flat_map(|line| self.game.line(line));
        cells.copied().collect::<CellSet>() - self.occupied()
    }

    /// The indices of the lines whose sum is `gap` short of complete for `side`, and whose flanks allow
    /// them. Up to a gap of 1 such a line holds no stone of the other side.
    pub(crate) fn lines_short_by(&self, side: Side, gap: i8) -> impl Iterator<Item = usize> {
        let wanted = side.sign() * (self.game.k() as i8 - gap);
        // This test is done with vector instructions, and mostly fails.
        let count = usize::from(self.sums.contains(&wanted)) * self.sums.len();
        (0..count).filter(move |&line| self.sums[line] == wanted && self.flanks_allow(line, side))
    }

    /// Whether the cells just past a line's ends let it count for `side`, as they always do unless the
    /// rules are exact, caro or renju. The line is given by its index in [`Game::lines`].
    pub fn flanks_allow(&self, line: usize, side: Side) -> bool {
        match side {
            Side::X => self.game.flanks_allow(line, side, [&self.x, &self.o]),
            Side::O => self.game.flanks_allow(line, side, [&self.o, &self.x]),
        }
    }

    /// Adds a stone, and says whether it completes a line.
    fn put(&mut self, cell: Cell, side: Side) -> bool {
        match side {
            Side::X => self.x.insert_index(cell.index()),
            Side::O => self.o.insert_index(cell.index()),
        }
        let (k, mut completed) = (self.game.k(), false);
        for &line in self.game.lines_through(cell) {
            let sum = &mut self.sums[usize::from(line)];
            *sum += side.sign();
            completed |=
                usize::from(sum.unsigned_abs()) == k && self.flanks_allow(line.into(), side);
        }
        completed
    }

    /// Records the outcome, given whether the last move completed a line.
    fn settle(&mut self, completed: bool) {
        self.outcome = match (completed, self.game.rules().misere) {
            (true, false) => Some(Outcome::Win(!self.turn)),
            (true, true) => Some(Outcome::Win(self.turn)),
            (false, _) if self.foul.is_some() => Some(Outcome::Win(self.turn)),
            (false, _) => (self.empty_count() == 0).then_some(Outcome::Draw),
        };
    }

    fn has_line(&self, side: Side) -> bool {
        self.lines_short_by(side, 0).next().is_some()
    }

    /// Whether X has more than five in a row under renju, unless it has exactly five too.
    fn has_overline(&self) -> bool {
        self.game.rules().renju && self.sums.contains(&5) && !self.has_line(Side::X)
    }

    /// Whether this side has made a move that ends the game.
    fn has_ended_game(&self, side: Side) -> bool {
        self.has_line(side) || (side == Side::X && self.has_overline())
    }

    fn infer_turn(&self, given: Option<Side>) -> Result<Side, PositionError> {
        let (x, o) = (self.x.len(), self.o.len());
        if let Some(given) = given.filter(|_| self.game.has_composed_positions()) {
            return Ok(given);
        } else if x.abs_diff(o) > 1 {
            return Err(PositionError::Unbalanced { x, o });
        }
        let turn = match x.cmp(&o) {
            Ordering::Less => Side::X,
            Ordering::Greater => Side::O,
            Ordering::Equal if self.has_ended_game(Side::X) => given.unwrap_or(Side::O),
            Ordering::Equal => given.unwrap_or(Side::X),
        };
        match given {
            Some(given) if given != turn => Err(PositionError::WrongTurn(given)),
            _ => Ok(turn),
        }
    }

    /// Checks that the last move, and it alone, completed whatever lines there are.
    fn check_ending(&self) -> Result<(), PositionError> {
        match (
            self.has_ended_game(self.turn),
            self.has_ended_game(!self.turn),
        ) {
            (false, false) => return Ok(()),
            (true, true) => return Err(PositionError::BothHaveLines),
            (true, false) => return Err(PositionError::PlayedOn(self.turn)),
            (false, true) => {}
        }
        let uncovered = self.game.uncovered(self.occupied());
        let last_moves = self.completed_lines().fold(uncovered, |cells, line| {
            cells & line.iter().copied().collect()
        });
        match last_moves.is_empty() {
            true => Err(PositionError::NoLastMove(!self.turn)),
            false => Ok(()),
        }
    }
}

/// The sums follow from the stones, and nearly always the outcome does, so they are left out.
impl std::hash::Hash for Position {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        (&self.game, self.x, self.o, self.turn).hash(state);
    }
}

impl std::fmt::Debug for Position {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Position({self}, {} to move, {})", self.turn, self.game)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{game, random_game, random_position, stones_of};

    fn read(board: &str, k: usize, rules: &str, text: &str) -> Result<Position, PositionError> {
        Position::from_cells(&game(board, k, rules), &stones_of(text), None)
    }

    #[test]
    fn impossible_positions_are_refused_with_the_reason() {
        use PositionError::*;
        for (board, rules, text, error) in [
            ("3x3", "", "xx./.x./..o", Unbalanced { x: 3, o: 1 }),
            ("3x3", "", "ooo/.../xxx", BothHaveLines),
            ("3x3", "", "xxx/oo./oo.", PlayedOn(Side::X)),
            ("5x3", "", "xxx.o/oo.o./xxx.o", NoLastMove(Side::X)),
            ("3x3", "gravity", ".../x../.o.", Floating("a2".into())),
            ("3x3", "gravity", ".../oxo/xxx", Unbalanced { x: 4, o: 2 }),
            ("4x2", "gravity", "oxo./xxxo", NoLastMove(Side::X)),
        ] {
            assert_eq!(read(board, 3, rules, text), Err(error), "{text}");
        }
    }

    #[test]
    fn a_line_for_x_with_equal_counts_means_that_o_started() {
        let position = read("3x3", 3, "", "xxx/oo./o..").unwrap();
        assert_eq!(position.turn(), Side::O);
        assert_eq!(position.outcome(), Some(Outcome::Win(Side::X)));
    }

    #[test]
    fn played_positions_equal_their_recomputation() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let game = random_game(&mut rng, 60);
            let mut position = random_position(&mut rng, &game, usize::MAX);
            while let Some(cell) = rng.choice(position.moves().collect::<Vec<_>>()) {
                position.play(cell).unwrap();
                let cells: Vec<_> = game.shape().cells().map(|c| position.stone(c)).collect();
                let recomputed = Position::from_cells(&game, &cells, Some(position.turn()));
                if matches!(position.foul(), None | Some(Foul::Overline)) {
                    assert_eq!(recomputed.as_ref(), Ok(&position));
                }
                for (line, &sum) in game.lines().zip(position.line_sums()) {
                    let signs = line
                        .iter()
                        .filter_map(|&c| position.stone(c))
                        .map(Side::sign);
                    assert_eq!(signs.sum::<i8>(), sum);
                }
            }
        }
    }
}
