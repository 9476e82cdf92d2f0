//! Steps over tokens: words, operators, brackets and lists.

use super::{MAX_CHAIN, MAX_NESTING, Parsed, Parser};
use crate::ast::{Attribute, Ident};
use crate::{Edition, Kind, Mark, Origin, Purpose, Span, Token};
use stipula_ir::{Diagnostic, Pos};

/// Stands past the end of the innermost brackets.
static END: Token = Token {
    kind: Kind::Close,
    text: ")",
    pos: Pos { file: 0, line: 0, column: 0, end_line: 0, end_column: 0 },
    width: 0,
    mark: Mark(0),
    origin: Origin::None,
    edition: Edition::E2024,
    spaced: true,
};

const OPERATORS: [&str; 25] = [
    "==>", "<<=", ">>=", "..=", "...", "::", "->", "=>", "==", "!=", "<=", ">=", "&&", "||", "<<", ">>", "..", "+=",
    "-=", "*=", "/=", "%=", "^=", "&=", "|=",
];

/// The longest operator at the start of `tokens`, or nothing if no sign is there.
pub(super) fn operator(tokens: &[Token]) -> &'static str {
    let (first, rest) = match tokens {
        [first, rest @ ..] if first.kind == Kind::Joint => (first, rest),
        [first, ..] if first.kind == Kind::Punct => return first.text,
        _ => return "",
    };
    let mut signs = [first.text.as_bytes()[0], 0, 0];
    if let [second, rest @ ..] = rest
        && matches!(second.kind, Kind::Punct | Kind::Joint)
    {
        signs[1] = second.text.as_bytes()[0];
        if let (Kind::Joint, [third @ Token { kind: Kind::Punct | Kind::Joint, .. }, ..]) = (second.kind, rest) {
            signs[2] = third.text.as_bytes()[0];
        }
    }
    let mut at = 0;
    while at < OPERATORS.len() {
        let known = OPERATORS[at].as_bytes();
        if known[0] == signs[0] && known[1] == signs[1] && (known.len() == 2 || known[2] == signs[2]) {
            return OPERATORS[at];
        }
        at += 1;
    }
    first.text
}

impl<'a> Parser<'a> {
    pub(super) fn peek(&self, ahead: usize) -> &'a Token {
        if self.at + ahead < self.end { &self.tokens[self.at + ahead] } else { &END }
    }

    pub(super) fn is_done(&self) -> bool {
        self.at >= self.end
    }

    pub(super) fn operator_at(&self, ahead: usize) -> &'static str {
        match self.peek(ahead) {
            Token { kind: Kind::Punct, text, .. } => text,
            Token { kind: Kind::Joint, .. } => operator(&self.tokens[self.at + ahead..self.end]),
            _ => "",
        }
    }

    /// Whether this word, whole operator or opening bracket is next.
    pub(super) fn sees(&self, text: &str) -> bool {
        let next = self.peek(0);
        match next.kind {
            Kind::Ident | Kind::Punct | Kind::Open => next.text == text,
            Kind::Joint => self.operator_at(0) == text,
            _ => false,
        }
    }

    /// Takes a word or a whole operator, if it is next.
    pub(super) fn eat(&mut self, text: &str) -> bool {
        let found = self.sees(text);
        if found {
            self.at += if self.peek(0).kind == Kind::Ident { 1 } else { text.len() };
        }
        found
    }

    /// Takes one sign, which may be the first of an operator, as `>` is of `>>`.
    pub(super) fn eat_sign(&mut self, sign: &str) -> bool {
        let found = self.peek(0).is(sign);
        self.at += usize::from(found);
        found
    }

    pub(super) fn expect(&mut self, text: &str) -> Parsed<Span> {
        let start = self.at;
        if self.eat(text) { Ok(self.since(start)) } else { self.expected(&format!("`{text}`")) }
    }

    /// Takes the next token, with all that it opens.
    pub(super) fn skip(&mut self) -> Span {
        let start = self.at;
        self.at = self.end.min(start + 1 + self.peek(0).width as usize);
        self.since(start)
    }

    pub(super) fn skip_rest(&mut self) -> Span {
        let start = std::mem::replace(&mut self.at, self.end);
        self.since(start)
    }

    pub(super) fn since(&self, start: usize) -> Span {
        Span { run: self.run, lo: start as u32, hi: self.at as u32 }
    }

    /// Takes the next token as a name, whatever it is.
    pub(super) fn word(&mut self) -> Ident {
        let Token { text, mark, .. } = *self.peek(0);
        Ident { name: text, mark, span: self.skip() }
    }

    pub(super) fn name(&mut self) -> Parsed<Ident> {
        if self.peek(0).is_name() { Ok(self.word()) } else { self.expected("a name") }
    }

    pub(super) fn pos(&self, span: Span) -> Pos {
        let own = || self.tokens.get(span.lo as usize).map(|token| token.pos).unwrap_or_default();
        self.reader.map_or_else(own, |reader| reader.tokens.pos(span))
    }

    /// At the next token, or at the end of the brackets if there is none.
    pub(super) fn error(&self, code: &'static str, message: impl Into<String>) -> Diagnostic {
        let at = self.at.min(self.tokens.len().saturating_sub(1)) as u32;
        let span = Span { run: self.run, lo: at, hi: (at + 1).min(self.tokens.len() as u32) };
        Diagnostic::error(code, self.pos(span), message)
    }

    pub(super) fn expected<T>(&self, what: &str) -> Parsed<T> {
        let start = if self.is_done() { "unexpected end of input, " } else { "" };
        Err(Box::new(self.error("syntax", format!("{start}expected {what}"))))
    }

    pub(super) fn finish(&self) -> Parsed<()> {
        if self.is_done() { Ok(()) } else { Err(Box::new(self.error("syntax", "unexpected token"))) }
    }

    /// Parses something that may hold more of its kind.
    pub(super) fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.nesting >= MAX_NESTING {
            let error =
                self.error("limit", format!("this is nested more deeply than the limit of {MAX_NESTING} levels"));
            return Err(Box::new(error.help("move the inner part into a function or a `let`")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    /// Counts one more node above those that have been parsed.
    pub(super) fn grow(&mut self) -> Parsed<()> {
        self.height += 1;
        if self.height <= MAX_CHAIN {
            return Ok(());
        }
        let message =
            format!("this expression is longer than the limit of {MAX_CHAIN} operators, calls and `else`s in a row");
        Err(Box::new(self.error("limit", message).help("split it with `let`, or use a `match`")))
    }

    /// Parses all that the next brackets hold, whichever they are.
    pub(super) fn enter<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (is_invisible, close) = (self.peek(0).is_invisible(), self.at + self.peek(0).width as usize);
        let outer = (self.end, self.before_block);
        (self.at, self.end, self.before_block) = (self.at + 1, close, false);
        // A macro that passes a fragment on wraps it again, which the author does not see as nesting.
        let parsed = if is_invisible { parse(self) } else { self.nested(parse) };
        let parsed = parsed.and_then(|parsed| self.finish().map(|()| parsed));
        (self.at, (self.end, self.before_block)) = (close + 1, outer);
        parsed
    }

    pub(super) fn inside<T>(&mut self, bracket: &str, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.peek(0).opens(bracket) { self.enter(parse) } else { self.expected(&format!("`{bracket}`")) }
    }

    /// Whether invisible brackets are next, around a fragment of one of these kinds or of one that is not known.
    pub(super) fn sees_fragment(&self, kinds: &[&str]) -> bool {
        let next = self.peek(0);
        next.kind == Kind::Open && (next.text.is_empty() || kinds.contains(&next.text))
    }

    /// A list in brackets, and whether a comma ends it.
    pub(super) fn list<T>(
        &mut self,
        bracket: &str,
        mut element: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<(Vec<T>, bool)> {
        self.inside(bracket, |this| this.elements(&mut |this, _| element(this)))
    }

    /// The elements up to the end, but those whose `cfg` is false, and whether there is a comma. Each is told its
    /// attributes.
    pub(super) fn elements<T>(
        &mut self,
        element: &mut dyn FnMut(&mut Self, Vec<Attribute>) -> Parsed<T>,
    ) -> Parsed<(Vec<T>, bool)> {
        let (mut list, mut has_comma) = (Vec::new(), false);
        while !self.is_done() {
            let (start, attributes) = (self.at, self.plain_attributes()?);
            match attributes.is_on {
                true => list.push(element(self, attributes.list)?),
                false => drop(self.skim(|this| element(this, Vec::new()))?),
            }
            let is_followed = self.eat(",");
            has_comma |= is_followed;
            if !is_followed && !self.is_done() {
                return self.expected("`,`");
            } else if !attributes.is_on {
                self.edit(self.since(start), Purpose::Reading, String::new());
            }
        }
        Ok((list, has_comma))
    }
}
