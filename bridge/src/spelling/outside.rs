//! What we have read in the files around a unit, and in those of its dependencies, whose features we cannot see. rustc
//! refuses these witnesses if it has read something else.

use super::Namer;
use super::witnesses::witness;
use crate::Context;
use crate::text::{ident, list};
use std::collections::BTreeSet;
use std::rc::Rc;
use stipula_frontend::names::{Def, DefId, OWN};
use stipula_frontend::tree::{Body, BodyId, ExprKind};
use stipula_frontend::types::{Head, Ty};
use stipula_ir::Value;
use stipula_syntax::Span;

pub fn declarations(context: Context, bodies: &[(BodyId, Rc<Body>)]) {
    let (world, namer) = (context.world, Namer::new(context, context.top));
    let cast = bodies.iter().flat_map(|(_, body)| {
        let operands =
            body.exprs.iter().filter_map(|expr| if let ExprKind::Cast(own) = expr.kind { Some(own) } else { None });
        operands.filter_map(|operand| body[operand].ty.adt())
    });
    let (cast, mut statements): (BTreeSet<DefId>, BTreeSet<String>) = (cast.collect(), BTreeSet::new());
    for (path, id) in world.outside_types.borrow().clone() {
        let (path, ty) = (written(&path), world.type_of(id));
        if world.params(id).is_empty() && ty.failure().is_none() {
            statements.insert(is_of_type(&namer, &path, &ty));
            let of = ty
                .adt()
                .map(|id| world.def(id))
                .filter(|def| world.home(def.home).is_outside() && !world.is_opaque(def));
            statements.extend(of.map(|def| has_variants(context, &path, &def, cast.contains(&def.id))));
        }
    }
    let links = world.home(OWN).unit().map(|unit| unit.links.borrow().aliases.clone());
    statements.extend(links.iter().flatten().map(|(path, target)| is_one_item(path, target)));
    if !statements.is_empty() {
        witness(context, context.top, "OUTSIDE", Span::default(), &(namer.preamble() + &String::from_iter(statements)));
    }
}

fn written(path: &[impl AsRef<str>]) -> String {
    path.iter().map(|name| ident(name.as_ref())).collect::<Vec<_>>().join("::")
}

fn is_of_type(namer: &Namer, path: &str, ty: &Ty) -> String {
    format!("let _: ::core::marker::PhantomData<{}> = ::core::marker::PhantomData::<{path}>;", namer.ty(ty))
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

/// A name that a glob gives is ambiguous beside another item of that name further out.
fn is_one_item(path: &[String], target: &[String]) -> String {
    let from_below = |path: &[String]| match path[0].as_str() {
        "self" => format!("super::{}", written(&path[1..])),
        "super" => format!("super::{}", written(path)),
        _ => written(path),
    };
    rust!(
        "{
            mod __written { use super::*; pub(super) use #path as ReexportThatStipulaFollowed; }
            mod __followed { pub(super) use #target as ReexportThatStipulaFollowed; }
            use __written::*;
            { use __followed::*; use ReexportThatStipulaFollowed as _; }
        }",
        path = from_below(path),
        target = from_below(target),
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
