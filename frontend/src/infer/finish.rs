//! The end of inference: what nothing has settled gets its default, and the tree its final types.

use super::Inference;
use crate::solve::{Answer, Obligation, VarKind};
use crate::tree::{Body, ExprId, ExprKind, UseForm};
use crate::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::{BigInt, Edition, FloatTy, IntTy};
use stipula_syntax::Span;
use stipula_syntax::literal::Literal;

#[derive(Default)]
pub(super) struct Settled {
    exprs: usize,
    pats: usize,
    locals: usize,
    vars: crate::solve::Snapshot,
}

impl Inference<'_> {
    /// The clauses of a body are checked after it, and so have no say in its types.
    pub(super) fn finish(mut self) -> Body {
        self.settle();
        self.check_deferred();
        let mut hidden = std::mem::take(&mut self.body.hidden);
        hidden.iter_mut().for_each(|(span, ty)| *ty = self.final_type(ty, *span));
        self.body.hidden = hidden;
        self.body.failure = self.body.failure.or(self.world.log.first_of(self.owner, self.earlier_errors));
        if self.body.failure.is_none() && !self.body.closures.is_empty() {
            super::captures::find(&mut self.body, &mut self.solver, self.id);
        }
        self.body
    }

    /// Settles the types of all that has been checked since the last time.
    pub(super) fn settle(&mut self) {
        self.solver.solve();
        self.settle_casts();
        self.settle_exact_arguments();
        let int = if self.clause.is_some() { Ty::plain(Head::Exact) } else { Ty::int(IntTy::I32) };
        let is_old =
            self.body.exprs.first().is_some_and(|first| self.world.tokens.edition(first.span) < Edition::E2024);
        for kinds in [&[VarKind::Int, VarKind::Float][..], &[VarKind::Diverging]] {
            for (var, kind) in
                self.solver.table.unknowns(self.settled.vars).into_iter().filter(|(_, kind)| kinds.contains(kind))
            {
                let default = match kind {
                    VarKind::Int => int.clone(),
                    VarKind::Float => Ty::plain(Head::Float(FloatTy::F64)),
                    _ => Ty::plain(if is_old { Head::Tuple } else { Head::Never }),
                };
                self.solver.table.unify(&var, &default);
            }
            self.solver.solve();
        }
        self.report_unmet();
        self.write_back();
        self.note_lacking();
        self.solver.pending.clear();
        let (exprs, pats, locals) = (self.body.exprs.len(), self.body.pats.len(), self.body.locals.len());
        self.settled = Settled { exprs, pats, locals, vars: self.solver.table.snapshot() };
    }

    fn note_lacking(&mut self) {
        for (TraitRef { def, args }, span) in std::mem::take(&mut self.solver.fallbacks) {
            let of = TraitRef { def, args: args.iter().map(|arg| self.solver.table.resolve(arg)).collect() };
            let is_whole = self.clause.is_none() && !of.args.iter().any(Ty::has_vars);
            if is_whole && self.solver.evaluate(&Predicate::Implements(of.clone())) == Answer::No {
                self.body.lacking.push((of, span));
            }
        }
    }

    pub(super) fn report_unmet(&mut self) {
        for Obligation { predicate, span, root, .. } in std::mem::take(&mut self.solver.failed) {
            let resolved = |predicate: &Predicate| predicate.map(&mut |ty| self.solver.table.resolve(ty));
            let (goal, own) = (resolved(root.as_deref().unwrap_or(&predicate)), resolved(&predicate));
            if let Some(reported) = goal.types().into_iter().chain(own.types()).find_map(Ty::failure) {
                self.body.failure = self.body.failure.or(Some(reported));
                continue;
            }
            match goal {
                Predicate::Implements(of) => {
                    let name = self.world.def(of.def).name();
                    let help = match name {
                        "From" | "Into" if of.args.iter().all(Ty::is_scalar) => "convert with `as`, or with `try_from`",
                        _ => "derive or implement it in the unit",
                    };
                    let message = format!(
                        "`{}` does not implement `{}` in this unit",
                        self.show(&of.args[0]),
                        self.world.show_trait(&of)
                    );
                    self.fail("missing-impl", span, message, help)
                }
                Predicate::Equals(projection, wanted) => match self.solver.normalize_now(&projection) {
                    found if found != projection => self.mismatch(&found, &wanted, span),
                    _ => {
                        let Head::Projection(id) = projection.head else { continue };
                        let name = self.world.def(id).parent.map_or("", |parent| self.world.def(parent).name());
                        let message =
                            format!("`{}` does not implement `{name}` as this needs", self.show(&projection.args[0]));
                        self.fail("missing-impl", span, message, "derive or implement it in the unit")
                    }
                },
                Predicate::Sized(ty) => {
                    self.fail("type-mismatch", span, format!("a `{}` has no fixed size", self.show(&ty)), "borrow it")
                }
            };
        }
    }

    fn final_type(&mut self, ty: &Ty, span: Span) -> Ty {
        let ty = self.solver.table.resolve(ty);
        let failure = ty.failure().or_else(|| ty.has_vars().then(|| self.unknown_type(span)));
        self.body.failure = self.body.failure.or(failure);
        ty
    }

    fn write_back(&mut self) {
        for index in self.settled.locals..self.body.locals.len() {
            let local = self.body.locals[index].clone();
            self.body.locals[index].ty = self.final_type(&local.ty, local.span);
        }
        for index in self.settled.exprs..self.body.exprs.len() {
            let (written, span) = (self.body.exprs[index].ty.clone(), self.body.exprs[index].span);
            let mut kind = std::mem::replace(&mut self.body.exprs[index].kind, ExprKind::Error);
            let is_bare = matches!(kind, ExprKind::Literal { value: Literal::Int(.., "") | Literal::Float(_, ""), .. });
            self.body.untyped.extend((is_bare || self.solver.table.was_a_number(&written)).then_some(ExprId(index)));
            match &mut kind {
                ExprKind::Try(_, ty) => *ty = self.final_type(ty, span),
                ExprKind::Const(_, args, _) => args.iter_mut().for_each(|arg| *arg = self.final_type(arg, span)),
                _ => {}
            }
            if let ExprKind::Const(.., used) | ExprKind::Function(used) = &mut kind {
                let types = match &mut used.form {
                    UseForm::Method(method) => method.tried.as_mut_slice(),
                    UseForm::Path(own) => own.as_mut_slice(),
                    UseForm::Implied => &mut [],
                };
                types.iter_mut().for_each(|ty| *ty = self.solver.table.resolve(ty));
            }
            (self.body.exprs[index].ty, self.body.exprs[index].kind) = (self.final_type(&written, span), kind);
        }
        for index in self.settled.pats..self.body.pats.len() {
            self.body.pats[index].ty = self.solver.table.resolve(&self.body.pats[index].ty);
        }
        (self.settled.exprs..self.body.exprs.len()).for_each(|index| self.check_late(ExprId(index)));
    }

    /// The mistakes that show only once the types are known.
    fn check_late(&mut self, id: ExprId) {
        let (ty, span) = (self.ty(id), self.body[id].span);
        match (&self.body[id].kind, ty.head) {
            (ExprKind::Literal { value: Literal::Int(magnitude, ..), is_negative, .. }, Head::Int(int)) => {
                let value: BigInt = if *is_negative { -magnitude } else { magnitude.clone() };
                // A clause does not wrap, and where the lint is allowed rustc does.
                if (magnitude.bits() > 6 || *is_negative)
                    && !int.contains(&value)
                    && (self.body[id].in_clause || !self.allows("overflowing_literals"))
                {
                    let (min, max) = (int.min_value(), int.max_value());
                    let help =
                        format!("a `{int}` is from {min} to {max}; to wrap, write a wider suffix and `as {int}`");
                    self.fail("literal-range", span, format!("{value} is out of range for `{int}`"), help);
                }
            }
            (ExprKind::Neg(operand), Head::Int(IntTy { signed: false, .. }))
                if self.ty(*operand).peeled().is_scalar() =>
            {
                self.fail(
                    "missing-impl",
                    span,
                    format!("a `{}` cannot be negated", self.show(&ty)),
                    "use `wrapping_neg`, or a signed type",
                );
            }
            (ExprKind::Cast(operand), _) if !self.body[id].is_implicit => {
                self.check_cast(&self.ty(*operand), &ty, span)
            }
            _ => {}
        }
    }

    /// Whether the item or one around it allows a lint.
    fn allows(&self, lint: &str) -> bool {
        let world = self.world;
        let owners = std::iter::successors(self.owner, |id| world.def(*id).parent);
        let mut around = owners.chain(world.ancestors(self.scope).filter_map(|scope| scope.def.get().copied()));
        let lists = |id| {
            world
                .def(id)
                .item
                .attrs
                .iter()
                .any(|attribute| attribute.entries(&world.tokens).iter().any(|(name, ..)| *name == lint))
        };
        world.home(world.scope(self.scope).home).unit().is_none() || around.any(lists)
    }

    fn check_cast(&mut self, from: &Ty, to: &Ty, span: Span) {
        let table = &self.solver.table;
        let is_number = |ty: &Ty| table.is_integer(ty) || table.is_float(ty);
        let is_plain_enum = from
            .adt()
            .map(|id| self.world.def(id))
            .is_some_and(|def| def.is_enum() && def.variants().iter().all(|variant| variant.fields.is_empty()));
        let is_library = self.owner.is_some_and(|owner| self.world.def(owner).is_library());
        let help = match (from.head, to.head) {
            _ if from == to || from.failure().or(to.failure()).is_some() || is_library => return,
            (Head::Bool | Head::Char, _) if table.is_integer(to) => return,
            _ if is_plain_enum && table.is_integer(to) => return,
            (Head::Exact, Head::Float(_)) | (Head::Float(_), Head::Exact) => "cast by way of a machine integer",
            _ if is_number(from) && is_number(to) => return,
            (Head::Int(IntTy::U8), Head::Char) => return,
            (Head::Pointer(_) | Head::FnPtr | Head::FnItem(_), _) | (_, Head::Pointer(_)) => {
                self.body.failure =
                    self.body.failure.or(Some(self.world.unsupported(span, "a raw pointer or an address")));
                return;
            }
            (Head::Ref(_), _) => "dereference it with `*`",
            (_, Head::Bool) => "compare it: `.. != 0`",
            (_, Head::Char) => "use `char::from_u32`",
            _ => "cast numbers, `bool`, `char` and enums without fields, by way of an integer",
        };
        self.fail("bad-cast", span, format!("a `{}` cannot be cast to `{}`", self.show(from), self.show(to)), help);
    }
}
