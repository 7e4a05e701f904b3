//! An episode of Kaggle's ConnectX, in JSON. Its moves are read from its boards, since an episode can
//! end with an action that was never played.

use serde::Deserialize;

use crate::game::{Rules, Shape, Side};
use crate::notation::{NotationError, Reading, Setup, unreadable};

#[derive(Deserialize)]
struct Episode {
    configuration: Configuration,
    /// For each step, what each agent did and saw.
    steps: Vec<Vec<Agent>>,
}

#[derive(Deserialize)]
struct Configuration {
    columns: usize,
    rows: usize,
    inarow: usize,
}

#[derive(Deserialize)]
struct Agent {
    observation: Observation,
}

#[derive(Deserialize)]
struct Observation {
    /// In reading order, with 1 for the first player and 2 for the second. Only one agent has it.
    board: Option<Vec<u8>>,
}

pub fn find(text: &str) -> Option<&str> {
    let text = text.trim_start();
    (text.starts_with('{') && text.contains("\"inarow\"") && text.contains("\"steps\""))
        .then_some(text)
}

pub fn read(record: &str, setup: &Setup) -> Result<Reading, NotationError> {
    let Episode {
        configuration:
            Configuration {
                columns,
                rows,
                inarow,
            },
        steps,
    } = serde_json::from_str(record)
        .map_err(|error| unreadable!("the ConnectX episode is damaged: {error}"))?;
    let shape = Shape::new(&[columns, rows])?;
    let own = Setup {
        shape: Some(shape),
        k: Some(inarow),
        rules: Rules {
            gravity: true,
            ..Rules::default()
        },
        ..Setup::default()
    };
    let mut reading = setup.with_caption(own)?.start()?;
    for (step, agents) in steps.iter().enumerate() {
        let board = agents
            .iter()
            .find_map(|agent| agent.observation.board.as_ref());
        let board = board.ok_or_else(|| unreadable!("step {step} of the episode has no board"))?;
        let played = reading
            .position()
            .moves()
            .find(|cell| board.get(cell.index()).is_some_and(|&mark| mark != 0));
        played.map(|cell| reading.advance(cell)).transpose()?;
        let marks = shape
            .cells()
            .map(|cell| match reading.position().stone(cell) {
                None => 0,
                Some(Side::X) => 1,
                Some(Side::O) => 2,
            });
        if !marks.eq(board.iter().copied()) {
            return Err(unreadable!(
                "no move leads to the board of the episode's step {step}"
            ));
        }
    }
    Ok(reading)
}
