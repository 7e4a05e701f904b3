//! The signed-sum board for wide games. A move is made and unmade in place, and costs only the
//! lines through its cell, however many the board has.

use crate::game::{Cell, CellSet, Game, Side};

/// Lines that need more cells than this are not listed.
pub(crate) const WIDEST_GAP: usize = 4;
/// The list of the lines that belong in no other. Writing them there avoids a branch.
const UNLISTED: usize = WIDEST_GAP + 1;
const LONGEST_LINE: usize = 16;
/// With more stones than this a position is so seldom symmetric that it is not worth asking.
pub(crate) const STONES_WORTH_MIRRORING: usize = 6;

/// The side whose win is sought counts +1 in a line's sum, and the other −1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Attacker,
    Defender,
}

impl Role {
    fn sign(self) -> i32 {
        1 - 2 * self as i32
    }

    pub fn other(self) -> Role {
        match self {
            Role::Attacker => Role::Defender,
            Role::Defender => Role::Attacker,
        }
    }
}

/// From the top: a line's sum in a byte, its gap in a byte, and a bit for each free cell. So a stone
/// changes all three with one addition.
#[derive(Clone, Copy)]
struct Line(u32);

impl Line {
    const SUM_SHIFT: u32 = 24;
    const GAP_SHIFT: u32 = LONGEST_LINE as u32;

    fn sum(self) -> i32 {
        self.0 as i32 >> Self::SUM_SHIFT
    }

    fn gap(self) -> usize {
        usize::from((self.0 >> Self::GAP_SHIFT) as u8)
    }
}

/// A game's lines, laid out for [`ThreatBoard`].
pub(crate) struct Layout {
    pub game: Game,
    pub has_flanks: bool,
    k: usize,
    /// Each line's `k` cells, and then padding.
    cells: Vec<[Cell; LONGEST_LINE]>,
    pub sets: Vec<CellSet>,
    /// For each cell, its lines, and what a stone takes from each one's gap and free cells.
    crossings: Vec<Vec<(u16, u32)>>,
    /// A random number for each cell and role.
    keys: Vec<[u64; 2]>,
    /// For each cell, from 0 in the open to nearly 1 in a corner.
    pub edge_nearness: Vec<f32>,
    /// For each line, a number that it shares with the lines parallel to it.
    pub directions: Vec<u16>,
    pub direction_count: usize,
}

impl Layout {
    /// `None` unless a line's free cells fit their bits, and k is 4 or more, so that a first stone threatens nothing.
    pub fn of(game: &Game) -> Option<Layout> {
        if !(4..=LONGEST_LINE).contains(&game.k()) {
            return None;
        }
        let mut crossings = vec![Vec::new(); game.shape().cell_count()];
        for (line, cells) in (0..).zip(game.lines()) {
            for (place, cell) in cells.iter().enumerate() {
                crossings[cell.index()].push((line, 1 << Line::GAP_SHIFT | 1 << place));
            }
        }
        let reach = |lines: &Vec<(u16, u32)>| -> usize {
            let neighbours = lines.iter().flat_map(|&(line, _)| game.line(line.into()));
            neighbours.map(|cell| crossings[cell.index()].len()).sum()
        };
        let reaches: Vec<_> = crossings.iter().map(reach).collect();
        let widest = reaches.iter().fold(1, |widest, &reach| reach.max(widest)) as f32;
        let (shape, mut steps) = (game.shape(), Vec::new());
        let direction = |line: &[Cell]| {
            let [from, to] = [line[0], line[1]].map(|cell| shape.coordinates(cell));
            let along = |axis| (shape.side(axis) + to[axis] - from[axis]) % shape.side(axis);
            let step = [0, 1, 2, 3].map(along);
            let known = steps.iter().position(|&known| known == step);
            steps.extend(known.is_none().then_some(step));
            known.unwrap_or(steps.len() - 1) as u16
        };
        let directions = game.lines().map(direction).collect();
        let mut rng = fastrand::Rng::with_seed(1);
        Some(Layout {
            game: game.clone(),
            has_flanks: game.rules().has_flanks(),
            k: game.k(),
            cells: (game
                .lines()
                .map(|line| std::array::from_fn(|i| line[i % line.len()])))
            .collect(),
            sets: (game.lines().map(|line| line.iter().copied().collect())).collect(),
            keys: (crossings.iter().map(|_| [rng.u64(..), rng.u64(..)])).collect(),
            edge_nearness: (reaches.iter().map(|&reach| 1.0 - reach as f32 / widest)).collect(),
            crossings,
            directions,
            direction_count: steps.len(),
        })
    }

    /// What a stone adds to a position's digest, by exclusive or.
    pub fn key(&self, role: Role, cell: Cell) -> u64 {
        self.keys[cell.index()][role as usize]
    }
}

/// A side's lines that lack one stone, by the moves that stop them all.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Threats {
    None,
    One(Cell),
    /// Under caro a line can be stopped on its last flank too.
    Either([Cell; 2]),
    /// No one move stops them.
    Many,
}

impl Threats {
    /// The moves that stop them, in reading order. They may be forbidden.
    pub fn blocks(&self) -> &[Cell] {
        match self {
            Threats::None | Threats::Many => &[],
            Threats::One(block) => std::slice::from_ref(block),
            Threats::Either(blocks) => blocks,
        }
    }
}

pub(crate) struct ThreatBoard<'a> {
    pub layout: &'a Layout,
    /// Only renju tells the sides apart.
    pub attacker: Side,
    lines: Vec<Line>,
    /// For each role and gap, the lines that reached that gap with none of the other's stones. Stale
    /// entries are skipped and not removed, so unmaking a move only shortens lists.
    lists: [Vec<[u16; UNLISTED + 1]>; 2],
    lengths: [[u16; UNLISTED + 1]; 2],
    /// Each stone, with the lengths of its side's lists before it.
    history: Vec<(Role, Cell, [u16; UNLISTED + 1])>,
    pub stones: [CellSet; 2],
    pub free: CellSet,
    pub digest: u64,
}

impl<'a> ThreatBoard<'a> {
    /// A board with the attacker's stones and the defender's.
    pub fn new(layout: &'a Layout, attacker: Side, stones: [CellSet; 2]) -> Self {
        let (k, count) = (layout.k as u32, layout.sets.len());
        let mut board = ThreatBoard {
            layout,
            attacker,
            lines: vec![Line(k << Line::GAP_SHIFT | ((1 << k) - 1)); count],
            lists: [(); 2].map(|()| vec![[0; UNLISTED + 1]; count]),
            lengths: Default::default(),
            history: Vec::new(),
            stones: [CellSet::EMPTY; 2],
            free: CellSet::below(layout.keys.len()),
            digest: u64::from(layout.game.rules().can_foul(!attacker)) << 32,
        };
        for role in [Role::Attacker, Role::Defender] {
            (stones[role as usize].cells()).for_each(|cell| board.make(role, cell));
        }
        board
    }

    pub fn make(&mut self, role: Role, cell: Cell) {
        let (lists, lengths) = (
            &mut self.lists[role as usize],
            &mut self.lengths[role as usize],
        );
        self.history.push((role, cell, *lengths));
        let (sign, k) = (role.sign(), self.layout.k as i32);
        for &(number, taken) in &self.layout.crossings[cell.index()] {
            let line = &mut self.lines[usize::from(number)];
            line.0 = (line.0 - taken).wrapping_add_signed(sign << Line::SUM_SHIFT);
            let is_live = line.sum() * sign + line.gap() as i32 == k;
            let is_listed = is_live & (line.gap() <= WIDEST_GAP);
            let gap = std::hint::select_unpredictable(is_listed, line.gap(), UNLISTED);
            lists[usize::from(lengths[gap])][gap] = number;
            lengths[gap] += u16::from(is_listed);
        }
        self.flip(role, cell);
    }

    /// Takes back the latest stone.
    pub fn unmake(&mut self) {
        let Some((role, cell, lengths)) = self.history.pop() else {
            return;
        };
        self.lengths[role as usize] = lengths;
        for &(number, taken) in &self.layout.crossings[cell.index()] {
            let line = &mut self.lines[usize::from(number)];
            line.0 = (line.0 + taken).wrapping_sub_signed(role.sign() << Line::SUM_SHIFT);
        }
        self.flip(role, cell);
    }

    fn flip(&mut self, role: Role, cell: Cell) {
        self.stones[role as usize].toggle(cell);
        self.free.toggle(cell);
        self.digest ^= self.layout.key(role, cell);
    }

    /// A mark for [`Self::lines_since`].
    pub fn listed(&self, role: Role, gap: usize) -> usize {
        self.lengths[role as usize][gap].into()
    }

    /// A side's live lines with this gap, that hold a stone.
    #[inline(always)]
    pub fn lines(&self, role: Role, gap: usize) -> impl Iterator<Item = usize> {
        self.lines_since(role, gap, 0)
    }

    /// Those of them that got this gap after the mark was taken.
    #[inline(always)]
    pub fn lines_since(&self, role: Role, gap: usize, mark: usize) -> impl Iterator<Item = usize> {
        let has_flanks = self.layout.has_flanks;
        let counts = move |line| !has_flanks || self.flanks_allow(role, line);
        (self.listing(role, gap, mark))
            .filter_map(move |(line, has_gap)| (has_gap && counts(line)).then_some(line))
    }

    /// The lines that were listed after the mark, and whether each still has this gap, whatever its flanks hold.
    #[inline(always)]
    pub fn listing(
        &self,
        role: Role,
        gap: usize,
        mark: usize,
    ) -> impl Iterator<Item = (usize, bool)> {
        let listed = self.lists[role as usize][mark..self.listed(role, gap)].iter();
        (listed.map(move |row| usize::from(row[gap])))
            .map(move |line| (line, self.lines[line].gap() == gap))
    }

    pub fn side(&self, role: Role) -> Side {
        match role {
            Role::Attacker => self.attacker,
            Role::Defender => !self.attacker,
        }
    }

    /// A role's stones, and the other's.
    pub fn stones_of(&self, role: Role) -> [&CellSet; 2] {
        [
            &self.stones[role as usize],
            &self.stones[role.other() as usize],
        ]
    }

    #[inline(never)]
    pub fn flanks_allow(&self, role: Role, line: usize) -> bool {
        (self.layout.game).flanks_allow(line, self.side(role), self.stones_of(role))
    }

    /// The first `N` of the cells that a line needs, of which there must be as many.
    #[inline(always)]
    pub fn needs<const N: usize>(&self, line: usize) -> [Cell; N] {
        let (cells, mut free) = (&self.layout.cells[line], self.lines[line].0);
        let mut needs = [Cell::default(); N];
        for cell in &mut needs {
            *cell = cells[free.trailing_zeros() as usize % LONGEST_LINE];
            free &= free - 1;
        }
        needs
    }

    /// The free cells on a side's lines with this gap, whatever their flanks hold.
    pub fn cells_on(&self, role: Role, gap: usize) -> CellSet {
        let lines = self.listing(role, gap, 0).filter(|l| l.1);
        let sets = lines.map(|(line, _)| self.layout.sets[line]);
        sets.fold(CellSet::EMPTY, |all, set| all | set) & self.free
    }

    #[inline]
    pub(crate) fn threats(&self, role: Role) -> Threats {
        if self.listed(role, 1) == 0 {
            return Threats::None;
        }
        let mut cells = self.lines(role, 1).map(|line| self.needs::<1>(line)[0]);
        match cells.next() {
            None => Threats::None,
            Some(_) if self.layout.game.rules().caro => self.threats_under_caro(role),
            Some(first) if cells.all(|cell| cell == first) => Threats::One(first),
            Some(_) => Threats::Many,
        }
    }

    #[inline(never)]
    fn threats_under_caro(&self, role: Role) -> Threats {
        let blocks = self.lines(role, 1).fold(self.free, |blocks, line| {
            let flank = self.layout.game.closing_flank(line, self.stones_of(role));
            blocks & self.needs::<1>(line).into_iter().chain(flank).collect()
        });
        let mut blocks = blocks.cells();
        match (blocks.next(), blocks.next()) {
            (Some(a), Some(b)) => Threats::Either([a, b]),
            (Some(block), None) => Threats::One(block),
            (None, _) => Threats::Many,
        }
    }

    /// Whether a cell lies on a side's line with this gap that does not hold `avoided`. Flanks are not heeded.
    pub fn crosses(&self, cell: Cell, role: Role, gap: usize, avoided: Cell) -> bool {
        let sum = role.sign() * (self.layout.k - gap) as i32;
        let wanted = (sum << 8) as u16 | gap as u16;
        self.layout.crossings[cell.index()]
            .iter()
            .any(|&(line, _)| {
                (self.lines[usize::from(line)].0 >> Line::GAP_SHIFT) as u16 == wanted
                    && !self.layout.sets[usize::from(line)].has(avoided)
            })
    }

    /// The free cells, without those that a symmetry of the position takes to an earlier one.
    pub fn distinct_moves(&self) -> CellSet {
        let mut cells = self.free;
        if self.history.len() <= STONES_WORTH_MIRRORING {
            for map in &self.layout.game.symmetries()[1..] {
                if map.keeps(self.stones) {
                    cells = (cells.cells().filter(|&cell| map.apply(cell) >= cell)).collect();
                }
            }
        }
        cells
    }
}
