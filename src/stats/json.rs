//! Statistics as JSON.

use serde::{Serialize, Serializer};

use super::counts::with_total;
use super::{ByOutcome, Estimates, GameCount, PlyStats, PositionCounts, Stats};
use crate::game::{Game, Side};
use crate::notation::{Names, RowsFrom};
use crate::solver::{MoveJson, MoveValue, Value};

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    game: &'a Game,
    lines: usize,
    complete: bool,
    #[serde(flatten)]
    value: Value,
    positions: Option<PositionCounts>,
    positions_up_to_symmetry: Option<PositionCounts>,
    games: Option<GamesJson<'a>>,
    perfect_games: Option<&'a GameCount>,
    random_play: Option<ByOutcome<f64>>,
    random_length: Option<f64>,
    openings: Vec<MoveJson>,
    longest_win: Option<WinJson>,
    by_ply: Vec<PlyJson<'a>>,
    estimates: Option<&'a Estimates>,
}

#[derive(Serialize)]
struct GamesJson<'a>(#[serde(serialize_with = "with_total")] &'a ByOutcome<GameCount>);

#[derive(Serialize)]
struct PlyJson<'a> {
    #[serde(flatten)]
    counts: &'a PlyStats,
    random_play: Option<&'a ByOutcome<f64>>,
}

#[derive(Serialize)]
struct WinJson {
    position: String,
    turn: Side,
    #[serde(flatten)]
    value: Value,
}

impl Serialize for Stats {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = Names::new(&self.game, RowsFrom::Top);
        let opening = |m: &MoveValue| MoveJson::new(names, m.cell, Some(m.value));
        // Beside an estimate of the whole, a sum of the first plies would mislead.
        let has_totals = self.estimates.is_none() || self.has_every_ply();
        let plies = self.by_ply.iter().map(|counts| PlyJson {
            counts,
            random_play: self.random_play_by_ply.get(counts.ply),
        });
        Json {
            game: &self.game,
            lines: self.game.lines().len(),
            complete: self.complete,
            value: self.value,
            positions: has_totals.then_some(self.positions),
            positions_up_to_symmetry: has_totals.then_some(self.positions_up_to_symmetry),
            games: has_totals.then_some(GamesJson(&self.games)),
            perfect_games: self.perfect_games.as_ref(),
            random_play: self.random_play,
            random_length: self.random_length,
            openings: self.openings.iter().map(opening).collect(),
            longest_win: self.longest_win.as_ref().map(|(position, value)| WinJson {
                position: position.to_string(),
                turn: position.turn(),
                value: *value,
            }),
            by_ply: plies.collect(),
            estimates: self.estimates.as_ref(),
        }
        .serialize(serializer)
    }
}
