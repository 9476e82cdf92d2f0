//! Writes questions in SMT-LIB. The text depends only on the terms: names are numbered in the order of first use.

mod bitvectors;
mod integers;
mod slice;

pub use bitvectors::encode as in_bitvectors;
pub use integers::encode as in_integers;
pub use slice::Slicer;

use std::fmt::Write;

/// A longer expression gets a name, so that shared terms are written once and nesting stays shallow.
const MAX_INLINE: usize = 72;

/// Declarations and assertions, with an expression for each term whose value is wanted.
#[derive(Default)]
pub struct Encoding {
    pub text: String,
    pub wanted: Vec<String>,
    pub has_quantifiers: bool,
    /// Whether some operator on bits is known only through lemmas.
    pub has_opaque_bits: bool,
    names: usize,
}

impl Encoding {
    fn fresh(&mut self, prefix: char) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn line(&mut self, line: std::fmt::Arguments) {
        writeln!(self.text, "{line}").expect("a string takes any text");
    }

    fn assert(&mut self, formula: &str) {
        self.line(format_args!("(assert {formula})"));
    }

    fn declare(&mut self, prefix: char, params: &[String], sort: &str) -> String {
        let name = self.fresh(prefix);
        self.line(format_args!("(declare-fun {name} ({}) {sort})", params.join(" ")));
        name
    }

    fn abbreviate(&mut self, expression: String, sort: &str) -> String {
        if expression.len() <= MAX_INLINE {
            return expression;
        }
        let name = self.fresh('t');
        self.line(format_args!("(define-fun {name} () {sort} {expression})"));
        name
    }

    /// Asks for the value of a constant, since that of an expression can come back unevaluated.
    fn want(&mut self, expression: &str, sort: &str) {
        let name = self.declare('w', &[], sort);
        self.assert(&format!("(= {name} {expression})"));
        self.wanted.push(name);
    }
}

fn apply(function: &str, arguments: &[String]) -> String {
    if arguments.is_empty() { function.to_owned() } else { format!("({function} {})", arguments.join(" ")) }
}
