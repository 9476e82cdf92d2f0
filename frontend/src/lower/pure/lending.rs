//! A clause borrows values, which have no place. In C each gets a variable, and the result of a spec function may not point
//! to one of its own. So what that borrows becomes a constant, or is refused.

use crate::lower::promotion::is_closed;
use crate::lower::{Lowerer, fold};
use stipula_ir::*;

/// A search of a spec function's value, for the borrows that its result may hold.
struct Lending<'l, 'a, 'w> {
    lowerer: &'l mut Lowerer<'a, 'w>,
    result: Ty,
    /// Whether rustc has shown that the result does not borrow this value.
    is_cleared: &'l dyn Fn(&Expr) -> bool,
}

impl Lowerer<'_, '_> {
    /// The value of a spec function, with no borrow that would end at its return.
    pub(in crate::lower) fn outliving(&mut self, value: &Expr, is_cleared: &dyn Fn(&Expr) -> bool) -> Expr {
        Lending { lowerer: self, result: value.ty.clone(), is_cleared }.value(value)
    }

    pub(super) fn holds_reference(&self, ty: &Ty) -> bool {
        self.unit().holds(ty, &|part| part.pointee().is_some())
    }
}

/// The same place, with `whole` of what it is part of, and `operand` of its other operands.
pub(super) fn with_whole<C>(
    context: &mut C,
    place: &Expr,
    whole: fn(&mut C, &Expr) -> Expr,
    operand: fn(&mut C, &Expr) -> Expr,
) -> Expr {
    let mut is_base = true;
    place.map(&mut |part| if std::mem::take(&mut is_base) { whole(context, part) } else { operand(context, part) })
}

impl Lending<'_, '_, '_> {
    fn value(&mut self, expr: &Expr) -> Expr {
        match &expr.kind {
            _ if !self.lowerer.holds_reference(&expr.ty) => expr.clone(),
            ExprKind::Borrow(place) if self.may_be_kept(&place.ty) => expr.map(&mut |place| self.place(place)),
            ExprKind::Let(var, value, rest) if is_borrowed(rest, *var) && self.is_constant(value) => {
                self.value(&fold::substituted(rest, &mut |own| (own == *var).then(|| value.clone())))
            }
            _ => expr.map(&mut |operand| self.value(operand)),
        }
    }

    fn place(&mut self, place: &Expr) -> Expr {
        match &place.kind {
            ExprKind::Const(_) => place.clone(),
            ExprKind::Deref(_) => place.map(&mut |reference| self.value(reference)),
            ExprKind::Field { .. } | ExprKind::Index(..) | ExprKind::Window { .. } => {
                with_whole(self, place, Self::place, |_, operand| operand.clone())
            }
            _ => self.lowerer.promote(place).unwrap_or_else(|| self.refused(place)),
        }
    }

    fn refused(&mut self, place: &Expr) -> Expr {
        if !(self.is_cleared)(place) && self.lowerer.unit().min_size(&place.ty) > 0 {
            let message = "this spec function, or this loop of a clause, may give a borrow of a value that it makes";
            self.lowerer.error("impure-clause", message, "give the value itself, as `copied` does for an iterator");
        }
        self.value(place)
    }

    fn is_constant(&self, value: &Expr) -> bool {
        is_closed(value) && !fold::is_partial(value)
    }

    /// Whether the result can point to a part of a value of this type, or to what that leads to.
    fn may_be_kept(&self, ty: &Ty) -> bool {
        let unit = self.lowerer.unit();
        let is_pointed_to = |part: &Ty| {
            let is_it = |to: &Ty| to == part || to.element().is_some_and(|item| part.element() == Some(item));
            unit.reaches(&self.result, &|own| own.pointee().is_some_and(is_it))
        };
        unit.reaches(ty, &is_pointed_to)
    }
}

fn is_borrowed(expr: &Expr, var: VarId) -> bool {
    expr.any(&mut |node| matches!(&node.kind, ExprKind::Borrow(place) if place.root() == Some(var)))
}
