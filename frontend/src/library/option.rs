//! The methods of `Option` and `Result`.

use super::Owner::{Bool, Option as Maybe, Result as Outcome};
use super::general::{default, replace};
use super::{Call, ERR, Method, NONE, OK, SOME, method};
use crate::lower::{Lowerer, cast, is_variant, record};
use stipula_ir::{CheckKind, Expr, ExprKind, Mutability, Overflow};

pub(super) const TABLE: &[Method] = &[
    method(Maybe, "is_some", "fn(&Option<T>) -> bool", |_, c| is_variant(&c.target(), SOME)),
    method(Maybe, "is_none", "fn(&Option<T>) -> bool", |_, c| is_variant(&c.target(), NONE)),
    method(Maybe, "unwrap", "fn(Option<T>) -> T", |l, c| unwrap(l, c, SOME, "`unwrap` of `None`")),
    method(Maybe, "expect", "fn(Option<T>, &str) -> T", |l, c| unwrap(l, c, SOME, "`expect` of `None`")),
    method(Maybe, "unwrap_or", "fn(Option<T>, T) -> T", |l, c| unwrap_or(l, c, SOME)),
    method(Maybe, "unwrap_or_default", "fn(Option<T>) -> T", |l, c| unwrap_or(l, c, SOME)),
    method(Maybe, "ok_or", "fn(Option<T>, U) -> Result<T, U>", |l, c| {
        let found = record(&c.ty, OK, [l.field(c.first(), SOME, 0)]);
        l.select(&is_variant(c.first(), SOME), found, record(&c.ty, ERR, [c.args[1].clone()]))
    }),
    method(Maybe, "or", "fn(Option<T>, Option<T>) -> Option<T>", |l, c| {
        l.select(&is_variant(c.first(), SOME), c.first().clone(), c.args[1].clone())
    }),
    method(Maybe, "and", "fn(Option<T>, Option<U>) -> Option<U>", |l, c| {
        l.select(&is_variant(c.first(), SOME), c.args[1].clone(), record(&c.ty, NONE, []))
    }),
    method(Maybe, "copied", "fn(Option<&U>) -> Option<U>", copied),
    method(Maybe, "cloned", "fn(Option<&U>) -> Option<U>", copied),
    method(Maybe, "as_ref", "fn(&Option<T>) -> Option<&T>", |l, c| lent(l, c, Mutability::Shared)),
    method(Maybe, "as_mut", "fn(&mut Option<T>) -> Option<&mut T>", |l, c| lent(l, c, Mutability::Mutable)),
    method(Maybe, "take", "fn(&mut Option<T>) -> Option<T>", |l, c| replace(l, c, record(&c.ty, NONE, []))),
    method(Maybe, "replace", "fn(&mut Option<T>, T) -> Option<T>", |l, c| {
        replace(l, c, record(&c.ty, SOME, [c.args[1].clone()]))
    }),
    method(Outcome, "is_ok", "fn(&Result<T, E>) -> bool", |_, c| is_variant(&c.target(), OK)),
    method(Outcome, "is_err", "fn(&Result<T, E>) -> bool", |_, c| is_variant(&c.target(), ERR)),
    method(Outcome, "unwrap", "fn(Result<T, E>) -> T", |l, c| unwrap(l, c, OK, "`unwrap` of an `Err`")),
    method(Outcome, "expect", "fn(Result<T, E>, &str) -> T", |l, c| unwrap(l, c, OK, "`expect` of an `Err`")),
    method(Outcome, "unwrap_err", "fn(Result<T, E>) -> E", |l, c| unwrap(l, c, ERR, "`unwrap_err` of an `Ok`")),
    method(Outcome, "unwrap_or", "fn(Result<T, E>, T) -> T", |l, c| unwrap_or(l, c, OK)),
    method(Outcome, "unwrap_or_default", "fn(Result<T, E>) -> T", |l, c| unwrap_or(l, c, OK)),
    method(Outcome, "ok", "fn(Result<T, E>) -> Option<T>", |l, c| side(l, c, OK)),
    method(Outcome, "err", "fn(Result<T, E>) -> Option<E>", |l, c| side(l, c, ERR)),
    method(Bool, "then_some", "fn(bool, U) -> Option<U>", |l, c| c.optional(l, c.first(), c.args[1].clone())),
];

fn unwrap(lowerer: &mut Lowerer, call: &Call, variant: usize, message: &str) -> Expr {
    let written = call.args.get(1).and_then(|text| match &text.kind {
        ExprKind::Bytes(bytes) => str::from_utf8(bytes).ok(),
        _ => None,
    });
    lowerer.require(CheckKind::Panic, is_variant(call.first(), variant), Some(written.unwrap_or(message)));
    lowerer.field(call.first(), variant, 0)
}

/// The payload, or else the second argument or the default.
fn unwrap_or(lowerer: &mut Lowerer, call: &Call, variant: usize) -> Expr {
    let otherwise = call.args.get(1).cloned().unwrap_or_else(|| default(lowerer, &call.ty));
    let payload = lowerer.field(call.first(), variant, 0);
    let payload = if call.ty.is_integer() { cast(Overflow::Never, &payload, &call.ty) } else { payload };
    lowerer.select(&is_variant(call.first(), variant), payload, otherwise)
}

fn copied(lowerer: &mut Lowerer, call: &Call) -> Expr {
    call.optional(lowerer, &is_variant(call.first(), SOME), lowerer.field(call.first(), SOME, 0).pointee())
}

fn side(lowerer: &mut Lowerer, call: &Call, variant: usize) -> Expr {
    call.optional(lowerer, &is_variant(call.first(), variant), lowerer.field(call.first(), variant, 0))
}

fn lent(lowerer: &mut Lowerer, call: &Call, access: Mutability) -> Expr {
    call.optional(lowerer, &is_variant(&call.target(), SOME), lowerer.field(&call.target(), SOME, 0).borrow(access))
}
