//! Calls. A callee is either *seen through*, by running its body in the caller's state, or known by its contract.

use super::value::{Kind, Val};
use super::{Debts, Executor, Frame, Goal, Jump, Origin, Sight};
use crate::collections::Set;
use crate::logic::{Node, Term};
use crate::survey::{Feature, MAX_SEEN_SIZE, SMALL};
use stipula_ir::runtime::SHARED_TAKE;
use stipula_ir::{Block, Body, Callee, CheckId, Expr, ExprKind, FnId, Stmt, StmtKind, Ty, Var, VarId};

/// Roughly the most statements that seeing through may add to one function.
const MAX_ADDED: usize = 12_000;
/// While invariants of private fields are established, a gate with no loop and at most this many statements is seen through.
const SMALL_GATE: usize = 120;
/// A pointer with more possible targets counts as unknown.
const MAX_TARGETS: usize = 32;

impl<'a> Executor<'a> {
    pub(super) fn call(&mut self, stmt: &'a Stmt, result: Option<VarId>, callee: &Callee, args: &[Expr]) {
        let values = self.eval_all(args);
        match callee {
            Callee::Direct(callee) => self.call_function(stmt, result, *callee, values),
            Callee::Pointer(pointer, check) => {
                let address = self.term(pointer);
                match self.targets(address) {
                    Some(targets) => self.dispatch(stmt, (result, *check), address, &targets, &values),
                    None => self.call_unknown(stmt, (result, *check), pointer, args, &values),
                }
            }
        }
    }

    /// The obligations that a call leaves for this frame to prove.
    pub(super) fn debts_of(&self, callee: FnId) -> Debts {
        match &self.frame().debts {
            None => (self.context.debts)(callee),
            // Asking would wait for the callee's proof, which is sure to have begun only below a function with debts.
            Some(owed) if owed.is_empty() => Debts::new(),
            Some(owed) => owed & &(self.context.debts)(callee),
        }
    }

    fn call_function(&mut self, stmt: &'a Stmt, result: Option<VarId>, callee: FnId, args: Vec<Val>) {
        let debts = self.debts_of(callee);
        let body = self.body_to_see(callee, !debts.is_empty());
        let name = result.map_or("", |var| &self.function().vars[var.0].name);
        let lent = args.clone();
        let value = self.in_frame(callee, Some(stmt), args, |this| {
            if this.frames.len() == 2 {
                let args = this.function().params.iter().map(|param| this.frame().entry[param].clone()).collect();
                this.run.calls.push((callee, this.state.path, args));
            }
            this.pass_to_gate();
            this.may_fail_in_an_instance();
            match body {
                Some(body) => this.see_through(body, debts),
                None => {
                    this.run.unpaid.extend(debts);
                    this.note_call();
                    this.blaming(Origin::Call(stmt.pos, Some(callee)), |this| this.forget_effects(name));
                    if this.is_establishing() {
                        this.assume_kept_by_callee(false);
                        this.may_panic();
                    }
                }
            }
            let function = this.function();
            if !this.state.is_dead {
                this.is_given = true;
                for check in &function.ensures {
                    let clause = this.clause(&check.condition);
                    let promise = this.holds(clause);
                    this.run.promises.extend(body.is_none().then_some(promise));
                    this.rely_on(clause);
                }
                this.is_given = false;
                this.forget_hidden_loans(&lent, stmt);
                this.assume_kept_by_callee(true);
                this.may_fail_in_an_instance();
            }
            this.state.cells.remove(this.cell(function.result))
        });
        if let (Some(result), Some(value)) = (result, value) {
            self.declare(result, value);
        }
    }

    /// In the callee's frame, after its `ensures`. Code that is out of view may have hidden a borrow in an opaque value
    /// or behind a cell, through which it can write later. Nothing reads what was lent until that borrow has ended, so
    /// it is enough to know nothing of it from now on.
    fn forget_hidden_loans(&mut self, args: &[Val], stmt: &Stmt) {
        let (unit, function, callee) = (self.unit, self.function(), self.frame().function);
        if function.ensures.is_empty() || !self.context.survey.summary(callee).has(Feature::UnseenCode) {
            return;
        }
        let params: Vec<&Var> = function.params.iter().map(|param| &function.vars[param.0]).collect();
        let hides = |part: &Ty| match part {
            Ty::Opaque(opaque) => opaque.may_borrow,
            _ => part.pointee().is_some_and(|pointee| unit.holds(pointee, &Ty::is_sealed)),
        };
        let mut keepers = params.iter().map(|var| var.ty.pointee().unwrap_or(&var.ty)).chain([function.return_type()]);
        if keepers.any(|ty| unit.reaches(ty, &hides)) {
            for (value, var) in args.iter().zip(params).filter(|(_, var)| unit.holds_mutable_borrow(&var.ty)) {
                let (shape, origin) = (self.shape(&var.ty), Origin::Call(stmt.pos, Some(callee)));
                self.blaming(origin, |this| this.forget_through(value, &shape, &var.name, true));
            }
        }
    }

    fn body_to_see(&mut self, callee: FnId, has_debts: bool) -> Option<&'a Block> {
        let survey = self.context.survey;
        let Body::Code(body) = &self.unit.functions[callee.0].body else { return None };
        if self.is_establishing() {
            let (summary, is_gate) = (survey.summary(callee), self.unit.functions[callee.0].kept.is_gate);
            let is_small = summary.size <= SMALL_GATE && !summary.has(Feature::Loop) && !summary.is_recursive;
            return (!is_gate || is_small && self.plan.sight > Sight::Contracts).then_some(body);
        }
        let root = survey.summary(self.frames[0].function);
        let max_size = if root.size <= MAX_ADDED {
            MAX_SEEN_SIZE
        } else {
            (MAX_ADDED / root.calls.max(1)).clamp(SMALL, MAX_SEEN_SIZE)
        };
        let needed =
            survey.sight_for(self.unit, callee, has_debts, max_size).filter(|_| self.plan.sight > Sight::Contracts)?;
        if needed > self.plan.sight {
            self.run.wider_sight = Some(self.run.wider_sight.map_or(needed, |other| other.min(needed)));
        }
        (needed <= self.plan.sight).then_some(body)
    }

    fn see_through(&mut self, body: &'a Block, debts: Debts) {
        self.frames.last_mut().expect("the callee's frame").debts = Some(debts);
        let first = self.jumps.len();
        self.code(body);
        self.land(Jump::Return, first);
    }

    /// In the callee's frame: forgets all that it may change, and gives it any result.
    fn forget_effects(&mut self, result_name: &str) {
        let function = self.function();
        let params = function.params.iter().map(|param| {
            let var = &function.vars[param.0];
            (self.state.cells[self.cell(*param)].clone(), &var.ty, var.name.as_str())
        });
        let (params, repoints) =
            (params.collect(), self.context.survey.summary(self.frame().function).has(Feature::Repointing));
        let result = self.unknown_outcome(params, repoints, function.return_type(), result_name);
        // The value of a shared static is lent to one holder at a time, so no other borrow leads to it.
        if let (Some(SHARED_TAKE), Val::Parts(Kind::Place(route), _)) = (function.runtime_symbol(), &result) {
            self.detached.retain(|cell| *cell != route.cell);
        }
        self.state.cells.insert(self.cell(function.result), result);
    }

    fn unknown_outcome(&mut self, args: Vec<(Val, &Ty, &str)>, repoints: bool, result: &Ty, name: &str) -> Val {
        self.state.contents.clear();
        let is_nested = |ty: &Ty| match ty {
            Ty::Ref(_, pointee) => self.unit.reaches_mutable_borrow(pointee),
            _ => true,
        };
        let args: Vec<_> = args.into_iter().filter(|(_, ty, _)| self.unit.holds_mutable_borrow(ty)).collect();
        let may_keep_borrows = repoints && args.iter().any(|(_, ty, _)| is_nested(ty));
        if may_keep_borrows || self.shape(result).holds_borrow() {
            args.iter().for_each(|(value, ..)| self.loosen(value));
        }
        for (value, ty, name) in args {
            let shape = self.shape(ty);
            self.forget_through(&value, &shape, name, repoints);
        }
        self.unknown(result, name)
    }

    /// The functions that a pointer may lead to, by their numbers, if all are known.
    fn targets(&self, address: Term) -> Option<Vec<usize>> {
        let (mut found, mut pending, mut seen) = (Set::new(), vec![address], Set::new());
        while let Some(term) = pending.pop() {
            match self.terms.node(term) {
                _ if !seen.insert(term) => {}
                Node::Int(number) => _ = found.insert(usize::try_from(number).ok()?),
                Node::Table(numbers) => found.extend(numbers.iter().filter_map(|number| usize::try_from(number).ok())),
                Node::Ite(_, a, b) | Node::Store(a, _, b) => pending.extend([a, b]),
                Node::Select(inner, _) | Node::Everywhere(inner) => pending.push(*inner),
                _ => return None,
            }
        }
        // A placeholder is a number too, but is never called.
        found.retain(|number| *number < self.pointer_targets.len());
        (1..=MAX_TARGETS).contains(&found.len()).then(|| found.into_iter().collect())
    }

    fn dispatch(
        &mut self,
        stmt: &'a Stmt,
        site: (Option<VarId>, CheckId),
        address: Term,
        targets: &[usize],
        args: &[Val],
    ) {
        let Some((number, others)) = targets.split_first() else {
            self.state.is_dead = true;
            return self.note_unreached(site.1);
        };
        if self.state.is_dead {
            return self.note_unreached(site.1);
        }
        let (target, number) = (self.pointer_targets[*number], self.terms.int(*number));
        let is_target = self.terms.eq(address, number);
        self.branch(
            is_target,
            |this| this.call_target(stmt, site, target, args),
            |this| this.dispatch(stmt, site, address, others, args),
        );
    }

    fn call_target(&mut self, stmt: &'a Stmt, (result, check): (Option<VarId>, CheckId), target: FnId, args: &[Val]) {
        let function = &self.unit.functions[target.0];
        let types: Vec<&Ty> = function.params.iter().map(|param| &function.vars[param.0].ty).collect();
        let StmtKind::Call { callee: Callee::Pointer(pointer, _), .. } = &stmt.kind else {
            unreachable!("a pointer call")
        };
        if self.state.is_dead {
            return self.note_unreached(check);
        }
        // A table of pointers may stand beside others of another type, but a call never reaches those.
        if !matches!(&pointer.ty, Ty::FnPtr(params, to) if params.iter().eq(types) && **to == *function.return_type()) {
            self.state.is_dead = true;
            return;
        }
        for clause in &function.requires {
            let clause = self.in_frame(target, Some(stmt), args.to_vec(), |this| this.clause(&clause.condition));
            self.require(check, clause, false);
        }
        // A target that calls pointers could lead back here.
        let may_return_here = self.context.survey.summary(target).has(Feature::PointerCall);
        let sight = if may_return_here { Sight::Contracts } else { self.plan.sight };
        let outer = std::mem::replace(&mut self.plan.sight, sight);
        if !self.state.is_dead {
            self.call_function(stmt, result, target, args.to_vec());
        }
        self.plan.sight = outer;
    }

    fn call_unknown(
        &mut self,
        stmt: &Stmt,
        site: (Option<VarId>, CheckId),
        pointer: &Expr,
        args: &[Expr],
        values: &[Val],
    ) {
        let (function, obligation) = (self.function(), (self.frame().function, site.1));
        self.note_work(|_| super::Effort::Unknown("the target of this call is not known"));
        if self.owes(obligation) {
            let name = match pointer.kind {
                ExprKind::Var(var) if !function.vars[var.0].temporary => function.vars[var.0].name.clone(),
                _ => {
                    let address = self.term(pointer);
                    self.terms.show(address)
                }
            };
            let (path, claim) = (self.state.path, self.terms.bool(false));
            self.run.goals.push(Goal { obligation, path, claim, on_entry: false, unknown_target: Some(name) });
        }
        let args = values.iter().zip(args).map(|(value, arg)| (value.clone(), &arg.ty, "argument")).collect();
        let (ty, name) =
            site.0.map_or((Ty::unit(), ""), |var| (function.vars[var.0].ty.clone(), &function.vars[var.0].name));
        let value = self.blaming(Origin::Call(stmt.pos, None), |this| this.unknown_outcome(args, true, &ty, name));
        self.may_panic();
        if let Some(result) = site.0 {
            self.declare(result, value);
        }
    }

    /// Runs `f` with a function's parameters bound. A call statement has the same cells each time that it is run.
    pub(super) fn in_frame<T>(
        &mut self,
        function: FnId,
        site: Option<&Stmt>,
        args: Vec<Val>,
        f: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let parent = self.frames.last().map(|frame| frame.number);
        let key = (parent, site.map(|stmt| std::ptr::from_ref(stmt).addr()), function);
        let number = *self.frame_numbers.get_or_insert(key, self.frame_functions.len());
        if number == self.frame_functions.len() {
            self.frame_functions.push(function);
        }
        let (outer, debts) = (self.declared.len(), parent.map(|_| Debts::new()));
        self.frames.push(Frame { function, number, entry: Default::default(), debts });
        for (param, value) in self.function().params.iter().zip(args) {
            let shape = self.shape(&self.function().vars[param.0].ty);
            let frozen = self.frozen(&value, &shape);
            self.frames.last_mut().expect("just pushed").entry.insert(*param, frozen);
            self.bind(*param, value);
        }
        let result = f(self);
        self.end_scope(outer);
        self.frames.pop();
        result
    }
}
