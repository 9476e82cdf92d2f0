//! Expressions. They are pure, so they may be shared, repeated or dropped.
//!
//! An operation with a *premise* (an index in range, a result that fits) is evaluated only where that premise holds:
//! a check or a test before it, or a [`ExprKind::Guard`] around it, has made sure. A premise is no fact for the prover
//! to assume by itself. `And`, `Or`, `If` and `Guard` evaluate their later operands only when they must.
//!
//! A *place* is a `Var`, a `Const`, a `Deref` of anything, or a `Field`, `Index` or `Window` of a place. Projections
//! also apply to values that are no places. Only places are borrowed or assigned in statements; in a clause any value
//! may be borrowed.

use crate::{BigInt, ConstId, FnId, IntTy, Mutability, Ty, VarId};
use std::ops::Deref;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Expr(Arc<Node>);

#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: ExprKind,
    pub ty: Ty,
}

impl Deref for Expr {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

/// How the source wrote an integer, so that the C can do the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Radix {
    Decimal,
    Hex,
    /// `b'a'` or `'a'`.
    Character,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    Bool(bool),
    Int(BigInt, Radix),
    /// The bits of the `f64` that has the value.
    Float(u64),
    /// A literal of type `&str` or `&[u8; N]`.
    Bytes(Arc<[u8]>),
    Var(VarId),
    /// A place that lives, unchanged, as long as the program.
    Const(ConstId),
    /// A pointer to the entry of a function, which checks its `requires`.
    FnPtr(FnId),

    Deref(Expr),
    /// A reference to a place. The node's type says whether it is mutable.
    Borrow(Expr),
    /// A field of a tuple or struct (variant 0), or of an enum. Premise: the value is of that variant.
    Field {
        base: Expr,
        variant: usize,
        field: usize,
    },
    /// An element of a sequence. Premise: the index is in range.
    Index(Expr, Expr),
    /// `len` elements of a sequence from `start`, typed as a slice, as a `str`, or as an array of that length.
    /// Premise: they are in range. An array or `Vec` becomes a slice by a window over all of it.
    Window {
        base: Expr,
        start: Expr,
        len: Expr,
    },
    /// The length of a sequence, a `usize`.
    Len(Expr),
    IsVariant(Expr, usize),

    /// A tuple or struct (variant 0), or an enum's variant, with all its fields in order; or a cell with its content.
    Record(usize, Vec<Expr>),
    /// An array of these elements; with a `Vec` type there are none, and nothing is allocated.
    Array(Vec<Expr>),
    /// An array with the same value, which owns no heap, in each element.
    Repeat(Expr),

    Unary(UnaryOp, Expr),
    Binary(BinaryOp, Overflow, Expr, Expr),
    /// Integers of any two types compare by value, floats as in IEEE 754, and `false < true`. `Eq` and `Ne` also
    /// compare records field by field, sequences of any two kinds by length and elements, and references by pointee;
    /// but nothing that reaches a cell or an opaque type.
    Compare(CompareOp, Expr, Expr),
    /// Whether an integer, usually an exact one, lies in the range of the type.
    Fits(Expr, IntTy),
    /// Conversion to the node's type, from an integer, a `bool`, a float or a field-less enum (its discriminant).
    /// Between integers, `Overflow` applies. A float truncates and saturates, and NaN gives 0.
    Cast(Overflow, Expr),
    Not(Expr),
    And(Expr, Expr),
    Or(Expr, Expr),
    If(Expr, Expr, Expr),

    /// In clauses alone: the second operand, where the first holds. Otherwise the whole clause is undefined, and fails.
    Guard(Expr, Expr),
    /// In clauses alone: the second operand, in which the variable holds the first. It is undefined where either is,
    /// whether or not the variable is read.
    Let(VarId, Expr, Expr),
    /// In checks that have no code alone: whether evaluating the operand meets no failing guard.
    Defined(Expr),
    /// In clauses alone: a parameter as it was on entry, with all that it pointed to then.
    Old(VarId),
    /// In clauses alone. It is undefined where the function's body is.
    SpecCall(FnId, Vec<Expr>),
    /// In clauses alone.
    Quantifier(Quantifier),
    /// In clauses alone: two sequences hold the same elements, equally often.
    Permutation(Expr, Expr),
}

/// What becomes of an integer result outside the node's type. Floats and `int` always have `Never`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Overflow {
    /// Premise: the mathematical result is a value of the type.
    Never,
    Wrap,
    Saturate,
}

/// Integer operations have their mathematical meaning, to which `Overflow` applies. The operands of a machine-typed
/// node have its type, shift amounts and exponents aside; those of an `int` node are integers of any types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    /// With any `Overflow`, as are `Sub` and `Mul`. Integer negation is `0 - x`.
    Add,
    Sub,
    Mul,
    /// Truncates. Premise, as for the next three: an integer divisor is not 0, and a machine-typed quotient fits.
    Div,
    Rem,
    DivEuclid,
    RemEuclid,
    /// On two's complement, or on `bool` with both sides evaluated; likewise the next two.
    BitAnd,
    BitOr,
    BitXor,
    /// Multiplies by a power of two; `Wrap` in a machine type. Premise, as for `Shr`: the amount is not negative, and
    /// is below the width of a machine type, or at most [`MAX_EXACT_SHIFT`] for `int`.
    Shl,
    /// Floor-divides by a power of two.
    Shr,
    /// With any `Overflow`. The exponent is a `u32` for a machine type. Premise for `int`: it is in
    /// `0..=MAX_EXACT_SHIFT`.
    Pow,
    /// On floats, NaN yields the other operand; likewise `Max`.
    Min,
    Max,
    /// Machine types alone, by any `u32` amount; likewise `RotateRight`.
    RotateLeft,
    RotateRight,
}

/// The largest shift amount or exponent that is defined in a clause.
pub const MAX_EXACT_SHIFT: u32 = 1 << 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnaryOp {
    /// Floats alone.
    Neg,
    /// Of a float or an integer. Premise: the node's type, which may be the operand's unsigned twin or `int`, holds it.
    Abs,
    /// Machine integers alone, like the next six.
    BitNot,
    SwapBytes,
    ReverseBits,
    /// Gives a `u32`, like the next two.
    CountOnes,
    LeadingZeros,
    TrailingZeros,
    /// Gives a `bool`; the operand is unsigned.
    IsPowerOfTwo,
    /// A float's bits as an unsigned integer of its width.
    ToBits,
    FromBits,
    /// Floats alone, as in Rust, like the next four.
    Sqrt,
    Floor,
    Ceil,
    Trunc,
    Round,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
}

/// `forall` or `exists`. It is defined only if `body` is defined for every value within the bounds.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantifier {
    pub all: bool,
    /// Outermost first: a bound may name the variables before its own.
    pub binders: Vec<Binder>,
    pub body: Expr,
}

/// A variable that takes the values of its integer type with `low <= var && var < high`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binder {
    pub var: VarId,
    /// An integer of any type. Where a bound is missing, the quantifier cannot be checked at run time.
    pub low: Option<Expr>,
    pub high: Option<Expr>,
}

impl Expr {
    pub fn new(kind: ExprKind, ty: Ty) -> Expr {
        Expr(Arc::new(Node { kind, ty }))
    }

    /// The same for clones of one node, for as long as one of them lives.
    pub fn address(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub fn bool(value: bool) -> Expr {
        Expr::new(ExprKind::Bool(value), Ty::Bool)
    }

    pub fn int(value: impl Into<BigInt>, ty: Ty) -> Expr {
        Expr::new(ExprKind::Int(value.into(), Radix::Decimal), ty)
    }

    pub fn unit() -> Expr {
        Expr::new(ExprKind::Record(0, Vec::new()), Ty::unit())
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let ExprKind::Bool(value) = self.kind { Some(value) } else { None }
    }

    pub fn as_int(&self) -> Option<&BigInt> {
        if let ExprKind::Int(value, _) = &self.kind { Some(value) } else { None }
    }

    pub fn compare(&self, op: CompareOp, right: &Expr) -> Expr {
        Expr::new(ExprKind::Compare(op, self.clone(), right.clone()), Ty::Bool)
    }

    /// An operation in the type of `self`.
    pub fn binary(&self, op: BinaryOp, overflow: Overflow, right: &Expr) -> Expr {
        Expr::new(ExprKind::Binary(op, overflow, self.clone(), right.clone()), self.ty.clone())
    }

    /// An operation on unbounded integers.
    pub fn exact(&self, op: BinaryOp, right: &Expr) -> Expr {
        Expr::new(ExprKind::Binary(op, Overflow::Never, self.clone(), right.clone()), Ty::Exact)
    }

    pub fn negated(&self) -> Expr {
        match &self.kind {
            ExprKind::Bool(value) => Expr::bool(!value),
            ExprKind::Not(inner) => inner.clone(),
            _ => Expr::new(ExprKind::Not(self.clone()), Ty::Bool),
        }
    }

    pub fn and(&self, right: &Expr) -> Expr {
        match (self.as_bool(), right.as_bool()) {
            (Some(true), _) => right.clone(),
            (Some(false), _) | (_, Some(true)) => self.clone(),
            _ => Expr::new(ExprKind::And(self.clone(), right.clone()), Ty::Bool),
        }
    }

    pub fn or(&self, right: &Expr) -> Expr {
        match (self.as_bool(), right.as_bool()) {
            (Some(false), _) => right.clone(),
            (Some(true), _) | (_, Some(false)) => self.clone(),
            _ => Expr::new(ExprKind::Or(self.clone(), right.clone()), Ty::Bool),
        }
    }

    pub fn select(&self, then: &Expr, otherwise: &Expr) -> Expr {
        let ty = if then.ty == otherwise.ty { then.ty.clone() } else { Ty::Exact };
        Expr::new(ExprKind::If(self.clone(), then.clone(), otherwise.clone()), ty)
    }

    /// The same value, in which `var` holds `value`.
    pub fn binding(&self, var: VarId, value: &Expr) -> Expr {
        Expr::new(ExprKind::Let(var, value.clone(), self.clone()), self.ty.clone())
    }

    pub fn borrow(&self, mutability: Mutability) -> Expr {
        let ty = self.ty.clone().borrowed(mutability);
        match &self.kind {
            ExprKind::Deref(reference) if reference.ty == ty => reference.clone(),
            _ => Expr::new(ExprKind::Borrow(self.clone()), ty),
        }
    }

    /// What a reference points to. Any other value is returned as it is.
    pub fn pointee(&self) -> Expr {
        match (&self.kind, self.ty.pointee()) {
            (ExprKind::Borrow(place), _) => place.clone(),
            (_, Some(ty)) => Expr::new(ExprKind::Deref(self.clone()), ty.clone()),
            (_, None) => self.clone(),
        }
    }

    pub fn is_place(&self) -> bool {
        match &self.kind {
            ExprKind::Var(_) | ExprKind::Const(_) | ExprKind::Deref(_) => true,
            ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => base.is_place(),
            _ => false,
        }
    }
}
