//! The attacker's turn: one move must win.

use super::memory::{Note, Progress};
use super::simulation::Suggestion;
use super::zone::{Win, Zone};
use super::{INFINITE, NO_LIMIT, ProofNumber, ThreatSearch, Verdict, weighted};
use crate::game::{Cell, CellSet};
use crate::limits::Halted;
use crate::params::threats as params;
use crate::search::board::wide::Role::{Attacker, Defender};
use crate::search::board::wide::Threats;
use crate::search::network::exp2;

/// A move whose proof number counts `handicap` times.
#[derive(Clone, Copy)]
struct Move {
    cell: Cell,
    handicap: f32,
    pn: ProofNumber,
    /// Whether it has won in a similar position.
    is_hinted: bool,
}

impl ThreatSearch<'_, '_> {
    /// Searches with the attacker to move, until he wins or the proof number passes `limit`.
    /// `sibling` is the digest of a similar position that is won.
    pub fn attack(
        &mut self,
        limit: ProofNumber,
        sibling: Option<u64>,
    ) -> Result<Verdict<Win>, Halted> {
        self.meter.tick()?;
        let (start, digest) = (self.meter.nodes, self.board.digest);

        // 1. Look the position up, and try a forcing sequence.
        let earlier = match self.memory.note(digest) {
            Some(Note::Open(earlier)) if earlier.pn > limit => {
                return Ok(Verdict::Open(earlier.pn));
            }
            Some(Note::Open(earlier)) => Some(earlier),
            _ => match self.known_win() {
                Some(win) => return Ok(Verdict::Won(win)),
                None => None,
            },
        };

        // 2. List the moves: a forced block, or what simulation and the network suggest.
        let mut moves = match self.board.threats(Defender) {
            Threats::Many => Vec::new(),
            Threats::Either(blocks) => Vec::from(blocks.map(|cell| Move {
                cell,
                handicap: 1.0,
                pn: 0.0,
                is_hinted: false,
            })),
            Threats::One(cell) => {
                return Ok(
                    match self.block(cell, |search| search.defend(limit, false))? {
                        Verdict::Won(win) => Verdict::Won(self.won(win, start)),
                        Verdict::Open(pn) => {
                            self.left_open(digest, Progress { pn, opened: 0 }, start)
                        }
                    },
                );
            }
            Threats::None => {
                let hint = match self.simulate(sibling)? {
                    Suggestion::Won(win) => return Ok(Verdict::Won(win)),
                    Suggestion::Try(cell) => Some(cell),
                    Suggestion::None => None,
                };
                let pn = self.predict(Attacker, CellSet::EMPTY);
                if earlier.is_none() && hint.is_none() && pn > limit {
                    return Ok(self.left_open(digest, Progress { pn, opened: 0 }, start));
                }
                // The table of wins may still hold a win whose note was evicted.
                if let Some(win) = self.recall_win(self.board.stones) {
                    return Ok(Verdict::Won(self.won(win, start)));
                }
                self.promising_moves(pn, hint)
            }
        };

        // 3. Fetch the proof numbers of the moves that earlier visits opened.
        let mut opened = earlier.map_or(0, |earlier| earlier.opened.min(moves.len()));
        for m in &mut moves[..opened] {
            if let Some(win) = self.try_move(m, 0.0)? {
                return Ok(Verdict::Won(self.won(win, start)));
            }
        }

        // 4. Search the move with the smallest proof number, repeatedly. New moves are opened in order.
        loop {
            let (mut best, mut least, mut second) = (0, INFINITE, INFINITE);
            for (rank, m) in moves.iter().enumerate().take(opened + 2) {
                match weighted(m.pn, m.handicap) {
                    pn if pn < least => (best, least, second) = (rank, pn, least),
                    pn => second = second.min(pn),
                }
            }
            if self.is_past(least, limit) {
                let progress = Progress { pn: least, opened };
                return Ok(self.left_open(digest, progress, start));
            }
            let m = &mut moves[best];
            let mut allowed = limit.min(second * params::overshoot()) / m.handicap;
            if best < opened {
                allowed = allowed.max(m.pn);
            }
            opened = opened.max(best + 1);
            if let Some(win) = self.try_move(m, allowed.min(NO_LIMIT))? {
                return Ok(Verdict::Won(self.won(win, start)));
            }
        }
    }

    /// Blocks a four, and searches on. A similar position that lacks the four lacks this block too.
    pub(super) fn block(
        &mut self,
        cell: Cell,
        search: impl FnOnce(&mut Self) -> Result<Verdict<Zone>, Halted>,
    ) -> Result<Verdict<Win>, Halted> {
        let key = self.board.layout.key(Attacker, cell);
        let toggle = |search: &mut Self| {
            (search.idle.last_mut().into_iter()).for_each(|idle| idle.key ^= key);
        };
        toggle(self);
        let verdict = self.after_move(cell, search)?;
        toggle(self);
        Ok(verdict)
    }

    /// The win by a move, if there is one within the limit. If not, the move gets its new proof number.
    fn try_move(&mut self, m: &mut Move, limit: ProofNumber) -> Result<Option<Win>, Halted> {
        let verdict = self.after_move(m.cell, |search| search.defend(limit, m.is_hinted))?;
        if let Verdict::Open(pn) = verdict {
            m.pn = pn;
        }
        Ok(verdict.won())
    }

    /// The best moves by the network's latest prediction. Each starts at the position's proof number.
    fn promising_moves(&self, pn: ProofNumber, hint: Option<Cell>) -> Vec<Move> {
        let mut cells = self.board.distinct_moves();
        cells -= hint.into_iter().collect();
        let mut ranked: Vec<_> = match self.board.stones[Attacker as usize].is_empty() {
            // The network has nothing to go by. The most open cell is the likeliest start.
            true => (cells.cells())
                .map(|cell| {
                    (
                        -params::corner_odds() * self.board.layout.edge_nearness[cell.index()],
                        cell,
                    )
                })
                .collect(),
            false => (self
                .prediction
                .policy()
                .filter(|&(cell, _)| cells.has(cell)))
            .map(|(cell, weight)| (weight, cell))
            .collect(),
        };
        let order = |a: &(f32, Cell), b: &(f32, Cell)| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1));
        if ranked.len() > params::most_moves() {
            ranked.select_nth_unstable_by(params::most_moves(), order);
            ranked.truncate(params::most_moves());
        }
        ranked.retain(|&(_, cell)| !self.board.forbids(Attacker, cell));
        ranked.sort_unstable_by(order);
        let top = ranked.first().map_or(0.0, |&(weight, _)| weight);
        let hinted = hint.map(|cell| Move {
            cell,
            handicap: params::hinted_move_handicap(),
            pn: 0.0,
            is_hinted: true,
        });
        let others = ranked.into_iter().map(|(weight, cell)| Move {
            cell,
            handicap: params::best_move_handicap() * exp2(params::policy_power() * (top - weight)),
            pn: pn / params::best_move_handicap(),
            is_hinted: false,
        });
        hinted.into_iter().chain(others).collect()
    }
}
