//! Makes a failing program smaller while it fails in the same way, and writes it as a program of the corpus.
//!
//! All the edits of a round are judged as one batch.

use crate::batch::{Batch, Verdict};
use crate::outcome::{End, Fault};
use crate::program::Program;
use std::ops::Range;

pub struct Failure {
    pub program: Program,
    pub fault: Fault,
    pub source: String,
}

#[derive(Clone)]
enum Edit {
    Delete(Range<usize>),
    /// Takes away the first and last line of a statement, and leaves what was inside.
    Unwrap(Range<usize>),
    Simplify(usize),
}

pub fn shrink(batch: &Batch, mut failure: Failure) -> Failure {
    loop {
        let edits = edits(&failure.program);
        let singly = attempt(batch, &failure, edits.chunks(1));
        let harmless: Vec<Edit> =
            edits.into_iter().zip(&singly).filter(|(_, kept)| kept.is_some()).map(|(edit, _)| edit).collect();
        let together = attempt(batch, &failure, (2..=harmless.len()).map(|count| &harmless[..count]));
        match singly.into_iter().chain(together).flatten().min_by_key(|smaller| smaller.source.len()) {
            Some(smaller) => failure = smaller,
            None => return failure,
        }
    }
}

/// Later lines come first, as nothing before them uses what they declare.
fn edits(program: &Program) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (start, line) in program.lines.iter().enumerate().rev() {
        let Some(extent) = program.extent(start) else { continue };
        let is_entry = extent.end == program.lines.len();
        edits.extend((!is_entry).then_some(Edit::Delete(extent.clone())));
        edits.extend((line.depth > 0 && extent.len() > 2).then_some(Edit::Unwrap(extent)));
        edits.extend(line.bare.is_some().then_some(Edit::Simplify(start)));
    }
    edits
}

fn apply(program: &Program, edits: &[Edit]) -> Program {
    let edited = program.lines.iter().enumerate().filter_map(|(index, line)| {
        let mut line = line.clone();
        for edit in edits {
            match edit {
                Edit::Delete(extent) if extent.contains(&index) => return None,
                Edit::Unwrap(extent) if extent.contains(&index) => {
                    let outer = program.lines[extent.start].depth;
                    line.depth = (program.lines[index].depth > outer).then(|| line.depth - 1)?;
                }
                Edit::Simplify(at) if *at == index => (line.code, line.probe) = (line.bare.take()?, None),
                _ => {}
            }
        }
        Some(line)
    });
    Program { lines: edited.collect() }
}

/// For each set of edits, the failure that is left, if it is the same one.
fn attempt<'a>(batch: &Batch, failure: &Failure, sets: impl Iterator<Item = &'a [Edit]>) -> Vec<Option<Failure>> {
    let programs: Vec<Program> = sets.map(|edits| apply(&failure.program, edits)).collect();
    let verdicts = if programs.is_empty() { Vec::new() } else { batch.judge(&programs) };
    let keep = |(program, verdict): (Program, Verdict)| match verdict {
        Verdict::Fails(fault, source) if fault.signature() == failure.fault.signature() => {
            Some(Failure { program, fault, source })
        }
        _ => None,
    };
    programs.into_iter().zip(verdicts).map(keep).collect()
}

impl Failure {
    /// A whole program, whose `main` makes the failing call and asserts what Rust does. The comment counts lines
    /// from 0 at the module's first item.
    pub fn text(&self, batch: &Batch) -> String {
        let traps = self.fault.run.as_ref().is_some_and(|run| matches!(run.expected.end, End::Traps(_)));
        let main = self.fault.run.as_ref().map_or(String::new(), |run| {
            let call = format!("unit::run({}, &mut 0, {})", run.probe, batch.inputs.arguments(run.case));
            match run.expected.end {
                End::Returns(value) => format!("    assert_eq!({call} as u64, {value});\n"),
                _ => format!("    {call};\n"),
            }
        });
        format!(
            "//@ expect: {}\n//@ needs: core integers arrays calls everyday\n\n// {:?}, with {}\n// {}\n\
             #[stipula::contracts]\npub mod unit {{\n{}\n}}\n\nfn main() {{\n{main}}}\n",
            if traps { "traps" } else { "runs" },
            self.fault.kind,
            batch.config,
            self.fault.detail.replace('\n', "\n// "),
            self.source,
        )
    }
}
