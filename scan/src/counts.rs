//! Finds the 64-bit integers that only count: each starts small, and grows by at most 256, or by a length, at a time.
//! No machine lives to see one overflow by small steps, so such a check is an assumption and not a risk.
//!
//! It looks at every value that a variable or a private field is ever given, in any order. This is trusted.

use rustc_hash::FxHashMap;
use std::collections::BTreeSet;
use stipula_ir::*;

pub const ASSUMPTION: &str = "no count of steps, or sum of lengths, reaches 2^63";

const MAX_STEP: u32 = 256;
const MAX_START_BITS: u32 = 32;

/// What is known of the magnitude of an integer, or of each in a sequence.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Size {
    /// At most `MAX_STEP`, or the length of something in memory.
    #[default]
    Step,
    Count,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Holder {
    Var(FnId, VarId),
    /// By the index of its struct in `Privacy::structs`, and its own.
    Field(usize, usize),
}

struct Sizes<'u> {
    unit: &'u Unit,
    known: FxHashMap<Holder, Size>,
    has_grown: bool,
}

/// `roots` may get any arguments, as may the entries.
pub fn mark_remote(unit: &mut Unit, roots: &BTreeSet<FnId>) {
    let (sizes, mut remote) = (Sizes::of(unit, roots), Vec::new());
    for id in unit.function_ids() {
        unit.functions[id.0].visit(&mut |stmt| {
            if let StmtKind::Check(check) = &stmt.kind
                && let ExprKind::Fits(value, IntTy { bits: 64.., .. }) = &check.condition.kind
                && let ExprKind::Binary(BinaryOp::Add, ..) = value.kind
                && unit.functions[id.0].checks[check.id.0].kind == CheckKind::Overflow
                && sizes.size(id, value) <= Size::Count
            {
                remote.push((id, check.id));
            }
        });
    }
    remote.into_iter().for_each(|(id, check)| unit.functions[id.0].checks[check.0].is_remote = true);
}

fn size_of_number(value: &BigInt) -> Size {
    match value.magnitude() {
        own if *own <= MAX_STEP.into() => Size::Step,
        own if own.bits() <= MAX_START_BITS.into() => Size::Count,
        _ => Size::Any,
    }
}

fn size_of_value(value: &Value) -> Size {
    match value {
        Value::Int(number) => size_of_number(number),
        Value::Seq(parts) => parts.iter().map(size_of_value).max().unwrap_or_default(),
        _ => Size::Any,
    }
}

fn size_of_type(ty: &Ty) -> Size {
    match ty {
        Ty::Bool | Ty::Int(IntTy { bits: 8, .. }) => Size::Step,
        Ty::Int(int) if int.bits <= MAX_START_BITS => Size::Count,
        _ => Size::Any,
    }
}

fn is_unsigned(ty: &Ty) -> bool {
    ty.int().is_some_and(|int| !int.signed)
}

impl<'u> Sizes<'u> {
    fn of(unit: &'u Unit, roots: &BTreeSet<FnId>) -> Sizes<'u> {
        let mut sizes = Sizes { unit, known: FxHashMap::default(), has_grown: true };
        let entries = unit.function_ids().filter(|id| unit.functions[id.0].access != Access::Internal);
        for id in entries.chain(roots | &unit.privacy.called_unseen) {
            unit.functions[id.0].params.iter().for_each(|var| sizes.raise(Some(Holder::Var(id, *var)), Size::Any));
        }
        unit.consts.iter().for_each(|constant| sizes.add_constant(&constant.value, &constant.ty));
        while std::mem::take(&mut sizes.has_grown) {
            for id in unit.function_ids() {
                unit.functions[id.0].visit(&mut |stmt| sizes.add_statement(id, stmt));
                unit.functions[id.0].visit_exprs(&mut |expr| sizes.add_expression(id, expr));
            }
        }
        sizes
    }

    fn raise(&mut self, holder: Option<Holder>, size: Size) {
        if let Some(known) = holder.map(|own| self.known.entry(own).or_default()).filter(|known| **known < size) {
            (*known, self.has_grown) = (size, true);
        }
    }

    fn field(&self, ty: &Ty, nth: usize) -> Option<Holder> {
        let (index, own) = self.unit.private_struct(ty)?;
        own.is_sealed.get(nth)?.then_some(Holder::Field(index, nth))
    }

    /// An element counts as its sequence.
    fn holder(&self, id: FnId, place: &Expr) -> Option<Holder> {
        match &place.kind {
            ExprKind::Var(var) => Some(Holder::Var(id, *var)),
            ExprKind::Field { base, field, .. } => self.field(&base.ty, *field),
            ExprKind::Index(base, _) | ExprKind::Window { base, .. } => self.holder(id, base),
            _ => None,
        }
    }

    fn add_constant(&mut self, value: &Value, ty: &Ty) {
        for (nth, part) in value.parts().iter().enumerate() {
            let inner = match value {
                Value::Record(variant, _) => self.unit.fields(ty, *variant).get(nth).copied(),
                _ => ty.pointee().or(ty.element()),
            };
            if let Some(field) = self.field(ty, nth) {
                self.raise(Some(field), size_of_value(part));
            }
            inner.filter(|own| !own.is_scalar()).into_iter().for_each(|own| self.add_constant(part, own));
        }
    }

    fn add_expression(&mut self, id: FnId, expr: &Expr) {
        match (&expr.kind, &expr.ty) {
            (ExprKind::Borrow(place), Ty::Ref(Mutability::Mutable, _)) => self.raise(self.holder(id, place), Size::Any),
            (ExprKind::Record(_, fields), ty) => {
                (0..).zip(fields).for_each(|(nth, value)| self.raise(self.field(ty, nth), self.size(id, value)))
            }
            (ExprKind::Let(var, ..), _) => self.raise(Some(Holder::Var(id, *var)), Size::Any),
            _ => {}
        }
    }

    fn add_statement(&mut self, id: FnId, stmt: &Stmt) {
        let var = |var: &VarId| Some(Holder::Var(id, *var));
        match &stmt.kind {
            StmtKind::Let(own, Some(value)) | StmtKind::Memory(MemoryOp::Clone(own, value)) => {
                self.raise(var(own), self.size(id, value))
            }
            StmtKind::Return(value) => self.raise(var(&self.unit.functions[id.0].result), self.size(id, value)),
            StmtKind::Assign(place, value)
            | StmtKind::Memory(
                MemoryOp::Fill(place, value) | MemoryOp::Push(place, value) | MemoryOp::PushRepeated(place, value, _),
            ) => self.raise(self.holder(id, place), self.size(id, value)),
            StmtKind::Memory(MemoryOp::Reserve(..) | MemoryOp::Truncate(..) | MemoryOp::Reverse(_)) => {}
            StmtKind::Memory(op) => op.targets().iter().for_each(|own| self.raise(self.holder(id, own), Size::Any)),
            StmtKind::Cell(access) => self.raise(access.result.as_ref().and_then(var), Size::Any),
            StmtKind::Call { result, callee, args } => {
                let size =
                    if let Callee::Direct(callee) = callee { self.add_call(id, *callee, args) } else { Size::Any };
                self.raise(result.as_ref().and_then(var), size);
            }
            StmtKind::Loop(repeat) if let LoopHead::Range(range) = &repeat.head => {
                let size = self.size(id, &range.low).max(self.size(id, &range.high));
                [&range.var, &range.next].into_iter().for_each(|own| self.raise(var(own), size));
            }
            _ => {}
        }
    }

    /// Gives the size of its result.
    fn add_call(&mut self, id: FnId, callee: FnId, args: &[Expr]) -> Size {
        let function = &self.unit.functions[callee.0];
        for (param, arg) in function.params.iter().zip(args) {
            self.raise(Some(Holder::Var(callee, *param)), self.size(id, arg));
        }
        if matches!(function.body, Body::Code(_)) { self.held(Holder::Var(callee, function.result)) } else { Size::Any }
    }

    fn held(&self, holder: Holder) -> Size {
        self.known.get(&holder).copied().unwrap_or_default()
    }

    fn size(&self, id: FnId, expr: &Expr) -> Size {
        let size = |own: &Expr| self.size(id, own);
        let found = match &expr.kind {
            _ if let Some(holder) = self.holder(id, expr) => self.held(holder),
            ExprKind::Int(value, _) => size_of_number(value),
            ExprKind::Const(own) if !self.unit.consts[own.0].is_unknown => {
                size_of_value(&self.unit.consts[own.0].value)
            }
            ExprKind::Len(own) if own.ty.element().is_some_and(|element| self.takes_room(element)) => Size::Step,
            ExprKind::Array(parts) => parts.iter().map(size).max().unwrap_or_default(),
            ExprKind::Repeat(each) => size(each),
            ExprKind::If(_, then, otherwise) => size(then).max(size(otherwise)),
            ExprKind::Unary(UnaryOp::CountOnes | UnaryOp::LeadingZeros | UnaryOp::TrailingZeros, _) => Size::Step,
            ExprKind::Cast(Overflow::Never, own) => size(own),
            ExprKind::Cast(_, own) if is_unsigned(&own.ty) && size_of_type(&expr.ty) == Size::Any => size(own),
            ExprKind::Binary(op, Overflow::Never, left, right) => match (op, size(left), size(right)) {
                (BinaryOp::Sub | BinaryOp::Div | BinaryOp::Rem | BinaryOp::Shr, own, _) if is_unsigned(&expr.ty) => own,
                (BinaryOp::Min | BinaryOp::BitAnd, own, other) if is_unsigned(&expr.ty) => own.min(other),
                (BinaryOp::Add | BinaryOp::Sub, Size::Step, own) | (BinaryOp::Add | BinaryOp::Sub, own, Size::Step) => {
                    own.max(Size::Count)
                }
                _ => Size::Any,
            },
            _ => Size::Any,
        };
        found.min(size_of_type(&expr.ty))
    }

    fn takes_room(&self, element: &Ty) -> bool {
        self.unit.max_len(element) < self.unit.usize().max_value()
    }
}
