//! The options, and the one function that lists the passes. It serves the macro and the tool.

mod analysis;
pub mod announce;
pub mod digest;
pub mod environment;
pub mod files;
mod policy;
pub mod report;
mod stored;

use std::path::{Path, PathBuf};
use stipula_discharge::solver::Solvers;
use stipula_ir::{Diagnostic, Proof, Unit};

pub use environment::Environment;
pub use stipula_discharge as discharge;
pub use stipula_frontend as frontend;
pub use stipula_ir::{self as ir, on_large_stack};
pub use stipula_transpiler as transpiler;
pub use stored::Lock;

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

    /// The unit's part of a proof lock. After an error nothing is locked, since a proof may rest on what failed.
    pub fn lock(&self) -> Lock {
        let (unit, proof) = (&self.front.unit, &self.proof);
        if self.has_errors() { Lock::default() } else { on_large_stack(|| stored::record(unit, proof)) }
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
    let unit = &compiled.front.unit;
    let plan = Plan {
        emit: options.emit.as_ref(),
        level: options.frontend.level.as_deref(),
        lock: options.lock.as_deref(),
        validate: options.validate,
    };
    let later = on_large_stack(|| passes(unit, &plan, solvers));
    compiled.diagnostics.extend(later.diagnostics);
    Compiled { proof: later.proof, report: later.report, c: later.c, ..compiled }
}

/// The part of [`Options`] that holds no tokens, and so can go to another thread.
struct Plan<'a> {
    emit: Option<&'a transpiler::Options>,
    level: Option<&'a str>,
    lock: Option<&'a Path>,
    validate: bool,
}

/// The part of [`Compiled`] that holds no tokens, and so can be made on another thread.
#[derive(Default)]
struct Outcome {
    diagnostics: Vec<Diagnostic>,
    proof: Proof,
    report: serde_json::Value,
    c: Option<transpiler::Output>,
}

fn passes(unit: &Unit, plan: &Plan, solvers: &Solvers) -> Outcome {
    let faults = if plan.validate { unit.validate() } else { Vec::new() };
    if !faults.is_empty() {
        let error = Diagnostic::error("internal", unit.pos, "Stipula has a bug: it read this unit into ill-formed IR");
        return Outcome { diagnostics: vec![faults.into_iter().fold(error, Diagnostic::note)], ..Outcome::default() };
    }
    let stored::Proven { proof, locked, warning } = stored::prove(unit, solvers, plan.lock);
    let analysis = analysis::Analysis::new(unit, &proof);
    let diagnostics: Vec<_> = warning.into_iter().chain(policy::judge(&analysis, solvers)).collect();
    let emit = plan.emit.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    let c = emit.map(|options| {
        transpiler::emit(unit, &proof, &transpiler::Options { validate: plan.validate, ..options.clone() })
    });
    c.iter().for_each(|c| analysis.learn_from(c));
    let report = report::Reporter { analysis: &analysis, plan, solvers, locked: &locked, c: c.as_ref() }.report();
    Outcome { diagnostics, proof, report, c }
}
