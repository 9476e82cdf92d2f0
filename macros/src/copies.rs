//! Gives the tokens of a module's file their places, so that rustc shows its own errors and lints at the right lines.
//!
//! A macro cannot make a span in a file that it has read. So rustc includes a copy of the file, which is the author's
//! text inside one call of a macro. That macro is also given what the text is to become, and answers with those tokens,
//! each in the span that rustc gave for its line and column.

use crate::tokens::{Given, Reader, code, filled};
use proc_macro::TokenStream;
use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Component, Path};
use stipula_driver::bridge::FILE_MARKER;
use stipula_driver::transpiler::build;
use stipula_ir::{Edition, Pos, Source};
use stipula_syntax::{Kind, Mark, Origin, Token, literal, pair_brackets};

/// How a token gets its span, which is what its mark says on the way. A higher mark counts the tokens of our crate's path.
const WRITTEN: u32 = 0;
const GENERATED: u32 = 1;
const OWN_PATH: u32 = 2;

pub struct Copies<'a> {
    /// Where they go. Without it the tokens stay, and rustc shows them all at their unit.
    pub folder: Option<&'a Path>,
    /// What the names of the files are relative to.
    pub package: &'a Path,
    pub contents: &'a BTreeMap<String, Vec<u8>>,
    pub sources: &'a [Source],
    /// The path of the `stipula` crate.
    pub stipula: &'a [Token],
}

impl Copies<'_> {
    /// Replaces each `FILE_MARKER number { items }`.
    pub fn include_all(&self, mut tokens: Vec<Token>) -> Vec<Token> {
        while let Some(at) = tokens.iter().rposition(|token| token.is(FILE_MARKER)) {
            let (file, end) = (tokens[at + 1].text.parse().unwrap_or(0), at + 2 + tokens[at + 2].width as usize);
            let items = self.with_whole_paths(&tokens[at + 3..end]);
            let included = self.folder.and_then(|folder| self.include(folder, file, &items).ok());
            tokens.splice(at..=end, included.unwrap_or(items));
            pair_brackets(&mut tokens);
        }
        tokens
    }

    /// rustc would look for the file of an `include!` beside the copy.
    fn with_whole_paths(&self, tokens: &[Token]) -> Vec<Token> {
        let mut changed = tokens.to_vec();
        for (at, call) in tokens.windows(4).enumerate() {
            if ["include", "include_str", "include_bytes"].iter().any(|name| call[0].is(name))
                && call[1].is("!")
                && call[3].origin == Origin::IN_FILE
                && let Some(path) = literal::string(call[3].text).filter(|_| call[3].kind == Kind::Literal)
                && let Some(source) = self.sources.get(call[3].pos.file as usize)
            {
                let whole = self.package.join(&source.file).with_file_name("").join(path);
                changed[at + 3].text = stipula_syntax::intern(&format!("{:?}", whole.to_string_lossy()));
            }
        }
        changed
    }

    fn include(&self, folder: &Path, file: u32, items: &[Token]) -> io::Result<Vec<Token>> {
        let name = &self.sources[file as usize].file;
        let inside = Path::new(name).components().filter(|part| matches!(part, Component::Normal(_)));
        let (path, call) =
            (folder.join(inside.collect::<std::path::PathBuf>()), format!("f{}", &build::digest(name)[..8]));
        let text = String::from_utf8_lossy(&self.contents[name]);
        let copy = format!("{call}!{{{}\n}}\n", stipula_syntax::without_preamble(&text));
        crate::folders::write_dated(&path, copy.as_bytes())?;

        let placed = |token: &Token| {
            let own = self.stipula.iter().position(|own| (own.origin, own.text) == (token.origin, token.text));
            let how = match token.origin {
                _ if let Some(index) = own => OWN_PATH + index as u32,
                Origin::Written(_) | Origin::Rebound(..) => WRITTEN,
                Origin::Generated(_) | Origin::None => GENERATED,
            };
            let shift = if token.pos.line == 1 { call.len() as u32 + 2 } else { 0 };
            let pos = Pos { column: token.pos.column + shift, ..token.pos };
            Token { mark: Mark(how), pos: if token.pos.file == file { pos } else { Pos::default() }, ..*token }
        };
        let wanted = stipula_syntax::encode(&items.iter().map(placed).collect::<Vec<_>>());
        // The name must be one that the copy's own text can have.
        let (name, path) = (code(&call, Origin::IN_FILE), std::path::absolute(path)?);
        let text = format!(
            "macro_rules! @ {{ ($($text:tt)*) => {{ @::__place! {{ [@] {wanted:?} {{ $($text)* }} }} }}; }}
            ::core::include!({:?});",
            path.to_string_lossy()
        );
        Ok(filled(&text, &[&name, self.stipula, self.stipula]))
    }
}

/// The input is `[path of stipula] "the tokens that are wanted" { the file's text }`.
pub fn place(input: TokenStream) -> Option<TokenStream> {
    let given = Given::new(input, Edition::default());
    let mut reader = Reader(&given.tokens);
    let (stipula, wanted, text) = (reader.group()?, reader.text()?, reader.group()?);
    let index = |token: &Token| if let Origin::Written(index) = token.origin { Some(index) } else { None };
    let places: HashMap<(u32, u32), u32> =
        text.iter().rev().filter_map(|token| Some((token.pos.start(), index(token)?))).collect();
    let first = text.first().or(given.tokens.last()).and_then(index)?;
    let placed = |token: Token| {
        let at = places.get(&token.pos.start()).copied().unwrap_or(first);
        let origin = match token.mark.0 {
            WRITTEN => Origin::Written(at),
            GENERATED => Origin::Generated(at),
            how => stipula.get((how - OWN_PATH) as usize)?.origin,
        };
        Some(Token { origin, ..token })
    };
    let tokens: Vec<Token> =
        stipula_syntax::decode(&wanted, 0, Edition::default())?.into_iter().map(placed).collect::<Option<_>>()?;
    Some(given.stream(&tokens))
}
