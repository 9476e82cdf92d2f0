//! Patterns: each becomes a pure test of its scrutinee, and a value for each name that it binds.

use super::order::{is_small, is_trivial};
use super::{Lowerer, index, is_variant, literal};
use crate::typed::{self, LocalId, Pattern};
use stipula_ir::*;

/// The most alternatives that the `|`s of one pattern may multiply out to, where they bind names.
const ALTERNATIVES_LIMIT: usize = 256;

impl Pattern {
    fn parts(&self) -> Vec<&Pattern> {
        match self {
            Pattern::Wild | Pattern::Equal(_) | Pattern::Range { .. } => Vec::new(),
            Pattern::Bind { inner, .. } => inner.as_deref().into_iter().collect(),
            Pattern::Deref(inner) => vec![inner],
            Pattern::Record(_, fields) => fields.iter().map(|(_, field)| field).collect(),
            Pattern::Slice { front, rest, back } => front.iter().chain(rest.as_deref()).chain(back).collect(),
            Pattern::Or(alternatives) => alternatives.iter().collect(),
        }
    }

    /// The same pattern over other parts, in the order of [`Pattern::parts`].
    fn with_parts(&self, parts: Vec<Pattern>) -> Pattern {
        let mut copy = self.clone();
        let slots: Vec<&mut Pattern> = match &mut copy {
            Pattern::Wild | Pattern::Equal(_) | Pattern::Range { .. } => Vec::new(),
            Pattern::Bind { inner, .. } => inner.as_deref_mut().into_iter().collect(),
            Pattern::Deref(inner) => vec![inner],
            Pattern::Record(_, fields) => fields.iter_mut().map(|(_, field)| field).collect(),
            Pattern::Slice { front, rest, back } => front.iter_mut().chain(rest.as_deref_mut()).chain(back).collect(),
            Pattern::Or(alternatives) => alternatives.iter_mut().collect(),
        };
        slots.into_iter().zip(parts).for_each(|(slot, part)| *slot = part);
        copy
    }

    fn locals(&self) -> Vec<LocalId> {
        match self {
            Pattern::Or(alternatives) => alternatives.first().map(Pattern::locals).unwrap_or_default(),
            Pattern::Bind { local, inner, .. } => {
                inner.iter().flat_map(|inner| inner.locals()).chain([*local]).collect()
            }
            _ => self.parts().into_iter().flat_map(Pattern::locals).collect(),
        }
    }

    /// The strongest borrow that it takes of the scrutinee itself.
    fn borrow(&self) -> Option<Mutability> {
        match self {
            Pattern::Deref(_) => None,
            Pattern::Bind { by_ref, inner, .. } => inner.as_ref().and_then(|inner| inner.borrow()).max(*by_ref),
            _ => self.parts().into_iter().filter_map(Pattern::borrow).max(),
        }
    }

    /// Whether it has no `|`, and borrows nothing of the scrutinee itself.
    pub(super) fn is_plain(&self) -> bool {
        self.borrow().is_none() && self.alternatives(true).is_some_and(|all| all.len() == 1)
    }

    /// Patterns that match the same values in the same order, in which no `|` binds a name, or with `all` is left.
    /// `None` past the limit.
    fn alternatives(&self, all: bool) -> Option<Vec<Pattern>> {
        if !all && self.locals().is_empty() {
            return Some(vec![self.clone()]);
        }
        let choices = self.parts().into_iter().map(|part| part.alternatives(all)).collect::<Option<Vec<_>>>()?;
        if let Pattern::Or(_) = self {
            return Some(choices.concat());
        }
        let mut rows: Vec<Vec<Pattern>> = vec![Vec::new()];
        for choice in choices {
            if rows.len() * choice.len() > ALTERNATIVES_LIMIT {
                return None;
            }
            let extend = |row: &Vec<Pattern>| -> Vec<Vec<Pattern>> {
                choice.iter().map(|part| row.iter().chain([part]).cloned().collect()).collect()
            };
            rows = rows.iter().flat_map(extend).collect();
        }
        Some(rows.into_iter().map(|row| self.with_parts(row)).collect())
    }
}

impl Lowerer<'_> {
    /// What `patterns` are matched against. With `disturbed`, a guard may change variables between two tests.
    pub(super) fn scrutinee(&mut self, source: &typed::Expr, patterns: &[&Pattern], disturbed: bool) -> Expr {
        let access = patterns.iter().filter_map(|pattern| pattern.borrow()).max();
        if source.is_place() {
            let place = self.place(source, access);
            if place.is_place() {
                return if disturbed { self.hold_place(&place) } else { place };
            }
            return self.matchable(place, access, disturbed);
        }
        let value = self.value(source);
        self.matchable(value, access, disturbed)
    }

    /// A value that is no place, made ready for a pattern.
    pub(super) fn matchable_for(&mut self, value: Expr, pattern: &Pattern) -> Expr {
        self.matchable(value, pattern.borrow(), false)
    }

    fn matchable(&mut self, value: Expr, access: Option<Mutability>, disturbed: bool) -> Expr {
        let stored = matches!(value.kind, ExprKind::Var(var) if self.out.vars[var.0].temporary);
        if self.in_clause() {
            self.repeatable(value)
        } else if access.is_some() {
            self.materialise(value, access)
        } else if !stored && (disturbed || !is_small(&value) || self.unit.owns_heap(&value.ty)) {
            self.store("matched", value)
        } else {
            value
        }
    }

    /// The parts of a pattern, each with the part of `value` that it is matched against.
    fn pieces<'p>(&self, pattern: &'p Pattern, value: &Expr) -> Vec<(&'p Pattern, Expr)> {
        match pattern {
            Pattern::Deref(inner) => vec![(inner, value.pointee())],
            Pattern::Record(variant, fields) => {
                fields.iter().map(|(field, part)| (part, self.field(value, *variant, *field))).collect()
            }
            Pattern::Slice { front, rest, back } => {
                let len = self.len(value);
                let from_end = |count: usize| -> Expr {
                    match len.as_int() {
                        _ if count == 0 => len.clone(),
                        Some(known) if *known >= BigInt::from(count) => literal(known - count, &len),
                        _ => len.binary(BinaryOp::Sub, Overflow::Never, &literal(count, &len)),
                    }
                };
                let (start, named) = (literal(front.len(), &len), front.len() + back.len());
                let middle = match &value.ty {
                    Ty::Array(element, count) => {
                        let ty = Ty::Array(element.clone(), count.saturating_sub(named as u64));
                        self.window_as(ty, value, &start, &from_end(named))
                    }
                    _ => self.window(value, &start, &from_end(named)),
                };
                let front = front.iter().enumerate().map(|(at, part)| (part, index(value, &literal(at, &len))));
                let tail = back.iter().enumerate().map(|(at, part)| (part, index(value, &from_end(back.len() - at))));
                front.chain(rest.as_deref().map(|rest| (rest, middle))).chain(tail).collect()
            }
            _ => pattern.parts().into_iter().map(|part| (part, value.clone())).collect(),
        }
    }

    /// Whether `value` matches.
    pub(super) fn test(&self, pattern: &Pattern, value: &Expr) -> Expr {
        let own = match pattern {
            Pattern::Or(alternatives) => {
                return alternatives.iter().fold(Expr::bool(false), |any, part| any.or(&self.test(part, value)));
            }
            Pattern::Equal(constant) => match constant.as_bool() {
                Some(true) => value.clone(),
                Some(false) => value.negated(),
                None => self.compare(CompareOp::Eq, value, constant),
            },
            Pattern::Range { low, high, inclusive } => within(value, low.as_ref(), high.as_ref(), *inclusive),
            Pattern::Record(variant, _) => match &value.ty {
                Ty::Adt(id) if self.unit.adts[id.0].variants.len() > 1 => is_variant(value, *variant),
                _ => Expr::bool(true),
            },
            Pattern::Slice { front, rest, back } if !matches!(value.ty, Ty::Array(..)) => {
                let (len, named) = (self.len(value), front.len() + back.len());
                match rest {
                    Some(_) if named == 0 => Expr::bool(true),
                    Some(_) => len.compare(CompareOp::Ge, &literal(named, &len)),
                    None => len.compare(CompareOp::Eq, &literal(named, &len)),
                }
            }
            _ => Expr::bool(true),
        };
        self.pieces(pattern, value).into_iter().fold(own, |all, (part, value)| all.and(&self.test(part, &value)))
    }

    /// The value of each name in a pattern that matches, and has no `|` that binds.
    pub(super) fn bindings(&self, pattern: &Pattern, value: &Expr) -> Vec<(LocalId, Expr)> {
        let pieces = self.pieces(pattern, value).into_iter();
        let mut found: Vec<(LocalId, Expr)> = pieces.flat_map(|(part, value)| self.bindings(part, &value)).collect();
        if let Pattern::Bind { local, by_ref, .. } = pattern {
            found.push((*local, by_ref.map_or_else(|| value.clone(), |access| value.borrow(access))));
        }
        found
    }

    pub(super) fn alternatives(&mut self, pattern: &Pattern, all: bool) -> Vec<Pattern> {
        pattern.alternatives(all).unwrap_or_else(|| {
            let message = format!("this pattern has more than the limit of {ALTERNATIVES_LIMIT} alternatives");
            self.error("limit", message, "match its parts one after the other");
            vec![pattern.clone()]
        })
    }

    /// Gives the names in a pattern their values. Premise: it matches.
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Expr) {
        let mut alternatives = self.alternatives(pattern, false);
        let Some(last) = alternatives.pop() else { return };
        if alternatives.is_empty() || self.in_clause() {
            for (local, mut part) in self.bindings(&last, value) {
                for alternative in alternatives.iter().rev() {
                    let own = self.bindings(alternative, value).into_iter().find(|(other, _)| *other == local);
                    part = own.map_or(part.clone(), |(_, own)| self.test(alternative, value).select(&own, &part));
                }
                self.bind_local(local, part);
            }
            return;
        }
        self.declare_bindings(pattern);
        let assignments = |alternative: &Pattern| -> Block {
            let found = self.bindings(alternative, value).into_iter();
            found.map(|(local, part)| self.stmt(StmtKind::Assign(self.frame.values[&local].clone(), part))).collect()
        };
        let chain = alternatives.iter().rfold(assignments(&last), |rest, alternative| {
            vec![self.stmt(StmtKind::If(self.test(alternative, value), assignments(alternative), rest))]
        });
        chain.into_iter().for_each(|stmt| self.emit(stmt.kind));
    }

    pub(super) fn bind_local(&mut self, local: LocalId, value: Expr) {
        if self.in_clause() {
            let value = self.convert(value, &self.frame.locals[local.0].ty);
            let name = &self.frame.locals[local.0].name;
            let value = if is_trivial(&value) { value } else { self.bound(name, value) };
            self.frame.values.insert(local, value);
        } else {
            let var = self.variable(local);
            self.emit(StmtKind::Let(var, Some(value)));
        }
    }

    /// Declares the names in a pattern, with no values yet.
    pub(super) fn declare_bindings(&mut self, pattern: &Pattern) {
        for local in pattern.locals() {
            let var = self.variable(local);
            self.emit(StmtKind::Let(var, None));
        }
    }

    /// Whether `value` lies in a range.
    pub fn contains(&self, span: &super::Span, value: &Expr) -> Expr {
        within(value, span.low.as_ref(), span.high.as_ref(), span.inclusive)
    }
}

fn within(value: &Expr, low: Option<&Expr>, high: Option<&Expr>, inclusive: bool) -> Expr {
    let below = if inclusive { CompareOp::Le } else { CompareOp::Lt };
    let above = low.map_or(Expr::bool(true), |low| value.compare(CompareOp::Ge, low));
    above.and(&high.map_or(Expr::bool(true), |high| value.compare(below, high)))
}
