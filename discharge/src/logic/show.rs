//! Prints terms for people, in the notation of clauses.

use super::number::Num;
use super::{Node, Term, Terms};
use stipula_ir::{BigInt, IntTy};

/// Shared subterms make the printed form of a term exponentially long, so it ends after this many nodes.
const MAX_NODES: usize = 200;

/// Rust's precedence, the loosest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Level {
    Loose,
    Or,
    And,
    Compare,
    BitOr,
    BitXor,
    BitAnd,
    Sum,
    Product,
    Prefix,
    Tight,
}

impl Terms {
    /// The term in Rust-like notation, with its symbols' names.
    pub fn show(&self, term: Term) -> String {
        Printer { terms: self, nodes_left: MAX_NODES }.at(term, Level::Loose)
    }
}

struct Printer<'a> {
    terms: &'a Terms,
    nodes_left: usize,
}

impl Printer<'_> {
    fn at(&mut self, term: Term, least: Level) -> String {
        let Some(left) = self.nodes_left.checked_sub(1) else { return "..".to_owned() };
        self.nodes_left = left;
        let (text, level) = self.node(term);
        if level < least { format!("({text})") } else { text }
    }

    fn node(&mut self, term: Term) -> (String, Level) {
        use Level::*;
        match self.terms.node(term) {
            Node::Add(a, b) => self.infix(*a, "+", *b, Sum, Product),
            Node::Sub(a, b) => self.infix(*a, "-", *b, Sum, Product),
            Node::Mul(a, b) if self.terms.number(*a) == Some(&Num::MINUS_ONE) => {
                (format!("-{}", self.at(*b, Prefix)), Prefix)
            }
            Node::Mul(a, b) => self.infix(*a, "*", *b, Product, Prefix),
            Node::Div(a, b) => self.infix(*a, "/", *b, Product, Prefix),
            Node::Mod(a, b) => self.infix(*a, "%", *b, Product, Prefix),
            Node::BitAnd(a, b) => self.infix(*a, "&", *b, BitAnd, Prefix),
            Node::BitOr(a, b) => self.infix(*a, "|", *b, BitOr, BitXor),
            Node::BitXor(a, b) => self.infix(*a, "^", *b, BitXor, BitAnd),
            Node::Le(a, b) => self.comparison(*a, *b),
            Node::Eq(a, b) => self.compare(*a, "==", *b),
            Node::Not(a) => self.negation(*a),
            Node::And(parts) => (self.list(parts, " && ", And), And),
            Node::Or(parts) => (self.list(parts, " || ", Or), Or),
            Node::Ite(c, a, b) => {
                let (c, a, b) = (self.at(*c, Or), self.at(*a, Loose), self.at(*b, Loose));
                (format!("if {c} {{ {a} }} else {{ {b} }}"), Loose)
            }
            Node::Int(value) if let Some(named) = near_limit(value) => named,
            Node::Int(value) if self.terms.range(term).is_natural() => (value.to_string(), Tight),
            Node::Int(value) => (value.to_string(), Prefix),
            other => (self.tight(other), Tight),
        }
    }

    fn tight(&mut self, node: &Node) -> String {
        use Level::*;
        match node {
            Node::Bool(value) => value.to_string(),
            Node::Apply(symbol, args) if args.is_empty() => self.terms.name(*symbol).to_owned(),
            Node::Apply(symbol, args) => format!("{}({})", self.terms.name(*symbol), self.list(args, ", ", Loose)),
            Node::Pow2(a) => format!("(1 << {})", self.at(*a, Prefix)),
            Node::CountOnes(a, _) => format!("{}.count_ones()", self.at(*a, Tight)),
            Node::LeadingZeros(a, _) => format!("{}.leading_zeros()", self.at(*a, Tight)),
            Node::TrailingZeros(a, _) => format!("{}.trailing_zeros()", self.at(*a, Tight)),
            Node::IsPowerOfTwo(a) => format!("{}.is_power_of_two()", self.at(*a, Tight)),
            Node::Select(array, index) => format!("{}[{}]", self.at(*array, Tight), self.at(*index, Loose)),
            Node::Store(array, index, value) => {
                format!("{}[{} := {}]", self.at(*array, Tight), self.at(*index, Loose), self.at(*value, Loose))
            }
            Node::Everywhere(value) => format!("[{}; _]", self.at(*value, Loose)),
            Node::Table(values) => {
                let first: Vec<_> = values.iter().take(8).map(ToString::to_string).collect();
                format!("[{}{}]", first.join(", "), if values.len() > first.len() { ", .." } else { "" })
            }
            Node::Forall(bound, body) => {
                format!("forall(|{}| {})", self.list(bound, ", ", Loose), self.at(*body, Loose))
            }
            _ => unreachable!("an operator has its own precedence"),
        }
    }

    fn infix(&mut self, a: Term, operator: &str, b: Term, level: Level, right: Level) -> (String, Level) {
        (format!("{} {operator} {}", self.at(a, level), self.at(b, right)), level)
    }

    fn compare(&mut self, a: Term, operator: &str, b: Term) -> (String, Level) {
        (self.infix(a, operator, b, Level::BitOr, Level::BitOr).0, Level::Compare)
    }

    fn comparison(&mut self, a: Term, b: Term) -> (String, Level) {
        match self.terms.node(a) {
            Node::Add(a, step) if self.terms.number(*step).is_some_and(Num::is_one) => self.compare(*a, "<", b),
            Node::Int(_) => self.compare(b, ">=", a),
            _ => self.compare(a, "<=", b),
        }
    }

    fn negation(&mut self, term: Term) -> (String, Level) {
        match self.terms.node(term) {
            Node::Eq(a, b) => self.compare(*a, "!=", *b),
            _ => (format!("!{}", self.at(term, Level::Prefix)), Level::Prefix),
        }
    }

    fn list(&mut self, parts: &[Term], separator: &str, least: Level) -> String {
        let shown = parts.iter().take(self.nodes_left + 1);
        shown.map(|part| self.at(*part, least)).collect::<Vec<_>>().join(separator)
    }
}

/// A wide type's limit by its name, as in `u64::MAX - 1`.
fn near_limit(value: &BigInt) -> Option<(String, Level)> {
    let types = [32, 64, 128].into_iter().flat_map(|bits| [IntTy::new(false, bits), IntTy::new(true, bits)]);
    types.into_iter().find_map(|int| match u8::try_from(int.max_value() - value) {
        Ok(0) => Some((format!("{int}::MAX"), Level::Tight)),
        Ok(below) => Some((format!("{int}::MAX - {below}"), Level::Sum)),
        Err(_) => (int.signed && int.min_value() == *value).then(|| (format!("{int}::MIN"), Level::Tight)),
    })
}
