//! Playing by a proof.
//!
//! A proof answers some moves by pretending that others were played, and its leaves are strategies
//! with a memory. So the guide replays the game from a position that the proof holds, and tracks
//! which real cell each of the proof's cells stands for.

use super::check::follow_up::{check_claims, follow_up};
use super::check::shield::{cells_used, set_of, shield_answer, weight_through};
use super::check::step::{Answer, answer, wins_by_force};
use super::check::strategy::{Aim, Claims, Cover, Proof, Shield, Step, Tree};
use crate::game::{Cell, CellSet, Outcome, Position, Symmetry};
use crate::value::Value;

/// What a proof says to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Advice {
    pub aim: Aim,
    /// `None` where any legal move achieves the aim.
    pub cell: Option<Cell>,
}

impl Proof {
    /// Advice for the side to move at the end of a game, given as the position after each move. There
    /// is some if that side has kept to the proof since the game met one of its positions.
    pub fn advise(&self, game: &[Position]) -> Option<Advice> {
        let now = game.last().filter(|now| now.outcome().is_none())?;
        if let Some(cell) = now.winning_cell(now.turn()) {
            return Some(Advice {
                aim: Aim::Win,
                cell: Some(cell),
            });
        }
        let starts = (0..game.len()).filter(|&start| game[start].turn() != now.turn());
        [Aim::Win, Aim::Hold].into_iter().find_map(|aim| {
            let followed = starts
                .clone()
                .find_map(|start| self.follow(&game[start..], aim));
            followed.or_else(|| self.opening_for(now, aim))
        })
    }

    /// What the proof shows for the side that has just moved.
    pub fn aim_after(&self, position: &Position) -> Option<Aim> {
        [Aim::Win, Aim::Hold]
            .into_iter()
            .find(|&aim| self.find(position, aim).is_some())
    }

    /// What the strategies show about a position, if either side's passes through it.
    pub fn value(&self, position: &Position) -> Option<Value> {
        let turn = position.turn();
        if let Some(outcome) = position.outcome() {
            return Some(Value::exact(outcome, 0));
        }
        let mover = self
            .advise_without_history(position)
            .map(|advice| advice.aim);
        match (mover, self.aim_after(position)) {
            (Some(Aim::Win), _) => Some(Value::win_within(turn, position.empty_count())),
            (_, Some(Aim::Win)) => Some(Value::win_within(!turn, position.empty_count())),
            (Some(Aim::Hold), Some(Aim::Hold)) => Some(Value::exact(Outcome::Draw, 0)),
            (Some(Aim::Hold), None) => Some(Value::no_win_for(!turn)),
            (None, Some(Aim::Hold)) => Some(Value::no_win_for(turn)),
            (None, None) => None,
        }
    }

    /// A move that secures what [`Proof::value`] shows: the first of `moves`, where any will do.
    pub fn move_among(&self, position: &Position, moves: &[Cell]) -> Option<Cell> {
        self.advise_without_history(position)?
            .cell
            .or(moves.first().copied())
    }

    /// Advice for a position whose history is not known: any of their stones may have come last.
    pub fn advise_without_history(&self, position: &Position) -> Option<Advice> {
        let (game, them) = (position.game(), !position.turn());
        let before = |last| {
            let stone = |cell| position.stone(cell).filter(|_| cell != last);
            let cells: Vec<_> = game.shape().cells().map(stone).collect();
            Position::from_cells(game, &cells, Some(them)).ok()
        };
        let (ours, theirs) = (position.stones(!them), position.stones(them));
        // Setting up a position costs far more than seeing that the proof does not hold it.
        let is_held = |&last: &Cell| {
            let has_step = |aim| {
                self.find_stones(game, ours, theirs.without(last), aim)
                    .is_some()
            };
            has_step(Aim::Win) || has_step(Aim::Hold)
        };
        let histories = (theirs.cells().filter(is_held))
            .filter_map(before)
            .map(|before| vec![before, position.clone()]);
        let advice = histories
            .chain([vec![position.clone()]])
            .filter_map(|game| self.advise(&game));
        advice.min_by_key(|advice| advice.aim)
    }

    fn opening_for(&self, position: &Position, aim: Aim) -> Option<Advice> {
        let stones = |p: &Position| [p.stones(p.turn()), p.stones(!p.turn())];
        let applies = stones(position) == stones(&self.root)
            && self.suits_colours_of(position)
            && self.duties().contains(&(self.root.turn(), aim));
        self.opening.filter(|_| applies).map(|cell| Advice {
            aim,
            cell: Some(cell),
        })
    }

    /// Replays a game that starts with them to move and ends with us to move.
    fn follow(&self, game: &[Position], aim: Aim) -> Option<Advice> {
        let last_move = |i: usize| (game[i].occupied() - game[i - 1].occupied()).first();
        let identity = Frame(game[0].game().shape().cells().collect());
        let mut plan = self.plan_at(game[0].clone(), identity, aim)?;
        for now in (1..game.len()).step_by(2) {
            let wanted;
            (wanted, plan) = self.respond(plan, aim, last_move(now)?, &game[now])?;
            // A spare move may have taken the cell early, and then this move is spare too.
            let cell = wanted.filter(|&cell| game[now].stone(cell).is_none());
            if now + 1 == game.len() {
                let aim = if matches!(plan, Plan::Forcing(_) | Plan::Threatening(..)) {
                    Aim::Win
                } else {
                    aim
                };
                return Some(Advice { aim, cell });
            } else if cell.is_some_and(|cell| Some(cell) != last_move(now + 1)) {
                break;
            }
        }
        None
    }

    fn plan_at(&self, imagined: Position, frame: Frame, aim: Aim) -> Option<Plan<'_>> {
        let (step, map) = self.find(&imagined, aim)?;
        let turned = frame.mapped(map);
        let image = || {
            let stone = |cell| imagined.stone(map.undo(cell));
            let cells: Vec<_> = imagined.game().shape().cells().map(stone).collect();
            Position::from_cells(imagined.game(), &cells, Some(imagined.turn())).ok()
        };
        let following_up = |claims: &Claims| {
            let spare = check_claims(&image()?, aim, claims).ok()?;
            let pairs = claims
                .pairs
                .iter()
                .map(|pair| turned.real_set(set_of(pair)));
            Some(Plan::FollowingUp {
                claimed: turned.real_set(claims.cells),
                spare: turned.real_set(spare),
                pairs: pairs.collect(),
            })
        };
        Some(match step {
            Step::Answers { .. } => Plan::Answering(self, image()?, step, turned),
            Step::Covered(cover) => Plan::Guarding(self.guards(cover, &turned)?),
            Step::FollowUp => following_up(&follow_up(&image()?, aim)?)?,
            Step::Claimed(claims) => following_up(claims)?,
            Step::Dead => Plan::Guarding(Vec::new()),
            Step::Elsewhere(part) => self.part(*part)?.plan_at(imagined, frame, aim)?,
        })
    }

    fn guards(&self, cover: &Cover, frame: &Frame) -> Option<Vec<Guard<'_>>> {
        let pairs = cover
            .pairs
            .iter()
            .map(|pair| Some(Guard::Pair(pair.map(|cell| frame.real(cell)))));
        let shield = |&index: &u32| {
            Some(Guard::Shield(
                self,
                self.shields.get(index as usize)?,
                frame.clone(),
            ))
        };
        pairs.chain(cover.shields.iter().map(shield)).collect()
    }

    /// Our answer to their move, which led to `now`, and the plan after it.
    fn respond<'a>(
        &'a self,
        plan: Plan<'a>,
        aim: Aim,
        theirs: Cell,
        now: &Position,
    ) -> Option<(Option<Cell>, Plan<'a>)> {
        match plan {
            Plan::Answering(proof, mut imagined, step, mut frame) => {
                let cell = frame.imagined(theirs)?;
                if let Some(tree) = proof.tree_against(&imagined, step, cell) {
                    return self.respond(Plan::Threatening(tree, frame), aim, theirs, now);
                }
                let (stand_in, answer) = answer(&imagined, aim, step, cell)?;
                frame.0.swap(cell.index(), stand_in.index());
                imagined.play(stand_in).ok()?;
                match answer {
                    Answer::Finish => None,
                    Answer::Sequence(cells) => {
                        let rest = cells.iter().map(|&cell| frame.real(cell)).collect();
                        self.respond(Plan::Forcing(rest), aim, theirs, now)
                    }
                    Answer::Move(ours) => {
                        let real = frame.real(ours);
                        imagined.play(ours).ok()?;
                        let plan = match imagined.outcome() {
                            Some(_) => Plan::Guarding(Vec::new()),
                            None => proof.plan_at(imagined, frame, aim)?,
                        };
                        Some((Some(real), plan))
                    }
                }
            }
            // They may have played something else than the block, and we may have let that pass.
            Plan::Forcing(mut rest) => wins_by_force(now.clone(), &rest)
                .then(|| (Some(rest.remove(0)), Plan::Forcing(rest))),
            Plan::Threatening(tree, ref frame) => {
                let stones =
                    |side| (now.stones(side).cells()).filter_map(|cell| frame.imagined(cell));
                let [ours, theirs]: [CellSet; 2] =
                    [now.turn(), !now.turn()].map(|side| stones(side).collect());
                let mut found = None;
                let walked = tree.walk(now.game(), now.turn(), &mut |stones, cell, zone| {
                    if stones[0] == ours && zone.bears(stones[1], theirs) {
                        found.get_or_insert(frame.real(cell));
                    }
                });
                Some((Some(walked.ok().and(found)?), plan))
            }
            Plan::Guarding(mut guards) => {
                let cell = self.guard(&mut guards, theirs, now)?;
                Some((cell, Plan::Guarding(guards)))
            }
            Plan::FollowingUp {
                claimed,
                spare,
                ref pairs,
            } => {
                let pair = pairs.iter().find(|pair| pair.has(theirs));
                let first_among = |cells: CellSet| now.moves().find(|&cell| cells.has(cell));
                let cell = [claimed, pair.copied().unwrap_or_default(), spare]
                    .into_iter()
                    .find_map(first_among);
                Some((cell, plan))
            }
        }
    }

    fn tree_against(&self, position: &Position, step: &Step, cell: Cell) -> Option<&Tree> {
        let Step::Answers { trees, .. } = step else {
            return None;
        };
        trees.iter().find_map(|&index| {
            let (tree, answered) = self.tree_for(index, position, CellSet::of(cell)).ok()?;
            answered.has(cell).then_some(tree)
        })
    }

    /// Answers within the guard that their move touches. Any move will do if it touches none.
    fn guard<'a>(
        &'a self,
        guards: &mut Vec<Guard<'a>>,
        theirs: Cell,
        now: &Position,
    ) -> Option<Option<Cell>> {
        let Some(touched) = guards.iter().position(|guard| guard.cells().has(theirs)) else {
            return Some(None);
        };
        match guards.swap_remove(touched) {
            Guard::Pair([a, b]) => Some(Some(if a == theirs { b } else { a })),
            Guard::Shield(proof, shield, frame) if shield.replies.is_empty() => {
                let sets = shield.sets().into_iter().map(|set| frame.real_set(set));
                let live = sets.filter(|set| !set.meets(now.stones(now.turn())));
                let needs: Vec<_> = live.map(|set| set - now.occupied()).collect();
                let free = frame.real_set(shield.zone()) - now.occupied();
                guards.push(Guard::Shield(proof, shield, frame));
                Some(
                    free.cells()
                        .max_by_key(|&cell| weight_through(cell, &needs)),
                )
            }
            Guard::Shield(proof, shield, frame) => {
                let (cell, used) = (frame.imagined(theirs)?, cells_used(proof, shield).ok()?);
                let (map, stand_in, reply) =
                    shield_answer(now.game(), &shield.sets(), shield.zone(), &used, cell)?;
                let mut frame = frame.mapped(map);
                frame.0.swap(map.apply(cell).index(), stand_in.index());
                let (ours, cover) = &shield.replies[reply];
                guards.extend(proof.guards(cover, &frame)?);
                Some(Some(frame.real(*ours)))
            }
        }
    }
}

/// How we meet their next move.
enum Plan<'a> {
    /// By a step of this proof or part, whose own position this is.
    Answering(&'a Proof, Position, &'a Step, Frame),
    /// By the next of these threats, which are real cells.
    Forcing(Vec<Cell>),
    /// By any position of this tree whose zone bears their stones.
    Threatening(&'a Tree, Frame),
    Guarding(Vec<Guard<'a>>),
    /// By a claimed cell, else the other of a pair, else any that is spare. All are real cells.
    FollowingUp {
        claimed: CellSet,
        spare: CellSet,
        pairs: Vec<CellSet>,
    },
}

enum Guard<'a> {
    /// Real cells.
    Pair([Cell; 2]),
    Shield(&'a Proof, &'a Shield, Frame),
}

impl Guard<'_> {
    fn cells(&self) -> CellSet {
        match self {
            Guard::Pair(pair) => set_of(pair),
            Guard::Shield(_, shield, frame) => frame.real_set(shield.zone()),
        }
    }
}

/// The real cell for each of the proof's.
#[derive(Clone)]
struct Frame(Vec<Cell>);

impl Frame {
    fn real(&self, cell: Cell) -> Cell {
        self.0[cell.index()]
    }

    fn real_set(&self, set: CellSet) -> CellSet {
        set.cells().map(|cell| self.real(cell)).collect()
    }

    fn imagined(&self, real: Cell) -> Option<Cell> {
        self.0.iter().position(|&cell| cell == real).map(Cell::new)
    }

    /// The frame once the imagined board has been turned by `map`.
    fn mapped(&self, map: &Symmetry) -> Frame {
        Frame(
            (0..self.0.len())
                .map(|index| self.real(map.undo(Cell::new(index))))
                .collect(),
        )
    }
}
