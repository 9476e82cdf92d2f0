//! What is known of a unit's functions before any is proven: who calls whom, and which can be seen through.

use std::collections::BTreeSet;
use stipula_ir::{Access, Body, Callee, Expr, ExprKind, FnId, Function, StmtKind, Unit};

/// The most statements, its own seen-through callees' included, of a function that is seen through.
pub const MAX_SEEN_SIZE: usize = 1500;

pub struct Survey {
    /// Groups of mutually recursive functions, callees first.
    pub components: Vec<Vec<FnId>>,
    functions: Vec<Traits>,
}

#[derive(Clone, Default)]
pub struct Traits {
    pub callees: BTreeSet<FnId>,
    /// Those that call it directly when the program runs.
    pub callers: Vec<FnId>,
    /// Its direct call statements.
    pub calls: usize,
    /// Its statements, with those of the callees that can be seen through.
    pub size: usize,
    pub is_recursive: bool,
    /// All its calls are in view, so a check in it need hold only where it is called.
    pub is_enclosed: bool,
    /// These three hold of it, or of something that it refers to.
    pub has_loop: bool,
    pub calls_pointers: bool,
    pub names_permutation: bool,
    /// It may make a mutable borrow that is stored behind one of its arguments point elsewhere.
    pub repoints: bool,
}

impl Survey {
    pub fn of(unit: &Unit) -> Survey {
        let functions = unit.functions.iter().map(|function| own_traits(unit, function)).collect();
        let mut survey = Survey { components: unit.components(), functions };
        for index in 0..survey.components.len() {
            survey.inherit(unit, index);
        }
        survey.find_callers(unit);
        survey
    }

    pub fn traits(&self, function: FnId) -> &Traits {
        &self.functions[function.0]
    }

    /// Whether a caller may run the function's body in place of reading its contract.
    pub fn is_transparent(&self, unit: &Unit, function: FnId, max_size: usize) -> bool {
        let traits = self.traits(function);
        matches!(unit.functions[function.0].body, Body::Code(_)) && !traits.is_recursive && traits.size <= max_size
    }

    fn inherit(&mut self, unit: &Unit, index: usize) {
        let component = self.components[index].clone();
        let referred: BTreeSet<FnId> = component.iter().flat_map(|id| unit.functions[id.0].references()).collect();
        let any = |test: fn(&Traits) -> bool| component.iter().chain(&referred).any(|id| test(self.traits(*id)));
        let inherited = (any(|t| t.has_loop), any(|t| t.calls_pointers), any(|t| t.names_permutation));
        let repoints = any(|traits| traits.repoints);
        for id in &component {
            let traits = &mut self.functions[id.0];
            (traits.has_loop, traits.calls_pointers, traits.names_permutation) = inherited;
            traits.repoints = repoints;
            traits.is_recursive = referred.contains(id);
        }
        for id in &component {
            let mut seen = 0;
            unit.functions[id.0].visit(&mut |stmt| match stmt.kind {
                StmtKind::Call { callee: Callee::Direct(callee), .. }
                    if self.is_transparent(unit, callee, MAX_SEEN_SIZE) =>
                {
                    seen += self.traits(callee).size;
                }
                _ => {}
            });
            self.functions[id.0].size += seen;
        }
    }

    fn find_callers(&mut self, unit: &Unit) {
        for caller in unit.function_ids().filter(|id| !unit.functions[id.0].annotations.compile_time) {
            for callee in self.traits(caller).callees.clone() {
                self.functions[callee.0].callers.push(caller);
            }
        }
        let pointer_targets = unit.pointer_targets();
        for (id, traits) in unit.function_ids().zip(&mut self.functions) {
            let is_private = unit.functions[id.0].access == Access::Internal && !pointer_targets.contains(&id);
            traits.is_enclosed = is_private && !traits.is_recursive && !traits.callers.is_empty();
        }
    }
}

fn own_traits(unit: &Unit, function: &Function) -> Traits {
    let is_hidden = !matches!(function.body, Body::Code(_) | Body::Spec { .. });
    let mut traits = Traits { repoints: is_hidden, ..Traits::default() };
    let stores_borrow = |place: &Expr| {
        unit.holds_mutable_borrow(&place.ty) && place.any(&mut |part| matches!(part.kind, ExprKind::Deref(_)))
    };
    function.visit(&mut |stmt| {
        traits.size += 1;
        match &stmt.kind {
            StmtKind::Call { callee: Callee::Direct(callee), .. } => {
                traits.callees.insert(*callee);
                traits.calls += 1;
            }
            StmtKind::Call { .. } => (traits.calls_pointers, traits.repoints) = (true, true),
            StmtKind::Loop(_) => traits.has_loop = true,
            StmtKind::Assign(place, _) => traits.repoints |= stores_borrow(place),
            StmtKind::Memory(op) => traits.repoints |= op.targets().into_iter().any(stores_borrow),
            _ => {}
        }
    });
    function.visit_exprs(&mut |expr| traits.names_permutation |= matches!(expr.kind, ExprKind::Permutation(..)));
    traits
}
