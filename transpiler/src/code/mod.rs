//! The back end's own representation. It has the types, constants and operators of `stipula_ir`, under the same names,
//! and expressions and statements of its own.
//!
//! What can no longer occur here: a proven check, and a contract or an invariant apart from the code. What is new: a
//! call inside an expression, and the operations of a machine that tuning chooses. [`Stage`] says which nodes may occur
//! when, and [`validate`] holds a pass to that.

mod builder;
mod expr;
mod import;
mod routine;
mod stmt;
mod validate;

pub use builder::Builder;
pub use expr::{Binder, Expr, ExprKind, Helper, Quantifier};
pub use import::{import_expr, import_stmt};
pub use routine::{Instructions, Job, Program, Role, Routine, Tuning, Var};
pub use stipula_ir::*;
pub use stmt::{
    Block, Callee, CellAccess, CellOp, Check, Find, Loop, LoopHead, Measure, MemoryOp, Pace, Range, Stmt, StmtKind,
};
pub use stmt::{contains, leaves, map_clauses, map_exprs, repeat, visit, visit_mut};
pub use validate::{Stage, insist, validate};
