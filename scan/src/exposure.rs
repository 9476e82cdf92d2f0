//! What the code that we cannot read may call. All of that counts as public, since its callers are not all in view.

use crate::unseen::is_visitor;
use rustc_hash::{FxHashMap, FxHashSet};
use stipula_frontend::World;
use stipula_frontend::instances::{Code, Gaps};
use stipula_frontend::names::{Def, DefId, OWN};
use stipula_syntax::{Builtin, Kind, Name, Span, Token, intern};

/// The macros of `std` that we do not expand, and that name nothing but what they are given.
const PLAIN_MACROS: [&str; 9] = [
    "addr_of",
    "addr_of_mut",
    "dbg",
    "is_aarch64_feature_detected",
    "is_x86_feature_detected",
    "module_path",
    "offset_of",
    "option_env",
    "thread_local",
];

pub fn mark(world: &World, gaps: &mut Gaps) {
    let (defs, unread) = (world.defs_of(OWN), unread(world, gaps));
    let named = unread.as_ref().map(|spans| names_in(world, spans));
    (gaps.has_unknown_macros, gaps.is_for_a_scan) = (unread.is_none(), true);
    let has_gaps = !gaps.is_empty() || unread.is_none_or(|spans| !spans.is_empty());
    let is_exposed = |def: &Def| {
        let parent = def.parent.map(|id| world.def(id));
        let block = parent.as_ref().and_then(|parent| parent.implementation());
        // An operator, a `for` or generic code calls a trait's method without naming it.
        let is_unnamed =
            block.is_some_and(|block| block.of_trait.is_some()) || parent.as_ref().is_some_and(|own| own.is_trait());
        // What a `derive` writes may call any function of its type.
        let is_derived_for = || {
            let of = def.parent.filter(|_| block.is_some()).and_then(|id| world.type_of(id).adt());
            of.is_some_and(|id| world.has_foreign_derive(&world.def(id)))
        };
        is_visitor(world, def)
            || has_gaps && is_unnamed
            || named.as_ref().is_none_or(|named| named.contains(def.name()))
            || is_derived_for()
    };
    gaps.exposed = defs.iter().filter(|def| def.function().is_some() && is_exposed(def)).map(|def| def.id).collect();
}

/// The text that we have not understood. `None` if that may name anything, as a procedural macro can.
fn unread(world: &World, gaps: &Gaps) -> Option<Vec<Span>> {
    let mut items: Vec<DefId> = gaps.items.keys().copied().collect();
    for (code, _) in gaps.instances.keys() {
        items.push(match code {
            Code::Item(id) | Code::Supplied(id) | Code::Unknown(id) => *id,
            Code::Value(..) | Code::Meaning(_) | Code::Loop(_) | Code::Drop | Code::Convert => continue,
            Code::Call(_) => return None,
        });
    }
    for (item, error) in world.log.errors().into_iter().filter(|(_, error)| world.is_own_file(error.pos.file)) {
        let is_plain = || PLAIN_MACROS.iter().any(|name| error.message.contains(&format!("`{name}!`")));
        items.push(item.filter(|_| error.code != "unsupported-macro" || is_plain())?);
    }
    for leaf in world.scopes_of(OWN).iter().flat_map(|scope| scope.uses()) {
        let is_standard =
            leaf.import.path.segments.first().is_some_and(|own| ["std", "core"].contains(&own.ident.name));
        if !is_standard && leaf.import.name.is_some_and(|own| PLAIN_MACROS.contains(&own.name)) {
            return None;
        }
    }
    for def in world.defs_of(OWN).iter().filter(|def| !def.is_aside.get()) {
        if world.foreign_attribute(def).is_some() {
            return None;
        }
        items.extend(world.has_foreign_derive(def).then_some(def.id));
    }
    let mut spans = Vec::new();
    for def in items.into_iter().map(|id| world.def(id)).filter(|def| def.home == OWN) {
        // Its own name is no call of it.
        spans.extend([Span { hi: def.span().lo, ..def.item.span }, Span { lo: def.span().hi, ..def.item.span }]);
        spans.extend(expansions(world, &def)?);
    }
    Some(spans)
}

/// What the macros in an item have written. `None` if one of them could not be expanded.
fn expansions(world: &World, def: &Def) -> Option<Vec<Span>> {
    let (mut spans, mut calls) = (vec![def.item.bare], Vec::new());
    for (index, run) in world.tokens.runs().iter().enumerate() {
        if let Some(call) = run.call.filter(|call| spans.iter().any(|span| span.contains(*call))) {
            spans.push(Span { run: index as u32, lo: 0, hi: run.tokens.len() as u32 });
            calls.push(call);
        }
    }
    let is_unknown = |span: &Span, at: u32, own: &[Token]| {
        let is_call = own[0].is_name() && own[1].is("!") && own[2].kind == Kind::Open;
        let name = Span { lo: span.lo + at, hi: span.lo + at + 1, ..*span };
        let is_standard = Builtin::named(own[0].text).is_some() || PLAIN_MACROS.contains(&own[0].text);
        is_call && !is_standard && !calls.iter().any(|call| call.contains(name))
    };
    let has_unknown = |span: &Span| {
        world.tokens.with(*span, |tokens| (0..).zip(tokens.windows(3)).any(|(at, own)| is_unknown(span, at, own)))
    };
    (!spans.iter().any(has_unknown)).then(|| spans.split_off(1))
}

/// The words in some text, with those that they lead to by way of a constant or of a `use .. as`.
fn names_in(world: &World, spans: &[Span]) -> FxHashSet<Name> {
    let mut leads: FxHashMap<Name, Vec<Name>> = FxHashMap::default();
    for def in world.defs_of(OWN).iter().filter(|def| def.constant().is_some()) {
        let written = expansions(world, def).into_iter().flatten().chain([def.item.bare]);
        leads.entry(def.name()).or_default().extend(written.flat_map(|span| world.tokens.with(span, words)));
    }
    for leaf in world.scopes_of(OWN).iter().flat_map(|scope| scope.uses()) {
        leaf.import.name.iter().for_each(|name| leads.entry(name.name).or_default().push(leaf.import.path.last_name()));
    }
    let mut waiting: Vec<Name> = spans.iter().flat_map(|span| world.tokens.with(*span, words)).collect();
    let mut found = FxHashSet::default();
    while let Some(name) = waiting.pop() {
        found.insert(name);
        waiting.extend(leads.remove(name).into_iter().flatten());
    }
    found
}

/// Those in strings count too, as in `#[serde(default = "origin")]`, unless they are documentation.
fn words(tokens: &[Token]) -> Vec<Name> {
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        if token.is_word() {
            found.push(token.text);
        } else if token.kind == Kind::Literal && at > 1 && tokens[at - 1].is("=") && !tokens[at - 2].is("doc") {
            found.extend(token.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(intern));
        }
    }
    found
}
