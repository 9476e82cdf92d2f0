//! What we have read in the files around a unit, and in those of its dependencies, whose features we cannot see. rustc
//! refuses these witnesses if it has read something else.

use super::Namer;
use super::witnesses::witness;
use crate::Context;
use crate::text::{ident, list, primitive};
use std::collections::BTreeSet;
use std::rc::Rc;
use stipula_frontend::names::{Def, DefId, HomeKind, OWN, Res};
use stipula_frontend::tree::{Body, BodyId, ExprKind};
use stipula_frontend::types::Head;
use stipula_ir::Value;
use stipula_syntax::Span;
use stipula_syntax::ast::ItemKind;

pub fn declarations(context: Context, bodies: &[(BodyId, Rc<Body>)]) {
    let (world, namer) = (context.world, Namer::new(context, context.top));
    let cast = bodies.iter().flat_map(|(_, body)| {
        let operands =
            body.exprs.iter().filter_map(|expr| if let ExprKind::Cast(own) = expr.kind { Some(own) } else { None });
        operands.filter_map(|operand| body[operand].ty.adt())
    });
    let (cast, mut statements): (BTreeSet<DefId>, BTreeSet<String>) = (cast.collect(), BTreeSet::new());
    let has_dependency =
        world.homes().iter().any(|home| matches!(&home.kind, HomeKind::Package(own, _) if !own.library.is_empty()));
    for ((path, _), found) in world.outside_items.borrow().clone() {
        match found {
            Res::Def(id) if world.home(world.def(id).home).is_outside() => {
                statements.extend(of_a_type(context, &namer, &written(&path), &world.def(id), &cast))
            }
            _ if has_dependency => statements.extend(
                in_the_library(context, &namer, &found)
                    .map(|target| is_one_item(&from_below(&path), &target, &namer.preamble())),
            ),
            _ => {}
        }
    }
    let links = world.home(OWN).unit().map(|unit| unit.links.borrow().aliases.clone());
    statements
        .extend(links.iter().flatten().map(|(path, target)| is_one_item(&from_below(path), &from_below(target), "")));
    if !statements.is_empty() {
        witness(context, context.top, "OUTSIDE", Span::default(), &(namer.preamble() + &String::from_iter(statements)));
    }
}

fn written(path: &[impl AsRef<str>]) -> String {
    path.iter().map(|name| ident(name.as_ref())).collect::<Vec<_>>().join("::")
}

/// An alias stands for the type that we took it for, and an enum has the variants. Those that are `cast` have the numbers.
fn of_a_type(context: Context, namer: &Namer, path: &str, def: &Def, cast: &BTreeSet<DefId>) -> Option<String> {
    let world = context.world;
    let is_wanted =
        (def.is_enum() || matches!(def.item.kind, ItemKind::Type { .. })) && world.params(def.id).is_empty();
    let ty = is_wanted.then(|| world.type_of(def.id)).filter(|ty| ty.failure().is_none())?;
    let of = ty.adt().map(|id| world.def(id)).filter(|own| world.home(own.home).is_outside() && !world.is_opaque(own));
    let variants = of.map(|own| has_variants(context, path, &own, cast.contains(&own.id))).unwrap_or_default();
    let marker = "::core::marker::PhantomData";
    Some(format!("let _: {marker}<{}> = {marker}::<{path}>; {variants}", namer.ty(&ty)))
}

/// The path of what a dependency may have re-exported.
fn in_the_library(context: Context, namer: &Namer, found: &Res) -> Option<String> {
    match found {
        Res::Def(id) if context.world.def(*id).is_library() => namer.path(*id),
        Res::Variant(id, index) if context.world.def(*id).is_library() => {
            Some(format!("{}::{}", namer.path(*id)?, context.world.def(*id).variants()[*index].ident.name))
        }
        Res::Primitive(name) => Some(primitive(name)),
        _ => None,
    }
}

fn has_variants(context: Context, path: &str, def: &Def, is_cast: bool) -> String {
    let names = || def.variants().iter().map(|variant| ident(variant.ident.name));
    let number = |(index, name): (usize, String)| {
        let value = context.world.discriminant(def.id, index).ok()?;
        let ty = if value < 0.into() { "i128" } else { "u128" };
        Some(format!("::core::assert!({path}::{name} as {ty} == {value}, \"Stipula read another discriminant\");"))
    };
    let arms = list(names().map(|name| format!("{path}::{name} {{ .. }} => ()")));
    let numbers: String = names().enumerate().filter(|_| is_cast).filter_map(number).collect();
    format!("let _ = |these_variants_are_all: {path}| match these_variants_are_all {{ {arms} }}; {numbers}")
}

/// A path, as a module that a witness declares must write it.
fn from_below(path: &[impl AsRef<str>]) -> String {
    match path[0].as_ref() {
        "self" => format!("super::{}", written(&path[1..])),
        "super" => format!("super::{}", written(path)),
        _ => written(path),
    }
}

/// A name that a glob gives is ambiguous beside another item of that name further out.
fn is_one_item(path: &str, target: &str, preamble: &str) -> String {
    rust!(
        "{
            mod __written { use super::*; pub(super) use #path as ReexportThatStipulaFollowed; }
            mod __followed { #preamble pub(super) use #target as ReexportThatStipulaFollowed; }
            use __written::*;
            { use __followed::*; use ReexportThatStipulaFollowed as _; }
        }",
        path,
        target,
        preamble,
    )
}

/// A constant that we read from the crate's files has the value that we found there.
pub fn constants(context: Context, body: &Body) {
    for expr in &body.exprs {
        let ExprKind::Const(id, _, used) = &expr.kind else { continue };
        let is_outside =
            context.world.home(context.world.def(*id).home).is_outside() && context.world.scope(used.scope).home == OWN;
        let (written, ty) = (expr.span.unedited(), context.world.show(&expr.ty));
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
            expr.span,
            &format!("::core::assert!({test}, \"Stipula read another value for this constant\");"),
        );
    }
}
