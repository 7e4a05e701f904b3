//! What the making of a book needs: many positions searched at once, with one set of caches.

use super::{Engine, Search};
use crate::game::CellSet;
use crate::limits::Limits;
use crate::search::board::lanes::Lanes;

pub(crate) trait Share {
    /// Searches of one thread each that share this one's caches, which first grow if they are crowded.
    /// They cannot grow them further, so use them for a while and then ask for new ones.
    fn helpers(&mut self, count: usize, limits: Limits) -> Vec<Box<dyn Search>>;
}

impl<S: Lanes, const C: usize, const L: usize> Share for Engine<S, C, L> {
    fn helpers(&mut self, count: usize, limits: Limits) -> Vec<Box<dyn Search>> {
        self.runner.grow(limits);
        let helper = |_| -> Box<dyn Search> {
            Box::new(Self {
                geometry: self.geometry.clone(),
                runner: self.runner.helper(),
                focus: CellSet::EMPTY,
                loading: None,
            })
        };
        (0..count).map(helper).collect()
    }
}
