//! The forms of `cargo stipula report`. Each is made from `discharge.json`, which is read here into types.

pub mod evidence;
pub mod html;
mod misra;
mod power_of_ten;
pub mod regressions;
pub mod sarif;
pub mod table;

use crate::sources::Place;
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use stipula_ir::{Access, FnId};

#[derive(Deserialize)]
pub struct Report {
    pub units: Vec<Unit>,
    pub obligations: Vec<Obligation>,
    pub functions: Vec<Function>,
    pub inferred: Vec<Remark>,
    pub assumptions: Vec<Remark>,
    #[serde(default)]
    pub private_invariants: Vec<PrivateInvariant>,
}

#[derive(Deserialize)]
pub struct Unit {
    pub name: String,
    #[serde(flatten)]
    pub place: Place,
    pub solver: Option<String>,
    pub options: BTreeMap<String, serde_json::Value>,
}

#[derive(Deserialize)]
pub struct Obligation {
    #[serde(default)]
    pub unit: usize,
    pub function: String,
    pub clause: String,
    pub status: String,
    #[serde(default)]
    pub text: String,
    #[serde(flatten)]
    pub place: Place,
    pub tier: Option<String>,
    #[serde(default)]
    pub locked: bool,
    pub reason: Option<String>,
    pub cause: Option<String>,
    pub checkable: Option<bool>,
    pub counterexample: Option<Counterexample>,
    #[serde(default)]
    pub hints: Vec<Remark>,
    pub suggestion: Option<String>,
}

#[derive(Deserialize)]
pub struct Counterexample {
    pub function: String,
    pub text: String,
    #[serde(default)]
    pub calls: Vec<String>,
}

#[derive(Deserialize)]
pub struct PrivateInvariant {
    /// Its struct's.
    pub name: String,
    pub text: String,
}

/// An inferred invariant, an assumption or a hint.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Remark {
    pub unit: usize,
    pub function: String,
    pub kind: String,
    pub text: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Deserialize)]
pub struct Function {
    pub unit: usize,
    pub function: String,
    #[serde(flatten)]
    pub place: Place,
    pub kind: String,
    pub annotations: Annotations,
    pub facts: Facts,
}

#[derive(Deserialize)]
pub struct Annotations {
    pub panics_never: bool,
    pub no_alloc: bool,
    pub terminates: bool,
    pub examples: Vec<String>,
    pub caps: Option<Vec<String>>,
    #[serde(default)]
    pub complexity: Vec<String>,
}

#[derive(Deserialize)]
pub struct Facts {
    pub lines: u32,
    pub loops: Vec<Loop>,
    pub steps: Option<String>,
    pub unbounded: Option<Remark>,
    pub recursive: bool,
    pub allocates: bool,
    pub function_pointers: bool,
    pub never_panics: bool,
    pub foreign: Vec<String>,
    pub imported: Vec<String>,
}

#[derive(Deserialize)]
pub struct Loop {
    pub line: u32,
    pub ends: bool,
}

/// How an obligation stands, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Proven,
    /// Checked where other code comes in, so there is nothing to prove.
    Boundary,
    Unknown,
    Unproven,
    Refuted,
}

impl Standing {
    pub const ALL: [Standing; 5] =
        [Standing::Proven, Standing::Boundary, Standing::Unknown, Standing::Unproven, Standing::Refuted];

    pub fn name(self) -> &'static str {
        ["proven", "boundary", "unknown", "unproven", "refuted"][self as usize]
    }

    /// There is something left to prove.
    pub fn is_open(self) -> bool {
        self > Standing::Boundary
    }
}

impl Obligation {
    pub fn standing(&self) -> Standing {
        match (self.status.as_str(), self.cause.as_deref()) {
            ("proven", _) => Standing::Proven,
            (_, Some("boundary")) => Standing::Boundary,
            _ if self.counterexample.is_some() => Standing::Refuted,
            ("unknown", _) => Standing::Unknown,
            _ => Standing::Unproven,
        }
    }

    /// A few words on how it stands.
    pub fn verdict(&self) -> String {
        let words = match self.standing() {
            Standing::Proven if self.tier.as_deref() == Some("smt") => "proven by the solver",
            Standing::Proven => "proven with no solver",
            _ if self.checkable == Some(false) => "not verified, and not checked at run time",
            Standing::Boundary => "checked at the boundary",
            Standing::Unknown => "unknown, checked at run time",
            Standing::Unproven => "not proven, checked at run time",
            Standing::Refuted => "refuted, checked at run time",
        };
        format!("{words}{}", if self.locked { " (from a lock)" } else { "" })
    }

    /// All else that there is to tell, each with a word for what it is. A counterexample is its own reason.
    pub fn advice(&self) -> Vec<(&'static str, String)> {
        let (kind, reason) = match (&self.counterexample, &self.reason) {
            (Some(Counterexample { calls, .. }), _) if !calls.is_empty() => ("counterexample", calls.join(" ")),
            (Some(Counterexample { function, text, .. }), _) => ("counterexample", format!("{function}({text})")),
            (None, Some(reason)) => ("reason", reason.clone()),
            (None, None) => return Vec::new(),
        };
        let mut advice = vec![(kind, reason.clone())];
        let hints = self.hints.iter().filter(|hint| !reason.contains(&hint.text));
        advice.extend(hints.map(|hint| ("hint", format!("{} (line {})", hint.text, hint.place.line))));
        advice.extend(self.suggestion.iter().map(|clause| ("suggestion", format!("#[requires({clause})]"))));
        advice
    }
}

impl Function {
    /// The most steps of a call, or why that is not known.
    pub fn steps(&self) -> Option<String> {
        let unbounded =
            self.facts.unbounded.as_ref().map(|it| format!("unknown: at line {}, {}", it.place.line, it.text));
        self.facts.steps.clone().or(unbounded)
    }

    /// Its annotations, as the source spells them.
    pub fn promises(&self) -> Vec<String> {
        let Annotations { panics_never, no_alloc, terminates, examples, caps, complexity } = &self.annotations;
        let simple = [("panics(never)", panics_never), ("mem(no_alloc)", no_alloc), ("terminates", terminates)];
        let simple = simple.into_iter().filter(|(_, promised)| **promised).map(|(name, _)| name.to_owned());
        let caps = caps.iter().map(|reached| format!("caps({})", reached.join(", ")));
        let caps = caps.chain(complexity.iter().map(|order| format!("complexity({order})")));
        let examples = (!examples.is_empty()).then(|| crate::terminal::count(examples.len(), "example"));
        let kind = (self.kind != "code").then(|| self.kind.clone());
        kind.into_iter().chain(simple).chain(caps).chain(examples).collect()
    }
}

/// A function with all that the report has on it.
pub struct Section<'a> {
    pub function: &'a Function,
    pub obligations: Vec<&'a Obligation>,
    pub inferred: Vec<&'a Remark>,
}

impl Report {
    pub fn read(json: &serde_json::Value) -> Result<Report> {
        Report::deserialize(json).context("cannot read the report")
    }

    pub fn sections(&self) -> Vec<Section<'_>> {
        let mut obligations = by_function(&self.obligations, |entry| (entry.unit, &entry.function));
        let mut inferred = by_function(&self.inferred, |entry| (entry.unit, &entry.function));
        let sections = self.functions.iter().map(|function| {
            let key = (function.unit, &function.function);
            let (obligations, inferred) = (obligations.remove(&key), inferred.remove(&key));
            Section { function, obligations: obligations.unwrap_or_default(), inferred: inferred.unwrap_or_default() }
        });
        sections.collect()
    }
}

/// A unit's own functions, by their names in the report.
pub fn function_ids(unit: &stipula_ir::Unit) -> BTreeMap<String, FnId> {
    let is_own = |id: &FnId| {
        let function = &unit.functions[id.0];
        function.access != Access::Twin && unit.is_own(function.pos) && !function.annotations.compile_time
    };
    unit.function_ids().filter(is_own).map(|id| (unit.function_name(id), id)).collect()
}

fn by_function<'a, T>(
    entries: &'a [T],
    key: impl Fn(&'a T) -> (usize, &'a String),
) -> BTreeMap<(usize, &'a String), Vec<&'a T>> {
    let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
    entries.iter().for_each(|entry| groups.entry(key(entry)).or_default().push(entry));
    groups
}

/// How many of `obligations` have each standing, in the order of [`Standing::ALL`].
pub fn tally<'a>(obligations: impl IntoIterator<Item = &'a Obligation>) -> [usize; 5] {
    let mut counts = [0; 5];
    obligations.into_iter().for_each(|obligation| counts[obligation.standing() as usize] += 1);
    counts
}
