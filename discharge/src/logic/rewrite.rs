//! Walks over terms, and substitution.

use super::{Node, Symbol, Term, Terms};
use rustc_hash::{FxHashMap, FxHashSet};

macro_rules! each_operand {
    ($node:expr, $visit:ident) => {
        match $node {
            Node::Bool(_) | Node::Int(_) | Node::Table(_) => {}
            Node::Apply(_, parts) | Node::And(parts) | Node::Or(parts) => parts.into_iter().for_each($visit),
            Node::Pow2(a) | Node::IsPowerOfTwo(a) | Node::Not(a) | Node::Everywhere(a) | Node::Forall(_, a) => {
                $visit(a)
            }
            Node::CountOnes(a, _) | Node::LeadingZeros(a, _) | Node::TrailingZeros(a, _) => $visit(a),
            Node::Add(a, b)
            | Node::Sub(a, b)
            | Node::Mul(a, b)
            | Node::Div(a, b)
            | Node::Mod(a, b)
            | Node::BitAnd(a, b)
            | Node::BitOr(a, b)
            | Node::BitXor(a, b)
            | Node::Le(a, b)
            | Node::Eq(a, b)
            | Node::Select(a, b) => {
                $visit(a);
                $visit(b);
            }
            Node::Ite(a, b, c) | Node::Store(a, b, c) => {
                $visit(a);
                $visit(b);
                $visit(c);
            }
        }
    };
}

impl Node {
    /// The terms directly below it. The only one of a `Forall` is its body.
    pub fn operands(&self) -> Vec<Term> {
        let mut operands = Vec::new();
        let mut visit = |operand: &Term| operands.push(*operand);
        each_operand!(self, visit);
        operands
    }

    fn map_operands(mut self, mut map: impl FnMut(Term) -> Term) -> Node {
        let mut visit = |operand: &mut Term| *operand = map(*operand);
        each_operand!(&mut self, visit);
        self
    }
}

/// What a term applies to its arguments. Equal heads and equal arguments give equal values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Head {
    Array(Term),
    Function(Symbol),
    /// With the number of bits that it counts.
    Operator(std::mem::Discriminant<Node>, u32),
}

impl Terms {
    /// A term as an application. The arguments of an element of a nested array are all its indices.
    pub(super) fn arguments(&self, term: Term) -> (Head, Vec<Term>) {
        let node = self.node(term);
        let head = match *node {
            Node::Select(array, index) if matches!(self.node(array), Node::Select(..)) => {
                let (head, mut indices) = self.arguments(array);
                indices.push(index);
                return (head, indices);
            }
            Node::Select(array, index) => return (Head::Array(array), vec![index]),
            Node::Apply(symbol, _) => Head::Function(symbol),
            Node::CountOnes(_, bits) | Node::LeadingZeros(_, bits) | Node::TrailingZeros(_, bits) => {
                Head::Operator(std::mem::discriminant(node), bits)
            }
            _ => Head::Operator(std::mem::discriminant(node), 0),
        };
        (head, node.operands())
    }

    /// The roots and all below them, each once, operands before their users.
    pub fn subterms(&self, roots: &[Term]) -> Vec<Term> {
        self.subterms_where(roots, |_| true)
    }

    /// Like [`Terms::subterms`], but looks only below the terms that pass a test.
    pub fn subterms_where(&self, roots: &[Term], mut enter: impl FnMut(Term) -> bool) -> Vec<Term> {
        let (mut seen, mut order) = (FxHashSet::default(), Vec::new());
        let mut stack: Vec<(Term, bool)> = roots.iter().rev().map(|root| (*root, false)).collect();
        while let Some((term, is_finished)) = stack.pop() {
            if is_finished {
                order.push(term);
            } else if seen.insert(term) {
                stack.push((term, true));
                if enter(term) {
                    stack.extend(self.node(term).operands().into_iter().rev().map(|operand| (operand, false)));
                }
            }
        }
        order
    }

    pub fn mentions(&self, term: Term, part: Term) -> bool {
        self.subterms_where(&[term], |above| above > part).contains(&part)
    }

    /// Replaces constants, all at once.
    ///
    /// The term was simplified by the ranges of those constants, so the result means what it should only where each
    /// replacement is within the range of what it replaces.
    pub fn substitute(&mut self, term: Term, replacements: &[(Term, Term)]) -> Term {
        let Some(oldest) = replacements.iter().map(|pair| pair.0).min() else { return term };
        let mut changed: FxHashMap<Term, Term> = replacements.iter().copied().collect();
        let enter = |term: Term| term > oldest && !matches!(self.node(term), Node::Forall(..));
        for old in self.subterms_where(&[term], enter) {
            if old <= oldest || changed.contains_key(&old) {
                continue;
            }
            let new = match self.node(old) {
                Node::Forall(bound, body) => self.substitute_under(bound.clone(), *body, replacements),
                node if node.operands().iter().any(|operand| changed.contains_key(operand)) => {
                    let node = node.clone().map_operands(|operand| *changed.get(&operand).unwrap_or(&operand));
                    self.make(node)
                }
                _ => old,
            };
            if new != old {
                changed.insert(old, new);
            }
        }
        *changed.get(&term).unwrap_or(&term)
    }

    /// Leaves the bound constants alone, and renames those that a replacement mentions.
    fn substitute_under(&mut self, mut bound: Vec<Term>, body: Term, replacements: &[(Term, Term)]) -> Term {
        let mut inner: Vec<_> = replacements.iter().filter(|pair| !bound.contains(&pair.0)).copied().collect();
        for variable in &mut bound {
            if inner.iter().any(|pair| self.mentions(pair.1, *variable)) {
                let renamed = self.fresh_like(*variable);
                inner.push((*variable, renamed));
                *variable = renamed;
            }
        }
        let body = self.substitute(body, &inner);
        self.make(Node::Forall(bound, body))
    }

    /// The body of a `Forall` on new constants, with those constants. Any other term stays as it is.
    pub(super) fn open(&mut self, term: Term) -> (Vec<Term>, Term) {
        let Node::Forall(bound, body) = self.node(term).clone() else { return (Vec::new(), term) };
        let renamed: Vec<_> = bound.into_iter().map(|variable| (variable, self.fresh_like(variable))).collect();
        (renamed.iter().map(|pair| pair.1).collect(), self.substitute(body, &renamed))
    }

    /// The arrays that one was made from by writes and choices, at which every read of it ends up.
    pub(super) fn origins(&self, array: Term) -> Vec<Term> {
        let is_alike = |term| self.sort(term) == self.sort(array);
        let is_built = |term| is_alike(term) && matches!(self.node(term), Node::Store(..) | Node::Ite(..));
        self.subterms_where(&[array], is_built).into_iter().filter(|&term| is_alike(term) && !is_built(term)).collect()
    }

    /// A new constant with the name, sort and range of another.
    pub fn fresh_like(&mut self, constant: Term) -> Term {
        let Node::Apply(symbol, _) = self.node(constant) else { panic!("only a constant can be bound") };
        let symbol = self.declare(self.declaration(*symbol).clone());
        self.intern(Node::Apply(symbol, Vec::new()))
    }
}
