//! Tables, books and proofs as oracles.

use super::{Entry, Error, Oracle, Ordering, Source};
use crate::game::{Game, Position};
use crate::proof::{Aim, Proof};
use crate::search::Fact;
use crate::table::Table;
use crate::table::book::Book;
use crate::value::{Score, Value};

impl Oracle for Book {
    fn look_up(&self, position: &Position, _: &mut Ordering) -> Result<Option<Entry>, Error> {
        let is_legal = |best: &_| position.moves().any(|cell| cell == *best);
        Ok(self.value(position).map(|value| Entry {
            value,
            best: self.advice(position).map(|(_, best)| best).filter(is_legal),
        }))
    }

    fn facts_ahead(&self, position: &Position) -> Vec<Fact> {
        let ahead = self.ahead_of(position).into_iter();
        let facts = ahead.map(|([mine, theirs], finding)| {
            let win = |plies| Score::win_at((mine | theirs).len() + plies);
            Fact {
                mine,
                theirs,
                score: match finding.verdict.ending(&self.game) {
                    Some((plies, true)) => win(plies),
                    Some((plies, false)) => -win(plies),
                    None => Score::DRAW,
                },
                best: finding.best,
            }
        });
        facts.collect()
    }
}

impl Oracle for Proof {
    fn look_up(&self, position: &Position, moves: &mut Ordering) -> Result<Option<Entry>, Error> {
        Ok(self.value(position).map(|value| Entry {
            value,
            best: self.move_among(position, &moves()),
        }))
    }

    fn advise(&self, game: &[Position]) -> Option<Entry> {
        let (advice, now) = (Proof::advise(self, game)?, game.last()?);
        let value = match advice.aim {
            Aim::Win => Value::win_within(now.turn(), now.empty_count()),
            Aim::Hold => Value::no_win_for(!now.turn()),
        };
        let best = advice.cell;
        Some(Entry { value, best })
    }
}

impl Table {
    /// What the file holds, unless that is a complete table.
    fn inner(&self) -> Option<&dyn Oracle> {
        let book = self.book().map(|book| book as &dyn Oracle);
        book.or(self.proof().map(|proof| proof as &dyn Oracle))
    }
}

impl Oracle for Table {
    fn source(&self) -> Source {
        self.book().map_or(Source::Table, |_| Source::Book)
    }

    fn expect_game(&self, game: &Game) -> Result<(), Error> {
        Ok(self.file().expect_game(game)?)
    }

    fn look_up(&self, position: &Position, moves: &mut Ordering) -> Result<Option<Entry>, Error> {
        if let Some(inner) = self.inner() {
            return inner.look_up(position, moves);
        }
        let Some(value) = self.lookup(position)? else {
            return Ok(None);
        };
        for cell in moves() {
            if let Ok(child) = position.after(cell) {
                let ended = child.outcome().map(|outcome| Value::exact(outcome, 0));
                if ended.or(self.lookup(&child)?).map(Value::one_ply_earlier) == Some(value) {
                    let best = Some(cell);
                    return Ok(Some(Entry { value, best }));
                }
            }
        }
        Ok(Some(Entry { value, best: None }))
    }

    fn is_slow(&self) -> bool {
        self.proof().is_some()
    }

    fn advise(&self, game: &[Position]) -> Option<Entry> {
        self.inner()?.advise(game)
    }

    fn facts_ahead(&self, position: &Position) -> Vec<Fact> {
        (self.inner()).map_or(Vec::new(), |inner| inner.facts_ahead(position))
    }
}
