//! The keys of the cache: each is a hash of all that one function's outcome rests on, with the names.

use super::encode::Encoded;
use super::fingerprint::{own_digests, with_callees};
use std::collections::{BTreeMap, BTreeSet};
use stipula_discharge::memory::{Glimpse, Reach, View};
use stipula_discharge::solver::{Cache, Solvers};
use stipula_ir::{Body, CheckId, Const, FnId, SOURCE_HASH, Unit};

pub struct Keys<'a> {
    unit: &'a Unit,
    encoded: &'a [Encoded],
    /// For each function, its digest with all that it refers to.
    closed: Vec<String>,
    /// What stands for each function in an entry: its own digest, and its place among those that have the same.
    names: Vec<String>,
    by_name: BTreeMap<String, FnId>,
    mode: String,
}

impl<'a> Keys<'a> {
    pub fn new(unit: &'a Unit, solvers: &Solvers, encoded: &'a [Encoded]) -> Keys<'a> {
        let options = &solvers.options;
        let own = own_digests(unit, encoded, |it| format!("{}{}", it.meaning, it.spelling), options.enabled);
        let mut counts = BTreeMap::<&str, usize>::new();
        let names: Vec<String> = own
            .iter()
            .map(|digest| format!("{digest}{}", counts.entry(digest).and_modify(|it| *it += 1).or_default()))
            .collect();
        let by_name = names.iter().cloned().zip(unit.function_ids()).collect();
        let mode =
            format!("{SOURCE_HASH} {} {} {}", stipula_discharge::SOURCE_HASH, options.enabled, options.budget_ms);
        Keys { unit, encoded, closed: with_callees(&names, encoded), names, by_name, mode }
    }

    pub fn name(&self, function: FnId) -> &str {
        &self.names[function.0]
    }

    pub fn named(&self, name: &str) -> Option<FnId> {
        self.by_name.get(name).copied()
    }

    /// For a search that calls these entries, and may take any public constant or derived `Default`.
    pub fn key_of_search(&self, entries: &[FnId], open: &BTreeSet<(FnId, CheckId)>) -> String {
        let entries: String = entries.iter().map(|id| self.closed[id.0].as_str()).collect();
        let open: String = open.iter().map(|(id, check)| format!("{} {};", self.name(*id), check.0)).collect();
        let is_ready = |own: &&Const| own.public && self.unit.private_struct(&own.ty).is_some();
        let constants =
            self.unit.consts.iter().filter(is_ready).map(|own| (self.unit.path_name(&own.path), &own.value));
        let ready = format!("{:?} {:?}", constants.collect::<Vec<_>>(), self.unit.privacy);
        Cache::key(&["search", &self.mode, &entries, &open, &ready])
    }

    pub fn key(&self, view: &View, reach: Reach) -> String {
        let labels: BTreeMap<FnId, String> =
            view.0.iter().map(|glimpse| (glimpse.function, self.label(glimpse))).collect();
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
        let own = (reach != Reach::View).then_some(&view.0[0].function);
        let whole = own.into_iter().chain(view.1.iter().filter(|_| reach == Reach::Callers));
        let whole: String = whole.map(|id| self.closed[id.0].as_str()).collect();
        Cache::key(&["function", &self.mode, &format!("{reach:?}"), &whole, &parts.join(";")])
    }

    /// A hash of what is read of a function itself.
    fn label(&self, Glimpse { function, is_seen_through, traits, debts }: &Glimpse) -> String {
        let code = if *is_seen_through { self.name(*function) } else { &self.encoded[function.0].contract };
        let mut by_owner: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        debts.iter().for_each(|(owner, check)| by_owner.entry(self.name(*owner)).or_default().push(check.0));
        Cache::key(&[code, traits, &format!("{by_owner:?}")])
    }
}
