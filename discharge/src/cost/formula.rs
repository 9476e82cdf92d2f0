//! Sums of products of sizes and their logarithms. No part is ever negative, so each operation keeps upper bounds.

use crate::collections::{Map, Sorting};
use std::fmt;
use stipula_ir::{BigInt, Factor};

/// An integer among a function's arguments: the argument's index, then that of each part on the way to it.
pub type Route = Vec<usize>;

/// A sum of multiples of such integers, or 0 if that is more.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    pub text: String,
    pub parts: Vec<(Route, BigInt)>,
}

/// Each product, with its factors in order, and its coefficient. A logarithm is a number of binary digits.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Formula(pub(super) Map<Vec<Factor<Size>>, BigInt>);

impl Formula {
    pub(super) fn constant(value: impl Into<BigInt>) -> Formula {
        Formula::product(Vec::new(), value.into())
    }

    pub(super) fn size(size: Size) -> Formula {
        Formula::product(vec![Factor { is_log: false, size }], 1.into())
    }

    pub(super) fn product(mut factors: Vec<Factor<Size>>, coefficient: BigInt) -> Formula {
        factors.order();
        Formula((coefficient > BigInt::ZERO).then_some((factors, coefficient)).into_iter().collect())
    }

    pub(super) fn plus(mut self, other: Formula) -> Formula {
        other.0.into_iter().for_each(|(factors, coefficient)| *self.0.get_or_default(factors) += coefficient);
        self
    }

    pub(super) fn times(&self, other: &Formula) -> Formula {
        let pairs = self.0.iter().flat_map(|a| other.0.iter().map(move |b| (a, b)));
        pairs
            .map(|(a, b)| Formula::product([&a.0[..], b.0].concat(), a.1 * b.1))
            .fold(Formula::default(), Formula::plus)
    }

    /// A sum or a product has no more digits than its parts together.
    pub(super) fn log(&self) -> Formula {
        let each = self.0.iter().flat_map(|(factors, coefficient)| {
            let logs = factors.iter().map(|it| Formula::product(vec![Factor { is_log: true, ..it.clone() }], 1.into()));
            let is_plain = !factors.is_empty() && *coefficient == BigInt::from(1);
            logs.chain((!is_plain).then(|| Formula::constant(coefficient.bits())))
        });
        each.fold(Formula::default(), Formula::plus)
    }

    /// Orders formulas by how fast they grow, roughly.
    pub(super) fn growth(&self) -> ((usize, usize), BigInt) {
        (self.0.keys().map(|factors| degree(factors)).max().unwrap_or_default(), self.0.values().sum())
    }

    pub(super) fn sizes(&self) -> impl Iterator<Item = &Size> {
        self.0.keys().flatten().map(|factor| &factor.size)
    }
}

fn degree(factors: &[Factor<Size>]) -> (usize, usize) {
    (factors.iter().filter(|factor| !factor.is_log).count(), factors.len())
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let factor = |Factor { is_log, size }: &Factor<Size>| match is_log {
            true => format!("log({})", size.text),
            false if size.text.contains([' ', '-']) => format!("({})", size.text),
            false => size.text.clone(),
        };
        let mut products: Vec<_> = self.0.iter().collect();
        products.order_by(|(factors, _)| std::cmp::Reverse(degree(factors)));
        let each = products.into_iter().map(|(factors, coefficient)| {
            let number = (factors.is_empty() || *coefficient != BigInt::from(1)).then(|| coefficient.to_string());
            number.into_iter().chain(factors.iter().map(factor)).collect::<Vec<_>>().join(" * ")
        });
        f.write_str(&each.reduce(|sum, next| format!("{sum} + {next}")).unwrap_or_else(|| "0".into()))
    }
}
