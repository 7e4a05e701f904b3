use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use super::*;
use crate::container::Destination;
use crate::game::{CellSet, Outcome};
use crate::solver::{Distance, Limit, Monitor, Question, Solver};
use crate::sweep::{Entry, MemoryTable, Retrograde, Sweep};
use crate::testing::{Minimax, game, random_game, random_position};

/// A table in a folder that lasts as long as it does.
struct Built {
    table: Table,
    path: std::path::PathBuf,
    _folder: tempfile::TempDir,
}

fn save(write: impl FnOnce(&Path)) -> Built {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.table");
    write(&path);
    let table = Table::open(&path).unwrap();
    Built {
        table,
        path,
        _folder: folder,
    }
}

fn build(game: &Game) -> Built {
    save(|path| drop(Table::build(game, path, &Budget::default()).unwrap()))
}

fn key(position: &Position) -> [CellSet; 2] {
    [position.stones(Side::X), position.stones(Side::O)]
}

fn reachable(game: &Game, first: Side) -> Vec<Position> {
    let mut positions = vec![Position::empty(game, first)];
    let mut seen = BTreeSet::new();
    let mut done = 0;
    while let Some(position) = positions.get(done).cloned() {
        let children = position.moves().map(|cell| position.after(cell).unwrap());
        positions.extend(children.filter(|child| seen.insert(key(child))));
        done += 1;
    }
    positions
}

fn exported(table: &Table, export: Export) -> String {
    let mut text = Vec::new();
    table.export(export, &mut text, &Budget::default()).unwrap();
    String::from_utf8(text).unwrap()
}

/// Games under every rule, with groups that are ranked and listed, on boards of one word and more.
fn small_games(random: usize) -> impl Iterator<Item = Game> {
    let mut rng = fastrand::Rng::with_seed(5);
    let chosen = [
        game("3x3", 3, ""),
        game("3x3", 3, "misere torus"),
        game("4x3", 3, "gravity"),
        game("2x2x3", 3, "gravity misere torus"),
        game("4x4", 2, "torus"),
        game("2x14", 2, "gravity"),
        game("1x64", 3, "gravity"),
        game("3x30", 2, "gravity torus"),
        game("12x12", 1, "misere"),
    ];
    (0..random)
        .map(move |_| random_game(&mut rng, 9))
        .chain(chosen)
}

#[test]
fn a_table_agrees_with_minimax_on_every_position_whoever_started() {
    for game in small_games(40) {
        let (table, mut minimax) = (&build(&game).table, Minimax::default());
        table.verify(&Budget::default()).unwrap();
        for first in [Side::X, Side::O] {
            let positions = reachable(&game, first);
            assert_eq!(
                table.info().unwrap().positions,
                positions.len() as u64,
                "{game}"
            );
            for position in positions {
                let (outcome, plies) = minimax.solve(&position);
                let value = table.lookup(&position).unwrap();
                assert_eq!(value, Some(Value::exact(outcome, plies)), "{position:?}");
            }
        }
    }
}

#[test]
fn a_table_agrees_with_the_search_on_every_position_under_each_rule() {
    let question = Question::default().distance(Distance::Exact);
    for rules in ["", "misere", "torus", "gravity"] {
        for game in [
            game("3x3", 3, rules),
            game("4x2", 3, rules),
            game("2x2x2", 2, rules),
        ] {
            let (table, mut solver) = (&build(&game).table, Solver::new().threads(1));
            for position in reachable(&game, Side::X) {
                let searched = solver.ask(&position, question).unwrap().value;
                assert_eq!(
                    table.lookup(&position).unwrap(),
                    Some(searched),
                    "{position:?}"
                );
            }
        }
    }
}

#[test]
fn groups_that_span_blocks_are_looked_up_and_verified() {
    // The last plies have 48,620 patterns a group.
    let game = game("3x6", 5, "gravity");
    let (table, mut minimax) = (&build(&game).table, Minimax::default());
    table.verify(&Budget::default()).unwrap();
    let mut rng = fastrand::Rng::with_seed(1);
    for empty in (0..300).map(|i| i % 6) {
        let position = random_position(&mut rng, &game, empty);
        let (outcome, plies) = minimax.solve(&position);
        assert_eq!(
            table.lookup(&position).unwrap(),
            Some(Value::exact(outcome, plies))
        );
    }
}

#[test]
fn a_legal_position_that_no_game_reaches_is_left_to_the_search() {
    let game = game("3x3", 3, "gravity");
    let mut cells = [None; 9];
    (cells[3], cells[6]) = (Some(Side::X), Some(Side::O));
    let position = Position::from_cells(&game, &cells, Some(Side::X)).unwrap();
    let table = std::sync::Arc::new(build(&game).table);
    assert_eq!(table.lookup(&position).unwrap(), None);
    let solution = Solver::new().table(table).solve(&position).unwrap();
    assert_eq!(
        solution.value.result(),
        Some(Minimax::default().solve(&position).0)
    );
}

#[test]
fn exported_rows_are_the_reachable_positions_with_their_best_moves() {
    for game in small_games(6) {
        let (table, mut minimax) = (&build(&game).table, Minimax::default());
        let (mut rows, mut class_of) = (Vec::new(), BTreeMap::new());
        for position in reachable(&game, Side::X) {
            let (outcome, plies) = minimax.solve(&position);
            let mut names = |keep: &dyn Fn((Outcome, usize)) -> bool| {
                let moves = position.moves();
                let moves = moves.filter(|&c| keep(minimax.solve(&position.after(c).unwrap())));
                moves
                    .map(|cell| game.shape().cell_name(cell))
                    .collect::<Vec<_>>()
                    .join(" ")
            };
            let fields = [
                format!(
                    "{},{},{}",
                    game.shape(),
                    game.k(),
                    game.rules().names().join(" ")
                ),
                position.to_string(),
                position.turn().to_string().to_lowercase(),
                outcome.name().to_owned(),
                Value::exact(outcome, plies)
                    .plies()
                    .map_or(String::new(), |n| n.to_string()),
                names(&|after| after.0 == outcome),
                names(&|after| after.0 == outcome && after.1 + 1 == plies),
            ];
            let turns = game.isometries().iter();
            let class = turns
                .map(|t| key(&position).map(|set| t.apply_to_set(set)))
                .min();
            class_of.insert(fields.join(","), class);
            rows.push(fields.join(","));
        }
        let text = exported(table, Export::default());
        let mut written: Vec<_> = text.lines().skip(1).collect();
        written.sort_unstable();
        rows.sort_unstable();
        assert_eq!(written, rows, "{game}");

        let text = exported(table, Export::default().up_to_symmetry(true));
        let mut written: Vec<_> = text.lines().skip(1).map(|row| &class_of[row]).collect();
        written.sort_unstable();
        assert_eq!(
            written,
            Vec::from_iter(BTreeSet::from_iter(class_of.values())),
            "{game}"
        );
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_threads() {
    let bytes = [1, 2, 5].map(|threads| {
        let budget = Budget::default().threads(threads);
        let built = save(|path| drop(Table::build(&game("4x3", 3, ""), path, &budget).unwrap()));
        fs::read(&built.path).unwrap()
    });
    assert!(bytes[0] == bytes[1] && bytes[0] == bytes[2]);
}

#[test]
fn verifying_finds_any_wrong_or_missing_entry_behind_good_checksums() {
    let (game, budget) = (game("3x3", 3, ""), Budget::default());
    let mut rng = fastrand::Rng::with_seed(2);
    for _ in 0..60 {
        let usage = budget.start();
        let MemoryTable { graph, mut plies } = MemoryTable::build(&game, &budget).unwrap();
        let groups = &mut plies[rng.usize(..=9)];
        let entries = groups.iter_mut().flat_map(|group| &mut group.entries);
        let entries: Vec<_> = entries.filter(|entry| entry.is_reached()).collect();
        let entry = rng.choice(entries).unwrap();
        let others = [0, 1, 128, 255, entry.0.wrapping_add(2), rng.u8(..)];
        let others: Vec<_> = others
            .into_iter()
            .filter(|&other| other != entry.0)
            .collect();
        *entry = Entry(rng.choice(others).unwrap());
        let write = |path: &Path| {
            let to = Destination::check(path).unwrap();
            let pack =
                |groups: &Vec<_>| blocks::PackedPly::of(&graph, groups, &to, &usage).unwrap();
            let packed = Vec::from_iter(plies.iter().map(pack));
            blocks::write(Kind::Table, &graph, packed.iter(), &to)
        };
        let verdict = save(|path| write(path).unwrap()).table.verify(&budget);
        assert!(matches!(
            verdict,
            Err(TableError::File(FileError::Damaged { .. }))
        ));
    }
}

#[test]
fn a_block_that_would_unpack_to_a_vast_size_is_refused_unread() {
    let game = game("4x2", 2, "");
    let original = build(&game);
    let destination = Destination::check(&original.path).unwrap();
    let mut writer = destination.begin(Kind::Table, &game).unwrap();
    writer
        .append(destination.pack(&vec![0_u8; 8 << 20]).unwrap())
        .unwrap();
    writer.finish(&()).unwrap();
    assert!(
        Table::open(&original.path)
            .unwrap_err()
            .to_string()
            .contains("too long")
    );
}

#[test]
fn nonsense_behind_good_checksums_is_refused_or_changes_no_answer() {
    let (game, budget) = (game("4x2", 2, ""), Budget::default().threads(1));
    let (original, positions) = (build(&game), reachable(&game, Side::X));
    let file = Reader::open(&original.path).unwrap();
    let path = original.path.with_extension("altered");
    let destination = Destination::check(&path).unwrap();
    let mut rng = fastrand::Rng::with_seed(4);
    let mut refused = 0;
    for _ in 0..200 {
        let blocks = (0..=file.block_count()).map(|number| file.block_bytes(number).unwrap());
        let mut blocks: Vec<_> = blocks.map(Verbatim).collect();
        let block = rng.choice(&mut blocks).unwrap();
        *rng.choice(&mut block.0).unwrap() ^= 1 << rng.u8(..8);
        let header = blocks.pop().unwrap();
        let mut writer = destination.begin(Kind::Table, &game).unwrap();
        for block in blocks {
            writer.append(destination.pack(&block).unwrap()).unwrap();
        }
        writer.finish(&header).unwrap();
        let Ok(table) = Table::open(&path) else {
            continue;
        };
        let answers: Vec<_> = positions.iter().map(|p| table.lookup(p).ok()).collect();
        _ = table.export(Export::default(), io::sink(), &budget);
        match table.verify(&budget) {
            Ok(()) => assert!(
                positions
                    .iter()
                    .map(|p| original.table.lookup(p).ok())
                    .eq(answers)
            ),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}

/// Bytes that encode as themselves.
struct Verbatim(Vec<u8>);

impl serde::Serialize for Verbatim {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeTuple;
        let mut bytes = serializer.serialize_tuple(self.0.len())?;
        self.0
            .iter()
            .try_for_each(|byte| bytes.serialize_element(byte))?;
        bytes.end()
    }
}

#[test]
fn a_build_that_is_refused_or_stopped_leaves_the_earlier_file() {
    let earlier = build(&game("3x3", 3, ""));
    let bytes = fs::read(&earlier.path).unwrap();
    let failure = |game, budget| match Table::build(&game, &earlier.path, &budget) {
        Err(TableError::Budget(error)) => error,
        other => panic!("{other:?}"),
    };
    let too_large = failure(game("5x5", 5, ""), Budget::default());
    assert!(matches!(
        too_large,
        BudgetError::TooLarge { limit: Some(_), .. }
    ));
    let monitor = Monitor::default();
    monitor.cancel();
    let cancelled = failure(game("4x3", 3, ""), Budget::default().monitor(monitor));
    assert!(matches!(cancelled, BudgetError::Stopped(Limit::Cancelled)));
    assert_eq!(fs::read(&earlier.path).unwrap(), bytes);
}

#[test]
fn memory_is_bounded_even_where_the_estimate_is_wrong() {
    let budget = Budget::default().memory(10_000);
    let (game, usage) = (game("4x3", 3, ""), budget.start());
    let swept = Sweep::complete(&game, &budget.start());
    assert!(matches!(swept, Err(BudgetError::OutOfMemory(10_000))));
    let mut dense = Retrograde::dense(&game);
    let solved = (0..=12).try_for_each(|_| dense.step(&usage).map(drop));
    assert!(matches!(solved, Err(BudgetError::OutOfMemory(10_000))));
}

#[test]
fn a_build_that_goes_on_from_any_ply_writes_the_same_file() {
    for game in [
        game("4x3", 3, ""),
        game("4x3", 3, "gravity"),
        game("4x4", 2, ""),
    ] {
        let (folder, budget) = (tempfile::tempdir().unwrap(), Budget::default());
        let (path, plies) = (folder.path().join("table"), folder.path().join("plies"));
        let whole = fs::read(&build(&game).path).unwrap();
        let mut work = Vec::new();
        for lost in [None, Some(0), Some(3), Some(7)] {
            if let Some(stones) = lost {
                fs::remove_file(plies.join(format!("{stones}.ply"))).unwrap();
            }
            let monitor = Monitor::default();
            let budget = budget.clone().monitor(monitor.clone());
            Table::build_with_checkpoint(&game, &path, &plies, &budget).unwrap();
            assert_eq!(fs::read(&path).unwrap(), whole, "{game}");
            work.push(monitor.nodes());
        }
        assert!(
            work[1].max(work[2]) < work[3] && work[3] < work[0],
            "{work:?}"
        );
        let other = crate::testing::game("4x3", 4, "misere");
        let refused = Table::build_with_checkpoint(&other, &path, &plies, &budget);
        assert!(matches!(
            refused,
            Err(TableError::File(FileError::OtherGame { .. }))
        ));
    }
}

#[test]
fn a_build_goes_on_from_the_plies_of_version_1() {
    let (folder, game) = (tempfile::tempdir().unwrap(), game("3x3", 3, ""));
    for name in ["7.ply", "8.ply", "9.ply"] {
        let samples = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/v1-3x3-plies");
        fs::copy(format!("{samples}/{name}"), folder.path().join(name)).unwrap();
    }
    let (path, budget) = (folder.path().join("table"), Budget::default());
    let table = Table::build_with_checkpoint(&game, &path, folder.path(), &budget).unwrap();
    table.verify(&budget).unwrap();
    assert_eq!(table.info().unwrap().positions, 5478);
}

#[test]
fn estimates_are_near_the_known_counts() {
    for (game, positions) in [
        (game("4x4", 4, ""), 9_722_011_f64),
        (game("6x4", 4, "gravity"), 94_910_577.0),
        (game("7x6", 4, "gravity"), 4_531_985_219_092.0),
    ] {
        let ratio = Table::estimate(&game).positions / positions;
        assert!((0.8..1.25).contains(&ratio), "{game}: {ratio}");
    }
}

#[test]
fn a_table_of_renju_knows_forbidden_moves_and_only_games_that_x_starts() {
    let game = game("11x1", 5, "renju");
    let (built, mut minimax, mut fouls) = (build(&game), Minimax::default(), 0);
    built.table.verify(&Budget::default()).unwrap();
    let mut ply = vec![Position::empty(&game, Side::X)];
    while !ply.is_empty() {
        let mut next = Vec::new();
        for position in ply {
            let (outcome, plies) = minimax.solve(&position);
            let value = built.table.lookup(&position).unwrap();
            assert_eq!(value, Some(Value::exact(outcome, plies)), "{position:?}");
            fouls += usize::from(position.foul().is_some());
            next.extend(position.moves().map(|cell| position.after(cell).unwrap()));
        }
        next.sort_by_key(|child| (key(child), child.foul().is_some()));
        next.dedup();
        ply = next;
    }
    assert!(fouls > 5, "{fouls}");
    assert_eq!(
        built
            .table
            .lookup(&Position::empty(&game, Side::O))
            .unwrap(),
        None
    );
}
