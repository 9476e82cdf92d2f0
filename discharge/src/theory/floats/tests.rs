//! Each rule against the hardware, on edge values.

use super::*;
use BinaryOp::*;
use UnaryOp::*;

/// For a type, its edge values, and each operation as the type's own arithmetic does it.
macro_rules! hardware {
    ($name:ident, $float:ty, $other:ty, $ty:expr, $other_ty:expr) => {
        fn $name() -> Vec<(FloatLaw, Vec<(Vec<i128>, i128)>)> {
            let sizes =
                [0.0, <$float>::from_bits(1), <$float>::MIN_POSITIVE, 0.1, 0.5, 1.0, 2.5, 255.5, 16777217.0, 1e19];
            let sizes = sizes.into_iter().chain([<$float>::MAX, <$float>::INFINITY]);
            let edges: Vec<$float> = sizes.flat_map(|size| [size, -size]).chain([<$float>::NAN]).collect();
            let place = |value: $float| i128::from(ordinal(value.into(), $ty));
            let unary = |run: &dyn Fn($float) -> i128| edges.iter().map(|a| (vec![place(*a)], run(*a))).collect();
            let pairs = edges.iter().flat_map(|a| edges.iter().map(move |b| (*a, *b)));
            let binary = |run: &dyn Fn($float, $float) -> i128| {
                pairs.clone().map(|(a, b)| (vec![place(a), place(b)], run(a, b))).collect()
            };
            let integers = [0, 1, -1, (1 << 24) + 1, (1 << 53) + 1, (1 << 60) + (1 << 36) + 1, i64::MIN, i64::MAX];
            let others = edges.iter().map(|edge| *edge as $other).chain([<$other>::MAX, 0.1]);
            let tables = [
                (FloatOp::Binary(Add), binary(&|a, b| place(a + b))),
                (FloatOp::Binary(Sub), binary(&|a, b| place(a - b))),
                (FloatOp::Binary(Mul), binary(&|a, b| place(a * b))),
                (FloatOp::Binary(Div), binary(&|a, b| place(a / b))),
                (FloatOp::Binary(Rem), binary(&|a, b| place(a % b))),
                (FloatOp::Binary(Min), binary(&|a, b| place(a.min(b)))),
                (FloatOp::Binary(Max), binary(&|a, b| place(a.max(b)))),
                (FloatOp::Less, binary(&|a, b| (a < b).into())),
                (FloatOp::AtMost, binary(&|a, b| (a <= b).into())),
                (FloatOp::Equal, binary(&|a, b| (a == b).into())),
                (FloatOp::Unary(Neg), unary(&|a| place(-a))),
                (FloatOp::Unary(Abs), unary(&|a| place(a.abs()))),
                (FloatOp::Unary(Sqrt), unary(&|a| place(a.sqrt()))),
                (FloatOp::Unary(Floor), unary(&|a| place(a.floor()))),
                (FloatOp::Unary(Ceil), unary(&|a| place(a.ceil()))),
                (FloatOp::Unary(Trunc), unary(&|a| place(a.trunc()))),
                (FloatOp::Unary(Round), unary(&|a| place(a.round()))),
                (FloatOp::ToInt(IntTy::new(false, 8)), unary(&|a| (a as u8).into())),
                (FloatOp::ToInt(IntTy::new(true, 64)), unary(&|a| (a as i64).into())),
                (FloatOp::FromInt(IntTy::new(true, 64)), integers.map(|a| (vec![a.into()], place(a as $float))).into()),
                (
                    FloatOp::FromFloat($other_ty),
                    others.map(|a| (vec![ordinal(a.into(), $other_ty).into()], place(a as $float))).collect(),
                ),
            ];
            tables.into_iter().map(|(op, table)| (FloatLaw { op, ty: $ty }, table)).collect()
        }
    };
}

hardware!(singles, f32, f64, FloatTy::F32, FloatTy::F64);
hardware!(doubles, f64, f32, FloatTy::F64, FloatTy::F32);

fn number(value: i128) -> Num {
    Num::ZERO.plus(value)
}

fn result(terms: &mut Terms, law: FloatLaw, value: i128) -> Term {
    let is_test = matches!(law.op, FloatOp::Less | FloatOp::AtMost | FloatOp::Equal);
    if is_test { terms.bool(value == 1) } else { terms.num(number(value)) }
}

#[test]
fn values_and_exact_lemmas_agree_with_the_hardware() {
    let terms = &mut Terms::default();
    for (law, table) in singles().into_iter().chain(doubles()) {
        for (operands, value) in table {
            let numbers: Vec<Num> = operands.iter().copied().map(number).collect();
            let are_zeros = operands.iter().all(|it| (-1..=0).contains(it));
            assert!(law.compute(&numbers).map_or(are_zeros, |found| found == number(value)), "{law:?} {operands:?}");
            let (args, it) =
                (numbers.into_iter().map(|it| terms.num(it)).collect::<Vec<_>>(), result(terms, law, value));
            let lemma = law.exact_lemma(terms, it, &args);
            assert_eq!(terms.as_bool(lemma), Some(true), "{law:?} {operands:?}");
        }
    }
}

/// Each row of a table is taken as a point in the box that it spans with some other rows.
#[test]
fn ranges_hold_all_that_the_hardware_gives_inside_them() {
    let (terms, mut checked) = (&mut Terms::default(), 0);
    for (law, mut table) in singles().into_iter().chain(doubles()).filter(|(law, _)| !law.domains().is_empty()) {
        table.retain(|(operands, _)| {
            operands.iter().zip(law.domains()).all(|(it, domain)| domain.contains(&number(*it)))
        });
        for (at, (operands, value)) in table.iter().enumerate() {
            for others in [[1, 1], [7, 2], [101, 57], [24, 48]] {
                let rows = others.map(|step| &table[(at + step) % table.len()].0);
                let span = |(nth, own): (usize, &i128)| {
                    let (a, b) = (rows[0][nth], rows[1][nth]);
                    (terms.num(number(*own)), Range::new(number(a.min(b).min(*own)), number(a.max(b).max(*own))))
                };
                let spans: Vec<(Term, Range)> = operands.iter().enumerate().map(span).collect();
                let it = result(terms, law, *value);
                let lemma = law.range_lemma(terms, it, &spans);
                assert_eq!(terms.as_bool(lemma), Some(true), "{law:?} {operands:?} {rows:?}");
                checked += 1;
            }
        }
    }
    assert!(checked > 20_000);
}
