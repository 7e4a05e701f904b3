//! The check of trees of threats, which win against more stones than they were made for.
//!
//! A tree claims nothing but its moves. The checker works out its *zone*, two sets of cells, such that
//! the tree wins whenever we have the tree's stones, and they have theirs but for *missing* ones, none in
//! `near`, and with *extra* ones: at most two, none in `near`, and at most one in `far`. The game must
//! not be over.
//!
//! The argument goes from the leaves up, and every line of it is a line of [`Walk`]:
//!
//! - Our moves and the cells that we threaten are near, so no extra stone is on them. So are the empty
//!   flanks that could close a threat under caro. A missing stone gives them no new way to stop one.
//! - Whenever they are to move, each of their lines needs two more stones, even with the extra ones:
//!   a line that needs two is near, and one that needs three is far. One that needs fewer is stopped
//!   by its flanks, and their stones on those are near. So they never complete a line.
//! - Under renju, the cells that make a move of theirs forbidden, or one of ours allowed, are near.
//! - A move that has a branch of its own leaves the extra stones as they are, or takes one's place.
//! - Any other move is one more extra stone for a *general* branch, outside what is near there. We
//!   pretend that they made that branch's move too, whose stone is then missing. So only one stone
//!   may be extra before it, and that must not be far there.
//! - A move on the cell of a missing stone is a pass. Any branch whose own stone may be missing
//!   serves, and if there is none then all is near.

use rustc_hash::FxHashMap;

use super::shield::set_of;
use super::step::{Allowed, Fault};
use super::strategy::{Token, Tree};
use crate::game::{Bits, Cell, CellSet, Game, Side};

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

    /// Whether a win against their `own` stones in the tree holds against their `real` ones.
    pub(in crate::proof) fn bears(&self, own: CellSet, real: CellSet) -> bool {
        let (extra, missing) = (real - own, own - real);
        extra.len() <= 2 && !(extra | missing).meets(self.near) && (extra & self.far).len() <= 1
    }
}

/// Is shown each position of a tree in which we move: our stones, theirs, our move and the zone.
type Visit<'a> = &'a mut dyn FnMut([CellSet; 2], Cell, &Zone);

impl Tree {
    /// The zone, if the tree wins for this side. Only renju tells the sides apart.
    pub(in crate::proof) fn zone(&self, game: &Game, us: Side) -> Result<Zone, Fault> {
        let walk = || self.walk(game, us, &mut |_, _, _| {});
        match self.checked.get_or_init(|| (us, walk())) {
            (side, zone) if *side == us || !game.rules().renju => zone.clone(),
            _ => walk(),
        }
    }

    /// Which of these `moves` of theirs the tree answers, given our stones and theirs.
    pub(crate) fn answers(
        &self,
        game: &Game,
        us: Side,
        [ours, theirs]: [CellSet; 2],
        moves: CellSet,
    ) -> Result<CellSet, Fault> {
        let (zone, extra) = (self.zone(game, us)?, theirs - self.theirs);
        let is_borne = |cell: &Cell| zone.bears(self.theirs, theirs.with(*cell));
        let own = (moves & self.theirs).cells().filter(is_borne).collect();
        Ok(match extra.len() {
            _ if ours != self.ours => CellSet::EMPTY,
            _ if !zone.bears(self.theirs, theirs) => own,
            0 | 1 if !extra.meets(zone.far) => own | (moves - zone.near),
            1 => own | (moves - zone.far),
            _ => own,
        })
    }

    /// Whether the tree wins for this side against these stones.
    #[cfg(test)]
    pub fn bears(&self, game: &Game, us: Side, theirs: CellSet) -> bool {
        (self.zone(game, us)).is_ok_and(|zone| zone.bears(self.theirs, theirs))
    }

    pub(crate) fn walk(&self, game: &Game, us: Side, visit: Visit) -> Result<Zone, Fault> {
        if !Allowed::by(game.rules()).trees {
            return Err("a tree needs a game without gravity or misère".into());
        } else if self.tokens.len() > 2 * Tree::LONGEST {
            return Err("a tree is too long".into());
        }
        let mut walk = Walk {
            game,
            us,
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
    us: Side,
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
                zone.add(self.allowing(cell)?.with(cell), CellSet::EMPTY);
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

    /// The cells on which it depends that our move is allowed.
    fn allowing(&self, cell: Cell) -> Result<CellSet, Fault> {
        if !self.game.rules().can_foul(self.us) {
            return Ok(CellSet::EMPTY);
        }
        let [ours, theirs] = self.stones;
        let ruling = self.game.ruling([&ours, &theirs], cell);
        // Unless later moves are judged, more stones of theirs forbid nothing.
        let against_none = self.game.ruling([&ours, &CellSet::EMPTY], cell);
        match ruling.foul {
            Some(foul) => Err(format!("a tree makes {foul}")),
            None if against_none.foul.is_none() && !against_none.looks_ahead => Ok(CellSet::EMPTY),
            None if ruling.looks_ahead => Ok(ruling.read - ours),
            None => Ok(ruling.read & theirs),
        }
    }

    /// If a move of theirs is forbidden, the cells on which that depends.
    fn forbidding(&self, cell: Cell) -> Option<CellSet> {
        let [ours, theirs] = &self.stones;
        let can_foul = self.game.rules().can_foul(!self.us);
        let ruling = can_foul.then(|| self.game.ruling([theirs, ours], cell))?;
        ruling.foul.map(|_| ruling.read - *ours)
    }

    fn their_turn(&mut self) -> Result<Zone, Fault> {
        let (game, free, [ours, theirs]) = (self.game, self.free(), self.stones);
        // The moves that stop all our threats, if we have any.
        let (mut zone, mut blocks) = (Zone::default(), None);
        for (line, &counts) in self.counts.iter().enumerate() {
            let cells = || set_of(game.line(line)) & free;
            match (counts, game.k() - usize::from(counts[US] + counts[THEM])) {
                ([0, _], 0 | 1) if game.flanks_allow(line, !self.us, [&theirs, &ours]) => {
                    return Err("they complete a line first".into());
                }
                ([0, _], 0 | 1) => {
                    let flanks: CellSet = game.flanks(line).into_iter().flatten().collect();
                    zone.add(flanks & theirs, CellSet::EMPTY);
                }
                ([0, _], 2) => zone.add(cells(), CellSet::EMPTY),
                ([0, _], 3) => zone.add(CellSet::EMPTY, cells()),
                _ => {}
            }
            let is_short = counts[THEM] == 0 && usize::from(counts[US]) + 1 == game.k();
            if is_short && game.flanks_allow(line, self.us, [&ours, &theirs]) {
                let flanks = game.closable_flanks(line, &ours).into_iter().flatten();
                zone.add(
                    cells() | (flanks.collect::<CellSet>() & free),
                    CellSet::EMPTY,
                );
                let closing = game.closing_flank(line, [&ours, &theirs]);
                *blocks.get_or_insert(free) &= cells() | closing.into_iter().collect();
            }
        }
        match blocks {
            Some(blocks) => self.blocks(blocks, &mut zone)?,
            None if free.is_empty() => return Err("the board fills up".into()),
            None => self.branches(free, &mut zone)?,
        }
        Ok(zone)
    }

    /// Checks our turn after each block that is allowed, and adds what those need to the zone.
    fn blocks(&mut self, blocks: CellSet, zone: &mut Zone) -> Result<(), Fault> {
        for block in blocks.cells() {
            match self.forbidding(block) {
                Some(cells) => zone.add(cells, CellSet::EMPTY),
                None => {
                    let next = self.after(THEM, block)?;
                    zone.add(next.near, next.far);
                }
            }
        }
        Ok(())
    }

    /// Checks that every `open` move has a branch or is forbidden, and adds what those need to the zone.
    fn branches(&mut self, mut open: CellSet, zone: &mut Zone) -> Result<(), Fault> {
        let mut answers_a_pass = false;
        loop {
            let (next, reply, is_general) = match self.tokens.next() {
                Some(Token::Pass) => (self.our_turn()?, CellSet::EMPTY, true),
                Some(&Token::Reply { cell, is_general }) => {
                    (self.after(THEM, cell)?, CellSet::of(cell), is_general)
                }
                Some(Token::End) => break,
                _ => return Err(MALFORMED.into()),
            };
            let needs_reply = reply.meets(next.near);
            answers_a_pass |= !needs_reply;
            open -= reply;
            zone.add(next.near, next.far);
            if is_general && !needs_reply {
                open &= next.near;
                zone.add(next.far, EVERYWHERE);
            }
        }
        for cell in open.cells() {
            let cells = (self.forbidding(cell)).ok_or("a move inside a tree has no answer")?;
            zone.add(cells, CellSet::EMPTY);
        }
        if !answers_a_pass {
            zone.add(EVERYWHERE, EVERYWHERE);
        }
        Ok(())
    }
}
