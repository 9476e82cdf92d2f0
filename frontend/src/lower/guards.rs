//! Which guards of a `match` only read. Such a one leaves the scrutinee as it was, and need not run once for each
//! alternative of its pattern. Any form that is not listed here counts as an effect.

use super::Lowerer;
use crate::tree::{ExprId, ExprKind::*};
use crate::types::{self, Head};

impl Lowerer<'_, '_> {
    /// Whether evaluating an expression surely changes nothing.
    pub(super) fn only_reads(&mut self, id: ExprId) -> bool {
        let (body, operands) = (self.body(), self.body().operands(id));
        let is_quiet = match body[id].kind {
            Literal { .. } | Local(_) | Const(..) | Param(_) | Function(_) | Record { .. } => true,
            Field(..) | Cast(_) | Unsize(_) | Borrow(_) | And(..) | Or(..) => true,
            Deref(pointer) if body[pointer].ty.pointee().is_some() => true,
            Deref(_) | Neg(_) | Not(_) | Index(..) | Binary(..) | Compare(..) | Call(..) => {
                operands.iter().all(|operand| self.is_inert(*operand))
            }
            _ => false,
        };
        let takes_places = matches!(body[id].kind, Field(..) | Borrow(_) | Deref(_) | Index(..) | Compare(..));
        is_quiet && operands.iter().all(|operand| self.only_reads(*operand) && !self.is_moved(*operand, takes_places))
    }

    /// Whether an operand is moved, or is made and then dropped.
    fn is_moved(&mut self, id: ExprId, is_taken_as_a_place: bool) -> bool {
        let stays = matches!(self.body()[id].kind, Local(_) | Field(..) | Deref(_) | Index(..)) && is_taken_as_a_place;
        !stays && {
            let ty = self.type_of(id);
            self.is_owning(&ty)
        }
    }

    /// Whether an operand gives the library no code of the author's to run, and nothing to write to.
    fn is_inert(&mut self, id: ExprId) -> bool {
        let may_have_code = self.body()[id].ty.any(&mut |part| self.may_have_own_code(part));
        !may_have_code && {
            let ty = self.type_of(id);
            !self.lends_access(&ty)
        }
    }

    fn may_have_own_code(&self, ty: &types::Ty) -> bool {
        match ty.head {
            Head::Adt(id) | Head::FnItem(id) => !self.world.def(id).is_library(),
            Head::FnPtr | Head::Closure(..) | Head::Dyn(..) | Head::Opaque(..) => true,
            _ => ty.has_params() || ty.has_aliases(),
        }
    }
}
