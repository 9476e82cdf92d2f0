//! The typed tree of one body, checked once for all its generic arguments.
//!
//! What can no longer occur: a name to resolve, a method to look up, and an implicit dereference, borrow or coercion.
//! Control flow is still made of expressions, evaluated left to right, and nothing says yet what can fail. An operator
//! or a trait's method means what its types make it, which an instance decides.
//!
//! In a clause, integers of all types mix freely, with no conversion between them. Arithmetic, shifts, bit operations,
//! `abs`, `pow`, `min` and `max` there have type `int`, as has a literal with no suffix and no machine type forced on it.
//! Where a machine type is wanted, lowering converts, and makes the clause undefined if the value does not fit.

use crate::log::Reported;
use crate::names::{DefId, ScopeId};
use crate::types::{TraitRef, Ty};
use rustc_hash::FxHashSet;
use std::ops::Index;
use stipula_ir::{BinaryOp, CompareOp, Mutability};
use stipula_syntax::literal::Literal;
use stipula_syntax::{Mark, Name, Span};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BodyId {
    /// Of a function or a constant.
    Code(DefId),
    /// The `requires`, `ensures` and `decreases` of a function, or the `invariant`s of a struct.
    Contract(DefId),
    /// An array's length, a discriminant or an example.
    Anonymous(Span),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ExprId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PatId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct LocalId(pub usize);

/// Names a loop or a labelled block within its body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LabelId(pub usize);

#[derive(Default)]
pub struct Body {
    pub exprs: Vec<Expr>,
    pub pats: Vec<Pat>,
    pub locals: Vec<Local>,
    pub closures: Vec<Closure>,
    /// A struct's invariants have the one parameter `self`, which is no reference.
    pub params: Vec<Param>,
    /// In a contract, `result`.
    pub result: Option<LocalId>,
    pub value: Option<ExprId>,
    /// For a struct, its invariants.
    pub requires: Vec<ExprId>,
    pub ensures: Vec<ExprId>,
    pub decreases: Option<ExprId>,
    /// Each `#[complexity]`, as a sum of products.
    pub complexity: Vec<(Span, Vec<Vec<stipula_ir::Factor<ExprId>>>)>,
    /// The type behind each `impl Trait` of the result.
    pub hidden: Vec<(Span, Ty)>,
    /// Each use and each declaration of a label, with the name as it is written.
    pub labels: Vec<(LabelId, Span, Mark)>,
    /// The `impl`s that would make a literal an `i32` or an `f64`, if they stood outside the unit.
    pub lacking: Vec<(TraitRef, Span)>,
    /// The numbers whose types come from how they are used.
    pub untyped: FxHashSet<ExprId>,
    /// With an error, the rest means nothing.
    pub failure: Option<Reported>,
}

/// The value that is passed, and the pattern that takes it apart unless it simply names it.
#[derive(Clone, Copy)]
pub struct Param {
    pub local: LocalId,
    pub pat: Option<PatId>,
}

#[derive(Clone, Debug)]
pub struct Local {
    pub name: Name,
    pub ty: Ty,
    /// Declared `mut`.
    pub is_mutable: bool,
    /// The source has no name for it.
    pub is_temporary: bool,
    pub mark: Mark,
    pub span: Span,
}

pub struct Closure {
    pub params: Vec<Param>,
    pub value: ExprId,
    pub is_move: bool,
    /// The locals from this one on are its own.
    pub first_local: LocalId,
    pub captures: Vec<Capture>,
    /// A call may move out of what it has captured.
    pub is_once: bool,
    /// It was written where only an `FnOnce` was asked for, and so is no more than that, whatever it does.
    pub is_taken_by_a_call: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Capture {
    pub place: Place,
    /// `None` if it is moved or copied in.
    pub by_ref: Option<Mutability>,
    /// A call may change it.
    pub is_changed: bool,
    /// Of the place.
    pub ty: Ty,
}

/// A variable, and the steps into it.
#[derive(Clone, Debug, PartialEq)]
pub struct Place {
    pub local: LocalId,
    pub steps: Vec<Step>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    Field(usize),
    /// Through a reference.
    Deref(Mutability),
    /// Into a `Box`. A capture has this step only on the way to a reference.
    Unbox,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Ty,
    pub span: Span,
    /// It is a coercion or an adjustment, which the source does not spell.
    pub is_implicit: bool,
    /// It is part of a clause, or of a spec function.
    pub in_clause: bool,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    /// With whether a `-` stands before it.
    Literal {
        value: Literal,
        is_negative: bool,
        token: Span,
    },
    Local(LocalId),
    /// A constant or a `static`, with its generic arguments.
    Const(DefId, Vec<Ty>, Use),
    /// The value of a const parameter.
    Param(Ty),
    /// A function or a constructor, which its type names.
    Function(Use),
    /// `const { .. }`
    InlineConst(ExprId),
    DebugAssertions,

    /// Of a reference or a `Box`; or else a call of `Deref::deref`, or of `deref_mut` where the place is changed.
    Deref(ExprId),
    /// The node's type says whether it is mutable. The operand need not be a place.
    Borrow(ExprId),
    /// Between references or boxes: from an array to a slice, or from any type to a `dyn`.
    Unsize(ExprId),
    /// A function, a constructor or a closure as a pointer.
    Pointer(ExprId),
    /// What never finishes, where some other type is wanted.
    NeverToAny(ExprId),
    /// Of a tuple or struct.
    Field(ExprId, usize),
    /// Of an array, a slice or a `Vec` by a `usize`; or else a call of `Index::index` or `index_mut`.
    Index(ExprId, ExprId),

    /// A tuple, struct or variant: fields by index in the order written, then the `..base`.
    Record {
        variant: usize,
        fields: Vec<(usize, ExprId)>,
        base: Option<ExprId>,
    },
    /// `[a, b]`, or `vec![a, b]` if the type is a `Vec`.
    Array(Vec<ExprId>),
    /// `[value; N]`, or with a length `vec![value; len]`.
    Repeat(ExprId, Option<ExprId>),
    Closure(usize),

    Neg(ExprId),
    Not(ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// Both operands are borrowed, unless they are scalars.
    Compare(CompareOp, ExprId, ExprId),
    And(ExprId, ExprId),
    Or(ExprId, ExprId),
    /// Between scalars, or from an enum with no fields.
    Cast(ExprId),
    /// `place = value`. For `(a, b) = value` and its kin, the tree has a `let` and plain assignments.
    Assign(ExprId, ExprId),
    /// `place op= value`
    Update(BinaryOp, ExprId, ExprId),

    /// The callee is a function, a constructor, a pointer, a closure, or a place whose type has a `Fn` trait.
    /// A method's receiver is its first argument.
    Call(ExprId, Vec<ExprId>),

    Block(Box<Block>),
    If(ExprId, ExprId, Option<ExprId>),
    /// In the condition of an `if`, a `while` or a guard, alone or among operands of `&&`.
    Let(PatId, ExprId),
    Match(ExprId, Vec<Arm>),
    /// `value?`, with the type of what the function returns.
    Try(ExprId, Ty),
    Loop(Box<Loop>),
    Break(LabelId, Option<ExprId>),
    Continue(LabelId),
    Return(Option<ExprId>),

    Assert(Box<Assert>),
    /// With its message, and the borrows of what the message is given.
    Panic(String, Vec<ExprId>),
    /// `write!` or its kin: the `Formatter` if there is one, then the borrows of what is formatted.
    /// With the indices of those that are a width or a precision.
    Format(Vec<ExprId>, Vec<usize>),
    Claim(ExprId),
    /// `ghost!(clause)`
    Ghost(ExprId),

    /// Clauses alone, like the next three.
    Old(ExprId),
    Implies(ExprId, ExprId),
    Permutation(ExprId, ExprId),
    /// `forall` or `exists` over integer locals.
    Quantifier {
        all: bool,
        vars: Vec<LocalId>,
        body: ExprId,
    },
    Error,
}

/// How the source names an item, so that the text for rustc can say which one we took.
#[derive(Clone, Debug)]
pub struct Use {
    pub scope: ScopeId,
    pub form: UseForm,
}

#[derive(Clone, Debug)]
pub enum UseForm {
    /// No text names it; or it is a constructor, which a path names with no type on the way.
    Implied,
    /// By a path, which is the expression's span. With the type that a trait's member was looked for in.
    Path(Option<Ty>),
    Method(Box<MethodUse>),
}

#[derive(Clone, Debug)]
pub struct MethodUse {
    /// Its name, with any generic arguments.
    pub name: Span,
    pub parentheses: Span,
    /// The receiver's types that were tried, in order, up to the one that has the method.
    pub tried: Vec<Ty>,
    /// It was found through a trait in scope, and not in an inherent `impl` or a bound.
    pub is_extension: bool,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub label: Option<LabelId>,
    pub stmts: Vec<Stmt>,
    pub tail: Option<ExprId>,
    /// An `unsafe` block of the library: what would be checked in it is known to hold.
    pub is_unchecked: bool,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Let { pat: PatId, value: Option<ExprId>, otherwise: Option<ExprId> },
    Expr(ExprId),
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pat: PatId,
    pub guard: Option<ExprId>,
    pub body: ExprId,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub label: LabelId,
    pub name: Option<Name>,
    pub invariants: Vec<ExprId>,
    pub decreases: Option<ExprId>,
    pub head: LoopHead,
    pub body: ExprId,
    /// In the loop's clauses: the variable of its pattern that counts the rounds, as an `int`.
    pub counter: Option<LocalId>,
}

#[derive(Clone, Debug)]
pub enum LoopHead {
    Forever,
    While(ExprId),
    /// Over what `IntoIterator::into_iter` makes of the expression.
    For(PatId, ExprId),
}

#[derive(Clone, Debug)]
pub struct Assert {
    pub condition: ExprId,
    /// The format string, as it is written.
    pub message: Option<String>,
    /// The borrows of what the message is given, which are evaluated only if the condition fails.
    pub operands: Vec<ExprId>,
    pub is_debug: bool,
    /// It is an `assert_eq!` or an `assert_ne!`.
    pub is_of_two_values: bool,
    /// The macro's name, and its brackets.
    pub path: Span,
    pub input: Span,
}

#[derive(Clone, Debug)]
pub struct Pat {
    pub kind: PatKind,
    /// Of what it is matched against.
    pub ty: Ty,
    pub span: Span,
}

/// Default binding modes are spelled out, as `Deref` patterns and bindings by reference.
#[derive(Clone, Debug)]
pub enum PatKind {
    Wild,
    /// `name`, `ref name` or `ref mut name`, with any `@ inner`. The alternatives of an `Or` bind the same locals.
    Bind {
        local: LocalId,
        by_ref: Option<Mutability>,
        inner: Option<PatId>,
        name: Span,
    },
    /// Matches what equals a literal or a constant.
    Equal(ExprId),
    Range {
        low: Option<ExprId>,
        high: Option<ExprId>,
        inclusive: bool,
    },
    Deref(PatId),
    /// A tuple, struct or variant, with the fields that it names, by index.
    Record(usize, Vec<(usize, PatId)>),
    /// An array or slice. `rest` is the `..`, as `Wild` or a binding.
    Slice {
        front: Vec<PatId>,
        rest: Option<PatId>,
        back: Vec<PatId>,
    },
    Or(Vec<PatId>),
}

impl Index<ExprId> for Body {
    type Output = Expr;

    fn index(&self, id: ExprId) -> &Expr {
        &self.exprs[id.0]
    }
}

impl Index<PatId> for Body {
    type Output = Pat;

    fn index(&self, id: PatId) -> &Pat {
        &self.pats[id.0]
    }
}

impl Index<LocalId> for Body {
    type Output = Local;

    fn index(&self, id: LocalId) -> &Local {
        &self.locals[id.0]
    }
}

impl Body {
    /// Whether Rust takes it as a place, and does not copy it before it is borrowed.
    pub fn is_place(&self, id: ExprId) -> bool {
        use ExprKind::*;
        matches!(self[id].kind, Local(_) | Const(..) | InlineConst(_) | Deref(_) | Field(..) | Index(..))
    }

    /// The expressions directly inside one, in the order of their evaluation. A loop's clauses come first.
    pub fn operands(&self, id: ExprId) -> Vec<ExprId> {
        use ExprKind::*;
        match &self[id].kind {
            Literal { .. } | Local(_) | Const(..) | Param(_) | Function(_) | DebugAssertions | Continue(_) | Error => {
                Vec::new()
            }
            InlineConst(a)
            | Deref(a)
            | Borrow(a)
            | Unsize(a)
            | Pointer(a)
            | NeverToAny(a)
            | Field(a, _)
            | Neg(a)
            | Not(a) => vec![*a],
            Cast(a) | Let(_, a) | Try(a, _) | Claim(a) | Ghost(a) | Old(a) | Quantifier { body: a, .. } => vec![*a],
            Index(a, b)
            | Binary(_, a, b)
            | Compare(_, a, b)
            | And(a, b)
            | Or(a, b)
            | Implies(a, b)
            | Permutation(a, b) => vec![*a, *b],
            Assign(place, value) | Update(_, place, value) => vec![*value, *place],
            Repeat(a, b) => [*a].into_iter().chain(*b).collect(),
            Break(_, a) | Return(a) => a.iter().copied().collect(),
            Record { fields, base, .. } => fields.iter().map(|(_, value)| *value).chain(*base).collect(),
            Array(list) | Panic(_, list) | Format(list, _) => list.clone(),
            Closure(index) => vec![self.closures[*index].value],
            Call(callee, args) => [*callee].into_iter().chain(args.iter().copied()).collect(),
            If(test, then, otherwise) => [*test, *then].into_iter().chain(*otherwise).collect(),
            Match(value, arms) => [*value]
                .into_iter()
                .chain(arms.iter().flat_map(|arm| arm.guard.into_iter().chain([arm.body])))
                .collect(),
            Assert(assert) => [assert.condition].into_iter().chain(assert.operands.iter().copied()).collect(),
            Block(block) => {
                let parts = |stmt: &Stmt| match *stmt {
                    Stmt::Let { value, otherwise, .. } => [value, otherwise],
                    Stmt::Expr(expr) => [Some(expr), None],
                };
                block.stmts.iter().flat_map(parts).flatten().chain(block.tail).collect()
            }
            Loop(repeat) => {
                let head =
                    if let LoopHead::While(head) | LoopHead::For(_, head) = repeat.head { Some(head) } else { None };
                repeat.invariants.iter().copied().chain(repeat.decreases).chain(head).chain([repeat.body]).collect()
            }
        }
    }

    /// Whether `test` holds of an expression or one inside it.
    pub fn any(&self, id: ExprId, test: &mut dyn FnMut(ExprId) -> bool) -> bool {
        test(id) || self.operands(id).into_iter().any(|operand| self.any(operand, test))
    }

    pub fn parts(&self, id: PatId) -> Vec<PatId> {
        match &self[id].kind {
            PatKind::Wild | PatKind::Equal(_) | PatKind::Range { .. } => Vec::new(),
            PatKind::Bind { inner, .. } => inner.iter().copied().collect(),
            PatKind::Deref(inner) => vec![*inner],
            PatKind::Record(_, fields) => fields.iter().map(|(_, field)| *field).collect(),
            PatKind::Slice { front, rest, back } => front.iter().chain(rest).chain(back).copied().collect(),
            PatKind::Or(alternatives) => alternatives.clone(),
        }
    }

    /// The variable and the steps that an expression consists of, if that is all it is.
    pub fn place(&self, id: ExprId) -> Option<Place> {
        let (mut place, step) = match self[id].kind {
            ExprKind::Local(local) => return Some(Place { local, steps: Vec::new() }),
            ExprKind::Field(base, field) => (self.place(base)?, Step::Field(field)),
            ExprKind::Deref(base) => (self.place(base)?, Step::Deref(self[base].ty.pointee()?.0)),
            _ => return None,
        };
        place.steps.push(step);
        Some(place)
    }
}

impl Place {
    pub fn then(&self, step: Step) -> Place {
        Place { local: self.local, steps: [&self.steps[..], &[step]].concat() }
    }

    /// Whether it is this place, or a part of it.
    pub fn is_within(&self, outer: &Place) -> bool {
        self.local == outer.local && self.steps.starts_with(&outer.steps)
    }
}

impl Capture {
    /// The type of the closure's field.
    pub fn stored(&self) -> Ty {
        self.by_ref.map_or_else(|| self.ty.clone(), |access| self.ty.borrowed(access))
    }
}
