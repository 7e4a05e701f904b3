//! Statistics as CSV.

use serde_json::Value;

use super::Stats;

const OUTCOMES: [&str; 3] = ["x", "o", "draw"];

impl Stats {
    /// A header and a row for each ply, as `linesum stats --csv` prints them.
    pub fn to_csv(&self) -> String {
        let (json, game) = (serde_json::json!(self), &self.game);
        let (counted, sampled) = (&json["by_ply"], &json["estimates"]["by_ply"]);
        let exact = exact_columns().into_iter().map(|path| ("", counted, path));
        let estimated = self.estimates.iter().flat_map(|_| estimated_columns());
        let columns =
            Vec::from_iter(exact.chain(estimated.map(|path| ("estimates_", sampled, path))));

        // Every field is a number or one of our own names, so none needs quotes.
        let names = columns
            .iter()
            .map(|(prefix, _, path)| format!(",{prefix}{}", path.join("_")));
        let mut text = format!("board,k,rules,ply{}\n", String::from_iter(names));
        let start = format!(
            "{},{},{}",
            game.shape(),
            game.k(),
            game.rules().names().join(" ")
        );
        let plies = (self.estimates.as_ref()).map_or(self.by_ply.len(), |all| all.by_ply.len());
        for ply in 0..plies {
            let fields = columns.iter().map(|(_, plies, path)| {
                match path.iter().fold(&plies[ply], |value, key| &value[key]) {
                    Value::Null => ",".into(),
                    Value::String(digits) => format!(",{digits}"),
                    number => format!(",{number}"),
                }
            });
            text += &format!("{start},{ply}{}\n", String::from_iter(fields));
        }
        text
    }
}

/// The keys that lead to each figure of a ply.
fn exact_columns() -> Vec<Vec<&'static str>> {
    let mut paths = Vec::new();
    for name in ["positions", "positions_up_to_symmetry"] {
        paths.extend([vec![name, "total"], vec![name, "terminal"]]);
        for split in ["by_result", "terminal_by_result"] {
            paths.extend(OUTCOMES.map(|outcome| vec![name, split, outcome]));
        }
    }
    paths.push(vec!["games", "total"]);
    for name in ["games", "random_play"] {
        paths.extend(OUTCOMES.map(|outcome| vec![name, outcome]));
    }
    paths
}

fn estimated_columns() -> Vec<Vec<&'static str>> {
    let mut figures = vec![vec!["positions"]];
    figures.extend(OUTCOMES.map(|outcome| vec!["by_result", outcome]));
    figures.extend([vec!["games"], vec!["random_length"]]);
    let ends = |figure: Vec<_>| ["value", "low", "high"].map(|end| [&figure[..], &[end]].concat());
    figures.into_iter().flat_map(ends).collect()
}
