//! What constants alone decide in a function: which checks must fail, and where a pointer leads.
//!
//! A variable counts as a constant when it is given one as it is declared, and never changes. Code is dead when a
//! constant test leads past it, or when tier 1 finds that it cannot be reached, which proves every check in it. The
//! solver has no say, so one source gets the same errors with it and without.

use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::*;

/// A constant's expression is copied into each use, so a chain of `let`s could double its size at every step.
const MAX_NODES: usize = 256;

#[derive(Default)]
pub struct Constants {
    /// The calls' `requires`, indexes and divisors that are false in code that is not dead.
    pub false_checks: BTreeSet<CheckId>,
    /// For a call through a constant pointer, by the id of its obligation.
    pub targets: BTreeMap<CheckId, FnId>,
}

impl Constants {
    pub fn of(unit: &Unit, proof: &Proof, id: FnId) -> Constants {
        let (function, verdicts) = (&unit.functions[id.0], &proof.functions[id.0].verdicts);
        let mut folder =
            Folder { unit, id, verdicts, changed: BTreeSet::new(), values: BTreeMap::new(), found: Self::default() };
        let mut has_work = false;
        function.visit(&mut |stmt| {
            has_work |= match &stmt.kind {
                StmtKind::Check(check) => folder.may_be_false(check),
                kind => matches!(kind, StmtKind::Call { callee: Callee::Pointer(..), .. }),
            }
        });
        if let (true, Body::Code(block)) = (has_work, &function.body) {
            folder.changed = function.changed_variables();
            folder.block(block);
        }
        folder.found
    }
}

struct Folder<'a> {
    unit: &'a Unit,
    id: FnId,
    verdicts: &'a [Verdict],
    changed: BTreeSet<VarId>,
    values: BTreeMap<VarId, Expr>,
    found: Constants,
}

impl Folder<'_> {
    fn may_be_false(&self, check: &Check) -> bool {
        let info = &self.unit.functions[self.id.0].checks[check.id.0];
        (info.is_indexing || matches!(info.kind, CheckKind::CallSite | CheckKind::Division))
            && self.verdicts[check.id.0] != Verdict::Proven(Tier::Syntactic)
    }

    fn substitute(&self, expr: &Expr) -> Expr {
        match &expr.kind {
            ExprKind::Var(var) => self.values.get(var).unwrap_or(expr).clone(),
            ExprKind::Len(base) if let Ty::Array(_, len) = base.ty => Expr::int(len, expr.ty.clone()),
            _ => expr.map(&mut |operand| self.substitute(operand)),
        }
    }

    fn value(&self, expr: &Expr) -> Option<Value> {
        eval::constant_in(self.unit, self.id, &self.substitute(expr))
    }

    fn is(&self, expr: &Expr, wanted: bool) -> bool {
        self.value(expr) == Some(Value::Bool(wanted))
    }

    fn bind(&mut self, var: VarId, value: &Expr) {
        let declared = &self.unit.functions[self.id.0].vars[var.0];
        let is_scalar = declared.ty.is_integer() || matches!(declared.ty, Ty::Bool | Ty::Float(_) | Ty::FnPtr(..));
        if self.changed.contains(&var)
            || self.unit.holds_mutable_borrow(&declared.ty)
            || !(is_scalar || declared.temporary)
        {
            return;
        }
        let (value, mut nodes) = (self.substitute(value), 0);
        let is_open = value.any(&mut |node| {
            nodes += 1;
            nodes > MAX_NODES || matches!(node.kind, ExprKind::Var(_))
        });
        if !is_open {
            self.values.insert(var, value);
        }
    }

    /// Whether execution may go on after the block.
    fn block(&mut self, block: &Block) -> bool {
        block.iter().all(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> bool {
        match &stmt.kind {
            StmtKind::Let(var, Some(value)) => self.bind(*var, value),
            StmtKind::Check(check) if self.may_be_false(check) && self.is(&check.condition, false) => {
                self.found.false_checks.insert(check.id);
            }
            StmtKind::Call { callee: Callee::Pointer(pointer, check), .. } => {
                if let Some(Value::Fn(target)) = self.value(pointer) {
                    self.found.targets.insert(*check, target);
                }
            }
            StmtKind::If(test, then, otherwise) => {
                return match self.value(test) {
                    Some(Value::Bool(taken)) => self.block(if taken { then } else { otherwise }),
                    _ => self.block(then) | self.block(otherwise),
                };
            }
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Block(label, block) => return self.block(block) || label.is_some(),
            StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Return(_) | StmtKind::Unreachable => return false,
            _ => {}
        }
        true
    }

    fn repeat(&mut self, repeat: &Loop) {
        let may_run = match &repeat.head {
            LoopHead::While(before, test) => self.block(before) && !self.is(test, false),
            LoopHead::Range(range) => {
                let op = if range.inclusive { CompareOp::Le } else { CompareOp::Lt };
                !self.is(&range.low.compare(op, &range.high), false)
            }
        };
        if may_run {
            self.block(&repeat.body);
        }
    }
}
