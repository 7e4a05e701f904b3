//! A game's lines and symmetries, laid out for the search.
//!
//! The search is compiled for a few widths, so that small boards do not pay for large ones: `C`
//! words hold a set of cells, and `L` words a set of lines. `S` is the vector instruction set.

use super::lanes::Lanes;
use super::lookup::{ByteLookup, Lookup};
use super::sums::Sums;
use crate::game::{Bits, Cell, Game, Rules, Symmetry};
use crate::search::MOST_VECTORED_LINES;
use crate::search::board::wide::Layout;
use crate::search::cache::Key;
use crate::search::gravity::network::Network;
use crate::search::shortcuts::mirror::Mirrors;
use crate::search::techniques::Techniques;

/// How many symmetries are applied side by side.
const LANES: usize = 4;

pub(crate) struct Geometry<S, const C: usize, const L: usize> {
    pub lanes: S,
    pub game: Game,
    /// Only those that are sound under the rules.
    pub techniques: Techniques,
    /// Whether the rules allow the Maker-Breaker game at all.
    pub allows_breaker: bool,
    pub has_flanks: bool,
    /// Whether any two lines have two cells in common.
    pub lines_share_pairs: bool,
    pub rules: Rules,
    pub k: usize,
    pub cell_count: usize,
    pub lines: Bits<L>,
    pub line_cells: Lookup<L, C>,
    pub cell_lines: Lookup<C, L>,
    /// The same for many cells at once. Empty unless following up is in use.
    pub cells_lines: ByteLookup<L>,
    /// For each cell, 1 on the lines through it. Empty on wide boards, which add line by line.
    pub incidence: Vec<Sums<L>>,
    /// For each cell, 1 on the lines through it or a cell over it. Empty unless the search has zones.
    pub lines_on_or_over: Vec<Sums<L>>,
    /// Under gravity, for each cell, the lines through the one above it.
    pub lines_just_over: Lookup<C, L>,
    /// For each line, the one that lies on top of it. Empty unless the search has zones.
    pub lines_on_top: ByteLookup<L>,
    /// For each cell, the cell that a stone on it makes playable under gravity.
    pub above: Lookup<C, C>,
    /// Under gravity, the difference in index from a cell to the one below it.
    pub stride: usize,
    /// Under gravity, for each cell, all the cells over it.
    pub over: Lookup<C, C>,
    /// Under gravity, for each cell, every second cell counting down from it, and from the top of
    /// each other column.
    pub claimeven: Lookup<C, C>,
    /// What guides the search under gravity, if anything does.
    pub network: Option<&'static Network>,
    /// None unless mirroring is in use.
    pub mirrors: Mirrors,
    /// `None` unless the threat search is in use.
    layout: Option<Layout>,
    maps: Vec<Symmetry>,
    /// For each group of symmetries, each cell's images under them.
    images: Vec<[u64; LANES]>,
}

impl<S: Lanes, const C: usize, const L: usize> Geometry<S, C, L> {
    #[inline(never)]
    pub fn new(lanes: S, game: &Game, techniques: Techniques) -> Self {
        let (shape, mut techniques) = (game.shape(), techniques.sound_under(game.rules()));
        // A wide board has too many columns to evaluate every child.
        techniques.partition &= !Sums::<L>::IS_WIDE;
        // On small or narrow boards `dfpn` is faster than the threat search.
        let long_sides = shape.sides().filter(|&side| side > game.k()).count();
        let is_roomy = match shape.cell_count() {
            ..=64 => false,
            cells => long_sides >= 2 || (cells > 128 && shape.sides().count() > 2),
        };
        techniques.threats &= is_roomy || !techniques.proof_numbers;
        let mut cell_lines = vec![Bits::EMPTY; shape.cell_count()];
        let mut above = vec![Bits::EMPTY; shape.cell_count()];
        for cell in shape.cells() {
            for &line in game.lines_through(cell) {
                cell_lines[cell.index()].insert_index(line.into());
            }
            if let Some(below) = game.support(cell) {
                above[below.index()] = Bits::of(cell);
            }
        }
        let lines_share_pairs = game.lines().any(|line| {
            let shared = |&[a, b]: &[&Cell; 2]| cell_lines[a.index()] & cell_lines[b.index()];
            let pairs = line.iter().flat_map(|a| line.iter().map(move |b| [a, b]));
            (pairs.filter(|[a, b]| a < b)).any(|pair| shared(&pair).len() > 1)
        });
        let maps = if techniques.symmetry {
            game.symmetries()
        } else {
            &[]
        };
        let images = maps.chunks(LANES).flat_map(|maps| {
            let image = move |cell, lane: usize| maps[lane.min(maps.len() - 1)].apply(cell);
            (shape.cells()).map(move |cell| std::array::from_fn(|i| image(cell, i).index() as u64))
        });
        let stride = shape.last_stride();
        let column = |top: usize, step: usize| -> Bits<C> {
            let indices = (top..shape.cell_count()).step_by(step * stride);
            indices.map(Cell::new).collect()
        };
        let even_depths = (0..stride).fold(Bits::EMPTY, |cells, top| cells | column(top, 2));
        let (over, claimeven): (Vec<_>, Vec<_>) = (0..shape.cell_count())
            .filter(|_| game.rules().gravity)
            .map(|cell| {
                let whole = column(cell % stride, 1);
                (
                    whole - column(cell, 1),
                    (even_depths - whole) | column(cell, 2),
                )
            })
            .unzip();
        let lines_on_or_over = (0..shape.cell_count())
            .filter(|_| techniques.partition)
            .map(|cell| {
                let cells = over[cell].with(Cell::new(cell)).indices();
                Sums::ones_at(&cells.fold(Bits::EMPTY, |lines, cell| lines | cell_lines[cell]))
            })
            .collect();
        let lines_through = |cell: Cell| cell_lines[cell.index()];
        let lines_just_over: Lookup<C, L> = (above.iter())
            .map(|above| above.first().map_or(Bits::EMPTY, lines_through))
            .collect();
        let on_top = |line: &[Cell]| {
            let lines = line.iter().map(|cell| lines_just_over[cell.index()]);
            lines.reduce(|a, b| a & b).unwrap_or_default()
        };
        let lines_on_top =
            Vec::from_iter(game.lines().filter(|_| techniques.partition).map(on_top));
        Geometry {
            lanes,
            game: game.clone(),
            techniques,
            allows_breaker: Techniques::ALL.sound_under(game.rules()).breaker,
            has_flanks: game.rules().has_flanks(),
            lines_share_pairs,
            rules: game.rules(),
            k: game.k(),
            cell_count: shape.cell_count(),
            lines: Bits::below(game.lines().len()),
            lines_on_or_over,
            lines_just_over,
            lines_on_top: ByteLookup::new(&lines_on_top),
            network: (techniques.partition && techniques.network)
                .then(|| Network::of(game))
                .flatten(),
            line_cells: game
                .lines()
                .map(|line| line.iter().copied().collect())
                .collect(),
            incidence: match Sums::<L>::IS_WIDE {
                true => Vec::new(),
                false => cell_lines.iter().map(Sums::ones_at).collect(),
            },
            cells_lines: ByteLookup::new(if techniques.follow_up {
                &cell_lines
            } else {
                &[]
            }),
            cell_lines: cell_lines.into_iter().collect(),
            above: above.into_iter().collect(),
            stride,
            over: over.into_iter().collect(),
            claimeven: claimeven.into_iter().collect(),
            mirrors: if techniques.mirror {
                Mirrors::of(game)
            } else {
                Mirrors::default()
            },
            layout: techniques.threats.then(|| Layout::of(game)).flatten(),
            maps: game.symmetries().to_vec(),
            images: images.collect(),
        }
    }

    /// The board as the threat search sees it, if that serves this game.
    #[inline(always)]
    pub fn layout(&self) -> Option<&Layout> {
        if cfg!(small_games) {
            None
        } else {
            self.layout.as_ref()
        }
    }

    /// The time of one node on this [`Board`](super::Board), in nodes of a small board. It is 1 unless
    /// the threat search is in use, and does not depend on the width, so node counts do not either.
    pub fn node_weight(&self) -> u64 {
        let lines = self.game.lines().len() as u64;
        // With too many lines for vector instructions, a node is slower still.
        let weight = if lines > MOST_VECTORED_LINES as u64 {
            lines / 8
        } else {
            lines / 64
        };
        self.layout.as_ref().map_or(1, |_| weight.max(1))
    }

    /// A position's key in the caches, and the symmetry that takes it there.
    #[inline(always)]
    pub fn key_of(&self, mine: Bits<C>, theirs: Bits<C>) -> (Key<C, C>, &Symmetry) {
        let maps = &self.maps;
        // With a single reflection, mirror images seldom recur after the opening.
        match maps.len() > 2 || 4 * (mine | theirs).len() <= self.cell_count {
            true => self.least_image(mine, theirs),
            false => (Key(mine, theirs), &maps[0]),
        }
    }

    /// The least image of a position under the symmetries, and the map that gives it.
    ///
    /// Exact under all rules: a symmetry keeps lines and gravity, so it keeps every score.
    #[inline(always)]
    pub fn least_image(&self, mine: Bits<C>, theirs: Bits<C>) -> (Key<C, C>, &Symmetry) {
        self.lanes.run(
            C > 1,
            #[inline(always)]
            || {
                let (mut least, mut map) = (Key(mine, theirs), 0);
                for (group, images) in self.images.chunks_exact(self.cell_count).enumerate() {
                    let my_images = Self::images_of(mine, images);
                    if my_images
                        .iter()
                        .fold(false, |any, image| any | (*image <= least.0))
                    {
                        let their_images = Self::images_of(theirs, images);
                        for lane in 0..LANES {
                            let image = Key(my_images[lane], their_images[lane]);
                            if image < least {
                                (least, map) = (image, group * LANES + lane);
                            }
                        }
                    }
                }
                (least, &self.maps[map])
            },
        )
    }

    #[inline(always)]
    fn images_of(set: Bits<C>, images: &[[u64; LANES]]) -> [Bits<C>; LANES] {
        let mut sets = [Bits::EMPTY; LANES];
        for cell in set.indices() {
            // `zip` is not always inlined, and then the lanes are not worked side by side.
            for lane in 0..LANES {
                sets[lane].insert_index(images[cell][lane] as usize);
            }
        }
        sets
    }
}
