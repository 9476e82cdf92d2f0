//! Finds the signatures through which a reference could come to point into a converted copy, and so outlive it.

use crate::sizes::{holds_reference, is_direct, needs_loan};
use std::collections::BTreeSet;
use stipula_frontend::World;
use stipula_ir::{IntTy, Mutability, Ty, Unit};
use stipula_syntax::Kind;
use stipula_syntax::ast::ItemKind;
use stipula_transpiler::abi::{parts, reachable};

/// `names_lifetimes`: a `fn` type of the program may have a lifetime that is not its own.
pub fn lends_a_copy(unit: &Unit, params: &[&Ty], result: &Ty, names_lifetimes: bool) -> bool {
    let given = reachable(unit, params.iter().copied());
    let is_copy = |ty: &&Ty| needs_loan(unit, ty) || matches!(ty, Ty::Vec(element) if !is_direct(unit, element));
    let mut copied = BTreeSet::new();
    given.iter().copied().filter(is_copy).flat_map(|ty| parts(unit, ty)).for_each(|ty| stored(unit, ty, &mut copied));
    let changed = given.iter().filter(|ty| matches!(ty, Ty::Ref(Mutability::Mutable, _))).filter_map(|ty| ty.pointee());
    let may_point_into =
        |ty: &Ty| ty.pointee().is_some_and(|pointee| !is_direct(unit, pointee) || copied.contains(innermost(pointee)));
    let is_risky = |ty: &Ty| match ty {
        // What a callback is given lasts for that call, unless a lifetime says otherwise.
        Ty::FnPtr(params, result) => {
            let is_kept = names_lifetimes || holds_reference(unit, result);
            lends_a_copy(unit, &params.iter().collect::<Vec<_>>(), result, names_lifetimes)
                || is_kept && params.iter().any(|param| unit.reaches(param, &may_point_into))
        }
        _ => false,
    };
    changed.chain([result]).any(|ty| unit.reaches(ty, &may_point_into))
        || given.into_iter().chain(reachable(unit, [result])).any(is_risky)
}

/// The types in the memory of a value.
fn stored<'a>(unit: &'a Unit, ty: &'a Ty, found: &mut BTreeSet<&'a Ty>) {
    if found.insert(ty) && !matches!(ty, Ty::Ref(..) | Ty::Vec(_) | Ty::FnPtr(..)) {
        parts(unit, ty).into_iter().for_each(|part| stored(unit, part, found));
    }
}

/// A sequence may be made of the elements of any other.
fn innermost(ty: &Ty) -> &Ty {
    static BYTE: Ty = Ty::Int(IntTy::U8);
    if *ty == Ty::Str { &BYTE } else { ty.element().map_or(ty, innermost) }
}

/// Whether a signature, a field or an alias of any unit has both a `fn` type and a lifetime. The IR has no lifetimes to
/// tell more.
pub fn names_lifetimes(world: &World) -> bool {
    let mut defs =
        world.homes().into_iter().filter(|home| home.unit().is_some()).flat_map(|home| world.defs_of(home.id));
    defs.any(|def| {
        let (span, is_alias) = match &def.item.kind {
            ItemKind::Fn(function) => (
                function.parentheses.to(function.result.as_ref().map_or(function.parentheses, |result| result.span)),
                false,
            ),
            ItemKind::Adt(..) => (def.item.bare, false),
            ItemKind::Type { .. } => (def.item.bare, true),
            _ => return false,
        };
        world.tokens.with(span, |tokens| {
            let is_of_str = |at: usize| tokens.get(at + 1).is_some_and(|next| next.is("str"));
            let named = tokens
                .iter()
                .enumerate()
                .filter(|(at, token)| token.kind == Kind::Lifetime && token.text != "'_" && !is_of_str(*at));
            let has_pointer = tokens.iter().any(|token| token.is("fn"));
            named.into_iter().any(|(_, token)| has_pointer || is_alias && token.text == "'static")
        })
    })
}
