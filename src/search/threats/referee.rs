//! Small positions for the threat search, and plain minimax to judge them.

use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::game::{Bits, Cell, CellSet, Game, Side};

const MOST_FREE: usize = 13;

/// Plain minimax for any stones, legal or not, on a board of up to 64 cells.
pub struct Referee {
    game: Game,
    attacker: Side,
    pub cells: CellSet,
    known: FxHashMap<([u64; 2], bool), bool>,
}

/// Each line's cells.
fn lines_of(game: &Game) -> Vec<CellSet> {
    let lines = game.lines().map(|line| line.iter().copied().collect());
    lines.collect()
}

impl Referee {
    pub fn new(game: &Game, attacker: Side) -> Referee {
        Referee {
            game: game.clone(),
            attacker,
            cells: game.shape().cells().collect(),
            known: FxHashMap::default(),
        }
    }

    pub fn attacker_wins(&mut self, [ours, theirs]: [CellSet; 2], is_to_move: bool) -> bool {
        let lines = lines_of(&self.game).into_iter().enumerate();
        let open = lines.filter(|(_, line)| !line.meets(ours) || !line.meets(theirs));
        let lines = Vec::from_iter(open.map(|(index, line)| (index, line.0[0])));
        let (side, stones) = (self.attacker, [ours.0[0], theirs.0[0]]);
        match self.has_line(&lines, !side, [stones[1], stones[0]]) {
            // A zone says nothing of a game that is over, and only under caro can it seem to.
            true => self.game.rules().caro,
            false => self.search(&lines, stones, is_to_move),
        }
    }

    fn has_line(&self, lines: &[(usize, u64)], side: Side, [own, other]: [u64; 2]) -> bool {
        let counts = |index| (self.game).flanks_allow(index, side, [&Bits([own]), &Bits([other])]);
        (lines.iter()).any(|&(index, line)| line & !own == 0 && counts(index))
    }

    fn search(&mut self, lines: &[(usize, u64)], stones: [u64; 2], is_to_move: bool) -> bool {
        let (side, [own, other]) = match is_to_move {
            true => (self.attacker, stones),
            false => (!self.attacker, [stones[1], stones[0]]),
        };
        let free = Bits([self.cells.0[0] & !own & !other]);
        if let Some(&known) = self.known.get(&(stones, is_to_move)) {
            return known;
        }
        let with = |cell: Cell| own | 1 << cell.index();
        if free.is_empty()
            || free
                .cells()
                .any(|c| self.has_line(lines, side, [with(c), other]))
        {
            return is_to_move && !free.is_empty();
        }
        let sets = [own, other].map(|word| Bits([word]).resized());
        let can_foul = self.game.rules().can_foul(side);
        let has_good_move = free.cells().any(|cell| match is_to_move {
            _ if can_foul && self.game.foul(sets.each_ref(), cell).is_some() => false,
            true => self.search(lines, [with(cell), other], false),
            false => !self.search(lines, [other, with(cell)], true),
        });
        (self.known).insert((stones, is_to_move), has_good_move == is_to_move);
        has_good_move == is_to_move
    }
}

/// A nearly full board on which a few lines are still lively, and none that counts lacks only one stone.
pub fn lively_stones(game: &Game, attacker: Side, rng: &mut Rng) -> Option<[CellSet; 2]> {
    let (lines, mut stones) = (lines_of(game), [CellSet::EMPTY; 2]);
    let (mut owners, rules) = (vec![None; game.shape().cell_count()], game.rules());
    // Flanks matter where the defender has lines too.
    let (every, fifths) = if rules.has_flanks() { (3, 3) } else { (4, 2) };
    for turn in 0..rng.usize(5..=12) {
        let owner = usize::from(turn % every == every - 1);
        let line = lines[rng.usize(..lines.len())];
        (line.cells()).for_each(|cell| _ = owners[cell.index()].get_or_insert(owner));
    }
    let mut cells: Vec<_> = game.shape().cells().collect();
    rng.shuffle(&mut cells);
    for cell in cells {
        let sides = match owners[cell.index()] {
            Some(side) if rng.usize(..5) < fifths => vec![side],
            Some(_) => vec![],
            None => vec![usize::from(rng.bool()), 0, 1],
        };
        let is_quiet = |&role: &usize| {
            let (own, other, side) = (
                stones[role].with(cell),
                stones[1 - role],
                [attacker, !attacker][role],
            );
            lines
                .iter()
                .enumerate()
                .all(|(index, &line)| match (line - own).len() {
                    _ if line.meets(other) => true,
                    0 if rules.can_foul(side) => false,
                    0 | 1 => !game.flanks_allow(index, side, [&own, &other]),
                    _ => true,
                })
        };
        if let Some(side) = sides.into_iter().find(is_quiet) {
            stones[side].toggle(cell);
        }
    }
    let free = game.shape().cell_count() - (stones[0] | stones[1]).len();
    (free <= MOST_FREE).then_some(stones)
}
