//! Loops, labelled blocks, and the jumps out of them.

use super::Writer;
use super::stmt::compound;
use super::types::int_type;
use crate::c::{self, Declaration, ForHead};
use crate::code::*;
use crate::exprs::{coerce, machine_type, opposite};
use crate::interval::{Interval, Intervals};
use crate::names::{identifier, numbered};
use crate::tidy::simplify;
use num_traits::{One, Zero};

/// An open loop or block.
pub struct Target {
    pub label: Label,
    name: Option<String>,
    pub is_loop: bool,
    pub pace: Pace,
    /// Something follows the body in each round, so `continue` would skip it.
    has_tail: bool,
    /// How many scopes are open around it.
    depth: usize,
    /// The labels for `break` and for `continue`, once a `goto` needs them.
    gotos: [Option<String>; 2],
}

/// A counting loop in C's terms.
struct Counting {
    /// The loop runs only if this holds.
    entry: Option<Expr>,
    first: Expr,
    condition: Option<c::Expr>,
    /// The counter's value in this round, where it is set at the start of the body.
    lead: Option<Expr>,
    /// The loop ends after the round in which this holds.
    last: Option<Expr>,
    next: Option<Expr>,
}

impl Writer<'_, '_> {
    fn open(&mut self, label: Label, name: Option<String>, is_loop: bool, has_tail: bool) {
        self.targets.push(Target {
            label,
            name,
            is_loop,
            pace: Pace::Free,
            has_tail,
            depth: self.owned.len(),
            gotos: [None, None],
        });
    }

    fn close(&mut self) {
        let end = self.targets.pop().and_then(|target| target.gotos[0].clone());
        self.out.extend(end.map(c::Stmt::Label));
    }

    pub(super) fn jump(&mut self, label: Label, goes_on: bool) {
        let index = self.targets.iter().rposition(|target| target.label == label).expect("a jump is inside its target");
        self.free_scopes(self.targets[index].depth, &[]);
        let is_innermost = self.targets.iter().rposition(|target| target.is_loop) == Some(index);
        let target = &mut self.targets[index];
        if is_innermost && if goes_on { !target.has_tail } else { index >= self.switched_at } {
            return self.out.push(if goes_on { c::Stmt::Continue } else { c::Stmt::Break });
        }
        let name = target.gotos[usize::from(goes_on)].get_or_insert_with(|| {
            let word = if goes_on { "next" } else { "done" };
            let name = identifier(&target.name.as_ref().map_or(word.into(), |name| format!("{name}_{word}")));
            let count = self.labels.entry(name.clone()).or_default();
            *count += 1;
            numbered(&name, *count)
        });
        self.out.push(c::Stmt::Goto(name.clone()));
    }

    /// Statements that a `goto` skips need braces only if it would enter the scope of a variable with a cleanup.
    fn skippable(&mut self, block: c::Block) {
        if block.iter().any(|stmt| matches!(stmt, c::Stmt::Declare(Declaration { cleanup: Some(_), .. }))) {
            self.out.push(c::Stmt::Block(block));
        } else {
            self.out.extend(block);
        }
    }

    pub(super) fn labelled(&mut self, label: Option<Label>, block: &Block) {
        label.into_iter().for_each(|label| self.open(label, None, false, false));
        let block = self.scope(|writer| writer.stmts(block));
        self.skippable(block);
        label.into_iter().for_each(|_| self.close());
    }

    /// A loop's body, up to and including the label for `continue`.
    fn round(&mut self, pace: Pace, inside: impl FnOnce(&mut Self)) {
        self.targets.last_mut().into_iter().for_each(|target| target.pace = pace);
        self.mark_round(pace);
        let body = self.scope(inside);
        match self.targets.last().and_then(|target| target.gotos[1].clone()) {
            Some(next) => {
                self.skippable(body);
                self.out.push(c::Stmt::Label(next));
            }
            None => self.out.extend(body),
        }
    }

    fn break_if(&mut self, condition: &Expr, label: Label) {
        let (condition, exit) = (self.expr(condition), self.capture(|writer| writer.jump(label, false)));
        self.out.push(c::Stmt::If(condition, exit, Vec::new()));
    }

    pub(super) fn repeat(&mut self, repeat: &Loop) {
        match &repeat.head {
            LoopHead::While(before, condition) => self.repeat_while(repeat, before, condition),
            LoopHead::Range(range) => self.count(repeat, range),
        }
        self.close();
    }

    fn repeat_while(&mut self, repeat: &Loop, before: &Block, condition: &Expr) {
        self.open(repeat.label, repeat.name.clone(), true, false);
        let is_endless = condition.as_bool() == Some(true);
        let head = (before.is_empty() && !is_endless).then(|| self.expr(condition));
        let body = self.capture(|writer| {
            if head.is_some() && !writer.surely_ends(repeat) {
                writer.run(c::Expr::call("STP_MAY_SPIN", []));
            }
            writer.round(repeat.pace, |writer| {
                writer.stmts(before);
                if head.is_none() && !is_endless && !writer.has_jumped() {
                    writer.break_if(&opposite(condition), repeat.label);
                }
                writer.stmts(&repeat.body);
            });
        });
        head.iter().for_each(|_| self.announce(repeat));
        self.out.push(c::Stmt::While(head, body));
    }

    /// A loop ends if it is proven to, or if each round moves a place by a constant, one way, without wrapping.
    fn surely_ends(&self, repeat: &Loop) -> bool {
        let is_step = |stmt: &Stmt| {
            let StmtKind::Assign(place, value) = &stmt.kind else { return false };
            let ExprKind::Binary(BinaryOp::Add | BinaryOp::Sub, Overflow::Never, from, by) = &value.kind else {
                return false;
            };
            let is_other = |kind: &StmtKind| {
                !std::ptr::eq(kind, &stmt.kind) && matches!(kind, StmtKind::Assign(other, _) if other == place)
            };
            matches!(place.kind, ExprKind::Var(var) if !self.usage[var].is_mutably_borrowed)
                && from == place
                && by.as_int().is_some_and(|by| !by.is_zero())
                && !contains(&repeat.body, &is_other)
        };
        let goes_on = |kind: &StmtKind| matches!(kind, StmtKind::Continue(label) if *label == repeat.label);
        repeat.ends || (repeat.body.iter().any(is_step) && !contains(&repeat.body, &goes_on))
    }

    fn count(&mut self, repeat: &Loop, range: &Range) {
        let counter = self.routine.var(range.var);
        self.allot(range.var, &self.routine.vars[range.var.0].name, false);
        let c::Expr::Local(local) = self.place(&counter) else { unreachable!("a counter is a variable") };
        let plan = self.plan(range, &counter);
        self.open(repeat.label, repeat.name.clone(), true, plan.last.is_some());
        let body = self.capture(|writer| {
            if let Some(value) = &plan.lead {
                let step = writer.advance(&counter, value);
                writer.run(step);
            }
            writer.round(repeat.pace, |writer| writer.stmts(&repeat.body));
            if let Some(last) = plan.last.as_ref().filter(|_| !writer.has_jumped()) {
                writer.break_if(last, repeat.label);
            }
        });
        let ty = machine_type(&counter.ty).map_or_else(|| self.file.ty(&counter.ty), int_type);
        let declaration = Declaration { local, ty, value: Some(self.expr(&plan.first)), cleanup: None };
        let step = plan.next.map(|next| self.advance(&counter, &next));
        let has_condition = plan.condition.is_some();
        let whole = c::Stmt::For(Box::new(ForHead { counter: declaration, condition: plan.condition, step }), body);
        let entry = plan.entry.map(|entry| simplify(self.unit, &entry)).filter(|entry| entry.as_bool() != Some(true));
        let whole = match entry {
            Some(entry) => c::Stmt::If(self.expr(&entry), vec![whole], Vec::new()),
            None => {
                has_condition.then(|| self.announce(repeat));
                whole
            }
        };
        self.out.push(whole);
    }

    fn advance(&mut self, counter: &Expr, next: &Expr) -> c::Expr {
        let is_simple = matches!(&next.kind, ExprKind::Binary(.., step) if step.as_int().is_some());
        match self.expr(next) {
            c::Expr::Cast(_, operation) if is_simple => compound(self.place(counter), *operation),
            next => compound(self.place(counter), next),
        }
    }

    /// C steps the counter once more after the last round. Where that could leave its type, the loop is left before.
    fn plan(&mut self, range: &Range, counter: &Expr) -> Counting {
        use {BinaryOp::*, CompareOp::*};
        let Range { low, high, inclusive, reverse, .. } = range;
        let ty = machine_type(&counter.ty).expect("a counter is a machine integer");
        let known = Intervals::new(self.unit);
        let bounds = |value: &Expr| known.of(value).expect("a machine integer is bounded");
        let one = Expr::int(1, counter.ty.clone());
        let is_unit_step = range.step.as_int().is_some_and(One::is_one);
        let within = if *inclusive { Le } else { Lt };
        let first = match (reverse, inclusive) {
            (false, _) => low.clone(),
            (true, true) => high.clone(),
            (true, false) if is_unit_step => {
                return self.count_down(range, counter, bounds(low).low.min(bounds(high).low) > ty.min_value());
            }
            (true, false) => simplify(self.unit, &high.binary(Sub, Overflow::Never, &one)),
        };
        let (values, step) = (self.counter_values(range, bounds(low), bounds(high)), bounds(&range.step));
        let beyond = if *reverse { values.low - &step.high } else { values.high + &step.high };
        let direction = if *reverse { Sub } else { Add };
        let mut plan = Counting { entry: None, first, condition: None, lead: None, last: None, next: None };
        if *reverse && !inclusive {
            plan.entry = Some(low.compare(Lt, high));
        }
        if step.fits(ty) {
            plan.next = Some(counter.binary(direction, Overflow::Never, &coerce(&range.step, &counter.ty)));
        } else {
            let step = Expr::new(ExprKind::Cast(Overflow::Wrap, range.step.clone()), counter.ty.clone());
            plan.next = Some(counter.binary(direction, Overflow::Wrap, &step));
        }
        if !(step.fits(ty) && ty.contains(&beyond)) {
            plan.last = Some(self.is_last_round(range, counter, ty));
        }
        if plan.entry.is_none() || plan.last.is_none() {
            plan.condition =
                Some(self.expr(&if *reverse { counter.compare(Ge, low) } else { counter.compare(within, high) }));
        }
        plan
    }

    /// The values that a counter has during a round.
    fn counter_values(&self, range: &Range, low: Interval, high: Interval) -> Interval {
        let values = Interval { low: low.low, high: high.high - i32::from(!range.inclusive) };
        self.routine.vars[range.var.0].range.iter().fold(values, Interval::meet)
    }

    /// `for (i = high; i-- > low;)`, if the last step is defined: past `low`, or in an empty range past `high`.
    fn count_down(&mut self, range: &Range, counter: &Expr, has_room: bool) -> Counting {
        let plain =
            Counting { entry: None, first: range.high.clone(), condition: None, lead: None, last: None, next: None };
        let may_pass = has_room || machine_type(&counter.ty).is_some_and(|ty| !ty.signed);
        match self.expr(&counter.compare(CompareOp::Gt, &range.low)) {
            c::Expr::Binary(">", left, low) if may_pass && matches!(*left, c::Expr::Local(_)) => {
                Counting { condition: Some(left.postfix("--").binary(">", *low)), ..plain }
            }
            condition => {
                let lead = counter.binary(BinaryOp::Sub, Overflow::Never, &Expr::int(1, counter.ty.clone()));
                Counting { condition: Some(condition), lead: Some(lead), ..plain }
            }
        }
    }

    /// Whether the distance to the range's end, which is exact in an unsigned type, leaves no room for a step.
    fn is_last_round(&self, range: &Range, counter: &Expr, ty: IntTy) -> Expr {
        let (from, to) = if range.reverse { (&range.low, counter) } else { (counter, &range.high) };
        if range.step.as_int().is_some_and(One::is_one) {
            return counter.compare(CompareOp::Eq, if range.reverse { from } else { to });
        }
        let unsigned =
            Ty::Int(if ty.bits > self.unit.pointer_bits { IntTy::new(false, ty.bits) } else { self.unit.usize() });
        let [from, to] = [from, to].map(|end| Expr::new(ExprKind::Cast(Overflow::Wrap, end.clone()), unsigned.clone()));
        let distance = to.binary(BinaryOp::Sub, if ty.signed { Overflow::Wrap } else { Overflow::Never }, &from);
        let op = if range.inclusive || range.reverse { CompareOp::Lt } else { CompareOp::Le };
        simplify(self.unit, &distance.compare(op, &coerce(&range.step, &unsigned)))
    }
}
