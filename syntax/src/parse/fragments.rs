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
        "vis" => parser.visibility().map(drop),
        _ if tokens.is_empty() => return None,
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

fn literal_len(tokens: &[Token]) -> Option<usize> {
    match tokens {
        [first, ..] if first.kind == Kind::Literal || first.is("true") || first.is("false") => Some(1),
        [first, second, ..] if first.is("-") && second.kind == Kind::Literal => Some(2),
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
        Some(_) => true,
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
    let mut attribute_end = 0;
    for at in 0..tokens.len() {
        let (open, close) = (tokens[at], at + tokens[at].width as usize);
        if open.opens("[") && at > attribute_end && (tokens[at - 1].is("#") || at > 1 && tokens[at - 2].is("#")) {
            attribute_end = close;
        }
        let matters = ["", "expr", "ty", "pat", "pat_param"].iter().any(|kind| open.opens(kind));
        if !matters || at < attribute_end {
            continue;
        }
        let inside = &tokens[at + 1..close];
        let is_unknown_assignment = open.text.is_empty() && is_assignment(inside);
        // After a block that starts a statement, an operator would start another.
        let is_continued = skimmer(inside).sees_block_like(0) && tokens.get(close + 1).is_some_and(continues);
        if !is_unknown_assignment && !needs_no_brackets(inside) || is_continued {
            let origin = if let Origin::Written(index) = open.origin { Origin::Generated(index) } else { open.origin };
            tokens[at] = Token { text: "(", origin, ..open };
            tokens[close] = Token { text: ")", origin, ..tokens[close] };
        }
    }
    tokens
}

fn continues(next: &Token) -> bool {
    next.is("as") || matches!(next.kind, Kind::Punct | Kind::Joint) && !matches!(next.text, ";" | "," | "#")
}

/// `name = value` may be the inside of an attribute.
fn is_assignment(tokens: &[Token]) -> bool {
    matches!(skimmer(tokens).expr().map(|expr| expr.kind), Ok(ExprKind::Binary(Operator::Assign, ..)))
}
