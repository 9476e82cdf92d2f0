//! Which functions a call may run.
//!
//! A call through a pointer that is not constant may run any function of its type to which the unit makes a pointer.
//! Unless the prover knows its target, it may also run code from outside, if a pointer can get in.

use super::Constants;
use std::collections::BTreeSet;
use stipula_ir::*;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Direct(FnId),
    Pointer(FnId),
    /// Through a pointer that was made outside the unit.
    Outside,
}

impl Target {
    pub fn function(self) -> Option<FnId> {
        match self {
            Target::Direct(id) | Target::Pointer(id) => Some(id),
            Target::Outside => None,
        }
    }
}

pub struct CallGraph {
    /// For each function, each target of each of its calls.
    pub sites: Vec<Vec<(Pos, Target)>>,
    pub pointer_targets: BTreeSet<FnId>,
    pub graph: Graph,
}

impl CallGraph {
    pub fn of(unit: &Unit, proof: &Proof, constants: &[Constants]) -> CallGraph {
        let pointer_targets = unit.pointer_targets();
        let pointers_get_in = takes_pointers_in(unit);
        let targets = |id: FnId, callee: &Callee| match callee {
            Callee::Direct(callee) => vec![Target::Direct(*callee)],
            Callee::Pointer(_, check) if let Some(target) = constants[id.0].targets.get(check) => {
                vec![Target::Pointer(*target)]
            }
            Callee::Pointer(pointer, check) => {
                let own = pointer_targets.iter().filter(|target| unit.functions[target.0].pointer_type() == pointer.ty);
                let outside = pointers_get_in && !proof.verdict(id, *check).is_proven();
                own.map(|target| Target::Pointer(*target)).chain(outside.then_some(Target::Outside)).collect()
            }
        };
        let mut sites = vec![Vec::new(); unit.functions.len()];
        for id in unit.function_ids() {
            unit.functions[id.0].visit(&mut |stmt| {
                if let StmtKind::Call { callee, .. } = &stmt.kind
                    && !stmt.callee().is_some_and(|callee| unit.functions[callee.0].annotations.is_runtime)
                {
                    sites[id.0].extend(targets(id, callee).into_iter().map(|target| (stmt.pos, target)));
                }
            });
        }
        let functions = |sites: &Vec<(Pos, Target)>| sites.iter().filter_map(|(_, target)| target.function()).collect();
        CallGraph { graph: Graph::new(sites.iter().map(functions).collect()), sites, pointer_targets }
    }
}

/// Whether a `fn` pointer that was made outside the unit can get into it.
pub fn takes_pointers_in(unit: &Unit) -> bool {
    unit.functions.iter().any(|function| passes_pointers(unit, function))
}

fn passes_pointers(unit: &Unit, function: &Function) -> bool {
    let mut signature = function.params.iter().chain([&function.result]).map(|var| &function.vars[var.0].ty);
    let crosses = function.access == Access::Entry
        || matches!(function.body, Body::Foreign(_) | Body::Imported { .. } | Body::Opaque(_));
    crosses
        && !function.annotations.is_runtime
        && signature.any(|ty| unit.reaches(ty, &|part| matches!(part, Ty::FnPtr(..))))
}
