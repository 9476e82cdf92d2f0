//! The report's `functions`: what each promises, and what was found of it and of all that it reaches.

use super::Reporter;
use crate::analysis::{Promise, Target};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use stipula_ir::{Body, CheckKind, FnId, Function, Supplier};

/// Something that holds of a function if it holds of one that it reaches.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Trait {
    Breaks(Promise),
    Recursive,
    CallsPointer,
    Foreign(FnId),
    Imported(FnId),
}

impl Reporter<'_> {
    pub(super) fn functions(&self, subjects: &[FnId]) -> Vec<Value> {
        let traits = self.analysis.calls.graph.gather(|id| self.traits(id));
        subjects.iter().map(|id| self.function(*id, &traits[id.0])).collect()
    }

    fn traits(&self, id: FnId) -> Vec<Trait> {
        let (analysis, function) = (self.analysis, self.analysis.function(id));
        match (&function.body, &function.annotations.caps) {
            (Body::Foreign(_), _) if function.annotations.is_trusted => return Vec::new(),
            (Body::Foreign(_), _) if function.ensures.is_empty() => return vec![Trait::Foreign(id)],
            (Body::Foreign(_), _) => return vec![Trait::Foreign(id), Trait::Breaks(Promise::NeverPanics)],
            (Body::Opaque(supplier), _) => {
                let is_excused = |promise: &Promise| *promise == Promise::NeverPanics && *supplier == Supplier::Caller;
                return Promise::ALL.into_iter().filter(|promise| !is_excused(promise)).map(Trait::Breaks).collect();
            }
            (Body::Imported { .. }, caps) => {
                let foreign = caps.iter().flat_map(|(_, allowed)| allowed).map(|id| Trait::Foreign(*id));
                return foreign.chain([Trait::Imported(id)]).collect();
            }
            _ => {}
        }
        let broken = Promise::ALL.into_iter().filter(|promise| !analysis.breaches(id, *promise).is_empty());
        let mut traits: Vec<_> = broken.map(Trait::Breaks).collect();
        let mut checks = function.checks.iter().zip(&analysis.proof.functions[id.0].verdicts);
        if checks.any(|(info, verdict)| {
            info.kind != CheckKind::Requires && !info.is_remote && !info.is_boundary && !verdict.is_proven()
        }) {
            traits.push(Trait::Breaks(Promise::NeverPanics));
        }
        for (_, target) in &analysis.calls.sites[id.0] {
            let recursive = target.function().is_some_and(|callee| analysis.calls.graph.leads_back(id, callee));
            traits.extend(recursive.then_some(Trait::Recursive));
            traits.extend((!matches!(target, Target::Direct(_))).then_some(Trait::CallsPointer));
        }
        traits
    }

    fn function(&self, id: FnId, traits: &BTreeSet<Trait>) -> Value {
        let function = self.analysis.function(id);
        let kind = match function.body {
            Body::Spec { .. } => "spec",
            Body::Foreign(_) | Body::Opaque(_) => "foreign",
            _ => "code",
        };
        let mut entry = json!({
            "kind": kind,
            "entry": self.analysis.has_entry(id),
            "annotations": self.annotations(function),
            "facts": self.facts(id, traits),
        });
        match self.analysis.costs.get(&id) {
            Some(Ok(cost)) => entry["facts"]["steps"] = cost.steps.to_string().into(),
            Some(Err(what)) => entry["facts"]["unbounded"] = self.placed(what.pos, json!({ "text": what.why })),
            None => {}
        }
        if let Some(reason) = self.runs.get(&id) {
            entry["runs"] = if reason.is_some() { "rust" } else { "c" }.into();
            reason.iter().for_each(|reason| entry["runs_because"] = reason.text().into());
        }
        self.entry(id, function.pos, entry)
    }

    fn annotations(&self, function: &Function) -> Value {
        let (unit, annotations) = (self.analysis.unit, &function.annotations);
        let mut entry = json!({
            "panics_never": annotations.never_panics.is_some(),
            "no_alloc": annotations.no_alloc.is_some(),
            "terminates": annotations.terminates.is_some(),
            "examples": annotations.examples.iter().map(|id| unit.text(unit.functions[id.0].pos)).collect::<Value>(),
        });
        if !annotations.complexity.is_empty() {
            entry["complexity"] = annotations.complexity.iter().map(|it| unit.text(it.pos)).collect();
        }
        if let Some((_, allowed)) = &annotations.caps {
            entry["caps"] = allowed.iter().map(|id| self.name(*id)).collect();
        }
        entry
    }

    fn facts(&self, id: FnId, traits: &BTreeSet<Trait>) -> Value {
        let function = self.analysis.function(id);
        let last_line = self.analysis.unit.sources[function.pos.file as usize].last_line(function.pos);
        let names = |select: fn(&Trait) -> Option<FnId>| -> Value {
            traits.iter().filter_map(select).map(|id| self.name(id)).collect::<BTreeSet<_>>().into_iter().collect()
        };
        let loops = self.analysis.loops(id).into_iter().map(|(pos, ends)| self.placed(pos, json!({ "ends": ends })));
        json!({
            "last_line": last_line,
            "lines": last_line - function.pos.line + 1,
            "loops": loops.collect::<Value>(),
            "recursive": traits.contains(&Trait::Recursive),
            "terminates": !traits.contains(&Trait::Breaks(Promise::Terminates)),
            "allocates": traits.contains(&Trait::Breaks(Promise::NoAlloc)),
            "never_panics": !traits.contains(&Trait::Breaks(Promise::NeverPanics)),
            "function_pointers": traits.contains(&Trait::CallsPointer),
            "foreign": names(|it| if let Trait::Foreign(id) = it { Some(*id) } else { None }),
            "imported": names(|it| if let Trait::Imported(id) = it { Some(*id) } else { None }),
        })
    }
}
