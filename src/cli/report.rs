//! A solution in words, for people. The whole text reads back as its position.

use std::fmt;

use anstyle::Style;
use linesum::{Cell, MoveValue, Names, Outcome, Position, Solution};

use super::output::grouped;
use super::{draw, estimates};

/// The most moves of a candidate's line that are shown.
const LONGEST_LINE: usize = 12;

/// Displays the board as it was read, and what is proven about it.
pub struct Report<'a>(pub &'a Solution, pub Names);

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Solution {
            position,
            value,
            best,
            continuation,
            moves,
            nodes,
            elapsed,
            ..
        } = self.0;
        let names = self.1;
        let (game, turn, bold) = (position.game(), position.turn(), Style::new().bold());
        if let Some(outcome) = position.outcome() {
            let board = draw::board(position, names, |_| None);
            writeln!(f, "{game}: the game is over\n\n{board}")?;
            return match outcome {
                Outcome::Win(side) if game.rules().misere => {
                    writeln!(
                        f,
                        "Result     {bold}{side} has won{bold:#}: {} completed a line",
                        !side
                    )
                }
                Outcome::Win(side) if let Some(foul) = position.foul() => {
                    writeln!(f, "Result     {bold}{side} has won{bold:#}: X made {foul}")
                }
                Outcome::Win(side) => writeln!(f, "Result     {bold}{side} has won{bold:#}"),
                Outcome::Draw => writeln!(f, "Result     {bold}a draw{bold:#}"),
            };
        }
        let valued: &[MoveValue] = moves.as_deref().unwrap_or_default();
        let (board, dim) = (
            draw::board_with_values(self.0, names),
            Style::new().dimmed(),
        );
        writeln!(f, "{game}: {turn} to move\n\n{board}")?;
        if moves.is_some() || best.is_some() {
            writeln!(f, "{dim}{}{dim:#}\n", draw::LEGEND)?;
        }
        if self.0.estimate.is_some() {
            writeln!(f, "{dim}{}{dim:#}\n", estimates::LEGEND)?;
        }
        let verdict = value.verdict(position.empty_count());
        writeln!(f, "Result     {bold}{verdict}{bold:#}")?;
        self.estimates(f)?;
        if let Some(moves) = draw::forbidden(position, names) {
            writeln!(f, "Forbidden  {moves}")?;
        }
        if let Some(best) = *best {
            write!(f, "Best move  {bold}{}{bold:#}", names.cell(best))?;
            // Two wins of unknown length are not known to be as good as each other.
            let is_settled = value.plies().is_some() || value.result() == Some(Outcome::Draw);
            let equals = valued
                .iter()
                .filter(|m| is_settled && m.value == *value && m.cell != best);
            match &*equals.map(|m| m.cell).collect::<Vec<_>>() {
                [] => writeln!(f)?,
                equals => writeln!(f, " (as good: {})", names.list(equals))?,
            }
        }
        if let Some(scores) = self.0.scores() {
            let score = |score: &Option<i32>| score.map_or("-".into(), |score| score.to_string());
            let scores = Vec::from_iter(scores.iter().map(score)).join(" ");
            writeln!(f, "Scores     {scores}")?;
        }
        if self.0.is_cut_short() && best.is_some() {
            let line = names.list(continuation);
            writeln!(
                f,
                "Best play  {line} … (cut short: the rest takes more search)"
            )?;
        } else if continuation.len() > 1 {
            writeln!(f, "Best play  {}", names.list(continuation))?;
        }
        let plural = if *nodes == 1 { "" } else { "s" };
        writeln!(
            f,
            "Searched   {} position{plural} in {elapsed:.1?}",
            grouped(nodes)
        )?;
        if matches!(value.result(), Some(Outcome::Win(_))) && continuation.len() > 1 {
            write!(f, "\n{}", numbered_win(position, names, continuation))?;
        }
        Ok(())
    }
}

impl Report<'_> {
    fn estimates(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Report(solution, names) = *self;
        if let Some(sentence) = estimates::unrefuted(solution, names) {
            writeln!(f, "{:11}{sentence}", "")?;
        }
        if let Some(chances) = solution.estimate {
            writeln!(f, "Estimate   {}", estimates::chances(chances))?;
        }
        for (rank, candidate) in solution.candidates.iter().enumerate() {
            let title = if rank == 0 { "Candidates" } else { "" };
            let line = names.list(&candidate.line[..candidate.line.len().min(LONGEST_LINE)]);
            writeln!(
                f,
                "{title:11}{:>3}  {line}",
                estimates::percent(candidate.chance)
            )?;
        }
        Ok(())
    }
}

/// Best play as numbered stones, with the line that ends it marked.
fn numbered_win(position: &Position, names: Names, moves: &[Cell]) -> String {
    let mut end = position.clone();
    _ = moves.iter().try_for_each(|&cell| end.play(cell));
    let lines = Vec::from_iter(end.completed_lines().map(<[Cell]>::to_vec));
    let title = match lines.is_empty() {
        true if end.outcome().is_some() => "Best play, until X has only forbidden moves:",
        true => "Best play, as far as it is known:",
        false => "Best play, with * on the line that ends it:",
    };
    format!(
        "{title}\n\n{}",
        draw::line_of_play(position, names, moves, &lines)
    )
}
