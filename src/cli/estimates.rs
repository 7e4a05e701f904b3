//! Estimates in words. Each says that it is one.

use linesum::{Candidate, Chances, Names, Solution};

/// More moves than this are counted, and not named.
const MOST_NAMED: usize = 8;

/// What the percentages on a board mean.
pub const LEGEND: &str = "63%: the mover's estimated chance, counting a draw as half";

/// As in `63%`. An estimate is never shown as certain.
pub fn percent(chance: f64) -> String {
    format!("{:.0}%", (100.0 * chance).clamp(1.0, 99.0))
}

/// As in `X 63%, O 35%, draw 2%`.
pub fn chances(Chances { x, o, draw }: Chances) -> String {
    let [x, o, draw] = [x, o, draw].map(|chance| (100.0 * chance).min(99.0));
    format!("X {x:.0}%, O {o:.0}%, draw {draw:.0}%")
}

/// As in `g8 63%, h9 60%`.
pub fn candidates(candidates: &[Candidate], names: Names) -> String {
    let text = |c: &Candidate| format!("{} {}", names.cell(c.cell), percent(c.chance));
    Vec::from_iter(candidates.iter().map(text)).join(", ")
}

/// What is proven of the moves of a position whose result is not.
pub fn unrefuted(solution: &Solution, names: Names) -> Option<String> {
    let (last, others) = solution.unrefuted.split_last()?;
    let (last, all) = (names.cell(*last), solution.position.moves().count());
    Some(match others.len() {
        0 => format!("Only {last} is not proven to lose."),
        1..MOST_NAMED => {
            let others = Vec::from_iter(others.iter().map(|&cell| names.cell(cell))).join(", ");
            format!("Only {others} and {last} are not proven to lose.")
        }
        count => format!("Proven to lose: {} of the {all} moves.", all - count - 1),
    })
}
