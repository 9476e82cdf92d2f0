//! Goes through the tokens that rustc gets, and finds those that may hold code which no item of ours accounts for.
//!
//! Code that runs is in a function or a constant. One that we have not declared can be reached only by way of an `impl`,
//! and tokens that we have not seen come only from a macro, an attribute or the file of a module.

use super::reach::{Reach, calls_a_macro};
use crate::names::{OWN, ScopeId};
use crate::world::World;
use rustc_hash::FxHashSet;
use stipula_syntax::{Kind, Purpose, Span, Token};

/// What stands before an `impl` that starts a type.
const BEFORE_A_TYPE: [&str; 10] = [">", "<", ":", ",", "=", "&", "(", "[", "mut", "ty"];

/// Each with the scope that it stands in. The tokens of the `counted` spans are left out.
pub fn strays(world: &World, counted: &[Span]) -> Vec<(ScopeId, Span, Reach)> {
    let mut edits = world.log.edits.borrow().clone();
    counted.iter().chain(&*world.macro_items.borrow()).for_each(|span| edits.remove(*span, Purpose::Needed));
    let census = Census { world, declared: world.defs_of(OWN).iter().map(|def| def.span()).collect() };
    let files: Vec<Span> = world.files.borrow().iter().filter(|own| own.home == OWN).flat_map(|own| own.span).collect();
    let (runs, places) = (world.tokens.runs(), Places::of(world));
    let found = files.into_iter().flat_map(|file| {
        let (tokens, sources) = edits.trace(&runs, file);
        census.take(&tokens, &sources)
    });
    found.map(|(at, reach)| (places.scope_of(at), at, reach)).collect()
}

struct Census<'w> {
    world: &'w World,
    /// The name of each item, or the first keyword of one that has none.
    declared: FxHashSet<Span>,
}

impl Census<'_> {
    fn take(&self, tokens: &[Token], sources: &[Span]) -> Vec<(Span, Reach)> {
        let (mut found, mut at) = (Vec::new(), 0);
        while let Some(token) = tokens.get(at) {
            if let Some(brackets) = tokens.get(at + 1).filter(|next| token.is("#") && next.opens("[")) {
                let end = at + 1 + brackets.width as usize;
                let reach = Reach::of_attribute(&tokens[at + 2..end]);
                found.extend((!reach.is_idle() || reach.assumes_names()).then_some((sources[at], reach)));
                at = end;
            } else if self.is_stray(tokens, sources, at) {
                found.push((sources[at], Reach::everything()));
            }
            at += 1;
        }
        found
    }

    fn is_stray(&self, tokens: &[Token], sources: &[Span], at: usize) -> bool {
        let starts_a_type = |before: &Token| before.kind == Kind::Lifetime || BEFORE_A_TYPE.contains(&before.text);
        match &tokens[at] {
            own if own.is("impl") => {
                !self.declared.contains(&sources[at]) && !tokens[..at].last().is_some_and(starts_a_type)
            }
            own if own.is("mod") => {
                let name = (at + 1..tokens.len()).find(|next| !tokens[*next].is_invisible());
                name.is_none_or(|name| !self.declared.contains(&sources[name]))
            }
            _ => calls_a_macro(&tokens[at..]) && !self.world.known_calls.borrow().contains(&sources[at + 1].start()),
        }
    }
}

/// The modules and the blocks with items, the innermost first.
struct Places<'w> {
    world: &'w World,
    scopes: Vec<(Span, ScopeId)>,
}

impl<'w> Places<'w> {
    fn of(world: &'w World) -> Places<'w> {
        let all = world.scopes_of(OWN).into_iter().map(|scope| (scope.contents.get(), scope.id));
        let mut scopes: Vec<(Span, ScopeId)> = all.filter(|(contents, _)| !contents.is_empty()).collect();
        scopes.sort_by_key(|(contents, id)| (contents.hi - contents.lo, std::cmp::Reverse(*id)));
        Places { world, scopes }
    }

    fn scope_of(&self, at: Span) -> ScopeId {
        let mut calls = std::iter::successors(Some(at), |span| self.world.tokens.run(*span).call);
        let around = calls.find_map(|span| self.scopes.iter().find(|(contents, _)| contents.contains(span)));
        around.map_or(self.world.home(OWN).root, |(_, scope)| *scope)
    }
}
