//! Checking the search against bare negamax, on more positions than the tests have time for.

use fastrand::Rng;
use rayon::prelude::*;

use super::Error;
use crate::game::Outcome;
use crate::search::Techniques;
use crate::solver::{Distance, Question, Solver};
use crate::testing::{quiet_position, random_game};

/// Solves random middlegames with every technique and with none. It fails unless the values agree and
/// the best move keeps the value. Returns how many the side to move wins, draws and loses.
pub fn agree(seed: u64, count: u64, most_empty: usize) -> Result<[u64; 3], Error> {
    let compare = |index| {
        let mut rng = Rng::with_seed(seed << 32 | index);
        let position = loop {
            let (game, empty) = (random_game(&mut rng, 90), rng.usize(12..=most_empty));
            // Misère leaves the bare search the least to prune.
            let most = if game.rules().misere { 13 } else { most_empty };
            let position = quiet_position(&mut rng, &game, empty.min(most));
            let is_lively = game.rules().gravity
                || game.rules().misere
                || position
                    .line_sums()
                    .iter()
                    .any(|sum| usize::from(sum.unsigned_abs()) + 2 == game.k());
            if (12..=most).contains(&position.empty_count()) && is_lively {
                break position;
            }
        };
        let question = Question::default().distance(Distance::Exact);
        let solution = Solver::new().threads(1).ask(&position, question)?;
        let mut bare = Solver::new()
            .threads(1)
            .techniques(Techniques::every(false));
        let after = position.after(solution.best.ok_or("no move was found")?)?;
        let values = [
            bare.ask(&position, question)?.value,
            bare.ask(&after, question)?.value.one_ply_earlier(),
        ];
        if values != [solution.value; 2] {
            return Err(format!("{position:?} is {values:?}, and not {:?}", solution.value).into());
        }
        let kinds = [
            Outcome::Win(position.turn()),
            Outcome::Draw,
            Outcome::Win(!position.turn()),
        ];
        Ok(kinds.map(|kind| u64::from(solution.value.result() == Some(kind))))
    };
    let sum = |a: [u64; 3], b: [u64; 3]| Ok(std::array::from_fn(|i| a[i] + b[i]));
    (0..count)
        .into_par_iter()
        .map(compare)
        .try_reduce(|| [0; 3], sum)
}
