//! Saved games: one JSON object, described in docs/reference/formats.md.
//!
//! Saving never loses another game. A file that the player names is refused if it holds one. Where the
//! player has no choice of file, the earlier game is first copied to a numbered one: that is so for the
//! game without a name, and after a rematch.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow, bail, ensure};
use etcetera::BaseStrategy;
use linesum::{Game, Record, Request, Setup, Side};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::session::Series;
use crate::cli::{Refusal, given};

const FORMAT: &str = "linesum-game";
const VERSION: u64 = 1;
/// Many times the size of the longest game.
const MAX_BYTES: u64 = 1 << 20;

#[derive(Serialize)]
struct Saved<'a> {
    format: &'a str,
    version: u64,
    #[serde(flatten)]
    game: &'a Game,
    position: String,
    turn: Side,
    moves: Vec<String>,
    #[serde(flatten)]
    series: &'a Series,
}

/// Where a session saves its game, and which saved games are its own.
#[derive(Default)]
pub struct Saves {
    /// `None` is the usual place.
    file: Option<PathBuf>,
    /// Each state of the game in progress that was saved or resumed.
    current: Vec<Json>,
    /// Likewise for the games before the last rematch.
    earlier: Vec<Json>,
}

/// What writing to a file would replace.
enum Occupant {
    /// No file, an empty one, or an earlier state of the same game.
    Nothing,
    Game(Json),
    OtherFile,
}

impl Saves {
    /// Opens the game in `file`, else the one in the usual place.
    pub fn resume(file: Option<PathBuf>) -> Result<(Record, Series, Saves)> {
        let path = locate(file.as_deref())?;
        let read = || {
            let json = parse(&path)?;
            let (record, series) = match json["version"].as_u64() {
                // A bad position in a file is damage, not a bad option, so only the text is kept.
                Some(VERSION) => {
                    interpret(&json).map_err(|error| anyhow!("it is damaged: {error}"))?
                }
                Some(later) if later > VERSION => {
                    bail!("its version, {later}, needs a newer linesum")
                }
                _ => bail!("it is damaged: it has no known version"),
            };
            let (current, earlier) = (vec![json], Vec::new());
            Ok((
                record,
                series,
                Saves {
                    file,
                    current,
                    earlier,
                },
            ))
        };
        read().with_context(|| format!("cannot resume the game in {}", path.display()))
    }

    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    pub fn begin_rematch(&mut self) {
        self.earlier.append(&mut self.current);
    }

    /// Saves a game in `file`, else where it was last saved. With `force` the file may hold anything.
    /// Returns the copy of an earlier game, if one was made.
    pub fn save(
        &mut self,
        file: Option<PathBuf>,
        force: bool,
        record: &Record,
        series: &Series,
    ) -> Result<Option<PathBuf>> {
        let file = file.or_else(|| self.file.clone());
        let (path, text) = (locate(file.as_deref())?, text_of(record, series)?);
        let (game, name): (Json, _) = (serde_json::from_str(&text)?, path.display());
        let failed = || format!("cannot save the game in {name}");
        if let (None, Some(folder)) = (&file, path.parent()) {
            fs::create_dir_all(folder).with_context(failed)?;
        }
        let _saving = hold_saves();
        let copy = match self.occupant(&path, &game) {
            _ if force => None,
            Occupant::Nothing => None,
            Occupant::Game(old) if file.is_none() || self.earlier.contains(&old) => {
                Some(copy_aside(&path).with_context(failed)?)
            }
            Occupant::Game(_) => bail!(Refusal(format!(
                "{name} holds another game that would be lost; choose another file, go on with \
                 that game by --resume, or replace it with --force"
            ))),
            Occupant::OtherFile => bail!(Refusal(format!(
                "{name} is not a saved game, and would be lost; choose another file, or replace \
                 it with --force"
            ))),
        };
        linesum::write_atomically(&path, text.as_bytes()).context("cannot save the game")?;
        self.current.push(game);
        self.file = file;
        Ok(copy)
    }

    fn occupant(&self, path: &Path, game: &Json) -> Occupant {
        // Writing itself refuses a folder, a device, and a path that cannot be looked at.
        if !fs::metadata(path).is_ok_and(|old| old.is_file() && old.len() > 0) {
            return Occupant::Nothing;
        }
        match parse(path) {
            Ok(old) if self.current.contains(&old) || continues(game, &old) => Occupant::Nothing,
            Ok(old) => Occupant::Game(old),
            Err(_) => Occupant::OtherFile,
        }
    }
}

/// Whether `game` has the start, the score and all the moves of `old`.
fn continues(game: &Json, old: &Json) -> bool {
    let keys = [
        "version", "board", "k", "rules", "position", "turn", "score",
    ];
    let moves = game["moves"].as_array().zip(old["moves"].as_array());
    keys.iter().all(|key| game[key] == old[key])
        && moves.is_some_and(|(moves, old)| moves.starts_with(old))
}

/// Copies `game.json` to the first of `game-1.json`, `game-2.json` and so on that does not exist.
fn copy_aside(path: &Path) -> Result<PathBuf> {
    let numbered = |number: u32| {
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{number}"));
        let extension = path.extension().unwrap_or_default();
        path.with_file_name(name).with_added_extension(extension)
    };
    let copy = (1..)
        .map(numbered)
        .find(|copy| copy.symlink_metadata().is_err());
    let copy = copy.context("every numbered name is taken")?;
    linesum::write_atomically(&copy, &fs::read(path)?)?;
    Ok(copy)
}

fn text_of(record: &Record, series: &Series) -> Result<String> {
    let (start, game) = (record.start(), record.start().game());
    let names = record.moves().iter().map(|&c| game.shape().cell_name(c));
    let saved = Saved {
        format: FORMAT,
        version: VERSION,
        game,
        position: start.to_string(),
        turn: start.turn(),
        moves: names.collect(),
        series,
    };
    Ok(serde_json::to_string_pretty(&saved)? + "\n")
}

/// Waits for a save that is under way, and holds back the next. A signal would otherwise leave
/// half of one behind.
pub fn hold_saves() -> MutexGuard<'static, ()> {
    static SAVING: Mutex<()> = Mutex::new(());
    SAVING.lock().unwrap_or_else(PoisonError::into_inner)
}

fn parse(path: &Path) -> Result<Json> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES).read_to_end(&mut bytes)?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let json: Json = serde_json::from_slice(bytes).context("it is not a saved game")?;
    ensure!(json["format"] == FORMAT, "it is not a saved game");
    Ok(json)
}

fn interpret(json: &Json) -> Result<(Record, Series)> {
    for key in ["board", "k", "rules", "position", "turn", "moves"] {
        ensure!(!json[key].is_null(), "missing field `{key}`");
    }
    let game = Request::deserialize(json)?.interpret(&Setup::default())?;
    Ok((given::record(&game)?, Series::deserialize(json)?))
}

fn locate(file: Option<&Path>) -> Result<PathBuf> {
    if let Some(file) = file {
        return Ok(file.to_owned());
    }
    let folders = etcetera::choose_base_strategy().context("name a file for the game")?;
    Ok(folders.data_dir().join("linesum").join("game.json"))
}
