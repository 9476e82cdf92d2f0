//! Our reading, written into the author's text. Safety does not rest on our agreeing with rustc: what it checks names
//! each callee by its path, with each adjustment, and where the text could mean something else the build fails.

mod bindings;
mod calls;
mod items;
mod names;
mod outside;
mod reads;
mod rivals;
mod witnesses;

pub use bindings::local_name;
pub use calls::{adjusted, owner};
pub use items::remove_contracts;
pub use names::Namer;
pub use reads::Reads;

use crate::Context;
use crate::text::QUIET;
use std::collections::{BTreeMap, BTreeSet};
use stipula_frontend::names::{Def, OWN, ScopeId, ScopeKind};
use stipula_frontend::tree::{Body, BodyId, ExprId, ExprKind};
use stipula_frontend::types::Head;
use stipula_syntax::Kind;
use stipula_syntax::literal::Literal;

pub fn spell(context: Context) {
    let world = context.world;
    let mut bodies = world.checked_bodies();
    bodies.sort_by_key(|(_, body)| body.exprs.first().map(|first| first.span));
    let has_open_blocks =
        world.scopes_of(OWN).iter().any(|own| own.kind == ScopeKind::Block && world.may_be_shadowed(own.id));
    for (id, body) in &bodies {
        outside::constants(context, body);
        match id {
            BodyId::Code(def)
                if let def = world.def(*def)
                    && def.home == OWN
                    && !def.item.is("spec") =>
            {
                bindings::spell(context, body, has_open_blocks || world.may_be_shadowed(def.inner));
                spell_body(context.within(def.inner), &def, body);
            }
            BodyId::Anonymous(_) => bindings::spell(context, body, false),
            _ => {}
        }
    }
    for def in world.defs_of(OWN).iter().filter(|def| world.tokens.run(def.item.span).call.is_some()) {
        if def.implementation().is_none() && (def.is_aside.get() || def.item.is("plain")) {
            bindings::keep_apart(context, def.item.span);
        }
    }
    // A scan has read the whole crate.
    if world.home(OWN).unit().is_some() {
        rivals::inherent_members(context, &bodies);
        rivals::constants(context, &bodies);
        rivals::assumed_bounds(context);
        witnesses::editions(context);
        outside::declarations(context, &bodies);
    }
    witnesses::names(context);
    witnesses::conditions(context);
    world.defs_of(OWN).iter().filter(|def| !def.is_aside.get()).for_each(|def| witnesses::no_drop(context, def));
}

fn spell_body(context: Context, def: &Def, body: &Body) {
    let (mut calls, namer) = (calls::Calls::new(context, def, body), Namer::new(context, def.inner));
    calls.confirm_literals();
    for id in (0..body.exprs.len()).map(ExprId).filter(|id| !body[*id].in_clause) {
        calls.confirm_adjustments(id);
        match &body[id].kind {
            ExprKind::Literal { .. } => literal(context, body, id),
            ExprKind::Call(callee, args) => calls.call(id, *callee, args),
            ExprKind::Function(used) => calls.function(id, used),
            ExprKind::Const(..) => calls.constant(id),
            // Its message would show the edits.
            ExprKind::Assert(assert)
                if assert.message.is_none() && context.world.tokens.text(assert.path).ends_with("assert") =>
            {
                let condition = context.world.tokens.text(assert.input.inside());
                let comma = if condition.ends_with(',') { "" } else { "," };
                let message = format!("assertion failed: {}", condition.trim_end_matches(','));
                context.edit(assert.input, format!("({}{comma} \"{{}}\", {message:?})", assert.input.inside()));
            }
            _ => {}
        }
    }
    calls.witness(def.inner, signature(context, def, &namer));
    let preamble = if calls.needs_alloc() { Namer::ALLOC.to_owned() } else { namer.preamble() };
    add_witnesses(context, def, &preamble, calls.witnesses);
}

/// The statements that confirm the types of a function's parameters and result.
fn signature(context: Context, def: &Def, namer: &Namer) -> String {
    let Some(function) = def.function() else { return String::new() };
    let signature = context.world.signature(def.id);
    let written =
        function.params.iter().map(|param| &param.ty).zip(&signature.params).skip(usize::from(function.has_receiver));
    written
        .chain(function.result.iter().map(|result| (result, &signature.result)))
        .map(|(written, ty)| namer.confirm(written.span, ty))
        .collect()
}

/// Each block starts with its own. They stand in a closure, where even a constant may call any method.
fn add_witnesses(context: Context, def: &Def, preamble: &str, witnesses: BTreeMap<ScopeId, BTreeSet<String>>) {
    let (world, mut starts) = (context.world, context.starts.borrow_mut());
    let block = def.function().and_then(|_| world.body(def).ok()).map(|block| block.contents);
    for (scope, statements) in witnesses {
        let start = format!("{QUIET} {{ let _ = || {{ {} }}; }}", String::from_iter(statements));
        match (world.scope(scope), block, def.constant().and_then(|own| own.value.as_ref())) {
            (own, ..) if scope != def.inner => starts.push((own.contents.get(), start)),
            (_, Some(block), _) => starts.push((block, start)),
            (_, None, Some(value)) => context.edit(value.span, format!("{{ {start} {} }}", value.span)),
            _ => {}
        }
    }
    starts.extend(block.filter(|_| !preamble.is_empty()).map(|block| (block, preamble.to_owned())));
}

/// A literal gets the suffix of its type.
fn literal(context: Context, body: &Body, id: ExprId) {
    let ExprKind::Literal { value: Literal::Int(.., "") | Literal::Float(_, ""), token, .. } = &body[id].kind else {
        return;
    };
    let (ty, written) = (&body[id].ty, context.world.tokens.token(*token));
    if let Some(written) = written.filter(|own| own.kind == Kind::Literal && token.hi == token.lo + 1)
        && matches!(ty.head, Head::Int(_) | Head::Float(_))
    {
        let (zero, suffix) = (if written.text.ends_with('.') { "0" } else { "" }, context.world.show(ty));
        context.edit(*token, format!("{} {}{zero}{suffix}", token.as_if_written_here(), written.text));
    }
}
