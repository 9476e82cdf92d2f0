//! The operators of the language as terms. Integers are exact, and a wrap is a remainder.

use super::Executor;
use super::unknown::Meaning;
use crate::logic::{Node, Sort, Term};
use crate::theory::{FloatLaw, FloatOp, float_range, ordinal};
use stipula_ir::{BigInt, BinaryOp, CompareOp, FloatTy, IntTy, Overflow, Ty, UnaryOp};

/// A greater constant exponent is not multiplied out.
const MAX_EXPONENT: u32 = 128;

impl Executor<'_> {
    /// `left` is the type of `a`, and `ty` that of the result.
    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        overflow: Overflow,
        (a, b): (Term, Term),
        left: &Ty,
        ty: &Ty,
    ) -> Term {
        use BinaryOp::*;
        let exact = match (op, ty) {
            (BitAnd, Ty::Bool) => self.terms.and([a, b]),
            (BitOr, Ty::Bool) => self.terms.or([a, b]),
            (BitXor, Ty::Bool) => self.terms.ne(a, b),
            (Min, Ty::Bool) => self.terms.and([a, b]),
            (Max, Ty::Bool) => self.terms.or([a, b]),
            // Which of two zeros they give is not fixed.
            (Min | Max, Ty::Float(float)) => {
                let choice = self.unknown_term("either_zero", Sort::Int, None);
                self.float_operation(FloatOp::Binary(op), *float, vec![a, b, choice])
            }
            (_, Ty::Float(float)) => self.float_operation(FloatOp::Binary(op), *float, vec![a, b]),
            (Add, _) => self.terms.add(a, b),
            (Sub, _) => self.terms.sub(a, b),
            (Mul, _) => {
                self.run.multiplies |= self.terms.number(a).is_none() && self.terms.number(b).is_none();
                self.terms.mul(a, b)
            }
            (Div | Rem, _) if left.int().is_none_or(|int| int.signed) => self.truncating(op, a, b),
            (Div | DivEuclid, _) => self.terms.div(a, b),
            (Rem | RemEuclid, _) => self.terms.modulo(a, b),
            (BitAnd, _) => self.terms.bit_and(a, b),
            (BitOr, _) => self.terms.bit_or(a, b),
            (BitXor, _) => self.terms.bit_xor(a, b),
            (Shl | Shr, _) => {
                let amount = self.shift_amount(b, ty);
                self.shifted(if op == Shl { Node::Mul } else { Node::Div }, a, amount)
            }
            (Pow, _) => self.power(a, b),
            (Min, _) => self.least(a, b),
            (Max, _) => self.greatest(a, b),
            (RotateLeft | RotateRight, _) => self.rotated(op, a, b, ty.int().expect("a machine integer")),
        };
        self.confined(exact, if op == Shl { Overflow::Wrap } else { overflow }, ty)
    }

    pub(super) fn unary(&mut self, op: UnaryOp, a: Term, ty: &Ty, result: &Ty) -> Term {
        use UnaryOp::*;
        match (op, ty.int()) {
            (Abs, _) if ty.is_integer() => self.by_sign(a, |_, magnitude| magnitude, false),
            (BitNot, Some(int)) => {
                let all_ones = self.terms.int(int.wrap(&BigInt::from(-1)));
                self.terms.sub(all_ones, a)
            }
            (SwapBytes, Some(int)) => self.mirrored(a, int, 8),
            (ReverseBits, Some(int)) if self.terms.number(a).is_some() => self.mirrored(a, int, 1),
            (CountOnes, Some(int)) => self.terms.make(Node::CountOnes(a, int.bits)),
            (LeadingZeros, Some(int)) => self.terms.make(Node::LeadingZeros(a, int.bits)),
            (TrailingZeros, Some(int)) => self.terms.make(Node::TrailingZeros(a, int.bits)),
            (IsPowerOfTwo, _) => self.terms.make(Node::IsPowerOfTwo(a)),
            // The bits of a NaN that an operation gave are not fixed.
            (ToBits, _) => self.unknown_term("bits", Sort::Int, result.range()),
            _ if let Ty::Float(float) = ty => self.float_operation(FloatOp::Unary(op), *float, vec![a]),
            _ => self.opaque(format!("{op:?}"), ty, vec![a], result),
        }
    }

    /// Compares two integers, booleans or floats.
    pub(super) fn order(&mut self, op: CompareOp, a: Term, b: Term, ty: &Ty) -> Term {
        let (a, b) = if matches!(op, CompareOp::Gt | CompareOp::Ge) { (b, a) } else { (a, b) };
        let is_strict = matches!(op, CompareOp::Lt | CompareOp::Gt);
        if let Ty::Float(float) = ty {
            return self.float_operation(if is_strict { FloatOp::Less } else { FloatOp::AtMost }, *float, vec![a, b]);
        }
        let (a, b) = (self.numeric(a), self.numeric(b));
        if is_strict { self.terms.lt(a, b) } else { self.terms.le(a, b) }
    }

    pub(super) fn cast(&mut self, overflow: Overflow, a: Term, from: &Ty, to: &Ty) -> Term {
        let a = self.numeric(a);
        match (from, to) {
            _ if from == to => a,
            (Ty::Float(from), Ty::Int(to)) => self.float_operation(FloatOp::ToInt(*to), *from, vec![a]),
            (Ty::Float(from), Ty::Float(to)) => self.float_operation(FloatOp::FromFloat(*from), *to, vec![a]),
            (Ty::Int(from), Ty::Float(to)) => self.float_operation(FloatOp::FromInt(*from), *to, vec![a]),
            (Ty::Float(_), _) | (_, Ty::Float(_)) => {
                self.opaque(format!("as_{}", self.unit.type_name(to)), from, vec![a], to)
            }
            (Ty::Int(from), Ty::Int(to)) if to.contains(&from.min_value()) && to.contains(&from.max_value()) => a,
            _ => self.confined(a, overflow, to),
        }
    }

    pub(super) fn within(&mut self, value: Term, (low, high): (BigInt, BigInt)) -> Term {
        let (low, high) = (self.terms.int(low), self.terms.int(high));
        let bounds = [self.terms.le(low, value), self.terms.le(value, high)];
        self.terms.and(bounds)
    }

    /// An operation on `ty` of which nothing is known but that equal operands give equal results.
    pub(super) fn opaque(&mut self, name: String, ty: &Ty, args: Vec<Term>, result: &Ty) -> Term {
        let sort = if *result == Ty::Bool { Sort::Bool } else { Sort::Int };
        let meaning = Meaning::Operation(format!("{name} {}", self.unit.type_name(result)), ty.clone());
        let range = if let Ty::Float(float) = result { Some(float_range(*float)) } else { result.range() };
        self.uninterpreted((meaning, &name.to_lowercase()), args, sort, range)
    }

    pub(super) fn float(&mut self, value: f64, ty: &Ty) -> Term {
        let Ty::Float(ty) = ty else { panic!("a float has a float's type") };
        self.terms.int(ordinal(value, *ty))
    }

    pub(super) fn float_operation(&mut self, op: FloatOp, ty: FloatTy, args: Vec<Term>) -> Term {
        self.run.theory.float_operation(&mut self.terms, FloatLaw { op, ty }, args)
    }

    fn confined(&mut self, value: Term, overflow: Overflow, ty: &Ty) -> Term {
        match (overflow, ty.int()) {
            (Overflow::Wrap, Some(int)) => self.wrapped(value, int),
            (Overflow::Saturate, Some(int)) => {
                let (low, high) = (self.terms.int(int.min_value()), self.terms.int(int.max_value()));
                let capped = self.least(value, high);
                self.greatest(low, capped)
            }
            _ => value,
        }
    }

    fn wrapped(&mut self, value: Term, int: IntTy) -> Term {
        let (low, modulus) = (self.terms.int(int.min_value()), self.terms.int(BigInt::from(1) << int.bits));
        let above = self.terms.sub(value, low);
        let rest = self.terms.modulo(above, modulus);
        self.terms.add(rest, low)
    }

    fn least(&mut self, a: Term, b: Term) -> Term {
        let in_order = self.terms.le(a, b);
        self.terms.ite(in_order, a, b)
    }

    fn greatest(&mut self, a: Term, b: Term) -> Term {
        let in_order = self.terms.le(a, b);
        self.terms.ite(in_order, b, a)
    }

    fn truncating(&mut self, op: BinaryOp, a: Term, b: Term) -> Term {
        let node = if op == BinaryOp::Div { Node::Div } else { Node::Mod };
        self.by_sign(a, |this, magnitude| this.terms.make(node(magnitude, b)), true)
    }

    /// `f` of the magnitude of `a`; with `keeps_sign`, negated where `a` is negative.
    fn by_sign(&mut self, a: Term, f: impl Fn(&mut Self, Term) -> Term, keeps_sign: bool) -> Term {
        let zero = self.terms.int(0);
        let (is_natural, negated) = (self.terms.le(zero, a), self.terms.sub(zero, a));
        let (plain, mirrored) = (f(self, a), f(self, negated));
        let mirrored = if keeps_sign { self.terms.sub(zero, mirrored) } else { mirrored };
        self.terms.ite(is_natural, plain, mirrored)
    }

    /// The remainder changes no amount that meets its premise, and bounds the power of two by its structure.
    fn shift_amount(&mut self, amount: Term, ty: &Ty) -> Term {
        let Some(int) = ty.int() else { return amount };
        let bits = self.terms.int(int.bits);
        self.terms.modulo(amount, bits)
    }

    fn shifted(&mut self, node: fn(Term, Term) -> Node, a: Term, amount: Term) -> Term {
        let factor = self.terms.make(Node::Pow2(amount));
        self.terms.make(node(a, factor))
    }

    fn power(&mut self, base: Term, exponent: Term) -> Term {
        if let Some(count) = self.terms.number(exponent).and_then(|n| n.to_u32()).filter(|n| *n <= MAX_EXPONENT) {
            let one = self.terms.int(1);
            return (0..count).fold(one, |product, _| self.terms.mul(product, base));
        }
        if let Some(log) = self.terms.number(base).and_then(|base| base.log2()) {
            let log = self.terms.int(log);
            let amount = self.terms.mul(log, exponent);
            return self.terms.make(Node::Pow2(amount));
        }
        let unknown = self.power_application(base, exponent);
        let Some(base) = self.terms.as_int(base).filter(|base| base.bits() <= 128 && **base > BigInt::from(1)) else {
            self.define_power(unknown, base, exponent);
            return unknown;
        };
        // The table ends with the first power that no machine type holds.
        let count = 128 / (base.bits() as u32 - 1) + 2;
        let powers: Vec<BigInt> = (0..count).map(|exponent| base.pow(exponent)).collect();
        let (last, count) = (self.terms.int(powers[powers.len() - 1].clone()), self.terms.int(count));
        let (table, is_listed) = (self.terms.make(Node::Table(powers.into())), self.terms.lt(exponent, count));
        let (listed, beyond) = (self.terms.select(table, exponent), self.greatest(last, unknown));
        let power = self.terms.ite(is_listed, listed, beyond);
        self.lemmas.push(self.terms.eq(power, unknown));
        power
    }

    /// The lemma that takes one factor off a power.
    fn define_power(&mut self, power: Term, base: Term, exponent: Term) {
        let (zero, one) = (self.terms.int(0), self.terms.int(1));
        let (is_empty, less) = (self.terms.le(exponent, zero), self.terms.sub(exponent, one));
        let lower = self.power_application(base, less);
        let product = self.terms.mul(base, lower);
        let value = self.terms.ite(is_empty, one, product);
        let lemma = self.terms.eq(power, value);
        self.lemmas.push(lemma);
    }

    fn rotated(&mut self, op: BinaryOp, a: Term, amount: Term, int: IntTy) -> Term {
        let (bits, zero) = (self.terms.int(int.bits), self.terms.int(0));
        let leftward = if op == BinaryOp::RotateLeft { amount } else { self.terms.sub(zero, amount) };
        let left = self.terms.modulo(leftward, bits);
        let (right, unsigned) = (self.terms.sub(bits, left), self.wrapped(a, IntTy { signed: false, ..int }));
        let (high, low) = (self.shifted(Node::Mul, unsigned, left), self.shifted(Node::Div, unsigned, right));
        let both = self.terms.add(high, low);
        self.wrapped(both, int)
    }

    /// The value with its groups of `width` bits in the opposite order.
    fn mirrored(&mut self, a: Term, int: IntTy, width: u32) -> Term {
        let (mut sum, base) = (self.terms.int(0), self.terms.int(1u32 << width));
        for group in 0..int.bits / width {
            let unit = self.terms.int(BigInt::from(1) << (group * width));
            let above = self.terms.div(a, unit);
            let (digit, moved) = (self.terms.modulo(above, base), self.terms.mul(sum, base));
            sum = self.terms.add(moved, digit);
        }
        self.wrapped(sum, int)
    }
}
