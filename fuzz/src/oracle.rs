//! Asks rustc, with overflow checks on, what each program does.

use crate::inputs::{Inputs, from_word};
use crate::outcome::{End, Outcome, Run};
use crate::program::{Listing, Program, Witness};
use crate::tools::{Folder, text};
use crate::types::{Binding, Mode, list};

const HARNESS: &str = include_str!("../harness/oracle.rs");

const FLAGS: &str = "--edition 2024 --cap-lints allow --error-format short -C overflow-checks=on -C debug-assertions=on \
                     -C codegen-units=1 -C prefer-dynamic -C rpath oracle.rs";

#[derive(Clone, Default)]
pub struct Expectation {
    /// A run that took too many rounds is left out.
    pub runs: Vec<Run>,
    pub witnesses: Vec<Witness>,
}

/// For each program, what it does, or why rustc refuses it.
pub fn consult(programs: &[Program], inputs: &Inputs) -> Vec<Result<Expectation, String>> {
    let folder = Folder::new();
    folder.write("oracle.rs", HARNESS);
    folder.write("cases", &inputs.file());
    let mut answers = vec![Ok(Expectation::default()); programs.len()];
    let listing = loop {
        if let Some(listing) = build(&folder, programs, inputs, &mut answers) {
            break listing;
        }
    };
    let output = folder.run_built("oracle");
    assert!(output.status.success(), "the oracle failed, {}: {}", output.status, text(&output.stderr));
    for line in text(&output.stdout).lines() {
        record(line, programs, &listing, &mut answers).unwrap_or_else(|| panic!("the oracle said: {line}"));
    }
    answers
}

/// Builds the programs that are not yet refused. If that fails, more of them are.
fn build(
    folder: &Folder,
    programs: &[Program],
    inputs: &Inputs,
    answers: &mut [Result<Expectation, String>],
) -> Option<Listing> {
    let accepted: Vec<usize> = (0..programs.len()).filter(|index| answers[*index].is_ok()).collect();
    let modules = accepted.iter().map(|index| (*index, programs[*index].oracle()));
    let listing = Listing::new("", modules, &stub(&accepted, inputs));
    folder.write("programs.rs", &listing.text);
    let output = folder.run("rustc", &FLAGS.split(' ').collect::<Vec<_>>());
    if output.status.success() {
        return Some(listing);
    }
    let errors = text(&output.stderr);
    let blamed = errors.lines().filter_map(|error| {
        let (program, line) = listing.locate(error.strip_prefix("programs.rs:")?.split(':').next()?.parse().ok()?)?;
        answers[program] = Err(format!("{error}\n{}", programs[program].lines[line].code.oracle));
        Some(())
    });
    assert!(blamed.count() > 0, "rustc refuses the oracle's harness: {errors}");
    None
}

/// The table of entries, and the function that calls one.
fn stub(programs: &[usize], inputs: &Inputs) -> String {
    let load = |(index, param): (usize, &Binding)| {
        let convert = from_word(param.ty.element().unwrap_or(&param.ty), "word");
        format!("let mut {}: Vec<_> = arguments[{index}].iter().map(|&word| {convert}).collect();\n", param.name)
    };
    let pass = |param: &Binding| {
        format!("{}{}[{}]", param.mode.prefix(), param.name, if param.ty.element().is_some() { ".." } else { "0" })
    };
    let show = |param: &Binding| format!("after.extend({}.iter().map(|&value| value as u64));\n", param.name);
    format!(
        "type Entry = fn(u8, &mut u64, {}) -> {};\npub static ENTRIES: &[(usize, Entry)] = &[{}];\n\
         pub fn call(entry: Entry, arguments: &[Vec<u64>]) -> (Option<u64>, Vec<u64>) {{\n{}let mut after = vec![0];\n\
         let run = std::panic::AssertUnwindSafe(|| entry(0, &mut after[0], {}) as u64);\n\
         let result = std::panic::catch_unwind(run).ok();\n{}(result, after)\n}}",
        list(inputs.params.iter().map(Binding::type_text)),
        inputs.result,
        list(programs.iter().map(|index| format!("({index}, p{index}::run)"))),
        inputs.params.iter().enumerate().map(load).collect::<String>(),
        list(inputs.params.iter().map(pass)),
        inputs.params.iter().filter(|param| param.mode == Mode::Mutable).map(show).collect::<String>(),
    )
}

/// Takes in one line of the harness's output.
fn record(
    line: &str,
    programs: &[Program],
    listing: &Listing,
    answers: &mut [Result<Expectation, String>],
) -> Option<()> {
    let [verb, program, case, number, rest] = line.splitn(5, ' ').collect::<Vec<_>>()[..] else { return None };
    let (program, case, number): (usize, usize, u64) =
        (program.parse().ok()?, case.parse().ok()?, number.parse().ok()?);
    let expectation = answers[program].as_mut().ok()?;
    let plain = |end: End| Run { case, probe: 0, expected: Outcome { end, after: Some(rest.to_owned()) } };
    let run = match verb {
        "returns" => plain(End::Returns(number)),
        "traps" => plain(End::Traps(listing.locate(number as usize).map(|(_, line)| line))),
        _ => {
            let probe = number as u8;
            let values = rest.trim_matches(['[', ']']).split(", ").map(|value| value.parse().ok());
            expectation.witnesses.push(Witness { probe, values: values.collect::<Option<_>>()? });
            let end = End::Traps(programs[program].line_of_probe(probe));
            Run { case, probe, expected: Outcome { end, after: None } }
        }
    };
    expectation.runs.push(run);
    Some(())
}
