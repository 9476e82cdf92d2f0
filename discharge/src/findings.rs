//! What a proof shows besides its verdicts: invariants worth reading, loops that end, ranges, and contradictions.

use crate::attempt::Attempt;
use crate::collections::{Map, Set};
use crate::infer::{Effort, Need};
use crate::logic::{Node, Num, Range, Term};
use crate::measures;
use crate::session::Session;
use crate::symbolic::VariableKind;
use std::collections::BTreeMap;
use stipula_ir::{BigInt, CheckId, Expr, Function, Label, Pos, StmtKind, VarId, Verdict};

const MAX_SHOWN: usize = 8;
/// A bound with more bits says little more than a type does.
const MAX_SHOWN_BITS: u32 = 40;
/// How many values of one function are bounded for `FunctionProof::ranges`.
const MAX_RANGED: usize = 48;
/// The work of tier 1 in one search for the measure of a loop.
const MAX_MEASURING: u64 = 40_000;

impl Attempt<'_> {
    pub fn inferred(&mut self) -> Vec<(Pos, String)> {
        let mut shown = Vec::new();
        for index in self.own_loops() {
            let counted = self.counter_in_source(index);
            let invariants = self.inference.invariants(index).iter();
            let mut readable: Vec<Term> =
                invariants.map(|it| self.session.terms.substitute(*it, counted.as_slice())).collect();
            readable.retain(|invariant| self.is_readable(*invariant, index) && !self.is_near_limit(*invariant));
            let texts: Vec<String> =
                self.independent(readable, index).iter().map(|it| self.session.terms.show(*it)).collect();
            shown.extend(texts.into_iter().take(MAX_SHOWN).map(|text| (self.session.run.loops[index].pos, text)));
        }
        shown
    }

    /// The invariants that do not follow from the others.
    fn independent(&mut self, mut invariants: Vec<Term>, index: usize) -> Vec<Term> {
        let before = if invariants.len() > 1 {
            self.session.facts(self.session.run.loops[index].entry)
        } else {
            return invariants;
        };
        for at in (0..invariants.len()).rev() {
            let others = [&before[..], &invariants[..at], &invariants[at + 1..]].concat();
            if self.session.follows(&others, invariants[at]) {
                invariants.remove(at);
            }
        }
        invariants
    }

    /// Whether it only keeps a variable one step from the end of a wide type.
    fn is_near_limit(&mut self, invariant: Term) -> bool {
        let terms = &mut self.session.terms;
        matches!(terms.node(invariant), Node::Le(..)) && terms.difference(invariant).constant.bits() >= 7 && {
            let excess = terms.sum(terms.difference(invariant).clone());
            terms.range(excess).at_most(&Num::ONE)
        }
    }

    fn own_loops(&self) -> Vec<usize> {
        let loops = &self.session.run.loops;
        (0..loops.len()).filter(|index| loops[*index].is_own).collect()
    }

    /// A loop's counter, and its value in terms of a variable that moves at a constant pace.
    fn counter_in_source(&mut self, index: usize) -> Option<(Term, Term)> {
        let (terms, run) = (&mut self.session.terms, &self.session.run);
        let (counter, variables) = run.loops[index].variables.split_first().filter(|_| !run.loops[index].counts)?;
        variables.iter().filter(|it| it.kind == VariableKind::Number && run.named.contains(&it.head)).find_map(|it| {
            let (step, progress) = (terms.sub(it.back, it.head), terms.sub(it.head, it.entry));
            terms.number(step).is_some_and(Num::is_positive).then(|| (counter.head, terms.div(progress, step)))
        })
    }

    /// Whether a user could have written it at the loop: each name in it means there what it means in the term.
    fn is_readable(&self, invariant: Term, index: usize) -> bool {
        let (terms, run) = (&self.session.terms, &self.session.run);
        let heads: Vec<Term> = run.loops[index].variables.iter().map(|variable| variable.head).collect();
        let is_stale =
            |part: Term| !heads.contains(&part) && heads.iter().any(|head| terms.show(*head) == terms.show(part));
        terms.as_bool(invariant).is_none()
            && terms.subterms(&[invariant]).into_iter().all(|part| match terms.node(part) {
                Node::Apply(..) => run.element_indices.contains(&part) || run.named.contains(&part) && !is_stale(part),
                Node::Int(value) => value.bits() <= u64::from(MAX_SHOWN_BITS),
                Node::Ite(..) | Node::Store(..) | Node::Everywhere(_) | Node::Table(_) => false,
                _ => true,
            })
    }

    pub fn ending_loops(&mut self, function: &Function, verdicts: &[Verdict]) -> Vec<Label> {
        let runs: Map<Label, usize> =
            self.own_loops().into_iter().map(|it| (self.session.run.loops[it].label, it)).collect();
        let mut ending = Vec::new();
        function.visit(&mut |stmt| {
            let StmtKind::Loop(repeat) = &stmt.kind else { return };
            let is_proven = |check: CheckId| verdicts[check.0].is_proven();
            let is_measured =
                repeat.measure.as_ref().is_some_and(|it| is_proven(it.non_negative) && is_proven(it.falls));
            // A loop that was not run is never reached.
            if is_measured || runs.get(&repeat.label).is_none_or(|index| self.ends(*index)) {
                ending.push(repeat.label);
            }
        });
        ending
    }

    fn ends(&mut self, index: usize) -> bool {
        let repeat = &self.session.run.loops[index];
        let Some(path) = repeat.back.filter(|_| !repeat.counts) else { return true };
        let changes = measures::changes(&mut self.session, index);
        let falls = |session: &mut Session| session.within(MAX_MEASURING, |it| measures::falls(it, path, &changes));
        falls(&mut self.session) || {
            let falls_by =
                changes.iter().map(|change| self.session.terms.at_most_zero(change.clone().shifted(&Num::ONE)));
            let needs: Vec<Need> = falls_by.map(|claim| Need { path, claim }).collect();
            self.budget.inference(&mut self.session, |session| self.inference.advance(session, &needs, Effort::Quick))
                && falls(&mut self.session)
        }
    }

    /// The ranges of the integer variables that loops give values to.
    pub fn ranges(&mut self, function: &Function) -> BTreeMap<VarId, (BigInt, BigInt)> {
        let mut values: Map<VarId, Vec<_>> =
            plainly_assigned_in_loops(function).into_iter().map(|var| (var, Vec::new())).collect();
        for assignment in &self.session.run.assignments {
            if let Some(all) = values.get_mut(&assignment.var) {
                all.push((assignment.path, assignment.value));
            }
        }
        let (mut ranges, mut left) = (BTreeMap::new(), MAX_RANGED);
        for (var, values) in values {
            let (Some((least, greatest)), Some(rest)) =
                (function.vars[var.0].ty.range(), left.checked_sub(values.len()))
            else {
                continue;
            };
            left = rest;
            let each = values.into_iter().map(|(path, value)| self.session.bounds_at(path, value));
            let Some(Range { lo, hi }) = each.reduce(|a, b| a.hull(&b)) else { continue };
            let lo = lo.iter().map(Num::to_big).fold(least.clone(), BigInt::max);
            let hi = hi.iter().map(Num::to_big).fold(greatest.clone(), BigInt::min);
            if lo <= hi && (lo > least || hi < greatest) {
                ranges.insert(var, (lo, hi));
            }
        }
        ranges
    }

    /// A set of `requires` that no input meets, from which none can be left out; or nothing.
    pub fn contradiction(&mut self) -> Vec<CheckId> {
        let (mut clauses, never) = (self.session.run.requires.clone(), self.session.terms.bool(false));
        let session = &mut self.session;
        let mut is_contradictory = |clauses: &[(CheckId, Term)]| {
            let facts: Vec<Term> = clauses.iter().map(|clause| clause.1).collect();
            !facts.is_empty() && session.follows(&facts, never)
        };
        if !is_contradictory(&clauses) {
            return Vec::new();
        }
        for index in (0..clauses.len()).rev() {
            let others = [&clauses[..index], &clauses[index + 1..]].concat();
            if is_contradictory(&others) {
                clauses = others;
            }
        }
        clauses.into_iter().map(|clause| clause.0).collect()
    }
}

/// The local variables that get a value in a loop, and that nothing but a `Let`, an `Assign` or a call ever sets.
fn plainly_assigned_in_loops(function: &Function) -> Set<VarId> {
    let (mut assigned, mut excluded) = (Set::new(), function.mutably_borrowed());
    excluded.extend(&function.params);
    function.visit(&mut |stmt| match &stmt.kind {
        StmtKind::Loop(_) => stmt.visit(&mut |inner| match &inner.kind {
            StmtKind::Let(var, _) | StmtKind::Call { result: Some(var), .. } => _ = assigned.insert(*var),
            _ => assigned.extend(inner.targets().into_iter().filter_map(Expr::root)),
        }),
        StmtKind::Assign(..) => {}
        _ => excluded.extend(stmt.targets().into_iter().filter_map(Expr::root)),
    });
    assigned.retain(|var| !excluded.contains(var));
    assigned
}
