//! Symmetry and moves, for a whole group of positions at once.
//!
//! Of the sets of occupied cells that the symmetries map to one another only the least is kept,
//! with all its patterns. A move then takes every position of one group to one other group by the
//! same shuffle of bits, so the work of symmetry is done once a group rather than once a position.
//! This is exact under any rules, because the symmetries keep lines, flanks and gravity.

use super::entry::{Entry, turn_at};
use super::pattern::{MAX_STONES, Pattern, Shuffle, successor};
use crate::game::{Bits, Cell, CellSet, Game, Position, Shape, Side};

/// A symmetry, as each cell's image. A file holds its own, so that it does not depend on which
/// symmetries a release happens to find.
type Map = [Cell];

/// A game, with the symmetries that its table is reduced by.
pub(crate) struct GroupGraph {
    game: Game,
    maps: Vec<Box<Map>>,
}

/// A move between the positions of two groups.
pub(crate) struct Link<'a> {
    /// The cell that is played, as the group that was asked about sees it.
    pub cell: Cell,
    /// The other group's cells.
    pub other: CellSet,
    /// Takes the asking group's cells to the other's.
    map: &'a Map,
}

/// One of the sets of occupied cells that a group stands for.
pub(crate) struct Image<'a> {
    map: &'a Map,
    /// The ways to lay the group's patterns on these cells that a rotation or reflection cannot
    /// tell apart, `map`'s own first. Empty where all positions count.
    rivals: Vec<Shuffle>,
}

impl GroupGraph {
    pub fn new(game: &Game) -> GroupGraph {
        let cells = || game.shape().cells();
        let maps = game.symmetries().iter();
        GroupGraph {
            game: game.clone(),
            maps: maps
                .map(|map| cells().map(|cell| map.apply(cell)).collect())
                .collect(),
        }
    }

    /// The graph with these maps, if there are any and each is a symmetry of the game.
    pub(crate) fn with_maps(game: &Game, maps: &[Vec<u16>]) -> Option<GroupGraph> {
        let shape = game.shape();
        let as_set = |cells: &[Cell]| cells.iter().copied().collect::<CellSet>();
        let keeps_game = game.symmetry_test();
        let read = |map: &Vec<u16>| {
            let cells = map.iter().map(|&index| shape.cell(index.into()));
            let map: Box<Map> = cells.collect::<Option<_>>()?;
            let is_permutation = [map.len(), as_set(&map).len()] == [shape.cell_count(); 2];
            (is_permutation && keeps_game(&map)).then_some(map)
        };
        let maps: Vec<_> = maps.iter().map(read).collect::<Option<_>>()?;
        let game = game.clone();
        (!maps.is_empty()).then_some(GroupGraph { game, maps })
    }

    pub(crate) fn maps(&self) -> Vec<Vec<u16>> {
        let numbers = |map: &Map| map.iter().map(|cell| cell.number()).collect();
        self.maps.iter().map(|map| numbers(map)).collect()
    }

    pub fn game(&self) -> &Game {
        &self.game
    }

    /// The group and pattern that stand for a position. A game that O started is the same game
    /// with the colours exchanged.
    pub fn locate(&self, position: &Position) -> Option<(CellSet, Pattern)> {
        let stones = Some(position.stone_count())
            .filter(|&stones| stones <= MAX_STONES && position.is_regular())?;
        let x_started = position.turn() == turn_at(stones);
        let starters = position.stones(if x_started { Side::X } else { Side::O });
        let images = self
            .maps
            .iter()
            .map(|map| (image(map, position.occupied()), map));
        let (occupied, map) = images.min_by_key(|(occupied, _)| occupied.0)?;
        let places = Places::of(occupied);
        let bits = starters
            .cells()
            .map(|cell| 1 << places.of_cell(map[cell.index()]));
        Some((occupied, bits.sum()))
    }

    /// The position that a group's pattern stands for, if it is legal.
    pub fn position(&self, occupied: CellSet, pattern: Pattern) -> Option<Position> {
        let mut cells = vec![None; self.game.shape().cell_count()];
        for (bit, cell) in occupied.cells().enumerate() {
            cells[cell.index()] = Some([Side::O, Side::X][(pattern >> bit & 1) as usize]);
        }
        Position::from_cells(&self.game, &cells, Some(turn_at(occupied.len()))).ok()
    }

    /// The cells that can be played.
    pub fn playable(&self, occupied: CellSet) -> impl Iterator<Item = Cell> {
        (self.game.shape().cells()).filter(move |&cell| self.game.is_playable(&occupied, cell))
    }

    /// The moves from a group.
    pub(crate) fn children(&self, occupied: CellSet) -> impl Iterator<Item = Link<'_>> {
        self.links(occupied, self.playable(occupied))
    }

    /// The moves that can lead to a group.
    pub(crate) fn parents(&self, occupied: CellSet) -> impl Iterator<Item = Link<'_>> {
        self.links(occupied, self.game.uncovered(occupied).cells())
    }

    /// The groups that result from filling or emptying each of `cells`.
    fn links(
        &self,
        occupied: CellSet,
        cells: impl Iterator<Item = Cell>,
    ) -> impl Iterator<Item = Link<'_>> {
        let images: Vec<_> = self
            .maps
            .iter()
            .map(|map| (image(map, occupied), &**map))
            .collect();
        cells.filter_map(move |cell| {
            let toggled = |&(mut cells, map): &(CellSet, &Map)| {
                let index = map[cell.index()].index();
                cells.0[index / 64] ^= 1 << (index % 64);
                cells
            };
            // The first word nearly always decides, and is far cheaper to compare than a whole set.
            let first_word = |(cells, map): &(CellSet, &Map)| {
                cells.0[0] ^ 1_u64.unbounded_shl(map[cell.index()].index() as u32)
            };
            let least_word = images.iter().map(first_word).min()?;
            let contenders = images
                .iter()
                .filter(|image| first_word(image) == least_word);
            let least = contenders.min_by(|a, b| toggled(a).0.cmp(&toggled(b).0))?;
            Some(Link {
                cell,
                other: toggled(least),
                map: least.1,
            })
        })
    }

    /// The cells of every group of this many stones, in order, on a board of up to 32 cells without gravity.
    pub(super) fn occupancies(&self, stones: usize) -> Vec<CellSet> {
        let shuffle = |map: &Map| {
            let places = Vec::from_iter(map.iter().map(|cell| cell.index() as u8));
            Shuffle::new(&places, 0, self.game.shape().cell_count().pow(2))
        };
        let maps = Vec::from_iter(self.maps.iter().map(|map| shuffle(map)));
        let next = |&set: &u64| (set != 0).then(|| successor(set));
        std::iter::successors(Some((1 << stones) - 1), next)
            .take_while(|set| set >> self.game.shape().cell_count() == 0)
            .filter(|&set| maps.iter().all(|map| set <= map.apply(set)))
            .map(|set| Bits([set]).resized())
            .collect()
    }

    /// The entry of a position in which the last move completed a line.
    pub(crate) fn ending(&self) -> Entry {
        match self.game.rules().misere {
            true => Entry::WON,
            false => Entry::LOST,
        }
    }

    /// How many classes under rotation and reflection each position stands for, in a group with this many
    /// images. `None` if some symmetry keeps the group's cells, since its positions then differ in that.
    pub fn class_count(&self, images: usize) -> Option<usize> {
        (images == self.maps.len()).then(|| images / self.game.isometries().len())
    }

    /// How many sets of occupied cells a group stands for.
    pub fn image_count(&self, occupied: CellSet) -> usize {
        let keeps = |map: &Map| occupied.cells().all(|cell| occupied.has(map[cell.index()]));
        self.maps.len() / self.maps.iter().filter(|map| keeps(map)).count().max(1)
    }

    fn distinct_images(&self, occupied: CellSet) -> impl Iterator<Item = (CellSet, &Map)> {
        let images = self.maps.iter().map(|map| (image(map, occupied), &**map));
        let mut images: Vec<_> = images.collect();
        images.sort_by_key(|(cells, _)| cells.0);
        images.dedup_by_key(|(cells, _)| *cells);
        images.into_iter()
    }

    /// Images that between them show each position that a group stands for, once.
    pub fn images(&self, occupied: CellSet) -> Vec<Image<'_>> {
        let whole = |(_, map)| Image {
            map,
            rivals: Vec::new(),
        };
        self.distinct_images(occupied).map(whole).collect()
    }

    /// Images that show one position from each class under rotation and reflection.
    pub fn images_up_to_symmetry(&self, occupied: CellSet, uses: usize) -> Vec<Image<'_>> {
        let isometries = self.game.isometries();
        let mut images = Vec::new();
        for (cells, map) in self.distinct_images(occupied) {
            if isometries
                .iter()
                .any(|turn| turn.apply_to_set(cells).0 < cells.0)
            {
                continue;
            }
            let keeping = isometries
                .iter()
                .filter(|turn| turn.apply_to_set(cells) == cells);
            let mut keeping: Vec<_> = keeping.collect();
            if keeping.len() == 1 {
                keeping.clear();
            }
            let places = Places::of(cells);
            let rivals = keeping.into_iter().map(|turn| {
                let place = |cell: Cell| places.of_cell(turn.apply(map[cell.index()]));
                Shuffle::new(&occupied.cells().map(place).collect::<Vec<_>>(), 0, uses)
            });
            let rivals = rivals.collect();
            images.push(Image { map, rivals });
        }
        images
    }
}

impl Link<'_> {
    /// For a link to a child: where each bit of a pattern of `occupied` goes, and the new stone's bit.
    pub fn places_in_child(&self, occupied: CellSet) -> (Vec<u8>, Pattern) {
        let child = Places::of(self.other);
        let place = |cell: Cell| child.of_cell(self.map[cell.index()]);
        let mut places = Vec::with_capacity(MAX_STONES);
        places.extend(occupied.cells().map(place));
        let added = new_stone(places.len()) << place(self.cell);
        (places, added)
    }

    /// For a link to a child: takes the patterns of `occupied` to the child's.
    pub fn to_child(&self, occupied: CellSet, uses: usize) -> Shuffle {
        let (places, added) = self.places_in_child(occupied);
        Shuffle::new(&places, added, uses)
    }

    /// For a link to a parent: takes the parent's patterns to those of `occupied`.
    pub fn to_self(&self, occupied: CellSet, uses: usize) -> Shuffle {
        let parent = Places::of(self.other);
        let (mut places, mut stones, mut new_place) = ([0; MAX_STONES], 0, 0);
        for (place, cell) in (0..).zip(occupied.cells()) {
            if cell == self.cell {
                new_place = place;
            } else {
                places[usize::from(parent.of_cell(self.map[cell.index()]))] = place;
                stones += 1;
            }
        }
        Shuffle::new(&places[..stones], new_stone(stones) << new_place, uses)
    }
}

/// The bit of the stone that is played when there are this many.
fn new_stone(stones: usize) -> Pattern {
    (turn_at(stones) == Side::X).into()
}

impl Image<'_> {
    /// Where a cell of the group lies in this image.
    pub fn cell(&self, cell: Cell) -> Cell {
        self.map[cell.index()]
    }

    pub fn shows_all(&self) -> bool {
        self.rivals.is_empty()
    }

    #[inline(always)]
    pub fn shows(&self, pattern: Pattern) -> bool {
        self.rivals.split_first().is_none_or(|(own, others)| {
            let own = own.apply(pattern);
            others.iter().all(|other| own <= other.apply(pattern))
        })
    }
}

fn image(map: &Map, cells: CellSet) -> CellSet {
    cells.cells().map(|cell| map[cell.index()]).collect()
}

/// The bit that each occupied cell has in a pattern.
pub(super) struct Places([u8; Shape::MAX_CELLS]);

impl Places {
    pub fn of(occupied: CellSet) -> Places {
        let mut places = [0; Shape::MAX_CELLS];
        for (place, cell) in (0..).zip(occupied.indices()) {
            places[cell] = place;
        }
        Places(places)
    }

    pub fn of_cell(&self, cell: Cell) -> u8 {
        self.0[cell.index()]
    }
}
