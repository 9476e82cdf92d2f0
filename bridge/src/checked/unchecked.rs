//! Finds the open clauses of an instance for which its Rust has no place. Rust is checked from the source, once for all
//! types, whereas an instance also has the invariants of its generic arguments, and may have no source at all.

use super::{Scratch, is_of_another_unit};
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::types::Head;
use stipula_ir::{Access, CheckId, CheckInfo, CheckKind, FnId, Proof};

pub fn has_unchecked_clause(program: &Program, proof: &Proof, scratch: &mut Scratch, id: FnId) -> bool {
    let (unit, function) = (&program.unit, &program.unit.functions[id.0]);
    let is_open = |(check, info): &(CheckId, &CheckInfo)| {
        !info.is_given && !proof.verdict(id, *check).is_proven() && !unit.is_of_a_lemma(id, info)
    };
    (0..).map(CheckId).zip(&function.checks).filter(is_open).any(|(check, info)| match (info.kind, info.callee) {
        (CheckKind::Requires, _) if function.access == Access::Internal => false,
        (CheckKind::Ensures, _) if program.instances[id.0].result.head == Head::Never => false,
        (CheckKind::Requires | CheckKind::Ensures, _) => !has_a_place(program, scratch, id, check),
        (CheckKind::CallSite, Some((callee, nth))) => {
            let clause = unit.functions[callee.0].requires.get(nth);
            clause.is_some_and(|clause| !has_a_place(program, scratch, callee, clause.id))
        }
        // Those of the unit's own functions are judged with their source.
        (CheckKind::Decreases, _) => is_of_another_unit(program, id),
        _ => false,
    })
}

fn has_a_place(program: &Program, scratch: &mut Scratch, id: FnId, check: CheckId) -> bool {
    let (instance, function) = (&program.instances[id.0], &program.unit.functions[id.0]);
    let (Code::Item(def) | Code::Unknown(def)) = instance.code else { return false };
    let (site, kind, alone) = (instance.sites[check.0], function.checks[check.0].kind, scratch.clauses(def));
    let declared = alone.iter().flat_map(|own| if kind == CheckKind::Requires { &own.requires } else { &own.ensures });
    // A struct's invariant stands once for each value that has it.
    let own = instance.sites.iter().zip(&function.checks).filter(|(own, info)| (**own, info.kind) == (site, kind));
    own.count() <= declared.filter(|(own, _)| *own == site).count()
}
