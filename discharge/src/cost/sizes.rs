//! Bounds a number, at some point of a run, by the function's arguments.

use super::Counter;
use super::formula::{Formula, Route, Size};
use crate::collections::Map;
use crate::infer::{Effort, Need};
use crate::logic::{Linear, Node, Num, Sort, Term};
use crate::projection::Inequalities;
use crate::session::Session;
use crate::symbolic::{Kind, Path, Val};
use stipula_ir::Factor;

/// A number with more bits is taken to come from the width of a type, and so to be no bound.
const CONSTANT_BITS: u32 = 30;
/// A size is of the order of another if it is at most this many times that, and such a constant.
const MOST_MULTIPLE: u32 = 1024;
/// So many of the arguments' integers are tried as bounds.
const MOST_GUESSED: usize = 8;

pub fn inputs(session: &Session) -> Map<Term, Route> {
    let mut pending: Vec<(Route, &Val)> =
        session.run.inputs.iter().enumerate().map(|(at, it)| (vec![at], it)).collect();
    let mut found = Map::new();
    while let Some((route, value)) = pending.pop() {
        let part = |(at, part)| ([&route[..], &[at]].concat(), part);
        match value {
            Val::Int(term)
                if matches!(session.terms.node(*term), Node::Apply(..)) && session.terms.sort(*term) == Sort::Int =>
            {
                found.insert(*term, route);
            }
            Val::Parts(Kind::Sequence, parts) => pending.push(part((1, &parts[1]))),
            Val::Parts(Kind::Record | Kind::Enum | Kind::Frozen, parts) => {
                pending.extend(parts.iter().enumerate().map(part))
            }
            _ => {}
        }
    }
    found
}

impl Counter<'_> {
    pub(super) fn holds(&mut self, path: Path, left: Term, right: Term) -> bool {
        let claim = self.session.terms.le(left, right);
        self.session.follows_at(path, claim)
    }

    /// Looks for loop invariants from which these would follow.
    pub(super) fn infer(&mut self, needs: &[Need]) {
        for effort in [Effort::Quick, Effort::Deep] {
            self.inference.advance(&mut self.session, needs, effort);
        }
    }

    /// At least the number, and at least 0.
    pub(super) fn upper(&mut self, number: Term, path: Path) -> Option<Formula> {
        self.formula(&self.session.terms.linear(number).clone()).or_else(|| self.guessed(number, path)).or_else(|| {
            let inputs: Vec<Term> = self.inputs.keys().copied().take(MOST_GUESSED).collect();
            let needs: Vec<Need> =
                inputs.into_iter().map(|input| Need { path, claim: self.session.terms.le(number, input) }).collect();
            self.infer(&needs);
            self.guessed(number, path)
        })
    }

    /// At least the binary digits of the number.
    pub(super) fn upper_log(&mut self, number: Term, path: Path) -> Option<Formula> {
        let widest = self.session.terms.range(number).hi.as_ref().map(|hi| Formula::constant(hi.bits()));
        self.upper(number, path).map(|upper| upper.log()).or(widest)
    }

    fn guessed(&mut self, number: Term, path: Path) -> Option<Formula> {
        if let Some(most) = self.session.bounds_at(path, number).hi.filter(|most| most.bits() <= CONSTANT_BITS) {
            return Some(Formula::constant(most.to_big()));
        }
        let (facts, terms) = (self.session.facts(path), &mut self.session.terms);
        let (form, inputs) = (terms.linear(number).clone(), &self.inputs);
        let projected = Inequalities::among(terms, &facts)
            .project(terms, &form, &mut |terms, atom| terms.factors_of(atom).iter().all(|it| inputs.contains_key(it)));
        let singles = inputs.keys().take(MOST_GUESSED).map(|input| (Linear::atom(*input), Num::ONE));
        let guesses: Vec<_> = projected.into_iter().map(|bound| (bound.form, bound.scale)).chain(singles).collect();
        let proven = guesses.into_iter().filter_map(|(guess, scale)| {
            let formula = self.formula(&guess).filter(|_| scale.is_positive())?;
            let claim = self.session.terms.at_most_zero(form.times(&scale).minus(&guess));
            self.session.follows_at(path, claim).then_some(formula)
        });
        proven.min_by_key(Formula::growth)
    }

    /// At least a form and at least 0, by the form's structure alone.
    fn formula(&mut self, form: &Linear) -> Option<Formula> {
        (form.constant.is_negative() || form.constant.bits() <= CONSTANT_BITS).then_some(())?;
        let (inputs, rest) = form.partition(|atom, _| self.inputs.contains_key(&atom));
        let mut formula = Formula::constant(rest.constant.to_big());
        let is_natural = |this: &Self, atom: &Term| this.session.terms.range(*atom).is_natural();
        let is_difference = inputs.parts.iter().any(|(_, factor)| factor.is_positive())
            && inputs.parts.iter().any(|(_, factor)| factor.is_negative());
        let mut parts = rest.parts;
        if is_difference || !inputs.parts.iter().all(|(atom, _)| is_natural(self, atom)) {
            formula = formula.plus(Formula::size(self.size(inputs)));
        } else {
            parts.extend(inputs.parts);
        }
        for (atom, coefficient) in parts {
            let factors = self.session.terms.factors_of(atom).to_vec();
            if !(coefficient.is_negative() && is_natural(self, &atom)) {
                factors.iter().all(|it| self.inputs.contains_key(it) && is_natural(self, it)).then_some(())?;
                let factors = factors.into_iter().map(|it| Factor { is_log: false, size: self.size(Linear::atom(it)) });
                formula = formula.plus(Formula::product(factors.collect(), coefficient.to_big()));
            }
        }
        Some(formula)
    }

    /// The form has only inputs in it.
    pub(super) fn size(&mut self, form: Linear) -> Size {
        let parts = form.parts.iter().map(|(input, factor)| (self.inputs[input].clone(), factor.to_big())).collect();
        let sum = self.session.terms.sum(form);
        Size { text: self.session.terms.show(sum), parts }
    }

    /// What a size of some function is for these arguments, before it is raised to 0.
    pub(super) fn value(&mut self, size: &Size, args: &[Val]) -> Option<Term> {
        let mut sum = Linear::constant(Num::ZERO);
        for (route, factor) in &size.parts {
            let leaf = route[1..].iter().try_fold(args.get(route[0])?, |value, at| value.parts().get(*at))?;
            let Val::Int(leaf) = leaf else { return None };
            sum = sum.plus(&self.session.terms.linear(*leaf).times(&factor.clone().into()));
        }
        Some(self.session.terms.sum(sum))
    }

    pub(super) fn own_value(&mut self, size: &Size) -> Option<Term> {
        self.value(size, &self.session.run.inputs.clone())
    }

    /// At least a callee's formula, for these arguments.
    pub(super) fn substituted(&mut self, formula: &Formula, args: &[Val], path: Path) -> Option<Formula> {
        let mut sum = Formula::default();
        for (factors, coefficient) in &formula.0 {
            let mut product = Formula::constant(coefficient.clone());
            for Factor { is_log, size } in factors {
                let value = self.value(size, args)?;
                product = product.times(&if *is_log { self.upper_log(value, path) } else { self.upper(value, path) }?);
                (product.0.len() <= super::MOST_PRODUCTS).then_some(())?;
            }
            sum = sum.plus(product);
        }
        Some(sum)
    }

    /// The products of a formula that are of the order of none that is claimed.
    pub(super) fn excess(&mut self, formula: &Formula, claimed: &[Vec<Factor<Term>>]) -> Option<Formula> {
        let (mut excess, zero) = (formula.clone(), self.session.terms.int(0));
        excess.0.retain(|factors, _| {
            let own = factors.iter().map(|it| Some(Factor { is_log: it.is_log, size: self.own_value(&it.size)? }));
            let Some(mut own) = own.collect::<Option<Vec<_>>>() else { return true };
            own.retain(|factor| !self.is_of_order(factor.size, zero));
            !claimed.iter().any(|claim| self.is_matched(&own, claim))
        });
        Some(excess).filter(|excess| !excess.0.is_empty())
    }

    /// Whether each factor is of the order of one that is claimed, or of the product of two, and none serves twice.
    fn is_matched(&mut self, own: &[Factor<Term>], claim: &[Factor<Term>]) -> bool {
        let Some((first, others)) = own.split_first() else { return true };
        let mut pairs = (0..claim.len()).flat_map(|a| (a..claim.len()).map(move |b| (a, b)));
        own.len() <= claim.len()
            && pairs.any(|(a, b)| {
                let size = if a == b { claim[a].size } else { self.session.terms.mul(claim[a].size, claim[b].size) };
                let rest: Vec<_> = (0..claim.len()).filter(|at| ![a, b].contains(at)).map(|at| claim[at]).collect();
                (first.is_log || !claim[a].is_log && !claim[b].is_log)
                    && self.is_of_order(first.size, size)
                    && self.is_matched(others, &rest)
            })
    }

    fn is_of_order(&mut self, size: Term, other: Term) -> bool {
        let terms = &mut self.session.terms;
        let (slack, multiple) = (terms.num(Num::pow2(CONSTANT_BITS)), terms.int(MOST_MULTIPLE));
        let scaled = terms.mul(multiple, other);
        let limit = terms.add(scaled, slack);
        let ways = [terms.le(size, slack), terms.le(size, limit)];
        let claim = terms.or(ways);
        self.session.follows_at(self.session.run.start, claim)
    }
}
