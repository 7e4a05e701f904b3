//! Cutting an opening strategy from a proof.
//!
//! A win's *weight* is the number of our moves in the strategy below it. The heaviest wins are kept, as
//! many as fit.

use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::{Error, Report};
use crate::container::{Destination, FileError, Kind, Output, Reader};
use crate::game::{Cell, CellSet, Game, Outcome, Side};
use crate::oracle::opening::{Key, OpeningStrategy, Page, Win, key};
use crate::proof::{Aim, Proof, Step, Tree};
use crate::sweep::Budget;
use crate::table::Table;

/// Small pages make a look-up quick and take little memory, and large ones pack better.
const WINS_OF_A_PAGE: usize = 2000;

#[derive(Clone, Copy)]
struct Weighed {
    stones: [CellSet; 2],
    cell: Cell,
    harmless: CellSet,
    weight: u64,
}

/// Shows each win of a tree, the root last.
fn weigh_tree(tree: &Tree, game: &Game, mut visit: impl FnMut(Weighed)) {
    let mut seen = FxHashMap::<CellSet, Vec<(CellSet, u64)>>::default();
    let walked = tree.walk(game, Side::X, &mut |stones @ [ours, theirs], cell, zone| {
        // The walk does not repeat a position that it comes back to, so those are looked up.
        let next = seen.get(&ours.with(cell)).into_iter().flatten();
        let next = next.filter(|next| theirs.is_within(next.0) && (next.0 - theirs).len() <= 1);
        let weight = next.fold(1, |sum: u64, next| sum.saturating_add(next.1));
        seen.entry(ours).or_default().push((theirs, weight));
        let harmless = CellSet::below(game.shape().cell_count()) - zone.near;
        visit(Weighed {
            stones,
            cell,
            harmless,
            weight,
        });
    });
    walked.expect("the proof is verified");
}

/// The wins of a proof without parts that weigh at least this much.
fn weigh(proof: &Proof, least: u64) -> Vec<Weighed> {
    let game = proof.root.game();
    let weigh_one = |tree| {
        let (mut wins, mut weight) = (Vec::new(), 0);
        weigh_tree(tree, game, |win| {
            weight = win.weight;
            wins.extend((weight >= least).then_some(win));
        });
        (weight, wins, false)
    };
    // Each tree's weight, its wins, and whether it ever meets a stone that is not its own.
    let mut trees: Vec<_> = proof.trees.par_iter().map(weigh_one).collect();
    let (mut weights, mut wins) = (FxHashMap::default(), Vec::new());
    let mut win_by = |weights: &FxHashMap<_, u64>, [ours, theirs]: [CellSet; 2], cell| {
        let images = (game.symmetries().iter())
            .map(|map| [ours.with(cell), theirs].map(|set| map.apply_to_set(set)));
        let below = images.filter_map(|image| weights.get(&image)).next();
        let weight = below.map_or(1, |below| below.saturating_add(1));
        wins.extend((weight >= least).then_some(Weighed {
            stones: [ours, theirs],
            cell,
            harmless: CellSet::EMPTY,
            weight,
        }));
        weight
    };
    for (at, step) in proof.ordered_steps().into_iter().rev() {
        let Step::Answers {
            moves, trees: used, ..
        } = step
        else {
            unreachable!("a verified win has only answers");
        };
        let mut open = CellSet::below(game.shape().cell_count()) - at.ours - at.theirs;
        let mut weight = 0u64;
        for &index in used {
            let (tree, found) = (&proof.trees[index as usize], &mut trees[index as usize]);
            let answered = tree
                .answers(game, Side::X, [at.ours, at.theirs], open)
                .expect("the proof is verified");
            found.2 |= !(at.theirs | answered).is_within(tree.theirs);
            (open, weight) = (open - answered, weight.saturating_add(found.0));
        }
        assert_eq!(at.aim, Aim::Win);
        for &[reply, cell] in moves {
            assert!(reply != cell && !(at.ours | at.theirs).meets(CellSet::of(reply).with(cell)));
            let stones = [at.ours, at.theirs.with(reply)];
            weight = weight.saturating_add(win_by(&weights, stones, cell));
        }
        weights.insert([at.ours, at.theirs], weight);
    }
    let stones = [proof.root.turn(), !proof.root.turn()].map(|side| proof.root.stones(side));
    _ = proof.opening.map(|cell| win_by(&weights, stones, cell));
    for (_, mut found, needs_zones) in trees {
        if !needs_zones {
            (found.iter_mut()).for_each(|win| win.harmless = CellSet::EMPTY);
        }
        wins.extend(found);
    }
    wins
}

fn entry(win: &Weighed) -> (Key, Win) {
    let mut harmless = Vec::from_iter(win.harmless.0.iter().flat_map(|w| w.to_le_bytes()));
    harmless.truncate(win.harmless.cells().last().map_or(0, |c| c.index() / 8 + 1));
    let (theirs, cell) = (key(win.stones[1]).1, win.cell.number());
    (
        key(win.stones[0]),
        Win {
            theirs,
            cell,
            harmless,
        },
    )
}

fn write(
    game: &Game,
    mut entries: Vec<(Key, Win)>,
    destination: &Destination,
) -> Result<Reader, FileError> {
    entries.sort();
    let (mut writer, mut first_keys) = (destination.begin(Kind::Opening, game)?, Vec::new());
    let mut entries = entries.into_iter().peekable();
    while let Some((first, _)) = entries.peek() {
        first_keys.push(first.clone());
        let mut page = Page::new();
        for (key, win) in entries.by_ref().take(WINS_OF_A_PAGE) {
            match page.last_mut().filter(|last| last.0 == key) {
                Some((_, wins)) => wins.push(win),
                None => page.push((key, vec![win])),
            }
        }
        writer.append(destination.pack(&page)?)?;
    }
    writer.finish(&first_keys)?;
    Reader::open(destination.path())
}

/// Verifies a proof, and saves its wins of at least this weight, or the heaviest that fit `most_bytes`.
pub fn cut(
    proof: &Path,
    output: Output,
    mut weight: u64,
    most_bytes: u64,
    report: Report,
) -> Result<(), Error> {
    let destination = Destination::check_for(Kind::Opening, &output)?;
    let table = Table::open(proof)?;
    let is_whole_win =
        |proof: &&Proof| proof.outcome == Outcome::Win(proof.root.turn()) && proof.parts.is_empty();
    let proof = (table.proof().filter(is_whole_win))
        .ok_or("give one process's proof that the side to move wins")?;
    if table.game().rules().has_flanks() {
        return Err("an opening strategy must win against fewer stones too, which needs a game without flanks".into());
    }
    table.verify(&Budget::default().memory(usize::MAX))?;
    let mut wins = weigh(proof, weight);
    loop {
        let file = write(table.game(), wins.iter().map(entry).collect(), &destination)?;
        let bytes = file.file_length();
        report(format!(
            "{} wins weigh {weight} or more: {bytes} bytes",
            wins.len()
        ));
        if OpeningStrategy::new(Arc::new(file), 0)?.winning_move(&proof.root) != proof.opening {
            return Err("not even the first move is kept".into());
        } else if bytes <= most_bytes {
            return Ok(());
        }
        weight = (weight.max(1) * bytes).div_ceil(most_bytes.max(1));
        wins.retain(|win| win.weight >= weight);
    }
}

#[test]
fn a_whole_strategy_leaves_only_short_wins_and_one_that_is_cut_knows_less() {
    use crate::game::Position;
    use crate::solver::{Distance, Question, Solver};
    use crate::testing::game;
    use fastrand::Rng;

    let (folder, game) = (tempfile::tempdir().unwrap(), game("9x9", 4, ""));
    let (root, path) = (Position::empty(&game, Side::X), folder.path().join("file"));
    let solved = (Solver::new().threads(1)).prove(&root, Question::default(), &path);
    assert_eq!(solved.unwrap().value.result(), Some(Outcome::Win(Side::X)));
    let [whole, part] = [(0, "whole"), (8, "cut")].map(|(weight, name)| {
        let output = folder.path().join(name);
        cut(&path, (&output).into(), weight, u64::MAX, &mut drop).unwrap();
        OpeningStrategy::new(Arc::new(Reader::open(&output).unwrap()), 0).unwrap()
    });
    let value = |strategy: &OpeningStrategy, at: &Position| Some(strategy.entry(at)?.value);
    let (mut rng, mut solver, mut known) = (Rng::with_seed(1), Solver::new().threads(1), [0; 2]);
    for first in [Side::X, Side::O].into_iter().cycle().take(300) {
        let mut position = Position::empty(&game, first);
        while position.outcome().is_none() {
            if let Some(known_value) = value(&whole, &position) {
                assert_eq!(known_value.result(), Some(Outcome::Win(first)));
                known[usize::from(value(&part, &position) == Some(known_value))] += 1;
            }
            let any = rng.choice(position.moves().collect::<Vec<_>>());
            // An opening strategy keeps no zone for two stones, but only a win by fours has one.
            let mut search = || {
                let question = Question::default().distance(Distance::Off);
                let solution = solver.ask(&position, question).unwrap();
                assert!(solution.nodes < 50, "{position}: {}", solution.nodes);
                solution.best
            };
            let cell = match position.turn() == first {
                true => whole.winning_move(&position).or_else(&mut search),
                false => position.winning_cell(first).or(any),
            };
            position.play(cell.unwrap()).unwrap();
        }
        assert_eq!(position.outcome(), Some(Outcome::Win(first)));
    }
    assert!(known[0] > 200 && known[1] > 200, "{known:?}");
    let centre = whole.winning_move(&root).unwrap();
    let other = root.after(Cell::new(0)).unwrap().after(centre).unwrap();
    assert_eq!(value(&whole, &other), None);
}
