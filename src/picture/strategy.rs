//! A whole strategy as a tree of small boards.
//!
//! Each board shows one move of the opponent and a perfect answer. Of the perfect answers, the one with
//! the smallest tree is taken. Moves that mirror another are left out, and so are those that end the
//! game or allow a win at once.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::answer::name;
use super::board::{Board, GOOD};
use super::figure::{FAINT, Figure, Font, strokes};
use super::look::Look;
use super::{Picture, PictureError};
use crate::game::{Cell, CellSet, Outcome, Position, Side};
use crate::notation::{Names, RowsFrom};
use crate::solver::{Distance, Question, Solution, Solver};

const MOST_EMPTY_CELLS: usize = 12;
const MOST_LEAVES: usize = 300;
const WIDTH: f32 = 800.0;
const CELL: f32 = 13.0;
/// The gaps between a board and its children, and between two of those.
const GAPS: (f32, f32) = (18.0, 6.0);

/// Our move, and what may follow.
pub(super) struct Node {
    pub cell: Cell,
    pub after: Position,
    pub outcome: Outcome,
    /// Each move of theirs, with our answer.
    pub branches: Vec<(Cell, Rc<Node>)>,
    leaves: usize,
}

pub(super) struct Planner<'a> {
    solver: &'a mut Solver,
    known: FxHashMap<[CellSet; 2], Rc<Node>>,
}

pub(super) fn draw(solver: &mut Solver, position: &Position) -> Result<Picture, PictureError> {
    let refuse = |why: String| Err(PictureError::NoProof(why));
    let empty = position.empty_count();
    if position.outcome().is_some() {
        return refuse("the game is over, so there is no strategy to draw".into());
    } else if empty > MOST_EMPTY_CELLS {
        return refuse(format!(
            "a whole strategy is drawn for up to {MOST_EMPTY_CELLS} empty cells, and this has {empty}"
        ));
    }
    let (mut planner, game) = (Planner::new(solver), position.game());
    let (outcome, look) = (planner.solve(position)?.1, Look::of(game));
    let mut parts = vec![Font::NOTE.paragraph(LEGEND, WIDTH)];
    for side in [position.turn(), !position.turn()] {
        if outcome == Outcome::Win(!side) {
            continue;
        }
        let opening = (side == position.turn()).then(|| planner.answer(position));
        let opening = opening.transpose()?;
        let root = opening.as_ref().map_or(position, |node| &node.after);
        let branches = planner.branches(root)?;
        if branches.iter().map(|(_, node)| node.leaves).sum::<usize>() > MOST_LEAVES {
            return refuse(format!(
                "the strategy has over {MOST_LEAVES} lines of play to draw"
            ));
        }
        let aim = if outcome == Outcome::Draw {
            "never loses"
        } else {
            "wins"
        };
        let start = match &opening {
            Some(_) => "Its first move:",
            None => "From this position:",
        };
        let first = Vec::from_iter(opening.as_ref().map(|node| node.cell));
        let heading = format!("How {} {}. {start}", look.name(side), aim);
        let heading = [
            Font::HEADING.paragraph(&heading, WIDTH),
            small_board(root, &first),
        ];
        parts.push(Figure::flow(heading, WIDTH));
        parts.push(Figure::flow(branches.iter().map(tree), WIDTH));
    }
    Ok(Figure::titled(
        &format!("{}: a whole strategy", name(game)),
        parts,
    ))
}

const LEGEND: &str = "Read from left to right. Each board adds a move of the opponent and the answer to \
    it, and earlier stones are pale. Turn or mirror your board to match. Where a move is not shown, \
    you can complete a line at once, or the game is over.";

impl<'a> Planner<'a> {
    pub fn new(solver: &'a mut Solver) -> Planner<'a> {
        let known = FxHashMap::default();
        Planner { solver, known }
    }

    fn solve(&mut self, position: &Position) -> Result<(Solution, Outcome), PictureError> {
        let question = Question::default()
            .all_moves(true)
            .distance(Distance::Exact);
        let solution = self.solver.ask(position, question.estimates(false))?;
        match solution
            .value
            .result()
            .filter(|_| solution.stopped.is_none())
        {
            Some(outcome) => Ok((solution, outcome)),
            None => Err(PictureError::NoProof("interrupted".into())),
        }
    }

    /// The perfect move with the smallest tree.
    pub fn answer(&mut self, position: &Position) -> Result<Rc<Node>, PictureError> {
        let key = [position.turn(), !position.turn()].map(|side| position.stones(side));
        if let Some(node) = self.known.get(&key) {
            return Ok(node.clone());
        }
        let ((solution, outcome), mut nodes) = (self.solve(position)?, Vec::new());
        let perfect = (solution.moves.iter().flatten()).filter(|m| m.value == solution.value);
        for cell in perfect.map(|m| m.cell) {
            let after = position.after(cell).expect("the move is legal");
            let branches = self.branches(&after)?;
            nodes.push(Node {
                leaves: (branches.iter().map(|(_, node)| node.leaves).sum::<usize>()).max(1),
                cell,
                after,
                outcome,
                branches,
            });
        }
        let smallest = nodes
            .into_iter()
            .min_by_key(|node| (node.leaves, node.cell));
        let node = Rc::new(smallest.expect("some move has the position's value"));
        self.known.insert(key, node.clone());
        Ok(node)
    }

    /// The opponent's moves that need an answer, each with it.
    pub fn branches(&mut self, position: &Position) -> Result<Vec<(Cell, Rc<Node>)>, PictureError> {
        let stones = [Side::X, Side::O].map(|side| position.stones(side));
        let maps = position.game().isometries().iter();
        let maps = Vec::from_iter(maps.filter(|map| map.keeps(stones)));
        let mut branches = Vec::new();
        for cell in position
            .moves()
            .filter(|&c| maps.iter().all(|map| map.apply(c) >= c))
        {
            let after = position.after(cell).expect("the move is legal");
            if after.outcome().is_none() && after.winning_cell(after.turn()).is_none() {
                branches.push((cell, self.answer(&after)?));
            }
        }
        Ok(branches)
    }
}

fn small_board(position: &Position, fresh: &[Cell]) -> Figure {
    let mut board = Board::new(position, None);
    (board.size, board.fresh) = (CELL, fresh);
    board.figure()
}

/// A branch, with those that follow it on its right.
fn tree((theirs, node): &(Cell, Rc<Node>)) -> Figure {
    let mut figure = small_board(&node.after, &[*theirs, node.cell]);
    let (right, middle, mut top) = (figure.width, figure.height / 2.0, 0.0);
    let names = Names::new(node.after.game(), RowsFrom::Top);
    let said = format!(
        "{} is answered by {}",
        names.cell(*theirs),
        names.cell(node.cell)
    );
    figure.words.push(format!("{said}, giving {}.", node.after));
    for branch in &node.branches {
        let (fork, y) = (right + GAPS.0 / 2.0, top + middle);
        let edge = [
            (right + 2.0, middle),
            (fork, middle),
            (fork, y),
            (right + GAPS.0 - 2.0, y),
        ];
        figure.add(strokes([edge], FAINT, 0.8));
        figure.place(tree(branch), (right + GAPS.0, top));
        top = figure.height + GAPS.1;
    }
    if node.branches.is_empty() {
        let (text, font) = match node.outcome {
            Outcome::Draw => ("draw", Font::NOTE),
            Outcome::Win(_) => ("wins", Font::new(11.5, GOOD).bold()),
        };
        figure.add(font.text(text, (right + 5.0, middle), "start"));
        figure.width += 32.0;
    }
    figure
}
