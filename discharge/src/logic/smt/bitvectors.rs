//! The encoding in bit-vectors. Each integer is signed, and wide enough for its whole range, so nothing ever wraps.
//!
//! A fact that does not fit, such as a quantifier or one on an unbounded integer, is left out.

use super::{Encoding, apply};
use crate::collections::HashMap;
use crate::logic::number::Num;
use crate::logic::range::Range;
use crate::logic::rewrite::Head;
use crate::logic::{Node, Sort, Term, Terms};

const MAX_WIDTH: u32 = 272;
/// The width of an index or an argument.
const ARGUMENT_WIDTH: u32 = 136;
/// Of a longer table the solver learns only the range.
const MAX_TABLE: usize = 256;

/// Gives bounds that the facts imply for a term that has none by its structure.
pub type Bounds<'a> = &'a mut dyn FnMut(&mut Terms, Term) -> Range;

/// `None` unless all that is `needed` or `wanted` fits.
pub fn encode(terms: &mut Terms, facts: &[Term], needed: &[Term], wanted: &[Term], bounds: Bounds) -> Option<Encoding> {
    let (written, ranges, functions) = Default::default();
    let mut encoder = Encoder { terms, bounds, out: Encoding::default(), written, ranges, functions };
    for &formula in needed {
        let formula = encoder.term(formula)?;
        encoder.out.assert(&formula.text);
    }
    for &term in wanted {
        let value = encoder.term(term)?;
        encoder.out.want(&value.text, &sort(value.width));
    }
    for &fact in facts {
        if let Some(fact) = encoder.term(fact) {
            encoder.out.assert(&fact.text);
        }
    }
    Some(encoder.out)
}

/// A boolean has the width 0.
#[derive(Clone)]
struct Value {
    text: String,
    width: u32,
}

impl Value {
    /// Keeps the value if it fits, and the value modulo `2^width` in any case.
    fn at(&self, width: u32) -> String {
        match self.width {
            own if own == width => self.text.clone(),
            own if own < width => format!("((_ sign_extend {}) {})", width - own, self.text),
            _ => format!("((_ extract {} 0) {})", width - 1, self.text),
        }
    }
}

struct Encoder<'a> {
    terms: &'a mut Terms,
    bounds: Bounds<'a>,
    out: Encoding,
    written: HashMap<Term, Option<Value>>,
    /// The ranges of atoms, which may be narrower than their structure tells.
    ranges: HashMap<Term, Range>,
    functions: HashMap<Head, String>,
}

impl Encoder<'_> {
    fn term(&mut self, root: Term) -> Option<Value> {
        let mut stack = vec![root];
        while let Some(&term) = stack.last() {
            if self.written.contains_key(&term) {
                stack.pop();
                continue;
            }
            let unfolded = self.terms.unfold(term);
            let operands = unfolded.map_or_else(|| self.scalar_operands(term), |element| vec![element]);
            let waiting = stack.len();
            stack.extend(operands.iter().rev().filter(|operand| !self.written.contains_key(operand)));
            if stack.len() == waiting {
                let values: Option<Vec<_>> = operands.iter().map(|operand| self.written[operand].clone()).collect();
                let value = match unfolded {
                    Some(element) => self.alias(term, element),
                    None => values.and_then(|values| self.value(term, &values)),
                };
                self.written.insert(term, value);
            }
        }
        self.written[&root].clone()
    }

    fn scalar_operands(&self, term: Term) -> Vec<Term> {
        match self.terms.node(term) {
            Node::Forall(..) => Vec::new(),
            _ if matches!(self.terms.sort(term), Sort::Array(_)) => Vec::new(),
            _ => self.terms.arguments(term).1,
        }
    }

    fn alias(&mut self, term: Term, same: Term) -> Option<Value> {
        self.ranges.insert(term, self.range(same));
        self.written[&same].clone()
    }

    fn atom_range(&self, atom: Term) -> Range {
        self.ranges.get(&atom).unwrap_or(self.terms.range(atom)).clone()
    }

    fn range(&self, term: Term) -> Range {
        Terms::known_sum(self.terms.linear(term), &|atom| self.atom_range(atom))
    }

    fn width(&mut self, term: Term) -> Option<u32> {
        let node = self.terms.node(term);
        if self.terms.linear(term).coefficient(term).is_some() {
            let mut range = self.terms.range_of_node(node, &|atom| self.atom_range(atom));
            if matches!(node, Node::Pow2(_))
                || (matches!(node, Node::Apply(..) | Node::Select(..)) && range.bits().is_none())
            {
                range = range.meet(&(self.bounds)(self.terms, term));
            }
            self.ranges.insert(term, range);
        }
        self.range(term).bits().map(|bits| bits + 1).filter(|&width| width <= MAX_WIDTH)
    }

    fn value(&mut self, term: Term, operands: &[Value]) -> Option<Value> {
        let (text, width) = match self.terms.sort(term) {
            Sort::Array(_) => return None,
            Sort::Bool => (self.boolean(term, operands)?, 0),
            Sort::Int => {
                let width = self.width(term)?;
                (self.integer(term, operands, width)?, width)
            }
        };
        Some(Value { text: self.out.abbreviate(text, &sort(width)), width })
    }

    fn boolean(&mut self, term: Term, operands: &[Value]) -> Option<String> {
        let width = widest(operands);
        let texts: Vec<_> = operands.iter().map(|operand| operand.at(width)).collect();
        Some(match self.terms.node(term) {
            Node::Bool(value) => value.to_string(),
            Node::Le(..) => apply("bvsle", &texts),
            Node::Eq(..) => apply("=", &texts),
            Node::Not(_) => apply("not", &texts),
            Node::And(_) => apply("and", &texts),
            Node::Or(_) => apply("or", &texts),
            Node::IsPowerOfTwo(_) => {
                let (a, zero, one) = (&texts[0], literal(&Num::ZERO, width), literal(&Num::ONE, width));
                format!("(and (bvsgt {a} {zero}) (= (bvand {a} (bvsub {a} {one})) {zero}))")
            }
            Node::Apply(..) => self.unknown(term, operands, 0)?.text,
            _ => return None,
        })
    }

    fn integer(&mut self, term: Term, operands: &[Value], width: u32) -> Option<String> {
        // The low bits of these results depend only on the low bits of their operands.
        let modular = |function| apply(function, &operands.iter().map(|operand| operand.at(width)).collect::<Vec<_>>());
        Some(match *self.terms.node(term) {
            Node::Int(ref value) => literal(&value.into(), width),
            Node::Add(..) => modular("bvadd"),
            Node::Sub(..) => modular("bvsub"),
            Node::Mul(a, b) => match (self.exponent(a), self.exponent(b)) {
                (_, Some(exponent)) => shift("bvshl", &operands[0], &exponent, width),
                (Some(exponent), _) => shift("bvshl", &operands[1], &exponent, width),
                _ => modular("bvmul"),
            },
            Node::BitAnd(..) => modular("bvand"),
            Node::BitOr(..) => modular("bvor"),
            Node::BitXor(..) => modular("bvxor"),
            Node::Ite(..) => format!("(ite {} {} {})", operands[0].text, operands[1].at(width), operands[2].at(width)),
            Node::Pow2(_) => shift("bvshl", &constant(&Num::ONE), &operands[0], width),
            Node::Div(_, b) if let Some(exponent) = self.exponent(b) => shift("bvashr", &operands[0], &exponent, width),
            Node::Mod(_, b) if self.exponent(b).is_some() => {
                format!(
                    "(bvand {} (bvsub {} {}))",
                    operands[0].at(width),
                    operands[1].at(width),
                    literal(&Num::ONE, width)
                )
            }
            Node::Div(a, b) | Node::Mod(a, b) => {
                let is_natural = self.range(a).is_natural() && self.range(b).is_natural();
                division(matches!(self.terms.node(term), Node::Div(..)), operands, is_natural).at(width)
            }
            Node::CountOnes(_, bits) | Node::LeadingZeros(_, bits) | Node::TrailingZeros(_, bits) => {
                count(self.terms.node(term), &operands[0], bits, width)
            }
            Node::Apply(..) | Node::Select(..) => self.bounded_unknown(term, operands)?.at(width),
            _ => return None,
        })
    }

    /// The exponent of a term that is a power of two by its form.
    fn exponent(&self, term: Term) -> Option<Value> {
        match self.terms.node(term) {
            Node::Pow2(exponent) => self.written[exponent].clone(),
            _ => Some(constant(&self.terms.number(term)?.log2()?.into())),
        }
    }

    fn bounded_unknown(&mut self, term: Term, arguments: &[Value]) -> Option<Value> {
        let range = self.range(term);
        // All applications of one function share a width, which must hold whatever any of them yields.
        let own = match self.terms.arguments(term).0 {
            _ if arguments.is_empty() => range.bits(),
            Head::Array(array) => self.terms.range(array).bits(),
            _ => self.terms.range(term).bits(),
        };
        let value = self.unknown(term, arguments, own.map_or(MAX_WIDTH, |bits| bits + 1))?;
        let (lo, hi) = (literal(&range.lo?, value.width), literal(&range.hi?, value.width));
        self.out.assert(&format!("(and (bvsle {lo} {0}) (bvsle {0} {hi}))", value.text));
        Some(value)
    }

    fn unknown(&mut self, term: Term, arguments: &[Value], width: u32) -> Option<Value> {
        if widest(arguments) > ARGUMENT_WIDTH {
            return None;
        }
        let head = self.terms.arguments(term).0;
        let widths = arguments.iter().map(|argument| if argument.width == 0 { 0 } else { ARGUMENT_WIDTH });
        let name = self.functions.get_or_insert_with(head, |_| {
            self.out.declare(
                if arguments.is_empty() { 'x' } else { 'f' },
                &widths.clone().map(sort).collect::<Vec<_>>(),
                &sort(width),
            )
        });
        let texts: Vec<_> = arguments.iter().zip(widths).map(|(argument, width)| argument.at(width)).collect();
        let mut text = apply(name, &texts);
        if let Head::Array(array) = head
            && let Node::Table(values) = self.terms.node(array)
            && values.len() <= MAX_TABLE
        {
            let index = &arguments[0];
            let reachable = values.iter().zip(0u32..).filter(|(_, at)| Num::from(*at).bits() < index.width);
            let cases: Vec<_> = reachable
                .map(|(value, at)| {
                    format!(
                        "(ite (= {} {}) {} ",
                        index.text,
                        literal(&at.into(), index.width),
                        literal(&value.into(), width)
                    )
                })
                .collect();
            text = format!("{}{}{}", cases.concat(), literal(&(&values[0]).into(), width), ")".repeat(cases.len()));
        }
        Some(Value { text: self.out.abbreviate(text, &sort(width)), width })
    }
}

fn widest(values: &[Value]) -> u32 {
    values.iter().map(|value| value.width).max().unwrap_or(0)
}

/// Shifts by an exponent, or by 0 if that is negative.
fn shift(function: &str, value: &Value, exponent: &Value, result: u32) -> String {
    let width = result.max(value.width).max(exponent.width);
    let (by, zero) = (exponent.at(width), literal(&Num::ZERO, width));
    Value { text: format!("({function} {} (ite (bvslt {by} {zero}) {zero} {by}))", value.at(width)), width }.at(result)
}

/// Euclidean division, with two spare bits for the magnitude of the divisor and for `a - a % b`.
fn division(wants_quotient: bool, operands: &[Value], is_natural: bool) -> Value {
    let width = widest(operands) + if is_natural { 0 } else { 2 };
    let (a, b, zero) = (operands[0].at(width), operands[1].at(width), literal(&Num::ZERO, width));
    let remainder = || format!("(bvsmod {a} (ite (bvslt {b} {zero}) (bvneg {b}) {b}))");
    let (by_zero, otherwise) = match (wants_quotient, is_natural) {
        (true, true) => (&zero, format!("(bvudiv {a} {b})")),
        (true, false) => (&zero, format!("(bvsdiv (bvsub {a} {}) {b})", remainder())),
        // A divider is a large circuit, which a fact that the divisor is a power of two then cuts off.
        (false, true) => {
            let mask = format!("(bvsub {b} {})", literal(&Num::ONE, width));
            (&a, format!("(ite (= (bvand {b} {mask}) {zero}) (bvand {a} {mask}) (bvurem {a} {b}))"))
        }
        (false, false) => (&a, remainder()),
    };
    Value { text: format!("(ite (= {b} {zero}) {by_zero} {otherwise})"), width }
}

fn count(node: &Node, value: &Value, bits: u32, width: u32) -> String {
    let is_set = |bit: u32| format!("(= ((_ extract {0} {0}) {1}) #b1)", bit.min(value.width - 1), value.text);
    let number = |n: u32| literal(&n.into(), width);
    if let Node::CountOnes(..) = node {
        let ones = (0..bits).map(|bit| format!("(ite {} {} {})", is_set(bit), number(1), number(0)));
        return apply("bvadd", &ones.chain([number(0)]).collect::<Vec<_>>());
    }
    let bit = |zeros| if let Node::LeadingZeros(..) = node { bits - 1 - zeros } else { zeros };
    let cases: String = (0..bits).map(|zeros| format!("(ite {} {} ", is_set(bit(zeros)), number(zeros))).collect();
    format!("{cases}{}{}", number(bits), ")".repeat(bits as usize))
}

fn constant(value: &Num) -> Value {
    Value { text: literal(value, value.bits() + 1), width: value.bits() + 1 }
}

fn literal(value: &Num, width: u32) -> String {
    format!("(_ bv{} {width})", value.remainder(&Num::pow2(width)))
}

fn sort(width: u32) -> String {
    if width == 0 { "Bool".to_owned() } else { format!("(_ BitVec {width})") }
}
