//! SARIF 2.1.0, for code scanning: every message, and every obligation that is left to prove.

use super::{Obligation, Report};
use crate::analysis::Analysis;
use crate::message::Message;
use crate::project::slashed;
use crate::sources::{Place, Sources};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(analysis: &Analysis, report: Option<&Report>) -> String {
    let (messages, files) = (&analysis.messages, &Files::of(&analysis.origin, &analysis.name, &analysis.sources));
    let told: BTreeSet<&Place> = messages.iter().filter_map(|message| Some(&message.labels.first()?.place)).collect();
    let obligations = report.into_iter().flat_map(|report| &report.obligations);
    let left = obligations.filter(|obligation| obligation.standing().is_open() && !told.contains(&obligation.place));
    text(messages.iter().map(|it| of_message(it, files)).chain(left.map(|it| of_obligation(it, files))).collect())
}

/// `notes` are less than warnings.
pub fn scan_log(manifest: &Path, sources: &Sources, messages: &[Message], notes: &[Message]) -> String {
    let files = &Files::of(manifest, "", sources);
    let note = |message: &Message| {
        let mut result = of_message(message, files);
        result["level"] = "note".into();
        result
    };
    text(messages.iter().map(|it| of_message(it, files)).chain(notes.iter().map(note)).collect())
}

fn text(results: Vec<Value>) -> String {
    let rules: BTreeSet<&str> = results.iter().filter_map(|result| result["ruleId"].as_str()).collect();
    let rule = |id: &&str| json!({ "id": id, "shortDescription": { "text": id.replace(['-', '_'], " ") } });
    let rules: Vec<Value> = rules.iter().map(rule).collect();
    let driver = json!({ "name": "Stipula", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let run = json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
    let log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
    format!("{log:#}\n")
}

fn of_message(message: &Message, files: &Files) -> Value {
    let lines = [&message.message].into_iter().chain(&message.notes).chain(&message.help);
    let related = message.labels.iter().enumerate().skip(1).map(|(id, label)| {
        let mut related = files.location(&label.place);
        related["id"] = id.into();
        related["message"] = plain_text(label.text.iter().cloned());
        related
    });
    json!({
        "ruleId": message.code,
        "level": message.level,
        "message": plain_text(lines.cloned()),
        "locations": [files.location(message.labels.first().map_or(&Place::default(), |label| &label.place))],
        "relatedLocations": related.collect::<Value>(),
    })
}

fn of_obligation(obligation: &Obligation, files: &Files) -> Value {
    let Obligation { clause, text, function, .. } = obligation;
    let head = format!("{clause} `{text}` in `{function}` is {}", obligation.verdict());
    let advice = obligation.advice().into_iter().map(|(kind, advice)| format!("{kind}: {advice}"));
    let mut location = files.location(&obligation.place);
    location["logicalLocations"] = json!([{ "fullyQualifiedName": function, "kind": "function" }]);
    json!({
        "ruleId": format!("unproven-{}", clause.replace('_', "-")),
        "level": if obligation.counterexample.is_some() { "warning" } else { "note" },
        "message": plain_text([head].into_iter().chain(advice)),
        "locations": [location],
    })
}

/// SARIF reads `{0}` as a placeholder and `[text](target)` as a link, and users' code may hold either.
fn plain_text(lines: impl Iterator<Item = String>) -> Value {
    let text = lines.collect::<Vec<_>>().join("\n");
    json!({ "text": text.replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

/// Code scanning reads each path from the top of the repository, and rejects a whole log for one result with no place.
struct Files<'a> {
    /// For the files in the repository, by their names in reports.
    paths: BTreeMap<&'a str, String>,
    /// Where a result goes that has no place of its own.
    origin: String,
}

impl<'a> Files<'a> {
    fn of(origin: &Path, name: &str, sources: &'a Sources) -> Files<'a> {
        let origin = origin.canonicalize().unwrap_or_default();
        let top = origin.ancestors().find(|folder| folder.join(".git").exists());
        let inside = |path: &Path| Some(slashed(path.canonicalize().ok()?.strip_prefix(top?).ok()?));
        let paths = sources.iter().filter_map(|(name, source)| Some((name.as_str(), inside(&source.path)?)));
        let own_name = if origin.ends_with("Cargo.toml") { "Cargo.toml" } else { name };
        Files { paths: paths.collect(), origin: inside(&origin).unwrap_or_else(|| own_name.to_owned()) }
    }

    fn location(&self, place: &Place) -> Value {
        let name = if place.file.is_empty() { &self.origin } else { &place.file };
        let uri = utf8_percent_encode(self.paths.get(place.file.as_str()).unwrap_or(name), ESCAPED_IN_PATH).to_string();
        let region = json!({
            "startLine": place.line.max(1),
            "startColumn": place.column.max(1),
            "endLine": place.end_line.max(1),
            "endColumn": place.end_column.max(1),
        });
        json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
    }
}
