//! The work that the commands share: find the units, run the driver's passes on each, and gather what they say.

use crate::args::{Job, Proving, Style};
use crate::message::Message;
use crate::project::build::Invocation;
use crate::project::linking::Toolchain;
use crate::project::package::Workspace;
use crate::project::skeleton::{self, Skeleton};
use crate::project::{self, Project};
use crate::rustc::Rustc;
use crate::sources::{SourceFile, Sources};
use crate::target::Target;
use crate::{solver, terminal};
use anyhow::{Result, anyhow, ensure};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use stipula_discharge::solver::Solvers;
use stipula_driver::environment::CACHE_FOLDER;
use stipula_driver::{Compiled, Environment, Options, frontend, report, syntax};
use stipula_ir::{Edition, Pos, cfg_pointer_bits};

/// What a command needs of the analysis.
#[derive(Clone, Copy, Default)]
pub struct Needs {
    /// Use the solver only when told to.
    pub quick: bool,
    pub c: bool,
    pub style: Style,
    /// Bound the steps of every function.
    pub steps: bool,
    /// Take no verdict from a lock or the cache, and leave out the units of dependencies.
    pub afresh: bool,
    /// Take each crate as a unit, where the packages have none.
    pub whole_crates: bool,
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
    folders: BTreeMap<String, String>,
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
        let rustc = Rustc::start(&edition.0.to_string())?;
        let target_folder = project::file::target_folder();
        let mut analysis = Analysis::new(&job.proving, needs, target_folder.clone(), target_folder)?;
        analysis.solvers.warm_up();
        let target = analysis.choose_target(&job.proving)?;
        let (project, skeleton) = project::file::load(path, &target.cfg, edition)?;
        let units = analysis.open(project);
        let Some(skeleton) = skeleton.filter(|_| !analysis.has_errors()) else { return Ok(analysis) };
        let (jobs, name): (Vec<_>, _) = (
            units.iter().map(|unit| (unit.source.input.clone(), analysis.options(unit, needs))).collect(),
            analysis.name.clone(),
        );
        let errors = std::thread::scope(|scope| {
            let confirmed = scope.spawn(|| confirm(rustc, skeleton, &jobs, &name));
            analysis.prove(units, needs);
            confirmed.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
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
        let is_foreign = needs.whole_crates && !workspace.has_all_selected();
        let project = if is_foreign { Project::default() } else { workspace.load(&target, !needs.quiet)? };
        if needs.whole_crates && project.units.is_empty() && project.messages.is_empty() {
            analysis.take_crates(&workspace, &target, needs)?;
            return Ok(analysis);
        }
        let mut units = analysis.open(project);
        units.retain(|unit| !(needs.afresh && unit.dependency));
        analysis.prove(units, needs);
        Ok(analysis)
    }

    /// The libraries of packages that do not use Stipula.
    fn take_crates(&mut self, workspace: &Workspace, target: &Target, needs: Needs) -> Result<()> {
        let libraries: Vec<_> =
            workspace.crates(target, !self.quiet)?.into_iter().filter(Invocation::has_interface).collect();
        ensure!(!libraries.is_empty(), "there is no unit here, and no library to take as one");
        self.name = libraries.iter().map(Invocation::crate_name).collect::<Vec<_>>().join(", ");
        for invocation in &libraries {
            let toolchain = Toolchain::new(invocation, workspace, target)?;
            let read = stipula_scan::library(&toolchain.subject()?);
            let mut library =
                read.map_err(|problem| anyhow!("cannot compile `{}`: {problem}", invocation.crate_name()))?;
            let names = workspace.read_files(&library.files, &mut self.sources);
            library.unit.sources.iter_mut().zip(&names).for_each(|(source, name)| source.file = name.clone());
            let mut options = self.environment.options(library.unit.pointer_bits, false, None);
            self.set_style(&mut options, needs);
            let compiled = stipula_driver::finish(library.unit, &options, &self.solvers);
            let files: Vec<&str> = names.iter().map(String::as_str).collect();
            // A check that stays is as it is in Rust, and `scan` tells of those.
            let shown = library.left_out.iter().chain(compiled.diagnostics.iter().filter(|own| own.is_error()));
            self.messages.extend(shown.map(|diagnostic| Message::new(diagnostic, &files)));
            self.units.push(Analysed { unit: project::Unit::default(), compiled });
        }
        Ok(())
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
            folders: BTreeMap::new(),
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
        (self.packages, self.origin, self.folders) = (project.packages, project.origin, project.folders);
        if project.units.is_empty() && !self.has_errors() {
            let help = Some("put `#[stipula::contracts]` on an inline module or a function".to_owned());
            self.messages.push(Message { help, ..Message::error("no-units", format!("no units in `{}`", self.name)) });
        }
        if self.has_errors() { Vec::new() } else { project.units }
    }

    fn options(&self, unit: &project::Unit, needs: Needs) -> Options {
        let frontend::Import { hash, crate_hash, cfg, imports, .. } = unit.source.clone();
        let pointer_bits = needs.pointer_bits.or(cfg_pointer_bits(&cfg)).unwrap_or(usize::BITS);
        let mut options = self.environment.options(pointer_bits, false, unit.package.as_deref());
        let (folder, packages) = (unit.crates.current.folder.clone(), Some(Arc::new(unit.crates.clone()) as _));
        options.frontend = frontend::Settings { hash, crate_hash, cfg, imports, folder, packages, ..options.frontend };
        options.folders = self.folders.clone();
        if unit.dependency {
            (options.frontend.strict, options.frontend.level) = (false, None);
        }
        options.counts_steps = needs.steps;
        options.validate = cfg!(debug_assertions);
        options.emit = options.emit.filter(|_| needs.c);
        self.set_style(&mut options, needs);
        if let Some(emit) = &mut options.emit {
            emit.hash = unit.source.hash.clone();
        }
        options
    }

    fn set_style(&self, options: &mut Options, needs: Needs) {
        if let Some(emit) = &mut options.emit {
            emit.misra = needs.style.misra;
            emit.first_site = needs.style.numbered_traps.then(|| 1 + self.c().map(|c| c.sites.len()).sum::<usize>());
        }
    }

    /// With an error in the front end of one unit, only such errors are shown.
    fn prove(&mut self, units: Vec<project::Unit>, needs: Needs) {
        let (progress, mut is_refused) = (terminal::progress(units.len(), self.quiet), false);
        for unit in units {
            let (input, options) = (&unit.source.input, self.options(&unit, needs));
            let compiled = if is_refused {
                stipula_driver::read(input, &options)
            } else {
                stipula_driver::compile(input, &options, &self.solvers)
            };
            is_refused |= compiled.report.is_null();
            progress.set_message(compiled.unit.name.clone());
            self.units.push(Analysed { unit, compiled });
            progress.inc(1);
        }
        progress.finish_and_clear();
        let units = std::mem::take(&mut self.units);
        units.iter().filter(|it| !is_refused || it.compiled.report.is_null()).for_each(|it| self.add(it));
        self.units = if is_refused { Vec::new() } else { units };
    }

    /// Takes a unit's messages, and reads its files.
    fn add(&mut self, Analysed { unit, compiled }: &Analysed) {
        let files: Vec<&str> = compiled.unit.sources.iter().map(|source| source.file.as_str()).collect();
        for name in [&unit.source.input.file].into_iter().chain(unit.source.input.links.files.keys()) {
            let shown = frontend::names::joined(self.folders.get(&unit.source.hash).map_or("", String::as_str), name);
            if !self.sources.contains_key(&shown)
                && let Ok(source) = SourceFile::read(&unit.crates.current.folder.join(name))
            {
                self.sources.insert(shown, source);
            }
        }
        let shown = compiled.diagnostics.iter().filter(|diagnostic| diagnostic.is_error() || !unit.dependency);
        self.messages.extend(shown.map(|diagnostic| Message::new(diagnostic, &files)));
    }

    /// The C of each unit that has any.
    pub fn c(&self) -> impl Iterator<Item = &stipula_driver::transpiler::Output> {
        self.units.iter().filter_map(|unit| unit.compiled.c.as_ref())
    }

    pub fn has_errors(&self) -> bool {
        self.messages.iter().any(Message::is_error)
    }

    /// `discharge.json` for all the units.
    pub fn report(&self) -> Option<serde_json::Value> {
        (!self.units.is_empty()).then(|| report::merge(self.units.iter().map(|unit| unit.compiled.report.clone())))
    }
}

/// rustc's errors in the units of a file, with our reading written in. If we refuse one, it has nothing to add.
fn confirm(
    mut rustc: Rustc,
    mut skeleton: Skeleton,
    units: &[(frontend::Input, Options)],
    name: &str,
) -> Result<Vec<Message>> {
    let (mut files, mut expansions) = (vec![name.to_owned()], Vec::new());
    for (input, options) in units {
        let mut options = Options { expands: true, ..options.clone() };
        options.rust.stipula = syntax::lex(skeleton::SUPPORT, 0, Edition::default())
            .into_iter()
            .flatten()
            .map(|token| syntax::Token { pos: Pos::default(), ..token })
            .collect();
        let (read, first) = (stipula_driver::read(input, &options), files.len() as u32);
        if read.has_errors() {
            return Ok(Vec::new());
        }
        files.extend(read.unit.sources.iter().map(|source| source.file.clone()));
        expansions.push(
            read.expansion
                .whole()
                .into_iter()
                .map(|token| syntax::Token { pos: Pos { file: token.pos.file + first, ..token.pos }, ..token })
                .collect(),
        );
    }
    loop {
        rustc.ask(&skeleton.with(&expansions));
        let next = rustc.edition.clone();
        let errors = rustc.errors(&files.iter().map(String::as_str).collect::<Vec<_>>())?;
        let places = errors.iter().filter_map(|error| error.labels.first()).filter(|label| label.place.file == name);
        if places.filter(|label| skeleton.drop_item_at((label.place.line, label.place.column))).count() == 0 {
            return Ok(errors);
        }
        rustc = Rustc::start(&next)?;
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
