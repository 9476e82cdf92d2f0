//! A scan as one page that needs no other file.

use super::{Entry, Scan};
use crate::sources::Place;
use anyhow::Result;
use askama::Template;
use stipula_scan::Verdict;

/// The most lines of one function that are shown, unless a check lies further on.
const MAX_LINES: u32 = 60;

#[derive(Template)]
#[template(path = "scan.html")]
struct Page<'a> {
    name: String,
    groups: Vec<Group<'a>>,
}

struct Group<'a> {
    title: &'static str,
    /// Its class in the style sheet.
    tone: &'static str,
    meaning: &'static str,
    cards: Vec<Card<'a>>,
}

struct Card<'a> {
    name: &'a str,
    place: Place,
    /// Each with a word for what it is, and whether it is Rust.
    notes: Vec<(&'static str, String, bool)>,
    /// Each with its number, and whether a check that may fail starts on it.
    lines: Vec<(u32, &'a str, bool)>,
}

pub fn page(scan: &Scan) -> Result<String> {
    let group = |title, tone, meaning, verdict: &str, is_documented: bool| {
        let is_in = |entry: &Entry| {
            entry.function.verdict.name() == verdict
                && entry.panic().is_some_and(|own| own.is_documented) == is_documented
        };
        Group { title, tone, meaning, cards: scan.entries().filter(is_in).map(|entry| card(scan, entry)).collect() }
    };
    let groups = vec![
        group("undocumented panics", "refuted", "public calls reproduce each", "panics", false),
        group("documented panics", "unknown", "the docs say that they may", "panics", true),
        group("open", "unproven", "neither proven nor reproduced", "open", false),
        group("skipped", "boundary", "not read", "skipped", false),
        group("never panic", "proven", "for all inputs, with all that they call", "never_panics", false),
    ];
    Ok(Page { name: scan.name(), groups }.render()?)
}

fn card<'a>(scan: &'a Scan, entry: Entry<'a>) -> Card<'a> {
    let (function, place) = (entry.function, entry.place());
    let each = |kind: &'static str, texts: &[String], is_code: bool| {
        texts.iter().map(|text| (kind, text.clone(), is_code)).collect::<Vec<_>>()
    };
    let at = |kind: &'static str, pos, what: &str| (kind, format!("{}: {what}", entry.at(pos)), false);
    let (marks, notes) = match &function.verdict {
        Verdict::NeverPanics { assumptions, instances } => {
            (Vec::new(), [each("as", instances, true), each("if", assumptions, false)].concat())
        }
        Verdict::Panics(panic) => (
            vec![panic.pos],
            vec![at("panic", panic.pos, &panic.what), ("calls", panic.calls.lines().join("\n"), true)],
        ),
        Verdict::Open { doubts, instances } => {
            let notes =
                doubts.iter().flat_map(|own| [at("open", own.pos, &own.what), ("help", own.help.clone(), false)]);
            (
                doubts.iter().map(|own| own.pos).collect(),
                notes.chain(each("never panics as", instances, true)).collect(),
            )
        }
        Verdict::Skipped(why) => (vec![why.pos], vec![at("reason", why.pos, &why.message)]),
    };
    let is_marked = |number: u32| marks.iter().any(|pos| pos.file == function.pos.file && pos.line == number);
    let numbers =
        (place.line..=function.last_line).filter(|number| number - place.line < MAX_LINES || is_marked(*number));
    let source = scan.sources.get(&place.file);
    let lines =
        numbers.filter_map(|number| Some((number, &source?.text[source?.line(number)], is_marked(number)))).collect();
    Card { name: &function.name, place, notes, lines }
}
