//! A scan in a terminal. Undocumented panics come first, and each place is shown once.

use super::{Entry, Scan};
use crate::sources::Place;
use crate::terminal::{BAD, BOLD, GOOD, OPEN, count};
use annotate_snippets::renderer::Style;
use std::collections::BTreeMap;
use stipula_scan::Verdict;

/// How many places of one kind, and how many functions at one place, are shown unless all are asked for.
const MAX_PLACES: usize = 10;
const MAX_NAMES: usize = 3;

/// The functions that have one thing wrong with them.
struct Group<'a> {
    place: Place,
    what: String,
    entries: Vec<Entry<'a>>,
}

pub fn text(scan: &Scan, is_full: bool) -> String {
    let panics = |is_documented: bool| {
        groups(scan, |entry| {
            entry
                .panic()
                .filter(|own| own.is_documented == is_documented)
                .map(|own| (entry.at(own.pos), own.what.clone()))
        })
    };
    let open = groups(scan, |entry| match &entry.function.verdict {
        Verdict::Open { doubts, .. } => doubts.first().map(|own| (entry.at(own.pos), own.what.clone())),
        _ => None,
    });
    let skipped = groups(scan, |entry| match &entry.function.verdict {
        Verdict::Skipped(why) => Some((entry.at(why.pos), why.message.clone())),
        _ => None,
    });
    let sections = [
        (BAD, "Undocumented panics", panics(false)),
        (OPEN, "Documented panics", panics(true)),
        (OPEN, "Open", open),
        (BOLD, "Skipped", skipped),
    ];
    let mut parts: Vec<String> =
        sections.iter().filter(|own| !own.2.is_empty()).map(|own| section(own, is_full)).collect();
    parts.extend(is_full.then(|| proven(scan)));
    let [safe, panics, open, skipped] = scan.totals();
    let documented = scan.entries().filter_map(Entry::panic).filter(|panic| panic.is_documented).count();
    parts.push(format!(
        "{BOLD}{}{BOLD:#}: {}: {GOOD}{safe} never panic{GOOD:#}, {panics} panic ({documented} documented), {open} open, {skipped} skipped",
        scan.name(),
        count(scan.entries().count(), "function"),
    ));
    parts.join("\n\n")
}

fn groups<'a>(scan: &'a Scan, fault: impl Fn(Entry<'a>) -> Option<(Place, String)>) -> Vec<Group<'a>> {
    let mut found: BTreeMap<(Place, String), Vec<Entry>> = BTreeMap::new();
    scan.entries().for_each(|entry| fault(entry).into_iter().for_each(|key| found.entry(key).or_default().push(entry)));
    found.into_iter().map(|((place, what), entries)| Group { place, what, entries }).collect()
}

fn section((style, title, groups): &(Style, &str, Vec<Group>), is_full: bool) -> String {
    let functions = count(groups.iter().map(|group| group.entries.len()).sum(), "function");
    let mut lines = vec![format!("{style}{title}{style:#}: {}, in {functions}", count(groups.len(), "place"))];
    let shown = if is_full { groups.len() } else { groups.len().min(MAX_PLACES) };
    lines.extend(groups[..shown].iter().map(|group| details(group, is_full)));
    lines.extend((shown < groups.len()).then(|| format!("  and {} more, which `--all` shows", groups.len() - shown)));
    lines.join("\n")
}

fn details(Group { place, what, entries }: &Group, is_full: bool) -> String {
    let shown = if is_full { entries.len() } else { entries.len().min(MAX_NAMES) };
    let names: Vec<&str> = entries[..shown].iter().map(|entry| entry.function.name.as_str()).collect();
    let more = if shown < entries.len() { format!(" and {} more", entries.len() - shown) } else { String::new() };
    let mut lines = vec![format!("  {BOLD}{place}{BOLD:#}: {what}"), format!("    in {}{more}", names.join(", "))];
    let calls =
        entries.iter().filter_map(|entry| Some(entry.panic()?.calls.lines())).min_by_key(|lines| lines.concat().len());
    lines.extend(calls.into_iter().flatten().map(|line| format!("      {line}")));
    if let Verdict::Open { doubts, .. } = &entries[0].function.verdict {
        lines.extend(doubts.first().map(|doubt| format!("    help: {}", doubt.help)));
    }
    lines.join("\n")
}

fn proven(scan: &Scan) -> String {
    let mut lines = vec![format!("{GOOD}Never panic{GOOD:#}: {}", count(scan.totals()[0], "function"))];
    for entry in scan.entries() {
        if let Verdict::NeverPanics { assumptions, instances } = &entry.function.verdict {
            lines.push(format!("  {}", entry.function.name));
            lines.extend(instances.iter().map(|instance| format!("    as {instance}")));
            lines.extend(assumptions.iter().map(|assumption| format!("    if {assumption}")));
        }
    }
    lines.join("\n")
}
