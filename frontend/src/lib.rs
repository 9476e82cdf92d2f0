//! From a unit's tokens to the IR: parse, resolve, check, lower. Only this crate reads the user's syntax.

mod check;
mod items;
pub mod library;
pub mod lower;
mod retain;
mod sources;
mod syntax;
pub mod typed;

pub use syntax::attributes::is_our_attribute;
pub use syntax::find::{lex, units_in};
pub use syntax::position::SpanMap;

use proc_macro2::TokenStream;
use sources::Sources;
use stipula_ir::{Cfg, Diagnostic, Edition, FnId, Unit};
use syntax::options::Level;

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
    /// What its own crate is compiled under, which may have other features than the importer's.
    pub cfg: Cfg,
    pub edition: Edition,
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
    /// The crate's whole set. Under rust-analyzer, which shows a macro no arguments, it has the target's options alone.
    pub cfg: Cfg,
    pub edition: Edition,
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
    /// `n` is an index into this list, which holds its instances. With each come the generic arguments in scope,
    /// lifetimes aside: the `impl`'s (in a trait, `Self` and the trait's), its own, then its `impl Trait`s.
    pub entries: Vec<Vec<(FnId, Vec<stipula_ir::GenericArg>)>>,
}

/// Reads one unit. It never panics on bad input.
pub fn read(input: &Input, settings: &Settings) -> Output {
    let mut diagnostics = Vec::new();
    let mut sources = Sources::parse(input, settings, &mut diagnostics);
    let core = items::standard::declarations();
    let items = sources.items(&core, &mut diagnostics);
    let unit = sources.empty_unit(settings);
    let level = settings.level.as_ref().map(|name| Level::named(name, unit.pos)).transpose();
    let level = level.map_err(|diagnostic| diagnostics.push(*diagnostic)).ok().flatten();
    let own = sources.own();
    let (mut program, notes, errors) = check::check(&items, own, unit, level.or(own.options.level));
    diagnostics.extend(errors);
    if !diagnostics.iter().any(Diagnostic::is_error) {
        lower::lower(&mut program, &mut diagnostics);
    }
    // The instances of a generic item repeat its mistakes.
    diagnostics.sort_by_key(|diagnostic| (diagnostic.pos, diagnostic.code));
    diagnostics.dedup_by_key(|diagnostic| (diagnostic.pos, diagnostic.code));
    let failed = diagnostics.iter().any(Diagnostic::is_error);
    let survey = retain::survey(&items, &own.items);
    let mut rust = sources.take_own_items();
    retain::retain(&mut rust, &survey, &notes, failed);
    Output { unit: program.unit, diagnostics, rust, entries: if failed { Vec::new() } else { notes.entries } }
}

/// The paths of the modules outside the unit that it uses, which must be units too. They are valid inside the unit's
/// own module.
pub fn wanted_imports(input: &Input) -> Vec<syn::Path> {
    // What a unit imports must not depend on who asks, so this is the same for every target and for tests.
    let settings = Settings { pointer_bits: 64, ..Settings::default() };
    let parsed = syntax::parse(input, &settings, 0, &mut Vec::new());
    let core = items::standard::declarations();
    let mut items = items::Items::new(&core);
    items.add_unit(&parsed, "", &[], &mut Vec::new());
    items::imports::wanted(&items, &parsed)
}
