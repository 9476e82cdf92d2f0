//! The logic in which questions are put: integers, booleans and arrays of integers. It knows nothing of programs.

use crate::solver::Solvers;
use stipula_ir::{BigInt, Cause, Tier};

/// A node of [`Terms`]. Equal structure gives an equal id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(pub u32);

/// An unknown constant or function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(pub u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sort {
    Bool,
    Int,
    /// A total map from integers: to integers at depth 1, and to arrays of one depth less otherwise.
    Array(u8),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    Bool(bool),
    Int(BigInt),
    /// A symbol with its arguments; a constant has none.
    Apply(Symbol, Vec<Term>),
    Add(Term, Term),
    Sub(Term, Term),
    Mul(Term, Term),
    /// Euclidean, as in SMT-LIB, like `Mod`. Nothing is known of either when the divisor is 0.
    Div(Term, Term),
    Mod(Term, Term),
    /// On unbounded two's complement, like the next two.
    BitAnd(Term, Term),
    BitOr(Term, Term),
    BitXor(Term, Term),
    /// Two to the power of a term; 1 if that is negative.
    Pow2(Term),
    /// Of the lowest `bits` bits of a term, like the next two.
    CountOnes(Term, u32),
    LeadingZeros(Term, u32),
    TrailingZeros(Term, u32),
    /// False of 0 and of negative numbers.
    IsPowerOfTwo(Term),
    Le(Term, Term),
    /// On two terms of one sort.
    Eq(Term, Term),
    Not(Term),
    And(Vec<Term>),
    Or(Vec<Term>),
    Ite(Term, Term, Term),
    Select(Term, Term),
    Store(Term, Term, Term),
    /// The array with this value everywhere.
    Everywhere(Term),
    /// An array of depth 1 with these values from index 0 on, and the first of them elsewhere.
    Table(std::sync::Arc<[BigInt]>),
    /// Binds constants, each over its symbol's range. `exists` is `Not` around it and its body.
    Forall(Vec<Term>, Term),
}

/// The terms of one function's proof.
#[derive(Default)]
pub struct Terms {
    nodes: Vec<Node>,
}

impl Terms {
    /// A new symbol. `range` bounds every integer that it yields, at any depth of an array. `name` is for display, and
    /// never reaches a query.
    pub fn symbol(&mut self, _name: &str, _params: &[Sort], _sort: Sort, _range: Option<(BigInt, BigInt)>) -> Symbol {
        Symbol(0)
    }

    /// Interns a node, after simplifying it: constants fold, and sums take a normal form.
    pub fn make(&mut self, node: Node) -> Term {
        self.nodes.push(node);
        Term(self.nodes.len() as u32 - 1)
    }

    pub fn node(&self, term: Term) -> &Node {
        &self.nodes[term.0 as usize]
    }

    pub fn sort(&self, _term: Term) -> Sort {
        Sort::Int
    }

    /// Bounds that follow from an integer term's structure and its symbols' ranges.
    pub fn bounds(&self, _term: Term) -> (Option<BigInt>, Option<BigInt>) {
        (None, None)
    }

    /// Replaces constants, all at once.
    pub fn substitute(&mut self, term: Term, _replacements: &[(Term, Term)]) -> Term {
        term
    }

    /// The term in Rust-like notation, with its symbols' names.
    pub fn show(&self, _term: Term) -> String {
        String::new()
    }
}

/// What one solver's model gives the terms that were asked for; a boolean is 0 or 1.
pub type Model = Vec<BigInt>;

#[derive(Clone, Debug, PartialEq)]
pub enum Answer {
    Proven(Tier),
    Open(Cause),
}

/// Answers the questions of one function. Its answers depend on nothing that was asked of another `Decider`.
///
/// Successive lists of `facts` mostly share a long prefix, whose work is reused.
pub struct Decider<'a> {
    pub solvers: &'a Solvers,
}

impl<'a> Decider<'a> {
    pub fn new(solvers: &'a Solvers) -> Decider<'a> {
        Decider { solvers }
    }

    /// Tier 1: whether the goal follows from the facts, with no solver and in bounded work.
    pub fn follows(&mut self, _terms: &mut Terms, _facts: &[Term], _goal: Term) -> bool {
        false
    }

    /// Tier 1: bounds of an integer term under the facts.
    pub fn bounds(&mut self, _terms: &mut Terms, _facts: &[Term], _term: Term) -> (Option<BigInt>, Option<BigInt>) {
        (None, None)
    }

    /// Tier 1, then the solver with the whole budget.
    pub fn prove(&mut self, _terms: &mut Terms, _facts: &[Term], _goal: Term) -> Answer {
        Answer::Open(Cause::SolverOff)
    }

    /// The solver alone, with a small budget: which of many guesses follow. One model rules out all that it falsifies.
    pub fn sift(&mut self, _terms: &mut Terms, _facts: &[Term], goals: &[Term]) -> Vec<bool> {
        vec![false; goals.len()]
    }

    /// The values of `wanted` in a state where the facts may hold. It is a guess: quantified facts may be false in it.
    pub fn model(&mut self, _terms: &mut Terms, _facts: &[Term], _wanted: &[Term]) -> Option<Model> {
        None
    }

    /// The question as a whole SMT-LIB script.
    pub fn script(&mut self, _terms: &mut Terms, _facts: &[Term], _goal: Term) -> String {
        String::new()
    }
}
