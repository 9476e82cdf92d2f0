//! `cargo stipula scan`.

use super::check::{write_file, write_report};
use crate::args::{self, Denied, MessageFormat};
use crate::message::{Message, Severity};
use crate::project::linking::Toolchain;
use crate::project::package::Workspace;
use crate::report::sarif;
use crate::scan::{Entry, Scan, html, json, reproductions, summary};
use crate::target::Target;
use crate::{Passed, solver, terminal};
use anyhow::{Result, anyhow};
use serde_json::json;
use stipula_discharge::solver::Solvers;
use stipula_driver::Environment;
use stipula_driver::environment::CACHE_FOLDER;
use stipula_scan::{Running, Verdict};

pub fn run(args: &args::Scan) -> Result<Passed> {
    // Read first: it may be the very file that this run is told to write.
    let old = args.deny_regressions.as_deref().map(json::read_old).transpose()?;
    let workspace = Workspace::find(&args.packages)?;
    let scan = scan(args, &workspace)?;
    let mut messages = scan.remarks();
    let denied = scan.entries().filter(|entry| args.deny.iter().any(|denied| denied.covers(*entry)));
    messages.extend(denied.filter_map(Entry::message).map(|message| Message { level: Severity::Error, ..message }));
    messages.extend(old.iter().flat_map(|old| json::regressions(old, &scan)));
    let passed = !messages.iter().any(Message::is_error);
    write_files(args, &workspace, &scan, &messages)?;
    match args.output.message_format {
        MessageFormat::Human if args.output.is_quiet() => {}
        MessageFormat::Human => {
            terminal::messages(&messages, &scan.sources);
            terminal::print(summary::text(&scan, args.all));
        }
        MessageFormat::Json => {
            messages.iter().for_each(|message| terminal::print(message.to_json(&scan.sources)));
            for mut function in scan.entries().map(json::function) {
                function["reason"] = "function".into();
                terminal::print(function);
            }
            terminal::print(json!({ "reason": "finished", "success": passed, "verdicts": json::totals(&scan) }));
        }
    }
    Ok(passed)
}

fn scan(args: &args::Scan, workspace: &Workspace) -> Result<Scan> {
    let variables = Environment::read().map_err(|problem| anyhow!(problem))?;
    let prove = if args.no_prove { Some(false) } else { variables.prove };
    let environment = Environment { prove, budget_ms: args.prove_budget.or(variables.budget_ms), ..variables };
    let solvers = Solvers::new(solver::options(&environment, Some(workspace.build_folder().join(CACHE_FOLDER))));
    solvers.warm_up();
    let (target, mut scan, quiet) = (Target::find(args.target.as_deref())?, Scan::default(), args.output.is_quiet());
    let running = Running { where_open: !args.no_run, everywhere: args.fuzz, is_confined: !args.unconfined };
    for invocation in workspace.crates(&target, !quiet)? {
        let (name, bar) = (invocation.variable("CARGO_PKG_NAME"), terminal::progress(0, quiet));
        bar.set_message(name.to_owned());
        let progress = |stage: &str, done: usize, all: usize| {
            bar.set_prefix(stage.to_owned());
            bar.set_length(all as u64);
            bar.set_position(done as u64);
        };
        let toolchain = Toolchain::new(&invocation, workspace, &target)?;
        let scanned = stipula_scan::scan(&toolchain.subject()?, &solvers, running, &progress);
        bar.finish_and_clear();
        let scanned = scanned.map_err(|problem| anyhow!("cannot scan `{name}`: {problem}"))?;
        scanned.calls.filter(|_| !quiet).into_iter().for_each(|calls| {
            terminal::status("Fuzzed", format_args!("{name} with {}", terminal::count(calls, "call")))
        });
        if let Some(why) = scanned.not_run.as_ref().filter(|_| !quiet) {
            terminal::status("Not running", format_args!("{name}: {why}"));
        }
        scan.add(workspace, (name, invocation.variable("CARGO_PKG_VERSION")), scanned);
    }
    Ok(scan)
}

fn write_files(args: &args::Scan, workspace: &Workspace, scan: &Scan, told: &[Message]) -> Result<()> {
    if let Some(path) = &args.output.discharge_output {
        write_report(path, Some(&json::report(scan)))?;
    }
    if let Some(path) = &args.tests {
        write_file(path, &reproductions::text(scan))?;
    }
    if let Some(path) = &args.html {
        write_file(path, &html::page(scan)?)?;
    }
    if let Some(path) = &args.sarif {
        let untold = scan
            .entries()
            .filter_map(Entry::message)
            .filter(|own| told.iter().all(|other| other.message != own.message));
        let (warnings, notes): (Vec<_>, Vec<_>) = untold.partition(|message| message.code == "panics");
        write_file(path, &sarif::scan_log(&workspace.manifest(), &scan.sources, &[told, &warnings].concat(), &notes))?;
    }
    Ok(())
}

impl Denied {
    fn covers(self, entry: Entry) -> bool {
        match (&entry.function.verdict, self) {
            (Verdict::Panics(panic), Denied::Panics | Denied::Open) if !panic.is_documented => true,
            (Verdict::Panics(_), Denied::Documented) | (Verdict::Open { .. }, Denied::Open) => true,
            (verdict, denied) => matches!((verdict, denied), (Verdict::Skipped(_), Denied::Skipped)),
        }
    }
}
