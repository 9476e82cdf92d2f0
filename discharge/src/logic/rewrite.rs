//! Walks over terms, and substitution.

use super::{Node, Range, Sort, Symbol, Term, Terms};
use crate::collections::{HashMap, HashSet, Set, Sorting};

macro_rules! each_operand {
    ($node:expr, $visit:ident, $($borrow:tt)*) => {
        match $node {
            Node::Bool(_) | Node::Int(_) | Node::Table(_) => {}
            Node::Apply(_, parts) | Node::And(parts) | Node::Or(parts) => {
                let mut at = 0;
                while at < parts.len() {
                    $visit($($borrow)* parts[at]);
                    at += 1;
                }
            }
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
        each_operand!(self, visit, &);
        operands
    }

    fn map_operands(mut self, mut map: impl FnMut(Term) -> Term) -> Node {
        let mut visit = |operand: &mut Term| *operand = map(*operand);
        each_operand!(&mut self, visit, &mut);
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
    /// A term of another table, with terms of this one for its unknowns. `None` if one of those is missing.
    pub fn import(&mut self, from: &Terms, term: Term, unknowns: &HashMap<Term, Term>) -> Option<Term> {
        let mut known = unknowns.clone();
        let mut parts = from.subterms(&[term]);
        parts.order();
        for part in parts {
            match from.node(part) {
                Node::Apply(..) | Node::Forall(..) => _ = known.get(&part)?,
                node => _ = known.insert(part, self.make(node.clone().map_operands(|operand| known[&operand]))),
            }
        }
        known.get(&term).copied()
    }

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
        self.walk(roots, &mut enter)
    }

    fn walk(&self, roots: &[Term], enter: &mut dyn FnMut(Term) -> bool) -> Vec<Term> {
        let (mut seen, mut order) = (HashSet::default(), Vec::new());
        let mut stack: Vec<(Term, bool)> = roots.iter().rev().map(|root| (*root, false)).collect();
        while let Some((term, is_finished)) = stack.pop() {
            if is_finished {
                order.push(term);
            } else if seen.insert(term) {
                stack.push((term, true));
                if enter(term) {
                    let (mut first, mut visit) = (stack.len(), |operand: &Term| stack.push((*operand, false)));
                    each_operand!(self.node(term), visit, &);
                    let (mut end, entries) = (stack.len(), stack.as_mut_slice());
                    while first + 1 < end {
                        (entries[first], entries[end - 1]) = (entries[end - 1], entries[first]);
                        (first, end) = (first + 1, end - 1);
                    }
                }
            }
        }
        order
    }

    /// The variables of quantifiers that a term names and does not bind, in the order of their making.
    pub fn free_variables(&self, term: Term) -> Vec<Term> {
        let mut free = Set::new();
        for part in self.subterms_where(&[term], |part| !matches!(self.node(part), Node::Forall(..))) {
            match self.node(part) {
                Node::Forall(bound, body) => {
                    free.extend(self.free_variables(*body).into_iter().filter(|it| !bound.contains(it)))
                }
                Node::Apply(symbol, args) if args.is_empty() && self.is_timeless(*symbol) => _ = free.insert(part),
                _ => {}
            }
        }
        free.into_iter().collect()
    }

    /// The cases of a formula, each with whether it is to hold or to fail. The formula holds if one of them does so.
    pub fn disjuncts(&self, formula: Term) -> Vec<(Term, bool)> {
        let (mut found, mut pending) = (Vec::new(), vec![(formula, true)]);
        while let Some((part, holds)) = pending.pop() {
            match (self.node(part), holds) {
                (Node::Not(inner), _) => pending.push((*inner, !holds)),
                (Node::Or(parts), true) | (Node::And(parts), false) => {
                    pending.extend(parts.iter().map(|it| (*it, holds)))
                }
                _ => found.push((part, holds)),
            }
        }
        found
    }

    /// Each read outside quantifiers, with its array and its index.
    pub fn reads(&self, term: Term) -> Vec<(Term, Term, Term)> {
        let parts = self.subterms_where(&[term], |part| !matches!(self.node(part), Node::Forall(..)));
        let read =
            |part: Term| if let Node::Select(array, at) = *self.node(part) { Some((part, array, at)) } else { None };
        parts.into_iter().filter_map(read).collect()
    }

    /// Whether it has at most this many subterms. It looks at no more.
    pub fn is_small(&self, term: Term, most: usize) -> bool {
        let mut left = most + 1;
        self.subterms_where(&[term], |_| left.checked_sub(1).map(|less| left = less).is_some());
        left > 0
    }

    pub fn mentions(&self, term: Term, part: Term) -> bool {
        self.subterms_where(&[term], |above| above > part).contains(&part)
    }

    /// Replaces constants, all at once.
    ///
    /// The term was simplified by the ranges of those constants, so the result means what it should only where each
    /// replacement is within the range of what it replaces.
    pub fn substitute(&mut self, term: Term, replacements: &[(Term, Term)]) -> Term {
        self.substitute_outside(term, replacements, &|_| false)
    }

    /// The same, but for the terms whose node `is_kept`.
    pub fn substitute_outside(
        &mut self,
        term: Term,
        replacements: &[(Term, Term)],
        is_kept: &dyn Fn(&Node) -> bool,
    ) -> Term {
        let Some(oldest) = replacements.iter().map(|pair| pair.0).min() else { return term };
        let mut changed: HashMap<Term, Term> = replacements.iter().copied().collect();
        let enter =
            |term: Term| term > oldest && !matches!(self.node(term), Node::Forall(..)) && !is_kept(self.node(term));
        for old in self.subterms_where(&[term], enter) {
            if old <= oldest || changed.contains_key(&old) {
                continue;
            }
            let new = match self.node(old) {
                node if is_kept(node) => old,
                Node::Forall(bound, body) => self.substitute_under(bound.clone(), *body, replacements, is_kept),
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

    /// The same term where a condition has this truth. Only the outermost choices are looked at.
    pub fn given(&mut self, term: Term, condition: Term, holds: bool) -> Term {
        let (opposite, is_choice) = (self.not(condition), |node: &Node| matches!(node, Node::Ite(..)));
        let mut known = vec![(condition, self.bool(holds)), (opposite, self.bool(!holds))];
        for part in self.subterms_where(&[term], |part| part > condition.min(opposite) && !is_choice(self.node(part))) {
            match *self.node(part) {
                Node::Ite(test, a, b) if test == condition || test == opposite => {
                    known.push((part, if (test == condition) == holds { a } else { b }));
                }
                _ => {}
            }
        }
        self.substitute_outside(term, &known, &is_choice)
    }

    /// Leaves the bound constants alone, and renames those that a replacement mentions.
    fn substitute_under(
        &mut self,
        mut bound: Vec<Term>,
        mut body: Term,
        replacements: &[(Term, Term)],
        is_kept: &dyn Fn(&Node) -> bool,
    ) -> Term {
        let inner: Vec<_> = replacements.iter().filter(|pair| !bound.contains(&pair.0)).copied().collect();
        for variable in &mut bound {
            if inner.iter().any(|pair| self.mentions(pair.1, *variable)) {
                let renamed = self.fresh_like(*variable);
                body = self.substitute(body, &[(*variable, renamed)]);
                *variable = renamed;
            }
        }
        let body = self.substitute_outside(body, &inner, is_kept);
        self.make(Node::Forall(bound, body))
    }

    /// What a formula that holds for all values of some unknowns says of these values, if they are within the unknowns'
    /// ranges. A number in place of an unknown, or an unknown that is named twice, must have its own value.
    pub fn instance(&mut self, formula: Term, unknowns: &[Term], values: &[Term]) -> Term {
        let (mut premises, mut replacements) = (Vec::new(), Vec::<(Term, Term)>::new());
        for (&unknown, &value) in unknowns.iter().zip(values) {
            let (range, earlier) = (self.range(unknown).clone(), replacements.iter().find(|pair| pair.0 == unknown));
            let earlier =
                earlier.map(|pair| pair.1).or((!matches!(self.node(unknown), Node::Apply(..))).then_some(unknown));
            premises.push(match earlier {
                Some(earlier) => self.eq(earlier, value),
                None if self.sort(unknown) == Sort::Int => self.confined(value, &range),
                None => self.is_confined_everywhere(value, &range),
            });
            replacements.extend(earlier.is_none().then_some((unknown, value)));
        }
        let (premise, conclusion) = (self.and(premises), self.substitute(formula, &replacements));
        self.implies(premise, conclusion)
    }

    /// That all the integers in an array are within a range, by way of the values that were written to it.
    fn is_confined_everywhere(&mut self, array: Term, range: &Range) -> Term {
        let is_built =
            |term: Term| self.sort(term) != Sort::Int && matches!(self.node(term), Node::Store(..) | Node::Ite(..));
        let mut conditions = Vec::new();
        for part in self
            .subterms_where(&[array], is_built)
            .into_iter()
            .filter(|part| self.sort(*part) != Sort::Int)
            .collect::<Vec<_>>()
        {
            match *self.node(part) {
                Node::Store(_, _, value) if self.sort(value) == Sort::Int => {
                    conditions.push(self.confined(value, range))
                }
                Node::Store(..) | Node::Ite(..) => {}
                _ => conditions.push(self.bool(self.sort(part) == Sort::Bool || self.range(part).is_within(range))),
            }
        }
        self.and(conditions)
    }

    /// A formula that is valid exactly if this one is, with new constants for what its outer `Forall`s bind.
    pub fn without_universals(&mut self, formula: Term) -> Term {
        self.map_universals(formula, 4, &|terms, all| terms.open(all).1)
    }

    /// The same formula, in which each outer `Forall` may assume itself for the lesser values of its last variable. That
    /// variable has a least value, so if there is a counterexample, there is a least one.
    pub fn by_induction(&mut self, formula: Term) -> Term {
        self.map_universals(formula, 4, &|terms, all| {
            let Node::Forall(bound, body) = terms.node(all).clone() else { return all };
            let Some(&last) =
                bound.last().filter(|last| terms.sort(**last) == Sort::Int && terms.range(**last).lo.is_some())
            else {
                return all;
            };
            let lesser = terms.fresh_like(last);
            let cases = [terms.le(last, lesser), terms.substitute(body, &[(last, lesser)])];
            let below = terms.or(cases);
            let hypothesis = terms.make(Node::Forall(vec![lesser], below));
            let step = terms.implies(hypothesis, body);
            terms.make(Node::Forall(bound, step))
        })
    }

    /// Changes the `Forall`s that stand under nothing but `And`, `Or` and what has been opened.
    fn map_universals(&mut self, formula: Term, depth: u32, change: &dyn Fn(&mut Terms, Term) -> Term) -> Term {
        let Some(left) = depth.checked_sub(1) else { return formula };
        match self.node(formula).clone() {
            Node::Forall(..) => match change(self, formula) {
                opened if !matches!(self.node(opened), Node::Forall(..)) => self.map_universals(opened, left, change),
                changed => changed,
            },
            node @ (Node::And(_) | Node::Or(_)) => {
                let node = node.map_operands(|part| self.map_universals(part, left, change));
                self.make(node)
            }
            _ => formula,
        }
    }

    /// The same integer, with each read that it adds up taken through the writes and choices of its array.
    pub fn read_through(&mut self, term: Term) -> Term {
        self.read_through_to(term, 8)
    }

    fn read_through_to(&mut self, term: Term, depth: u32) -> Term {
        let Some(left) = depth.checked_sub(1) else { return term };
        let mut replacements = Vec::new();
        for (atom, _) in self.linear(term).parts.clone() {
            let value = match *self.node(atom) {
                Node::Ite(condition, a, b) => {
                    let (a, b) = (self.read_through_to(a, left), self.read_through_to(b, left));
                    Some(self.ite(condition, a, b))
                }
                _ => self.unfold(atom).map(|value| self.read_through_to(value, left)),
            };
            replacements.extend(value.map(|value| (atom, value)));
        }
        self.substitute(term, &replacements)
    }

    /// The body of a `Forall` on new constants, with those constants. Any other term stays as it is.
    pub(super) fn open(&mut self, term: Term) -> (Vec<Term>, Term) {
        let Node::Forall(bound, body) = self.node(term).clone() else { return (Vec::new(), term) };
        let renamed: Vec<_> = bound.into_iter().map(|variable| (variable, self.fresh_like(variable))).collect();
        (renamed.iter().map(|pair| pair.1).collect(), self.substitute(body, &renamed))
    }

    /// The arrays that one was made from by writes and choices, at which every read of it ends up.
    pub(crate) fn origins(&self, array: Term) -> Vec<Term> {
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

/// Each term once, in the order of their first places.
pub fn distinct(terms: Vec<Term>) -> Vec<Term> {
    let mut seen = HashSet::default();
    terms.into_iter().filter(|term| seen.insert(*term)).collect()
}
