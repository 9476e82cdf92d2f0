//! Terms, tier 1 and the encodings, with no program in sight.

mod formulas;
pub mod notation;
mod random;
mod rules;
mod size;

use stipula_discharge::solver::{SolverOptions, Solvers};

pub fn options() -> SolverOptions {
    SolverOptions {
        enabled: true,
        program: std::env::var_os("STIPULA_Z3").map(Into::into),
        budget_ms: 500,
        cache: None,
    }
}

pub fn z3() -> Solvers {
    let solvers = Solvers::new(options());
    assert!(solvers.identity().is_some(), "these tests need Z3: run `cargo stipula setup`");
    solvers
}

pub fn no_solver() -> Solvers {
    Solvers::new(SolverOptions { enabled: false, ..options() })
}
