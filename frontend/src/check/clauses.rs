//! Clauses, and the forms that only they have.
//!
//! A clause is checked after the body that it stands in, with the names that were in scope at its place.

use super::body::{Names, Role};
use super::calls::Arguments;
use super::expr::Expect;
use super::node::{Later, Node, later};
use super::operators::is_update;
use super::types::{Head, Type};
use super::written::Env;
use super::{Checked, Checker, REPORTED, fail};
use crate::items::Namespace;
use crate::syntax::options::Level;
use crate::syntax::{attributes, bare, name, names_in, pattern_names, spelling};
use crate::typed::{self, ExprKind, LocalId};
use quote::ToTokens;
use rustc_hash::FxHashSet;
use std::rc::Rc;
use stipula_ir::Pos;
use syn::{Attribute, Expr, Pat};

#[derive(Clone, Copy, PartialEq)]
pub enum Clause {
    /// `requires`, a function's measure, a struct invariant or a spec function, where `old` has no meaning.
    OnEntry,
    Later,
    /// The operand of `old`.
    Old,
}

pub struct Deferred<'a> {
    expr: Expr,
    kind: Clause,
    ty: Type,
    env: Rc<Env<'a>>,
    names: Names,
    params: Names,
    /// The parameters that it has to take apart first.
    patterns: Vec<(Pat, LocalId)>,
}

impl<'a> Checker<'a> {
    fn defer(&mut self, expr: Expr, kind: Clause, ty: Type) -> Later<typed::Expr> {
        let (body, index) = (&self.body, self.body.deferred.len());
        let mut patterns = body.patterns.clone();
        patterns.retain(|(pat, _)| {
            let mut mentioned = FxHashSet::default();
            names_in(expr.to_token_stream(), &mut mentioned);
            pattern_names(pat).iter().any(|name| mentioned.contains(name))
        });
        let deferred = Deferred {
            expr,
            kind,
            ty,
            env: body.env.clone(),
            names: body.names.clone(),
            params: body.params.clone(),
            patterns,
        };
        self.body.deferred.push(deferred);
        later(move |this| this.body.clauses.get_mut(index).and_then(Option::take).ok_or(REPORTED))
    }

    pub fn defer_condition(&mut self, expr: &Expr, kind: Clause) -> Later<typed::Expr> {
        self.defer(expr.clone(), kind, Type::bool())
    }

    pub fn defer_conditions(&mut self, attrs: &[Attribute], name: &str, kind: Clause) -> Vec<Later<typed::Expr>> {
        attributes::values(attrs, name).map(|expr| self.defer_condition(expr, kind)).collect()
    }

    pub fn defer_measure(&mut self, attrs: &[Attribute], kind: Clause) -> Option<Later<typed::Expr>> {
        if let Some(second) = attributes::values(attrs, "decreases").nth(1) {
            let error = fail::<()>(
                "duplicate",
                self.pos(second),
                "there is a measure already",
                "combine them, as in `a * LIMIT + b`",
            );
            self.recover(error);
        }
        attributes::values(attrs, "decreases")
            .next()
            .map(|expr| self.defer(expr.clone(), kind, Type::plain(Head::Exact)))
    }

    pub fn defer_spec_body(&mut self, block: &syn::Block, ty: Type) -> Later<typed::Expr> {
        let block = syn::ExprBlock { attrs: Vec::new(), label: None, block: block.clone() };
        self.defer(Expr::Block(block), Clause::OnEntry, ty)
    }

    pub fn check_deferred(&mut self) {
        let mut failed = self.body.failed;
        let (env, body_failed) = (self.body.env.clone(), self.body.failed);
        for deferred in std::mem::take(&mut self.body.deferred) {
            self.body.failed = body_failed;
            let clause = self.check_clause(deferred);
            let clause = self.recover(clause);
            self.body.clauses.push(clause);
            failed |= self.body.failed;
        }
        (self.body.env, self.body.clause, self.body.failed) = (env, None, failed);
    }

    fn check_clause(&mut self, deferred: Deferred<'a>) -> Checked<typed::Expr> {
        let Deferred { expr, kind, ty, env, names, params, patterns } = deferred;
        self.body.env = Rc::new(Env { exact: true, is_copy: true, ..Env::clone(&env) });
        (self.body.names, self.body.params, self.body.clause) = (names, params, Some(kind));
        let node = self.unpacked(&patterns, |this| this.expr_as(&expr, &ty));
        self.admit(Level::Contracts, "a clause", node.pos);
        self.finish_inference(&Type::plain(Head::Exact));
        if self.body.failed { Err(REPORTED) } else { self.build(node) }
    }

    /// The local that a name means here.
    pub fn visible_local(&mut self, name: &syn::Ident, pos: Pos) -> Checked<Option<(LocalId, Role)>> {
        let found = self.find_local(name);
        match (found, self.body.clause) {
            (Some((_, Role::Chunks)), _) => super::chunks::misused(name, pos),
            (Some((_, Role::Quantified)), _) | (None, _) => Ok(found),
            (Some((local, _)), Some(Clause::Old)) => match self.body.params.find(name) {
                _ if local.0 >= self.body.first_old_local => Ok(found),
                Some((param, ..)) => Ok(Some((param, Role::Plain))),
                None => fail(
                    "bad-old",
                    pos,
                    format!("`{name}` had no value on entry"),
                    "in `old`, name only parameters and quantified variables",
                ),
            },
            (Some((_, Role::Element)), _) => {
                let message = format!("`{name}` has no value between the rounds of its loop");
                fail("unknown-name", pos, message, "loop over a range, or use the index of `.enumerate()`")
            }
            _ => Ok(found),
        }
    }

    pub fn refuse_effect(&self, expr: &Expr, pos: Pos) -> Checked<()> {
        let (what, help) = match expr {
            _ if self.body.clause.is_none() => return Ok(()),
            Expr::Assign(assign) if spelling::implication(assign).is_none() => ("assign", "to compare, write `==`"),
            Expr::Binary(binary) if is_update(&binary.op) => ("assign", "write the new value as an expression"),
            Expr::Reference(syn::ExprReference { mutability: Some(_), .. }) => ("borrow mutably", "use `&`"),
            Expr::ForLoop(_) | Expr::Loop(_) | Expr::While(_) => {
                ("loop", "use `forall`, `exists` or a recursive `#[spec]` function")
            }
            Expr::Break(_) | Expr::Continue(_) | Expr::Return(_) | Expr::Try(_) => ("jump", "use `if` or `match`"),
            _ => return Ok(()),
        };
        fail("impure-clause", pos, format!("a clause cannot {what}"), help)
    }

    /// A call of `old`, `forall` and the like, unless the unit has given the name to something else.
    pub fn clause_form(
        &mut self,
        callee: &syn::ExprPath,
        args: &Arguments,
        expect: Expect,
        pos: Pos,
    ) -> Checked<Option<Node>> {
        let Some(form) = callee.path.get_ident().map(name) else { return Ok(None) };
        let count = match form.as_str() {
            "old" | "forall" | "exists" => 1,
            "implies" | "permutation" => 2,
            _ => return Ok(None),
        };
        let own = self.items.declared(self.body.env.scope, &form, Namespace::Value);
        let is_taken = match self.body.clause {
            None => own.is_some() || self.body.names.all(&form).next().is_some(),
            Some(_) => matches!(own, Some(crate::items::Def::Fn(id)) if self.items.functions[id.0].spec),
        };
        if is_taken {
            return Ok(None);
        }
        self.need_clause(&form, pos)?;
        self.need_arguments(args, count, pos)?;
        match form.as_str() {
            "old" => self.old(&args[0], expect, pos),
            "implies" => self.implies(&args[0], &args[1], pos),
            "permutation" => self.permutation(args, pos),
            _ => self.quantifier(form == "forall", &args[0], pos),
        }
        .map(Some)
    }

    fn need_clause(&self, form: &str, pos: Pos) -> Checked<()> {
        if self.body.clause.is_some() {
            return Ok(());
        }
        fail("clause-only", pos, format!("`{form}` belongs in a clause"), "to state it in a body, write `claim!(..)`")
    }

    fn old(&mut self, operand: &Expr, expect: Expect, pos: Pos) -> Checked<Node> {
        match self.body.clause {
            Some(Clause::Later) => {}
            Some(Clause::Old) => return Ok(self.expr(operand, expect)),
            _ => {
                return fail(
                    "bad-old",
                    pos,
                    "`old` has no meaning here",
                    "use it in `ensures`, a loop's clauses or `claim!`",
                );
            }
        }
        (self.body.clause, self.body.first_old_local) = (Some(Clause::Old), self.body.locals.len());
        let operand = self.infer(operand);
        self.body.clause = Some(Clause::Later);
        let (ty, machine) = (operand.ty.clone(), operand.machine.clone());
        let mut node = Node::new(ty, pos, |this, _| this.boxed(operand).map(ExprKind::Old));
        node.machine = machine;
        Ok(node)
    }

    pub fn implies(&mut self, premise: &Expr, conclusion: &Expr, pos: Pos) -> Checked<Node> {
        self.need_clause("==>", pos)?;
        let premise = self.expr_as(premise, &Type::bool());
        Ok(self.short_circuit(premise, ExprKind::Implies, pos, |this| this.expr_as(conclusion, &Type::bool())))
    }

    fn permutation(&mut self, args: &Arguments, pos: Pos) -> Checked<Node> {
        let [left, right] = [&args[0], &args[1]].map(|arg| self.infer(arg));
        let element = self.table.any();
        for side in [&left, &right] {
            let sequence = self.table.peeled(&side.ty);
            let own = self.table.element(&sequence).map_or(sequence, Type::slice);
            self.demand(&own, &element.clone().slice(), side.pos)?;
        }
        Ok(Node::new(Type::bool(), pos, move |this, _| {
            this.need_structural(&element, "PartialEq", pos)?;
            Ok(ExprKind::Permutation(this.boxed(left)?, this.boxed(right)?))
        }))
    }

    fn quantifier(&mut self, all: bool, operand: &Expr, pos: Pos) -> Checked<Node> {
        let help = "write `forall(|i: usize| i < a.len() ==> ..)`, with an integer type for each variable";
        let closure = match bare(operand) {
            Expr::Closure(closure) if !closure.inputs.is_empty() => closure,
            _ => {
                return fail(
                    "bad-quantifier",
                    self.pos(operand),
                    "a quantifier takes a closure with its variables",
                    help,
                );
            }
        };
        self.scoped(|this| {
            let mut vars = Vec::new();
            for input in &closure.inputs {
                let Some(var) = this.quantified(input) else {
                    return fail("bad-quantifier", this.pos(input), "this is not a name with an integer type", help);
                };
                this.bring_into_scope(var, Role::Quantified);
                vars.push(var);
            }
            let body = this.expr_as(&closure.body, &Type::bool());
            Ok(Node::new(Type::bool(), pos, move |this, _| {
                Ok(ExprKind::Quantifier { all, vars, body: this.boxed(body)? })
            }))
        })
    }

    fn quantified(&mut self, input: &Pat) -> Option<LocalId> {
        let Pat::Type(typed) = input else { return None };
        let Pat::Ident(var) = &*typed.pat else { return None };
        let ty = self.annotation(&typed.ty);
        (self.table.is_integer(&ty) || self.table.is_unknown(&ty) && self.body.failed)
            .then(|| self.named_local(&var.ident, ty, false))
    }
}
