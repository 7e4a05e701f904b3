//! `linesum review`, and a review in words.

use anstyle::{AnsiColor, Style};
use anyhow::Result;
use linesum::{
    Cell, Grade, MoveValue, Names, Outcome, Picture, Position, Reading, Record, Review,
    ReviewedMove, Side, Value,
};

use super::options::{CoordinateOptions, GameOptions, SolverOptions};
use super::picture::SvgOption;
use super::progress::Progress;
use super::trust::Trusted;
use super::{Refusal, Status, chart, draw, estimates, given, interrupt, output};

/// How many better moves are named before the rest are counted.
const MOST_NAMED: usize = 4;

#[derive(clap::Args)]
pub struct Args {
    /// The moves, as in "b2 b1 a1 c3", a record, a saved game, a file, or - for standard input
    #[arg(required = true)]
    moves: Vec<String>,
    /// The position before the first move [default: the empty board]
    #[arg(long, value_name = "POSITION")]
    from: Option<String>,
    /// The side that moves first, where the stones leave it open
    #[arg(long, value_name = "x|o")]
    turn: Option<Side>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    svg: SvgOption,
    /// Let the picture replace a file of any other kind
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    game: GameOptions,
    #[command(flatten)]
    coordinates: CoordinateOptions,
    #[command(flatten)]
    trusted: Trusted,
    #[command(flatten)]
    solver: SolverOptions,
}

impl Args {
    /// The game, and how many of its moves only lead to the position of `--from`.
    fn read(&self) -> Result<(Reading, usize)> {
        let (setup, moves) = (
            self.coordinates.setup(&self.game, self.turn),
            self.moves.join(" "),
        );
        let Some(from) = &self.from else {
            return Ok((given::read(&moves, |text| setup.interpret_moves(text))?, 0));
        };
        if from == "-" && moves == "-" {
            let reason = "standard input can give the moves or the position, but not both";
            return Err(Refusal(reason.into()).into());
        }
        let start = given::position(&setup, Some(from))?;
        let play = |text: &str| {
            let mut reading = start.clone();
            reading.play(text).map(|()| reading)
        };
        Ok((given::read(&moves, play)?, start.moves().len()))
    }
}

pub fn run(args: Args) -> Result<Status> {
    let (reading, earlier) = args.read()?;
    given::tell(reading.notes());
    let (whole, names) = (given::record(&reading)?, reading.names());
    let moves = whole.moves()[earlier..].iter().copied();
    let record = Record::with_moves(whole.positions()[earlier].clone(), moves)?;

    let svg = args.svg.check(args.force)?;
    let (mut solver, time_limit) = args.solver.interruptible_solver()?;
    let progress = Progress::start("reviewing", &interrupt::monitor());
    let review = Review::new(&mut solver, &record, time_limit)?;
    drop(progress);
    if args.json {
        output::json(&review.json(names.rows_from()))?;
    } else {
        let (game, end) = (record.start().game(), record.position());
        let board = draw::board(end, names, |_| None);
        output::text(format_args!(
            "{game}\n\n{board}\n{}",
            report(&review, names)
        ))?;
        args.trusted.print_caveat()?;
    }
    svg.save(|| Picture::of(&review.json(names.rows_from())))?;
    Ok(review.stopped.into())
}

/// A line for each move, the reason for each mistake, a chart, then the verdict.
pub fn report(review: &Review, names: Names) -> String {
    let widest = |text: &dyn Fn(&ReviewedMove) -> String| {
        let widths = review.moves.iter().map(|m| text(m).len());
        widths.max().unwrap_or(0)
    };
    let name_width = widest(&|m| names.cell(m.cell));
    let value_width = widest(&standing);
    let mut text = String::new();
    for (played, number) in review.moves.iter().zip(1..) {
        let (grade, style) = grade(played);
        let better = better(names, played).map(|moves| format!("better: {moves}"));
        let line = format!(
            "{number:3}. {} {:name_width$}  {style}{grade:7}{style:#}  {:value_width$}  {}",
            played.side,
            names.cell(played.cell),
            standing(played),
            better
                .or_else(|| likelier(names, played))
                .unwrap_or_default(),
        );
        text += line.trim_end();
        text.push('\n');
    }
    let mut position = review.start.clone();
    for (played, number) in review.moves.iter().zip(1..) {
        _ = position.play(played.cell);
        text += &explanation(&position, names, played, number).unwrap_or_default();
    }
    if !review.moves.is_empty() {
        text += &format!("\n{}", chart::columns(review));
    }
    format!("{text}\n{}\n", review.summary(names).join("\n"))
}

/// Why a move is a mistake, its refutation, and the board `after` it with the lines at stake.
fn explanation(
    after: &Position,
    names: Names,
    played: &ReviewedMove,
    number: usize,
) -> Option<String> {
    let (reason, side, name) = (
        played.reason.as_ref()?,
        played.side,
        names.cell(played.cell),
    );
    let mut text = format!(
        "\nMove {number}: {side}'s {name} {}.\n",
        reason.words(names)
    );
    if !reason.continuation.is_empty() {
        text += &format!("Refutation: {}\n", names.list(&reason.continuation));
    }
    let board = marked_board(after, names, punishment(played), &reason.lines);
    Some(format!("{text}\n{board}"))
}

/// The refutation of a move, if it is a proven win and so is drawn as numbered stones.
pub fn punishment(played: &ReviewedMove) -> &[Cell] {
    let is_lost = played.value.result() == Some(Outcome::Win(!played.side));
    let reason = played.reason.as_ref().filter(|_| is_lost);
    reason.map_or(&[], |reason| &reason.continuation)
}

/// The board with a win as numbered stones and the lines at stake, and what those marks mean.
pub fn marked_board(
    position: &Position,
    names: Names,
    win: &[Cell],
    lines: &[Vec<Cell>],
) -> String {
    let (first, dim) = (position.turn(), Style::new().dimmed());
    let keys = [
        (!lines.is_empty()).then(|| "*: the lines at stake".to_owned()),
        (!win.is_empty()).then(|| format!("{first}1, {}2…: the play that follows", !first)),
    ];
    let board = draw::line_of_play(position, names, win, lines);
    match Vec::from_iter(keys.into_iter().flatten()).join("  ") {
        legend if legend.is_empty() => board,
        legend => format!("{board}{dim}{legend}{dim:#}\n"),
    }
}

/// The number of the move to look at first.
pub fn key_move(review: &Review) -> usize {
    let blamed = || {
        (review
            .likeliest_mistakes()
            .into_iter()
            .chain(review.concessions()))
        .next()
    };
    review.first_blunder().or_else(blamed).unwrap_or(1)
}

/// One move's grade, in a few sentences.
pub fn comment(names: Names, played: &ReviewedMove) -> String {
    let judgement = match played.grade {
        Grade::Best if is_lost(played) => "lasts as long as any move, in a lost position",
        Grade::Best => "is a best move",
        Grade::Inexact if played.value.cannot_win(played.side) => "hastens the loss",
        Grade::Inexact => "wins more slowly",
        Grade::Blunder if played.value.cannot_win(!played.side) => "gives up the win",
        Grade::Blunder if played.value.result().is_none() => "gives up the win",
        Grade::Blunder => "loses",
        _ if is_lost(played) => "is played in a lost position",
        _ if played.keeps_result => "keeps the result",
        _ => "is ungraded",
    };
    let (side, name) = (played.side, names.cell(played.cell));
    let mut comment = format!("{side}'s {name} {judgement} ({}).", standing(played));
    if let Some(reason) = &played.reason {
        comment += &format!(" It {}.", reason.words(names));
    }
    match (better(names, played), likelier(names, played)) {
        (Some(moves), _) => format!("{comment} Better: {moves}."),
        (_, Some(moves)) => format!("{comment} The {moves}."),
        _ => comment,
    }
}

/// A grade's name and colour.
pub fn grade(played: &ReviewedMove) -> (&'static str, Style) {
    match played.grade {
        Grade::Best if is_lost(played) => ("best", Style::new().dimmed()),
        Grade::Best => ("best", AnsiColor::Green.on_default()),
        Grade::Inexact => ("inexact", AnsiColor::Yellow.on_default()),
        Grade::Blunder => ("blunder", AnsiColor::Red.on_default().bold()),
        _ if is_lost(played) => ("lost", Style::new().dimmed()),
        _ if played.keeps_result => ("sound", AnsiColor::Green.on_default()),
        _ => ("unknown", Style::new().dimmed()),
    }
}

/// Whether every move lost, so that keeping the result is no merit.
fn is_lost(played: &ReviewedMove) -> bool {
    played.before.result() == Some(Outcome::Win(!played.side))
}

/// What is proven after a move, or else who seems to stand better.
fn standing(played: &ReviewedMove) -> String {
    let words = value_in_words(played.value);
    let Some(estimate) = played.estimate else {
        return words;
    };
    let side = if estimate.x >= estimate.o {
        Side::X
    } else {
        Side::O
    };
    format!(
        "{words}, {side} about {}",
        estimates::percent(estimate.score(side))
    )
}

/// The candidates that rank above an ungraded move.
fn likelier(names: Names, played: &ReviewedMove) -> Option<String> {
    let above = played
        .candidates
        .iter()
        .take_while(|c| c.cell != played.cell);
    let above = &played.candidates[..above.count()];
    let is_open = played.grade == Grade::Unknown && !played.keeps_result;
    match above.first().filter(|_| is_open)? {
        first if played.before.result().is_some() => {
            Some(format!("proven move: {}", names.cell(first.cell)))
        }
        _ => Some(format!(
            "candidates: {}",
            estimates::candidates(above, names)
        )),
    }
}

/// A move's value in a few words. The distance counts the move itself.
pub fn value_in_words(value: Value) -> String {
    match (value.result(), value.plies(), value.plies_at_most()) {
        (Some(Outcome::Win(side)), Some(1), _) => format!("{side} wins"),
        (Some(Outcome::Win(side)), Some(plies), _) => format!("{side} wins in {plies} plies"),
        (Some(Outcome::Win(side)), _, _) => format!("{side} can force a win"),
        (Some(Outcome::Draw), ..) => "draw".into(),
        (None, ..) if value.cannot_win(Side::X) => "X cannot force a win".into(),
        (None, ..) if value.cannot_win(Side::O) => "O cannot force a win".into(),
        (None, ..) => "unproven".into(),
    }
}

/// The moves that are proven better than the one played, and their value.
fn better(names: Names, played: &ReviewedMove) -> Option<String> {
    let is_outdone = matches!(played.grade, Grade::Inexact | Grade::Blunder);
    let Some(&MoveValue { value, .. }) = played.best.first().filter(|_| is_outdone) else {
        return (played.longer_defence).map(|cell| format!("{} (lasts longer)", names.cell(cell)));
    };
    let named = played.best.iter().take(MOST_NAMED);
    let mut list = (named.map(|m| names.cell(m.cell)).collect::<Vec<_>>()).join(", ");
    if played.best.len() > MOST_NAMED {
        list += &format!(" and {} more", played.best.len() - MOST_NAMED);
    }
    Some(format!("{list} ({})", value_in_words(value)))
}
