//! Expressions. All but a [`ExprKind::Call`] are pure. A node with the name of one in `stipula_ir` means the same, and
//! has the same premise.

use std::ops::Deref;
use std::sync::Arc;
use stipula_ir::{BigInt, BinaryOp, CompareOp, ConstId, FnId, IntTy, Mutability, Overflow, Radix, Ty, UnaryOp, VarId};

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

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum ExprKind {
    // Values.
    Bool(bool),
    Int(BigInt, Radix),
    Float(u64),
    Bytes(Arc<[u8]>),
    FnPtr(FnId),
    Record(usize, Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Expr),
    /// A value of any type that may be copied, and is never used otherwise.
    Blank,

    // Places, and what is asked of them.
    Var(VarId),
    Const(ConstId),
    Deref(Expr),
    Field {
        base: Expr,
        variant: usize,
        field: usize,
    },
    /// Where it is assigned, an element of a `Vec` need only lie below the capacity, as need a window's.
    Index(Expr, Expr),
    Window {
        base: Expr,
        start: Expr,
        len: Expr,
    },
    /// That of a `Vec` whose elements own nothing may be assigned.
    Len(Expr),
    Capacity(Expr),
    IsVariant(Expr, usize),
    Borrow(Expr),

    // Operations.
    Unary(UnaryOp, Expr),
    Binary(BinaryOp, Overflow, Expr, Expr),
    Compare(CompareOp, Expr, Expr),
    Fits(Expr, IntTy),
    Cast(Overflow, Expr),
    Not(Expr),
    And(Expr, Expr),
    Or(Expr, Expr),
    If(Expr, Expr, Expr),
    /// As `If`, but both values are evaluated, and the machine should not branch.
    Select(Expr, Expr, Expr),
    Helper(Helper, Vec<Expr>),
    /// A call of a routine. Unless that is total it has effects, and stands only where C evaluates it once, and in an
    /// order that does not matter.
    Call(FnId, Vec<Expr>),

    // What clauses alone have.
    Guard(Expr, Expr),
    Let(VarId, Expr, Expr),
    Old(VarId),
    SpecCall(FnId, Vec<Expr>),
    Quantifier(Quantifier),
    Permutation(Expr, Expr),
}

/// The pure functions of `stipula_tune.h`, which says what each computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Helper {
    Reciprocal,
    Quotient,
    Remainder,
    Wrapped,
    Usually,
    FloatQuotient,
    DoubleQuotient,
    HasCrc,
    Crc,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Quantifier {
    pub all: bool,
    pub binders: Vec<Binder>,
    pub body: Expr,
}

/// A clause whose quantifier lacks a bound has no code.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Binder {
    pub var: VarId,
    pub low: Expr,
    pub high: Expr,
}

/// The operands of an `ExprKind`, left to right, by the kind of reference that leads to it.
macro_rules! operands {
    ($kind:expr) => {{
        use ExprKind::*;
        match $kind {
            Bool(_) | Int(..) | Float(_) | Bytes(_) | FnPtr(_) | Blank | Var(_) | Const(_) | Old(_) => Vec::new(),
            Repeat(a) | Deref(a) | Field { base: a, .. } | Len(a) | Capacity(a) | IsVariant(a, _) => vec![a],
            Borrow(a) | Unary(_, a) | Fits(a, _) | Cast(_, a) | Not(a) => vec![a],
            Index(a, b) | Binary(_, _, a, b) | Compare(_, a, b) | And(a, b) | Or(a, b) => vec![a, b],
            Guard(a, b) | Let(_, a, b) | Permutation(a, b) => vec![a, b],
            Window { base: a, start: b, len: c } | If(a, b, c) | Select(a, b, c) => vec![a, b, c],
            Record(_, all) | Array(all) | Helper(_, all) | Call(_, all) | SpecCall(_, all) => Vec::from_iter(all),
            Quantifier(self::Quantifier { binders, body, .. }) => {
                let bounds = binders.into_iter().flat_map(|Binder { low, high, .. }| [low, high]);
                bounds.chain([body]).collect()
            }
        }
    }};
}

impl Expr {
    pub fn operands(&self) -> Vec<&Expr> {
        operands!(&self.kind)
    }

    /// The same node over the operands that `f` makes of the present ones. It is shared where they are.
    pub fn map(&self, f: &mut dyn FnMut(&Expr) -> Expr) -> Expr {
        let (mut kind, mut is_same) = (self.kind.clone(), true);
        for operand in operands!(&mut kind) {
            let made = f(operand);
            is_same &= Arc::ptr_eq(&made.0, &operand.0);
            *operand = made;
        }
        if is_same { self.clone() } else { self.with(kind) }
    }

    /// Whether `test` holds of this node or one below it.
    pub fn any(&self, test: &mut dyn FnMut(&Expr) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }

    /// Calls `f` on this node, then on those below it.
    pub fn visit<'a>(&'a self, f: &mut dyn FnMut(&'a Expr)) {
        f(self);
        self.operands().into_iter().for_each(|operand| operand.visit(f));
    }

    /// Whether it has more than `limit` nodes, of which no more are visited.
    pub fn exceeds(&self, limit: usize) -> bool {
        let mut seen = 0..limit;
        self.any(&mut |_| seen.next().is_none())
    }

    pub fn mentions(&self, var: VarId) -> bool {
        self.any(&mut |node| node.as_var() == Some(var))
    }

    pub fn has_part(&self, part: &Expr) -> bool {
        self.any(&mut |node| node == part)
    }

    /// With the outermost parts replaced for which `f` has a replacement.
    pub fn replaced(&self, f: &mut dyn FnMut(&Expr) -> Option<Expr>) -> Expr {
        f(self).unwrap_or_else(|| self.map(&mut |operand| operand.replaced(f)))
    }

    pub fn substituted(&self, var: VarId, value: &Expr) -> Expr {
        self.replaced(&mut |node| (node.as_var() == Some(var)).then(|| value.clone()))
    }

    /// What a field, an element or a window is a part of.
    pub fn whole(&self) -> Option<&Expr> {
        match &self.kind {
            ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => Some(base),
            ExprKind::Len(base) if matches!(base.ty, Ty::Vec(_)) => Some(base),
            _ => None,
        }
    }

    /// The variable that a place is a part of, unless a reference lies between them.
    pub fn root(&self) -> Option<VarId> {
        self.as_var().or_else(|| self.whole()?.root())
    }

    pub fn is_place(&self) -> bool {
        match self.kind {
            ExprKind::Var(_) | ExprKind::Const(_) | ExprKind::Deref(_) => true,
            ExprKind::Len(_) => false,
            _ => self.whole().is_some_and(Expr::is_place),
        }
    }

    pub fn as_var(&self) -> Option<VarId> {
        if let ExprKind::Var(var) = self.kind { Some(var) } else { None }
    }

    pub fn as_int(&self) -> Option<&BigInt> {
        if let ExprKind::Int(value, _) = &self.kind { Some(value) } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let ExprKind::Bool(value) = self.kind { Some(value) } else { None }
    }

    /// Whether it is this integer literal.
    pub fn is(&self, number: i32) -> bool {
        self.as_int().is_some_and(|value| *value == number.into())
    }
}

/// Constructors. Those of conditions fold what is known.
impl Expr {
    pub fn new(kind: ExprKind, ty: Ty) -> Expr {
        Expr(Arc::new(Node { kind, ty }))
    }

    /// Another node of the same type.
    pub fn with(&self, kind: ExprKind) -> Expr {
        Expr::new(kind, self.ty.clone())
    }

    pub fn unit() -> Expr {
        Expr::new(ExprKind::Record(0, Vec::new()), Ty::unit())
    }

    pub fn bool(value: bool) -> Expr {
        Expr::new(ExprKind::Bool(value), Ty::Bool)
    }

    pub fn int(value: impl Into<BigInt>, ty: Ty) -> Expr {
        Expr::new(ExprKind::Int(value.into(), Radix::Decimal), ty)
    }

    /// A literal of the same type.
    pub fn number(&self, value: impl Into<BigInt>) -> Expr {
        Expr::int(value, self.ty.clone())
    }

    pub fn binary(&self, op: BinaryOp, overflow: Overflow, right: &Expr) -> Expr {
        self.with(ExprKind::Binary(op, overflow, self.clone(), right.clone()))
    }

    /// An operation whose result is known to fit.
    pub fn apply(&self, op: BinaryOp, right: &Expr) -> Expr {
        self.binary(op, Overflow::Never, right)
    }

    /// An operation on unbounded integers.
    pub fn exact(&self, op: BinaryOp, right: &Expr) -> Expr {
        Expr::new(self.apply(op, right).kind.clone(), Ty::Exact)
    }

    /// `self as ty`
    pub fn cast(&self, ty: &Ty) -> Expr {
        match (self.as_int(), ty.int()) {
            _ if self.ty == *ty => self.clone(),
            (Some(number), Some(int)) if int.contains(number) => Expr::new(self.kind.clone(), ty.clone()),
            _ => Expr::new(ExprKind::Cast(Overflow::Wrap, self.clone()), ty.clone()),
        }
    }

    pub fn compare(&self, op: CompareOp, right: &Expr) -> Expr {
        Expr::new(ExprKind::Compare(op, self.clone(), right.clone()), Ty::Bool)
    }

    pub fn negated(&self) -> Expr {
        match &self.kind {
            ExprKind::Not(inner) => inner.clone(),
            _ => self.as_bool().map_or_else(|| self.with(ExprKind::Not(self.clone())), |value| Expr::bool(!value)),
        }
    }

    pub fn and(&self, right: &Expr) -> Expr {
        self.junction(true, right, ExprKind::And)
    }

    pub fn or(&self, right: &Expr) -> Expr {
        self.junction(false, right, ExprKind::Or)
    }

    fn junction(&self, neutral: bool, right: &Expr, join: fn(Expr, Expr) -> ExprKind) -> Expr {
        match self.as_bool() {
            Some(known) if known == neutral => right.clone(),
            None if right.as_bool() != Some(neutral) => self.with(join(self.clone(), right.clone())),
            _ => self.clone(),
        }
    }

    /// `if self { then } else { otherwise }`, which is an `int` if the two are integers of different types.
    pub fn choose(&self, then: &Expr, otherwise: &Expr) -> Expr {
        let kind = ExprKind::If(self.clone(), then.clone(), otherwise.clone());
        if then.ty == otherwise.ty { then.with(kind) } else { Expr::new(kind, Ty::Exact) }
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
        if let ExprKind::Borrow(place) = &self.kind {
            return place.clone();
        }
        self.ty.pointee().map_or_else(|| self.clone(), |ty| Expr::new(ExprKind::Deref(self.clone()), ty.clone()))
    }
}
