//! Which variables the source names, and better names for those that it does not.

use crate::code::*;

/// The pattern that `?` stands for binds variables too, which are temporaries to a reader.
pub fn mark_unwritten(unit: &Unit, routine: &mut Routine) {
    for var in routine.vars.iter_mut().filter(|var| !var.temporary) {
        var.temporary = unit.text(var.pos).ends_with('?');
    }
}

/// Names the result of a call for the variable that takes its payload: `let len = f()?` gives `len_result`. A function
/// that is called often would otherwise leave numbered names.
pub fn name_results(routine: &mut Routine) {
    let mut takers = Vec::new();
    routine.visit(&mut |stmt| {
        let StmtKind::Let(taker, Some(value)) = &stmt.kind else { return };
        let value = if let ExprKind::Cast(_, inner) = &value.kind { inner } else { value };
        if matches!(&value.kind, ExprKind::Field { base, .. } if matches!(base.ty, Ty::Adt(_))) {
            takers.extend(value.root().map(|result| (result, *taker)));
        }
    });
    for (result, taker) in takers.into_iter().rev() {
        let (own, wanted) = (&routine.vars[result.0], &routine.vars[taker.0]);
        if own.temporary && own.name.ends_with("_result") && !wanted.temporary {
            routine.vars[result.0].name = format!("{}_result", wanted.name);
        }
    }
}
