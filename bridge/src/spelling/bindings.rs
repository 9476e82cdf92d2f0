//! Variables and labels. rustc gets the text of each macro's expansion, so the hygiene must be in the names.

use crate::Context;
use rustc_hash::FxHashSet;
use stipula_frontend::World;
use stipula_frontend::names::Def;
use stipula_frontend::tree::{Body, ExprKind, LocalId, PatId, PatKind, Stmt};
use stipula_syntax::{Kind, Span};

pub fn spell(context: Context, def: &Def, body: &Body) {
    let (tokens, renamed) = (&context.world.tokens, renamed(context.world, body));
    let name = |local: LocalId, at: Span| match body[local].span {
        _ if renamed.contains(&local) => Some(new_name(body, local, at)),
        // A macro around the unit wrote one of the two.
        binding if tokens.token(at)?.mark != tokens.token(binding)?.mark && body[local].name != "self" => {
            Some(at.resolved_as(binding))
        }
        _ => None,
    };
    let short = short_fields(context, body);
    for expr in body.exprs.iter().filter(|expr| !expr.in_clause) {
        if let ExprKind::Local(local) = expr.kind
            && !body[local].is_temporary
            && tokens.token(expr.span).is_some_and(|own| own.kind != Kind::Literal)
            && let Some(text) = name(local, expr.span)
        {
            context.edit(expr.span, if short.contains(&expr.span) { format!("{}: {text}", expr.span) } else { text });
        }
    }
    let refutable = if context.world.may_be_shadowed(def.inner) { refutable(body) } else { FxHashSet::default() };
    for (index, pat) in body.pats.iter().enumerate() {
        let PatKind::Bind { local, name: at, inner, .. } = pat.kind else { continue };
        // `x @ _` binds even where `x` alone would be a constant.
        let is_doubtful = refutable.contains(&PatId(index)) && inner.is_none() && pat.span == at;
        let text = name(local, at).or(is_doubtful.then(|| format!("{at} @ _"))).filter(|_| !body[local].is_temporary);
        let Some(text) = text else { continue };
        let qualifiers = Span { hi: at.lo, ..pat.span };
        match short.contains(&pat.span) {
            true => context.edit(pat.span, format!("{at}: {qualifiers} {text}")),
            false => context.edit(at, text),
        }
    }
    let is_from_a_macro = body.labels.iter().any(|(.., mark)| tokens.unmarked(*mark).is_some());
    for (label, span, _) in body.labels.iter().filter(|(_, span, _)| is_from_a_macro && !span.is_empty()) {
        context.edit(*span, format!("'__label{}", label.0));
    }
}

fn new_name(body: &Body, local: LocalId, at: Span) -> String {
    format!("{} __{}_{}", at.here(), body[local].name.trim_start_matches('_'), local.0)
}

/// What the text for rustc calls a variable.
pub fn local_name(world: &World, body: &Body, local: LocalId) -> String {
    let at = body[local].span;
    if renamed(world, body).contains(&local) { new_name(body, local, at) } else { at.resolved_as(at) }
}

/// Those that a macro declares, and those that would hide one that a macro names.
fn renamed(world: &World, body: &Body) -> FxHashSet<LocalId> {
    let (tokens, ids) = (&world.tokens, || (0..body.locals.len()).map(LocalId));
    let is_marked = |span: Span| tokens.token(span).is_some_and(|token| tokens.unmarked(token.mark).is_some());
    let is_used_outside = |local: LocalId| {
        body.exprs.iter().any(|expr| matches!(expr.kind, ExprKind::Local(own) if own == local) && !is_marked(expr.span))
    };
    let is_shared = |local: &LocalId| {
        ids().any(|other| {
            other != *local && body[other].name == body[*local].name && body[other].mark != body[*local].mark
        })
    };
    let mut renamed: FxHashSet<LocalId> = ids()
        .filter(|local| tokens.unmarked(body[*local].mark).is_some() && is_shared(local) && !is_used_outside(*local))
        .collect();
    for expr in body.exprs.iter().filter(|expr| expr.span.run != 0 && !expr.in_clause) {
        if let ExprKind::Local(local) = expr.kind
            && !renamed.contains(&local)
            && is_marked(expr.span)
        {
            renamed.extend(ids().skip(local.0 + 1).filter(|later| body[*later].name == body[local].name));
        }
    }
    renamed.retain(|local| body[*local].name != "self");
    renamed
}

/// The values and patterns that stand for their field's name too.
fn short_fields(context: Context, body: &Body) -> FxHashSet<Span> {
    let is_named = |ty: &stipula_frontend::types::Ty, variant: usize| {
        ty.adt().map(|id| context.world.def(id)).is_some_and(|def| {
            !def.is_marked("range") && def.variants()[variant].shape == stipula_syntax::ast::Shape::Named
        })
    };
    let of_exprs = body.exprs.iter().filter_map(|expr| match &expr.kind {
        ExprKind::Record { variant, fields, .. } if is_named(&expr.ty, *variant) => {
            Some(fields.iter().map(|(_, value)| body[*value].span).collect::<Vec<_>>())
        }
        _ => None,
    });
    let of_pats = body.pats.iter().filter_map(|pat| match &pat.kind {
        PatKind::Record(variant, fields) if is_named(&pat.ty, *variant) => {
            Some(fields.iter().map(|(_, field)| body[*field].span).collect())
        }
        _ => None,
    });
    let is_short = |span: &Span| {
        span.lo > 0
            && context
                .world
                .tokens
                .token(Span { lo: span.lo - 1, ..*span })
                .is_some_and(|before| before.is(",") || before.opens("{") || before.text == "]")
    };
    of_exprs.chain(of_pats).flatten().filter(is_short).collect()
}

/// The patterns that may fail, with all their parts.
fn refutable(body: &Body) -> FxHashSet<PatId> {
    let mut waiting: Vec<PatId> = Vec::new();
    for expr in body.exprs.iter().filter(|expr| !expr.in_clause) {
        match &expr.kind {
            ExprKind::Let(pat, _) => waiting.push(*pat),
            ExprKind::Match(_, arms) => waiting.extend(arms.iter().map(|arm| arm.pat)),
            ExprKind::Block(block) => waiting.extend(block.stmts.iter().filter_map(|stmt| {
                if let Stmt::Let { pat, otherwise: Some(_), .. } = stmt { Some(*pat) } else { None }
            })),
            _ => {}
        }
    }
    let mut found = FxHashSet::default();
    while let Some(pat) = waiting.pop() {
        found.insert(pat);
        waiting.extend(body.parts(pat));
    }
    found
}
