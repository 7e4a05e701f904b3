//! `--svg`: a command's answer as a picture too.

use std::path::PathBuf;

use anyhow::Result;
use linesum::{Names, Output, Picture, PictureError, Position, Solution, Solver};

use super::{Refusal, output};

// The option. The command has its own `--force`.
#[derive(clap::Args)]
pub struct SvgOption {
    /// Also draw the answer in this file, as SVG
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

/// Where the picture goes, if one is asked for.
pub struct Svg(Option<Output>);

impl SvgOption {
    /// Refuses a file that cannot be written. Call it before the work.
    pub fn check(&self, force: bool) -> Result<Svg> {
        let output = self
            .svg
            .as_ref()
            .map(|path| Output::from(path).force(force));
        output.iter().cloned().try_for_each(Picture::check)?;
        Ok(Svg(output))
    }
}

impl Svg {
    pub fn save(self, draw: impl FnOnce() -> Result<Picture, PictureError>) -> Result<()> {
        let Some(output) = self.0 else { return Ok(()) };
        draw()?.save(output.clone())?;
        output::note(format_args!(
            "drew the picture in {}",
            output.path().display()
        ));
        Ok(())
    }

    /// Saves the picture of a proof if there is one, and else the solution's.
    pub fn save_solution(
        self,
        proof: Option<Picture>,
        solution: &Solution,
        names: Names,
        has_sums: bool,
    ) -> Result<()> {
        let answer = solution.json(names.rows_from());
        self.save(|| match proof {
            Some(picture) => Ok(picture),
            None if has_sums => Picture::with_sums(&answer),
            None => Picture::of(&answer),
        })
    }
}

/// What `solve` draws.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum Subject {
    /// The moves' values, and best play
    #[default]
    Values,
    /// Pairs of cells that keep a side from winning
    Pairing,
    /// An answer to every move, on a board with up to 12 empty cells
    Strategy,
}

impl Subject {
    /// The picture, if it is of a proof. It needs no solution, so a refusal comes before the search.
    pub fn proof(self, position: &Position, names: Names) -> Result<Option<Picture>> {
        let picture = match self {
            Subject::Values => return Ok(None),
            Subject::Pairing => Picture::pairing(position, names.rows_from()),
            Subject::Strategy => Picture::strategy(&mut Solver::new().threads(1), position),
        };
        match picture {
            Err(PictureError::NoProof(reason)) => Err(Refusal(reason).into()),
            picture => Ok(Some(picture?)),
        }
    }
}
