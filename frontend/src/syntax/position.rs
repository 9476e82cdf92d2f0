//! Between spans and positions.
//!
//! `syn`'s own `span()` prints the whole node, and on stable Rust gives only its first token. So a node's position is
//! put together here from its first and last token.

use crate::{Form, Input};
use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::ToTokens;
use stipula_ir::{Pos, Source};
use syn::Expr;

/// A table of more tokens than this, with nothing but literals, is recorded as `[..]`. rustc takes time in proportion
/// to a line's length to find a column in it.
const LONGEST_TABLE: usize = 256;

pub trait Ends {
    /// The first and the last token.
    fn ends(&self) -> Option<(Span, Span)>;

    fn pos(&self, file: u32) -> Pos {
        let Some((first, last)) = self.ends() else { return Pos { file, ..Pos::default() } };
        let (start, end) = (first.start(), last.end());
        // Tokens that a `macro_rules!` put together need not be in order.
        let end = if end < start { first.end() } else { end };
        let number = |count: usize| u32::try_from(count).unwrap_or(u32::MAX);
        let (line, column) = (number(start.line), number(start.column + 1));
        Pos { file, line, column, end_line: number(end.line), end_column: number(end.column + 1) }
    }
}

impl Ends for Span {
    fn ends(&self) -> Option<(Span, Span)> {
        Some((*self, *self))
    }
}

impl Ends for syn::Ident {
    fn ends(&self) -> Option<(Span, Span)> {
        self.span().ends()
    }
}

impl Ends for TokenStream {
    fn ends(&self) -> Option<(Span, Span)> {
        let mut tokens = self.clone().into_iter();
        let first = tokens.next()?.span();
        Some((first, tokens.last().map_or(first, |token| token.span())))
    }
}

impl Ends for syn::Path {
    fn ends(&self) -> Option<(Span, Span)> {
        let first = self.leading_colon.map_or(self.segments.first()?.ident.span(), |colons| colons.spans[0]);
        let last = self.segments.last()?;
        match &last.arguments {
            syn::PathArguments::AngleBracketed(arguments) => Some((first, arguments.gt_token.span)),
            _ => Some((first, last.ident.span())),
        }
    }
}

impl Ends for syn::Block {
    fn ends(&self) -> Option<(Span, Span)> {
        self.brace_token.span.join().ends()
    }
}

impl Ends for Expr {
    fn ends(&self) -> Option<(Span, Span)> {
        Some((first_token(self)?, last_token(self)?))
    }
}

/// For nodes that are small, or whose position only an error needs.
macro_rules! ends_by_printing {
    ($($node:ident)*) => {$(
        impl Ends for syn::$node {
            fn ends(&self) -> Option<(Span, Span)> {
                self.to_token_stream().ends()
            }
        }
    )*};
}
ends_by_printing!(Attribute BinOp GenericArgument Lifetime Member Meta Pat Type);

fn first_token(mut expr: &Expr) -> Option<Span> {
    let labelled = |label: &Option<syn::Label>, span| Some(label.as_ref().map_or(span, |label| label.name.apostrophe));
    loop {
        expr = match expr {
            Expr::Assign(node) => &node.left,
            Expr::Binary(node) => &node.left,
            Expr::Call(node) => &node.func,
            Expr::Cast(node) => &node.expr,
            Expr::Field(node) => &node.base,
            Expr::Group(node) => &node.expr,
            Expr::Index(node) => &node.expr,
            Expr::MethodCall(node) => &node.receiver,
            Expr::Range(syn::ExprRange { start: Some(start), .. }) => start,
            Expr::Try(node) => &node.expr,
            Expr::Array(node) => return Some(node.bracket_token.span.open()),
            Expr::Block(node) => return labelled(&node.label, node.block.brace_token.span.open()),
            Expr::ForLoop(node) => return labelled(&node.label, node.for_token.span),
            Expr::If(node) => return Some(node.if_token.span),
            Expr::Let(node) => return Some(node.let_token.span),
            Expr::Lit(node) => return Some(node.lit.span()),
            Expr::Loop(node) => return labelled(&node.label, node.loop_token.span),
            Expr::Match(node) => return Some(node.match_token.span),
            Expr::Paren(node) => return Some(node.paren_token.span.open()),
            Expr::Path(syn::ExprPath { qself: None, path, .. })
            | Expr::Struct(syn::ExprStruct { qself: None, path, .. }) => return Some(path.ends()?.0),
            Expr::Reference(node) => return Some(node.and_token.span),
            Expr::Return(node) => return Some(node.return_token.span),
            Expr::Tuple(node) => return Some(node.paren_token.span.open()),
            Expr::Unary(node) => return Some(node.op.to_token_stream().ends()?.0),
            Expr::While(node) => return labelled(&node.label, node.while_token.span),
            _ => return Some(expr.to_token_stream().ends()?.0),
        }
    }
}

fn last_token(mut expr: &Expr) -> Option<Span> {
    loop {
        expr = match expr {
            Expr::Assign(node) => &node.right,
            Expr::Binary(node) => &node.right,
            Expr::Closure(node) => &node.body,
            Expr::Group(node) => &node.expr,
            Expr::If(syn::ExprIf { else_branch: Some((_, last)), .. })
            | Expr::Break(syn::ExprBreak { expr: Some(last), .. })
            | Expr::Range(syn::ExprRange { end: Some(last), .. })
            | Expr::Return(syn::ExprReturn { expr: Some(last), .. }) => last,
            Expr::Let(node) => &node.expr,
            Expr::Reference(node) => &node.expr,
            Expr::Unary(node) => &node.expr,
            Expr::Block(syn::ExprBlock { block, .. })
            | Expr::ForLoop(syn::ExprForLoop { body: block, .. })
            | Expr::If(syn::ExprIf { then_branch: block, .. })
            | Expr::Loop(syn::ExprLoop { body: block, .. })
            | Expr::While(syn::ExprWhile { body: block, .. }) => return Some(block.brace_token.span.close()),
            Expr::Call(syn::ExprCall { paren_token, .. })
            | Expr::MethodCall(syn::ExprMethodCall { paren_token, .. })
            | Expr::Paren(syn::ExprParen { paren_token, .. })
            | Expr::Tuple(syn::ExprTuple { paren_token, .. }) => return Some(paren_token.span.close()),
            Expr::Array(syn::ExprArray { bracket_token, .. })
            | Expr::Index(syn::ExprIndex { bracket_token, .. })
            | Expr::Repeat(syn::ExprRepeat { bracket_token, .. }) => return Some(bracket_token.span.close()),
            Expr::Match(syn::ExprMatch { brace_token, .. }) | Expr::Struct(syn::ExprStruct { brace_token, .. }) => {
                return Some(brace_token.span.close());
            }
            Expr::Cast(node) => return Some(node.ty.ends()?.1),
            Expr::Field(node) => return Some(node.member.ends()?.1),
            Expr::Lit(node) => return Some(node.lit.span()),
            Expr::Path(node) => return Some(node.path.ends()?.1),
            Expr::Try(node) => return Some(node.question_token.span),
            _ => return Some(expr.to_token_stream().ends()?.1),
        }
    }
}

/// The position of the first token that is no part of an attribute.
pub fn first(tokens: &TokenStream, file: u32) -> Pos {
    let word = tokens.clone().into_iter().find(|token| matches!(token, TokenTree::Ident(_)));
    word.map_or_else(|| tokens.pos(file), |word| word.span().pos(file))
}

/// The text of a unit, token by token.
pub fn source(input: &Input, file: u32) -> Source {
    let mut tokens = Vec::new();
    each_token(input.tokens.clone(), true, &mut |span, text| tokens.push((span.pos(file), text)));
    tokens.sort_by_key(|(pos, _)| pos.start());
    tokens.dedup_by_key(|(pos, _)| pos.start());
    Source { file: input.file.clone(), tokens, ..Source::default() }
}

/// Finds the tokens at a position in a unit's own file, for a macro's diagnostics.
pub struct SpanMap(Vec<(Pos, Span)>);

impl SpanMap {
    pub fn new(input: &Input) -> SpanMap {
        let mut spans = Vec::new();
        let mut add = |span: Span, _| spans.push((span.pos(0), span));
        if let Form::Attribute(options) = &input.form {
            each_token(options.clone(), false, &mut add);
        }
        each_token(input.tokens.clone(), false, &mut add);
        spans.sort_by_key(|(pos, _)| pos.start());
        SpanMap(spans)
    }

    /// The first and the last token that `pos` covers, or else the nearest one before it.
    pub fn find(&self, pos: Pos) -> Option<(Span, Span)> {
        let last = self.0.partition_point(|(at, _)| at.start() < pos.end()).checked_sub(1)?;
        let first = self.0.partition_point(|(at, _)| at.start() < pos.start()).min(last);
        (pos.file == 0).then(|| (self.0[first].1, self.0[last].1))
    }
}

/// Visits tokens and brackets in order. It keeps its own stack, as it also sees input that is past the limits.
fn each_token(tokens: TokenStream, skip_docs: bool, visit: &mut dyn FnMut(Span, String)) {
    let mut open = vec![(tokens.into_iter().peekable(), None)];
    while let Some((rest, close)) = open.last_mut() {
        match rest.next() {
            None => {
                if let Some((span, bracket)) = *close {
                    visit(span, String::from(bracket));
                }
                open.pop();
            }
            Some(TokenTree::Punct(pound)) if skip_docs && pound.as_char() == '#' && rest.next_if(is_doc).is_some() => {}
            Some(TokenTree::Group(group)) => {
                let (left, right) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::None => {
                        open.push((group.stream().into_iter().peekable(), None));
                        continue;
                    }
                };
                if is_long_table(&group) {
                    visit(group.span(), format!("{left}..{right}"));
                } else {
                    visit(group.span_open(), left.to_owned());
                    open.push((group.stream().into_iter().peekable(), Some((group.span_close(), right))));
                }
            }
            Some(token) => visit(token.span(), token.to_string()),
        }
    }
}

fn is_doc(token: &TokenTree) -> bool {
    let TokenTree::Group(group) = token else { return false };
    matches!(group.stream().into_iter().next(), Some(TokenTree::Ident(name)) if name == "doc")
}

fn is_long_table(group: &proc_macro2::Group) -> bool {
    let mut tokens = group.stream().into_iter();
    group.delimiter() == Delimiter::Bracket
        && tokens.size_hint().0 > LONGEST_TABLE
        && tokens.all(|token| matches!(token, TokenTree::Literal(_) | TokenTree::Punct(_)))
}
