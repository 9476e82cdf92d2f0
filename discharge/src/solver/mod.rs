//! The edge to Z3: finding it, its processes, and the cache of its answers.

mod cache;
#[cfg(feature = "linked-z3")]
pub mod linked;
mod locate;
mod process;
mod protocol;
mod system;

pub use cache::Cache;
pub use locate::{PINNED_VERSION, find_program, installed_path};
pub use protocol::{Outcome, Query, Reply};

use process::Fault;
use protocol::Solver;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use stipula_ir::Cause;

/// The cached answer to a question that overran its budget.
const KILLED: &str = "killed";

#[derive(Clone, Debug)]
pub struct SolverOptions {
    /// `false` turns tier 2 off.
    pub enabled: bool,
    /// `STIPULA_Z3`. Otherwise the one that `cargo stipula setup` installed, then `PATH`.
    pub program: Option<PathBuf>,
    pub budget_ms: u32,
    pub cache: Option<PathBuf>,
}

/// What the solver made of tier 1's claims.
#[derive(Debug, Default)]
pub struct CrossCheck {
    pub confirmed: usize,
    /// Why each of the others is not confirmed, and its script.
    pub doubted: Vec<(Cause, String)>,
}

/// The solver processes of one run, shared by its threads. Dropping it ends them.
pub struct Solvers {
    pub options: SolverOptions,
    /// Open obligations get no suggested `requires`. That changes no verdict, and saves much of the work.
    pub verdicts_only: bool,
    program: OnceLock<Option<PathBuf>>,
    version: OnceLock<Result<String, String>>,
    cache: Cache,
    idle: Mutex<Vec<Solver>>,
    cross_check: Option<Mutex<CrossCheck>>,
}

impl Solvers {
    /// Starts no process: that waits for the first question that the cache cannot answer.
    pub fn new(options: SolverOptions) -> Solvers {
        let cache = Cache::new(options.cache.clone());
        let (program, version, idle) = Default::default();
        Solvers { options, verdicts_only: false, program, version, cache, idle, cross_check: None }
    }

    /// Like [`Solvers::new`], but everything that tier 1 claims is put to the solver as well.
    pub fn cross_checking(options: SolverOptions) -> Solvers {
        Solvers { cross_check: Some(Mutex::default()), ..Solvers::new(options) }
    }

    /// What has been cross-checked since the last call.
    pub fn take_cross_check(&self) -> CrossCheck {
        self.cross_check.as_ref().map(|record| std::mem::take(&mut *lock(record))).unwrap_or_default()
    }

    pub(crate) fn is_cross_checking(&self) -> bool {
        self.cross_check.is_some()
    }

    pub(crate) fn record_cross_check(&self, doubt: Option<(Cause, String)>) {
        if let Some(mut record) = self.cross_check.as_ref().map(lock) {
            record.confirmed += usize::from(doubt.is_none());
            record.doubted.extend(doubt);
        }
    }

    pub fn cache(&self) -> &Cache {
        &self.cache
    }

    /// Starts a process in the background, unless this solver's version is remembered.
    pub fn warm_up(&self) {
        if self.availability().is_ok()
            && let Some(program) = self.program()
            && self.remembered_version(program).is_none()
        {
            lock(&self.idle).extend(Solver::start(program).ok());
        }
    }

    /// The solver that is used, and its version.
    pub fn identity(&self) -> Option<(PathBuf, String)> {
        let program = self.program()?;
        Some((program.to_owned(), self.version(program).ok()?.to_owned()))
    }

    /// Why no question can be asked, as far as that shows without starting the solver.
    pub fn availability(&self) -> Result<(), Cause> {
        match self.options.enabled {
            true => self.program().map(drop).ok_or(Cause::SolverMissing),
            false => Err(Cause::SolverOff),
        }
    }

    pub(crate) fn ask(&self, query: &Query) -> Result<Reply, Cause> {
        self.availability()?;
        let program = self.program().ok_or(Cause::SolverMissing)?;
        let script = query.script(self.options.budget_ms);
        let key = Cache::key(&["reply", self.version(program)?, &script, &query.wanted.join(" ")]);
        match self.cache.read(&key) {
            Some(record) if record == KILLED => return Err(Cause::OutOfBudget),
            Some(record) if let Some(reply) = Reply::from_record(&record, query.wanted.len()) => return Ok(reply),
            _ => {}
        }
        let limit = 2 * Duration::from_millis(self.options.budget_ms.into());
        let (reply, record) = match self.with_solver(program, |solver| solver.solve(&script, query.wanted, limit)) {
            Ok(reply) => (Ok(reply.clone()), reply.to_record()),
            Err(Fault::Killed) => (Err(Cause::OutOfBudget), KILLED.to_owned()),
            Err(Fault::Failed(reason)) => return Err(Cause::SolverFailed(reason)),
        };
        self.cache.write(&key, &record);
        reply
    }

    fn program(&self) -> Option<&Path> {
        self.program.get_or_init(|| find_program(self.options.program.as_deref())).as_deref()
    }

    /// A process that has been at fault is not used again.
    fn with_solver<T>(&self, program: &Path, job: impl FnOnce(&mut Solver) -> Result<T, Fault>) -> Result<T, Fault> {
        let idle = lock(&self.idle).pop();
        let mut solver = idle.map_or_else(|| Solver::start(program), Ok)?;
        let result = job(&mut solver)?;
        lock(&self.idle).push(solver);
        Ok(result)
    }

    /// A program that cannot tell its version is asked nothing else.
    fn version(&self, program: &Path) -> Result<&str, Cause> {
        let version = self.version.get_or_init(|| {
            if let Some(version) = self.remembered_version(program) {
                return Ok(version);
            }
            let version = self.with_solver(program, Solver::version);
            let version = version.map_err(Fault::into_reason)?;
            if let Some(key) = program_key(program) {
                self.cache.write(&key, &version);
                notes_beside(program).write(&key, &version);
            }
            Ok(version)
        });
        version.as_deref().map_err(|reason| Cause::SolverFailed(reason.clone()))
    }

    fn remembered_version(&self, program: &Path) -> Option<String> {
        let key = program_key(program).filter(|_| self.options.cache.is_some())?;
        self.cache.read(&key).or_else(|| notes_beside(program).read(&key))
    }
}

/// The installed solver's version is kept beside its folder too, so that a first build which asks nothing starts nothing.
/// Cargo watches the folder itself, and would build every unit again.
fn notes_beside(program: &Path) -> Cache {
    Cache::new(
        installed_path().filter(|path| path == program).and_then(|path| Some(path.parent()?.with_file_name("notes"))),
    )
}

/// Tells programs apart without running or reading them.
fn program_key(program: &Path) -> Option<String> {
    let (file, path) = (program.metadata().ok()?, program.canonicalize().ok()?);
    Some(Cache::key(&["version", &format!("{path:?} {} {:?}", file.len(), file.modified().ok()?)]))
}

/// What these locks guard is whole after any panic.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
