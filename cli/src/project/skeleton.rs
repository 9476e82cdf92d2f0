//! The crate by which rustc checks the units of one file. It has the rest of the file for what a unit may name, without
//! the bodies of its functions, and without the items that rustc cannot take alone.

use std::ops::Range;
use stipula_driver::frontend::{Input, item_len};
use stipula_driver::syntax::{Kind, Token, lex};
use stipula_ir::{Edition, Pos};

/// Where the units find what stands in for `stipula`.
pub const SUPPORT: &str = "crate::__stipula";
const SUPPORT_CODE: &str = include_str!("../../templates/support.rs");

pub struct Skeleton {
    tokens: Vec<Token>,
    /// The tokens of each unit's macro call.
    units: Vec<Range<usize>>,
    /// The first token of each item that is left out.
    dropped: Vec<usize>,
}

fn generated(text: &str) -> Vec<Token> {
    lex(text, 0, Edition::default()).into_iter().flatten().map(|token| Token { pos: Pos::default(), ..token }).collect()
}

/// Has each path into `stipula::hardware` lead to [`SUPPORT`].
fn with_stand_in(tokens: Vec<Token>) -> Vec<Token> {
    let mut out: Vec<Token> = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let is_path = matches!(&tokens[at + 1..], [a, b, next, ..] if a.is(":") && b.is(":") && (next.is("hardware") || next.opens("{")));
        if token.is("stipula") && is_path {
            out.truncate(out.len() - if matches!(&out[..], [.., a, b] if a.is(":") && b.is(":")) { 2 } else { 0 });
            out.extend(generated(SUPPORT).into_iter().map(|own| Token { pos: token.pos, ..own }));
        } else {
            out.push(*token);
        }
    }
    out
}

impl Skeleton {
    pub fn new(tokens: Vec<Token>, units: &[(Range<usize>, Input)]) -> Skeleton {
        Skeleton { tokens, units: units.iter().map(|(range, _)| range.clone()).collect(), dropped: Vec::new() }
    }

    /// The crate, with what each unit expands to.
    pub fn with(&self, expansions: &[Vec<Token>]) -> Vec<Token> {
        [with_stand_in(self.part(0..self.tokens.len(), expansions)), generated(SUPPORT_CODE)].concat()
    }

    fn part(&self, range: Range<usize>, expansions: &[Vec<Token>]) -> Vec<Token> {
        let (mut out, mut at, mut is_signature) = (Vec::new(), range.start, false);
        while let Some(token) = self.tokens[..range.end].get(at) {
            let end = at + 1 + token.width as usize;
            at = if let Some((rest, has_namesake)) = self.conditional(at).filter(|(rest, _)| *rest != range) {
                let item = self.part(rest.clone(), expansions);
                out.extend(if has_namesake {
                    [&generated("const _: () = {};")[..7], &item, &generated("{};")[1..]].concat()
                } else {
                    item
                });
                rest.end
            } else if let Some(index) = self.units.iter().position(|unit| unit.start == at) {
                out.extend(&expansions[index]);
                self.units[index].end
                    + usize::from(self.tokens.get(self.units[index].end).is_some_and(|next| next.is(";")))
            } else if self.dropped.contains(&at) {
                at + self.len_at(at)
            } else if is_signature && token.opens("{") {
                let inside = self.units.iter().zip(expansions).filter(|(unit, _)| (at..end).contains(&unit.start));
                out.extend(
                    generated("{ loop {} }").into_iter().take(4).chain(inside.flat_map(|(_, unit)| unit.clone())),
                );
                out.push(self.tokens[end - 1]);
                end
            } else {
                out.push(*token);
                at + 1
            };
            let is_declared = token.is("fn")
                && self.tokens.get(at).is_some_and(Token::is_word)
                && !self.tokens[at.saturating_sub(2)].is("const");
            let ends = token.opens("{") || is_signature && token.is(";") && !self.is_in_array(at);
            is_signature = is_declared || is_signature && !ends;
        }
        out
    }

    /// A unit is checked whatever its `cfg`. For an item that starts with one and holds a unit: what is kept of it, and
    /// whether another has its name.
    fn conditional(&self, at: usize) -> Option<(Range<usize>, bool)> {
        let [pound, open, name, ..] = &self.tokens[at..] else { return None };
        let item = at..at + (pound.is("#") && name.is("cfg")).then(|| self.len_at(at))?;
        let unit = self.units.iter().find(|unit| unit.start < item.end && item.start < unit.end)?;
        let rest = unit.start.min(at + open.width as usize + 2)..item.end;
        let is_named = |pair: &&[Token]| (pair[0].is("mod") || pair[0].is("fn")) && pair[1].is_word();
        let own = self.tokens[item].windows(2).find(is_named)?;
        let namesakes =
            self.tokens[..at].windows(2).filter(|pair| pair[0].text == own[0].text && pair[1].text == own[1].text);
        Some((rest, namesakes.count() > 0))
    }

    fn is_in_array(&self, at: usize) -> bool {
        self.around(at - 1).last().is_some_and(|open| self.tokens[*open].opens("["))
    }

    /// The brackets that are open at a token, outermost first.
    fn around(&self, at: usize) -> Vec<usize> {
        (0..at)
            .filter(|open| self.tokens[*open].kind == Kind::Open && at < open + self.tokens[*open].width as usize)
            .collect()
    }

    /// An inner attribute counts as an item.
    fn len_at(&self, at: usize) -> usize {
        match &self.tokens[at..] {
            [pound, bang, open, ..] if pound.is("#") && bang.is("!") => open.width as usize + 3,
            rest => item_len(rest) + usize::from(rest.get(item_len(rest)).is_some_and(|next| next.is(";"))),
        }
    }

    /// Leaves out the item at a line and column, unless it holds a unit. Says whether it did.
    pub fn drop_item_at(&mut self, place: (u32, u32)) -> bool {
        let Some(at) = self.tokens.iter().rposition(|token| token.pos.start() <= place) else { return false };
        let is_module = |open: &usize| *open > 1 && self.tokens[open - 2].is("mod");
        let mut start = self.around(at).into_iter().take_while(is_module).last().map_or(0, |open| open + 1);
        while start + self.len_at(start) <= at {
            start += self.len_at(start);
        }
        let item = start..start + self.len_at(start);
        let is_free = self.units.iter().all(|unit| unit.end <= item.start || item.end <= unit.start)
            && !self.dropped.contains(&start);
        self.dropped.extend(is_free.then_some(start));
        is_free
    }
}
