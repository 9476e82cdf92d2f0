//! Whole programs, built as a user builds them: units with modules, traits, generics, closures, macros and `Drop`s, called
//! from Rust and calling back. The C and the checked Rust must each do what rustc makes of the same text.
//!
//! The generator knows types, but follows ownership only roughly. Each statement that rustc refuses is taken out.

mod build;
mod generate;
mod grammar;
mod judge;
mod text;

pub use build::Setup;
pub use generate::program;
pub use judge::{Counts, Finding, Judge};
pub use text::Text;
