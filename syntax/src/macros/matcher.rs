//! Matches a call against the pattern of one rule.
//!
//! rustc refuses a call that a pattern could match in two ways. So any way that is found here is the one that it finds.

use super::rules::{Part, variables};
use crate::parse::{fragment_len, tree_len};
use crate::{Edition, Kind, Name, Token};

pub(super) enum Binding<'t> {
    /// With the kind of fragment.
    One(&'t [Token], Name),
    Many(Vec<Binding<'t>>),
}

pub(super) type Bindings<'t> = Vec<(Name, Binding<'t>)>;

pub(super) fn matches<'t>(pattern: &[Part], input: &'t [Token], edition: Edition) -> Option<Bindings<'t>> {
    let mut bindings = Vec::new();
    Matcher { edition }.sequence(pattern, input, true, &mut bindings).map(|_| bindings)
}

struct Matcher {
    edition: Edition,
}

impl Matcher {
    /// Gives the tokens that are left. With `whole`, none may be.
    fn sequence<'t>(
        &self,
        parts: &[Part],
        mut input: &'t [Token],
        whole: bool,
        bound: &mut Bindings<'t>,
    ) -> Option<&'t [Token]> {
        for (index, part) in parts.iter().enumerate() {
            input = match part {
                Part::Text(tokens) => after_text(tokens, input)?,
                Part::Group(open, inner, _) => {
                    let width = input.first().filter(|first| first.opens(open.text))?.width as usize;
                    self.sequence(inner, &input[1..width], true, bound)?;
                    &input[width + 1..]
                }
                Part::Variable(_, name, kind) => {
                    let (fragment, rest) = input.split_at(fragment_len(input, kind, self.edition)?);
                    bound.push((name.text, Binding::One(fragment, kind)));
                    rest
                }
                Part::Repeat(inner, separator, operator) => {
                    let rounds = self.rounds(inner, separator, *operator == "?", input);
                    let least = usize::from(*operator == "+");
                    return self.after_rounds(inner, rounds, least, (&parts[index + 1..], input, whole), bound);
                }
            };
        }
        (!whole || input.is_empty()).then_some(input)
    }

    /// As many rounds of a repetition as there can be, each with the tokens after it.
    fn rounds<'t>(&self, inner: &[Part], separator: &[Token], once: bool, mut input: &'t [Token]) -> Vec<Round<'t>> {
        let mut rounds: Vec<Round> = Vec::new();
        while !input.is_empty() && (!once || rounds.is_empty()) {
            let start =
                if rounds.is_empty() || separator.is_empty() { Some(input) } else { after_text(separator, input) };
            let mut own = Vec::new();
            match start.and_then(|start| self.sequence(inner, start, false, &mut own)) {
                Some(rest) if rest.len() < input.len() => input = rest,
                _ => break,
            }
            rounds.push((own, input));
        }
        rounds
    }

    /// Matches the rest of a pattern after the most rounds that leave it what it needs.
    fn after_rounds<'t>(
        &self,
        inner: &[Part],
        mut rounds: Vec<Round<'t>>,
        least: usize,
        (later, before, whole): (&[Part], &'t [Token], bool),
        bound: &mut Bindings<'t>,
    ) -> Option<&'t [Token]> {
        let known = bound.len();
        let rest = loop {
            let input = rounds.last().map_or(before, |(_, after)| after);
            match (rounds.len() >= least).then(|| self.sequence(later, input, whole, bound))? {
                Some(rest) => break rest,
                None => rounds.pop().map(|_| bound.truncate(known))?,
            }
        };
        variables(inner, &mut |name| {
            let own = rounds.iter_mut().filter_map(|(own, _)| {
                own.iter().position(|(other, _)| *other == name).map(|at| own.swap_remove(at).1)
            });
            bound.push((name, Binding::Many(own.collect())));
        });
        Some(rest)
    }
}

type Round<'t> = (Bindings<'t>, &'t [Token]);

/// What follows one token or operator, if the input starts with it.
fn after_text<'t>(text: &[Token], input: &'t [Token]) -> Option<&'t [Token]> {
    let class = |token: &Token| if token.kind == Kind::Joint { Kind::Punct } else { token.kind };
    let same = text.iter().zip(input).all(|(wanted, given)| wanted.text == given.text && class(wanted) == class(given));
    (same && tree_len(input) == text.len()).then(|| &input[text.len()..])
}
