//! The options, and the one function that lists the passes. It serves the macro and the tool.

pub mod announce;
pub mod environment;
pub mod files;
pub mod report;

use std::path::PathBuf;
use stipula_discharge::solver::Solvers;
use stipula_ir::{Diagnostic, Proof, Unit};

pub use environment::Environment;
pub use stipula_discharge as discharge;
pub use stipula_frontend as frontend;
pub use stipula_ir::{self as ir, on_large_stack};
pub use stipula_transpiler as transpiler;

#[derive(Clone, Default)]
pub struct Options {
    pub frontend: frontend::Settings,
    /// `None` stops after the proofs.
    pub emit: Option<transpiler::Options>,
    /// The proof lock to use, if that file exists.
    pub lock: Option<PathBuf>,
    /// Checks that the front end's output is well formed. A fault there is ours, so users' builds skip this.
    pub validate: bool,
}

/// All that is known of a unit. After an error, the later parts are empty.
pub struct Compiled {
    /// Its diagnostics have moved to the field below.
    pub front: frontend::Output,
    pub diagnostics: Vec<Diagnostic>,
    pub proof: Proof,
    /// The content of `discharge.json`. It is null after an error in the front end, and whole after any later one.
    pub report: serde_json::Value,
    pub c: Option<transpiler::Output>,
}

impl Compiled {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

pub fn compile(input: &frontend::Input, options: &Options, solvers: &Solvers) -> Compiled {
    // Inside rustc, tokens work only on the thread that was handed them.
    finish(frontend::read(input, &options.frontend), options, solvers)
}

/// The passes after the front end.
pub fn finish(mut front: frontend::Output, options: &Options, solvers: &Solvers) -> Compiled {
    let diagnostics = std::mem::take(&mut front.diagnostics);
    let mut compiled =
        Compiled { front, diagnostics, proof: Proof::default(), report: serde_json::Value::Null, c: None };
    if compiled.has_errors() {
        return compiled;
    }
    let unit: &Unit = &compiled.front.unit;
    let emit = options.emit.as_ref();
    (compiled.proof, compiled.c) = on_large_stack(|| {
        let proof = discharge::prove(unit, solvers);
        let c = emit.map(|options| transpiler::emit(unit, &proof, options));
        (proof, c)
    });
    compiled.report = report::assemble(Vec::new(), Default::default());
    compiled
}
