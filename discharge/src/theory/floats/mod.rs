//! Floats. A float's term is its *ordinal*: its place in the order of all floats, with -0 as -1, +0 as 0, and every NaN
//! one place above infinity.
//!
//! Rounding keeps order, so on operands of one sign each operation is monotonic, and its extremes lie at the corners of
//! its operands' ranges. The hardware computes those, so a bound is exactly what the program would round to.

use super::{Law, Theory};
use crate::collections::{HashSet, Sorting};
use crate::logic::{Decider, Node, Notation, Num, Range, Sort, Term, Terms};
use num_traits::ToPrimitive;
use stipula_ir::eval::float;
use stipula_ir::{BigInt, BinaryOp, FloatTy, IntTy, UnaryOp};

/// The most operations of one question whose ranges are worked out.
const MAX_RANGED: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatOp {
    /// `Min` and `Max` have a third operand, which decides between two zeros.
    Binary(BinaryOp),
    Unary(UnaryOp),
    Less,
    AtMost,
    Equal,
    ToInt(IntTy),
    /// From this type, like the next.
    FromInt(IntTy),
    FromFloat(FloatTy),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FloatLaw {
    pub op: FloatOp,
    pub ty: FloatTy,
}

pub fn ordinal(value: f64, ty: FloatTy) -> i64 {
    let magnitude = match ty {
        _ if value.is_nan() => return infinity(ty) + 1,
        FloatTy::F32 => (value as f32).abs().to_bits().into(),
        FloatTy::F64 => value.abs().to_bits() as i64,
    };
    if value.is_sign_negative() { -magnitude - 1 } else { magnitude }
}

pub fn from_ordinal(ordinal: i64, ty: FloatTy) -> f64 {
    let magnitude = if ordinal < 0 { -(ordinal + 1) } else { ordinal };
    let value =
        if ty == FloatTy::F32 { f32::from_bits(magnitude as u32).into() } else { f64::from_bits(magnitude as u64) };
    if ordinal < 0 { -value } else { value }
}

fn infinity(ty: FloatTy) -> i64 {
    ordinal(f64::INFINITY, ty)
}

/// The ordinals of a type, NaN's too.
pub fn float_range(ty: FloatTy) -> (BigInt, BigInt) {
    ((-infinity(ty) - 1).into(), (infinity(ty) + 1).into())
}

impl FloatLaw {
    /// The result for these operands, as the terms have them. `None` where that is not fixed.
    pub fn compute(self, operands: &[Num]) -> Option<Num> {
        let own = self.operand_type();
        let operand = |at: usize| Some(from_ordinal(operands[at].to_big().to_i64()?, own));
        let value = match self.op {
            FloatOp::Less => return Some((operand(0)? < operand(1)?).into()),
            FloatOp::AtMost => return Some((operand(0)? <= operand(1)?).into()),
            FloatOp::Equal => return Some((operand(0)? == operand(1)?).into()),
            FloatOp::ToInt(int) => return Some(float::to_int(operand(0)?, int).into()),
            FloatOp::FromInt(_) => float::from_int(&operands[0].to_big(), self.ty)?,
            FloatOp::FromFloat(_) => operand(0)?,
            FloatOp::Unary(op) => float::unary(op, operand(0)?, self.ty)?,
            FloatOp::Binary(BinaryOp::Min | BinaryOp::Max) if operand(0)? == 0.0 && operand(1)? == 0.0 => return None,
            FloatOp::Binary(op) => float::binary(op, operand(0)?, operand(1)?, self.ty)?,
        };
        Some(BigInt::from(ordinal(value, self.ty)).into())
    }

    /// What holds of an application for all operands.
    pub fn exact_lemma(self, terms: &mut Terms, it: Term, args: &[Term]) -> Term {
        let (a, b) = (args[0], args[args.len().min(2) - 1]);
        let own = self.operand_type();
        let [a_is_nan, b_is_nan] = [a, b].map(|operand| is_nan(terms, operand, own));
        let (zero, minus_one, any_is_nan) = (terms.int(0), terms.int(-1), terms.or([a_is_nan, b_is_nan]));
        let (if_nan, otherwise) = match self.op {
            FloatOp::FromInt(_) => return terms.bool(true),
            FloatOp::Less | FloatOp::AtMost | FloatOp::Equal => {
                let (forward, backward) = (at_most(terms, a, b), at_most(terms, b, a));
                let order = match self.op {
                    FloatOp::Less => terms.not(backward),
                    FloatOp::AtMost => forward,
                    _ => terms.and([forward, backward]),
                };
                (terms.not(it), terms.eq(it, order))
            }
            FloatOp::ToInt(_) => (terms.eq(it, zero), terms.bool(true)),
            FloatOp::Binary(op @ (BinaryOp::Min | BinaryOp::Max)) => {
                let (other, either) = (terms.ite(a_is_nan, b, a), [terms.eq(it, a), terms.eq(it, b)]);
                let bounds =
                    [a, b].map(|x| if op == BinaryOp::Min { at_most(terms, it, x) } else { at_most(terms, x, it) });
                let either = terms.or(either);
                (terms.eq(it, other), terms.and([either, bounds[0], bounds[1]]))
            }
            _ => {
                let (negated, is_negative) = (terms.sub(minus_one, a), terms.lt(a, zero));
                let relation = match self.op {
                    FloatOp::Unary(UnaryOp::Neg) => terms.eq(it, negated),
                    FloatOp::Unary(UnaryOp::Abs) => {
                        let magnitude = terms.ite(is_negative, negated, a);
                        terms.eq(it, magnitude)
                    }
                    FloatOp::Unary(UnaryOp::Floor) => terms.le(it, a),
                    FloatOp::Unary(UnaryOp::Ceil) => terms.le(a, it),
                    FloatOp::Binary(BinaryOp::Mul) if a == b => terms.le(zero, it),
                    _ => terms.bool(true),
                };
                (is_nan(terms, it, self.ty), relation)
            }
        };
        terms.ite(any_is_nan, if_nan, otherwise)
    }

    /// What holds of an application whose operands lie in these ranges, which hold no NaN.
    pub fn range_lemma(self, terms: &mut Terms, it: Term, operands: &[(Term, Range)]) -> Term {
        let mut rows: Vec<Vec<Num>> = vec![Vec::new()];
        for (_, range) in operands {
            let extend = |row: Vec<Num>| corners(range).into_iter().map(move |corner| [&row[..], &[corner]].concat());
            rows = rows.into_iter().flat_map(extend).collect();
        }
        let mut results: Vec<Num> = rows.iter().filter_map(|row| self.compute(row)).collect();
        if self.op == FloatOp::Binary(BinaryOp::Rem) {
            results.extend(remainders(&operands[0].1, &operands[1].1));
        }
        let nan = Num::from(float_range(self.ty).1);
        let is_number = |result: &&Num| matches!(self.op, FloatOp::ToInt(_)) || **result != nan;
        let numbers = results.iter().filter(is_number).cloned();
        let mut cases = Vec::from_iter(
            numbers.clone().min().zip(numbers.max()).map(|(lo, hi)| terms.confined(it, &Range::new(lo, hi))),
        );
        cases.extend((!results.iter().all(|it| is_number(&it))).then(|| is_nan(terms, it, self.ty)));
        let premises: Vec<Term> = operands.iter().map(|(operand, range)| terms.confined(*operand, range)).collect();
        let (premise, conclusion) = (terms.and(premises), terms.or(cases));
        terms.implies(premise, conclusion)
    }

    fn notation(self) -> Notation {
        let infix = |operator: &str| format!("($0 {operator} $1)");
        let template = match self.op {
            FloatOp::Less => infix("<"),
            FloatOp::AtMost => infix("<="),
            FloatOp::Equal => infix("=="),
            FloatOp::Binary(BinaryOp::Add) => infix("+"),
            FloatOp::Binary(BinaryOp::Sub) => infix("-"),
            FloatOp::Binary(BinaryOp::Mul) => infix("*"),
            FloatOp::Binary(BinaryOp::Div) => infix("/"),
            FloatOp::Binary(BinaryOp::Rem) => infix("%"),
            FloatOp::Binary(op) => format!("$0.{op:?}($1)").to_lowercase(),
            FloatOp::Unary(op) => format!("$0.{op:?}()").to_lowercase(),
            FloatOp::ToInt(int) => format!("($0 as {int})"),
            FloatOp::FromInt(_) | FloatOp::FromFloat(_) => format!("($0 as {:?})", self.ty).to_lowercase(),
        };
        let constant: fn(&Num) -> String = match (self.op, self.operand_type()) {
            (FloatOp::FromInt(_), _) => |number| number.to_big().to_string(),
            (_, FloatTy::F32) => |number| format!("{:?}", from_ordinal(number.low_bits() as i64, FloatTy::F32) as f32),
            (_, FloatTy::F64) => |number| format!("{:?}", from_ordinal(number.low_bits() as i64, FloatTy::F64)),
        };
        Notation { template, constant }
    }

    fn operand_type(self) -> FloatTy {
        if let FloatOp::FromFloat(from) = self.op { from } else { self.ty }
    }

    /// For each operand that its range depends on, the values that are no NaN.
    fn domains(self) -> Vec<Range> {
        let numbers = |ty: FloatTy| Range::new(float_range(ty).0.into(), BigInt::from(infinity(ty)).into());
        match self.op {
            FloatOp::Less | FloatOp::AtMost | FloatOp::Equal => Vec::new(),
            FloatOp::Binary(BinaryOp::Min | BinaryOp::Max) | FloatOp::Unary(UnaryOp::Neg | UnaryOp::Abs) => Vec::new(),
            FloatOp::Binary(_) => vec![numbers(self.ty); 2],
            FloatOp::Unary(_) | FloatOp::ToInt(_) => vec![numbers(self.ty)],
            FloatOp::FromInt(int) => vec![Range::new(int.min_value().into(), int.max_value().into())],
            FloatOp::FromFloat(from) => vec![numbers(from)],
        }
    }
}

/// The ends of a range and of its two signs, with their neighbours: an end may give NaN where they do not.
fn corners(range: &Range) -> Vec<Num> {
    let ends = range.lo.iter().chain(&range.hi).chain([&Num::MINUS_ONE, &Num::ZERO]);
    let mut corners: Vec<Num> =
        ends.flat_map(|end| [-1, 0, 1].map(|step| end.plus(step))).filter(|it| range.contains(it)).collect();
    corners.order();
    corners.dedup();
    corners
}

/// The extremes of a remainder, which has the sign of the dividend and is no larger than either operand.
fn remainders(dividend: &Range, divisor: &Range) -> Vec<Num> {
    let magnitude = |ordinal: &Num| if ordinal.is_negative() { ordinal.complement() } else { ordinal.clone() };
    let Some(limit) = corners(divisor).iter().map(magnitude).max() else { return Vec::new() };
    let signed = |like: &Num, size: Num| if like.is_negative() { size.complement() } else { size };
    let extremes = |end: &Num| [signed(end, Num::ZERO), signed(end, magnitude(end).min(limit.clone()))];
    corners(dividend).iter().flat_map(extremes).collect()
}

fn is_nan(terms: &mut Terms, value: Term, ty: FloatTy) -> Term {
    let infinity = terms.int(infinity(ty));
    terms.lt(infinity, value)
}

/// Of two floats that are no NaN. The two zeros are equal.
fn at_most(terms: &mut Terms, a: Term, b: Term) -> Term {
    let (zero, minus_one) = (terms.int(0), terms.int(-1));
    let zeros = [terms.le(a, zero), terms.le(minus_one, b)];
    let cases = [terms.le(a, b), terms.and(zeros)];
    terms.or(cases)
}

/// Works out ranges from the operands up.
struct Ranger<'r, 'a> {
    theory: &'r mut Theory,
    terms: &'r mut Terms,
    decider: &'r mut Decider<'a>,
    /// The facts, then the lemmas so far.
    known: Vec<Term>,
    seen: HashSet<(Term, Vec<Term>)>,
    left: usize,
}

impl Theory {
    pub fn float_operation(&mut self, terms: &mut Terms, law: FloatLaw, args: Vec<Term>) -> Term {
        let (sort, range) = match law.op {
            FloatOp::Less | FloatOp::AtMost | FloatOp::Equal => (Sort::Bool, None),
            FloatOp::ToInt(int) => (Sort::Int, Some((int.min_value(), int.max_value()))),
            _ => (Sort::Int, Some(float_range(law.ty))),
        };
        let numbers: Option<Vec<Num>> = args.iter().take(2).map(|arg| terms.number(*arg).cloned()).collect();
        if let Some(value) = numbers.and_then(|numbers| law.compute(&numbers)) {
            return if sort == Sort::Bool { terms.bool(value.is_one()) } else { terms.num(value) };
        }
        let declare = || {
            let symbol = terms.function("float", &vec![Sort::Int; args.len()], sort, range);
            terms.notations.insert(symbol, law.notation());
            symbol
        };
        let symbol = *self.float_symbols.get_or_insert_with(law, |_| declare());
        self.laws.insert(symbol, Law::Float(law));
        terms.make(Node::Apply(symbol, args))
    }

    pub(super) fn float_lemmas(
        &mut self,
        terms: &mut Terms,
        decider: &mut Decider,
        facts: &[Term],
        subject: Term,
        applications: &[Term],
    ) -> Vec<Term> {
        let mut known = facts.to_vec();
        for application in applications.iter().take(4 * MAX_RANGED) {
            if let Some((&Law::Float(law), args)) = self.law_of(terms, *application) {
                let args = args.to_vec();
                known.push(law.exact_lemma(terms, *application, &args));
            }
        }
        let mut ranger = Ranger { theory: self, terms, decider, known, seen: HashSet::default(), left: MAX_RANGED };
        // What the facts say of results may bound the goal's operands, so they come first, with half of the work.
        ranger.left /= 2;
        facts.iter().rev().for_each(|fact| ranger.visit(*fact, &[]));
        ranger.left += MAX_RANGED / 2;
        ranger.visit(subject, &[]);
        ranger.known.split_off(facts.len())
    }
}

impl Ranger<'_, '_> {
    /// `given` are the conditions under which the term's value matters.
    fn visit(&mut self, term: Term, given: &[Term]) {
        const MAX_GIVEN: usize = 6;
        if self.left == 0
            || !self.seen.insert((term, given.to_vec()))
            || self.theory.applications_in(self.terms, term).is_empty()
        {
            return;
        }
        match self.terms.node(term).clone() {
            Node::Ite(condition, a, b) if given.len() < MAX_GIVEN => {
                self.visit(condition, given);
                for (arm, condition) in [(a, condition), (b, self.terms.not(condition))] {
                    self.visit(arm, &[given, &[condition]].concat());
                }
            }
            Node::Or(parts) if given.is_empty() => {
                for part in &parts {
                    let others: Vec<Term> =
                        parts.iter().filter(|other| *other < part).map(|other| self.terms.not(*other)).collect();
                    self.visit(*part, &others);
                }
            }
            node => {
                node.operands().into_iter().for_each(|operand| self.visit(operand, given));
                self.bound(term, given);
            }
        }
    }

    fn bound(&mut self, term: Term, given: &[Term]) {
        let Some((&Law::Float(law), args)) = self.theory.law_of(self.terms, term) else { return };
        let mut operands: Vec<(Term, Range)> = args.iter().copied().zip(law.domains()).collect();
        for (operand, range) in &mut operands {
            let facts = [&self.known[..], given, &[self.terms.confined(*operand, range)]].concat();
            let (lo, hi) = self.decider.bounds(self.terms, &facts, *operand);
            *range = range.meet(&Range { lo: lo.map(Num::from), hi: hi.map(Num::from) });
        }
        if !operands.is_empty() {
            self.left = self.left.saturating_sub(1);
            let lemma = law.range_lemma(self.terms, term, &operands);
            self.known.push(lemma);
        }
    }
}

#[cfg(test)]
mod tests;
