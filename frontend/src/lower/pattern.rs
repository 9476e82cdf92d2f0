//! Patterns: each becomes a pure test of its scrutinee, and a value for each name that it binds.

use super::drops::Holds;
use super::order::{is_small, is_trivial};
use super::{Lowerer, index, literal};
use crate::tree::{self, ExprId, LocalId, PatId, PatKind};
use crate::types::Head;
use crate::world::World;
use stipula_ir::*;

/// The most alternatives that the `|`s of one pattern may multiply out to, where they bind names.
const ALTERNATIVES_LIMIT: usize = 256;

/// For some of the `|`s in a pattern, the one alternative that is meant.
pub(super) type Chosen = Vec<(PatId, PatId)>;

fn parts(body: &tree::Body, pat: PatId, chosen: &[(PatId, PatId)]) -> Vec<PatId> {
    chosen.iter().find(|(own, _)| *own == pat).map_or_else(|| body.parts(pat), |(_, only)| vec![*only])
}

pub(super) fn locals(body: &tree::Body, pat: PatId) -> Vec<LocalId> {
    match &body[pat].kind {
        PatKind::Or(alternatives) => locals(body, alternatives[0]),
        PatKind::Bind { local, inner, .. } => {
            inner.iter().flat_map(|inner| locals(body, *inner)).chain([*local]).collect()
        }
        _ => body.parts(pat).into_iter().flat_map(|part| locals(body, part)).collect(),
    }
}

/// The strongest borrow that a pattern takes of the scrutinee itself.
pub(super) fn borrow(body: &tree::Body, pat: PatId) -> Option<Mutability> {
    match &body[pat].kind {
        PatKind::Deref(_) => None,
        PatKind::Bind { by_ref, inner, .. } => inner.and_then(|inner| borrow(body, inner)).max(*by_ref),
        _ => body.parts(pat).into_iter().filter_map(|part| borrow(body, part)).max(),
    }
}

/// Whether a pattern binds no name and makes no test.
fn ignores(world: &World, body: &tree::Body, pat: PatId) -> bool {
    let is_shape = match &body[pat].kind {
        PatKind::Bind { .. } | PatKind::Equal(_) | PatKind::Range { .. } => false,
        PatKind::Record(..) => body[pat].ty.adt().is_none_or(|id| world.def(id).variants().len() == 1),
        PatKind::Slice { .. } => body[pat].ty.head == Head::Array,
        PatKind::Wild | PatKind::Deref(_) | PatKind::Or(_) => true,
    };
    is_shape && body.parts(pat).into_iter().all(|part| ignores(world, body, part))
}

fn is_in_a_temporary(body: &tree::Body, place: ExprId) -> bool {
    match body[place].kind {
        tree::ExprKind::Field(base, _) => is_in_a_temporary(body, base),
        _ => !body.is_place(place),
    }
}

/// The strongest borrow that a pattern takes of anything.
fn deepest_borrow(body: &tree::Body, pat: PatId) -> Option<Mutability> {
    let own = if let PatKind::Bind { by_ref, .. } = body[pat].kind { by_ref } else { None };
    body.parts(pat).into_iter().filter_map(|part| deepest_borrow(body, part)).max().max(own)
}

/// Choices that match the same values in the same order, after which no `|` binds a name, or with `all` is left. `None`
/// past the limit.
fn alternatives(body: &tree::Body, pat: PatId, given: &[(PatId, PatId)], all: bool) -> Option<Vec<Chosen>> {
    if !all && locals(body, pat).is_empty() {
        return Some(vec![Vec::new()]);
    }
    let (own, mut rows): (_, Vec<Chosen>) = (parts(body, pat, given), vec![Vec::new()]);
    let choices = own.iter().map(|part| alternatives(body, *part, given, all)).collect::<Option<Vec<_>>>()?;
    if let PatKind::Or(_) = body[pat].kind {
        let each = own
            .into_iter()
            .zip(choices)
            .flat_map(|(part, rows)| rows.into_iter().map(move |row| [vec![(pat, part)], row].concat()));
        return Some(each.collect());
    }
    for choice in choices {
        if rows.len() * choice.len() > ALTERNATIVES_LIMIT {
            return None;
        }
        rows = rows.iter().flat_map(|row| choice.iter().map(move |more| [&row[..], more].concat())).collect();
    }
    Some(rows)
}

/// Whether a guard could tell in which order the combinations of several `|`s are tried. rustc goes from left to right
/// only among the fields of one tuple or struct.
fn has_unsure_order(body: &tree::Body, pat: PatId, all: bool) -> bool {
    let is_choice = |pat: &PatId| matches!(body[*pat].kind, PatKind::Or(_));
    let mut several = if is_choice(&pat) { Vec::new() } else { body.parts(pat) };
    several.retain(|part| alternatives(body, *part, &[], all).is_none_or(|found| found.len() > 1));
    several.len() > 1
        && several.iter().any(|part| !locals(body, *part).is_empty())
        && (matches!(body[pat].kind, PatKind::Slice { .. }) || !several.iter().all(is_choice))
        || body.parts(pat).into_iter().any(|part| has_unsure_order(body, part, all))
}

impl Lowerer<'_, '_> {
    /// What patterns are matched against. With `disturbed`, a guard may change variables between two tests.
    pub(super) fn scrutinee(&mut self, source: ExprId, pats: &[PatId], disturbed: bool) -> Expr {
        let body = self.body();
        // A closure does not capture what its patterns ignore.
        if self.named_local(source).is_some() && pats.iter().all(|pat| ignores(self.world, &body, *pat)) {
            return self.unreached(source);
        }
        let access = pats.iter().filter_map(|pat| borrow(&body, *pat)).max();
        if !body.is_place(source) && (access.is_none() || self.in_clause()) {
            let value = self.value(source);
            return self.matchable(value, access, disturbed);
        }
        // Without a place of its own, a copy such as `x.clone()` stands for its original, which a guard could change.
        let access = access.or((disturbed && is_in_a_temporary(&body, source)).then_some(Mutability::Shared));
        // A mutable borrow through a reference that an `Index` gives needs `IndexMut`.
        let is_changed = pats.iter().any(|pat| deepest_borrow(&body, *pat) == Some(Mutability::Mutable));
        let place =
            self.place(source, if is_changed && body.is_place(source) { Some(Mutability::Mutable) } else { access });
        match &place.kind {
            _ if place.is_place() && disturbed => self.hold_place(&place),
            // It stands for a variable of which a closure has captured some parts.
            ExprKind::Record(..) | ExprKind::Borrow(_) if body.place(source).is_some() => place,
            _ if place.is_place() => place,
            _ => self.matchable(place, None, disturbed),
        }
    }

    /// A value that is no place, made ready for a pattern that borrows it so.
    pub(super) fn matchable(&mut self, value: Expr, access: Option<Mutability>, disturbed: bool) -> Expr {
        let stored = matches!(value.kind, ExprKind::Var(var) if self.out.vars[var.0].temporary && !self.mutable[var.0]);
        if self.in_clause() {
            self.repeatable(value)
        } else if access.is_some() && !self.program.needs_drop(&value.ty) {
            self.materialise(value, access)
        } else if !stored && (disturbed || !is_small(&value) || self.is_owning(&value.ty)) {
            if self.program.needs_drop(&value.ty) { self.owned(value) } else { self.store("matched", value) }
        } else {
            value
        }
    }

    /// The parts of a pattern, each with the part of `value` that it is matched against.
    fn pieces(&self, pat: PatId, chosen: &[(PatId, PatId)], value: &Expr) -> Vec<(PatId, Expr)> {
        let body = &self.frame().body;
        match &body[pat].kind {
            PatKind::Deref(inner) => vec![(*inner, value.pointee())],
            PatKind::Record(variant, fields) => {
                fields.iter().map(|(field, part)| (*part, self.field(value, *variant, *field))).collect()
            }
            PatKind::Slice { front, rest, back } => {
                let len = self.len(value);
                let from_end = |count: usize| super::fold::distance(&literal(count, &len), &len);
                let (start, named) = (literal(front.len(), &len), front.len() + back.len());
                let middle = match &value.ty {
                    Ty::Array(element, count) => self.window_as(
                        Ty::Array(element.clone(), count.saturating_sub(named as u64)),
                        value,
                        &start,
                        &from_end(named),
                    ),
                    _ => self.window(value, &start, &from_end(named)),
                };
                let front = front.iter().enumerate().map(|(at, part)| (*part, index(value, &literal(at, &len))));
                let tail = back.iter().enumerate().map(|(at, part)| (*part, index(value, &from_end(back.len() - at))));
                let mut tail: Vec<(PatId, Expr)> = tail.collect();
                // rustc declares these from the last, and so drops them from the first.
                if self.program.needs_drop(&value.ty) {
                    tail.reverse();
                }
                front.chain(rest.map(|rest| (rest, middle))).chain(tail).collect()
            }
            _ => parts(body, pat, chosen).into_iter().map(|part| (part, value.clone())).collect(),
        }
    }

    /// Whether `value` matches.
    pub(super) fn test(&mut self, pat: PatId, value: &Expr) -> Expr {
        self.test_given(pat, &[], value)
    }

    pub(super) fn test_given(&mut self, pat: PatId, chosen: &[(PatId, PatId)], value: &Expr) -> Expr {
        let (body, pieces) = (self.body(), self.pieces(pat, chosen, value));
        let own = match &body[pat].kind {
            PatKind::Or(_) => {
                return pieces
                    .into_iter()
                    .fold(Expr::bool(false), |any, (part, _)| any.or(&self.test_given(part, chosen, value)));
            }
            PatKind::Equal(constant) => {
                let constant = self.constant_of_pattern(*constant);
                constant.as_bool().map_or_else(
                    || self.equals_constant(value, &constant),
                    |holds| if holds { value.clone() } else { value.negated() },
                )
            }
            PatKind::Range { low, high, inclusive } => {
                let [low, high] = [low, high].map(|end| end.map(|end| self.constant_of_pattern(end)));
                let above = low.map_or(Expr::bool(true), |low| value.compare(CompareOp::Ge, &low));
                above.and(&high.map_or(Expr::bool(true), |high| {
                    value.compare(if *inclusive { CompareOp::Le } else { CompareOp::Lt }, &high)
                }))
            }
            PatKind::Record(variant, _) => self.has_variant(value, *variant),
            PatKind::Slice { front, rest, back } if !matches!(value.ty, Ty::Array(..)) => {
                let (len, named) = (self.len(value), front.len() + back.len());
                match rest {
                    Some(_) if named == 0 => Expr::bool(true),
                    Some(_) => len.compare(CompareOp::Ge, &literal(named, &len)),
                    None => len.compare(CompareOp::Eq, &literal(named, &len)),
                }
            }
            _ => Expr::bool(true),
        };
        pieces.into_iter().fold(own, |all, (part, value)| all.and(&self.test_given(part, chosen, &value)))
    }

    /// A type that can hold a cell is not compared as a whole. The constant of a pattern has none, so its parts are.
    fn equals_constant(&self, value: &Expr, constant: &Expr) -> Expr {
        let is_sealed = self.unit().reaches(&constant.ty, &Ty::is_sealed);
        let all = |own: Expr, count: usize, part: &dyn Fn(&Expr, usize) -> Expr| {
            (0..count).fold(own, |all, at| all.and(&self.equals_constant(&part(value, at), &part(constant, at))))
        };
        match is_sealed.then(|| eval::constant(self.unit(), constant)).flatten() {
            Some(Value::Ref(_)) => self.equals_constant(&value.pointee(), &constant.pointee()),
            Some(Value::Record(variant, fields)) => {
                all(self.has_variant(value, variant), fields.len(), &|whole, at| self.field(whole, variant, at))
            }
            Some(Value::Seq(elements)) => {
                let len = self.len(value);
                let is_as_long = len.compare(CompareOp::Eq, &literal(elements.len(), &len));
                all(is_as_long, elements.len(), &|whole, at| index(whole, &literal(at, &len)))
            }
            _ => self.compare(CompareOp::Eq, value, constant),
        }
    }

    /// It leaves no statement behind.
    pub(super) fn constant_of_pattern(&mut self, id: ExprId) -> Expr {
        self.guarded(|this| if this.frame().body.is_place(id) { this.place(id, None) } else { this.value(id) })
    }

    /// The value of each name in a pattern that matches, and has no `|` left that binds.
    pub(super) fn bindings(&mut self, pat: PatId, chosen: &[(PatId, PatId)], value: &Expr) -> Vec<(LocalId, Expr)> {
        let pieces = self.pieces(pat, chosen, value).into_iter();
        let mut found: Vec<(LocalId, Expr)> =
            pieces.flat_map(|(part, value)| self.bindings(part, chosen, &value)).collect();
        if let PatKind::Bind { local, by_ref, .. } = self.frame().body[pat].kind {
            let reference = by_ref.map(|access| self.instantiated(&self.body()[pat].ty).borrowed(access));
            found.push((local, reference.map_or_else(|| value.clone(), |ty| self.reference_to(value.clone(), &ty))));
        }
        found
    }

    pub(super) fn alternatives(&mut self, pat: PatId) -> Vec<Chosen> {
        self.alternatives_given(pat, &[], false)
    }

    /// Those for which a guard is tried. One with effects runs for `all`.
    pub(super) fn guarded_alternatives(&mut self, pat: PatId, all: bool) -> Vec<Chosen> {
        if has_unsure_order(&self.frame().body, pat, all) {
            let message = "Rust does not say in which order a guard sees the alternatives of these `|`s";
            self.error("unsupported-expression", message, "write each combination as an arm of its own");
        }
        self.alternatives_given(pat, &[], all)
    }

    fn alternatives_given(&mut self, pat: PatId, given: &[(PatId, PatId)], all: bool) -> Vec<Chosen> {
        let found = alternatives(&self.frame().body, pat, given, all).unwrap_or_else(|| {
            let message = format!("this pattern has more than the limit of {ALTERNATIVES_LIMIT} alternatives");
            self.error("limit", message, "match its parts one after the other");
            vec![Vec::new()]
        });
        found.into_iter().map(|more| [given, &more].concat()).collect()
    }

    /// Gives the names in a pattern their values. Premise: it matches.
    pub(super) fn bind(&mut self, pat: PatId, value: &Expr) {
        self.bind_given(pat, &[], value);
    }

    pub(super) fn bind_given(&mut self, pat: PatId, given: &[(PatId, PatId)], value: &Expr) {
        let alternatives = self.alternatives_given(pat, given, false);
        if alternatives.len() > 1 && !self.in_clause() {
            self.declare_bindings(pat);
            return self.assign_bindings(pat, &alternatives, value);
        }
        let mut bindings = self.selected_bindings(pat, &alternatives, value);
        // They are dropped as the first alternative has them.
        if !given.is_empty() {
            let order = locals(&self.body(), pat);
            bindings.sort_by_key(|(local, _)| order.iter().position(|own| own == local));
        }
        bindings.into_iter().for_each(|(local, part)| self.bind_local(local, part));
    }

    /// The value of each name, from the first of the alternatives that matches. Premise: one does.
    pub(super) fn selected_bindings(&mut self, pat: PatId, among: &[Chosen], value: &Expr) -> Vec<(LocalId, Expr)> {
        let Some((last, others)) = among.split_last() else { return Vec::new() };
        let mut found = self.bindings(pat, last, value);
        for chosen in others.iter().rev() {
            let test = self.test_given(pat, chosen, value);
            for (local, own) in self.bindings(pat, chosen, value) {
                let same = found.iter_mut().filter(|(other, _)| *other == local);
                same.for_each(|(_, part)| *part = test.select(&own, part));
            }
        }
        found
    }

    fn assign_bindings(&mut self, pat: PatId, alternatives: &[Chosen], value: &Expr) {
        let [first, rest @ ..] = alternatives else { return };
        let test = if rest.is_empty() { Expr::bool(true) } else { self.test_given(pat, first, value) };
        self.either(test, &Ty::unit(), |this, holds| {
            match holds {
                true => this
                    .bindings(pat, first, value)
                    .into_iter()
                    .for_each(|(local, part)| this.assign(&this.frame().values[&local].clone(), part)),
                false => this.assign_bindings(pat, rest, value),
            }
            Expr::unit()
        });
    }

    pub(super) fn bind_local(&mut self, local: LocalId, value: Expr) {
        let tree::Local { name, is_mutable, .. } = self.frame().body[local];
        let value = if self.is_pure() { self.converted_for(local, value) } else { value };
        if let ExprKind::Var(var) = value.kind
            && self.is_pure()
            && !self.in_library()
            && self.out.vars[var.0].temporary
        {
            self.out.vars[var.0].name = name.to_owned();
        }
        let value = match self.in_clause() {
            true if is_trivial(&value) => value,
            true => self.bound(name, value),
            false if self.program.needs_drop(&value.ty) && !self.is_pure() => {
                let var = self.variable(local);
                self.own(var, Holds::Locals);
                return self.assign(&self.var(var), value);
            }
            false if self.in_library() && !is_mutable => self.named_value(name, value),
            false => {
                let var = self.temporary(name, value.ty.clone());
                self.emit(StmtKind::Let(var, Some(value)));
                return self.name(var, local);
            }
        };
        self.frame_mut().values.insert(local, value);
    }

    fn converted_for(&mut self, local: LocalId, value: Expr) -> Expr {
        let ty = self.local_type(local);
        self.convert(value, &ty)
    }

    /// Declares the names in a pattern, with no values yet.
    pub(super) fn declare_bindings(&mut self, pat: PatId) {
        for local in locals(&self.body(), pat) {
            let var = self.variable(local);
            if self.program.needs_drop(&self.out.vars[var.0].ty) {
                self.own(var, Holds::Locals)
            } else {
                self.emit(StmtKind::Let(var, None))
            }
        }
    }

    /// Gives a parameter its value, and takes that apart if it is a pattern.
    pub(super) fn bind_param(&mut self, param: tree::Param, value: Expr) {
        match param.pat {
            Some(pat) if !self.program.needs_drop(&value.ty) => self.bind_value(pat, value),
            pat => {
                self.bind_local(param.local, value);
                pat.into_iter().for_each(|pat| self.bind(pat, &self.frame().values[&param.local].clone()));
            }
        }
    }

    /// Matches a value that is no place against a pattern that cannot fail.
    pub(super) fn bind_value(&mut self, pat: PatId, value: Expr) {
        let access = borrow(&self.frame().body, pat);
        let is_whole = matches!(self.frame().body[pat].kind, PatKind::Bind { by_ref: None, inner: None, .. });
        let value = if is_whole
            || access.is_none() && matches!(value.kind, ExprKind::Record(..)) && !self.is_owning(&value.ty)
        {
            value
        } else {
            self.matchable(value, access, false)
        };
        self.bind(pat, &value);
    }
}
