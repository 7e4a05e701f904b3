//! The steps that rest on trees of threats.

use super::*;

/// A win whose first move is quiet, with X to move.
fn gomoku_proof() -> Proof {
    let mut setup = crate::Setup::from(&game("15x15", 5, "")).start().unwrap();
    setup.play("h8 a1 i9 o15").unwrap();
    proof_by(Solver::new().threads(1), setup.position())
}

#[test]
fn a_proof_with_trees_wins_against_near_and_distant_replies() {
    let (proof, mut rng) = (gomoku_proof(), Rng::with_seed(4));
    assert!(flaw(&proof).is_none() && proof.trees.len() > 10);
    assert_keeps_its_result(&proof, 20, &mut rng);
    let mut hard = crate::Opponent::new(
        Solver::new(),
        crate::Level::Hard,
        0,
        std::time::Duration::from_millis(5),
    );
    for seed in 0..10 {
        hard.set_seed(seed);
        let mut record = crate::Record::new(proof.root.clone());
        while record.position().outcome().is_none() {
            let cell = match record.position().turn() {
                Side::X => proof.advise(record.positions()).unwrap().cell.unwrap(),
                Side::O => hard.reply(&record).unwrap().unwrap().cell,
            };
            record.play(cell).unwrap();
        }
        assert_eq!(record.position().outcome(), Some(Outcome::Win(Side::X)));
    }
}

#[test]
fn a_step_is_rejected_without_its_trees_or_with_another_positions() {
    let proof = gomoku_proof();
    let has_trees = |step: &Step| matches!(step, Step::Answers { trees, .. } if !trees.is_empty());
    let (&situation, step) = proof
        .ordered_steps()
        .into_iter()
        .find(|(_, step)| has_trees(step))
        .unwrap();
    let forgeries: [fn(&mut Proof, &mut Vec<u32>); 5] = [
        |_, trees| trees.clear(),
        // The first is the pass's, which answers only the moves outside its zone.
        |_, trees| trees.truncate(1),
        |_, trees| trees.push(u32::MAX),
        |proof, trees| _ = proof.trees[trees[0] as usize].tokens.pop(),
        // A stone in a far corner changes no tree's moves, but the step's position lacks it.
        |proof, _| {
            proof
                .trees
                .iter_mut()
                .for_each(|tree| tree.ours.toggle(Cell::new(14)))
        },
    ];
    for forgery in forgeries {
        let (mut forged, mut step) = (proof.clone(), step.clone());
        if let Step::Answers { trees, .. } = &mut step {
            forgery(&mut forged, trees);
        }
        forged.steps.insert(situation, step);
        assert!(is_rejected(&forged));
    }
}

#[test]
fn no_tree_closes_a_line_that_is_already_complete() {
    let game = Game::named("caro").unwrap();
    let mut cells = vec![None; 225];
    let cell = |name| Position::empty(&game, Side::X).read_move(name).unwrap();
    for (side, names) in [
        (Side::X, "c8 h9 h10 h11 i9 i10 i11"),
        (Side::O, "d8 e8 f8 g8"),
    ] {
        (names.split(' ')).for_each(|name| cells[cell(name).index()] = Some(side));
    }
    let root = Position::from_cells(&game, &cells, Some(Side::O)).unwrap();
    let mut proof = Proof::new(root.clone(), Outcome::Win(Side::X));
    let stones = [Side::X, Side::O].map(|side| root.stones(side));
    proof.trees =
        Vec::from(["i8", "h8"].map(|name| Tree::new(stones, vec![Token::of(cell(name))])));
    let (moves, sequences, trees) = (Vec::new(), Vec::new(), vec![0, 1]);
    let step = Step::Answers {
        moves,
        sequences,
        trees,
    };
    proof.steps.insert(Situation::of(&root, Aim::Win), step);
    assert_eq!(flaw(&proof).unwrap().fault, "they complete a line first");
}
