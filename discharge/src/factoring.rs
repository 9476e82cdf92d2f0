//! Lemmas for goals about two-dimensional indices.
//!
//! Terms are multiplied out, so `(top + y) * w` arrives as two products. This takes the common factor out again, and
//! says what follows if the rest is below another factor of it, such as the `h` of `w * h <= pixels.len()`.

use crate::logic::{Linear, Num, Term, Terms};
use crate::projection::{helpful_forms, nearest};
use std::collections::BTreeSet;

const MAX_LEMMAS: usize = 6;

/// Formulas that hold for all values, and may help to prove the goal from the facts.
pub fn lemmas(terms: &mut Terms, facts: &[Term], goal: Term) -> Vec<Term> {
    let forms: Vec<Linear> = nearest(facts).into_iter().flat_map(|fact| helpful_forms(terms, fact)).collect();
    let known: BTreeSet<Term> = forms.iter().flat_map(|form| &form.parts).map(|part| part.0).collect();
    let mut lemmas = Vec::new();
    for form in helpful_forms(terms, goal) {
        let products = form.parts.iter().map(|part| terms.factors_of(part.0)).filter(|factors| factors.len() == 2);
        for width in products.flatten().collect::<BTreeSet<Term>>() {
            let row = cofactor_of_sum(terms, &form, width);
            let heights = known.iter().filter_map(|product| cofactor(terms, *product, width));
            let heights: Vec<Term> = heights.filter(|height| row.coefficient(*height).is_none()).collect();
            let row = terms.sum(row);
            lemmas.extend(heights.into_iter().map(|height| row_fits(terms, row, height, width)));
        }
    }
    lemmas.truncate(MAX_LEMMAS);
    lemmas
}

/// `row < height && 0 <= width ==> (row + 1) * width <= height * width`
fn row_fits(terms: &mut Terms, row: Term, height: Term, width: Term) -> Term {
    let (zero, one) = (terms.int(0), terms.int(1));
    let (premises, next) = ([terms.lt(row, height), terms.le(zero, width)], terms.add(row, one));
    let (end, size) = (terms.mul(next, width), terms.mul(height, width));
    let (premise, conclusion) = (terms.and(premises), terms.le(end, size));
    terms.implies(premise, conclusion)
}

/// What multiplies a factor in a form, less any common constant.
fn cofactor_of_sum(terms: &Terms, form: &Linear, factor: Term) -> Linear {
    let part = |(atom, times): &(Term, Num)| match cofactor(terms, *atom, factor) {
        None => (*atom == factor).then(|| Linear::constant(times.clone())),
        Some(other) => Some(Linear::atom(other).times(times)),
    };
    form.parts.iter().filter_map(part).fold(Linear::constant(Num::ZERO), |sum, part| sum.plus(&part)).tightened()
}

fn cofactor(terms: &Terms, product: Term, factor: Term) -> Option<Term> {
    match terms.factors_of(product)[..] {
        [a, other] | [other, a] if a == factor => Some(other),
        _ => None,
    }
}
