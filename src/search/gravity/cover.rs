//! Covers: two more of Allis's rules, for the lines that [following up](super::follow_up) leaves.
//!
//! The free cells that are neither claimed nor just under a claimed one are *spare*. They are even in
//! number and lie at the bottom of their columns, so after the attacker has taken one the defender
//! can take another. So he can keep pairs among them, and get a cell of each:
//!
//! ```text
//!                                       d
//!     c d    baseinverse: both playable   c    vertical: c is playable
//! ```
//!
//! To pair a cell he gives up any claim on the one above it, and both become spare.
//!
//! **Claim:** the attacker completes no line through both cells of a pair. Nor does he complete one
//! that lies on top of a line of the defender's, whose free cells are each claimed or the lower of a
//! vertical: by then the defender would have them all (*aftereven* and *before*). This holds wherever
//! following up does.

use crate::game::{Bits, Cell};
use crate::params::gravity as params;
use crate::search::board::geometry::Geometry;
use crate::search::board::lanes::Lanes;

/// What a cover needs to know of a position. Allis calls the attacker's live lines problems.
#[derive(Clone, Copy)]
pub(super) struct Problems<'a, S, const C: usize, const L: usize> {
    pub geometry: &'a Geometry<S, C, L>,
    pub free: Bits<C>,
    pub playable: Bits<C>,
    /// The defender's threats that are not yet playable.
    pub threats: Bits<C>,
    /// The live lines of the attacker, who is to move, and of the defender.
    pub lines: [Bits<L>; 2],
}

/// The defender's claims and pairs.
#[derive(Clone, Copy)]
pub(crate) struct Cover<const C: usize, const L: usize> {
    pub claimed: Bits<C>,
    pairs: [[Cell; 2]; params::MOST_PAIRS],
    pair_count: usize,
    paired: Bits<C>,
    /// The claims that he cannot give up: ceilings, and the cells of lines that stop others.
    kept: Bits<C>,
    /// The lines that the attacker cannot complete.
    pub stopped: Bits<L>,
    /// The playable cells that the defender may take, and the stones of the lines that he uses.
    pub cells: Bits<C>,
}

impl<const C: usize, const L: usize> Cover<C, L> {
    #[cfg(any(test, feature = "files"))]
    pub fn pairs(&self) -> &[[Cell; 2]] {
        &self.pairs[..self.pair_count]
    }
}

impl<S: Lanes, const C: usize, const L: usize> Problems<'_, S, C, L> {
    /// The lines that need a claimed cell, or one over a claimed threat.
    #[inline(always)]
    fn stopped_by(&self, claimed: Bits<C>) -> Bits<L> {
        let beyond = self.geometry.over.union(self.threats & claimed);
        self.geometry.cells_lines.union(claimed | beyond)
    }

    /// Following up on these cells, and no more.
    #[inline(always)]
    pub fn claiming(&self, cells: Bits<C>) -> Cover<C, L> {
        let claimed = cells & (self.free - self.playable);
        Cover {
            claimed,
            pairs: Default::default(),
            pair_count: 0,
            paired: Bits::EMPTY,
            kept: Bits::EMPTY,
            stopped: self.stopped_by(claimed),
            cells: cells & self.playable,
        }
    }

    /// A cover of all the attacker's lines that starts from that. None is sought if it leaves a line
    /// that is not `coverable`.
    #[inline(always)]
    pub fn cover(
        &self,
        cells: Bits<C>,
        ceilings: Bits<C>,
        coverable: Bits<L>,
    ) -> Option<Cover<C, L>> {
        let mut cover = self.claiming(cells);
        if self.lines[0].is_within(cover.stopped) {
            Some(cover)
        } else if self.geometry.techniques.covers
            && self.lines[0].is_within(cover.stopped | coverable)
        {
            // Claims may yet be given up, so what they stop is worked out anew each time.
            (cover.stopped, cover.kept) = (Bits::EMPTY, ceilings);
            self.complete(&cover, cover.cells, &mut params::tries_at_a_cover())
        } else {
            None
        }
    }

    /// Adds rules to a cover until it stops every line. `odd` has the playable cells of odd columns.
    #[inline(never)]
    fn complete(&self, cover: &Cover<C, L>, odd: Bits<C>, tries: &mut u32) -> Option<Cover<C, L>> {
        let geometry = self.geometry;
        geometry.lanes.enabled(
            #[inline(always)]
            || {
                if !cover.kept.is_within(cover.claimed) {
                    return None;
                }
                let stopped = cover.stopped | self.stopped_by(cover.claimed);
                let left = self.lines[0] - stopped;
                let Some(line) = left.indices().next() else {
                    return Some(Cover { stopped, ..*cover });
                };
                *tries = tries.checked_sub(1)?;
                if left.len() > params::most_lines_to_cover() {
                    return None;
                }
                let cells = geometry.line_cells[line] & self.free;

                let under =
                    cells.raised_by(geometry.stride) & (cover.claimed | (odd - cover.paired));
                if under.len() > 1 {
                    for own in (self.lines[1] & geometry.cells_lines.union(under)).indices() {
                        if (geometry.line_cells[own] & self.free).is_within(under)
                            && let Some(next) = self.with_before(*cover, own)
                            && let Some(whole) = self.complete(&next, odd, tries)
                        {
                            return Some(whole);
                        }
                    }
                }
                let mut bases = (cells & self.playable) - cover.paired;
                while let Some(first) = bases.first() {
                    bases = bases.without(first);
                    for second in bases.cells() {
                        let next = self.with_pair(*cover, [first, second])?;
                        if let Some(whole) = self.complete(&next, odd, tries) {
                            return Some(whole);
                        }
                    }
                }
                None
            },
        )
    }

    #[inline(always)]
    fn with_pair(&self, mut cover: Cover<C, L>, [a, b]: [Cell; 2]) -> Option<Cover<C, L>> {
        let (geometry, pair) = (self.geometry, Bits::of(a).with(b));
        *cover.pairs.get_mut(cover.pair_count)? = [a, b];
        cover.pair_count += 1;
        cover.paired |= pair;
        cover.claimed -= pair.lowered_by(geometry.stride);
        cover.stopped |= geometry.cell_lines[a.index()] & geometry.cell_lines[b.index()];
        cover.cells |= pair & self.playable;
        Some(cover)
    }

    /// Stops the lines on top of one of the defender's, with a vertical on each cell that it lacks a claim to.
    #[inline(always)]
    fn with_before(&self, mut cover: Cover<C, L>, line: usize) -> Option<Cover<C, L>> {
        let geometry = self.geometry;
        let (cells, mut on_top) = (geometry.line_cells[line], geometry.lines);
        for cell in (cells & self.free).cells() {
            let above = Cell::new(cell.index() - geometry.stride);
            on_top &= geometry.cell_lines[above.index()];
            match self.playable.has(cell) {
                true => cover = self.with_pair(cover, [cell, above])?,
                false => cover.kept = cover.kept.with(cell),
            }
        }
        cover.stopped |= on_top;
        cover.cells |= cells - self.free;
        Some(cover)
    }
}
