//! A pairing, found and drawn.
//!
//! **Claim:** a side cannot win if each line that is open to it holds both cells of a pair, and no two
//! pairs share a cell: whenever it takes one cell of a pair, the defender takes the other. That needs a
//! defender who may take any cell, and loses nothing by it: no gravity, misère or renju.
//!
//! The solver's own pairings are greedy, and it often proves a draw without one. This search
//! backtracks, so it finds one on any small board that has one.

use std::cmp::Reverse;

use super::answer::name;
use super::board::Board;
use super::figure::{Figure, Font};
use super::look::Look;
use super::{Picture, PictureError};
use crate::game::{Cell, CellSet, Position, Side};
use crate::notation::{Names, RowsFrom};

/// The lines that the search may look at: about a second's worth.
const MOST_WORK: usize = 40_000_000;

pub(super) fn draw(position: &Position, rows_from: RowsFrom) -> Result<Picture, PictureError> {
    let (game, refuse) = (position.game(), |why: &str| {
        Err(PictureError::NoProof(why.into()))
    });
    let rules = game.rules();
    if rules.gravity || rules.misere || rules.renju {
        return refuse("a pairing is drawn only without gravity, misère and renju");
    } else if position.outcome().is_some() {
        return refuse("the game is over, so there is nothing to pair");
    }
    let found = [Side::X, Side::O].map(|side| Some((side, find(position, side)?)));
    let (look, mut found) = (Look::of(game), Vec::from_iter(found.into_iter().flatten()));
    let claim = match &found[..] {
        [] => return refuse("no pairing was found against either side, though it may be a draw"),
        [(side, _)] => format!("{side} cannot win"),
        _ => "a draw".into(),
    };
    let serves_both = matches!(&found[..], [x, o] if x.1 == o.1);
    found.truncate(if serves_both { 1 } else { 2 });

    let figure = |(side, pairs): &(Side, Vec<[Cell; 2]>)| {
        let mut board = Board::new(position, Names::new(game, rows_from));
        board.pairs = pairs;
        let (board, attacker) = (board.figure(), look.name(*side));
        let caption = match serves_both {
            true => "Every open line holds a pair. Whenever one side takes a cell of a pair, the \
                     other takes the second, so no line is ever completed."
                .into(),
            false => format!(
                "Every line that is open to {attacker} holds a pair. Whenever {side} takes a cell of \
                 a pair, {} takes the other, so {side} completes no line.",
                !*side
            ),
        };
        let caption = Font::BODY.paragraph(&caption, board.width.max(300.0));
        Figure::stack(10.0, [board, caption])
    };
    let boards = Figure::flow(found.iter().map(figure), 1100.0);
    let note = Font::NOTE.paragraph(
        "A pair's cells are joined, or share a number.",
        boards.width,
    );
    let title = format!("{}: {claim}, by pairing", name(game));
    Ok(Figure::titled(&title, [boards, note]))
}

/// Pairs that stop every line of `attacker`, if the search finds any.
pub(super) fn find(position: &Position, attacker: Side) -> Option<Vec<[Cell; 2]>> {
    let lines = position.game().lines().enumerate();
    let lines = lines.filter(|&(index, _)| position.flanks_allow(index, attacker));
    let lines = lines.map(|(_, line)| line.iter().copied().collect::<CellSet>());
    let open = lines.filter(|line| !line.meets(position.stones(!attacker)));
    let open = Vec::from_iter(open.map(|line| line - position.occupied()));
    pair_up(&open, &mut { MOST_WORK })
}

/// Pairs the line with the fewest free cells, in each way. The pairs that stop most lines go first.
fn pair_up(lines: &[CellSet], work_left: &mut usize) -> Option<Vec<[Cell; 2]>> {
    let Some(hardest) = lines.iter().min_by_key(|line| line.len()) else {
        return Some(Vec::new());
    };
    let cells = Vec::from_iter(hardest.cells());
    let pairs = (0..cells.len()).flat_map(|a| (0..a).map(move |b| (b, a)));
    let mut pairs = Vec::from_iter(pairs.map(|(a, b)| [cells[a], cells[b]]));
    *work_left = work_left.checked_sub(2 * pairs.len() * lines.len())?;
    pairs.sort_by_cached_key(|&[a, b]| {
        let count = |test: &dyn Fn(&CellSet) -> bool| lines.iter().filter(|l| test(l)).count();
        let stopped = count(&|line| line.has(a) && line.has(b));
        (
            Reverse(stopped),
            count(&|line| line.has(a) != line.has(b)),
            b.index() - a.index(),
        )
    });
    pairs.into_iter().find_map(|pair| {
        let both = CellSet::from_iter(pair);
        let rest = lines.iter().filter(|&&line| !both.is_within(line));
        let mut found = pair_up(&Vec::from_iter(rest.map(|&line| line - both)), work_left)?;
        found.push(pair);
        Some(found)
    })
}
