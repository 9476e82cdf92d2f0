//! The report in a terminal: a table by function, then what is left to prove.

use super::{Obligation, Report, Standing, tally};
use crate::terminal::{BOLD, GOOD, OPEN, count};
use unicode_width::UnicodeWidthStr;

const HEADINGS: [&str; 6] = ["function", "proven", "by solver", "boundary", "unproven", "unknown"];

pub fn text(report: &Report) -> String {
    let sections = report.sections();
    let rows = sections.iter().map(|it| row(&it.function.function, &it.obligations, it.function.promises().join(", ")));
    let total = row("total", &report.obligations.iter().collect::<Vec<_>>(), String::new());
    let mut lines = table(&rows.chain([total]).collect::<Vec<_>>());
    let locked = report.obligations.iter().filter(|obligation| obligation.locked).count();
    if locked > 0 {
        lines.push(format!("\n{} came from a proof lock.", count(locked, "verdict")));
    }
    let steps = report.functions.iter().filter_map(|it| Some((&it.function, it.steps().filter(|steps| steps != "1")?)));
    let mut steps = steps.map(|(function, steps)| format!("  {function}: {steps}")).peekable();
    lines.extend(steps.peek().map(|_| format!("\n{BOLD}The most steps of a call, where that is not 1:{BOLD:#}")));
    lines.extend(steps);
    if !report.private_invariants.is_empty() {
        lines.push(format!("\n{BOLD}Inferred of private fields{BOLD:#}"));
        lines.extend(report.private_invariants.iter().map(|own| format!("  {}: {}", own.name, own.text)));
    }
    let open: Vec<_> = report.obligations.iter().filter(|obligation| obligation.standing().is_open()).collect();
    lines.push(match open.len() {
        0 => format!("\n{GOOD}Nothing is left to prove.{GOOD:#}"),
        left => format!("\n{BOLD}Left to prove: {}{BOLD:#}", count(left, "obligation")),
    });
    lines.extend(open.into_iter().map(|obligation| format!("\n{}", details(obligation))));
    lines.join("\n") + "\n"
}

struct Row {
    name: String,
    /// Under the headings after the first.
    counts: [usize; 5],
    promises: String,
}

fn row(name: &str, obligations: &[&Obligation], promises: String) -> Row {
    let [proven, boundary, unknown, unproven, refuted] = tally(obligations.iter().copied());
    let by_solver = obligations.iter().filter(|obligation| obligation.tier.as_deref() == Some("smt")).count();
    Row { name: name.to_owned(), counts: [proven, by_solver, boundary, unproven + refuted, unknown], promises }
}

fn table(rows: &[Row]) -> Vec<String> {
    let width = rows.iter().map(|row| row.name.width()).fold(HEADINGS[0].len(), usize::max);
    let line = |row: &Row| {
        let cells = row.counts.iter().zip(&HEADINGS[1..]).map(|(&count, &heading)| {
            let style = if count > 0 && heading.starts_with("un") { OPEN } else { Default::default() };
            format!("  {style}{count:>0$}{style:#}", heading.len())
        });
        let padding = " ".repeat(width - row.name.width());
        format!("{}{padding}{}  {}", row.name, cells.collect::<String>(), row.promises).trim_end().to_owned()
    };
    let headings = format!("{BOLD}{:width$}  {}{BOLD:#}", HEADINGS[0], HEADINGS[1..].join("  "));
    [headings].into_iter().chain(rows.iter().map(line)).collect()
}

/// An obligation's place and verdict, and under them its advice.
pub fn details(obligation: &Obligation) -> String {
    let Obligation { place, clause, text, function, .. } = obligation;
    let style = if obligation.standing().is_open() { OPEN } else { GOOD };
    let head = format!("{place}: {clause} `{text}` in {function}\n  {style}{}{style:#}", obligation.verdict());
    let advice = obligation.advice().into_iter().filter(|_| obligation.standing() != Standing::Boundary);
    advice.fold(head, |text, (kind, advice)| format!("{text}\n  {kind}: {advice}"))
}
