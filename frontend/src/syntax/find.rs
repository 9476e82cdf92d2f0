//! Finds the units in a whole source file, without parsing the Rust around them.

use super::position::Ends;
use super::spelling::is_group;
use crate::{Form, Input};
use proc_macro2::{Delimiter, TokenStream, TokenTree};
use stipula_ir::Diagnostic;

/// The units in a source file, in order. Those under `#[cfg(test)]` or in a `macro_rules!` are left out.
pub fn units_in(text: &str, file: &str) -> Result<Vec<Input>, Box<Diagnostic>> {
    let mut units = Vec::new();
    let mut open = vec![(lex(text)?.into_iter().collect::<Vec<_>>(), 0)];
    while let Some((tokens, at)) = open.last_mut() {
        let rest = &tokens[*at..];
        if let Some((form, tokens, len)) = unit_at(rest) {
            units.push(Input { form, tokens, file: file.to_owned() });
            *at += len;
        } else if is_skipped(rest) {
            *at += item_len(rest);
        } else if let Some(first) = rest.first() {
            *at += 1;
            if let TokenTree::Group(group) = first {
                let inside = group.stream().into_iter().collect();
                open.push((inside, 0));
            }
        } else {
            open.pop();
        }
    }
    Ok(units)
}

/// The tokens of a source file, as rustc reads them.
pub fn lex(text: &str) -> Result<TokenStream, Box<Diagnostic>> {
    let text = text.strip_prefix('\u{feff}').unwrap_or(text).replace("\r\n", "\n");
    let shebang = text.starts_with("#!") && !text[2..].trim_start().starts_with('[');
    let text = if shebang { &text[text.find('\n').unwrap_or(text.len())..] } else { &text };
    text.parse().map_err(|error: proc_macro2::LexError| {
        let message = "this bracket, literal or comment is not closed, or is not valid Rust";
        Box::new(Diagnostic::error("syntax", error.span().pos(0), message))
    })
}

/// The unit that starts at the first of `tokens`, and how many of them it takes.
fn unit_at(tokens: &[TokenTree]) -> Option<(Form, TokenStream, usize)> {
    match tokens {
        [krate, _, _, name, bang, TokenTree::Group(group), ..]
            if is(krate, "stipula") && is(name, "block") && is(bang, "!") =>
        {
            return Some((Form::Block, group.stream(), 6));
        }
        [name, bang, TokenTree::Group(group), ..]
            if is(name, "block") && is(bang, "!") && group.delimiter() == Delimiter::Brace =>
        {
            return Some((Form::Block, group.stream(), 3));
        }
        _ => {}
    }
    let (index, options) = attributes(tokens).enumerate().find_map(|(index, words)| Some((index, options(&words)?)))?;
    if attributes(tokens).any(|words| is_test_only(&words)) {
        return None;
    }
    let len = item_len(tokens);
    // rustc, too, takes a unit's own `cfg` off before the macro sees it.
    let others = attributes(tokens).enumerate().filter(|(at, words)| *at != index && condition(words).is_none());
    let item =
        others.flat_map(|(at, _)| &tokens[2 * at..2 * at + 2]).chain(&tokens[2 * attributes(tokens).count()..len]);
    Some((Form::Attribute(options), item.cloned().collect(), len))
}

/// What stands inside each attribute at the start of `tokens`.
fn attributes(tokens: &[TokenTree]) -> impl Iterator<Item = Vec<TokenTree>> {
    tokens.chunks(2).map_while(|pair| match pair {
        [pound, TokenTree::Group(group)] if is(pound, "#") => Some(group.stream().into_iter().collect()),
        _ => None,
    })
}

fn options(attribute: &[TokenTree]) -> Option<TokenStream> {
    match attribute {
        [.., name, TokenTree::Group(options)] if is(name, "contracts") => Some(options.stream()),
        [.., name] if is(name, "contracts") => Some(TokenStream::new()),
        _ => None,
    }
}

fn is_test_only(attribute: &[TokenTree]) -> bool {
    condition(attribute).is_some_and(|condition| condition.to_string() == "test")
}

/// What stands in a `cfg(..)`.
fn condition(attribute: &[TokenTree]) -> Option<TokenStream> {
    match attribute {
        [name, TokenTree::Group(condition)] if is(name, "cfg") => Some(condition.stream()),
        _ => None,
    }
}

fn is_skipped(tokens: &[TokenTree]) -> bool {
    tokens.first().is_some_and(|first| is(first, "macro_rules"))
        || attributes(tokens).next().is_some_and(|words| is_test_only(&words))
}

fn item_len(tokens: &[TokenTree]) -> usize {
    let last = tokens.iter().position(|token| is_group(token, Delimiter::Brace) || is(token, ";"));
    last.map_or(tokens.len(), |last| last + 1)
}

fn is(token: &TokenTree, text: &str) -> bool {
    match token {
        TokenTree::Ident(ident) => ident == text,
        TokenTree::Punct(punct) => text.starts_with(punct.as_char()),
        _ => false,
    }
}
