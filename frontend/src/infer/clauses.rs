//! Contracts and clauses: the forms that only they have, and their exact integers.
//!
//! A clause is checked after the body that it stands in, with the names that were in scope at its place.

use super::locals::{Binding, Locals, Role};
use super::{Expect, Inference};
use crate::log::Checked;
use crate::names::{Def, Namespace, Res, ScopeId};
use crate::solve::VarKind;
use crate::tree::{ExprId, ExprKind, LocalId, Param};
use crate::types::{Head, Ty};
use stipula_ir::{BinaryOp, Mutability};
use stipula_syntax::ast::{self, Attribute, ExprKind as Syntax, Ident, Operator, PatKind};
use stipula_syntax::{Name, Span};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Clause {
    /// `requires`, a function's measure, a struct invariant or a spec function, where `old` has no meaning.
    OnEntry,
    /// A clause whose own variables are those from this one on.
    Later(LocalId),
    /// The operand of `old`, in such a clause.
    Old(LocalId),
}

pub(super) struct Deferred {
    expr: ast::Expr,
    /// The node that it is to become.
    id: ExprId,
    allows_old: bool,
    ty: Ty,
    scope: ScopeId,
    locals: Locals,
}

/// The methods of integers that have a meaning on `int`.
const EXACT: [&str; 14] = [
    "min",
    "max",
    "clamp",
    "abs",
    "unsigned_abs",
    "abs_diff",
    "signum",
    "pow",
    "div_ceil",
    "div_euclid",
    "rem_euclid",
    "is_negative",
    "is_positive",
    "is_multiple_of",
];

const FOLDING: [&str; 8] = ["map", "filter", "filter_map", "fold", "sum", "product", "count", "position"];

fn exact() -> Ty {
    Ty::plain(Head::Exact)
}

impl Inference<'_> {
    pub(super) fn contract(&mut self, def: &Def) {
        let (attrs, span) = (&def.item.attrs, def.span());
        if def.function().is_none() {
            let local = self.new_local(
                Ident { name: "self", mark: Default::default(), span },
                self.world.type_of(def.id),
                false,
            );
            self.bring_into_scope(local, Role::Result);
            self.body.params.push(Param { local, pat: None });
            self.body.requires = self.defer_conditions(attrs, "invariant", false);
            return;
        }
        let ty = self.parameters(def);
        self.body.requires = self.defer_conditions(attrs, "requires", false);
        self.body.decreases = self.defer_measure(attrs, false);
        self.defer_complexity(attrs);
        let named = self.body.locals.iter().find(|local| local.name == "result").map(|local| local.span);
        let result = self.new_local(Ident { name: "result", mark: Default::default(), span }, ty.clone(), false);
        if !ty.is_unit() && ty.head != Head::Never {
            self.bring_into_scope(result, Role::Result);
        }
        (self.body.result, self.body.ensures) = (Some(result), self.defer_conditions(attrs, "ensures", true));
        let first = attrs.iter().find(|attribute| attribute.ours && matches!(attribute.name, "requires" | "ensures"));
        if let Some(span) = named.filter(|_| first.is_some()) {
            self.fail(
                "result-misused",
                span,
                "in a contract `result` is the returned value, so it cannot name a parameter",
                "rename the parameter",
            );
        } else if let Some(first) = first.filter(|_| def.item.is("spec")) {
            let message = "a spec function has no contract: its body is its meaning";
            self.fail(
                "misplaced-attribute",
                first.meta.first(),
                message,
                "put the condition in the body, with `if` or `&&`",
            );
        }
    }

    pub(super) fn defer(&mut self, expr: &ast::Expr, allows_old: bool, ty: Ty) -> ExprId {
        let id = self.add(ExprKind::Error, Ty::bool(), expr.span);
        self.deferred.push(Deferred {
            expr: expr.clone(),
            id,
            allows_old,
            ty,
            scope: self.scope,
            locals: self.locals.clone(),
        });
        id
    }

    pub(super) fn defer_conditions(&mut self, attrs: &[Attribute], name: &str, allows_old: bool) -> Vec<ExprId> {
        ast::clauses(attrs, name).into_iter().map(|clause| self.defer(clause, allows_old, Ty::bool())).collect()
    }

    pub(super) fn defer_measure(&mut self, attrs: &[Attribute], allows_old: bool) -> Option<ExprId> {
        let measures = ast::clauses(attrs, "decreases");
        if let Some(second) = measures.get(1) {
            self.fail("duplicate", second.span, "there is a measure already", "combine them, as in `a * LIMIT + b`");
        }
        Some(self.defer(measures.first()?, allows_old, exact()))
    }

    /// It holds an `int`, unless its place says otherwise.
    pub(super) fn ghost(&mut self, clause: &ast::Expr, expect: &Expect, span: Span) -> ExprId {
        let wanted = expect.ty().map(|ty| self.solver.table.shallow(ty)).filter(|ty| self.is_lang(ty, "Ghost"));
        let ty = wanted.unwrap_or_else(|| self.lang_type("marker::Ghost", vec![exact()]));
        let value = self.defer(clause, true, ty.args[0].clone());
        self.add(ExprKind::Ghost(value), ty, span)
    }

    /// A clause reads a ghost as its value.
    pub(super) fn reveal(&mut self, id: ExprId) {
        let ty = self.ty(id);
        if self.clause.is_some() && self.is_lang(&ty, "Ghost") {
            self.adjust(id, |ghost| ExprKind::Field(ghost, 0), ty.args[0].clone());
        }
    }

    pub(super) fn check_deferred(&mut self) {
        let in_body = self.body.failure;
        let mut first_failure = in_body;
        for Deferred { expr, id, allows_old, ty, scope, locals } in std::mem::take(&mut self.deferred) {
            self.clause =
                Some(if allows_old { Clause::Later(LocalId(self.body.locals.len())) } else { Clause::OnEntry });
            (self.scope, self.locals, self.returns, self.body.failure) = (scope, locals, None, in_body);
            let clause = self.expr_as(&expr, &ty);
            self.settle();
            self.body.exprs[id.0] = self.body[clause].clone();
            first_failure = first_failure.or(self.body.failure);
        }
        self.body.failure = first_failure;
    }

    /// A variable, in the role that it has here.
    pub(super) fn variable(&mut self, name: Ident, binding: Binding) -> Checked<ExprId> {
        let mut local = binding.local;
        match (self.clause, binding.role) {
            (Some(Clause::Old(own)), _) if local < own => {
                match self.locals.on_entry().find(name, &self.world.tokens, true) {
                    Some(param) => local = param.local,
                    None => {
                        return Err(self.fail(
                            "bad-old",
                            name.span,
                            format!("`{}` had no value on entry", name.name),
                            "in `old`, name only parameters and quantified variables",
                        ));
                    }
                }
            }
            (_, Role::Element) => {
                let message = format!("`{}` has no value between the rounds of its loop", name.name);
                return Err(self.fail(
                    "unknown-name",
                    name.span,
                    message,
                    "loop over a range, or use the index of `.enumerate()`",
                ));
            }
            (_, Role::Counter) => {
                let id = self.add(ExprKind::Local(local), exact(), name.span);
                self.machine.insert(id, self.body[local].ty.clone());
                return Ok(id);
            }
            _ => {}
        }
        Ok(self.add(ExprKind::Local(local), self.body[local].ty.clone(), name.span))
    }

    pub(super) fn refuse_effect(&mut self, expr: &ast::Expr) -> Checked<()> {
        let (what, help) = match &expr.kind {
            _ if self.clause.is_none() => return Ok(()),
            Syntax::Binary(Operator::Assign, ..) => ("assign", "to compare, write `==`"),
            Syntax::Binary(Operator::Update(_), ..) => ("assign", "write the new value as an expression"),
            Syntax::Borrow(Mutability::Mutable, _) => ("borrow mutably", "use `&`"),
            Syntax::Loop(_) => ("loop", "use `forall`, `exists` or a recursive `#[spec]` function"),
            Syntax::Break(..) | Syntax::Continue(_) | Syntax::Return(_) | Syntax::Try(_) => {
                ("jump", "use `if` or `match`")
            }
            _ => return Ok(()),
        };
        Err(self.fail("impure-clause", expr.span, format!("a clause cannot {what}"), help))
    }

    pub(super) fn need_clause(&mut self, form: &str, span: Span) -> Checked<()> {
        match self.clause {
            Some(_) => Ok(()),
            None => Err(self.fail(
                "clause-only",
                span,
                format!("`{form}` belongs in a clause"),
                "to state it in a body, write `claim!(..)`",
            )),
        }
    }

    /// A call of `old`, `forall` and the like, unless the unit has given the name to something else.
    pub(super) fn clause_form(
        &mut self,
        name: Ident,
        args: &[ast::Expr],
        expect: &Expect,
        span: Span,
    ) -> Checked<Option<ExprId>> {
        let count = match name.name {
            "old" | "forall" | "exists" => 1,
            "implies" | "permutation" => 2,
            _ => return Ok(None),
        };
        let own = self.world.in_scope(self.scope, name.name, Namespace::Value);
        let is_taken = match self.clause {
            None => own.is_some() || self.find_local(name, true).is_some(),
            Some(_) => matches!(own, Some(Res::Def(id)) if self.world.def(id).item.is("spec")),
        };
        if is_taken {
            return Ok(None);
        }
        self.need_clause(name.name, span)?;
        if args.len() != count {
            return Err(self.fail(
                "argument-count",
                span,
                format!("`{}` takes {count} argument(s)", name.name),
                "give it that many",
            ));
        }
        match name.name {
            "old" => self.old(&args[0], expect, span),
            "implies" => Ok(self.short_circuit(ExprKind::Implies, &args[0], &args[1], span)),
            "permutation" => Ok(self.permutation(args, span)),
            _ => self.scoped(|this| this.quantifier(name.name == "forall", &args[0], span)),
        }
        .map(Some)
    }

    fn old(&mut self, operand: &ast::Expr, expect: &Expect, span: Span) -> Checked<ExprId> {
        let own = match self.clause {
            Some(Clause::Later(own)) => own,
            Some(Clause::Old(_)) => return Ok(self.expr(operand, expect)),
            _ => {
                return Err(self.fail(
                    "bad-old",
                    span,
                    "`old` has no meaning here",
                    "use it in `ensures`, a loop's clauses or `claim!`",
                ));
            }
        };
        self.clause = Some(Clause::Old(own));
        let operand = self.infer(operand);
        self.clause = Some(Clause::Later(own));
        let id = self.add(ExprKind::Old(operand), self.ty(operand), span);
        self.machine.extend(self.machine.get(&operand).cloned().map(|machine| (id, machine)));
        Ok(id)
    }

    fn permutation(&mut self, args: &[ast::Expr], span: Span) -> ExprId {
        let (sides, element) = ([self.infer(&args[0]), self.infer(&args[1])], self.fresh());
        for side in sides {
            let sequence = self.solver.table.peeled(&self.ty(side));
            self.demand(
                &self.element(&sequence).map_or(sequence, |own| own.slice()),
                &element.slice(),
                self.body[side].span,
            );
        }
        self.add(ExprKind::Permutation(sides[0], sides[1]), Ty::bool(), span)
    }

    fn quantifier(&mut self, all: bool, operand: &ast::Expr, span: Span) -> Checked<ExprId> {
        let help = "write `forall(|i: usize| i < a.len() ==> ..)`, with an integer type for each variable";
        let closure = match &operand.bare().kind {
            Syntax::Closure(closure) if !closure.params.is_empty() => closure,
            _ => {
                return Err(self.fail(
                    "bad-quantifier",
                    operand.span,
                    "a quantifier takes a closure with its variables",
                    help,
                ));
            }
        };
        let mut vars = Vec::new();
        for (pat, ty) in &closure.params {
            let ty = ty.as_ref().map(|ty| self.annotation(ty)).filter(|ty| ty.is_integer() || ty.failure().is_some());
            let (PatKind::Name { ident, .. }, Some(ty)) = (&pat.kind, ty) else {
                return Err(self.fail("bad-quantifier", pat.span, "this is not a name with an integer type", help));
            };
            let var = self.new_local(*ident, ty, false);
            self.bring_into_scope(var, Role::Plain);
            vars.push(var);
        }
        let body = self.expr_as(&closure.body, &Ty::bool());
        Ok(self.add(ExprKind::Quantifier { all, vars, body }, Ty::bool(), span))
    }

    /// The machine integer type that Rust would give an expression of a clause.
    pub(super) fn machine_type(&self, id: ExprId) -> Option<Ty> {
        let ty = self.solver.table.peeled(self.machine.get(&id).unwrap_or(&self.body[id].ty));
        (self.clause.is_some() && matches!(ty.head, Head::Int(_))).then_some(ty)
    }

    /// `!0` and `[1, 2]` take their machine type from the other side.
    pub(super) fn exact_operand(&mut self, left: ExprId, right: &ast::Expr) -> ExprId {
        let other = self.solver.table.peeled(self.machine.get(&left).unwrap_or(&self.body[left].ty));
        let is_guided = matches!(right.bare().kind, Syntax::Not(_) | Syntax::Array(_));
        self.expr(right, &if is_guided { Expect::Hint(other) } else { Expect::Nothing })
    }

    /// Follows all the references of an expression.
    fn peel(&mut self, id: ExprId) -> ExprId {
        while let Some((_, pointee)) = self.ty(id).pointee() {
            self.adjust(id, ExprKind::Deref, pointee.clone());
        }
        id
    }

    pub(super) fn exact_arithmetic(&mut self, op: BinaryOp, left: ExprId, right: ExprId, span: Span) -> Option<ExprId> {
        let table = &self.solver.table;
        self.clause.filter(|_| [left, right].iter().all(|id| table.is_integer(&table.peeled(&self.body[*id].ty))))?;
        let shifts = matches!(op, BinaryOp::Shl | BinaryOp::Shr);
        let machine = self.machine_type(left).or_else(|| self.machine_type(right).filter(|_| !shifts));
        let kind = ExprKind::Binary(op, self.peel(left), self.peel(right));
        let id = self.add(kind, exact(), span);
        self.machine.extend(machine.map(|machine| (id, machine)));
        Some(id)
    }

    /// `!` keeps its operand's machine type. With none, it is `-1 - x`, as in two's complement of any width.
    pub(super) fn exact_unary(&mut self, is_not: bool, operand: ExprId, span: Span) -> ExprId {
        let machine = self.machine_type(operand);
        let operand = self.peel(operand);
        if let Some(ty) = machine.clone().filter(|_| is_not) {
            let wrapped =
                if self.ty(operand) == ty { operand } else { self.add(ExprKind::Cast(operand), ty.clone(), span) };
            return self.add(ExprKind::Not(wrapped), ty, span);
        }
        let id = self.add(if is_not { ExprKind::Not(operand) } else { ExprKind::Neg(operand) }, exact(), span);
        self.machine.extend(machine.map(|machine| (id, machine)));
        id
    }

    /// Makes an integer receiver exact for a method that can be, and otherwise a machine integer. Gives the machine type
    /// of an exact method's result.
    pub(super) fn exact_receiver(&mut self, receiver: ExprId, method: Name) -> Option<Ty> {
        let (table, machine) = (&self.solver.table, self.machine_type(receiver));
        self.clause.filter(|_| table.is_integer(&table.peeled(&self.ty(receiver))))?;
        if EXACT.contains(&method) {
            self.peel(receiver);
            self.adjust(receiver, ExprKind::Cast, exact());
            return machine;
        } else if let Some(ty) = machine.filter(|_| self.ty(receiver).head == Head::Exact) {
            self.adjust(receiver, ExprKind::Cast, ty);
        }
        self.world.read_member("integer", method);
        if !matches!(self.solver.table.peeled(&self.ty(receiver)).head, Head::Int(_))
            && self
                .world
                .inherent(method)
                .iter()
                .any(|id| self.world.scope(self.world.def(*id).scope).path.get(1) == Some(&"integers"))
        {
            self.fail(
                "unknown-method",
                self.body[receiver].span,
                format!("an `int` has no `{method}`"),
                "cast it to a machine integer first",
            );
        }
        None
    }

    /// A range that is folded has the type of its upper end, so that `(0..i)` and `(0..n)` make the same fold.
    pub(super) fn receiver(&mut self, call: &ast::MethodCall) -> ExprId {
        let is_folded = self.clause.is_some() && FOLDING.contains(&call.method.ident.name);
        let is_range = matches!(call.receiver.bare().kind, Syntax::Range(..));
        self.expr(&call.receiver, &if is_folded && is_range { Expect::Hint(exact()) } else { Expect::Nothing })
    }

    /// The ends of a range, whose values have the type of its upper end if they all fit that.
    pub(super) fn exact_range(
        &mut self,
        bounds: [Option<&ast::Expr>; 2],
        element: &Ty,
        expect: &Expect,
    ) -> Vec<ExprId> {
        let ends: Vec<ExprId> = bounds.into_iter().flatten().map(|bound| self.infer(bound)).collect();
        let (Some(low), Some(high)) = (ends.first().map(|id| self.ty(*id)), ends.last().map(|id| self.ty(*id))) else {
            return ends;
        };
        let machine = ends.iter().rev().find_map(|end| self.machine_type(*end));
        let table = &mut self.solver.table;
        let shared = match (table.is_integer(&low) && table.is_integer(&high), high.head) {
            (false, _) => high,
            (true, Head::Int(_))
                if low == high || matches!(self.body[ends[0]].kind, ExprKind::Literal { is_negative: false, .. }) =>
            {
                high
            }
            _ if matches!(expect, Expect::Nothing) => exact(),
            _ if matches!(expect, Expect::Hint(ty) if *ty == exact()) => machine.unwrap_or_else(exact),
            _ => table.fresh(VarKind::Int),
        };
        table.unify(element, &shared);
        ends.iter().for_each(|end| _ = self.coerce(*end, element));
        ends
    }

    /// A clause moves nothing, so it need not say `&`. An exact argument does not make a type parameter exact.
    pub(super) fn clause_argument(&mut self, id: ExprId, param: &Ty, expected: &Ty) -> ExprId {
        let (found, wanted) = (self.ty(id), self.solver.table.shallow(param));
        if found.head == Head::Exact && self.solver.table.is_unknown(&wanted) {
            let int = if self.solver.table.is_integer(expected) {
                expected.clone()
            } else {
                self.solver.table.fresh(VarKind::Int)
            };
            self.solver.table.unify(&int, &wanted);
            self.exact_arguments.push((id, int));
            return id;
        } else if matches!(wanted.head, Head::Ref(Mutability::Shared)) && found.pointee().is_none() {
            self.adjust(id, ExprKind::Borrow, found.borrowed(Mutability::Shared));
        }
        self.coerce(id, param)
    }

    /// Where a trait must be chosen by the type of an exact argument, that is the type which Rust would give it.
    pub(super) fn settle_exact_arguments(&mut self) {
        for (id, ty) in std::mem::take(&mut self.exact_arguments) {
            let (table, own) = (&self.solver.table, self.solver.table.shallow(&ty));
            let mut asked = self.solver.pending.iter().flat_map(|obligation| obligation.predicate.types());
            if let Some(machine) =
                self.machine_type(id).filter(|_| asked.any(|other| table.resolve(other).any(&mut |part| *part == own)))
            {
                self.solver.table.unify(&ty, &machine);
                self.solver.solve();
            }
        }
    }

    /// A clause compares integers by value, sequences by their elements, and all else part by part.
    pub(super) fn comparable(&mut self, left: &Ty, right: &Ty, span: Span) {
        let (left, right) = (self.solver.table.peeled(left), self.solver.table.peeled(right));
        let is_text = |ty: &Ty| ty.head == Head::Str || self.is_lang(ty, "String");
        match (self.element(&left), self.element(&right)) {
            _ if [&left, &right].iter().all(|ty| self.solver.table.is_integer(ty))
                || is_text(&left) && is_text(&right) => {}
            (Some(own), Some(other)) => self.demand(&other, &own, span),
            _ if left.head == Head::Tuple && right.head == Head::Tuple && left.args.len() == right.args.len() => {
                left.args.iter().zip(&right.args).for_each(|(own, other)| self.comparable(own, other, span));
            }
            _ => self.demand(&right, &left, span),
        }
    }
}
