//! The check of the root and of each step.
//!
//! Every step is checked against the rules and the steps that it leads to. Those have more stones,
//! so the argument cannot go in a circle. Shields are checked in [`shield`](super::shield),
//! trees in [`tree`](super::tree), and following up in
//! [`follow_up`](super::follow_up).

use super::follow_up::{check_claims, follow_up};
use super::shield::{check_cover, set_of};
use super::strategy::{Aim, Proof, Situation, Step, Token, Tree};
use crate::game::{Cell, CellSet, Game, Position, Rules, Side, Symmetry};

/// Why a proof is false.
pub(in crate::proof) type Fault = String;

/// The arguments that a game's rules allow. Every rule is named here, so a new one does not compile
/// until each argument is decided for it.
pub(in crate::proof) struct Allowed {
    /// Threats can be played at once, and are good for their maker.
    pub trees: bool,
    /// Every win is a line, and any empty cell may be taken to stop one.
    pub covers: bool,
    /// Besides, a stone matters only to the lines through it.
    stand_ins: bool,
    /// A threat has one block.
    sequences: bool,
    following_up: bool,
}

impl Allowed {
    pub fn by(rules: Rules) -> Allowed {
        // A torus only changes which lines there are.
        let Rules {
            caro,
            exact,
            gravity,
            misere,
            renju,
            torus: _,
        } = rules;
        let flanks = caro || exact || renju;
        Allowed {
            trees: !gravity && !misere,
            covers: !gravity && !misere && !renju,
            stand_ins: !gravity && !misere && !flanks,
            sequences: !flanks,
            following_up: gravity && !misere && !flanks,
        }
    }
}

/// What we do about one of their moves.
pub(in crate::proof) enum Answer<'a> {
    /// The game is over, or we can complete a line.
    Finish,
    Move(Cell),
    Sequence(&'a [Cell]),
}

impl Proof {
    /// Checks that the strategies start at the root.
    pub(in crate::proof) fn check_root(&self) -> Result<(), Fault> {
        let mut unused_opening = self.opening;
        for (us, aim) in self.duties() {
            if self.root.outcome().is_none() && self.root.turn() == us {
                let opening = unused_opening.take().ok_or("the first move is missing")?;
                self.check_move(&self.root, opening, aim)?;
            } else if !self.vouches_for(&self.root, us, aim) {
                return Err(format!("nothing shows that {us} achieves the claim"));
            }
        }
        match unused_opening {
            Some(_) => Err("it has a first move for a side with nothing to prove".into()),
            None => Ok(()),
        }
    }

    /// Checks one step, in a position in which they are to move.
    pub(in crate::proof) fn check_step(
        &self,
        position: &Position,
        aim: Aim,
        step: &Step,
    ) -> Result<(), Fault> {
        let (rules, them) = (position.game().rules(), position.turn());
        let require = |holds: bool, fault: &str| holds.then_some(()).ok_or_else(|| fault.into());
        require(position.outcome().is_none(), "the game is already over")?;
        match step {
            Step::Answers {
                moves,
                sequences,
                trees,
            } => {
                // A tree sees their lines only after our first move, which under caro may close one.
                require(
                    position.winning_cell(them).is_none(),
                    "they complete a line first",
                )?;
                require(
                    sequences.is_empty() || Allowed::by(rules).sequences,
                    "a forcing sequence needs a game without flanks",
                )?;
                let name = |cell| position.game().shape().cell_name(cell);
                // Every listed reply must be good, even one that no move needs: play may use it.
                for &[theirs, ours] in moves {
                    let next = position.after(theirs).map_err(|error| error.to_string());
                    (next.and_then(|next| self.check_move(&next, ours, aim)))
                        .map_err(|fault| format!("after {}, {fault}", name(theirs)))?;
                }
                let mut unused: Vec<&[Cell]> = sequences.iter().map(Vec::as_slice).collect();
                for cell in self.left_by(trees, position)?.cells() {
                    match answer(position, aim, step, cell) {
                        None => return Err(format!("the move {} has no answer", name(cell))),
                        Some((_, Answer::Sequence(used))) => unused.retain(|&other| other != used),
                        Some(_) => {}
                    }
                }
                require(
                    unused.iter().all(|sequence| ever_wins(position, sequence)),
                    "a forcing sequence wins after no move",
                )
            }
            Step::Elsewhere(_) => Err("the part that should have this position is missing".into()),
            Step::FollowUp | Step::Claimed(_) if !Allowed::by(rules).following_up => {
                Err("following up needs gravity, and no other rule but a torus".into())
            }
            Step::FollowUp => require(
                follow_up(position, aim).is_some(),
                "following up falls short",
            ),
            Step::Claimed(claims) => check_claims(position, aim, claims).map(drop),
            _ if aim == Aim::Win => Err("stopping their lines does not win".into()),
            Step::Dead => {
                let owner = if rules.misere { !them } else { them };
                require(
                    !rules.can_foul(!them),
                    "we may be left with only forbidden moves",
                )?;
                require(
                    needs(position, owner).is_empty(),
                    "a losing line is still open",
                )
            }
            Step::Covered(cover) => {
                require(
                    Allowed::by(rules).covers,
                    "a cover needs a game without gravity, misère or renju",
                )?;
                let free = position.moves().collect();
                check_cover(self, cover, free, &needs(position, them)).map(drop)
            }
        }
    }

    /// Their moves that none of these trees answers.
    fn left_by(&self, trees: &[u32], position: &Position) -> Result<CellSet, Fault> {
        trees
            .iter()
            .try_fold(position.moves().collect(), |open, &index| {
                Ok(open - self.tree_for(index, position, open)?.1)
            })
    }

    /// A tree, and which of these `moves` of theirs it answers.
    pub(in crate::proof) fn tree_for(
        &self,
        index: u32,
        position: &Position,
        moves: CellSet,
    ) -> Result<(&Tree, CellSet), Fault> {
        let tree = self.trees.get(index as usize).ok_or("a tree is missing")?;
        let stones = [!position.turn(), position.turn()].map(|side| position.stones(side));
        Ok((
            tree,
            tree.answers(position.game(), !position.turn(), stones, moves)?,
        ))
    }

    fn check_move(&self, position: &Position, cell: Cell, aim: Aim) -> Result<(), Fault> {
        let name = || position.game().shape().cell_name(cell);
        let next = position.after(cell).map_err(|error| error.to_string())?;
        match self.vouches_for(&next, position.turn(), aim) {
            true => Ok(()),
            false => Err(format!("nothing shows that the answer {} is good", name())),
        }
    }

    /// Whether a position with them to move is a good ending, or has a step.
    fn vouches_for(&self, position: &Position, us: Side, aim: Aim) -> bool {
        match position.outcome() {
            Some(outcome) => aim.is_met(us, outcome),
            None => self.find(position, aim).is_some(),
        }
    }

    /// The step for a position with them to move, and the map that takes the position to its own.
    pub(in crate::proof) fn find<'a>(
        &self,
        position: &'a Position,
        aim: Aim,
    ) -> Option<(&Step, &'a Symmetry)> {
        let stones = |side| position.stones(side);
        let them = position.turn();
        let found = self.find_stones(position.game(), stones(!them), stones(them), aim);
        found.filter(|_| self.suits_colours_of(position))
    }

    /// Whether what the proof says of some stones holds for a position with them. Under renju the
    /// same side must be to move as would be after the root.
    pub(in crate::proof) fn suits_colours_of(&self, position: &Position) -> bool {
        let is_even = (position.stone_count() + self.root.stone_count()).is_multiple_of(2);
        !position.game().rules().renju || is_even == (position.turn() == self.root.turn())
    }

    pub(in crate::proof) fn find_stones<'a>(
        &self,
        game: &'a Game,
        ours: CellSet,
        theirs: CellSet,
        aim: Aim,
    ) -> Option<(&Step, &'a Symmetry)> {
        game.symmetries().iter().find_map(|map| {
            let (ours, theirs) = (map.apply_to_set(ours), map.apply_to_set(theirs));
            Some((self.steps.get(&Situation { aim, ours, theirs })?, map))
        })
    }
}

/// The answer to their move, and the move that it is really for: the same one or a *stand-in*.
///
/// If every line of either side through their cell also passes through another, we may pretend that
/// they played that other, and exchange the two cells from then on. A line that they complete, they
/// then complete in the pretended game too; and one that we complete there avoids both cells.
pub(in crate::proof) fn answer<'a>(
    position: &Position,
    aim: Aim,
    step: &'a Step,
    cell: Cell,
) -> Option<(Cell, Answer<'a>)> {
    let direct = |cell| Some((cell, direct_answer(position, aim, step, cell)?));
    direct(cell).or_else(|| {
        let rules = position.game().rules();
        let lines = [needs(position, Side::X), needs(position, Side::O)].concat();
        let free = position
            .moves()
            .filter(|_| Allowed::by(rules).stand_ins)
            .collect();
        stand_ins(cell, free, &lines).cells().find_map(direct)
    })
}

fn direct_answer<'a>(
    position: &Position,
    aim: Aim,
    step: &'a Step,
    cell: Cell,
) -> Option<Answer<'a>> {
    let Step::Answers {
        moves, sequences, ..
    } = step
    else {
        return None;
    };
    let next = position.after(cell).ok()?;
    if let Some(outcome) = next.outcome() {
        aim.is_met(next.turn(), outcome).then_some(Answer::Finish)
    } else if next.winning_cell(next.turn()).is_some() {
        Some(Answer::Finish)
    } else if let Some(&[_, ours]) = moves.iter().find(|[theirs, _]| *theirs == cell) {
        Some(Answer::Move(ours))
    } else {
        let sequence = sequences
            .iter()
            .find(|sequence| wins_by_force(next.clone(), sequence))?;
        Some(Answer::Sequence(sequence))
    }
}

/// Whether a forcing sequence wins after some move of theirs, or after a pass.
fn ever_wins(position: &Position, sequence: &[Cell]) -> bool {
    let wins_after = |cell| (position.after(cell)).is_ok_and(|next| wins_by_force(next, sequence));
    let stones = [!position.turn(), position.turn()].map(|side| position.stones(side));
    let after_a_pass = Tree::new(stones, sequence.iter().copied().map(Token::of).collect());
    position.moves().any(wins_after) || after_a_pass.zone(position.game(), !position.turn()).is_ok()
}

/// Whether the side to move wins by making these threats in turn. The other side must have no line
/// of its own to complete, so that it has to block each.
pub(in crate::proof) fn wins_by_force(mut position: Position, sequence: &[Cell]) -> bool {
    let us = position.turn();
    for &cell in sequence {
        if position.play(cell).is_err() || position.winning_cell(!us).is_some() {
            return false;
        }
        let Some(block) = position.winning_cell(us) else {
            return false;
        };
        if position.play(block).is_err() {
            return false;
        } else if position.winning_cell(us).is_some() {
            return true;
        }
    }
    false
}

/// For each line that `side` can still complete in the moves that it has left, the cells it needs.
pub(in crate::proof) fn needs(position: &Position, side: Side) -> Vec<CellSet> {
    let moves = (position.empty_count() + usize::from(position.turn() == side)) / 2;
    let lines = position.game().lines().map(set_of).enumerate();
    let open = lines.filter(|(index, line)| {
        !line.meets(position.stones(!side)) && position.flanks_allow(*index, side)
    });
    open.map(|(_, line)| line - position.stones(side))
        .filter(|need| need.len() <= moves)
        .collect()
}

/// The `free` cells that lie in every set that `cell` does.
pub(in crate::proof) fn stand_ins(cell: Cell, free: CellSet, sets: &[CellSet]) -> CellSet {
    sets.iter()
        .filter(|set| set.has(cell))
        .fold(free, |common, &set| common & set)
}

impl Situation {
    /// The position, with `us` as the side that has just moved.
    pub(in crate::proof) fn position(&self, game: &Game, us: Side) -> Result<Position, Fault> {
        let stone = |cell| match (self.ours.has(cell), self.theirs.has(cell)) {
            (true, _) => Some(us),
            (_, theirs) => theirs.then_some(!us),
        };
        let cells: Vec<_> = game.shape().cells().map(stone).collect();
        Position::from_cells(game, &cells, Some(!us)).map_err(|error| error.to_string())
    }
}
