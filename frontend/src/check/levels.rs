//! Keeps a unit within its `level`.

use super::Checker;
use crate::library::Owner;
use crate::syntax::options::Level;
use crate::typed::{Expr, ExprKind};
use stipula_ir::{Diagnostic, Pos, Ty};

impl Checker<'_> {
    pub fn admit_expr(&mut self, expr: &Expr) {
        if self.level.is_none() {
            return;
        }
        match &expr.kind {
            ExprKind::Library(method, args) if method.owner == Owner::Vec && changes_length(method.name, args) => {
                self.admit(Level::Builtin, "changing the length of a `Vec`", expr.pos);
            }
            ExprKind::Loop(_) => self.admit(Level::Loop, "a loop", expr.pos),
            ExprKind::Call(..) | ExprKind::CallPointer(..) => self.admit(Level::Contracts, "a call", expr.pos),
            // A variable or a block is refused where its value is made.
            ExprKind::Local(_) | ExprKind::Block { .. } | ExprKind::If(..) | ExprKind::Match(..) => return,
            _ => {}
        }
        self.admit_type(&expr.ty, expr.pos);
    }

    pub fn admit_type(&mut self, ty: &Ty, pos: Pos) {
        if self.level.is_some()
            && let Some((level, what)) = self.type_level(ty)
        {
            self.admit(level, what, pos);
        }
    }

    fn type_level(&self, ty: &Ty) -> Option<(Level, &'static str)> {
        let is_sequence = |part: &Ty| {
            let part = std::iter::successors(Some(part), |ty| ty.pointee()).last();
            matches!(part, Some(Ty::Array(..) | Ty::Slice(_) | Ty::Vec(_)))
        };
        match ty {
            Ty::Ref(_, pointee) => self.type_level(pointee),
            _ if self.program.unit.holds(ty, &is_sequence) => Some((Level::Array, "an array, slice or `Vec`")),
            Ty::Adt(_) => Some((Level::Contracts, "a struct or enum")),
            Ty::Tuple(fields) if !fields.is_empty() => Some((Level::Contracts, "a tuple")),
            Ty::FnPtr(..) => Some((Level::Contracts, "a `fn` pointer")),
            _ => None,
        }
    }

    /// Each line gets one error, for the highest level that it needs.
    pub fn admit(&mut self, needed: Level, what: &str, pos: Pos) {
        let Some(level) = self.level.filter(|level| *level < needed && pos.file == 0) else { return };
        let message =
            format!("{what} needs level \"{}\", but this unit is at level \"{}\"", needed.name(), level.name());
        let error =
            Diagnostic::error("above-level", pos, message).help(format!("write `level = \"{}\"`", needed.name()));
        match self.above_level.get(&pos.line) {
            Some((known, _)) if *known >= needed => {}
            _ => drop(self.above_level.insert(pos.line, (needed, error))),
        }
    }
}

fn changes_length(method: &str, args: &[Expr]) -> bool {
    let mutable =
        args.first().is_some_and(|receiver| matches!(receiver.ty, Ty::Ref(stipula_ir::Mutability::Mutable, _)));
    mutable && !method.starts_with("as_")
}
