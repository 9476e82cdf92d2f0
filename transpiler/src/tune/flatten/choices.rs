//! Makes one assignment of a choice out of an `if` whose sides only assign one place.

use crate::code::*;
use crate::tidy::select;
use crate::tune::analysis::is_word;

pub fn join_assignments(unit: &Unit, routine: &mut Routine) {
    Builder::new(unit, routine).expand(&mut |builder, kind| match &kind {
        StmtKind::If(test, then, otherwise)
            if let Some(((place, a), (other, b))) = assignment(then).zip(assignment(otherwise))
                && place == other =>
        {
            builder.assign(place, select(test, a, b));
        }
        _ => builder.push(kind),
    });
}

fn assignment(block: &Block) -> Option<(&Expr, &Expr)> {
    let [Stmt { kind: StmtKind::Assign(place, value), .. }] = &block[..] else { return None };
    (is_word(&place.ty) || matches!(place.ty, Ty::Float(_))).then_some((place, value))
}
