//! Fifty clients play tic-tac-toe at once against `linesum serve`, over loopback and with no pause
//! for thought. The server is then killed, and every game is checked against the file.

#[path = "../tests/web/server.rs"]
mod server;

use std::sync::Barrier;
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use server::{Client, Server, playable};

const CLIENTS: u64 = 50;
const GAMES_EACH: usize = 20;
const TARGET: Duration = Duration::from_millis(100);

/// What one client saw.
#[derive(Default)]
struct Log {
    /// Each game as it was last acknowledged.
    games: Vec<Value>,
    requests: Vec<Duration>,
    /// From sending a move to having the computer's reply, which takes two requests.
    turns: Vec<Duration>,
}

impl Log {
    fn timed(&mut self, request: impl FnOnce() -> Value) -> Value {
        let start = Instant::now();
        let answer = request();
        self.requests.push(start.elapsed());
        answer
    }

    /// Plays at random against the perfect level. Any status but a success panics.
    fn play(&mut self, client: &Client, player: &Value, side: &str, rng: &mut fastrand::Rng) {
        let wanted = json!({"player": player["id"], "side": side});
        let mut game = self.timed(|| client.ok("POST /api/games", wanted));
        let mut acknowledged = Vec::new();
        let last_move = |game: &Value| game["moves"].as_array().unwrap().last().cloned();
        while game["over"] == false {
            let start = Instant::now();
            if game["turn"] == side {
                let name = rng.choice(playable(&game)).unwrap();
                game = self.timed(|| client.act(&game, "move", name.clone()));
                assert_eq!(last_move(&game).unwrap()["name"], name);
                acknowledged.extend(last_move(&game));
            }
            if game["over"] == false {
                game = self.timed(|| client.act(&game, "reply", ()));
                self.turns.push(start.elapsed());
                acknowledged.extend(last_move(&game));
            }
        }
        assert_eq!(game["moves"], json!(acknowledged), "a move was lost");
        assert_ne!(game["outcome"], side, "the perfect level lost");
        self.games.push(game);
    }
}

fn main() {
    // The system's folder for temporary files may be in memory, which would flatter the database.
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let database = folder.path().join("games.db");
    let server = Server::start(&database, &[]);
    let (ready, start) = (Barrier::new(CLIENTS as usize), Instant::now());
    let visit = |seed| {
        let (client, mut rng) = (server.client(), fastrand::Rng::with_seed(seed));
        let player = client.ok(
            "POST /api/players",
            json!({"name": format!("Client {seed}")}),
        );
        let mut log = Log::default();
        ready.wait();
        for _ in 0..GAMES_EACH {
            log.play(&client, &player, ["x", "o"][rng.usize(..2)], &mut rng);
        }
        log
    };
    let logs: Vec<Log> = std::thread::scope(|scope| {
        let clients = Vec::from_iter((0..CLIENTS).map(|seed| scope.spawn(move || visit(seed))));
        clients.into_iter().map(|c| c.join().unwrap()).collect()
    });
    let elapsed = start.elapsed();

    drop(server);
    let server = Server::start(&database, &[]);
    let client = server.client();
    let games = Vec::from_iter(logs.iter().flat_map(|log| &log.games));
    for &game in &games {
        assert_eq!(&client.get(&format!("/api/games/{}", game["id"])), game);
    }

    println!(
        "{CLIENTS} clients played {} games in {elapsed:.2?}: no error, and no move lost in a kill.\n",
        games.len()
    );
    println!("| Timed | Count | Median | 99% | Slowest | Within {TARGET:?} |");
    println!("|---|--:|--:|--:|--:|--:|");
    print_row("Each request", logs.iter().flat_map(|log| &log.requests));
    print_row(
        "A move and its reply",
        logs.iter().flat_map(|log| &log.turns),
    );
}

fn print_row<'a>(name: &str, times: impl Iterator<Item = &'a Duration>) {
    let mut times = Vec::from_iter(times.copied());
    times.sort();
    let count = times.len();
    let [median, high, slowest] = [50, 99, 100].map(|p| times[(count * p).div_ceil(100) - 1]);
    let within = 100.0 * times.partition_point(|&time| time <= TARGET) as f64 / count as f64;
    println!("| {name} | {count} | {median:.1?} | {high:.1?} | {slowest:.1?} | {within:.2}% |");
}
