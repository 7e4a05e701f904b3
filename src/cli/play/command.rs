//! What a player can ask for, and how it is typed.

use std::path::PathBuf;

use anyhow::{Result, bail};
use linesum::{Cell, CountFrom, Level, Names, Position, Setup};

/// Boards of more cells than this are not numbered: the numbers would hide the stones.
const MOST_NUMBERED: usize = 25;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Command {
    /// A move as it was typed.
    Move(String),
    /// A move that was pointed at. Under gravity any cell of the column will do.
    Place(Cell),
    Undo,
    Hint,
    Values,
    Sums,
    Review,
    New,
    /// The level with this name, else the next.
    Level(Option<String>),
    /// To this file, else where the game was last saved. With `force` the file may hold anything.
    Save {
        file: Option<PathBuf>,
        force: bool,
    },
    Help,
    Quit,
}

/// Each command's key, its word, and what it does.
pub fn menu(is_puzzle: bool) -> Vec<Entry> {
    let entry = |entry: Entry| match entry.0 {
        _ if !is_puzzle => Some(entry),
        'u' => Some(('u', "undo", "try the puzzle again")),
        'h' => Some(('h', "hint", "show the answer")),
        'n' => Some(('n', "new", "go to the next puzzle")),
        'l' => None,
        _ => Some(entry),
    };
    MENU.into_iter().filter_map(entry).collect()
}

type Entry = (char, &'static str, &'static str);

const MENU: [Entry; 10] = [
    ('u', "undo", "take back a move"),
    ('h', "hint", "suggest a move"),
    ('v', "values", "every move's value"),
    ('s', "sums", "each line's sum"),
    ('r', "review", "grade the moves"),
    ('n', "new", "start a rematch"),
    ('l', "level", "change the level"),
    ('w', "save", "save the game"),
    ('?', "help", "list the commands"),
    ('q', "quit", "leave"),
];

impl Command {
    /// Reads a line. Whatever is no command is taken for a move.
    pub fn read(line: &str) -> Command {
        let line = line.trim_start_matches('\u{feff}').trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let argument = unquoted(rest);
        match (word.to_lowercase().as_str(), argument) {
            ("u" | "undo" | "back", None) => Command::Undo,
            ("h" | "hint", None) => Command::Hint,
            ("v" | "values", None) => Command::Values,
            ("s" | "sums", None) => Command::Sums,
            ("r" | "review", None) => Command::Review,
            ("n" | "new" | "next" | "rematch", None) => Command::New,
            ("l" | "level", _) => Command::Level(argument.map(String::from)),
            ("w" | "save", _) => {
                let rest = rest.trim();
                let forced = rest
                    .strip_prefix("--force")
                    .or(rest.strip_suffix("--force"));
                Command::Save {
                    file: forced.map_or(argument, unquoted).map(PathBuf::from),
                    force: forced.is_some(),
                }
            }
            ("?" | "help", None) => Command::Help,
            ("q" | "quit" | "exit", None) => Command::Quit,
            _ => Command::Move(line.to_owned()),
        }
    }
}

fn unquoted(text: &str) -> Option<&str> {
    Some(text.trim().trim_matches(['"', '\''])).filter(|text| !text.is_empty())
}

/// The level that follows in a round of them all.
pub fn next_level(level: Level) -> Level {
    let mut later = Level::ALL.iter().skip_while(|&&other| other != level);
    *later.nth(1).unwrap_or(&Level::ALL[0])
}

/// The highest number that is drawn on the board, if any are. They count columns under gravity,
/// and otherwise cells in reading order.
pub fn highest_number(position: &Position) -> Option<usize> {
    let (shape, gravity) = (position.game().shape(), position.game().rules().gravity);
    match (shape.sides().len(), gravity) {
        (2, true) => Some(shape.side(0)),
        (2, false) => Some(shape.cell_count()).filter(|&cells| cells <= MOST_NUMBERED),
        _ => None,
    }
}

/// The number that is drawn on a cell, and that plays it.
pub fn number(position: &Position, count_from: Option<CountFrom>, cell: Cell) -> Option<usize> {
    let highest = highest_number(position)?;
    position.after(cell).ok()?;
    let count_from = count_from.filter(|_| position.game().rules().gravity);
    Some(cell.index() % highest + count_from.map_or(1, CountFrom::first))
}

/// Reads a move: a name, or a number that is drawn on the board.
pub fn read_move(position: &Position, setup: &Setup, text: &str) -> Result<Cell> {
    let counts_cells = !position.game().rules().gravity;
    if let Some(highest) = highest_number(position).filter(|_| counts_cells)
        && let Ok(number) = text.parse::<usize>()
    {
        let names = Names::new(position.game(), setup.rows_from.unwrap_or_default());
        match position.game().shape().cell(number.wrapping_sub(1)) {
            Some(cell) => return Ok(setup.read_move(position, &names.cell(cell))?),
            None => bail!("there is no cell {number}: they run from 1 to {highest}"),
        }
    }
    Ok(setup.read_move(position, text)?)
}

/// Where a stone aimed at `cell` comes to rest.
pub fn landing(position: &Position, cell: Cell) -> Cell {
    let shape = position.game().shape();
    let level_axes = shape.sides().len() - usize::from(position.game().rules().gravity);
    let aim = shape.coordinates(cell);
    let is_in_line = |&other: &Cell| shape.coordinates(other)[..level_axes] == aim[..level_axes];
    position.moves().find(is_in_line).unwrap_or(cell)
}
