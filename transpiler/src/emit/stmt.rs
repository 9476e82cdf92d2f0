//! Statements and variables.

use super::types::size_type;
use super::{Slot, Writer};
use crate::abi::{is_absent, is_slice_reference};
use crate::c::{self, Declaration};
use crate::code::*;
use crate::exprs::opposite;

impl Writer<'_, '_> {
    /// A scope: its statements, then the freeing of what it still owns.
    pub(super) fn scope(&mut self, inside: impl FnOnce(&mut Self)) -> c::Block {
        self.capture(|writer| {
            writer.owned.push(Vec::new());
            inside(writer);
            if !writer.has_jumped() {
                writer.free_scopes(writer.owned.len() - 1, &[]);
            }
            writer.owned.pop();
        })
    }

    pub(super) fn has_jumped(&self) -> bool {
        self.out.last().is_some_and(c::Stmt::is_jump)
    }

    pub(super) fn stmts(&mut self, mut block: &[Stmt]) {
        while let Some(stmt) = block.first().filter(|_| !self.has_jumped()) {
            let directive = self.line_directive(stmt.pos);
            let start = self.out.len();
            let count = self.switch(block).unwrap_or_else(|| {
                self.stmt(&stmt.kind);
                1
            });
            if self.out.len() > start {
                self.out.splice(start..start, directive);
            }
            block = &block[count..];
        }
    }

    pub(super) fn line_directive(&self, pos: Pos) -> Option<c::Stmt> {
        (self.file.options.line_directives && pos.line > 0)
            .then(|| c::Stmt::Line(pos.line, self.file.file_name(pos).into()))
    }

    fn stmt(&mut self, kind: &StmtKind) {
        match kind {
            StmtKind::Let(var, Some(items)) if self.routine.vars[var.0].is_static => self.table(*var, items),
            StmtKind::Let(var, value) => self.bind(*var, value.as_ref().map(|it| self.with_own_numbers(it)).as_ref()),
            StmtKind::Find(find) => self.find(find),
            StmtKind::Comment(text) => self.out.push(c::Stmt::Comment(text)),
            StmtKind::Assign(place, value) => self.assign(place, &self.with_own_numbers(value)),
            StmtKind::Check(check) => self.check(check),
            StmtKind::Call { result, callee, args } => self.call(*result, callee, args),
            StmtKind::Memory(op) => self.memory(op),
            StmtKind::Cell(access) => self.cell(access),
            StmtKind::If(condition, then, otherwise) => {
                let condition = self.weighed(condition, then);
                let [then, otherwise] = [then, otherwise].map(|block| self.scope(|writer| writer.stmts(block)));
                self.out.push(c::Stmt::If(condition, then, otherwise));
            }
            StmtKind::Loop(repeat) => self.repeat(repeat),
            StmtKind::Block(label, block) => self.labelled(*label, block),
            StmtKind::Break(label) => self.jump(*label, false),
            StmtKind::Continue(label) => self.jump(*label, true),
            StmtKind::Return(value) => self.leave(&self.with_own_numbers(value)),
            StmtKind::Unreachable => self.run(c::Expr::call(c::UNREACHABLE, [])),
        }
    }

    fn check(&mut self, check: &Check) {
        let message = self.file.trap_message(check.function, check.id);
        let trap = c::Stmt::Expr(match self.file.options.first_site {
            Some(first) => {
                let next = first + self.file.sites.len();
                let site = self.file.sites.entry(message.clone()).or_insert(next);
                c::Expr::call(c::TRAP_AT, [c::Expr::atom(format!("{site}u"))])
            }
            None => c::Expr::call(c::TRAP, [c::Expr::atom(c::string(message.as_bytes()))]),
        });
        self.file.traps.push((message, self.unit.functions[check.function.0].checks[check.id.0].pos));
        let stmt = match check.condition.as_bool() {
            Some(false) => trap,
            _ => c::Stmt::If(self.expr(&opposite(&check.condition)), vec![trap], Vec::new()),
        };
        self.out.push(stmt);
    }

    /// Makes the C variables for a variable.
    pub(super) fn allot(&mut self, var: VarId, name: &str, is_pair: bool) -> Slot {
        let from_source = self.routine.vars.get(var.0).is_some_and(|var| !var.temporary);
        let local = self.local(name, from_source);
        let slot =
            if is_pair { Slot::Pair(local, self.local(&format!("{name}_len"), false)) } else { Slot::Plain(local) };
        self.slots[var.0] = Some(slot);
        slot
    }

    pub(super) fn bind(&mut self, var: VarId, value: Option<&Expr>) {
        let place = self.routine.var(var);
        let is_pair = is_slice_reference(&place.ty) && !self.usage[var].is_borrowed;
        let name = &self.routine.vars[var.0].name;
        match value {
            _ if is_absent(self.unit, &place.ty) => {}
            _ if is_pair && !value.is_some_and(|value| matches!(value.kind, ExprKind::Call(..))) => {
                self.declare_pair(var, name, value);
            }
            Some(value) => {
                self.declare_copy(var, name, value, !self.usage[var].changes);
                self.forget_moved(&place, value);
            }
            None => self.declare(var, name, &place.ty, None, false),
        }
    }

    fn declare_pair(&mut self, var: VarId, name: &str, value: Option<&Expr>) {
        let (pointer, len) = (value.map(|value| self.slice_pointer(value)), value.map(|value| self.slice_len(value)));
        let Slot::Pair(first, second) = self.allot(var, name, true) else { unreachable!("a pair was asked for") };
        // To leave out the only use of a constant or a function would draw a warning for that instead.
        let is_global =
            &mut |node: &Expr| matches!(node.kind, ExprKind::Const(_) | ExprKind::Bytes(_) | ExprKind::Call(..));
        let is_local = self.usage[var].assignments == 0 && value.is_some_and(|value| !value.any(is_global));
        self.locals[first.0].optional = is_local;
        self.locals[second.0].optional = is_local;
        let pointer_type = self.file.slice_pointer(&self.routine.vars[var.0].ty);
        let len_type = if self.usage[var].changes { size_type() } else { size_type().constant() };
        for (local, ty, value) in [(first, pointer_type, pointer), (second, len_type, len)] {
            self.out.push(c::Stmt::Declare(Declaration { local, ty, value, cleanup: None }));
        }
    }

    /// Declares a variable that holds a shallow copy of a value. C copies no array by itself.
    fn declare_copy(&mut self, var: VarId, name: &str, value: &Expr, is_constant: bool) {
        match self.initializer(value) {
            source if matches!(value.ty, Ty::Array(..)) && !matches!(source, c::Expr::Braces(_)) => {
                self.declare(var, name, &value.ty, None, false);
                self.store(&Expr::new(ExprKind::Var(var), value.ty.clone()), value);
            }
            initial => self.declare(var, name, &value.ty, Some(initial), is_constant),
        }
    }

    pub(super) fn declare(&mut self, var: VarId, name: &str, ty: &Ty, mut value: Option<c::Expr>, is_constant: bool) {
        let (Slot::Plain(local) | Slot::Pair(local, _)) = self.allot(var, name, false);
        let place = Expr::new(ExprKind::Var(var), ty.clone());
        let cleanup = self.is_owner(&place).then(|| self.file.dropper(ty));
        if cleanup.is_some() {
            value = value.or_else(|| Some(self.file.zero(ty)));
            self.owned.last_mut().into_iter().for_each(|scope| scope.push(place.clone()));
        }
        let ty = match self.file.ty(ty) {
            c::Type::Pointer(_) => self.file.ty(ty),
            _ if is_constant && cleanup.is_none() => self.file.read_only(ty),
            ty => ty,
        };
        self.out.push(c::Stmt::Declare(Declaration { local, ty, value, cleanup }));
    }

    /// A variable of the writer's own, which owns nothing.
    pub(super) fn hold(&mut self, name: &str, ty: &Ty, value: Option<c::Expr>, is_constant: bool) -> Expr {
        let var = VarId(self.slots.len());
        self.slots.push(None);
        self.declare(var, name, ty, value, is_constant);
        Expr::new(ExprKind::Var(var), ty.clone())
    }

    /// A variable of the writer's own that holds a shallow copy of a value, as it is now.
    pub(super) fn spill(&mut self, name: &str, value: &Expr) -> Expr {
        if is_absent(self.unit, &value.ty) {
            return value.clone();
        }
        let var = VarId(self.slots.len());
        self.slots.push(None);
        self.declare_copy(var, name, value, true);
        Expr::new(ExprKind::Var(var), value.ty.clone())
    }

    pub(super) fn assign(&mut self, place: &Expr, value: &Expr) {
        if is_absent(self.unit, &place.ty) {
            return;
        }
        if !self.is_owner(place) {
            return self.store(place, value);
        }
        let place = &self.pinned(place);
        // Freeing the place must leave the value as it is.
        let is_apart = match value.kind {
            ExprKind::Var(var) => place.root() != Some(var) && !self.usage[var].is_borrowed,
            _ => value.operands().is_empty(),
        };
        let value = if is_apart { value.clone() } else { self.moved(value, "replacement") };
        self.free(place);
        self.store(place, &value);
        self.forget(&self.moved_places(&value));
    }

    /// Overwrites a place, with no regard to ownership.
    pub(super) fn store(&mut self, place: &Expr, value: &Expr) {
        let is_in_parts = place.as_var().is_none() && self.has_parts(value);
        if is_in_parts { self.store_in_parts(place, value) } else { self.store_whole(place, value) }
    }

    pub(super) fn store_whole(&mut self, place: &Expr, value: &Expr) {
        if let Ty::Array(..) = place.ty {
            let args = [self.data(place), self.data(value), self.byte_count(place)];
            return self.run(c::Expr::call("stp_copy", args));
        }
        if is_slice_reference(&place.ty) && self.is_pair(place) {
            return self.store_pair(place, value);
        }
        let (target, source) = (self.place(place), self.expr(value));
        // Compilers do not warn of a narrow compound assignment whose operand is as narrow.
        let is_simple =
            matches!(&value.kind, ExprKind::Binary(.., right) if right.is_place() || right.as_int().is_some());
        match source {
            c::Expr::Cast(_, operation) if is_simple && updates(&target, &operation) => self.update(target, *operation),
            source => self.update(target, source),
        }
    }

    fn update(&mut self, target: c::Expr, source: c::Expr) {
        self.run(compound(target, source));
    }

    /// Both halves are computed from the old ones.
    fn store_pair(&mut self, place: &Expr, value: &Expr) {
        let (pointer, len) = (self.slice_pointer(place), self.slice_len(place));
        let new_len = self.slice_len(value);
        if new_len.any(&|node| *node == pointer) {
            let value = self.spill("slice", value);
            return self.store_pair(place, &value);
        }
        for (target, source) in [(pointer, self.slice_pointer(value)), (len, new_len)] {
            if target != source {
                self.update(target, source);
            }
        }
    }

    fn leave(&mut self, value: &Expr) {
        let moved = self.moved_places(value);
        let has_drops = self.owned.iter().any(|scope| !scope.is_empty());
        let is_apart = moved.is_empty() && (!has_drops || (value.operands().is_empty() && !self.is_owner(value)));
        let returned = match self.output {
            Some(output) => {
                let args = [c::Expr::Local(output), self.data(value), self.byte_count(value)];
                self.run(c::Expr::call("stp_copy", args));
                None
            }
            None if is_absent(self.unit, &value.ty) => None,
            None => Some(if is_apart { value.clone() } else { self.spill("result", value) }),
        };
        self.forget(&moved);
        self.free_scopes(0, &moved);
        let returned = returned.map(|value| self.expr(&value));
        self.out.push(c::Stmt::Return(returned));
    }
}

fn compound_operator(operator: &str) -> Option<&'static str> {
    let all = ["+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>="];
    all.into_iter().find(|compound| compound.strip_suffix('=') == Some(operator))
}

fn updates(target: &c::Expr, source: &c::Expr) -> bool {
    matches!(source, c::Expr::Binary(operator, left, _) if **left == *target && compound_operator(operator).is_some())
}

/// An assignment in its shortest form.
pub fn compound(target: c::Expr, source: c::Expr) -> c::Expr {
    match source {
        c::Expr::Binary(operator, left, right)
            if *left == target
                && let Some(compound) = compound_operator(operator) =>
        {
            match (operator, &*right) {
                ("+", c::Expr::Constant(written, 1)) if matches!(**written, c::Expr::Atom(ref one) if one == "1" || one == "1u") => {
                    target.postfix("++")
                }
                ("-", c::Expr::Constant(written, 1)) if matches!(**written, c::Expr::Atom(ref one) if one == "1" || one == "1u") => {
                    target.postfix("--")
                }
                _ => target.binary(compound, *right),
            }
        }
        source => target.binary("=", source),
    }
}
