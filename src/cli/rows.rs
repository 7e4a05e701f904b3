//! Solutions as CSV, made from their JSON.

use serde::Serialize;
use serde_json::Value;

/// Where each column is in the JSON. Its name is that path, joined by underscores.
const COLUMNS: [&str; 21] = [
    "/line",
    "/id",
    "/board",
    "/k",
    "/rules",
    "/position",
    "/turn",
    "/rows_from",
    "/result",
    "/plies",
    "/plies_at_most",
    "/best",
    "/continuation",
    "/moves",
    "/estimate/x",
    "/estimate/o",
    "/estimate/draw",
    "/source",
    "/nodes",
    "/seconds",
    "/error",
];

pub fn header() -> Vec<u8> {
    // A batch would read a column named `moves` as moves to play.
    record(COLUMNS.map(|path| match path {
        "/moves" => "move_values".into(),
        _ => path[1..].replace('/', "_"),
    }))
}

pub fn row(answer: &impl Serialize) -> Vec<u8> {
    let answer = serde_json::to_value(answer).expect("an answer has only string keys");
    record(COLUMNS.map(|path| match (path, answer.pointer(path)) {
        (_, None) => String::new(),
        ("/id", Some(id @ (Value::Array(_) | Value::Object(_)))) => id.to_string(),
        (_, Some(value)) => as_text(field(value)),
    }))
}

/// A list has spaces between its items. A move is its name, and then any value, as in `a1=x5`.
fn field(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(field)).join(" "),
        Value::Object(_) => match ["name", "result", "plies"].map(|key| field(&value[key])) {
            [name, result, _] if result.is_empty() => name,
            [name, result, plies] => format!("{name}={result}{plies}"),
        },
        number => number.to_string(),
    }
}

/// Puts an apostrophe before what a spreadsheet would run as a formula.
fn as_text(field: String) -> String {
    let is_formula = field.trim_start().starts_with(['=', '+', '-', '@'])
        && !field.parse().is_ok_and(f64::is_finite);
    if is_formula {
        format!("'{field}")
    } else {
        field
    }
}

fn record(fields: [String; COLUMNS.len()]) -> Vec<u8> {
    let mut writer = csv::WriterBuilder::new()
        .buffer_capacity(256)
        .from_writer(Vec::new());
    writer
        .write_record(fields)
        .expect("memory takes any record");
    writer.into_inner().expect("memory takes any record")
}
