//! Takes a batch of programs through both compilers, and judges each.

use crate::config::Config;
use crate::generate;
use crate::inputs::Inputs;
use crate::oracle::{self, Expectation};
use crate::outcome::{Counts, End, Fault, Kind, Run};
use crate::program::{Listing, Program};
use crate::random::Random;
use crate::subject::{self, Answer, Subject};
use std::collections::BTreeSet;
use std::panic::AssertUnwindSafe;
use stipula_driver::discharge::solver::Solvers;
use stipula_driver::ir::{Diagnostic, on_large_stack};
use stipula_driver::{Compiled, Environment, Options, frontend, transpiler};

/// The one error that a generated program may deserve. It is overruled here, and the check fails at run time.
const FALSE_BY_CONSTANTS: &str = "always-fails";

/// What a trap's message has in it when an audit sees a proven check fail.
const AUDIT_ALARM: &str = "PROVEN";

pub struct Batch {
    pub seed: u64,
    pub inputs: Inputs,
    pub config: Config,
    /// The solver's, for each obligation.
    pub budget_ms: u32,
}

#[derive(Clone)]
pub enum Verdict {
    Agrees(Counts),
    /// rustc refuses it, with this message.
    Discarded(String),
    /// With the program's text as Stipula saw it.
    Fails(Fault, String),
}

/// A program that rustc accepts.
struct Candidate<'a> {
    index: usize,
    program: &'a Program,
    expectation: Expectation,
}

impl Candidate<'_> {
    fn source(&self) -> impl Iterator<Item = String> {
        self.program.source(&self.expectation.witnesses)
    }

    fn fails(&self, fault: Fault) -> (usize, Verdict) {
        (self.index, Verdict::Fails(fault, self.source().collect::<Vec<_>>().join("\n")))
    }
}

impl Batch {
    pub fn new(seed: u64, budget_ms: u32) -> Batch {
        Batch { seed, inputs: Inputs::new(&mut Random::new(seed)), config: Config::of(seed), budget_ms }
    }

    pub fn program(&self, index: usize) -> Program {
        generate::program((self.seed << 20 | index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15), &self.inputs)
    }

    /// A verdict for each program, in order.
    pub fn judge(&self, programs: &[Program]) -> Vec<Verdict> {
        let (mut verdicts, mut candidates) = (Vec::new(), Vec::new());
        for (index, answer) in oracle::consult(programs, &self.inputs).into_iter().enumerate() {
            match answer {
                Ok(expectation) => candidates.push(Candidate { index, program: &programs[index], expectation }),
                Err(error) => verdicts.push((index, Verdict::Discarded(error))),
            }
        }
        verdicts.extend(self.judge_together(&candidates.iter().collect::<Vec<_>>()));
        verdicts.sort_by_key(|(index, _)| *index);
        verdicts.into_iter().map(|(_, verdict)| verdict).collect()
    }

    /// A fault that names no program is tracked down by halving.
    fn judge_together(&self, candidates: &[&Candidate]) -> Vec<(usize, Verdict)> {
        if candidates.is_empty() {
            return Vec::new();
        }
        self.try_together(candidates).unwrap_or_else(|fault| match candidates {
            [only] => vec![only.fails(fault)],
            _ => candidates.chunks(candidates.len().div_ceil(2)).flat_map(|half| self.judge_together(half)).collect(),
        })
    }

    fn try_together(&self, candidates: &[&Candidate]) -> Result<Vec<(usize, Verdict)>, Fault> {
        let modules = candidates.iter().map(|candidate| (candidate.index, candidate.source()));
        let listing = Listing::new("pub mod batch {", modules, "}");
        let compiled = self.compile(&listing.text)?;
        let Some(c) = &compiled.c else {
            return self.without_refused(candidates, &compiled.diagnostics, &listing);
        };
        let subject = Subject::build(&compiled.unit, c, &self.inputs, self.config)?;
        let mut verdicts = Vec::new();
        while verdicts.len() < candidates.len() {
            verdicts.extend(run_until_crash(&subject, &candidates[verdicts.len()..], &listing, &compiled));
        }
        Ok(verdicts)
    }

    fn compile(&self, source: &str) -> Result<Compiled, Fault> {
        let environment = Environment {
            prove: Some(self.config.solver),
            budget_ms: Some(self.budget_ms),
            audit: self.config.audit,
            z3: Environment::read().expect("the variables are valid").z3,
            ..Environment::default()
        };
        let mut solvers = Solvers::new(environment.solver_options(None));
        solvers.verdicts_only = !self.config.explained;
        assert!(!self.config.solver || solvers.identity().is_some(), "there is no Z3");
        std::panic::catch_unwind(AssertUnwindSafe(|| compile(source, &environment, &solvers))).map_err(|panic| {
            let message = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
            Fault::new(Kind::Panics, message.unwrap_or_default())
        })
    }

    /// Gives the programs with errors their verdicts, and judges the rest again.
    fn without_refused(
        &self,
        candidates: &[&Candidate],
        diagnostics: &[Diagnostic],
        listing: &Listing,
    ) -> Result<Vec<(usize, Verdict)>, Fault> {
        let (mut verdicts, mut rest) = (Vec::new(), candidates.to_vec());
        for error in diagnostics.iter().filter(|diagnostic| diagnostic.is_error()) {
            let detail = [format!("{}: {}", error.code, error.message), error.notes.join("\n")].join("\n");
            let (program, line) = listing.locate(error.pos.line as usize).ok_or(Fault::new(Kind::Refused, &detail))?;
            let Some(candidate) = rest.extract_if(.., |candidate| candidate.index == program).next() else { continue };
            verdicts
                .push(candidate.fails(Fault::new(Kind::Refused, format!("{detail} at {line}:{}", error.pos.column))));
        }
        verdicts.extend(self.judge_together(&rest));
        Ok(verdicts)
    }
}

fn compile(source: &str, environment: &Environment, solvers: &Solvers) -> Compiled {
    let tokens = stipula_driver::syntax::lex(source, 0, Default::default()).expect("generated brackets match");
    let input = frontend::Input {
        form: frontend::Form::Attribute(Default::default()),
        tokens,
        file: subject::FILE.into(),
        ..Default::default()
    };
    let mut options = Options { validate: true, ..environment.options(usize::BITS, false, None) };
    // As the oracle is built.
    options.frontend.cfg.push(("debug_assertions".to_owned(), None));
    let emit =
        transpiler::Options { hash: subject::HASH.into(), validate: true, ..options.emit.take().unwrap_or_default() };
    let mut compiled = stipula_driver::compile(&input, &options, solvers);
    compiled.diagnostics.retain(|diagnostic| diagnostic.code != FALSE_BY_CONSTANTS);
    if !compiled.has_errors() {
        let (unit, proof) = (&compiled.unit, &compiled.proof);
        compiled.c = Some(on_large_stack(|| transpiler::emit(unit, proof, &emit)));
    }
    compiled
}

/// Verdicts for the candidates, up to and with the first that crashes.
fn run_until_crash(
    subject: &Subject,
    candidates: &[&Candidate],
    listing: &Listing,
    compiled: &Compiled,
) -> Vec<(usize, Verdict)> {
    let plan =
        candidates.iter().flat_map(|candidate| candidate.expectation.runs.iter().map(|run| (candidate.index, run)));
    let (answers, crash) = subject.run(&plan.collect::<Vec<_>>(), listing);
    let (mut verdicts, mut answers) = (Vec::new(), &answers[..]);
    for candidate in candidates {
        let runs = &candidate.expectation.runs;
        let Some(own) = answers.split_off(..runs.len()) else {
            let run = Some(runs[answers.len()].clone());
            verdicts.push(candidate.fails(Fault { kind: Kind::Crashes, detail: crash, run }));
            break;
        };
        let fault =
            runs.iter().zip(own).filter_map(|(run, answer)| compare(run, answer)).min_by_key(|fault| fault.kind);
        verdicts.push(match fault {
            Some(fault) => candidate.fails(fault),
            None => (candidate.index, Verdict::Agrees(count(candidate.index, own, compiled))),
        });
    }
    verdicts
}

fn compare(run: &Run, answer: &Answer) -> Option<Fault> {
    let kind = match (run.expected.end, answer.outcome.end) {
        _ if answer.message.contains(AUDIT_ALARM) => Kind::FalseProof,
        _ if run.expected.allows(&answer.outcome) => return None,
        (End::Traps(_), End::Returns(_)) => Kind::FalseProof,
        _ => Kind::Differs,
    };
    let detail = format!("Rust: {:?}\nC:    {:?} {}", run.expected, answer.outcome, answer.message);
    Some(Fault { kind, detail, run: Some(run.clone()) })
}

fn count(program: usize, answers: &[Answer], compiled: &Compiled) -> Counts {
    let module = format!("p{program}");
    let functions = compiled.unit.functions.iter().zip(&compiled.proof.functions);
    let own = functions.filter(|(function, _)| function.path.get(1).is_some_and(|segment| segment.name == module));
    let verdicts: Vec<_> = own.flat_map(|(_, proof)| &proof.verdicts).collect();
    let traps: Vec<&str> =
        answers.iter().map(|answer| answer.message.as_str()).filter(|text| !text.is_empty()).collect();
    Counts {
        programs: 1,
        discarded: 0,
        runs: answers.len(),
        returned: answers.len() - traps.len(),
        obligations: verdicts.len(),
        proven: verdicts.iter().filter(|verdict| verdict.is_proven()).count(),
        failed: BTreeSet::from_iter(traps).len(),
    }
}
