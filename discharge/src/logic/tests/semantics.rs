//! Lemmas, rewrites and encodings against the bit-vectors of the `z3` crate, for all values of their operands.

use super::*;
use crate::logic::range::Range;
use crate::logic::smt;
use crate::logic::tier1::Tier1;
use z3::ast::{BV, Bool, Int};
use z3::{SatResult, Solver};

/// Holds any product of two bytes, and 2 to the power of any exponent that is tried.
const WIDTH: u32 = 20;

fn number(value: i128) -> BV {
    BV::from_i64(value as i64, WIDTH)
}

fn flag(holds: Bool) -> BV {
    holds.ite(&number(1), &number(0))
}

/// An operator by its definition on two's complement. A boolean is 0 or 1.
fn in_bits(node: &Node, a: &BV, b: &BV) -> BV {
    let (zero, one) = (number(0), number(1));
    let is_set = |bit: u32| a.extract(bit, bit).eq(BV::from_u64(1, 1));
    let first_set =
        |bit: fn(u32) -> u32| (0..8).rev().fold(number(8), |rest, n| is_set(bit(n)).ite(&number(n.into()), &rest));
    let rounds_down = a.bvsrem(b).bvslt(&zero);
    let step = rounds_down.ite(&b.bvslt(&zero).ite(&one, &one.bvneg()), &zero);
    let quotient = b.eq(&zero).ite(&zero, &a.bvsdiv(b).bvadd(&step));
    match node {
        Node::Add(..) => a.bvadd(b),
        Node::Sub(..) => a.bvsub(b),
        Node::Mul(..) => a.bvmul(b),
        Node::Div(..) => quotient,
        Node::Mod(..) => {
            b.eq(&zero).ite(a, &a.bvsrem(b).bvadd(rounds_down.ite(&b.bvslt(&zero).ite(&b.bvneg(), b), &zero)))
        }
        Node::BitAnd(..) | Node::And(_) => a.bvand(b),
        Node::BitOr(..) | Node::Or(_) => a.bvor(b),
        Node::BitXor(..) => a.bvxor(b),
        Node::Le(..) => flag(a.bvsle(b)),
        Node::Eq(..) => flag(a.eq(b)),
        Node::Not(_) => one.bvsub(a),
        Node::Pow2(_) => a.bvslt(&zero).ite(&one, &one.bvshl(a)),
        Node::CountOnes(..) => (0..8).fold(zero, |sum, bit| sum.bvadd(flag(is_set(bit)))),
        Node::LeadingZeros(..) => first_set(|zeros| 7 - zeros),
        Node::TrailingZeros(..) => first_set(|zeros| zeros),
        Node::IsPowerOfTwo(_) => flag(Bool::or(&(0..WIDTH - 1).map(|n| a.eq(number(1 << n))).collect::<Vec<_>>())),
        _ => panic!("{node:?} is no operator"),
    }
}

/// Two unknowns of a type of at most 8 bits, as terms and as bit-vectors.
struct Bytes {
    terms: Terms,
    unknowns: [Term; 2],
    bits: [BV; 2],
    solver: Solver,
}

impl Bytes {
    fn new(operator: fn(Term, Term) -> Node, (lo, hi): (i128, i128)) -> Bytes {
        let hi = if matches!(operator(Term(0), Term(0)), Node::Pow2(_)) { 17 } else { hi };
        let (mut terms, solver) = (Terms::default(), Solver::new());
        let unknowns = [(); 2].map(|()| unknown(&mut terms, (lo, hi)));
        let bits = ["a", "b"].map(|name| BV::new_const(name, 8)).map(|byte| match lo {
            0 => byte.zero_ext(WIDTH - 8),
            _ => byte.sign_ext(WIDTH - 8),
        });
        bits.iter().for_each(|bits| solver.assert(bits.bvsle(number(hi))));
        Bytes { terms, unknowns, bits, solver }
    }

    fn translate(&self, term: Term) -> BV {
        match self.terms.node(term) {
            Node::Bool(value) => number((*value).into()),
            Node::Int(value) => number(value.to_i128().expect("a small constant")),
            Node::Apply(symbol, _) => self.bits[symbol.0 as usize].clone(),
            node => {
                let operands: Vec<_> = node.operands().into_iter().map(|operand| self.translate(operand)).collect();
                let first = in_bits(node, &operands[0], operands.get(1).unwrap_or(&operands[0]));
                operands.iter().skip(2).fold(first, |all, next| in_bits(node, &all, next))
            }
        }
    }

    fn always(&self, claim: Bool) -> bool {
        self.solver.push();
        self.solver.assert(claim.not());
        let result = self.solver.check();
        self.solver.pop(1);
        result == SatResult::Unsat
    }

    fn assert_valid(&self, claim: Term) {
        assert!(self.always(self.translate(claim).eq(number(1))), "{}", self.terms.show(claim));
    }
}

fn cases() -> impl Iterator<Item = (fn(Term, Term) -> Node, Bytes)> {
    OPERATORS.into_iter().flat_map(|operator| BYTES.map(|range| (operator, Bytes::new(operator, range))))
}

#[test]
fn rewrites_and_lemmas_hold() {
    for (operator, mut bytes) in cases() {
        let [x, y] = bytes.unknowns;
        for second in [0, 1, 3, 12, 90, -8, -91].map(|value| bytes.terms.int(value)).into_iter().chain([y]) {
            let (node, term) = (operator(x, second), bytes.terms.make(operator(x, second)));
            let meaning = in_bits(&node, &bytes.translate(x), &bytes.translate(second));
            assert!(bytes.always(bytes.translate(term).eq(meaning)), "{node:?} is not {}", bytes.terms.show(term));
            let claims = [bytes.terms.lemmas(term), bytes.terms.tabulation(term)].concat();
            claims.into_iter().for_each(|claim| bytes.assert_valid(claim));
            if is_unary(operator) {
                break;
            }
        }
    }
}

#[test]
fn the_bounds_of_tier_1_hold() {
    for (operator, mut bytes) in cases() {
        let ([x, y], terms) = (bytes.unknowns, &mut bytes.terms);
        let (result, three, limit) = (terms.make(operator(x, y)), terms.int(3), terms.int(13));
        if terms.sort(result) == Sort::Int {
            let facts = [terms.le(three, y), terms.lt(y, x), terms.le(x, limit)];
            for measure in [result, terms.sub(result, x), terms.sub(result, y)] {
                let terms = &mut bytes.terms;
                let range = Tier1::default().bounds(terms, &facts, measure);
                let (premise, conclusion) = (terms.and(facts), terms.confined(measure, &range));
                let claim = terms.implies(premise, conclusion);
                bytes.assert_valid(claim);
            }
        }
    }
}

#[test]
fn products_compare_as_their_lemmas_say() {
    let mut bytes = Bytes::new(Node::Mul, BYTES[1]);
    let ([x, y], terms) = (bytes.unknowns, &mut bytes.terms);
    let (product, square) = (terms.mul(x, y), terms.mul(x, x));
    let lemmas = terms.product_lemmas(product, square);
    assert_eq!(lemmas.len(), 4);
    lemmas.into_iter().for_each(|lemma| bytes.assert_valid(lemma));
}

#[test]
fn the_bitvector_encoding_is_exact() {
    for (operator, mut bytes) in cases() {
        let ([x, y], terms) = (bytes.unknowns, &mut bytes.terms);
        let (result, one, zero) = (terms.make(operator(x, y)), terms.int(1), terms.int(0));
        let wanted = [x, y, if terms.sort(result) == Sort::Bool { terms.ite(result, one, zero) } else { result }];
        let encoding =
            smt::in_bitvectors(terms, &[], &[], &wanted, &mut |_, _| Range::default()).expect("all is bounded");
        bytes.solver.from_string(encoding.text.as_str());
        let [a, b, encoded] = [0, 1, 2].map(|place| {
            let width = bytes.terms.range(wanted[place]).bits().expect("all is bounded") + 1;
            BV::new_const(encoding.wanted[place].as_str(), width).sign_ext(WIDTH - width)
        });
        assert!(bytes.always(encoded.eq(in_bits(&operator(x, y), &a, &b))), "{}", encoding.text);
        assert!(!bytes.always(Bool::from_bool(false)), "{}", encoding.text);
    }
}

/// SMT-LIB's own `div` and `mod` are the only operators whose encoding in integers is neither plain nor by lemmas.
#[test]
fn the_integer_encoding_divides_exactly() {
    for (operator, b) in
        [Node::Div, Node::Mod].into_iter().flat_map(|operator| edges(BYTES[1]).into_iter().map(move |b| (operator, b)))
    {
        let mut bytes = Bytes::new(operator, BYTES[1]);
        let ([x, y], terms) = (bytes.unknowns, &mut bytes.terms);
        let (result, divisor) = (terms.make(operator(x, y)), terms.int(b));
        let fact = terms.eq(y, divisor);
        let encoding = smt::in_integers(terms, &[fact], &[x, result]);
        bytes.solver.from_string(encoding.text.as_str());
        let [a, encoded] = [0, 1].map(|place| Int::new_const(encoding.wanted[place].as_str()));
        let agrees = |value: i128| {
            let right = z3::ast::Ast::simplify(&in_bits(&operator(x, y), &number(value), &number(b)).to_int(true));
            a.eq(Int::from_i64(value as i64)).implies(encoded.eq(right))
        };
        assert!(bytes.always(Bool::and(&(-128..=127).map(agrees).collect::<Vec<_>>())), "{}", encoding.text);
        assert!(!bytes.always(Bool::from_bool(false)), "{}", encoding.text);
    }
}
