//! The clauses of a function without its code, in terms of the source's own variables, so that Rust can check them.

use super::contract::Clauses;
use super::frame::Frame;
use super::{Lowerer, Want};
use crate::instances::{Code, Context, Program};
use crate::names::DefId;
use crate::tree::{BodyId, ExprId, ExprKind as Source, LocalId};
use rustc_hash::FxHashMap;
use stipula_ir::*;
use stipula_syntax::Span;

/// Each conjunct with its source. One that cannot be said for all types has no value.
pub type Conjuncts = Vec<(Span, Option<Expr>)>;

#[derive(Default)]
pub struct Alone {
    /// It has the variables, and no code.
    pub function: Function,
    pub requires: Conjuncts,
    pub ensures: Conjuncts,
    /// The claims, and the invariants and measures of loops.
    pub inner: FxHashMap<ExprId, Conjuncts>,
    /// What the body calls each variable, other than a parameter as it was on entry.
    pub locals: FxHashMap<VarId, LocalId>,
}

impl Program<'_> {
    /// For a generic function they are those of its open instance. This program should be one of its own.
    pub fn clauses_alone(&mut self, def: DefId) -> Option<Alone> {
        let context = Context { owner: Some(def), site: self.world.def(def).span(), ..Context::default() };
        // The value of a constant has no contract, but its closures may have clauses.
        let is_constant = self.world.def(def).constant().is_some();
        let code = if is_constant { Code::Value(BodyId::Code(def), None) } else { Code::Item(def) };
        let id = self.callee(code, self.world.identity(def), context).ok()?;
        self.instances[id.0].state = crate::instances::State::Done;
        let alone = Lowerer::new(self, id, &[]).alone(def);
        let mut waiting: Vec<FnId> = Vec::new();
        let all = alone.requires.iter().chain(&alone.ensures).chain(alone.inner.values().flatten());
        all.filter_map(|(_, value)| value.as_ref())
            .for_each(|value| value.visit(&mut |node| waiting.extend(spec_called(node))));
        while let Some(spec) = waiting.pop() {
            if self.instances[spec.0].state == crate::instances::State::Waiting {
                super::function(self, spec, &[]);
                waiting.extend(self.unit.functions[spec.0].references());
            }
        }
        self.failure.take().is_none().then_some(alone)
    }
}

fn spec_called(node: &Expr) -> Option<FnId> {
    if let ExprKind::SpecCall(id, _) = node.kind { Some(id) } else { None }
}

impl Lowerer<'_, '_> {
    fn alone(mut self, def: DefId) -> Alone {
        let values = self.signature();
        let (requires, ensures) = (self.preconditions(self.id, &values), self.postconditions(&values));
        let mut alone =
            Alone { requires: self.lowered_well(requires), ensures: self.lowered_well(ensures), ..Alone::default() };
        let own = self.world.def(def);
        let has_body = own.function().is_some_and(|function| function.body.is_some())
            || own.constant().is_some_and(|constant| constant.value.is_some());
        let has_code = has_body && !own.item.is("plain");
        if let Some(frame) =
            has_code.then(|| self.new_frame(BodyId::Code(def), self.world.identity(def).into())).flatten()
        {
            self.inner_clauses(frame, &values, &mut alone);
        }
        Alone { function: self.out, ..alone }
    }

    fn inner_clauses(&mut self, frame: Frame, params: &[Expr], alone: &mut Alone) {
        let (body, mut clauses, mut counters) = (frame.body.clone(), Vec::new(), Vec::new());
        for expr in &body.exprs {
            match &expr.kind {
                Source::Claim(clause) => clauses.push(*clause),
                Source::Loop(repeat) => {
                    clauses.extend(repeat.invariants.iter().chain(&repeat.decreases));
                    counters.extend(repeat.counter.map(|local| {
                        (local, repeat.invariants.iter().chain(&repeat.decreases).copied().collect::<Vec<_>>())
                    }));
                }
                _ => {}
            }
        }
        self.within(frame, |this| {
            let on_entry = |(param, var): (&Expr, &VarId)| Expr::new(ExprKind::Old(*var), param.ty.clone());
            this.name_params(&params.iter().zip(&this.out.params).map(on_entry).collect::<Vec<_>>(), true);
            for clause in clauses {
                body.any(clause, &mut |id| {
                    let Source::Local(local) = body[id].kind else { return false };
                    let is_counter = counters.iter().any(|(own, clauses)| *own == local && clauses.contains(&clause));
                    let ty = if is_counter { Ty::Exact } else { this.local_type(local) };
                    let var = this.temporary("", ty);
                    this.name(var, local);
                    alone.locals.insert(var, local);
                    false
                });
                let lowered = if body[clause].ty.head == crate::types::Head::Bool {
                    this.conjuncts(&[clause])
                } else {
                    vec![(this.guarded(|this| this.flow(clause, Want::Value)), body[clause].span)]
                };
                alone.inner.insert(clause, this.lowered_well(lowered));
            }
        });
    }

    fn lowered_well(&self, clauses: Clauses) -> Conjuncts {
        let has_error = |pos: Pos| {
            self.errors.iter().any(|error| {
                error.pos.file == pos.file && pos.start() <= error.pos.start() && error.pos.end() <= pos.end()
            })
        };
        clauses.into_iter().map(|(value, span)| (span, (!has_error(self.world.pos(span))).then_some(value))).collect()
    }
}
