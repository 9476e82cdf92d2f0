//! Type inference, from the syntax of one body to its typed tree.
//!
//! It follows rustc's own steps: expected types flow down, coercions happen where rustc has them, and a method is looked
//! up in the type as far as it is known by then. It need not find every mistake, as rustc reads the bodies too. It does
//! not read clauses.

mod calls;
mod captures;
mod clauses;
mod closures;
mod coerce;
mod complexity;
mod control;
mod expr;
mod finish;
mod locals;
mod macros;
mod operators;
mod paths;
mod patterns;
mod places;
mod probe;
mod records;

pub use operators::{arithmetic_traits, comparison_trait};
pub(crate) use probe::type_key;

use crate::log::{Checked, Reported};
use crate::names::{Def, DefId, LIBRARY, OWN, ScopeId};
use crate::solve::Solver;
use crate::tree::{Body, BodyId, Expr, ExprId, ExprKind, Param};
use crate::types::{Head, Predicate, Ty, Written};
use crate::world::{Memo, World};
use clauses::{Clause, Deferred};
use control::Target;
use locals::Locals;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use stipula_syntax::Span;
use stipula_syntax::ast::{self, ItemKind};

#[derive(Default)]
pub struct Bodies(Memo<BodyId, Rc<Body>>);

/// What the context says of an expression's type.
#[derive(Clone)]
enum Expect {
    Nothing,
    /// It will be coerced to this.
    Type(Ty),
    /// It will be cast to this, or is behind a reference that is to point to this.
    Hint(Ty),
}

struct Inference<'w> {
    world: &'w World,
    solver: Solver<'w>,
    id: BodyId,
    body: Body,
    /// The item whose generic parameters and bounds are in force.
    owner: Option<DefId>,
    scope: ScopeId,
    locals: Locals,
    /// The loops and labelled blocks around the current expression.
    targets: Vec<Target>,
    /// What `return` gives, where it is allowed.
    returns: Option<Ty>,
    /// The current expression never finishes.
    diverges: bool,
    /// The kind of clause that is being checked.
    clause: Option<Clause>,
    deferred: Vec<Deferred>,
    /// For exact arithmetic in a clause, the type that Rust would give it, which `!` and methods go by.
    machine: FxHashMap<ExprId, Ty>,
    /// The exact arguments of a clause for parameters of a generic type, each with that type.
    exact_arguments: Vec<(ExprId, Ty)>,
    /// Each `as _`, with its operand.
    open_casts: Vec<(ExprId, ExprId)>,
    /// How many errors had been logged before this body.
    earlier_errors: usize,
    /// The expressions, patterns and locals before these have their final types.
    settled: finish::Settled,
}

impl World {
    /// The checked code of a function or a constant, or its contract.
    pub fn checked(&self, id: BodyId) -> Checked<Rc<Body>> {
        let (BodyId::Code(owner) | BodyId::Contract(owner)) = id else {
            return Ok(self.bodies.0.known(&id).expect("an anonymous body is checked where it stands"));
        };
        let def = self.def(owner);
        let check =
            |this: &mut Inference| if id == BodyId::Code(owner) { this.code(&def) } else { this.contract(&def) };
        self.check(id, def.inner, Some(owner), def.span(), check)
    }

    /// Each body that has been checked and has no error, in no order.
    pub fn checked_bodies(&self) -> Vec<(BodyId, Rc<Body>)> {
        self.bodies.0.all().into_iter().filter(|(_, body)| body.failure.is_none()).collect()
    }

    /// Checks an expression as a body of its own.
    pub fn checked_expr(&self, scope: ScopeId, owner: Option<DefId>, expr: &ast::Expr, ty: &Ty) -> Checked<Rc<Body>> {
        let check = |this: &mut Inference| this.body.value = Some(this.expr_as(expr, ty));
        self.check(BodyId::Anonymous(expr.span), scope, owner, expr.span, check)
    }

    fn check(
        &self,
        id: BodyId,
        scope: ScopeId,
        owner: Option<DefId>,
        span: Span,
        check: impl FnOnce(&mut Inference),
    ) -> Checked<Rc<Body>> {
        let infer = || {
            let mut inference = Inference::new(self, id, scope, owner);
            check(&mut inference);
            Ok(Rc::new(inference.finish()))
        };
        let failed = |reported: Reported| Rc::new(Body { failure: Some(reported), ..Body::default() });
        let body =
            self.bodies.0.get(&id, || self.log.within(owner, || self.deeper(span, infer)).unwrap_or_else(failed));
        let body = body.ok_or_else(|| {
            self.fail("const-cycle", span, "this needs itself to be checked", "write the value or the type out")
        })?;
        body.failure.map_or(Ok(body.clone()), Err)
    }

    /// The type behind an `impl Trait` result, unless each `impl` has its own.
    pub fn hidden_type(&self, id: DefId, span: Span) -> Option<Ty> {
        let def = self.def(id);
        let is_fixed = !def.parent.is_some_and(|parent| self.def(parent).is_trait())
            && !def.item.is("plain")
            && !self.home(def.home).is_outside();
        is_fixed.then(|| self.default_hidden_type(Head::Opaque(id, span)))?
    }

    pub fn default_hidden_type(&self, opaque: Head) -> Option<Ty> {
        let Head::Opaque(id, span) = opaque else { return None };
        match self.checked(BodyId::Code(id)) {
            Ok(body) => body.hidden.iter().find(|(own, _)| *own == span).map(|(_, ty)| ty.clone()),
            Err(reported) => Some(Ty::error(reported)),
        }
    }

    /// What a closure holds. While its own body is being checked that is not known, and rustc has the last word.
    pub fn captured_types(&self, body: BodyId, index: usize, args: &[Ty]) -> Option<Vec<Ty>> {
        let captures = |body: Rc<Body>| {
            body.closures
                .get(index)
                .map(|own| own.captures.iter().map(|capture| capture.stored().subst(args)).collect())
        };
        Some(self.bodies.0.known(&body).and_then(captures).unwrap_or_default())
    }
}

impl Expect {
    fn ty(&self) -> Option<&Ty> {
        if let Expect::Type(ty) | Expect::Hint(ty) = self { Some(ty) } else { None }
    }
}

impl<'w> Inference<'w> {
    fn new(world: &'w World, id: BodyId, scope: ScopeId, owner: Option<DefId>) -> Inference<'w> {
        let mut solver = Solver::new(world, owner.map(|owner| world.environment(owner)).unwrap_or_default(), false);
        let home = world.scope(scope).home;
        if home != OWN && world.home(home).unit().is_some() {
            solver.in_sight = Some([world.units_reached(home), vec![LIBRARY]].concat());
        }
        if owner.is_some_and(|owner| world.def(owner).is_library()) {
            solver.table.numeric =
                ["Integer", "Float", "Scalar"].map(|kind| numeric_params(world, &solver.environment, kind));
        }
        let (body, locals, targets, returns, diverges, clause, deferred, machine, exact_arguments, open_casts, settled) =
            Default::default();
        let earlier_errors = world.log.count();
        Inference {
            world,
            solver,
            id,
            body,
            owner,
            scope,
            locals,
            targets,
            returns,
            diverges,
            clause,
            deferred,
            machine,
            exact_arguments,
            open_casts,
            earlier_errors,
            settled,
        }
    }

    fn code(&mut self, def: &Def) {
        self.solver.span = def.span();
        if let ItemKind::Const(constant) = &def.item.kind {
            let ty = self.solver.normalize(&self.world.type_of(def.id));
            self.body.value = constant.value.as_ref().map(|value| self.expr_as(value, &ty));
            return;
        }
        let block = match self.world.body(def) {
            Ok(block) => block,
            Err(reported) => return self.body.failure = Some(reported),
        };
        self.clause = def.item.is("spec").then_some(Clause::OnEntry);
        let result = self.parameters(def);
        let result = self.with_hidden_types(&result, true);
        self.returns = Some(result.clone()).filter(|_| self.clause.is_none());
        let value = self.block(&block, None, &Expect::Type(result.clone()));
        self.body.value = Some(self.coerce(value, &result));
    }

    /// Brings a function's parameters into scope, and gives the type of its result.
    fn parameters(&mut self, def: &Def) -> Ty {
        let signature = self.world.signature(def.id);
        for (param, ty) in def.function().iter().flat_map(|function| &function.params).zip(&signature.params) {
            let ty = self.solver.normalize(ty);
            let param = self.parameter(&param.pat, ty);
            self.body.params.push(param);
        }
        self.locals.end_of_params();
        self.solver.normalize(&signature.result)
    }

    fn parameter(&mut self, pat: &ast::Pat, ty: Ty) -> Param {
        let pat = self.pattern(pat, &ty);
        match self.body[pat].kind {
            crate::tree::PatKind::Bind { local, by_ref: None, inner: None, .. } => Param { local, pat: None },
            _ => Param { local: self.temporary("argument", ty, self.body[pat].span), pat: Some(pat) },
        }
    }

    /// Puts the types that are being inferred in place of this function's own `impl Trait` results.
    fn with_hidden_types(&mut self, ty: &Ty, declares: bool) -> Ty {
        match ty.head {
            _ if !ty.has_aliases() => ty.clone(),
            Head::Opaque(id, span) if self.id == BodyId::Code(id) && ty.args == self.world.identity(id) => {
                if let Some((_, known)) = self.body.hidden.iter().find(|(own, _)| *own == span) {
                    return known.clone();
                }
                let hidden = self.solver.table.any();
                self.body.hidden.push((span, hidden.clone()));
                for bound in self
                    .world
                    .implied(id)
                    .iter()
                    .filter(|bound| declares && bound.types()[0].any(&mut |part| part == ty))
                {
                    let bound = bound.map(&mut |part| self.with_hidden_types(part, true));
                    self.solver.require_all(&[bound], &[]);
                }
                hidden
            }
            _ => ty.map_args(&mut |arg| self.with_hidden_types(arg, declares)),
        }
    }

    fn add(&mut self, kind: ExprKind, ty: Ty, span: Span) -> ExprId {
        self.diverges |= ty.head == Head::Never;
        self.body.exprs.push(Expr { kind, ty, span, is_implicit: false, in_clause: self.clause.is_some() });
        ExprId(self.body.exprs.len() - 1)
    }

    /// Puts an adjustment around an expression, which keeps its id.
    fn adjust(&mut self, id: ExprId, kind: fn(ExprId) -> ExprKind, ty: Ty) -> ExprId {
        let (inner, moved) = (self.body[id].clone(), ExprId(self.body.exprs.len()));
        self.body.exprs[id.0] = Expr { kind: kind(moved), ty, is_implicit: true, ..inner };
        self.body.exprs.push(inner);
        id
    }

    /// Stands for an expression with an error.
    fn failed(&mut self, reported: Reported, span: Span) -> ExprId {
        self.body.failure = self.body.failure.or(Some(reported));
        self.add(ExprKind::Error, Ty::error(reported), span)
    }

    fn fail(
        &mut self,
        code: &'static str,
        span: Span,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Reported {
        let reported = self.world.fail(code, span, message, help);
        *self.body.failure.get_or_insert(reported)
    }

    /// The type of an expression, as far as its outermost part is known.
    fn ty(&self, id: ExprId) -> Ty {
        self.solver.table.shallow(&self.body[id].ty)
    }

    fn fresh(&mut self) -> Ty {
        self.solver.table.any()
    }

    fn usize(&self) -> Ty {
        Ty::int(self.world.usize())
    }

    fn show(&self, ty: &Ty) -> String {
        match self.solver.table.kind(ty) {
            Some(crate::solve::VarKind::Int) => "{integer}".to_owned(),
            Some(crate::solve::VarKind::Float) => "{float}".to_owned(),
            _ => self.world.show(&self.solver.table.resolve(ty)),
        }
    }

    /// The type with all that can be inferred of it by now.
    fn known(&mut self, ty: &Ty) -> Ty {
        if ty.has_vars() && !self.solver.pending.is_empty() && self.solver.table.resolve(ty).has_vars() {
            self.solver.solve();
        }
        self.solver.table.shallow(ty)
    }

    /// Fails unless something is known of the type by now, as rustc does.
    fn need_type(&mut self, ty: &Ty, span: Span) -> Checked<Ty> {
        let ty = self.known(ty);
        match ty.head {
            Head::Error(reported) => Err(reported),
            _ if self.solver.table.is_unknown(&ty) => Err(self.unknown_type(span)),
            _ => Ok(ty),
        }
    }

    /// After an error, that a type is unknown is no news.
    fn unknown_type(&mut self, span: Span) -> Reported {
        self.report_unmet();
        let earlier = self.body.failure.or_else(|| self.world.log.first_of(self.owner, self.earlier_errors));
        earlier.unwrap_or_else(|| {
            self.fail(
                "needs-annotation",
                span,
                "the type of this is not known here",
                "write the type, as in `let x: u32 = ..`",
            )
        })
    }

    /// Reads types that the body writes.
    fn written<T>(&mut self, read: impl FnOnce(&mut Written) -> T) -> T {
        let (table, mut written) = (&mut self.solver.table, Written::new(self.world, self.scope, self.owner));
        let mut fresh = || table.any();
        written.is_exact = self.clause.is_some() || self.world.scope(self.scope).home == crate::names::LIBRARY;
        written.fresh = Some(&mut fresh);
        read(&mut written)
    }

    fn annotation(&mut self, ty: &ast::Type) -> Ty {
        let ty = self.written(|written| written.ty(ty));
        self.solver.normalize(&ty)
    }

    fn lang_type(&self, path: &'static str, args: Vec<Ty>) -> Ty {
        Ty::new(Head::Adt(self.world.lang(path)), args)
    }

    /// Whether a type is the library's of this name.
    fn is_lang(&self, ty: &Ty, name: &str) -> bool {
        ty.adt().is_some_and(|id| self.world.is_lang(id, name))
    }

    /// The element of an array, a slice or a `Vec`.
    fn element(&self, ty: &Ty) -> Option<Ty> {
        (matches!(ty.head, Head::Array | Head::Slice) || self.is_lang(ty, "Vec")).then(|| ty.args[0].clone())
    }
}

/// The parameters that a bound of the library makes numbers of one kind, with their twins of the other signedness.
fn numeric_params(world: &World, environment: &[Predicate], kind: &str) -> Vec<Ty> {
    let mut found = Vec::new();
    for predicate in environment {
        if let Predicate::Implements(of) = predicate
            && world.is_lang(of.def, kind)
        {
            let twins = ["Signed", "Unsigned"].into_iter().filter_map(|name| world.member(of.def, name, true));
            found.extend(twins.filter(|_| kind == "Integer").map(|id| Ty::new(Head::Projection(id), of.args.clone())));
            found.push(of.args[0].clone());
        }
    }
    found
}
