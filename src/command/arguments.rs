//! From the words of the command line to a command, with examples in its help and a remedy for the
//! usual slips.

use std::ffi::OsString;

use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{Command, CommandFactory, FromArgMatches};
use linesum::{Game, Shape};

use super::Cli;
use crate::cli::options::size_options;

const NAMES: &str = "A cell is named by its column and its row: a1 is top left.";

/// What follows `linesum` in each command's examples.
const EXAMPLES: [(&str, &[&str]); 20] = [
    (
        "linesum",
        &[
            "solve x../.o./...",
            "play connect4",
            "review \"b2 b1 a1 c3\"",
        ],
    ),
    (
        "solve",
        &[
            "solve x../.o./... --sums",
            "solve -b 5x5 -k 4",
            "solve --game connect4 2252576253462244111563365343671351441",
            "solve game.sgf --rows-from bottom --time-limit 10",
            "solve --batch positions.csv",
        ],
    ),
    (
        "play",
        &[
            "play",
            "play connect4 --level hard --as o",
            "play x../.o./... --as both",
            "play connect4 --puzzles",
        ],
    ),
    (
        "review",
        &[
            "review \"b2 b1 a1 c3\"",
            "review --game connect4 --rows-from bottom \"d1 d2 e1 a1\" --time-limit 10",
            "review game.psq --time-limit 10",
        ],
    ),
    (
        "puzzles",
        &[
            "puzzles --game connect4 --plies 7 --count 5",
            "puzzles --game renju --plies 5..9 --count 12 --svg sheet.svg",
        ],
    ),
    (
        "stats",
        &[
            "stats",
            "stats -b 4x3 -k 3 --csv",
            "stats --game connect4 --max-ply 8",
        ],
    ),
    (
        "table",
        &["table build -b 4x4 -o 4x4.table", "table verify 4x4.table"],
    ),
    (
        "build",
        &[
            "table build -b 4x4 -o 4x4.table",
            "table build -b 6x5 -k 4 --gravity --max-ply 4 -o 6x5.book",
        ],
    ),
    ("info", &["table info 4x4.table"]),
    ("verify", &["table verify 4x4.table"]),
    (
        "export",
        &["table export 4x4.table --up-to-symmetry > 4x4.csv"],
    ),
    ("engine", &["engine", "engine --threads 1 --time-limit 5"]),
    (
        "jobs",
        &[
            "jobs init work -b 8x7 -k 5 --job-time 1",
            "jobs next work > round",
        ],
    ),
    (
        "init",
        &[
            "jobs init work -b 8x7 -k 5 --job-time 1",
            "jobs init work --game connect4 --max-ply 8",
        ],
    ),
    ("next", &["jobs next work > round"]),
    ("run", &["jobs run work 5d1c0a7be39f4286"]),
    ("status", &["jobs status work --json"]),
    ("merge", &["jobs merge work -o 8x7.proof"]),
    ("serve", &["serve", "serve --port 8080"]),
    (
        "completions",
        &["completions fish > ~/.config/fish/completions/linesum.fish"],
    ),
];

/// The command that the program's arguments name. Help and errors end the program.
pub fn parse() -> Cli {
    let mut words: Vec<OsString> = words().collect();
    // Gomocup's managers know a player by its name, and give it no arguments.
    let name = words
        .first()
        .and_then(|path| std::path::Path::new(path).file_name()?.to_str());
    if name.is_some_and(|name| name.to_ascii_lowercase().starts_with("pbrain-"))
        && words.get(1).is_none_or(|word| word != "engine")
    {
        words.insert(1, "engine".into());
    }
    let words = with_game_option(&words).unwrap_or(words);
    let matches = with_examples(Cli::command()).try_get_matches_from(&words);
    let cli = matches.and_then(|matches| Cli::from_arg_matches(&matches));
    cli.unwrap_or_else(|mut error| {
        if let Some(remedy) = remedy(&error, &words) {
            error.remove(ContextKind::SuggestedSubcommand);
            error.insert(
                ContextKind::Suggested,
                ContextValue::StyledStrs(vec![remedy.into()]),
            );
        }
        error.exit()
    })
}

/// `play connect4` as `play --game connect4`, and likewise for `puzzles`. A file of that name is still read as a position.
fn with_game_option(words: &[OsString]) -> Option<Vec<OsString>> {
    words
        .get(1)
        .filter(|&command| command == "play" || command == "puzzles")?;
    let is_game = |word: &str| Game::named(word).is_ok() && !std::path::Path::new(word).is_file();
    (2..words.len())
        // The value of `--resume` is optional, so it would let go of the name.
        .filter(|&place| {
            words[place].to_str().is_some_and(is_game) && words[place - 1] != "--resume"
        })
        .map(|place| [&words[..place], &["--game".into()], &words[place..]].concat())
        // The name may be the value of another option, which cannot do without it.
        .find(|words| Cli::command().try_get_matches_from(words).is_ok())
}

/// The program's arguments. A position that starts with a dash, as `-x-o-----` does, gets a byte
/// order mark in front: it then looks like no option, and the reader ignores the mark.
fn words() -> impl Iterator<Item = OsString> {
    // Only `table` and `jobs merge` have a short option that is also a mark, and they take no position.
    let is_word = |place, word| {
        std::env::args_os()
            .nth(place)
            .is_some_and(|name| name == word)
    };
    let takes_positions = !(is_word(1, "table") || (is_word(1, "jobs") && is_word(2, "merge")));
    let is_position = move |text: &&str| {
        let first_word = text.split(char::is_whitespace).next().unwrap_or_default();
        let is_no_name = |c: char| !c.is_ascii_alphabetic() || "xoXORYBW".contains(c);
        takes_positions
            && text.len() > 2
            && text.starts_with('-')
            && first_word.chars().all(is_no_name)
    };
    std::env::args_os().map(
        move |argument| match argument.to_str().filter(is_position) {
            Some(position) => format!("\u{feff}{position}").into(),
            None => argument,
        },
    )
}

fn with_examples(command: Command) -> Command {
    let examples = EXAMPLES
        .iter()
        .find(|(name, _)| *name == command.get_name());
    let examples = match examples {
        Some((_, lines)) => format!("Examples:\n  linesum {}", lines.join("\n  linesum ")),
        None => command
            .get_after_help()
            .map(ToString::to_string)
            .unwrap_or_default(),
    };
    (command.after_help(format!("{examples}\n\n{NAMES}"))).mut_subcommands(with_examples)
}

/// What was probably meant by arguments that do not fit.
fn remedy(error: &clap::Error, words: &[OsString]) -> Option<String> {
    let stray = error
        .get(ContextKind::InvalidSubcommand)
        .or(error.get(ContextKind::InvalidArg));
    let stray = stray?.to_string();
    let words: Vec<&str> = words.iter().filter_map(|word| word.to_str()).collect();
    match error.kind() {
        ErrorKind::InvalidSubcommand => {
            let program = Cli::command();
            let action = program.find_subcommand("table")?.find_subcommand(&stray)?;
            Some(format!("the command is `linesum table {action}`"))
        }
        ErrorKind::ValueValidation if stray.starts_with("--board") => {
            let board = words
                .iter()
                .position(|&word| word == "-b" || word == "--board")?;
            let numbers = words[board + 1..]
                .iter()
                .take_while(|word| word.parse::<usize>().is_ok());
            size_options(&Vec::from_iter(numbers.copied()))
        }
        ErrorKind::UnknownArgument if stray.starts_with('-') => None,
        ErrorKind::UnknownArgument if Game::named(&stray).is_ok() => {
            Some(format!("choose the game with --game {stray}"))
        }
        ErrorKind::UnknownArgument if stray.parse::<Shape>().is_ok() => {
            Some(format!("give the board with --board {stray}"))
        }
        ErrorKind::UnknownArgument => {
            let is_size = |numbers: &&[&str]| numbers.contains(&&*stray);
            let size = words.windows(3).filter(is_size).find_map(size_options);
            let takes_text = matches!(words.get(1), Some(&"solve" | &"play"));
            let quotes = "put quotes around a position or moves that have spaces in them";
            size.or(takes_text.then(|| quotes.into()))
        }
        _ => None,
    }
}
