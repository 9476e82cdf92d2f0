//! Keeps the fields that a loop uses in variables. A C compiler cannot, since for all it knows any store changes them.
//!
//! A field is written back before whatever else could see it: a statement that reaches it by another way, an exit from
//! the loop, a trap, or a call that may trap. It is read again after a statement that may have changed it. Of a `Vec`,
//! a shallow copy is kept, and only its length is ever written back.

use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::{element_type, is_plain_enum, len, opposite, tag_type};
use crate::tidy::Calls;
use crate::tune::analysis::{Access, Facts, declared_in, is_loop, is_word, labels_in};
use std::collections::{BTreeMap, BTreeSet};

/// The most places that one loop keeps.
const MOST_KEPT: usize = 16;
/// How much more a statement weighs in an inner loop.
const LOOP_WEIGHT: usize = 8;

pub fn cache_in_variables(unit: &Unit, calls: &Calls, routine: &mut Routine) {
    // Each pass serves the loops at one depth, since the facts know nothing of what it adds.
    let mut kept_by = BTreeMap::new();
    for depth in 0..3 {
        let facts = Facts::of(unit, routine);
        let mut body = std::mem::take(&mut routine.body);
        let mut cacher = Cacher {
            facts: &facts,
            calls,
            builder: Builder::new(unit, routine),
            kept_by: &mut kept_by,
            kept_around: Vec::new(),
        };
        let has_loops = cacher.block(&mut body, depth);
        routine.body = body;
        if !has_loops {
            return;
        }
    }
}

struct Cacher<'a> {
    facts: &'a Facts<'a>,
    calls: &'a Calls,
    builder: Builder<'a>,
    /// What each loop keeps already, and what those around the present one do.
    kept_by: &'a mut BTreeMap<Label, Vec<Expr>>,
    kept_around: Vec<Expr>,
}

/// A place that a loop keeps.
struct Kept {
    place: Expr,
    access: Access,
    copy: Expr,
    is_written: bool,
    /// It outlives the routine.
    is_lent: bool,
}

impl Kept {
    /// Whether the copy serves for all that `expr` asks of the place.
    fn instead_of(&self, expr: &Expr) -> bool {
        match (&self.place.ty, &expr.kind) {
            (Ty::Vec(_), ExprKind::Capacity(vec)) => *vec == self.place,
            (Ty::Vec(_), _) => expr.whole() == Some(&self.place),
            _ => *expr == self.place,
        }
    }

    fn store(&self, builder: &mut Builder) {
        match self.place.ty {
            _ if !self.is_written => {}
            Ty::Vec(_) => builder.assign(&len(builder.unit, &self.place), len(builder.unit, &self.copy)),
            _ => builder.assign(&self.place, self.copy.clone()),
        }
    }
}

/// `expr` with copies in place of what is kept. The address of a place is still that of the place.
fn with_copies(expr: &Expr, kept: &[Kept]) -> Expr {
    let found = kept.iter().find(|kept| kept.instead_of(expr));
    match (&expr.kind, found) {
        (ExprKind::Borrow(place), _) if kept.iter().any(|kept| kept.place == *place) => expr.clone(),
        (_, Some(found)) if found.place == *expr => found.copy.clone(),
        (_, Some(found)) => expr
            .map(&mut |operand| if *operand == found.place { found.copy.clone() } else { with_copies(operand, kept) }),
        _ => expr.map(&mut |operand| with_copies(operand, kept)),
    }
}

impl Cacher<'_> {
    /// Returns whether there is a loop `depth` loops down.
    fn block(&mut self, block: &mut Block, depth: usize) -> bool {
        let mut has_loops = false;
        for mut stmt in std::mem::take(block) {
            if is_loop(&stmt.kind) && depth == 0 {
                has_loops = true;
                block.extend(self.repeat(stmt));
                continue;
            }
            let depth = depth - usize::from(is_loop(&stmt.kind));
            let outer = self.kept_around.len();
            if let StmtKind::Loop(repeat) = &stmt.kind {
                self.kept_around.extend(self.kept_by.get(&repeat.label).into_iter().flatten().cloned());
            }
            stmt.kind.blocks_mut().into_iter().for_each(|inner| has_loops |= self.block(inner, depth));
            self.kept_around.truncate(outer);
            block.push(stmt);
        }
        has_loops
    }

    fn repeat(&mut self, stmt: Stmt) -> Block {
        let whole = [stmt];
        let kept = self.choose(&whole);
        if kept.is_empty() {
            return whole.into();
        }
        let places: Vec<Expr> = kept.iter().map(|kept| kept.place.clone()).collect();
        if let StmtKind::Loop(repeat) = &whole[0].kind {
            self.kept_by.insert(repeat.label, places.clone());
        }
        let keeper =
            Keeper { facts: self.facts, calls: self.calls, kept: &kept, places, inner_labels: labels_in(&whole) };
        self.builder.block(|builder| {
            for Kept { place, copy, .. } in &kept {
                builder.push(StmtKind::Let(copy.as_var().expect("a copy is a variable"), Some(place.clone())));
            }
            let rewritten = builder.expand_block(whole.into(), &mut |builder, kind| keeper.stmt(builder, kind));
            builder.out.extend(rewritten);
            if !leaves(&builder.out) {
                kept.iter().for_each(|kept| kept.store(builder));
            }
        })
    }

    /// The places that a loop uses more often than it would have to store or load them.
    fn choose(&mut self, whole: &[Stmt]) -> Vec<Kept> {
        let mut stmts = Vec::new();
        weigh(whole, 1, &mut stmts);
        let mut changed = self.facts.unset.clone();
        visit(whole, &mut |stmt| {
            changed.extend(stmt.kind.targets().into_iter().filter_map(Expr::as_var).chain(stmt.kind.declared()))
        });
        let declared = declared_in(whole);
        let mut uses: Vec<(Expr, usize)> = Vec::new();
        for (kind, weight) in &stmts {
            let mut count = |node: &Expr| match uses.iter_mut().find(|(place, _)| place == node) {
                Some((_, total)) => *total += weight,
                None if self.is_candidate(node, &changed, &declared) => uses.push((node.clone(), *weight)),
                None => {}
            };
            kind.exprs().into_iter().for_each(|expr| expr.visit(&mut count));
        }
        uses.sort_by_key(|(_, total)| std::cmp::Reverse(*total));
        uses.truncate(MOST_KEPT);
        let mut kept: Vec<Kept> = uses.iter().map(|(place, _)| self.keep(place, &stmts)).collect();

        // With the copies in place, what is left of a statement is what reaches the places by other ways.
        let places: Vec<Expr> = uses.iter().map(|(place, _)| place.clone()).collect();
        let rest: Vec<_> =
            stmts.iter().map(|(kind, weight)| (kind, self.facts.aliases.effects(kind, &places), weight)).collect();
        let mut totals = uses.iter().map(|(_, total)| total);
        kept.retain(|kept| {
            let (mut cost, mut is_safe) = (0, true);
            for (kind, effects, weight) in &rest {
                let meets = |all: &[Access]| all.iter().any(|access| access.overlaps(&kept.access));
                let is_disturbed = meets(&effects.writes) || (kept.is_written && meets(&effects.reads));
                let is_growth = matches!(kind, StmtKind::Memory(MemoryOp::Reserve(vec, _)) if *vec == kept.place);
                // What a local reference points to may be gone after a statement that reaches it by another way.
                is_safe &= !is_disturbed || is_growth || kept.access.is_exact();
                cost += if is_disturbed && !is_growth { 2 * **weight } else { 0 };
            }
            totals.next().is_some_and(|total| *total > cost) && is_safe
        });
        kept
    }

    /// A scalar or a `Vec` that is always there to be read, by a path that the loop does not change.
    fn is_candidate(&self, place: &Expr, changed: &BTreeSet<VarId>, declared: &BTreeSet<VarId>) -> bool {
        let unit = self.facts.unit;
        let is_kept_type = match &place.ty {
            Ty::Vec(_) => !unit.owns_heap(element_type(&place.ty)) && !is_absent(unit, element_type(&place.ty)),
            Ty::Ref(..) => crate::abi::is_slice_reference(&place.ty),
            ty => is_word(ty) || matches!(ty, Ty::Float(_)) || is_plain_enum(unit, ty),
        };
        let mut parts = std::iter::successors(Some(place), |part| match &part.kind {
            ExprKind::Field { base, .. } if tag_type(unit, &base.ty).is_none() => Some(base),
            _ => None,
        });
        let is_in_memory = match place.as_var() {
            Some(var) if matches!(place.ty, Ty::Vec(_)) => !self.builder.routine.vars[var.0].is_view,
            Some(var) => !self.facts.is_private(var),
            None => true,
        };
        is_kept_type
            && is_in_memory
            && !self.kept_around.contains(place)
            && parts.any(|part| match &part.kind {
                ExprKind::Var(var) => !declared.contains(var) && !self.facts.unset.contains(var),
                ExprKind::Deref(pointer) => pointer.as_var().is_some_and(|var| {
                    self.facts.is_valid(var) && self.facts.is_private(var) && !changed.contains(&var)
                }),
                _ => false,
            })
    }

    fn keep(&mut self, place: &Expr, stmts: &[(&StmtKind, usize)]) -> Kept {
        let routine = &mut *self.builder.routine;
        let access = self.facts.aliases.access(place);
        let name = match &place.kind {
            ExprKind::Field { base, field, .. } if let Ty::Adt(id) = base.ty => {
                self.facts.unit.adts[id.0].variants[0].fields[*field].name.clone()
            }
            _ => access.root().map_or("kept".into(), |root| format!("{}_kept", routine.vars[root.0].name)),
        };
        let copy = routine.view(&name, place.ty.clone());
        let is_target = |target: &Expr| match place.ty {
            Ty::Vec(_) => matches!(&target.kind, ExprKind::Len(vec) if vec == place),
            _ => target == place,
        };
        let is_written = stmts.iter().any(|(kind, _)| kind.targets().into_iter().any(is_target));
        Kept { place: place.clone(), access, copy: routine.var(copy), is_written, is_lent: place.root().is_none() }
    }
}

/// Each statement, with a guess at how often it runs. What leaves the routine runs once.
fn weigh<'a>(block: &'a [Stmt], weight: usize, found: &mut Vec<(&'a StmtKind, usize)>) {
    let is_final = matches!(block.last().map(|last| &last.kind), Some(StmtKind::Return(_)));
    for stmt in block {
        let weight = if is_final && stmt.blocks().is_empty() { 0 } else { weight };
        found.push((&stmt.kind, weight));
        let inner_weight = if is_loop(&stmt.kind) { weight.saturating_mul(LOOP_WEIGHT).min(1 << 20) } else { weight };
        stmt.blocks().into_iter().for_each(|inner| weigh(inner, inner_weight, found));
    }
}

/// Rewrites the statements of one loop.
struct Keeper<'a> {
    facts: &'a Facts<'a>,
    calls: &'a Calls,
    kept: &'a [Kept],
    places: Vec<Expr>,
    inner_labels: BTreeSet<Label>,
}

impl Keeper<'_> {
    fn stmt(&self, builder: &mut Builder, mut kind: StmtKind) {
        let effects = self.facts.aliases.effects(&kind, &self.places);
        kind.exprs_mut().into_iter().for_each(|expr| *expr = with_copies(expr, self.kept));
        let meets = |all: &[Access], kept: &Kept| all.iter().any(|access| access.overlaps(&kept.access));
        let (leaves_loop, leaves_routine) = match &kind {
            StmtKind::Break(label) | StmtKind::Continue(label) => (!self.inner_labels.contains(label), false),
            StmtKind::Call { .. } => (false, !kind.callee().is_some_and(|callee| self.calls.is_total(callee))),
            StmtKind::Memory(op) => (false, op.allocates()),
            _ => (false, matches!(kind, StmtKind::Return(_))),
        };
        let is_seen = |kept: &&Kept| {
            leaves_loop
                || (leaves_routine && kept.is_lent)
                || meets(&effects.reads, kept)
                || meets(&effects.writes, kept)
        };
        let mut stores = builder.block(|builder| self.kept.iter().filter(is_seen).for_each(|kept| kept.store(builder)));
        if let StmtKind::Loop(repeat) = &mut kind
            && let LoopHead::While(before, _) = &mut repeat.head
        {
            before.append(&mut stores);
        }
        builder.out.extend(stores);
        match kind {
            StmtKind::Check(check) => return self.check(builder, check),
            // A condition moves nothing.
            StmtKind::Return(_) | StmtKind::If(..) | StmtKind::Loop(_) => return builder.push(kind),
            _ => builder.push(kind),
        }
        for kept in self.kept.iter().filter(|kept| meets(&effects.writes, kept)) {
            builder.assign(&kept.copy, kept.place.clone());
        }
    }

    fn check(&self, builder: &mut Builder, check: Check) {
        let mut failure =
            builder.block(|builder| self.kept.iter().filter(|kept| kept.is_lent).for_each(|kept| kept.store(builder)));
        if failure.is_empty() {
            return builder.push(StmtKind::Check(check));
        }
        failure.push(Stmt { kind: StmtKind::Check(Check { condition: Expr::bool(false), ..check }), pos: builder.pos });
        builder.push(StmtKind::If(opposite(&check.condition), failure, Vec::new()));
    }
}
