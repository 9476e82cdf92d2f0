//! Respells what Rust's grammar lacks, so that `syn` parses it.
//!
//! `@name(..)` becomes `#[name(..)]`. `p ==> q` becomes `p = MARK = q`: assignment, too, binds loosest and groups to
//! the right.

use proc_macro2::{Delimiter, Group, Ident, Punct, Spacing, Span, TokenStream, TokenTree};

const MARK: &str = "__stipula_implies";

pub fn as_rust(tokens: TokenStream) -> TokenStream {
    respell(&tokens).unwrap_or(tokens)
}

/// The two sides of an assignment that was written `==>`.
pub fn implication(assign: &syn::ExprAssign) -> Option<(&syn::Expr, &syn::Expr)> {
    let syn::Expr::Assign(rest) = &*assign.right else { return None };
    super::lone_ident(&rest.left).is_some_and(|ident| ident == MARK).then_some((&assign.left, &rest.right))
}

/// `None` if nothing changes: a group that is built anew loses the spans of its two brackets.
fn respell(tokens: &TokenStream) -> Option<TokenStream> {
    let input: Vec<TokenTree> = tokens.clone().into_iter().collect();
    let mut output = Vec::with_capacity(input.len());
    let mut changed = false;
    let mut rest = input.as_slice();
    while let Some(first) = rest.first() {
        let taken = match rest {
            [TokenTree::Punct(a), TokenTree::Punct(b), TokenTree::Punct(c), ..] if is_arrow(a, b, c) => {
                output.extend([punct('=', a.span()), Ident::new(MARK, b.span()).into(), punct('=', c.span())]);
                3
            }
            // After a name, `@` belongs to a pattern.
            [TokenTree::Punct(at), name @ TokenTree::Ident(_), after @ ..]
                if at.as_char() == '@' && !matches!(output.last(), Some(TokenTree::Ident(_))) =>
            {
                let arguments = after.first().filter(|next| is_group(next, Delimiter::Parenthesis));
                let inside = as_rust([name].into_iter().chain(arguments).cloned().collect());
                output.extend([
                    punct('#', at.span()),
                    group(Delimiter::Bracket, inside, arguments.unwrap_or(name).span()),
                ]);
                2 + usize::from(arguments.is_some())
            }
            [TokenTree::Group(old), ..] if let Some(inside) = respell(&old.stream()) => {
                output.push(group(old.delimiter(), inside, old.span()));
                changed = true;
                1
            }
            _ => {
                output.push(first.clone());
                1
            }
        };
        changed |= taken > 1;
        rest = &rest[taken..];
    }
    changed.then(|| output.into_iter().collect())
}

fn is_arrow(a: &Punct, b: &Punct, c: &Punct) -> bool {
    [a, b].iter().all(|sign| sign.as_char() == '=' && sign.spacing() == Spacing::Joint) && c.as_char() == '>'
}

pub fn is_group(token: &TokenTree, delimiter: Delimiter) -> bool {
    matches!(token, TokenTree::Group(group) if group.delimiter() == delimiter)
}

fn punct(sign: char, span: Span) -> TokenTree {
    let mut punct = Punct::new(sign, Spacing::Alone);
    punct.set_span(span);
    punct.into()
}

fn group(delimiter: Delimiter, inside: TokenStream, span: Span) -> TokenTree {
    let mut group = Group::new(delimiter, inside);
    group.set_span(span);
    group.into()
}
