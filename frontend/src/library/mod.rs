//! The functions and constants that the library declares without a body: operations on numbers and on memory, and
//! questions about types.

mod ascii;
mod float;
mod hardware;
mod integer;
mod leeway;
mod memory;
mod reflection;

use crate::lower::{Lowerer, inexact, record};
use crate::names::Def;
use crate::types;
use stipula_ir::{CheckKind, Expr, ExprKind, Ty, UnaryOp};

type Table = &'static [(&'static str, fn(&mut Lowerer, &Call) -> Expr)];

/// A use of an entry. The arguments are pure, and may be repeated.
struct Call {
    args: Vec<Expr>,
    /// The generic arguments.
    types: Vec<types::Ty>,
    /// The type of the result.
    ty: Ty,
}

pub(crate) fn intrinsic(lowerer: &mut Lowerer, def: &Def, types: Vec<types::Ty>, mut args: Vec<Expr>, ty: Ty) -> Expr {
    let tables: &[Table] = match lowerer.world.scope(def.scope).path[1] {
        "integers" | "char" => &[integer::TABLE, ascii::TABLE],
        "sync" | "stipula" => &[hardware::TABLE, memory::TABLE],
        "floats" => &[float::TABLE],
        _ => &[memory::TABLE, reflection::TABLE, leeway::TABLE],
    };
    let found = tables.iter().copied().flatten().find(|(name, _)| *name == def.name());
    let Some((_, lowering)) = found else {
        assert!(
            def.parent.is_some_and(|parent| lowerer.world.def(parent).is_trait()),
            "the table lacks `{}`",
            def.name()
        );
        lowerer.error("missing-impl", format!("this needs `{}`, which its `impl` lacks", def.name()), "add it");
        return lowerer.nothing(&ty);
    };
    if ty == Ty::Exact {
        args.iter_mut().for_each(|arg| *arg = inexact(arg));
    }
    lowering(lowerer, &Call { args, types, ty })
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
        lowerer.select(present, record(&self.ty, 1, [value]), record(&self.ty, 0, []))
    }
}

fn unary(op: UnaryOp, value: &Expr, ty: &Ty) -> Expr {
    Expr::new(ExprKind::Unary(op, value.clone()), ty.clone())
}

/// Traps, as the library's own assertion would, unless `condition` holds.
fn assert(lowerer: &mut Lowerer, condition: Expr, message: &str) {
    lowerer.require(CheckKind::Assert, condition, Some(message));
}
