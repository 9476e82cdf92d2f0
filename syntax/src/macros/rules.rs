//! The rules of a `macro_rules!`, and the writing of one that has matched.

use super::matcher::{Binding, Bindings};
use crate::parse::tree_len;
use crate::{Kind, Mark, Name, Span, Token, Tokens, pair_brackets};

pub(super) struct Rule {
    pub pattern: Vec<Part>,
    pub template: Vec<Part>,
}

pub(super) enum Part {
    /// One token, or the signs of one operator.
    Text(Vec<Token>),
    Group(Token, Vec<Part>, Token),
    /// The `$`, the name, and in a pattern the kind of fragment.
    Variable(Token, Token, Name),
    /// With its separator, and its `*`, `+` or `?`.
    Repeat(Vec<Part>, Vec<Token>, Name),
}

pub(super) fn parse(mut tokens: &[Token]) -> Option<Vec<Rule>> {
    let mut rules = Vec::new();
    while !tokens.is_empty() {
        let (pattern, rest) = group(tokens)?;
        let (template, rest) = group(rest.get(2..)?)?;
        rules.push(Rule { pattern: parts(pattern, true, 0)?, template: parts(template, false, 0)? });
        tokens = rest.get(1..).unwrap_or_default();
    }
    Some(rules)
}

/// What the first brackets hold, and the tokens after them.
fn group(tokens: &[Token]) -> Option<(&[Token], &[Token])> {
    let width = tokens.first().filter(|first| first.kind == Kind::Open)?.width as usize;
    Some((&tokens[1..width], &tokens[width + 1..]))
}

fn parts(mut tokens: &[Token], is_pattern: bool, depth: usize) -> Option<Vec<Part>> {
    if depth > crate::parse::MAX_NESTING {
        return None;
    }
    let mut found = Vec::new();
    while let [first, rest @ ..] = tokens {
        let (part, after) = match rest {
            [name, colon, kind, after @ ..] if first.is("$") && is_pattern && name.is_word() && colon.is(":") => {
                (Part::Variable(*first, *name, kind.text), after)
            }
            [name, after @ ..] if first.is("$") && name.is_word() => (Part::Variable(*first, *name, ""), after),
            [open, ..] if first.is("$") && open.opens("(") => {
                let (inside, after) = group(rest)?;
                let is_operator = |token: &Token| ["*", "+", "?"].iter().any(|sign| token.is(sign));
                let separated = if is_operator(after.first()?) && tree_len(after) == 1 { 0 } else { tree_len(after) };
                let operator = after.get(separated).filter(|token| is_operator(token))?.text;
                let (inner, separator) = (parts(inside, is_pattern, depth + 1)?, after[..separated].to_vec());
                (Part::Repeat(inner, separator, operator), &after[separated + 1..])
            }
            _ if first.kind == Kind::Open => {
                let (inside, after) = group(tokens)?;
                (Part::Group(*first, parts(inside, is_pattern, depth + 1)?, tokens[first.width as usize]), after)
            }
            _ => (Part::Text(tokens[..tree_len(tokens)].to_vec()), &tokens[tree_len(tokens)..]),
        };
        found.push(part);
        tokens = after;
    }
    Some(found)
}

/// Calls `visit` with each variable among the parts.
pub(super) fn variables(parts: &[Part], visit: &mut dyn FnMut(Name)) {
    for part in parts {
        match part {
            Part::Text(_) => {}
            Part::Variable(_, name, _) => visit(name.text),
            Part::Group(_, inner, _) | Part::Repeat(inner, ..) => variables(inner, visit),
        }
    }
}

pub(super) struct Writer<'a> {
    tokens: &'a Tokens,
    definition: Span,
    home: (u32, Name),
    bindings: &'a Bindings<'a>,
    /// Which round of each repetition is being written, outermost first.
    rounds: Vec<usize>,
    /// The mark that this expansion gives in place of each earlier one.
    marks: Vec<(Mark, Mark)>,
    out: Vec<Token>,
}

impl<'a> Writer<'a> {
    pub fn new(tokens: &'a Tokens, definition: Span, home: (u32, Name), bindings: &'a Bindings) -> Writer<'a> {
        Writer { tokens, definition, home, bindings, rounds: Vec::new(), marks: Vec::new(), out: Vec::new() }
    }

    pub fn finish(mut self) -> Vec<Token> {
        pair_brackets(&mut self.out);
        self.out
    }

    /// Puts `$crate::` before each lone name of the definition's that is called as a macro.
    pub fn anchor_calls(&mut self) {
        let written = std::mem::take(&mut self.out);
        for (at, token) in written.iter().enumerate() {
            let is_call = matches!(&written[at..], [name, bang, open, ..] if name.is_name() && bang.is("!") && open.kind == Kind::Open);
            let is_lone = !matches!(&written[..at], [.., first, second] if first.is(":") && second.is(":"));
            if is_call && is_lone && self.marks.iter().any(|(_, own)| *own == token.mark) {
                let path = [(Kind::Crate(self.home.0), self.home.1), (Kind::Joint, ":"), (Kind::Punct, ":")];
                self.out.extend(path.map(|(kind, text)| token.with(kind, text)));
            }
            self.out.push(*token);
        }
    }

    /// Writes tokens of the definition.
    fn own(&mut self, tokens: &[Token]) {
        for token in tokens {
            let mark = self.marks.iter().find(|(before, _)| *before == token.mark).map(|(_, after)| *after);
            let mark = mark.unwrap_or_else(|| {
                let mark = self.tokens.new_mark(token.mark, self.definition);
                self.marks.push((token.mark, mark));
                mark
            });
            self.out.push(Token { mark, ..*token });
        }
        self.part_from_next();
    }

    /// The last sign does not join what is written next.
    fn part_from_next(&mut self) {
        if let Some(last @ Token { kind: Kind::Joint, .. }) = self.out.last_mut() {
            last.kind = Kind::Punct;
        }
    }

    /// What a variable stands for in the current rounds.
    fn bound(&self, name: Name) -> Option<&'a Binding<'a>> {
        let (_, whole) = self.bindings.iter().find(|(own, _)| *own == name)?;
        self.rounds.iter().try_fold(whole, |binding, round| match binding {
            Binding::Many(each) => each.get(*round),
            one => Some(one),
        })
    }

    pub fn write(&mut self, parts: &[Part]) -> Option<()> {
        for part in parts {
            match part {
                Part::Text(tokens) => self.own(tokens),
                Part::Group(open, inner, close) => {
                    self.own(&[*open]);
                    self.write(inner)?;
                    self.own(&[*close]);
                }
                Part::Variable(dollar, name, _) => match self.bound(name.text) {
                    Some(Binding::One(tokens, kind)) => self.fragment(dollar, tokens, kind),
                    Some(Binding::Many(_)) => return None,
                    None if name.is("crate") => self.own(&[dollar.with(Kind::Crate(self.home.0), self.home.1)]),
                    None => self.own(&[*dollar, *name]),
                },
                Part::Repeat(inner, separator, _) => self.repeat(inner, separator)?,
            }
        }
        Some(())
    }

    fn repeat(&mut self, inner: &[Part], separator: &[Token]) -> Option<()> {
        let mut counts = Vec::new();
        variables(inner, &mut |name| {
            if let Some(Binding::Many(each)) = self.bound(name) {
                counts.push(each.len());
            }
        });
        let count = *counts.first().filter(|first| counts.iter().all(|count| count == *first))?;
        for round in 0..count {
            self.own(if round == 0 { &[] } else { separator });
            self.rounds.push(round);
            self.write(inner)?;
            self.rounds.pop();
        }
        Some(())
    }

    /// What was matched stays one thing, in invisible brackets.
    fn fragment(&mut self, dollar: &Token, tokens: &[Token], kind: Name) {
        let kind = if kind == "expr_2021" { "expr" } else { kind };
        let is_wrapped =
            tokens.first().is_some_and(|first| first.opens(kind) && first.width as usize + 1 == tokens.len());
        let wraps = !is_wrapped && !matches!(kind, "tt" | "ident" | "lifetime");
        self.out.extend(wraps.then(|| dollar.with(Kind::Open, kind)));
        let start = self.out.len();
        self.out.extend_from_slice(tokens);
        self.part_from_next();
        if let Some(first) = self.out[start..].iter_mut().find(|token| !token.is_invisible()) {
            first.spaced = dollar.spaced;
        }
        self.out.extend(wraps.then(|| dollar.with(Kind::Close, kind)));
    }
}
