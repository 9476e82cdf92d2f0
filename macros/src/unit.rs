//! Runs the passes on a unit whose imports are known, leaves its files, builds its C, and gives its items.

use crate::facts::Facts;
use crate::folders::{self, Places};
use crate::probe;
use crate::rustc::{self, Compilation};
use proc_macro2::{Span, TokenStream};
use quote::quote;
use std::cell::LazyCell;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{env, io};
use stipula_bridge::link::Parcel;
use stipula_bridge::{Linkage, diagnostics};
use stipula_driver::discharge::solver::Solvers;
use stipula_driver::frontend::{self, Import, Input, SpanMap};
use stipula_driver::transpiler::machine::Machine;
use stipula_driver::transpiler::{self, build};
use stipula_driver::{Compiled, Environment, Options, announce, environment, files};
use stipula_ir::{Diagnostic, Pos, cfg_pointer_bits, cfg_value};

/// One unit on its way through the passes.
struct Build<'a> {
    facts: &'a Facts,
    environment: Environment,
    options: Options,
    linkage: Linkage,
    diagnostics: Vec<Diagnostic>,
    /// The files that the result depends on.
    watched: Vec<PathBuf>,
}

pub fn build(facts: &Facts, parcel: &Parcel, imports: Vec<Import>, is_module: bool) -> TokenStream {
    let mut build = Build::new(facts, parcel, imports, is_module);
    announce::print(&parcel.input, &build.options.frontend, &parcel.hash);
    let mut front = frontend::read(&parcel.input, &build.options.frontend);
    if !front.diagnostics.iter().any(Diagnostic::is_error) {
        front.diagnostics.extend(stipula_bridge::refusals(&front));
    }
    if !Compilation::current().reads_only {
        front = build.prove_and_compile(front, &parcel.input);
    }
    build.diagnostics.append(&mut front.diagnostics);

    let messages = diagnostics::render(&build.diagnostics, &front.unit, &parcel.input);
    let mut items = match build.diagnostics.iter().any(Diagnostic::is_error) {
        true => stipula_bridge::without_wrappers(front.rust),
        false => stipula_bridge::with_wrappers(front, &build.linkage),
    };
    if let ([syn::Item::Mod(module)], true) = (items.as_mut_slice(), is_module) {
        items = module.content.take().map(|(_, inner)| inner).unwrap_or_default();
    }
    let dependencies = build.dependencies();
    let notes = stipula_bridge::scope("NOTES", &parcel.hash, quote!(#messages #dependencies));
    quote!(#notes #(#items)*)
}

impl<'a> Build<'a> {
    fn new(facts: &'a Facts, parcel: &Parcel, imports: Vec<Import>, is_module: bool) -> Build<'a> {
        let hash = &parcel.hash;
        let paths = parcel.uses.iter().filter_map(|path| syn::parse_str(&path.join("::")).ok()).collect();
        let compilation = Compilation::current();
        let mut diagnostics = Vec::new();
        let environment = Environment::read().unwrap_or_else(|problem| {
            diagnostics.push(Diagnostic::error("bad-variable", Pos::default(), problem));
            Environment::default()
        });
        let pointer_bits = cfg_pointer_bits(&parcel.cfg).unwrap_or(usize::BITS);
        let mut options = environment.options(pointer_bits, compilation.debug, rustc::package_folder().as_deref());
        options.frontend.imports = imports;
        options.frontend.test = compilation.test;
        (options.frontend.cfg, options.frontend.edition) = (parcel.cfg.clone(), parcel.edition);
        options.emit.iter_mut().for_each(|emit| emit.hash = hash.to_owned());

        let (stipula, unwinds) = (facts.stipula.clone(), cfg_value(&parcel.cfg, "panic") == Some("unwind"));
        let linkage = Linkage {
            stipula,
            hash: hash.to_owned(),
            library: None,
            unwinds,
            allocates: false,
            traps: Vec::new(),
            is_module,
            imports: paths,
        };
        // A file that does not exist cannot be watched, so `cargo stipula lock` touches the manifest for a first lock.
        let locks = options.lock.iter().flat_map(|lock| [lock.clone(), lock.with_file_name("Cargo.toml")]);
        let watched = locks.filter(|path| path.is_file()).take(1).collect();
        Build { facts, environment, options, linkage, diagnostics, watched }
    }

    fn prove_and_compile(&mut self, front: frontend::Output, input: &Input) -> frontend::Output {
        let machine = Compilation::current()
            .links
            .then(|| probe::machine(&self.options.frontend.cfg))
            .transpose()
            .unwrap_or_else(|problem| {
                self.diagnostics.push(Diagnostic::error("c-compiler", front.unit.pos, probe::FAILED).note(problem));
                None
            });
        if let Some(emit) = &mut self.options.emit {
            emit.data_model = machine.as_ref().map(|machine| machine.data);
            emit.guards = self.linkage.unwinds && cfg_value(&self.options.frontend.cfg, "target_env") == Some("msvc");
        }
        let places = folders::libraries().map(|libraries| Places::find(libraries, &self.facts.target));
        let (units, cache) = places.map(|places| (places.units, places.cache)).unzip();
        let solvers = Solvers::new(self.environment.solver_options(cache));
        let compiled = stipula_driver::finish(front, &self.options, &solvers);
        drop(solvers);

        let (pos, failed) = (compiled.front.unit.pos, compiled.has_errors());
        let out = self.environment.out.clone().or(units);
        let folder = out.map(|out| folders::for_unit(&out, &compiled.front.unit.name));
        if let Some(Err(error)) = folder.as_ref().map(|folder| self.write_files(folder, &compiled)) {
            let warning = Diagnostic::warning("cannot-write", pos, error.to_string());
            self.diagnostics.push(warning.help("set STIPULA_OUT to a folder that can be written"));
        }
        self.diagnostics.extend(compiled.diagnostics.into_iter().filter(is_news));

        let Some(c) = compiled.c.filter(|_| !failed) else { return compiled.front };
        self.linkage.allocates = c.allocates;
        if let Some(machine) = machine {
            self.linkage.traps = placed(&c.traps, input);
            match self.library(&c, machine, &folder.unwrap_or_default()) {
                Ok(name) => self.linkage.library = Some(name),
                Err(problem) => self.diagnostics.push(compiler_failure(pos, problem)),
            }
        }
        compiled.front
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
            unwinds: self.linkage.unwinds,
            package: compilation.remapped(&package),
            sources: compilation.remapped(sources),
            tracked: compilation.tracked,
        };
        build::library(c, &self.linkage.hash, &settings, libraries)
    }

    /// Has Cargo expand the unit again when one of its variables or files changes. The list is the same whether or not
    /// this run links, since a compiler cache learns it from one that does not.
    fn dependencies(&self) -> TokenStream {
        let own = environment::VARIABLES.into_iter().chain([announce::VARIABLE]).map(str::to_owned);
        let variables = own.chain(build::variables(&self.facts.target, &self.facts.host)).map(|name| reading(&name));
        let watched = self.watched.iter().filter_map(|path| path.to_str());
        quote! {
            #(let _ = #variables;)*
            #(let _ = ::core::include_bytes!(#watched);)*
        }
    }
}

/// The traps that stand among the unit's own tokens, each with the first of its tokens.
fn placed(traps: &[(String, Pos)], input: &Input) -> Vec<(String, Span)> {
    let spans = LazyCell::new(|| SpanMap::new(input));
    traps.iter().filter_map(|(message, pos)| Some((message.clone(), spans.find(*pos)?.0))).collect()
}

/// An expression that makes rustc record a variable. A value may hold a path, which must not reach the crate's metadata,
/// so it is read as the message of an `env!` that does not fail.
fn reading(name: &str) -> TokenStream {
    const ALWAYS_SET: &str = "CARGO_CRATE_NAME";
    if env::var(name).is_ok() && env::var(ALWAYS_SET).is_ok() {
        quote!(::core::env!(#ALWAYS_SET, ::core::env!(#name)))
    } else {
        quote!(::core::option_env!(#name))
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
