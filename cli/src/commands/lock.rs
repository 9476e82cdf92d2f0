//! `cargo stipula lock`: records each package's proofs, or confirms the record.

use super::check::conclude;
use crate::Passed;
use crate::analysis::{Analysis, Needs};
use crate::args::{self, Job, Output, Proving};
use crate::terminal::{self, count};
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::time::SystemTime;
use stipula_driver::environment::LOCK_FILE;
use stipula_driver::{Lock, files};

pub fn run(args: &args::Lock) -> Result<Passed> {
    let proving =
        Proving { prove: true, prove_budget: args.prove_budget, target: args.target.clone(), ..Proving::default() };
    let job = Job { proving, packages: args.packages.clone(), ..Job::default() };
    let analysis = Analysis::run(&job, Needs { afresh: true, ..Needs::default() })?;
    if !conclude(&analysis, &Output::default())? {
        return Ok(false);
    }
    ensure!(
        analysis.solvers.identity().is_some(),
        "a lock needs a solver that runs; get one with `cargo stipula setup`"
    );
    let mut passed = true;
    for package in &analysis.packages {
        let units = analysis.units.iter().filter(|it| it.unit.package.as_ref() == Some(package));
        let (fresh, path) = (Lock::merge(units.map(|unit| unit.compiled.lock())), package.join(LOCK_FILE));
        if fresh.functions() == 0 && !path.exists() {
            continue;
        }
        if args.verify {
            passed &= verify(&path, &fresh);
        } else {
            write(&path, fresh)?;
        }
    }
    Ok(passed)
}

fn write(path: &Path, fresh: Lock) -> Result<()> {
    let (functions, is_first) = (fresh.functions(), !path.exists());
    let kept = Lock::read(path).ok().filter(|_| functions > 0).map(|old| old.for_other_widths(&fresh));
    files::write_if_changed(path, Lock::merge(kept.into_iter().chain([fresh])).text().as_bytes())?;
    if is_first {
        // Cargo cannot watch a file that is not there, so until now the units have had it watch the manifest.
        let manifest = path.with_file_name("Cargo.toml");
        let touched =
            std::fs::File::options().append(true).open(&manifest).and_then(|it| it.set_modified(SystemTime::now()));
        touched.with_context(|| format!("cannot touch `{}`, so that Cargo sees the lock", manifest.display()))?;
    }
    terminal::status("Locked", format_args!("{} in {}", count(functions, "function"), path.display()));
    Ok(())
}

fn verify(path: &Path, fresh: &Lock) -> Passed {
    let (faults, others) = match Lock::read(path) {
        Ok(old) => (old.verify(fresh), old.for_other_widths(fresh).functions()),
        Err(problem) => (vec![problem], 0),
    };
    for fault in &faults {
        terminal::error(format_args!("{}: {fault}", path.display()));
    }
    if !faults.is_empty() {
        terminal::remark("Write the lock again with `cargo stipula lock`.");
        return false;
    }
    terminal::status("Verified", format_args!("{} in {}", count(fresh.functions(), "function"), path.display()));
    if others > 0 {
        let others = count(others, "function");
        terminal::status(
            "Skipped",
            format_args!("{others} locked for other pointer widths; verify those with `--target`"),
        );
    }
    true
}
