//! Variables whose next values are linear in the present ones and in the data, as in Fletcher's checksum or a polynomial
//! hash. After a block of rounds each is a weighted sum of the block's inputs, in which no round waits for another, and a
//! remainder is taken once.

use super::room::Room;
use super::round::Round;
use super::search::Search;
use crate::code::*;
use crate::exprs::{element, opposite};
use crate::interval::Interval;
use crate::linear::{Linear, keeps_value};
use crate::tune::analysis::BYTE;
use crate::tune::selects::without_branches;
use num_traits::{One, Signed, ToPrimitive, Zero};
use stipula_ir::BinaryOp::{Add, Mul, Rem, Shl, Sub};

/// The rounds in a block. So few that a weight of Fletcher's times a byte fits 16 bits.
pub const ROUNDS: u32 = 128;
const MOST_VARIABLES: usize = 8;
const MOST_INPUTS: usize = 4;
const U64: IntTy = IntTy::new(false, 64);

type Matrix = Vec<Vec<BigInt>>;

pub struct Recurrence {
    state: Vec<Expr>,
    /// All is computed modulo this: a constant of the source, or the number of values of the variables' type.
    modulus: BigInt,
    is_reduced: bool,
    /// What a block makes of the variables, and then of the constant 1.
    carry: Matrix,
    inputs: Vec<Input>,
    search: Search,
}

struct Input {
    /// Its value in a round, and how large that can be.
    value: Expr,
    most: BigInt,
    /// For each variable, its weight in each round.
    weights: Matrix,
}

/// Reads next values as linear forms, modulo a number.
struct Reader<'a> {
    state: &'a [Expr],
    modulus: &'a BigInt,
    is_reduced: bool,
}

impl Reader<'_> {
    fn form(&self, value: &Expr) -> Option<Linear> {
        let scaled = |inner: &Expr, factor: &BigInt| Some(Linear::default().combined(&self.form(inner)?, factor));
        // To wrap keeps a value's remainder by a power of two that is no larger than the type.
        let keeps = |overflow: &Overflow| match overflow {
            Overflow::Wrap => {
                !self.is_reduced && value.ty.int().is_some_and(|int| BigInt::one() << int.bits >= *self.modulus)
            }
            overflow => *overflow == Overflow::Never,
        };
        match &value.kind {
            _ if self.state.contains(value) || value.as_int().is_some() => Some(Linear::of(value)),
            _ if !self.state.iter().any(|slot| value.has_part(slot)) => {
                let mut form = Linear::default();
                form.add_term(value, &BigInt::one());
                Some(form)
            }
            // What is added under a condition is the condition times that.
            ExprKind::If(test, a, b) if !self.state.iter().any(|slot| test.has_part(slot)) => {
                let base = self.form(b)?;
                let gap = self.form(a)?.minus(&base);
                let is_positive = |(_, factor): &(Expr, BigInt)| factor.is_positive();
                if gap.constant.is_negative() || !gap.terms.iter().all(is_positive) {
                    let is_turned = !gap.constant.is_positive() && !gap.terms.iter().any(is_positive);
                    return is_turned
                        .then(|| self.form(&value.with(ExprKind::If(opposite(test), b.clone(), a.clone()))))?;
                }
                Some(base.combined(&self.gated(test, &gap)?, &BigInt::one()))
            }
            ExprKind::Cast(overflow, inner) if keeps_value(*overflow, &inner.ty, &value.ty) || keeps(overflow) => {
                self.form(inner)
            }
            ExprKind::Cast(_, inner) if modulus_of(value) == Some(self.modulus) => self.form(inner),
            ExprKind::Binary(Rem, _, inner, by) if by.as_int() == Some(self.modulus) => self.form(inner),
            ExprKind::Binary(op, overflow, a, b) if keeps(overflow) => match (op, a.as_int(), b.as_int()) {
                (Add | Sub, ..) => {
                    Some(self.form(a)?.combined(&self.form(b)?, &BigInt::from(if *op == Add { 1 } else { -1 })))
                }
                (Mul, Some(factor), _) => scaled(b, factor),
                (Mul, _, Some(factor)) => scaled(a, factor),
                (Shl, _, Some(amount)) => scaled(a, &(BigInt::one() << amount.to_u8()?)),
                _ => None,
            },
            _ => None,
        }
    }

    /// A form where a test holds, and otherwise 0.
    fn gated(&self, test: &Expr, form: &Linear) -> Option<Linear> {
        let mut gated = Linear::default();
        gated.add_term(&test.cast(&BYTE), &form.constant);
        for (term, factor) in &form.terms {
            (!self.state.contains(term)).then_some(())?;
            gated.add_term(&test.choose(term, &term.number(0)), factor);
        }
        Some(gated)
    }
}

/// The constant by which a value is reduced last of all.
fn modulus_of(value: &Expr) -> Option<&BigInt> {
    match &value.kind {
        ExprKind::Binary(Rem, _, sum, by) if !sum.ty.int()?.signed => by.as_int(),
        ExprKind::Cast(_, inner) => {
            modulus_of(inner).filter(|modulus| value.ty.int().is_some_and(|int| int.contains(&(*modulus - 1))))
        }
        _ => None,
    }
}

impl Recurrence {
    pub fn of(round: &Round, room: &mut Room, number: &Expr) -> Option<Recurrence> {
        let (state, values): (Vec<Expr>, Vec<Expr>) = round.carried().into_iter().cloned().unzip();
        let int = state.first()?.ty.int().filter(|int| !int.signed && int.bits <= 64)?;
        let reduced_by = modulus_of(&values[0]).filter(|modulus| modulus.is_positive() && modulus.bits() <= 30);
        let is_alike = |(slot, value): (&Expr, &Expr)| slot.ty == state[0].ty && modulus_of(value) == reduced_by;
        (state.len() <= MOST_VARIABLES && state.iter().zip(&values).all(is_alike)).then_some(())?;
        let (is_reduced, modulus) = (reduced_by.is_some(), reduced_by.cloned().unwrap_or(BigInt::one() << int.bits));
        let reader = Reader { state: &state, modulus: &modulus, is_reduced };
        let forms: Vec<Linear> = values.iter().map(|value| reader.form(value)).collect::<Option<_>>()?;

        let reduce = |value: BigInt| ((value % &modulus) + &modulus) % &modulus;
        let factor = |form: &Linear, term: &Expr| {
            reduce(form.terms.iter().filter(|(own, _)| own == term).map(|(_, factor)| factor).sum())
        };
        let row = |form: &Linear| {
            state.iter().map(|slot| factor(form, slot)).chain([reduce(form.constant.clone())]).collect()
        };
        let identity: Matrix =
            (0..=state.len()).map(|row| (0..=state.len()).map(|at| u8::from(at == row).into()).collect()).collect();
        let step: Matrix = forms.iter().map(row).chain(identity.last().cloned()).collect();
        // A compiler does as well with totals that do not feed each other, unless they are far wider than their data.
        let is_fed = is_reduced || step.iter().zip(&identity).any(|(a, b)| a[..state.len()] != b[..state.len()]);
        (is_fed || u64::from(int.bits / 8) >= 4 * round.narrowest()?).then_some(())?;
        let stepped = |column: &Vec<BigInt>| -> Vec<BigInt> {
            step.iter().map(|row| reduce(row.iter().zip(column).map(|(a, b)| a * b).sum())).collect()
        };
        let after = |column: Vec<BigInt>| std::iter::successors(Some(column), |column| Some(stepped(column)));

        let mut search = Search::new(number.clone());
        let mut inputs = Vec::<Input>::new();
        let mut terms: Vec<&Expr> = Vec::new();
        for (term, _) in forms.iter().flat_map(|form| &form.terms).filter(|(term, _)| !state.contains(term)) {
            terms.extend((!terms.contains(&term)).then_some(term));
        }
        for term in terms {
            let Interval { low, high: most } = round.trace.intervals.of(term)?;
            (!is_reduced || (!low.is_negative() && (&most * &modulus * ROUNDS).bits() < 60)).then_some(())?;
            (is_fed || (!low.is_negative() && most.bits() <= if int.bits == 64 { 8 } else { 1 })).then_some(())?;
            let columns: Matrix = after(forms.iter().map(|form| factor(form, term)).chain([BigInt::ZERO]).collect())
                .take(ROUNDS as usize)
                .collect();
            let weights =
                (0..state.len()).map(|at| columns.iter().rev().map(|column| column[at].clone()).collect()).collect();
            let most = if low.is_negative() { U64.max_value() } else { most };
            inputs.push(Input { value: without_branches(&search.value(round, room, term)?), most, weights });
        }
        let columns: Matrix = identity.iter().filter_map(|unit| after(unit.clone()).nth(ROUNDS as usize)).collect();
        let carry = (0..state.len()).map(|at| columns.iter().map(|column| column[at].clone()).collect()).collect();
        (1..=MOST_INPUTS).contains(&inputs.len()).then_some(Recurrence {
            state,
            modulus,
            is_reduced,
            carry,
            inputs,
            search,
        })
    }

    /// Builds one block of rounds, but for the counters.
    pub fn build(&self, builder: &mut Builder) {
        let wide = Ty::Int(U64);
        let mut sums = Vec::new();
        for (input, at, weights) in
            self.inputs.iter().flat_map(|input| input.weights.iter().enumerate().map(move |(at, row)| (input, at, row)))
        {
            if let Some(heaviest) = weights.iter().max().filter(|heaviest| !heaviest.is_zero()) {
                sums.push((at, self.weighted_sum(builder, input, weights, heaviest)));
            }
        }
        builder.for_each(builder.size(ROUNDS), |builder, round| {
            for (_, (sum, addend)) in &sums {
                builder
                    .assign(sum, sum.binary(Add, Overflow::Wrap, &self.search.in_round(builder.unit, addend, &round)));
            }
        });
        builder.set_pace(Pace::Vector);
        let reduced =
            |value: Expr| if self.is_reduced { value.apply(Rem, &value.number(self.modulus.clone())) } else { value };
        let mut before: Vec<Expr> =
            self.state.iter().map(|slot| builder.bind("before", reduced(slot.cast(&wide)))).collect();
        before.push(Expr::int(1, wide.clone()));
        for (at, slot) in self.state.iter().enumerate() {
            let mut form = Linear::default();
            self.carry[at]
                .iter()
                .zip(&before)
                .for_each(|(factor, value)| form = form.clone().combined(&Linear::of(value), factor));
            sums.iter()
                .filter(|(own, _)| *own == at)
                .for_each(|(_, (sum, _))| form.add_term(&reduced(sum.cast(&wide)), &BigInt::one()));
            builder.assign(slot, reduced(form.wrapped(U64)).cast(&slot.ty));
        }
    }

    /// Declares a sum, and gives it with what each round adds. Both are as narrow as is exact, or as the variables need.
    fn weighted_sum(
        &self,
        builder: &mut Builder,
        input: &Input,
        weights: &[BigInt],
        heaviest: &BigInt,
    ) -> (Expr, Expr) {
        let enough = if self.is_reduced { 64 } else { self.modulus.bits() - 1 };
        let narrowest = |most: BigInt, least: u64| {
            Ty::Int(IntTy::new(false, most.bits().min(enough).max(least).next_power_of_two() as u32))
        };
        let (is_even, most) = (weights.iter().all(|weight| weight == heaviest), heaviest * &input.most);
        let (least_product, least_total) = if is_even && heaviest.is_one() { (8, 8) } else { (16, 32) };
        let (product, total) = (narrowest(most.clone(), least_product), narrowest(most * ROUNDS, least_total));
        let weight = match is_even {
            true => Expr::int(heaviest.clone(), product.clone()),
            false => {
                let table = weights.iter().map(|weight| Expr::int(weight.clone(), narrowest(heaviest.clone(), 16)));
                element(&builder.constant("weights", table.collect()), self.search.number()).cast(&product)
            }
        };
        let addend = weight.binary(Mul, Overflow::Wrap, &input.value.cast(&product)).cast(&total);
        (builder.bind("sum", Expr::int(0, total)), addend)
    }
}
