//! The edits without which the text is no Rust, or rustc would warn of what only a contract uses.

use super::Reads;
use crate::text::{ident, quoted};
use rustc_hash::FxHashSet;
use stipula_frontend::World;
use stipula_frontend::instances::Program;
use stipula_frontend::names::{Def, Namespace, OWN, Res, ScopeId, Use};
use stipula_frontend::tree::{BodyId, ExprKind};
use stipula_frontend::types::Head;
use stipula_syntax::ast::PatKind;
use stipula_syntax::{Name, Purpose, Span};

pub fn remove_contracts(program: &Program, top: ScopeId, is_refused: bool, as_written: bool) {
    let (world, defs) = (program.world, program.world.defs_of(OWN));
    let allow = |span: Span, lints: &str| world.log.edit(span, Purpose::Needed, format!("#[allow({lints})] {span}"));
    let named = names_in_clauses(world);
    for def in defs.iter().filter(|def| !def.is_aside.get() && world.scope(top).def.get() != Some(&def.id)) {
        if def.item.is("spec") {
            remove_spec(world, def);
            continue;
        }
        document_contract(world, def);
        if def.function().is_some() {
            function(world, def, is_refused);
        } else if let Some(value) = def
            .constant()
            .and_then(|own| own.value.as_ref())
            .filter(|_| is_refused && world.type_of(def.id).is_integer())
        {
            // rustc would fail on it as we did. Which value stands in does not matter, as nothing is built.
            world
                .log
                .first_of(Some(def.id), 0)
                .into_iter()
                .for_each(|_| world.log.edit(value.span, Purpose::Needed, "1".to_owned()));
        }
        let has_code = def.constant().is_some_and(|own| own.value.is_some())
            || def.function().is_some_and(|own| own.body.is_some());
        if has_code && !def.item.is("plain") {
            world
                .checked(BodyId::Code(def.id))
                .into_iter()
                .for_each(|tree| Reads::new(world, def, &tree, as_written).spell());
        }
        let mut members = def
            .variants()
            .iter()
            .flat_map(|variant| variant.fields.iter().map(|field| field.name).chain([variant.ident.name]));
        if is_refused || named.contains(def.name()) || members.any(|name| named.contains(name)) {
            allow(def.item.bare, if is_refused { "unused" } else { "dead_code" });
        }
    }
    let uses = world.scopes_of(OWN).into_iter().flat_map(|scope| scope.uses());
    // Our reading calls a trait's methods by their paths.
    let names_a_trait =
        |leaf: &Use| matches!(world.imported(leaf, Namespace::Type), Some(Res::Def(id)) if world.def(id).is_trait());
    let used: FxHashSet<Span> =
        uses.filter(|leaf| leaf.is_used.get() || is_refused || names_a_trait(leaf)).map(|leaf| leaf.item).collect();
    used.into_iter().for_each(|item| allow(item, "unused_imports"));
    world.macro_items.borrow().iter().for_each(|item| allow(*item, "unused_macros"));
}

/// Every name in a clause or a spec function.
fn names_in_clauses(world: &World) -> FxHashSet<Name> {
    let mut spans: Vec<Span> = Vec::new();
    for def in world.defs_of(OWN) {
        spans.extend(def.item.attrs.iter().filter(|attribute| attribute.ours).map(|attribute| attribute.input));
        spans.extend(def.item.is("spec").then_some(def.item.bare));
    }
    for (_, body) in world
        .checked_bodies()
        .into_iter()
        .filter(|(id, _)| matches!(id, BodyId::Code(def) if world.def(*def).home == OWN))
    {
        let is_name = |kind: &ExprKind| {
            matches!(kind, ExprKind::Const(..) | ExprKind::Field(..) | ExprKind::Function(_) | ExprKind::Record { .. })
        };
        spans.extend(body.exprs.iter().filter(|expr| expr.in_clause && is_name(&expr.kind)).map(|expr| expr.span));
    }
    spans
        .into_iter()
        .flat_map(|span| {
            world.tokens.with(span, |tokens| {
                tokens.iter().filter(|token| token.is_word()).map(|token| token.text).collect::<Vec<_>>()
            })
        })
        .collect()
}

/// A `use` may name a free one, so an empty function keeps its name.
fn remove_spec(world: &World, def: &Def) {
    let visibility =
        Span { hi: def.span().lo - 1 - u32::from(def.function().is_some_and(|own| own.is_const)), ..def.item.bare };
    let stand_in =
        format!("#[doc(hidden)] #[allow(dead_code, non_snake_case)] {visibility} fn {}() {{}}", ident(def.name()));
    world.log.edit(def.item.span, Purpose::Needed, if def.parent.is_none() { stand_in } else { String::new() });
}

fn document_contract(world: &World, def: &Def) {
    let contract: Vec<String> = def
        .item
        .attrs
        .iter()
        .filter(|attribute| matches!(attribute.name, "requires" | "ensures" | "invariant" | "panics") && attribute.ours)
        .map(|attribute| format!(" {}", world.tokens.text(attribute.meta)))
        .collect();
    let is_documented =
        !matches!(def.visibility, stipula_frontend::names::Visibility::Within(_)) && !contract.is_empty();
    if is_documented {
        let docs = format!("\n # Contract\n\n ```text\n{}\n ```", contract.join("\n"));
        world.log.edit(
            def.item.bare,
            Purpose::Needed,
            format!("#[cfg_attr(doc, doc = {})] {}", quoted(&docs), def.item.bare),
        );
    }
}

fn function(world: &World, def: &Def, is_refused: bool) {
    let Some((function, body)) = def.function().and_then(|own| Some((own, own.body.as_ref()?.span))) else { return };
    let hides_its_result = world.signature(def.id).result.any(&mut |part| matches!(part.head, Head::Opaque(..)));
    let checked = (!def.item.is("plain")).then(|| world.checked(BodyId::Code(def.id)).ok());
    // rustc needs the body that gives a hidden type, or a constant.
    let is_needed = hides_its_result || function.is_const;
    if is_refused && checked.is_some() && (!is_needed || checked.as_ref().is_some_and(Option::is_none)) {
        return world.log.edit(body, Purpose::Needed, "{ ::core::unreachable!() }".to_owned());
    }
    if def.item.is("lemma") {
        world.log.edit(
            def.item.bare,
            Purpose::Needed,
            format!("#[allow(dead_code)] #[inline(always)] {}", def.item.bare),
        );
        world.log.edit(body, Purpose::Needed, format!("{{ if false {body} }}"));
    }
    let clauses: Vec<Span> =
        def.item.attrs.iter().filter(|attribute| attribute.clause.is_some()).map(|attribute| attribute.input).collect();
    let is_named = |name: Name| {
        clauses.iter().any(|span| world.tokens.with(*span, |tokens| tokens.iter().any(|token| token.is(name))))
    };
    for param in &function.params {
        if let PatKind::Name { ident, .. } = param.pat.kind
            && ident.name != "self"
            && (is_named(ident.name) || has_old(world, body))
        {
            let whole = param.pat.span.to(param.ty.span);
            world.log.edit(whole, Purpose::Needed, format!("#[allow(unused_variables)] {whole}"));
        }
    }
}

fn has_old(world: &World, body: Span) -> bool {
    world.tokens.with(body, |tokens| tokens.windows(2).any(|pair| pair[0].is("old") && pair[1].opens("(")))
}
