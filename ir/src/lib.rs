//! The typed representation that the prover, the evaluator and the C emitter share.
//!
//! What can no longer occur here: generics, patterns, methods, iterators, implicit coercions, and side effects inside
//! an expression. Everything that can fail is a [`Check`], made by the front end; no later pass works out for itself
//! what could go wrong. The program is assumed to obey Rust's borrow rules, which rustc confirms.

mod configuration;
mod diagnostic;
pub mod eval;
mod expr;
mod ghosts;
mod graph;
mod print;
mod private;
mod proof;
mod rewrite;
mod rounds;
mod source;
mod source_hash;
mod stack;
mod stmt;
mod ty;
mod unit;
mod validate;
mod value;
mod walk;

pub use configuration::*;
pub use diagnostic::*;
pub use expr::*;
pub use graph::{Graph, components};
pub use num_bigint::BigInt;
pub use private::*;
pub use proof::*;
pub use rewrite::{blocks_mut, exprs_mut};
pub use rounds::Rounds;
pub use source::*;
pub use source_hash::export_source_hash;
pub use stack::{STACK_BYTES, on_large_stack};
pub use stmt::*;
pub use ty::*;
pub use unit::*;
pub use value::*;

/// Changes with any change to this crate, and so to what the IR means.
pub const SOURCE_HASH: &str = env!("STIPULA_SOURCE_HASH");

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub usize);
    )*};
}

ids! {
    /// An index into [`Unit::adts`].
    AdtId,
    /// An index into [`Unit::consts`].
    ConstId,
    /// An index into [`Unit::functions`].
    FnId,
    /// An index into [`Function::vars`].
    VarId,
    /// An index into [`Function::checks`].
    CheckId,
    /// Names a loop or a block, uniquely within its function.
    Label,
}

/// The functions of `stipula_hardware.h` that passes know by their symbols.
pub mod runtime {
    pub const CRITICAL_ENTER: &str = "stp_critical_enter";
    pub const SHARED_TAKE: &str = "stp_shared_take";
    pub const SHARED_GIVE_BACK: &str = "stp_shared_give_back";

    pub fn is_register_access(symbol: &str) -> bool {
        symbol.starts_with("stp_read_") || symbol.starts_with("stp_write_")
    }
}
