//! How well the estimator's chances hold, in games that it was not trained on.

use super::Report;
use crate::estimate::train::calibration;
use crate::game::Game;

/// Plays this many games at this many nodes a move, and reports a Markdown table.
pub fn calibrate(game: &Game, games: usize, nodes: u64, report: Report) {
    report("| Chance | Positions | Mean chance | Mean score | Chance of a draw | Draws |".into());
    report("|---|--:|--:|--:|--:|--:|".into());
    let bands = calibration(game, games, nodes, rayon::current_num_threads());
    for (band, low) in bands.iter().zip((0..).step_by(10)) {
        let shares = [band.chance, band.points, band.draw_chance, band.draws];
        let shares = shares
            .map(|share| format!("{:.0}%", 100.0 * share))
            .join(" | ");
        report(format!(
            "| {low} to {}% | {} | {shares} |",
            low + 10,
            band.positions
        ));
    }
}
