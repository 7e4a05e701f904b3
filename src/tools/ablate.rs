//! What each technique is worth: the nodes and the time with it switched off.

use super::suite::Suite;
use super::{Error, Report};
use crate::search::Techniques;

/// Reports a Markdown table, with a row for each of the named techniques, or for all.
pub fn ablate(suite: Suite, names: &[String], report: Report) -> Result<(), Error> {
    let known = Techniques::SWITCHES.map(|(name, _)| name);
    if let Some(name) = names.iter().find(|name| !known.contains(&name.as_str())) {
        return Err(format!("{name:?} is none of: {}", known.join(", ")).into());
    }
    let switches = Techniques::SWITCHES.into_iter();
    let switches = switches.filter(|(name, _)| names.is_empty() || names.iter().any(|n| n == name));
    let rows = switches.map(|(name, switch)| (name, Techniques::all_but(switch)));

    let mut work = suite.work()?;
    let headings = Vec::from_iter(work.iter().map(|work| work.name.as_str()));
    report(format!("| Switched off | {} |", headings.join(" | ")));
    report(format!("|---|{}", "--:|".repeat(work.len())));
    for (name, techniques) in [("nothing", Techniques::ALL)].into_iter().chain(rows) {
        let mut row = format!("| {name} |");
        for work in &mut work {
            let measure = work.measure(techniques)?;
            row += &format!(
                " {:.2}M, {:.1} s",
                measure.nodes as f64 / 1e6,
                measure.seconds
            );
            if measure.unsolved > 0 {
                row += &format!(", {} unsolved", measure.unsolved);
            }
            row += " |";
        }
        report(row);
    }
    Ok(())
}
