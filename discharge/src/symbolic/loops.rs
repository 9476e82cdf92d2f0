//! Loops. One round is run from a state in which all that the loop can change is unknown.
//!
//! What it can change is found by trying: if a round ends with a leaf that differs from its start, and that leaf was
//! not unknown, the round is run again with it unknown. So the last run shows that each other leaf is invariant.

use super::changes::Changes;
use super::clauses::Clause;
use super::value::Val;
use super::{Executor, Jump, LoopRun, Origin, Path, State, Variable, VariableKind};
use crate::logic::{Num, Sort, Term};
use stipula_ir::{BigInt, Expr, Loop, LoopHead, Measure, Pos, Range, Stmt};

/// The count of a loop's rounds, which the program does not hold.
struct Counter {
    variable: Variable,
    rounds: Term,
    range: Option<Progress>,
}

/// Where a `for` loop stands.
#[derive(Clone, Copy)]
struct Progress {
    first: Term,
    next: Term,
    /// Negative if the loop runs backwards.
    step: Term,
    /// The last value that may run.
    last: Term,
}

/// How much had been recorded when a round began, so that it can be undone.
struct Mark {
    goals: usize,
    calls: usize,
    duties: usize,
    exits: usize,
    unreached: usize,
    loops: usize,
    assignments: usize,
    work: usize,
    jumps: usize,
    declared: usize,
}

impl<'a> Executor<'a> {
    pub(super) fn repeat(&mut self, stmt: &'a Stmt, repeat: &'a Loop) {
        let (outer, first_jump) = (self.declared.len(), self.jumps.len());
        let counter = self.counter(repeat);
        self.check_invariants(repeat, counter.range.map(|range| range.first), true);
        if self.state.is_dead {
            self.pass_over(stmt);
        } else {
            let key = (self.frame().number, repeat.label);
            let mut changes = self.changes.get(&key).cloned().unwrap_or_else(|| self.assigned_scalars(repeat));
            let (entry, mark) = (self.state.clone(), self.mark());
            while !self.round(repeat, stmt.pos, &counter, &entry, &mut changes) {
                self.undo(&mark);
                self.state = entry.clone();
            }
            self.changes.insert(key, changes);
        }
        self.state = State::dead();
        self.land(Jump::Break(repeat.label), first_jump);
        self.end_scope(outer);
    }

    /// A first guess at what changes, which saves a run of most loops.
    fn assigned_scalars(&self, repeat: &Loop) -> Changes {
        let (mut changes, vars) = (Changes::default(), &self.function().vars);
        for stmt in &repeat.body {
            stmt.visit(&mut |stmt| {
                let scalars =
                    stmt.targets().into_iter().filter_map(Expr::root).filter(|var| vars[var.0].ty.is_integer());
                changes.extend(scalars.map(|var| (self.cell(var), Vec::new())));
            });
        }
        changes
    }

    /// Runs one round, and says whether `changes` already held all that it changed.
    fn round(&mut self, repeat: &'a Loop, pos: Pos, counter: &Counter, entry: &State, changes: &mut Changes) -> bool {
        let (index, first_jump, loose) = (self.run.loops.len(), self.jumps.len(), self.count_loose(entry));
        let first_work = self.run.work.len();
        let leaves = self.blaming(Origin::Loop(pos), |this| this.forget_changes(changes));
        self.state.contents.clear();
        if let (Some(progress), LoopHead::Range(range)) = (counter.range, &repeat.head) {
            self.bind(range.next, Val::Int(progress.next));
        }
        let start = self.state.cells.clone();
        let head = self.enter(repeat, index, counter);
        let (label, is_own) = (repeat.label, self.frames.len() == 1);
        let (rounds, counts) = (counter.rounds, counter.range.is_some());
        let (variables, back) = (Vec::new(), None);
        let kept = if self.state.is_dead { Vec::new() } else { self.lent_claims() };
        self.run.loops.push(LoopRun {
            pos,
            label,
            is_own,
            is_annotated: !repeat.invariants.is_empty(),
            counts,
            entry: entry.path,
            head,
            back,
            variables,
            kept: kept.into_iter().map(|(_, claim)| claim).collect(),
            rounds,
            end: 0,
        });
        self.test(repeat, counter.range.map(|range| (range.next, range)));
        let measure = repeat.measure.as_ref().and_then(|measure| self.begin(measure));
        self.block(&repeat.body);
        self.land(Jump::Continue(label), first_jump);
        self.run.loops[index].end = self.run.loops.len();
        let mut variables = vec![counter.variable];
        if !self.state.is_dead {
            if self.find_changes(entry, &start, changes) || self.count_loose(entry) > loose {
                return false;
            }
            self.end_round(repeat, index, counter.range);
        }
        let decided = self.decided_in_round(index);
        variables.extend(leaves.iter().map(|leaf| self.variable(leaf, &decided)));
        self.run.loops[index].variables = variables;
        let is_reversed = matches!(&repeat.head, LoopHead::Range(range) if range.reverse);
        self.note_loop(index, first_work, counter.range.map(|it| ([it.first, it.last, it.step], is_reversed)), measure);
        self.check_measure_falls(repeat, counter.range, measure);
        true
    }

    fn decided_in_round(&mut self, index: usize) -> Vec<(Term, Term)> {
        let (terms, repeat) = (&mut self.terms, &self.run.loops[index]);
        let outcomes = repeat.back.map(|back| self.run.paths.decisions(repeat.head, back)).unwrap_or_default();
        outcomes
            .into_iter()
            .flat_map(|outcome| [(outcome, terms.bool(true)), (terms.not(outcome), terms.bool(false))])
            .collect()
    }

    fn end_round(&mut self, repeat: &'a Loop, index: usize, range: Option<Progress>) {
        let next = range.map(|range| self.terms.add(range.next, range.step));
        self.check_invariants(repeat, next, false);
        self.run.loops[index].back = Some(self.state.path).filter(|_| !self.state.is_dead);
    }

    /// Assumes what holds before each test.
    fn enter(&mut self, repeat: &Loop, index: usize, counter: &Counter) -> Path {
        if let (Some(progress), LoopHead::Range(range)) = (counter.range, &repeat.head) {
            let zero = self.terms.int(0);
            let (has_begun, is_first) = (self.terms.le(zero, counter.rounds), self.terms.le(counter.rounds, zero));
            let previous = self.terms.sub(progress.next, progress.step);
            let has_run = self.runs(range, previous, progress.last);
            let starts_at_zero = self.terms.number(progress.first).is_some_and(|first| first.is_zero());
            let is_unit = self.terms.number(progress.step).is_some_and(|step| step.is_one());
            let is_plain = starts_at_zero && is_unit && range.high.ty.int().is_some_and(|int| !int.signed);
            let is_in_reach = if is_plain { has_run } else { self.terms.or([is_first, has_run]) };
            self.assume(has_begun);
            self.assume(is_in_reach);
        }
        self.state.path = self.run.paths.enter_loop(self.state.path, index);
        let head = self.state.path;
        repeat.invariants.iter().for_each(|check| self.assume_clause(&check.condition));
        head
    }

    fn check_invariants(&mut self, repeat: &Loop, next: Option<Term>, on_entry: bool) {
        if let (Some(next), LoopHead::Range(range)) = (next, &repeat.head) {
            self.bind(range.next, Val::Int(next));
        }
        repeat.invariants.iter().for_each(|check| self.check(check, on_entry));
    }

    /// Leaves the loop where its test fails, and goes on where it passes.
    fn test(&mut self, repeat: &'a Loop, next: Option<(Term, Progress)>) {
        let condition = match (&repeat.head, next) {
            (LoopHead::While(before, condition), _) => {
                self.statements(before);
                if self.state.is_dead {
                    return;
                }
                self.term(condition)
            }
            (LoopHead::Range(range), Some((next, progress))) => self.runs(range, next, progress.last),
            (LoopHead::Range(_), None) => unreachable!("a range has its progress"),
        };
        let exit = self.fork(condition);
        self.jumps.push((Jump::Break(repeat.label), exit));
        if let (LoopHead::Range(range), Some((next, _))) = (&repeat.head, next) {
            self.declare(range.var, Val::Int(next));
        }
    }

    fn runs(&mut self, range: &Range, value: Term, last: Term) -> Term {
        if range.reverse { self.terms.le(last, value) } else { self.terms.le(value, last) }
    }

    /// The measure's value as a round begins.
    fn begin(&mut self, measure: &Measure) -> Option<Term> {
        if self.state.is_dead {
            self.note_unreached(measure.non_negative);
            return None;
        }
        self.may_panic();
        let (clause, zero) = (self.clause(&measure.value), self.terms.int(0));
        let is_natural = self.terms.le(zero, clause.value);
        self.require(measure.non_negative, Clause { value: is_natural, ..clause }, false);
        Some(clause.value)
    }

    /// Runs the next test, whose own checks the first run of it has covered, and compares the measure after it.
    fn check_measure_falls(&mut self, repeat: &'a Loop, range: Option<Progress>, before: Option<Term>) {
        let Some(measure) = &repeat.measure else { return };
        let Some(before) = before.filter(|_| !self.state.is_dead) else { return self.note_unreached(measure.falls) };
        let (mark, next) = (self.mark(), range.map(|range| (self.terms.add(range.next, range.step), range)));
        self.test(repeat, next);
        self.run.goals.truncate(mark.goals);
        self.run.unreached.truncate(mark.unreached);
        self.run.assignments.truncate(mark.assignments);
        self.run.work.truncate(mark.work);
        self.jumps.truncate(mark.jumps);
        self.run.loops[mark.loops..].iter_mut().for_each(|inner| inner.is_own = false);
        if self.state.is_dead {
            return self.note_unreached(measure.falls);
        }
        let after = self.clause(&measure.value);
        let falls = self.terms.lt(after.value, before);
        let claim = self.terms.implies(after.is_defined, falls);
        self.owe(measure.falls, claim, false);
    }

    fn counter(&mut self, repeat: &Loop) -> Counter {
        let (zero, one) = (self.terms.int(0), self.terms.int(1));
        let LoopHead::Range(range) = &repeat.head else {
            let rounds = self.unknown_term("rounds", Sort::Int, None);
            return Counter { variable: self.counting(rounds, zero, one, false), rounds, range: None };
        };
        let (low, high, stride) = (self.term(&range.low), self.term(&range.high), self.term(&range.step));
        let high = if range.inclusive { high } else { self.terms.sub(high, one) };
        let (first, last) = if range.reverse { (high, low) } else { (low, high) };
        let step = if range.reverse { self.terms.sub(zero, stride) } else { stride };
        let var = &self.function().vars[range.var.0];
        let (least, greatest) = var.ty.range().expect("a range of machine integers");
        if stride != one {
            let rounds = self.unknown_term("rounds", Sort::Int, Some((BigInt::ZERO, greatest - least + 1)));
            let advance = self.terms.mul(step, rounds);
            let range = Some(Progress { first, next: self.terms.add(first, advance), step, last });
            return Counter { variable: self.counting(rounds, zero, one, false), rounds, range };
        }
        let beyond = self.terms.add(last, step);
        let reach = self.terms.range(first).hull(self.terms.range(beyond));
        let (least, greatest): (BigInt, BigInt) = (least - 1, greatest + 1);
        let least = reach.lo.iter().map(Num::to_big).fold(least, BigInt::max);
        let greatest = reach.hi.iter().map(Num::to_big).fold(greatest, BigInt::min);
        let next = self.unknown_term(&var.name, Sort::Int, Some((least, greatest)));
        let advance = self.terms.sub(next, first);
        let (variable, rounds) = (self.counting(next, first, step, !var.temporary), self.terms.mul(advance, step));
        Counter { variable, rounds, range: Some(Progress { first, next, step, last }) }
    }

    fn counting(&mut self, head: Term, entry: Term, step: Term, is_named: bool) -> Variable {
        let (back, guard) = (self.terms.add(head, step), self.terms.bool(true));
        self.run.named.extend(is_named.then_some(head));
        Variable { head, entry, back, guard, kind: VariableKind::Number }
    }

    fn count_loose(&self, entry: &State) -> usize {
        self.loose.iter().filter(|cell| entry.cells.get(**cell).is_some()).count()
    }

    fn mark(&self) -> Mark {
        let (goals, loops, assignments) = (self.run.goals.len(), self.run.loops.len(), self.run.assignments.len());
        Mark {
            goals,
            calls: self.run.calls.len(),
            duties: self.run.duties.len(),
            exits: self.run.exits.len(),
            unreached: self.run.unreached.len(),
            loops,
            assignments,
            work: self.run.work.len(),
            jumps: self.jumps.len(),
            declared: self.declared.len(),
        }
    }

    fn undo(&mut self, mark: &Mark) {
        self.run.calls.truncate(mark.calls);
        self.run.duties.truncate(mark.duties);
        self.run.exits.truncate(mark.exits);
        self.run.goals.truncate(mark.goals);
        self.run.unreached.truncate(mark.unreached);
        self.run.loops.truncate(mark.loops);
        self.run.assignments.truncate(mark.assignments);
        self.run.work.truncate(mark.work);
        self.jumps.truncate(mark.jumps);
        self.declared.truncate(mark.declared);
    }
}
