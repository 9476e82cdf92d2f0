//! Finds the units in a whole source file, without parsing the Rust around them.

use crate::{Form, Input};
use std::ops::Range;
use stipula_ir::{Diagnostic, Edition};
use stipula_syntax::{Kind, Token, lex};

/// The units in a source file, in order. Those under `#[cfg(test)]` or in a `macro_rules!` are left out.
pub fn units_in(text: &str, file: &str, edition: Edition) -> Result<Vec<Input>, Box<Diagnostic>> {
    Ok(units_among(&lex(text, 0, edition)?, file).into_iter().map(|(_, unit)| unit).collect())
}

/// The same, each with the tokens that rustc would replace by its expansion.
pub fn units_among(tokens: &[Token], file: &str) -> Vec<(Range<usize>, Input)> {
    let (mut units, mut at) = (Vec::new(), 0);
    while at < tokens.len() {
        let rest = &tokens[at..];
        at += if let Some((form, tokens, len)) = unit_at(rest) {
            units.push((at..at + len, Input { form, tokens, file: file.to_owned(), links: Default::default() }));
            len
        } else if rest[0].is("macro_rules") || attributes(rest).next().is_some_and(is_test_only) {
            item_len(rest)
        } else {
            1
        };
    }
    units
}

/// What a bracket holds.
fn inside(tokens: &[Token]) -> &[Token] {
    &tokens[1..tokens[0].width as usize]
}

/// The unit that starts at the first of `tokens`, and how many of them it takes.
fn unit_at(tokens: &[Token]) -> Option<(Form, Vec<Token>, usize)> {
    let block =
        |path: usize| Some((Form::Block, inside(&tokens[path..]).to_vec(), path + tokens[path].width as usize + 1));
    match tokens {
        [own, _, _, name, bang, open, ..]
            if own.is("stipula") && name.is("block") && bang.is("!") && open.kind == Kind::Open =>
        {
            return block(5);
        }
        [name, bang, open, ..] if name.is("block") && bang.is("!") && open.opens("{") => return block(2),
        _ => {}
    }
    let (index, options) =
        attributes(tokens).enumerate().find_map(|(index, attribute)| Some((index, options(attribute)?)))?;
    if attributes(tokens).any(is_test_only) {
        return None;
    }
    // rustc, too, takes a unit's own `cfg` off before the macro sees it.
    let others = attributes(tokens).enumerate().filter(|(at, attribute)| *at != index && !attribute[2].is("cfg"));
    let (start, len) = (attributes(tokens).map(<[Token]>::len).sum(), item_len(tokens));
    Some((
        Form::Attribute(options.to_vec()),
        others.flat_map(|(_, attribute)| attribute).chain(&tokens[start..len]).copied().collect(),
        len,
    ))
}

/// Each attribute at the start of `tokens`, from its `#` to its `]`.
fn attributes(mut tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    std::iter::from_fn(move || match tokens {
        [pound, open, ..] if pound.is("#") && open.opens("[") => tokens.split_off(..open.width as usize + 2),
        _ => None,
    })
}

fn options(attribute: &[Token]) -> Option<&[Token]> {
    let meta = inside(&attribute[1..]);
    let (path, input) = meta.split_at(meta.iter().position(|token| token.kind == Kind::Open).unwrap_or(meta.len()));
    path.last()?.is("contracts").then(|| if input.is_empty() { input } else { inside(input) })
}

fn is_test_only(attribute: &[Token]) -> bool {
    matches!(inside(&attribute[1..]), [name, _, condition, _] if name.is("cfg") && condition.is("test"))
}

/// How many tokens the first item takes, if it ends at its first braces.
pub fn item_len(tokens: &[Token]) -> usize {
    let mut at = 0;
    while let Some(token) = tokens.get(at).filter(|token| token.kind != Kind::Close) {
        at += 1 + token.width as usize;
        if token.is(";") || token.opens("{") {
            break;
        }
    }
    at.max(1)
}
