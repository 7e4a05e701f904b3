//! Writing down Breaker's defences, as the covers and shields of a proof.

use rustc_hash::FxHashMap;

use super::board::Board;
use super::breaker::Effort;
use super::cache::Key;
use super::extract::CELL_BYTES;
use super::lanes::Lanes;
use super::limits::Halted;
use super::worker::Worker;
use crate::game::{Bits, Symmetry};
use crate::proof::{Cover, Shield};

/// The shields written so far.
#[derive(Default)]
pub(super) struct Covers<const C: usize, const L: usize> {
    pub shields: Vec<Shield>,
    /// The index and zone of the shield for a game, as seen through one symmetry.
    known: FxHashMap<(Key<C, L>, usize), (u32, Bits<C>)>,
    bytes: usize,
    /// The most bytes that they may take.
    pub room: usize,
}

impl<const C: usize, const L: usize> Covers<C, L> {
    pub fn is_full(&self) -> bool {
        self.bytes >= self.room
    }
}

impl<S: Lanes, const C: usize, const L: usize> Worker<'_, S, C, L> {
    /// What [`Worker::hold`] finds, spelt out in the cells of the board's image under `map`, with its zone.
    pub fn cover(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
        covers: &mut Covers<C, L>,
        map: &Symmetry,
    ) -> Result<Option<(Cover, Bits<C>)>, Halted> {
        self.geometry.lanes.enabled(
            #[inline(always)]
            || {
                let (mut board, mut cover, mut zone) = (*board, Cover::default(), Bits::EMPTY);
                board.reduce(|pair| cover.pairs.push(pair));
                while let Some(part) = board.split_off_component() {
                    let key = (
                        Key(part.free, part.my_lines),
                        std::ptr::from_ref(map).addr(),
                    );
                    let known = covers.known.get(&key).copied();
                    if known.is_none() && self.pair(&part).zone().is_some() {
                        cover.pairs.extend(&self.pairing.pairs);
                        continue;
                    }
                    let shield = match known {
                        Some(shield) => Some(shield),
                        None => self.shield(&part, effort, covers, map)?,
                    };
                    let Some((index, cells)) = shield else {
                        return Ok(None);
                    };
                    covers.known.insert(key, (index, cells));
                    cover.shields.push(index);
                    zone |= cells;
                }
                for cell in cover.pairs.as_flattened_mut() {
                    zone = zone.with(*cell);
                    *cell = map.apply(*cell);
                }
                Ok(Some((cover, zone)))
            },
        )
    }

    /// Writes the shield for a component that has no pairing, and returns its index and zone.
    #[inline(always)]
    fn shield(
        &mut self,
        board: &Board<S, C, L>,
        effort: Effort,
        covers: &mut Covers<C, L>,
        map: &Symmetry,
    ) -> Result<Option<(u32, Bits<C>)>, Halted> {
        self.meter.tick()?;
        if covers.is_full() {
            return Err(Halted);
        }
        let mut replies = Vec::new();
        let reply = |worker: &mut Self, next: &Board<S, C, L>, effort| {
            let Some((cell, _)) = worker.reply(next, effort)? else {
                return Ok(None);
            };
            let Some((cover, zone)) = worker.cover(&next.conceding(cell), effort, covers, map)?
            else {
                return Ok(None);
            };
            replies.push((map.apply(cell), cover));
            Ok(Some(zone.with(cell)))
        };
        let zone = match board.lacks_potential() {
            true => Some(board.free),
            false => self.answer_every_move(board, effort, reply)?,
        };
        Ok(zone.map(|zone| {
            let need = |line| {
                map.apply_to_set(board.free_cells_of(line) & zone)
                    .cells()
                    .collect()
            };
            let shield = Shield {
                needs: board.my_lines.indices().map(need).collect(),
                replies,
            };
            covers.bytes += CELL_BYTES * shield.cell_count();
            covers.shields.push(shield);
            (covers.shields.len() as u32 - 1, zone)
        }))
    }
}
