//! `--evidence`: one folder with all that a reviewer needs, and no claim beyond what was checked.

use super::misra::Misra;
use super::power_of_ten::{self, PAGE_LINES, Rules, UnitRules};
use super::{Obligation, Report};
use crate::analysis::Analysis;
use crate::args::Style;
use crate::commands::{compile, setup};
use crate::rustc;
use anyhow::{Context, Result};
use askama::Template;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use stipula_driver::digest::sha256;
use stipula_driver::{files, transpiler};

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
    power_of_ten_by_unit: Vec<UnitRules<'a>>,
    misra: Misra,
    #[serde(skip)]
    report: &'a Report,
}

pub fn write(analysis: &Analysis, report: &Report, folder: &Path, style: Style) -> Result<()> {
    let ask_rustc = |flag| setup::first_line(rustc::command().arg(flag)).context("cannot run `rustc`");
    let hash = |name: String| Ok((name.clone(), sha256(&std::fs::read(folder.join(name))?)));
    let evidence = Evidence {
        name: &analysis.name,
        tool: env!("CARGO_PKG_VERSION"),
        rustc: ask_rustc("--version")?,
        target: analysis.target.clone().map_or_else(|| ask_rustc("--print=host-tuple"), Ok)?,
        files: write_subjects(analysis, folder)?.into_iter().map(hash).collect::<Result<_>>()?,
        power_of_ten: power_of_ten::by_function(analysis, report),
        power_of_ten_by_unit: power_of_ten::by_unit(analysis, report, &folder.join("c")),
        misra: Misra::new(style),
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
    names.extend(analysis.c().any(|c| !c.sites.is_empty()).then(|| format!("c/{}", compile::SITES_FILE)));
    for (name, source) in &analysis.sources {
        // A copy must stay inside the folder, wherever its original is.
        let parts: Vec<&str> = name.split('/').map(|part| if part == ".." { "parent" } else { part }).collect();
        let copy = format!("source/{}", parts.join("/"));
        files::write_if_changed(&folder.join(&copy), source.raw.as_bytes())?;
        names.insert(copy);
    }
    Ok(names)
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
