//! `cargo stipula`. It finds units, hands them to the driver, and shows the results; it decides nothing about them.

mod analysis;
mod args;
mod c_compiler;
mod commands;
mod message;
mod project;
mod report;
mod rustc;
mod scan;
mod solver;
mod sources;
mod stack;
mod target;
mod terminal;

use args::{Cli, Command};
use std::process::ExitCode;

/// Whether a command that could do its work found all in order.
pub type Passed = bool;

fn main() -> ExitCode {
    solver::serve_if_asked();
    let work = || {
        let command = Cli::from_process().command;
        // Spans belong to the thread that read their text, so all the work is on one thread.
        stipula_driver::on_large_stack(|| run(command)).map(|passed| ExitCode::from(u8::from(!passed)))
    };
    match project::build::wrap_if_asked().unwrap_or_else(work) {
        Ok(code) => code,
        Err(error) => {
            terminal::error(format_args!("{error:#}"));
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> anyhow::Result<Passed> {
    match command {
        Command::Scan(args) => commands::scan::run(&args),
        Command::Check(args) => commands::check::run(&args),
        Command::Compile(args) => commands::compile::run(&args),
        Command::Report(args) => commands::report::run(&args),
        Command::Stack(args) => commands::stack::run(&args),
        Command::Explain(args) => commands::explain::run(&args),
        Command::Lock(args) => commands::lock::run(&args),
        Command::Setup => commands::setup::run(),
        Command::New(args) => commands::new::run(&args),
        Command::Completions { shell } => commands::completions::run(shell),
        #[cfg(feature = "mcp")]
        Command::Mcp => commands::mcp::run(),
    }
}
