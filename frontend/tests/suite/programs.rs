//! Each file in `tests/programs` is a unit whose `run` asserts what it computes. It must pass both in our evaluator,
//! with every clause checked, and as the plain Rust that we hand to rustc, which must have nothing to warn of.

use crate::{Output, describe, read_file, rustc};
use std::collections::BTreeMap;
use std::path::Path;
use stipula_ir::eval;

/// The name and text of each program, in order.
pub fn sources() -> BTreeMap<String, String> {
    let folder = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/programs")).unwrap();
    let read = |path: &Path| {
        (path.file_stem().unwrap().to_string_lossy().into_owned(), std::fs::read_to_string(path).unwrap())
    };
    folder.map(|entry| read(&entry.unwrap().path())).collect()
}

fn programs() -> Vec<(String, Output)> {
    sources().into_iter().map(|(name, text)| (name, read_file(&text).remove(0))).collect()
}

fn problems(output: &Output) -> Vec<String> {
    let unit = &output.unit;
    if !output.diagnostics.is_empty() {
        return output.diagnostics.iter().map(describe).collect();
    }
    let run = unit.function_ids().find(|id| unit.functions[id.0].path.last().unwrap().name == "run").unwrap();
    let stop = eval::call(unit, run, &[], eval::COMPILE_TIME_FUEL).err().map(|stop| match stop {
        eval::Stop::Trap(function, check) => format!("{:?}", unit.functions[function.0].checks[check.0]),
        other => format!("{other:?}"),
    });
    unit.validate().into_iter().chain(stop).collect()
}

#[test]
fn they_pass_in_the_evaluator() {
    let of = |(name, output): (String, Output)| {
        problems(&output).into_iter().map(move |problem| format!("{name}: {problem}"))
    };
    let problems: Vec<String> = programs().into_iter().flat_map(of).collect();
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn they_pass_as_plain_rust() {
    let (mut units, mut calls) = (String::new(), String::new());
    for (name, output) in programs() {
        units += &format!("pub mod unit_{name} {{ {} }}\n", rustc::plain(&output));
        let inside = if output.unit.name == name { format!("::{name}") } else { String::new() };
        calls += &format!("unit_{name}{inside}::run();\n");
    }
    rustc::run(&format!("#![deny(warnings)]\n{units} fn main() {{ {calls} }}"))
        .unwrap_or_else(|errors| panic!("{errors}"));
}
