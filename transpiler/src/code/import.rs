//! Copies the shared IR's nodes.

use super::*;
use stipula_ir as ir;

pub fn import_expr(expr: &ir::Expr) -> Expr {
    use {ExprKind::*, ir::ExprKind as From};
    let of = import_expr;
    let all = |list: &[ir::Expr]| -> Vec<Expr> { list.iter().map(of).collect() };
    let kind = match &expr.kind {
        From::Bool(value) => Bool(*value),
        From::Int(value, radix) => Int(value.clone(), *radix),
        From::Float(bits) => Float(*bits),
        From::Bytes(bytes) => Bytes(bytes.clone()),
        From::Var(var) => Var(*var),
        From::Const(id) => Const(*id),
        From::FnPtr(id) => FnPtr(*id),
        From::Deref(a) => Deref(of(a)),
        From::Borrow(a) => Borrow(of(a)),
        From::Field { base, variant, field } => Field { base: of(base), variant: *variant, field: *field },
        From::Index(a, b) => Index(of(a), of(b)),
        From::Window { base, start, len } => Window { base: of(base), start: of(start), len: of(len) },
        From::Len(a) => Len(of(a)),
        From::IsVariant(a, variant) => IsVariant(of(a), *variant),
        From::Record(variant, fields) => Record(*variant, all(fields)),
        From::Array(items) => Array(all(items)),
        From::Repeat(a) => Repeat(of(a)),
        From::Unary(op, a) => Unary(*op, of(a)),
        From::Binary(op, overflow, a, b) => Binary(*op, *overflow, of(a), of(b)),
        From::Compare(op, a, b) => Compare(*op, of(a), of(b)),
        From::Fits(a, int) => Fits(of(a), *int),
        From::Cast(overflow, a) => Cast(*overflow, of(a)),
        From::Not(a) => Not(of(a)),
        From::And(a, b) => And(of(a), of(b)),
        From::Or(a, b) => Or(of(a), of(b)),
        From::If(a, b, c) => If(of(a), of(b), of(c)),
        From::Guard(a, b) => Guard(of(a), of(b)),
        From::Let(var, a, b) => Let(*var, of(a), of(b)),
        From::Old(var) => Old(*var),
        From::SpecCall(id, args) => SpecCall(*id, all(args)),
        From::Permutation(a, b) => Permutation(of(a), of(b)),
        From::Quantifier(ir::Quantifier { all, binders, body }) => {
            Quantifier(super::Quantifier { all: *all, binders: binders.iter().map(binder).collect(), body: of(body) })
        }
        From::Defined(_) => unreachable!("the termination of a spec function has no code"),
    };
    Expr::new(kind, expr.ty.clone())
}

fn binder(binder: &ir::Binder) -> Binder {
    let bound = |bound: &Option<ir::Expr>| import_expr(bound.as_ref().expect("a clause with code has its bounds"));
    Binder { var: binder.var, low: bound(&binder.low), high: bound(&binder.high) }
}

/// A statement that is no check, and has no block inside it.
pub fn import_stmt(kind: &ir::StmtKind) -> StmtKind {
    use {StmtKind::*, ir::StmtKind as From};
    match kind {
        From::Let(var, value) => Let(*var, value.as_ref().map(import_expr)),
        From::Assign(place, value) => Assign(import_expr(place), import_expr(value)),
        From::Call { result, callee, args } => {
            let callee = match callee {
                ir::Callee::Direct(id) => Callee::Direct(*id),
                ir::Callee::Pointer(target, _) => Callee::Pointer(import_expr(target)),
            };
            Call { result: *result, callee, args: args.iter().map(import_expr).collect() }
        }
        From::Memory(op) => Memory(memory(op)),
        From::Cell(access) => cell(access),
        From::Break(label) => Break(*label),
        From::Continue(label) => Continue(*label),
        From::Return(value) => Return(import_expr(value)),
        From::Unreachable => Unreachable,
        From::Check(_) | From::If(..) | From::Loop(_) | From::Block(..) => unreachable!("these depend on verdicts"),
    }
}

fn cell(access: &ir::CellAccess) -> StmtKind {
    let (cell, result) = (import_expr(&access.cell), access.result);
    let op = match access.op {
        ir::CellOp::Load => CellOp::Load,
        ir::CellOp::Store(_) => CellOp::Store,
        ir::CellOp::Swap(_) => CellOp::Swap,
        ir::CellOp::Update(update, _) => CellOp::Update(update),
        ir::CellOp::CompareExchange { is_weak, on_failure, .. } => CellOp::CompareExchange { is_weak, on_failure },
        ir::CellOp::BorrowMut => {
            let (Ty::Cell(content), Some(result)) = (&cell.ty, result) else { unreachable!("the access is valid") };
            let content = Expr::new(ExprKind::Field { base: cell.clone(), variant: 0, field: 0 }, Ty::clone(content));
            return StmtKind::Let(result, Some(content.borrow(Mutability::Mutable)));
        }
    };
    let operands = access.operands()[1..].iter().map(|operand| import_expr(operand)).collect();
    StmtKind::Cell(Box::new(CellAccess { result, cell, op, operands, kind: access.kind }))
}

fn memory(op: &ir::MemoryOp) -> MemoryOp {
    use {MemoryOp::*, ir::MemoryOp as From};
    let of = import_expr;
    match op {
        From::Swap(a, b) => Swap(of(a), of(b)),
        From::Fill(a, b) => Fill(of(a), of(b)),
        From::Copy(a, b) => Copy(of(a), of(b)),
        From::Reverse(a) => Reverse(of(a)),
        From::Clone(var, a) => Clone(*var, of(a)),
        From::Reserve(a, b) => Reserve(of(a), of(b)),
        From::Push(a, b) => Push(of(a), of(b)),
        From::PushRepeated(a, b, c) => PushRepeated(of(a), of(b), of(c)),
        From::Extend(a, b) => Extend(of(a), of(b)),
        From::Truncate(a, b) => Truncate(of(a), of(b)),
    }
}
