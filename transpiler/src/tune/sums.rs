//! A sum and the sum of its partial sums, as in Fletcher's checksum and its kin. Over a block the second is a weighted
//! sum of the inputs, which needs no round to wait for the one before, and a remainder can wait until the block ends.

use super::blocks::{Plain, Shortcut};
use super::{calls, cast, constant, occurs, replace};
use crate::interval::Intervals;
use crate::routine::Builder;
use stipula_ir::BinaryOp::{Add, Mul, Rem, Sub};
use stipula_ir::Overflow::{Never, Wrap};
use stipula_ir::*;

/// So few that a weight times a byte fits 16 bits, and a block's sums of 16-bit inputs fit 32.
const ROUNDS: u32 = 128;
const U16: IntTy = IntTy::new(false, 16);
const U32: Ty = Ty::Int(IntTy::U32);
const U64: Ty = Ty::Int(IntTy::new(false, 64));

/// `place = place + addend`, and then any `% modulus`.
struct Update {
    place: Expr,
    addend: Expr,
    modulus: Option<Expr>,
}

impl Update {
    fn read(place: &Expr, value: &Expr, intervals: &Intervals) -> Option<Update> {
        let (sum, modulus) = match &value.kind {
            ExprKind::Binary(Rem, _, sum, modulus) if place.ty.int()?.bits <= 32 => {
                constant(intervals, modulus)?;
                (sum, Some(modulus.clone()))
            }
            _ => (value, None),
        };
        let ExprKind::Binary(Add, overflow, left, right) = &sum.kind else { return None };
        let addend = [(left, right), (right, left)].into_iter().find(|(own, _)| *own == place)?.1.clone();
        let is_modular = *overflow == Never || (*overflow == Wrap && modulus.is_none());
        is_modular.then(|| Update { place: place.clone(), addend, modulus })
    }

    /// Adds a `u64`. Without a modulus, wrapping loses nothing that the rounds would have kept.
    fn add(&self, builder: &mut Builder, amount: &Expr) {
        let sum = cast(&self.place, &U64).binary(Add, Wrap, amount);
        let reduced = self.modulus.as_ref().map_or(sum.clone(), |modulus| sum.binary(Rem, Never, &cast(modulus, &U64)));
        builder.assign(&self.place, cast(&reduced, &self.place.ty));
    }
}

pub fn plan(plain: &Plain, intervals: &Intervals) -> Option<(&'static str, Shortcut<'static>)> {
    let (lets, [first, second]) = plain.body.split_last_chunk()?;
    let mut values = Vec::new();
    for stmt in lets {
        let StmtKind::Let(var, Some(value)) = &stmt.kind else { return None };
        values.push((Expr::new(ExprKind::Var(*var), value.ty.clone()), replace(value, &values)));
        values.last().filter(|(_, value)| value.ty.int().is_some() && !value.exceeds(64) && !calls(value))?;
    }
    let update = |stmt: &Stmt| -> Option<Update> {
        let StmtKind::Assign(place, value) = &stmt.kind else { return None };
        Update::read(place, value, intervals)
    };
    let (sum, total) = (update(first)?, update(second)?);
    let input = replace(&sum.addend, &values);
    let modulus = |update: &Update| -> Option<BigInt> { constant(intervals, update.modulus.as_ref()?) };
    let is_apart = !calls(&input) && plain.state.len() == 2 && !plain.state.iter().any(|place| occurs(place, &input));
    let range = intervals.of(&input).filter(|range| range.fits(U16))?;
    (is_apart && total.addend == sum.place && modulus(&sum) == modulus(&total)).then_some(())?;

    let product_ty = if range.fits(IntTy::U8) { Ty::Int(U16) } else { U32 };
    let shortcut = move |builder: &mut Builder, plain: &Plain| {
        plain.by_blocks(builder, ROUNDS, |builder| {
            let [block, weighted] = ["block", "weighted"].map(|name| builder.bind(name, Expr::int(0, U32)));
            let round = builder.routine.temporary("round", product_ty.clone());
            let (nth, rounds) = (builder.routine.var(round), Expr::int(ROUNDS, product_ty.clone()));
            builder.range(round, Expr::int(0, product_ty.clone()), rounds.clone(), |builder, _| {
                let input =
                    builder.bind("input", cast(&plain.in_round(&input, &cast(&nth, &plain.counter.ty)), &product_ty));
                let product = rounds.binary(Sub, Never, &nth).binary(Mul, Wrap, &input);
                builder.assign(&block, block.binary(Add, Never, &cast(&input, &U32)));
                builder.assign(&weighted, weighted.binary(Add, Never, &cast(&product, &U32)));
            });
            let carried = cast(&sum.place, &U64).binary(Mul, Wrap, &Expr::int(ROUNDS, U64));
            total.add(builder, &carried.binary(Add, Wrap, &cast(&weighted, &U64)));
            sum.add(builder, &cast(&block, &U64));
        });
    };
    Some((
        "The loop below, in blocks: each input counts in the second sum once for each round left.",
        Box::new(shortcut),
    ))
}
