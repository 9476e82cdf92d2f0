//! The state of checking one body: its locals, what is in scope, and what inference still owes.

use super::chunks::NamedChunks;
use super::clauses::{Clause, Deferred};
use super::node::Node;
use super::traits::{Goal, TraitRef};
use super::types::{Head, Kind, MAX_TYPE_SIZE, Type};
use super::written::Env;
use super::{Checked, Checker, REPORTED, fail};
use crate::items::Namespace::Value;
use crate::items::ScopeId;
use crate::syntax;
use crate::syntax::position::Ends;
use crate::typed::{self, ExprKind, LocalId};
use std::rc::Rc;
use stipula_ir::{FnId, IntTy, Label, Pos};

#[derive(Default)]
pub struct Body<'a> {
    pub env: Rc<Env<'a>>,
    pub locals: Vec<Local>,
    pub names: Names,
    /// The names of the parameters alone, for `old`.
    pub params: Names,
    /// While a contract is read, the parameters that are patterns.
    pub patterns: Vec<(syn::Pat, LocalId)>,
    /// The return type, where `return` is allowed.
    pub result: Option<Type>,
    /// The loops and labelled blocks around the current expression.
    pub targets: Vec<Target>,
    pub chunks: Vec<NamedChunks>,
    pub label_count: usize,
    /// The current expression never finishes.
    pub diverges: bool,
    /// The kind of clause that is being checked.
    pub clause: Option<Clause>,
    /// Inside `old`, the locals from this one on were bound there.
    pub first_old_local: usize,
    pub deferred: Vec<Deferred<'a>>,
    /// One for each of `deferred`, until it is taken.
    pub clauses: Vec<Option<typed::Expr>>,
    pub goals: Vec<(Goal, Pos)>,
    /// The bounds on its generic parameters.
    pub bounds: Vec<TraitRef>,
    pub first_var: usize,
    pub failed: bool,
    /// The functions that it calls or points to.
    pub calls: Vec<FnId>,
    pub is_twin: bool,
    /// How many generic instances led to this one.
    pub generation: usize,
}

pub struct Local {
    pub name: String,
    pub ty: Type,
    pub mutable: bool,
    pub temporary: bool,
    pub hygiene: Option<u32>,
    pub pos: Pos,
}

/// What a `break` can leave.
pub struct Target {
    pub label: Label,
    pub name: Option<String>,
    pub hygiene: Option<u32>,
    pub is_loop: bool,
    pub ty: Type,
    pub is_left: bool,
}

/// The locals in scope, innermost first. A clause keeps the list as it was where the clause stands.
#[derive(Clone, Default)]
pub struct Names(Option<Rc<Binding>>);

pub struct Binding {
    name: String,
    hygiene: Option<u32>,
    pub local: LocalId,
    role: Role,
    scope: ScopeId,
    outer: Names,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Plain,
    Quantified,
    /// The variable of a `for` loop, in that loop's clauses.
    Counter,
    /// Bound by a `for` loop, and out of reach of that loop's clauses.
    Element,
    /// The slice behind a named `chunks_exact`.
    Chunks,
}

impl Names {
    pub fn all<'n>(&'n self, name: &'n str) -> impl Iterator<Item = &'n Binding> {
        let bindings = std::iter::successors(self.0.as_deref(), |binding| binding.outer.0.as_deref());
        bindings.filter(move |binding| binding.name == name)
    }

    /// The innermost binding of the same hygiene. `result`, which nobody wrote, has none to compare.
    pub fn find(&self, ident: &syn::Ident) -> Option<(LocalId, Role, ScopeId)> {
        let name = syntax::name(ident);
        let innermost = self.all(&name).next()?;
        let hygiene = syntax::hygiene(ident);
        let binding = self
            .all(&name)
            .find(|binding| binding.hygiene.is_none() || binding.hygiene == hygiene)
            .unwrap_or(innermost);
        Some((binding.local, binding.role, binding.scope))
    }
}

/// A body may have more locals than the stack has frames.
impl Drop for Names {
    fn drop(&mut self) {
        while let Some(mut binding) = self.0.take().and_then(Rc::into_inner) {
            self.0 = binding.outer.0.take();
        }
    }
}

impl<'a> Checker<'a> {
    /// Runs `check` on a new body, and returns its result with the functions that the body reaches.
    pub fn in_body<T>(&mut self, env: Env<'a>, check: impl FnOnce(&mut Self) -> Checked<T>) -> (Option<T>, Vec<FnId>) {
        let body = Body { env: Rc::new(env), first_var: self.table.var_count(), ..Body::default() };
        let outer = std::mem::replace(&mut self.body, body);
        let result = check(self);
        let result = self.recover(result);
        let body = std::mem::replace(&mut self.body, outer);
        (result.filter(|_| !body.failed), body.calls)
    }

    /// Settles every type of the body, then checks its clauses, which thus have no say in those types.
    pub fn settle(&mut self) -> Checked<()> {
        self.finish_inference(&Type::int(IntTy::I32));
        let failed = self.body.failed;
        self.check_deferred();
        if failed { Err(REPORTED) } else { Ok(()) }
    }

    pub fn finish_inference(&mut self, int: &Type) {
        self.solve();
        self.table.fall_back(self.body.first_var, int);
        self.solve();
        self.force_goals();
        self.body.first_var = self.table.var_count();
    }

    pub fn typed_locals(&mut self) -> Checked<Vec<typed::Local>> {
        let locals = std::mem::take(&mut self.body.locals);
        let typed = |Local { name, ty, mutable, temporary, pos, .. }| {
            Ok(typed::Local { name, ty: self.concrete(&ty, pos)?, mutable, temporary, pos })
        };
        locals.into_iter().map(typed).collect()
    }

    pub fn pos(&self, node: &dyn Ends) -> Pos {
        self.body.env.pos(node)
    }

    pub fn show(&mut self, ty: &Type) -> String {
        self.table.show(self.items, ty)
    }

    pub fn usize(&self) -> Type {
        Type::int(self.program.unit.usize())
    }

    pub fn new_local(&mut self, name: &str, ty: Type, mutable: bool, pos: Pos) -> LocalId {
        self.body.locals.push(Local { name: name.to_owned(), ty, mutable, temporary: false, hygiene: None, pos });
        LocalId(self.body.locals.len() - 1)
    }

    /// A local that holds a value on its way to one use.
    pub fn temporary_local(&mut self, name: &str, ty: Type, pos: Pos) -> LocalId {
        let local = self.new_local(name, ty, false, pos);
        self.body.locals[local.0].temporary = true;
        local
    }

    /// A local that the source names.
    pub fn named_local(&mut self, ident: &syn::Ident, ty: Type, mutable: bool) -> LocalId {
        let local = self.new_local(&syntax::name(ident), ty, mutable, self.pos(ident));
        self.body.locals[local.0].hygiene = syntax::hygiene(ident);
        local
    }

    pub fn local_node(&self, local: LocalId, pos: Pos) -> Node {
        Node::ready(self.body.locals[local.0].ty.clone(), pos, ExprKind::Local(local))
    }

    pub fn bring_into_scope(&mut self, local: LocalId, role: Role) {
        let Local { name, hygiene, .. } = &self.body.locals[local.0];
        self.bring_into_scope_as(name.clone(), *hygiene, local, role);
    }

    pub fn bring_into_scope_as(&mut self, name: String, hygiene: Option<u32>, local: LocalId, role: Role) {
        let (outer, scope) = (std::mem::take(&mut self.body.names), self.body.env.scope);
        self.body.names = Names(Some(Rc::new(Binding { name, hygiene, local, role, scope, outer })));
    }

    /// The local of this name, unless an item of an inner block hides it.
    pub fn find_local(&self, ident: &syn::Ident) -> Option<(LocalId, Role)> {
        let (local, role, bound_in) = self.body.names.find(ident)?;
        let item = |scope| self.items.declared(scope, &syntax::name(ident), Value);
        (bound_in == self.body.env.scope || item(self.body.env.scope) == item(bound_in)).then_some((local, role))
    }

    pub fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let (names, env) = (self.body.names.clone(), self.body.env.clone());
        let result = check(self);
        (self.body.names, self.body.env) = (names, env);
        result
    }

    pub fn never(&mut self) -> Type {
        self.body.diverges = true;
        self.table.fresh(Kind::Diverging)
    }

    /// Fails unless something is known of the type by now, as rustc does.
    pub fn need_type(&mut self, ty: &Type, pos: Pos) -> Checked<()> {
        if self.table.kind(ty).is_some() {
            self.solve();
        }
        if self.table.is_unknown(ty) { self.unknown_type(pos) } else { Ok(()) }
    }

    pub fn need_shape(&mut self, ty: &Type, pos: Pos) -> Checked<(Head, Rc<[Type]>)> {
        self.need_type(ty, pos)?;
        self.table.shape(ty).map_or_else(|| self.unknown_type(pos), Ok)
    }

    /// After an error, that a type is unknown is no news.
    pub fn unknown_type<T>(&self, pos: Pos) -> Checked<T> {
        if self.body.failed {
            return Err(REPORTED);
        }
        fail("needs-annotation", pos, "the type of this is not known here", "write the type, as in `let x: u32 = ..`")
    }

    pub fn limit_size(&mut self, ty: &Type, pos: Pos) -> Checked<()> {
        if !self.table.is_too_large(ty) {
            return Ok(());
        }
        let message = format!("this type has more parts than the limit of {MAX_TYPE_SIZE}");
        fail("limit", pos, message, "use a struct or an array in place of nested tuples")
    }
}
