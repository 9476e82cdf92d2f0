//! Statements and joins. Both arms of a branch are run once, and their states merge again.

use super::value::Val;
use super::{Assignment, Cell, Cells, Executor, Jump, State};
use crate::logic::Term;

use stipula_ir::{Block, Expr, ExprKind, Stmt, StmtKind, VarId};

impl<'a> Executor<'a> {
    /// Runs statements in a scope of their own.
    pub(super) fn block(&mut self, block: &'a Block) {
        let outer = self.declared.len();
        self.statements(block);
        self.end_scope(outer);
    }

    pub(super) fn statements(&mut self, block: &'a Block) {
        for stmt in block {
            if self.state.is_dead { self.pass_over(stmt) } else { self.statement(stmt) }
        }
    }

    pub(super) fn end_scope(&mut self, outer: usize) {
        for cell in self.declared.split_off(outer) {
            self.state.cells.remove(cell);
        }
    }

    fn statement(&mut self, stmt: &'a Stmt) {
        self.pos = stmt.pos;
        match &stmt.kind {
            StmtKind::Let(var, Some(value)) => {
                self.assume_size_if_generic(&value.ty);
                let value = self.eval(value);
                self.declare(*var, value);
            }
            StmtKind::Let(var, None) => {
                let shape = self.shape(&self.function().vars[var.0].ty);
                let value = self.placeholder(&shape);
                self.bind(*var, value);
            }
            StmtKind::Assign(place, value) => self.assign(place, value),
            StmtKind::Check(check) => self.check(check, false),
            StmtKind::Call { result, callee, args } => self.call(stmt, *result, callee, args),
            StmtKind::Memory(op) => {
                self.may_overflow_capacity(op);
                self.memory(op);
            }
            StmtKind::Cell(access) => self.cell_access(access, stmt.pos),
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.term(condition);
                self.branch(condition, |this| this.block(then), |this| this.block(otherwise));
            }
            StmtKind::Loop(repeat) => self.repeat(stmt, repeat),
            StmtKind::Block(label, block) => {
                let first = self.jumps.len();
                self.block(block);
                if let Some(label) = label {
                    self.land(Jump::Break(*label), first);
                }
            }
            StmtKind::Break(label) => self.jump(Jump::Break(*label)),
            StmtKind::Continue(label) => self.jump(Jump::Continue(*label)),
            StmtKind::Return(value) => self.leave(value),
            StmtKind::Unreachable => self.state.is_dead = true,
        }
        if matches!(stmt.kind, StmtKind::Assign(..) | StmtKind::Call { .. } | StmtKind::Memory(_)) {
            self.may_panic_unseen(Some(stmt));
        }
    }

    pub(super) fn declare(&mut self, var: VarId, value: Val) {
        self.note(var, &value);
        self.bind(var, value);
    }

    pub(super) fn bind(&mut self, var: VarId, value: Val) {
        let cell = self.cell(var);
        self.declared.push(cell);
        self.state.cells.insert(cell, value);
    }

    fn note(&mut self, var: VarId, value: &Val) {
        if let (Val::Int(value), 1) = (value, self.frames.len()) {
            self.run.assignments.push(Assignment { var, path: self.state.path, value: *value });
        }
    }

    fn assign(&mut self, place: &Expr, value: &Expr) {
        let (value, target) = (self.eval(value), self.locate(place));
        if let ExprKind::Var(var) = place.kind {
            self.note(var, &value);
        }
        self.write(&target, &place.ty, &value);
    }

    fn leave(&mut self, value: &Expr) {
        let (function, value) = (self.function(), self.eval(value));
        self.state.cells.insert(self.cell(function.result), value);
        self.leave_gate();
        if function.ensures.iter().any(|check| self.owes((self.frame().function, check.id))) {
            function.ensures.iter().for_each(|check| self.check(check, false));
        }
        self.jump(Jump::Return);
    }

    pub(super) fn assume(&mut self, fact: Term) {
        match self.terms.as_bool(fact) {
            Some(holds) => self.state.is_dead |= !holds,
            None => self.state.path = self.run.paths.assume(self.state.path, fact),
        }
    }

    /// Goes on where a condition holds, and gives the state in which it does not.
    pub(super) fn fork(&mut self, condition: Term) -> State {
        match self.terms.as_bool(condition) {
            Some(true) => State::dead(),
            Some(false) => self.take_state(),
            None => {
                let (mut other, unmet) = (self.state.clone(), self.terms.not(condition));
                other.path = self.run.paths.decide(other.path, unmet);
                self.state.path = self.run.paths.decide(self.state.path, condition);
                other
            }
        }
    }

    /// Either arm may be run in a dead state.
    pub(super) fn branch(&mut self, condition: Term, then: impl FnOnce(&mut Self), otherwise: impl FnOnce(&mut Self)) {
        let other = self.fork(condition);
        then(self);
        let first = std::mem::replace(&mut self.state, other);
        otherwise(self);
        self.merge(first);
    }

    pub(super) fn jump(&mut self, jump: Jump) {
        let state = self.take_state();
        self.jumps.push((jump, state));
    }

    /// Merges the states that have jumped here, of those from index `first` on, into the present one.
    pub(super) fn land(&mut self, jump: Jump, first: usize) {
        let arrived: Vec<_> = self.jumps.extract_if(first.., |(target, _)| *target == jump).collect();
        // The latest parted from the present path last, so this order joins the two arms of one branch at each step.
        for (_, state) in arrived.into_iter().rev() {
            self.merge(state);
        }
    }

    fn take_state(&mut self) -> State {
        std::mem::replace(&mut self.state, State::dead())
    }

    fn merge(&mut self, other: State) {
        if self.state.is_dead {
            self.state = other;
        } else if !other.is_dead {
            let (path, took_other) = self.run.paths.join(&mut self.terms, other.path, self.state.path);
            let present = std::mem::take(&mut self.state.cells);
            let contents = self.choose_contents(took_other, &other.contents, &self.state.contents.clone());
            let cells = self.choose_cells(took_other, other.cells, present);
            self.state = State { cells, contents, path, is_dead: false };
        }
    }

    /// A variable that only one side has is out of scope, but a borrow may still point to a cell without a name.
    pub(super) fn choose_cells(&mut self, condition: Term, mut first: Cells, second: Cells) -> Cells {
        for cell in first.differences(&second) {
            match (first.remove(cell), second.get(cell)) {
                (Some(a), Some(b)) => first.insert(cell, self.choose(condition, &a, b)),
                (a, b) if cell >= Cell::FIRST_NAMELESS => {
                    first.insert(cell, a.or(b.cloned()).expect("one side has it"))
                }
                _ => {}
            }
        }
        first
    }
}
