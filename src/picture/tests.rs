use fastrand::Rng;
use serde_json::json;

use super::strategy::{Node, Planner};
use super::*;
use crate::game::{Cell, CellSet, Game, Outcome, Side};
use crate::limits::Monitor;
use crate::notation::Setup;
use crate::play::{Record, Review};
use crate::puzzle::PuzzlePlan;
use crate::solver::{Distance, Question};
use crate::testing::{Minimax, game, random_game, random_position};

/// The title and the description of a picture that is well-formed and stands alone.
fn words(picture: &Picture) -> String {
    let document = roxmltree::Document::parse(&picture.0).unwrap();
    let shapes = "svg title desc g path rect circle text style";
    for node in document.descendants().filter(|node| node.is_element()) {
        assert!(shapes.split(' ').any(|name| node.has_tag_name(name)));
        for attribute in node.attributes() {
            assert!(!["NaN", "inf"].iter().any(|n| attribute.value().contains(n)));
        }
    }
    let parts = document
        .root_element()
        .children()
        .filter(|n| n.is_element());
    Vec::from_iter(parts.take(2).map(|node| node.text().unwrap().trim())).join("\n")
}

#[track_caller]
fn assert_says(picture: Result<Picture, PictureError>, texts: &[&str]) {
    let words = words(&picture.unwrap());
    for text in texts {
        assert!(words.contains(text), "no `{text}` in\n{words}");
    }
}

fn solver() -> Solver {
    Solver::new().threads(1)
}

#[test]
fn a_solution_shows_its_values_its_line_and_its_sums() {
    let question = Question::default().all_moves(true);
    let position = ".../xoo/.x.".parse().unwrap();
    let solution = solver().ask(&position, question.distance(Distance::Exact));
    let texts = [
        "Tic-tac-toe: X to move",
        "X on a2 b3. O on b2 c2.",
        "a3 W3",
        "Numbered moves: a3",
        "X wins in 3 plies",
        "the goal is ±3",
    ];
    assert_says(Picture::with_sums(&solution.unwrap()), &texts);
}

#[test]
fn a_chance_is_called_an_estimate() {
    let answer = json!({
        "board": "3x3", "k": 3, "rules": [], "position": ".../.../...", "turn": "x",
        "result": "unknown", "plies": null, "candidates": [{"cell": 4, "chance": 1.0}],
    });
    assert_says(Picture::of(&answer), &["b2 99%", "unknown", "not proven"]);
}

#[test]
fn every_shape_and_rule_is_drawn() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..150 {
        let game = random_game(&mut rng, 90);
        let position = random_position(&mut rng, &game, game.shape().cell_count() / 2);
        let texts = [&*format!("A {} board.", game.shape())];
        assert_says(Picture::with_sums(&position), &texts);
    }
}

#[test]
fn text_stays_text_and_moves_off_the_board_are_left_out() {
    let answer = json!({
        "board": "3x3", "k": 3, "rules": [], "position": "x../.../...", "turn": "o",
        "caption": "</text><script>alert(1)</script> & \u{0}",
        "continuation": [{"cell": 4}, {"cell": 99}, {"cell": 4}, {"cell": 5}],
    });
    let texts = ["</text><script>alert(1)</script> &", "Numbered moves: b2."];
    assert_says(Picture::of(&answer), &texts);
    for other in [json!(3), json!([]), json!({"by_ply": []}), json!({})] {
        assert!(Picture::of(&other).is_err(), "{other}");
    }
}

#[test]
fn a_review_shows_its_chart_and_its_mistakes() {
    let start = Position::empty(&game("3x3", 3, ""), Side::X);
    let mut record = Record::new(start);
    for name in ["b2", "b1", "a1", "c3"] {
        let cell = Setup::default().read_move(record.position(), name);
        record.play(cell.unwrap()).unwrap();
    }
    let review = Review::new(&mut solver(), &record, None).unwrap();
    let texts = [
        "0 draw, 1 draw, 2 x, 3 x, 4 x",
        "Move 2: O's b1",
        "Better: a1",
    ];
    assert_says(Picture::of(&review), &texts);
}

#[test]
fn a_sheet_has_its_answers_on_pages_of_their_own() {
    let plan = PuzzlePlan::new(&Game::named("connect4").unwrap(), 3).count(13);
    let puzzles = Vec::from_iter(plan.start(&solver()).unwrap().map(Result::unwrap));
    let sheet = Picture::of(&puzzles).unwrap();
    let words = words(&sheet);
    let (questions, answers) = words.split_once("Connect Four: answers").unwrap();
    assert_eq!(questions.matches("wins in 3 plies").count(), 13);
    assert!(!questions.contains("Numbered"));
    assert_eq!(answers.matches("Numbered").count(), 13);
    assert!(sheet.0.contains(r#"height="1188mm""#));
}

#[test]
fn a_pairing_stops_every_open_line() {
    let (mut rng, mut found) = (Rng::with_seed(3), 0);
    for _ in 0..300 {
        let game = random_game(&mut rng, 20);
        let position = random_position(&mut rng, &game, 9);
        if position.empty_count() > 9 || Picture::pairing(&position, RowsFrom::Top).is_err() {
            continue;
        }
        let result = Minimax::default().solve(&position).0;
        for side in [Side::X, Side::O] {
            let Some(pairs) = pairing::find(&position, side) else {
                continue;
            };
            let cells = CellSet::from_iter(pairs.as_flattened().iter().copied());
            assert!(cells.len() == 2 * pairs.len() && !cells.meets(position.occupied()));
            assert_ne!(result, Outcome::Win(side), "{position:?}");
            found += usize::from(!pairs.is_empty());
        }
    }
    assert!(found > 20, "{found}");

    // Hales and Jewett's: each of the 12 lines needs a pair of its own. Tic-tac-toe has too few cells.
    let empty = |board, k| Position::empty(&game(board, k, ""), Side::X);
    let pairs = pairing::find(&empty("5x5", 5), Side::X).unwrap();
    for line in game("5x5", 5, "").lines() {
        assert!(pairs.iter().any(|p| p.iter().all(|c| line.contains(c))));
    }
    assert!(Picture::pairing(&empty("3x3", 3), RowsFrom::Top).is_err());
}

/// Plays every move against a tree, as its legend says to, and returns the games played.
fn follow(position: &Position, branches: &[(Cell, std::rc::Rc<Node>)], side: Side) -> usize {
    let stones = |position: &Position| [Side::X, Side::O].map(|side| position.stones(side));
    let reply = |cell| {
        let after = position.after(cell).unwrap();
        assert_ne!(after.outcome(), Some(Outcome::Win(!side)), "{after:?}");
        if after.outcome().is_some() || after.winning_cell(side).is_some() {
            return 1;
        }
        let is_image = |(theirs, _): &&(Cell, _)| {
            let shown = stones(&position.after(*theirs).unwrap());
            let mut maps = position.game().isometries().iter();
            maps.any(|map| shown.map(|set| map.apply_to_set(set)) == stones(&after))
        };
        let (_, node) = branches.iter().find(is_image).expect("each move is met");
        follow(&node.after, &node.branches, side)
    };
    position.moves().map(reply).sum::<usize>().max(1)
}

#[test]
fn the_strategy_of_tic_tac_toe_meets_every_move_and_never_loses() {
    let (start, mut solver) = (Position::empty(&game("3x3", 3, ""), Side::X), solver());
    let mut planner = Planner::new(&mut solver);
    let first = planner.answer(&start).unwrap();
    assert!(follow(&first.after, &first.branches, Side::X) > 20);
    assert!(follow(&start, &planner.branches(&start).unwrap(), Side::O) > 100);
    let texts = ["How X never loses", "How O never loses"];
    assert_says(Picture::strategy(&mut solver, &start), &texts);

    let large = Position::empty(&game("4x4", 4, ""), Side::X);
    assert!(Picture::strategy(&mut solver, &large).is_err());
    let monitor = Monitor::default();
    monitor.cancel();
    assert!(Picture::strategy(&mut Solver::new().monitor(monitor), &start).is_err());
}
