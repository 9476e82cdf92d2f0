//! Attributes, with `cfg` and `cfg_attr` settled.

use super::{Contracts, Parsed, Parser};
use crate::ast::{Attribute, Expr};
use crate::cfg::Options;
use crate::{Kind, Name, Purpose, Span, Token, Tokens};
use stipula_ir::Diagnostic;

/// Our attributes that hold one expression.
pub const CLAUSES: [&str; 6] = ["complexity", "requires", "ensures", "invariant", "decreases", "example"];
/// Our other attributes.
pub const ANNOTATIONS: [&str; 11] = [
    "spec",
    "panics",
    "mem",
    "caps",
    "terminates",
    "unchecked_entry",
    "instances",
    "plain",
    "lemma",
    "opaque",
    "compact",
];

pub fn is_our_attribute(name: &str) -> bool {
    CLAUSES.contains(&name) || ANNOTATIONS.contains(&name)
}

pub(super) struct Attributes {
    pub list: Vec<Attribute>,
    /// No `cfg` among them is false.
    pub is_on: bool,
    /// They hold only where `test` is set.
    pub is_for_tests: bool,
}

/// An attribute as it is read, and what is left of it for rustc.
struct Reading {
    span: Span,
    kept: Vec<Span>,
    has_ours: bool,
}

impl Parser<'_> {
    /// The outer attributes, or else the inner ones, that are next.
    pub(super) fn attributes(&mut self, inner: bool) -> Parsed<Attributes> {
        let mut found = Attributes { list: Vec::new(), is_on: true, is_for_tests: false };
        loop {
            let (start, next) = (self.at, self.peek(0));
            let is_short = !inner && next.is("@") && self.peek(1).is_word();
            let is_long = next.is("#") && self.peek(1).is("!") == inner && self.peek(1 + usize::from(inner)).opens("[");
            if !is_short && !is_long {
                return Ok(found);
            }
            self.at += 1 + usize::from(inner);
            let meta = if is_short { self.short_meta() } else { self.skip().inside() };
            let mut reading = Reading { span: self.since(start), kept: Vec::new(), has_ours: false };
            if self.reader.is_some() && found.is_on {
                let bare = self.reader.is_some_and(|reader| reader.contracts == Contracts::Bare);
                self.meta(meta, bare, &mut reading, &mut found)?;
                if is_short || reading.kept != [meta] {
                    let bang = if inner { "!" } else { "" };
                    let text = reading.kept.iter().map(|meta| format!("#{bang}[{meta}]")).collect();
                    self.edit(
                        reading.span,
                        if reading.has_ours || is_short { Purpose::Needed } else { Purpose::Reading },
                        text,
                    );
                }
            }
        }
    }

    /// Outer attributes, where none of ours has a meaning.
    pub(super) fn plain_attributes(&mut self) -> Parsed<Attributes> {
        let found = self.attributes(false)?;
        found.list.iter().for_each(|attribute| self.refuse_misplaced(attribute, &[]));
        Ok(found)
    }

    /// The attributes of an expression that we cannot leave out. Ours stand before it, and never inside.
    pub(super) fn expression_attributes(&mut self, inner: bool) -> Parsed<Attributes> {
        let (start, found) = (self.at, self.attributes(inner)?);
        found.list.iter().filter(|_| inner).for_each(|attribute| self.refuse_misplaced(attribute, &[]));
        if !found.is_on {
            let error = Diagnostic::error("unsupported-cfg", self.pos(self.since(start)), "a `cfg` cannot stand here");
            self.report(error.help("write `#[cfg(..)]` before the whole statement, element or arm"));
        }
        Ok(found)
    }

    pub(super) fn refuse_misplaced(&self, attribute: &Attribute, allowed: &[&str]) {
        let help = match attribute.name {
            name if !attribute.ours || allowed.contains(&name) => return,
            "invariant" => "put it on a loop or a struct",
            "decreases" => "put it on a loop or a function",
            "compact" => "put it on a struct or an enum",
            "instances" => "put it on a generic function, type or `impl`",
            _ => "put it on a function; a loop takes `#[invariant]`, and a statement `claim!`",
        };
        let (pos, message) = (self.pos(attribute.meta), format!("`#[{}]` has no meaning here", attribute.name));
        self.report(Diagnostic::error("misplaced-attribute", pos, message).help(help));
    }

    /// The `name(..)` of `@name(..)`.
    fn short_meta(&mut self) -> Span {
        let name = self.skip();
        if self.sees("(") { name.to(self.skip()) } else { name }
    }

    /// Parses other tokens of this run, and comes back.
    pub(super) fn within<T>(&mut self, span: Span, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer = (self.at, self.end);
        (self.at, self.end) = (span.lo as usize, span.hi as usize);
        let parsed = self.nested(parse);
        (self.at, self.end) = outer;
        parsed
    }

    fn slice(&self, span: Span) -> &[Token] {
        &self.tokens[span.lo as usize..span.hi as usize]
    }

    /// Reads what stands in an attribute's brackets. `ours` says whether a name of ours is one.
    fn meta(&mut self, mut meta: Span, ours: bool, reading: &mut Reading, found: &mut Attributes) -> Parsed<()> {
        let written = meta;
        while let [first, ..] = self.slice(meta)
            && first.is_invisible()
            && first.width + 1 == meta.hi - meta.lo
        {
            meta = meta.inside();
        }
        let tokens = self.slice(meta);
        let path_len =
            tokens.iter().position(|token| token.is("=") || token.kind == Kind::Open && !token.is_invisible());
        let (path, input) =
            (&tokens[..path_len.unwrap_or(tokens.len())], path_len.map_or(meta.hi, |len| meta.lo + len as u32));
        let mut names = path.iter().filter(|token| token.is_word());
        let (name, is_alone) = (names.next().map_or("", |token| token.text), names.next().is_none());
        let input = Span { lo: input, ..meta };
        let is_list = self.slice(input).first().is_some_and(|first| first.opens("("));
        match name {
            "cfg" if is_alone && is_list => {
                let (holds, only_in_tests) = self.condition(input.inside())?;
                (found.is_on, found.is_for_tests) = (found.is_on && holds, found.is_for_tests || only_in_tests);
            }
            "cfg_attr" if is_alone && is_list => {
                self.within(input.inside(), |this| this.cfg_attr(ours, reading, found))?
            }
            _ => {
                let ours = ours && is_alone && is_our_attribute(name);
                let clause = if ours && CLAUSES.contains(&name) { self.clause(name, input) } else { None };
                found.is_for_tests |= name == "test" && is_alone;
                found.list.push(Attribute { name, ours, input, clause, meta, span: reading.span });
                reading.has_ours |= ours;
                reading.kept.extend((!ours).then_some(written));
            }
        }
        Ok(())
    }

    fn cfg_attr(&mut self, ours: bool, reading: &mut Reading, found: &mut Attributes) -> Parsed<()> {
        let condition = self.until_comma();
        let is_for_us = matches!(self.slice(condition), [only] if only.is("stipula"));
        if is_for_us || self.condition(condition)?.0 {
            while self.eat(",") && !self.is_done() {
                let meta = self.until_comma();
                self.meta(meta, ours || is_for_us, reading, found)?;
            }
        }
        Ok(())
    }

    fn until_comma(&mut self) -> Span {
        let start = self.at;
        while !self.is_done() && !self.peek(0).is(",") {
            self.skip();
        }
        self.since(start)
    }

    /// Whether a condition holds, and whether it would not without `test`.
    pub(super) fn condition(&mut self, span: Span) -> Parsed<(bool, bool)> {
        let Some(reader) = self.reader else { return Ok((true, false)) };
        let tokens = self.slice(span);
        let Some(holds) = (Options { cfg: reader.cfg, without: None }).holds(tokens) else {
            let error = Diagnostic::error("syntax", self.pos(span), "this is not a condition that `cfg` takes");
            return Err(Box::new(error));
        };
        reader.host.assume(span, holds);
        let names_test = holds && tokens.iter().any(|token| token.is("test"));
        Ok((holds, names_test && Options { cfg: reader.cfg, without: Some("test") }.holds(tokens) == Some(false)))
    }

    fn clause(&mut self, name: &str, input: Span) -> Option<Expr> {
        let parsed = self.within(input, |this| {
            let clause = this.inside("(", Parser::one_expression)?;
            this.finish().map(|()| clause)
        });
        let help = |error: Diagnostic| {
            if error.help.is_some() { error } else { error.help(format!("write `#[{name}(expression)]`")) }
        };
        parsed.map_err(|error| self.report(help(*error))).ok()
    }

    /// An expression, and perhaps a comma.
    pub(super) fn one_expression(&mut self) -> Parsed<Expr> {
        let expr = self.expr()?;
        self.eat(",");
        if self.is_done() { Ok(expr) } else { self.expected("one expression; join conditions with `&&`") }
    }
}

impl Attribute {
    /// The string of `#[name = "text"]`.
    pub fn text(&self, tokens: &Tokens) -> Option<String> {
        tokens.with(self.input, |input| {
            let mut visible = input.iter().filter(|token| !token.is_invisible());
            visible.next().filter(|sign| sign.is("="))?;
            crate::literal::string(visible.next().filter(|value| value.kind == Kind::Literal)?.text)
        })
    }

    /// Each entry of `#[name(a, b::c(d))]`: its last name, with what its brackets hold, and all its tokens.
    pub fn entries(&self, tokens: &Tokens) -> Vec<(Name, String, Span)> {
        let (run, list) = (tokens.run(self.input), self.input);
        let (mut entries, mut at) = (Vec::new(), list.lo + 1);
        let is_list = !list.is_empty() && run.tokens[list.lo as usize].opens("(");
        while is_list && at < list.hi - 1 {
            let (start, mut name, mut inside) = (at, "", String::new());
            while at < list.hi - 1 && !run.tokens[at as usize].is(",") {
                let token = run.tokens[at as usize];
                if token.opens("(") {
                    inside = tokens.text(Span { lo: at + 1, hi: at + token.width, ..list });
                    at += token.width;
                } else if token.is_word() {
                    name = token.text;
                }
                at += 1;
            }
            entries.push((name, inside, Span { lo: start, hi: at, ..list }));
            at += 1;
        }
        entries
    }
}
