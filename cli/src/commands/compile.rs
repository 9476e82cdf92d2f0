//! `cargo stipula compile`: the C of all the units in one folder, where it builds by itself as one library.

use super::check::conclude;
use crate::analysis::{Analysis, Needs};
use crate::args::Compile;
use crate::message::{Label, Message};
use crate::sources::Place;
use crate::{Passed, terminal};
use anyhow::Result;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use stipula_driver::transpiler::abi;
use stipula_driver::{files, report};
use stipula_ir::{Access, Body, Diagnostic, FnId, Function, Ty, Unit};

/// The message of each numbered check.
pub const SITES_FILE: &str = "traps.tsv";

pub fn run(args: &Compile) -> Result<Passed> {
    let mut analysis =
        Analysis::run(&args.job, Needs { c: true, style: args.style, whole_crates: true, ..args.output.needs() })?;
    analysis.messages.extend(name_clashes(&analysis));
    let units = || analysis.units.iter().map(|unit| &unit.compiled.unit);
    let mut messages: Vec<Message> = units().flat_map(unexported).collect();
    let entries = || units().flat_map(|unit| &unit.functions).filter(|function| function.access == Access::Entry);
    // Generic code may well be meant for Rust alone, beside types and constants for C.
    let is_generic = |function: &Function| function.path.iter().any(|segment| !segment.args.is_empty());
    if !entries().any(Function::is_emitted) && !entries().all(is_generic) {
        messages
            .push(Message::error("not-exported", "no public function has C, so the library would be empty".to_owned()));
    }
    analysis.messages.extend(messages);
    let folder = args.out.clone().unwrap_or_else(|| default_folder(&analysis));
    if !analysis.has_errors() {
        write_library(&analysis, &folder)?;
    }
    let passed = conclude(&analysis, &args.output)?;
    if passed && !args.output.is_quiet() {
        let stems = analysis.units.iter().filter_map(|unit| Some(format!("{}.c", unit.compiled.c.as_ref()?.stem)));
        terminal::status("Wrote", format_args!("{} to {}", stems.collect::<Vec<_>>().join(", "), folder.display()));
    }
    Ok(passed)
}

fn default_folder(analysis: &Analysis) -> PathBuf {
    let in_target = || Some(analysis.target_folder.as_ref()?.join("stipula/c"));
    analysis.environment.out.clone().or_else(in_target).unwrap_or_else(|| "stipula-out".into())
}

/// The report comes last, so that it never speaks of C that is not there.
pub fn write_library(analysis: &Analysis, folder: &Path) -> Result<()> {
    for c in analysis.c() {
        files::write_c(folder, c)?;
    }
    let sites: BTreeMap<_, _> = analysis.c().flat_map(|c| &c.sites).map(|(message, site)| (site, message)).collect();
    if !sites.is_empty() {
        let line = |(site, message): (&usize, &String)| format!("{site}\t{}\n", message.replace(char::is_control, " "));
        files::write_if_changed(&folder.join(SITES_FILE), sites.into_iter().map(line).collect::<String>().as_bytes())?;
    }
    if let Some(report) = analysis.report() {
        files::write_if_changed(&folder.join(files::REPORT_FILE), report::text(&report).as_bytes())?;
    }
    Ok(())
}

/// Units whose files would replace each other's, on a file system that ignores case too.
pub fn name_clashes(analysis: &Analysis) -> Vec<Message> {
    let mut places = BTreeMap::new();
    let mut clashes = Vec::new();
    for unit in &analysis.units {
        let Some(c) = &unit.compiled.c else { continue };
        let place = Place::new(&unit.compiled.unit.sources[0].file, unit.compiled.unit.pos);
        if let Some(other) = places.insert(c.stem.to_lowercase(), place.clone()) {
            clashes.push(Message {
                labels: vec![Label { place, text: None }, Label { place: other, text: Some("the other unit".into()) }],
                help: Some("C has one namespace: rename a unit, or choose one crate with `--lib` or `--bin`".into()),
                ..Message::error("same-c-name", format!("two units would both be `{}.c`", c.stem))
            });
        }
    }
    clashes
}

/// A warning for each public function that the C lacks, with the nearest reason.
fn unexported(unit: &Unit) -> Vec<Message> {
    let (graph, files) = (unit.reference_graph(), unit.sources.iter().map(|source| &*source.file).collect::<Vec<_>>());
    let cause = |id: FnId| {
        let (function, name) = (&unit.functions[id.0], unit.function_name(id));
        let types = abi::reachable(unit, function.vars.iter().map(|var| &var.ty));
        match types.into_iter().find(|ty| matches!(ty, Ty::Opaque(_) | Ty::GenericArray(..))) {
            Some(ty) => Some(format!("`{name}` has a `{}`, which has no form in C", unit.type_name(ty))),
            None => {
                matches!(function.body, Body::Opaque(_)).then(|| format!("`{name}` is Rust that the C cannot call"))
            }
        }
    };
    let has_c =
        |id: FnId| unit.functions.iter().any(|other| other.pos == unit.functions[id.0].pos && other.is_emitted());
    let warning = |id: FnId| {
        let (reached, message) = (graph.reached_from([id]), format!("the C has no `{}`", unit.function_name(id)));
        let others =
            unit.function_ids().filter(|other| reached[other.0].is_some() && !unit.functions[other.0].is_emitted());
        let warning = Diagnostic::warning("not-exported", unit.functions[id.0].pos, message).help(
            "list types for a generic function in `#[instances(..)]`, and give a `#[plain]` one a signature that C has",
        );
        Message::new(
            &[id].into_iter().chain(others).find_map(cause).into_iter().fold(warning, Diagnostic::note),
            &files,
        )
    };
    unit.function_ids().filter(|id| unit.functions[id.0].access == Access::Entry && !has_c(*id)).map(warning).collect()
}
