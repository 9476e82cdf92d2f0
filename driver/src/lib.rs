//! The options, and the one function that lists the passes. It serves the macro and the tool.

mod analysis;
pub mod announce;
pub mod digest;
pub mod environment;
pub mod files;
pub mod packages;
pub mod parcel;
mod policy;
pub mod report;
mod stored;

use analysis::Analysis;
use bridge::{Expansion, Outcome, Plan};
use frontend::{Input, Reading, World};
use std::collections::BTreeMap;
use std::path::PathBuf;
use stipula_discharge::solver::Solvers;
use stipula_ir::{Diagnostic, FnId, Proof, Unit};

pub use analysis::Obligation;
pub use analysis::takes_pointers_in;
pub use environment::Environment;
pub use stipula_bridge as bridge;
pub use stipula_discharge as discharge;
pub use stipula_frontend as frontend;
pub use stipula_ir::{self as ir, on_large_stack};
pub use stipula_syntax as syntax;
pub use stipula_transpiler as transpiler;
pub use stored::{Lock, add_invariants, with_outcomes};

#[derive(Clone, Default)]
pub struct Options {
    pub frontend: frontend::Settings,
    /// How Rust's side is compiled.
    pub rust: bridge::Settings,
    /// `None` stops after the proofs.
    pub emit: Option<transpiler::Options>,
    /// The report bounds the steps of every function, and not only of those that a `#[complexity]` reaches.
    pub counts_steps: bool,
    /// Also gives the Rust that the unit expands to.
    pub expands: bool,
    /// By a unit's hash, the folder that stands before the names of its files in all output.
    pub folders: BTreeMap<String, String>,
    /// The proof lock to use, if that file exists.
    pub lock: Option<PathBuf>,
    /// Checks the back end's code after each of its passes, which users' builds skip.
    pub validate: bool,
}

/// All that is known of a unit. After an error, the later parts are empty.
#[derive(Default)]
pub struct Compiled {
    /// Incomplete after an error in the front end.
    pub unit: Unit,
    pub diagnostics: Vec<Diagnostic>,
    pub proof: Proof,
    /// The content of `discharge.json`. It is null after an error in the front end, and whole after any later one.
    pub report: serde_json::Value,
    pub c: Option<transpiler::Output>,
    pub link: bridge::Link,
    pub expansion: Expansion,
}

impl Compiled {
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The unit's part of a proof lock. After an error nothing is locked, since a proof may rest on what failed.
    pub fn lock(&self) -> Lock {
        let (unit, proof) = (&self.unit, &self.proof);
        if self.has_errors() { Lock::default() } else { on_large_stack(|| stored::record(unit, proof)) }
    }
}

/// The front end alone. The expansion has our reading written in, and none of its functions may be run.
pub fn read(input: &Input, options: &Options) -> Compiled {
    with_reading(input, options, |reading, compiled| {
        let for_code = reading.program.unit.without_ghosts().into_owned();
        compiled.unit = std::mem::replace(&mut reading.program.unit, for_code);
        None
    })
}

pub fn compile(input: &Input, options: &Options, solvers: &Solvers) -> Compiled {
    with_reading(input, options, |reading, compiled| {
        stored::add_invariants(&mut reading.program.unit, solvers);
        reading.program.drop_idle_twins();
        let for_code = reading.program.unit.without_ghosts().into_owned();
        let unit = std::mem::replace(&mut reading.program.unit, for_code);
        let mut made = None;
        passes(&unit, options, solvers, compiled, &mut |proof, unfit| {
            let plan = made.insert(Plan::new(&mut reading.program, proof, unfit, reading.run, &options.rust));
            (plan.runs.clone(), std::mem::take(&mut plan.errors))
        });
        compiled.unit = unit;
        made
    })
}

/// The passes after the front end, on a unit that Rust will not call.
pub fn finish(mut unit: Unit, options: &Options, solvers: &Solvers) -> Compiled {
    stored::add_invariants(&mut unit, solvers);
    let mut compiled = Compiled::default();
    on_large_stack(|| passes(&unit, options, solvers, &mut compiled, &mut |_, _| Default::default()));
    Compiled { unit, ..compiled }
}

fn with_reading(
    input: &Input,
    options: &Options,
    rest: impl FnOnce(&mut Reading, &mut Compiled) -> Option<Plan> + Send,
) -> Compiled {
    on_large_stack(|| {
        let world = World::of_unit(input, options.frontend.clone());
        let mut reading = Reading::of_unit(&world, &input.form);
        for source in &mut reading.program.unit.sources {
            let folder =
                options.folders.get(if source.hash.is_empty() { &options.frontend.hash } else { &source.hash });
            source.file = frontend::names::joined(folder.map_or("", String::as_str), &source.file);
        }
        let mut compiled = Compiled { diagnostics: std::mem::take(&mut reading.diagnostics), ..Compiled::default() };
        let is_refused = compiled.has_errors();
        let plan = if is_refused { None } else { rest(&mut reading, &mut compiled) };
        let outcome = match &plan {
            _ if is_refused => Outcome::Refused,
            Some(plan) if !compiled.has_errors() => Outcome::Built(plan, compiled.c.as_ref()),
            _ => Outcome::Read,
        };
        let expansion = if options.expands {
            bridge::expand(&mut reading.program, &options.rust, outcome)
        } else {
            Expansion::default()
        };
        Compiled {
            unit: if is_refused { reading.program.unit } else { compiled.unit },
            link: plan.map(|plan| plan.link()).unwrap_or_default(),
            expansion,
            ..compiled
        }
    })
}

/// Given the verdicts and the instances that fall short, says how each entry runs and what Rust cannot check.
type Planner<'a> = &'a mut dyn FnMut(&Proof, &[FnId]) -> (bridge::Runs, Vec<Diagnostic>);

fn passes(unit: &Unit, options: &Options, solvers: &Solvers, compiled: &mut Compiled, plan: Planner) {
    let faults = unit.validate();
    if !faults.is_empty() {
        let error = Diagnostic::error("internal", unit.pos, "Stipula has a bug: it read this unit into ill-formed IR");
        return compiled.diagnostics.push(faults.into_iter().fold(error, Diagnostic::note));
    }
    let stored::Proven { proof, locked, warning } = stored::prove(unit, solvers, options.lock.as_deref());
    let mut analysis = Analysis::new(unit, &proof);
    analysis.count_steps(solvers, options.counts_steps);
    let (judged, unfit) = policy::judge(&analysis, solvers);
    let (runs, unchecked) = plan(&proof, &unfit);
    analysis.unfit = unfit;
    compiled.diagnostics.extend(
        warning
            .into_iter()
            .chain(judged)
            .chain(unchecked.into_iter().map(|error| policy::wanting_proof(error, solvers))),
    );
    let emit = options.emit.as_ref().filter(|_| !compiled.has_errors());
    let c = emit.map(|emit| {
        transpiler::emit(unit, &proof, &transpiler::Options { validate: options.validate, ..emit.clone() })
    });
    c.iter().for_each(|c| analysis.learn_from(c));
    compiled.report =
        report::Reporter { analysis: &analysis, options, solvers, locked: &locked, runs: &runs, c: c.as_ref() }
            .report();
    (compiled.proof, compiled.c) = (proof, c);
}
