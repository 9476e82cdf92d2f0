//! The fragments that a macro matches, and the invisible brackets around them.

use super::cursor::operator;
use super::{Parsed, Parser};
use crate::ast::{Block, ExprKind, Operator};
use crate::{Edition, Kind, MacroScope, Origin, Span, Token};

fn skimmer(tokens: &[Token]) -> Parser<'_> {
    Parser::new(None, tokens, Span { run: 0, lo: 0, hi: tokens.len() as u32 }, MacroScope::default())
}

/// How many of the first tokens are one tree, in which an operator counts as one token.
pub(crate) fn tree_len(tokens: &[Token]) -> usize {
    match operator(tokens) {
        "==>" => 2,
        // Rust's lexer makes one token of this, and its parser takes that apart.
        "<" if tokens[0].kind == Kind::Joint && tokens.get(1).is_some_and(|next| next.is("-")) => 2,
        "" => tokens.first().map_or(0, |first| 1 + first.width as usize),
        signs => signs.len(),
    }
}

/// How many of the first tokens are a fragment of this kind, for a macro of that edition.
pub(crate) fn fragment_len(tokens: &[Token], kind: &str, edition: Edition) -> Option<usize> {
    let mut parser = skimmer(tokens);
    let next = parser.peek(0);
    let is_new_expr = next.is("_") || next.is("const");
    let is_wrapped = |kinds: &[&str]| next.kind == Kind::Open && kinds.contains(&next.text);
    let parsed: Parsed<()> = match kind {
        _ if tokens.is_empty() => return None,
        "vis" => parser.visibility().map(drop),
        _ if next.kind == Kind::Open && next.is_invisible() && !may_begin(kind, next.text) => return None,
        "path" if next.is("<") => return None,
        "tt" => return Some(tree_len(tokens)),
        "ident" => return (next.is_word() && !next.is("_")).then_some(1),
        "lifetime" => return parser.eat_lifetime().then_some(parser.at),
        "literal" => return literal_len(tokens),
        "expr" | "expr_2021" if next.is("let") || is_new_expr && (kind != "expr" || edition < Edition::E2024) => {
            return None;
        }
        "expr" | "expr_2021" => parser.expr().map(drop),
        "ty" => parser.ty().map(drop),
        "path" => parser.path(false).map(drop),
        "block" => parser.block().map(drop),
        "pat" if edition >= Edition::E2021 => parser.pattern().map(drop),
        "pat" | "pat_param" => parser.single_pattern().map(drop),
        "item" => parser.item(&mut |_| None),
        "meta" if is_wrapped(&["meta", ""]) => return Some(tree_len(tokens)),
        "meta" => parser.skip_meta(),
        "stmt" if is_wrapped(&["stmt"]) => return Some(tree_len(tokens)),
        "stmt" => {
            let (span, contents) = Default::default();
            parser.statement(&mut Block { stmts: Vec::new(), tail: None, items: Vec::new(), span, contents }, false)
        }
        _ => return None,
    };
    parsed.ok().map(|()| parser.at)
}

/// Whether rustc tries to read a fragment of one kind where an earlier macro has matched one of another.
fn may_begin(wanted: &str, matched: &str) -> bool {
    match wanted {
        "expr" | "expr_2021" => matches!(matched, "" | "block" | "expr" | "literal" | "path"),
        "literal" => matches!(matched, "" | "expr" | "literal"),
        "ty" => matches!(matched, "" | "path" | "ty"),
        _ => true,
    }
}

fn literal_len(tokens: &[Token]) -> Option<usize> {
    let is_literal = |token: &Token| token.kind == Kind::Literal || token.is("true") || token.is("false");
    match tokens {
        [first, ..] if is_literal(first) => Some(1),
        [first, second, ..] if first.is("-") && is_literal(second) => Some(2),
        [first, rest @ ..] if first.kind == Kind::Open && first.is_invisible() => {
            (literal_len(rest)? + 1 == first.width as usize).then(|| tree_len(tokens))
        }
        _ => None,
    }
}

impl Parser<'_> {
    fn skip_meta(&mut self) -> Parsed<()> {
        if !self.eat("unsafe") {
            self.path(true)?;
        }
        if self.eat("=") {
            self.expr()?;
        } else if self.peek(0).kind == Kind::Open {
            self.skip();
        }
        Ok(())
    }
}

/// Whether an expression, type or pattern means the same wherever its tokens are put.
pub(super) fn needs_no_brackets(tokens: &[Token]) -> bool {
    let mut parser = skimmer(tokens);
    match parser.expr().ok().filter(|_| parser.is_done()).map(|expr| expr.kind) {
        _ if literal_len(tokens) == Some(tokens.len()) => true,
        Some(ExprKind::Range(None, None, _)) => true,
        Some(ExprKind::Binary(..) | ExprKind::Cast(..) | ExprKind::Range(..) | ExprKind::Closure(_)) => false,
        Some(ExprKind::Neg(_) | ExprKind::Not(_) | ExprKind::Deref(_) | ExprKind::Borrow(..)) => false,
        Some(ExprKind::Break(..) | ExprKind::Return(_) | ExprKind::Field(..) | ExprKind::Struct(_)) => false,
        // After an `if`, the braces of a struct would be taken for the block.
        Some(_) => {
            let mut head = Parser { before_block: true, ..skimmer(tokens) };
            head.expr().is_ok() && head.is_done()
        }
        None if tokens.iter().any(|token| token.is("|")) => {
            fragment_len(tokens, "pat", Edition::E2024) != Some(tokens.len())
        }
        None => !tokens.first().is_some_and(|first| first.is("dyn") || first.is("impl")) || !is_type(tokens),
    }
}

/// The same, wherever it may stand: a block would end a statement that it begins.
pub(super) fn stands_alone(tokens: &[Token]) -> bool {
    needs_no_brackets(tokens) && !skimmer(tokens).sees_block_like(0)
}

fn is_type(tokens: &[Token]) -> bool {
    fragment_len(tokens, "ty", Edition::E2024) == Some(tokens.len())
}

/// rustc overlooks the invisible brackets that a procedural macro returns, so `2 * $e` would lose its meaning. This
/// makes parentheses of those that matter.
pub(crate) fn with_visible_groups(mut tokens: Vec<Token>) -> Vec<Token> {
    let (mut attribute_end, mut arguments) = (0, Vec::new());
    for at in 0..tokens.len() {
        let (open, close) = (tokens[at], at + tokens[at].width as usize);
        if open.opens("[") && at > attribute_end && (tokens[at - 1].is("#") || at > 1 && tokens[at - 2].is("#")) {
            attribute_end = close;
        }
        if open.kind != Kind::Open || !open.is_invisible() || at < attribute_end {
            continue;
        } else if brackets_matter(&tokens, at) {
            let origin = if let Origin::Written(index) = open.origin { Origin::Generated(index) } else { open.origin };
            tokens[at] = Token { text: "(", origin, ..open };
            tokens[close] = Token { text: ")", origin, ..tokens[close] };
        } else if matches!(open.text, "" | "path") {
            arguments.extend(bare_arguments(&tokens[at + 1..close]).into_iter().map(|offset| at + 1 + offset));
        }
    }
    with_colons_before(arguments, tokens)
}

/// Whether the fragment that opens at `at` would be read another way without its brackets.
fn brackets_matter(tokens: &[Token], at: usize) -> bool {
    let (kind, close) = (tokens[at].text, at + tokens[at].width as usize);
    let inside = &tokens[at + 1..close];
    let is_visible = |token: &&Token| !token.is_invisible();
    let (before, first) = (tokens[..at].iter().rfind(is_visible), inside.iter().find(is_visible));
    let next =
        tokens[close..].iter().position(|token| !token.is_invisible()).map_or("", |at| operator(&tokens[close + at..]));
    let is = |token: Option<&Token>, text: &str| token.is_some_and(|token| token.is(text));
    match kind {
        "" | "expr" | "literal" if is(first, "-") && next == "." => true,
        "" | "ty" | "path" if is(before, "as") && matches!(next, "<" | "<<") => true,
        "" | "pat" | "pat_param" if is(before, "&") && is(first, "mut") => inside.len() > 1,
        // After a block that starts a statement, an operator would start another.
        "" | "expr" if skimmer(inside).sees_block_like(0) && tokens.get(close + 1).is_some_and(continues) => true,
        "" if is_assignment(inside) => false,
        "" | "expr" | "ty" | "pat" | "pat_param" => !needs_no_brackets(inside),
        _ => false,
    }
}

/// Where a path has a `<` with no `::` before it, which in an expression would be a comparison.
fn bare_arguments(tokens: &[Token]) -> Vec<usize> {
    let mut parser = skimmer(tokens);
    let segments = parser.path(false).ok().filter(|_| parser.is_done()).map(|path| path.segments).unwrap_or_default();
    let after_name = segments.into_iter().map(|segment| segment.ident.span.hi as usize);
    after_name.filter(|at| tokens.get(*at).is_some_and(|next| next.is("<"))).collect()
}

fn with_colons_before(mut places: Vec<usize>, mut tokens: Vec<Token>) -> Vec<Token> {
    places.sort_unstable();
    places.dedup();
    for at in places.into_iter().rev() {
        let colons = [Kind::Joint, Kind::Punct].map(|kind| tokens[at].with(kind, ":"));
        tokens.splice(at..at, colons);
    }
    crate::pair_brackets(&mut tokens);
    tokens
}

fn continues(next: &Token) -> bool {
    next.is("as") || matches!(next.kind, Kind::Punct | Kind::Joint) && !matches!(next.text, ";" | "," | "#")
}

/// `name = value` may be the inside of an attribute.
fn is_assignment(tokens: &[Token]) -> bool {
    matches!(skimmer(tokens).expr().map(|expr| expr.kind), Ok(ExprKind::Binary(Operator::Assign, ..)))
}
