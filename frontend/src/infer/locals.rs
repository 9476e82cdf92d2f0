//! The variables in scope, with the hygiene of `macro_rules!`.

use super::Inference;
use crate::names::{Namespace, ScopeId};
use crate::tree::{Local, LocalId};
use crate::types::Ty;
use std::rc::Rc;
use stipula_syntax::ast::Ident;
use stipula_syntax::{Mark, Name, Span, Tokens};

/// Innermost first. A clause keeps the list as it was where the clause stands.
#[derive(Clone, Default)]
pub(super) struct Locals {
    innermost: Option<Rc<Link>>,
    /// The list after the parameters, for `old`.
    params: Option<Rc<Link>>,
}

struct Link {
    entry: Entry,
    outer: Option<Rc<Link>>,
}

enum Entry {
    Variable(Name, Mark, Binding),
    /// The definition of a macro, whose own names mean the variables before it.
    Macro(Span),
}

#[derive(Clone, Copy)]
pub(super) struct Binding {
    pub local: LocalId,
    pub role: Role,
    scope: ScopeId,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Plain,
    /// `result`, which nobody wrote, and so has no hygiene.
    Result,
    /// The variable of a `for` loop, in that loop's clauses.
    Counter,
    /// Bound by a `for` loop, and out of reach of that loop's clauses.
    Element,
}

/// A body may have more locals than the stack has frames.
impl Drop for Link {
    fn drop(&mut self) {
        while let Some(mut outer) = self.outer.take().and_then(Rc::into_inner) {
            self.outer = outer.outer.take();
        }
    }
}

impl Locals {
    fn push(&mut self, entry: Entry) {
        self.innermost = Some(Rc::new(Link { entry, outer: self.innermost.take() }));
    }

    pub fn add_macro(&mut self, definition: Span) {
        self.push(Entry::Macro(definition));
    }

    pub fn end_of_params(&mut self) {
        self.params = self.innermost.clone();
    }

    /// The parameters alone.
    pub fn on_entry(&self) -> Locals {
        Locals { innermost: self.params.clone(), params: self.params.clone() }
    }

    /// The variable that a name means. With `loosely`, the innermost of that name that no macro of the unit wrote: of
    /// the macros that rustc expanded, we do not know where they were defined.
    pub fn find(&self, ident: Ident, tokens: &Tokens, loosely: bool) -> Option<Binding> {
        let (mut mark, mut next) = (ident.mark, self.innermost.as_deref());
        while let Some(link) = next {
            match link.entry {
                Entry::Variable(name, own, binding) if name == ident.name => {
                    let is_loose = loosely && tokens.unmarked(own).is_none() && tokens.unmarked(mark).is_none();
                    if own == mark || binding.role == Role::Result || is_loose {
                        return Some(binding);
                    }
                }
                Entry::Macro(definition)
                    if let Some((before, own)) = tokens.unmarked(mark)
                        && own == definition =>
                {
                    mark = before
                }
                _ => {}
            }
            next = link.outer.as_deref();
        }
        None
    }
}

impl Inference<'_> {
    pub(super) fn new_local(&mut self, ident: Ident, ty: Ty, is_mutable: bool) -> LocalId {
        let Ident { name, mark, span } = ident;
        self.body.locals.push(Local { name, ty, is_mutable, is_temporary: false, mark, span });
        LocalId(self.body.locals.len() - 1)
    }

    /// A local that holds a value on its way to one use.
    pub(super) fn temporary(&mut self, name: Name, ty: Ty, span: Span) -> LocalId {
        let local = self.new_local(Ident { name, mark: Mark(0), span }, ty, false);
        self.body.locals[local.0].is_temporary = true;
        local
    }

    pub(super) fn bring_into_scope(&mut self, local: LocalId, role: Role) {
        let Local { name, mark, .. } = self.body[local];
        self.locals.push(Entry::Variable(name, mark, Binding { local, role, scope: self.scope }));
    }

    /// The variable of this name, unless an item of an inner block hides it.
    pub(super) fn find_local(&self, ident: Ident, loosely: bool) -> Option<Binding> {
        let binding = self.locals.find(ident, &self.world.tokens, loosely)?;
        if binding.scope == self.scope {
            return Some(binding);
        }
        let mut between = self.world.lexical(self.scope).take_while(|scope| scope.id != binding.scope);
        let is_hidden =
            between.any(|scope| self.world.directly_in(&scope, ident.name, Namespace::Value, self.scope).is_some());
        (!is_hidden).then_some(binding)
    }

    /// Runs `check`, whose variables and items then go out of scope.
    pub(super) fn scoped<T>(&mut self, check: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.locals.clone(), self.scope);
        let result = check(self);
        (self.locals, self.scope) = outer;
        result
    }
}
