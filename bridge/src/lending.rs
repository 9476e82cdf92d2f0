//! Finds the signatures through which a reference could come to point into a converted copy, and so outlive it.

use crate::sizes::{holds_reference, is_direct, needs_loan};
use std::collections::BTreeSet;
use stipula_frontend::World;
use stipula_frontend::names::{Def, LIBRARY, Namespace, PRIMITIVES, Res};
use stipula_frontend::unread::calls_a_macro;
use stipula_ir::{IntTy, Mutability, Ty, Unit};
use stipula_syntax::ast::{ItemKind, Param, TypeKind};
use stipula_syntax::{Kind, Token};
use stipula_transpiler::abi::{parts, reachable};

/// What the lifetimes of a signature rule out. The IR has none, so they are read from its tokens.
#[derive(Default)]
pub struct Lifetimes {
    /// For each parameter, whether it is a reference whose lifetime has no name. No other parameter can come to hold that.
    is_anonymous: Vec<bool>,
    /// Those of the parameters from this one on are not the result's either.
    first_untied: usize,
}

impl Lifetimes {
    pub fn of(world: &World, def: &Def) -> Lifetimes {
        let Some(function) = def.function() else { return Lifetimes::default() };
        let is_anonymous = |param: &Param| {
            let is_written = |tokens: &[Token]| matches!(tokens, [first, next, ..] if first.is("&") && !is_named(next));
            matches!(param.ty.kind, TypeKind::Ref(..)) && world.tokens.with(param.ty.span, is_written)
        };
        let is_anonymous: Vec<bool> = function.params.iter().map(is_anonymous).collect();
        let first_untied = match &function.result {
            Some(result) if world.tokens.with(result.span, |tokens| may_elide(world, def, tokens)) => {
                if function.has_receiver && is_anonymous[0] { 1 } else { is_anonymous.len() }
            }
            _ => 0,
        };
        Lifetimes { is_anonymous, first_untied }
    }

    /// The parameters, each without the borrow that is anonymous, from some parameter on.
    fn lasting<'a>(&self, params: &[&'a Ty], first_brief: usize) -> Vec<&'a Ty> {
        let is_brief = |at: usize| at >= first_brief && self.is_anonymous.get(at) == Some(&true);
        params.iter().enumerate().map(|(at, ty)| ty.pointee().filter(|_| is_brief(at)).unwrap_or(ty)).collect()
    }
}

fn is_named(token: &Token) -> bool {
    token.kind == Kind::Lifetime && token.text != "'_"
}

/// Whether a type may leave out a lifetime, after a `&` or in a path.
fn may_elide(world: &World, def: &Def, tokens: &[Token]) -> bool {
    let has_none = |name: &Token| match world.in_scope(def.inner, name.text, Namespace::Type) {
        Some(Res::Def(id)) => world.def(id).item.generics().is_some() && !world.def(id).has_lifetimes(),
        Some(found) => matches!(found, Res::Param(..) | Res::SelfType(_) | Res::Primitive(_)),
        None => PRIMITIVES.contains(&name.text) || ["Option", "Result", "Vec"].contains(&name.text),
    };
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [sign, rest @ ..] if sign.is("&") => !rest.first().is_some_and(is_named),
        [lifetime, ..] if lifetime.kind == Kind::Lifetime => !is_named(lifetime),
        [_, open, lifetime, ..] if open.is("<") && is_named(lifetime) => false,
        [word, ..] if word.is_word() => !word.is("mut") && !has_none(word),
        [other, ..] => other.is("!") || other.is(":"),
        [] => false,
    })
}

/// Whether a value may have a reference into one of the copies that are made to pass these parameters.
fn points_into(unit: &Unit, ty: &Ty, params: &[&Ty]) -> bool {
    let (loans, mut copied) = (reachable(unit, params.iter().copied()), BTreeSet::new());
    let loans = loans.into_iter().filter(|ty| needs_loan(unit, ty));
    loans.filter_map(Ty::pointee).for_each(|ty| stored(unit, ty, &mut copied));
    unit.reaches(ty, &|part| part.pointee().is_some_and(|pointee| copied.contains(innermost(pointee))))
}

/// Or into one that is made to pass the value itself.
fn reaches_into(unit: &Unit, ty: &Ty, params: &[&Ty]) -> bool {
    unit.reaches(ty, &|part| part.pointee().is_some_and(|pointee| !is_direct(unit, pointee)))
        || points_into(unit, ty, params)
}

/// `names_lifetimes`: a `fn` type of the program may have a lifetime that is not its own.
pub fn lends_a_copy(unit: &Unit, params: &[&Ty], result: &Ty, lifetimes: &Lifetimes, names_lifetimes: bool) -> bool {
    let given = reachable(unit, params.iter().copied());
    let is_risky = |ty: &Ty| is_a_keeper(unit, ty, params, lifetimes, names_lifetimes);
    let mut changed =
        given.iter().filter(|ty| matches!(ty, Ty::Ref(Mutability::Mutable, _))).filter_map(|ty| ty.pointee());
    changed.any(|ty| reaches_into(unit, ty, &lifetimes.lasting(params, 0)))
        || reaches_into(unit, result, &lifetimes.lasting(params, lifetimes.first_untied))
        || given.into_iter().chain(reachable(unit, [result])).any(is_risky)
}

/// Whether a type is that of a callback through which a reference could outlive a copy, of these parameters or of its
/// own. What it is given lasts for that call, unless a lifetime says otherwise. That of text always may.
pub fn is_a_keeper(unit: &Unit, ty: &Ty, params: &[&Ty], lifetimes: &Lifetimes, names_lifetimes: bool) -> bool {
    let Ty::FnPtr(passed, result) = ty else { return false };
    let is_kept = names_lifetimes || holds_reference(unit, result);
    let has_text = passed.iter().any(|ty| unit.reaches(ty, &|part| *part == Ty::Str));
    lends_a_copy(unit, &passed.iter().collect::<Vec<_>>(), result, &Lifetimes::default(), names_lifetimes)
        || has_text && points_into(unit, &Ty::Str.borrowed(Mutability::Shared), &lifetimes.lasting(params, 0))
        || is_kept && passed.iter().any(|ty| reaches_into(unit, ty, params))
}

/// Whether a plain function could keep a reference into a copy of its own parameters, or of those of an entry.
pub fn keeps_a_copy(unit: &Unit, params: &[&Ty], lifetimes: &Lifetimes, of_entry: &[&Ty]) -> bool {
    lifetimes.lasting(params, 0).into_iter().any(|ty| reaches_into(unit, ty, &[params, of_entry].concat()))
}

/// Whether other C could keep a reference into a copy of an entry's parameters. Each comes with its lifetimes.
pub fn c_keeps_a_copy(unit: &Unit, callee: (&[&Ty], &Lifetimes), entry: (&[&Ty], &Lifetimes)) -> bool {
    callee.1.lasting(callee.0, 0).into_iter().any(|ty| points_into(unit, ty, &entry.1.lasting(entry.0, 0)))
}

/// The types in the memory that is made anew when a value is converted.
fn stored<'a>(unit: &'a Unit, ty: &'a Ty, found: &mut BTreeSet<&'a Ty>) {
    let is_kept = matches!(ty, Ty::Vec(element) if is_direct(unit, element));
    if found.insert(ty) && !is_kept && !matches!(ty, Ty::Ref(..) | Ty::FnPtr(..)) {
        parts(unit, ty).into_iter().for_each(|part| stored(unit, part, found));
    }
}

/// A sequence may be made of the elements of any other.
fn innermost(ty: &Ty) -> &Ty {
    static BYTE: Ty = Ty::Int(IntTy::U8);
    if *ty == Ty::Str { &BYTE } else { ty.element().map_or(ty, innermost) }
}

/// Whether a `fn` type that a unit uses may take a reference, other than to text, whose lifetime is not its own. The IR
/// has no lifetimes to tell more than the tokens of declarations.
pub fn names_lifetimes(world: &World) -> bool {
    let homes = world.homes().into_iter().filter(|home| home.id != LIBRARY);
    homes.flat_map(|home| world.defs_of(home.id)).any(|def| {
        let span = match &def.item.kind {
            ItemKind::Type { .. } => def.item.bare,
            // No other type from outside can cross.
            _ if world.home(def.home).unit().is_none() => return false,
            ItemKind::Fn(function) => {
                function.parentheses.to(function.result.as_ref().map_or(function.parentheses, |result| result.span))
            }
            ItemKind::Adt(..) => def.item.bare,
            ItemKind::Impl(block) => block.self_ty.span,
            _ => return false,
        };
        world.tokens.with(span, |tokens| {
            let has_pointer = tokens.iter().any(|token| token.is("fn"));
            (0..tokens.len()).any(|at| match &tokens[at..] {
                [word, open, rest @ ..] if word.is("fn") && open.opens("(") => {
                    may_hide_a_lifetime(world, &def, &rest[..open.width as usize - 1])
                }
                rest if calls_a_macro(rest) => true,
                [_, next, ..] if next.is("str") => false,
                [own, ..] => is_named(own) && (has_pointer || def.function().is_none() && own.text == "'static"),
                [] => false,
            })
        })
    })
}

/// Whether types may stand for others that have one: `Self`, a generic parameter or an associated type.
fn may_hide_a_lifetime(world: &World, def: &Def, tokens: &[Token]) -> bool {
    let is_parameter =
        |name: &Token| matches!(world.in_scope(def.inner, name.text, Namespace::Type), Some(Res::Param(..)));
    tokens.iter().any(|token| token.is("Self") || token.is("as") || token.is_name() && is_parameter(token))
}
