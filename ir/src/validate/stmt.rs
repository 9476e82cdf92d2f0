//! The rules of statements: scopes, labels, and the types of what is stored and passed.

use super::expr::all_suit;
use super::{Context, State, Validator};
use crate::*;

impl Validator<'_> {
    pub(super) fn block(&mut self, block: &Block) {
        self.scoped(State::Ended, |this| block.iter().for_each(|stmt| this.stmt(stmt)));
    }

    fn stmt(&mut self, stmt: &Stmt) {
        self.pos = stmt.pos;
        match &stmt.kind {
            StmtKind::Let(var, value) => {
                let ty = &self.function.vars[var.0].ty;
                value.iter().for_each(|value| self.typed(value, ty));
                self.declare(*var);
            }
            StmtKind::Assign(place, value) => {
                self.target(place);
                self.typed(value, &place.ty);
            }
            StmtKind::Check(check) => self.check(check, None, Context::Clause),
            StmtKind::Call { result, callee, args } => self.call(*result, callee, args),
            StmtKind::Memory(op) => self.memory(op),
            StmtKind::Cell(access) => self.cell_access(access),
            StmtKind::If(test, then, otherwise) => {
                self.typed(test, &Ty::Bool);
                self.block(then);
                self.block(otherwise);
            }
            StmtKind::Loop(repeat) => self.labelled(repeat.label, true, |this| this.repeat(repeat)),
            StmtKind::Block(Some(label), block) => self.labelled(*label, false, |this| this.block(block)),
            StmtKind::Block(None, block) => self.block(block),
            StmtKind::Break(label) => {
                self.require(self.labels.iter().any(|(around, _)| around == label), "`break` is outside its label");
            }
            StmtKind::Continue(label) => {
                self.require(self.labels.contains(&(*label, true)), "`continue` is outside its loop");
            }
            StmtKind::Return(value) => self.typed(value, self.function.return_type()),
            StmtKind::Unreachable => {}
        }
    }

    fn target(&mut self, place: &Expr) {
        self.expr(place);
        if !is_writable(place) {
            self.blame(place, "cannot be written");
        }
    }

    fn labelled(&mut self, label: Label, is_loop: bool, work: impl FnOnce(&mut Self)) {
        let is_new = self.used_labels.insert(label);
        self.require(is_new, "a label is used twice");
        self.labels.push((label, is_loop));
        self.scoped(State::Ended, work);
        self.labels.pop();
    }

    fn call(&mut self, result: Option<VarId>, callee: &Callee, args: &[Expr]) {
        let signature = match callee {
            Callee::Direct(id) => {
                let callee = &self.unit.functions[id.0];
                self.require(!matches!(callee.body, Body::Spec { .. }), "code calls a spec function");
                callee.pointer_type()
            }
            Callee::Pointer(pointer, check) => {
                self.expr(pointer);
                self.place_check(*check, Some(CheckKind::CallSite));
                pointer.ty.clone()
            }
        };
        let Ty::FnPtr(params, returned) = signature else { return self.fault("what is called is no function") };
        args.iter().for_each(|arg| self.expr(arg));
        self.require(all_suit(args, params.iter()), "the arguments of a call are not of its parameters' types");
        let held = result.map_or_else(Ty::unit, |var| self.function.vars[var.0].ty.clone());
        self.require(held == *returned, "the result of a call is not of its variable's type");
        result.into_iter().for_each(|var| self.declare(var));
    }

    fn memory(&mut self, op: &MemoryOp) {
        let (targets, operands) = (op.targets(), op.operands());
        targets.iter().for_each(|target| self.target(target));
        operands[targets.len()..].iter().for_each(|operand| self.expr(operand));
        let (element, size) = (operands[0].ty.element(), Ty::Int(self.unit.usize()));
        let is_vec = matches!(operands[0].ty, Ty::Vec(_));
        let typed = match op {
            MemoryOp::Swap(a, b) => a.ty == b.ty,
            MemoryOp::Fill(_, value) => element == Some(&value.ty),
            MemoryOp::Copy(_, source) => element.is_some() && element == source.ty.element(),
            MemoryOp::Reverse(_) => element.is_some(),
            MemoryOp::Clone(var, place) => {
                self.declare(*var);
                place.is_place() && place.ty == self.function.vars[var.0].ty
            }
            MemoryOp::Reserve(_, count) | MemoryOp::Truncate(_, count) => is_vec && count.ty == size,
            MemoryOp::Push(_, value) => is_vec && element == Some(&value.ty),
            MemoryOp::PushRepeated(_, value, count) => is_vec && element == Some(&value.ty) && count.ty == size,
            MemoryOp::Extend(_, source) => is_vec && element == source.ty.element(),
        };
        self.require(typed, "the operands of a memory operation are ill typed");
    }

    fn cell_access(&mut self, access: &CellAccess) {
        let CellAccess { result, cell, op, kind } = access;
        if let CellOp::BorrowMut = op {
            self.target(cell)
        } else {
            self.expr(cell)
        }
        let (Ty::Cell(content), true) = (&cell.ty, cell.is_place()) else { return self.blame(cell, "is no cell") };
        let content = Ty::clone(content);
        access.operands()[1..].iter().for_each(|value| self.typed(value, &content));
        let is_word = match op {
            CellOp::Update(Update::Add | Update::Sub | Update::Min | Update::Max, _) => content.int().is_some(),
            _ => matches!(content, Ty::Int(_) | Ty::Bool),
        };
        let needs_word = matches!(op, CellOp::Update(..) | CellOp::CompareExchange { .. });
        self.require(
            is_word || !needs_word && !matches!(kind, AccessKind::Atomic(_)),
            "a cell's content suits no such access",
        );
        let given = match op {
            CellOp::Store(_) => None,
            CellOp::Load | CellOp::Swap(_) | CellOp::Update(..) => Some(content),
            CellOp::CompareExchange { .. } => Some(Ty::Tuple([content, Ty::Bool].into())),
            CellOp::BorrowMut => Some(content.borrowed(Mutability::Mutable)),
        };
        let held = result.map(|var| self.function.vars[var.0].ty.clone());
        self.require(held == given, "what a cell gives is not of its variable's type");
        result.iter().for_each(|var| self.declare(*var));
    }

    fn repeat(&mut self, repeat: &Loop) {
        let vars = &self.function.vars;
        match &repeat.head {
            LoopHead::While(before, test) => {
                self.loop_clauses(repeat);
                before.iter().for_each(|stmt| self.stmt(stmt));
                self.typed(test, &Ty::Bool);
            }
            LoopHead::Range(range) => {
                [&range.low, &range.high].into_iter().for_each(|bound| self.typed(bound, &vars[range.var.0].ty));
                self.typed(&range.step, &Ty::Int(self.unit.usize()));
                self.require(vars[range.next.0].ty == Ty::Exact, "a loop's `next` is no `int`");
                self.scoped(State::Ended, |this| {
                    this.declare(range.next);
                    this.loop_clauses(repeat);
                });
                self.declare(range.var);
            }
        }
        self.block(&repeat.body);
    }

    fn loop_clauses(&mut self, repeat: &Loop) {
        repeat.invariants.iter().for_each(|check| self.check(check, Some(CheckKind::Invariant), Context::Clause));
        if let Some(measure) = &repeat.measure {
            self.place_check(measure.non_negative, Some(CheckKind::Decreases));
            self.place_check(measure.falls, Some(CheckKind::Decreases));
            self.context = Context::Clause;
            self.typed(&measure.value, &Ty::Exact);
            self.context = Context::Code;
        }
    }
}

fn is_writable(place: &Expr) -> bool {
    match &place.kind {
        ExprKind::Var(_) => true,
        ExprKind::Deref(reference) => matches!(reference.ty, Ty::Ref(Mutability::Mutable, _)),
        ExprKind::Field { base, .. } | ExprKind::Index(base, _) | ExprKind::Window { base, .. } => is_writable(base),
        _ => false,
    }
}

/// Whether control may reach the end of a block, by its shape alone.
pub(super) fn can_finish(block: &Block) -> bool {
    block.iter().all(|stmt| match &stmt.kind {
        StmtKind::Return(_) | StmtKind::Break(_) | StmtKind::Continue(_) | StmtKind::Unreachable => false,
        StmtKind::If(_, then, otherwise) => can_finish(then) || can_finish(otherwise),
        StmtKind::Block(label, block) => can_finish(block) || label.is_some_and(|label| breaks(stmt, label)),
        StmtKind::Loop(repeat) => {
            let endless = matches!(&repeat.head, LoopHead::While(_, test) if test.as_bool() == Some(true));
            !endless || breaks(stmt, repeat.label)
        }
        _ => true,
    })
}

fn breaks(stmt: &Stmt, label: Label) -> bool {
    let mut found = false;
    stmt.visit(&mut |inner| found |= matches!(inner.kind, StmtKind::Break(left) if left == label));
    found
}
