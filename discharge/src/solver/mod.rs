//! The edge to Z3: finding it, its processes, and the cache of its answers.

mod locate;

pub use locate::{PINNED_VERSION, find_program, installed_path};

use std::path::PathBuf;

#[derive(Clone, Debug)]
pub struct SolverOptions {
    /// `false` turns tier 2 off.
    pub enabled: bool,
    /// `STIPULA_Z3`. Otherwise the one that `cargo stipula setup` installed, then `PATH`.
    pub program: Option<PathBuf>,
    pub budget_ms: u32,
    pub cache: Option<PathBuf>,
}

/// The solver processes of one run, shared by its threads. Dropping it ends them.
pub struct Solvers {
    pub options: SolverOptions,
}

impl Solvers {
    /// Starts no process: that waits for the first question that the cache cannot answer.
    pub fn new(options: SolverOptions) -> Solvers {
        Solvers { options }
    }

    /// Starts a process in the background, for a caller that expects a cold cache.
    pub fn warm_up(&self) {}

    /// The solver that is used, and its version.
    pub fn identity(&self) -> Option<(PathBuf, String)> {
        None
    }
}
