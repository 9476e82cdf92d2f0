//! The work that the commands share: find the units, run the driver's passes on each, and gather what they say.

use crate::args::{Job, Proving};
use crate::message::Message;
use crate::project::package::Workspace;
use crate::project::{self, Project};
use crate::rustc::Rustc;
use crate::sources::Sources;
use crate::target::Target;
use crate::{solver, terminal};
use anyhow::{Result, anyhow};
use std::path::{Path, PathBuf};
use stipula_discharge::solver::Solvers;
use stipula_driver::environment::CACHE_FOLDER;
use stipula_driver::{Compiled, Environment, Options, frontend, report};
use stipula_ir::{Diagnostic, Edition, cfg_pointer_bits};

/// What a command needs of the analysis.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// Use the solver only when told to.
    pub quick: bool,
    pub c: bool,
    /// Take no verdict from a lock or the cache, and leave out the units of dependencies.
    pub afresh: bool,
    /// Say nothing while working.
    pub quiet: bool,
    /// Prove for this pointer width, whatever the target.
    pub pointer_bits: Option<u32>,
}

pub struct Analysis {
    /// The file, or the packages.
    pub name: String,
    /// The folder of each package that was asked for.
    pub packages: Vec<PathBuf>,
    /// The file, or the workspace's manifest.
    pub origin: PathBuf,
    /// Empty after an error in types or borrows, since no verdict means anything then.
    pub units: Vec<Analysed>,
    pub messages: Vec<Message>,
    pub sources: Sources,
    pub environment: Environment,
    /// Cargo's, where there is one.
    pub target_folder: Option<PathBuf>,
    /// The target's triple, unless it is this machine by default.
    pub target: Option<String>,
    pub solvers: Solvers,
    quiet: bool,
}

pub struct Analysed {
    pub unit: project::Unit,
    pub compiled: Compiled,
}

impl Analysis {
    pub fn run(job: &Job, needs: Needs) -> Result<Analysis> {
        match &job.file {
            Some(path) => Analysis::of_file(path, job, needs),
            None => Analysis::of_packages(job, needs),
        }
    }

    /// rustc and the solver start first, and work while this process does.
    fn of_file(path: &Path, job: &Job, needs: Needs) -> Result<Analysis> {
        let edition = job.edition.as_deref().and_then(Edition::parse).unwrap_or_default();
        let mut rustc = Rustc::start(&edition.0.to_string())?;
        let target_folder = project::file::target_folder();
        let mut analysis = Analysis::new(&job.proving, needs, target_folder.clone(), target_folder)?;
        analysis.solvers.warm_up();
        let target = analysis.choose_target(&job.proving)?;
        let (project, layout) = project::file::load(path, &target.cfg, edition)?;
        let units = analysis.open(project);
        let (options, fronts) = analysis.read(&units, needs);
        let Some(layout) = layout.filter(|_| !analysis.has_errors()) else { return Ok(analysis) };
        rustc.ask(layout.crate_of(&fronts));
        analysis.prove(units, &options, fronts);
        let errors = rustc.errors(&analysis.name)?;
        if !errors.is_empty() {
            (analysis.units, analysis.messages) = (Vec::new(), errors);
        }
        Ok(analysis)
    }

    fn of_packages(job: &Job, needs: Needs) -> Result<Analysis> {
        let workspace = Workspace::find(&job.packages)?;
        let mut analysis =
            Analysis::new(&job.proving, needs, Some(workspace.target_folder()), Some(workspace.build_folder()))?;
        let target = analysis.choose_target(&job.proving)?;
        let mut units = analysis.open(workspace.load(&target, !needs.quiet)?);
        units.retain(|unit| !(needs.afresh && unit.dependency));
        let (options, fronts) = analysis.read(&units, needs);
        if !analysis.has_errors() {
            analysis.prove(units, &options, fronts);
        }
        Ok(analysis)
    }

    fn new(
        flags: &Proving,
        needs: Needs,
        target_folder: Option<PathBuf>,
        build_folder: Option<PathBuf>,
    ) -> Result<Analysis> {
        let environment = settings(flags, needs)?;
        let cache = build_folder.filter(|_| !needs.afresh).map(|folder| folder.join(CACHE_FOLDER));
        let solvers = Solvers::new(solver::options(&environment, cache));
        let (name, packages, origin, units, messages, sources) = Default::default();
        Ok(Analysis {
            name,
            packages,
            origin,
            units,
            messages,
            sources,
            environment,
            target_folder,
            target: None,
            solvers,
            quiet: needs.quiet,
        })
    }

    fn choose_target(&mut self, flags: &Proving) -> Result<Target> {
        let target = Target::find(flags.target.as_deref())?;
        self.target = target.triple.clone();
        Ok(target)
    }

    fn open(&mut self, project: Project) -> Vec<project::Unit> {
        (self.name, self.sources, self.messages) = (project.name, project.sources, project.messages);
        (self.packages, self.origin) = (project.packages, project.origin);
        if project.units.is_empty() && !self.has_errors() {
            let help = Some("put `#[stipula::contracts]` on an inline module or a function".to_owned());
            self.messages.push(Message { help, ..Message::error("no-units", format!("no units in `{}`", self.name)) });
        }
        if self.has_errors() { Vec::new() } else { project.units }
    }

    /// Runs the front end on every unit, so that all their errors come at once.
    fn read(&mut self, units: &[project::Unit], needs: Needs) -> (Vec<Options>, Vec<frontend::Output>) {
        let read = |unit: &project::Unit| {
            let options = self.options(unit, needs);
            let mut front = frontend::read(&unit.input, &options.frontend);
            if !front.diagnostics.iter().any(Diagnostic::is_error) {
                front.diagnostics.extend(stipula_bridge::refusals(&front));
            }
            self.add(&std::mem::take(&mut front.diagnostics), unit, &front);
            (options, front)
        };
        units.iter().map(read).unzip()
    }

    fn options(&self, unit: &project::Unit, needs: Needs) -> Options {
        let pointer_bits = needs.pointer_bits.or(cfg_pointer_bits(&unit.cfg)).unwrap_or(usize::BITS);
        let mut options = self.environment.options(pointer_bits, false, unit.package.as_deref());
        (options.frontend.cfg, options.frontend.edition) = (unit.cfg.clone(), unit.edition);
        options.frontend.imports = unit.imports.clone();
        if unit.dependency {
            (options.frontend.strict, options.frontend.level) = (false, None);
        }
        options.validate = cfg!(debug_assertions);
        options.emit = options.emit.filter(|_| needs.c);
        if let Some(emit) = &mut options.emit {
            emit.hash = unit.hash.clone();
        }
        options
    }

    fn prove(&mut self, units: Vec<project::Unit>, options: &[Options], fronts: Vec<frontend::Output>) {
        let progress = terminal::progress(units.len(), self.quiet);
        for ((unit, options), front) in units.into_iter().zip(options).zip(fronts) {
            progress.set_message(front.unit.name.clone());
            let compiled = stipula_driver::finish(front, options, &self.solvers);
            self.add(&compiled.diagnostics, &unit, &compiled.front);
            self.units.push(Analysed { unit, compiled });
            progress.inc(1);
        }
        progress.finish_and_clear();
        if self.units.iter().any(|unit| unit.compiled.report.is_null()) {
            self.units.clear();
        }
    }

    fn add(&mut self, diagnostics: &[Diagnostic], unit: &project::Unit, front: &frontend::Output) {
        let imported = front.unit.sources.iter().skip(1).map(|source| source.file.as_str());
        let files: Vec<&str> = [unit.input.file.as_str()].into_iter().chain(imported).collect();
        let shown = diagnostics.iter().filter(|diagnostic| diagnostic.is_error() || !unit.dependency);
        self.messages.extend(shown.map(|diagnostic| Message::new(diagnostic, &files)));
    }

    pub fn has_errors(&self) -> bool {
        self.messages.iter().any(Message::is_error)
    }

    /// `discharge.json` for all the units.
    pub fn report(&self) -> Option<serde_json::Value> {
        (!self.units.is_empty()).then(|| report::merge(self.units.iter().map(|unit| unit.compiled.report.clone())))
    }
}

/// The variables, with the flags over them.
fn settings(flags: &Proving, needs: Needs) -> Result<Environment> {
    let variables = Environment::read().map_err(|problem| anyhow!(problem))?;
    let strict = flags.strict || variables.strict;
    let flag = (flags.prove || flags.no_prove).then_some(flags.prove);
    Ok(Environment {
        prove: Some(flag.or(variables.prove).unwrap_or(strict || !needs.quick)),
        budget_ms: flags.prove_budget.or(variables.budget_ms),
        level: flags.level.clone().or(variables.level),
        strict,
        cache: variables.cache.filter(|_| !needs.afresh),
        ignore_locks: variables.ignore_locks || needs.afresh,
        ..variables
    })
}
