//! Statements, loops and calls.

use super::datum::Datum;
use super::integer::Int;
use super::{Frame, Halt, MAX_ELEMENTS, Machine, Run};
use crate::*;
use std::rc::Rc;

/// How a function is entered.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Way {
    /// The caller has checked the `requires`.
    Direct,
    Pointer,
    /// Here a `requires` that cannot be checked ends the run: the arguments may not be legal ones.
    Outermost,
}

/// Where execution goes after a statement.
#[derive(Clone, Copy)]
enum Flow {
    Next,
    Break(Label),
    Continue(Label),
    /// The result is in its variable.
    Return,
}

type Work<'a, 'u> = &'a dyn Fn(&mut Machine<'u>, &'u Function) -> Run<Datum<'u>>;

impl<'u> Machine<'u> {
    /// Does `work` with the function's variables in place.
    pub(super) fn in_frame(&mut self, id: FnId, args: Vec<Datum<'u>>, work: Work<'_, 'u>) -> Run<Datum<'u>> {
        let function = self.unit.functions.get(id.0).filter(|f| f.params.len() == args.len()).ok_or(Halt::Stuck)?;
        let base = self.slots.len();
        self.budget.spend(1 + function.vars.len() as u64 / 8)?;
        if base + function.vars.len() > MAX_ELEMENTS {
            return Err(Halt::Spent);
        }
        self.slots.resize(base + function.vars.len(), Datum::Unset);
        let caller = std::mem::replace(&mut self.frame, Frame { function: Some(id), base, old: Vec::new() });
        function.params.iter().zip(args).for_each(|(param, arg)| self.set(*param, arg));
        let outcome = work(self, function);
        if outcome.is_err() {
            self.unwound.push(id);
        }
        self.frame = caller;
        self.slots.truncate(base);
        outcome
    }

    pub(super) fn call(&mut self, id: FnId, args: Vec<Datum<'u>>, way: Way) -> Run<Datum<'u>> {
        self.in_frame(id, args, &|machine, function| {
            for clause in function.kept.given.iter().filter(|_| way == Way::Outermost) {
                machine.truth(&clause.condition)?.then_some(()).ok_or(Halt::Stuck)?;
            }
            machine.save_old(id, function)?;
            for check in function.requires.iter().filter(|_| way != Way::Direct) {
                let holds = machine.truth(&check.condition);
                if way == Way::Outermost && matches!(holds, Err(Halt::Unbounded)) {
                    return Err(Halt::Stuck);
                }
                machine.settle(check.id, holds)?;
            }
            let Body::Code(body) = &function.body else {
                return machine.answers.and_then(|answers| answers.get(&id)).map(Datum::constant).ok_or(Halt::Stuck);
            };
            let Flow::Return = machine.block(body)? else { return Err(Halt::Stuck) };
            function.ensures.iter().try_for_each(|check| machine.check(check))?;
            let result = machine.slot(machine.frame.base + function.result.0)?;
            // The code of a constant may return a borrow of its own variable.
            if function.annotations.compile_time { machine.freeze(result, function.return_type()) } else { Ok(result) }
        })
    }

    /// Saving every parameter would make each call that writes to an array copy it.
    fn save_old(&mut self, id: FnId, function: &'u Function) -> Run<()> {
        let params = Rc::clone(self.old_params.entry(id).or_insert_with(|| old_params(function)));
        for param in params.iter() {
            let saved = self.freeze(self.slot(self.frame.base + param.0)?, &function.vars[param.0].ty)?;
            self.frame.old.push((*param, saved));
        }
        Ok(())
    }

    fn check(&mut self, check: &'u Check) -> Run<()> {
        let holds = self.truth(&check.condition);
        self.settle(check.id, holds)
    }

    fn settle(&self, check: CheckId, holds: Run<bool>) -> Run<()> {
        match (holds, self.frame.function) {
            (Ok(true) | Err(Halt::Unbounded), _) => Ok(()),
            (Ok(false) | Err(Halt::Undefined), Some(function)) => Err(Halt::Trap(function, check)),
            (Ok(false), None) => Err(Halt::Stuck),
            (Err(halt), _) => Err(halt),
        }
    }

    fn block(&mut self, block: &'u [Stmt]) -> Run<Flow> {
        self.descend()?;
        let mut outcome = Ok(Flow::Next);
        let mut rest = block;
        while let ([stmt, later @ ..], Ok(Flow::Next)) = (rest, outcome) {
            outcome = self.stmt(stmt);
            rest = later;
        }
        self.depth_left += 1;
        outcome
    }

    fn stmt(&mut self, stmt: &'u Stmt) -> Run<Flow> {
        match &stmt.kind {
            StmtKind::Let(var, value) => {
                let datum = if let Some(value) = value { self.eval(value)? } else { Datum::Unset };
                self.set(*var, datum);
            }
            StmtKind::Assign(place, value) => self.assign(place, value)?,
            StmtKind::Check(check) => self.check(check)?,
            StmtKind::Call { result, callee, args } => self.call_stmt(*result, callee, args)?,
            StmtKind::Memory(op) => self.memory_op(op)?,
            StmtKind::Cell(access) => self.cell_access(access)?,
            StmtKind::If(test, then, otherwise) => {
                let chosen = if self.truth(test)? { then } else { otherwise };
                return self.block(chosen);
            }
            StmtKind::Loop(repeat) => return self.run_loop(repeat),
            StmtKind::Block(label, block) => return self.block(block).map(|flow| flow.after(*label)),
            StmtKind::Break(label) => return Ok(Flow::Break(*label)),
            StmtKind::Continue(label) => return Ok(Flow::Continue(*label)),
            StmtKind::Return(value) => {
                let (datum, function) = (self.eval(value)?, self.frame.function.ok_or(Halt::Stuck)?);
                self.set(self.unit.functions[function.0].result, datum);
                return Ok(Flow::Return);
            }
            StmtKind::Unreachable => return Err(Halt::Stuck),
        }
        Ok(Flow::Next)
    }

    fn call_stmt(&mut self, result: Option<VarId>, callee: &'u Callee, args: &'u [Expr]) -> Run<()> {
        let (target, way) = match callee {
            Callee::Direct(target) => (*target, Way::Direct),
            Callee::Pointer(pointer, _) => match self.eval(pointer)? {
                Datum::Fn(target) => (target, Way::Pointer),
                _ => return Err(Halt::Stuck),
            },
        };
        let args = self.list(args)?;
        let returned = self.call(target, args, way)?;
        if let Some(var) = result {
            self.set(var, returned);
        }
        Ok(())
    }

    fn run_loop(&mut self, repeat: &'u Loop) -> Run<Flow> {
        let mut last_measure = None;
        let mut counter = match &repeat.head {
            LoopHead::Range(range) => Some(self.counter(range)?),
            LoopHead::While(..) => None,
        };
        loop {
            match self.round(repeat, counter.as_mut(), &mut last_measure)? {
                Flow::Next => {}
                Flow::Continue(label) if label.0 == repeat.label.0 => {}
                flow => return Ok(flow.after(Some(repeat.label))),
            }
        }
    }

    /// The invariants, the test, the measure and the body. A test that fails breaks the loop.
    fn round(&mut self, repeat: &'u Loop, counter: Option<&mut Counter>, measure: &mut Option<Int>) -> Run<Flow> {
        if let (LoopHead::Range(range), Some(counter)) = (&repeat.head, &counter) {
            self.set(range.next, Datum::Int(counter.next.clone()));
        }
        for invariant in &repeat.invariants {
            self.check(invariant)?;
        }
        let runs = match (&repeat.head, counter) {
            (LoopHead::While(before, test), _) => match self.block(before)? {
                Flow::Next => self.truth(test)?,
                flow => return Ok(flow),
            },
            (LoopHead::Range(range), counter) => self.count(range, counter.ok_or(Halt::Stuck)?)?,
        };
        if !runs {
            return Ok(Flow::Break(repeat.label));
        }
        if let Some(decreases) = &repeat.measure {
            self.check_measure(decreases, measure)?;
        }
        self.block(&repeat.body)
    }

    fn counter(&mut self, range: &'u Range) -> Run<Counter> {
        let (low, mut high, step) = (self.int(&range.low)?, self.int(&range.high)?, self.int(&range.step)?);
        if !range.inclusive {
            high = high.exact(BinaryOp::Sub, &Int::ONE, &mut self.budget)?;
        }
        let (next, last) = if range.reverse { (high, low) } else { (low, high) };
        Ok(Counter { next, last, step })
    }

    /// Whether a round runs. If so, the loop's variable gets its value.
    fn count(&mut self, range: &Range, counter: &mut Counter) -> Run<bool> {
        let order = counter.next.order(&counter.last);
        let (runs, op) = if range.reverse { (order.is_ge(), BinaryOp::Sub) } else { (order.is_le(), BinaryOp::Add) };
        if runs {
            let following = counter.next.exact(op, &counter.step, &mut self.budget)?;
            self.set(range.var, Datum::Int(std::mem::replace(&mut counter.next, following)));
        }
        Ok(runs)
    }

    fn check_measure(&mut self, measure: &'u Measure, last: &mut Option<Int>) -> Run<()> {
        let value = self.int(&measure.value);
        self.settle(measure.non_negative, value.clone().map(|value| !value.is_negative()))?;
        if let (Ok(value), Some(last)) = (&value, &last) {
            self.settle(measure.falls, Ok(value.order(last).is_lt()))?;
        }
        *last = value.ok();
        Ok(())
    }
}

struct Counter {
    next: Int,
    /// The farthest value that is still in the range.
    last: Int,
    step: Int,
}

impl Flow {
    /// Where execution goes after a loop or block with this label.
    fn after(self, label: Option<Label>) -> Flow {
        if matches!(self, Flow::Break(left) if Some(left) == label) { Flow::Next } else { self }
    }
}

fn old_params(function: &Function) -> Rc<[VarId]> {
    let mut named = std::collections::BTreeSet::new();
    function.visit_exprs(&mut |expr| {
        if let ExprKind::Old(param) = expr.kind {
            named.insert(param);
        }
    });
    named.into_iter().collect()
}
