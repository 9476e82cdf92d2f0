//! Makes routines of the spec functions that remaining checks call.
//!
//! A function that does not recurse has one instance for each list of machine types that its `int` parameters are
//! given. One that can be undefined returns whether it is defined, and stores its value through a last parameter.

use super::implied::drop_implied;
use crate::code::*;
use crate::interval::Interval;
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::Rounds;

/// What a caller needs to know of an instance.
#[derive(Clone)]
pub struct Instance {
    pub id: FnId,
    pub result: Ty,
    pub interval: Option<Interval>,
}

pub struct Specs<'a> {
    unit: &'a Unit,
    /// The id of the first of `routines`.
    first: usize,
    /// Each with its function, and its code once that is finished.
    routines: Vec<(FnId, Option<Routine>)>,
    instances: BTreeMap<(FnId, Vec<Ty>), Instance>,
    recursive: BTreeSet<FnId>,
    partial: BTreeSet<FnId>,
}

impl<'a> Specs<'a> {
    pub fn new(unit: &'a Unit, first: usize) -> Specs<'a> {
        let references = |function: &Function| match function.body {
            Body::Spec { .. } => function.references(),
            _ => BTreeSet::new(),
        };
        let callees: Vec<BTreeSet<FnId>> = unit.functions.iter().map(references).collect();
        let (mut recursive, mut partial) = (BTreeSet::new(), BTreeSet::new());
        for cycle in components(&callees) {
            if cycle.len() > 1 || callees[cycle[0].0].contains(&cycle[0]) {
                recursive.extend(&cycle);
            }
            let mut values = cycle.iter().filter_map(|id| definition(unit, *id));
            let has_guard = values.any(|value| value.any(&mut |node| matches!(node.kind, ExprKind::Guard(..))));
            if has_guard || cycle.iter().any(|id| !callees[id.0].is_disjoint(&partial)) {
                partial.extend(&cycle);
            }
        }
        Specs { unit, first, routines: Vec::new(), instances: BTreeMap::new(), recursive, partial }
    }

    pub fn is_recursive(&self, function: FnId) -> bool {
        self.recursive.contains(&function)
    }

    /// Whether a function can be undefined.
    pub fn is_partial(&self, function: FnId) -> bool {
        self.partial.contains(&function)
    }

    /// The function that a spec routine comes from.
    pub fn source(&self, routine: FnId) -> FnId {
        self.routines[routine.0 - self.first].0
    }

    pub fn instance(&mut self, id: FnId, params: Vec<Ty>) -> Instance {
        let key = (id, params);
        if let Some(known) = self.instances.get(&key) {
            return known.clone();
        }
        let function = &self.unit.functions[id.0];
        let mut routine = Routine::new(id, function, Role::Spec);
        function.params.iter().zip(&key.1).for_each(|(param, ty)| routine.vars[param.0].ty = ty.clone());
        let value = definition(self.unit, id).expect("a clause with code calls only spec functions that can run");
        let mut builder = Builder::new(self.unit, &mut routine);
        let value = self.unit.rounds(id).map_or(value, |rounds| run_rounds(&mut builder, function, rounds));
        builder.push(StmtKind::Return(value));
        routine.body = builder.out;
        // A recursive call finds this, so a recursive function keeps its declared result.
        let slot = self.routines.len();
        let declared = Instance { id: FnId(self.first + slot), result: routine.result.clone(), interval: None };
        self.instances.insert(key.clone(), declared);
        self.routines.push((id, None));
        super::lower(self.unit, &mut routine, self);
        self.routines[slot].1 = Some(routine);
        self.instances[&key].clone()
    }

    /// Says what the instance that is being made returns, now that its body is narrowed.
    pub fn settle(&mut self, routine: &Routine, interval: Option<Interval>) {
        let params = routine.params.iter().map(|param| routine.vars[param.0].ty.clone()).collect();
        if let Some(instance) = self.instances.get_mut(&(routine.source, params)) {
            (instance.result, instance.interval) = (routine.result.clone(), interval);
        }
    }

    pub fn routines(&self) -> impl Iterator<Item = &Routine> {
        self.routines.iter().filter_map(|(_, routine)| routine.as_ref())
    }

    pub fn into_routines(self) -> impl Iterator<Item = Routine> {
        self.routines.into_iter().filter_map(|(_, routine)| routine)
    }
}

/// A loop in place of the recursion, which could overflow the stack. Gives the last state.
fn run_rounds(builder: &mut Builder, function: &Function, rounds: Rounds) -> Expr {
    let last = function.params[function.params.len() - 1];
    let (given, of) = (builder.routine.var(last), |part: &stipula_ir::Expr| drop_implied(&import_expr(part)));
    match rounds {
        Rounds::Fold { low, start, state, step } => {
            let (state, at) =
                (builder.declare(state, Some(of(start))), builder.routine.temporary("i", given.ty.clone()));
            let next = builder.routine.var(at).binary(BinaryOp::Add, Overflow::Never, &Expr::int(1, given.ty.clone()));
            builder.range(at, of(low), given, |builder, _| builder.assign(&state, of(step).substituted(last, &next)));
            state
        }
        Rounds::Repeat { leaves, step } => {
            let (state, label) = (builder.bind("state", given), builder.routine.label());
            let round = builder.block(|builder| builder.assign(&state, of(step).substituted(last, &state)));
            let goes_on = crate::exprs::opposite(&of(leaves).substituted(last, &state));
            builder.push(repeat(label, LoopHead::While(Vec::new(), goes_on), round));
            state
        }
    }
}

/// The body of a spec function, unless it is for proofs alone.
fn definition(unit: &Unit, id: FnId) -> Option<Expr> {
    let Body::Spec { value, .. } = &unit.functions[id.0].body else { return None };
    unit.is_checkable(value).then(|| drop_implied(&import_expr(value)))
}
