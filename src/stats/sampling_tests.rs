use super::*;
use crate::testing::game;

/// Estimates that have no exact figure to lean on.
fn sampled(game: &Game, seed: u64, seconds: f64, threads: usize) -> Estimates {
    let (sizes, mut nothing) = (Sizes::of(game), Stats::nothing(game));
    nothing.add_up();
    let sampler = Sampler {
        sizes: &sizes,
        fillings: Fillings::of(game),
        last_ply: game.shape().cell_count(),
        seed,
        seconds,
    };
    let estimates = Budget::default().threads(threads).run(|usage| {
        let mut estimates = sampler.count(&nothing, usage);
        sampler.play(&nothing, &mut estimates, usage);
        sampler.solve(&mut estimates.by_ply, usage);
        Ok::<_, BudgetError>(estimates)
    });
    estimates.unwrap()
}

/// Each kind of figure, with its estimates and their true values.
fn compare(estimates: &Estimates, exact: &Stats) -> Vec<(&'static str, Interval, f64)> {
    let each = |kind, estimates: ByOutcome<Interval>, exact: ByOutcome<f64>| {
        [
            (kind, estimates.x, exact.x),
            (kind, estimates.o, exact.o),
            (kind, estimates.draw, exact.draw),
        ]
    };
    let mut figures = vec![
        (
            "positions",
            estimates.positions,
            exact.positions.total as f64,
        ),
        ("games", estimates.games, exact.games.total().to_f64()),
        (
            "length",
            estimates.random_length,
            exact.random_length.unwrap(),
        ),
    ];
    figures.extend(each(
        "random play",
        estimates.random_play,
        exact.random_play.unwrap(),
    ));
    assert!(
        estimates.by_ply.len() <= exact.by_ply.len(),
        "{}",
        exact.game
    );
    for ((ply, wanted), ends) in estimates
        .by_ply
        .iter()
        .zip(&exact.by_ply)
        .zip(&exact.random_play_by_ply)
    {
        figures.push((
            "positions by ply",
            ply.positions,
            wanted.positions.total as f64,
        ));
        figures.push(("games by ply", ply.games, wanted.games.total().to_f64()));
        figures.push(("lengths", ply.random_length, ends.x + ends.o + ends.draw));
        let results = wanted
            .positions
            .by_result
            .unwrap()
            .map(|&count| count as f64);
        figures.extend(
            ply.by_result
                .into_iter()
                .flat_map(|counts| each("results", counts, results)),
        );
    }
    figures
}

#[test]
fn intervals_cover_the_exact_figures_as_often_as_they_claim_under_every_rule() {
    let games = [
        game("4x3", 3, ""),
        game("4x4", 2, "torus"),
        game("2x2x3", 3, "misere"),
        game("4x4", 3, "gravity"),
        game("2x2x3", 3, "gravity misere torus"),
        game("2x7", 4, "gravity"),
        game("6x2", 3, "exact"),
        game("5x3", 3, "caro gravity"),
        game("6x2", 2, "caro exact torus"),
        game("12x1", 5, "renju"),
    ];
    let mut by_kind = std::collections::BTreeMap::<_, (f64, f64)>::new();
    for game in games {
        let exact = Stats::count(&game, None, &Budget::default()).unwrap();
        let (mut covered, mut all) = (0.0, 0.0);
        for seed in 0..10 {
            let estimates = sampled(&game, seed, 0.03, 1);
            for total in [estimates.positions, estimates.games] {
                assert!(total.high < 1.6 * total.low, "{game}: {total:?}");
            }
            for (kind, interval, truth) in compare(&estimates, &exact) {
                let covers = f64::from(
                    interval.low * (1.0 - 1e-9) <= truth && truth <= interval.high * (1.0 + 1e-9),
                );
                assert!(
                    covers == 1.0 || !interval.is_exact(),
                    "{game}: {kind} {interval:?}, not {truth}"
                );
                let tally = by_kind.entry(kind).or_default();
                *tally = (tally.0 + covers, tally.1 + 1.0);
                (covered, all) = (covered + covers, all + 1.0);
            }
        }
        assert!(covered >= 0.95 * all, "{game}: {covered} of {all}");
    }
    assert_eq!(by_kind.len(), 8);
    for (kind, (covered, all)) in by_kind {
        // 95%, less two standard deviations.
        assert!(
            covered >= 0.95 * all - 2.0 * (0.95 * 0.05 * all).sqrt(),
            "{kind}: {covered} of {all}"
        );
    }
}

#[test]
fn a_seed_fixes_the_sample_whatever_the_threads() {
    let game = game("5x4", 4, "gravity");
    assert_eq!(sampled(&game, 1, 0.03, 1), sampled(&game, 1, 0.03, 3));
    assert_ne!(sampled(&game, 1, 0.03, 1), sampled(&game, 2, 0.03, 1));
}

#[test]
fn games_that_outgrow_a_float_are_written_with_their_exponent() {
    let budget = Budget::default().time_limit(Duration::ZERO);
    let stats = Stats::gather(&game("14x14", 14, ""), None, 0, &budget).unwrap();
    // Nearly every game fills the board, and 196! is 5.08e365.
    let games = stats.estimates.as_ref().unwrap().games;
    assert!(
        games.exponent == 365 && (4.9..5.2).contains(&games.value),
        "{games:?}"
    );
    let json = serde_json::to_value(&stats).unwrap();
    assert!(
        json["estimates"]["games"]["low"]
            .as_str()
            .unwrap()
            .ends_with("e365")
    );
    assert!(json["positions"].is_null() && json["games"].is_null() && stats.stopped.is_none());
}

#[test]
fn the_book_gives_the_first_plies_of_connect_four_by_result() {
    let mut stats = Stats::count(
        &Game::named("connect4").unwrap(),
        Some(5),
        &Budget::default(),
    )
    .unwrap();
    let known = Budget::default().run(|usage| {
        results::add_openings(&mut stats, usage);
        results::add_known_plies(&mut stats, usage)
    });
    known.unwrap();
    // From Markus Böck's strong solution.
    let wanted = [
        [1, 0, 0],
        [1, 2, 4],
        [27, 12, 10],
        [35, 58, 145],
        [690, 200, 230],
        [1080, 697, 2486],
    ];
    let found = stats
        .by_ply
        .iter()
        .map(|ply| ply.positions.by_result.map(|r| [r.x, r.draw, r.o]));
    assert_eq!(Vec::from_iter(found), wanted.map(Some));
}
