//! What can be saved of a unit that does not parse, or is past a limit: the mistake is most likely in a body or clause.

use super::attributes::CLAUSES;
use super::limits::MAX_NESTING;
use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

/// The tokens with a stub for each function's body, and nothing in any clause.
pub fn of(tokens: TokenStream, depth: usize) -> TokenStream {
    let (mut in_signature, mut after_clause) = (false, false);
    let outline = |token: TokenTree| {
        let is_clause = std::mem::take(&mut after_clause);
        let inside = match &token {
            TokenTree::Group(group) if in_signature && group.delimiter() == Delimiter::Brace => {
                in_signature = false;
                quote::quote_spanned!(group.span()=> loop {})
            }
            TokenTree::Group(_) if is_clause && !in_signature => quote::quote!(true),
            TokenTree::Group(group) if depth < MAX_NESTING => of(group.stream(), depth + 1),
            TokenTree::Ident(word) => {
                in_signature |= word == "fn";
                after_clause = CLAUSES.iter().any(|name| word == name);
                return token;
            }
            TokenTree::Punct(sign) if matches!(sign.as_char(), ';' | '=') => {
                in_signature = false;
                return token;
            }
            _ => return token,
        };
        let TokenTree::Group(old) = token else { return token };
        let mut group = Group::new(old.delimiter(), inside);
        group.set_span(old.span());
        group.into()
    };
    tokens.into_iter().map(outline).collect()
}
