//! `--evidence`: one folder with all that a reviewer needs, and no claim beyond what was checked.

use super::{Function, Obligation, Report};
use crate::analysis::Analysis;
use crate::commands::{compile, setup};
use crate::rustc;
use anyhow::{Context, Result};
use askama::Template;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use stipula_driver::digest::sha256;
use stipula_driver::{files, transpiler};

/// Rule 4 asks that a function fit on a page.
const PAGE_LINES: u32 = 60;

const UNDECIDED_RULES: [(u32, &str); 6] = [
    (5, "two assertions for each function"),
    (6, "data in the smallest scope"),
    (7, "return values and parameters are checked"),
    (8, "little use of the preprocessor"),
    (9, "one level of dereferencing"),
    (10, "no warning from compilers and analysers"),
];

/// The content of `evidence.json`, and with the report, of `evidence.md`.
#[derive(Serialize, Template)]
#[template(path = "evidence.md", escape = "none")]
struct Evidence<'a> {
    name: &'a str,
    tool: &'static str,
    rustc: String,
    target: String,
    /// SHA-256, by path in the folder.
    files: BTreeMap<String, String>,
    power_of_ten: Vec<Rules<'a>>,
    not_checked: Vec<String>,
    #[serde(skip)]
    report: &'a Report,
}

/// Each is `holds`, or starts with `broken`, `not proven` or `not checked`.
#[derive(Serialize)]
struct Rules<'a> {
    function: &'a str,
    no_recursion: String,
    bounded_loops: String,
    no_allocation: String,
    length: String,
    no_function_pointers: String,
}

pub fn write(analysis: &Analysis, report: &Report, folder: &Path) -> Result<()> {
    let ask_rustc = |flag| setup::first_line(rustc::command().arg(flag)).context("cannot run `rustc`");
    let hash = |name: String| Ok((name.clone(), sha256(&std::fs::read(folder.join(name))?)));
    let evidence = Evidence {
        name: &analysis.name,
        tool: env!("CARGO_PKG_VERSION"),
        rustc: ask_rustc("--version")?,
        target: analysis.target.clone().map_or_else(|| ask_rustc("--print=host-tuple"), Ok)?,
        files: write_subjects(analysis, folder)?.into_iter().map(hash).collect::<Result<_>>()?,
        power_of_ten: report.functions.iter().filter(|function| function.kind == "code").map(rules).collect(),
        not_checked: UNDECIDED_RULES.iter().map(|(number, rule)| format!("Rule {number}: {rule}")).collect(),
        report,
    };
    let mut sums = evidence.files.clone();
    for (name, text) in
        [("evidence.md", evidence.render()?), ("evidence.json", serde_json::to_string_pretty(&evidence)?)]
    {
        let text = text + "\n";
        files::write_if_changed(&folder.join(name), text.as_bytes())?;
        sums.insert(name.to_owned(), sha256(text.as_bytes()));
    }
    let sums: String = sums.iter().map(|(name, hash)| format!("{hash}  {name}\n")).collect();
    Ok(files::write_if_changed(&folder.join("SHA256SUMS"), sums.as_bytes())?)
}

/// Writes the source, the C and the report, and returns their paths in the folder.
fn write_subjects(analysis: &Analysis, folder: &Path) -> Result<BTreeSet<String>> {
    compile::write_library(analysis, &folder.join("c"))?;
    let stems = analysis.units.iter().filter_map(|unit| Some(&unit.compiled.c.as_ref()?.stem));
    let shared = transpiler::runtime_files().iter().map(|(name, _)| *name).chain([files::REPORT_FILE]);
    let mut names: BTreeSet<String> = stems.flat_map(|stem| [format!("c/{stem}.c"), format!("c/{stem}.h")]).collect();
    names.extend(shared.map(|name| format!("c/{name}")));
    for (name, source) in &analysis.sources {
        // A copy must stay inside the folder, wherever its original is.
        let parts: Vec<&str> = name.split('/').map(|part| if part == ".." { "parent" } else { part }).collect();
        let copy = format!("source/{}", parts.join("/"));
        files::write_if_changed(&folder.join(&copy), source.raw.as_bytes())?;
        names.insert(copy);
    }
    Ok(names)
}

fn rules(function: &Function) -> Rules<'_> {
    let facts = &function.facts;
    let mut unseen: Vec<&str> = facts.foreign.iter().chain(&facts.imported).map(String::as_str).collect();
    unseen.extend(facts.function_pointers.then_some("the targets of pointers"));
    let through_callees = |broken: bool| match broken {
        true => "broken".to_owned(),
        false if unseen.is_empty() => "holds".to_owned(),
        false => format!("not checked in {}; holds elsewhere", unseen.join(", ")),
    };
    let endless: Vec<String> = facts.loops.iter().filter(|it| !it.ends).map(|it| it.line.to_string()).collect();
    let holds_unless = |broken: bool, text: String| if broken { text } else { "holds".to_owned() };
    Rules {
        function: &function.function,
        no_recursion: through_callees(facts.recursive),
        bounded_loops: holds_unless(!endless.is_empty(), format!("not proven at line {}", endless.join(", "))),
        no_allocation: match facts.allocates && (facts.function_pointers || !facts.imported.is_empty()) {
            // The report takes code that it cannot see to allocate, unless that promises not to.
            true => "not proven".to_owned(),
            false => through_callees(facts.allocates),
        },
        length: holds_unless(facts.lines > PAGE_LINES, format!("broken: {} lines", facts.lines)),
        no_function_pointers: through_callees(facts.function_pointers),
    }
}

/// The verdict, with the reason for one that is not a proof.
fn outcome(obligation: &Obligation) -> String {
    let reason = obligation.reason.as_ref().filter(|_| obligation.standing().is_open());
    reason.map_or_else(|| obligation.verdict(), |reason| format!("{}: {reason}", obligation.verdict()))
}

/// Text that stays text in a cell of a Markdown table.
fn cell(text: impl ToString) -> String {
    let escape = |c: char| match c {
        '\\' | '`' | '*' | '[' | '<' | '|' | '&' | '~' => format!("\\{c}"),
        '\n' | '\r' => " ".to_owned(),
        _ => c.to_string(),
    };
    text.to_string().chars().map(escape).collect()
}
