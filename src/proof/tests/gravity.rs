//! The steps that need gravity.

use super::*;
use crate::game::CellSet;

#[test]
fn following_up_is_accepted_only_where_it_achieves_the_aim() {
    let mut rng = Rng::with_seed(8);
    // How often it holds and wins, with an even and an odd number of cells left.
    let mut accepted = [[0; 2]; 2];
    for round in 0..3_000 {
        let rules = Rules {
            gravity: true,
            torus: round % 5 == 0,
            misere: false,
            ..Rules::default()
        };
        let (game, empty) = (random_game_under(&mut rng, 36, rules), rng.usize(3..=10));
        let position = random_position(&mut rng, &game, empty);
        for aim in [Aim::Hold, Aim::Win] {
            if position.empty_count() == empty
                && check::follow_up::follow_up(&position, aim).is_some()
            {
                let outcome = Minimax::default().solve(&position).0;
                assert!(aim.is_met(!position.turn(), outcome), "{position:?}");
                accepted[usize::from(aim == Aim::Win)][empty % 2] += 1;
                assert_keeps_its_result(&proof_by(Solver::new(), &position), 4, &mut rng);
            }
        }
    }
    assert!(
        accepted.as_flattened().iter().all(|&count| count > 10),
        "{accepted:?}"
    );
}

/// Claims in any pattern, mostly one that could work, and pairs that may overlap or hang in the air.
fn random_claims(position: &Position, rng: &mut Rng) -> Claims {
    let (game, playable) = (position.game(), CellSet::from_iter(position.moves()));
    let stride = game.shape().last_stride();
    let free = CellSet::from_iter(game.shape().cells()) - position.occupied();
    let mut cells = CellSet::EMPTY;
    for column in 0..stride {
        let (top, count) = (usize::from(rng.u8(..5) == 0), rng.usize(..6));
        let depths = (top..).step_by(2).take(count);
        let indices = depths.map(|depth| column + depth * stride);
        cells |= (indices
            .filter(|&index| index < game.shape().cell_count())
            .map(Cell::new))
        .collect();
    }
    let pool = if rng.u8(..8) == 0 { free } else { playable };
    let mut pairs = Vec::new();
    for _ in 0..rng.usize(..3) {
        let [a, b] = [(); 2].map(|()| rng.choice(Vec::from_iter(pool.cells())).unwrap());
        let above = free.cells().find(|&cell| game.support(cell) == Some(a));
        pairs.push([a, above.filter(|_| rng.bool()).unwrap_or(b)]);
    }
    let cells = cells
        & if rng.u8(..8) == 0 {
            free
        } else {
            free - playable
        };
    Claims { cells, pairs }
}

#[test]
fn claims_are_accepted_only_where_they_achieve_the_aim() {
    let (mut rng, mut that_need_their_pairs) = (Rng::with_seed(9), 0);
    for round in 0..2_000 {
        let (board, k) = [("5x4", 4), ("4x5", 4), ("5x5", 4), ("4x2x3", 4), ("3x4", 3)][round % 5];
        let empty = rng.usize(5..=10);
        let position = random_position(&mut rng, &game(board, k, "gravity"), empty);
        if position.empty_count() != empty || position.outcome().is_some() {
            continue;
        }
        let mut minimax = Minimax::default();
        for aim in [Aim::Hold, Aim::Win].into_iter().cycle().take(40) {
            let claims = random_claims(&position, &mut rng);
            let holds = |claims| check::follow_up::check_claims(&position, aim, claims).is_ok();
            let bare = Claims {
                pairs: Vec::new(),
                ..claims
            };
            if holds(&claims) {
                let outcome = minimax.solve(&position).0;
                assert!(
                    aim.is_met(!position.turn(), outcome),
                    "{position:?} {claims:?}"
                );
                that_need_their_pairs += usize::from(!holds(&bare));
            }
        }
    }
    assert!(that_need_their_pairs > 30, "{that_need_their_pairs}");
}

#[test]
fn each_step_of_claims_can_be_played_and_is_rejected_if_it_claims_too_little() {
    let (mut rng, proof) = (Rng::with_seed(10), proof_of("6x4", 4, "gravity"));
    let mut with_pairs = 0;
    for (situation, step) in proof.ordered_steps() {
        let Step::Claimed(claims) = step else {
            continue;
        };
        let (root, aim) = (proof.position_of(situation).unwrap(), situation.aim);
        if aim == Aim::Win {
            let mut alone = Proof::new(root.clone(), Outcome::Win(!root.turn()));
            alone.steps.insert(*situation, step.clone());
            assert_keeps_its_result(&alone, 5, &mut rng);
        }
        let bare = Step::Claimed(Box::new(Claims {
            pairs: Vec::new(),
            ..**claims
        }));
        with_pairs += usize::from(proof.check_step(&root, aim, &bare).is_err());
    }
    assert!(with_pairs > 20, "{with_pairs}");
}
