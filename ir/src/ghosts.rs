//! Ghosts are values for the prover alone. What makes code gets a unit in which they hold nothing.

use crate::*;
use std::borrow::Cow;

impl Unit {
    pub fn is_ghost(&self, ty: &Ty) -> bool {
        matches!(ty, Ty::Adt(id) if self.adts[id.0].origin == Origin::Ghost)
    }

    /// Each function, check and type keeps its number.
    pub fn without_ghosts(&self) -> Cow<'_, Unit> {
        if self.adts.iter().all(|adt| adt.origin != Origin::Ghost) {
            return Cow::Borrowed(self);
        }
        let mut unit = self.clone();
        for function in &mut unit.functions {
            function
                .requires
                .iter_mut()
                .chain(&mut function.ensures)
                .for_each(|check| self.erase(&mut check.condition));
            match &mut function.body {
                Body::Code(body) => self.erase_all(body),
                Body::Spec { value, .. } => *value = self.emptied(value),
                _ => {}
            }
        }
        unit.consts.iter_mut().for_each(|constant| self.erase_value(&mut constant.value, &constant.ty));
        for adt in unit.adts.iter_mut().filter(|adt| adt.origin == Origin::Ghost) {
            (adt.origin, adt.variants[0].fields) = (Origin::Core, Vec::new());
        }
        Cow::Owned(unit)
    }

    fn erase_all(&self, block: &mut Block) {
        for stmt in block {
            if let StmtKind::Loop(repeat) = &mut stmt.kind {
                repeat.measure.take_if(|measure| !self.is_checkable(&measure.value));
            }
            exprs_mut(stmt).into_iter().for_each(|expr| self.erase(expr));
            blocks_mut(stmt).into_iter().for_each(|inner| self.erase_all(inner));
        }
    }

    /// What still reads a ghost is a clause, which has no code.
    fn erase(&self, expr: &mut Expr) {
        *expr = Some(self.emptied(expr)).filter(|rest| self.is_checkable(rest)).unwrap_or(Expr::bool(true));
    }

    fn emptied(&self, expr: &Expr) -> Expr {
        match expr.kind {
            ExprKind::Record(..) if self.is_ghost(&expr.ty) => {
                Expr::new(ExprKind::Record(0, Vec::new()), expr.ty.clone())
            }
            _ => expr.map(&mut |operand| self.emptied(operand)),
        }
    }

    fn erase_value(&self, value: &mut Value, ty: &Ty) {
        *value = match &*value {
            _ if !self.reaches(ty, &|part| self.is_ghost(part)) => return,
            Value::Record(..) if self.is_ghost(ty) => Value::Record(0, Default::default()),
            Value::Record(variant, fields) => Value::Record(*variant, self.erased(fields, self.fields(ty, *variant))),
            Value::Seq(items) => Value::Seq(self.erased(items, ty.element().into_iter().cycle())),
            Value::Ref(pointee) => {
                Value::Ref(self.erased::<Vec<_>>(std::slice::from_ref(pointee), ty.pointee()).remove(0).into())
            }
            _ => return,
        };
    }

    fn erased<'t, All: FromIterator<Value>>(&self, values: &[Value], types: impl IntoIterator<Item = &'t Ty>) -> All {
        let each = |(mut value, ty): (Value, &Ty)| {
            self.erase_value(&mut value, ty);
            value
        };
        values.iter().cloned().zip(types).map(each).collect()
    }
}
