//! Puts a fast path before the rounds of a loop: a *run* of rounds that are known to take the common path.
//!
//! The conditions of that path are the loop's own test, its open checks, the room for its pushes, and its early exits.
//! `room` works out for how many rounds those on counters hold, and `search` tests those on data a vector at a time.
//! That many rounds are then done with no test at all, in the best way that `work` knows. The loop itself follows, as it
//! was, and does whatever is left: so each exit and each trap is still its own.

mod crc;
mod delays;
mod filter;
mod guide;
mod normal;
mod overflow;
mod plan;
mod recurrences;
mod room;
mod round;
mod search;
mod tables;
mod work;

use super::analysis::{Facts, Trace, is_loop, size};
use crate::code::*;
use delays::Delays;
use guide::{Guide, Policy};
use plan::{Outcome, Planner};
use round::Round;
use std::collections::BTreeSet;

/// A larger loop with loops inside it is not tried, as [`size`] counts.
const LARGEST_OUTER: usize = 1500;

/// Returns whether some loop can be expected to be vectorised. The routine `is_hot` if a loop or a recursion calls it.
pub fn add_runs(unit: &Unit, routine: &mut Routine, is_hot: bool) -> bool {
    let mut has_vectors = false;
    for is_outer in [true, false] {
        // Each loop stands beside its normal form for a while, so that the facts cover both.
        let mut pairs = BTreeSet::new();
        let body = std::mem::take(&mut routine.body);
        routine.body = pair(&mut Builder::new(unit, routine), body, is_outer, &mut pairs);
        if !pairs.is_empty() {
            let facts = Facts::of(unit, routine);
            let mut chooser = Chooser { facts: &facts, pairs, has_vectors, is_outer };
            let body = std::mem::take(&mut routine.body);
            routine.body = chooser.block(&mut Builder::new(unit, routine), body, is_hot);
            has_vectors = chooser.has_vectors;
        }
    }
    has_vectors
}

/// Makes loops into labelled blocks of two blocks: their normal forms, and themselves. These are the innermost loops, or
/// if `is_outer` those that have others on some of their paths alone.
fn pair(builder: &mut Builder, block: Block, is_outer: bool, pairs: &mut BTreeSet<Label>) -> Block {
    let paired = |mut stmt: Stmt| {
        let normal = match &stmt.kind {
            StmtKind::Loop(repeat) if repeat.pace != Pace::Free => None,
            StmtKind::Loop(_) if !is_outer => normal::innermost(builder, &stmt),
            StmtKind::Loop(repeat) if size(&repeat.body) <= LARGEST_OUTER => normal::outer(builder, &stmt),
            _ => None,
        };
        for inner in stmt.kind.blocks_mut() {
            *inner = pair(builder, std::mem::take(inner), is_outer, pairs);
        }
        let Some(normal) = normal else { return stmt };
        let (label, pos) = (builder.routine.label(), stmt.pos);
        pairs.insert(label);
        Stmt { kind: StmtKind::Block(Some(label), vec![Stmt { kind: StmtKind::Block(None, normal), pos }, stmt]), pos }
    };
    block.into_iter().map(paired).collect()
}

struct Chooser<'a> {
    facts: &'a Facts<'a>,
    pairs: BTreeSet<Label>,
    has_vectors: bool,
    is_outer: bool,
}

impl Chooser<'_> {
    fn block(&mut self, builder: &mut Builder, block: Block, is_hot: bool) -> Block {
        block.into_iter().map(|stmt| self.stmt(builder, stmt, is_hot)).collect()
    }

    fn stmt(&mut self, builder: &mut Builder, mut stmt: Stmt, is_hot: bool) -> Stmt {
        if let StmtKind::Block(Some(label), both) = &mut stmt.kind
            && self.pairs.contains(label)
            && let [Stmt { kind: StmtKind::Block(_, normal), .. }, original] = &mut both[..]
        {
            builder.pos = stmt.pos;
            let is_enough =
                |outcome: &Outcome| !self.is_outer || (outcome.code.is_some() && outcome.gain == plan::Gain::Vectors);
            match self.improved(builder, normal, *label, is_hot).filter(is_enough) {
                Some(Outcome { code: Some(code), has_vectors, .. }) => {
                    self.has_vectors |= has_vectors;
                    *both = code;
                    return stmt;
                }
                Some(Outcome { pace, has_vectors, .. }) if let StmtKind::Loop(repeat) = &mut original.kind => {
                    self.has_vectors |= has_vectors;
                    repeat.pace = pace;
                }
                _ => {}
            }
            stmt = original.clone();
        }
        let is_hot = is_hot || is_loop(&stmt.kind);
        stmt.kind
            .blocks_mut()
            .into_iter()
            .for_each(|inner| *inner = self.block(builder, std::mem::take(inner), is_hot));
        stmt
    }

    /// The best outcome of any policy. `Break(after)` leads to after the loop.
    fn improved(&self, builder: &mut Builder, normal: &[Stmt], after: Label, is_hot: bool) -> Option<Outcome> {
        let (Stmt { kind: StmtKind::Loop(repeat), pos }, setup) = normal.split_last()? else { return None };
        let code = super::flatten::round(repeat, *pos);
        let exits = code.iter().filter(|stmt| matches!(&stmt.kind, StmtKind::If(_, then, _) if leaves(then))).take(2);
        let mut limits: Vec<&Expr> = setup.iter().flat_map(Stmt::exprs).collect();
        exits.flat_map(Stmt::exprs).for_each(|test| {
            test.visit(&mut |node| {
                limits.extend(matches!(node.kind, ExprKind::Compare(..)).then(|| node.operands()).into_iter().flatten())
            })
        });
        let guide = Guide::new(self.facts.unit, &code, &limits, self.is_outer);
        let (mut best, mut seen) = (None::<Outcome>, Vec::new());
        for policy in [Policy::Counters, Policy::Data, Policy::Nothing] {
            let side = |test: &Expr, choice| guide.side(policy, test, choice);
            let Some(trace) = Trace::of(self.facts, builder.routine, &code, repeat.label, &side) else { continue };
            let assumed: Vec<Expr> = trace.assumptions.iter().map(|assumption| assumption.condition.clone()).collect();
            if seen.contains(&assumed) {
                continue;
            }
            seen.push(assumed);
            let plan =
                |builder: &mut Builder, round: &Round| Planner { round, setup, repeat, after, is_hot }.outcome(builder);
            let round = Round::new(self.facts, trace, Delays::default());
            let is_vector = |outcome: &Outcome| outcome.gain == plan::Gain::Vectors;
            let mut outcome = plan(builder, &round);
            if !outcome.as_ref().is_some_and(is_vector)
                && let delays = Delays::of(&round)
                && !delays.values.is_empty()
                && let code = [builder.block(|builder| delays.assign(builder)), code.clone()].concat()
                && let Some(trace) = Trace::of(self.facts, builder.routine, &code, repeat.label, &side)
                && delays.fit(&round.trace, &trace)
            {
                let undelayed = plan(builder, &Round::new(self.facts, trace, delays));
                outcome = undelayed.filter(|it| is_vector(it) && it.code.is_some()).or(outcome);
            }
            if let Some(outcome) = outcome.filter(|outcome| best.as_ref().is_none_or(|best| outcome.gain > best.gain)) {
                if is_vector(&outcome) {
                    return Some(outcome);
                }
                best = Some(outcome);
            }
        }
        best
    }
}
