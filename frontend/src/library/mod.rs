//! The one table of library functions: each entry has its signature, for the checker, and its lowering.

mod ascii;
mod float;
mod general;
mod integer;
mod option;
mod slice;
mod vec;

use crate::lower::{Lowerer, Span, record};
use stipula_ir::{CheckKind, Expr, ExprKind, IntTy, Ty, UnaryOp};

/// What a function belongs to. `T` in a signature is the integer or float type itself, or else the element or payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Every machine integer type.
    Int,
    Signed,
    Unsigned,
    U8,
    Char,
    Bool,
    Float,
    /// `[T]`, which arrays and `Vec`s reach by unsizing.
    Slice,
    Str,
    Vec,
    Option,
    /// `Result<T, E>`
    Result,
    /// A range expression over `T`, as in `(1..=9).contains(&x)`.
    Range,
    /// A free function of `core::mem` or `core::cmp`, named with its module: `mem::swap`.
    Free,
    /// A method of a standard trait, whose meaning is structural: `clone`, `default`, `cmp`, `try_from`. The checker
    /// makes sure that no `impl` in the unit gives it another.
    Trait,
}

#[derive(Debug)]
pub struct Method {
    pub owner: Owner,
    pub name: &'static str,
    /// A Rust `fn` pointer type, such as `fn(&mut [T], usize, usize)`. Besides `T` and `E` it may name `Unsigned` and
    /// `Signed` (`T`'s twins; for a float, the integer of its width), `Bytes` (`[u8; size_of::<T>()]`), `Range<X>` (a
    /// range expression over `X`), `Ordering`, and `U` and `N`, a further type and a length to infer.
    pub signature: &'static str,
    /// Whether the first parameter is `self`.
    pub receiver: bool,
    lowering: Lowering,
}

type Lowering = fn(&mut Lowerer, &Call) -> Expr;

/// A use of an entry. The arguments are pure, and may be repeated.
pub(crate) struct Call {
    /// All but a range.
    pub args: Vec<Expr>,
    pub span: Option<Span>,
    /// The type of the result.
    pub ty: Ty,
}

static TABLES: [&[Method]; 7] =
    [integer::TABLE, float::TABLE, ascii::TABLE, slice::TABLE, vec::TABLE, option::TABLE, general::TABLE];

/// The methods of integers that have a meaning on the `int` of clauses.
const EXACT: [&str; 14] = [
    "min",
    "max",
    "clamp",
    "abs",
    "unsigned_abs",
    "abs_diff",
    "signum",
    "pow",
    "div_ceil",
    "div_euclid",
    "rem_euclid",
    "is_negative",
    "is_positive",
    "is_multiple_of",
];

/// Every entry.
pub fn all() -> impl Iterator<Item = &'static Method> {
    TABLES.into_iter().flatten()
}

/// The entries of this name. `get` and `get_mut` have two: with an index, then with a range.
///
/// `try_from` is `fn(U) -> Result<T, E>` for integer to integer, `u32` to `char`, and a slice reference to an array or
/// array reference; the checker settles `E`, and reads `try_into` as it.
pub fn lookup(owner: Owner, name: &str) -> Vec<&'static Method> {
    all().filter(|method| method.name == name && method.owner == owner).collect()
}

/// The names that an owner has, for suggestions.
pub fn names(owner: Owner) -> Vec<&'static str> {
    all().filter(|method| method.owner == owner).map(|method| method.name).collect()
}

const fn method(owner: Owner, name: &'static str, signature: &'static str, lowering: Lowering) -> Method {
    Method { owner, name, signature, receiver: true, lowering }
}

const fn function(owner: Owner, name: &'static str, signature: &'static str, lowering: Lowering) -> Method {
    Method { owner, name, signature, receiver: false, lowering }
}

impl Method {
    /// Whether it can change an argument.
    pub fn changes(&self) -> bool {
        self.signature.contains("&mut")
    }

    /// Whether, as a method of an integer, it has an exact meaning in a clause.
    pub fn is_exact(&self) -> bool {
        EXACT.contains(&self.name)
    }

    pub(crate) fn lower(&self, lowerer: &mut Lowerer, mut call: Call) -> Expr {
        if lowerer.in_clause() && !self.convert_args(lowerer, &mut call) {
            let message = format!("`{}` needs a machine integer, and this one is exact", self.name);
            lowerer.error("exact-receiver", message, "give it a type with `as`");
            return lowerer.nothing(&call.ty);
        }
        (self.lowering)(lowerer, &call)
    }

    /// Brings the integers of a clause to the types of the signature. `false` if those are not known.
    fn convert_args(&self, lowerer: &mut Lowerer, call: &mut Call) -> bool {
        let of_integer = matches!(self.owner, Owner::Int | Owner::Signed | Owner::Unsigned | Owner::U8);
        if of_integer && self.is_exact() {
            if call.ty.is_integer() && call.args.iter().any(|arg| arg.ty != call.args[0].ty || arg.ty == Ty::Exact) {
                call.ty = Ty::Exact;
            }
            return true;
        }
        let own = match self.owner {
            Owner::Option | Owner::Result if call.ty.is_integer() => Some(call.ty.clone()),
            _ if of_integer && self.receiver => Some(call.args[0].ty.clone()),
            _ => None,
        };
        if of_integer && own == Some(Ty::Exact) {
            return false;
        }
        let params = self.signature["fn(".len()..].split(')').next().unwrap_or_default().replace("T, E", "T");
        for (param, arg) in params.split(", ").filter(|param| !param.starts_with("Range")).zip(&mut call.args) {
            let wanted = match param {
                "usize" => Some(lowerer.usize()),
                "u32" => Some(Ty::Int(IntTy::U32)),
                "T" => own.clone(),
                "Signed" | "Unsigned" => {
                    own.as_ref().and_then(Ty::int).map(|int| Ty::Int(IntTy { signed: param == "Signed", ..int }))
                }
                _ => None,
            };
            if let Some(wanted) = wanted {
                *arg = lowerer.convert(arg.clone(), &wanted);
            }
        }
        true
    }
}

impl Call {
    /// The arguments, of which the signature gives `N`.
    fn args<const N: usize>(&self) -> [&Expr; N] {
        std::array::from_fn(|nth| &self.args[nth])
    }

    fn first(&self) -> &Expr {
        &self.args[0]
    }

    /// What the first argument points to.
    fn target(&self) -> Expr {
        self.args[0].pointee()
    }

    fn unary(&self, op: UnaryOp) -> Expr {
        unary(op, self.first(), &self.ty)
    }

    /// The result, an `Option`: `Some(value)` if `present` holds.
    fn optional(&self, lowerer: &mut Lowerer, present: &Expr, value: Expr) -> Expr {
        lowerer.select(present, record(&self.ty, SOME, [value]), record(&self.ty, NONE, []))
    }
}

const NONE: usize = 0;
const SOME: usize = 1;
const OK: usize = 0;
const ERR: usize = 1;

fn unary(op: UnaryOp, value: &Expr, ty: &Ty) -> Expr {
    Expr::new(ExprKind::Unary(op, value.clone()), ty.clone())
}

/// Traps, as the library's own assertion would, unless `condition` holds.
fn assert(lowerer: &mut Lowerer, condition: Expr, message: &str) {
    lowerer.require(CheckKind::Assert, condition, Some(message));
}
