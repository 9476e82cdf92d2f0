//! A clause in a body reads its variables as any expression does. These reads make the borrow checker say so, since the
//! prover knows nothing of a value that is moved or borrowed mutably.

use super::bindings::{new_name, renamed};
use crate::text::ident;
use rustc_hash::FxHashSet;
use std::cell::OnceCell;
use stipula_frontend::World;
use stipula_frontend::names::{Def, ScopeId};
use stipula_frontend::tree::{Body, ExprId, ExprKind, LocalId, Loop, LoopHead, Place, Step};
use stipula_frontend::types::{GHOST_IN_RUST, Head};
use stipula_ir::Mutability;
use stipula_syntax::{Kind, Purpose, Span, Token};

pub struct Reads<'a> {
    world: &'a World,
    body: &'a Body,
    scope: ScopeId,
    /// The variables that the text for rustc gives another name.
    renamed: OnceCell<FxHashSet<LocalId>>,
}

impl<'a> Reads<'a> {
    pub fn new(world: &'a World, def: &Def, body: &'a Body, as_written: bool) -> Reads<'a> {
        Reads {
            world,
            body,
            scope: def.inner,
            renamed: if as_written { FxHashSet::default().into() } else { OnceCell::new() },
        }
    }

    pub fn spell(&self) {
        for (id, expr) in self.body.exprs.iter().enumerate() {
            let reads = |clause: &ExprId| statements(&self.places(&[*clause], expr.span), |_| true);
            match &expr.kind {
                ExprKind::Claim(clause) => self.edit(expr.span, format!("{{ {} }}", reads(clause))),
                ExprKind::Ghost(clause) => self.edit(expr.span, format!("({{ {} {GHOST_IN_RUST} }})", reads(clause))),
                ExprKind::Loop(repeat) if !repeat.invariants.is_empty() || repeat.decreases.is_some() => {
                    self.spell_loop(ExprId(id), repeat)
                }
                _ => {}
            }
        }
    }

    fn edit(&self, span: Span, text: String) {
        self.world.log.edit(span, Purpose::Needed, text);
    }

    /// The clauses are due before a loop's test, so a `while` becomes a `loop`. The reads stand in a macro, so that no
    /// pattern of a `for` hides their variables.
    fn spell_loop(&self, id: ExprId, repeat: &Loop) {
        let (body, whole, round) = (self.body, self.body[id].span, self.body[repeat.body].span);
        let text = if let LoopHead::While(_) = repeat.head
            && let Some((label, test)) = self.around("while", id)
        {
            format!("{label} loop {{ __reads!(); if {test} {round} else {{ break }} }}")
        } else {
            let counter = repeat.counter.map(|local| format!("let _ = &{};", body[local].span)).unwrap_or_default();
            self.edit(round, format!("{{ __reads!(); {counter} #[allow(unused_braces)] {round} }}"));
            whole.to_string()
        };
        // A round cannot read what the iterator may hold. A read where the loop ends needs it whole at each test.
        let after = match self.of_loop(id, |place, is_lent| is_lent && !is_the_callers(body, place)) {
            reads if reads.is_empty() => reads,
            reads => format!("#[allow(clippy::empty_loop)] if false {{ {reads} loop {{}} }}"),
        };
        self.edit(whole, format!("{{ {} {text} {after} }}", self.before(id)));
    }

    /// The tokens of a loop before one of its keywords, and those from there to its body.
    pub fn around(&self, keyword: &str, id: ExprId) -> Option<(Span, Span)> {
        let ExprKind::Loop(repeat) = &self.body[id].kind else { return None };
        let head = Span { hi: self.body[repeat.body].span.lo, ..self.body[id].span };
        self.world.tokens.with(head, |tokens| {
            // A `$block` of a macro stands in a group.
            let is_group = |token: &&Token| token.kind == Kind::Open && token.is_invisible();
            let groups = tokens.iter().rev().take_while(is_group).count() as u32;
            let at = head.lo + tokens.iter().position(|token| token.is(keyword))? as u32;
            Some((Span { hi: at, ..head }, Span { lo: at + 1, hi: head.hi - groups, ..head }))
        })
    }

    /// The statements that must stand before a loop with clauses.
    pub fn before(&self, repeat: ExprId) -> String {
        let (all, inside) = (self.of_loop(repeat, |_, _| true), self.of_loop(repeat, |_, is_lent| !is_lent));
        format!("{all} macro_rules! __reads {{ () => {{ {inside} }} }}")
    }

    pub fn reads_what_is_lent(&self, repeat: ExprId) -> bool {
        !self.of_loop(repeat, |_, is_lent| is_lent).is_empty()
    }

    /// Some reads of a loop's clauses. `is_read` is told whether its iterator may borrow the place.
    fn of_loop(&self, id: ExprId, is_read: impl Fn(&Place, bool) -> bool) -> String {
        let ExprKind::Loop(repeat) = &self.body[id].kind else { return String::new() };
        let (clauses, lent): (Vec<ExprId>, _) =
            (repeat.invariants.iter().copied().chain(repeat.decreases).collect(), lent(self.body, repeat));
        let is_lent = |place: &Place| lent.iter().any(|whole| place.is_within(whole) || whole.is_within(place));
        statements(&self.places(&clauses, self.body[id].span), |place| {
            repeat.counter != Some(place.local) && is_read(place, is_lent(place))
        })
    }

    /// The places that clauses name, other than their own variables, each with its text. What `old` names is a copy.
    fn places(&self, clauses: &[ExprId], near: Span) -> Vec<(Place, String)> {
        let body = self.body;
        let (mut found, mut waiting): (Vec<(Place, String)>, _) = (Vec::new(), clauses.to_vec());
        let is_outer = |local: LocalId| {
            !clauses.iter().any(|clause| body[*clause].span.contains(body[local].span)) && body[local].span != near
        };
        while let Some(id) = waiting.pop() {
            match (body.place(id), &body[id].kind) {
                (Some(place), _)
                    if is_outer(place.local)
                        && let Some(text) = self.text(id) =>
                {
                    found.extend(found.iter().all(|(known, _)| *known != place).then_some((place, text)));
                }
                (_, ExprKind::Old(_)) => {}
                _ => waiting.extend(body.operands(id)),
            }
        }
        found
    }

    /// `None` for a field that may be private, or cannot be borrowed.
    fn text(&self, id: ExprId) -> Option<String> {
        let (world, body) = (self.world, self.body);
        Some(match body[id].kind {
            ExprKind::Local(local) if self.renamed.get_or_init(|| renamed(world, body)).contains(&local) => {
                new_name(body, local, body[id].span)
            }
            ExprKind::Local(local) => body[id].span.resolved_as(body[local].span),
            ExprKind::Deref(base) if matches!(body[base].kind, ExprKind::Field(..)) && body[base].is_implicit => {
                return None;
            }
            ExprKind::Deref(base) => format!("(*{})", self.text(base)?),
            ExprKind::Field(base, index) => match body[base].ty.adt().map(|id| world.def(id)) {
                Some(def) if world.is_lang(def.id, "Ghost") => self.text(base)?,
                Some(def) if world.repr(&def).is_ok_and(|repr| repr.is_packed) => return None,
                Some(def) => {
                    let field = &def.variants()[0].fields[index];
                    let is_visible = world.is_visible(world.visibility(&field.visibility, def.scope), self.scope);
                    format!("{} . {}", is_visible.then(|| self.text(base))??, ident(field.name))
                }
                None => format!("{} . {index} ", self.text(base)?),
            },
            _ => return None,
        })
    }
}

/// Whether all that a place leads to lasts for the whole call: it lies within a parameter that is a borrow.
fn is_the_callers(body: &Body, place: &Place) -> bool {
    body.params.iter().any(|param| param.local == place.local) && body[place.local].ty.pointee().is_some()
}

fn statements(places: &[(Place, String)], is_read: impl Fn(&Place) -> bool) -> String {
    places.iter().filter(|(place, _)| is_read(place)).map(|(_, text)| format!("let _ = &{text};")).collect()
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
