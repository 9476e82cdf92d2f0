//! Constant folding, the simplifier, ranges, lemmas and tier 1.

use super::*;
use crate::logic::number::Num;
use crate::logic::tier1::Tier1;
use num_integer::Integer;
use num_traits::Signed;
use stipula_ir::BigInt;

/// The operator on these terms, and all that is claimed of the result.
fn with_claims(terms: &mut Terms, node: Node, has_tables: bool) -> (Term, Vec<Term>) {
    let term = terms.make(node);
    let mut claims = Vec::new();
    for part in terms.subterms(&[term]) {
        claims.extend(terms.lemmas(part));
        claims.extend(if has_tables { terms.tabulation(part) } else { Vec::new() });
    }
    (term, claims)
}

fn check(terms: &Terms, (term, claims): &(Term, Vec<Term>), values: &[i128], right: Option<i128>) {
    let Some(right) = right else { return };
    let place = || format!("{} at {values:?}", terms.show(*term));
    assert_eq!(evaluate(terms, *term, values).unwrap_or(right), right, "{}", place());
    let range = terms.range(*term);
    assert!(range.contains(&Num::Small(right)), "{} is outside {range:?}", place());
    for claim in claims {
        assert_ne!(evaluate(terms, *claim, values), Some(0), "{} for {}", terms.show(*claim), place());
    }
}

#[test]
fn on_two_unknown_bytes() {
    for (operator, (lo, hi)) in OPERATORS.into_iter().flat_map(|operator| BYTES.map(|range| (operator, range))) {
        let mut terms = Terms::default();
        let (x, y) = (unknown(&mut terms, (lo, hi)), unknown(&mut terms, (lo, hi)));
        let made = with_claims(&mut terms, operator(x, y), true);
        for (a, b) in (lo..=hi).flat_map(|a| (lo..=if is_unary(operator) { lo } else { hi }).map(move |b| (a, b))) {
            check(&terms, &made, &[a, b], expected(operator, a, b));
            let folded = operator(x, y).compute(|operand| Some(Num::Small(if operand == x { a } else { b })));
            assert!(folded.zip(expected(operator, a, b)).is_none_or(|(folded, right)| folded == Num::Small(right)));
        }
    }
}

#[test]
fn on_an_unknown_byte_and_a_constant() {
    for (operator, (lo, hi)) in OPERATORS.into_iter().flat_map(|operator| BYTES.map(|range| (operator, range))) {
        let mut terms = Terms::default();
        let x = unknown(&mut terms, (lo, hi));
        for b in (lo..=hi).filter(|_| !is_unary(operator)) {
            let constant = terms.int(b);
            let made = with_claims(&mut terms, operator(x, constant), false);
            (lo..=hi).for_each(|a| check(&terms, &made, &[a], expected(operator, a, b)));
        }
    }
}

#[test]
fn one_after_another_on_a_multiple() {
    let mut terms = Terms::default();
    let x = unknown(&mut terms, (-6, 9));
    let steps: Vec<_> =
        OPERATORS[3..8].iter().flat_map(|step| [-4, 2, 3, 4, 6, 12].map(|constant| (*step, constant))).collect();
    for (factor, offset) in [1, 2, 4, -6].into_iter().flat_map(|factor| [0, 1, 6, -9].map(|offset| (factor, offset))) {
        let [multiplier, addend] = [factor, offset].map(|value| terms.int(value));
        let multiple = terms.mul(x, multiplier);
        let start = terms.add(multiple, addend);
        for pair in steps.iter().flat_map(|first| steps.iter().map(move |second| [*first, *second])) {
            let term = pair.iter().fold(start, |term, (step, constant)| {
                let constant = terms.int(*constant);
                terms.make(step(term, constant))
            });
            for a in -6..=9 {
                let right = pair
                    .iter()
                    .try_fold(a * factor + offset, |value, (step, constant)| expected(*step, value, *constant));
                check(&terms, &(term, Vec::new()), &[a], right);
            }
        }
    }
}

#[test]
fn counts_of_different_widths_are_unrelated() {
    let mut terms = Terms::default();
    let x = unknown(&mut terms, (0, 65_535));
    let [narrow, wide] = [8, 16].map(|bits| terms.make(Node::CountOnes(x, bits)));
    assert_ne!(terms.arguments(narrow).0, terms.arguments(wide).0);
}

#[test]
fn on_every_small_range() {
    let ranges: Vec<_> = (-4..=4).flat_map(|lo| (lo..=4).map(move |hi| (lo, hi))).collect();
    for (&first, &second) in ranges.iter().flat_map(|first| ranges.iter().map(move |second| (first, second))) {
        let mut terms = Terms::default();
        let (x, y) = (unknown(&mut terms, first), unknown(&mut terms, second));
        for operator in OPERATORS {
            let made = (terms.make(operator(x, y)), Vec::new());
            for (a, b) in (first.0..=first.1).flat_map(|a| (second.0..=second.1).map(move |b| (a, b))) {
                check(&terms, &made, &[a, b], expected(operator, a, b));
            }
        }
    }
}

#[test]
fn at_the_edges_of_every_type() {
    let counts: [fn(Term, Term) -> Node; 3] =
        [|a, _| Node::CountOnes(a, 64), |a, _| Node::LeadingZeros(a, 64), |a, _| Node::TrailingZeros(a, 64)];
    let types =
        [8, 16, 32, 64].into_iter().flat_map(|bits| [(0, (1 << bits) - 1), (-1 << (bits - 1), (1 << (bits - 1)) - 1)]);
    for range in types.chain([(i128::MIN, i128::MAX)]) {
        for operator in OPERATORS.into_iter().chain(counts) {
            let (mut terms, mut tier1) = (Terms::default(), Tier1::default());
            let (x, y) = (unknown(&mut terms, range), unknown(&mut terms, range));
            let general = with_claims(&mut terms, operator(x, y), true);
            for b in edges(range).into_iter().take(if is_unary(operator) { 1 } else { usize::MAX }) {
                let second = terms.int(b);
                let special =
                    [operator(x, second), operator(second, x)].map(|node| with_claims(&mut terms, node, false));
                for a in edges(range) {
                    let (first, right) = (terms.int(a), expected(operator, a, b));
                    let folded = (terms.make(operator(first, second)), Vec::new());
                    [&general, &special[0], &folded].into_iter().for_each(|made| check(&terms, made, &[a, b], right));
                    check(&terms, &special[1], &[a], expected(operator, b, a));
                    let facts = [terms.eq(y, second), terms.eq(x, first)];
                    let is_wrong = terms.ne(general.0, folded.0);
                    assert!(!tier1.follows(&mut terms, &facts, is_wrong), "{} at {a}, {b}", terms.show(is_wrong));
                }
            }
        }
    }
}

#[test]
fn numbers_pass_the_limit_of_128_bits() {
    let near = |bits: u32| [-1, 0, 1].map(|step| (BigInt::from(1) << bits) + step);
    let values: Vec<_> =
        [0, 63, 126, 127, 128, 200].into_iter().flat_map(near).flat_map(|value| [-&value, value]).collect();
    for (a, b) in values.iter().flat_map(|a| values.iter().map(move |b| (a, b))) {
        let (x, y) = (Num::from(a), Num::from(b));
        let mut total = x.clone();
        total.add_product(&y, &x);
        let results = [&x + &y, &x - &y, &x * &y, &x & &y, &x | &y, &x ^ &y, -&x, x.gcd(&y), total];
        assert_eq!(results, [a + b, a - b, a * b, a & b, a | b, a ^ b, -a, a.gcd(b), a + a * b].map(Num::from));
        assert_eq!((x.cmp(&y), x < y, x == y), (a.cmp(b), a < b, a == b));
        let (quotient, remainder) = (x.quotient(&y).to_big(), x.remainder(&y).to_big());
        assert_eq!(quotient * b + &remainder, *a);
        assert!(y.is_zero() || (!remainder.is_negative() && remainder < b.abs()));
        assert_eq!(x.trailing_zeros().map(u64::from), a.trailing_zeros());
    }
}
