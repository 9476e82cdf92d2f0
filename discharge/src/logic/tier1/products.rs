//! Products of unknowns. A row stays true when it is multiplied by something that is not negative: `y < h` and `w >= 0`
//! give `y * w + w <= h * w`, in which each product is one more variable.

use super::Tier1;
use super::formula::Formula;
use super::rows::Reasons;
use crate::collections::HashMap;
use crate::logic::linear::Linear;
use crate::logic::number::Num;
use crate::logic::{Term, Terms};

/// A row with more variables is not multiplied.
const MAX_PARTS: usize = 4;
/// How many lemmas may lie between a product in the question and one that only lemmas mention.
const MAX_DISTANCE: u8 = 3;
/// A wider bound is a type's limit, and multiplying by the distance to it tells nothing.
const MAX_BOUND_BITS: u32 = 48;

#[derive(Default)]
pub struct Products {
    /// The product of two atoms.
    known: HashMap<(Term, Term), Option<Term>>,
    /// For a product that a lemma brought in: its place among the entered atoms, the multiplier, and its distance.
    derived: HashMap<Term, (usize, Term, u8)>,
}

impl Products {
    fn of(&mut self, terms: &mut Terms, a: Term, b: Term) -> Option<Term> {
        *self.known.get_or_insert_with((a, b), |_| terms.monomial([terms.factors_of(a), terms.factors_of(b)].concat()))
    }
}

impl Tier1 {
    /// Adds the lemmas on these products that the values falsify.
    pub(super) fn multiply_rows(&mut self, terms: &mut Terms, products: &[Term]) {
        for &product in products {
            let derived =
                self.products.derived.get(&product).filter(|(at, ..)| self.entered.get(*at) == Some(&product));
            let derived = derived.copied();
            let factors = terms.factors_of(product);
            for place in (0..factors.len()).filter(|&place| place == 0 || factors[place] != factors[place - 1]) {
                let mut others = factors.clone();
                let factor = others.remove(place);
                let multiplier = terms.monomial(others).expect("a part of a product is no larger");
                let distance = match derived {
                    None => 0,
                    Some((_, by, distance)) if by == multiplier => distance,
                    // With another multiplier it may only be related to products that are there already.
                    Some(_) => MAX_DISTANCE,
                };
                self.enter(terms, &[factor, multiplier]);
                self.multiply_by(terms, factor, multiplier, distance);
            }
        }
    }

    /// Multiplies the rows on a factor by the multiplier's distance from each of its bounds.
    fn multiply_by(&mut self, terms: &mut Terms, factor: Term, multiplier: Term, distance: u8) {
        let is_linear = |sum: &Linear| sum.parts.iter().all(|part| !terms.factors.contains_key(&part.0));
        let mut rows = Vec::new();
        self.rows.for_relations(factor, |sum, reasons| {
            if sum.parts.len() <= MAX_PARTS && is_linear(sum) {
                rows.push((sum.clone(), reasons));
            }
        });
        rows.extend(self.slacks(terms, factor).into_iter().map(|(slack, reasons)| (slack.negated(), reasons)));
        let slacks = self.slacks(terms, multiplier);
        for (row, row_reasons) in rows {
            let Some(scaled) = self.value_times(terms, &row, multiplier, distance) else { continue };
            for (slack, slack_reasons) in &slacks {
                let value = &(&scaled * &slack.parts[0].1) + &(&self.rows.evaluate(&row) * &slack.constant);
                if value.is_positive()
                    && let Some(lemma) = terms.expand(&row, slack)
                {
                    self.add_product_lemma(terms, lemma, row_reasons | slack_reasons, (multiplier, distance + 1));
                }
            }
        }
    }

    /// How far an atom is from each of its bounds, which is never negative.
    fn slacks(&self, terms: &Terms, atom: Term) -> Vec<(Linear, Reasons)> {
        let (range, always) = (self.rows.implied_range(atom), terms.range(atom));
        let ends = [(range.lo, &always.lo, Num::ONE), (range.hi, &always.hi, Num::MINUS_ONE)];
        let slack = |(end, always, sign): (Option<Num>, &Option<Num>, Num)| {
            let reasons = if end == *always { 0 } else { self.open };
            let end = end.filter(|end| end.bits() <= MAX_BOUND_BITS)?;
            Some((Linear::atom(atom).shifted(&-&end).times(&sign), reasons))
        };
        ends.into_iter().filter_map(slack).collect()
    }

    /// The value of `row * multiplier`, in which a product that is a variable has that variable's value.
    fn value_times(&mut self, terms: &mut Terms, row: &Linear, multiplier: Term, distance: u8) -> Option<Num> {
        let mut total = &row.constant * self.rows.value(multiplier);
        for (atom, coefficient) in &row.parts {
            let product = self.products.of(terms, *atom, multiplier)?;
            if self.has_entered(product) {
                total.add_product(coefficient, self.rows.value(product));
            } else if distance < MAX_DISTANCE {
                total.add_product(coefficient, &(self.rows.value(*atom) * self.rows.value(multiplier)));
            } else {
                return None;
            }
        }
        Some(total)
    }

    fn add_product_lemma(&mut self, terms: &mut Terms, lemma: Linear, reasons: Reasons, origin: (Term, u8)) {
        for (atom, _) in &lemma.parts {
            if !self.has_entered(*atom) {
                self.products.derived.insert(*atom, (self.entered.len(), origin.0, origin.1));
                self.enter(terms, &[*atom]);
            }
        }
        self.assume(&Formula::row(lemma), reasons, None);
        self.question.spend(8);
    }
}
