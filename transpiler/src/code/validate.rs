//! Checks that a routine is well formed: each variable and label is declared once and used in its scope, values have the
//! types that are due, and each node belongs to the stage.

use super::*;
use std::collections::HashSet;

/// How far a routine has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// No clause's nodes are left, and every expression is pure.
    Prepared,
    /// It may also have the operations of a machine.
    Tuned,
    /// Calls may stand in expressions.
    Nested,
}

/// The first fault, if there is one.
pub fn validate(program: &Program, routine: &Routine, stage: Stage) -> Result<(), String> {
    let mut validator = Validator {
        program,
        routine,
        stage,
        declared: vec![false; routine.vars.len()],
        in_scope: vec![false; routine.vars.len()],
        labels: HashSet::new(),
        targets: Vec::new(),
    };
    routine.params.iter().try_for_each(|param| validator.declare(*param))?;
    validator.scope(&routine.body, &mut |_| Ok(()))
}

/// Panics at a fault, and names the pass that made it.
pub fn insist(program: &Program, routine: &Routine, stage: Stage, pass: &str) {
    if let Err(fault) = validate(program, routine, stage) {
        panic!("after `{pass}`, in `{}`: {fault}", program.unit.function_name(routine.source));
    }
}

type Checked = Result<(), String>;

struct Validator<'a> {
    program: &'a Program<'a>,
    routine: &'a Routine,
    stage: Stage,
    declared: Vec<bool>,
    in_scope: Vec<bool>,
    labels: HashSet<Label>,
    /// The open blocks and loops, and which are loops.
    targets: Vec<(Label, bool)>,
}

fn require(holds: bool, fault: &str, node: &dyn std::fmt::Debug) -> Checked {
    if holds { Ok(()) } else { Err(format!("{fault}: {node:?}")) }
}

impl Validator<'_> {
    fn declare(&mut self, var: VarId) -> Checked {
        self.in_scope[var.0] = true;
        require(!std::mem::replace(&mut self.declared[var.0], true), "declared twice", &self.routine.vars[var.0])
    }

    /// A block, and then what else sees its variables.
    fn scope(&mut self, block: &[Stmt], then: &mut dyn FnMut(&mut Self) -> Checked) -> Checked {
        block.iter().try_for_each(|stmt| self.stmt(&stmt.kind))?;
        then(self)?;
        block.iter().filter_map(|stmt| stmt.kind.declared()).for_each(|var| self.in_scope[var.0] = false);
        Ok(())
    }

    fn inside(&mut self, label: Label, is_loop: bool, f: &mut dyn FnMut(&mut Self) -> Checked) -> Checked {
        require(self.labels.insert(label), "label declared twice", &label)?;
        self.targets.push((label, is_loop));
        f(self)?;
        self.targets.pop();
        Ok(())
    }

    fn stmt(&mut self, kind: &StmtKind) -> Checked {
        require(self.is_well_formed(kind), "ill formed", kind)?;
        match kind {
            StmtKind::Loop(repeat) => return self.inside(repeat.label, true, &mut |this| this.repeat(repeat)),
            StmtKind::Block(Some(label), block) => {
                return self.inside(*label, false, &mut |this| this.scope(block, &mut |_| Ok(())));
            }
            StmtKind::Find(find) => {
                return self.expr(&find.limit).and(self.declare(find.count)).and(self.expr(&find.passes));
            }
            _ => {}
        }
        kind.exprs().into_iter().try_for_each(|expr| self.expr(expr))?;
        kind.blocks().into_iter().try_for_each(|block| self.scope(block, &mut |_| Ok(())))?;
        kind.declared().map_or(Ok(()), |var| self.declare(var))
    }

    fn repeat(&mut self, repeat: &Loop) -> Checked {
        match &repeat.head {
            LoopHead::While(before, condition) => {
                self.scope(before, &mut |this| this.expr(condition).and(this.scope(&repeat.body, &mut |_| Ok(()))))
            }
            LoopHead::Range(range) => {
                [&range.low, &range.high, &range.step].into_iter().try_for_each(|bound| self.expr(bound))?;
                self.declare(range.var)?;
                self.scope(&repeat.body, &mut |_| Ok(()))?;
                self.in_scope[range.var.0] = false;
                Ok(())
            }
        }
    }

    fn is_well_formed(&self, kind: &StmtKind) -> bool {
        let (vars, is_tuned) = (&self.routine.vars, self.stage != Stage::Prepared);
        match kind {
            StmtKind::Let(var, value) => value.iter().all(|value| value.ty == vars[var.0].ty),
            StmtKind::Assign(place, value) => {
                place.ty == value.ty && (place.is_place() || (is_tuned && place.whole().is_some_and(Expr::is_place)))
            }
            StmtKind::Check(Check { condition, .. }) | StmtKind::If(condition, ..) => condition.ty == Ty::Bool,
            StmtKind::Call { result, callee: Callee::Direct(callee), args } => {
                self.suits(*callee, args, result.map(|result| &vars[result.0].ty))
            }
            StmtKind::Memory(MemoryOp::Fill(..) | MemoryOp::Reverse(_) | MemoryOp::Clone(..)) => false,
            StmtKind::Memory(MemoryOp::Copy(to, from)) => to.ty.element() == from.ty.element(),
            StmtKind::Memory(MemoryOp::CopyAscending(to, from)) => is_tuned && to.ty == from.ty,
            StmtKind::Memory(MemoryOp::StoreWord(to, word)) => {
                is_tuned && matches!(to.ty, Ty::Array(_, len) if word.ty == Ty::Int(IntTy::new(false, 8 * len as u32)))
            }
            StmtKind::Find(find) => is_tuned && find.limit.ty == vars[find.count.0].ty && find.passes.ty == Ty::Bool,
            StmtKind::Loop(repeat) => {
                repeat.measure.is_none()
                    && match &repeat.head {
                        LoopHead::While(_, condition) => condition.ty == Ty::Bool,
                        LoopHead::Range(range) => [&range.low.ty, &range.high.ty] == [&vars[range.var.0].ty; 2],
                    }
            }
            StmtKind::Break(label) => self.targets.iter().any(|(open, _)| open == label),
            StmtKind::Continue(label) => self.targets.contains(&(*label, true)),
            StmtKind::Return(value) => value.ty == self.routine.result,
            _ => true,
        }
    }

    fn suits(&self, callee: FnId, args: &[Expr], result: Option<&Ty>) -> bool {
        let callee = &self.program.routines[callee.0];
        args.iter().map(|arg| &arg.ty).eq(callee.params.iter().map(|param| &callee.vars[param.0].ty))
            && result.is_none_or(|result| *result == callee.result)
    }

    fn expr(&self, expr: &Expr) -> Checked {
        expr.operands().into_iter().try_for_each(|operand| self.expr(operand))?;
        require(self.is_sound(expr), "out of place, or ill typed", expr)
    }

    fn is_sound(&self, expr: &Expr) -> bool {
        use {BinaryOp::*, ExprKind::*};
        let (unit, ty, is_tuned) = (self.program.unit, &expr.ty, self.stage != Stage::Prepared);
        let size = Ty::Int(unit.usize());
        match &expr.kind {
            Var(var) => self.in_scope[var.0] && self.routine.vars[var.0].ty == *ty,
            Deref(reference) => reference.ty.pointee() == Some(ty),
            // What is no place is lent as a constant copy, where a store would be lost.
            Borrow(place) if matches!(ty, Ty::Ref(Mutability::Mutable, _)) && place.ty.int().is_some() => {
                place.is_place() && ty.pointee() == Some(&place.ty)
            }
            Borrow(place) => ty.pointee() == Some(&place.ty),
            Field { base, variant, field } => unit.fields(&base.ty, *variant).get(*field) == Some(&ty),
            Index(base, index) => base.ty.element() == Some(ty) && index.ty == size,
            Window { base, start, len } => base.ty.element() == ty.element() && start.ty == size && len.ty == size,
            Len(base) => base.ty.element().is_some() && *ty == size,
            Capacity(base) => is_tuned && matches!(base.ty, Ty::Vec(_)) && *ty == size,
            Record(variant, fields) => fields.iter().map(|field| &field.ty).eq(unit.fields(ty, *variant)),
            Binary(Shl | Shr | Pow | RotateLeft | RotateRight, _, a, _) => a.ty == *ty || *ty == Ty::Exact,
            Binary(_, _, a, b) => (a.ty == *ty && b.ty == *ty) || *ty == Ty::Exact,
            Compare(_, a, b) => *ty == Ty::Bool && (a.ty == b.ty || a.ty.element().is_some()),
            Not(_) | And(..) | Or(..) => expr.operands().into_iter().chain([expr]).all(|part| part.ty == Ty::Bool),
            Select(..) | Helper(..) | Blank if !is_tuned => false,
            If(test, a, b) | Select(test, a, b) => test.ty == Ty::Bool && a.ty == *ty && b.ty == *ty,
            Call(callee, args) => self.stage == Stage::Nested && self.suits(*callee, args, Some(ty)),
            Guard(..) | Let(..) | Old(_) | SpecCall(..) | Quantifier(_) => false,
            _ => true,
        }
    }
}
