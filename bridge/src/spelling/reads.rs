//! A clause in a body reads its variables as any expression does. These reads make the borrow checker say so, since the
//! prover knows nothing of a value that is moved or borrowed mutably.

use crate::text::ident;
use stipula_frontend::World;
use stipula_frontend::tree::{Body, ExprId, ExprKind, LocalId, Loop, LoopHead, Place, Step};
use stipula_frontend::types::{GHOST_IN_RUST, Head};
use stipula_ir::Mutability;
use stipula_syntax::{Purpose, Span};

pub fn spell(world: &World, body: &Body) {
    let edit = |span: Span, text: String| world.log.edit(span, Purpose::Needed, text);
    for (id, expr) in body.exprs.iter().enumerate() {
        match &expr.kind {
            ExprKind::Claim(clause) => {
                edit(expr.span, format!("{{ {} }}", statements(&places(world, body, &[*clause], expr.span), |_| true)))
            }
            ExprKind::Ghost(clause) => {
                let reads = statements(&places(world, body, &[*clause], expr.span), |_| true);
                edit(expr.span, format!("({{ {reads} {GHOST_IN_RUST} }})"))
            }
            ExprKind::Loop(repeat) if !repeat.invariants.is_empty() || repeat.decreases.is_some() => {
                let inside = of_loop(world, body, ExprId(id), |is_lent| !is_lent);
                let (round, counter) = (
                    body[repeat.body].span,
                    repeat.counter.map(|local| format!("let _ = &{};", body[local].span)).unwrap_or_default(),
                );
                if let LoopHead::While(test) = repeat.head
                    && let Some(first) = first_value(body, test)
                {
                    edit(body[first].span, format!("({{ {inside} }}, {}).1", body[first].span));
                }
                edit(round, format!("{{ {inside} {counter} {round} }}"));
                edit(expr.span, format!("{{ {} {} }}", reads_before(world, body, ExprId(id)), expr.span));
            }
            _ => {}
        }
    }
}

/// The first part of a loop's test that may give a moved variable a new value. The clauses are due before it.
fn first_value(body: &Body, test: ExprId) -> Option<ExprId> {
    match body[test].kind {
        ExprKind::And(left, right) => first_value(body, left).or_else(|| first_value(body, right)),
        ExprKind::Let(_, value) => first_value(body, value),
        _ => Some(test).filter(|_| {
            !body.is_place(test) && body.any(test, &mut |id| matches!(body[id].kind, ExprKind::Assign(..)))
        }),
    }
}

pub fn reads_before(world: &World, body: &Body, repeat: ExprId) -> String {
    of_loop(world, body, repeat, |_| true)
}

pub fn reads_what_is_lent(world: &World, body: &Body, repeat: ExprId) -> bool {
    !of_loop(world, body, repeat, |is_lent| is_lent).is_empty()
}

/// The reads of a loop's clauses, chosen by whether its iterator borrows the place.
fn of_loop(world: &World, body: &Body, id: ExprId, is_read: fn(bool) -> bool) -> String {
    let ExprKind::Loop(repeat) = &body[id].kind else { return String::new() };
    let (clauses, lent): (Vec<ExprId>, _) =
        (repeat.invariants.iter().copied().chain(repeat.decreases).collect(), lent(body, repeat));
    let is_lent = |place: &Place| lent.iter().any(|whole| place.is_within(whole) || whole.is_within(place));
    statements(&places(world, body, &clauses, body[id].span), |place| {
        repeat.counter != Some(place.local) && is_read(is_lent(place))
    })
}

fn statements(places: &[(Place, String)], is_read: impl Fn(&Place) -> bool) -> String {
    places.iter().filter(|(place, _)| is_read(place)).map(|(_, text)| format!("let _ = &{text};")).collect()
}

/// The places that clauses name, other than their own variables, each with its text. What `old` names is a copy.
fn places(world: &World, body: &Body, clauses: &[ExprId], near: Span) -> Vec<(Place, String)> {
    let (mut found, mut waiting): (Vec<(Place, String)>, _) = (Vec::new(), clauses.to_vec());
    let is_outer = |local: LocalId| {
        !clauses.iter().any(|clause| body[*clause].span.contains(body[local].span)) && body[local].span != near
    };
    while let Some(id) = waiting.pop() {
        match (body.place(id), &body[id].kind) {
            (Some(place), _)
                if is_outer(place.local)
                    && let Some(text) = text(world, body, id) =>
            {
                found.extend(found.iter().all(|(known, _)| *known != place).then_some((place, text)));
            }
            (_, ExprKind::Old(_)) => {}
            _ => waiting.extend(body.operands(id)),
        }
    }
    found
}

/// `None` for a field that is not the unit's own, which may be private.
fn text(world: &World, body: &Body, id: ExprId) -> Option<String> {
    Some(match body[id].kind {
        ExprKind::Local(local) => body[id].span.resolved_as(body[local].span),
        ExprKind::Deref(base) if matches!(body[base].kind, ExprKind::Field(..)) && body[base].is_implicit => {
            return None;
        }
        ExprKind::Deref(base) => format!("(*{})", text(world, body, base)?),
        ExprKind::Field(base, index) => match body[base].ty.adt().map(|id| world.def(id)) {
            Some(def) if world.is_lang(def.id, "Ghost") => text(world, body, base)?,
            Some(def) => {
                let (field, scope) = (&def.variants()[0].fields[index], world.scope(def.scope));
                let is_near = scope.contents.get().contains(body[id].span)
                    || matches!(field.visibility, stipula_syntax::ast::Visibility::Public);
                format!("{} . {}", is_near.then(|| text(world, body, base))??, ident(field.name))
            }
            None => format!("{} . {index} ", text(world, body, base)?),
        },
        _ => return None,
    })
}

/// The places that a `for` loop's iterator borrows mutably, and so holds for as long as the loop runs.
fn lent(body: &Body, repeat: &Loop) -> Vec<Place> {
    let (LoopHead::For(_, iterated), mut found) = (&repeat.head, Vec::new()) else { return Vec::new() };
    body.any(*iterated, &mut |id| {
        let mut place = match body[id].kind {
            _ if body[id].ty.head != Head::Ref(Mutability::Mutable) => return false,
            ExprKind::Borrow(place) => place,
            _ => id,
        };
        while let (None, ExprKind::Index(base, _) | ExprKind::Deref(base)) = (body.place(place), &body[place].kind) {
            place = *base;
        }
        let is_operand = matches!(body[id].kind, ExprKind::Borrow(_)) || id == *iterated;
        found.extend(body.place(place).filter(|_| is_operand).map(|mut whole| {
            whole.steps.extend((place == id).then_some(Step::Deref(Mutability::Mutable)));
            whole
        }));
        false
    });
    found
}
