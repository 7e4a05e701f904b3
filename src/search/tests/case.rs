//! Random positions on which to try a claim, with plain minimax to judge it.

use fastrand::Rng;

use super::quiet_position;
use crate::game::{Cell, Game, Outcome, Position, Rules};
use crate::limits::{Limits, Monitor};
use crate::search::Techniques;
use crate::search::board::geometry::Geometry;
use crate::search::board::lanes::Portable;
use crate::search::cache::Growth;
use crate::search::threads::abdada::Team;
use crate::search::worker::Caches;
use crate::testing::{Minimax, random_game, random_game_under, random_position};
use crate::value::Score;

pub type Board<'a> = crate::search::board::Board<'a, Portable, 1, 2>;
pub type Worker<'a> = crate::search::worker::Worker<'a, Portable, 1, 2>;

/// Minimax takes about three times as long for each further empty cell.
const EMPTY: usize = 10;

pub struct Case<'a> {
    pub position: &'a Position,
    pub board: Board<'a>,
    pub worker: Worker<'a>,
    minimax: Minimax,
}

impl Case<'_> {
    /// The true score of a position, for its side to move.
    pub fn score_of(&mut self, position: &Position) -> Score {
        match self.minimax.solve(position) {
            (Outcome::Draw, _) => Score::DRAW,
            (Outcome::Win(side), plies) => {
                let win = Score::win_at(position.stone_count() + plies);
                if side == position.turn() { win } else { -win }
            }
        }
    }

    pub fn score(&mut self) -> Score {
        self.score_of(self.position)
    }

    pub fn score_of_move(&mut self, cell: Cell) -> Score {
        -self.score_of(&self.position.after(cell).unwrap())
    }
}

/// Runs `check` on random positions until it has said `times` times that its rule applied.
pub fn until_fired(
    times: usize,
    rules: Option<Rules>,
    techniques: Techniques,
    check: impl FnMut(&mut Case) -> bool,
) {
    let game = |rng: &mut Rng, fired| match rules {
        Some(rules) => {
            let torus = fired % 5 == 4;
            random_game_under(rng, 30, Rules { torus, ..rules })
        }
        None => random_game(rng, 30),
    };
    until_fired_in(times, game, techniques, check);
}

/// The same for a rule that few games have room for. `game` is told how often it has applied.
pub fn until_fired_in(
    times: usize,
    game: impl Fn(&mut Rng, usize) -> Game,
    techniques: Techniques,
    check: impl FnMut(&mut Case) -> bool,
) {
    let generators = [
        quiet_position,
        quiet_position,
        quiet_position,
        random_position,
    ];
    until_fired_on(times, game, &generators, techniques, check);
}

/// Makes a position with about this many empty cells.
pub type Generator = fn(&mut Rng, &Game, usize) -> Position;

/// The same for a rule that needs positions of a certain kind. Each game gets one from each generator.
pub fn until_fired_on(
    times: usize,
    game: impl Fn(&mut Rng, usize) -> Game,
    generators: &[Generator],
    techniques: Techniques,
    mut check: impl FnMut(&mut Case) -> bool,
) {
    let mut rng = Rng::with_seed(times as u64);
    let monitor = Monitor::default();
    let team = Team::new(
        Limits {
            monitor: &monitor,
            deadline: None,
            last_node: u64::MAX,
        },
        0,
        1,
    );
    let mut fired = 0;
    for _ in 0..5_000 {
        let game = game(&mut rng, fired);
        if game.lines().len() > 128 {
            continue;
        }
        let geometry = Geometry::new(Portable, &game, techniques);
        let mut caches = Caches::new(&game);
        caches.make_room(1 << 20, Growth::default());
        for generate in generators {
            let empty = rng.usize(EMPTY - 3..=EMPTY);
            let position = &generate(&mut rng, &game, empty);
            if position.empty_count() <= EMPTY {
                let (board, worker) = (
                    Board::new(&geometry, position),
                    Worker::new(&geometry, &caches, &team),
                );
                fired += usize::from(check(&mut Case {
                    position,
                    board,
                    worker,
                    minimax: Minimax::default(),
                }));
                if fired == times {
                    return;
                }
            }
        }
    }
    panic!("the rule applied only {fired} times");
}
