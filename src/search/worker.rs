//! One thread's part in a search, and the caches that all threads share.

use super::Techniques;
use super::board::Board;
use super::board::geometry::Geometry;
use super::board::lanes::Lanes;
use super::board::sums::Sums;
use super::board::wide::ThreatBoard;
use super::cache::{Cache, Growth, Packing};
use super::gravity::Stacks;
use super::maker_breaker::defence::Defence;
use super::maker_breaker::pairing::{PAIRING_WORDS, Pairing};
use super::maker_breaker::repair::Repaired;
use super::shortcuts::forcing::Forcing;
use super::threads::abdada::{Meter, Team};
use super::threats::ThreatSearch;
use super::threats::memory::Memory;
use crate::game::{Bits, Game, Side};

/// What the searches remember.
pub(crate) struct Caches<const C: usize, const L: usize> {
    /// Bounds on scores, by both sides' stones.
    pub negamax: Cache<C, C, 0>,
    /// Under gravity, verdicts by the cells that are taken, with the cells and lines of their zones.
    pub zones: Cache<C, C, L>,
    uses_zones: bool,
    /// Proof numbers, by both sides' stones.
    pub attack: Cache<C, C, C>,
    /// Zones of defences, by the cells and lines that are left, so that many positions share one.
    pub breaker: Cache<C, L, C>,
    /// Pairings, keyed alike, once a proof is wanted. Finding them again would take as long as
    /// the search did.
    pub pairings: Option<Cache<C, L, PAIRING_WORDS>>,
    pub repaired: Repaired,
    pub threats: Memory,
}

impl<const C: usize, const L: usize> Caches<C, L> {
    pub fn new(game: &Game) -> Self {
        Caches {
            negamax: Cache::with_packing(Packing::of(game)),
            zones: Cache::new(),
            uses_zones: Techniques::ALL.sound_under(game.rules()).partition && !Sums::<L>::IS_WIDE,
            attack: Cache::new(),
            breaker: Cache::new(),
            pairings: None,
            threats: Memory::new(),
            repaired: Repaired::new(),
        }
    }

    /// The same tables, for another search to use until these grow.
    pub fn shared(&self) -> Self {
        Caches {
            negamax: self.negamax.clone(),
            zones: self.zones.clone(),
            uses_zones: self.uses_zones,
            attack: self.attack.clone(),
            breaker: self.breaker.clone(),
            pairings: self.pairings.clone(),
            threats: self.threats.clone(),
            repaired: Repaired::new(),
        }
    }

    pub fn bytes(&self) -> usize {
        let pairings = self.pairings.as_ref().map_or(0, Cache::bytes);
        self.negamax.bytes()
            + self.zones.bytes()
            + self.attack.bytes()
            + self.breaker.bytes()
            + pairings
            + self.threats.bytes()
    }

    /// Grows the caches that are filling up. Old and new tables together stay within `memory`.
    pub fn make_room(&mut self, memory: usize, growth: Growth) {
        // Taking only part of what is spare leaves room for the other caches, and for a proof.
        let spare = |caches: &Self| memory.saturating_sub(caches.bytes()) / 4 * 3;
        self.negamax.grow_if_crowded(spare(self), growth);
        if self.uses_zones {
            self.zones.spread_if_crowded(spare(self), growth);
        }
        self.breaker.grow_if_crowded(spare(self), growth);
        self.attack.grow_if_crowded(spare(self), growth);
        self.threats.notes.grow_if_crowded(spare(self) / 2, growth);
        self.threats.wins.grow_if_crowded(spare(self), growth);
        let spare = spare(self) / 4;
        if let Some(pairings) = &mut self.pairings {
            pairings.grow_if_crowded(spare, growth);
        }
    }
}

pub(crate) struct Worker<'a, S, const C: usize, const L: usize> {
    pub geometry: &'a Geometry<S, C, L>,
    pub caches: &'a Caches<C, L>,
    pub meter: Meter<'a>,
    pub forcing: Forcing,
    pub pairing: Pairing,
    pub gravity: Stacks<C, L>,
}

impl<'a, S: Lanes, const C: usize, const L: usize> Worker<'a, S, C, L> {
    pub fn new(
        geometry: &'a Geometry<S, C, L>,
        caches: &'a Caches<C, L>,
        team: &'a Team<'a>,
    ) -> Self {
        // Nodes cost more on larger boards, and limits should be noticed as promptly.
        let poll_interval =
            (1 << 20) / (geometry.cell_count * geometry.game.lines().len()).max(1 << 11) as u64;
        Worker {
            geometry,
            caches,
            meter: Meter::new(team, poll_interval.max(32)),
            forcing: Forcing::new(),
            pairing: Pairing::default(),
            gravity: Stacks::default(),
        }
    }

    /// Searches a move while it is marked as busy. If the search ends, other threads leave that move.
    #[inline(always)]
    pub fn busy<T, E>(
        &mut self,
        mark: Option<u64>,
        search: impl FnOnce(&mut Self) -> Result<T, E>,
    ) -> Result<T, E> {
        self.meter.mark(mark);
        let outcome = search(self);
        self.meter.release(mark, outcome.is_ok());
        outcome
    }

    /// The threat search for the win of `attacker`, who has the first of these stones, if it is in use.
    pub fn threats(
        &mut self,
        attacker: Side,
        stones: [Bits<C>; 2],
    ) -> Option<ThreatSearch<'_, 'a>> {
        let (layout, stones) = (self.geometry.layout()?, stones.map(|set| set.resized()));
        let mut search = ThreatSearch::new(
            ThreatBoard::new(layout, attacker, stones),
            &self.caches.threats,
            &mut self.meter,
        );
        search.techniques = self.geometry.techniques;
        Some(search)
    }

    /// Looks for a forcing sequence, counting the work.
    #[inline(always)]
    pub fn force(&mut self, board: &Board<S, C, L>, plies: usize) -> Option<Bits<C>> {
        let zone = self.forcing.find(board, plies);
        self.meter.nodes += self.forcing.steps;
        zone
    }

    /// Looks for a pairing, counting the work.
    #[inline(always)]
    pub fn pair(&mut self, board: &Board<S, C, L>) -> Defence<C> {
        let zone = self.pairing.find(board);
        self.meter.nodes += self.pairing.steps;
        zone
    }

    /// The defences that a forcing sequence with this zone leaves open.
    #[inline(always)]
    pub fn zone_or_all(&self, zone: Bits<C>) -> Bits<C> {
        if self.geometry.techniques.zones {
            zone
        } else {
            Bits::below(self.geometry.cell_count)
        }
    }
}
