//! The options, and the one function that lists the passes. It serves the macro and the tool.

use stipula_discharge::solver::Solvers;
use stipula_ir::{Diagnostic, Proof};

pub use stipula_discharge as discharge;
pub use stipula_frontend as frontend;
pub use stipula_transpiler as transpiler;

#[derive(Clone, Default)]
pub struct Options {
    pub frontend: frontend::Settings,
    /// `None` stops after the proofs.
    pub emit: Option<transpiler::Options>,
}

/// All that is known of a unit. After an error, the later parts are empty.
pub struct Compiled {
    /// Its diagnostics have moved to the field below.
    pub front: frontend::Output,
    pub diagnostics: Vec<Diagnostic>,
    pub proof: Proof,
    /// The content of `discharge.json`.
    pub report: serde_json::Value,
    pub c: Option<transpiler::Output>,
}

pub fn compile(input: &frontend::Input, options: &Options, solvers: &Solvers) -> Compiled {
    let mut front = frontend::read(input, &options.frontend);
    let diagnostics = std::mem::take(&mut front.diagnostics);
    let mut compiled =
        Compiled { front, diagnostics, proof: Proof::default(), report: serde_json::Value::Null, c: None };
    if compiled.diagnostics.iter().any(Diagnostic::is_error) {
        return compiled;
    }
    let unit = &compiled.front.unit;
    compiled.proof = discharge::prove(unit, solvers);
    compiled.c = options.emit.as_ref().map(|options| transpiler::emit(unit, &compiled.proof, options));
    compiled
}
