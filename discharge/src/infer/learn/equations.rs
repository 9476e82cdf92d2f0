//! Learns polynomial equations between quantities, in all visits or in those that meet a condition.
//!
//! Each product of quantities is a column of values. One that is a combination of the columns before it gives an
//! equation. The elimination is done modulo a prime, and the small coefficients are read back from their remainders.

use super::Pass;
use super::restate::{Columns, Frame, is_call};
use super::subjects::{Gatherer, Subjects};
use crate::collections::{HashSet, Sorting};
use crate::infer::check::Dependence;
use crate::logic::{Linear, Num, Term, Terms, distinct};
use crate::session::Session;

const PRIME: u64 = (1 << 61) - 1;
/// The numerator and the denominator of a coefficient are below this.
const MAX_COEFFICIENT: i128 = 1 << 29;
const MAX_QUANTITIES: usize = 28;
const MAX_COLUMNS: usize = 70;
const MIN_ROWS: usize = 8;
/// Without products, and with them.
const MAX_ROWS: [usize; 2] = [80, 300];
/// In other passes, and in a wide one.
const MAX_CONDITIONS: [usize; 2] = [6, 16];
const MAX_RESTATED: usize = 6;
const MAX_SUMMANDS: usize = 7;

struct Quantity {
    term: Term,
    /// Modulo the prime, in each visit.
    values: Vec<Option<u64>>,
    is_fixed: bool,
    /// It may be a factor of a product, and at most this often.
    degree: usize,
}

/// The equations. One about the element that a round wrote last also gives a body about all elements.
pub fn learn(session: &mut Session, frame: &mut Frame, subjects: &mut Subjects, conditions: &Columns) -> Vec<Term> {
    let quantities = quantities(session, frame, &subjects.quantities);
    let always = (session.terms.bool(true), vec![Some(Num::ONE); frame.visits.len()]);
    let conditions = conditions.iter().take(MAX_CONDITIONS[usize::from(frame.pass == Pass::Wide)]);
    let (mut found, mut known): (Vec<Term>, Vec<(Linear, Vec<usize>)>) = Default::default();
    for (nth, (condition, truths)) in [&always].into_iter().chain(conditions).enumerate() {
        let rows: Vec<usize> = frame.order().filter(|at| truths[*at].as_ref().is_some_and(Num::is_one)).collect();
        if nth > 0 && rows.iter().filter(|row| frame.has_run[**row]).count() < MIN_ROWS {
            continue;
        }
        // Products are tried in all visits, and once a round has run.
        let multiplies = (session.run.multiplies || frame.pass == Pass::Wide) && nth <= 2;
        let forms =
            relations(session, &quantities, &rows[..rows.len().min(MAX_ROWS[usize::from(multiplies)])], multiplies);
        let restated = if nth == 0 { without_calls(&session.terms, &forms) } else { Vec::new() };
        for form in forms.into_iter().chain(restated) {
            let is_known =
                known.iter().any(|(other, wider)| *other == form && rows.iter().all(|row| wider.contains(row)));
            let (sum, zero) = (session.terms.sum(form.clone()), session.terms.int(0));
            let equation = session.terms.eq(sum, zero);
            let guess = session.terms.implies(*condition, equation);
            if !is_known && frame.allows(session, guess) {
                found.push(guess);
                known.push((form, rows.clone()));
                Gatherer { session, frame, found: subjects }.of_any_element(equation);
            }
        }
    }
    found
}

/// What follows from two forms that share a call, without that call. Either may be true and yet not be inductive.
fn without_calls(terms: &Terms, forms: &[Linear]) -> Vec<Linear> {
    let mut found = Vec::new();
    for (first, second) in
        forms.iter().enumerate().flat_map(|(at, first)| forms[..at].iter().map(move |second| (first, second)))
    {
        let calls = first.parts.iter().filter(|(atom, _)| is_call(terms, *atom));
        found
            .extend(calls.filter_map(|(call, times)| Some(first.combine(second.coefficient(*call)?, second, &-times))));
    }
    found.truncate(MAX_RESTATED);
    found
}

/// Those that the others are best stated in come first: what is fixed, then the count, then calls, then the rest.
fn quantities(session: &mut Session, frame: &mut Frame, terms: &[Term]) -> Vec<Quantity> {
    let mut terms = distinct(terms.to_vec());
    terms.truncate(MAX_QUANTITIES);
    let values = frame.values(session, &terms);
    let count = session.terms.linear(frame.rounds).parts.last().map(|part| part.0);
    let quantity = |(term, values): (Term, Vec<Option<Num>>)| {
        let is_fixed = frame.dependence(&session.terms, term) == Dependence::Fixed;
        let values =
            values.into_iter().map(|value| Some(value?.remainder(&Num::ZERO.plus(PRIME.into())).low_bits())).collect();
        Quantity {
            term,
            values,
            is_fixed,
            degree: if Some(term) != count {
                2
            } else if frame.counters.is_empty() {
                1
            } else {
                3
            },
        }
    };
    let mut quantities: Vec<Quantity> = terms.into_iter().zip(values).map(quantity).collect();
    quantities.order_by(|it| (!it.is_fixed, it.degree != 3, is_call(&session.terms, it.term) == it.is_fixed));
    quantities
}

/// Forms that are 0 in these visits.
fn relations(session: &mut Session, quantities: &[Quantity], rows: &[usize], multiplies: bool) -> Vec<Linear> {
    let column = |it: &Quantity| rows.iter().map(|row| it.values[*row]).collect::<Option<Vec<u64>>>();
    let known: Vec<(&Quantity, Vec<u64>)> = quantities.iter().filter_map(|it| Some((it, column(it)?))).collect();
    let distinct_rows = (0..rows.len()).map(|row| known.iter().map(|it| it.1[row]).collect::<Vec<u64>>());
    let room = distinct_rows.collect::<HashSet<_>>().len().saturating_sub(3).min(MAX_COLUMNS);
    let mut span = Span { basis: Vec::new(), products: Vec::new(), room };
    span.add(Vec::new(), vec![1; rows.len()]);
    let (mut forms, mut independent) = (Vec::new(), Vec::<usize>::new());
    for (at, (quantity, _)) in known.iter().enumerate() {
        let mut pending = vec![vec![at]];
        while let Some(factors) = pending.pop() {
            let values =
                (0..rows.len()).map(|row| factors.iter().fold(1, |product, it| multiply(product, known[*it].1[row])));
            match span.add(factors.clone(), values.collect()) {
                Some(combination) if !quantity.is_fixed => forms.extend(polynomial(session, &known, &combination)),
                Some(_) => {}
                None if span.basis.len() >= span.room => {}
                None if factors.len() == 1 => {
                    independent.extend((quantity.degree > 1).then_some(at));
                    pending.extend(
                        independent
                            .iter()
                            .rev()
                            .filter(|_| multiplies && quantity.degree > 1)
                            .map(|other| vec![at, *other]),
                    );
                }
                None if factors.len() < quantity.degree && factors[1] == at => {
                    pending.extend(independent.iter().rev().map(|other| vec![at, at, *other]));
                }
                None => {}
            }
        }
    }
    forms
}

fn polynomial(
    session: &mut Session,
    known: &[(&Quantity, Vec<u64>)],
    combination: &[(Vec<usize>, u64)],
) -> Option<Linear> {
    let fractions = combination.iter().map(|(_, coefficient)| fraction(*coefficient)).collect::<Option<Vec<_>>>()?;
    let common = fractions.iter().fold(Num::ONE, |common, (_, by)| (&common * by).quotient(&common.gcd(by)));
    let (terms, mut form) = (&mut session.terms, Linear::constant(Num::ZERO));
    for ((factors, _), (numerator, by)) in combination.iter().zip(fractions) {
        let one = terms.int(1);
        let product = factors.iter().fold(one, |product, at| terms.mul(product, known[*at].0.term));
        form = form.plus(&terms.linear(product).times(&(&numerator * &common.quotient(&by))));
    }
    (form.parts.len() <= MAX_SUMMANDS).then_some(form)
}

/// Independent columns, in echelon form.
struct Span {
    /// Each with the row of its first value, which is 1, and with how it is made from the `products`.
    basis: Vec<(usize, Vec<u64>, Vec<u64>)>,
    /// The factors of the columns that were added.
    products: Vec<Vec<usize>>,
    /// With more columns than this, any other would be a combination of them by chance.
    room: usize,
}

impl Span {
    /// Adds a column if there is room; or gives the products, this one last, of which a combination is 0.
    fn add(&mut self, factors: Vec<usize>, mut values: Vec<u64>) -> Option<Vec<(Vec<usize>, u64)>> {
        let mut recipe = [vec![0; self.products.len()], vec![1]].concat();
        for (row, column, its_recipe) in &self.basis {
            let times = PRIME - values[*row];
            if times != PRIME {
                add_multiple(&mut values, column, times);
                add_multiple(&mut recipe, its_recipe, times);
            }
        }
        let Some(row) = values.iter().position(|value| *value != 0) else {
            let products = self.products.iter().cloned().chain([factors]);
            return (self.basis.len() <= self.room).then(|| products.zip(recipe).filter(|part| part.1 != 0).collect());
        };
        if self.basis.len() < self.room {
            let scale = inverse(values[row]);
            values.iter_mut().chain(&mut recipe).for_each(|value| *value = multiply(*value, scale));
            self.basis.push((row, values, recipe));
            self.products.push(factors);
        }
        None
    }
}

fn add_multiple(target: &mut [u64], source: &[u64], times: u64) {
    let mut at = 0;
    while at < source.len() {
        (target[at], at) = ((target[at] + multiply(source[at], times)) % PRIME, at + 1);
    }
}

#[inline(always)]
fn multiply(a: u64, b: u64) -> u64 {
    let product = a as u128 * b as u128;
    ((product as u64 & PRIME) + (product >> 61) as u64) % PRIME
}

fn inverse(value: u64) -> u64 {
    (0..61)
        .rev()
        .fold(1, |power, bit| multiply(multiply(power, power), if (PRIME - 2) >> bit & 1 == 1 { value } else { 1 }))
}

/// The small numerator and positive denominator that have this remainder, by Euclid's algorithm.
fn fraction(remainder: u64) -> Option<(Num, Num)> {
    let (mut before, mut now) = ((i128::from(PRIME), 0), (i128::from(remainder), 1i128));
    while now.0 >= MAX_COEFFICIENT {
        let times = before.0 / now.0;
        (before, now) = (now, (before.0 - times * now.0, before.1 - times * now.1));
    }
    (now.1.abs() < MAX_COEFFICIENT).then(|| (Num::ZERO.plus(now.0 * now.1.signum()), Num::ZERO.plus(now.1.abs())))
}
