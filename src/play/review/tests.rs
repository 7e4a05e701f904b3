use std::time::Duration;

use fastrand::Rng;

use super::*;
use crate::game::{Game, Outcome};
use crate::play::tests::record;
use crate::testing::{Minimax, random_game, random_position};
use crate::{Monitor, ReasonKind};

#[test]
fn swings_and_the_deciding_move_agree_with_minimax() {
    let (mut rng, mut swings) = (Rng::with_seed(7), 0);
    for _ in 0..130 {
        let game = random_game(&mut rng, 12);
        let mut record = Record::new(random_position(&mut rng, &game, 8));
        while let Some(cell) = rng.choice(Vec::from_iter(record.position().moves())) {
            record.play(cell).unwrap();
        }
        let mut minimax = Minimax::default();
        let results = Vec::from_iter(record.positions().iter().map(|p| minimax.solve(p).0));
        let changes = Vec::from_iter((1..results.len()).filter(|&n| results[n] != results[n - 1]));
        let review = Review::new(&mut Solver::new().threads(1), &record, None).unwrap();
        assert_eq!(
            review.decided_at(),
            Some(changes.last().copied().unwrap_or(0))
        );
        let expected = changes
            .iter()
            .map(|&n| (record.positions()[n - 1].turn(), n, n));
        assert!(
            review
                .swings()
                .iter()
                .map(|s| (s.side, s.from, s.to))
                .eq(expected),
            "{record:?}"
        );
        swings += changes.len();
    }
    assert!(swings > 50, "{swings}");
}

/// Deepens a review until it shows something, which must take under this many nodes.
fn review_until(moves: &str, most_nodes: u64, shows: impl Fn(&Review) -> bool) -> Review {
    let (record, monitor) = (
        record(&Game::named("gomoku").unwrap(), moves),
        Monitor::default(),
    );
    let solver = &mut Solver::new().threads(1).monitor(monitor.clone());
    let mut time = Duration::from_millis(50);
    let mut review = Review::new(solver, &record, Some(Duration::ZERO)).unwrap();
    while !shows(&review) {
        assert!(
            monitor.nodes() < most_nodes,
            "{}",
            serde_json::json!(review)
        );
        review.deepen(solver, Some(time)).unwrap();
        time *= 2;
    }
    review
}

#[test]
fn the_position_after_the_last_move_is_searched_first() {
    let moves = "h8 h9 h10 g8 f9 i9 j9 g10 i8 k10 g9 a1";
    let review = review_until(moves, 300_000, |review| review.decided_at().is_some());
    assert_eq!(review.moves[11].value.result(), Some(Outcome::Win(Side::X)));
}

#[test]
fn in_a_game_that_is_lost_from_the_start_an_ignored_three_is_named() {
    let moves = "h8 a1 h9 a3 h7 a5 h6 h5 h10";
    let review = review_until(moves, 3_000_000, |review| review.concessions().contains(&6));
    let ignored = &review.moves[5];
    assert_eq!(
        (ignored.grade, review.first_blunder()),
        (Grade::Inexact, None)
    );
    assert_eq!(
        ignored.reason.as_ref().unwrap().kind,
        ReasonKind::AllowsFork
    );
}

#[test]
fn a_swing_that_spans_several_moves_has_a_remedy_and_a_likeliest_mistake() {
    let moves =
        "h8 h7 g7 i9 g8 i8 g6 g9 g5 g4 h9 i10 i7 i11 i12 h10 f8 j10 k10 j11 j12 g11 j8 h11 k11 f11";
    let is_lost = |review: &Review| review.decided_at().is_some_and(|moves| moves <= 13);
    let review = review_until(moves, 10_000_000, is_lost);
    let [Swing { side, from, to }] = review.swings()[..] else {
        panic!("{:?}", review.swings());
    };
    assert_eq!((side, from), (Side::X, 5));
    assert!(matches!(review.likeliest_mistakes()[..], [number] if (from..=to).contains(&number)));
    let names = crate::Names::new(review.start.game(), crate::RowsFrom::Top);
    let summary = review.summary(names).join(" ");
    for words in [
        "X was winning after move 4",
        "f8 would have won at move 5",
        "By estimate",
    ] {
        assert!(summary.contains(words), "{summary}");
    }
}
