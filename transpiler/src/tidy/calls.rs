//! Calls as expressions, and where one may stand.

use super::simplify::is_selectable;
use super::usage::Usage;
use crate::abi::is_absent;
use crate::code::*;
use crate::exprs::{is_plain_enum, lends_access};

pub struct Calls {
    total: Vec<bool>,
}

impl Calls {
    pub fn of(program: &Program) -> Calls {
        let graph = program.call_graph();
        let mut total = vec![false; program.routines.len()];
        // Callees come first, and none in a cycle is ever found total.
        for &id in graph.components().iter().flatten() {
            total[id.0] = graph.callees(id).iter().all(|callee| total[callee.0])
                && is_quiet(program.unit, &program.routines[id.0]);
        }
        Calls { total }
    }

    /// Whether a routine always returns and changes nothing, so that a call to it is as any other expression.
    pub fn is_total(&self, routine: FnId) -> bool {
        self.total[routine.0]
    }

    pub fn has_effects(&self, expr: &Expr) -> bool {
        expr.any(&mut |node| matches!(node.kind, ExprKind::Call(callee, _) if !self.is_total(callee)))
    }

    /// Turns each call that C can write as an expression into a `Let`, which may then be inlined.
    pub fn nest(&self, unit: &Unit, routine: &mut Routine) {
        let mut body = std::mem::take(&mut routine.body);
        nest(unit, routine, &mut body);
        routine.body = body;
    }

    /// Whether `value`, which has effects and comes just before `stmt`, may stand for the one mention of `var` in it.
    pub fn may_enter(&self, unit: &Unit, usage: &Usage, var: VarId, value: &Expr, stmt: &Stmt) -> bool {
        let entry = Entry { unit, usage, var, writes: writes(unit, value) };
        match &stmt.kind {
            StmtKind::Assign(place, value) => entry.is_plain_address(place) && entry.is_first(value),
            StmtKind::Let(..) | StmtKind::Check(_) | StmtKind::If(..) | StmtKind::Return(_) | StmtKind::Call { .. } => {
                entry.is_first_among(&stmt.exprs())
            }
            _ => false,
        }
    }
}

/// Whether a routine, its callees aside, can neither trap, spin, allocate nor change its caller's values.
fn is_quiet(unit: &Unit, routine: &Routine) -> bool {
    let is_loud = |kind: &StmtKind| match kind {
        StmtKind::Check(_) | StmtKind::Cell(_) | StmtKind::Call { callee: Callee::Pointer(_), .. } => true,
        StmtKind::Memory(op) => !matches!(op, MemoryOp::Copy(..)),
        StmtKind::Loop(repeat) => matches!(repeat.head, LoopHead::While(..)),
        _ => false,
    };
    let is_lent = |param: &VarId| lends_access(unit, &routine.vars[param.0].ty);
    !(routine.body.is_empty() || routine.params.iter().any(is_lent) || contains(&routine.body, &is_loud))
}

fn nest(unit: &Unit, routine: &Routine, block: &mut Block) {
    let mut returned = None;
    for stmt in block.iter_mut().rev() {
        stmt.kind.blocks_mut().into_iter().for_each(|inner| nest(unit, routine, inner));
        if let StmtKind::Call { result: Some(result), callee: Callee::Direct(callee), args } = &stmt.kind {
            let ty = &routine.vars[result.0].ty;
            let is_returned =
                returned == Some(routine.var(*result)) && !is_absent(unit, ty) && !matches!(ty, Ty::Array(..));
            if (is_returned || is_selectable(unit, ty)) && !args.iter().any(|arg| needs_statements(unit, arg, args)) {
                let call = Expr::new(ExprKind::Call(*callee, args.clone()), ty.clone());
                stmt.kind = StmtKind::Let(*result, Some(call));
            }
        }
        returned = if let StmtKind::Return(value) = &stmt.kind { Some(value.clone()) } else { None };
    }
}

/// Of all calls, nests only those whose result is returned. The callee then builds that in place, where a copy would have
/// to wait for its narrow stores.
pub fn nest_returned(unit: &Unit, routine: &mut Routine) {
    let mut join = |block: &mut Block| {
        if let [.., call, Stmt { kind: StmtKind::Return(value), .. }] = &mut block[..]
            && let StmtKind::Call { result: result @ Some(_), callee: Callee::Direct(callee), args } = &call.kind
            && *result == value.as_var()
            && is_selectable(unit, &value.ty)
            && !args.is_empty()
            && !args.iter().any(|arg| needs_statements(unit, arg, args))
        {
            *value = value.with(ExprKind::Call(*callee, args.clone()));
            block.remove(block.len() - 2);
        }
    };
    join(&mut routine.body);
    visit_mut(&mut routine.body, &mut |kind| kind.blocks_mut().into_iter().for_each(&mut join));
}

/// Whether an argument is moved, or is an array that must be copied first.
fn needs_statements(unit: &Unit, arg: &Expr, all: &[Expr]) -> bool {
    unit.owns_heap(&arg.ty) || is_exposed_array(unit, arg, all)
}

/// Whether an argument is an array, which C passes by address, that the callee might change through another argument.
pub fn is_exposed_array(unit: &Unit, arg: &Expr, all: &[Expr]) -> bool {
    matches!(arg.ty, Ty::Array(..)) && arg.is_place() && all.iter().any(|other| lends_access(unit, &other.ty))
}

/// Whether an expression holds a call that can change its caller's values.
pub fn writes(unit: &Unit, expr: &Expr) -> bool {
    expr.any(&mut |node| match &node.kind {
        ExprKind::Call(_, args) => args.iter().any(|arg| lends_access(unit, &arg.ty)),
        _ => false,
    })
}

/// The question whether a call may take the place of `var`.
struct Entry<'a> {
    unit: &'a Unit,
    usage: &'a Usage,
    var: VarId,
    writes: bool,
}

impl Entry<'_> {
    /// Whether C evaluates `var` exactly once in `expr`, and nothing that matters before or beside it.
    fn is_first(&self, expr: &Expr) -> bool {
        match &expr.kind {
            _ if is_absent(self.unit, &expr.ty) => false,
            ExprKind::Var(var) => *var == self.var,
            ExprKind::And(first, _) | ExprKind::Or(first, _) | ExprKind::If(first, ..) => self.is_first(first),
            ExprKind::Compare(_, left, _) if !self.is_scalar(&left.ty) => false,
            ExprKind::Index(base, index) => {
                self.is_plain_address(base) && self.is_first(index) && self.is_scalar(&expr.ty)
            }
            ExprKind::Field { base, .. } => self.is_scalar(&expr.ty) && self.is_first(base),
            ExprKind::Record(..) | ExprKind::Call(..) if self.unit.owns_heap(&expr.ty) => false,
            ExprKind::Unary(..)
            | ExprKind::Binary(..)
            | ExprKind::Compare(..)
            | ExprKind::Cast(..)
            | ExprKind::Not(_) => self.is_first_among(&expr.operands()),
            ExprKind::IsVariant(..) | ExprKind::Record(..) | ExprKind::Call(..) => {
                self.is_first_among(&expr.operands())
            }
            _ => false,
        }
    }

    fn is_scalar(&self, ty: &Ty) -> bool {
        ty.is_integer() || matches!(ty, Ty::Bool | Ty::Float(_)) || is_plain_enum(self.unit, ty)
    }

    fn is_first_among(&self, operands: &[&Expr]) -> bool {
        let (holders, others): (Vec<&Expr>, Vec<&Expr>) =
            operands.iter().partition(|operand| operand.mentions(self.var));
        matches!(holders[..], [holder] if self.is_first(holder)) && others.into_iter().all(|other| self.is_plain(other))
    }

    /// Whether an expression is the same before and after the call. It has no premise either, since that may rest on
    /// the call's having returned.
    fn is_plain(&self, expr: &Expr) -> bool {
        match &expr.kind {
            _ if self.unit.owns_heap(&expr.ty) => false,
            ExprKind::Var(var) => !(self.writes && self.usage[*var].is_mutably_borrowed),
            ExprKind::Deref(reference) => !self.writes && self.is_plain(reference),
            ExprKind::Borrow(place) => self.is_plain_address(place),
            ExprKind::Len(place) if !matches!(place.ty, Ty::Vec(_)) => self.is_plain_address(place),
            ExprKind::Field { base, .. } => self.is_plain(base),
            ExprKind::Cast(_, value) | ExprKind::Not(value) => self.is_plain(value),
            _ => expr.operands().is_empty() && !matches!(expr.kind, ExprKind::Call(..)),
        }
    }

    fn is_plain_address(&self, place: &Expr) -> bool {
        match &place.kind {
            _ if self.unit.owns_heap(&place.ty) => false,
            ExprKind::Var(var) => *var != self.var,
            ExprKind::Const(_) => true,
            ExprKind::Deref(reference) => self.is_plain(reference),
            ExprKind::Field { base, .. } => self.is_plain_address(base),
            _ => false,
        }
    }
}
