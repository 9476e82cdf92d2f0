//! The verdicts of instances, as verdicts on the source. A check stays in the Rust if any instance needs it.

use rustc_hash::{FxHashMap, FxHashSet};
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::names::DefId;
use stipula_ir::{Access, Body, CheckId, CheckKind, FnId, Proof};
use stipula_syntax::Span;

#[derive(Default)]
pub struct Verdicts {
    /// The open checks of operations and of clauses in bodies, each with a function that has it.
    pub(super) inner: FxHashMap<(Span, CheckKind), (FnId, CheckId)>,
    /// The `requires` that a function tests whoever calls it, and its open `ensures`.
    contract: FxHashSet<(DefId, Span, CheckKind)>,
    /// For a `requires`, the calls at which it is open.
    calls: FxHashMap<(DefId, Span), Vec<(FnId, CheckId)>>,
    /// Plain Rust may use them with other types than were proven.
    withdrawn: FxHashSet<DefId>,
    /// Their proofs do not cover their Rust, for another reason.
    doubted: FxHashSet<DefId>,
}

impl Verdicts {
    pub fn new(program: &Program, proof: &Proof) -> Verdicts {
        let (unit, mut verdicts) = (&program.unit, Verdicts::default());
        let pointed_to = unit.pointer_targets();
        for (id, function) in
            unit.function_ids().zip(&unit.functions).filter(|(_, function)| !function.annotations.compile_time)
        {
            let (instance, is_open_to_all) = (
                &program.instances[id.0],
                function.access != Access::Internal
                    || function.annotations.is_drop
                    || pointed_to.contains(&id)
                    || unit.defensive,
            );
            let is_plain = matches!(function.body, Body::Opaque(_));
            for (index, (info, site)) in function.checks.iter().zip(&instance.sites).enumerate() {
                if proof.verdict(id, CheckId(index)).is_proven() && !(is_plain && info.kind == CheckKind::Ensures)
                    || info.is_given
                    || info.is_remote
                    || unit.is_of_a_lemma(id, info)
                {
                    continue;
                }
                match (info.kind, info.callee) {
                    (CheckKind::Requires, _) if !is_open_to_all => {}
                    (CheckKind::Requires | CheckKind::Ensures, _) => {
                        verdicts.contract.extend(instance.def().map(|def| (def, *site, info.kind)))
                    }
                    (CheckKind::CallSite, Some((callee, nth))) => {
                        let (own, clause) = (&program.instances[callee.0], unit.functions[callee.0].requires.get(nth));
                        let key = own.def().zip(clause).map(|(def, clause)| (def, own.sites[clause.id.0]));
                        key.into_iter()
                            .for_each(|key| verdicts.calls.entry(key).or_default().push((id, CheckId(index))));
                    }
                    (kind, _) => _ = verdicts.inner.entry((*site, kind)).or_insert((id, CheckId(index))),
                }
            }
        }
        // What a withdrawn instance called is lost with its code.
        if program.entries.iter().any(|entry| entry.is_twin && entry.functions().next().is_none()) {
            let twins = program
                .instances
                .iter()
                .filter(|instance| instance.context.is_twin && matches!(instance.code, Code::Item(_)));
            verdicts.withdrawn = twins.filter_map(|instance| instance.def()).collect();
        }
        verdicts
    }

    /// Has all the checks of these functions made. Says whether that is news.
    pub fn doubt(&mut self, functions: Vec<DefId>) -> bool {
        let known = self.doubted.len();
        self.doubted.extend(functions);
        self.doubted.len() > known
    }

    pub fn is_withdrawn(&self, def: DefId) -> bool {
        self.withdrawn.contains(&def)
    }

    /// Whether some instance has an open check of an operation there.
    pub fn is_open_at(&self, site: Span, kind: CheckKind) -> bool {
        self.inner.contains_key(&(site, kind))
    }

    pub fn is_unverified(&self, def: DefId) -> bool {
        self.is_withdrawn(def) || self.doubted.contains(&def)
    }

    pub(super) fn is_open(&self, def: DefId, site: Span, kind: CheckKind) -> bool {
        self.is_unverified(def) || self.inner.contains_key(&(site, kind)) || self.contract.contains(&(def, site, kind))
    }

    pub(super) fn open_calls(&self, def: DefId, clause: Span) -> &[(FnId, CheckId)] {
        self.calls.get(&(def, clause)).map_or(&[], Vec::as_slice)
    }
}
