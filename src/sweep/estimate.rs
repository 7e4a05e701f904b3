//! What work on every position of a game will take, from its [`Sizes`].

use std::fmt;

use super::{PlySize, Sizes};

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

/// Rough costs: of a move from a ranked slot going backward and going forward, of one from a listed
/// slot, and of one from a group, apart from and for each symmetry.
const BACKWARD_MOVE_SECONDS: f64 = 1.5e-9;
const FORWARD_MOVE_SECONDS: f64 = 3e-9;
const LISTED_MOVE_SECONDS: f64 = 15e-9;
const LINK_SECONDS: f64 = 400e-9;
const MAP_SECONDS: f64 = 4e-9;
/// The rough cost of compression, for each byte that comes out.
const COMPRESSED_BYTE_SECONDS: f64 = 20e-9;
/// While a ply is solved, about this part of it is in memory beside the whole of the next.
const OVERLAP: f64 = 0.3;

impl Estimate {
    /// For one pass over the plies up to this one, apart from its memory.
    fn of_pass(sizes: &Sizes, last_ply: usize, ranked_move_seconds: f64) -> Estimate {
        let plies = &sizes.plies[..sizes.plies.len().min(last_ply.saturating_add(1))];
        let link_seconds = LINK_SECONDS + MAP_SECONDS * sizes.game.symmetries().len() as f64;
        let seconds = |ply: &PlySize| {
            let move_seconds = if ply.is_listed {
                LISTED_MOVE_SECONDS
            } else {
                ranked_move_seconds
            };
            ply.moves * (ply.slots * move_seconds + ply.groups * link_seconds)
        };
        // The last ply is reached but not left.
        let left = &plies[..plies.len() - 1];
        Estimate {
            positions: plies.iter().map(|ply| ply.positions).sum(),
            memory: 0.0,
            cpu_seconds: left.iter().map(seconds).sum(),
            file_size: None,
            nodes: plies.iter().map(|ply| ply.slots).sum(),
            plies: left.len(),
        }
    }

    /// For finding and keeping the plies up to this one.
    pub(crate) fn of_forward(sizes: &Sizes, last_ply: usize) -> Estimate {
        let estimate = Estimate::of_pass(sizes, last_ply, FORWARD_MOVE_SECONDS);
        let plies = sizes.plies[..=estimate.plies].iter();
        let most_groups = plies.clone().map(|ply| ply.groups).fold(0.0, f64::max);
        let discovery = most_groups * super::forward::DISCOVERY_BYTES as f64;
        let memory = plies.map(PlySize::bytes).sum::<f64>() + discovery;
        Estimate { memory, ..estimate }
    }

    /// For the pass backward alone, and for counting perfect games on the way.
    pub(crate) fn of_backward(sizes: &Sizes, counts_perfect_games: bool) -> Estimate {
        let passes = if counts_perfect_games { 3.0 } else { 1.0 };
        let mut estimate = Estimate::of_pass(sizes, usize::MAX, passes * BACKWARD_MOVE_SECONDS);
        let (mut later, mut bits) = (0.0_f64, 0.0_f64);
        for ply in sizes.plies.iter().rev() {
            bits += ply.moves.max(1.0).log2();
            let count_bytes = f64::from(counts_perfect_games) * ((bits / 8.0).floor() + 1.0);
            let bytes = ply.bytes() + ply.slots * count_bytes;
            estimate.memory = (estimate.memory).max(bytes.max(later) + OVERLAP * bytes.min(later));
            later = bytes;
        }
        estimate
    }

    /// For solving every position, with the pass forward if the game needs one.
    pub(crate) fn of_retrograde(sizes: &Sizes, counts_perfect_games: bool) -> Estimate {
        let backward = Estimate::of_backward(sizes, counts_perfect_games);
        match sizes.is_dense {
            true => backward,
            false => backward.beside(Estimate::of_forward(sizes, usize::MAX)),
        }
    }

    /// For building a game's table, which stays in memory, compressed, until it is whole.
    pub(crate) fn of_table(sizes: &Sizes) -> Estimate {
        let sweeps = Estimate::of_retrograde(sizes, false);
        // Compression leaves about two bits of a ranked slot, and most of a byte of a listed one.
        let stored = |ply: &PlySize| ply.slots * if ply.is_listed { 0.8 } else { 0.27 };
        let file_size = 500.0 + sizes.plies.iter().map(stored).sum::<f64>();
        Estimate {
            memory: sweeps.memory + file_size,
            cpu_seconds: sweeps.cpu_seconds + file_size * COMPRESSED_BYTE_SECONDS,
            file_size: Some(file_size),
            nodes: sweeps.nodes + sizes.plies.iter().map(|ply| ply.slots).sum::<f64>(),
            ..sweeps
        }
    }

    /// For this work together with other work on the same positions.
    pub(crate) fn beside(self, other: Estimate) -> Estimate {
        Estimate {
            memory: self.memory + other.memory,
            cpu_seconds: self.cpu_seconds + other.cpu_seconds,
            nodes: self.nodes + other.nodes,
            ..self
        }
    }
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
