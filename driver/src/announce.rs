//! How the tool learns of a package's units: it runs Cargo with [`VARIABLE`] set, and the macro prints each unit as one
//! line on standard error. Cargo repeats that output for a crate that it need not check again, so the list is whole and
//! current, which no folder of files would be.

use crate::frontend::{Form, Import, Input, Settings};
use proc_macro2::{Delimiter, Group, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::path::PathBuf;
use stipula_ir::{Cfg, Edition, cfg_text, parse_cfg};

pub const VARIABLE: &str = "STIPULA_ANNOUNCE";

/// Starts each line. The version of Stipula follows, then a space and the unit as JSON.
pub const PREFIX: &str = "stipula-unit ";

pub const VERSION: &str = env!("CARGO_PKG_VERSION");

const DELIMITERS: [Delimiter; 4] = [Delimiter::Parenthesis, Delimiter::Bracket, Delimiter::Brace, Delimiter::None];

/// Announces a unit, if the tool has asked for that. `hash` is what its importers have in [`Import::hash`].
pub fn print(input: &Input, settings: &Settings, hash: &str) {
    if std::env::var_os(VARIABLE).is_some() {
        eprintln!("{PREFIX}{VERSION} {}", describe(input, settings, hash));
    }
}

fn describe(input: &Input, settings: &Settings, hash: &str) -> Value {
    // A unit that another macro makes may have tokens from several files. Its body is the last of them.
    let file = input.tokens.clone().into_iter().last().and_then(|token| token.span().local_file());
    let arguments = match &input.form {
        Form::Attribute(arguments) => write_tokens(arguments.clone()),
        Form::Block => Value::Null,
    };
    json!({
        "hash": hash,
        "package": std::env::var("CARGO_MANIFEST_DIR").ok(),
        "path": file.and_then(|file| std::path::absolute(file).ok()).map(|path| path.to_string_lossy().into_owned()),
        "cfg": cfg_text(&settings.cfg),
        "edition": settings.edition.0.to_string(),
        "arguments": arguments,
        "tokens": write_tokens(input.tokens.clone()),
        "imports": write_imports(&settings.imports),
    })
}

fn write_imports(imports: &[Import]) -> Value {
    imports.iter().map(|import| json!([import.path, import.hash, write_imports(&import.imports)])).collect()
}

/// A flat list of `[line, column, kind, content]`, so that no depth of brackets is too much for a reader of JSON.
fn write_tokens(tokens: TokenStream) -> Value {
    fn write(tokens: TokenStream, list: &mut Vec<Value>) {
        for token in tokens {
            let start = token.span().start();
            let mut push = |kind: &str, content: Value| list.push(json!([start.line, start.column, kind, content]));
            match token {
                TokenTree::Ident(name) => push("name", name.to_string().into()),
                TokenTree::Literal(literal) => push("literal", literal.to_string().into()),
                TokenTree::Punct(mark) if mark.spacing() == Spacing::Joint => push("joint", mark.to_string().into()),
                TokenTree::Punct(mark) => push("alone", mark.to_string().into()),
                TokenTree::Group(group) => {
                    push("open", json!(DELIMITERS.iter().position(|delimiter| *delimiter == group.delimiter())));
                    write(group.stream(), list);
                    list.push(json!([start.line, start.column, "close", null]));
                }
            }
        }
    }
    let mut list = Vec::new();
    write(tokens, &mut list);
    list.into()
}

/// A unit as the macro saw it.
pub struct Announcement {
    pub hash: String,
    /// The folder of its `Cargo.toml`.
    pub package: PathBuf,
    /// Its source file.
    pub path: PathBuf,
    pub cfg: Cfg,
    pub edition: Edition,
    json: Value,
}

impl Announcement {
    /// Reads what follows the version in a line.
    pub fn parse(text: &str) -> Option<Announcement> {
        let json: Value = serde_json::from_str(text).ok()?;
        let field = |name: &str| json[name].as_str().map(str::to_owned);
        Some(Announcement {
            hash: field("hash")?,
            package: field("package")?.into(),
            path: field("path")?.into(),
            cfg: parse_cfg(&field("cfg")?),
            edition: Edition::parse(&field("edition")?)?,
            json,
        })
    }

    /// Its tokens, each with the span that `spans` has at its position.
    pub fn input(&self, file: &str, spans: &Spans) -> Option<Input> {
        let tokens = |list: &Vec<Value>| read_tokens(&mut list.iter(), spans);
        let form = match self.json["arguments"].as_array() {
            Some(arguments) => Form::Attribute(tokens(arguments)?),
            None => Form::Block,
        };
        Some(Input { form, tokens: tokens(self.json["tokens"].as_array()?)?, file: file.to_owned() })
    }

    /// Its imports, given every announced unit and its tokens by its hash.
    pub fn imports(&self, inputs: &Inputs) -> Option<Vec<Import>> {
        read_imports(&self.json["imports"], inputs)
    }
}

pub type Inputs<'a> = BTreeMap<&'a str, (&'a Announcement, Input)>;

fn read_imports(list: &Value, inputs: &Inputs) -> Option<Vec<Import>> {
    let read = |import: &Value| {
        let hash = import[1].as_str()?;
        let path = serde_json::from_value(import[0].clone()).ok()?;
        let imports = read_imports(&import[2], inputs)?;
        let (Announcement { cfg, edition, .. }, input) = inputs.get(hash)?;
        Some(Import { path, input: input.clone(), hash: hash.to_owned(), cfg: cfg.clone(), edition: *edition, imports })
    };
    list.as_array()?.iter().map(read).collect()
}

/// Reads up to the end of the list, or of the open group.
fn read_tokens(list: &mut std::slice::Iter<Value>, spans: &Spans) -> Option<TokenStream> {
    let mut tokens = Vec::new();
    while let Some(entry) = list.next().filter(|entry| entry[2] != "close") {
        let span = spans.0.get(&(entry[0].as_u64()? as usize, entry[1].as_u64()? as usize));
        let span = span.copied().unwrap_or_else(Span::call_site);
        let text = entry[3].as_str().unwrap_or_default();
        let mut token: TokenTree = match entry[2].as_str()? {
            "name" => match text.strip_prefix("r#") {
                Some(raw) => Ident::new_raw(raw, span).into(),
                None => Ident::new(text.trim_start_matches('$'), span).into(),
            },
            "literal" => text.parse::<Literal>().ok()?.into(),
            "joint" => Punct::new(text.parse().ok()?, Spacing::Joint).into(),
            "alone" => Punct::new(text.parse().ok()?, Spacing::Alone).into(),
            _ => Group::new(*DELIMITERS.get(entry[3].as_u64()? as usize)?, read_tokens(list, spans)?).into(),
        };
        token.set_span(span);
        tokens.push(token);
    }
    Some(tokens.into_iter().collect())
}

/// The spans of a source file's tokens, by line and column. Only reading a text can make a span.
#[derive(Default)]
pub struct Spans(BTreeMap<(usize, usize), Span>);

impl Spans {
    pub fn of(text: &str) -> Spans {
        let mut spans = Spans::default();
        spans.add(text.parse().unwrap_or_default());
        spans
    }

    fn add(&mut self, tokens: TokenStream) {
        for token in tokens {
            let start = token.span().start();
            self.0.entry((start.line, start.column)).or_insert(token.span());
            if let TokenTree::Group(group) = token {
                self.add(group.stream());
            }
        }
    }
}
