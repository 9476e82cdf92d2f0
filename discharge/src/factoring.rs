//! Lemmas for goals about two-dimensional indices.
//!
//! Terms are multiplied out, so `(top + y) * w` arrives as two products. This takes the common factor out again, and
//! says what follows if the rest is below another factor of it, such as the `h` of `w * h <= pixels.len()`.

use crate::collections::Set;
use crate::logic::{Linear, Node, Num, Term, Terms};
use crate::projection::{helpful_forms, nearest};

const MAX_LEMMAS: usize = 6;

/// Formulas that hold for all values, and may help to prove the goal from the facts.
pub fn lemmas(terms: &mut Terms, facts: &[Term], goal: Term) -> Vec<Term> {
    let forms: Vec<Linear> = nearest(facts).into_iter().flat_map(|fact| helpful_forms(terms, fact)).collect();
    let known: Set<Term> = forms.iter().flat_map(|form| &form.parts).map(|part| part.0).collect();
    let heights = |terms: &Terms, width| known.iter().filter_map(|it| cofactor(terms, *it, width)).collect::<Vec<_>>();
    let mut lemmas = Vec::new();
    for form in helpful_forms(terms, goal) {
        let products = form.parts.iter().map(|part| terms.factors_of(part.0)).filter(|factors| factors.len() == 2);
        for width in products.flatten().collect::<Set<Term>>() {
            for height in heights(terms, width) {
                let row = cofactor_of_sum(terms, &form, width).partition(|atom, _| atom == height).1;
                lemmas.extend(row_counts(terms, row).into_iter().map(|rows| rows_fit(terms, rows, height, width)));
            }
        }
    }
    lemmas.truncate(MAX_LEMMAS);
    for part in terms.subterms(&[known.iter().copied().collect(), vec![goal]].concat()) {
        if let Node::Div(size, by) = *terms.node(part)
            && let [(width, _)] = terms.linear(by).parts[..]
        {
            lemmas.extend(heights(terms, width).into_iter().map(|height| counts_rows(terms, size, by, height)));
        }
    }
    lemmas.truncate(2 * MAX_LEMMAS);
    lemmas
}

/// How many rows there must be for this one to begin or to end. A halved row stands for two.
fn row_counts(terms: &Terms, row: Linear) -> Vec<Linear> {
    let divisor = |(atom, _): &(Term, Num)| match terms.node(*atom) {
        Node::Div(_, by) => terms.number(*by).cloned(),
        _ => None,
    };
    let mut counts: Vec<Linear> =
        row.as_constant().is_none().then(|| row.clone().shifted(&Num::ONE)).into_iter().collect();
    if let Some(scale) = row.parts.iter().find_map(divisor) {
        counts.extend([row.times(&scale), row.shifted(&Num::ONE).times(&scale)]);
    }
    counts
}

/// `rows <= height && 0 <= width ==> rows * width <= height * width`
fn rows_fit(terms: &mut Terms, rows: Linear, height: Term, width: Term) -> Term {
    let (zero, rows) = (terms.int(0), terms.sum(rows));
    let premises = [terms.le(rows, height), terms.le(zero, width)];
    let (end, size) = (terms.mul(rows, width), terms.mul(height, width));
    let (premise, conclusion) = (terms.and(premises), terms.le(end, size));
    terms.implies(premise, conclusion)
}

/// For a positive `width`, `size / width` compares with `height` as `size` does with `height * width`.
fn counts_rows(terms: &mut Terms, size: Term, width: Term, height: Term) -> Term {
    let (zero, rows, whole) = (terms.int(0), terms.div(size, width), terms.mul(height, width));
    let ([is_less, is_more], [has_fewer, has_more]) =
        ([terms.le(size, whole), terms.le(whole, size)], [terms.le(rows, height), terms.le(height, rows)]);
    let bounds = [terms.implies(is_less, has_fewer), terms.implies(is_more, has_more)];
    let (is_positive, bounds) = (terms.lt(zero, width), terms.and(bounds));
    terms.implies(is_positive, bounds)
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
