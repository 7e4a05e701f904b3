//! The `linesum` program.

mod cli;
#[cfg(feature = "web")]
mod web;

fn main() -> std::process::ExitCode {
    cli::run()
}
