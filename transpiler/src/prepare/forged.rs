//! C can forge a struct, so the routine that the header declares checks the inferred invariants of its arguments.

use std::borrow::Cow;
use stipula_ir::*;

/// The unit with those as the last `requires` of each entry, and its proof with a verdict for each.
pub fn with_invariants_required<'a>(unit: &'a Unit, proof: &'a Proof) -> (Cow<'a, Unit>, Cow<'a, Proof>) {
    let (mut checking, mut proof) = (Cow::Borrowed(unit), Cow::Borrowed(proof));
    for (id, function) in unit.functions.iter().enumerate() {
        for KeptClause { condition, .. } in required(function) {
            let (own, text) = (&mut checking.to_mut().functions[id], unit.show_expr(function, condition));
            own.requires.push(Check { id: CheckId(own.checks.len()), condition: condition.clone() });
            own.checks.push(CheckInfo::new(CheckKind::Requires, function.pos, text, None));
            proof.to_mut().functions[id].verdicts.push(Verdict::open(Cause::Boundary));
        }
    }
    (checking, proof)
}

pub(super) fn required(function: &Function) -> &[KeptClause] {
    if function.access == Access::Entry { &function.kept.given } else { &[] }
}
