//! Places, their addresses, and the pointer and length of a sequence.
//!
//! A place of array type is written as anything that C converts to a pointer to its first element.

use super::{Slot, Writer};
use crate::abi::is_absent;
use crate::c;
use crate::code::*;
use crate::exprs::{element_type, len};
use num_traits::Zero;

impl Writer<'_, '_> {
    fn slot(&self, var: VarId) -> Slot {
        self.slots[var.0].expect("a variable is declared before it is used")
    }

    pub(super) fn place(&mut self, place: &Expr) -> c::Expr {
        match &place.kind {
            ExprKind::Var(var) => match self.slot(*var) {
                Slot::Plain(local) | Slot::Pair(local, _) => c::Expr::Local(local),
            },
            ExprKind::Const(id) => self.file.constant(*id),
            ExprKind::Deref(reference) if matches!(place.ty, Ty::Array(..)) => self.expr(reference),
            ExprKind::Deref(reference) => self.expr(reference).prefix("*"),
            ExprKind::Field { base, variant, field } => {
                self.file.field_path(&base.ty, *variant, *field).into_iter().fold(self.expr(base), c::Expr::member)
            }
            ExprKind::Index(base, index) => self.data(base).index(self.amount(index)),
            ExprKind::Window { .. } => self.data(place),
            ExprKind::Len(vec) => self.len(vec),
            other => unreachable!("no {other:?} is left of type {:?}", place.ty),
        }
    }

    /// A pointer to the first element of a sequence.
    pub(super) fn data(&mut self, sequence: &Expr) -> c::Expr {
        match (&sequence.kind, &sequence.ty) {
            (_, ty) if is_absent(self.unit, element_type(ty)) => c::Expr::atom("STP_NOWHERE"),
            (ExprKind::Window { base, start, .. }, _) if start.as_int().is_some_and(Zero::is_zero) => self.data(base),
            (ExprKind::Window { base, start, .. }, _) if self.file.options.misra => {
                self.data(base).index(self.amount(start)).prefix("&")
            }
            (ExprKind::Window { base, start, .. }, _) => self.data(base).binary("+", self.amount(start)),
            (_, ty @ Ty::Array(_, 0)) => c::Expr::atom("STP_NOWHERE").cast(self.file.pointer(ty, Mutability::Mutable)),
            (_, Ty::Array(..)) => self.expr(sequence),
            (_, Ty::Vec(_)) => {
                let vec = self.expr(sequence);
                self.file.elements(&sequence.ty, vec)
            }
            (ExprKind::Deref(reference), _) => self.slice_pointer(reference),
            (other, _) => unreachable!("{other:?} is no slice"),
        }
    }

    /// The length of a slice or `Vec`, as a `size_t`.
    pub(super) fn len(&mut self, sequence: &Expr) -> c::Expr {
        match (&sequence.kind, &sequence.ty) {
            (_, Ty::Vec(_)) => self.expr(sequence).member("len"),
            (ExprKind::Window { len, .. }, _) => self.expr(len).cast(super::types::size_type()),
            (ExprKind::Deref(reference), _) if self.is_written(reference) => {
                self.slice_len(reference).cast(super::types::size_type())
            }
            (ExprKind::Deref(reference), _) => self.slice_len(reference),
            (other, _) => unreachable!("{other:?} is no slice"),
        }
    }

    /// Whether a slice reference is made on the spot.
    fn is_written(&self, reference: &Expr) -> bool {
        matches!(reference.kind, ExprKind::Borrow(_) | ExprKind::Bytes(_) | ExprKind::Blank)
    }

    /// Whether C has a slice reference as a pointer and a length, and not in a struct.
    pub(super) fn is_pair(&self, reference: &Expr) -> bool {
        self.is_written(reference)
            || matches!(reference.kind, ExprKind::Var(var) if matches!(self.slot(var), Slot::Pair(..)))
    }

    pub(super) fn slice_pointer(&mut self, reference: &Expr) -> c::Expr {
        match (&reference.kind, &reference.ty) {
            (ExprKind::Borrow(slice), Ty::Ref(mutability, _)) => self.address(slice, *mutability),
            (ExprKind::Bytes(bytes), _) => self.file.bytes(bytes),
            (ExprKind::Blank, _) => c::Expr::atom("NULL"),
            _ if self.is_pair(reference) => self.place(reference),
            _ => self.operand(reference).member("ptr"),
        }
    }

    pub(super) fn slice_len(&mut self, reference: &Expr) -> c::Expr {
        match &reference.kind {
            ExprKind::Borrow(slice) => match &slice.kind {
                ExprKind::Window { len, .. } => self.expr(len),
                _ => self.len(slice),
            },
            ExprKind::Bytes(bytes) => c::Expr::number(bytes.len()),
            ExprKind::Blank => c::Expr::number(0),
            ExprKind::Var(var) if let Slot::Pair(_, len) = self.slot(*var) => c::Expr::Local(len),
            _ => self.operand(reference).member("len"),
        }
    }

    /// The pointer in a reference to a place, or in a constant to a literal.
    pub(super) fn address(&mut self, place: &Expr, mutability: Mutability) -> c::Expr {
        match (&place.kind, &place.ty) {
            (_, Ty::Array(..) | Ty::Slice(_) | Ty::Str) => {
                let data = self.data(place);
                // C99 does not convert a pointer to an array into one to a constant array.
                let is_nested =
                    matches!(element_type(&place.ty), Ty::Array(..)) && !is_absent(self.unit, element_type(&place.ty));
                let gains_const = is_nested && mutability == Mutability::Shared && !is_constant(place);
                if gains_const { data.cast(self.file.pointer(&place.ty, mutability)) } else { data }
            }
            (_, ty) if is_absent(self.unit, ty) => c::Expr::atom("STP_NOWHERE"),
            (ExprKind::Const(id), _) => self.file.constant_address(*id),
            _ if place.is_place() => self.place(place).prefix("&"),
            // Tuning puts a literal for a place whose value it knows, and a compound literal would end with its block.
            (ExprKind::Int(..) | ExprKind::Bool(_), _) if self.is_tuned() => self.file.literal_address(place),
            (_, ty) => {
                let list = match self.initializer(place) {
                    list @ c::Expr::Braces(_) => list,
                    value => c::Expr::list([value]),
                };
                list.cast(self.file.read_only(ty)).prefix("&")
            }
        }
    }

    pub(super) fn size_of(&mut self, ty: &Ty) -> c::Expr {
        if is_absent(self.unit, ty) {
            c::Expr::number(0)
        } else {
            c::Expr::call("sizeof", [c::Expr::Type(self.file.ty(ty))])
        }
    }

    /// The size of a sequence's elements together.
    pub(super) fn byte_count(&mut self, sequence: &Expr) -> c::Expr {
        let count = self.expr(&crate::tidy::simplify(self.unit, &len(self.unit, sequence)));
        match element_type(&sequence.ty) {
            Ty::Int(IntTy { bits: 8, .. }) => count,
            element => count.binary("*", self.size_of(element)),
        }
    }
}

/// Whether C surely sees a sequence's elements as `const`.
fn is_constant(sequence: &Expr) -> bool {
    match &sequence.kind {
        ExprKind::Const(_) | ExprKind::Array(_) => true,
        ExprKind::Deref(reference) => matches!(reference.ty, Ty::Ref(Mutability::Shared, _)),
        ExprKind::Window { base, .. } | ExprKind::Index(base, _) => !matches!(base.ty, Ty::Vec(_)) && is_constant(base),
        _ => false,
    }
}
