//! The tool's choice of solver. With the feature `linked-z3` it is its own, and needs no `z3` program.

use std::path::PathBuf;
use stipula_discharge::solver::SolverOptions;
use stipula_driver::Environment;

pub const LINKED: bool = cfg!(feature = "linked-z3");

/// If this process was started as the solver of another, it does that work and exits.
pub fn serve_if_asked() {
    #[cfg(feature = "linked-z3")]
    stipula_discharge::solver::linked::serve_if_asked();
}

pub fn options(environment: &Environment, default_cache: Option<PathBuf>) -> SolverOptions {
    let options = environment.solver_options(default_cache);
    let own = || std::env::current_exe().ok().filter(|_| LINKED);
    SolverOptions { program: options.program.or_else(own), ..options }
}
