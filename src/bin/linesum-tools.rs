//! `linesum-tools`: makes the files in `data/`, and measures the search.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use linesum::tools::{self, Error, EstimatorTraining, Suite, Training};
use linesum::{Game, Output, Rules, Side};

/// Makes linesum's built-in data, and measures its search
#[derive(Parser)]
enum Command {
    /// Fit the network that guides the threat search
    Train {
        /// The file for the weights, which must be new
        #[arg(short, long)]
        output: PathBuf,
        /// A game to learn from, as in 15x15,5 or 7x6,4,gravity. Repeat it for more [default: those of the built-in weights]
        #[arg(long, value_name = "BOARD,K[,RULE...]", value_parser = game)]
        game: Vec<Game>,
        /// The generations of the first stage and of the second [default: 300 170]
        #[arg(long, num_args = 2)]
        generations: Vec<u64>,
        /// Start from the built-in weights of the ordinary rules
        #[arg(long)]
        go_on: bool,
        /// Under renju, the side whose attacks are learnt
        #[arg(long, default_value = "x")]
        attacker: Side,
    },
    /// Fit the estimator's weights to its own games, from random ones
    TrainEstimator {
        /// The file for the weights, which must be new
        #[arg(short, long)]
        output: PathBuf,
        /// How often the weights are renewed
        #[arg(long, default_value_t = EstimatorTraining::default().rounds)]
        rounds: usize,
        /// Fit only this family: five, plain, gravity, misere or pegs. Repeat it for more
        #[arg(long)]
        family: Vec<String>,
    },
    /// Fit the network that guides the search under gravity, from random weights
    TrainGravity {
        /// The file for the weights, which must be new
        #[arg(short, long)]
        output: PathBuf,
        /// A game to learn from. Repeat it for more
        #[arg(long, value_name = "BOARD,K[,RULE...]", value_parser = game, default_value = "4x4x4,4,gravity")]
        game: Vec<Game>,
        /// How often the weights are renewed
        #[arg(long, default_value_t = tools::GRAVITY_ROUNDS)]
        rounds: usize,
    },
    /// Compare the estimator's chances with the results of new games
    Calibrate {
        #[arg(value_name = "BOARD,K[,RULE...]", value_parser = game, default_value = "15x15,5")]
        game: Game,
        #[arg(long, default_value_t = 400)]
        games: usize,
        /// The nodes for each move
        #[arg(long, default_value_t = 5_000)]
        nodes: u64,
    },
    /// Verify the proof of a win, and cut an opening strategy from it
    Cut {
        proof: PathBuf,
        /// The file for the strategy
        #[arg(short, long)]
        output: PathBuf,
        /// Keep a move if the strategy below it has this many of the winner's moves
        #[arg(long, default_value_t = 28)]
        weight: u64,
        /// Raise that weight until the file is no larger than this
        #[arg(long, default_value_t = 5_000_000)]
        bytes: u64,
    },
    /// Measure the search with each technique switched off
    Ablate {
        suite: Suite,
        /// The techniques [default: all]
        techniques: Vec<String>,
    },
    /// Measure the search with each tuned number changed
    Tune {
        /// Numbers or groups from src/params [default: all]
        names: Vec<String>,
        /// What each is multiplied by
        #[arg(long, value_delimiter = ',', default_value = "0.5,2")]
        factors: Vec<f64>,
    },
    /// Fit the move order under gravity, and print its numbers for src/params
    FitOrder {
        /// A game to fit it to, as in 9x6,4,gravity. Repeat it for more [default: 7x6, 8x5, 9x4 and 4x4x4]
        #[arg(long, value_name = "BOARD,K[,RULE...]", value_parser = game)]
        game: Vec<Game>,
        /// How many random positions are solved
        #[arg(long, default_value_t = 10_000)]
        positions: usize,
    },
    /// Check the search against bare negamax, on random middlegames under all rules
    Agree {
        #[arg(default_value_t = 100_000)]
        positions: u64,
    },
}

fn game(text: &str) -> Result<Game, Error> {
    let [board, k, rules @ ..] = &Vec::from_iter(text.split(','))[..] else {
        return Err("give a board and k, as in 15x15,5".into());
    };
    Ok(Game::new(
        board.parse()?,
        k.parse()?,
        Rules::from_names(rules)?,
    )?)
}

/// Fills a new file. It is made first, so that a bad path is known at once, and removed if `make` fails.
fn write_new(path: &Path, make: impl FnOnce() -> Result<Vec<u8>, Error>) -> Result<(), Error> {
    let mut file =
        File::create_new(path).map_err(|error| format!("{}: {error}", path.display()))?;
    let bytes = make().inspect_err(|_| _ = std::fs::remove_file(path))?;
    Ok(file.write_all(&bytes)?)
}

fn run(command: Command) -> Result<(), Error> {
    let report = &mut |line| println!("{line}");
    match command {
        Command::Train {
            output,
            game,
            generations,
            go_on,
            attacker,
        } => {
            let mut training = Training::default();
            (training.goes_on, training.attacker) = (go_on, attacker);
            training.generations = generations.try_into().unwrap_or(training.generations);
            if !game.is_empty() {
                training.games = game;
            }
            write_new(&output, || tools::train(&training, report))
        }
        Command::TrainEstimator {
            output,
            rounds,
            family,
        } => {
            let training = EstimatorTraining {
                rounds,
                ..Default::default()
            };
            write_new(&output, || {
                Ok(tools::train_estimator(&training, &family, report)?)
            })
        }
        Command::TrainGravity {
            output,
            game,
            rounds,
        } => write_new(&output, || tools::train_gravity(&game, rounds, report)),
        Command::Calibrate { game, games, nodes } => {
            tools::calibrate(&game, games, nodes, report);
            Ok(())
        }
        Command::Cut {
            proof,
            output,
            weight,
            bytes,
        } => tools::cut(&proof, Output::from(output), weight, bytes, report),
        Command::Ablate { suite, techniques } => tools::ablate(suite, &techniques, report),
        Command::Tune { names, factors } => tools::tune(&names, &factors, report),
        Command::FitOrder { game, positions } => tools::fit_order(&game, positions, report),
        Command::Agree { positions } => {
            let [wins, draws, losses] = tools::agree(6, positions, 20)?;
            report(format!(
                "all agree: {wins} wins, {draws} draws and {losses} losses for the side to move"
            ));
            Ok(())
        }
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
