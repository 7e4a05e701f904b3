//! An opponent in a game loop. It thinks on its own thread, so frames go on, and it can be cancelled.
//!
//!     cargo run --release --example game_loop

use std::error::Error;
use std::thread;
use std::time::{Duration, Instant};

use linesum::{Game, Level, Monitor, Opponent, Position, Record, Side, Solver};

const FRAME: Duration = Duration::from_millis(16);
/// Stands for a player who presses "Move now".
const PATIENCE: Duration = Duration::from_millis(50);

fn main() -> Result<(), Box<dyn Error>> {
    let game = Game::new("8x7".parse()?, 4, linesum::Rules::from_names(["gravity"])?)?;
    let mut record = Record::new(Position::empty(&game, Side::X));
    let mut opponent = Opponent::new(Solver::new(), Level::Perfect, 0, Duration::from_secs(3600));

    while record.position().outcome().is_none() {
        // A cancelled monitor stays so, so each move gets a new one.
        let (monitor, start) = (Monitor::default(), Instant::now());
        opponent.set_monitor(monitor.clone());
        let reply = thread::scope(|scope| {
            let thinking = scope.spawn(|| opponent.reply(&record));
            while !thinking.is_finished() {
                // Draw a frame and read the input here.
                thread::sleep(FRAME);
                if start.elapsed() > PATIENCE {
                    monitor.cancel();
                }
            }
            thinking.join().expect("the opponent does not panic")
        });
        // A cancelled opponent still gives the best move that it has found.
        let reply = reply?.ok_or("the game is over")?;
        let remark = if reply.proven { "" } else { " (unproven)" };
        println!("{}{remark}", game.shape().cell_name(reply.cell));
        record.play(reply.cell)?;
    }
    println!("{:?}", record.position().outcome());
    Ok(())
}

#[test]
fn the_game_ends_though_each_move_may_take_an_hour() {
    main().unwrap();
}
