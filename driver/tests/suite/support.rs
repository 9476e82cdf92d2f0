//! Compiles a source text as a build would, and compares its diagnostics with the marks in it.

use serde_json::Value;
use std::path::Path;
use stipula_driver::discharge::solver::Solvers;
use stipula_driver::ir::{Diagnostic, FnId, Unit};
use stipula_driver::{Compiled, Environment, Options, frontend};

/// Z3 as a build finds it, and no cache. A test that needs it fails without it.
pub fn with_solver() -> Environment {
    let environment = Environment { z3: Environment::read().unwrap().z3, ..Environment::default() };
    let solvers = Solvers::new(environment.solver_options(None));
    assert!(solvers.availability().is_ok(), "these tests need Z3: run `cargo stipula setup`");
    environment
}

pub fn solver_off() -> Environment {
    Environment { prove: Some(false), ..Environment::default() }
}

pub fn solver_missing() -> Environment {
    Environment { z3: Some("no-such-folder/z3".into()), ..Environment::default() }
}

pub fn options(environment: &Environment, package: Option<&Path>) -> Options {
    Options { validate: true, ..environment.options(64, false, package) }
}

/// The items as a unit `m`, on their own lines. They may begin with `#![contracts(..)]`.
pub fn unit_of(items: &str) -> String {
    match items.trim_start().strip_prefix("#![contracts").and_then(|rest| rest.split_once(']')) {
        Some((options, _)) => {
            let items = items.replacen(&format!("#![contracts{options}]"), "", 1);
            format!("#[stipula::contracts{options}] pub mod m {{{items}\n}}")
        }
        None => format!("#[stipula::contracts] pub mod m {{{items}\n}}"),
    }
}

pub fn inputs(source: &str) -> Vec<frontend::Input> {
    frontend::units_in(source, "src/lib.rs", Default::default()).unwrap()
}

pub fn import(name: &str, source: &str, imports: Vec<frontend::Import>) -> frontend::Import {
    frontend::Import {
        path: vec!["crate".into(), name.into()],
        input: inputs(source).remove(0),
        hash: name.into(),
        imports,
        ..Default::default()
    }
}

pub fn compile_with(items: &str, environment: &Environment, options: &Options) -> Compiled {
    stipula_driver::compile(&inputs(&unit_of(items))[0], options, &Solvers::new(environment.solver_options(None)))
}

pub fn compile(items: &str, environment: &Environment) -> Compiled {
    compile_with(items, environment, &options(environment, None))
}

/// The IR alone, of items that have no error.
#[track_caller]
pub fn lower(items: &str) -> Unit {
    let front = frontend::read(&inputs(&unit_of(items))[0], &options(&solver_off(), None).frontend);
    assert_eq!(describe_all(&front.diagnostics), "");
    assert_eq!(front.unit.validate(), Vec::<String>::new());
    front.unit
}

#[track_caller]
pub fn function(unit: &Unit, name: &str) -> FnId {
    unit.function_ids().find(|id| unit.function_name(*id) == format!("m::{name}")).expect(name)
}

/// All of a diagnostic on one line. A label stands after the source that it points at.
fn describe(diagnostic: &Diagnostic) -> String {
    let severity = if diagnostic.is_error() { "error" } else { "warning" };
    let labels = diagnostic.labels.iter().map(|(pos, text)| format!("line {}: {text}", pos.line));
    let parts: Vec<_> = labels.chain(diagnostic.notes.iter().chain(&diagnostic.help).cloned()).collect();
    format!("{severity}[{}]: {} | {}", diagnostic.code, diagnostic.message, parts.join(" | "))
}

pub fn describe_all(diagnostics: &[Diagnostic]) -> String {
    diagnostics.iter().map(|it| format!("{}: {}\n", it.pos.line, describe(it))).collect()
}

/// Each `//~ text` stands for one diagnostic on its line that holds the text, where ` ... ` stands for anything.
/// There must be no others, but for warnings of a panic, which `advice` tests.
#[track_caller]
pub fn assert_marks(items: &str, compiled: &Compiled) {
    let marks = (1..).zip(items.lines()).flat_map(|(line, text)| text.split("//~ ").skip(1).map(move |it| (line, it)));
    let mut left: Vec<_> = compiled.diagnostics.iter().map(|it| (it.pos.line, describe(it))).collect();
    let all = describe_all(&compiled.diagnostics);
    for (line, mark) in marks {
        let holds = |text: &str| {
            mark.trim().split(" ... ").try_fold(text, |rest, part| Some(rest.split_once(part)?.1)).is_some()
        };
        let found = left.iter().position(|(at, text)| *at == line && holds(text));
        left.remove(found.unwrap_or_else(|| panic!("line {line} lacks `{mark}`; there are:\n{all}")));
    }
    left.retain(|(_, text)| !text.contains("a `# Panics` section"));
    assert!(left.is_empty(), "not marked: {left:#?}");
}

#[track_caller]
pub fn check_in(environment: &Environment, items: &str) -> Compiled {
    let compiled = compile(items, environment);
    assert_marks(items, &compiled);
    compiled
}

#[track_caller]
pub fn check(items: &str) -> Compiled {
    check_in(&with_solver(), items)
}

/// The report's first obligation of this function and kind.
#[track_caller]
pub fn obligation<'a>(compiled: &'a Compiled, function: &str, clause: &str) -> &'a Value {
    let mut all = compiled.report["obligations"].as_array().expect("there is no report").iter();
    all.find(|entry| entry["function"] == format!("m::{function}") && entry["clause"] == clause).expect(clause)
}

/// Only the solver proves its `ensures`.
pub const NEEDS_SOLVER: &str = "
    #[ensures(result == a.wrapping_add(b))]
    pub fn add(a: u8, b: u8) -> u8 { (a ^ b).wrapping_add((a & b) << 1) }";
