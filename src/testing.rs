//! Seeded games and positions for the tests, and the plain minimax that they are judged by.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::game::{CellSet, Game, Outcome, Position, Rules, Shape, Side};

/// A game from its board, its k and its rules separated by spaces.
pub fn game(board: &str, k: usize, rules: &str) -> Game {
    let rules = Rules::from_names(rules.split_whitespace()).unwrap();
    Game::new(board.parse().unwrap(), k, rules).unwrap()
}

/// The cells of a written position. Any mark but `x`, `o` and `/` is an empty cell.
pub fn stones_of(text: &str) -> Vec<Option<Side>> {
    let stone = |mark| match mark {
        'x' => Some(Side::X),
        'o' => Some(Side::O),
        _ => None,
    };
    text.replace('/', "").chars().map(stone).collect()
}

/// A game of any shape and rules, with at most `max_cells` cells.
pub fn random_game(rng: &mut Rng, max_cells: usize) -> Game {
    let rules = Rules {
        gravity: rng.u8(..4) == 0,
        misere: rng.u8(..4) == 0,
        torus: rng.u8(..4) == 0,
        exact: rng.u8(..6) == 0,
        caro: rng.u8(..6) == 0,
        renju: false,
    };
    let is_renju = max_cells >= 10 && rng.u8(..16) == 0;
    let renju = Rules::from_names(["renju"]).unwrap();
    random_game_under(rng, max_cells, if is_renju { renju } else { rules })
}

/// A game of any shape under these rules. Lines of three or more, which last, are the most common.
pub fn random_game_under(rng: &mut Rng, max_cells: usize, rules: Rules) -> Game {
    loop {
        let axes = [2, 2, 2, 2, 2, 3, 3, 4][rng.usize(..8)];
        let longest = [max_cells.isqrt() + 3, 5, 3][axes - 2];
        let sides: Vec<usize> = (0..axes).map(|_| rng.usize(1..=longest)).collect();
        let k = [1, 2, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 5, 5, 5, 6][rng.usize(..16)];
        if let Ok(shape) = Shape::new(&sides)
            && shape.cell_count() <= max_cells
            && (k >= 3 || rng.u8(..3) == 0)
            && let Ok(game) = Game::new(shape, k, rules)
        {
            return game;
        }
    }
}

/// Random moves that do not end the game and that `is_allowed`, given the position after them,
/// until `empty` cells are left or no such move is.
pub fn play_randomly(
    rng: &mut Rng,
    mut position: Position,
    empty: usize,
    is_allowed: impl Fn(&Position) -> bool,
) -> Position {
    while position.empty_count() > empty {
        let mut moves: Vec<_> = position.moves().collect();
        rng.shuffle(&mut moves);
        let mut children = moves.into_iter().map(|cell| position.after(cell).unwrap());
        match children.find(|child| child.outcome().is_none() && is_allowed(child)) {
            Some(child) => position = child,
            None => break,
        }
    }
    position
}

/// An unfinished position with `empty` cells left, or as few as random moves can leave.
pub fn random_position(rng: &mut Rng, game: &Game, empty: usize) -> Position {
    let start = Position::empty(game, if rng.bool() { Side::X } else { Side::O });
    play_randomly(rng, start, empty, |_| true)
}

/// The same with no line one stone short. Wholly random play nearly always leaves a win in one.
pub fn quiet_position(rng: &mut Rng, game: &Game, empty: usize) -> Position {
    let start = Position::empty(game, if rng.bool() { Side::X } else { Side::O });
    let is_short = |sum: &i8| usize::from(sum.unsigned_abs()) + 1 >= game.k();
    let is_quiet = |child: &Position| !child.line_sums().iter().any(is_short);
    play_randomly(rng, start, empty, is_quiet)
}

/// Minimax without pruning. It remembers positions, so use one for each game.
#[derive(Default)]
pub struct Minimax(FxHashMap<(CellSet, CellSet, Side), (Outcome, usize)>);

impl Minimax {
    /// The outcome of perfect play, and the moves left when the winner hurries and the loser delays.
    pub fn solve(&mut self, position: &Position) -> (Outcome, usize) {
        if let Some(outcome) = position.outcome() {
            return (outcome, 0);
        }
        let turn = position.turn();
        let key = (position.stones(Side::X), position.stones(Side::O), turn);
        if let Some(&known) = self.0.get(&key) {
            return known;
        }
        let (outcome, plies) = (position.moves())
            .map(|cell| self.solve(&position.after(cell).unwrap()))
            .max_by_key(|&(outcome, plies)| match outcome {
                Outcome::Win(side) if side == turn => 1000 - plies as i32,
                Outcome::Win(_) => plies as i32 - 1000,
                Outcome::Draw => 0,
            })
            .unwrap();
        self.0.insert(key, (outcome, plies + 1));
        (outcome, plies + 1)
    }
}
