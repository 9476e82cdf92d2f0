//! One unit's report: its own entry, and one for each obligation.

use crate::analysis::{Analysis, Obligation};
use crate::{Options, bridge, digest, transpiler};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use stipula_discharge::solver::Solvers;
use stipula_ir::{Cause, CheckKind, FnId, Open, Pos, Tier, Verdict};

pub(crate) struct Reporter<'a> {
    pub analysis: &'a Analysis<'a>,
    pub options: &'a Options,
    pub runs: &'a bridge::Runs,
    pub solvers: &'a Solvers,
    /// The functions whose verdicts came from a lock.
    pub locked: &'a BTreeSet<FnId>,
    pub c: Option<&'a transpiler::Output>,
}

impl Reporter<'_> {
    pub fn report(&self) -> Value {
        let subjects = self.analysis.subjects();
        let obligations = subjects.iter().flat_map(|id| self.obligations(*id)).collect();
        let functions = self.functions(&subjects);
        let inferred = subjects.iter().flat_map(|id| {
            let inferred = self.analysis.proof.functions[id.0].inferred.iter();
            inferred.map(|(pos, text)| self.entry(*id, *pos, json!({ "text": text })))
        });
        let lists =
            [obligations, functions, inferred.collect(), self.assumptions(&subjects), self.private_invariants()];
        super::assemble(vec![self.unit()], lists)
    }

    /// Those of a generic struct are shown for all arguments, if it has such an instance.
    fn private_invariants(&self) -> Vec<Value> {
        let (unit, mut entries) = (self.analysis.unit, Vec::new());
        for own in &unit.privacy.structs {
            let id = *own.instances.iter().find(|id| !unit.adts[id.0].public).unwrap_or(&own.instances[0]);
            let (adt, texts) = (&unit.adts[id.0], own.invariants.iter().filter_map(|it| unit.show_invariant(id, it)));
            let entry = |text: String| json!({ "name": unit.path_name(&adt.path), "text": text, "unit": 0 });
            entries.extend(texts.map(|text| self.placed(adt.pos, entry(text))));
        }
        entries
    }

    pub(super) fn placed(&self, pos: Pos, mut entry: Value) -> Value {
        entry["file"] = self.analysis.unit.sources.get(pos.file as usize).map_or("", |source| &source.file).into();
        entry["line"] = pos.line.into();
        entry["column"] = pos.column.into();
        entry["end_line"] = pos.end_line.into();
        entry["end_column"] = pos.end_column.into();
        entry
    }

    pub(super) fn entry(&self, function: FnId, pos: Pos, mut entry: Value) -> Value {
        entry["unit"] = 0.into();
        entry["function"] = self.name(function).into();
        self.placed(pos, entry)
    }

    pub(super) fn name(&self, function: FnId) -> String {
        self.analysis.unit.function_name(function)
    }

    fn unit(&self) -> Value {
        let (unit, solver) = (self.analysis.unit, &self.solvers.options);
        let tokens = unit.sources.iter().filter(|source| source.hash.is_empty()).flat_map(|source| &source.tokens);
        let source = tokens.map(|(_, token)| token.as_str()).collect::<Vec<_>>().join("\n");
        let mut entry = json!({
            "name": unit.name,
            "tool": env!("CARGO_PKG_VERSION"),
            "solver": solver.enabled.then(|| self.solvers.identity().map(|(_, version)| version)),
            "options": {
                "prove": solver.enabled,
                "budget_ms": solver.budget_ms,
                "pointer_bits": unit.pointer_bits,
                "strict": unit.strict,
                "defensive": unit.defensive,
                "audit": self.options.emit.as_ref().is_some_and(|emit| emit.audit),
                "level": self.options.frontend.level,
            },
            "hashes": { "source": digest::sha256(source.as_bytes()) },
        });
        if let Some(c) = self.c {
            entry["c_file"] = format!("{}.c", c.stem).into();
            entry["header_file"] = format!("{}.h", c.stem).into();
            entry["hashes"]["c"] = digest::sha256(c.source.as_bytes()).into();
            entry["hashes"]["header"] = digest::sha256(c.header.as_bytes()).into();
        }
        self.placed(unit.pos, entry)
    }

    fn obligations(&self, id: FnId) -> Vec<Value> {
        let mut counts = BTreeMap::<CheckKind, usize>::new();
        let entry = |obligation: &Obligation| {
            let (info, index) = (obligation.info, counts.entry(obligation.info.kind).or_default());
            let mut entry = json!({ "clause": info.kind.name(), "index": *index, "text": info.text });
            *index += 1;
            if let Some((callee, _)) = info.callee {
                entry["callee"] = self.name(callee).into();
            }
            match obligation.verdict {
                Verdict::Proven(tier) => self.proven(&mut entry, id, *tier),
                Verdict::Open(open) => self.open(&mut entry, obligation, open),
            }
            self.entry(id, info.pos, entry)
        };
        let mut obligations = self.analysis.obligations(id);
        obligations.sort_by_key(|it| !matches!(it.info.kind, CheckKind::Requires | CheckKind::Ensures));
        obligations.iter().map(entry).collect()
    }

    fn proven(&self, entry: &mut Value, id: FnId, tier: Tier) {
        entry["status"] = "proven".into();
        entry["tier"] = if tier == Tier::Syntactic { "syntactic" } else { "smt" }.into();
        if self.locked.contains(&id) {
            entry["locked"] = true.into();
        }
    }

    fn open(&self, entry: &mut Value, obligation: &Obligation, open: &Open) {
        let (status, cause) = match &open.cause {
            _ if obligation.is_boundary() => ("runtime", "boundary"),
            _ if open.counterexample.is_some() => ("runtime", "counterexample"),
            Cause::Boundary | Cause::NotImplied => ("runtime", "not_implied"),
            Cause::Quantifiers => ("runtime", "quantifiers"),
            Cause::UnknownTarget(_) => ("runtime", "unknown_target"),
            Cause::SolverOff => ("runtime", "solver_off"),
            Cause::SolverMissing => ("runtime", "solver_missing"),
            Cause::SolverFailed(_) => ("unknown", "solver_failed"),
            Cause::Internal(_) => ("unknown", "internal_error"),
            Cause::OutOfBudget => ("unknown", "out_of_budget"),
        };
        entry["status"] = status.into();
        entry["cause"] = cause.into();
        entry["reason"] = obligation.reason(open).into();
        if !obligation.checkable {
            entry["checkable"] = false.into();
        }
        if let Some(example) = &open.counterexample {
            let unit = self.analysis.unit;
            let arguments = unit.named_arguments(example.function, &example.args).into_iter();
            entry["counterexample"] = json!({
                "function": self.name(example.function),
                "text": unit.show_arguments(example.function, &example.args),
                "arguments": arguments.map(|(name, value)| json!({ "name": name, "value": value })).collect::<Value>(),
            });
            if !example.calls.is_empty() {
                entry["counterexample"]["calls"] = example.calls.clone().into();
            }
        }
        if !open.hints.is_empty() {
            entry["hints"] = open.hints.iter().map(|(pos, text)| self.placed(*pos, json!({ "text": text }))).collect();
        }
        if let Some(suggestion) = &open.suggestion {
            entry["suggestion"] = suggestion.as_str().into();
        }
    }
}
