//! Items that rustc refuses if something outside the unit changes what its text means.

use crate::generics::Header;
use crate::spelling::Namer;
use crate::text::{QUIET, ident, primitive, quoted};
use crate::{Context, hooks};
use std::collections::{BTreeMap, BTreeSet};
use stipula_frontend::names::{Def, OWN, Res, ScopeId, ScopeKind};
use stipula_frontend::tree::{Body, ExprKind};
use stipula_frontend::types::Head;
use stipula_ir::Value;
use stipula_syntax::ast::Ident;
use stipula_syntax::{Builtin, Found, Span};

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

/// Each name that we took from Rust's prelude. A glob gives it too, so any other meaning makes it ambiguous.
pub fn names(context: Context) {
    let mut by_scope: BTreeMap<ScopeId, (Span, BTreeSet<String>)> = BTreeMap::new();
    let (world, structs) = (context.world, &context.program.unit.privacy.structs);
    let rests_on_them = world.home(OWN).unit().is_some() && structs.iter().any(|own| !own.invariants.is_empty());
    let unread =
        world.unread_macros.borrow().clone().into_iter().filter(|_| rests_on_them).map(|(scope, name, span)| {
            (scope, Ident { name, mark: Default::default(), span }, Res::Macro(Found::Builtin(Builtin::Print)))
        });
    for (scope, name, res) in world.assumed.borrow().clone().into_iter().chain(unread) {
        let (namer, here, own) = (Namer::new(context, scope), name.span.as_if_written_here(), ident(name.name));
        let path = match res {
            Res::Macro(Found::Builtin(Builtin::Claim | Builtin::Ghost | Builtin::Block)) => None,
            Res::Macro(Found::Builtin(_)) if own.contains("print") || own == "dbg" => Some(format!("::std::{own}")),
            Res::Macro(Found::Builtin(_)) if own == "vec" || own == "format" => {
                Some(format!("__alloc::{own}")).inspect(|_| namer.needs_alloc.set(true))
            }
            // `std`'s is another item than `core`'s, so a glob would always be ambiguous. An import finds a `macro_rules!`.
            // `cfg` is an attribute too.
            Res::Macro(Found::Builtin(_)) if own == "panic" || own == "cfg" => {
                let (input, after) = (if own == "cfg" { "all()" } else { "" }, name.span.here());
                let statement = format!("{{ use ::core::{own}; if false {{ {here} {own} {after} !({input}); }} }}");
                by_scope.entry(scope).or_insert((name.span, BTreeSet::new())).1.insert(statement);
                None
            }
            Res::Macro(Found::Builtin(_)) => Some(format!("::core::{own}")),
            _ if !context.world.may_be_shadowed(scope) => None,
            Res::Def(id) => namer.path(id),
            Res::Variant(id, _) => namer.path(id).map(|path| format!("{path}::{own}")),
            Res::Primitive(_) => {
                let statement = format!(
                    "let _: ::core::marker::PhantomData<{}> = ::core::marker::PhantomData::<{here} {own} {}>;",
                    primitive(&own),
                    name.span.here()
                );
                by_scope.entry(scope).or_insert((name.span, BTreeSet::new())).1.insert(statement);
                None
            }
            _ => None,
        };
        // An import of the edition of 2015 would look in the crate's root.
        let is_old = context.world.tokens.edition(name.span) == stipula_ir::Edition::E2015;
        let here = if is_old { name.span.here() } else { here };
        let statement = |path: String| {
            format!(
                "{{ mod __prelude {{ {} pub use {path}; }} use __prelude::*; use {here} {own} {} as _; }}",
                namer.preamble(),
                name.span.here()
            )
        };
        path.map(statement).into_iter().for_each(|statement| {
            _ = by_scope.entry(scope).or_insert((name.span, BTreeSet::new())).1.insert(statement)
        });
    }
    by_scope.into_iter().for_each(|(scope, (at, statements))| {
        witness(context, scope, "NAMES", at, &statements.into_iter().collect::<String>())
    });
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

/// A constant that we read from the crate's files has the value that we found there.
pub fn outside_constants(context: Context, body: &Body) {
    for expr in &body.exprs {
        let ExprKind::Const(id, _, used) = &expr.kind else { continue };
        let is_outside =
            context.world.home(context.world.def(*id).home).is_outside() && context.world.scope(used.scope).home == OWN;
        let (written, ty) = (expr.span, context.world.show(&expr.ty));
        let test = match context.world.known_value(*id).filter(|_| is_outside).as_deref() {
            Some(Value::Bool(value)) => format!("{written} == {value}"),
            Some(Value::Int(value)) if expr.ty.head == Head::Char => format!("{written} as u32 == {value}"),
            Some(Value::Int(value)) => format!("{written} == {value}{ty}"),
            Some(Value::Float(value)) => format!("({written} as f64).to_bits() == {}", value.to_bits()),
            _ => continue,
        };
        witness(
            context,
            used.scope,
            "VALUE",
            written,
            &format!("::core::assert!({test}, \"Stipula read another value for this constant\");"),
        );
    }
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
