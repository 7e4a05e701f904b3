//! What holds for every position and every text.

use linesum::{Game, Position, Rules, Setup, Shape, Side};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::setup;

/// A position of any shape and rules, reached by random play.
fn positions() -> impl Strategy<Value = Position> {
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
        let mut position = Position::empty(&game, if flags[3] { Side::X } else { Side::O });
        for _ in 0..rng.usize(..=game.shape().cell_count()) {
            if let Some(cell) = rng.choice(position.moves().collect::<Vec<_>>()) {
                position.play(cell).unwrap();
            }
        }
        position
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

/// Texts made of the pieces that the reader gives a meaning to.
fn scraps() -> impl Strategy<Value = String> {
    let scrap = r#"[xoX.\-_b012 ]{1,4}|[/|,;\t\n\r\[\](){}"'=:#+*\\]|\n\n|---|a b c|[0-9]{1,21}|(to move|None|k 3|3x3|W≤3|❌|│|─|é|\x1b\[)"#;
    prop::collection::vec(prop::string::string_regex(scrap).unwrap(), 0..40)
        .prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1500,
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

            if shape.side(0) == shape.side(1) { texts.push(nested(&position, ["X", "O", ""], lines(";"))); }
texts.push(nested(&position, ["❌", "⭕", "⬜"], lines("")));
        }
        for text in texts { prop_assert_eq!(setup.read(&text), Ok(position.clone()), "{}", text);
        }
    }

    #[test]
    fn every_move_reads_back_from_its_name(position in positions()) {
        for cell in position.moves().take(20) {
            prop_assert_eq!(position.read_move(&position.game().shape().cell_name(cell)), Ok(cell));
        }
    }

    #[test]
    fn no_text_makes_the_reader_panic(texts in prop::collection::vec(prop_oneof![4 => scraps(), 1 => ".*"], 8)) {
        for text in texts {
            if let Ok(position) = text.parse::<Position>() {
                prop_assert_eq!(position.game().shape().cell_count(), position.to_string().replace('/', "").len());
            }
            _ = setup("3x3", "").read(&text);
            _ = setup("7x6", "gravity").empty().unwrap().read_moves(&text);
        }
    }
}
