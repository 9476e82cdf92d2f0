//! Rust's syntax: from text or a macro's tokens to a syntax tree, and back to tokens with edits.
//!
//! What can no longer occur in the tree: a false `cfg`, a `cfg_attr`, and a call of a `macro_rules!`. Every node knows
//! its tokens, and every token its hygiene, so that what rustc gets is the author's text with our reading written in.
//! A function's body is parsed when it is asked for, and a mistake in it costs that body alone.

pub mod ast;
mod cfg;
mod edits;
mod encode;
mod lex;
pub mod literal;
mod macros;
pub mod parse;
mod token;

pub use edits::{Edits, Purpose, text_of};
pub use encode::{decode, encode};
pub use lex::{is_identifier, lex, lex_file, lex_static, without_preamble};
pub use macros::{Builtin, Found, Macro, MacroScope};
pub use token::*;

use stipula_ir::{Cfg, Edition};

/// The error of a step that stops at its first.
pub type Failure = Box<stipula_ir::Diagnostic>;
