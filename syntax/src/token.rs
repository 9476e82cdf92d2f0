//! Tokens, as plain data. They lie in flat runs, and a [`Span`] names part of one.

use rustc_hash::FxHashSet;
use std::cell::RefCell;
use std::sync::{Arc, Mutex, PoisonError};
use stipula_ir::{Edition, Pos};

/// The text of a token. Each different one is kept once, for the life of the process.
pub type Name = &'static str;

pub fn intern(text: &str) -> Name {
    static NAMES: Mutex<Option<FxHashSet<Name>>> = Mutex::new(None);
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let names = names.get_or_insert_default();
    names.get(text).copied().unwrap_or_else(|| {
        let name: Name = String::leak(text.to_owned());
        names.insert(name);
        name
    })
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ident,
    /// Written `r#name`. The text is the name alone.
    Raw,
    /// The text has the `'`.
    Lifetime,
    Literal,
    /// One sign, with space after it.
    Punct,
    /// One sign that touches the next.
    Joint,
    /// The text is the bracket. For the invisible brackets around what a macro matched, it is the kind of that
    /// fragment, such as `expr`, or empty where rustc made them.
    Open,
    Close,
    /// `$crate`, with the number that the macro's reader gave its crate.
    Crate(u32),
    /// In the text of an edit: the tokens of another span.
    Splice,
}

/// Tells the names that one expansion of a macro wrote from all others. 0 is for what no macro wrote.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Mark(pub u32);

/// Which of the spans that rustc gave a macro a token has, by their order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// It is our own, or the library's.
    #[default]
    None,
    Written(u32),
    /// Our own, to be shown at that token.
    Generated(u32),
    /// Shown at the first token, and resolved as the second is.
    Rebound(u32, u32),
}

impl Origin {
    /// The author wrote it in a file that we have read, so rustc gave no span for it.
    pub const IN_FILE: Origin = Origin::Written(u32::MAX);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Token {
    pub kind: Kind,
    pub text: Name,
    pub pos: Pos,
    /// For an `Open`, how far on its `Close` is.
    pub width: u32,
    pub mark: Mark,
    pub origin: Origin,
    pub edition: Edition,
    /// Space stands before it.
    pub spaced: bool,
}

impl Token {
    pub fn new(kind: Kind, text: Name, pos: Pos, edition: Edition) -> Token {
        Token { kind, text, pos, width: 0, mark: Mark(0), origin: Origin::None, edition, spaced: true }
    }

    /// Another token in its place.
    pub fn with(&self, kind: Kind, text: Name) -> Token {
        Token { kind, text, width: 0, ..*self }
    }

    /// Whether it is this word, sign or opening bracket.
    pub fn is(&self, text: &str) -> bool {
        self.text == text && matches!(self.kind, Kind::Ident | Kind::Punct | Kind::Joint) || self.opens(text)
    }

    pub fn opens(&self, bracket: &str) -> bool {
        self.kind == Kind::Open && self.text == bracket
    }

    pub fn is_invisible(&self) -> bool {
        matches!(self.kind, Kind::Open | Kind::Close) && !matches!(self.text, "(" | "[" | "{" | ")" | "]" | "}")
    }

    pub fn is_word(&self) -> bool {
        matches!(self.kind, Kind::Ident | Kind::Raw)
    }

    /// A word that can name something.
    pub fn is_name(&self) -> bool {
        self.kind == Kind::Raw || self.kind == Kind::Ident && !is_keyword(self.text, self.edition)
    }

    /// As the source has it.
    pub fn spelling(&self) -> String {
        match self.kind {
            Kind::Raw => format!("r#{}", self.text),
            _ if self.is_invisible() => String::new(),
            _ => self.text.to_owned(),
        }
    }
}

pub fn is_keyword(word: &str, edition: Edition) -> bool {
    match word {
        "_" | "abstract" | "as" | "become" | "box" | "break" | "const" | "continue" | "crate" | "do" | "else"
        | "enum" | "extern" | "false" | "final" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop" | "macro"
        | "match" | "mod" | "move" | "mut" | "override" | "priv" | "pub" | "ref" | "return" | "self" | "Self"
        | "static" | "struct" | "super" | "trait" | "true" | "type" | "typeof" | "unsafe" | "unsized" | "use"
        | "virtual" | "where" | "while" | "yield" => true,
        "async" | "await" | "dyn" | "try" => edition >= Edition::E2018,
        "gen" => edition >= Edition::E2024,
        _ => false,
    }
}

/// Sets the width of each bracket. They must pair up.
pub fn pair_brackets(tokens: &mut [Token]) {
    let mut open: Vec<usize> = Vec::new();
    for at in 0..tokens.len() {
        match tokens[at].kind {
            Kind::Open => open.push(at),
            Kind::Close if let Some(start) = open.pop() => tokens[start].width = (at - start) as u32,
            _ => {}
        }
    }
}

/// Tokens from `lo` up to `hi` of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Span {
    pub run: u32,
    pub lo: u32,
    pub hi: u32,
}

impl Span {
    pub fn is_empty(self) -> bool {
        self.lo >= self.hi
    }

    pub fn first(self) -> Span {
        Span { hi: self.hi.min(self.lo + 1), ..self }
    }

    pub fn last(self) -> Span {
        Span { lo: self.lo.max(self.hi.saturating_sub(1)), ..self }
    }

    /// The empty span before it.
    pub fn start(self) -> Span {
        Span { hi: self.lo, ..self }
    }

    /// The empty span after it.
    pub fn end(self) -> Span {
        Span { lo: self.hi, ..self }
    }

    /// Of a pair of brackets, what they hold.
    pub fn inside(self) -> Span {
        Span { lo: self.lo + 1, hi: self.hi - 1, ..self }
    }

    /// Up to the end of `last`, if that is of the same run.
    pub fn to(self, last: Span) -> Span {
        if self.run == last.run { Span { hi: last.hi, ..self } } else { self }
    }

    pub fn contains(self, inner: Span) -> bool {
        self.run == inner.run && self.lo <= inner.lo && inner.hi <= self.hi
    }
}

/// The tokens of a file, of a macro's input, or of one expansion.
#[derive(Debug)]
pub struct Run {
    pub tokens: Vec<Token>,
    /// The call that it is the expansion of.
    pub call: Option<Span>,
}

/// Every run so far, and what is known of each mark.
#[derive(Default)]
pub struct Tokens {
    runs: RefCell<Vec<Arc<Run>>>,
    /// For each mark that our own expansions made: the mark before it, and the macro's definition.
    marks: RefCell<Vec<(Mark, Span)>>,
}

/// Marks below this are rustc's.
const FIRST_OWN_MARK: u32 = 1 << 31;

impl Tokens {
    pub fn add(&self, tokens: Vec<Token>, call: Option<Span>) -> Span {
        let mut runs = self.runs.borrow_mut();
        let span = Span { run: runs.len() as u32, lo: 0, hi: tokens.len() as u32 };
        runs.push(Arc::new(Run { tokens, call }));
        span
    }

    pub fn run(&self, span: Span) -> Arc<Run> {
        self.runs.borrow()[span.run as usize].clone()
    }

    pub fn runs(&self) -> Vec<Arc<Run>> {
        self.runs.borrow().clone()
    }

    pub fn with<T>(&self, span: Span, read: impl FnOnce(&[Token]) -> T) -> T {
        read(&self.run(span).tokens[span.lo as usize..span.hi as usize])
    }

    /// The first token of a span. For an empty one it is a neighbour, if there is any.
    pub fn token(&self, span: Span) -> Option<Token> {
        let run = self.run(span);
        run.tokens.get(span.lo as usize).or(run.tokens.last()).copied()
    }

    pub fn edition(&self, span: Span) -> Edition {
        self.token(span).map(|token| token.edition).unwrap_or_default()
    }

    pub(crate) fn new_mark(&self, before: Mark, definition: Span) -> Mark {
        let mut marks = self.marks.borrow_mut();
        marks.push((before, definition));
        Mark(FIRST_OWN_MARK + marks.len() as u32 - 1)
    }

    /// For a mark of our own: the one that its names had in the macro's definition, and that definition.
    pub fn unmarked(&self, mark: Mark) -> Option<(Mark, Span)> {
        mark.0.checked_sub(FIRST_OWN_MARK).map(|index| self.marks.borrow()[index as usize])
    }

    /// The mark that rustc gave a name, before any macro of the unit wrote it.
    pub fn first_mark(&self, mark: Mark) -> Mark {
        self.unmarked(mark).map_or(mark, |(before, _)| self.first_mark(before))
    }

    /// Whether a macro that rustc expanded wrote the start of a span, or the call that did. We do not know where that
    /// macro was called.
    pub fn is_from_an_outer_macro(&self, span: Span) -> bool {
        match (self.token(span).map_or(0, |token| token.mark.0), self.run(span).call) {
            (FIRST_OWN_MARK.., Some(call)) => self.is_from_an_outer_macro(call),
            (mark, _) => mark != 0,
        }
    }

    /// Where the author wrote a span. What a macro wrote, in whole or in part, stands at the macro's call.
    pub fn pos(&self, span: Span) -> Pos {
        let run = self.run(span);
        let written = run.tokens[span.lo as usize..span.hi as usize].iter().filter(|token| !token.is_invisible());
        let (Some(first), Some(last)) = (written.clone().next(), written.clone().next_back()) else {
            return run.call.map_or_else(|| self.token(span).map(|it| it.pos).unwrap_or_default(), |it| self.pos(it));
        };
        let in_order = first.pos.file == last.pos.file && first.pos.start() <= last.pos.start();
        match run.call {
            Some(call) if !in_order || first.mark.0.max(last.mark.0) >= FIRST_OWN_MARK => self.pos(call),
            _ if in_order => first.pos.to(last.pos),
            _ => first.pos,
        }
    }

    /// The text on one line, with one space wherever the source has any.
    pub fn text(&self, span: Span) -> String {
        self.with(span, spelled)
    }
}

/// A table of more tokens than this, with nothing but literals, is shown as `[..]`.
const LONGEST_TABLE: u32 = 256;

pub fn is_long_table(tokens: &[Token]) -> bool {
    let is_plain = |token: &Token| matches!(token.kind, Kind::Literal | Kind::Punct | Kind::Joint);
    tokens[0].opens("[") && tokens[0].width > LONGEST_TABLE && tokens[1..tokens[0].width as usize].iter().all(is_plain)
}

pub(crate) fn spelled(tokens: &[Token]) -> String {
    let (mut text, mut at) = (String::new(), 0);
    while let Some(token) = tokens.get(at) {
        if token.spaced && !text.is_empty() && !token.is_invisible() {
            text.push(' ');
        }
        text.push_str(&token.spelling());
        at += 1;
        if is_long_table(&tokens[at - 1..]) {
            text.push_str("..]");
            at += token.width as usize;
        }
    }
    text
}
