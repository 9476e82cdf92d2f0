//! The keys of the cache: each is a hash of all that one function's outcome rests on, with the names.

use super::encode::Encoded;
use super::fingerprint::{own_digests, with_callees};
use std::collections::BTreeMap;
use stipula_discharge::memory::{Glimpse, Reach, View};
use stipula_discharge::solver::{Cache, Solvers};
use stipula_ir::{Body, FnId, SOURCE_HASH, Unit};

pub struct Keys<'a> {
    unit: &'a Unit,
    encoded: &'a [Encoded],
    /// For each function, its own digest, and that with all that it refers to.
    own: Vec<String>,
    closed: Vec<String>,
    /// `None` where several functions have one digest.
    by_digest: BTreeMap<String, Option<FnId>>,
    mode: String,
}

impl<'a> Keys<'a> {
    pub fn new(unit: &'a Unit, solvers: &Solvers, encoded: &'a [Encoded]) -> Keys<'a> {
        let options = &solvers.options;
        let own = own_digests(unit, encoded, |it| format!("{}{}", it.meaning, it.spelling), options.enabled);
        let mut by_digest = BTreeMap::new();
        for (digest, id) in own.iter().zip(unit.function_ids()) {
            by_digest.entry(digest.clone()).and_modify(|known| *known = None).or_insert(Some(id));
        }
        let mode =
            format!("{SOURCE_HASH} {} {} {}", stipula_discharge::SOURCE_HASH, options.enabled, options.budget_ms);
        Keys { unit, encoded, closed: with_callees(&own, encoded), own, by_digest, mode }
    }

    /// What stands for a function in an entry, unless it would stand for another too.
    pub fn name(&self, function: FnId) -> Option<&str> {
        self.named(&self.own[function.0]).map(|_| self.own[function.0].as_str())
    }

    pub fn named(&self, name: &str) -> Option<FnId> {
        *self.by_digest.get(name)?
    }

    pub fn key(&self, view: &View, reach: Reach) -> Option<String> {
        let labels = view.0.iter().map(|glimpse| Some((glimpse.function, self.label(glimpse)?)));
        let labels: BTreeMap<FnId, String> = labels.collect::<Option<_>>()?;
        let with_references = |glimpse: &Glimpse| {
            let Encoded { references, contract_references, .. } = &self.encoded[glimpse.function.0];
            let read = if glimpse.is_seen_through { references } else { &references[..*contract_references] };
            let label = |id: &FnId| match labels.get(id) {
                Some(label) if !matches!(self.unit.functions[id.0].body, Body::Spec { .. }) => label,
                _ => &self.closed[id.0],
            };
            read.iter().map(label).fold(labels[&glimpse.function].clone(), |text, label| text + " " + label)
        };
        let mut parts: Vec<String> = view.0.iter().map(with_references).collect();
        parts[1..].sort();
        let whole = if reach == Reach::All { &self.closed[view.0[0].function.0] } else { "" };
        Some(Cache::key(&["function", &self.mode, whole, &parts.join(";")]))
    }

    /// A hash of what is read of a function itself.
    fn label(&self, Glimpse { function, is_seen_through, traits, debts }: &Glimpse) -> Option<String> {
        let code = if *is_seen_through { self.name(*function)? } else { &self.encoded[function.0].contract };
        let debts = debts.iter().map(|(owner, check)| Some((self.name(*owner)?, check.0)));
        let mut by_owner: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        debts
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .for_each(|(owner, check)| by_owner.entry(owner).or_default().push(check));
        Some(Cache::key(&[code, traits, &format!("{by_owner:?}")]))
    }
}
