//! A review's verdict, in sentences.

use super::{Grade, Review, Swing};
use crate::estimate::Candidate;
use crate::game::{Outcome, Side};
use crate::notation::Names;
use crate::play::ReasonKind;

impl Review {
    /// Where the game was decided and what went wrong, in a few sentences. They say what is only an
    /// estimate.
    pub fn summary(&self, names: Names) -> Vec<String> {
        if self.moves.is_empty() {
            return vec!["There are no moves to review.".into()];
        }
        let swings = self.swings();
        let mut sentences = Vec::from_iter(self.first_blunder_sentence());
        sentences.extend(self.start_sentence(swings.is_empty()));
        sentences.extend(
            swings
                .iter()
                .map(|&swing| self.swing_sentence(swing, names)),
        );
        sentences.extend(self.decision_sentence(&swings));
        let likeliest = self.likeliest_mistakes().into_iter();
        sentences.extend(likeliest.filter_map(|number| self.estimate_sentence(number, names)));
        let concessions = self.concessions().into_iter().enumerate();
        sentences.extend(concessions.map(|(rank, n)| self.concession_sentence(rank, n, names)));
        match self.ungraded(self.moves.len()) {
            0 if self.first_blunder().is_none() && self.concessions().is_empty() => {
                sentences.push("Nobody blundered.".into())
            }
            0 => {}
            count => sentences.push(format!(
                "The search stopped with {count} of {} moves ungraded.",
                self.moves.len()
            )),
        }
        sentences
    }

    /// How many of the first moves may or may not be blunders.
    fn ungraded(&self, moves: usize) -> usize {
        let first = self.moves[..moves].iter();
        (first.filter(|m| m.grade == Grade::Unknown && !m.keeps_result)).count()
    }

    fn first_blunder_sentence(&self) -> Option<String> {
        let number = self.first_blunder()?;
        let proven = if self.ungraded(number) > 0 {
            " proven"
        } else {
            ""
        };
        Some(format!("The first{proven} blunder is move {number}."))
    }

    fn start_sentence(&self, has_no_swing: bool) -> Option<String> {
        let Outcome::Win(winner) = self.value_after(0).result().filter(|_| has_no_swing)? else {
            return None;
        };
        let rest = match self.decided_at() {
            Some(0) => format!(", and {winner} never let the win go"),
            _ => String::new(),
        };
        Some(format!("{} was lost from the start{rest}.", !winner))
    }

    fn swing_sentence(&self, Swing { side, from, to }: Swing, names: Names) -> String {
        let proven = |moves: &usize| self.value_after(*moves).result().is_some();
        let before = (0..from).rfind(proven).unwrap_or(0);
        let after = (to..=self.moves.len()).find(proven).unwrap_or(to);
        let [was, became] = [before, after].map(|moves| self.standing(side, moves));
        let (first, when) = (&self.moves[from - 1], after_move(before));
        let verb = if was == "winning" { "won" } else { "drawn" };
        let remedy =
            (first.best.iter()).find(|m| m.value.result().is_some() && m.cell != first.cell);
        let remedy = remedy.map(|better| names.cell(better.cell));
        let remedy = remedy.map(|name| format!(": {name} would have {verb} at move {from}"));
        let rest = format!("{became} after move {after}{}.", remedy.unwrap_or_default());
        format!("{side} was {was} {when} and {rest}")
    }

    fn standing(&self, side: Side, moves: usize) -> &'static str {
        match self.value_after(moves).result() {
            Some(Outcome::Win(winner)) if winner == side => "winning",
            Some(Outcome::Win(_)) => "lost",
            _ => "drawing",
        }
    }

    /// Nothing, if the start or a swing has said it.
    fn decision_sentence(&self, swings: &[Swing]) -> Option<String> {
        let moves = self.decided_at()?;
        let is_news = moves > swings.last().map_or(0, |swing| swing.to + 1);
        Some(
            match self.value_after(moves).result().filter(|_| is_news)? {
                Outcome::Win(winner) => format!("{winner}'s win is proven from move {moves} on."),
                Outcome::Draw => format!("The draw is proven from move {moves} on."),
            },
        )
    }

    fn estimate_sentence(&self, number: usize, names: Names) -> Option<String> {
        let played = &self.moves[number - 1];
        let scores = self.scores_around(number)?;
        let [before, after] = [0, 1].map(|i| match self.value_after(number - 1 + i).result() {
            Some(Outcome::Win(side)) if side == played.side => "a proven win".into(),
            Some(Outcome::Win(_)) => "a proven loss".into(),
            Some(Outcome::Draw) => "a proven draw".into(),
            None => format!("a chance of {:.0}%", (100.0 * scores[i]).clamp(1.0, 99.0)),
        });
        // A better move that is proven has been named with the swing.
        let is_rival = |c: &&Candidate| c.cell != played.cell && played.before.result().is_none();
        let rival = played.candidates.iter().find(is_rival);
        let rival = rival.map(|rival| format!("; {} looks better", names.cell(rival.cell)));
        Some(format!(
            "By estimate, {}'s likeliest mistake is move {number}, {}: it went from {before} \
             to {after}{}.",
            played.side,
            names.cell(played.cell),
            rival.unwrap_or_default()
        ))
    }

    fn concession_sentence(&self, rank: usize, number: usize, names: Names) -> String {
        let played = &self.moves[number - 1];
        let (side, name) = (played.side, names.cell(played.cell));
        let what = if rank == 0 {
            "gave up most in the lost position"
        } else {
            "also hastened the loss"
        };
        let reason = played
            .reason
            .as_ref()
            .filter(|reason| reason.kind != ReasonKind::Deeper);
        let why = reason.map(|reason| format!(". It {}", reason.words(names)));
        let longer = played
            .best
            .first()
            .map(|m| m.cell)
            .or(played.longer_defence);
        let longer = longer.map(|cell| format!("; {} lasts longer", names.cell(cell)));
        let rest: String = why.into_iter().chain(longer).collect();
        format!("Move {number}, {side}'s {name}, {what}{rest}.")
    }
}

fn after_move(moves: usize) -> String {
    match moves {
        0 => "at the start".into(),
        _ => format!("after move {moves}"),
    }
}
