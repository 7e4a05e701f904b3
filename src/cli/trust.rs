//! Saying that answers rest on the file of `--table`. Only its checksums are checked, so it can lie.

use std::io;
use std::path::PathBuf;

use clap::{ArgMatches, Command};

use super::output;

/// The file that `--table` names, if any. It adds no option: flatten it into a command's options
/// ahead of [`SolverOptions`](super::options::SolverOptions), which consumes the value.
#[derive(Clone, Default)]
pub struct Trusted(Option<PathBuf>);

impl Trusted {
    /// The words that lead a result: `proven`, unless it may be only the file's claim.
    pub fn grounds(&self) -> String {
        match &self.0 {
            Some(path) => format!("if the claims of {} hold", path.display()),
            None => "proven".into(),
        }
    }

    /// A sentence to go with results that may come from the file.
    pub fn caveat(&self) -> Option<String> {
        let name = self.0.as_ref()?.display();
        Some(format!(
            "Results rest on the claims of {name}, which only `linesum table verify` checks."
        ))
    }

    /// Prints the caveat as a paragraph, if there is one.
    pub fn print_caveat(&self) -> io::Result<()> {
        (self.caveat()).map_or(Ok(()), |caveat| output::text(format_args!("\n{caveat}\n")))
    }
}

impl clap::FromArgMatches for Trusted {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Trusted, clap::Error> {
        Ok(Trusted(matches.get_one("table").cloned()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Trusted::from_arg_matches(matches).map(|trusted| *self = trusted)
    }
}

impl clap::Args for Trusted {
    fn augment_args(command: Command) -> Command {
        command
    }

    fn augment_args_for_update(command: Command) -> Command {
        command
    }
}
