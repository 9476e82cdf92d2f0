//! Drops the checks that need no code, and puts the rest of each contract among the statements.

use crate::exprs::substitute;
use crate::routine::{Builder, Routine, contains, visit_mut};
use stipula_ir::*;

/// Decides which checks get code.
pub struct Remaining<'a> {
    pub unit: &'a Unit,
    pub proof: &'a Proof,
    pub audit: bool,
}

impl Remaining<'_> {
    fn is_open(&self, function: FnId, check: CheckId) -> bool {
        self.audit || !self.proof.verdict(function, check).is_proven()
    }

    fn has_code(&self, condition: &Expr) -> bool {
        condition.as_bool() != Some(true) && self.unit.is_checkable(condition)
    }

    fn keeps(&self, function: FnId, check: &Check) -> bool {
        self.is_open(function, check.id) && self.has_code(&check.condition)
    }

    /// What an entry checks.
    pub fn requires(&self, id: FnId) -> Vec<Check> {
        self.unit.functions[id.0].requires.iter().filter(|check| self.keeps(id, check)).cloned().collect()
    }

    pub fn ensures(&self, id: FnId) -> Vec<Check> {
        self.unit.functions[id.0].ensures.iter().filter(|check| self.keeps(id, check)).cloned().collect()
    }

    /// Where one of a measure's two checks is proven, both get the id of the other.
    fn measure(&self, id: FnId, measure: Measure) -> Option<Measure> {
        let mut open = vec![measure.non_negative, measure.falls];
        open.retain(|check| self.is_open(id, *check));
        let (non_negative, falls) = (*open.first()?, *open.last()?);
        self.has_code(&measure.value).then_some(Measure { non_negative, falls, ..measure })
    }
}

/// Afterwards a loop has no invariants, but may still have its measure.
pub fn place(remaining: &Remaining, routine: &mut Routine) {
    let id = routine.source;
    let mut builder = Builder::new(remaining.unit, routine);
    builder.expand(&mut |builder, kind| match kind {
        StmtKind::Check(check) if !remaining.keeps(id, &check) => {}
        StmtKind::Loop(mut repeat) => {
            repeat.invariants.retain(|check| remaining.keeps(id, check));
            repeat.measure = repeat.measure.take().and_then(|measure| remaining.measure(id, measure));
            place_invariants(builder, repeat);
        }
        _ => builder.push(kind),
    });
    place_ensures(&mut builder, remaining.ensures(id));
}

pub fn check_all(builder: &mut Builder, checks: impl IntoIterator<Item = Check>) {
    for check in checks {
        let pos = builder.unit.functions[builder.routine.source.0].checks[check.id.0].pos;
        builder.out.push(Stmt { kind: StmtKind::Check(check), pos });
    }
}

fn place_invariants(builder: &mut Builder, mut repeat: Box<Loop>) {
    let invariants = std::mem::take(&mut repeat.invariants);
    match &mut repeat.head {
        LoopHead::While(before, _) => _ = before.splice(..0, builder.block(|builder| check_all(builder, invariants))),
        LoopHead::Range(range) => {
            let range = range.clone();
            place_in_range(builder, &mut repeat, &range, &invariants);
        }
    }
    builder.push(StmtKind::Loop(repeat));
}

/// The value that follows the last round may not fit the counter, so the invariants are not checked at the loop's head,
/// but before the loop and after each round.
fn place_in_range(builder: &mut Builder, repeat: &mut Loop, range: &Range, invariants: &[Check]) {
    let counter = builder.routine.var(range.var);
    let exact = |value: &Expr| Expr::new(ExprKind::Cast(Overflow::Never, value.clone()), Ty::Exact);
    if let Some(measure) = &mut repeat.measure {
        measure.value = substitute(&measure.value, range.next, &exact(&counter));
    }
    if invariants.is_empty() {
        return;
    }
    let check_at = |builder: &mut Builder, next: Expr| {
        let at = |check: &Check| Check { id: check.id, condition: substitute(&check.condition, range.next, &next) };
        check_all(builder, invariants.iter().map(at));
    };
    let first = match (range.reverse, range.inclusive) {
        (false, _) => exact(&range.low),
        (true, true) => exact(&range.high),
        (true, false) => range.high.exact(BinaryOp::Sub, &Expr::int(1, Ty::Exact)),
    };
    check_at(builder, first);
    let round = builder.routine.label();
    let mut body = std::mem::take(&mut repeat.body);
    visit_mut(&mut body, &mut |kind| {
        if matches!(kind, StmtKind::Continue(label) if *label == repeat.label) {
            *kind = StmtKind::Break(round);
        }
    });
    repeat.body = builder.block(|builder| {
        builder.push(StmtKind::Block(Some(round), body));
        check_at(builder, counter.exact(if range.reverse { BinaryOp::Sub } else { BinaryOp::Add }, &range.step));
    });
}

/// Leads every return to one place, so that the `ensures` stand in the C once.
fn place_ensures(builder: &mut Builder, ensures: Vec<Check>) {
    let is_return = |kind: &StmtKind| matches!(kind, StmtKind::Return(_));
    let first = builder.routine.body.chunks(1).position(|stmt| contains(stmt, &is_return));
    let Some(first) = first.filter(|_| !ensures.is_empty()) else { return };
    let var = builder.unit.functions[builder.routine.source.0].result;
    let (result, done) = (builder.routine.var(var), builder.routine.label());
    builder.routine.vars[var.0].temporary = true;
    builder.expand(&mut |builder, kind| match kind {
        StmtKind::Return(value) => {
            builder.assign(&result, value);
            builder.push(StmtKind::Break(done));
        }
        _ => builder.push(kind),
    });
    builder.out = std::mem::take(&mut builder.routine.body);
    let returning = builder.out.split_off(first);
    builder.declare(var, None);
    builder.push(StmtKind::Block(Some(done), returning));
    check_all(builder, ensures);
    builder.push(StmtKind::Return(result));
    builder.routine.body = std::mem::take(&mut builder.out);
}
