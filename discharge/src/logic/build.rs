//! Shorthands for [`Terms::make`].

use super::linear::Linear;
use super::number::Num;
use super::{Node, Sort, Term, Terms};
use stipula_ir::BigInt;

macro_rules! binary {
    ($($method:ident $variant:ident,)*) => {$(
        pub fn $method(&mut self, a: Term, b: Term) -> Term {
            self.make(Node::$variant(a, b))
        }
    )*};
}

impl Terms {
    binary! {
        add Add, sub Sub, mul Mul, div Div, modulo Mod, bit_and BitAnd, bit_or BitOr, bit_xor BitXor,
        le Le, eq Eq, select Select,
    }

    pub fn bool(&mut self, value: bool) -> Term {
        self.intern(Node::Bool(value))
    }

    pub fn int(&mut self, value: impl Into<BigInt>) -> Term {
        self.num(value.into().into())
    }

    pub(crate) fn num(&mut self, value: Num) -> Term {
        self.intern_sum(Linear::constant(value))
    }

    /// A new unknown constant.
    pub fn constant(&mut self, name: &str, sort: Sort, range: Option<(BigInt, BigInt)>) -> Term {
        let symbol = self.symbol(name, &[], sort, range);
        self.intern(Node::Apply(symbol, Vec::new()))
    }

    /// A new integer for quantifiers to bind.
    pub fn variable(&mut self, name: &str, range: Option<(BigInt, BigInt)>) -> Term {
        let symbol = self.function(name, &[], Sort::Int, range);
        self.intern(Node::Apply(symbol, Vec::new()))
    }

    pub fn lt(&mut self, a: Term, b: Term) -> Term {
        self.at_most_zero(self.linear(a).minus(self.linear(b)).shifted(&Num::ONE))
    }

    pub fn ne(&mut self, a: Term, b: Term) -> Term {
        let equal = self.eq(a, b);
        self.not(equal)
    }

    pub fn and(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        self.make(Node::And(parts.into_iter().collect()))
    }

    pub fn or(&mut self, parts: impl IntoIterator<Item = Term>) -> Term {
        self.make(Node::Or(parts.into_iter().collect()))
    }

    pub fn implies(&mut self, premise: Term, conclusion: Term) -> Term {
        let unmet = self.not(premise);
        self.or([unmet, conclusion])
    }

    pub fn ite(&mut self, condition: Term, a: Term, b: Term) -> Term {
        self.make(Node::Ite(condition, a, b))
    }

    pub fn store(&mut self, array: Term, index: Term, value: Term) -> Term {
        self.make(Node::Store(array, index, value))
    }

    pub fn as_int(&self, term: Term) -> Option<&BigInt> {
        if let Node::Int(value) = self.node(term) { Some(value) } else { None }
    }

    pub fn as_bool(&self, term: Term) -> Option<bool> {
        if let Node::Bool(value) = self.node(term) { Some(*value) } else { None }
    }
}
