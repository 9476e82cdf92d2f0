//! `cargo stipula completions`.

use crate::args::Cli;
use crate::{Passed, terminal};
use anyhow::Result;
use clap::CommandFactory;

pub fn run(shell: clap_complete::Shell) -> Result<Passed> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "cargo-stipula", &mut script);
    terminal::print(String::from_utf8(script)?);
    Ok(true)
}
