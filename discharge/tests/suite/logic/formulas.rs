//! Random formulas over a few small unknowns, with an evaluator that shares nothing with the prover.

use std::rc::Rc;
use stipula_discharge::logic::{Node, Sort, Symbol, Term, Terms};
use stipula_ir::BigInt;

pub struct Random(pub u64);

impl Random {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }
}

type Binary = (fn(Term, Term) -> Node, fn(i128, i128) -> Option<i128>);
type Unary = (fn(Term) -> Node, fn(i128) -> Option<i128>);

pub const BINARY: [Binary; 8] = [
    (Node::Add, i128::checked_add),
    (Node::Sub, i128::checked_sub),
    (Node::Mul, i128::checked_mul),
    (Node::Div, |a, b| if b == 0 { Some(0) } else { a.checked_div_euclid(b) }),
    (Node::Mod, |a, b| if b == 0 { Some(a) } else { a.checked_rem_euclid(b) }),
    (Node::BitAnd, |a, b| Some(a & b)),
    (Node::BitOr, |a, b| Some(a | b)),
    (Node::BitXor, |a, b| Some(a ^ b)),
];

pub const UNARY: [Unary; 4] = [
    (Node::Pow2, |a| 2i128.checked_pow(a.max(0).try_into().ok()?)),
    (|a| Node::CountOnes(a, 8), |a| Some((a as u8).count_ones().into())),
    (|a| Node::LeadingZeros(a, 8), |a| Some((a as u8).leading_zeros().into())),
    (|a| Node::TrailingZeros(a, 8), |a| Some((a as u8).trailing_zeros().into())),
];

const TABLE: [i128; 5] = [3, -2, 7, 0, 7];
/// The range of every bound variable, and of what the unknown array and function yield.
const SMALL: (i128, i128) = (0, 2);
const UNKNOWNS: usize = 3;

/// A boolean is 0 or 1.
pub enum Expr {
    Int(i128),
    /// An unknown, or past those, a bound variable.
    Variable(usize),
    Flag,
    Call(Rc<Expr>),
    Binary(Binary, Rc<Expr>, Rc<Expr>),
    Unary(Unary, Rc<Expr>),
    Choice(Rc<Expr>, Rc<Expr>, Rc<Expr>),
    Read(Rc<Array>, Rc<Expr>),
    Forall(usize, Rc<Expr>),
}

pub enum Array {
    Unknown,
    Table,
    Everywhere(Rc<Expr>),
    Store(Rc<Array>, Rc<Expr>, Rc<Expr>),
    Choice(Rc<Expr>, Rc<Array>, Rc<Array>),
}

const LE: Binary = (Node::Le, |a, b| Some((a <= b).into()));
const EQ: Binary = (Node::Eq, |a, b| Some((a == b).into()));
const AND: Binary = (|a, b| Node::And(vec![a, b]), |a, b| Some(a & b));
const OR: Binary = (|a, b| Node::Or(vec![a, b]), |a, b| Some(a | b));
const NOT: Unary = (Node::Not, |a| Some(1 - a));
const IS_POWER: Unary = (Node::IsPowerOfTwo, |a| Some((a > 0 && a.count_ones() == 1).into()));

/// Values for the unknowns. `seed` decides the array and the function.
#[derive(Clone, Debug)]
pub struct State {
    variables: Vec<i128>,
    flag: bool,
    seed: u64,
}

impl State {
    fn lookup(&self, salt: u64, index: i128) -> i128 {
        let mut random =
            Random((index as u64 ^ (index >> 64) as u64).wrapping_mul(977).wrapping_add(salt) ^ self.seed << 20);
        random.below(2);
        if self.seed < 3 { self.seed.into() } else { random.below(3) as i128 }
    }

    /// `None` if a value does not fit in 128 bits.
    pub fn evaluate(&mut self, expr: &Expr) -> Option<i128> {
        match expr {
            Expr::Int(value) => Some(*value),
            Expr::Variable(index) => Some(self.variables[*index]),
            Expr::Flag => Some(self.flag.into()),
            Expr::Call(a) => self.evaluate(a).map(|a| self.lookup(1, a)),
            Expr::Binary((_, operator), a, b) => operator(self.evaluate(a)?, self.evaluate(b)?),
            Expr::Unary((_, operator), a) => operator(self.evaluate(a)?),
            Expr::Choice(c, a, b) => self.evaluate(c).and_then(|c| self.evaluate(if c == 1 { a } else { b })),
            Expr::Read(array, index) => self.evaluate(index).and_then(|index| self.read(array, index)),
            Expr::Forall(variable, body) => {
                let outer = self.variables[*variable];
                let all = (SMALL.0..=SMALL.1).try_fold(1, |all, value| {
                    self.variables[*variable] = value;
                    Some(all & self.evaluate(body)?)
                });
                self.variables[*variable] = outer;
                all
            }
        }
    }

    fn read(&mut self, array: &Array, index: i128) -> Option<i128> {
        match array {
            Array::Unknown => Some(self.lookup(2, index)),
            Array::Table => Some(*usize::try_from(index).ok().and_then(|at| TABLE.get(at)).unwrap_or(&TABLE[0])),
            Array::Everywhere(value) => self.evaluate(value),
            Array::Store(before, at, value) => {
                if self.evaluate(at)? == index {
                    self.evaluate(value)
                } else {
                    self.read(before, index)
                }
            }
            Array::Choice(c, a, b) => self.evaluate(c).and_then(|c| self.read(if c == 1 { a } else { b }, index)),
        }
    }
}

/// The unknowns of one problem, and the expressions made so far, which later ones share.
pub struct World {
    pub random: Random,
    pub terms: Terms,
    ranges: Vec<(i128, i128)>,
    variables: Vec<Term>,
    flag: Term,
    array: Term,
    function: Symbol,
    made: Vec<Rc<Expr>>,
    /// Of eight integer operators, how many are drawn from all there are, and not just the linear ones.
    variety: usize,
}

impl World {
    pub fn new(seed: u64) -> World {
        let (mut random, mut terms) = (Random(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15)), Terms::default());
        let choices = [(0, 7), (-4, 3), (0, 4), (1, 6), (-3, 3), (-6, -1), (125, 130), (252, 257)];
        let mut ranges: Vec<_> = (0..UNKNOWNS).map(|_| random.pick(&choices)).collect();
        ranges.extend([SMALL; 2]);
        let wide = |(lo, hi): (i128, i128)| Some((BigInt::from(lo), BigInt::from(hi)));
        // Declaring more than is tried keeps the simplifier from deciding everything.
        let mut declared = |index: usize, range: (i128, i128)| match random.below(4) {
            0 if index < UNKNOWNS => None,
            1 if index < UNKNOWNS => wide((range.0.min(0) << 29, u32::MAX.into())),
            _ => wide(range),
        };
        let named = ranges.iter().zip(["x", "y", "z", "j", "k"]).enumerate();
        let variables =
            named.map(|(index, (range, name))| terms.constant(name, Sort::Int, declared(index, *range))).collect();
        let (flag, array) = (terms.constant("p", Sort::Bool, None), terms.constant("a", Sort::Array(1), wide(SMALL)));
        let function = terms.symbol("f", &[Sort::Int], Sort::Int, wide(SMALL));
        World {
            variety: random.pick(&[0, 2, 4, 8]),
            random,
            terms,
            ranges,
            variables,
            flag,
            array,
            function,
            made: Vec::new(),
        }
    }

    /// Every value of the unknown integers, each with some values of the rest.
    pub fn states(&mut self) -> Vec<State> {
        let mut tuples = vec![Vec::new()];
        for (lo, hi) in &self.ranges[..UNKNOWNS] {
            tuples =
                tuples.iter().flat_map(|tuple| (*lo..=*hi).map(move |value| [&tuple[..], &[value]].concat())).collect();
        }
        let state = |mut variables: Vec<i128>| {
            variables.extend([self.random.below(3) as i128, self.random.below(3) as i128]);
            State { variables, flag: self.random.below(2) == 0, seed: self.random.below(24) as u64 }
        };
        tuples.into_iter().map(state).collect()
    }

    /// That the unknown integers are within the ranges that `states` tries.
    pub fn range_facts(&mut self) -> Vec<Term> {
        let mut facts = Vec::new();
        for (&variable, &(lo, hi)) in self.variables.iter().zip(&self.ranges) {
            let (lo, hi) = (self.terms.int(lo), self.terms.int(hi));
            facts.extend([self.terms.le(lo, variable), self.terms.le(variable, hi)]);
        }
        facts
    }

    pub fn integer(&mut self, depth: u32) -> Rc<Expr> {
        let constant = |world: &mut World| {
            Rc::new(Expr::Int(world.random.pick(&[0, 1, 1, 2, 2, 3, 4, 5, 6, 7, 8, 12, 256, -1, -2, -4, -7])))
        };
        if depth == 0 {
            return match self.random.below(8) {
                0 | 1 => constant(self),
                2 | 3 if !self.made.is_empty() => self.random.pick(&self.made),
                4 => Rc::new(Expr::Variable(self.random.below(self.variables.len()))),
                _ => Rc::new(Expr::Variable(self.random.below(UNKNOWNS))),
            };
        }
        let a = self.shallower(depth);
        let expr = Rc::new(match (self.random.below(8) < self.variety, self.random.below(8)) {
            (false, 0..4) => Expr::Binary(self.random.pick(&BINARY[..2]), a, self.shallower(depth)),
            (false, 4..7) => Expr::Binary(self.random.pick(&BINARY[2..5]), a, constant(self)),
            (false, _) => Expr::Choice(self.boolean(depth - 1), a, self.shallower(depth)),
            (true, 0) => Expr::Binary(BINARY[2], a, self.shallower(depth)),
            (true, 1..4) => Expr::Binary(self.random.pick(&BINARY), a, self.shallower(depth)),
            (true, 4) => Expr::Unary(self.random.pick(&UNARY), a),
            (true, 5) => Expr::Call(a),
            (true, _) => Expr::Read(self.array(depth), a),
        });
        if depth == 1 && self.made.len() < 6 {
            self.made.push(expr.clone());
        }
        expr
    }

    fn shallower(&mut self, depth: u32) -> Rc<Expr> {
        let depth = self.random.below(depth as usize) as u32;
        self.integer(depth)
    }

    fn array(&mut self, depth: u32) -> Rc<Array> {
        Rc::new(match self.random.below(if depth == 0 { 5 } else { 9 }) {
            0 => Array::Table,
            1..5 => Array::Unknown,
            5 => Array::Everywhere(self.integer(0)),
            6 => Array::Choice(self.boolean(0), self.array(depth - 1), self.array(depth - 1)),
            _ => Array::Store(self.array(depth - 1), self.integer(0), self.integer(0)),
        })
    }

    pub fn boolean(&mut self, depth: u32) -> Rc<Expr> {
        Rc::new(match self.random.below(if depth == 0 { 9 } else { 18 }) {
            0 => Expr::Flag,
            1 if self.variety > 0 => Expr::Unary(IS_POWER, self.integer(depth)),
            1..4 => Expr::Binary(EQ, self.integer(depth), self.integer(depth)),
            4..9 => Expr::Binary(LE, self.integer(depth), self.integer(depth)),
            9 | 10 => Expr::Unary(NOT, self.boolean(depth - 1)),
            11 => Expr::Choice(self.boolean(depth - 1), self.boolean(depth - 1), self.boolean(depth - 1)),
            12..15 if self.variety > 0 => self.quantified(depth),
            _ => Expr::Binary(self.random.pick(&[AND, OR, OR, EQ]), self.boolean(depth - 1), self.boolean(depth - 1)),
        })
    }

    /// A disjunction of comparisons among a few quantities. Many of these together need deep case splits.
    pub fn clause(&mut self, quantities: &[Rc<Expr>]) -> Rc<Expr> {
        let mut clause = self.comparison(quantities);
        for _ in 0..=self.random.below(2) {
            let mut case = self.comparison(quantities);
            if self.random.below(3) == 0 {
                case = Rc::new(Expr::Binary(AND, case, self.comparison(quantities)));
            }
            clause = Rc::new(Expr::Binary(OR, clause, case));
        }
        clause
    }

    fn comparison(&mut self, quantities: &[Rc<Expr>]) -> Rc<Expr> {
        let [a, b] = [(); 2].map(|()| {
            let (quantity, factor) = (self.random.pick(quantities), self.random.pick(&[0, 0, 1, 1, 1, 2, 3]));
            Rc::new(Expr::Binary(BINARY[2], quantity, Rc::new(Expr::Int(factor))))
        });
        let shifted = Rc::new(Expr::Binary(BINARY[0], b, Rc::new(Expr::Int(self.random.below(7) as i128 - 3))));
        Rc::new(Expr::Binary(self.random.pick(&[LE, LE, LE, EQ]), a, shifted))
    }

    /// The unknowns, and some operators on them.
    pub fn quantities(&mut self) -> Vec<Rc<Expr>> {
        let mut quantities: Vec<_> = (0..UNKNOWNS).map(|index| Rc::new(Expr::Variable(index))).collect();
        for _ in 0..self.variety / 2 {
            let operator = if self.random.below(2) == 0 { BINARY[2] } else { self.random.pick(&BINARY[2..]) };
            let [a, b] = [(); 2].map(|()| self.random.pick(&quantities[..UNKNOWNS]));
            quantities.push(Rc::new(Expr::Binary(operator, a, b)));
        }
        quantities
    }

    fn quantified(&mut self, depth: u32) -> Expr {
        let variable = UNKNOWNS + self.random.below(2);
        let index = Expr::Binary(self.random.pick(&BINARY[..2]), self.integer(0), Rc::new(Expr::Variable(variable)));
        let index = self.random.pick(&[Rc::new(index), Rc::new(Expr::Variable(variable))]);
        let claim =
            Expr::Binary(self.random.pick(&[LE, EQ]), Rc::new(Expr::Read(self.array(1), index)), self.integer(0));
        Expr::Forall(
            variable,
            Rc::new(Expr::Binary(self.random.pick(&[OR, OR, AND]), self.boolean(depth - 1), Rc::new(claim))),
        )
    }

    pub fn term(&mut self, expr: &Expr) -> Term {
        let node = match expr {
            Expr::Int(value) => Node::Int((*value).into()),
            Expr::Variable(index) => return self.variables[*index],
            Expr::Flag => return self.flag,
            Expr::Call(a) => Node::Apply(self.function, vec![self.term(a)]),
            Expr::Binary((node, _), a, b) => node(self.term(a), self.term(b)),
            Expr::Unary((node, _), a) => node(self.term(a)),
            Expr::Choice(c, a, b) => Node::Ite(self.term(c), self.term(a), self.term(b)),
            Expr::Read(array, index) => Node::Select(self.array_term(array), self.term(index)),
            Expr::Forall(variable, body) => Node::Forall(vec![self.variables[*variable]], self.term(body)),
        };
        self.terms.make(node)
    }

    fn array_term(&mut self, array: &Array) -> Term {
        let node = match array {
            Array::Unknown => return self.array,
            Array::Table => Node::Table(TABLE.map(BigInt::from).into()),
            Array::Everywhere(value) => Node::Everywhere(self.term(value)),
            Array::Store(before, at, value) => Node::Store(self.array_term(before), self.term(at), self.term(value)),
            Array::Choice(c, a, b) => Node::Ite(self.term(c), self.array_term(a), self.array_term(b)),
        };
        self.terms.make(node)
    }
}
