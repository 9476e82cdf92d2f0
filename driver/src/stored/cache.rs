//! Keeps all that the prover found out about a function, among the solver's cached answers.
//!
//! An entry names a function by its digest, and a position by its place among a function's, so it survives edits
//! elsewhere. Whatever cannot be written or read back exactly is a miss.

use super::encode::Encoded;
use super::keys::Keys;
use super::lock::{fits, read_index, read_list, read_proven, write_proven};
use serde_json::{Value as Json, json};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::OnceLock;
use stipula_discharge::memory::{Found, Memory, Outcome, Reach, View};
use stipula_discharge::solver::Solvers;
use stipula_ir::*;

pub struct FunctionCache<'a> {
    unit: &'a Unit,
    solvers: &'a Solvers,
    keys: Keys<'a>,
    by_position: OnceLock<BTreeMap<Pos, (FnId, usize)>>,
    solver: OnceLock<Json>,
}

impl Memory for FunctionCache<'_> {
    fn recall(&self, view: &View) -> Option<Outcome> {
        let read = |reach: Reach| self.solvers.cache().read(&self.keys.key(view, reach));
        let entry: Json =
            serde_json::from_str(&[Reach::View, Reach::All, Reach::Callers].into_iter().find_map(read)?).ok()?;
        let tier = |paid: &Json| Some(if paid.as_bool()? { Tier::Smt } else { Tier::Syntactic });
        Some(Outcome {
            proof: self.read(view.0[0].function, &entry)?,
            debts: self.read_by_check(&entry["debts"], |_| Some(()))?.into_keys().collect(),
            paid: self.read_by_check(&entry["paid"], tier)?,
            refuted: self.read_by_check(&entry["refuted"], |run| self.read_run(run))?,
        })
    }

    fn keep(&self, view: &View, reach: Reach, outcome: &Outcome) {
        if let Some(entry) = self.whole_entry(view.0[0].function, outcome) {
            self.solvers.cache().write(&self.keys.key(view, reach), &entry.to_string());
        }
    }

    fn recall_failures(&self, entries: &[FnId], open: &BTreeSet<(FnId, CheckId)>) -> Option<Found> {
        let entry = self.solvers.cache().read(&self.keys.key_of_search(entries, open))?;
        self.read_by_check(&serde_json::from_str(&entry).ok()?, |run| self.read_run(run))
    }

    fn keep_failures(&self, entries: &[FnId], open: &BTreeSet<(FnId, CheckId)>, found: &Found) {
        let entry = self.write_by_check(found.iter().map(|(check, run)| (*check, self.write_run(run))));
        self.solvers.cache().write(&self.keys.key_of_search(entries, open), &entry.to_string());
    }
}

impl<'a> FunctionCache<'a> {
    pub fn new(unit: &'a Unit, solvers: &'a Solvers, encoded: &'a [Encoded]) -> FunctionCache<'a> {
        let (by_position, solver) = Default::default();
        FunctionCache { unit, solvers, keys: Keys::new(unit, solvers, encoded), by_position, solver }
    }

    /// It is in the entry and not in the key, so that a cold run need not wait for the solver to start.
    fn solver(&self) -> &Json {
        let version = || self.solvers.identity().map(|(_, version)| version);
        self.solver.get_or_init(|| json!(self.solvers.options.enabled.then(version)))
    }

    fn read(&self, id: FnId, entry: &Json) -> Option<FunctionProof> {
        let mut proof = read_proven(entry).filter(|_| entry["solver"] == *self.solver())?;
        proof.inferred = read_list(&entry["inferred"], |note| self.read_note(id, note))?;
        proof.contradiction = read_list(&entry["contradiction"], |check| read_index(check).map(CheckId))?;
        for (at, verdict) in proof.verdicts.iter_mut().filter(|verdict| !verdict.is_proven()).enumerate() {
            *verdict = Verdict::Open(Box::new(self.read_open(id, entry["open"].get(at)?)?));
        }
        fits(self.unit, id, &proof).then_some(proof)
    }

    fn whole_entry(&self, id: FnId, Outcome { proof, debts, paid, refuted }: &Outcome) -> Option<Json> {
        let mut entry = self.entry(id, proof)?;
        entry["debts"] = self.write_by_check(debts.iter().map(|debt| (*debt, Json::Null)));
        entry["paid"] = self.write_by_check(paid.iter().map(|(debt, tier)| (*debt, json!(*tier == Tier::Smt))));
        entry["refuted"] = self.write_by_check(refuted.iter().map(|(debt, run)| (*debt, self.write_run(run))));
        Some(entry)
    }

    /// A map from each function to a list of its checks, each with a value.
    fn write_by_check(&self, values: impl Iterator<Item = ((FnId, CheckId), Json)>) -> Json {
        let mut lists: BTreeMap<&str, Vec<Json>> = BTreeMap::new();
        for ((function, check), value) in values {
            lists.entry(self.keys.name(function)).or_default().push(json!([check.0, value]));
        }
        json!(lists)
    }

    fn read_by_check<T>(
        &self,
        lists: &Json,
        read: impl Fn(&Json) -> Option<T>,
    ) -> Option<BTreeMap<(FnId, CheckId), T>> {
        let mut values = BTreeMap::new();
        for (name, list) in lists.as_object()? {
            let function = self.keys.named(name)?;
            let check = |pair: &Json| {
                read_index(&pair[0]).filter(|check| *check < self.unit.functions[function.0].checks.len())
            };
            values.extend(read_list::<_, Vec<_>>(list, |pair| {
                Some(((function, CheckId(check(pair)?)), read(&pair[1])?))
            })?);
        }
        Some(values)
    }

    fn write_run(&self, Counterexample { function, args, calls }: &Counterexample) -> Json {
        json!([self.keys.name(*function), self.write_values(args), calls])
    }

    fn read_run(&self, run: &Json) -> Option<Counterexample> {
        let calls = read_list(&run[2], |call| call.as_str().map(Into::into))?;
        Some(Counterexample { function: self.read_function(&run[0])?, args: self.read_values(&run[1])?, calls })
    }

    fn entry(&self, id: FnId, proof: &FunctionProof) -> Option<Json> {
        let open = proof.verdicts.iter().filter_map(|verdict| match verdict {
            Verdict::Open(open) => Some(self.write_open(id, open)),
            Verdict::Proven(_) => None,
        });
        let mut entry = write_proven(proof);
        entry["open"] = open.collect::<Option<_>>()?;
        entry["inferred"] = self.write_notes(id, &proof.inferred)?;
        entry["contradiction"] = proof.contradiction.iter().map(|check| check.0).collect();
        entry["solver"] = self.solver().clone();
        Some(entry)
    }

    fn write_open(&self, id: FnId, Open { cause, on_entry, hints, suggestion, counterexample }: &Open) -> Option<Json> {
        let cause = match cause {
            Cause::SolverFailed(_) => return None,
            Cause::UnknownTarget(pointer) => json!([pointer]),
            plain => PLAIN_CAUSES.iter().position(|cause| cause == plain)?.into(),
        };
        let counterexample = counterexample.as_ref().map(|run| self.write_run(run));
        Some(json!([cause, on_entry, self.write_notes(id, hints)?, suggestion, counterexample]))
    }

    fn read_open(&self, id: FnId, open: &Json) -> Option<Open> {
        let [cause, on_entry, hints, suggestion, counterexample] = open.as_array()?.as_slice() else { return None };
        let cause = match cause[0].as_str() {
            Some(pointer) => Cause::UnknownTarget(pointer.into()),
            None => PLAIN_CAUSES.get(read_index(cause)?)?.clone(),
        };
        let counterexample = match counterexample {
            Json::Null => None,
            run => Some(self.read_run(run)?),
        };
        let (hints, suggestion) = (read_list(hints, |hint| self.read_note(id, hint))?, suggestion.as_str());
        Some(Open {
            cause,
            on_entry: on_entry.as_bool()?,
            hints,
            suggestion: suggestion.map(Into::into),
            counterexample,
        })
    }

    fn read_function(&self, name: &Json) -> Option<FnId> {
        self.keys.named(name.as_str()?)
    }

    fn write_notes(&self, id: FnId, notes: &[(Pos, String)]) -> Option<Json> {
        let numbered = |id: FnId| positions(&self.unit.functions[id.0]).into_iter().zip((0..).map(move |at| (id, at)));
        let write = |(pos, text): &(Pos, String)| {
            // The instances of a generic function share their positions, so its own come first.
            if let Some((_, (_, at))) = numbered(id).find(|(own, _)| own == pos) {
                return Some(json!([text, at]));
            }
            let all = self.by_position.get_or_init(|| self.unit.function_ids().flat_map(numbered).collect());
            let (owner, at) = all.get(pos)?;
            Some(json!([text, at, self.keys.name(*owner)]))
        };
        notes.iter().map(write).collect()
    }

    fn read_note(&self, id: FnId, note: &Json) -> Option<(Pos, String)> {
        let owner = note.get(2).map_or(Some(id), |owner| self.read_function(owner))?;
        Some((*positions(&self.unit.functions[owner.0]).get(read_index(&note[1])?)?, note[0].as_str()?.into()))
    }

    fn write_values(&self, values: &[Value]) -> Json {
        let write = |value: &Value| match value {
            Value::Missing => Json::Null,
            Value::Bool(value) => json!(value),
            Value::Int(value) => json!(value.to_string()),
            Value::Float(value) => json!(value.to_bits()),
            Value::Record(variant, fields) => json!(["record", self.write_values(fields), variant]),
            Value::Seq(elements) => json!(["seq", self.write_values(elements)]),
            Value::Ref(pointee) => json!(["ref", self.write_values(std::slice::from_ref(pointee))]),
            Value::Fn(function) => json!(["fn", self.keys.name(*function)]),
        };
        values.iter().map(write).collect()
    }

    fn read_values(&self, values: &Json) -> Option<Vec<Value>> {
        read_list(values, |value| {
            Some(match (value, value[0].as_str()) {
                (Json::Bool(value), _) => Value::Bool(*value),
                (Json::String(digits), _) => Value::Int(digits.parse().ok()?),
                (Json::Number(bits), _) => Value::Float(f64::from_bits(bits.as_u64()?)),
                (_, Some("record")) => Value::Record(read_index(&value[2])?, self.read_values(&value[1])?),
                (_, Some("seq")) => Value::Seq(self.read_values(&value[1])?),
                (_, Some("ref")) => Value::Ref(Box::new(self.read_values(&value[1])?.pop()?)),
                (_, Some("fn")) => Value::Fn(self.read_function(&value[1])?),
                _ => return None,
            })
        })
    }
}

const PLAIN_CAUSES: [Cause; 6] = [
    Cause::Boundary,
    Cause::SolverOff,
    Cause::SolverMissing,
    Cause::OutOfBudget,
    Cause::Quantifiers,
    Cause::NotImplied,
];

/// The places in a function that a note can point at. Two functions with one digest have as many.
fn positions(function: &Function) -> Vec<Pos> {
    let mut all = vec![function.pos];
    function.visit(&mut |stmt| all.push(stmt.pos));
    all.extend(function.checks.iter().map(|info| info.pos).chain(function.vars.iter().map(|var| var.pos)));
    all
}
