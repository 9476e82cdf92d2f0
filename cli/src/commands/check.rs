//! `cargo stipula check`, and the way that every command tells what the analysis found.

use crate::Passed;
use crate::analysis::{Analysis, Needs};
use crate::args::{Check, MessageFormat, Output};
use crate::terminal::{self, count};
use anyhow::{Context, Result};
use serde_json::{Value, json};
use std::path::Path;
use stipula_driver::{files, report};

pub fn run(args: &Check) -> Result<Passed> {
    let analysis = Analysis::run(&args.job, Needs { quick: true, ..args.output.needs() })?;
    conclude(&analysis, &args.output)
}

impl Output {
    pub fn needs(&self) -> Needs {
        Needs { quiet: self.is_quiet(), ..Needs::default() }
    }

    /// A program reads the output, so there is none but what it asked for.
    pub fn is_quiet(&self) -> bool {
        self.message_format == MessageFormat::Json || self.discharge_output.as_deref() == Some(Path::new("-"))
    }
}

/// Shows the messages and the totals, and writes the report where it was asked for.
pub fn conclude(analysis: &Analysis, output: &Output) -> Result<Passed> {
    let report = analysis.report();
    match output.message_format {
        MessageFormat::Json => json_lines(analysis, report.as_ref()).iter().for_each(terminal::print),
        MessageFormat::Human => terminal::messages(&analysis.messages, &analysis.sources),
    }
    if let Some(path) = &output.discharge_output {
        write_report(path, report.as_ref())?;
    }
    let errors = analysis.messages.iter().filter(|message| message.is_error()).count();
    match report {
        _ if output.is_quiet() => {}
        Some(report) if errors == 0 => {
            terminal::status("Checked", format_args!("{}: {}", analysis.name, totals(&report)))
        }
        _ => terminal::error(format_args!("`{}` has {}", analysis.name, count(errors, "error"))),
    }
    Ok(errors == 0)
}

/// The lines of `--message-format=json`.
pub fn json_lines(analysis: &Analysis, report: Option<&Value>) -> Vec<Value> {
    let mut last = json!({ "reason": "finished", "success": !analysis.has_errors() });
    if let Some(report) = report {
        ["proven", "runtime", "unknown", "refuted"].into_iter().for_each(|total| last[total] = report[total].clone());
    }
    analysis.messages.iter().map(|message| message.to_json(&analysis.sources)).chain([last]).collect()
}

fn totals(report: &Value) -> String {
    let refuted = report["refuted"].as_u64().filter(|count| *count > 0).map(|count| format!(" ({count} refuted)"));
    let (proven, runtime, unknown) = (&report["proven"], &report["runtime"], &report["unknown"]);
    format!("{proven} proven, {runtime} checked at run time{}, {unknown} unknown", refuted.unwrap_or_default())
}

/// With no report, an older one is removed, so that nobody takes it for this run's.
pub fn write_report(path: &Path, report: Option<&Value>) -> Result<()> {
    match report.map(report::text) {
        Some(text) if path == Path::new("-") => terminal::remark(text.trim_end()),
        Some(text) => write_file(path, &text)?,
        None if path != Path::new("-") && path.symlink_metadata().is_ok_and(|file| file.is_file()) => {
            std::fs::remove_file(path).with_context(|| format!("cannot remove `{}`", path.display()))?
        }
        None => {}
    }
    Ok(())
}

/// Writes a file that the user named. A link, a pipe or a device such as `/dev/stdout` is written to, not replaced.
pub fn write_file(path: &Path, text: &str) -> Result<()> {
    if path.symlink_metadata().is_ok_and(|file| !file.is_file()) {
        return std::fs::write(path, text).with_context(|| format!("cannot write `{}`", path.display()));
    }
    Ok(files::write_if_changed(path, text.as_bytes())?)
}
