//! A caller's `impl` of a unit's trait has no checks. So beside each method with a contract the trait gets a hidden one,
//! which calls it between its checks, and code that may reach such an `impl` calls that.

use crate::Context;
use crate::checked::{Checked, SUPPORT, Scratch};
use crate::text::{QUIET, ident, list};
use crate::wrapper::{arguments, own_name};
use rustc_hash::FxHashMap;
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::names::{Def, DefId, OWN, Visibility};
use stipula_frontend::types::{Head, Ty};
use stipula_syntax::Span;

/// The checks of each such method: of the unit's own traits, and of the others that it calls.
pub type Guards = FxHashMap<DefId, Checked>;

pub fn find(program: &Program) -> Guards {
    let (world, scratch) = (program.world, &mut Scratch::new(program.world));
    let called = program
        .instances
        .iter()
        .filter_map(|own| if let Code::Unknown(id) = own.code { Some(world.def(id)) } else { None });
    let public = world.defs_of(OWN).into_iter().filter(|def| !matches!(def.visibility, Visibility::Within(_)));
    let mut guards = Guards::default();
    for def in
        called.chain(public).filter(|def| def.function().is_some() && !def.is_aside.get() && !def.item.is("spec"))
    {
        let is_declared =
            def.parent.is_some_and(|parent| world.def(parent).is_trait()) && world.home(def.home).unit().is_some();
        if is_declared && !guards.contains_key(&def.id) {
            guards.insert(def.id, Checked::of_declaration(program, scratch, def.id));
        }
    }
    guards.retain(|_, own| {
        !own.before.is_empty() || !own.after.is_empty() || own.obstacle.is_some() || own.is_incomplete
    });
    guards
}

/// The method to call in place of a trait's, with these generic arguments.
pub fn name(context: Context, def: &Def, generics: &[Ty]) -> Option<String> {
    context.plan.guards.contains_key(&def.id).then_some(())?;
    let is_hidden = |ty: &Ty| ty.any(&mut |part| matches!(part.head, Head::Dyn(..) | Head::Opaque(..)));
    let is_open = generics.iter().any(|ty| ty.has_params() || is_hidden(ty));
    let mut unknown = context.program.instances.iter().filter(|own| own.code == Code::Unknown(def.id));
    unknown.any(|own| is_open || *own.args == *generics).then(|| own_name_of(context, def))
}

fn own_name_of(context: Context, def: &Def) -> String {
    format!("__{}_checked_{}", def.name(), context.world.home(def.home).unit().map_or("", |unit| &unit.hash))
}

pub fn declare(context: Context, def: &Def) {
    let (world, Some((checked, function))) = (context.world, context.plan.guards.get(&def.id).zip(def.function()))
    else {
        return;
    };
    let (names, signature) = (arguments(function), world.signature(def.id));
    let (mut rest, mut head) =
        (Span { lo: def.span().hi, hi: function.parentheses.hi, ..def.item.bare }, String::new());
    for (param, name) in function.params.iter().zip(&names).filter(|(param, _)| own_name(param).is_none()) {
        head += &format!("{} {name}", Span { hi: param.pat.span.lo, ..rest });
        rest.lo = param.pat.span.hi;
    }
    let is_self = |ty: &Ty| *ty == world.identity(def.id)[0];
    let by_value = |ty: &Ty| is_self(ty) || matches!(ty.head, Head::Tuple | Head::Array) && ty.args.iter().any(is_self);
    let sized = if signature.params.iter().chain([&signature.result]).any(by_value) {
        "Self: ::core::marker::Sized,"
    } else {
        ""
    };
    let (bounds, result) =
        (function.generics.where_span, function.result.as_ref().map_or("()".to_owned(), |ty| ty.span.to_string()));
    let params = world.params(def.id);
    let own = &params[world.first_own(def)..];
    let of_trait = list(params[1..world.first_own(def)].iter().map(|param| ident(param.name)));
    let call = format!(
        "<Self as {}<{of_trait}>>::{}::<{}>({})",
        world.def(def.parent.unwrap_or(def.id)).span(),
        def.span(),
        list(own.iter().filter(|param| param.anonymous.is_none()).map(|param| ident(param.name))),
        list(&names)
    );
    let is_named = !signature.result.any(&mut |part| matches!(part.head, Head::Opaque(..)));
    let text = rust!(
        "#item #[doc(hidden)] #[inline] #quiet fn #name #head #rest -> #result where #sized #bounds { #body }",
        item = def.item.span,
        quiet = QUIET,
        name = own_name_of(context, def),
        bounds = if bounds.is_empty() { String::new() } else { Span { lo: bounds.lo + 1, ..bounds }.to_string() },
        body =
            checked.around(if is_named { &result } else { "_" }, "{", "", &call).replace(SUPPORT, &context.support()),
        head,
        rest,
        result,
        sized,
    );
    context.edit(def.item.span, text);
}
