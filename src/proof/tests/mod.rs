mod gravity;
mod trees;

use fastrand::Rng;

use super::*;
use crate::container::{Destination, Reader};
use crate::game::{Cell, Game, Outcome, Position, Rules, Side};
use crate::testing::{
    Minimax, game, quiet_position, random_game, random_game_under, random_position,
};
use crate::{Distance, Question, SolveError, Solver};

fn read(path: &std::path::Path) -> Proof {
    Proof::read::<crate::FileError>(&Reader::open(path).unwrap(), |_| Ok(())).unwrap()
}

fn proof_by(mut solver: Solver, position: &Position) -> Proof {
    let file = tempfile::NamedTempFile::new().unwrap();
    let question = Question::default().distance(Distance::Off);
    let solution = solver.prove(position, question, file.path()).unwrap();
    let proof = read(file.path());
    assert_eq!(
        (&proof.root, Some(proof.outcome)),
        (position, solution.value.result())
    );
    proof
}

fn proof_of(board: &str, k: usize, rules: &str) -> Proof {
    proof_by(
        Solver::new().threads(1),
        &Position::empty(&game(board, k, rules), Side::X),
    )
}

fn flaw(proof: &Proof) -> Option<check::verify::Flaw> {
    proof.find_flaw(|| Ok::<(), ()>(())).unwrap()
}

/// Saves a proof with valid checksums, reads it back, and says whether the checker refuses it.
fn is_rejected(proof: &Proof) -> bool {
    let file = tempfile::NamedTempFile::new().unwrap();
    proof
        .write(&Destination::check(file.path()).unwrap())
        .unwrap();
    flaw(&read(file.path())).is_some()
}

/// Plays each of the proof's strategies against random moves, which mostly block when they must.
fn assert_keeps_its_result(proof: &Proof, games: usize, rng: &mut Rng) {
    for (us, aim) in proof.duties().into_iter().cycle().take(games) {
        let mut history = vec![proof.root.clone()];
        while let Some(now) = history.last().filter(|now| now.outcome().is_none()) {
            let chosen = match now.turn() == us {
                true => {
                    proof
                        .advise(&history)
                        .unwrap_or_else(|| panic!("lost in {history:?}"))
                        .cell
                }
                false => now
                    .winning_cell(!us)
                    .or(now.winning_cell(us).filter(|_| rng.u8(..9) > 0)),
            };
            let cell = chosen
                .or_else(|| rng.choice(now.moves().collect::<Vec<_>>()))
                .unwrap();
            history.push(now.after(cell).unwrap());
        }
        let outcome = history.last().and_then(Position::outcome).unwrap();
        assert!(aim.is_met(us, outcome), "{history:?}");
    }
}

#[test]
fn proofs_of_random_positions_verify_and_can_be_played() {
    let mut rng = Rng::with_seed(1);
    for round in 0..400 {
        let game = random_game(&mut rng, 40);
        let empty = rng.usize(
            ..if !game.rules().gravity && !game.rules().misere {
                22
            } else {
                11
            },
        );
        let position = [quiet_position, random_position][round % 2](&mut rng, &game, empty);
        if position.empty_count() <= empty {
            let proof = proof_by(Solver::new(), &position);
            assert!(flaw(&proof).is_none(), "{position:?}: {:?}", flaw(&proof));
            assert_keeps_its_result(&proof, 6, &mut rng);
        }
    }
}

#[test]
fn proofs_of_empty_boards_verify_and_can_be_played() {
    let mut rng = Rng::with_seed(2);
    for (board, k, rules) in [
        ("3x3", 3, ""),
        ("5x5", 4, ""),
        ("6x5", 4, ""),
        ("7x7", 5, ""),
        ("9x9", 4, ""),
        ("13x13", 9, ""),
        ("4x4", 4, "torus"),
        ("5x4", 4, "gravity"),
        ("6x4", 4, "gravity"),
        ("3x3", 3, "misere"),
    ] {
        let proof = proof_of(board, k, rules);
        assert!(flaw(&proof).is_none(), "{board}: {:?}", flaw(&proof));
        assert_keeps_its_result(&proof, if k < 9 { 100 } else { 2 }, &mut rng);
    }
}

#[test]
fn a_finished_game_is_its_own_proof() {
    let mut proof = proof_by(Solver::new(), &"xxx/oo./...".parse().unwrap());
    assert!(flaw(&proof).is_none());
    proof.outcome = Outcome::Draw;
    assert!(is_rejected(&proof));
}

#[test]
fn a_proof_that_outgrows_its_memory_is_refused() {
    let (file, position) = (
        tempfile::tempdir().unwrap(),
        Position::empty(&game("7x4", 4, ""), Side::X),
    );
    let outcome = Solver::new().memory(100_000).prove(
        &position,
        Question::default(),
        file.path().join("proof"),
    );
    assert!(matches!(outcome, Err(SolveError::ProofTooLarge(100_000))));
    assert_eq!(std::fs::read_dir(file.path()).unwrap().count(), 0);
}

#[test]
fn every_other_claim_is_rejected() {
    for (board, k, rules) in [
        ("3x3", 3, ""),
        ("4x3", 3, ""),
        ("4x4", 4, "gravity"),
        ("4x3", 3, "misere"),
    ] {
        let proof = proof_of(board, k, rules);
        for outcome in [Outcome::Draw, Outcome::Win(Side::X), Outcome::Win(Side::O)] {
            assert_eq!(
                is_rejected(&Proof {
                    outcome,
                    ..proof.clone()
                }),
                outcome != proof.outcome
            );
        }
    }
}

#[test]
fn a_dropped_defence_is_rejected_at_its_position() {
    for (board, k, rules) in [("4x4", 3, "gravity"), ("3x3", 3, "misere"), ("6x5", 4, "")] {
        let proof = proof_of(board, k, rules);
        let mut dropped = 0;
        for (situation, _) in proof.ordered_steps().into_iter().take(30) {
            let mut forged = proof.clone();
            let Some(Step::Answers {
                moves, sequences, ..
            }) = forged.steps.get_mut(situation)
            else {
                continue;
            };
            if !moves.is_empty() {
                // Under the ordinary rules one answer may stand in for another.
                moves.truncate(if rules.is_empty() { 0 } else { moves.len() - 1 });
                sequences.clear();
                let position = proof.position_of(situation).unwrap().to_string();
                assert!(
                    is_rejected(&forged) && flaw(&forged).unwrap().position.starts_with(&position)
                );
                dropped += 1;
            }
        }
        assert!(dropped > 0);
    }
}

#[test]
fn overlapping_pairs_and_missing_replies_are_rejected() {
    let proof = proof_of("7x6", 5, "");
    let mut forgeries = 0;
    for index in (0..proof.shields.len())
        .filter(|&i| !proof.shields[i].replies.is_empty())
        .take(10)
    {
        let mut forged = proof.clone();
        forged.shields[index].replies.pop();
        assert!(is_rejected(&forged));
        let mut forged = proof.clone();
        let pairs = &mut forged.shields[index].replies[0].1.pairs;
        if let [first, second, ..] = pairs[..] {
            pairs.push([first[0], second[0]]);
            assert!(is_rejected(&forged));
            forgeries += 1;
        }
    }
    assert!(forgeries > 0);
}

/// Whatever is changed, a proof that passes has only true steps: a losing move never gets through.
#[test]
fn no_forgery_makes_a_false_step_pass() {
    let mut rng = Rng::with_seed(3);
    let (mut losing_moves, mut false_steps) = (0, 0);
    for _ in 0..500 {
        let game = random_game(&mut rng, 20);
        let root = quiet_position(&mut rng, &game, 8);
        if root.empty_count() > 9 {
            continue;
        }
        let (proof, mut minimax) = (proof_by(Solver::new(), &root), Minimax::default());
        let steps = proof.ordered_steps();
        let Some(&(situation, step)) = rng.choice(&steps) else {
            continue;
        };
        let position = proof.position_of(situation).unwrap();
        let Some(theirs) = rng.choice(position.moves().collect::<Vec<_>>()) else {
            continue;
        };
        let next = position.after(theirs).unwrap();
        let mut fails = |cell: &Cell| {
            !situation
                .aim
                .is_met(next.turn(), minimax.solve(&next.after(*cell).unwrap()).0)
        };
        let Some(losing) = next.moves().find(&mut fails) else {
            continue;
        };

        if let Step::Answers {
            moves, sequences, ..
        } = step
            && let Some(index) = moves.iter().position(|pair| pair[0] == theirs)
        {
            let (mut forged, mut moves) = (proof.clone(), moves.clone());
            moves[index][1] = losing;
            forged.steps.insert(
                *situation,
                Step::Answers {
                    moves,
                    sequences: sequences.clone(),
                    trees: Vec::new(),
                },
            );
            assert!(is_rejected(&forged), "{root:?}");
            losing_moves += 1;
        }
        // No step at all can vouch for the position after the losing move.
        let lost = next.after(losing).unwrap();
        let free: Vec<Cell> = lost.moves().collect();
        let pairs = free.as_chunks().0.to_vec();
        let sequences = free
            .iter()
            .flat_map(|&a| free.iter().map(move |&b| vec![a, b]))
            .collect();
        let inventions = [
            Step::Dead,
            Step::FollowUp,
            Step::Covered(Cover {
                pairs,
                shields: Vec::new(),
            }),
            Step::Answers {
                moves: Vec::new(),
                sequences,
                trees: vec![0],
            },
        ];
        for step in steps.iter().map(|&(_, step)| step).chain(&inventions) {
            assert!(
                proof.check_step(&lost, situation.aim, step).is_err(),
                "{lost:?} {step:?}"
            );
            false_steps += 1;
        }
    }
    assert!(
        losing_moves > 10 && false_steps > 500,
        "{losing_moves}, {false_steps}"
    );
}

#[test]
fn what_is_false_is_rejected_even_if_the_argument_does_not_use_it() {
    type Answers<'a> = (&'a mut Vec<[Cell; 2]>, &'a mut Vec<Vec<Cell>>);
    let proof = proof_of("3x3", 3, "");
    let has_moves = |step: &Step| matches!(step, Step::Answers { moves, .. } if !moves.is_empty());
    let mut steps = proof.ordered_steps().into_iter();
    let (&at, _) = (steps.find(|(at, step)| has_moves(step) && !at.ours.is_empty())).unwrap();
    let taken = at.ours.first().unwrap();
    let forgeries: [&dyn Fn(Answers); 4] = [
        &|(moves, _)| moves.push([taken, moves[0][1]]),
        &|(moves, _)| moves.push([moves[0][0], taken]),
        &|(_, sequences)| sequences.push(vec![taken]),
        &|(_, sequences)| sequences.push(Vec::new()),
    ];
    for forgery in forgeries {
        let mut forged = proof.clone();
        if let Some(Step::Answers {
            moves, sequences, ..
        }) = forged.steps.get_mut(&at)
        {
            forgery((moves, sequences));
        }
        assert!(is_rejected(&forged));
    }

    let mut forged = proof.clone();
    forged.trees.push(Tree::new(
        Default::default(),
        vec![Token::of(Cell::new(4)), Token::End],
    ));
    assert!(flaw(&forged).unwrap().fault.contains("in tree 0"));

    let mut lost = proof_by(Solver::new(), &"xo./.x./...".parse().unwrap());
    assert!(!is_rejected(&lost));
    lost.opening = Some(Cell::new(0));
    assert!(is_rejected(&lost));
}

#[test]
fn no_step_can_hide_behind_another_or_in_a_part_of_a_part() {
    let (proof, file) = (
        proof_of("3x3", 3, ""),
        tempfile::NamedTempFile::new().unwrap(),
    );
    let destination = Destination::check(file.path()).unwrap();
    let blocks = || proof.pack(&destination).unwrap();
    let verify = |parts: Vec<PartSize>, blocks: Vec<_>| {
        let mut writer = proof.begin_with_parts(&destination, parts).unwrap();
        blocks
            .into_iter()
            .for_each(|block| writer.append(block).unwrap());
        proof.finish(writer).unwrap();
        let verified =
            crate::Table::open(file.path()).and_then(|table| table.verify(&Default::default()));
        verified
            .err()
            .map(|error| error.to_string())
            .unwrap_or_default()
    };
    let size = proof.size(blocks().len());
    assert_eq!(verify(vec![size], blocks()), "");
    assert!(verify(Vec::new(), blocks()).contains("malformed"));
    assert!(verify(vec![PartSize { steps: 1, ..size }], blocks()).contains("size of a part"));

    // A block with one record, of kind 3, which lists the parts.
    let list = destination.pack(&vec![(3u32, vec![size])]).unwrap();
    let outer = PartSize {
        blocks: size.blocks + 1,
        ..PartSize::default()
    };
    let nested = std::iter::once(list).chain(blocks()).collect();
    assert!(verify(vec![outer], nested).contains("parts of its own"));
}

#[test]
fn the_potential_bound_is_strict() {
    let mut proof = proof_of("3x3", 3, "");
    let cells = |numbers: &[usize]| numbers.iter().map(|&n| Cell::new(n)).collect::<Vec<_>>();
    // Their stone on the shared cell leaves two threats.
    proof.shields.push(Shield {
        needs: vec![cells(&[0, 1]), cells(&[0, 2])],
        replies: Vec::new(),
    });
    assert!(flaw(&proof).unwrap().fault.contains("potential"));
    proof.shields.last_mut().unwrap().needs[1] = cells(&[3, 2]);
    assert!(flaw(&proof).is_none());
}

#[test]
fn the_shipped_proof_shows_that_the_first_player_wins_qubic() {
    let qubic = game("4x4x4", 4, "");
    let table =
        crate::Table::open(concat!(env!("CARGO_MANIFEST_DIR"), "/data/qubic.proof")).unwrap();
    let proof = table.proof().unwrap();
    assert_eq!(
        (&proof.root, proof.outcome),
        (&Position::empty(&qubic, Side::X), Outcome::Win(Side::X))
    );
    assert!(flaw(proof).is_none());
}

#[test]
fn a_small_file_that_unpacks_to_a_vast_proof_is_refused_within_the_limits() {
    use crate::{Budget, BudgetError, Limit, Table, TableError};
    let file = tempfile::NamedTempFile::new().unwrap();
    let refusal = |needs: usize, shields: usize, budget: Budget| {
        let mut proof = proof_of("3x3", 3, "");
        let shield = Shield {
            needs: vec![Vec::new(); needs],
            replies: Vec::new(),
        };
        proof.shields = vec![shield; shields];
        proof
            .write(&Destination::check(file.path()).unwrap())
            .unwrap();
        match Table::open_within(file.path(), &budget) {
            Err(TableError::Budget(error)) => error,
            other => panic!("{other:?}"),
        }
    };
    for (needs, shields) in [(0, 200_000), (500_000, 1), (0, 5_000)] {
        let error = refusal(needs, shields, Budget::default().memory(1 << 20));
        assert!(matches!(error, BudgetError::OutOfMemory(_)));
    }
    let error = refusal(
        0,
        200_000,
        Budget::default().time_limit(std::time::Duration::ZERO),
    );
    assert!(matches!(error, BudgetError::Stopped(Limit::Time)));
}

#[test]
fn a_proof_of_renju_says_nothing_of_the_same_stones_in_other_colours() {
    let root = |first| {
        let empty = Position::empty(&Game::named("renju").unwrap(), first);
        let moves = empty.read_moves("h8 a1 i8 a3 j8 a5").unwrap();
        moves
            .into_iter()
            .fold(empty, |before, cell| before.after(cell).unwrap())
    };
    let proof = proof_by(Solver::new().threads(1), &root(Side::X));
    let after = |first| root(first).after(proof.opening.unwrap()).unwrap();
    assert!(proof.value(&root(Side::X)).is_some() && proof.value(&after(Side::X)).is_some());
    assert_eq!(
        [proof.value(&root(Side::O)), proof.value(&after(Side::O))],
        [None; 2]
    );
}
