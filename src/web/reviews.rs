//! The latest reviews, kept so that a second look is at once and never proves less than the first.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use linesum::{Record, Review};

use super::database::games::SavedGame;
use super::failure::Result;
use super::searches::{Searches, lock};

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
    pub async fn deepen(
        &self,
        searches: &Searches,
        game: SavedGame,
        limit: Duration,
    ) -> Result<Arc<Review>> {
        let slot = self.slot(&game.record);
        let replies = game.proven_replies;
        let search = searches.run(game.record.start(), move |opponent| {
            let start = Instant::now();
            let _turn = lock(&slot.searching);
            let kept = lock(&slot.review).as_deref().cloned();
            let mut review = match kept {
                None => Review::new(opponent.solver(), &slot.record, Some(Duration::ZERO))?,
                Some(review) => review,
            };
            for &(number, value) in &replies {
                review.learn_reply(number, value);
            }
            review.deepen(
                opponent.solver(),
                Some(limit.saturating_sub(start.elapsed())),
            )?;
            Ok(lock(&slot.review).insert(Arc::new(review)).clone())
        });
        search.await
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
