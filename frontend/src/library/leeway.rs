//! What the library's `leeway` asks about types, for a scan and for a function that runs as Rust.

use super::{Call, Table};
use crate::instances::{Leeway, is_callers};
use crate::lower::{Lowerer, literal};
use crate::names::DefId;
use crate::types::{Head, Ty};
use stipula_ir::{self as ir, CompareOp, Expr};

/// The library's iterators that have any number of items, whatever memory holds.
const ENDLESS: [&str; 5] = ["Cycle", "RangeFrom", "Repeat", "RepeatN", "RepeatWith"];
/// The adapters that must ask a closure about each item to know how many they have.
const ASKING: [&str; 6] = ["Filter", "FilterMap", "MapWhile", "Scan", "SkipWhile", "TakeWhile"];
/// Those that pass a call of `last` on.
const PASSING: [&str; 6] = ["Box", "Chain", "Copied", "Fuse", "Peekable", "Skip"];
/// The bytes that an element is taken to have if its type is not known.
const UNKNOWN_SIZE: u64 = 128;

/// The adapters that go on after a `None` if what they wrap does.
#[rustfmt::skip]
const RESUMING: [&str; 19] = [
    "Box", "Chain", "Cloned", "Copied", "Cycle", "Enumerate", "Filter", "FilterMap", "FlatMap", "Inspect", "Map", "Peekable",
    "Rev", "Skip", "SkipWhile", "StepBy", "Take", "TakeWhile", "Zip",
];

pub(super) const TABLE: Table = &[
    ("is_scanned", |l, _| Expr::bool(is_scanned(l))),
    ("has_written_order", |l, c| Expr::bool(has_written_order(l, &c.types[0], &mut Vec::new()))),
    ("is_generic_order", |_, c| Expr::bool(c.types[0].has_params() && !matches!(c.types[0].head, Head::Closure(..)))),
    ("has_written_hint", |l, c| Expr::bool(!l.is_pure() && c.types[0].any(&mut |part| has_written_hint(l, part)))),
    ("may_outnumber_memory", |l, c| Expr::bool(c.types[0].any(&mut |part| outnumbers_memory(l, part)))),
    ("has_a_callers_iterator", |l, c| {
        let is_callers = |part: &Ty| is_callers(part) && !matches!(part.head, Head::Outside(_));
        let mut solver = l.program.solver(l.context);
        Expr::bool(c.types[0].any(&mut |part| is_callers(part) && solver.implements(part, "iter::Iterator")))
    }),
    ("is_modest_capacity", is_modest_capacity),
    ("may_leap", |l, c| Expr::bool(may_leap(l, &c.types[0]))),
    ("ends_in_a_repeat", |l, c| Expr::bool(ends_in_a_repeat(l, &c.types[0]))),
    ("one_more", one_more),
    ("may_resume", |l, c| Expr::bool(may_resume(l, &c.types[0]))),
    ("is_run_by_try_fold", is_run_by_try_fold),
    ("has_written_clone", |l, c| {
        Expr::bool(!c.types[0].has_params() && !l.program.is_structural("Clone", &c.types[0], l.context))
    }),
    ("is_size_of_memory", |l, c| {
        let takes_room = |of: &Expr| of.ty.element().is_none_or(|element| l.unit().min_size(element) > 0);
        Expr::bool(matches!(&c.first().kind, ir::ExprKind::Len(of) if takes_room(of)))
    }),
];

fn is_one_of(lowerer: &Lowerer, ty: &Ty, names: &[&str]) -> bool {
    ty.adt().is_some_and(|id| names.iter().any(|name| lowerer.world.is_lang(id, name)))
}

fn may_leap(lowerer: &mut Lowerer, ty: &Ty) -> bool {
    !is_one_of(lowerer, ty, &ASKING)
        && (outnumbers_memory(lowerer, ty) || ty.args.iter().any(|part| may_leap(lowerer, part)))
}

fn may_resume(lowerer: &Lowerer, ty: &Ty) -> bool {
    let is_written = ty.adt().is_some_and(|id| !lowerer.world.def(id).is_library());
    let wraps = ty.pointee().is_some() || is_one_of(lowerer, ty, &RESUMING);
    is_written
        || is_callers(ty)
        || matches!(ty.head, Head::Opaque(..))
        || is_one_of(lowerer, ty, &["FromFn", "MapWhile", "Scan"])
        || wraps && ty.args.iter().any(|part| may_resume(lowerer, part))
}

/// Rust does not promise it, so the prover does not know it. The value is what Rust's library does today.
fn is_run_by_try_fold(lowerer: &mut Lowerer, _: &Call) -> Expr {
    let is_trying = lowerer.is_trying();
    let (name, about) = (if is_trying { "TRIES" } else { "STEPS" }, [Ty::plain(Head::Flag(is_trying))]);
    let name = format!("TAKE_{name}");
    let id = lowerer.program.unknown(name, &about, ir::Ty::Bool, ir::Value::Bool(is_trying), lowerer.context.site);
    Expr::new(ir::ExprKind::Const(id), ir::Ty::Bool)
}

fn ends_in_a_repeat(lowerer: &Lowerer, ty: &Ty) -> bool {
    is_one_of(lowerer, ty, &["Repeat"])
        || is_one_of(lowerer, ty, &PASSING) && ty.args.iter().any(|part| ends_in_a_repeat(lowerer, part))
}

/// An optimiser may do in one step what takes a loop 2^64, unless each round needs memory of its own.
fn one_more(lowerer: &mut Lowerer, call: &Call) -> Expr {
    if !lowerer.is_pure() && call.types[0].any(&mut |part| outnumbers_memory(lowerer, part)) {
        lowerer.allow(Leeway::Laws);
    }
    lowerer.require_next_count(call.first());
    call.first().binary(ir::BinaryOp::Add, ir::Overflow::Never, &literal(1, call.first()))
}

fn is_scanned(lowerer: &Lowerer) -> bool {
    lowerer.program.gaps.is_for_a_scan && !lowerer.is_pure()
}

/// Whether a `Vec` can have so many more elements than it has. To ask for as many as memory holds of something else is at
/// worst to run out of it.
fn is_modest_capacity(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let (element, unit) = (lowerer.lowered(&call.types[0]), lowerer.unit());
    let is_unknown = |part: &ir::Ty| matches!(part, ir::Ty::Opaque(_) | ir::Ty::GenericArray(..));
    let size = unit.min_size(&element).max(if unit.holds(&element, &is_unknown) { UNKNOWN_SIZE } else { 1 });
    let most = (unit.usize().max_value() >> 1u32) / size;
    let most = if unit.pointer_bits >= 64 { (most / 2u8).max(ir::BigInt::from(1) << 56) } else { most };
    match &call.first().kind {
        ir::ExprKind::Len(of) if of.ty.element().is_some_and(|own| unit.holds(own, &is_unknown)) => Expr::bool(true),
        _ => call.first().compare(CompareOp::Le, &Expr::int(most, call.first().ty.clone())),
    }
}

/// Whether written code has a say in how values compare. For a closure: whether it may give one element two keys.
fn has_written_order(lowerer: &mut Lowerer, ty: &Ty, seen: &mut Vec<DefId>) -> bool {
    let world = lowerer.world;
    let mut parts = ty.args.clone();
    match ty.head {
        Head::Closure(body, index) => {
            let changes =
                |body: std::rc::Rc<crate::tree::Body>| body.closures[index].captures.iter().any(|own| own.is_changed);
            let lowered = lowerer.lowered(ty);
            return world.checked(body).map_or(true, changes)
                || lowerer.unit().reaches(&lowered, &|part| matches!(part, ir::Ty::Cell(_)));
        }
        Head::FnItem(_) | Head::FnPtr | Head::Projection(_) => return false,
        Head::Outside(_) | Head::Dyn(..) => return true,
        Head::Adt(id) if !world.def(id).is_library() && !seen.contains(&id) => {
            let def = world.def(id);
            if world.is_opaque(&def) || !world.derives(&def, "Ord") || !world.derives(&def, "PartialOrd") {
                return true;
            }
            seen.push(id);
            (0..def.variants().len())
                .for_each(|nth| parts.extend(lowerer.program.field_types(ty, nth, lowerer.context)));
        }
        _ => {}
    }
    parts.iter().any(|part| has_written_order(lowerer, part, seen))
}

fn has_written_hint(lowerer: &Lowerer, ty: &Ty) -> bool {
    let world = lowerer.world;
    let has_it =
        |block: DefId| world.type_of(block).head == ty.head && world.member(block, "size_hint", false).is_some();
    world.is_users_type(ty) && world.impls_of(world.lang("iter::Iterator")).into_iter().any(has_it)
}

fn outnumbers_memory(lowerer: &mut Lowerer, ty: &Ty) -> bool {
    let Some(def) = ty.adt().map(|id| lowerer.world.def(id)).filter(|def| def.is_library()) else { return false };
    let pointer_bits = lowerer.unit().pointer_bits;
    match (def.name(), ty.args.first()) {
        ("Range" | "RangeInclusive", Some(step)) => {
            !matches!(step.head, Head::Int(int) if 2 * int.bits <= pointer_bits)
        }
        ("Iter" | "IterMut" | "IntoIter", Some(element)) if !element.has_params() => {
            let element = lowerer.lowered(element);
            lowerer.unit().min_size(&element) == 0
        }
        (name, _) => ENDLESS.contains(&name),
    }
}
