//! The requests that only read a position, and answer with all that it takes to draw it.

use serde::Serialize;

use super::{Body, Drawing, Needs, paste};
use crate::game::{Game, Outcome, Side};
use crate::notation::{NamedMove, NotationError, Note, Reading, Request, Setup, unreadable};

/// The position that the keys describe, with its cells, its lines and how it was reached.
pub fn board(body: &Body) -> Result<impl Serialize + use<>, NotationError> {
    Ok(Board::of(&body.reading(&Setup::default())?))
}

/// Likewise for the key `text`, which is of the game that the other keys give unless it has its own.
pub fn read(body: &Body) -> Result<impl Serialize + use<>, NotationError> {
    let text: String = body.required("text")?;
    let mut asked = body.coordinates()?;
    asked.turn = body.parsed("turn")?.or(body.parsed("side")?);
    let is_of_game = |key: &str| Request::key(key).is_some_and(|key| key != "turn");
    let shown = body.request(is_of_game).position(&Setup::default())?;
    if shown.stone_count() > 0 {
        return Err(unreadable!("give the position as `text` alone"));
    }
    Ok(Board::of(&paste::read(&text, shown.game(), asked)?))
}

#[derive(Serialize)]
struct Board {
    #[serde(flatten)]
    game: Game,
    outcome: Option<&'static str>,
    #[serde(flatten)]
    drawing: Drawing,
    /// How the position was reached. At the top, these keys would make the answer a wrong request.
    history: History,
    notes: Vec<NoteJson>,
}

#[derive(Serialize)]
struct History {
    position: String,
    turn: Side,
    after: Vec<NamedMove>,
}

#[derive(Serialize)]
struct NoteJson {
    text: String,
    #[serde(flatten)]
    needs: Needs,
}

impl Board {
    fn of(reading: &Reading) -> Board {
        let (position, names) = (reading.position(), reading.names());
        let note = |note: &Note| NoteJson {
            text: note.to_string(),
            needs: note.remedy().into(),
        };
        Board {
            game: position.game().clone(),
            outcome: position.outcome().map(Outcome::name),
            drawing: Drawing::of(position, names, false),
            history: History {
                position: reading.start().to_string(),
                turn: reading.start().turn(),
                after: reading.moves().iter().map(|&c| names.json(c)).collect(),
            },
            notes: reading.notes().iter().map(note).collect(),
        }
    }
}
