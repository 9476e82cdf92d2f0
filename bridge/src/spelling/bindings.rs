//! Variables and labels. rustc gets the text of each macro's expansion, so the hygiene must be in the names.

use crate::Context;
use crate::text::ident;
use rustc_hash::{FxHashMap, FxHashSet};
use stipula_frontend::World;
use stipula_frontend::names::PRIMITIVES;
use stipula_frontend::tree::{Body, ExprKind, LocalId, PatId, PatKind, Stmt, Use, UseForm};
use stipula_syntax::{Kind, Mark, Name, Span, Token};

/// With `may_be_constants`, a name that we took for a binding could be a constant that we have not read.
pub fn spell(context: Context, body: &Body, may_be_constants: bool) {
    let (tokens, renamed) = (&context.world.tokens, renamed(context.world, body));
    let name = |local: LocalId, at: Span| match body[local].span {
        _ if body[local].is_temporary => None,
        _ if renamed.contains(&local) => Some(new_name(body, local, at)),
        // A macro around the unit wrote one of the two.
        binding if tokens.token(at)?.mark != tokens.token(binding)?.mark && body[local].name != "self" => {
            Some(at.resolved_as(binding))
        }
        _ => None,
    };
    let short = short_fields(context, body);
    for expr in body.exprs.iter().filter(|expr| !expr.in_clause) {
        let ExprKind::Local(local) = expr.kind else { continue };
        if tokens.token(expr.span).is_some_and(|own| own.kind == Kind::Literal) {
            renamed.contains(&local).then(|| pass_by_name(context, body, local, expr.span));
        } else if let Some(text) = name(local, expr.span) {
            context.edit(expr.span, if short.contains(&expr.span) { format!("{}: {text}", expr.span) } else { text });
        }
    }
    let refutable = if may_be_constants { refutable(body) } else { FxHashSet::default() };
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
    items_behind_variables(context, body);
    labels(context, body);
}

fn labels(context: Context, body: &Body) {
    let is_from_a_macro = body.labels.iter().any(|(.., mark)| context.world.tokens.unmarked(*mark).is_some());
    for (label, span, _) in body.labels.iter().filter(|(_, span, _)| is_from_a_macro && !span.is_empty()) {
        context.edit(*span, format!("'__label{}", label.0));
    }
}

/// A function that shares its name with a variable is named by a token of our own, which sees none of the author's.
fn items_behind_variables(context: Context, body: &Body) {
    for expr in body.exprs.iter().filter(|expr| !expr.in_clause && expr.span.hi == expr.span.lo + 1) {
        if let ExprKind::Function(Use { form: UseForm::Path(_), .. }) = expr.kind
            && let Some(token) = context.world.tokens.token(expr.span)
            && body.locals.iter().any(|local| local.name == token.text && local.mark != token.mark)
        {
            context.edit(expr.span, format!("{} {}", expr.span.here(), token.spelling()));
        }
    }
}

/// A variable that a format string names becomes one more argument.
fn pass_by_name(context: Context, body: &Body, local: LocalId, string: Span) {
    let run = context.world.tokens.run(string);
    let is_around = |at: &usize| !run.tokens[*at].is_invisible() && *at as u32 + run.tokens[*at].width > string.lo;
    let Some(open) = (0..string.lo as usize).rfind(is_around) else { return };
    let close = open + run.tokens[open].width as usize;
    let arguments = Span { lo: open as u32 + 1, hi: close as u32 - u32::from(run.tokens[close - 1].is(",")), ..string };
    context.edit(arguments, format!("{arguments}, {} = {}", ident(body[local].name), new_name(body, local, string)));
}

/// In code that we do not read, the variables and labels of a macro become tokens of our own, where they share a name
/// with those of its caller.
pub fn keep_apart(context: Context, code: Span) {
    let (tokens, run) = (&context.world.tokens, context.world.tokens.run(code));
    let own = &run.tokens[code.lo as usize..code.hi as usize];
    let variables = || (1..own.len() - 1).filter(|at| may_be_a_variable(&own[at - 1..])).map(|at| &own[at]);
    let mut marks: FxHashMap<Name, (u32, u32)> = FxHashMap::default();
    for Token { text, mark, .. } in variables() {
        marks
            .entry(text)
            .and_modify(|known| *known = (known.0.min(mark.0), known.1.max(mark.0)))
            .or_insert((mark.0, mark.0));
    }
    marks.retain(|_, (earliest, latest)| earliest != latest && tokens.unmarked(Mark(*latest)).is_some());
    for (at, token) in (code.lo..).zip(own) {
        let is_named = |name: Name| match token.kind {
            Kind::Literal => token.text.contains(&format!("{{{name}}}")) || token.text.contains(&format!("{{{name}:")),
            _ => token.text == name,
        };
        if marks.iter().any(|(name, (_, latest))| token.mark.0 == *latest && is_named(name)) {
            let span = Span { lo: at, hi: at + 1, ..code };
            context.edit(span, format!("{} {}", span.here(), token.spelling()));
        }
    }
}

/// Whether the second token may be a variable or a label.
fn may_be_a_variable(tokens: &[Token]) -> bool {
    let [before, name, after, ..] = tokens else { return false };
    let is_in_a_path = after.is(":") && after.kind == Kind::Joint || after.is("!") && after.kind == Kind::Punct;
    let is_plain = name.is_name() && !name.text.starts_with(char::is_uppercase) && !PRIMITIVES.contains(&name.text);
    name.kind == Kind::Lifetime || is_plain && !is_in_a_path && !before.is("fn")
}

pub(super) fn new_name(body: &Body, local: LocalId, at: Span) -> String {
    format!("{} __{}_{}", at.here(), body[local].name.trim_start_matches('_'), local.0)
}

/// What the text for rustc calls a variable.
pub fn local_name(world: &World, body: &Body, local: LocalId) -> String {
    let at = body[local].span;
    if renamed(world, body).contains(&local) { new_name(body, local, at) } else { at.resolved_as(at) }
}

/// Those that a macro declares, and those that would hide one that a macro names.
pub(super) fn renamed(world: &World, body: &Body) -> FxHashSet<LocalId> {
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
    for expr in body.exprs.iter().filter(|expr| expr.span.run != 0) {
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
