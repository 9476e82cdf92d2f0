//! The typed tree, between checking and lowering.
//!
//! What can no longer occur: names to resolve, generics, and implicit dereferences, borrows or coercions. Control flow
//! is still made of expressions, evaluated left to right, and nothing says yet what can fail.

use crate::library::Method;
use stipula_ir::{self as ir, AdtId, BinaryOp, CompareOp, ConstId, FnId, Label, Mutability, Pos, Ty};

/// A unit as the checker builds it up.
#[derive(Default)]
pub struct Program {
    /// The checker fills in all but the functions' `vars`, `params`, `result`, `checks`, contracts and bodies, which
    /// lowering makes. It does set a `Foreign` or `Imported` body.
    pub unit: ir::Unit,
    /// One for each of `unit.functions`; `None` until it is checked.
    pub functions: Vec<Option<Function>>,
    /// The struct invariants of each instance.
    pub invariants: std::collections::BTreeMap<AdtId, StructInvariant>,
    /// The `#[default]` variant of each enum that derives `Default`.
    pub defaults: std::collections::BTreeMap<AdtId, usize>,
}

pub struct StructInvariant {
    /// The first is `self`, which has the struct's own type and is no reference.
    pub locals: Vec<Local>,
    pub clauses: Vec<Expr>,
}

pub struct Function {
    pub locals: Vec<Local>,
    /// A parameter that is a pattern has a local of its own, which a `Let` at the start of the body takes apart.
    pub params: Vec<LocalId>,
    /// `result`, with the return type.
    pub result: LocalId,
    /// It is `pub` in any degree, or implements a trait, so it assumes and owes struct invariants.
    pub public: bool,
    pub spec: bool,
    pub requires: Vec<Expr>,
    pub ensures: Vec<Expr>,
    pub decreases: Option<Expr>,
    /// `None` for a foreign or imported function. A spec function's body is a clause.
    pub body: Option<Expr>,
}

/// An index into the `locals` of a function or struct invariant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LocalId(pub usize);

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    pub ty: Ty,
    /// Declared `mut`.
    pub mutable: bool,
    /// Made by the checker, so the C need not keep it.
    pub temporary: bool,
    pub pos: Pos,
}

/// An expression that never finishes has whatever type its context wants, `()` if none.
///
/// In a clause, integers of all types mix freely, and the checker adds no conversion between them. Arithmetic, shifts,
/// bit operations, `abs`, `pow`, `min` and `max` there have type `int` (`Ty::Exact`), as has a literal with no suffix
/// and no machine type forced on it. Where a machine type is wanted (an index, an argument, a spec function's result),
/// lowering converts, and makes the clause undefined if the value does not fit. In a loop's clauses, its `for`
/// variable is the same local as in the body, typed `int`.
#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub pos: Pos,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// A literal (a negative one too), `T::MAX` and the like, or a const parameter.
    Literal(ir::Expr),
    Local(LocalId),
    Const(ConstId),
    /// A function as a value, typed as a pointer.
    Function(FnId),

    Deref(Box<Expr>),
    /// The node's type says whether it is mutable. The operand need not be a place.
    Borrow(Box<Expr>),
    /// From a reference to an array or `Vec`, to a reference to a slice, of the same or less mutability.
    Unsize(Box<Expr>),
    /// Of a tuple or struct.
    Field(Box<Expr>, usize),
    /// The base is an array, slice or `Vec`, and no reference.
    Index(Box<Expr>, Box<Expr>),
    /// `base[range]`, a place of slice or `str` type. The base is a sequence, and no reference.
    Slice(Box<Expr>, Box<Range>),

    /// A tuple, struct or variant: fields by index in the order written, then the `..base`.
    Record {
        variant: usize,
        fields: Vec<(usize, Expr)>,
        base: Option<Box<Expr>>,
    },
    /// `[a, b]`, or `vec![a, b]` if the type is a `Vec`.
    Array(Vec<Expr>),
    /// `[value; len]`, or `vec![value; len]` if the type is a `Vec`.
    Repeat(Box<Expr>, Box<Expr>),

    Neg(Box<Expr>),
    /// On `bool` or an integer.
    Not(Box<Expr>),
    /// `+ - * / % & | ^ << >>` on scalars; an operand that was a reference has its `Deref`.
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    /// `Eq` and `Ne` on all types whose equality is structural; the others on scalars and field-less enums.
    /// Operands may be references, or places of unsized type.
    Compare(CompareOp, Box<Expr>, Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    /// `as`, and the lossless `from` and `into` between scalars.
    Cast(Box<Expr>),
    /// `place = value`. For `(a, b) = value` and `[a, b] = value` the checker writes a `Let` and assignments.
    Assign(Box<Expr>, Box<Expr>),
    /// `place op= value`
    Update(BinaryOp, Box<Expr>, Box<Expr>),

    /// A method's receiver is its first argument. In a clause the callee is a spec function.
    Call(FnId, Vec<Expr>),
    CallPointer(Box<Expr>, Vec<Expr>),
    /// An entry of the library table, with arguments of the types in its signature. A range argument, as of `get` and
    /// `copy_within`, is a `Range` node.
    Library(&'static Method, Vec<Expr>),
    /// Only as an argument of a library method, where its signature says `Range<T>`. Its type is `T`.
    Range(Box<Range>),

    Block {
        label: Option<Label>,
        stmts: Vec<Stmt>,
        tail: Option<Box<Expr>>,
    },
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    /// `let pattern = value` in the condition of an `if`, a `while` or a guard, alone or among operands of `&&`.
    Let(Box<Pattern>, Box<Expr>),
    /// Exhaustive. `matches!` is one too, and so is `?`, with a `Return` in its second arm.
    Match(Box<Expr>, Vec<Arm>),
    Loop(Box<Loop>),
    Break(Label, Option<Box<Expr>>),
    Continue(Label),
    Return(Option<Box<Expr>>),
    /// `assert!` and its kin, with the message's format string. `assert_eq!` has a `Compare`.
    Assert(Box<Expr>, Option<String>),
    /// `panic!`, `unreachable!`, `todo!` or `unimplemented!`, with its message. What the message's arguments compute
    /// stands in a block before it.
    Panic(String),
    Claim(Box<Expr>),

    /// Clauses alone, like the next four.
    Old(Box<Expr>),
    Implies(Box<Expr>, Box<Expr>),
    /// The operands are sequences, or references to them.
    Permutation(Box<Expr>, Box<Expr>),
    /// `forall` or `exists` over integer locals.
    Quantifier {
        all: bool,
        vars: Vec<LocalId>,
        body: Box<Expr>,
    },
    /// `iter.all(|pattern| body)` or `any`.
    Every {
        all: bool,
        iter: Box<Iter>,
        pattern: Box<Pattern>,
        body: Box<Expr>,
    },
}

#[derive(Clone, Debug)]
pub struct Range {
    pub low: Option<Expr>,
    pub high: Option<Expr>,
    pub inclusive: bool,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Let { pattern: Pattern, value: Option<Expr>, otherwise: Option<Expr> },
    Expr(Expr),
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pattern: Pattern,
    pub guard: Option<Expr>,
    pub body: Expr,
}

/// Default binding modes are spelled out, as `Deref` patterns and bindings by reference.
#[derive(Clone, Debug)]
pub enum Pattern {
    Wild,
    /// `name`, `ref name` or `ref mut name`, with any `@ inner`. The alternatives of an `Or` bind the same locals.
    Bind {
        local: LocalId,
        by_ref: Option<Mutability>,
        inner: Option<Box<Pattern>>,
    },
    /// Matches what equals a literal or a constant. A reference (`"text"`, `b"bytes"`) is compared by its pointee.
    Equal(ir::Expr),
    Range {
        low: Option<ir::Expr>,
        high: Option<ir::Expr>,
        inclusive: bool,
    },
    Deref(Box<Pattern>),
    /// A tuple, struct or variant, with the fields that it names, by index.
    Record(usize, Vec<(usize, Pattern)>),
    /// An array or slice. `rest` is the `..`, as `Wild` or a binding.
    Slice {
        front: Vec<Pattern>,
        rest: Option<Box<Pattern>>,
        back: Vec<Pattern>,
    },
    Or(Vec<Pattern>),
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub label: Label,
    pub name: Option<String>,
    pub invariants: Vec<Expr>,
    pub decreases: Option<Expr>,
    pub head: LoopHead,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum LoopHead {
    Forever,
    While(Expr),
    For(Pattern, Iter),
}

#[derive(Clone, Debug)]
pub struct Iter {
    pub kind: IterKind,
    pub pos: Pos,
}

/// Counts and sizes are `usize`.
#[derive(Clone, Debug)]
pub enum IterKind {
    /// Over integers; `low` is there.
    Range(Range),
    /// Over a reference to a sequence: yields references of the same mutability.
    Elements(Expr),
    /// Over an array or `Vec` by value: yields its elements. `str::bytes` is `Copied` over `Elements`.
    Owned(Expr),
    /// Over a reference to a slice: yields slices of the same mutability.
    Chunks {
        slice: Expr,
        size: Expr,
        exact: bool,
    },
    Windows {
        slice: Expr,
        size: Expr,
    },
    /// `copied`, or `cloned` on a `Copy` type.
    Copied(Box<Iter>),
    Enumerate(Box<Iter>),
    Rev(Box<Iter>),
    Zip(Box<Iter>, Box<Iter>),
    Take(Box<Iter>, Expr),
    Skip(Box<Iter>, Expr),
    StepBy(Box<Iter>, Expr),
}
