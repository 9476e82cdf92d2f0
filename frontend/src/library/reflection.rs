//! What the library asks about types, how it reports a failure, and what it tells a `for`.

use super::{Call, Table};
use crate::instances::Layout;
use crate::lower::{Lowerer, Want, cast, fits, folded, literal};
use crate::names::OWN;
use crate::types::{self, Head};
use crate::world::World;
use stipula_ir::BinaryOp::{Add, Max, Mul, Sub};
use stipula_ir::Overflow::{Never, Saturate};
use stipula_ir::{CheckKind, Expr, ExprKind, IntTy, Mutability, Ty, Value};

pub(super) const TABLE: Table = &[
    ("is_plain_clone", |l, c| {
        Expr::bool(l.program.is_structural("Clone", &c.types[0], l.context) && !needs_drop(l, c))
    }),
    ("is_plain_eq", |l, c| {
        Expr::bool(c.types[0] == c.types[1] && l.program.is_structural("PartialEq", &c.types[0], l.context))
    }),
    ("has_drop", |l, c| Expr::bool(needs_drop(l, c))),
    ("is_integer", |_, c| Expr::bool(c.types[0].is_integer())),
    ("is_unbounded", |_, c| Expr::bool(c.types[0].head == Head::Exact)),
    ("is_integer_behind", |_, c| Expr::bool(c.types[0].peeled().is_integer())),
    ("is_bitwise", |l, c| {
        let ty = l.lowered(&c.types[0]);
        let is_special = |part: &Ty| part.is_sealed() || matches!(part, Ty::Vec(_) | Ty::Ref(Mutability::Mutable, _));
        Expr::bool(!needs_drop(l, c) && !l.unit().holds(&ty, &is_special))
    }),
    ("is_big_endian", |l, _| {
        let is_big =
            |(name, value): &(String, Option<String>)| name == "target_endian" && value.as_deref() == Some("big");
        Expr::bool(l.world.settings.cfg.iter().any(is_big))
    }),
    ("is_unix", |l, _| Expr::bool(l.world.settings.cfg.iter().any(|(name, _)| name == "unix"))),
    ("is_in_a_clause", |l, _| Expr::bool(l.is_pure() && !l.is_in_code)),
    ("zips_by_index", zips_by_index),
    ("wraps_a_callers_iterator", |l, c| Expr::bool(wraps_a_callers_iterator(l.world, &c.types[0]))),
    ("size_of", |l, c| size_of(l, &c.types[0], c)),
    ("align_of", |l, c| measure(l, &c.types[0], c, "align", |layout| layout.align)),
    ("size_of_val", |l, c| match c.types[0].head {
        Head::Str => l.len(&c.target()),
        Head::Slice => l.len(&c.target()).binary(Mul, Never, &size_of(l, &c.types[0].args[0], c)),
        Head::Param(..) | Head::Projection(_) | Head::Dyn(..) => {
            l.error("unsupported-library", "the size of this value is not known in a unit", "use `size_of`");
            l.nothing(&c.ty)
        }
        _ => size_of(l, &c.types[0], c),
    }),
    ("discriminant_of", |l, c| l.discriminant(&c.target(), &c.ty)),
    ("fits", |l, c| l.lowered(&c.types[1]).int().map_or(Expr::bool(true), |int| fits(c.first(), int))),
    ("expect", |l, c| require(l, c, CheckKind::Panic)),
    ("in_bounds", |l, c| require(l, c, CheckKind::Bounds)),
    ("no_overflow", |l, c| require(l, c, CheckKind::Overflow)),
    ("unreachable", |l, c| {
        l.never();
        l.nothing(&c.ty)
    }),
    ("count_between", count_between),
    ("count_from", |l, c| {
        let work = counting_type(l, &c.ty, false);
        cast(Never, &folded(&cast(Never, c.first(), &work).binary(Add, Never, &cast(Never, &c.args[1], &work))), &c.ty)
    }),
    ("count_by", |l, c| {
        let signature = types::Ty::new(Head::FnPtr, vec![types::Ty::plain(Head::Exact)]);
        l.announce_counter(|l| l.call_value(&c.types[0], c.first().clone(), Vec::new(), &signature, Want::Value));
        Expr::unit()
    }),
    ("has_wide_pointers", |l, _| Expr::bool(l.unit().pointer_bits >= 64)),
];

fn needs_drop(lowerer: &mut Lowerer, call: &Call) -> bool {
    let ty = lowerer.lowered(&call.types[0]);
    lowerer.program.needs_drop(&ty)
}

/// The message is the first of the other arguments that is a literal.
fn require(lowerer: &mut Lowerer, call: &Call, kind: CheckKind) -> Expr {
    let message = call.args[1..]
        .iter()
        .find_map(|text| if let ExprKind::Bytes(bytes) = &text.kind { str::from_utf8(bytes).ok() } else { None });
    lowerer.require(kind, call.first().clone(), message.filter(|text| !text.is_empty()));
    Expr::unit()
}

/// Rust does not promise it, so the prover does not know it. The value is what Rust's library does today.
fn zips_by_index(lowerer: &mut Lowerer, call: &Call) -> Expr {
    const STEPPING: [&str; 7] = ["Rev", "Take", "StepBy", "RangeInclusive", "RangeFrom", "Repeat", "RepeatN"];
    let (name, stepping) =
        if lowerer.is_folding() { ("FOLDS_BY_INDEX", &["StepBy"][..]) } else { ("ZIPS_BY_INDEX", &STEPPING[..]) };
    let steps = |id: crate::names::DefId| stepping.iter().any(|name| lowerer.world.is_lang(id, name));
    let value = Value::Bool(!call.types.iter().any(|ty| ty.any(&mut |part| part.adt().is_some_and(steps))));
    let id = lowerer.program.unknown(name.to_owned(), &call.types, Ty::Bool, value, lowerer.context.site);
    Expr::new(ExprKind::Const(id), Ty::Bool)
}

fn wraps_a_callers_iterator(world: &World, ty: &types::Ty) -> bool {
    let inner = |count: usize| ty.args.iter().take(count).any(|own| wraps_a_callers_iterator(world, own));
    match ty.head {
        Head::Param(..) | Head::Projection(_) | Head::Outside(_) => true,
        Head::Ref(_) => inner(1),
        Head::Adt(id) if world.is_lang(id, "Chain") => inner(2),
        Head::Adt(id) if ["Rev", "Fuse"].iter().any(|name| world.is_lang(id, name)) => inner(1),
        Head::Adt(id) => world.home(world.def(id).home).is_outside(),
        _ => false,
    }
}

fn size_of(lowerer: &mut Lowerer, source: &types::Ty, call: &Call) -> Expr {
    measure(lowerer, source, call, "size", |layout| Some(layout.size))
}

/// A scan needs no C, and so goes on with a number that it does not know.
fn measure(lowerer: &mut Lowerer, source: &types::Ty, call: &Call, what: &str, of: fn(Layout) -> Option<u64>) -> Expr {
    // It finds a type that contains itself.
    lowerer.lowered(source);
    let is_closed = !source.has_params() && !lowerer.has_failed();
    let (shown, context) = (lowerer.world.show(source), lowerer.context);
    if let Some(number) = is_closed.then(|| lowerer.program.layout(source, context)).flatten().and_then(of) {
        return Expr::int(number, call.ty.clone());
    } else if is_closed && lowerer.world.home(OWN).unit().is_some() {
        let message = format!("`{what}_of` a `{shown}` is not known in a unit");
        lowerer.error("unsupported-library", message, "give it `#[repr(C)]`, or ask in a function marked `#[plain]`");
    }
    let (name, about) = (format!("{what}_of::<{shown}>()"), std::slice::from_ref(source));
    let id = lowerer.program.unknown(name, about, call.ty.clone(), Value::Missing, context.site);
    Expr::new(ExprKind::Const(id), call.ty.clone())
}

/// A type that holds every value of an integer type of at most 64 bits, and each distance between two.
fn counting_type(lowerer: &Lowerer, ty: &Ty, inclusive: bool) -> Ty {
    let usize = lowerer.unit().usize();
    match ty.int() {
        None => Ty::Exact,
        Some(int) if !int.signed && (int.bits < usize.bits || int.bits == usize.bits && !inclusive) => Ty::Int(usize),
        Some(int) if int.bits < usize.bits => Ty::Int(IntTy { signed: true, ..usize }),
        Some(_) => Ty::Int(IntTy::new(true, 128)),
    }
}

/// How many integers a range has, or the greatest `usize` if it has more.
fn count_between(lowerer: &mut Lowerer, call: &Call) -> Expr {
    let inclusive = call.args[2].as_bool() == Some(true);
    let work = counting_type(lowerer, &call.first().ty, inclusive);
    let [low, high] = call.args().map(|end| cast(Never, end, &work));
    let end = folded(&high.binary(Add, Never, &literal(u8::from(inclusive), &high)));
    let count = match work.int().is_some_and(|int| !int.signed) {
        true => folded(&end.binary(Sub, Saturate, &low)),
        false => folded(&folded(&end.binary(Sub, Never, &low)).binary(Max, Never, &literal(0, &low))),
    };
    cast(if work.int().is_some_and(|int| int.bits < 128) { Never } else { Saturate }, &count, &call.ty)
}
