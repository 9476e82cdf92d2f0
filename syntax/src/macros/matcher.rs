//! Matches a call against the pattern of one rule.
//!
//! rustc refuses a call that a pattern could match in two ways. So any way that is found here is the one that it finds.

use super::rules::{Part, variables};
use crate::parse::{fragment_len, tree_len};
use crate::{Edition, Kind, Name, Token};
use rustc_hash::FxHashSet;

pub(super) enum Binding<'t> {
    /// With the kind of fragment.
    One(&'t [Token], Name),
    Many(Vec<Binding<'t>>),
}

pub(super) type Bindings<'t> = Vec<(Name, Binding<'t>)>;

pub(super) fn matches<'t>(pattern: &[Part], input: &'t [Token], edition: Edition) -> Option<Bindings<'t>> {
    let mut bindings = Vec::new();
    Matcher { edition }.sequence(pattern, input, &mut <[Token]>::is_empty, &mut bindings).map(|_| bindings)
}

struct Matcher {
    edition: Edition,
}

/// Whether a match may leave these tokens.
type MayLeave<'f> = &'f mut dyn FnMut(&[Token]) -> bool;

/// What one round of a repetition bound, and the tokens after it.
type Round<'t> = (Bindings<'t>, &'t [Token]);

impl Matcher {
    /// Gives the tokens that are left.
    fn sequence<'t>(
        &self,
        parts: &[Part],
        mut input: &'t [Token],
        may_leave: MayLeave,
        bound: &mut Bindings<'t>,
    ) -> Option<&'t [Token]> {
        for (index, part) in parts.iter().enumerate() {
            input = match part {
                Part::Text(tokens) => after_text(tokens, input)?,
                Part::Group(open, inner, _) => {
                    let width = input.first().filter(|first| first.opens(open.text))?.width as usize;
                    self.sequence(inner, &input[1..width], &mut <[Token]>::is_empty, bound)?;
                    &input[width + 1..]
                }
                Part::Variable(_, name, kind) => {
                    let (fragment, rest) = input.split_at(fragment_len(input, kind, self.edition)?);
                    bound.push((name.text, Binding::One(fragment, kind)));
                    rest
                }
                Part::Repeat(inner, separator, operator) => {
                    let later = &parts[index + 1..];
                    return self.repetition((inner, separator, operator), later, input, may_leave, bound);
                }
            };
        }
        may_leave(input).then_some(input)
    }

    /// Takes as many rounds as leave the later parts what they need. A round that is given up is tried again for another
    /// end, since a repetition inside it may have taken too much.
    fn repetition<'t>(
        &self,
        (inner, separator, operator): (&[Part], &[Token], Name),
        later: &[Part],
        input: &'t [Token],
        may_leave: MayLeave,
        bound: &mut Bindings<'t>,
    ) -> Option<&'t [Token]> {
        let (known, mut rounds, mut ends) = (bound.len(), Vec::<Round>::new(), FxHashSet::default());
        loop {
            let (at, is_first) = (rounds.last().map_or(input, |(_, after)| after), rounds.is_empty());
            let start = if is_first || separator.is_empty() { Some(at) } else { after_text(separator, at) };
            let mut is_new = |rest: &[Token]| rest.len() < at.len() && ends.insert(rest.len());
            let (start, mut own) = (start.filter(|_| is_first || operator != "?"), Vec::new());
            if let Some(after) = start.and_then(|start| self.sequence(inner, start, &mut is_new, &mut own)) {
                rounds.push((own, after));
            } else if (!is_first || operator != "+")
                && let Some(rest) = self.sequence(later, at, may_leave, bound)
            {
                bind_rounds(inner, rounds, bound);
                return Some(rest);
            } else {
                bound.truncate(known);
                rounds.pop()?;
            }
        }
    }
}

fn bind_rounds<'t>(inner: &[Part], mut rounds: Vec<Round<'t>>, bound: &mut Bindings<'t>) {
    variables(inner, &mut |name| {
        let own = rounds
            .iter_mut()
            .filter_map(|(own, _)| own.iter().position(|(other, _)| *other == name).map(|at| own.swap_remove(at).1));
        bound.push((name, Binding::Many(own.collect())));
    });
}

/// What follows one token or operator, if the input starts with it.
fn after_text<'t>(text: &[Token], input: &'t [Token]) -> Option<&'t [Token]> {
    let class = |token: &Token| if token.kind == Kind::Joint { Kind::Punct } else { token.kind };
    let same = text.iter().zip(input).all(|(wanted, given)| wanted.text == given.text && class(wanted) == class(given));
    (same && tree_len(input) == text.len()).then(|| &input[text.len()..])
}
