//! The steps from a unit's attribute to its items: to the build script's macro, through its imports, and back.

use crate::facts::Facts;
use crate::probe;
use crate::rustc::{self, Compilation};
use crate::unit;
use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use std::collections::BTreeMap;
use std::sync::Mutex;
use stipula_bridge::diagnostics;
use stipula_bridge::link::{self, Parcel, Progress, Reader, Search, Shell};
use stipula_driver::frontend::{self, Form, Input};
use stipula_driver::transpiler::build;

pub fn forward(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let stipula = crate_path(&arguments).unwrap_or_else(|| quote!(::stipula));
    quote!(#stipula::__unit! { unit attribute(#arguments) { #item } })
}

/// The path in `crate = path`. The front end reads the other options, and reports what is wrong with any.
fn crate_path(arguments: &TokenStream) -> Option<TokenStream> {
    let tokens: Vec<TokenTree> = arguments.clone().into_iter().collect();
    let mut options = tokens.split(|token| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ','));
    let path = options.find_map(|option| match option {
        [TokenTree::Ident(name), _, path @ ..] if name == "crate" => Some(path),
        _ => None,
    })?;
    syn::parse2::<syn::Path>(path.iter().cloned().collect()).ok().map(|path| path.to_token_stream())
}

/// `None` if the input is not from one of our macros.
pub fn expand(input: TokenStream) -> Option<TokenStream> {
    let mut reader = Reader::new(input);
    let facts = Facts::read(&mut reader)?;
    if reader.word()? == "unit" {
        let (form, tokens) = reader.source()?;
        Some(begin(&facts, form, tokens))
    } else {
        Some(resume(&facts, &Search::read(reader)?))
    }
}

fn begin(facts: &Facts, form: Form, tokens: TokenStream) -> TokenStream {
    let body = tokens.clone().into_iter().last().map_or_else(Span::call_site, |token| token.span());
    let input = Input { form, tokens, file: source_file(body) };
    let paths = frontend::wanted_imports(&input);
    let (hash, uses) = (symbol_hash(&input.file), paths.iter().map(link::path_segments).collect());
    let cfg = match facts.cfg() {
        Ok(cfg) => cfg,
        Err(problem) => return diagnostics::error(&format!("{}: {problem}", probe::FAILED), body, body),
    };
    let search = Search::new(Parcel { hash, input, uses, cfg, edition: Compilation::current().edition });
    let items = resume(facts, &search);
    match Shell::of(&search.root.input) {
        Some(shell) => shell.around([link::export(&search.root, &paths), items].into_iter().collect()),
        None => items,
    }
}

/// Asks for the next imports, or gives the unit's items: for a module, those inside it.
fn resume(facts: &Facts, search: &Search) -> TokenStream {
    let is_module = Shell::of(&search.root.input).is_some();
    match search.progress() {
        Progress::Done(imports) => unit::build(facts, &search.root, imports, is_module),
        Progress::Missing(missing) => {
            let paths = (!is_module).then(|| frontend::wanted_imports(&search.root.input));
            let stipula = &facts.stipula;
            search.ask(&missing, paths.as_deref(), quote!(#stipula::__expand), quote!(#facts imports))
        }
    }
}

/// The file of a span, relative to its package, so that the C and the lock do not depend on where that lies.
fn source_file(span: Span) -> String {
    let inside = span.local_file().and_then(|path| rustc::inside_package(&path));
    inside.map_or_else(|| span.file(), |path| path.to_string_lossy().into_owned()).replace('\\', "/")
}

/// Tells the next unit of a file from all others in a program. An edit leaves it as it was.
fn symbol_hash(file: &str) -> String {
    static UNITS: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());
    let Compilation { crate_name, metadata, test, .. } = Compilation::current();
    let mut units = UNITS.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
    let count = units.entry(file.to_owned()).or_default();
    *count += 1;
    build::digest(&(crate_name, metadata, test, file, *count))
}
