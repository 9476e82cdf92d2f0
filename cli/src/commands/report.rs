//! `cargo stipula report`.

use super::check::{conclude, write_file};
use super::compile::name_clashes;
use crate::analysis::{Analysis, Needs};
use crate::args::{self, MessageFormat};
use crate::report::{Report, evidence, html, regressions, sarif, table};
use crate::{Passed, terminal};
use anyhow::Result;

pub fn run(args: &args::Report) -> Result<Passed> {
    // Read first: it may be the very file that this run is told to write.
    let old = args.deny_regressions.as_deref().map(regressions::read_old).transpose()?;
    let c = args.html.is_some() || args.evidence.is_some();
    let mut analysis = Analysis::run(&args.job, Needs { c, style: args.style, steps: true, ..args.output.needs() })?;
    let report = analysis.report().as_ref().map(Report::read).transpose()?;
    if let (Some(old), Some(report)) = (&old, &report) {
        analysis.messages.extend(regressions::find(old, &report.obligations));
    }
    if args.evidence.is_some() {
        analysis.messages.extend(name_clashes(&analysis));
    }
    if let Some(path) = &args.sarif {
        write_file(path, &sarif::log(&analysis, report.as_ref()))?;
    }
    if let Some(report) = &report {
        show(&analysis, report, args)?;
    }
    conclude(&analysis, &args.output)
}

fn show(analysis: &Analysis, report: &Report, args: &args::Report) -> Result<()> {
    if let Some(path) = &args.html {
        write_file(path, &html::page(analysis, report)?)?;
    }
    if let Some(folder) = args.evidence.as_ref().filter(|_| !analysis.has_errors()) {
        evidence::write(analysis, report, folder, args.style)?;
    }
    if args.output.message_format == MessageFormat::Human {
        terminal::print(table::text(report));
    }
    Ok(())
}
