//! The logic in which questions are put: integers, booleans and arrays of integers. It knows nothing of programs.

mod build;
mod decider;
mod lemmas;
mod linear;
mod number;
mod range;
mod rewrite;
mod show;
mod simplify;
mod smt;
mod terms;
#[cfg(test)]
mod tests;
mod tier1;

pub use decider::{Answer, Decider, Model};
pub(crate) use rewrite::distinct;
pub(crate) use show::Notation;
pub use terms::Terms;
pub(crate) use {linear::Linear, number::Num, range::Range};

use stipula_ir::BigInt;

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
    /// Euclidean, as in SMT-LIB, like `Mod`. Both are total: `a / 0` is 0, and `a % 0` is `a`.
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
