//! How large a game is, found in a moment and without enumerating it.

use std::fmt;

use super::group::Group;
use super::pattern::MAX_RANKED_STONES;
use crate::game::{Game, Position, Side};

/// What work on every position of a game is expected to take. The figures are approximate, and are
/// floats because those of a large game outgrow any integer.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The reachable positions.
    pub positions: f64,
    /// The peak memory, in bytes.
    pub memory: f64,
    /// The processor time, in seconds, which threads share.
    pub cpu_seconds: f64,
    /// The bytes of the file, for work that writes one.
    pub file_size: Option<f64>,
    /// What [`Monitor::nodes`](crate::Monitor::nodes) will have counted by the end.
    pub nodes: f64,
    /// The longest game that was seen.
    pub(crate) plies: usize,
}

/// The expected size of one ply, reduced by symmetry.
#[derive(Clone, Copy)]
pub(crate) struct PlySize {
    pub positions: f64,
    pub groups: f64,
    pub slots: f64,
    bytes: f64,
    /// The moves from each position.
    moves: f64,
}

impl PlySize {
    fn is_listed(&self) -> bool {
        self.bytes > self.slots
    }
}

/// Rough costs in one pass over a game: of a move from a ranked and from a listed slot, and of a
/// move from a group, apart from and for each symmetry.
const RANKED_MOVE_SECONDS: f64 = 3e-9;
const LISTED_MOVE_SECONDS: f64 = 15e-9;
const LINK_SECONDS: f64 = 400e-9;
const MAP_SECONDS: f64 = 4e-9;
/// The rough cost of compression, for each byte that comes out.
const COMPRESSED_BYTE_SECONDS: f64 = 60e-9;

impl Estimate {
    /// For keeping these plies in memory and passing over them this many times.
    pub(crate) fn of_passes(game: &Game, plies: &[PlySize], passes: f64) -> Estimate {
        let total = |figure: &dyn Fn(&PlySize) -> f64| plies.iter().map(figure).sum::<f64>();
        let link_seconds = LINK_SECONDS + MAP_SECONDS * game.symmetries().len() as f64;
        let pass_seconds = |ply: &PlySize| {
            let move_seconds = if ply.is_listed() {
                LISTED_MOVE_SECONDS
            } else {
                RANKED_MOVE_SECONDS
            };
            ply.moves * (ply.slots * move_seconds + ply.groups * link_seconds)
        };
        // The last ply is reached but not left.
        let left = &plies[..plies.len().saturating_sub(1)];
        let most_groups = plies.iter().map(|ply| ply.groups).fold(0.0, f64::max);
        Estimate {
            positions: total(&|ply| ply.positions),
            memory: total(&|ply| ply.bytes + ply.groups * Group::OVERHEAD_BYTES as f64)
                + most_groups * super::retrograde::DISCOVERY_BYTES as f64,
            cpu_seconds: passes * left.iter().map(pass_seconds).sum::<f64>(),
            file_size: None,
            nodes: passes * total(&|ply| ply.slots),
            plies: left.len(),
        }
    }

    /// For building a game's table: a pass forward, a pass backward, and compression.
    pub(crate) fn of_table(game: &Game) -> Estimate {
        let plies = ply_sizes(game);
        let sweeps = Estimate::of_passes(game, &plies, 2.0);
        // Compression leaves about two bits of a ranked slot, and most of a byte of a listed one.
        let stored = |ply: &PlySize| ply.slots * if ply.is_listed() { 0.8 } else { 0.24 };
        let file_size = 500.0 + plies.iter().map(stored).sum::<f64>();
        Estimate {
            cpu_seconds: sweeps.cpu_seconds + file_size * COMPRESSED_BYTE_SECONDS,
            file_size: Some(file_size),
            nodes: sweeps.nodes * 1.5,
            ..sweeps
        }
    }
}

/// The size of each ply that games reach: the ways to place the stones, which are counted, times
/// the share of them that play reaches before a line ends it, which is sampled.
pub(crate) fn ply_sizes(game: &Game) -> Vec<PlySize> {
    let maps = game.symmetries().len() as f64;
    let samples = sample_games(game);
    let mut sizes = Vec::new();
    let mut patterns = 1.0;
    for (stones, (occupancies, now)) in occupancy_counts(game).into_iter().zip(&samples).enumerate()
    {
        let before = samples[stones.saturating_sub(1)];
        if before.survival == 0.0 {
            break;
        }
        if stones > 0 {
            patterns *= stones as f64 / stones.div_ceil(2) as f64;
        }
        // A finished position has fewer move orders than others, since the line must come last.
        let rarity = (stones.div_ceil(2) as f64 / game.k() as f64).max(1.0);
        let share = (now.survival + (before.survival - now.survival) * rarity).min(1.0);
        let positions = (occupancies * patterns * share)
            .min(now.move_orders)
            .max(1.0);
        let groups = (occupancies.min(positions) / maps).max(1.0);
        let (ranked, listed) = (groups * patterns, (positions / maps).max(1.0));
        let listed_bytes = listed * Group::LISTED_SLOT_BYTES as f64;
        let (slots, bytes) = match stones <= MAX_RANKED_STONES && ranked <= listed_bytes {
            true => (ranked, ranked),
            false => (listed, listed_bytes),
        };
        let moves = now.moves;
        sizes.push(PlySize {
            positions,
            groups,
            slots,
            bytes,
            moves,
        });
    }
    sizes
}

/// For each number of stones, how many sets of cells they can occupy.
fn occupancy_counts(game: &Game) -> Vec<f64> {
    let cells = game.shape().cell_count();
    // Without gravity each cell is a column of its own.
    let columns = if game.rules().gravity {
        game.shape().last_stride()
    } else {
        cells
    };
    let mut counts = vec![0.0; cells + 1];
    counts[0] = 1.0;
    for _ in 0..columns {
        for stones in (0..=cells).rev() {
            counts[stones] = counts[stones.saturating_sub(cells / columns)..=stones]
                .iter()
                .sum();
        }
    }
    counts
}

/// Averages over random games, at one ply.
#[derive(Clone, Copy, Default)]
struct Sample {
    /// The chance that random play has not completed a line.
    survival: f64,
    /// The move sequences of this length (Knuth's estimate).
    move_orders: f64,
    moves: f64,
}

/// Plays seeded games that avoid lines, weighting each by the chance of having done so.
fn sample_games(game: &Game) -> Vec<Sample> {
    let cells = game.shape().cell_count();
    let games = (8192 / cells).min(512);
    let mut rng = fastrand::Rng::with_seed(0);
    let mut samples = vec![Sample::default(); cells + 1];
    samples[0].move_orders = 1.0;
    for _ in 0..games {
        let mut position = Position::empty(game, Side::X);
        let (mut survival, mut orders) = (1.0 / games as f64, 1.0 / games as f64);
        for stones in 0..=cells {
            let mut moves: Vec<_> = position.moves().collect();
            let all = moves.len() as f64;
            samples[stones].survival += survival;
            samples[stones].moves = samples[stones].moves.max(all);
            if let Some(next) = samples.get_mut(stones + 1) {
                next.move_orders += orders * all;
            }
            let completing = position.completing_cells(position.turn());
            moves.retain(|&cell| !completing.has(cell));
            survival *= moves.len() as f64 / all;
            orders *= moves.len() as f64;
            if rng
                .choice(moves)
                .is_none_or(|cell| position.play(cell).is_err())
            {
                break;
            }
        }
    }
    samples
}

/// As in `about 9.7 million positions, which need about 2.1 MiB of memory and 3.0 seconds of
/// processor time`.
impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let counts = [
            (1.0, ""),
            (1e6, " million"),
            (1e9, " billion"),
            (1e12, " trillion"),
        ];
        write!(f, "about {} positions", in_units(self.positions, &counts))?;
        write!(
            f,
            ", which need about {} of memory",
            bytes_in_words(self.memory)
        )?;
        if let Some(size) = self.file_size {
            write!(f, ", a file of {}", bytes_in_words(size))?;
        }
        let times = [
            (1.0, " seconds"),
            (60.0, " minutes"),
            (3600.0, " hours"),
            (86_400.0, " days"),
            (31_557_600.0, " years"),
        ];
        write!(
            f,
            " and {} of processor time",
            in_units(self.cpu_seconds.max(0.1), &times)
        )
    }
}

pub(crate) fn bytes_in_words(bytes: f64) -> String {
    let names = [" bytes", " KiB", " MiB", " GiB", " TiB", " PiB"];
    in_units(
        bytes,
        &std::array::from_fn::<_, 6, _>(|i| (1024_f64.powi(i as i32), names[i])),
    )
}

/// A quantity to about two digits, in the largest of the rising `units` that it fills.
fn in_units(quantity: f64, units: &[(f64, &str)]) -> String {
    let filled = units.iter().rfind(|(size, _)| quantity >= *size);
    let (size, name) = filled.unwrap_or(&units[0]);
    match quantity / size {
        amount @ ..10.0 => format!("{amount:.1}{name}"),
        amount @ ..1e6 => {
            let step = 10_f64.powf(amount.log10().floor() - 1.0);
            format!("{:.0}{name}", (amount / step).round() * step)
        }
        _ if units[0].1.is_empty() => format!("{quantity:.1e}"),
        amount => format!("{amount:.1e}{name}"),
    }
}
