//! Brings a function's body into the back end: without the checks that need no code, and with the rest of its contract
//! among the statements.

use crate::code::*;
use crate::interval::Interval;
use stipula_ir as ir;

/// Decides which checks get code.
pub struct Remaining<'a> {
    pub unit: &'a Unit,
    pub proof: &'a Proof,
    pub audit: bool,
}

impl Remaining<'_> {
    fn is_open(&self, function: FnId, check: CheckId) -> bool {
        let info = &self.unit.functions[function.0].checks[check.0];
        let has_code = !self.unit.is_of_a_lemma(function, info) && !info.is_implied;
        has_code && (self.audit || !self.proof.verdict(function, check).is_proven())
    }

    fn has_code(&self, condition: &ir::Expr) -> bool {
        condition.as_bool() != Some(true) && self.unit.is_checkable(condition)
    }

    fn kept(&self, function: FnId, checks: &[ir::Check]) -> Vec<Check> {
        let kept = checks.iter().filter(|check| self.is_open(function, check.id) && self.has_code(&check.condition));
        kept.map(|check| Check { function, id: check.id, condition: import_expr(&check.condition) }).collect()
    }

    /// What an entry checks.
    pub fn requires(&self, id: FnId) -> Vec<Check> {
        self.kept(id, &self.unit.functions[id.0].requires)
    }

    pub fn ensures(&self, id: FnId) -> Vec<Check> {
        self.kept(id, &self.unit.functions[id.0].ensures)
    }

    /// Where one of a measure's two checks is proven, both get the id of the other.
    fn measure(&self, id: FnId, measure: &ir::Measure) -> Option<Measure> {
        let mut open = vec![measure.non_negative, measure.falls];
        open.retain(|check| self.is_open(id, *check));
        let (non_negative, falls) = (*open.first()?, *open.last()?);
        self.has_code(&measure.value).then(|| Measure { value: import_expr(&measure.value), non_negative, falls })
    }

    fn block(&self, builder: &mut Builder, block: &[ir::Stmt]) -> Block {
        let calls_a_stranger =
            |stmt: &&ir::Stmt| stmt.callee().is_some_and(|id| self.unit.functions[id.0].annotations.is_stranger);
        builder.block(|builder| {
            block.iter().take_while(|stmt| !calls_a_stranger(stmt)).for_each(|stmt| self.stmt(builder, stmt));
            let cut = block.iter().find(calls_a_stranger);
            builder.out.extend(cut.map(|call| Stmt { kind: StmtKind::Unreachable, pos: call.pos }));
        })
    }

    fn stmt(&self, builder: &mut Builder, stmt: &ir::Stmt) {
        let kind = match &stmt.kind {
            ir::StmtKind::Check(check) => match self.kept(builder.routine.source, std::slice::from_ref(check)).pop() {
                Some(check) => StmtKind::Check(check),
                None => return,
            },
            ir::StmtKind::If(test, then, otherwise) => {
                StmtKind::If(import_expr(test), self.block(builder, then), self.block(builder, otherwise))
            }
            ir::StmtKind::Block(label, inner) => StmtKind::Block(*label, self.block(builder, inner)),
            ir::StmtKind::Loop(repeat) => StmtKind::Loop(Box::new(self.repeat(builder, repeat, stmt.pos))),
            _ if stmt.callee().is_some_and(|id| self.unit.functions[id.0].annotations.is_lemma) => return,
            other => import_stmt(other),
        };
        builder.out.push(Stmt { kind, pos: stmt.pos });
    }

    fn repeat(&self, builder: &mut Builder, source: &ir::Loop, pos: Pos) -> Loop {
        let id = builder.routine.source;
        let invariants = self.kept(id, &source.invariants);
        let head = match &source.head {
            ir::LoopHead::While(before, condition) => {
                let checks = builder.block(|builder| check_all(builder, invariants.clone()));
                LoopHead::While([checks, self.block(builder, before)].concat(), import_expr(condition))
            }
            ir::LoopHead::Range(ir::Range { var, low, high, inclusive, reverse, step, .. }) => {
                let [low, high, step] = [low, high, step].map(import_expr);
                LoopHead::Range(Range { var: *var, low, high, inclusive: *inclusive, reverse: *reverse, step })
            }
        };
        let mut repeat = Loop {
            label: source.label,
            name: source.name.clone(),
            ends: self.proof.functions[id.0].ending_loops.contains(&source.label),
            measure: source.measure.as_ref().and_then(|measure| self.measure(id, measure)),
            pace: Pace::Free,
            unrolled: None,
            head: head.clone(),
            body: self.block(builder, &source.body),
        };
        if let (LoopHead::Range(range), ir::LoopHead::Range(ir::Range { next, .. })) = (&head, &source.head) {
            builder.pos = pos;
            place_in_range(builder, &mut repeat, range, *next, &invariants);
        }
        repeat
    }

    /// An audit doubts the proofs, so it takes no hint from them. An entry sees its parameters before their checks.
    fn note_ranges(&self, routine: &mut Routine) {
        for (var, (low, high)) in &self.proof.functions[routine.source.0].ranges {
            if !self.audit && !routine.params.contains(var) {
                routine.vars[var.0].range = Some(Interval { low: low.clone(), high: high.clone() });
            }
        }
    }
}

/// Gives a routine its function's body, if that is code, and its `ensures`.
pub fn place(remaining: &Remaining, routine: &mut Routine) {
    let id = routine.source;
    remaining.note_ranges(routine);
    let mut builder = Builder::new(remaining.unit, routine);
    if let Body::Code(block) = &remaining.unit.functions[id.0].body {
        builder.routine.body = remaining.block(&mut builder, block);
    }
    place_ensures(&mut builder, remaining.ensures(id));
}

pub fn check_all(builder: &mut Builder, checks: impl IntoIterator<Item = Check>) {
    for check in checks {
        let pos = builder.unit.functions[builder.routine.source.0].checks[check.id.0].pos;
        builder.out.push(Stmt { kind: StmtKind::Check(check), pos });
    }
}

/// The value that follows the last round may not fit the counter, so the invariants are not checked at the loop's head,
/// but before the loop and after each round.
fn place_in_range(builder: &mut Builder, repeat: &mut Loop, range: &Range, upcoming: VarId, invariants: &[Check]) {
    let counter = builder.routine.var(range.var);
    let exact = |value: &Expr| Expr::new(ExprKind::Cast(Overflow::Never, value.clone()), Ty::Exact);
    if let Some(measure) = &mut repeat.measure {
        measure.value = measure.value.substituted(upcoming, &exact(&counter));
    }
    if invariants.is_empty() {
        return;
    }
    let check_at = |builder: &mut Builder, next: Expr| {
        let at = |check: &Check| Check { condition: check.condition.substituted(upcoming, &next), ..*check };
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
