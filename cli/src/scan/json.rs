//! A scan's `discharge.json`, and the comparison with an older one.

use super::{Entry, Scan};
use crate::message::{Label, Message, Severity};
use crate::sources::{Place, SourceFile};
use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::Path;
use stipula_driver::report::FORMAT;
use stipula_scan::Verdict;

pub fn report(scan: &Scan) -> Value {
    let crates: Value = scan.crates.iter().map(|own| json!({ "name": own.name, "version": own.version })).collect();
    json!({ "format": FORMAT, "verdicts": totals(scan), "crates": crates, "functions": scan.entries().map(function).collect::<Value>() })
}

pub fn totals(scan: &Scan) -> Value {
    Value::Object(
        Verdict::NAMES.into_iter().zip(scan.totals()).map(|(name, count)| (name.to_owned(), count.into())).collect(),
    )
}

fn placed(place: Place, mut fields: Value) -> Value {
    json!(place).as_object().into_iter().flatten().for_each(|(name, value)| fields[name] = value.clone());
    fields
}

pub fn function(entry: Entry) -> Value {
    let function = entry.function;
    let mut fields = match &function.verdict {
        Verdict::NeverPanics { assumptions, instances } => {
            json!({ "assumptions": assumptions, "instances": instances })
        }
        Verdict::Panics(panic) => json!({
            "documented": panic.is_documented,
            "calls": panic.calls.lines(),
            "checks": [placed(entry.at(panic.pos), json!({ "clause": panic.kind.name(), "function": panic.within, "text": panic.what }))],
        }),
        Verdict::Open { doubts, instances } => json!({
            "instances": instances,
            "checks": doubts.iter().map(|own| placed(entry.at(own.pos), json!({ "text": own.what, "help": own.help }))).collect::<Value>(),
        }),
        Verdict::Skipped(why) => {
            json!({ "construct": placed(entry.at(why.pos), json!({ "code": why.code, "text": why.message })) })
        }
    };
    (fields["function"], fields["verdict"]) = (function.name.as_str().into(), function.verdict.name().into());
    (fields["entry"], fields["last_line"]) = (function.is_public.into(), function.last_line.into());
    placed(entry.place(), fields)
}

/// The verdict of each function in an older report.
pub fn read_old(path: &Path) -> Result<BTreeMap<String, String>> {
    #[derive(Deserialize)]
    struct Old {
        functions: Vec<Function>,
    }
    #[derive(Deserialize)]
    struct Function {
        function: String,
        verdict: String,
    }
    let old: Old = serde_json::from_str(&SourceFile::read(path)?.text)
        .with_context(|| format!("`{}` is not the discharge.json of a scan", path.display()))?;
    Ok(old.functions.into_iter().map(|own| (own.function, own.verdict)).collect())
}

/// An error for each function that is no longer proven, and each undocumented panic in one that had none.
pub fn regressions(old: &BTreeMap<String, String>, scan: &Scan) -> Vec<Message> {
    let regression = |entry: Entry| {
        let (was, message) = (old.get(&entry.function.name).map(String::as_str), entry.message()?);
        let is_new_panic = was != Some("panics") && entry.panic().is_some_and(|panic| !panic.is_documented);
        let text = Some(was.map_or("it is new".to_owned(), |was| format!("its verdict was `{was}`")));
        let labels = message.labels.iter().cloned().chain([Label { place: entry.place(), text }]).collect();
        (was == Some("never_panics") || is_new_panic).then(|| Message {
            level: Severity::Error,
            code: "regression".to_owned(),
            labels,
            ..message
        })
    };
    scan.entries().filter_map(regression).collect()
}
