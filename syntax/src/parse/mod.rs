//! The parser. It settles `cfg` and expands macros as it goes, and tells its host how the tokens must change for that.

mod attributes;
mod calls;
mod cursor;
mod expr;
mod fragments;
mod items;
mod members;
mod patterns;
mod statements;
mod types;

pub use attributes::{ANNOTATIONS, CLAUSES, is_our_attribute};
pub(crate) use fragments::{fragment_len, tree_len, with_visible_groups};

use crate::ast::{Attribute, Block, Expr, Item, MacroCall, Path, Unparsed};
use crate::{Cfg, Failure, Found, MacroScope, Name, Purpose, Span, Token, Tokens};
use stipula_ir::Diagnostic;

/// The most brackets, prefix operators, assignments and type arguments that may be open at once.
pub const MAX_NESTING: usize = 96;
/// The most operators, calls and `else`s on the way from a whole expression to one of its operands.
const MAX_CHAIN: usize = 512;

type Parsed<T> = Result<T, Failure>;

/// What the parser needs of the world around the tokens.
pub trait Host {
    fn report(&self, error: Diagnostic);
    fn edit(&self, span: Span, purpose: Purpose, text: String);
    /// Tells that the condition of a `cfg` was taken to have this value.
    fn assume(&self, condition: Span, value: bool);
    /// The macro that a path names, where no `macro_rules!` before it has that name.
    fn find_macro(&self, path: &Path) -> Option<Found>;
    /// The contents of a file that `include_bytes!` or its kin names, with its number as a source.
    fn include(&self, from: Span, path: &str) -> Result<(Vec<u8>, u32), String>;
    fn variable(&self, name: &str) -> Option<String>;
    fn file_name(&self, file: u32) -> String;
    /// Counts tokens that a macro wrote. `false` once there are too many.
    fn spend(&self, tokens: usize) -> bool;
}

/// Which attributes are contracts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contracts {
    /// All that have one of our names: the tokens are a unit's.
    Bare,
    /// Those under `cfg_attr(stipula, ..)`.
    Conditional,
}

/// How to read the tokens of one crate or unit.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub tokens: &'a Tokens,
    pub cfg: &'a Cfg,
    pub contracts: Contracts,
    /// What `$crate` is in its macros: a number for the host, and a path for rustc.
    pub home: (u32, Name),
    pub host: &'a dyn Host,
}

/// Takes each item as it is parsed. After a `#[macro_use]` it answers with the macros that are then in scope.
pub type Sink<'s> = &'s mut dyn FnMut(Item) -> Option<MacroScope>;

impl Reader<'_> {
    fn parse<T>(&self, span: Span, scope: &MacroScope, parse: impl FnOnce(&mut Parser) -> Parsed<T>) -> Parsed<T> {
        let run = self.tokens.run(span);
        let mut parser = Parser::new(Some(*self), &run.tokens, span, scope.clone());
        let parsed = parse(&mut parser)?;
        parser.finish().map(|()| parsed)
    }

    fn reported<T>(&self, parsed: Parsed<T>) -> Option<T> {
        parsed.map_err(|error| self.host.report(*error)).ok()
    }

    /// The inner attributes at the start of a file or block, and the tokens after them. `None` if a `cfg` is false.
    pub fn inner_attributes(&self, span: Span, scope: &MacroScope) -> Option<(Vec<Attribute>, Span)> {
        self.reported(self.parse(span, scope, |parser| {
            let found = parser.attributes(true)?;
            let rest = parser.skip_rest();
            Ok(found.is_on.then_some((found.list, rest)))
        }))?
    }

    /// Parses items, and gives the macros that are in scope after them. It goes on after a mistake.
    pub fn items(&self, span: Span, scope: &MacroScope, sink: Sink) -> MacroScope {
        let parsed = self.parse(span, scope, |parser| parser.items(sink).map(|()| parser.scope.clone()));
        self.reported(parsed).unwrap_or_else(|| scope.clone())
    }

    /// The items of a call that [`Reader::items`] had to leave, now that its macro is known.
    pub fn expand_items(&self, call: &MacroCall, found: &Found, sink: Sink) {
        self.reported(self.parse(call.span.start(), &call.scope, |parser| parser.items_of(call, found, sink)));
    }

    pub fn body(&self, body: &Unparsed) -> Option<Block> {
        self.reported(self.parse(body.span, &body.scope, |parser| parser.block()))
    }

    /// The paths in brackets, with generic arguments as a type has them.
    pub fn paths(&self, brackets: Span) -> Option<Vec<Path>> {
        let list = |parser: &mut Parser| parser.list("(", |parser| parser.path(false)).map(|(paths, _)| paths);
        self.parse(brackets, &MacroScope::default(), list).ok()
    }

    /// The arguments of a call, as expressions.
    pub(crate) fn arguments(&self, call: &MacroCall) -> Option<Vec<Expr>> {
        let list = |parser: &mut Parser| {
            parser.expansions = call.depth + 1;
            parser.elements(&mut |parser, _| parser.expr()).map(|(list, _)| list)
        };
        self.parse(call.input.inside(), &call.scope, list).ok()
    }
}

struct Parser<'a> {
    /// `None` while it only looks for where something ends: then it expands, edits and reports nothing.
    reader: Option<Reader<'a>>,
    tokens: &'a [Token],
    run: u32,
    at: usize,
    /// The end of the innermost brackets.
    end: usize,
    scope: MacroScope,
    nesting: usize,
    /// The height of the tallest expression since the current one began.
    height: usize,
    /// How many expansions lie around these tokens.
    expansions: usize,
    /// A `{` would start the body of an `if`, not a struct's fields.
    before_block: bool,
}

impl<'a> Parser<'a> {
    fn new(reader: Option<Reader<'a>>, tokens: &'a [Token], span: Span, scope: MacroScope) -> Parser<'a> {
        let (run, at, end) = (span.run, span.lo as usize, span.hi as usize);
        Parser { reader, tokens, run, at, end, scope, nesting: 0, height: 0, expansions: 0, before_block: false }
    }

    /// Parses tokens that are not compiled, or are not ours to read.
    fn skim<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let reader = self.reader.take();
        let parsed = parse(self);
        self.reader = reader;
        parsed
    }

    fn edit(&self, span: Span, purpose: Purpose, text: String) {
        if let Some(reader) = self.reader {
            reader.host.edit(span, purpose, text);
        }
    }

    fn report(&self, error: Diagnostic) {
        if let Some(reader) = self.reader {
            reader.host.report(error);
        }
    }
}
