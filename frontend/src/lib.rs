//! From a unit's tokens to the IR: parse, resolve, check, lower. Only this crate reads the user's syntax.

pub mod library;
pub mod lower;
pub mod typed;

use proc_macro2::TokenStream;
use stipula_ir::{Diagnostic, FnId, Unit};

/// One macro invocation.
#[derive(Clone)]
pub struct Input {
    pub form: Form,
    pub tokens: TokenStream,
    /// As in `Source::file`.
    pub file: String,
}

#[derive(Clone)]
pub enum Form {
    /// `#[stipula::contracts(..)]`, with the tokens in its parentheses.
    Attribute(TokenStream),
    Block,
}

/// Another unit, which this one uses.
#[derive(Clone)]
pub struct Import {
    /// The path of its module, as the importing unit wrote it.
    pub path: Vec<String>,
    pub input: Input,
    /// As in `Body::Imported`.
    pub hash: String,
    /// The units that it uses in turn.
    pub imports: Vec<Import>,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub pointer_bits: u32,
    /// Overrides the unit's own `level`.
    pub level: Option<String>,
    pub strict: bool,
    /// `cfg(test)` is on.
    pub test: bool,
    pub imports: Vec<Import>,
}

pub struct Output {
    /// Incomplete if a diagnostic is an error.
    pub unit: Unit,
    pub diagnostics: Vec<Diagnostic>,
    /// The unit as plain Rust, for rustc to check, even after an error: contracts are removed, and the bodies carry our
    /// reading of them. Own types have the `#[repr]` of their C layout.
    pub rust: Vec<syn::Item>,
    /// The functions in `rust` that Rust callers must reach through the C. Each carries `#[stipula_entry(n)]`, where
    /// `n` is an index into this list, which holds its instances. With each come the values of the generic parameters in
    /// scope, lifetimes aside: the `impl`'s (in a trait, `Self` and the trait's), its own, then its `impl Trait`s.
    pub entries: Vec<Vec<(FnId, Vec<stipula_ir::GenericArg>)>>,
}

/// Reads one unit. It never panics on bad input.
pub fn read(_input: &Input, _settings: &Settings) -> Output {
    Output { unit: Unit::default(), diagnostics: Vec::new(), rust: Vec::new(), entries: Vec::new() }
}

/// The paths of the modules outside the unit that it uses, which must be units too.
pub fn wanted_imports(_input: &Input) -> Vec<syn::Path> {
    Vec::new()
}

/// The units in a source file, in order.
pub fn units_in(_text: &str, _file: &str) -> Result<Vec<Input>, Box<Diagnostic>> {
    Ok(Vec::new())
}
