//! The proof lock: JSON, with one line for each function, in the order of their names.

use super::encode::Encoded;
use crate::analysis::is_subject;
use crate::digest::sha256;
use serde_json::{Value, json};
use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use stipula_discharge::PROVER_VERSION;
use stipula_ir::{Cause, CheckId, CheckKind, FnId, FunctionProof, Label, Tier, Unit, VarId, Verdict};

const FORMAT: u64 = 1;

/// The prover of a lock that names none.
const FIRST_PROVER: u64 = 1;

/// An entry's seal is this many digits of a hash of the rest of it. It shows damage; it is no signature.
const SEAL_DIGITS: usize = 16;

/// The proofs of the functions of any number of units, for any number of pointer widths.
#[derive(Clone, Debug, PartialEq)]
pub struct Lock {
    /// The version of the prover that made them. They count only under that one.
    prover: u64,
    entries: BTreeMap<Key, Value>,
}

impl Default for Lock {
    fn default() -> Lock {
        Lock { prover: PROVER_VERSION.into(), entries: BTreeMap::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    function: String,
    pointer_bits: u64,
    fingerprint: String,
}

impl Key {
    fn new(unit: &Unit, id: FnId, fingerprint: &str) -> Key {
        Key {
            function: unit.function_name(id),
            pointer_bits: unit.pointer_bits.into(),
            fingerprint: fingerprint.into(),
        }
    }

    fn of(entry: &Value) -> Option<Key> {
        let text = |name: &str| entry.get(name)?.as_str().map(str::to_owned);
        Some(Key {
            function: text("function")?,
            pointer_bits: entry["pointer_bits"].as_u64()?,
            fingerprint: text("key")?,
        })
    }

    fn damaged(&self) -> String {
        format!("the entry of `{}` is damaged", self.function)
    }
}

impl Lock {
    /// From proofs that are [`in_key_order`].
    pub(super) fn of<'a>(unit: &Unit, proofs: impl Iterator<Item = (FnId, &'a str, FunctionProof)>) -> Lock {
        let entry = |(id, fingerprint, proof): (FnId, &str, FunctionProof)| {
            let (key, mut entry) = (Key::new(unit, id, fingerprint), write_proven(&proof));
            entry["function"] = key.function.as_str().into();
            entry["pointer_bits"] = key.pointer_bits.into();
            entry["key"] = fingerprint.into();
            entry["seal"] = seal(&entry).into();
            (key, entry)
        };
        Lock { entries: proofs.map(entry).collect(), ..Lock::default() }
    }

    pub fn merge(locks: impl IntoIterator<Item = Lock>) -> Lock {
        Lock { entries: locks.into_iter().flat_map(|lock| lock.entries).collect(), ..Lock::default() }
    }

    /// Its sound entries for the pointer widths that `fresh` does not cover, which a new lock keeps.
    pub fn for_other_widths(mut self, fresh: &Lock) -> Lock {
        let (widths, counts) = (fresh.widths(), self.lapse().is_none());
        self.entries.retain(|key, entry| counts && !widths.contains(&key.pointer_bits) && unseal(entry).is_some());
        self
    }

    /// The pointer widths of its entries.
    pub fn widths(&self) -> BTreeSet<u64> {
        self.entries.keys().map(|key| key.pointer_bits).collect()
    }

    /// Why none of its entries counts, if none does.
    pub fn lapse(&self) -> Option<&'static str> {
        match self.prover.cmp(&PROVER_VERSION.into()) {
            Ordering::Less => Some("it was made by an older Stipula, which could prove false things"),
            Ordering::Equal => None,
            Ordering::Greater => Some("it was made by a newer Stipula, whose proofs this one cannot read"),
        }
    }

    /// Whether it has an entry under the function's name, whatever the key.
    pub(super) fn names(&self, unit: &Unit, id: FnId) -> bool {
        let first = Key::new(unit, id, "");
        let next = self.entries.range(&first..).next();
        next.is_some_and(|(key, _)| key.function == first.function && key.pointer_bits == first.pointer_bits)
    }

    pub fn functions(&self) -> usize {
        self.entries.len()
    }

    pub fn text(&self) -> String {
        let mut whole = json!({ "format": FORMAT, "functions": self.entries.values().cloned().collect::<Value>() });
        if self.prover != FIRST_PROVER {
            whole["prover"] = self.prover.into();
        }
        crate::report::text(&whole)
    }

    /// An error says what is wrong with the file, without naming it.
    pub fn read(path: &Path) -> Result<Lock, String> {
        Lock::parse(&std::fs::read_to_string(path).map_err(|error| format!("it cannot be read ({error})"))?)
    }

    pub fn parse(text: &str) -> Result<Lock, String> {
        let mut whole: Value = serde_json::from_str(text.trim_start_matches('\u{feff}'))
            .map_err(|error| format!("it is damaged ({error})"))?;
        match (whole["format"].as_u64(), whole.get_mut("functions").map(Value::take)) {
            (Some(FORMAT), Some(Value::Array(entries))) => {
                let keyed = entries.into_iter().map(|entry| Some((Key::of(&entry)?, entry)));
                let entries = keyed.collect::<Option<_>>().ok_or("an entry is damaged")?;
                Ok(Lock { prover: whole["prover"].as_u64().unwrap_or(FIRST_PROVER), entries })
            }
            (Some(newer), _) if newer > FORMAT => {
                Err(format!("it has format {newer}, from a newer Stipula; this one reads format {FORMAT}"))
            }
            _ => Err("it is not a proof lock".into()),
        }
    }

    /// The proofs of those functions whose fingerprints it holds, under whatever name.
    pub(super) fn proofs(
        &self,
        unit: &Unit,
        encoded: &[Encoded],
        fingerprints: &[String],
    ) -> Result<BTreeMap<FnId, FunctionProof>, String> {
        let by_fingerprint: BTreeMap<&String, _> = self.entries.iter().map(|it| (&it.0.fingerprint, it)).collect();
        let proof = |id: FnId| {
            let named = self.entries.get_key_value(&Key::new(unit, id, &fingerprints[id.0]));
            let (key, entry) = named.or_else(|| by_fingerprint.get(&fingerprints[id.0]).copied())?;
            let proof = unseal(entry).and_then(|proof| in_own_order(proof, &encoded[id.0]));
            Some(proof.filter(|proof| fits(unit, id, proof)).map(|proof| (id, proof)).ok_or_else(|| key.damaged()))
        };
        unit.function_ids().filter(|id| is_subject(&unit.functions[id.0])).filter_map(proof).collect()
    }

    /// Where it differs from `fresh`, a lock that was just proven, at the widths that `fresh` covers. It may hold less
    /// of a function than a better solver proves, but never more.
    pub fn verify(&self, fresh: &Lock) -> Vec<String> {
        if let Some(lapse) = self.lapse() {
            return vec![lapse.into()];
        }
        let widths = fresh.widths();
        let covered = || self.entries.iter().filter(|(key, _)| widths.is_empty() || widths.contains(&key.pointer_bits));
        let locked_names: BTreeSet<_> = covered().map(|(key, _)| &key.function).collect();
        let fresh_names: BTreeSet<_> = fresh.entries.keys().map(|key| &key.function).collect();
        let fault = |(key, entry): (&Key, &Value)| match (unseal(entry), fresh.entries.get(key).and_then(read_proven)) {
            (None, _) => Some(key.damaged()),
            (Some(claimed), Some(proven)) if implies(&proven, &claimed) => None,
            (_, Some(_)) => Some(format!("the entry of `{}` claims more than was proven now", key.function)),
            _ if fresh_names.contains(&key.function) => Some(format!("the entry of `{}` is out of date", key.function)),
            _ => Some(format!("the entry of `{}` matches no function", key.function)),
        };
        let missing = fresh_names.difference(&locked_names).map(|name| format!("`{name}` has no entry"));
        covered().filter_map(fault).chain(missing).collect()
    }
}

/// What is proven, with the numbers that the function's key gives to its checks, loops and variables.
pub(super) fn in_key_order(proof: &FunctionProof, encoded: &Encoded) -> FunctionProof {
    let verdicts = encoded.checks.in_order.iter().filter_map(|check| proof.verdicts.get(check.0).cloned());
    let loops: BTreeSet<usize> = proof.ending_loops.iter().filter_map(|label| encoded.labels.number(*label)).collect();
    let ranges =
        proof.ranges.iter().filter_map(|(var, range)| Some((VarId(encoded.vars.number(*var)?), range.clone())));
    FunctionProof {
        verdicts: verdicts.collect(),
        ending_loops: loops.into_iter().map(Label).collect(),
        ranges: ranges.collect(),
        ..FunctionProof::default()
    }
}

/// The inverse of [`in_key_order`], if all the numbers are the function's.
fn in_own_order(proof: FunctionProof, encoded: &Encoded) -> Option<FunctionProof> {
    let verdict = |check: usize| proof.verdicts.get(encoded.checks.number(CheckId(check))?).cloned();
    let loops = proof.ending_loops.iter().map(|label| encoded.labels.in_order.get(label.0).copied());
    let ranges = proof.ranges.iter().map(|(var, range)| Some((*encoded.vars.in_order.get(var.0)?, range.clone())));
    Some(FunctionProof {
        verdicts: (0..proof.verdicts.len()).map(verdict).collect::<Option<_>>()?,
        ending_loops: loops.collect::<Option<_>>()?,
        ranges: ranges.collect::<Option<_>>()?,
        ..FunctionProof::default()
    })
}

/// Whether it leaves nothing that a prover could add.
pub(super) fn is_whole(unit: &Unit, id: FnId, proof: &FunctionProof) -> bool {
    let mut checks = unit.functions[id.0].checks.iter().zip(&proof.verdicts);
    checks.all(|(info, verdict)| verdict.is_proven() || info.kind == CheckKind::Requires)
}

/// Whether the proof has the function's shape, so that no later pass can index past an end.
pub(super) fn fits(unit: &Unit, id: FnId, proof: &FunctionProof) -> bool {
    let function = &unit.functions[id.0];
    proof.verdicts.len() == function.checks.len()
        && proof.ranges.keys().all(|var| function.vars.get(var.0).is_some_and(|var| var.ty.is_integer()))
        && proof.contradiction.iter().all(|check| check.0 < function.checks.len())
}

fn implies(proven: &FunctionProof, claimed: &FunctionProof) -> bool {
    let mut verdicts = proven.verdicts.iter().zip(&claimed.verdicts);
    proven.verdicts.len() == claimed.verdicts.len()
        && verdicts.all(|(proven, claimed)| proven.is_proven() || !claimed.is_proven())
        && claimed.ending_loops.iter().all(|label| proven.ending_loops.contains(label))
        && claimed.ranges.iter().all(|(var, (low, high))| {
            proven.ranges.get(var).is_some_and(|(least, greatest)| low <= least && greatest <= high)
        })
}

fn seal(entry: &Value) -> String {
    let fields =
        ["function", "pointer_bits", "key", "verdicts", "ending_loops", "ranges"].map(|name| entry[name].to_string());
    sha256(fields.join(" ").as_bytes())[..SEAL_DIGITS].to_owned()
}

fn unseal(entry: &Value) -> Option<FunctionProof> {
    (entry["seal"] == seal(entry)).then(|| read_proven(entry))?
}

/// All that is proven of a function. Why the rest is not is left out.
pub(super) fn write_proven(proof: &FunctionProof) -> Value {
    let mark = |verdict: &Verdict| match verdict {
        Verdict::Proven(Tier::Syntactic) => '1',
        Verdict::Proven(Tier::Smt) => '2',
        Verdict::Open(open) if open.cause == Cause::Boundary => 'b',
        Verdict::Open(_) => '-',
    };
    let mut entry = json!({ "verdicts": proof.verdicts.iter().map(mark).collect::<String>() });
    if !proof.ending_loops.is_empty() {
        entry["ending_loops"] = proof.ending_loops.iter().map(|label| label.0).collect();
    }
    if !proof.ranges.is_empty() {
        let ranges = proof.ranges.iter().map(|(var, (least, greatest))| format!("{} {least} {greatest}", var.0));
        entry["ranges"] = ranges.collect();
    }
    entry
}

pub(super) fn read_proven(entry: &Value) -> Option<FunctionProof> {
    let verdict = |mark: char| match mark {
        '1' => Some(Verdict::Proven(Tier::Syntactic)),
        '2' => Some(Verdict::Proven(Tier::Smt)),
        'b' => Some(Verdict::open(Cause::Boundary)),
        '-' => Some(Verdict::open(Cause::NotImplied)),
        _ => None,
    };
    let range = |range: &Value| {
        let mut words = range.as_str()?.split(' ');
        Some((VarId(words.next()?.parse().ok()?), (words.next()?.parse().ok()?, words.next()?.parse().ok()?)))
    };
    Some(FunctionProof {
        verdicts: entry["verdicts"].as_str()?.chars().map(verdict).collect::<Option<_>>()?,
        ending_loops: read_list(&entry["ending_loops"], |label| read_index(label).map(Label))?,
        ranges: read_list(&entry["ranges"], range)?,
        ..FunctionProof::default()
    })
}

/// A list that is absent is empty.
pub(super) fn read_list<T, C: FromIterator<T>>(list: &Value, read: impl Fn(&Value) -> Option<T>) -> Option<C> {
    let items = if list.is_null() { &[][..] } else { list.as_array()? };
    items.iter().map(read).collect()
}

pub(super) fn read_index(number: &Value) -> Option<usize> {
    number.as_u64()?.try_into().ok()
}
