//! The latest reviews, kept so that a second look is at once and never proves less than the first.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use web_time::Instant;

use super::saved_game::SavedGame;
use super::{Host, Result, lock};
use crate::play::{Record, Review};
use crate::value::Value;

/// A review of gomoku takes some hundred kilobytes, and one of the largest board some megabytes.
const MOST_KEPT: usize = 64;

/// The one used longest ago comes first.
#[derive(Default)]
pub struct Reviews(Mutex<VecDeque<Arc<Slot>>>);

struct Slot {
    record: Record,
    /// Searches of one game take turns, so that each starts from all that the last one proved.
    searching: Mutex<()>,
    review: Mutex<Option<Arc<Review>>>,
}

impl Reviews {
    /// The review of these moves, as far as it has come.
    pub fn kept(&self, record: &Record) -> Option<Arc<Review>> {
        let slot = lock(&self.0).iter().find(|s| s.record == *record)?.clone();
        lock(&slot.review).clone()
    }

    /// Takes the review further. What it proves is kept even if the client leaves.
    pub fn deepen(
        &self,
        host: &impl Host,
        game: &SavedGame,
        limit: Option<Duration>,
    ) -> Result<Arc<Review>> {
        let slot = self.slot(&game.record);
        host.search(game.record.start(), |opponent| {
            let start = Instant::now();
            let _turn = lock(&slot.searching);
            let kept = lock(&slot.review).as_deref().cloned();
            let mut review = match kept {
                None => Review::new(opponent.solver(), &slot.record, Some(Duration::ZERO))?,
                Some(review) => review,
            };
            let numbered = game.moves.iter().zip(1..);
            for (reply, number) in numbered.filter(|(stored, _)| stored.proven == Some(true)) {
                // The database did not keep a reply's value before its version 3.
                review.learn_reply(number, reply.value.unwrap_or(Value::UNKNOWN));
            }
            let left = limit.map(|limit| limit.saturating_sub(start.elapsed()));
            review.deepen(opponent.solver(), left)?;
            Ok(lock(&slot.review).insert(Arc::new(review)).clone())
        })
    }

    fn slot(&self, record: &Record) -> Arc<Slot> {
        let mut slots = lock(&self.0);
        let index = slots.iter().position(|slot| slot.record == *record);
        let slot = index.and_then(|index| slots.remove(index));
        let slot = slot.unwrap_or_else(|| {
            Arc::new(Slot {
                record: record.clone(),
                searching: Mutex::default(),
                review: Mutex::default(),
            })
        });
        if slots.len() == MOST_KEPT {
            slots.pop_front();
        }
        slots.push_back(slot.clone());
        slot
    }
}
