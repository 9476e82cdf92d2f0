//! Runs the passes on a unit whose imports are known, leaves its files, builds its C, and gives its items.

use crate::copies::Copies;
use crate::facts::Facts;
use crate::folders::{self, Places};
use crate::probe;
use crate::rustc::{self, Compilation};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io};
use stipula_driver::bridge::{self, Link};
use stipula_driver::discharge::solver::Solvers;
use stipula_driver::frontend::{self, Import, Input};
use stipula_driver::transpiler::machine::Machine;
use stipula_driver::transpiler::{self, build};
use stipula_driver::{Compiled, Environment, Options, announce, environment, files};
use stipula_ir::{Diagnostic, Pos, cfg_value};
use stipula_syntax::Token;

/// One unit on its way through the passes.
struct Build<'a> {
    facts: &'a Facts,
    environment: Environment,
    options: Options,
    /// Where its files are.
    folder: Option<PathBuf>,
    /// The name of its compiled C.
    library: Option<String>,
    diagnostics: Vec<Diagnostic>,
    /// The files that the result depends on.
    watched: Vec<PathBuf>,
}

pub fn build(facts: &Facts, unit: &Import, settings: frontend::Settings) -> Vec<Token> {
    announce::print(unit, &settings.imports, &Compilation::current().crates(&unit.cfg));
    let mut build = Build::new(facts, settings);
    let compiled = match Compilation::current().reads_only {
        true => stipula_driver::read(&unit.input, &build.options),
        false => build.prove_and_compile(&unit.input),
    };
    build.diagnostics.extend(compiled.diagnostics.into_iter().filter(is_news));
    let messages = bridge::diagnostics::render(&build.diagnostics, &compiled.unit, &compiled.expansion);
    let library = build.library.as_deref().map(bridge::library).unwrap_or_default();
    let notes = bridge::scope("NOTES", &unit.hash, &(messages + &build.dependencies(&unit.input) + &library));
    let copies = Copies {
        folder: build.folder.as_deref(),
        package: &build.options.frontend.folder,
        contents: &unit.input.links.files,
        sources: &compiled.unit.sources,
        stipula: &facts.stipula,
    };
    copies.include_all(compiled.expansion.tokens(&notes))
}

impl<'a> Build<'a> {
    fn new(facts: &'a Facts, settings: frontend::Settings) -> Build<'a> {
        let (compilation, mut diagnostics) = (Compilation::current(), Vec::new());
        let environment = Environment::read().unwrap_or_else(|problem| {
            diagnostics.push(Diagnostic::error("bad-variable", Pos::default(), problem));
            Environment::default()
        });
        let mut options =
            environment.options(settings.pointer_bits, compilation.debug, rustc::package_folder().as_deref());
        let is_set = |option: &str| settings.cfg.iter().any(|(name, _)| name == option);
        options.rust = bridge::Settings {
            stipula: facts.stipula.clone(),
            unwinds: cfg_value(&settings.cfg, "panic") == Some("unwind"),
            optimises: compilation.opt_level != "0" && !compilation.test && !environment.audit,
            checks_overflow: compilation.checks_overflow.unwrap_or(is_set("debug_assertions")),
            run: environment.run,
            needs_rust: is_set("miri") || compilation.counts_coverage,
            is_only_read: compilation.reads_only || is_set("clippy") && !compilation.links,
            marks_files: true,
        };
        options.emit.iter_mut().for_each(|emit| emit.hash = settings.hash.clone());
        (options.frontend, options.expands) =
            (frontend::Settings { level: environment.level.clone(), strict: environment.strict, ..settings }, true);
        // A file that does not exist cannot be watched, so `cargo stipula lock` touches the manifest for a first lock.
        let locks = options.lock.iter().flat_map(|lock| [lock.clone(), lock.with_file_name("Cargo.toml")]);
        let watched = locks.filter(|path| path.is_file()).take(1).collect();
        Build { facts, environment, options, folder: None, library: None, diagnostics, watched }
    }

    fn prove_and_compile(&mut self, input: &Input) -> Compiled {
        let links = Compilation::current().links && !self.options.frontend.cfg.iter().any(|(name, _)| name == "miri");
        let machine = links.then(|| probe::machine(&self.options.frontend.cfg)).transpose().unwrap_or_else(|problem| {
            self.diagnostics.push(Diagnostic::error("c-compiler", Pos::default(), probe::FAILED).note(problem));
            None
        });
        if let Some(emit) = &mut self.options.emit {
            emit.data_model = machine.as_ref().map(|machine| machine.data);
            emit.guards =
                self.options.rust.unwinds && cfg_value(&self.options.frontend.cfg, "target_env") == Some("msvc");
        }
        let places = folders::libraries().map(|libraries| Places::find(libraries, &self.facts.target));
        let (units, cache) = places.map(|places| (places.units, places.cache)).unzip();
        let solvers = Solvers::new(self.environment.solver_options(cache));
        let compiled = stipula_driver::compile(input, &self.options, &solvers);
        drop(solvers);

        let (pos, failed) = (compiled.unit.pos, compiled.has_errors());
        let out = self.environment.out.clone().or(units).filter(|_| !compiled.report.is_null());
        let folder = out.map(|out| folders::for_unit(&out, &compiled.unit.name));
        if let Some(Err(error)) = folder.as_ref().map(|folder| self.write_files(folder, &compiled)) {
            let warning = Diagnostic::warning("cannot-write", pos, error.to_string());
            self.diagnostics.push(warning.help("set STIPULA_OUT to a folder that can be written"));
        }
        self.folder = folder.clone();
        if let (Some(c), Some(machine), false) = (&compiled.c, machine, failed || compiled.link == Link::Nothing) {
            match self.library(c, machine, &folder.unwrap_or_default()) {
                Ok(name) => self.library = Some(name),
                Err(problem) => {
                    self.diagnostics.extend((compiled.link == Link::Needed).then(|| compiler_failure(pos, problem)))
                }
            }
        }
        compiled
    }

    fn write_files(&mut self, folder: &Path, compiled: &Compiled) -> io::Result<()> {
        // The claim comes first, as another configuration of the crate may be removing the folder.
        if Compilation::current().tracked {
            let claim = folders::claim(folder, &self.options.frontend.cfg);
            self.watched.push(claim.map_err(|error| files::cannot_write(folder, error))?);
        }
        files::write_unit(folder, compiled)
    }

    fn library(&self, c: &transpiler::Output, machine: Machine, sources: &Path) -> Result<String, String> {
        let libraries = folders::libraries().ok_or("rustc was not given the `-L` of `stipula`'s build script")?;
        let compilation = Compilation::current();
        let package = rustc::package_folder().or_else(|| env::current_dir().ok()).unwrap_or_default();
        let settings = build::Settings {
            target: self.facts.target.clone(),
            host: self.facts.host.clone(),
            machine,
            opt_level: compilation.opt_level.clone(),
            debug: compilation.debug,
            unwinds: self.options.rust.unwinds,
            package: compilation.remapped(&package),
            sources: compilation.remapped(sources),
            tracked: compilation.tracked,
        };
        build::library(c, &self.options.frontend.hash, &settings, libraries)
    }

    /// Has Cargo expand the unit again when one of its variables or files changes. The list is the same whether or not
    /// this run links, since a compiler cache learns it from one that does not.
    fn dependencies(&self, input: &Input) -> String {
        let own = environment::VARIABLES.into_iter().chain([announce::VARIABLE]).map(str::to_owned);
        let variables = own
            .chain(build::variables(&self.facts.target, &self.facts.host))
            .chain(input.links.variables.keys().cloned());
        let files =
            input.links.files.keys().map(|name| self.options.frontend.folder.join(name)).chain(self.watched.clone());
        let files = files.filter_map(|path| Some(format!("::core::include_bytes!({:?})", path.to_str()?)));
        variables.map(|name| reading(&name)).chain(files).map(|value| format!("let _ = {value};")).collect()
    }
}

/// An expression that makes rustc record a variable. A value may hold a path, which must not reach the crate's metadata,
/// so it is read as the message of an `env!` that does not fail.
fn reading(name: &str) -> String {
    const ALWAYS_SET: &str = "CARGO_CRATE_NAME";
    if env::var(name).is_ok() && env::var(ALWAYS_SET).is_ok() {
        format!("::core::env!({ALWAYS_SET:?}, ::core::env!({name:?}))")
    } else {
        format!("::core::option_env!({name:?})")
    }
}

/// One warning for a crate says that there is no solver.
fn is_news(diagnostic: &Diagnostic) -> bool {
    static WARNED: AtomicBool = AtomicBool::new(false);
    diagnostic.is_error() || diagnostic.code != "solver-missing" || !WARNED.swap(true, Ordering::Relaxed)
}

fn compiler_failure(pos: Pos, problem: String) -> Diagnostic {
    Diagnostic::error("c-compiler", pos, "the C of this unit could not be compiled")
        .note(problem)
        .help("a build needs a C99 compiler: install gcc or clang, or name one in CC, and check CFLAGS")
}
