//! Runs the passes on a unit whose imports are known, leaves its files, builds its C, and gives its items.

use crate::facts::Facts;
use crate::folders;
use crate::rustc::{self, Compilation};
use proc_macro2::TokenStream;
use quote::quote;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use stipula_bridge::link::Parcel;
use stipula_bridge::{Linkage, diagnostics};
use stipula_driver::discharge::solver::Solvers;
use stipula_driver::frontend::{self, Import};
use stipula_driver::transpiler::build;
use stipula_driver::{Environment, Options, announce, environment, files};
use stipula_ir::{Diagnostic, Pos};

/// One unit on its way through the passes.
struct Build<'a> {
    facts: &'a Facts,
    environment: Environment,
    options: Options,
    linkage: Linkage,
    diagnostics: Vec<Diagnostic>,
    /// The variables that the result depends on.
    variables: Vec<String>,
    /// The files that it depends on.
    watched: Vec<PathBuf>,
}

pub fn build(facts: &Facts, parcel: &Parcel, imports: Vec<Import>, is_module: bool) -> TokenStream {
    let mut build = Build::new(facts, parcel, imports, is_module);
    announce::print(&parcel.input, &build.options.frontend, &parcel.hash);
    let mut front = frontend::read(&parcel.input, &build.options.frontend);
    if !front.diagnostics.iter().any(Diagnostic::is_error) {
        front.diagnostics.extend(stipula_bridge::refusals(&front));
    }
    if !Compilation::current().editor {
        front = build.prove_and_compile(front);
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
        let mut options =
            environment.options(facts.pointer_bits, compilation.debug, rustc::package_folder().as_deref());
        options.frontend.imports = imports;
        options.frontend.test = compilation.test;
        options.emit.iter_mut().for_each(|emit| emit.hash = hash.to_owned());

        let (stipula, unwinds) = (facts.stipula.clone(), facts.unwinds && !compilation.aborts);
        let linkage = Linkage {
            stipula,
            hash: hash.to_owned(),
            library: None,
            unwinds,
            allocates: false,
            is_module,
            imports: paths,
        };
        let variables =
            environment::VARIABLES.iter().chain([&announce::VARIABLE]).map(|name| name.to_string()).collect();
        // A file that does not exist cannot be watched, so `cargo stipula lock` touches the manifest for a first lock.
        let locks = options.lock.iter().flat_map(|lock| [lock.clone(), lock.with_file_name("Cargo.toml")]);
        let watched = locks.filter(|path| path.is_file()).take(1).collect();
        Build { facts, environment, options, linkage, diagnostics, variables, watched }
    }

    fn prove_and_compile(&mut self, front: frontend::Output) -> frontend::Output {
        let solvers = Solvers::new(self.environment.solver_options(Some(self.facts.cache_folder())));
        let compiled = stipula_driver::finish(front, &self.options, &solvers);
        drop(solvers);

        let out = self.environment.out.clone().unwrap_or_else(|| self.facts.profile_folder().join("stipula"));
        let (pos, failed) = (compiled.front.unit.pos, compiled.has_errors());
        let folder = folders::for_unit(&out, &compiled.front.unit.name);
        match files::write_unit(&folder, &compiled).and_then(|()| folders::mark(&folder)) {
            Ok(mark) => self.watched.push(mark),
            Err(error) => {
                let warning = Diagnostic::warning("cannot-write", pos, error.to_string());
                self.diagnostics.push(warning.help("set STIPULA_OUT to a folder that can be written"));
            }
        }
        self.diagnostics.extend(compiled.diagnostics.into_iter().filter(is_news));

        let Some(c) = compiled.c.filter(|_| !failed) else { return compiled.front };
        self.linkage.allocates = c.allocates;
        if Compilation::current().links {
            let settings = self.c_settings(folder);
            self.variables.extend(settings.variables());
            match build::library(&c, &self.linkage.hash, &settings, &self.facts.libraries) {
                Ok(name) => self.linkage.library = Some(name),
                Err(problem) => self.diagnostics.push(compiler_failure(pos, problem)),
            }
        }
        compiled.front
    }

    fn c_settings(&self, sources: PathBuf) -> build::Settings {
        let Compilation { opt_level, debug, .. } = Compilation::current();
        build::Settings {
            target: self.facts.target.clone(),
            host: self.facts.host.clone(),
            opt_level: opt_level.clone(),
            debug: *debug,
            unwinds: self.linkage.unwinds,
            package: rustc::package_folder(),
            sources,
        }
    }

    /// Has Cargo expand the unit again when one of its variables or files changes.
    fn dependencies(&self) -> TokenStream {
        let (watched, variables) = (self.watched.iter().filter_map(|path| path.to_str()), &self.variables);
        quote! {
            #(let _ = ::core::option_env!(#variables);)*
            #(let _ = ::core::include_bytes!(#watched);)*
        }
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
