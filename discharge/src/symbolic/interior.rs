//! Cells, which can change behind `&`. What is loaded from one is unknown, with one exception.
//!
//! A plain cell holds what was last loaded or stored, until the next store to any cell, the next loop, or the next call
//! that is not seen through. Cells are told by their terms. That is sound only while no cell is copied, and while no code
//! runs unseen, as a drop or an allocator would: so only in functions without [`Feature::HiddenEffects`].

use super::value::Val;
use super::{Executor, Origin};
use crate::logic::Term;
use crate::survey::Feature;
use stipula_ir::{AccessKind, CellAccess, CellOp, Pos, Ty};

/// The term and the type of each cell whose content is known, with that content.
pub type Contents = Vec<((Term, Ty), Val)>;

impl Executor<'_> {
    pub(super) fn cell_access(&mut self, access: &CellAccess, pos: Pos) {
        let values: Vec<Val> = access.operands().into_iter().map(|operand| self.eval(operand)).collect();
        let cell = (values[0].term(), access.cell.ty.clone());
        let root = self.context.survey.summary(self.frames[0].function);
        let is_followed = access.kind == AccessKind::Plain && !root.has(Feature::HiddenEffects);
        let gives_content = is_followed && matches!(access.op, CellOp::Load | CellOp::Swap(_) | CellOp::Update(..));
        let known = self.state.contents.iter().find(|(known, _)| gives_content && *known == cell);
        let known = known.map(|(_, content)| content.clone());
        let given = access.result.map(|var| {
            let declared = &self.function().vars[var.0];
            let unknown = |this: &mut Self| this.unknown(&declared.ty, &declared.name);
            let given = known.unwrap_or_else(|| self.blaming(Origin::Cell(pos), unknown));
            self.declare(var, given.clone());
            given
        });
        // An atomic load may bring in what another thread wrote to a plain cell, under a lock.
        self.state.contents.retain(|(known, _)| is_followed && matches!(access.op, CellOp::Load) && *known != cell);
        let content = match access.op {
            CellOp::Load => given,
            CellOp::Store(_) | CellOp::Swap(_) => Some(values[1].clone()),
            _ => None,
        };
        self.state.contents.extend(content.filter(|_| is_followed).map(|content| (cell, content)));
    }

    /// What both sides of a join know.
    pub(super) fn choose_contents(&mut self, condition: Term, first: &Contents, second: &Contents) -> Contents {
        let both = |(cell, a): &((Term, Ty), Val)| {
            let (_, b) = second.iter().find(|(other, _)| other == cell)?;
            Some((cell.clone(), self.choose(condition, a, b)))
        };
        first.iter().filter_map(both).collect()
    }
}
