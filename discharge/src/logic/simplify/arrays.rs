//! Reads and writes whose indices can be compared without any fact.

use crate::logic::{Node, Term, Terms};

/// How many writes a read looks past.
const MAX_SKIPPED: usize = 256;

impl Terms {
    pub(super) fn element(&mut self, mut array: Term, index: Term) -> Term {
        for _ in 0..MAX_SKIPPED {
            match self.node(array) {
                Node::Everywhere(value) => return *value,
                Node::Store(_, written, value) if *written == index => return *value,
                Node::Store(before, written, _) if self.differ(*written, index) => array = *before,
                Node::Table(values) if let Some(at) = self.number(index) => {
                    let entry = at.to_u32().and_then(|at| values.get(at as usize)).unwrap_or(&values[0]);
                    return self.num(entry.into());
                }
                _ => break,
            }
        }
        self.atom(Node::Select(array, index))
    }

    pub(super) fn updated(&mut self, array: Term, index: Term, value: Term) -> Term {
        match *self.node(array) {
            _ if *self.node(value) == Node::Select(array, index) => array,
            Node::Store(before, written, _) if written == index => self.intern(Node::Store(before, index, value)),
            _ => self.intern(Node::Store(array, index, value)),
        }
    }

    /// Whether two different terms never have the same value.
    fn differ(&self, a: Term, b: Term) -> bool {
        let (a, b) = (self.linear(a), self.linear(b));
        if a.parts == b.parts { a.constant != b.constant } else { !self.range_of_sum(&a.minus(b)).may_be_zero() }
    }
}
