//! Prints terms for people, in the notation of clauses.

use super::number::Num;
use super::{Node, Symbol, Term, Terms};
use crate::collections::{HashMap, Map, Set, Sorting};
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

/// How the applications of a function are written, whose arguments are no integers to the reader.
pub struct Notation {
    /// With `$0` and `$1` for the arguments.
    pub template: String,
    /// Writes a number among them.
    pub constant: fn(&Num) -> String,
}

/// Names that differ from a symbol's own.
pub type Names = HashMap<Symbol, String>;

impl Terms {
    /// The term in Rust-like notation, with its symbols' names.
    pub fn show(&self, term: Term) -> String {
        self.show_with(term, &Names::default())
    }

    pub fn show_with(&self, term: Term, names: &Names) -> String {
        let size_bits = self.subterms(&[term]).into_iter().find_map(|part| self.sizes.get(&part).copied());
        Printer { terms: self, names, constant: None, size_bits, nodes_left: MAX_NODES }.at(term, Level::Loose)
    }

    /// Tells apart the unknowns in some terms that share a name. The latest value of `x` keeps it, and earlier ones are
    /// `x#1`, `x#2` and so on. A quantifier's variable gets primes.
    pub fn distinct_names(&self, roots: &[Term]) -> Names {
        let mut namesakes: Map<&str, Set<Symbol>> = Map::new();
        for part in self.subterms(roots) {
            if let Node::Apply(symbol, args) = self.node(part)
                && args.is_empty()
            {
                namesakes.get_or_default(self.name(*symbol)).insert(*symbol);
            }
        }
        let mut names = Names::default();
        for (name, symbols) in namesakes {
            let (variables, mut values): (Vec<Symbol>, Vec<Symbol>) =
                symbols.iter().partition(|it| self.is_timeless(**it));
            let taken = usize::from(values.pop().is_some());
            names.extend(values.into_iter().enumerate().map(|(nth, it)| (it, format!("{name}#{}", nth + 1))));
            names.extend(
                variables.into_iter().enumerate().map(|(nth, it)| (it, name.to_owned() + &"'".repeat(nth + taken))),
            );
        }
        names
    }
}

struct Printer<'a> {
    terms: &'a Terms,
    names: &'a Names,
    /// Inside a [`Notation`].
    constant: Option<fn(&Num) -> String>,
    /// The width of a `usize`, if the term is about one.
    size_bits: Option<u32>,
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
            Node::Int(value) if let Some(constant) = self.constant => (constant(&value.into()), Tight),
            Node::Ite(c, a, b) => {
                let (c, a, b) = (self.with(None, |this| this.at(*c, Or)), self.at(*a, Loose), self.at(*b, Loose));
                (format!("if {c} {{ {a} }} else {{ {b} }}"), Loose)
            }
            _ => self.with(None, |this| this.plain_node(term)),
        }
    }

    fn with<T>(&mut self, constant: Option<fn(&Num) -> String>, print: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.constant, constant);
        let printed = print(self);
        self.constant = outer;
        printed
    }

    fn plain_node(&mut self, term: Term) -> (String, Level) {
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
            Node::Int(value) if let Some(named) = near_limit(value, self.size_bits) => named,
            Node::Int(value) if self.terms.range(term).is_natural() => (value.to_string(), Tight),
            Node::Int(value) => (value.to_string(), Prefix),
            other => (self.tight(other), Tight),
        }
    }

    fn tight(&mut self, node: &Node) -> String {
        use Level::*;
        match node {
            Node::Bool(value) => value.to_string(),
            Node::Apply(symbol, args) if args.is_empty() => {
                self.names.get(symbol).map_or(self.terms.name(*symbol), |it| it).to_owned()
            }
            Node::Apply(symbol, args) if let Some(notation) = self.terms.notations.get(symbol) => {
                let args: Vec<String> =
                    args.iter().map(|arg| self.with(Some(notation.constant), |this| this.at(*arg, Tight))).collect();
                args.iter()
                    .enumerate()
                    .fold(notation.template.clone(), |text, (nth, arg)| text.replace(&format!("${nth}"), arg))
            }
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
            Node::Forall(bound, body) => self.quantifier(bound, *body, true),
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
            Node::Forall(bound, body) => (self.quantifier(bound, *body, false), Level::Tight),
            _ => (format!("!{}", self.at(term, Level::Prefix)), Level::Prefix),
        }
    }

    /// `forall(|k| bounds ==> rest)`, or the `exists` that says that this is false.
    fn quantifier(&mut self, bound: &[Term], body: Term, holds: bool) -> String {
        let (mut premises, mut rest) = (Vec::new(), Vec::new());
        let mut cases = self.terms.disjuncts(body);
        cases.order();
        let last = cases.iter().rposition(|case| !self.is_bound(case.0, bound)).unwrap_or(cases.len() - 1);
        for (at, &(case, is_positive)) in cases.iter().enumerate() {
            let is_premise = !holds || at != last && self.is_bound(case, bound);
            let (list, text) =
                (if is_premise { &mut premises } else { &mut rest }, self.literal(case, is_positive != is_premise));
            list.extend((!list.contains(&text)).then_some(text));
        }
        let (bound, premises, rest) = (self.list(bound, ", ", Level::Loose), premises.join(" && "), rest.join(" || "));
        match holds {
            false => format!("exists(|{bound}| {premises})"),
            true if premises.is_empty() => format!("forall(|{bound}| {rest})"),
            true => format!("forall(|{bound}| {premises} ==> {rest})"),
        }
    }

    /// Whether it compares a quantifier's variable itself.
    fn is_bound(&self, case: Term, bound: &[Term]) -> bool {
        let is_order = matches!(self.terms.node(case), Node::Le(..));
        is_order && bound.iter().any(|variable| self.terms.difference(case).coefficient(*variable).is_some())
    }

    fn literal(&mut self, atom: Term, holds: bool) -> String {
        match *self.terms.node(atom) {
            _ if holds => self.at(atom, Level::And),
            Node::Le(a, b) => match self.terms.node(a) {
                Node::Add(a, step) if self.terms.number(*step).is_some_and(Num::is_one) => self.compare(b, "<=", *a).0,
                _ if self.terms.number(b).is_some() => self.compare(a, ">", b).0,
                _ => self.compare(b, "<", a).0,
            },
            _ => self.negation(atom).0,
        }
    }

    fn list(&mut self, parts: &[Term], separator: &str, least: Level) -> String {
        let shown = parts.iter().take(self.nodes_left + 1);
        shown.map(|part| self.at(*part, least)).collect::<Vec<_>>().join(separator)
    }
}

/// A wide type's limit by its name, as in `u64::MAX - 1`.
fn near_limit(value: &BigInt, size_bits: Option<u32>) -> Option<(String, Level)> {
    let widths = size_bits.map(|bits| (bits, true)).into_iter().chain([32, 64, 128].map(|bits| (bits, false)));
    let mut types =
        widths.flat_map(|(bits, pointer_sized)| [false, true].map(|signed| IntTy { signed, bits, pointer_sized }));
    types.find_map(|int| match u8::try_from(int.max_value() - value) {
        Ok(0) => Some((format!("{int}::MAX"), Level::Tight)),
        Ok(below) => Some((format!("{int}::MAX - {below}"), Level::Sum)),
        Err(_) => (int.signed && int.min_value() == *value).then(|| (format!("{int}::MIN"), Level::Tight)),
    })
}
