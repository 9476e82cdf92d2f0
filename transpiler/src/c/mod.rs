//! The C syntax tree, and its one printer.
//!
//! The tree has no parentheses and no names for local variables: the printer owns precedence and layout, and
//! `names::locals` names the variables once it is known which of them are left.

mod layout;
mod misra;
mod polish;
mod print;
mod text;

pub use polish::polish;
pub use print::{expression, file};
pub use text::{character, string};

#[derive(Clone, Debug, PartialEq)]
pub enum Type {
    Named(String),
    Const(Box<Type>),
    Volatile(Box<Type>),
    /// Of a pointer.
    Restrict(Box<Type>),
    /// Of a local variable that lives as long as the program.
    Static(Box<Type>),
    Pointer(Box<Type>),
    Array(Box<Type>, u64),
    Function(Box<Type>, Vec<Type>),
}

impl Type {
    pub fn named(name: impl Into<String>) -> Type {
        Type::Named(name.into())
    }

    pub fn void() -> Type {
        Type::named("void")
    }

    pub fn pointer(self) -> Type {
        Type::Pointer(Box::new(self))
    }

    /// C qualifies an array by its elements.
    pub fn constant(self) -> Type {
        match self {
            Type::Array(element, len) => Type::Array(Box::new(element.constant()), len),
            Type::Const(_) => self,
            _ => Type::Const(Box::new(self)),
        }
    }
}

/// An index into [`Function::locals`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocalId(pub usize);

#[derive(Clone, Debug)]
pub struct Local {
    pub name: String,
    /// The source chose the name, so it has the first claim to it.
    pub from_source: bool,
    /// It may be left out if nothing reads it.
    pub optional: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Expr {
    /// A global name or a literal.
    Atom(String),
    /// An integer constant as it is written, with its value.
    Constant(Box<Expr>, i128),
    Local(LocalId),
    /// In parentheses that the grammar does not need.
    Grouped(Box<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Index(Box<Expr>, Box<Expr>),
    Member(Box<Expr>, String),
    Prefix(&'static str, Box<Expr>),
    Postfix(&'static str, Box<Expr>),
    Cast(Type, Box<Expr>),
    /// Assignments too.
    Binary(&'static str, Box<Expr>, Box<Expr>),
    Conditional(Box<Expr>, Box<Expr>, Box<Expr>),
    /// An initializer list, with the members that it designates. After a cast, it is a compound literal.
    Braces(Vec<(Option<String>, Expr)>),
    /// The operand of `sizeof` or of a macro.
    Type(Type),
}

impl Expr {
    pub fn atom(text: impl Into<String>) -> Expr {
        Expr::Atom(text.into())
    }

    pub fn number(value: impl ToString) -> Expr {
        Expr::Atom(value.to_string())
    }

    pub fn call(name: impl Into<String>, args: impl Into<Vec<Expr>>) -> Expr {
        Expr::Call(Box::new(Expr::atom(name)), args.into())
    }

    pub fn list(items: impl IntoIterator<Item = Expr>) -> Expr {
        Expr::Braces(items.into_iter().map(|item| (None, item)).collect())
    }

    pub fn binary(self, op: &'static str, right: Expr) -> Expr {
        let is_fixed = |side: &Expr| !side.any(&|part| matches!(part, Expr::Local(_) | Expr::Call(..)));
        let may_be_refused =
            ["/", "%"].contains(&op) && !right.is_plainly_nonzero() && is_fixed(&self) && is_fixed(&right);
        let right = if may_be_refused { Expr::call("STP_MAY_BE_ZERO", [right]) } else { right };
        Expr::Binary(op, Box::new(self), Box::new(right))
    }

    fn is_plainly_nonzero(&self) -> bool {
        match self {
            Expr::Constant(_, value) => *value != 0,
            Expr::Atom(text) => text.trim_end_matches('f').parse::<f64>().is_ok_and(|value| value != 0.0),
            Expr::Prefix("-", inner) => inner.is_plainly_nonzero(),
            _ => false,
        }
    }

    pub fn prefix(self, op: &'static str) -> Expr {
        match (op, self) {
            ("&", Expr::Prefix("*", inner)) | ("*", Expr::Prefix("&", inner)) => *inner,
            (_, operand) => Expr::Prefix(op, Box::new(operand)),
        }
    }

    pub fn postfix(self, op: &'static str) -> Expr {
        Expr::Postfix(op, Box::new(self))
    }

    pub fn member(self, name: impl Into<String>) -> Expr {
        Expr::Member(Box::new(self), name.into())
    }

    pub fn index(self, index: Expr) -> Expr {
        Expr::Index(Box::new(self), Box::new(index))
    }

    pub fn cast(self, ty: Type) -> Expr {
        Expr::Cast(ty, Box::new(self))
    }

    pub fn select(self, then: Expr, otherwise: Expr) -> Expr {
        Expr::Conditional(Box::new(self), Box::new(then), Box::new(otherwise))
    }

    pub fn assign(self, value: Expr) -> Stmt {
        Stmt::Expr(self.binary("=", value))
    }

    pub fn operands(&self) -> Vec<&Expr> {
        match self {
            Expr::Atom(_) | Expr::Constant(..) | Expr::Local(_) | Expr::Type(_) => Vec::new(),
            Expr::Call(callee, args) => [&**callee].into_iter().chain(args).collect(),
            Expr::Member(a, _) | Expr::Prefix(_, a) | Expr::Postfix(_, a) | Expr::Cast(_, a) => vec![a],
            Expr::Grouped(a) => vec![a],
            Expr::Index(a, b) | Expr::Binary(_, a, b) => vec![a, b],
            Expr::Conditional(a, b, c) => vec![a, b, c],
            Expr::Braces(items) => items.iter().map(|(_, item)| item).collect(),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Expr) -> bool) -> bool {
        test(self) || self.operands().into_iter().any(|operand| operand.any(test))
    }
}

#[derive(Clone, Debug)]
pub struct Declaration {
    pub local: LocalId,
    pub ty: Type,
    pub value: Option<Expr>,
    /// The function that frees the variable if a trap unwinds past it.
    pub cleanup: Option<String>,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub enum Stmt {
    Declare(Declaration),
    Expr(Expr),
    If(Expr, Block, Block),
    /// With no condition, `for (;;)`.
    While(Option<Expr>, Block),
    For(Box<ForHead>, Block),
    /// Each arm with its `case` labels; `default` has none.
    Switch(Expr, Vec<(Vec<Expr>, Block)>),
    Block(Block),
    Break,
    Continue,
    Goto(String),
    Label(String),
    Return(Option<Expr>),
    Comment(&'static str),
    /// A macro that stands for a `#pragma` about the next statement.
    Pragma(String),
    /// A `#line` directive, with the file.
    Line(u32, String),
}

#[derive(Clone, Debug)]
pub struct ForHead {
    pub counter: Declaration,
    pub condition: Option<Expr>,
    pub step: Option<Expr>,
}

impl Stmt {
    pub fn blocks_mut(&mut self) -> Vec<&mut Block> {
        match self {
            Stmt::If(_, then, otherwise) => vec![then, otherwise],
            Stmt::While(_, body) | Stmt::For(_, body) | Stmt::Block(body) => vec![body],
            Stmt::Switch(_, arms) => arms.iter_mut().map(|(_, body)| body).collect(),
            _ => Vec::new(),
        }
    }

    /// Its own expressions, but not those of the blocks inside it.
    pub fn exprs(&self) -> Vec<&Expr> {
        match self {
            Stmt::Declare(declaration) => declaration.value.iter().collect(),
            Stmt::Expr(expr) | Stmt::If(expr, ..) | Stmt::Switch(expr, _) => vec![expr],
            Stmt::While(expr, _) | Stmt::Return(expr) => expr.iter().collect(),
            Stmt::For(head, _) => head.counter.value.iter().chain(&head.condition).chain(&head.step).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether control never goes on to the next statement.
    pub fn is_jump(&self) -> bool {
        match self {
            Stmt::Expr(Expr::Call(callee, _)) => {
                matches!(&**callee, Expr::Atom(name) if [TRAP, TRAP_AT, UNREACHABLE].contains(&name.as_str()))
            }
            _ => matches!(self, Stmt::Break | Stmt::Continue | Stmt::Goto(_) | Stmt::Return(_)),
        }
    }
}

/// The runtime's calls that do not return.
pub const TRAP: &str = "stp_trap";
pub const TRAP_AT: &str = "stp_trap_at";
pub const UNREACHABLE: &str = "STP_UNREACHABLE";

#[derive(Clone, Debug)]
pub struct Function {
    /// Words such as `static`, each with a space after it.
    pub specifiers: String,
    pub result: Type,
    pub name: String,
    pub params: Vec<(LocalId, Type)>,
    pub locals: Vec<Local>,
    /// `None` for a prototype.
    pub body: Option<Block>,
    /// The symbol that a prototype stands for, where that is not its name.
    pub symbol: Option<String>,
}

impl Function {
    pub fn prototype(&self) -> Function {
        let Function { specifiers, result, name, params, locals, symbol, .. } = self;
        let (specifiers, result, name, symbol) = (specifiers.clone(), result.clone(), name.clone(), symbol.clone());
        Function { specifiers, result, name, params: params.clone(), locals: locals.clone(), body: None, symbol }
    }
}

#[derive(Clone, Debug)]
pub struct Member {
    pub docs: Vec<String>,
    pub name: String,
    pub shape: Shape,
}

/// The type of a member.
#[derive(Clone, Debug)]
pub enum Shape {
    Plain(Type),
    Struct(Vec<Member>),
    Union(Vec<Member>),
    Aligned(u64, Box<Shape>),
}

#[derive(Clone, Debug)]
pub enum Item {
    /// It stays with the next item.
    Comment(Vec<String>),
    /// A preprocessor directive, or other text that has no tree.
    Line(String),
    Blank,
    Define(String, Expr),
    /// A use of a macro that declares things.
    Macro(Expr),
    Typedef(String, Shape),
    /// Each constant with its documentation and its value.
    Enum(Vec<(Vec<String>, String, Expr)>),
    Global {
        specifiers: &'static str,
        name: String,
        ty: Type,
        value: Option<Expr>,
    },
    Function(Function),
    /// A definition that is compiled for several sets of instructions, by the macro of this name.
    Versioned(&'static str, Function),
}
