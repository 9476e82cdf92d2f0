//! The report's `assumptions`: what the verdicts rest on that this run did not check.

use super::Reporter;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use stipula_ir::{Body, FnId, Supplier, Ty};

impl Reporter<'_> {
    pub(super) fn assumptions(&self, subjects: &[FnId]) -> Vec<Value> {
        let mut found = Vec::new();
        let mut imports = BTreeMap::new();
        for id in subjects {
            let pos = self.analysis.function(*id).pos;
            found.extend(self.assumed_of(*id).into_iter().map(|(kind, text)| (*id, pos, kind, text)));
            for (pos, target) in &self.analysis.calls.sites[id.0] {
                let imported = |id: &FnId| matches!(self.analysis.function(*id).body, Body::Imported { .. });
                target.function().filter(imported).map(|callee| imports.entry(callee).or_insert(*pos));
            }
        }
        let text = "its own unit proves or checks its `ensures`, and enforces its annotations";
        found.extend(imports.into_iter().map(|(id, pos)| (id, pos, "import", text.to_owned())));
        found
            .into_iter()
            .map(|(id, pos, kind, text)| self.entry(id, pos, json!({ "kind": kind, "text": text })))
            .collect()
    }

    fn assumed_of(&self, id: FnId) -> Vec<(&'static str, String)> {
        let function = self.analysis.function(id);
        let mut found = Vec::new();
        if let Body::Foreign(symbol) = &function.body {
            let text = "has this signature, returns valid values, and changes only what its `&mut` arguments reach";
            found.push(("foreign", format!("the C function `{symbol}` {text}")));
        }
        if function.is_supplied() {
            let text = "a C user's definition of this plain function returns valid values, and changes only what its `&mut` arguments reach";
            found.push(("foreign", text.to_owned()));
        }
        if let Body::Opaque(Supplier::Caller) = function.body {
            let text = "this is the caller's code: a function that reaches it never panics unless this does, or breaks its `ensures`";
            found.push(("foreign", text.to_owned()));
        }
        if self.analysis.has_entry(id) && function.is_emitted() {
            let any_value = |ty: &Ty| matches!(ty, Ty::Int(_) | Ty::Float(_) | Ty::Bool);
            if !function.params.iter().all(|param| any_value(&function.vars[param.0].ty)) {
                let text = "a C caller passes valid pointers and values, and nothing that overlaps a mutable argument";
                found.push(("entry", text.to_owned()));
            }
            if function.annotations.unchecked_entry {
                found.push(("entry", "a caller of the unchecked entry meets the `requires`".to_owned()));
            }
        }
        let mut symbols = function.callees().into_iter().filter_map(|it| self.analysis.function(it).runtime_symbol());
        if symbols.any(stipula_ir::runtime::is_register_access) {
            found.push((
                "foreign",
                "each register is as it was declared, and an access changes no memory of the program".to_owned(),
            ));
        }
        if self.locked.contains(&id) {
            found.push(("lock", "the verdicts in the proof lock are those that the prover gave".to_owned()));
        }
        found
    }
}
