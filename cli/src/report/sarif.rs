//! SARIF 2.1.0, for code scanning: every message, and every obligation that is left to prove.

use super::{Obligation, Report};
use crate::message::Message;
use crate::sources::Place;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};
use std::collections::BTreeSet;

const ESCAPED_IN_PATH: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(messages: &[Message], report: Option<&Report>) -> String {
    let told: BTreeSet<&Place> = messages.iter().filter_map(|message| Some(&message.labels.first()?.place)).collect();
    let obligations = report.into_iter().flat_map(|report| &report.obligations);
    let left = obligations.filter(|obligation| obligation.standing().is_open() && !told.contains(&obligation.place));
    let results: Vec<Value> = messages.iter().map(of_message).chain(left.map(of_obligation)).collect();
    let rules: BTreeSet<&str> = results.iter().filter_map(|result| result["ruleId"].as_str()).collect();
    let rule = |id: &&str| json!({ "id": id, "shortDescription": { "text": id.replace(['-', '_'], " ") } });
    let rules: Vec<Value> = rules.iter().map(rule).collect();
    let driver = json!({ "name": "Stipula", "version": env!("CARGO_PKG_VERSION"), "rules": rules });
    let run = json!({ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": results });
    let log = json!({ "$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0", "runs": [run] });
    format!("{log:#}\n")
}

fn of_message(message: &Message) -> Value {
    let lines = [&message.message].into_iter().chain(&message.notes).chain(&message.help);
    let related = message.labels.iter().enumerate().skip(1).map(|(id, label)| {
        let mut related = location(&label.place);
        related["id"] = id.into();
        related["message"] = plain_text(label.text.iter().cloned());
        related
    });
    json!({
        "ruleId": message.code,
        "level": message.level,
        "message": plain_text(lines.cloned()),
        "locations": message.labels.iter().take(1).map(|label| location(&label.place)).collect::<Value>(),
        "relatedLocations": related.collect::<Value>(),
    })
}

fn of_obligation(obligation: &Obligation) -> Value {
    let Obligation { clause, text, function, .. } = obligation;
    let head = format!("{clause} `{text}` in `{function}` is {}", obligation.verdict());
    let advice = obligation.advice().into_iter().map(|(kind, advice)| format!("{kind}: {advice}"));
    let mut location = location(&obligation.place);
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

fn location(place: &Place) -> Value {
    let uri = utf8_percent_encode(&place.file, ESCAPED_IN_PATH).to_string();
    let region = json!({
        "startLine": place.line.max(1),
        "startColumn": place.column.max(1),
        "endLine": place.end_line.max(1),
        "endColumn": place.end_column.max(1),
    });
    json!({ "physicalLocation": { "artifactLocation": { "uri": uri }, "region": region } })
}
