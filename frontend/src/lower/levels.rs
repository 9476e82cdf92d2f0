//! Keeps a unit within its `level`.

use super::Lowerer;
use crate::tree::{ExprId, ExprKind};
use crate::types::Head;
use stipula_ir::{Mutability, Ty, VarId};

/// How much of the language a unit may use. Each level adds to the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Scalar,
    Contracts,
    Loop,
    Array,
    Builtin,
}

impl Level {
    pub const ALL: [Level; 5] = [Level::Scalar, Level::Contracts, Level::Loop, Level::Array, Level::Builtin];

    pub fn name(self) -> &'static str {
        ["scalar", "contracts", "loop", "array", "builtin"][self as usize]
    }
}

impl Lowerer<'_, '_> {
    pub(super) fn admit(&mut self, id: ExprId) {
        if self.program.level.is_none() || self.in_library() {
            return;
        }
        let (body, pos) = (self.body(), self.pos());
        let needed = match &body[id].kind {
            _ if body[id].in_clause && !matches!(body[id].kind, ExprKind::Local(_)) => {
                Some((Level::Contracts, "a clause"))
            }
            ExprKind::Call(callee, args) => match body[*callee].ty.head {
                Head::FnItem(def) if self.world.def(def).is_library() => {
                    let receiver = args.first().and_then(|first| body[*first].ty.pointee());
                    let changes =
                        receiver.is_some_and(|(access, ty)| access == Mutability::Mutable && self.is_lang(ty, "Vec"));
                    (changes && !self.world.def(def).name().starts_with("as_"))
                        .then_some((Level::Builtin, "changing the length of a `Vec`"))
                }
                Head::Constructor(..) => None,
                _ => Some((Level::Contracts, "a call")),
            },
            ExprKind::Loop(_) => Some((Level::Loop, "a loop")),
            // A variable or a block is refused where its value is made.
            ExprKind::Local(_) | ExprKind::Block(_) | ExprKind::If(..) | ExprKind::Match(..) => return,
            _ => None,
        };
        needed.into_iter().for_each(|(level, what)| self.program.admit(level, what, pos));
        let ty = self.type_of(id);
        self.program.admit_type(&ty, pos);
    }

    pub(super) fn admit_variable(&mut self, var: VarId) {
        self.program.admit_type(&self.out.vars[var.0].ty, self.out.vars[var.0].pos);
    }
}

impl crate::instances::Program<'_> {
    pub fn admit_type(&mut self, ty: &Ty, pos: stipula_ir::Pos) {
        let is_sequence = |part: &Ty| {
            let part = std::iter::successors(Some(part), |ty| ty.pointee()).last();
            matches!(part, Some(Ty::Array(..) | Ty::GenericArray(..) | Ty::Slice(_) | Ty::Vec(_)))
        };
        let (level, what) = match ty {
            _ if self.level.is_none() => return,
            Ty::Ref(_, pointee) => return self.admit_type(pointee, pos),
            _ if self.unit.holds(ty, &is_sequence) => (Level::Array, "an array, slice or `Vec`"),
            Ty::Adt(_) if !self.is_scaffolding(ty) => (Level::Contracts, "a struct or enum"),
            Ty::Tuple(fields) if !fields.is_empty() => (Level::Contracts, "a tuple"),
            Ty::FnPtr(..) => (Level::Contracts, "a `fn` pointer"),
            _ => return,
        };
        self.admit(level, what, pos);
    }

    /// Each line gets one error, for the highest level that it needs.
    pub fn admit(&mut self, needed: Level, what: &str, pos: stipula_ir::Pos) {
        let Some(level) = self.level.filter(|level| *level < needed && self.world.is_own_file(pos.file)) else {
            return;
        };
        let message =
            format!("{what} needs level \"{}\", but this unit is at level \"{}\"", needed.name(), level.name());
        let error = stipula_ir::Diagnostic::error("above-level", pos, message)
            .help(format!("write `level = \"{}\"`", needed.name()));
        if self.above_level.get(&(pos.file, pos.line)).is_none_or(|(known, _)| *known < needed) {
            self.above_level.insert((pos.file, pos.line), (needed, error));
        }
    }
}
