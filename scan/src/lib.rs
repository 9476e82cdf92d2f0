//! Which functions of a crate can panic. The crate is read as it is, as one unit, by the front end and prover of any other.
//!
//! `reading` sets aside what cannot be read, and `confirm` has rustc check the rest. The prover's outcomes become `risks`,
//! `search` looks for calls that run into them, and `verdicts` puts the two together.

mod confirm;
mod counts;
mod destructors;
mod exposure;
mod findings;
mod hunting;
mod library;
mod obvious;
mod promises;
mod reading;
mod risks;
mod roots;
mod search;
mod unseen;
mod verdicts;

pub use findings::*;
pub use library::{Library, library};
pub use reading::{PROCEDURAL_MACRO, UNSAFE};

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;
use stipula_discharge::solver::Solvers;
use stipula_frontend::instances::{Gaps, Program};
use stipula_frontend::names::{Def, OWN};
use stipula_frontend::{Package, Packages, Settings, World};
use stipula_ir::{CheckInfo, CheckKind};

/// A crate to scan.
pub struct Subject<'a> {
    pub package: Package,
    pub packages: Arc<dyn Packages>,
    /// Other crates can call it.
    pub is_library: bool,
    pub compiler: &'a dyn Compiler,
}

/// rustc, set up as for the crate.
pub trait Compiler {
    /// Checks one file that stands for the whole crate.
    fn check_copy(&self, text: &str) -> Result<Vec<Complaint>, String>;
    /// Checks a crate of one file that uses it.
    fn check_user(&self, text: &str) -> Result<Vec<Complaint>, String>;
    /// Builds a program of one file that uses it. The outer error says why the crate is not to be run.
    fn link_user(&self, text: &str) -> Result<Result<PathBuf, Vec<Complaint>>, String>;
}

/// How the compiled crate is called in search of panics.
#[derive(Clone, Copy)]
pub struct Running {
    pub where_open: bool,
    /// To test the proofs, each public function is called in this many cases.
    pub everywhere: Option<u64>,
    /// It is run only where it can be kept from reaching outside its process.
    pub is_confined: bool,
}

/// One of rustc's errors.
pub struct Complaint {
    /// In the text, or past its end if it has no place there.
    pub offset: usize,
    pub message: String,
}

/// Hears what stage the work is at, and how many of its steps are done of how many.
pub type Progress<'a> = &'a (dyn Fn(&str, usize, usize) + Sync);

/// It needs a thread with a large stack.
pub fn scan(subject: &Subject, solvers: &Solvers, running: Running, progress: Progress) -> Result<Scanned, String> {
    progress("Reading", 0, 1);
    let world = subject.world();
    let Confirmed { mut program, made, objection } =
        subject.read(&world, reading::Use::Rust, &|program| roots::Roots::make(program, subject.is_library))?;
    // Only now, so that the checks of capacities keep Rust's limit.
    program.unit.has_real_lengths = true;
    let mut unseen = unseen::all(&program);
    let graph = risks::call_graph(&program, &unseen);
    promises::add(&mut program, &mut unseen, &graph);
    // Nothing checks a clause as the crate runs, so no other function's verdict may come to rest on one.
    let has_clauses = |def: &Rc<Def>| def.item.attrs.iter().any(|attribute| attribute.clause.is_some());
    let is_in_body =
        |check: &CheckInfo| matches!(check.kind, CheckKind::Invariant | CheckKind::Decreases) && !check.is_given;
    let mut checks = program.unit.functions.iter().flat_map(|function| &function.checks);
    if !checks.any(is_in_body) && !world.defs_of(OWN).iter().any(has_clauses) {
        stipula_driver::add_invariants(&mut program.unit, solvers);
    }
    counts::mark_remote(&mut program.unit, &made.all);
    let aids = verdicts::Aids { subject, solvers, running, progress, objection };
    verdicts::judge(&program, &made, (&unseen, &graph), aids)
}

struct Confirmed<'w, T> {
    program: Program<'w>,
    made: T,
    /// What rustc has against the reading as a whole.
    objection: Option<String>,
}

impl Subject<'_> {
    fn world(&self) -> World {
        let Package { cfg, folder, .. } = self.package.clone();
        let pointer_bits = stipula_ir::cfg_pointer_bits(&cfg).unwrap_or(usize::BITS);
        let world = World::new(Settings {
            pointer_bits,
            cfg,
            folder,
            packages: Some(self.packages.clone()),
            ..Settings::default()
        });
        world.add_package(self.package.clone(), true);
        world
    }

    fn read<'w, T>(
        &self,
        world: &'w World,
        used: reading::Use,
        extend: &dyn Fn(&mut Program<'w>) -> T,
    ) -> Result<Confirmed<'w, T>, String> {
        let mut gaps: Gaps = reading::first_gaps(world);
        let objection = confirm::confirm(world, self, &mut gaps)?;
        let (program, made) = reading::build(world, &mut gaps, used, extend)?;
        Ok(Confirmed { program, made, objection })
    }
}
