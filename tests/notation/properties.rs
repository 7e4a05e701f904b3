//! What holds for every position and every text.

use linesum::{
    Cell, CountFrom, Game, Names, NotationError, Position, Record, RowsFrom, Rules, Setup, Shape,
    Side,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::setup;

fn positions() -> impl Strategy<Value = Position> {
    games().prop_map(|record| record.position().clone())
}

/// A game of any shape and rules, played at random.
fn games() -> impl Strategy<Value = Record> {
    let sides = prop_oneof![
        prop::collection::vec(1..=12usize, 2),
        prop::collection::vec(1..=4usize, 3..=4)
    ];
    (sides, any::<[bool; 4]>(), any::<u64>()).prop_map(|(sides, flags, seed)| {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut rules = Rules::default();
        [rules.gravity, rules.misere, rules.torus] = [flags[0], flags[1], flags[2]];
        let k = rng.usize(1..=*sides.iter().max().unwrap());
        let game = Game::new(Shape::new(&sides).unwrap(), k, rules).unwrap();
        let mut record = Record::new(Position::empty(
            &game,
            if flags[3] { Side::X } else { Side::O },
        ));
        for _ in 0..rng.usize(..=game.shape().cell_count()) {
            if let Some(cell) = rng.choice(record.position().moves().collect::<Vec<_>>()) {
                record.play(cell).unwrap();
            }
        }
        record
    })
}

/// The position's cells, nested with `join(axis, parts)` from the rows outward.
fn nested(
    position: &Position,
    marks: [&str; 3],
    join: impl Fn(usize, &[String]) -> String,
) -> String {
    let shape = position.game().shape();
    let mark = |cell| {
        marks[position
            .stone(cell)
            .map_or(2, |side| usize::from(side == Side::O))]
        .to_owned()
    };
    let mut parts: Vec<String> = shape.cells().map(mark).collect();
    for (axis, side) in shape.sides().enumerate() {
        parts = parts.chunks(side).map(|chunk| join(axis, chunk)).collect();
    }
    parts.concat()
}

/// A cube's layers side by side, with these gaps between cells and between layers.
fn side_by_side(position: &Position, (cells, layers): (&str, &str)) -> String {
    let text = nested(position, ["x", "o", "-"], |axis, parts| {
        parts.join([cells, "\n", "\n"][axis])
    });
    let (rows, height) = (
        Vec::from_iter(text.lines()),
        position.game().shape().side(1),
    );
    let line = |y| Vec::from_iter(rows[y..].iter().step_by(height).copied()).join(layers) + "\n";
    (0..height).map(line).collect()
}

/// The game in each form that can hold it.
fn records_of(record: &Record, setup: &Setup) -> Vec<String> {
    let (game, shape) = (record.start().game(), record.start().game().shape());
    // On the smallest boards a list of numbers can be a board too.
    if record.moves().is_empty() || shape.cell_count() < 9 {
        return Vec::new();
    }
    let names = Names::new(game, setup.rows_from.unwrap()).list(record.moves());
    let mut texts = vec![names.replace(' ', ""), names.replace(' ', "_"), names];
    let [width, height] = [0, 1].map(|axis| shape.side(axis));
    let first = setup.count_from.unwrap().first();
    let each = |write: &dyn Fn(usize, usize, Side) -> String| -> String {
        let played = record.moves().iter().zip(record.positions());
        let write = |(cell, before): (&Cell, &Position)| {
            write(cell.index() % width, cell.index() / width, before.turn())
        };
        played.map(write).collect()
    };
    if shape.sides().len() == 2 {
        let letter = |index: usize| char::from(b'a' + index as u8);
        let nodes = each(&|x, y, side| {
            format!(
                ";{}[{}{}]",
                if side == Side::X { 'B' } else { 'W' },
                letter(x),
                letter(y)
            )
        });
        texts.push(format!("(;GM[4]SZ[{width}:{height}]{nodes})"));
        texts.push(each(&|x, y, _| format!("({}, {}) ", y + first, x + first)));
        if record.start().turn() == Side::X {
            let lines = each(&|x, y, _| format!("{},{},0\n", x + 1, y + 1));
            texts.push(format!("Piskvorky {shape}, 0:0, 0\n{lines}-1\n"));
        }
        if game.rules().gravity
            && (4..10).contains(&width)
            && record.moves().len() < shape.cell_count()
        {
            texts.push(each(&|x, _, _| (x + first).to_string()));
        }
    }
    texts
}

/// Texts made of the pieces that the reader gives a meaning to.
fn scraps() -> impl Strategy<Value = String> {
    let scrap = r#"[xoX.\-_b012 ]{1,4}|[/|,;\t\n\r\[\](){}"'=:#+*\\]|\n\n|---|a b c|[0-9]{1,21}|(to move|None|k 3|3x3|W≤3|❌|│|─|é|\x1b\[|\(;GM\[4\]|;[BW]\[[a-d]{2}\]|A[BW]\[aa:bc\]|Piskvorky 9x9, 0\n|[a-d][1-4]|[RYW🔴⚪🔵]|:red_circle:)"#;
    prop::collection::vec(prop::string::string_regex(scrap).unwrap(), 0..40)
        .prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 600,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_form_reads_back(position in positions()) {
        let mut setup = Setup::from(position.game());
        setup.turn = Some(position.turn());
        let mut texts = vec![position.to_string(), position.to_string().replace('/', "")];
        let shape = position.game().shape();
        if shape.sides().all(|side| side > 2) {
            // The text alone gives the shape.
            setup.shape = None;
            texts.pop();
            let lists = |_, parts: &[String]| format!("[{}]", parts.join(", "));
            let lines = |between: &'static str| move |axis: usize, parts: &[String]| parts.join([between, "\n", "\n\n", "\n\n\n"][axis]);
            texts.extend([["1", "-1", "0"], ["1", "2", "0"], ["'X'", "'O'", "None"]].map(|marks| nested(&position, marks, lists)));
            texts.extend(["", " ", " | ", ",", "\t"].map(|between| nested(&position, ["X", "O", "."], lines(between))));
            texts.push(nested(&position, ["x", "o", "-"], lines("")));

            if shape.side(0) == shape.side(1) {
                texts.push(nested(&position, ["X", "O", ""], lines(";")));
            }
            let discs = [["❌", "⭕", "⬜"], ["R", "Y", "."], ["b", "w", "."], ["🔴", "🟡", "⚪"], ["⚫", "⚪", "➕"]];
            texts.extend(discs.map(|marks| nested(&position, marks, lines(""))));
            texts.push(nested(&position, [":red_circle:", ":yellow_circle:", ":black_circle:"], lines("")));
            // With no stone among them, dashes between bars are only rules.
            if shape.sides().len() == 3 && position.stone_count() > 0 {
                texts.extend([(" ", " | "), ("", "|"), ("  ", "      "), (",", ",,")].map(|gaps| side_by_side(&position, gaps)));
            }
        }
        for text in texts {
            prop_assert_eq!(setup.read(&text), Ok(position.clone()), "{}", text);
        }
    }

    #[test]
    fn every_move_reads_back_from_its_name(position in positions()) {
        let mut setup = Setup::default();
        setup.rows_from = Some(RowsFrom::Bottom);
        let from_bottom = Names::new(position.game(), RowsFrom::Bottom);
        for cell in position.moves().take(20) {
            prop_assert_eq!(position.read_move(&position.game().shape().cell_name(cell)), Ok(cell));
            prop_assert_eq!(setup.read_move(&position, &from_bottom.cell(cell)), Ok(cell));
        }
    }

    #[test]
    fn every_record_reads_back(record in games(), from_zero: bool, from_bottom: bool) {
        let mut setup = Setup::from(record.start().game());
        setup.count_from = Some(if from_zero { CountFrom::Zero } else { CountFrom::One });
        setup.rows_from = Some(if from_bottom { RowsFrom::Bottom } else { RowsFrom::Top });
        setup.turn = Some(record.position().turn());
        for text in records_of(&record, &setup) {
            let reading = setup.interpret(&text);
            let game = reading.as_ref().map(|reading| (reading.start(), reading.moves()));
            prop_assert_eq!(game, Ok((record.start(), record.moves())), "{}", text);
        }
    }

    #[test]
    fn labels_say_where_row_1_is(position in positions(), from_bottom: bool) {
        let shape = position.game().shape();
        if shape.sides().len() == 2 && shape.sides().all(|side| side > 2) {
            let names = Names::new(position.game(), if from_bottom { RowsFrom::Bottom } else { RowsFrom::Top });
            let rows = nested(&position, ["x", "o", "."], |axis, parts| parts.join([" ", "\n"][axis]));
            let labelled = rows.lines().zip(shape.cells().step_by(shape.side(0)));
            let text: String = labelled.map(|(row, cell)| format!("{:2} {row}\n", names.row(cell))).collect();
            let mut setup = Setup::from(position.game());
            setup.turn = Some(position.turn());
            let reading = setup.interpret(&text).unwrap();
            prop_assert_eq!((reading.position(), reading.names()), (&position, names), "{}", text);
        }
    }

    #[test]
    fn a_board_upside_down_is_read_as_it_was_unless_it_is_legal_so(position in positions()) {
        let (game, shape) = (position.game(), position.game().shape());
        if game.rules().gravity && shape.sides().len() == 2 && shape.sides().all(|side| side > 2) {
            let rows = nested(&position, ["1", "2", "0"], |axis, parts| parts.join([" ", "\n"][axis]));
            let text = Vec::from_iter(rows.lines().rev()).join("\n");
            let mut setup = Setup::from(game);
            setup.turn = Some(position.turn());
            let as_written = setup.read(&text.replace('\n', "/"));
            let expected: Result<_, NotationError> = as_written.or(Ok(position));
            prop_assert_eq!(setup.read(&text), expected, "{}", text);
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic(texts in prop::collection::vec(prop_oneof![4 => scraps(), 1 => ".*"], 8)) {
        for text in texts {
            if let Ok(position) = text.parse::<Position>() {
                prop_assert_eq!(position.game().shape().cell_count(), position.to_string().replace('/', "").len());
            }
            _ = setup("3x3", "").read(&text);
            _ = setup("4x3", "gravity").read(&text);
            _ = setup("", "gravity").interpret_moves(&text);
            _ = super::named("connect4").empty().unwrap().read_moves(&text);
        }
    }
}
