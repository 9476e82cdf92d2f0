//! Blocks, branches, loops and jumps.

use super::coerce::Meeting;
use super::locals::Role;
use super::{Expect, Inference};
use crate::log::Checked;
use crate::solve::VarKind;
use crate::tree::{Arm, Block, BodyId, ExprId, ExprKind, LabelId, LocalId, Loop, LoopHead, PatId, PatKind, Stmt};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_syntax::Span;
use stipula_syntax::ast::{self, ExprKind as Syntax, Ident};

/// What a `break` can leave.
pub(super) struct Target {
    label: LabelId,
    name: Option<Ident>,
    is_loop: bool,
    /// The values that it is left with, and what is expected of them.
    values: Option<(Meeting, Expect)>,
    is_left: bool,
}

impl Inference<'_> {
    /// Checks code that a `break` may leave.
    fn breakable<T>(
        &mut self,
        name: Option<Ident>,
        is_loop: bool,
        values: Option<(Meeting, Expect)>,
        span: Span,
        check: impl FnOnce(&mut Self) -> T,
    ) -> (T, Target) {
        let label = LabelId(self.body.labels.len());
        self.body
            .labels
            .push(name.map_or((label, span.start(), Default::default()), |name| (label, name.span, name.mark)));
        self.targets.push(Target { label, name, is_loop, values, is_left: false });
        (check(self), self.targets.pop().unwrap_or_else(|| unreachable!("it was just pushed")))
    }

    pub(super) fn block(&mut self, block: &ast::Block, name: Option<Ident>, expect: &Expect) -> ExprId {
        self.refuse_hidden_impls(block);
        let contents = |this: &mut Self| {
            this.scoped(|this| {
                this.scope = this.world.block_scope(block, this.scope);
                let stmts: Vec<Stmt> = block.stmts.iter().filter_map(|stmt| this.statement(stmt)).collect();
                // A `break` may have told what the expected type is.
                let own = this.targets.last().filter(|_| name.is_some() && matches!(expect, Expect::Type(_)));
                let expect =
                    own.and_then(|own| own.values.as_ref()).map_or(expect.clone(), |own| own.0.expectation(expect));
                (stmts, block.tail.as_ref().map(|tail| this.expr(tail, &expect)))
            })
        };
        let values = name.map(|_| self.meeting(expect));
        let ((stmts, tail), target) = match name {
            Some(_) => {
                let (parts, target) = self.breakable(name, false, values, block.span, contents);
                (parts, Some(target))
            }
            None => (contents(self), None),
        };
        let mut ty = match (tail, expect) {
            (Some(tail), Expect::Type(wanted))
                if target.is_none() && self.clause.is_none() && !self.solver.table.is_unknown(wanted) =>
            {
                self.try_coerce(tail, wanted);
                self.ty(tail)
            }
            (Some(tail), _) => self.ty(tail),
            (None, _) => Ty::plain(if self.diverges { Head::Never } else { Head::Tuple }),
        };
        let label = target.as_ref().map(|target| target.label);
        if let Some(Target { values: Some((mut meeting, _)), is_left: true, .. }) = target {
            match tail {
                Some(tail) => self.meet(&mut meeting, tail),
                None if ty.is_unit() => self.demand(&ty, &meeting.ty, block.span),
                None => {}
            }
            (ty, self.diverges) = (meeting.ty, false);
        }
        let id = self.add(ExprKind::Block(Box::new(Block { label, stmts, tail, is_unchecked: false })), ty, block.span);
        self.machine.extend(tail.and_then(|tail| self.machine.get(&tail).cloned()).map(|machine| (id, machine)));
        id
    }

    /// rustc gets the value of a discriminant in place of its text, and so would miss an `impl` in it.
    fn refuse_hidden_impls(&mut self, block: &ast::Block) {
        let (BodyId::Anonymous(span), Some(owner)) = (self.id, self.owner.map(|id| self.world.def(id))) else { return };
        let mut discriminants = owner.variants().iter().flat_map(|variant| &variant.discriminant);
        if let Some(item) = block.items.iter().find(|item| matches!(item.kind, ast::ItemKind::Impl(_)))
            && self.world.home(owner.home).unit().is_some()
            && discriminants.any(|own| own.span == span)
        {
            let message = "an `impl` inside a discriminant is not supported in a unit";
            self.fail("unsupported-item", item.ident.span, message, "move it out, beside the other items");
        }
    }

    fn statement(&mut self, stmt: &ast::Stmt) -> Option<Stmt> {
        match stmt {
            ast::Stmt::MacroRules(definition) => {
                self.locals.add_macro(*definition);
                None
            }
            ast::Stmt::Expr(expr, true) => Some(Stmt::Expr(self.infer(expr))),
            ast::Stmt::Expr(expr, false) => Some(Stmt::Expr(self.expr_as(expr, &Ty::unit()))),
            ast::Stmt::Let(local) => Some(self.declaration(local)),
        }
    }

    fn declaration(&mut self, local: &ast::Let) -> Stmt {
        if self.clause.is_some() && (local.value.is_none() || local.otherwise.is_some()) {
            self.fail("impure-clause", local.span, "in a clause, a `let` has a value and no `else`", "use `match`");
        }
        let ty = match &local.ty {
            Some(ty) => self.annotation(ty),
            None => self.fresh(),
        };
        let value = local.value.as_ref().map(|value| match super::patterns::has_ref_binding(&local.pat) {
            // It borrows the place itself, and so no coerced copy.
            true => {
                let place = self.expr(value, &Expect::Type(ty.clone()));
                self.demand(&self.ty(place), &ty, value.span);
                place
            }
            false => self.expr_as(value, &ty),
        });
        let diverges = self.diverges;
        let otherwise = local.otherwise.as_ref().map(|block| self.infer(block));
        self.diverges = diverges;
        Stmt::Let { pat: self.pattern(&local.pat, &ty), value, otherwise }
    }

    pub(super) fn if_else(
        &mut self,
        condition: &ast::Expr,
        then: &ast::Expr,
        otherwise: Option<&ast::Expr>,
        expect: &Expect,
        span: Span,
    ) -> ExprId {
        let unit = Expect::Type(Ty::unit());
        let (mut meeting, passed) = self.meeting(if otherwise.is_some() { expect } else { &unit });
        let (condition, always, then) = self.scoped(|this| {
            let condition = this.expr_as(condition, &Ty::bool());
            (condition, std::mem::take(&mut this.diverges), this.expr(then, &passed))
        });
        let in_then = std::mem::take(&mut self.diverges);
        let otherwise = otherwise.map(|otherwise| self.expr(otherwise, &passed));
        self.diverges = always || in_then && self.diverges;
        [then].into_iter().chain(otherwise).for_each(|branch| self.meet(&mut meeting, branch));
        let id = self.add(ExprKind::If(condition, then, otherwise), meeting.ty, span);
        self.machine
            .extend(self.machine_type(then).filter(|_| self.ty(id).head == Head::Exact).map(|machine| (id, machine)));
        id
    }

    pub(super) fn match_arms(&mut self, value: &ast::Expr, arms: &[ast::Arm], expect: &Expect, span: Span) -> ExprId {
        let value = self.infer(value);
        let value = if arms.is_empty() { value } else { self.finishing(value) };
        let (ty, always, (mut meeting, passed)) = (self.body[value].ty.clone(), self.diverges, self.meeting(expect));
        // All the patterns have their say in the type before any arm is checked.
        let patterns: Vec<_> =
            arms.iter().map(|arm| self.scoped(|this| (this.pattern(&arm.pat, &ty), this.locals.clone()))).collect();
        let (mut checked, mut in_all) = (Vec::new(), true);
        for (arm, (pat, locals)) in arms.iter().zip(patterns) {
            let (guard, body) = self.scoped(|this| {
                this.locals = locals;
                let guard = arm.guard.as_ref().map(|guard| this.expr_as(guard, &Ty::bool()));
                this.diverges = false;
                (guard, this.expr(&arm.body, &passed))
            });
            in_all &= self.diverges;
            self.meet(&mut meeting, body);
            checked.push(Arm { pat, guard, body });
        }
        self.diverges = always || in_all;
        self.add(ExprKind::Match(value, checked), self.met(meeting), span)
    }

    pub(super) fn repeat(&mut self, repeat: &ast::Loop, expect: &Expect, span: Span) -> ExprId {
        let values = matches!(repeat.head, ast::LoopHead::Forever).then(|| self.meeting(expect));
        let iterated =
            if let ast::LoopHead::For(_, iterated) = &repeat.head { Some(self.iterated(iterated)) } else { None };
        let always = self.diverges;
        let ((head, counter, (invariants, decreases), body), target) =
            self.breakable(repeat.label, true, values, span, |this| {
                this.scoped(|this| {
                    let first = this.body.locals.len();
                    let pat = iterated.as_ref().zip(if let ast::LoopHead::For(pat, _) = &repeat.head {
                        Some(pat)
                    } else {
                        None
                    });
                    let pat = pat.map(|((value, item), pat)| (this.pattern(pat, item), *value));
                    let counter = pat.and_then(|(pat, value)| this.counter(pat, &this.ty(value)));
                    let clauses = this.loop_clauses(&repeat.attrs, first, counter);
                    let head = match (&repeat.head, pat) {
                        (ast::LoopHead::While(condition), _) => LoopHead::While(this.expr_as(condition, &Ty::bool())),
                        (_, pat) => pat.map_or(LoopHead::Forever, |(pat, value)| LoopHead::For(pat, value)),
                    };
                    (head, counter, clauses, this.expr_as(&repeat.body, &Ty::unit()))
                })
            });
        self.diverges = always;
        let ty = match target.values {
            Some(_) if !target.is_left => Ty::plain(Head::Never),
            values => values.map_or_else(Ty::unit, |(meeting, _)| meeting.ty),
        };
        let name = repeat.label.map(|label| label.name.trim_start_matches('\''));
        self.add(
            ExprKind::Loop(Box::new(Loop { label: target.label, name, invariants, decreases, head, body, counter })),
            ty,
            span,
        )
    }

    /// What a `for` runs over, and the type of its items.
    fn iterated(&mut self, expr: &ast::Expr) -> (ExprId, Ty) {
        let value = self.infer(expr);
        let ty = self.known(&self.ty(value));
        if ["Range", "RangeInclusive"].iter().any(|name| self.is_lang(&ty, name))
            && self.solver.table.is_integer(&ty.args[0])
        {
            return (value, ty.args[0].clone());
        }
        let of = TraitRef { def: self.world.lang("iter::IntoIterator"), args: vec![ty] };
        self.solver.span = expr.span;
        self.solver.require(Predicate::Implements(of.clone()));
        let item = self.associated(of, "Item");
        (value, self.known(&item))
    }

    /// The variable of a `for` pattern that counts: all of a range's value, or the index of `enumerate`.
    fn counter(&self, pat: PatId, iterator: &Ty) -> Option<LocalId> {
        let def = self.world.def(iterator.adt()?);
        let named = match (def.name(), &self.body[pat].kind) {
            _ if !def.is_library() => return None,
            ("Rev" | "Take" | "Skip" | "StepBy", _) => {
                return self.counter(pat, &self.solver.table.shallow(&iterator.args[0]));
            }
            ("Range" | "RangeInclusive" | "RangeFrom", _) if self.solver.table.is_integer(&iterator.args[0]) => pat,
            ("Enumerate", PatKind::Record(_, fields)) => fields.iter().find(|(index, _)| *index == 0)?.1,
            _ => return None,
        };
        if let PatKind::Bind { local, by_ref: None, .. } = self.body[named].kind { Some(local) } else { None }
    }

    /// The clauses see what the loop's pattern binds, from the local `first` on, in the roles that it has there.
    fn loop_clauses(
        &mut self,
        attrs: &[ast::Attribute],
        first: usize,
        counter: Option<LocalId>,
    ) -> (Vec<ExprId>, Option<ExprId>) {
        self.scoped(|this| {
            for local in (first..this.body.locals.len()).map(LocalId).filter(|_| !attrs.is_empty()) {
                this.bring_into_scope(local, if counter == Some(local) { Role::Counter } else { Role::Element });
            }
            (this.defer_conditions(attrs, "invariant", true), this.defer_measure(attrs, true))
        })
    }

    pub(super) fn jump(&mut self, expr: &ast::Expr) -> Checked<ExprId> {
        let kind = match &expr.kind {
            Syntax::Return(value) => {
                let returns = self.returns.clone().ok_or_else(|| {
                    self.fail("bad-jump", expr.span, "there is no function to return from", "give the value itself")
                })?;
                if value.is_none() {
                    self.demand(&Ty::unit(), &returns, expr.span);
                }
                ExprKind::Return(value.as_ref().map(|value| self.expr_as(value, &returns)))
            }
            Syntax::Continue(name) => {
                ExprKind::Continue(self.target(*name, expr.span).map(|index| self.targets[index].label)?)
            }
            Syntax::Break(name, value) => {
                let index = self.target(*name, expr.span)?;
                ExprKind::Break(self.targets[index].label, self.leave(index, value.as_deref(), expr.span))
            }
            _ => unreachable!("it is a jump"),
        };
        Ok(self.add(kind, Ty::plain(Head::Never), expr.span))
    }

    fn leave(&mut self, target: usize, value: Option<&ast::Expr>, span: Span) -> Option<ExprId> {
        self.targets[target].is_left = true;
        let expect = self.targets[target]
            .values
            .as_ref()
            .map_or(Expect::Type(Ty::unit()), |(meeting, passed)| meeting.expectation(passed));
        let value = value.map(|value| self.expr(value, &expect));
        let mut values = self.targets[target].values.take();
        match (&mut values, value) {
            (Some((meeting, _)), Some(value)) => self.meet(meeting, value),
            (Some((meeting, _)), None) => self.demand(&Ty::unit(), &meeting.ty.clone(), span),
            (None, value) => value.into_iter().for_each(|value| _ = self.coerce(value, &Ty::unit())),
        }
        self.targets[target].values = values;
        value
    }

    /// A label that a macro wrote is its own, or else one around the macro's definition.
    fn target(&mut self, name: Option<Ident>, span: Span) -> Checked<usize> {
        let found = match name {
            None => self.targets.iter().rposition(|target| target.is_loop),
            Some(name) => {
                let mut marks = std::iter::successors(Some(name.mark), |mark| {
                    self.world.tokens.unmarked(*mark).map(|(before, _)| before)
                });
                let find = |fits: &dyn Fn(Ident) -> bool| {
                    self.targets
                        .iter()
                        .rposition(|target| target.name.is_some_and(|own| own.name == name.name && fits(own)))
                };
                marks.find_map(|mark| find(&|own| own.mark == mark)).or_else(|| find(&|_| true))
            }
        };
        let index = found.ok_or_else(|| {
            self.fail("bad-jump", span, "there is no such loop around this", "use it inside a loop, or `return`")
        })?;
        self.body.labels.extend(name.map(|name| (self.targets[index].label, name.span, name.mark)));
        Ok(index)
    }

    pub(super) fn question_mark(&mut self, value: &ast::Expr, span: Span) -> Checked<ExprId> {
        let value = self.infer(value);
        let ty = self.need_type(&self.ty(value), span)?;
        let Some(returns) = self
            .returns
            .clone()
            .filter(|_| ["Option", "Result", "ControlFlow"].iter().any(|name| self.is_lang(&ty, name)))
        else {
            return Err(self.fail(
                "type-mismatch",
                span,
                format!("`?` cannot be used on a `{}` here", self.show(&ty)),
                "use it on an `Option` or a `Result`, in a function that returns one",
            ));
        };
        let (returned, is_flow) = (ty.map_args(&mut |_| self.fresh()), self.is_lang(&ty, "ControlFlow"));
        self.demand(&returned, &returns, span);
        if is_flow {
            self.demand(&ty.args[0], &returned.args[0], span);
        } else if let [_, error] = &ty.args[..]
            && self.solver.table.resolve(error) != self.solver.table.resolve(&returned.args[1])
        {
            let of =
                TraitRef { def: self.world.lang("convert::From"), args: vec![returned.args[1].clone(), error.clone()] };
            self.solver.require(Predicate::Implements(of));
        }
        // It is a `match` with an arm that returns, so nothing else need settle the type in `Err(error)?;`.
        let output = self.solver.table.fresh(VarKind::Diverging);
        self.demand(&output, &ty.args[usize::from(is_flow)], span);
        Ok(self.add(ExprKind::Try(value, returned), output, span))
    }
}
