//! How long the perfect level takes over a move, and how often it proves one.
//!
//! Each game starts with a cold solver. The program fails if a reply is wrong or misses its target.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use linesum::{Game, Level, Opponent, Outcome, Position, Record, Rules, Side, Solver};

/// On the small boards every reply is to be proven, within this time.
const PROMPT: Duration = Duration::from_millis(500);
const USUAL: Duration = Opponent::THINKING_TIME;
const SHORT: Duration = Duration::from_millis(200);

struct Case {
    board: &'static str,
    k: usize,
    rules: &'static str,
    thinking_time: Duration,
    games: u64,
    /// The most replies that are timed in one game.
    replies: usize,
    is_small: bool,
}

const fn small(board: &'static str, k: usize, games: u64) -> Case {
    Case {
        games,
        replies: usize::MAX,
        is_small: true,
        ..large(board, k, "", USUAL)
    }
}

const fn large(board: &'static str, k: usize, rules: &'static str, time: Duration) -> Case {
    Case {
        board,
        k,
        rules,
        thinking_time: time,
        games: 2,
        replies: if time.as_secs() > 0 { 4 } else { 10 },
        is_small: false,
    }
}

const CASES: [Case; 12] = [
    small("3x3", 3, 30),
    small("4x4", 4, 18),
    small("5x5", 4, 18),
    large("7x6", 4, "gravity", USUAL),
    large("4x4x4", 4, "", USUAL),
    large("15x15", 5, "", USUAL),
    large("7x6", 4, "gravity", SHORT),
    large("15x15", 5, "", SHORT),
    large("22x22", 5, "", SHORT),
    large("9x9", 4, "misere", SHORT),
    large("8x8x8", 6, "torus", SHORT),
    large("4x4x4x8", 4, "misere torus", SHORT),
];

#[derive(Default)]
struct Tally {
    times: Vec<Duration>,
    proven: usize,
}

/// Plays one game against a random, a medium or a perfect rival, on either side, by the seed.
fn play(case: &Case, game: &Game, seed: u64, tally: &mut Tally) {
    let side = [Side::X, Side::O][seed as usize % 2];
    let mut subject = Opponent::new(Solver::new(), Level::Perfect, seed, case.thinking_time);
    let level = [Some(Level::Medium), None, Some(Level::Perfect)][seed as usize / 2 % 3];
    let mut rival = level.map(|level| Opponent::new(Solver::new(), level, !seed, SHORT));
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut record = Record::new(Position::empty(game, Side::X));
    let (mut promised, mut replies) = (None, 0);
    let worth = |outcome| match outcome {
        Outcome::Win(winner) => winner.sign() * side.sign(),
        Outcome::Draw => 0,
    };
    while record.position().outcome().is_none() && replies < case.replies {
        let cell = if record.position().turn() == side {
            let start = Instant::now();
            let reply = subject.reply(&record).unwrap().unwrap();
            tally.times.push(start.elapsed());
            tally.proven += usize::from(reply.proven);
            replies += 1;
            if let Some(result) = reply.value.result().map(worth) {
                assert!(
                    Some(result) >= promised,
                    "a proven result slipped: {record:?}"
                );
                promised = Some(result);
            }
            reply.cell
        } else if let Some(rival) = &mut rival {
            rival.reply(&record).unwrap().unwrap().cell
        } else {
            let moves: Vec<_> = record.position().moves().collect();
            rng.choice(moves).unwrap()
        };
        record.play(cell).unwrap();
    }
    if let (true, Some(outcome)) = (case.is_small, record.position().outcome()) {
        assert!(Some(worth(outcome)) >= promised.max(Some(0)), "{record:?}");
    }
}

fn main() -> ExitCode {
    println!("| Game | Thinking time | Replies | Proven | Median | Slowest | Target | Met |");
    println!("|---|--:|--:|--:|--:|--:|--:|---|");
    let mut status = ExitCode::SUCCESS;
    for case in &CASES {
        let rules = Rules::from_names(case.rules.split_whitespace()).unwrap();
        let game = Game::new(case.board.parse().unwrap(), case.k, rules).unwrap();
        let mut tally = Tally::default();
        (0..case.games).for_each(|seed| play(case, &game, seed, &mut tally));

        let Tally { mut times, proven } = tally;
        times.sort();
        let (count, time) = (times.len(), case.thinking_time);
        let (median, slowest) = (times[count / 2], times[count - 1]);
        let target = if case.is_small {
            PROMPT
        } else {
            time + time / 10
        };
        let is_met = slowest <= target && (!case.is_small || proven == count);
        if !is_met {
            status = ExitCode::FAILURE;
        }
        let met = if is_met { "yes" } else { "NO" };
        println!(
            "| {game} | {time:?} | {count} | {proven} | {median:.1?} | {slowest:.1?} | {target:?} | {met} |"
        );
    }
    status
}
