//! Statistics for people: tidy tables, with a small bar chart by ply.

use anstyle::{AnsiColor, Style};
use linesum::{ByOutcome, GameCount, Names, Position, PositionCounts, RowsFrom, Side, Stats};

use super::estimates;
use crate::cli::draw;
use crate::cli::output::grouped;

const BAR_WIDTH: usize = 12;
const HEADING: Style = Style::new().bold();

pub fn report(stats: &Stats) -> String {
    let mut sections = vec![title(stats)];
    if stats.estimates.is_none() || stats.has_every_ply() {
        sections.extend([summary(stats), positions_by_ply(stats)]);
        sections.extend(games_by_length(stats));
    }
    sections.extend(
        stats
            .estimates
            .iter()
            .flat_map(|all| estimates::sections(stats, all)),
    );
    let names = Names::new(&stats.game, RowsFrom::Top);
    if stats
        .openings
        .iter()
        .any(|opening| opening.value.result().is_some())
    {
        let empty = Position::empty(&stats.game, Side::X);
        let board = draw::board(&empty, names, |cell| {
            let opening = stats.openings.iter().find(|m| m.cell == cell)?;
            Some(draw::Label::of_value(opening.value, &empty))
        });
        sections.push(format!(
            "{HEADING}Openings{HEADING:#}\n{board}W5: X wins in 5 plies   L4: X loses in 4   =: a draw\n"
        ));
    }
    if let Some((position, value)) = &stats.longest_win {
        sections.push(format!(
            "{HEADING}Longest forced win{HEADING:#}\n{}{} to move: {}\n",
            draw::board(position, names, |_| None),
            position.turn(),
            value.verdict(position.empty_count()),
        ));
    }
    sections.join("\n")
}

fn title(stats: &Stats) -> String {
    let (game, lines) = (&stats.game, stats.game.lines().len());
    let lines = format!(
        "{} line{}",
        grouped(lines),
        if lines == 1 { "" } else { "s" }
    );
    let scope = match stats.value.result() {
        Some(_) => format!(
            "With perfect play: {}",
            stats.value.verdict(game.shape().cell_count())
        ),
        None if stats.estimates.is_some() || stats.has_every_ply() => {
            "The result of perfect play is unknown".into()
        }
        None => format!(
            "Plies 0 to {} only, so results are unknown",
            stats.by_ply.len() - 1
        ),
    };
    format!("{HEADING}{game}{HEADING:#}: {lines}. {scope}.\n")
}

fn summary(stats: &Stats) -> String {
    let mut rows = vec![Row::of(["", "Total", "X wins", "O wins", "Draws"])];
    let counts = |label: &str, total: u64, split: Option<ByOutcome<u64>>| {
        let split = split.into_iter().flat_map(|s| [s.x, s.o, s.draw]);
        Row::of(
            [label.to_owned(), grouped(total)]
                .into_iter()
                .chain(split.map(grouped)),
        )
    };
    let (all, classes) = (stats.positions, stats.positions_up_to_symmetry);
    let terminal = |label, c: PositionCounts| counts(label, c.terminal, Some(c.terminal_by_result));
    rows.extend([
        counts("Positions", all.total, all.by_result),
        counts("  up to symmetry", classes.total, classes.by_result),
        terminal("Terminal", all),
        terminal("  up to symmetry", classes),
        games_row("Games".into(), &stats.games),
    ]);
    if let Some(perfect) = &stats.perfect_games {
        rows.push(Row::of(["Perfect games".into(), grouped(perfect)]));
    }
    if let Some(ByOutcome { x, o, draw }) = stats.random_play {
        let [x, o, draw] = [x, o, draw].map(|chance| format!("{:.2}%", 100.0 * chance));
        rows.push(Row::of(["Random play", "", &x, &o, &draw]));
    }
    if let Some(length) = stats.random_length {
        rows.push(Row::of([
            "  its mean length".into(),
            format!("{length:.2}"),
        ]));
    }
    table(&rows)
}

fn positions_by_ply(stats: &Stats) -> String {
    let results = stats
        .positions
        .by_result
        .map(|_| ["X wins", "O wins", "Draws"]);
    let headings = ["Ply", "Positions", "Up to symmetry", "Terminal"].into_iter();
    let mut rows = vec![Row::of(headings.chain(results.into_iter().flatten()))];
    for ply in &stats.by_ply {
        let all = ply.positions;
        let counts = [
            ply.ply as u64,
            all.total,
            ply.positions_up_to_symmetry.total,
            all.terminal,
        ];
        let results = results
            .and(all.by_result)
            .into_iter()
            .flat_map(|r| [r.x, r.o, r.draw]);
        let cells = counts.into_iter().chain(results).map(grouped);
        rows.push(Row {
            bar: all.total as f64,
            ..Row::of(cells)
        });
    }
    table(&rows)
}

fn games_by_length(stats: &Stats) -> Option<String> {
    let mut rows = vec![Row::of(["Length", "Games", "X wins", "O wins", "Draws"])];
    for ply in &stats.by_ply {
        let bar = ply.games.total().to_f64();
        if bar > 0.0 {
            rows.push(Row {
                bar,
                ..games_row(ply.ply.to_string(), &ply.games)
            });
        }
    }
    (rows.len() > 1).then(|| table(&rows))
}

fn games_row(label: String, games: &ByOutcome<GameCount>) -> Row {
    let counts = [&games.total(), &games.x, &games.o, &games.draw].map(grouped);
    Row::of([label].into_iter().chain(counts))
}

pub struct Row {
    pub cells: Vec<String>,
    /// What the bar at the row's end stands for.
    pub bar: f64,
}

impl Row {
    pub fn of(cells: impl IntoIterator<Item = impl Into<String>>) -> Row {
        let cells = cells.into_iter().map(Into::into).collect();
        Row { cells, bar: 0.0 }
    }
}

/// Rows under the first as a heading, with labels to the left and figures to the right.
pub fn table(rows: &[Row]) -> String {
    let width = |column: usize| {
        let cells = rows.iter().filter_map(|row| row.cells.get(column));
        cells.map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let longest = rows.iter().map(|row| row.bar).fold(0.0, f64::max);
    let mut text = String::new();
    for (index, row) in rows.iter().enumerate() {
        let cells = row
            .cells
            .iter()
            .enumerate()
            .map(|(column, cell)| match column {
                0 => format!("{cell:<0$}", width(0)),
                _ => format!("  {cell:>0$}", width(column)),
            });
        let style = if index == 0 { HEADING } else { Style::new() };
        text += &format!("{style}{}{style:#}", cells.collect::<String>());
        if row.bar > 0.0 {
            let colour = AnsiColor::Blue.on_default();
            text += &format!("  {colour}{}{colour:#}", bar(row.bar / longest));
        }
        text.push('\n');
    }
    text
}

/// A bar in eighths of a character, at least one, so that a small count differs from none.
fn bar(share: f64) -> String {
    let eighths = ((share * 8.0 * BAR_WIDTH as f64).round() as usize).max(1);
    "█".repeat(eighths / 8) + ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8]
}
