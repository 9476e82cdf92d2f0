//! From text to tokens. A doc comment becomes the attribute that it stands for.

use crate::edits::SPLICE;
use crate::{Edition, Failure, Kind, Name, Origin, Token, intern};
use stipula_ir::{Diagnostic, Pos};
use unicode_ident::{is_xid_continue, is_xid_start};

/// The tokens of a source file, as rustc reads it: with no byte order mark, no `#!` line, and `\n` for `\r\n`.
pub fn lex(text: &str, file: u32, edition: Edition) -> Result<Vec<Token>, Failure> {
    Lexer::new(&without_preamble(text).replace("\r\n", "\n"), file, edition, intern).run()
}

/// A file's text without its byte order mark, and with its `#!` line empty.
pub fn without_preamble(text: &str) -> &str {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text);
    let has_shebang = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    &text[if has_shebang { text.find('\n').unwrap_or(text.len()) } else { 0 }..]
}

/// The tokens of a file that the author wrote.
pub fn lex_file(text: &str, file: u32, edition: Edition) -> Result<Vec<Token>, Failure> {
    Ok(lex(text, file, edition)?.into_iter().map(|token| Token { origin: Origin::IN_FILE, ..token }).collect())
}

/// The tokens of text that is part of the program, and so need not be copied.
pub fn lex_static(text: &'static str, file: u32) -> Result<Vec<Token>, Failure> {
    Lexer::new(text, file, Edition::E2024, |part| part).run()
}

pub fn is_identifier(text: &str) -> bool {
    text.starts_with(starts_word) && text.chars().all(is_xid_continue)
}

fn starts_word(first: char) -> bool {
    first == '_' || is_xid_start(first)
}

const SIGNS: &str = "!#$%&*+,-./:;<=>?@^|~";
const BRACKETS: &str = "([{)]}";

struct Lexer<'t> {
    text: &'t str,
    bytes: &'t [u8],
    at: usize,
    /// How far `pos` has been counted.
    counted: usize,
    pos: Pos,
    edition: Edition,
    keep: fn(&'t str) -> Name,
    tokens: Vec<Token>,
    /// The brackets that are open.
    open: Vec<usize>,
}

impl<'t> Lexer<'t> {
    fn new(text: &'t str, file: u32, edition: Edition, keep: fn(&'t str) -> Name) -> Lexer<'t> {
        let pos = Pos { file, end_line: 1, end_column: 1, ..Pos::default() };
        let (tokens, open) = (Vec::with_capacity(text.len() / 4), Vec::new());
        Lexer { text, bytes: text.as_bytes(), at: 0, counted: 0, pos, edition, keep, tokens, open }
    }

    fn run(mut self) -> Result<Vec<Token>, Failure> {
        while self.at < self.bytes.len() {
            self.token()?;
        }
        match self.open.pop() {
            Some(at) => Err(error(self.tokens[at].pos, "this bracket is not closed")),
            None => Ok(self.tokens),
        }
    }

    fn peek(&self, ahead: usize) -> u8 {
        if self.at + ahead < self.bytes.len() { self.bytes[self.at + ahead] } else { 0 }
    }

    fn character(&self, ahead: usize) -> char {
        self.text.get(self.at + ahead..).and_then(|rest| rest.chars().next()).unwrap_or('\0')
    }

    fn count_to(&mut self, end: usize) {
        while self.counted < end {
            match self.bytes[self.counted] {
                b'\n' => (self.pos.end_line, self.pos.end_column) = (self.pos.end_line + 1, 1),
                0x80..0xC0 => {}
                _ => self.pos.end_column += 1,
            }
            self.counted += 1;
        }
    }

    /// The position of the text from `start` up to here.
    fn place(&mut self, start: usize) -> Pos {
        self.count_to(start);
        (self.pos.line, self.pos.column) = (self.pos.end_line, self.pos.end_column);
        self.count_to(self.at.min(self.bytes.len()));
        self.pos
    }

    fn fail<T>(&mut self, start: usize, message: &str) -> Result<T, Failure> {
        self.at = start + 1;
        Err(error(self.place(start), message))
    }

    fn push(&mut self, kind: Kind, text: Name, start: usize) {
        let spaced = self.counted < start;
        let pos = self.place(start);
        self.tokens.push(Token { spaced, ..Token::new(kind, text, pos, self.edition) });
    }

    fn push_text(&mut self, kind: Kind, start: usize) {
        self.push(kind, (self.keep)(&self.text[start..self.at]), start);
    }

    fn token(&mut self) -> Result<(), Failure> {
        let start = self.at;
        match self.bytes[start] {
            b' ' | b'\t'..=b'\r' => self.at += 1,
            b'/' if self.peek(1) == b'/' || self.peek(1) == b'*' => self.comment()?,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => self.word()?,
            b'0'..=b'9' => self.number(),
            b'"' => self.quoted(start)?,
            b'\'' => self.apostrophe()?,
            b'(' | b'[' | b'{' | b')' | b']' | b'}' => self.bracket()?,
            byte if is_sign(byte) => self.sign(),
            _ => match self.character(0) {
                SPLICE => {
                    self.at += self.text[start + 1..].find(SPLICE).map_or(1, |len| len + 2);
                    self.push_text(Kind::Splice, start);
                }
                space @ ('\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}') => self.at += space.len_utf8(),
                first if starts_word(first) => self.word()?,
                _ => return self.fail(start, "this character cannot stand in Rust code"),
            },
        }
        Ok(())
    }

    fn sign(&mut self) {
        let index = position(SIGNS, self.bytes[self.at]);
        self.at += 1;
        let starts_comment = self.peek(0) == b'/' && (self.peek(1) == b'/' || self.peek(1) == b'*');
        let kind = if is_sign(self.peek(0)) && !starts_comment { Kind::Joint } else { Kind::Punct };
        self.push(kind, &SIGNS[index..index + 1], self.at - 1);
    }

    fn bracket(&mut self) -> Result<(), Failure> {
        let (start, index) = (self.at, position(BRACKETS, self.bytes[self.at]));
        if index < 3 {
            self.open.push(self.tokens.len());
        } else {
            match self.open.pop() {
                Some(open) if self.tokens[open].text == &BRACKETS[index - 3..index - 2] => {
                    self.tokens[open].width = (self.tokens.len() - open) as u32;
                }
                _ => return self.fail(start, "this bracket closes none that is open"),
            }
        }
        self.at += 1;
        self.push(if index < 3 { Kind::Open } else { Kind::Close }, &BRACKETS[index..index + 1], start);
        Ok(())
    }

    fn skip_word(&mut self) {
        loop {
            match self.peek(0) {
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'0'..=b'9' => self.at += 1,
                0x80.. if is_xid_continue(self.character(0)) => self.at += self.character(0).len_utf8(),
                _ => return,
            }
        }
    }

    fn word(&mut self) -> Result<(), Failure> {
        let start = self.at;
        self.skip_word();
        let (word, has_c_strings) = (&self.text[start..self.at], self.edition >= Edition::E2021);
        match self.peek(0) {
            b'#' if word == "r" && starts_word(self.character(1)) => {
                self.at += 1;
                self.skip_word();
                self.push(Kind::Raw, (self.keep)(&self.text[start + 2..self.at]), start);
            }
            b'#' | b'"' if word == "r" || word == "br" || word == "cr" && has_c_strings => return self.raw(start),
            b'"' if word == "b" || word == "c" && has_c_strings => return self.quoted(start),
            b'\'' if word == "b" => return self.quoted(start),
            _ => self.push_text(Kind::Ident, start),
        }
        Ok(())
    }

    fn number(&mut self) {
        let start = self.at;
        if self.peek(0) != b'0' || !matches!(self.peek(1), b'x' | b'o' | b'b') {
            self.skip_digits();
            if self.peek(0) == b'.' && self.peek(1) != b'.' && !starts_word(self.character(1)) {
                self.at += 1;
                self.skip_digits();
            }
            if matches!(self.peek(0), b'e' | b'E') && matches!(self.peek(1), b'+' | b'-') {
                self.at += 2;
            }
        }
        self.skip_word();
        self.push_text(Kind::Literal, start);
    }

    fn skip_digits(&mut self) {
        while matches!(self.peek(0), b'0'..=b'9' | b'_') {
            self.at += 1;
        }
    }

    /// A literal whose opening quote is next.
    fn quoted(&mut self, start: usize) -> Result<(), Failure> {
        let quote = self.peek(0);
        self.at += 1;
        while self.peek(0) != quote {
            if self.at >= self.bytes.len() {
                return self.fail(start, "this literal is not closed");
            }
            self.at += if self.peek(0) == b'\\' { 2 } else { 1 };
        }
        self.at += 1;
        self.skip_word();
        self.push_text(Kind::Literal, start);
        Ok(())
    }

    fn raw(&mut self, start: usize) -> Result<(), Failure> {
        let hashes = self.text[self.at..].bytes().take_while(|byte| *byte == b'#').count();
        let closer = format!("\"{}", "#".repeat(hashes));
        let body = self.text.get(self.at + hashes + 1..).filter(|_| self.peek(hashes) == b'"');
        let Some(len) = body.and_then(|body| body.find(&closer)) else {
            return self.fail(start, "this literal is not closed");
        };
        self.at += hashes + 1 + len + closer.len();
        self.skip_word();
        self.push_text(Kind::Literal, start);
        Ok(())
    }

    fn apostrophe(&mut self) -> Result<(), Failure> {
        let (start, first) = (self.at, self.character(1));
        if !starts_word(first) || self.peek(1 + first.len_utf8()) == b'\'' {
            return self.quoted(start);
        }
        self.at += if self.text[start..].starts_with("'r#") && self.edition >= Edition::E2021 { 3 } else { 1 };
        self.skip_word();
        self.push_text(Kind::Lifetime, start);
        Ok(())
    }

    fn comment(&mut self) -> Result<(), Failure> {
        let (start, style) = (self.at, self.peek(1));
        let is_inner = self.peek(2) == b'!';
        let is_doc = is_inner || self.peek(2) == style && self.peek(3) != style && self.peek(3) != b'/';
        let mut depth = 0;
        loop {
            match (self.peek(0), self.peek(1)) {
                (b'\n', _) if style == b'/' => break,
                _ if self.at >= self.bytes.len() && style == b'/' => break,
                _ if self.at >= self.bytes.len() => return self.fail(start, "this comment is not closed"),
                (b'/', b'*') if style == b'*' => (depth, self.at) = (depth + 1, self.at + 2),
                (b'*', b'/') if style == b'*' => (depth, self.at) = (depth - 1, self.at + 2),
                _ => self.at += 1,
            }
            if style == b'*' && depth == 0 {
                break;
            }
        }
        if is_doc {
            self.doc(&self.text[start + 3..self.at - if style == b'*' { 2 } else { 0 }], is_inner, start);
        }
        Ok(())
    }

    fn doc(&mut self, text: &str, is_inner: bool, start: usize) {
        let like = Token::new(Kind::Punct, "#", self.place(start), self.edition);
        self.tokens.push(like);
        self.tokens.extend(is_inner.then_some(like.with(Kind::Punct, "!")));
        self.tokens.push(Token { width: 4, ..like.with(Kind::Open, "[") });
        let value = intern(&format!("{text:?}"));
        let rest = [(Kind::Ident, "doc"), (Kind::Punct, "="), (Kind::Literal, value), (Kind::Close, "]")];
        self.tokens.extend(rest.map(|(kind, text)| like.with(kind, text)));
    }
}

fn is_sign(byte: u8) -> bool {
    matches!(byte, b'!' | b'#'..=b'&' | b'*'..=b'/' | b':'..=b'@' | b'^' | b'|' | b'~')
}

fn position(among: &str, byte: u8) -> usize {
    let (bytes, mut at) = (among.as_bytes(), 0);
    while bytes[at] != byte {
        at += 1;
    }
    at
}

fn error(pos: Pos, message: &str) -> Failure {
    Box::new(Diagnostic::error("syntax", pos, message))
}
