//! Cells. There is one thread, so an atomic is a plain cell.

use super::datum::Datum;
use super::{Halt, Machine, Run, operator};
use crate::{AccessKind, BinaryOp, CellAccess, CellOp, CompareOp, Overflow, Ty, UnaryOp, Update};
use std::rc::Rc;

impl<'u> Machine<'u> {
    pub(super) fn cell_access(&mut self, CellAccess { result, cell, op, kind }: &'u CellAccess) -> Run<()> {
        if *kind == AccessKind::Volatile {
            return Err(Halt::Stuck);
        }
        let mut content = self.locate(cell)?;
        content.path.push(0);
        let old = self.load(&content)?;
        let (new, given) = match op {
            CellOp::Load => (None, old),
            CellOp::BorrowMut => (None, Datum::Ref(Rc::new(content.clone()))),
            CellOp::Store(value) | CellOp::Swap(value) => (Some(self.eval(value)?), old),
            CellOp::Update(update, operand) => {
                let value = self.eval(operand)?;
                (Some(self.updated(*update, &old, &value, &operand.ty)?), old)
            }
            CellOp::CompareExchange { expected, new, .. } => {
                let (expected, new) = (self.eval(expected)?, self.eval(new)?);
                let is_expected = self.compare(CompareOp::Eq, &old, &expected)?;
                (is_expected.then_some(new), Datum::record(0, vec![old, Datum::Bool(is_expected)]))
            }
        };
        new.into_iter().try_for_each(|new| self.store(&content, new))?;
        result.iter().for_each(|var| self.set(*var, given.clone()));
        Ok(())
    }

    fn updated(&mut self, update: Update, old: &Datum<'u>, operand: &Datum<'u>, ty: &Ty) -> Run<Datum<'u>> {
        let op = match update {
            Update::Add => BinaryOp::Add,
            Update::Sub => BinaryOp::Sub,
            Update::And | Update::Nand => BinaryOp::BitAnd,
            Update::Or => BinaryOp::BitOr,
            Update::Xor => BinaryOp::BitXor,
            Update::Min => BinaryOp::Min,
            Update::Max => BinaryOp::Max,
        };
        match (self.binary(op, Overflow::Wrap, old, operand, ty)?, update) {
            (Datum::Bool(both), Update::Nand) => Ok(Datum::Bool(!both)),
            (both, Update::Nand) => operator::unary(UnaryOp::BitNot, &both, ty, ty),
            (new, _) => Ok(new),
        }
    }
}
