//! Every operator against Rust's own, in each place that gives it a meaning.

mod encodings;
mod operators;
#[cfg(feature = "linked-z3")]
mod semantics;

use super::{Node, Sort, Term, Terms};
use num_traits::ToPrimitive;

/// The unary ones ignore their second operand.
const OPERATORS: [fn(Term, Term) -> Node; 15] = [
    Node::Add,
    Node::Sub,
    Node::Mul,
    Node::Div,
    Node::Mod,
    Node::BitAnd,
    Node::BitOr,
    Node::BitXor,
    Node::Le,
    Node::Eq,
    |a, _| Node::Pow2(a),
    |a, _| Node::CountOnes(a, 8),
    |a, _| Node::LeadingZeros(a, 8),
    |a, _| Node::TrailingZeros(a, 8),
    |a, _| Node::IsPowerOfTwo(a),
];

const BYTES: [(i128, i128); 2] = [(0, 255), (-128, 127)];

fn is_unary(operator: fn(Term, Term) -> Node) -> bool {
    operator(Term(0), Term(1)).operands().len() == 1
}

fn unknown(terms: &mut Terms, (lo, hi): (i128, i128)) -> Term {
    terms.constant("x", Sort::Int, Some((lo.into(), hi.into())))
}

/// What Rust makes of an operator; `None` if 128 bits do not hold it. A boolean is 0 or 1.
fn in_rust(node: &Node, a: i128, b: i128) -> Option<i128> {
    Some(match *node {
        Node::Add(..) => a.checked_add(b)?,
        Node::Sub(..) => a.checked_sub(b)?,
        Node::Mul(..) => a.checked_mul(b)?,
        Node::Div(..) if b == 0 => 0,
        Node::Mod(..) if b == 0 => a,
        Node::Div(..) => a.checked_div_euclid(b)?,
        Node::Mod(..) => a.checked_rem_euclid(b)?,
        Node::BitAnd(..) => a & b,
        Node::BitOr(..) => a | b,
        Node::BitXor(..) => a ^ b,
        Node::Le(..) => (a <= b).into(),
        Node::Eq(..) => (a == b).into(),
        Node::Not(_) => 1 - a,
        Node::Pow2(_) => 2i128.checked_pow(a.max(0).try_into().ok()?)?,
        Node::CountOnes(_, 8) => (a as u8).count_ones().into(),
        Node::LeadingZeros(_, 8) => (a as u8).leading_zeros().into(),
        Node::TrailingZeros(_, 8) => (a as u8).trailing_zeros().into(),
        Node::CountOnes(_, 64) => (a as u64).count_ones().into(),
        Node::LeadingZeros(_, 64) => (a as u64).leading_zeros().into(),
        Node::TrailingZeros(_, 64) => (a as u64).trailing_zeros().into(),
        Node::IsPowerOfTwo(_) => (a > 0 && (a as u128).is_power_of_two()).into(),
        _ => panic!("{node:?} is no operator"),
    })
}

fn expected(operator: fn(Term, Term) -> Node, a: i128, b: i128) -> Option<i128> {
    in_rust(&operator(Term(0), Term(1)), a, b)
}

/// Evaluates a term by Rust's operators, given the values of the first symbols.
fn evaluate(terms: &Terms, term: Term, values: &[i128]) -> Option<i128> {
    let value = |term: &Term| evaluate(terms, *term, values);
    match terms.node(term) {
        Node::Bool(value) => Some((*value).into()),
        Node::Int(value) => value.to_i128(),
        Node::Apply(symbol, _) => Some(values[symbol.0 as usize]),
        Node::And(parts) => parts.iter().try_fold(1, |all, part| if all == 1 { value(part) } else { Some(0) }),
        Node::Or(parts) => parts.iter().try_fold(0, |any, part| if any == 0 { value(part) } else { Some(1) }),
        node @ (Node::Add(a, b) | Node::Sub(a, b) | Node::Mul(a, b) | Node::Le(a, b) | Node::Eq(a, b)) => {
            in_rust(node, value(a)?, value(b)?)
        }
        node => {
            let operands = node.operands();
            in_rust(node, value(&operands[0])?, operands.get(1).map_or(Some(0), value)?)
        }
    }
}

/// Values at and beside the limits of a type.
fn edges((lo, hi): (i128, i128)) -> Vec<i128> {
    let all = [lo, lo + 1, -3, -1, 0, 1, 2, 7, hi / 2, hi / 2 + 1, hi - 1, hi];
    all.into_iter()
        .filter(|value| (lo..=hi).contains(value))
        .collect::<std::collections::BTreeSet<_>>()
        .into_iter()
        .collect()
}
