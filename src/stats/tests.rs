use std::collections::{BTreeMap, BTreeSet};

use super::*;
use crate::game::{CellSet, Outcome};
use crate::testing::{Minimax, game, random_game};

fn count(game: &Game, max_ply: Option<usize>) -> Stats {
    Stats::count(game, max_ply, &Budget::default()).unwrap()
}

/// A position, with the games, the perfect games and the chance of random play that lead to it.
struct Visit(Position, u128, u128, f64);

/// The statistics, straight from their definitions.
fn by_definition(game: &Game) -> Stats {
    let (mut stats, mut minimax) = (Stats::nothing(game), Minimax::default());
    let empty = Position::empty(game, Side::X);
    let (result, plies) = minimax.solve(&empty);
    stats.value = Value::exact(result, plies);
    for opening in &mut stats.openings {
        let (outcome, plies) = minimax.solve(&empty.after(opening.cell).unwrap());
        opening.value = Value::exact(outcome, plies + 1);
    }
    let key = |p: &Position| [p.stones(Side::X), p.stones(Side::O)];
    let (mut perfect_games, mut chances) = (0, ByOutcome::default());
    let mut visits = vec![Visit(empty, 1, 1, 1.0)];
    stats.by_ply.clear();
    // A forbidden move ends a game, and leads to no position that is counted.
    let mut by_foul = ByOutcome::<GameCount>::default();
    while !visits.is_empty() {
        let mut counts = [PositionCounts::default(); 2];
        let mut ended = std::mem::take(&mut by_foul);
        let mut classes = BTreeSet::new();
        let mut next = BTreeMap::<[CellSet; 2], Visit>::new();
        for Visit(position, games, perfect, chance) in visits {
            let (outcome, plies) = minimax.solve(&position);
            let value = Value::exact(outcome, plies);
            if value.plies() > stats.longest_win.as_ref().and_then(|win| win.1.plies()) {
                stats.longest_win = Some((position.clone(), value));
            }
            let perfect = if outcome == result { perfect } else { 0 };
            let turns = game.isometries().iter();
            let class = turns
                .map(|t| key(&position).map(|set| t.apply_to_set(set)))
                .min();
            for counts in &mut counts[..1 + usize::from(classes.insert(class))] {
                counts.total += 1;
                counts.by_result.get_or_insert_default()[outcome] += 1;
                counts.terminal += u64::from(plies == 0);
                counts.terminal_by_result[outcome] += u64::from(plies == 0);
            }
            if plies == 0 {
                ended[outcome].0 += games;
                perfect_games += perfect;
                chances[outcome] += chance;
            }
            for child in position.moves().map(|cell| position.after(cell).unwrap()) {
                if child.foul().is_some() {
                    by_foul.o.0 += games;
                    perfect_games += perfect * u128::from(result == Outcome::Win(Side::O));
                    chances.o += chance / position.moves().count() as f64;
                    continue;
                }
                let visit = next.entry(key(&child)).or_insert(Visit(child, 0, 0, 0.0));
                visit.1 += games;
                visit.2 += perfect;
                visit.3 += chance / position.moves().count() as f64;
            }
        }
        stats.by_ply.push(PlyStats {
            ply: stats.by_ply.len(),
            positions: counts[0],
            positions_up_to_symmetry: counts[1],
            games: ended,
        });
        visits = next.into_values().collect();
    }
    stats.perfect_games = Some(GameCount(perfect_games.into()));
    stats.random_play = Some(chances);
    stats
}

#[test]
fn every_figure_matches_its_definition() {
    let mut rng = fastrand::Rng::with_seed(3);
    let chosen = [
        game("4x3", 3, "gravity misere"),
        game("4x4", 2, "torus"),
        game("5x3", 2, "misere"),
        game("2x14", 2, "gravity"),
        game("1x40", 3, "gravity"),
        game("9x9", 1, ""),
        game("5x2", 3, "exact"),
        game("5x2", 3, "caro gravity"),
        game("11x1", 5, "renju"),
    ];
    for game in (0..60).map(|_| random_game(&mut rng, 9)).chain(chosen) {
        let (stats, wanted) = (count(&game, None), by_definition(&game));
        assert!(stats.complete);
        assert_eq!(stats.by_ply, wanted.by_ply, "{game}");
        assert_eq!(
            (stats.value, &stats.openings),
            (wanted.value, &wanted.openings),
            "{game}"
        );
        assert!(stats.has_every_ply(), "{game}");
        assert_eq!(stats.perfect_games, wanted.perfect_games, "{game}");
        for outcome in [Outcome::Win(Side::X), Outcome::Win(Side::O), Outcome::Draw] {
            let error = stats.random_play.unwrap()[outcome] - wanted.random_play.unwrap()[outcome];
            assert!(error.abs() < 1e-12, "{game}");
        }
        let length =
            |(position, value): &(Position, Value)| (position.stone_count(), value.plies());
        assert_eq!(
            stats.longest_win.as_ref().map(length),
            wanted.longest_win.as_ref().map(length)
        );
        if let Some((position, value)) = stats.longest_win {
            let (outcome, plies) = Minimax::default().solve(&position);
            assert_eq!(value, Value::exact(outcome, plies));
        }
    }
}

#[test]
fn sums_over_subsets_match_the_definitions_up_to_any_ply() {
    let mut rng = fastrand::Rng::with_seed(4);
    let games = std::iter::repeat_with(|| random_game(&mut rng, 9));
    let chosen = [
        game("3x3", 1, ""),
        game("2x2x2", 2, "misere"),
        game("4x4", 2, "torus"),
    ];
    for game in games
        .filter(|game| game.rules().allows_any_order())
        .take(20)
        .chain(chosen)
    {
        let mut wanted = by_definition(&game).by_ply;
        for ply in &mut wanted {
            (
                ply.positions.by_result,
                ply.positions_up_to_symmetry.by_result,
            ) = (None, None);
        }
        for last_ply in [
            0,
            1,
            game.shape().cell_count() / 2,
            game.shape().cell_count(),
        ] {
            let counted = Budget::default().run(|usage| subsets::count(&game, last_ply, usage));
            assert_eq!(
                counted.unwrap(),
                wanted[..wanted.len().min(last_ply + 1)],
                "{game}"
            );
        }
    }
}

#[test]
fn a_saved_table_gives_every_figure_but_the_perfect_games() {
    for game in [
        game("4x3", 3, ""),
        game("4x3", 3, "gravity misere"),
        game("11x1", 5, "renju"),
    ] {
        let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::default());
        let table = crate::Table::build(&game, folder.path().join("table"), &budget).unwrap();
        let wanted = Stats {
            complete: false,
            perfect_games: None,
            ..count(&game, None)
        };
        let json = |stats: &Stats| serde_json::to_value(stats).unwrap();
        assert_eq!(
            json(&Stats::of_table(&table, &budget).unwrap()),
            json(&wanted)
        );
    }
}

#[test]
fn the_published_counts_of_3x3_and_4x4_are_found() {
    for (board, k, positions, terminal, classes, games, perfect) in [
        ("3x3", 3, 5478, 958, 765, 255_168, 3584),
        (
            "4x4",
            4,
            9_722_011,
            659_392,
            1_217_977,
            15_038_733_958_272,
            3_848_888_994_048,
        ),
    ] {
        let stats = count(&game(board, k, ""), None);
        assert_eq!(stats.value.result(), Some(Outcome::Draw));
        assert_eq!(
            (stats.positions.total, stats.positions.terminal),
            (positions, terminal)
        );
        assert_eq!(stats.positions_up_to_symmetry.total, classes);
        assert_eq!(stats.games.total().to_u128(), Some(games));
        assert_eq!(stats.perfect_games.unwrap().to_u128(), Some(perfect));
    }
    assert_eq!(
        count(&game("4x4", 4, "gravity"), None).positions.total,
        161_029
    );
}

#[test]
fn the_first_plies_of_large_games_are_counted_without_results() {
    for (name, positions) in [
        (
            "connect4",
            &[1, 7, 49, 238, 1120, 4263, 16_422, 54_859, 184_275][..],
        ),
        ("gomoku", &[1, 225, 225 * 224]),
        ("qubic", &[1, 64, 64 * 63, 64 * 63 * 62 / 2]),
    ] {
        let stats = count(&Game::named(name).unwrap(), Some(positions.len() - 1));
        let totals: Vec<u64> = stats.by_ply.iter().map(|ply| ply.positions.total).collect();
        assert_eq!(totals, positions);
        assert_eq!((stats.complete, stats.stopped), (false, None));
        assert_eq!(
            (stats.value.result(), stats.positions.by_result),
            (None, None)
        );
    }
    assert!(count(&game("3x3", 3, ""), Some(9)).complete);
}

#[test]
fn a_game_count_outgrows_128_bits() {
    let mut games = GameCount(u128::MAX.into());
    games += GameCount(1_u8.into());
    assert_eq!((games.to_u128(), games.to_f64()), (None, 2_f64.powi(128)));
    assert_eq!(games.to_string(), "340282366920938463463374607431768211456");
}

#[test]
fn what_cannot_fit_is_refused_and_the_deepest_ply_is_not() {
    let (qubic, budget) = (
        Game::named("qubic").unwrap(),
        Budget::default().memory(1 << 20),
    );
    let deepest = Stats::deepest_ply(&qubic, &budget);
    assert!(deepest >= 3);
    assert!(Stats::count(&qubic, Some(deepest), &budget).is_ok());
    for max_ply in [None, Some(deepest + 1)] {
        let refused = Stats::count(&qubic, max_ply, &budget);
        assert!(matches!(refused, Err(BudgetError::TooLarge { .. })));
    }
    let endless = Stats::count(&game("1x70", 3, "gravity"), None, &budget);
    assert!(matches!(endless, Err(BudgetError::TooLong(_))));
}

#[test]
fn stopped_work_claims_only_what_it_has_proven() {
    let budget = Budget::default().time_limit(std::time::Duration::ZERO);
    let stats = Stats::count(&game("3x3", 3, ""), None, &budget).unwrap();
    assert_eq!((stats.complete, stats.stopped), (false, Some(Limit::Time)));
    assert_eq!((stats.positions.total, stats.value.result()), (1, None));
}
