//! Maps of a board onto itself that keep the game.
//!
//! Likely maps are proposed from the shape, and kept only if they take every line to a line, with
//! its flanks, and respect gravity. So a map that is kept changes neither a result nor a distance, under any rules.

use rustc_hash::FxHashSet;

use super::{Bits, Cell, CellSet, Game, Shape};

/// Past this many maps, trying them all costs more than it saves. It admits the 384 rotations and
/// reflections of a four-dimensional cube.
const MAX_MAPS: usize = 400;
/// Larger boards get only their rotations and reflections: every map costs a search more there, and
/// finding the shifts of a large torus takes longer than a short time limit allows.
const MAX_SHUFFLED_CELLS: usize = 128;

/// A permutation of the cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Symmetry {
    images: Vec<Cell>,
    sources: Vec<Cell>,
}

impl Symmetry {
    fn new(images: Vec<Cell>) -> Symmetry {
        let mut sources = images.clone();
        for (source, image) in images.iter().enumerate() {
            sources[image.index()] = Cell::new(source);
        }
        Symmetry { images, sources }
    }

    /// The map that moves each cell's coordinates as `change` does, if it stays on the board.
    fn from_fn(shape: Shape, change: impl Fn(&mut [usize; 4])) -> Option<Symmetry> {
        let image = |cell| {
            let mut coordinates = shape.coordinates(cell);
            change(&mut coordinates);
            shape.cell_at(coordinates)
        };
        shape
            .cells()
            .map(image)
            .collect::<Option<_>>()
            .map(Symmetry::new)
    }

    #[inline(always)]
    pub fn apply(&self, cell: Cell) -> Cell {
        self.images[cell.index()]
    }

    /// The cell that [`Symmetry::apply`] takes to `image`.
    #[inline(always)]
    pub fn undo(&self, image: Cell) -> Cell {
        self.sources[image.index()]
    }

    pub fn apply_to_set<const N: usize>(&self, set: Bits<N>) -> Bits<N> {
        set.cells().map(|cell| self.apply(cell)).collect()
    }

    /// Whether it maps each side's stones onto themselves.
    pub fn keeps<const N: usize>(&self, stones: [Bits<N>; 2]) -> bool {
        (stones.iter()).all(|set| set.cells().all(|cell| set.has(self.apply(cell))))
    }

    fn then(&self, next: &Symmetry) -> Symmetry {
        Symmetry::new(self.images.iter().map(|&cell| next.apply(cell)).collect())
    }
}

pub(super) fn isometries(game: &Game) -> Vec<Symmetry> {
    group(game, rigid_maps(game.shape()))
}

pub(super) fn symmetries(game: &Game) -> Vec<Symmetry> {
    let shape = game.shape();
    if shape.cell_count() > MAX_SHUFFLED_CELLS {
        return isometries(game);
    }
    group(game, [rigid_maps(shape), shuffles(shape)].concat())
}

/// Reflections along an axis, and exchanges of two axes.
fn rigid_maps(shape: Shape) -> Vec<Symmetry> {
    let mut maps = Vec::new();
    for (axis, side) in shape.sides().enumerate() {
        maps.extend(Symmetry::from_fn(shape, |c| c[axis] = side - 1 - c[axis]));
        maps.extend(
            (0..axis).filter_map(|other| Symmetry::from_fn(shape, |c| c.swap(axis, other))),
        );
    }
    maps
}

/// Shifts along an axis, for a torus; and exchanges of a cube's shells, for lines that span it.
fn shuffles(shape: Shape) -> Vec<Symmetry> {
    let mut maps = Vec::new();
    for (axis, side) in shape.sides().enumerate() {
        maps.extend(Symmetry::from_fn(shape, |c| c[axis] = (c[axis] + 1) % side));
    }
    let (axes, last) = (shape.sides().len(), shape.side(0) - 1);
    if last >= 3 && shape.sides().all(|side| side == last + 1) {
        let outermost = vec![(0, last)];
        let shells = (1..last.div_ceil(2)).map(|i| vec![(i - 1, i), (last + 1 - i, last - i)]);
        for swaps in std::iter::once(outermost).chain(shells) {
            let mut order: Vec<usize> = (0..=last).collect();
            swaps.into_iter().for_each(|(a, b)| order.swap(a, b));
            let shuffle = |c: &mut [usize; 4]| c[..axes].iter_mut().for_each(|c| *c = order[*c]);
            maps.extend(Symmetry::from_fn(shape, shuffle));
        }
    }
    maps
}

impl Game {
    /// A test of whether a permutation, given as each cell's image, keeps the game.
    pub(crate) fn symmetry_test(&self) -> impl Fn(&[Cell]) -> bool {
        let image = |line: usize, images: &[Cell]| {
            let cells: CellSet = self.line(line).iter().map(|c| images[c.index()]).collect();
            let [a, b] = self.flanks(line);
            let (a, b) = (a.map(|c| images[c.index()]), b.map(|c| images[c.index()]));
            (cells, a.min(b), a.max(b))
        };
        let (identity, count) = (Vec::from_iter(self.shape().cells()), self.lines().len());
        let lines: FxHashSet<_> = (0..count).map(|line| image(line, &identity)).collect();
        move |images| {
            let keeps_support = |cell: Cell| {
                self.support(images[cell.index()]) == self.support(cell).map(|c| images[c.index()])
            };
            self.shape().cells().all(keeps_support)
                && (0..count).all(|line| lines.contains(&image(line, images)))
        }
    }
}

/// The group generated by those proposals that keep the game and leave the group small enough.
fn group(game: &Game, proposals: Vec<Symmetry>) -> Vec<Symmetry> {
    let keeps_game = game.symmetry_test();
    let mut generators = Vec::new();
    let mut group = vec![Symmetry::new(game.shape().cells().collect())];
    for proposal in proposals {
        if !group.contains(&proposal) && keeps_game(&proposal.images) {
            generators.push(proposal);
            match closure(group.clone(), &generators) {
                Some(larger) => group = larger,
                None => drop(generators.pop()),
            }
        }
    }
    group
}

fn closure(mut maps: Vec<Symmetry>, generators: &[Symmetry]) -> Option<Vec<Symmetry>> {
    let mut seen: FxHashSet<Symmetry> = maps.iter().cloned().collect();
    let mut done = 0;
    while done < maps.len() {
        for generator in generators {
            let product = maps[done].then(generator);
            if seen.insert(product.clone()) {
                maps.push(product);
            }
        }
        if maps.len() > MAX_MAPS {
            return None;
        }
        done += 1;
    }
    Some(maps)
}

#[cfg(test)]
mod tests {
    use crate::testing::game;

    #[test]
    fn groups_have_their_known_sizes() {
        for (board, k, rules, isometries, symmetries) in [
            ("3x3", 3, "", 8, 8),
            ("4x4", 4, "", 8, 32),
            ("4x4", 3, "", 8, 8),
            ("5x4", 4, "misere", 4, 4),
            ("4x4x4", 4, "", 48, 192),
            ("3x3x3x3", 3, "", 384, 384),
            ("7x6", 4, "gravity", 2, 2),
            ("4x4x4", 4, "gravity", 8, 8),
            ("3x3", 3, "torus", 8, 72),
            ("12x12", 5, "torus", 8, 8),
            ("5x1", 3, "", 2, 2),
            ("4x4", 4, "exact", 8, 32),
            ("15x15", 5, "renju", 8, 8),
        ] {
            let game = game(board, k, rules);
            let sizes = (game.isometries().len(), game.symmetries().len());
            assert_eq!(sizes, (isometries, symmetries), "{game}");
        }
    }
}
