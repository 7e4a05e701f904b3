//! A game's statistics as charts. An estimate stands in wherever there is no exact figure.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value as Json;

use super::answer::name;
use super::{Chart, Picture, Point};
use crate::game::Game;

const RESULTS: [(&str, &str); 3] = [("x", "X wins"), ("o", "O wins"), ("draw", "Draw")];

pub(super) fn draw(stats: &Json) -> serde_json::Result<Picture> {
    let game = Game::deserialize(stats)?;
    let by_result = |title: &str, exact: &str, estimated: &str| {
        RESULTS
            .into_iter()
            .fold(Chart::new(title), |chart, (key, name)| {
                let paths = [exact, estimated].map(|path| format!("{path}/{key}"));
                chart.series(name, points(stats, &paths[0], &paths[1]))
            })
    };
    let distinct = "/positions_up_to_symmetry/total";
    let charts = [
        Chart::new("Positions")
            .series("All", points(stats, "/positions/total", "/positions"))
            .series("Up to symmetry", points(stats, distinct, distinct))
            .series(
                "Finished",
                points(stats, "/positions/terminal", "/terminal"),
            ),
        by_result(
            "Positions, by the result of perfect play",
            "/positions/by_result",
            "/by_result",
        ),
        match stats["games"].is_null() {
            true => Chart::new("Games, by their length")
                .series("All", points(stats, "/games/total", "/games")),
            false => by_result("Games, by their length and their end", "/games", "/games"),
        },
    ];
    let drawn = charts
        .into_iter()
        .filter(|chart| chart.points().any(|point| point.value > 0.0));
    let charts = Vec::from_iter(drawn.map(|chart| chart.log_scale(true)));
    Ok(Picture::charts(
        &format!("{}: statistics", name(&game)),
        &charts,
    ))
}

/// The figures at this path in each ply's counts, and else those at the other in its estimates.
fn points(stats: &Json, exact: &str, estimated: &str) -> impl Iterator<Item = Point> + use<> {
    let mut points = BTreeMap::new();
    for (plies, path) in [
        (&stats["estimates"]["by_ply"], estimated),
        (&stats["by_ply"], exact),
    ] {
        let point = |row: &Json| {
            let (ply, figure) = (
                u16::try_from(row["ply"].as_u64()?).ok()?,
                row.pointer(path)?,
            );
            let point = Point::new(ply.into(), number(figure.get("value").unwrap_or(figure))?);
            let interval = number(&figure["low"]).zip(number(&figure["high"]));
            Some((
                ply,
                interval.map_or(point, |(low, high)| point.between(low, high)),
            ))
        };
        points.extend(plies.as_array().into_iter().flatten().filter_map(point));
    }
    points.into_values()
}

/// Counts of games are strings.
fn number(json: &Json) -> Option<f64> {
    json.as_f64().or_else(|| json.as_str()?.parse().ok())
}
