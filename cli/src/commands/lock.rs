//! `cargo stipula lock`: records each package's proofs, or confirms the record.

use super::check::conclude;
use crate::Passed;
use crate::analysis::{Analysis, Needs};
use crate::args::{self, Job, Output, Proving};
use crate::terminal::{self, count};
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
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
    let renewed = if args.verify { Some(Vec::new()) } else { renew_other_widths(&job, &analysis)? };
    let Some(renewed) = renewed else { return Ok(false) };
    for package in &analysis.packages {
        let (widths, path) = (lapsed_widths(package), package.join(LOCK_FILE));
        let others = renewed.iter().filter(|(bits, _)| widths.contains(bits)).map(|(_, analysis)| analysis);
        let fresh = Lock::merge(others.chain([&analysis]).map(|analysis| lock_of(analysis, package)));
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

fn lock_of(analysis: &Analysis, package: &Path) -> Lock {
    let units = analysis.units.iter().filter(|it| it.unit.package.as_deref() == Some(package));
    Lock::merge(units.map(|unit| unit.compiled.lock()))
}

/// The pointer widths in a package's lock, if its entries have lapsed.
fn lapsed_widths(package: &Path) -> BTreeSet<u32> {
    let lapsed = Lock::read(&package.join(LOCK_FILE)).ok().filter(|lock| lock.lapse().is_some());
    let widths = lapsed.map(|lock| lock.widths()).unwrap_or_default();
    [16, 32, 64].into_iter().filter(|bits| widths.contains(&u64::from(*bits))).collect()
}

/// Proves the packages for each width that a lapsed lock holds, and that `done` is not for. `None` after an error.
fn renew_other_widths(job: &Job, done: &Analysis) -> Result<Option<Vec<(u32, Analysis)>>> {
    let mut widths: BTreeSet<u32> = done.packages.iter().flat_map(|package| lapsed_widths(package)).collect();
    widths.retain(|bits| done.units.iter().all(|it| it.compiled.unit.pointer_bits != *bits));
    let mut renewed = Vec::new();
    for bits in widths {
        terminal::status("Renewing", format_args!("the lapsed entries for {bits}-bit pointers"));
        let analysis = Analysis::run(job, Needs { afresh: true, pointer_bits: Some(bits), ..Needs::default() })?;
        if !conclude(&analysis, &Output::default())? {
            terminal::remark("To give up that width, delete the lock and write it again.");
            return Ok(None);
        }
        renewed.push((bits, analysis));
    }
    Ok(Some(renewed))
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
