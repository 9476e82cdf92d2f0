//! Keeps all that the prover found out about a function, among the solver's cached answers.
//!
//! An entry names a function by its fingerprint, and a position by its place among a function's, so it survives edits
//! elsewhere. Whatever cannot be written or read back exactly is a miss.

use super::lock::{fits, read_index, read_list, read_proven, write_proven};
use serde_json::{Value as Json, json};
use std::cell::OnceCell;
use std::collections::BTreeMap;
use stipula_discharge::solver::{Cache, Solvers};
use stipula_ir::*;

pub struct FunctionCache<'a> {
    unit: &'a Unit,
    solvers: &'a Solvers,
    fingerprints: &'a [String],
    by_fingerprint: OnceCell<BTreeMap<&'a str, FnId>>,
    by_position: OnceCell<BTreeMap<Pos, (FnId, usize)>>,
    solver: OnceCell<Json>,
}

impl<'a> FunctionCache<'a> {
    pub fn new(unit: &'a Unit, solvers: &'a Solvers, fingerprints: &'a [String]) -> FunctionCache<'a> {
        let (by_fingerprint, by_position, solver) = Default::default();
        FunctionCache { unit, solvers, fingerprints, by_fingerprint, by_position, solver }
    }

    fn key(&self, id: FnId) -> String {
        let options = &self.solvers.options;
        let mode = format!("{} {}", options.enabled, options.budget_ms);
        Cache::key(&["function", &self.fingerprints[id.0], SOURCE_HASH, stipula_discharge::SOURCE_HASH, &mode])
    }

    /// It is in the entry and not in the key, so that a cold run need not wait for the solver to start.
    fn solver(&self) -> &Json {
        let version = || self.solvers.identity().map(|(_, version)| version);
        self.solver.get_or_init(|| json!(self.solvers.options.enabled.then(version)))
    }

    pub fn read(&self, id: FnId) -> Option<FunctionProof> {
        let entry: Json = serde_json::from_str(&self.solvers.cache().read(&self.key(id))?).ok()?;
        let mut proof = read_proven(&entry).filter(|_| entry["solver"] == *self.solver())?;
        proof.inferred = read_list(&entry["inferred"], |note| self.read_note(id, note))?;
        proof.contradiction = read_list(&entry["contradiction"], |check| read_index(check).map(CheckId))?;
        for (at, verdict) in proof.verdicts.iter_mut().filter(|verdict| !verdict.is_proven()).enumerate() {
            *verdict = Verdict::Open(Box::new(self.read_open(id, entry["open"].get(at)?)?));
        }
        fits(self.unit, id, &proof).then_some(proof)
    }

    pub fn write(&self, id: FnId, proof: &FunctionProof) {
        if self.solvers.options.cache.is_some()
            && let Some(entry) = self.entry(id, proof)
        {
            self.solvers.cache().write(&self.key(id), &entry.to_string());
        }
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
        let counterexample = counterexample
            .as_ref()
            .map(|Counterexample { function, args }| json!([self.fingerprints[function.0], self.write_values(args)]));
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
            run => Some(Counterexample { function: self.read_function(&run[0])?, args: self.read_values(&run[1])? }),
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

    fn read_function(&self, fingerprint: &Json) -> Option<FnId> {
        let all = || self.fingerprints.iter().map(String::as_str).zip(self.unit.function_ids()).collect();
        self.by_fingerprint.get_or_init(all).get(fingerprint.as_str()?).copied()
    }

    fn write_notes(&self, id: FnId, notes: &[(Pos, String)]) -> Option<Json> {
        let numbered = |id: FnId| positions(&self.unit.functions[id.0]).into_iter().zip((0..).map(move |at| (id, at)));
        let write = |(pos, text): &(Pos, String)| {
            // The instances of a generic function share their positions, so its own come first.
            if let Some((_, (_, at))) = numbered(id).find(|(own, _)| own == pos) {
                return Some(json!([text, at]));
            }
            let all = self.by_position.get_or_init(|| self.unit.function_ids().flat_map(numbered).collect());
            all.get(pos).map(|(owner, at)| json!([text, at, self.fingerprints[owner.0]]))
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
            Value::Fn(function) => json!(["fn", self.fingerprints[function.0]]),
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

/// The places in a function that a note can point at. Two functions with one fingerprint have as many.
fn positions(function: &Function) -> Vec<Pos> {
    let mut all = vec![function.pos];
    function.visit(&mut |stmt| all.push(stmt.pos));
    all.extend(function.checks.iter().map(|info| info.pos).chain(function.vars.iter().map(|var| var.pos)));
    all
}
