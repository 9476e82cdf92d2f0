//! Loops, labelled blocks, and the jumps out of them.

use super::Lowerer;
use super::builder::{Exit, Scope};
use super::expr::Want;
use super::iter::Counting;
use crate::typed::{self, LoopHead as Source, Pattern};
use stipula_ir::*;

impl Lowerer<'_> {
    /// Lowers code that `break label` may leave. Gives the value of the whole, and whether any `break` does.
    fn exitable<T>(&mut self, label: Label, ty: &Ty, lower: impl FnOnce(&mut Self) -> T) -> (T, Expr, bool) {
        let result = (!ty.is_unit()).then(|| self.declare("outcome", ty.clone(), None));
        self.exits.insert(label, Exit { result: result.clone(), taken: false });
        let lowered = lower(self);
        let taken = self.exits.remove(&label).is_some_and(|exit| exit.taken);
        (lowered, result.unwrap_or_else(Expr::unit), taken)
    }

    fn set_outcome(&mut self, label: Label, value: Option<&typed::Expr>) {
        let value = value.map(|value| self.value(value));
        if let Some((result, value)) = self.exits.get(&label).and_then(|exit| exit.result.clone()).zip(value) {
            self.assign(&result, value);
        }
    }

    pub(super) fn break_with(&mut self, label: Label, value: Option<&typed::Expr>) {
        self.set_outcome(label, value);
        if let Some(exit) = self.exits.get_mut(&label) {
            exit.taken |= self.live;
        }
        self.emit(StmtKind::Break(label));
    }

    pub(super) fn labelled(
        &mut self,
        label: Label,
        stmts: &[typed::Stmt],
        tail: Option<&typed::Expr>,
        ty: &Ty,
    ) -> Expr {
        let (inner, result, taken) = self.exitable(label, ty, |this| {
            this.scope(|this| {
                this.sequence(stmts, None, Want::Discard);
                this.set_outcome(label, tail);
                Expr::unit()
            })
        });
        self.emit(StmtKind::Block(taken.then_some(label), inner.block));
        self.live = inner.live || taken;
        result
    }

    pub(super) fn lower_loop(&mut self, source: &typed::Loop, ty: &Ty) -> Expr {
        if !self.live {
            return self.nothing(ty);
        }
        let (lowered, result, taken) = self.exitable(source.label, ty, |this| match &source.head {
            Source::Forever => this.while_loop(source, None),
            Source::While(condition) => this.while_loop(source, Some(condition)),
            Source::For(pattern, iter) => this.for_loop(source, pattern, iter),
        });
        self.emit(StmtKind::Loop(Box::new(lowered)));
        if matches!(source.head, Source::Forever) && !taken {
            self.emit(StmtKind::Unreachable);
        }
        result
    }

    /// The loop with its clauses, and as yet no code.
    fn loop_clauses(&mut self, source: &typed::Loop) -> Loop {
        let clauses = if self.live { self.conjuncts(&source.invariants) } else { Vec::new() };
        let invariants = self.checks(CheckKind::Invariant, clauses);
        let measure = source.decreases.as_ref().filter(|_| self.live).map(|measure| {
            self.at(measure.pos, |this| Measure {
                value: this.guarded(|this| this.value(measure)),
                non_negative: this.obligation(CheckKind::Decreases, Some(super::termination::NOT_NEGATIVE)),
                falls: this.obligation(CheckKind::Decreases, Some(super::termination::FALLS)),
            })
        });
        let head = LoopHead::While(Vec::new(), Expr::bool(true));
        Loop { label: source.label, name: source.name.clone(), invariants, measure, head, body: Vec::new() }
    }

    fn round(&mut self, body: &typed::Expr, begin: impl FnOnce(&mut Self)) -> Scope {
        self.scope(|this| {
            begin(this);
            this.statement(|this| _ = this.flow(body, Want::Discard));
            Expr::unit()
        })
    }

    fn while_loop(&mut self, source: &typed::Loop, condition: Option<&typed::Expr>) -> Loop {
        let clauses = self.loop_clauses(source);
        let mut steps = Vec::new();
        let round =
            self.round(&source.body, |this| condition.into_iter().for_each(|test| this.condition(test, &mut steps)));
        let (mut last, test) = steps.pop().unwrap_or((Vec::new(), Expr::bool(true)));
        let mut before = Vec::new();
        for (block, test) in steps {
            before.extend(block);
            before.push(self.stmt(StmtKind::If(
                test.negated(),
                vec![self.stmt(StmtKind::Break(source.label))],
                Vec::new(),
            )));
        }
        before.append(&mut last);
        Loop { head: LoopHead::While(before, test), body: round.block, ..clauses }
    }

    fn for_loop(&mut self, source: &typed::Loop, pattern: &Pattern, iter: &typed::Iter) -> Loop {
        let Counting { low, high, inclusive, reverse, step, endless, items } = self.counting(iter);
        let var = self.temporary("i", low.ty.clone());
        let next = self.temporary("i", Ty::Exact);
        let (counter, exact) = (self.var(var), self.var(next));

        // The clauses can name what is computed from the counter alone.
        let upcoming = items.as_ref().map_or(exact.clone(), |items| self.item(items, &exact));
        for (local, value) in self.bindings(pattern, &upcoming).into_iter().filter(|(_, value)| value.ty == Ty::Exact) {
            if value == exact {
                self.name(next, local);
            }
            self.frame.values.insert(local, value);
        }
        let clauses = self.loop_clauses(source);

        let round = self.round(&source.body, |this| {
            if endless {
                // `a..` computes the value after the one that it yields.
                let has_next = counter.compare(CompareOp::Lt, &high);
                this.at(iter.pos, |this| this.require(CheckKind::Overflow, has_next, None));
            }
            let item = items.as_ref().map_or(counter.clone(), |items| this.item(items, &counter));
            this.bind_item(pattern, item, var);
        });
        let step = step.unwrap_or_else(|| Expr::int(1, self.usize()));
        let head = LoopHead::Range(Range { var, next, low, high, inclusive, reverse, step });
        Loop { head, body: round.block, ..clauses }
    }

    /// Binds a `for` pattern. A name that stands for the counter itself, and cannot change it, becomes its name.
    fn bind_item(&mut self, pattern: &Pattern, item: Expr, counter: VarId) {
        let is_counter = |this: &Self, local: typed::LocalId, value: &Expr| -> bool {
            value.kind == ExprKind::Var(counter)
                && !this.frame.locals[local.0].mutable
                && this.out.vars[counter.0].temporary
        };
        if !pattern.is_plain() {
            let item = self.store("item", item);
            let item = self.matchable_for(item, pattern);
            return self.bind(pattern, &item);
        }
        for (local, value) in self.bindings(pattern, &item) {
            if is_counter(self, local, &value) {
                self.name(counter, local);
            } else {
                self.bind_local(local, value);
            }
        }
    }
}
