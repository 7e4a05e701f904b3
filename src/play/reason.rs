//! Why a move loses, or why it is the one to play.

use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

use super::threats::{Threat, is_forked, lines_forced, threats};
use crate::game::{Cell, Foul, Game, Outcome, Position, Side};
use crate::notation::{Names, RowsFrom};
use crate::value::Value;

/// How many lines a sentence names before it counts the rest.
const MOST_NAMED: usize = 3;

/// The kind of a [`Reason`]: the first of these that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ReasonKind {
    /// A mistake: renju forbids the move.
    Forbidden,
    /// A mistake: a win in one was there.
    MissedWin,
    /// A mistake: the opponent now wins in one.
    UnblockedThreat,
    /// A mistake: the opponent can now threaten on two cells at once.
    AllowsFork,
    /// A mistake: the opponent now wins by one threat after another.
    AllowsForcingSequence,
    /// A hint: it wins at once.
    Win,
    /// A hint: it threatens on two cells at once.
    Fork,
    /// A hint: it wins by one threat after another.
    ForcingSequence,
    /// A hint: it stops a win in one.
    Block,
    /// Only a search shows why.
    Deeper,
}

/// Why a move is a mistake, or why a hint is good.
///
/// It displays as words that follow the move's name. In JSON it is `kind`, `lines` and those words
/// as `text`.
///
/// ```
/// use linesum::{Position, ReasonKind, Record, Review, Solver};
///
/// let start: Position = "xo./.x./..o".parse()?;
/// let record = Record::with_moves(start.clone(), start.read_moves("b3 c1")?)?;
/// let review = Review::new(&mut Solver::new(), &record, None)?;
/// let reason = review.moves[0].reason.as_ref().expect("b3 is a blunder");
/// assert_eq!(reason.kind, ReasonKind::Deeper);
/// assert!(reason.to_string().starts_with("gives up the win"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Reason {
    /// What sort of reason it is.
    pub kind: ReasonKind,
    /// The lines at stake, each as its cells. For [`ReasonKind::Deeper`] they are the ones that the
    /// continuation completes.
    pub lines: Vec<Vec<Cell>>,
    /// The play after the move, the opponent's answer first: a mistake's refutation, or the rest of
    /// a hint's win. It keeps the move's result, and ends the game unless time ran out.
    pub continuation: Vec<Cell>,
    /// The cell that the words are about: the win that was missed, else the move itself.
    cell: Cell,
    side: Side,
    result: Option<Outcome>,
    game: Game,
    /// The move completes a line under misère, or opens the cell above it under gravity.
    is_self_inflicted: bool,
    foul: Option<Foul>,
    /// The game was lost before the move.
    was_lost: bool,
}

impl Reason {
    /// Why a legal move is a mistake, given the position's value, the move's, and its refutation.
    pub(super) fn against(
        before: &Position,
        cell: Cell,
        [best, value]: [Value; 2],
        refutation: Vec<Cell>,
    ) -> Option<Reason> {
        let (side, after) = (before.turn(), before.after(cell).ok()?);
        let mut reason = Reason::deeper(&after, cell, value, refutation);
        reason.was_lost = best.result() == Some(Outcome::Win(!side));
        let lines_of = |threats: &[Threat]| threats.iter().map(|t| t.line.to_vec()).collect();
        let missed: Vec<_> = threats(before, side).collect();
        let unblocked: Vec<_> = threats(&after, !side).collect();
        if reason.foul.is_some() {
            reason.kind = ReasonKind::Forbidden;
        } else if let Some(win) = missed.first() {
            (reason.kind, reason.lines) = (ReasonKind::MissedWin, lines_of(&missed));
            reason.cell = win.cell;
        } else if let Some(threat) = unblocked.first() {
            (reason.kind, reason.lines) = (ReasonKind::UnblockedThreat, lines_of(&unblocked));
            reason.is_self_inflicted = before.game().support(threat.cell) == Some(cell);
        } else if let Some((is_fork, lines)) = forced(&after, &reason.continuation) {
            reason.lines = lines;
            reason.kind = match is_fork {
                true => ReasonKind::AllowsFork,
                false => ReasonKind::AllowsForcingSequence,
            };
        } else {
            reason.is_self_inflicted = after.outcome() == Some(Outcome::Win(!side));
        }
        Some(reason)
    }

    /// Why a legal move of this value is good, given the rest of its win. A move that neither wins
    /// nor blocks has no reason.
    pub(super) fn in_favour(
        before: &Position,
        cell: Cell,
        value: Value,
        rest: Vec<Cell>,
    ) -> Option<Reason> {
        let (side, after) = (before.turn(), before.after(cell).ok()?);
        let win = [&[cell], &rest[..]].concat();
        let mut reason = Reason::deeper(&after, cell, value, rest);
        let blocked = threats(before, !side).filter(|threat| threat.cell == cell);
        let blocked: Vec<_> = blocked.map(|threat| threat.line.to_vec()).collect();
        if let Some((is_fork, lines)) = forced(before, &win) {
            reason.lines = lines;
            reason.kind = match (win.len(), is_fork) {
                (1, _) => ReasonKind::Win,
                (_, true) => ReasonKind::Fork,
                (_, false) => ReasonKind::ForcingSequence,
            };
        } else if !blocked.is_empty() {
            (reason.kind, reason.lines) = (ReasonKind::Block, blocked);
        } else if value.result() != Some(Outcome::Win(side)) {
            return None;
        }
        Some(reason)
    }

    fn deeper(after: &Position, cell: Cell, value: Value, continuation: Vec<Cell>) -> Reason {
        let mut end = after.clone();
        _ = continuation.iter().try_for_each(|&cell| end.play(cell));
        Reason {
            kind: ReasonKind::Deeper,
            lines: end.completed_lines().map(<[Cell]>::to_vec).collect(),
            continuation,
            cell,
            side: !after.turn(),
            result: value.result(),
            game: after.game().clone(),
            is_self_inflicted: false,
            foul: after.foul(),
            was_lost: false,
        }
    }

    /// The object that it serializes as, with these names in its `text`.
    pub fn json(&self, names: Names) -> impl Serialize + use<> {
        #[derive(Serialize)]
        struct Json {
            kind: ReasonKind,
            lines: Vec<Vec<usize>>,
            text: String,
        }

        let numbers = |line: &Vec<Cell>| line.iter().map(|cell| cell.index()).collect();
        Json {
            kind: self.kind,
            lines: self.lines.iter().map(numbers).collect(),
            text: self.words(names),
        }
    }

    /// The words that it displays as, with these names for the cells.
    pub fn words(&self, names: Names) -> String {
        let name = |cell| names.cell(cell);
        let (us, them) = (self.side, !self.side);
        let lines = |wanted: &dyn Fn(&[Cell]) -> bool| {
            let lines = self.lines.iter().filter(|line| wanted(line));
            let mut spans: Vec<_> = lines.map(|line| self.span(line, names)).collect();
            if spans.len() > MOST_NAMED + 1 {
                let rest = spans.drain(MOST_NAMED..).count();
                spans.push(format!("{rest} more lines"));
            }
            listed(&spans)
        };
        let all = lines(&|_| true);
        let completes = |cell| {
            let through = lines(&|line| line.contains(&cell));
            format!("{} completes {through}", name(cell))
        };
        // Every other move of a forcing sequence is a threat, and its last move wins.
        let attack = |moves: &[Cell]| {
            let mut names: Vec<_> = moves.iter().step_by(2).map(|&cell| name(cell)).collect();
            let last = names.pop().unwrap_or_default();
            format!("threatens with {}, then wins at {last}", listed(&names))
        };
        let answer = self.continuation.first().copied();
        match (self.kind, answer) {
            (ReasonKind::Forbidden, _) if let Some(foul) = self.foul => {
                format!("is forbidden: it makes {foul}, which loses")
            }
            (ReasonKind::MissedWin, _) => format!("misses a win: {}", completes(self.cell)),
            (ReasonKind::UnblockedThreat, Some(win)) if self.is_self_inflicted => {
                format!("lets {them} play on top of it: {}", completes(win))
            }
            (ReasonKind::UnblockedThreat, Some(win)) => {
                format!("leaves a threat unblocked: {}", completes(win))
            }
            (ReasonKind::AllowsFork, Some(fork)) => {
                format!("allows a fork: {} threatens {all}", name(fork))
            }
            (ReasonKind::AllowsForcingSequence, _) => {
                let attack = attack(&self.continuation);
                format!("allows a forcing sequence: {them} {attack}")
            }
            (ReasonKind::Win, _) => format!("wins: it completes {all}"),
            (ReasonKind::Fork, _) => format!("makes a fork: it threatens {all}"),
            (ReasonKind::ForcingSequence, _) => {
                let attack = attack(&[&[self.cell], &self.continuation[..]].concat());
                format!("starts a forcing sequence: {us} {attack}")
            }
            (ReasonKind::Block, _) => format!("blocks {all}"),
            _ if self.is_self_inflicted => format!("completes {all}, which loses"),
            _ if self.result == Some(Outcome::Win(us)) => "wins by a deeper plan".into(),
            (_, Some(answer)) if self.was_lost => {
                format!("hastens the loss: {them} answers {}", name(answer))
            }
            _ if self.was_lost => "hastens the loss".into(),
            (_, Some(answer)) if self.result == Some(Outcome::Win(them)) => {
                format!("loses to a deeper plan: {them} answers {}", name(answer))
            }
            _ if self.result == Some(Outcome::Win(them)) => "loses to a deeper plan".into(),
            (_, Some(answer)) => format!("gives up the win: {them} holds with {}", name(answer)),
            (_, None) => "gives up the win".into(),
        }
    }

    /// A line by its ends, the left one first. On a torus the ends do not fix the cells between.
    fn span(&self, line: &[Cell], names: Names) -> String {
        let mut cells = line.to_vec();
        if !self.game.rules().torus && line.len() > 1 {
            cells.drain(1..line.len() - 1);
            cells.sort_by_key(|&cell| self.game.shape().coordinates(cell));
        }
        Vec::from_iter(cells.into_iter().map(|cell| names.cell(cell))).join("–")
    }
}

/// Whether a win by threats is a plain fork, and its lines.
fn forced(position: &Position, moves: &[Cell]) -> Option<(bool, Vec<Vec<Cell>>)> {
    let lines = lines_forced(position, moves)?;
    let next = position.after(*moves.first()?).ok()?;
    if !is_forked(&next) {
        return Some((false, lines));
    }
    let threatened = threats(&next, position.turn()).map(|threat| threat.line.to_vec());
    Some((true, threatened.collect()))
}

/// As in "a1, b2 and c3".
fn listed(items: &[String]) -> String {
    match items {
        [most @ .., last] if !most.is_empty() => format!("{} and {last}", most.join(", ")),
        _ => items.concat(),
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.words(Names::new(&self.game, RowsFrom::Top)))
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let names = Names::new(&self.game, RowsFrom::Top);
        self.json(names).serialize(serializer)
    }
}
