//! Pairing strategies.
//!
//! A *pairing* is a set of disjoint pairs of free cells such that each of the attacker's live lines
//! holds both cells of some pair. One pair may serve several lines.
//!
//! **Claim:** an attacker who faces a pairing cannot win, even moving first: whenever he takes one
//! cell of a pair, the defender takes the other. The defender must be free to take any cell, so
//! this fails under gravity.
//!
//! Under misère the pairing is of the defender's own lines, and he takes one cell of each pair. The
//! other cells are paired anyhow. If one is left over and the attacker takes it, the defender opens
//! any pair, and another whenever the attacker closes that one. The attacker moves last then, so the
//! defender never has to close a pair himself.
//!
//! Where lines share pairs the search for one is greedy, so finding none proves nothing. After a near
//! miss it starts again with the lines that were left over, which finds more pairings than backtracking
//! does. Elsewhere it is a [matching](super::matching).

use super::defence::Defence;
use super::matching::Matching;
use crate::game::{Bits, Cell};
use crate::params::breaker as params;
use crate::search::board::Board;
use crate::search::board::lanes::Lanes;
use crate::search::cache::{Cached, Key};
use crate::search::worker::Caches;

/// A cached pairing has a byte for each cell. The few that do not fit are found again.
pub(crate) const PAIRING_WORDS: usize = 6;

/// A search for a pairing.
#[derive(Default)]
pub(crate) struct Pairing {
    /// The pairs of the last pairing found.
    pub pairs: Vec<[Cell; 2]>,
    /// The pairs tried by the last search.
    pub steps: u64,
    matching: Matching,
}

impl Pairing {
    /// Looks for a pairing against the side to move.
    #[inline(never)]
    pub fn find<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        board: &Board<S, C, L>,
    ) -> Defence<C> {
        board.geometry.lanes.enabled(
            #[inline(always)]
            || {
                self.steps = 0;
                if !board.geometry.techniques.pairing || !board.my_lines_within(1).is_empty() {
                    return Defence::HOPELESS;
                } else if !board.geometry.lines_share_pairs {
                    self.pairs.clear();
                    let outcome = self.matching.find(board, &mut self.pairs);
                    self.steps = self.pairs.len() as u64;
                    return match outcome {
                        Ok(()) => self.defence(),
                        Err(lacking) => {
                            Defence::Short(lacking.min(params::most_left_over()) as u32)
                        }
                    };
                }
                let (mut latest, mut earlier, mut shortfall) = (Bits::EMPTY, Bits::EMPTY, u32::MAX);
                for _ in 0..params::pairing_attempts() {
                    latest = self.attempt(*board, latest, earlier);
                    earlier |= latest;
                    shortfall = shortfall.min(latest.len() as u32);
                    if shortfall == 0 {
                        return self.defence();
                    } else if shortfall > 1 {
                        break;
                    }
                }
                Defence::Short(shortfall)
            },
        )
    }

    #[inline(always)]
    fn defence<const C: usize>(&self) -> Defence<C> {
        Defence::Found(self.pairs.as_flattened().iter().copied().collect())
    }

    /// Pairs the lines one by one, the hardest first, and returns those that it had to leave over.
    /// `latest` are those that the last attempt left over, and `earlier` those that any did.
    #[inline(always)]
    fn attempt<S: Lanes, const C: usize, const L: usize>(
        &mut self,
        mut board: Board<S, C, L>,
        latest: Bits<L>,
        earlier: Bits<L>,
    ) -> Bits<L> {
        self.pairs.clear();
        let mut left_over = Bits::EMPTY;
        loop {
            let by_gap @ [two, three, four] = [
                board.my_lines_with_gap(2),
                board.my_lines_with_gap(3),
                board.my_lines_with_gap(4),
            ];
            let all = board.my_lines;
            let by_urgency = [
                two,
                latest & all,
                earlier & three,
                earlier & all,
                three,
                four,
                all,
            ];
            let Some(line) = by_urgency
                .into_iter()
                .find_map(|lines| lines.indices().next())
            else {
                return left_over;
            };
            self.steps += 1;
            match board.best_pair(line, by_gap) {
                Some(pair) => {
                    self.pairs.push(pair);
                    board = board.paired(pair);
                }
                None => {
                    left_over.insert_index(line);
                    board.my_lines -= left_over;
                    if left_over.len() == params::most_left_over() {
                        return left_over;
                    }
                }
            }
        }
    }
}

impl<S: Lanes, const C: usize, const L: usize> Board<'_, S, C, L> {
    /// What is left for me once the defender has paired two cells. Either may fall to me, so both
    /// count as mine on the lines that the pair does not stop.
    #[inline(always)]
    pub fn paired(mut self, [a, b]: [Cell; 2]) -> Self {
        self.my_lines -= self.lines_through(a) & self.lines_through(b);
        self.take(a);
        self.take(b);
        self
    }

    /// The pair in a line that stops many lines and takes a cell from few others. It must leave
    /// every other line two cells.
    #[inline(always)]
    fn best_pair(&self, line: usize, [two, three, four]: [Bits<L>; 3]) -> Option<[Cell; 2]> {
        let mut cells = [Cell::default(); params::CELLS_CONSIDERED];
        let mut best = (i32::MIN, None);
        for (count, b) in self
            .free_cells_of(line)
            .cells()
            .take(params::CELLS_CONSIDERED)
            .enumerate()
        {
            cells[count] = b;
            let through_b = self.lines_through(b) & self.my_lines;
            for &a in &cells[..count] {
                let through_a = self.lines_through(a) & self.my_lines;
                let stopped = through_a & through_b;
                let touched = (through_a | through_b) - stopped;
                let harm = touched.len()
                    + params::harm_to_a_gap_of_three() * (touched & three).len()
                    + params::harm_to_a_gap_of_four() * (touched & four).len();
                let merit = params::merit_of_a_stopped_line() * stopped.len() as i32 - harm as i32;
                if !touched.meets(two) && merit > best.0 {
                    best = (merit, Some([a, b]));
                }
            }
        }
        best.1
    }
}

impl<const C: usize, const L: usize> Caches<C, L> {
    #[inline(always)]
    pub fn note_pairing(&self, game: &Key<C, L>, pairs: &[[Cell; 2]]) {
        let cells = pairs.as_flattened();
        if let Some(cache) = &self.pairings
            && cells.len() <= 8 * PAIRING_WORDS
            && cells.iter().all(|cell| cell.index() < 256)
        {
            let mut set = Bits::EMPTY;
            for (i, cell) in cells.iter().enumerate() {
                set.0[i / 8] |= (cell.index() as u64) << (i % 8 * 8);
            }
            cache.put(
                game,
                Cached {
                    data: pairs.len() as u32,
                    set,
                },
                1,
            );
        }
    }

    #[inline(always)]
    pub fn recall_pairing(
        &self,
        game: &Key<C, L>,
    ) -> Option<impl Iterator<Item = [Cell; 2]> + use<C, L>> {
        let Cached { data: count, set } = self.pairings.as_ref()?.get(game)?;
        let cell = move |i: usize| Cell::new(set.0[i / 8].to_le_bytes()[i % 8].into());
        Some((0..count as usize).map(move |pair| [cell(2 * pair), cell(2 * pair + 1)]))
    }
}
