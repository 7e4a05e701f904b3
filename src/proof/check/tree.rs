//! The check of trees of threats, which win against more stones than they were made for.
//!
//! A tree claims nothing but its moves. The checker works out its *zone*, two sets of cells, such that
//! the tree wins whenever they have only the tree's stones, or some of them, and *extra* ones: at most
//! two, none in `near`, and at most one in `far`.
//!
//! The argument goes from the leaves up, and every line of it is a line of [`Walk`]:
//!
//! - Our moves and the cells that we threaten are near, so no extra stone is on them.
//! - Whenever they are to move, each of their lines needs two more stones, even with the extra ones:
//!   a line that needs two is near, and one that needs three is far. So they never complete a line.
//! - A move that has a branch of its own leaves the extra stones as they are, or takes one's place.
//! - Any other move is one more extra stone for a *general* branch, outside what is near there. We
//!   pretend that they made that branch's move too. So only one stone may be extra before it, and
//!   that must not be far there.
//! - A move on a cell where we pretend that they have a stone changes nothing, so any branch serves.

use rustc_hash::FxHashMap;

use super::shield::set_of;
use super::step::{Allowed, Fault};
use super::strategy::{Token, Tree};
use crate::game::{Bits, Cell, CellSet, Game};

const EVERYWHERE: CellSet = Bits([u64::MAX; _]);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Zone {
    pub near: CellSet,
    far: CellSet,
}

impl Zone {
    fn add(&mut self, near: CellSet, far: CellSet) {
        self.near |= near;
        self.far |= near | far;
    }

    pub(in crate::proof) fn bears(&self, extra: CellSet) -> bool {
        extra.len() <= 2 && !extra.meets(self.near) && (extra & self.far).len() <= 1
    }
}

/// Is shown each position of a tree in which we move: our stones, theirs, our move and the zone.
type Visit<'a> = &'a mut dyn FnMut([CellSet; 2], Cell, &Zone);

impl Tree {
    /// The zone, if the tree wins. It is worked out once.
    pub(in crate::proof) fn zone(&self, game: &Game) -> Result<&Zone, Fault> {
        let zone = self
            .checked
            .get_or_init(|| self.walk(game, &mut |_, _, _| {}));
        zone.as_ref().map_err(Fault::clone)
    }

    /// Which of these `moves` of theirs the tree answers, given our stones and theirs.
    pub(crate) fn answers(
        &self,
        game: &Game,
        [ours, theirs]: [CellSet; 2],
        moves: CellSet,
    ) -> Result<CellSet, Fault> {
        let (zone, extra) = (self.zone(game)?, theirs - self.theirs);
        let own = moves & self.theirs;
        Ok(match extra.len() {
            _ if ours != self.ours || !zone.bears(extra) => CellSet::EMPTY,
            0 | 1 if !extra.meets(zone.far) => own | (moves - zone.near),
            1 => own | (moves - zone.far),
            _ => own,
        })
    }

    /// Whether the tree wins against these extra stones.
    #[cfg(test)]
    pub fn bears(&self, game: &Game, extra: CellSet) -> bool {
        self.zone(game).is_ok_and(|zone| zone.bears(extra))
    }

    pub(crate) fn walk(&self, game: &Game, visit: Visit) -> Result<Zone, Fault> {
        if !Allowed::by(game.rules()).free_placement {
            return Err("a tree needs the ordinary rules".into());
        } else if self.tokens.len() > 2 * Tree::LONGEST {
            return Err("a tree is too long".into());
        }
        let mut walk = Walk {
            game,
            tokens: self.tokens.iter(),
            stones: [CellSet::EMPTY; 2],
            counts: vec![[0; 2]; game.lines().len()],
            kept: FxHashMap::default(),
            visit,
        };
        for (side, stones) in [(US, self.ours), (THEM, self.theirs)] {
            stones.cells().try_for_each(|cell| walk.place(side, cell))?;
        }
        let zone = walk.our_turn()?;
        match walk.tokens.next() {
            None => Ok(zone),
            Some(_) => Err(MALFORMED.into()),
        }
    }
}

const US: usize = 0;
const THEM: usize = 1;
const MALFORMED: &str = "a tree is malformed";

struct Walk<'a> {
    game: &'a Game,
    tokens: std::slice::Iter<'a, Token>,
    stones: [CellSet; 2],
    /// Each side's stones on each line.
    counts: Vec<[u16; 2]>,
    /// The zones of the positions that the tree comes back to.
    kept: FxHashMap<[CellSet; 2], Zone>,
    visit: Visit<'a>,
}

impl Walk<'_> {
    fn free(&self) -> CellSet {
        CellSet::below(self.game.shape().cell_count()) - self.stones[US] - self.stones[THEM]
    }

    fn place(&mut self, side: usize, cell: Cell) -> Result<(), Fault> {
        if !self.free().has(cell) {
            return Err("a tree plays on a cell that is taken".into());
        }
        self.stones[side] = self.stones[side].with(cell);
        for &line in self.game.lines_through(cell) {
            self.counts[usize::from(line)][side] += 1;
        }
        Ok(())
    }

    /// The zone of what follows a side's move.
    fn after(&mut self, side: usize, cell: Cell) -> Result<Zone, Fault> {
        self.place(side, cell)?;
        let zone = if side == US {
            self.their_turn()?
        } else {
            self.our_turn()?
        };
        self.stones[side] = self.stones[side].without(cell);
        for &line in self.game.lines_through(cell) {
            self.counts[usize::from(line)][side] -= 1;
        }
        Ok(zone)
    }

    fn our_turn(&mut self) -> Result<Zone, Fault> {
        match self.tokens.next() {
            Some(&Token::Move { cell, is_kept }) => {
                let mut zone = self.after(US, cell)?;
                zone.add(CellSet::of(cell), CellSet::EMPTY);
                (self.visit)(self.stones, cell, &zone);
                if is_kept {
                    self.kept.insert(self.stones, zone);
                }
                Ok(zone)
            }
            Some(Token::Seen) => (self.kept.get(&self.stones).copied())
                .ok_or_else(|| "a tree refers to a position that it has not won".into()),
            _ => Err(MALFORMED.into()),
        }
    }

    fn their_turn(&mut self) -> Result<Zone, Fault> {
        let (free, k) = (self.free(), self.game.k());
        let (mut zone, mut threats) = (Zone::default(), CellSet::EMPTY);
        for (line, &[ours, theirs]) in self.counts.iter().enumerate() {
            let cells = || set_of(self.game.line(line)) & free;
            match (ours, theirs, k - usize::from(ours + theirs)) {
                (0, _, 0 | 1) => return Err("they complete a line first".into()),
                (0, _, 2) => zone.add(cells(), CellSet::EMPTY),
                (0, _, 3) => zone.add(CellSet::EMPTY, cells()),
                (_, 0, 1) => threats |= cells(),
                _ => {}
            }
        }
        zone.add(threats, CellSet::EMPTY);
        match (threats.first(), threats.len()) {
            (Some(block), 1) => {
                let next = self.after(THEM, block)?;
                zone.add(next.near, next.far);
            }
            (Some(_), _) => {}
            (None, _) if free.is_empty() => return Err("the board fills up".into()),
            (None, _) => self.branches(free, &mut zone)?,
        }
        Ok(zone)
    }

    /// Checks that every `open` move has a branch, and adds what those need to the zone.
    fn branches(&mut self, mut open: CellSet, zone: &mut Zone) -> Result<(), Fault> {
        loop {
            let (next, is_general) = match self.tokens.next() {
                Some(Token::Pass) => (self.our_turn()?, true),
                Some(&Token::Reply { cell, is_general }) => {
                    open = open.without(cell);
                    (self.after(THEM, cell)?, is_general)
                }
                Some(Token::End) if open.is_empty() => return Ok(()),
                Some(Token::End) => return Err("a move inside a tree has no answer".into()),
                _ => return Err(MALFORMED.into()),
            };
            zone.add(next.near, next.far);
            if is_general {
                open &= next.near;
                zone.add(next.far, EVERYWHERE);
            }
        }
    }
}
