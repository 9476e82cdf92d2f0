//! Every corpus program lowers to well-formed IR, and each one to be refused is refused at its mark.

use crate::support::*;
use std::path::{Path, PathBuf};
use stipula_driver::discharge::solver::Solvers;
use stipula_driver::frontend;

fn programs(folder: &str) -> Vec<(PathBuf, String)> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/corpus").join(folder).read_dir().unwrap();
    let paths = entries.map(|entry| entry.unwrap().path()).filter(|path| path.extension() == Some("rs".as_ref()));
    let programs: Vec<_> = paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect();
    assert!(!programs.is_empty());
    programs
}

#[test]
fn programs_lower_to_well_formed_ir() {
    let mut faults = Vec::new();
    for (path, source) in ["functional", "infer", "meaning", "speed", "wrong"].into_iter().flat_map(programs) {
        // A unit that uses another needs the tool or the macro to bring them together.
        for input in
            inputs(&source).iter().filter(|input| frontend::outline(input, Default::default()).links.uses.is_empty())
        {
            let front = frontend::read(input, &options(&solver_off(), None).frontend);
            let found = if front.diagnostics.is_empty() {
                front.unit.validate()
            } else {
                vec![describe_all(&front.diagnostics)]
            };
            faults.extend(found.iter().map(|fault| format!("{}: {fault}", path.display())));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn programs_to_reject_are_refused_at_their_marks() {
    const LEFT_TO_RUSTC: &str = "two_names_for_one_array.rs";
    let environment = with_solver();
    let solvers = Solvers::new(environment.solver_options(None));
    for (path, source) in programs("reject").into_iter().filter(|(path, _)| !path.ends_with(LEFT_TO_RUSTC)) {
        let marked: Vec<u32> =
            (1..).zip(source.lines()).filter(|(_, line)| line.contains("//~ ERROR")).map(|(n, _)| n).collect();
        let units = inputs(&source)
            .into_iter()
            .map(|input| stipula_driver::compile(&input, &options(&environment, None), &solvers));
        let diagnostics: Vec<_> = units.flat_map(|compiled| compiled.diagnostics).collect();
        let lines: Vec<u32> = diagnostics.iter().filter(|it| it.is_error()).map(|it| it.pos.line).collect();
        assert_eq!(lines, marked, "{}:\n{}", path.display(), describe_all(&diagnostics));
    }
}
