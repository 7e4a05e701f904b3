//! Principal variation search, which spends its depth on the moves that the policy likes.
//!
//! None of its pruning is exact. That is why its results are only ever estimates.

use super::board::{Board, Situation};
use super::network::UNIT;
use super::score::{self, Score, WIN};
use super::table::{Bound, Entry, Table};
use crate::game::{Cell, CellSet};
use crate::limits::{Halted, Limits};
use crate::params::estimate::*;

/// A move and how promising it is, as one number that sorts by promise.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rated(i32);

impl Rated {
    #[inline(always)]
    fn new(cell: Cell, logit: i32) -> Rated {
        Rated(logit.clamp(-1 << 20, 1 << 20) << 10 | cell.index() as i32)
    }

    pub fn cell(self) -> Cell {
        Cell::new((self.0 & 0x3ff) as usize)
    }

    pub fn logit(self) -> f32 {
        (self.0 >> 10) as f32 / UNIT
    }
}

pub(super) struct Search<'a> {
    pub board: Board,
    table: &'a mut Table,
    limits: Limits<'a>,
    pub nodes: u64,
    /// For each cell and side, how its move has fared of late, as an addition to the policy.
    history: Vec<[i16; 2]>,
    /// The moves of each node on the path.
    pub moves: Vec<Rated>,
    /// The best line from the node that returned last, backwards, if its window was open.
    pub line: Vec<Cell>,
    /// How many more fours the present search for a win by fours may try.
    fours_left: u32,
}

/// How many plies less a move is searched, for its place in the order and for how many logits it
/// lies behind the policy's favourite.
pub(super) fn reduction(depth: f32, place: usize, gap: f32) -> f32 {
    let depth = depth.max(1.0).sqrt();
    depth * (REDUCTION_BY_PLACE * (place as f32).sqrt() + REDUCTION_BY_GAP * gap)
}

/// Whether a move is too late in the order, or too far behind the favourite, to be searched.
pub(super) fn is_late(depth: f32, place: usize, gap: f32) -> bool {
    place as f32 > LATE_PLACE + LATE_PLACE_PER_PLY * depth
        || gap > LATE_GAP + LATE_GAP_PER_PLY * depth
}

impl<'a> Search<'a> {
    pub fn new(
        board: Board,
        cells: usize,
        table: &'a mut Table,
        limits: Limits<'a>,
        nodes: u64,
    ) -> Self {
        Search {
            board,
            table,
            limits,
            nodes,
            history: vec![[0; 2]; cells],
            moves: Vec::new(),
            line: Vec::new(),
            fours_left: 0,
        }
    }

    /// Plays a move, and counts it as a node.
    fn play(&mut self, cell: Cell) -> Result<(), Halted> {
        let looks = self.nodes.is_multiple_of(NODES_PER_LOOK);
        if self.nodes >= self.limits.last_node || looks && self.limits.expired() {
            return Err(Halted);
        }
        self.nodes += 1;
        self.board.play(cell);
        Ok(())
    }

    /// The score of a move, for the side that makes it. A halt leaves the board as it then is.
    pub fn after(
        &mut self,
        cell: Cell,
        alpha: Score,
        beta: Score,
        depth: f32,
    ) -> Result<Score, Halted> {
        self.play(cell)?;
        let score = -self.search(-beta, -alpha, depth)?;
        self.board.undo();
        if beta - alpha > 1 {
            self.line.push(cell);
        }
        Ok(score)
    }

    /// The same for a move that is expected to be no better than `alpha`: it gets the full depth
    /// and window only once cheaper searches say that it is better.
    pub fn after_later(
        &mut self,
        cell: Cell,
        alpha: Score,
        beta: Score,
        depth: f32,
        reduction: f32,
    ) -> Result<Score, Halted> {
        let mut score = self.after(cell, alpha, alpha + 1, depth - reduction)?;
        if score > alpha && reduction > LEAST_REDUCTION && depth > 0.0 {
            score = self.after(cell, alpha, alpha + 1, depth)?;
        }
        if alpha < score && score < beta {
            score = self.after(cell, alpha, beta, depth)?;
        }
        Ok(score)
    }

    fn search(&mut self, alpha: Score, beta: Score, depth: f32) -> Result<Score, Halted> {
        let (ply, is_pv) = (self.board.ply() as i32, beta - alpha > 1);
        self.line.clear();

        // 1. Threats may decide the game, or leave few moves. A forced move costs no depth.
        let (moves, is_threatened) = match self.board.situation() {
            Situation::Won(plies) => return Ok(WIN - ply - plies),
            Situation::Lost(plies) => return Ok(ply + plies - WIN),
            Situation::Drawn => return Ok(0),
            _ if ply >= MAX_PLY => return Ok(self.evaluate()),
            Situation::Forced(cell) => return self.after(cell, alpha, beta, depth),
            Situation::Either([a, b]) => {
                let (first, line) = (
                    self.after(a, alpha, beta, depth - DEFENCE_COST)?,
                    self.line.clone(),
                );
                if first < beta {
                    let second = self.after(b, alpha.max(first), beta, depth - DEFENCE_COST)?;
                    if second > first {
                        return Ok(second);
                    }
                }
                self.line = line;
                return Ok(first);
            }
            Situation::Threatened(moves) => (moves, true),
            Situation::Free(moves) => (moves, false),
        };
        if alpha >= WIN - ply {
            return Ok(alpha);
        } else if beta <= ply - WIN {
            return Ok(beta);
        }

        // 2. At a leaf the evaluation stands, unless fours win.
        if depth <= 0.0 {
            let evaluation = self.evaluate();
            return match evaluation >= beta {
                true => Ok(evaluation),
                false => Ok(self.win_by_fours()?.unwrap_or(evaluation)),
            };
        }

        // 3. The table may know the position.
        let entry = self.table.get(self.board.key());
        if let (Some(entry), false) = (entry, is_pv) {
            let score = score::delayed(entry.score, ply);
            let is_deep = entry.depth + 0.25 > depth || score::is_decided(score);
            let wrong_bound = if score >= beta {
                Bound::Upper
            } else {
                Bound::Lower
            };
            if is_deep && entry.bound != wrong_bound {
                return Ok(score);
            }
        }

        // 4. An evaluation far outside the window stands too.
        let evaluation = self.evaluate();
        let may_prune = !is_pv && !score::is_decided(beta);
        let margin = |base: f32, per_ply: f32| (base + per_ply * depth) as Score;
        let danger = if is_threatened { THREAT_MARGIN } else { 0.0 };
        if may_prune && evaluation - margin(FUTILITY_MARGIN + danger, FUTILITY_PER_PLY) >= beta {
            return Ok(evaluation);
        }
        if entry.is_none_or(|entry| entry.best.is_none())
            && let Some(win) = self.win_by_fours()?
        {
            return Ok(win);
        }
        if may_prune && evaluation + margin(RAZOR_MARGIN, RAZOR_PER_PLY) <= alpha {
            return Ok(evaluation);
        }

        // 5. Search the moves. The answers to a threat are few, so they cost less depth.
        let known = entry
            .and_then(|entry| entry.best)
            .filter(|&cell| moves.has(cell) && !self.board.forbids(cell));
        let cost = if is_threatened { DEFENCE_COST } else { 1.0 };
        let start = self.moves.len();
        let (score, best) = self.search_moves(moves, known, alpha, beta, depth - cost)?;
        self.moves.truncate(start);

        let bound = match score {
            _ if score >= beta => Bound::Lower,
            _ if score > alpha => Bound::Exact,
            _ => Bound::Upper,
        };
        let entry = Entry {
            best: best.or(known),
            score: score::delayed(score, -ply),
            bound,
            depth,
        };
        self.table.put(self.board.key(), entry);
        Ok(score)
    }

    /// The best score, and its move if that beats `alpha`. The `known` move is tried first.
    fn search_moves(
        &mut self,
        moves: CellSet,
        known: Option<Cell>,
        mut alpha: Score,
        beta: Score,
        depth: f32,
    ) -> Result<(Score, Option<Cell>), Halted> {
        // This stands if every move is forbidden.
        let mut best_score = self.board.ply() as Score + 1 - WIN;
        let (mut best, mut line) = (None, Vec::new());
        let (start, mut next, mut favourite) = (self.moves.len(), self.moves.len(), None);
        for place in 0..MOST_MOVES {
            let (cell, gap) = match known {
                Some(cell) if place == 0 => (cell, 0.0),
                _ => {
                    if favourite.is_none() {
                        self.rate(moves);
                    }
                    let Some(rated) = self.pick(&mut next, &mut favourite, known) else {
                        break;
                    };
                    rated
                }
            };
            // While every move loses, the search goes on looking for a defence.
            if !score::is_loss(best_score) && is_late(depth, place, gap) {
                break;
            }
            let score = match place {
                0 => self.after(cell, alpha, beta, depth)?,
                _ => self.after_later(cell, alpha, beta, depth, reduction(depth, place, gap))?,
            };
            best_score = best_score.max(score);
            if score > alpha {
                (alpha, best) = (score, Some(cell));
                std::mem::swap(&mut line, &mut self.line);
            }
            if score >= beta {
                self.reward(cell, start..next, depth);
                break;
            }
        }
        if best.is_some() {
            self.line = line;
        }
        Ok((best_score, best))
    }

    /// Adds these moves to `self.moves`.
    pub fn rate(&mut self, moves: CellSet) {
        let (side, history, rated) = (self.board.turn() as usize, &self.history, &mut self.moves);
        self.board.policy(moves, |cell, logit| {
            rated.push(Rated::new(
                cell,
                logit + i32::from(history[cell.index()][side]),
            ));
        });
    }

    /// Takes the best of the moves from `next` on, but for the `known` one and forbidden ones. It comes with how far
    /// its logit lies behind the `favourite`'s, which is the first to be taken.
    fn pick(
        &mut self,
        next: &mut usize,
        favourite: &mut Option<f32>,
        known: Option<Cell>,
    ) -> Option<(Cell, f32)> {
        loop {
            let rest = &mut self.moves[*next..];
            let top = Rated(rest.iter().map(|rated| rated.0).max()?);
            rest.swap(0, rest.iter().position(|&rated| rated == top)?);
            *next += 1;
            let gap = *favourite.get_or_insert(top.logit()) - top.logit();
            if Some(top.cell()) != known && !self.board.forbids(top.cell()) {
                return Some((top.cell(), gap));
            }
        }
    }

    /// Raises the history of a move that cut off, and lowers that of the others that were tried.
    fn reward(&mut self, best: Cell, tried: std::ops::Range<usize>, depth: f32) {
        let (side, rate) = (
            self.board.turn() as usize,
            (HISTORY_RATE * (depth + 1.0)).min(0.5),
        );
        let mut pull = |cell: Cell, toward: f32| {
            let history = &mut self.history[cell.index()][side];
            *history += (rate * (toward * UNIT - f32::from(*history))) as i16;
        };
        pull(best, HISTORY_LOGITS);
        let others = self.moves[tried].iter().map(|rated| rated.cell());
        (others.filter(|&cell| cell != best)).for_each(|cell| pull(cell, -HISTORY_LOGITS));
    }

    pub fn evaluate(&mut self) -> Score {
        score::from_logit(self.board.evaluate()[0])
    }

    /// The score of a victory by continuous fours (VCF), if a short search finds one. Neither side
    /// may have a four yet.
    pub fn win_by_fours(&mut self) -> Result<Option<Score>, Halted> {
        if self.board.is_misere() {
            return Ok(None);
        }
        self.fours_left = MOST_FOURS;
        self.try_fours(self.board.fours(self.board.turn()), false)
    }

    fn try_fours(&mut self, fours: CellSet, is_forced: bool) -> Result<Option<Score>, Halted> {
        for cell in fours.cells() {
            let is_idle = !is_forced && !self.board.four_leads_on(cell);
            if self.fours_left == 0 || is_idle || self.board.forbids(cell) {
                continue;
            }
            self.fours_left -= 1;
            self.play(cell)?;
            let win = self.answer_four()?;
            self.board.undo();
            if win.is_some() {
                self.line.push(cell);
                return Ok(win);
            }
        }
        Ok(None)
    }

    /// Blocks the four just made, and lets the attacker go on with the fours that it has prepared.
    fn answer_four(&mut self) -> Result<Option<Score>, Halted> {
        let (attacker, ply) = (!self.board.turn(), self.board.ply() as i32);
        let block = match self.board.situation() {
            Situation::Lost(plies) => return Ok(Some(WIN - ply - plies)),
            Situation::Forced(block) => block,
            _ => return Ok(None),
        };
        let prepared = self.board.last_changed();
        self.play(block)?;
        let (fours, blocks) = (self.board.fours(attacker), self.board.fives(!attacker));
        let win = if !self.board.fives(attacker).is_empty() {
            Some(WIN - ply - 2)
        } else if !blocks.is_empty() {
            self.try_fours(fours & blocks, true)?
        } else if !self.board.double_fours(attacker).is_empty() {
            Some(WIN - ply - 4)
        } else {
            self.try_fours(fours & prepared, false)?
        };
        self.board.undo();
        if win.is_some() {
            self.line.push(block);
        }
        Ok(win)
    }
}
