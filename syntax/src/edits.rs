//! Rewrites of the author's tokens, and the tokens that come of them.
//!
//! An edit replaces a span by Rust text, in which a formatted [`Span`] stands for the tokens of that span, with their own
//! edits. So `format!("f({span})")` wraps. Edits of one span apply in the order in which they were made.

use crate::{Edition, Kind, Origin, Run, Span, Token, lex};
use rustc_hash::FxHashMap;
use std::fmt;
use std::sync::Arc;

/// Stands on both sides of a span in an edit's text. No literal that `{:?}` wrote has it.
pub(crate) const SPLICE: char = '\u{1}';

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{SPLICE}{} {} {}{SPLICE}", self.run, self.lo, self.hi)
    }
}

impl Span {
    /// In an edit's text: the tokens after this are to be shown at the span.
    pub fn here(self) -> String {
        format!("{SPLICE}{} {}{SPLICE}", self.run, self.lo)
    }

    /// The same, and they pass for the author's own, so that a panic or an error has its location there.
    pub fn as_if_written_here(self) -> String {
        format!("{SPLICE}{} {} !{SPLICE}", self.run, self.lo)
    }

    /// In an edit's text: a copy of the author's tokens, with none of their edits.
    pub fn unedited(self) -> String {
        format!("{SPLICE}{} {} {} ={SPLICE}", self.run, self.lo, self.hi)
    }

    /// In an edit's text: this name, resolved as the one at `binding` is.
    pub fn resolved_as(self, binding: Span) -> String {
        format!("{SPLICE}{} {} {} {}{SPLICE}", self.run, self.lo, binding.run, binding.lo)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Without it the text is not Rust: it removes a contract, say.
    Needed,
    /// It writes our reading in, or makes the function run another way.
    Reading,
}

#[derive(Clone, Debug)]
struct Edit {
    hi: u32,
    purpose: Purpose,
    text: String,
}

#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// By run and first token.
    edits: FxHashMap<(u32, u32), Vec<Edit>>,
}

impl Edits {
    pub fn rewrite(&mut self, span: Span, purpose: Purpose, text: String) {
        self.edits.entry((span.run, span.lo)).or_default().push(Edit { hi: span.hi, purpose, text });
    }

    pub fn remove(&mut self, span: Span, purpose: Purpose) {
        self.rewrite(span, purpose, String::new());
    }

    /// Adds text at the start of what a pair of brackets holds.
    pub fn prepend_inside(&mut self, brackets: Span, purpose: Purpose, text: &str) {
        self.rewrite(brackets.inside(), purpose, format!("{text} {}", brackets.inside()));
    }

    /// The tokens of Rust text, with the edits of the spans in it. With `as_written`, only those that are needed.
    pub fn apply(&self, runs: &[Arc<Run>], text: &str, as_written: bool) -> Vec<Token> {
        crate::parse::with_visible_groups(self.print(runs, text, as_written, None))
    }

    /// The tokens that rustc gets for a span. Each comes with its own span, or with that of the edit which wrote it.
    pub fn trace(&self, runs: &[Arc<Run>], span: Span) -> (Vec<Token>, Vec<Span>) {
        let mut sources = Vec::new();
        (self.print(runs, &span.to_string(), false, Some(&mut sources)), sources)
    }

    fn print(&self, runs: &[Arc<Run>], text: &str, as_written: bool, sources: Option<&mut Vec<Span>>) -> Vec<Token> {
        let mut needs = vec![false; runs.len()];
        for (&(run, _), edits) in &self.edits {
            needs[run as usize] |= edits.iter().any(|edit| edit.purpose == Purpose::Needed);
        }
        // An expansion comes after the run that calls it.
        let mut needed_calls = Vec::new();
        for (index, run) in runs.iter().enumerate().rev() {
            if let Some(call) = run.call.filter(|_| needs[index]) {
                needs[call.run as usize] = true;
                needed_calls.push(call);
            }
        }
        let (active, out) = Default::default();
        let mut printer = Printer { edits: self, runs, as_written, needed_calls, active, out, sources };
        printer.text(text, None);
        crate::pair_brackets(&mut printer.out);
        printer.out
    }
}

struct Printer<'a> {
    edits: &'a Edits,
    runs: &'a [Arc<Run>],
    as_written: bool,
    /// The calls of macros that must be expanded, as what they give has a needed edit.
    needed_calls: Vec<Span>,
    /// The edits that are being printed, each by its span and its index among those that start there.
    active: Vec<(Span, usize)>,
    out: Vec<Token>,
    sources: Option<&'a mut Vec<Span>>,
}

impl<'a> Printer<'a> {
    /// Without a `source`, the token is one of the innermost edit's.
    fn push(&mut self, token: Token, source: Option<Span>) {
        self.out.push(token);
        if let Some(sources) = &mut self.sources {
            sources.push(source.or(self.active.last().map(|(edited, _)| *edited)).unwrap_or_default());
        }
    }

    fn token(&self, run: u32, at: u32) -> Option<&'a Token> {
        let tokens = &self.runs[run as usize].tokens;
        tokens.get(at as usize).or(tokens.last())
    }

    /// The outermost edit that starts at the start of `rest`, and lies within it.
    fn edit_at(&self, rest: Span) -> Option<(usize, &'a Edit)> {
        let edits = self.edits.edits.get(&(rest.run, rest.lo))?.iter().enumerate();
        let applies = |&(index, edit): &(usize, &Edit)| {
            let span = Span { hi: edit.hi, ..rest };
            let is_wanted = !self.as_written || edit.purpose == Purpose::Needed || self.needed_calls.contains(&span);
            let is_below = self.active.iter().all(|(own, layer)| *own != span || index < *layer);
            edit.hi <= rest.hi && (edit.hi > rest.lo || rest.is_empty()) && is_wanted && is_below
        };
        edits.filter(applies).max_by_key(|(index, edit)| (edit.hi, *index))
    }

    fn span(&mut self, mut rest: Span) {
        let is_empty = rest.is_empty();
        while is_empty || !rest.is_empty() {
            if let Some((index, edit)) = self.edit_at(rest) {
                self.active.push((Span { hi: edit.hi, ..rest }, index));
                self.text(&edit.text, self.token(rest.run, rest.lo));
                self.active.pop();
                rest.lo = edit.hi;
            } else if !is_empty {
                let token = self.runs[rest.run as usize].tokens[rest.lo as usize];
                self.push(token, Some(rest.first()));
                rest.lo += 1;
                if token.kind == Kind::Open && token.width == 1 && !rest.is_empty() {
                    self.span(rest.start());
                }
            }
            if is_empty {
                return;
            }
        }
    }

    fn text(&mut self, text: &str, mut near: Option<&'a Token>) {
        let tokens = lex(text, 0, Edition::E2024).unwrap_or_else(|_| panic!("an edit is not Rust: {text}"));
        let mut shown: fn(u32) -> Origin = Origin::Generated;
        for token in tokens {
            if token.kind != Kind::Splice {
                // To the edition of 2015, `::core` would be an item of the crate's own.
                let is_old =
                    near.is_some_and(|near| near.edition == Edition::E2015) && (token.is(":") || token.is("core"));
                let origin = near
                    .and_then(|near| index(near.origin))
                    .map_or(Origin::None, if is_old { Origin::Generated } else { shown });
                self.push(Token { origin, pos: near.map(|near| near.pos).unwrap_or_default(), ..token }, None);
                continue;
            }
            let numbers = token.text.trim_matches(SPLICE).split(' ').filter_map(|number| number.parse().ok());
            match numbers.collect::<Vec<u32>>()[..] {
                [run, lo] => {
                    (near, shown) = (
                        self.token(run, lo),
                        if token.text.contains('!') { Origin::Written } else { Origin::Generated },
                    )
                }
                [run, lo, hi] if token.text.contains('=') => {
                    (lo..hi).for_each(|at| self.push(self.runs[run as usize].tokens[at as usize], None))
                }
                [run, lo, hi] => self.span(Span { run, lo, hi }),
                [run, lo, binding_run, binding] => {
                    let mut name = self.runs[run as usize].tokens[lo as usize];
                    let like = self.token(binding_run, binding).and_then(|like| index(like.origin));
                    name.origin = index(name.origin).zip(like).map_or(name.origin, |(a, b)| Origin::Rebound(a, b));
                    self.push(name, None);
                }
                _ => unreachable!("only `Span` writes a splice"),
            }
        }
    }
}

fn index(origin: Origin) -> Option<u32> {
    match origin {
        Origin::None => None,
        Origin::Written(index) | Origin::Generated(index) | Origin::Rebound(index, _) => Some(index),
    }
}

/// Tokens as source text, each on its own line and as near to its column as it can be. `record` is told the offset of
/// each.
pub fn text_of(tokens: &[Token], record: &mut dyn FnMut(usize, &Token)) -> String {
    let (mut text, mut line, mut column, mut touches) = (String::new(), 1, 1, true);
    for token in tokens.iter().filter(|token| !token.is_invisible()) {
        if !touches {
            while line < token.pos.line {
                (line, column) = (line + 1, 1);
                text.push('\n');
            }
            let wanted = if line == token.pos.line { token.pos.column } else { 0 };
            let in_word = text.ends_with(|last: char| last.is_alphanumeric() || "_\"'".contains(last));
            let is_sign = matches!(token.kind, Kind::Punct | Kind::Joint);
            let joins = if is_sign { !in_word && !text.ends_with([')', ']', '}', '(', '[', '{']) } else { in_word };
            let least =
                u32::from(column > 1 && (token.spaced || joins && !matches!(token.kind, Kind::Open | Kind::Close)));
            let gap = wanted.saturating_sub(column).max(least);
            text.extend(std::iter::repeat_n(' ', gap as usize));
            column += gap;
        }
        record(text.len(), token);
        let spelling = token.spelling();
        line += spelling.matches('\n').count() as u32;
        column += spelling.chars().count() as u32;
        text.push_str(&spelling);
        touches = token.kind == Kind::Joint;
    }
    text
}
