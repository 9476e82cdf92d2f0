//! Atomics, the words of registers, and the invariants of what is shared with an interrupt.

use super::{Call, Table};
use crate::lower::{Lowerer, cast, record};
use std::sync::atomic::Ordering;
use stipula_ir::{AccessKind, CellOp, Expr, ExprKind, Overflow, Ty, Update};

pub(super) const TABLE: Table = &[
    ("atomic_load", |l, c| atomic(l, c, CellOp::Load)),
    ("atomic_store", |l, c| atomic(l, c, CellOp::Store(c.args[2].clone()))),
    ("atomic_swap", |l, c| atomic(l, c, CellOp::Swap(c.args[2].clone()))),
    ("atomic_add", |l, c| update(l, c, Update::Add)),
    ("atomic_sub", |l, c| update(l, c, Update::Sub)),
    ("atomic_and", |l, c| update(l, c, Update::And)),
    ("atomic_nand", |l, c| update(l, c, Update::Nand)),
    ("atomic_or", |l, c| update(l, c, Update::Or)),
    ("atomic_xor", |l, c| update(l, c, Update::Xor)),
    ("atomic_min", |l, c| update(l, c, Update::Min)),
    ("atomic_max", |l, c| update(l, c, Update::Max)),
    ("atomic_exchange", |l, c| {
        let [_, _, expected, new, failure, is_weak] = c.args().map(Expr::clone);
        let is_weak = is_weak.as_bool() == Some(true);
        atomic(l, c, CellOp::CompareExchange { expected, new, is_weak, on_failure: order(&failure) })
    }),
    ("bits_of", |l, c| {
        let ty = l.lowered(&c.types[0]);
        Expr::int(word(l, &ty).int().map_or(0, |int| int.bits), c.ty.clone())
    }),
    ("to_word", |l, c| {
        let mut value = c.first().clone();
        while word(l, &value.ty) != value.ty {
            value = l.field(&value, 0, 0);
        }
        if value.ty.is_integer() { cast(Overflow::Wrap, &value, &c.ty) } else { l.nothing(&c.ty) }
    }),
    ("from_word", |l, c| from_word(l, c.first(), &c.ty)),
    ("require_writable", |l, c| {
        l.require_invariants(c.first(), |info| info.message = Some("the register does not take this value".into()));
        Expr::unit()
    }),
    ("has_invariant", |l, c| {
        let ty = l.lowered(&c.types[0]);
        Expr::bool(l.has_invariant(&ty))
    }),
    ("require_kept", |l, c| {
        l.require_invariants(c.first(), |info| {
            info.message = Some("a shared value is left without its invariant".into())
        });
        Expr::unit()
    }),
    ("require_kept_by_others", |l, c| {
        l.require_invariants(c.first(), |info| {
            (info.is_boundary, info.message) =
                (true, Some("plain Rust left a shared value without its invariant".into()));
        });
        Expr::unit()
    }),
    ("assume_kept", |l, c| {
        l.require_invariants(c.first(), |info| info.is_given = true);
        Expr::unit()
    }),
    ("require_free", |l, c| {
        l.require_of_others(c.first().clone(), "the shared value is held, or was when a check failed");
        Expr::unit()
    }),
];

/// An order that is not a literal counts as the strongest.
fn order(written: &Expr) -> AccessKind {
    use Ordering::*;
    AccessKind::Atomic(match written.kind {
        ExprKind::Record(variant, _) => [Relaxed, Release, Acquire, AcqRel, SeqCst][variant],
        _ => SeqCst,
    })
}

/// The cell comes first, and then the order. One that Rust refuses has trapped by now, but C must still compile it.
fn atomic(lowerer: &mut Lowerer, call: &Call, mut op: CellOp) -> Expr {
    use {AccessKind::Atomic, Ordering::*};
    let kind = match (order(&call.args[1]), &op) {
        (Atomic(Release | AcqRel), CellOp::Load) | (Atomic(Acquire | AcqRel), CellOp::Store(_)) => Atomic(SeqCst),
        (kind, _) => kind,
    };
    if let CellOp::CompareExchange { on_failure: refused @ Atomic(Release | AcqRel), .. } = &mut op {
        *refused = Atomic(SeqCst);
    }
    lowerer.access(&call.target(), op, kind, (!call.ty.is_unit()).then(|| call.ty.clone()))
}

fn update(lowerer: &mut Lowerer, call: &Call, update: Update) -> Expr {
    atomic(lowerer, call, CellOp::Update(update, call.args[2].clone()))
}

/// The integer that a register's type is, or that it has as its one field.
fn word(lowerer: &mut Lowerer, ty: &Ty) -> Ty {
    match (ty, lowerer.unit().fields(ty, 0).as_slice()) {
        (Ty::Int(int), _) if int.bits <= 64 => {}
        (Ty::Adt(id), [only])
            if lowerer.unit().adts[id.0].tag.is_none() && lowerer.unit().adts[id.0].align.is_none() =>
        {
            return word(lowerer, &Ty::clone(only));
        }
        _ => {
            let message = format!("a register cannot hold a `{}`", lowerer.unit().type_name(ty));
            lowerer.error("unsupported-library", message, "use an integer of up to 64 bits, or a struct of one");
        }
    }
    ty.clone()
}

fn from_word(lowerer: &mut Lowerer, value: &Expr, ty: &Ty) -> Expr {
    match word(lowerer, ty) {
        inner if inner != *ty => {
            let field = lowerer.unit().fields(ty, 0)[0].clone();
            record(ty, 0, [from_word(lowerer, value, &field)])
        }
        Ty::Int(_) => cast(Overflow::Wrap, value, ty),
        _ => lowerer.nothing(ty),
    }
}
