//! `discharge.json`. Its shape is `docs/discharge.schema.json`, and it only ever gains fields.

mod assumptions;
mod entries;
mod functions;

pub(crate) use entries::Reporter;

use serde_json::{Value, json};

pub const FORMAT: u64 = 1;

/// The lists whose entries name their unit, by its index in `units`.
const LISTS: [&str; 5] = ["obligations", "functions", "inferred", "assumptions", "private_invariants"];

const STATUSES: [&str; 3] = ["proven", "runtime", "unknown"];

/// One report on all the units of these reports, in their order.
pub fn merge(reports: impl IntoIterator<Item = Value>) -> Value {
    let mut units = Vec::new();
    let mut lists = LISTS.map(|_| Vec::new());
    for mut report in reports {
        for (name, merged) in LISTS.iter().zip(&mut lists) {
            merged.extend(take_list(&mut report, name).into_iter().map(|mut entry| {
                if let Some(unit) = entry.get_mut("unit") {
                    *unit = unit.as_u64().unwrap_or(0).saturating_add(units.len() as u64).into();
                }
                entry
            }));
        }
        units.extend(take_list(&mut report, "units"));
    }
    assemble(units, lists)
}

fn take_list(report: &mut Value, name: &str) -> Vec<Value> {
    report.get_mut(name).and_then(Value::as_array_mut).map(std::mem::take).unwrap_or_default()
}

fn assemble(units: Vec<Value>, lists: [Vec<Value>; LISTS.len()]) -> Value {
    let mut report = json!({ "format": FORMAT });
    for status in STATUSES {
        report[status] = lists[0].iter().filter(|entry| entry["status"] == status).count().into();
    }
    report["refuted"] = lists[0].iter().filter(|entry| entry["cause"] == "counterexample").count().into();
    report["units"] = units.into();
    for (name, list) in LISTS.into_iter().zip(lists) {
        report[name] = list.into();
    }
    report
}

/// The text of the file: the totals first, then one line for each entry, which suits `diff` and `grep`.
pub fn text(report: &Value) -> String {
    let (lists, totals): (Vec<_>, Vec<_>) = report.as_object().into_iter().flatten().partition(|(_, v)| v.is_array());
    let member = |(name, value): (&String, &Value)| match value.as_array() {
        Some(entries) if !entries.is_empty() => {
            let lines: Vec<String> = entries.iter().map(line).collect();
            format!("  {}: [\n    {}\n  ]", json!(name), lines.join(",\n    "))
        }
        _ => format!("  {}: {value}", json!(name)),
    };
    format!("{{\n{}\n}}\n", totals.into_iter().chain(lists).map(member).collect::<Vec<_>>().join(",\n"))
}

/// An entry, with the fields that a reader looks for first at its start, and its position at its end.
fn line(entry: &Value) -> String {
    const FIRST: [&str; 9] = ["name", "function", "verdict", "clause", "index", "status", "tier", "text", "reason"];
    const LAST: [&str; 6] = ["unit", "file", "line", "column", "end_line", "end_column"];
    let Some(fields) = entry.as_object() else { return entry.to_string() };
    let others = fields.keys().map(String::as_str).filter(|name| !FIRST.contains(name) && !LAST.contains(name));
    let names = FIRST.into_iter().chain(others).chain(LAST);
    let members: Vec<_> = names.filter_map(|name| Some(format!("{}:{}", json!(name), fields.get(name)?))).collect();
    format!("{{{}}}", members.join(","))
}
