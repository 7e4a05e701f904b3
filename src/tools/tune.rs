//! How the nodes change when a [tuned number](crate::params) does.

use super::suite::{Suite, Work};
use super::{Error, Report};
use crate::params::{self, Param};
use crate::search::Techniques;

/// Each group of numbers, and the suite that it is measured on.
static GROUPS: [(&str, &[Param], Suite); 9] = [
    ("portfolio", &params::portfolio::ALL, Suite::Mixed),
    ("negamax", &params::negamax::ALL, Suite::Mixed),
    ("gravity", &params::gravity::ALL, Suite::Gravity),
    ("gravity_order", &params::gravity_order::ALL, Suite::Gravity),
    ("guidance", &params::guidance::ALL, Suite::ScoreFour),
    ("breaker", &params::breaker::ALL, Suite::Draws),
    ("dfpn", &params::dfpn::ALL, Suite::Wins),
    ("threats", &params::threats::ALL, Suite::Gomoku),
    ("plans", &params::plans::ALL, Suite::Gomoku),
];

/// Scales each named number, or each of a named group, by each factor. Reports a Markdown table of the
/// nodes, as a ratio to those with the number as it is: the geometric mean over the group's suite.
pub fn tune(names: &[String], factors: &[f64], report: Report) -> Result<(), Error> {
    let is_known = |name: &String| {
        (GROUPS.iter()).any(|(group, all, _)| group == name || all.iter().any(|p| p.name == name))
    };
    if let Some(name) = names.iter().find(|name| !is_known(name)) {
        return Err(format!("{name:?} is no group or function of src/params").into());
    } else if !factors.iter().all(|&factor| factor > 0.0) {
        return Err("a factor must be above 0".into());
    }
    let headings = factors.iter().map(|factor| format!(" × {factor} |"));
    report(format!("| Number | Value |{}", String::from_iter(headings)));
    report(format!("|---|{}", "--:|".repeat(factors.len() + 1)));
    for (group, all, suite) in &GROUPS {
        let is_named =
            |p: &&Param| names.is_empty() || names.iter().any(|n| n == group || n == p.name);
        let chosen = Vec::from_iter(all.iter().filter(is_named));
        if chosen.is_empty() {
            continue;
        }
        let mut work = suite.work()?;
        let usual = mean_log_nodes(&mut work)?;
        for param in chosen {
            let value = param.get();
            let mut row = format!("| {group}::{} | {} |", param.name, value as f32);
            for factor in factors {
                // Whole numbers are rounded down when they are read, and many are divisors.
                param.set((value * factor).max(if value.fract() == 0.0 { 1.0 } else { 0.0 }));
                let nodes = mean_log_nodes(&mut work);
                param.set(value);
                row += &format!(" {:.2} |", (nodes? - usual).exp());
            }
            report(row);
        }
    }
    Ok(())
}

fn mean_log_nodes(suite: &mut [Work]) -> Result<f64, Error> {
    let log_nodes = |work: &mut Work| Ok((work.measure(Techniques::ALL)?.nodes as f64).ln());
    let sum: Result<f64, Error> = suite.iter_mut().map(log_nodes).sum();
    Ok(sum? / suite.len() as f64)
}
