//! The steps from a unit's attribute to its items: to the build script's macro, through its imports, and back.

use crate::facts::Facts;
use crate::link::{self, Progress};
use crate::rustc::{self, Compilation};
use crate::tokens::{Given, Reader, filled};
use crate::{error, probe, unit};
use proc_macro::{Delimiter, Group, Span, TokenStream, TokenTree};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};
use stipula_driver::frontend::{self, Form, Import, Input, Settings};
use stipula_driver::transpiler::build;
use stipula_syntax::{Origin, Token};

pub fn forward(arguments: TokenStream, item: TokenStream) -> TokenStream {
    let text = |text: &str| text.parse::<TokenStream>().unwrap_or_default();
    let group =
        |delimiter: Delimiter, inside: TokenStream| TokenStream::from(TokenTree::from(Group::new(delimiter, inside)));
    let stipula = crate_path(&arguments).unwrap_or_else(|| text("::stipula"));
    let input = [text("attribute"), group(Delimiter::Parenthesis, arguments), group(Delimiter::Brace, item)];
    [stipula, text("::__unit!"), group(Delimiter::Brace, input.into_iter().collect())].into_iter().collect()
}

/// The path in `crate = path`. The front end reads the other options, and reports what is wrong with any.
fn crate_path(arguments: &TokenStream) -> Option<TokenStream> {
    let tokens: Vec<TokenTree> = arguments.clone().into_iter().collect();
    let is_sign = |token: &TokenTree, sign: char| matches!(token, TokenTree::Punct(own) if *own == sign);
    let is_part = |token: &TokenTree| {
        is_sign(token, ':')
            || matches!(token, TokenTree::Ident(_))
            || matches!(token, TokenTree::Group(own) if own.delimiter() == Delimiter::None)
    };
    tokens.split(|token| is_sign(token, ',')).find_map(|option| match option {
        [name, _, path @ ..]
            if name.to_string() == "crate" && path.iter().all(is_part) && !is_sign(path.last()?, ':') =>
        {
            Some(path.iter().cloned().collect())
        }
        _ => None,
    })
}

/// The input is the facts, and `attribute(arguments) { items }` or `block() { items }`. When it comes back from the
/// imports, there follow whether the unit is a module, its own parcel, and theirs. `None` if it is anything else.
pub fn expand(input: TokenStream) -> Option<TokenStream> {
    let mut given = Given::new(input, Compilation::current().edition);
    let mut reader = Reader(&given.tokens);
    let (facts, form, arguments, tokens) =
        (Facts::read(&mut reader)?, reader.word()?, reader.group()?, reader.group()?);
    let body = tokens.last().map_or_else(Span::call_site, |token| given.span(token));
    given.stand_in = Some(body);
    let form = if form == "block" { Form::Block } else { Form::Attribute(arguments.to_vec()) };
    let input = Input { form, tokens: tokens.to_vec(), file: source_file(body), ..Input::default() };
    let mut output = match reader.word() {
        Some(kind) => {
            let parcels: Vec<Import> = std::iter::from_fn(|| link::unpacked(&reader.text()?)).collect();
            let (own, answers) = parcels.split_first()?;
            let root = Import { input: Input { links: own.input.links.clone(), ..input }, ..own.clone() };
            resume(&facts, &root, kind == "module", answers, &given.tokens)
        }
        None => match facts.cfg() {
            Ok(cfg) => begin(
                &facts,
                Import {
                    hash: symbol_hash(&input.file),
                    crate_hash: crate_hash(),
                    library: Compilation::current().library(),
                    input,
                    cfg,
                    ..Import::default()
                },
                &given.tokens,
            ),
            Err(problem) => return Some(error(&format!("{}: {problem}", probe::FAILED), body)),
        },
    };
    stipula_syntax::pair_brackets(&mut output);
    Some(given.stream(&output))
}

fn begin(facts: &Facts, mut root: Import, given: &[Token]) -> Vec<Token> {
    let outline = stipula_driver::on_large_stack(|| frontend::outline(&root.input, settings(&root)));
    root.input.links = outline.links;
    let (is_module, packed) = (outline.module.is_some(), link::packed(&root));
    let items = resume(
        facts,
        &root,
        is_module,
        &[],
        &filled(if is_module { "@ module @" } else { "@ items @" }, &[given, &packed]),
    );
    match outline.module {
        Some((head, inner)) => {
            let braces = root
                .input
                .tokens
                .last()
                .and_then(|close| if let Origin::Written(at) = close.origin { Some(at) } else { None });
            let mut body = filled(
                "{ @ @ @ }",
                &[&inner, &link::export(&root, head.last().map_or("", |name| name.text), &packed), &items],
            );
            body[0].origin = braces.map_or(Origin::None, Origin::Written);
            [head, body].concat()
        }
        None => items,
    }
}

/// Asks for the next imports, or gives the unit's items: for a module, those inside it.
fn resume(facts: &Facts, root: &Import, is_module: bool, answers: &[Import], input: &[Token]) -> Vec<Token> {
    match link::progress(root, answers) {
        Progress::Done(imports) => unit::build(facts, root, Settings { imports, ..settings(root) }),
        Progress::Missing(missing) => {
            link::ask(root, is_module, &missing, &filled("@::__expand", &[&facts.stipula]), input)
        }
    }
}

fn settings(unit: &Import) -> Settings {
    let crates = Compilation::current().crates(&unit.cfg);
    Settings {
        pointer_bits: stipula_ir::cfg_pointer_bits(&unit.cfg).unwrap_or(usize::BITS),
        cfg: unit.cfg.clone(),
        hash: unit.hash.clone(),
        crate_hash: unit.crate_hash.clone(),
        folder: crates.current.folder.clone(),
        packages: Some(Arc::new(crates)),
        ..Settings::default()
    }
}

/// The file of a span, relative to its package, so that the C and the lock do not depend on where that lies.
fn source_file(span: Span) -> String {
    let inside = span.local_file().and_then(|path| rustc::inside_package(&path));
    inside.map_or_else(|| span.file(), |path| path.to_string_lossy().into_owned()).replace('\\', "/")
}

fn crate_hash() -> String {
    let Compilation { crate_name, metadata, test, .. } = Compilation::current();
    build::digest(&(crate_name, metadata, test))
}

/// Tells the next unit of a file from all others in a program. An edit leaves it as it was.
fn symbol_hash(file: &str) -> String {
    static UNITS: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());
    let mut units = UNITS.lock().unwrap_or_else(PoisonError::into_inner);
    let count = units.entry(file.to_owned()).or_default();
    *count += 1;
    build::digest(&(crate_hash(), file, *count))
}
