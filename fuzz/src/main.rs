//! Runs a campaign: batch after batch, with each new kind of failure shrunk and saved.

use clap::Parser;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::ExitCode;
use stipula_fuzz::batch::{Batch, Verdict};
use stipula_fuzz::crates;
use stipula_fuzz::outcome::{Counts, Kind};
use stipula_fuzz::shrink::{Failure, shrink};

/// Tests Stipula against rustc on random programs.
#[derive(Parser)]
struct Arguments {
    /// Write whole crates, and build them as a user does
    #[arg(long)]
    crates: bool,
    /// The first batch's seed; each further batch has the next
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Stop when this many programs have been judged
    #[arg(long, default_value_t = 2400)]
    programs: usize,
    /// Programs in a batch
    #[arg(long, default_value = "200")]
    batch: std::num::NonZeroUsize,
    /// The solver's milliseconds for each obligation
    #[arg(long, default_value_t = 10)]
    budget: u32,
    /// Of each batch, judge only the program with this index
    #[arg(long)]
    only: Option<usize>,
    /// Where failing programs go
    #[arg(long, default_value = "target/fuzz")]
    out: PathBuf,
    /// Save failing programs as they are
    #[arg(long)]
    no_shrink: bool,
    /// Say why programs are discarded
    #[arg(long)]
    verbose: bool,
}

#[derive(Default)]
struct Campaign {
    counts: Counts,
    failures: usize,
    shrunk: BTreeSet<(Kind, String)>,
}

impl Campaign {
    fn run(&mut self, batch: &Batch, arguments: &Arguments) -> std::io::Result<()> {
        let indices = arguments.only.map_or(0..arguments.batch.get(), |index| index..index + 1);
        let programs: Vec<_> = indices.clone().map(|index| batch.program(index)).collect();
        for (index, (verdict, program)) in indices.zip(batch.judge(&programs).into_iter().zip(programs)) {
            match verdict {
                Verdict::Agrees(counts) => self.counts.add(&counts),
                Verdict::Discarded(reason) => {
                    self.counts.discarded += 1;
                    if arguments.verbose {
                        println!("discarded: {reason}");
                    }
                }
                Verdict::Fails(fault, source) => {
                    self.save(Failure { program, fault, source }, index, batch, arguments)?
                }
            }
        }
        println!("seed {} ({}): {}; {} failures", batch.seed, batch.config, self.counts, self.failures);
        Ok(())
    }

    fn save(&mut self, failure: Failure, index: usize, batch: &Batch, arguments: &Arguments) -> std::io::Result<()> {
        self.failures += 1;
        let is_new = self.shrunk.insert(failure.fault.signature());
        let failure = if is_new && !arguments.no_shrink { shrink(batch, failure) } else { failure };
        let path = arguments.out.join(format!("{}-{index}.rs", batch.seed));
        println!(
            "{:?} {}: {}",
            failure.fault.kind,
            path.display(),
            failure.fault.detail.lines().next().unwrap_or_default()
        );
        std::fs::create_dir_all(&arguments.out)?;
        std::fs::write(path, failure.text(batch))
    }
}

/// Gives the number of failures.
fn run_crates(arguments: &Arguments) -> std::io::Result<usize> {
    let (setup, mut counts, mut failures) =
        (crates::Setup::new(arguments.only.is_none()), crates::Counts::default(), 0);
    for seed in arguments.seed.. {
        if counts.programs + failures >= arguments.programs {
            break;
        }
        let judge = crates::Judge { setup: &setup, seed, budget_ms: arguments.budget };
        let indices = arguments.only.map_or(0..arguments.batch.get(), |index| index..index + 1);
        for finding in judge.batch(indices, &mut counts) {
            let path = arguments.out.join(format!("crate-{seed}-{}.rs", finding.index));
            println!("{}: {}", path.display(), finding.summary);
            std::fs::create_dir_all(&arguments.out)?;
            std::fs::write(path, if arguments.no_shrink { finding } else { judge.shrink(finding) }.report())?;
            failures += 1;
        }
        println!("seed {seed}: {counts}; {failures} failures");
    }
    Ok(failures)
}

fn main() -> std::io::Result<ExitCode> {
    let arguments = Arguments::parse();
    if arguments.crates {
        return Ok(if run_crates(&arguments)? == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE });
    }
    let mut campaign = Campaign::default();
    for seed in arguments.seed.. {
        if campaign.counts.programs + campaign.failures >= arguments.programs {
            break;
        }
        campaign.run(&Batch::new(seed, arguments.budget), &arguments)?;
    }
    Ok(if campaign.failures == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
