//! The normal form of integer terms: a constant plus multiples of atoms, the terms that are not sums.

use super::Term;
use super::number::Num;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Linear {
    /// In the order of the atoms, each at most once, and none with the coefficient 0.
    pub parts: Vec<(Term, Num)>,
    pub constant: Num,
}

impl Linear {
    pub fn constant(constant: Num) -> Linear {
        Linear { parts: Vec::new(), constant }
    }

    pub fn atom(atom: Term) -> Linear {
        Linear { parts: vec![(atom, Num::ONE)], constant: Num::ZERO }
    }

    pub fn as_constant(&self) -> Option<&Num> {
        self.parts.is_empty().then_some(&self.constant)
    }

    pub fn coefficient(&self, atom: Term) -> Option<&Num> {
        self.parts.iter().find(|part| part.0.0 == atom.0).map(|part| &part.1)
    }

    /// `self * mine + other * theirs`.
    pub fn combine(&self, mine: &Num, other: &Linear, theirs: &Num) -> Linear {
        let (mut left, mut right) = (self.parts.as_slice(), other.parts.as_slice());
        let mut parts = Vec::with_capacity(left.len() + right.len());
        loop {
            let (atom, coefficient);
            (atom, coefficient, left, right) = match (left, right) {
                ([a, left @ ..], [b, right @ ..]) if a.0.0 == b.0.0 => {
                    (a.0, &(&a.1 * mine) + &(&b.1 * theirs), left, right)
                }
                ([a, left @ ..], [b, ..]) if a.0.0 < b.0.0 => (a.0, &a.1 * mine, left, right),
                (_, [b, right @ ..]) => (b.0, &b.1 * theirs, left, right),
                ([a, left @ ..], []) => (a.0, &a.1 * mine, left, right),
                ([], []) => break,
            };
            if !coefficient.is_zero() {
                parts.push((atom, coefficient));
            }
        }
        Linear { parts, constant: &(&self.constant * mine) + &(&other.constant * theirs) }
    }

    pub fn plus(&self, other: &Linear) -> Linear {
        self.combine(&Num::ONE, other, &Num::ONE)
    }

    pub fn minus(&self, other: &Linear) -> Linear {
        self.combine(&Num::ONE, other, &Num::MINUS_ONE)
    }

    pub fn times(&self, factor: &Num) -> Linear {
        self.combine(factor, &Linear::constant(Num::ZERO), &Num::ZERO)
    }

    pub fn negated(&self) -> Linear {
        self.times(&Num::MINUS_ONE)
    }

    pub fn shifted(mut self, step: &Num) -> Linear {
        self.constant = &self.constant + step;
        self
    }

    /// The form that is at most 0 exactly when this one is not.
    pub fn opposite(&self) -> Linear {
        self.negated().shifted(&Num::ONE)
    }

    /// The greatest common divisor of the coefficients; 0 if there are none.
    pub fn content(&self) -> Num {
        let mut common = Num::ZERO;
        for (_, coefficient) in &self.parts {
            if coefficient.is_unit() {
                return Num::ONE;
            }
            common = common.gcd(coefficient);
        }
        common
    }

    /// Divides by a positive divisor of every coefficient, and rounds the constant up.
    pub fn divided(mut self, divisor: &Num) -> Linear {
        for (_, coefficient) in &mut self.parts {
            *coefficient = coefficient.quotient(divisor);
        }
        self.constant = self.constant.quotient_up(divisor);
        self
    }

    /// The form with the least coefficients that is at most 0 for the same integers.
    pub fn tightened(self) -> Linear {
        let content = self.content();
        if content.is_zero() || content.is_one() { self } else { self.divided(&content) }
    }

    /// The parts that pass a test, and the others with the constant.
    pub fn partition(&self, test: impl Fn(Term, &Num) -> bool) -> (Linear, Linear) {
        let (passed, others) = self.parts.iter().cloned().partition(|(atom, coefficient)| test(*atom, coefficient));
        (Linear { parts: passed, constant: Num::ZERO }, Linear { parts: others, constant: self.constant.clone() })
    }
}
