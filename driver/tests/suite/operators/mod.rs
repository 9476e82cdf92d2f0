//! Every operator and library function, in the evaluator and in the C, against Rust itself.
//!
//! Each case is a function that picks its operands from tables and returns a digest of its result. rustc compiles the
//! same text as the oracle, into a program that also links the C and compares the two.

mod cases;
mod program;

use crate::support::*;
use program::Case;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use stipula_driver::ir::eval::{self, Stop};
use stipula_driver::ir::{FnId, Unit, Value};
use stipula_driver::{files, transpiler};

#[test]
fn the_c_agrees_with_rust_everywhere_at_8_bits_and_the_evaluator_at_the_edges() {
    compare(false);
}

#[test]
#[ignore = "makes six million runs of the evaluator"]
fn the_evaluator_agrees_with_rust_everywhere_at_8_bits() {
    compare(true);
}

fn compare(exhaustive: bool) {
    let cases = cases::all();
    let items = program::items(&cases);
    let mut options = options(&solver_off(), None);
    options.emit = Some(transpiler::Options { hash: "test".into(), ..Default::default() });
    let compiled = compile_with(&items, &solver_off(), &options);
    let lines: Vec<_> = items.lines().collect();
    let errors = compiled.diagnostics.iter().filter(|it| it.is_error());
    let errors: Vec<_> = errors.map(|it| (&it.message, &it.notes, lines[it.pos.line as usize - 1])).collect();
    assert!(errors.is_empty(), "{errors:#?}");
    let unit = &compiled.unit;
    let names: std::collections::BTreeMap<_, _> = unit.function_ids().map(|id| (unit.function_name(id), id)).collect();
    let ids: Vec<FnId> = (0..cases.len()).map(|n| names[&format!("m::case_{n}")]).collect();

    let folder = tempfile::tempdir().unwrap();
    let oracle = program::oracle(&items, &cases, &ids, exhaustive);
    let mut running =
        build(folder.path(), compiled.c.as_ref().unwrap(), &oracle).stdout(Stdio::piped()).spawn().unwrap();
    let (mut faults, mut evaluated) = (std::collections::BTreeMap::new(), 0);
    for line in BufReader::new(running.stdout.take().unwrap()).lines() {
        let line = line.unwrap();
        evaluated += 1;
        if let Some((key, fault)) = disagreement(unit, &cases, &ids, &line) {
            faults.entry(key).or_insert(fault);
        }
    }
    let faults: Vec<String> = faults.into_values().collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert!(running.wait().unwrap().success(), "the C has undefined behaviour");
    assert!(evaluated > 100 * cases.len());
    println!("{} cases, {evaluated} runs of the evaluator", cases.len());
}

/// A line of the oracle is a case, its picks, Rust's result, and the C's. `-` stands for a panic.
fn disagreement(unit: &Unit, cases: &[Case], ids: &[FnId], line: &str) -> Option<((usize, &'static str), String)> {
    let words: Vec<&str> = line.split(' ').collect();
    let [numbers @ .., rust, c] = &words[..] else { panic!("{line}") };
    let numbers: Vec<usize> = numbers.iter().map(|number| number.parse().unwrap()).collect();
    let (case, picks) = (numbers[0], &numbers[1..]);
    let args: Vec<_> = picks.iter().map(|pick| Value::Int((*pick).into())).collect();
    let evaluated = match eval::call(unit, ids[case], &args, 100_000) {
        Ok(Value::Int(digest)) => digest.to_string(),
        Err(Stop::Trap(..)) => "-".into(),
        other => format!("{other:?}"),
    };
    let (who, got) = [("the evaluator", evaluated.as_str()), ("the C", c)].into_iter().find(|(_, got)| got != rust)?;
    Some(((case, who), format!("{}: Rust gives {rust}, {who} {got}", cases[case].describe(picks))))
}

fn build(folder: &Path, c: &transpiler::Output, oracle: &str) -> Command {
    files::write_c(folder, c).unwrap();
    std::fs::write(folder.join("glue.c"), &c.glue).unwrap();
    std::fs::write(folder.join("oracle.rs"), oracle).unwrap();
    let run = |line: &str| {
        let mut words = line.split(' ');
        let output = Command::new(words.next().unwrap()).args(words).current_dir(folder).output().unwrap();
        assert!(output.status.success(), "{line}:\n{}", String::from_utf8_lossy(&output.stderr));
    };
    run(
        "gcc -std=c99 -c -fPIC -fexceptions -ffp-contract=off -fsanitize=undefined,float-cast-overflow -fsanitize-undefined-trap-on-error glue.c",
    );
    run("rustc --edition=2024 -Coverflow-checks=on -Awarnings -Clink-arg=glue.o -Clink-arg=-lm oracle.rs");
    Command::new(folder.join("oracle"))
}
