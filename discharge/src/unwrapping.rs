//! Takes the remainder out of casts and wrapping operations that are shown never to wrap. This is trusted.
//!
//! `n as i64` is a remainder by a power of two, in which no guess would see `n`. Each term is replaced by one that is
//! equal to it at the only point where it is used.

use crate::logic::{Node, Num, Term};
use crate::session::Session;
use crate::symbolic::Path;

/// The narrowest type has this many bits.
const MIN_BITS: u32 = 8;
/// How many remainders of one term are tried.
const MAX_TRIED: usize = 8;

impl Session<'_> {
    /// Restates the values that each loop's variables have on entry, and after a round.
    pub fn unwrap_loops(&mut self) {
        for index in 0..self.run.loops.len() {
            let (entry, back) = (self.run.loops[index].entry, self.run.loops[index].back);
            let mut variables = self.run.loops[index].variables.clone();
            for variable in &mut variables {
                variable.entry = self.unwrapped(entry, variable.entry);
                variable.back = back.map_or(variable.back, |path| self.unwrapped(path, variable.back));
            }
            self.run.loops[index].variables = variables;
        }
    }

    /// A term that has the same value at this point.
    pub fn unwrapped(&mut self, path: Path, mut term: Term) -> Term {
        let mut kept = Vec::new();
        for _ in 0..MAX_TRIED {
            let terms = &self.terms;
            let wrap = |part: Term| match *terms.node(part) {
                Node::Mod(value, modulus) if terms.number(modulus).and_then(Num::log2) >= Some(MIN_BITS) => {
                    (!kept.contains(&part)).then_some((part, value, modulus))
                }
                _ => None,
            };
            let parts = terms.subterms_where(&[term], |part| !matches!(terms.node(part), Node::Forall(..)));
            let Some((remainder, value, modulus)) = parts.into_iter().find_map(wrap) else { break };
            // A constant that is subtracted stands in a remainder as one that is added.
            let plain = [value, self.terms.sub(value, modulus)].into_iter().find(|plain| {
                let is_same = self.terms.eq(remainder, *plain);
                self.follows_at(path, is_same)
            });
            match plain {
                Some(plain) => term = self.terms.substitute(term, &[(remainder, plain)]),
                None => kept.push(remainder),
            }
        }
        term
    }
}
