//! `cargo stipula explain`: what the prover knew at each obligation of a function.

use super::check::conclude;
use crate::analysis::{Analysed, Analysis, Needs};
use crate::args::{Explain, Output};
use crate::report::{Report, function_ids, table};
use crate::sources::Place;
use crate::terminal::{BOLD, print};
use crate::{Passed, terminal};
use anyhow::{Result, ensure};
use stipula_discharge::{self as discharge, Explanation};
use stipula_ir::{FnId, Unit};

pub fn run(args: &Explain) -> Result<Passed> {
    let analysis = Analysis::run(&args.job, Needs::default())?;
    if analysis.units.is_empty() {
        return conclude(&analysis, &Output::default());
    }
    let mut names = Vec::new();
    let mut found = false;
    for analysed in &analysis.units {
        let (unit, report) = (&analysed.compiled.unit, Report::read(&analysed.compiled.report)?);
        for (name, id) in function_ids(unit) {
            if is_named(unit, id, &args.function) {
                show(&analysis, analysed, &report, id, args.smt);
                found = true;
            }
            names.push(name);
        }
    }
    ensure!(found, "no function `{}` in `{}`; it has {}", args.function, analysis.name, some_of(&names));
    terminal::messages(analysis.messages.iter().filter(|message| message.is_error()), &analysis.sources);
    Ok(!analysis.has_errors())
}

/// A path without generic arguments names every instance.
fn is_named(unit: &Unit, function: FnId, wanted: &str) -> bool {
    let path = &unit.functions[function.0].path;
    let plain = path.iter().map(|segment| segment.name.as_str()).collect::<Vec<_>>().join("::");
    let ending = format!("::{}", wanted.replace("r#", "").replace(' ', ""));
    [plain, unit.path_name(path)].iter().any(|name| format!("::{}", name.replace(' ', "")).ends_with(&ending))
}

fn some_of(names: &[String]) -> String {
    const SHOWN: usize = 20;
    match names.len() {
        0 => "none".into(),
        1..=SHOWN => names.join(", "),
        all => format!("{} and {} more", names[..SHOWN].join(", "), all - SHOWN),
    }
}

fn show(analysis: &Analysis, analysed: &Analysed, report: &Report, id: FnId, smt: bool) {
    let unit = &analysed.compiled.unit;
    let function = &unit.functions[id.0];
    let name = unit.path_name(&function.path);
    print(format_args!(
        "{BOLD}{name}{BOLD:#} at {}",
        Place::new(&unit.sources[function.pos.file as usize].file, function.pos)
    ));
    for inferred in report.inferred.iter().filter(|inferred| inferred.function == name) {
        print(format_args!("  inferred for the loop at line {}: {}", inferred.place.line, inferred.text));
    }
    let mut explanations = discharge::explain(unit, &analysis.solvers, id);
    for obligation in report.obligations.iter().filter(|obligation| obligation.function == name) {
        print(format_args!("\n{}", table::details(obligation)));
        let is_about = |explanation: &mut Explanation| {
            let check = &function.checks[explanation.check.0];
            let place = (obligation.place.line, obligation.place.column);
            check.kind.name() == obligation.clause && check.pos.start() == place && check.text == obligation.text
        };
        let first = explanations.iter_mut().position(is_about).map(|at| explanations[at].check);
        explanations.extract_if(.., |it| Some(it.check) == first).for_each(|it| show_knowledge(&it, smt));
    }
    print("");
}

fn show_knowledge(explanation: &Explanation, smt: bool) {
    print(format_args!("  goal:  {}", explanation.goal));
    for (title, formulas) in [("needs:", &explanation.needs), ("known:", &explanation.known)] {
        for (index, formula) in formulas.iter().enumerate() {
            print(format_args!("  {:6} {formula}", if index == 0 { title } else { "" }));
        }
    }
    if smt {
        print("  query:");
        explanation.smt.lines().for_each(|line| print(format_args!("    {line}")));
    }
}
