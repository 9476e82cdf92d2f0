//! The syntax tree. Lifetimes are left out: rustc checks them, and they never change what a program computes.

use crate::literal::Literal;
use crate::{MacroScope, Mark, Name, Span};
use stipula_ir::{BinaryOp, CompareOp, Mutability};

#[derive(Clone, Copy, Debug)]
pub struct Ident {
    pub name: Name,
    pub mark: Mark,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Attribute {
    /// The first name of its path.
    pub name: Name,
    /// It is one of Stipula's, which rustc does not know.
    pub ours: bool,
    /// What follows its path: brackets, or `=` and a value.
    pub input: Span,
    /// For a clause, what it says.
    pub clause: Option<Expr>,
    /// Its path with that input.
    pub meta: Span,
    /// From the `#` to the `]`.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Path {
    pub root: Root,
    pub segments: Vec<Segment>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Root {
    /// It starts with a name, or with `self`, `super` or `crate`.
    Relative,
    /// `::name`
    Global,
    /// `$crate`, as in `Kind::Crate`.
    Crate(u32),
    /// `<Type>::` or `<Type as Trait>::`
    Qualified(Box<Type>, Option<Box<Path>>),
}

#[derive(Clone, Debug)]
pub struct Segment {
    pub ident: Ident,
    /// `Fn(A) -> B` is `Fn<(A,), Output = B>`.
    pub args: Vec<GenericArg>,
    /// The name with its arguments.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum GenericArg {
    /// A lone name may turn out to be a constant.
    Type(Type),
    Const(Expr),
    /// `Item = Type`
    Equals(Segment, Type),
    /// `Item: Bounds`
    Bounded(Segment, Vec<Bound>),
}

#[derive(Clone, Debug)]
pub struct Bound {
    /// `?Sized`
    pub is_relaxed: bool,
    pub path: Path,
}

#[derive(Clone, Debug)]
pub struct Type {
    pub kind: TypeKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum TypeKind {
    Path(Path),
    Ref(Mutability, Box<Type>),
    Pointer(Mutability, Box<Type>),
    Tuple(Vec<Type>),
    Array(Box<Type>, Box<Expr>),
    Slice(Box<Type>),
    /// `is_plain` unless it is `unsafe`, `extern` or variadic.
    Fn {
        params: Vec<Type>,
        result: Option<Box<Type>>,
        is_plain: bool,
    },
    Impl(Vec<Bound>),
    Dyn(Vec<Bound>),
    Never,
    Infer,
    /// A macro that was not expanded.
    Refused(Refusal),
}

#[derive(Clone, Debug, Default)]
pub struct Generics {
    pub params: Vec<GenericParam>,
    /// The bounds on the parameters, and the `where` clause.
    pub predicates: Vec<(Type, Vec<Bound>)>,
    pub lifetimes: usize,
    /// From the `<` to the `>`.
    pub span: Span,
    /// From `where` on; if there is none, where it would stand.
    pub where_span: Span,
}

#[derive(Clone, Debug)]
pub struct GenericParam {
    pub ident: Ident,
    /// The type of a const parameter.
    pub ty: Option<Type>,
    pub default: Option<GenericArg>,
    /// The `=` with the default.
    pub default_span: Span,
}

#[derive(Clone, Debug)]
pub enum Visibility {
    Private,
    Public,
    /// `pub(crate)`, `pub(super)`, `pub(self)` or `pub(in path)`.
    Within(Path),
}

#[derive(Clone, Debug)]
pub struct Item {
    /// The outer ones, then the inner.
    pub attrs: Vec<Attribute>,
    pub visibility: Visibility,
    /// For an item with no name, its first keyword.
    pub ident: Ident,
    pub kind: ItemKind,
    /// It exists only under `cfg(test)`.
    pub is_for_tests: bool,
    /// With its attributes.
    pub span: Span,
    /// Without them.
    pub bare: Span,
}

#[derive(Clone, Debug)]
pub enum ItemKind {
    Fn(Box<Function>),
    /// A struct or union has one variant, of its own name.
    Adt(AdtKind, Generics, Vec<Variant>),
    Const(Box<Constant>),
    /// An alias, or an associated type.
    Type {
        generics: Generics,
        bounds: Vec<Bound>,
        ty: Option<Type>,
    },
    Trait {
        generics: Generics,
        supertraits: Vec<Bound>,
        items: Vec<Item>,
        is_unsafe: bool,
        braces: Span,
    },
    Impl(Box<Impl>),
    /// What its braces hold after the inner attributes, unless it is in a file of its own; and the macros that it sees.
    Mod(Option<Span>, MacroScope),
    Use(Vec<Import>),
    /// The item's name is what the crate is called here.
    ExternCrate(Ident),
    /// `extern "C" { .. }`, with the name of its ABI.
    Foreign(String, Vec<Item>),
    MacroRules(std::rc::Rc<crate::Macro>),
    /// A call of a macro that no `macro_rules!` before it defines: its path must be resolved first.
    MacroCall(MacroCall),
    /// `stipula::block! { .. }`, with what its brackets hold.
    Block(Span, MacroScope),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AdtKind {
    Struct,
    Enum,
    Union,
}

#[derive(Clone, Debug)]
pub struct MacroCall {
    pub path: Path,
    /// With its brackets.
    pub input: Span,
    pub scope: MacroScope,
    /// How many expansions lie around it.
    pub depth: usize,
    pub span: Span,
}

/// One leaf of a `use`.
#[derive(Clone, Debug)]
pub struct Import {
    pub path: Path,
    /// The name that it gives, which may be `_`. `None` for a glob.
    pub name: Option<Ident>,
    /// It was written `{self}`, and so gives no value or macro.
    pub is_self: bool,
    /// The leaf alone.
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Variant {
    pub attrs: Vec<Attribute>,
    pub ident: Ident,
    pub shape: Shape,
    pub fields: Vec<Field>,
    pub discriminant: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    Named,
    Tuple,
    Unit,
}

#[derive(Clone, Debug)]
pub struct Field {
    pub attrs: Vec<Attribute>,
    pub visibility: Visibility,
    /// A positional field is named by its number.
    pub name: Name,
    pub ty: Type,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Constant {
    pub ty: Type,
    pub value: Option<Expr>,
    /// For a `static`, whether it is `mut`.
    pub storage: Option<Mutability>,
}

#[derive(Clone, Debug)]
pub struct Impl {
    pub generics: Generics,
    pub of_trait: Option<Path>,
    pub is_negative: bool,
    pub is_unsafe: bool,
    pub self_ty: Type,
    pub items: Vec<Item>,
    pub braces: Span,
}

#[derive(Clone, Debug)]
pub struct Function {
    pub is_const: bool,
    /// The `async`, `unsafe` or `extern` before `fn`, or the `...` among its parameters.
    pub unusual: Option<Ident>,
    /// `safe fn`, in an `extern` block.
    pub is_safe: bool,
    pub generics: Generics,
    /// A receiver is a parameter named `self`, with its type written out.
    pub params: Vec<Param>,
    pub has_receiver: bool,
    pub parentheses: Span,
    pub result: Option<Type>,
    pub body: Option<Unparsed>,
}

#[derive(Clone, Debug)]
pub struct Param {
    pub pat: Pat,
    pub ty: Type,
}

/// A body that has not been read yet.
#[derive(Clone, Debug)]
pub struct Unparsed {
    /// With its braces.
    pub span: Span,
    pub scope: MacroScope,
}

#[derive(Clone, Debug)]
pub struct Block {
    pub stmts: Vec<Stmt>,
    pub tail: Option<Box<Expr>>,
    /// Its own items, wherever they stand in it.
    pub items: Vec<Item>,
    /// With its braces.
    pub span: Span,
    /// What the braces hold, after any inner attributes.
    pub contents: Span,
}

#[derive(Clone, Debug)]
pub enum Stmt {
    Let(Box<Let>),
    /// Whether a `;` follows it.
    Expr(Expr, bool),
    /// Where a `macro_rules!` stands. The names in it mean the variables that are in scope there.
    MacroRules(Span),
}

#[derive(Clone, Debug)]
pub struct Let {
    pub pat: Pat,
    pub ty: Option<Type>,
    pub value: Option<Expr>,
    pub otherwise: Option<Expr>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Literal(Literal),
    Path(Box<Path>),
    /// In parentheses, visible or not, or the expansion of a macro.
    Paren(Box<Expr>),
    Tuple(Vec<Expr>),
    Array(Vec<Expr>),
    Repeat(Box<Expr>, Box<Expr>),
    Struct(Box<StructExpr>),
    Neg(Box<Expr>),
    Not(Box<Expr>),
    Deref(Box<Expr>),
    Borrow(Mutability, Box<Expr>),
    Binary(Operator, Box<Expr>, Box<Expr>),
    Cast(Box<Expr>, Box<Type>),
    /// Whether its end is included.
    Range(Option<Box<Expr>>, Option<Box<Expr>>, bool),
    Call(Box<Expr>, Vec<Expr>),
    Method(Box<MethodCall>),
    Field(Box<Expr>, Ident),
    Index(Box<Expr>, Box<Expr>),
    Try(Box<Expr>),
    Closure(Box<Closure>),
    Block(Box<Block>, Option<Ident>),
    Unsafe(Box<Block>),
    Const(Box<Block>),
    If(Box<Expr>, Box<Expr>, Option<Box<Expr>>),
    Let(Box<Pat>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Loop(Box<Loop>),
    Break(Option<Ident>, Option<Box<Expr>>),
    Continue(Option<Ident>),
    Return(Option<Box<Expr>>),
    /// `_`, left of an assignment or as a length.
    Infer,
    /// A call of one of the macros that have a meaning of their own.
    Builtin(Box<BuiltinCall>),
    /// `cfg!(debug_assertions)`, on which no proof may rest.
    DebugAssertions,
    Refused(Refusal),
}

/// What was parsed, and has no meaning for us.
#[derive(Clone, Debug)]
pub enum Refusal {
    /// A call of a macro that was not found.
    Macro(Name),
    /// As in "an `async` block".
    Construct(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Arithmetic(BinaryOp),
    Update(BinaryOp),
    Compare(CompareOp),
    Assign,
    And,
    Or,
    /// `==>`
    Implies,
}

#[derive(Clone, Debug)]
pub struct StructExpr {
    pub path: Path,
    pub fields: Vec<FieldValue>,
    /// After the `..`; where nothing follows that, `Infer`.
    pub base: Option<Expr>,
}

#[derive(Clone, Debug)]
pub struct FieldValue {
    pub ident: Ident,
    pub value: Expr,
    /// `name` for `name: name`.
    pub is_short: bool,
}

#[derive(Clone, Debug)]
pub struct MethodCall {
    pub receiver: Expr,
    pub method: Segment,
    pub args: Vec<Expr>,
    pub parentheses: Span,
}

#[derive(Clone, Debug)]
pub struct Closure {
    pub is_move: bool,
    pub params: Vec<(Pat, Option<Type>)>,
    pub result: Option<Type>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Arm {
    pub pat: Pat,
    pub guard: Option<Expr>,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub struct Loop {
    pub attrs: Vec<Attribute>,
    pub label: Option<Ident>,
    pub head: LoopHead,
    pub body: Expr,
}

#[derive(Clone, Debug)]
pub enum LoopHead {
    Forever,
    While(Expr),
    For(Pat, Expr),
}

#[derive(Clone, Debug)]
pub struct BuiltinCall {
    pub which: crate::Builtin,
    pub path: Path,
    /// For `vec!`, one array. For `matches!`, one `match`. A named argument of a format is an assignment.
    pub args: Vec<Expr>,
    /// With its brackets.
    pub input: Span,
}

#[derive(Clone, Debug)]
pub struct Pat {
    pub kind: PatKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum PatKind {
    Wild,
    /// `..`
    Rest,
    /// A binding, or else a constant or a variant.
    Name {
        ident: Ident,
        by_ref: Option<Mutability>,
        is_mutable: bool,
        inner: Option<Box<Pat>>,
    },
    /// A literal, perhaps negated, or a path.
    Value(Box<Expr>),
    Range(Option<Box<Expr>>, Option<Box<Expr>>, bool),
    Ref(Mutability, Box<Pat>),
    Tuple(Vec<Pat>),
    TupleStruct(Path, Vec<Pat>),
    /// Each field with whether it is written short, and whether `..` ends them.
    Struct(Path, Vec<(Ident, Pat, bool)>, bool),
    Slice(Vec<Pat>),
    Or(Vec<Pat>),
    Refused(Refusal),
}

impl Path {
    pub fn of(ident: Ident) -> Path {
        let segments = vec![Segment { ident, args: Vec::new(), span: ident.span }];
        Path { root: Root::Relative, segments, span: ident.span }
    }

    /// The one name that it consists of.
    pub fn ident(&self) -> Option<Ident> {
        match (&self.root, self.segments.as_slice()) {
            (Root::Relative, [only]) if only.args.is_empty() => Some(only.ident),
            _ => None,
        }
    }

    pub fn last_name(&self) -> Name {
        self.segments.last().map_or("", |segment| segment.ident.name)
    }
}

impl Expr {
    /// Without the parentheses around it.
    pub fn bare(&self) -> &Expr {
        if let ExprKind::Paren(inner) = &self.kind { inner.bare() } else { self }
    }

    /// The one name that it consists of.
    pub fn ident(&self) -> Option<Ident> {
        if let ExprKind::Path(path) = &self.bare().kind { path.ident() } else { None }
    }
}

impl Item {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attrs.iter().find(|attribute| attribute.name == name)
    }

    /// Whether it has this attribute of Stipula's.
    pub fn is_for_proofs(&self) -> bool {
        self.is("spec") || self.is("lemma")
    }

    pub fn is(&self, name: &str) -> bool {
        self.attribute(name).is_some_and(|attribute| attribute.ours)
    }

    pub fn generics(&self) -> Option<&Generics> {
        match &self.kind {
            ItemKind::Fn(function) => Some(&function.generics),
            ItemKind::Impl(block) => Some(&block.generics),
            ItemKind::Adt(_, generics, _) | ItemKind::Type { generics, .. } | ItemKind::Trait { generics, .. } => {
                Some(generics)
            }
            _ => None,
        }
    }
}

/// The clauses of one kind among some attributes.
pub fn clauses<'a>(attrs: &'a [Attribute], kind: &str) -> Vec<&'a Expr> {
    attrs.iter().filter(|attribute| attribute.name == kind).filter_map(|attribute| attribute.clause.as_ref()).collect()
}

impl Type {
    pub fn named(ident: Ident) -> Type {
        Type { kind: TypeKind::Path(Path::of(ident)), span: ident.span }
    }
}

impl Expr {
    /// Calls `visit` with each expression directly inside it, but those in a block's statements or a clause.
    pub fn operands<'e>(&'e self, visit: &mut dyn FnMut(&'e Expr)) {
        use ExprKind::*;
        let (first, second, list): (Option<&Expr>, Option<&Expr>, &[Expr]) = match &self.kind {
            Paren(a) | Neg(a) | Not(a) | Deref(a) | Borrow(_, a) | Cast(a, _) | Field(a, _) | Try(a) | Let(_, a) => {
                (Some(a), None, &[])
            }
            Repeat(a, b) | Binary(_, a, b) | Index(a, b) => (Some(a), Some(b), &[]),
            Range(a, b, _) => (a.as_deref(), b.as_deref(), &[]),
            Break(_, a) | Return(a) => (a.as_deref(), None, &[]),
            Tuple(list) | Array(list) => (None, None, list),
            Call(callee, list) => (Some(callee), None, list),
            Method(call) => (Some(&call.receiver), None, &call.args),
            Builtin(call) => (None, None, &call.args),
            Closure(closure) => (Some(&closure.body), None, &[]),
            If(test, then, otherwise) => {
                (Some(test), Some(then), otherwise.as_deref().map_or(&[], std::slice::from_ref))
            }
            Loop(repeat) => match &repeat.head {
                LoopHead::Forever => (Some(&repeat.body), None, &[]),
                LoopHead::While(head) | LoopHead::For(_, head) => (Some(head), Some(&repeat.body), &[]),
            },
            Struct(record) => {
                return record.fields.iter().map(|field| &field.value).chain(&record.base).for_each(visit);
            }
            Match(value, arms) => {
                visit(value);
                return arms.iter().flat_map(|arm| arm.guard.iter().chain([&arm.body])).for_each(visit);
            }
            _ => return,
        };
        first.into_iter().chain(second).chain(list).for_each(visit);
    }
}
