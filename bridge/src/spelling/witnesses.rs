//! Items that rustc refuses if something outside the unit changes what its text means.

use crate::generics::Header;
use crate::spelling::Namer;
use crate::text::{QUIET, ident, primitive, quoted};
use crate::{Context, hooks};
use rustc_hash::FxHashSet;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use stipula_frontend::names::{Def, DefId, OWN, Res, ScopeId, ScopeKind};
use stipula_ir::Edition;
use stipula_syntax::ast::Ident;
use stipula_syntax::{Builtin, Found, Mark, Span};

/// Adds statements to the innermost module or block. `at` tells the constant that holds them from others.
pub fn witness(context: Context, scope: ScopeId, purpose: &str, at: Span, statements: &str) {
    let scope = context
        .world
        .ancestors(scope)
        .find(|scope| !matches!(scope.kind, ScopeKind::Generics(_)))
        .map_or(scope, |scope| scope.id);
    let name = format!("{purpose}_{}_{}", at.run, at.lo);
    if context.world.ancestors(scope).any(|around| around.id == context.top) {
        context.append(scope, hooks::scope(&name, context.hash(), &format!("{QUIET} {{ {statements} }}")));
    }
}

/// Each name that we took from Rust's prelude, or from beyond an import that we have not wholly read.
pub fn names(context: Context) {
    let mut by_scope: BTreeMap<ScopeId, (Span, BTreeSet<String>)> = BTreeMap::new();
    let mut add = |scope: ScopeId, at: Span, statement: Option<String>| {
        statement.into_iter().for_each(|own| _ = by_scope.entry(scope).or_insert((at, BTreeSet::new())).1.insert(own))
    };
    let (world, structs) = (context.world, &context.program.unit.privacy.structs);
    for (scope, name, res) in world.assumed.borrow().clone() {
        add(scope, name.span, Assumed { namer: Namer::new(context, scope), context, name }.means(&res, scope));
    }
    if world.home(OWN).unit().is_some() && structs.iter().any(|own| !own.invariants.is_empty()) {
        for (scope, name, span) in world.unread_macros.borrow().clone() {
            let name = Ident { name, mark: Default::default(), span };
            add(scope, span, Some(Assumed { namer: Namer::new(context, scope), context, name }.is_a_macro_of_std()));
        }
    }
    by_scope.into_iter().for_each(|(scope, (at, statements))| {
        witness(context, scope, "NAMES", at, &statements.into_iter().collect::<String>())
    });
}

/// Makes a statement that rustc refuses if a name has another meaning.
struct Assumed<'a> {
    context: Context<'a>,
    namer: Namer<'a>,
    name: Ident,
}

impl Assumed<'_> {
    fn means(&self, res: &Res, scope: ScopeId) -> Option<String> {
        let (own, world) = (ident(self.name.name), self.context.world);
        match res {
            Res::Macro(Found::Builtin(Builtin::Claim | Builtin::Ghost | Builtin::Block)) => None,
            Res::Macro(Found::Builtin(_)) => Some(self.is_a_macro_of_std()),
            _ if !world.may_be_shadowed(scope) => None,
            Res::Def(id) => Some(self.is_at(&self.path_from_below(*id)?)),
            Res::Module(module) => Some(self.is_at(&self.path_from_below(*world.scope(*module).def.get()?)?)),
            Res::Variant(id, index) => {
                let variant = ident(world.def(*id).variants()[*index].ident.name);
                Some(self.is_at(&format!("{}::{variant}", self.path_from_below(*id)?)))
            }
            Res::Primitive(_) => {
                let marker = "::core::marker::PhantomData";
                Some(format!("let _: {marker}<{}> = {marker}::<{}>;", primitive(&own), self.as_written()))
            }
            _ => None,
        }
    }

    /// The path of an item in a module that the witness declares. An item of a block has none.
    fn path_from_below(&self, id: DefId) -> Option<String> {
        let path = self.namer.path(id)?;
        Some(match path.split_once("::")? {
            ("self", rest) => format!("super::{rest}"),
            ("super", _) => format!("super::{path}"),
            _ => path,
        })
    }

    fn is_a_macro_of_std(&self) -> String {
        let own = ident(self.name.name);
        match own.as_str() {
            "print" | "println" | "eprint" | "eprintln" | "dbg" => self.is_at(&format!("::std::{own}")),
            "vec" | "format" => {
                self.namer.needs_alloc.set(true);
                self.is_at(&format!("__alloc::{own}"))
            }
            // `std`'s is another item than `core`'s, so a glob would always be ambiguous. An import finds a `macro_rules!`.
            // `cfg` is an attribute too.
            "panic" | "cfg" => {
                let input = if own == "cfg" { "all()" } else { "" };
                format!("{{ use ::core::{own}; if false {{ {} !({input}); }} }}", self.as_written())
            }
            _ => self.is_at(&format!("::core::{own}")),
        }
    }

    /// A glob gives the name too, so any other meaning makes it ambiguous.
    fn is_at(&self, path: &str) -> String {
        let span = self.name.span;
        // An import of the edition of 2015 would look in the crate's root.
        let is_old = self.context.world.tokens.edition(span) == Edition::E2015;
        let name = if is_old { format!("{} {}", span.here(), ident(self.name.name)) } else { self.as_written() };
        format!(
            "{{ mod __prelude {{ {} pub(super) use {path} as {}; }} use __prelude::*; use {name} as _; }}",
            self.namer.preamble(),
            ident(self.name.name)
        )
    }

    fn as_written(&self) -> String {
        format!("{} {} {}", self.name.span.as_if_written_here(), ident(self.name.name), self.name.span.here())
    }
}

/// Each `cfg` has the value that we gave it.
pub fn conditions(context: Context) {
    let known: BTreeMap<String, (Span, bool)> = context
        .world
        .conditions
        .borrow()
        .iter()
        .map(|(span, holds)| (context.world.tokens.text(*span), (*span, *holds)))
        .collect();
    let statement = |(text, (span, holds)): (&String, &(Span, bool))| {
        let message = quoted(&format!("Stipula took `{text}` to be {holds}, and it is not"));
        format!("#[cfg({}({span}))] ::core::compile_error!({message});", if *holds { "not" } else { "all" })
    };
    if !known.is_empty() {
        witness(context, context.top, "CONDITIONS", Span::default(), &known.iter().map(statement).collect::<String>());
    }
}

/// The code that a macro around the unit wrote has the edition that we took it for, which is the crate's.
pub fn editions(context: Context) {
    let (world, mut seen) = (context.world, FxHashSet::from_iter([Mark(0)]));
    let is_read = |def: &Rc<Def>| def.function().is_some() && !def.is_aside.get() && !def.item.is("plain");
    for code in world.defs_of(OWN).into_iter().filter(is_read).map(|def| def.item.bare) {
        let run = world.tokens.run(code);
        for (at, token) in (code.lo..code.hi).zip(&run.tokens[code.lo as usize..]) {
            if token.is_word() && seen.insert(world.tokens.first_mark(token.mark)) {
                let span = Span { lo: at, hi: at + 1, ..code };
                witness(context, context.top, "EDITION", span, &has_edition(span, token.edition));
            }
        }
    }
}

/// Two kinds of fragment tell, as they match more in later editions.
fn has_edition(token: Span, edition: Edition) -> String {
    rust!(
        "macro_rules! matches_more {
            (#own $e:expr #here) => { true }; (@ #own $p:pat #here) => { true }; ($($t:tt)*) => { false };
        }
        ::core::assert!(matches_more!(_) == #is_2024 && matches_more!(@ 0 | 1) == #is_2021, #message);",
        own = token.as_if_written_here(),
        here = token.here(),
        is_2024 = edition >= Edition::E2024,
        is_2021 = edition >= Edition::E2021,
        message = quoted("a macro that writes a unit's code must have the edition of the crate that calls it"),
    )
}

/// A struct or enum has no `Drop` but the one that we have read.
pub fn no_drop(context: Context, def: &Def) {
    if def.adt_kind().is_some() && !context.world.has_drop(def) && context.world.foreign_attribute(def).is_none() {
        let Header { declared, named, predicates } = Header::of(context, def);
        let statements = rust!(
            "trait HasNoDropOutsideItsUnit {}
            #[allow(drop_bounds)] impl<T: ::core::ops::Drop> HasNoDropOutsideItsUnit for T {}
            #here impl<#declared> HasNoDropOutsideItsUnit for #named where #predicates {}",
            here = def.span().here(),
            declared,
            named,
            predicates,
        );
        witness(context, def.scope, "DROP", def.span(), &statements);
    }
}
