//! Hands the element that a round stores to the next round in a variable, as along a row of a table of costs. Through
//! memory, each round would wait for the store of the one before.

use super::analysis::{Access, Facts, declared_in, is_loop, is_word};
use super::loads::{map_loads, read_ahead};
use crate::code::*;
use crate::linear::Linear;
use std::collections::{BTreeMap, BTreeSet};

pub fn relay_stores(unit: &Unit, routine: &mut Routine) {
    let facts = Facts::of(unit, routine);
    Builder::new(unit, routine).expand(&mut |builder, mut kind| {
        if let StmtKind::Loop(repeat) = &mut kind
            && let Some(row) = Row::of(&facts, repeat)
        {
            row.relay(builder, repeat);
        }
        builder.push(kind);
    });
}

/// An innermost loop that counts by one, and runs each round to its end unless it leaves.
struct Row<'a> {
    facts: &'a Facts<'a>,
    range: Range,
    /// What may have no value before the loop.
    inner: BTreeSet<VarId>,
    writes: Vec<Access>,
    /// The variables that a round computes from the counter and from what the loop leaves alone.
    known: BTreeMap<VarId, Expr>,
}

impl<'a> Row<'a> {
    fn of(facts: &'a Facts<'a>, repeat: &Loop) -> Option<Row<'a>> {
        let LoopHead::Range(range) = &repeat.head else { return None };
        let skips = |kind: &StmtKind| is_loop(kind) || matches!(kind, StmtKind::Continue(to) if *to == repeat.label);
        (range.step.is(1) && !contains(&repeat.body, &skips)).then_some(())?;
        let (inner, writes) = (&declared_in(&repeat.body) | &facts.unset, facts.aliases.writes(&repeat.body));
        let mut row = Row { facts, range: range.clone(), inner, writes, known: BTreeMap::new() };
        for stmt in &repeat.body {
            if let StmtKind::Let(var, Some(value)) = &stmt.kind
                && let value = row.spelled(value)
                && (value.ty.is_integer() && !facts.usage[*var].changes && row.is_steady(&value))
            {
                row.known.insert(*var, value);
            }
        }
        Some(row)
    }

    fn spelled(&self, expr: &Expr) -> Expr {
        expr.replaced(&mut |node| self.known.get(&node.as_var()?).cloned())
    }

    /// Whether nothing changes a value but the counter.
    fn is_steady(&self, value: &Expr) -> bool {
        !value.any(&mut |node| node.as_var().is_some_and(|var| self.inner.contains(&var)))
            && self.facts.aliases.outlasts(value, &self.writes)
    }

    /// How many rounds before this one `stored` was the element that `place` is.
    fn delay(&self, stored: &Expr, place: &Expr) -> Option<i64> {
        let [stored, place] = [stored, place].map(|element| self.spelled(element));
        let (ExprKind::Index(own, at), ExprKind::Index(other, from)) = (&stored.kind, &place.kind) else { return None };
        let at = Linear::of(at);
        let moving: Vec<_> = at.terms.iter().filter(|(term, _)| term.mentions(self.range.var)).collect();
        let [(counter, slope)] = moving[..] else { return None };
        let slope = i64::try_from(slope).ok().filter(|slope| slope.abs() == 1 && counter.as_var().is_some())?;
        let is_steady = [&stored, &place].iter().all(|element| self.is_steady(&element.borrow(Mutability::Shared)));
        (own == other && !own.mentions(self.range.var) && is_steady).then_some(())?;
        at.distance(&Linear::of(from))?.checked_mul(if self.range.reverse { -slope } else { slope })
    }

    fn stores(&self, kind: &StmtKind, stored: &Expr) -> bool {
        matches!(kind, StmtKind::Assign(place, _) if self.delay(stored, place) == Some(0))
    }

    fn always_stores(&self, block: &[Stmt], stored: &Expr) -> bool {
        block.iter().any(|stmt| match &stmt.kind {
            StmtKind::If(_, then, otherwise) => [then, otherwise].iter().all(|side| self.always_stores(side, stored)),
            kind => self.stores(kind, stored),
        })
    }

    /// Whether each round stores to this element, and to no other of its sequence.
    fn fills(&self, body: &[Stmt], stored: &Expr) -> bool {
        let disturbs = |kind: &StmtKind| {
            !self.stores(kind, stored)
                && !self.facts.aliases.outlasts(&self.spelled(stored), &self.facts.aliases.effects(kind, &[]).writes)
        };
        is_word(&stored.ty) && self.always_stores(body, stored) && !contains(body, &disturbs)
    }

    /// An element that each round stores, and a load of the one that the round before has stored.
    fn find(&self, body: &mut Block) -> Option<(Expr, Expr)> {
        let (mut stored, mut loaded) = (Vec::new(), Vec::new());
        visit_mut(body, &mut |kind| {
            stored.extend(kind.targets().into_iter().filter(|place| place.as_var().is_none()).cloned());
            map_loads(kind, &mut |place| {
                loaded.push(place.clone());
                None
            });
        });
        stored.into_iter().find_map(|stored| {
            let load = loaded.iter().find(|place| self.delay(&stored, place) == Some(1))?;
            self.fills(body, &stored).then(|| (stored, load.clone()))
        })
    }

    fn first_count(&self) -> Expr {
        let Range { low, high, inclusive, reverse, .. } = &self.range;
        match (reverse, inclusive) {
            (false, _) => low.clone(),
            (true, true) => high.clone(),
            (true, false) => high.binary(BinaryOp::Sub, Overflow::Wrap, &high.number(1)),
        }
    }

    fn relay(&self, builder: &mut Builder, repeat: &mut Loop) -> Option<()> {
        let (stored, load) = self.find(&mut repeat.body)?;
        let first = self.spelled(&load).substituted(self.range.var, &self.first_count());
        let previous = read_ahead(self.facts, builder, "previous", &first)?;
        let body = std::mem::take(&mut repeat.body);
        repeat.body = builder.block(|builder| {
            let latest = builder.bind("latest", previous.clone());
            let body = builder.expand_block(body, &mut |builder, mut kind| {
                let is_store = self.stores(&kind, &stored);
                map_loads(&mut kind, &mut |place| (self.delay(&stored, place) == Some(1)).then(|| previous.clone()));
                if is_store && let StmtKind::Assign(_, value) = &mut kind {
                    builder.assign(&latest, std::mem::replace(value, latest.clone()));
                }
                builder.push(kind);
            });
            builder.out.extend(body);
            builder.assign(&previous, latest);
        });
        Some(())
    }
}
