//! A whole crate as a unit that C can be made of, with the public functions that it must leave out.

use crate::findings::File;
use crate::{Confirmed, Subject, reading, roots, verdicts};
use stipula_frontend::instances::{Code, Program};
use stipula_frontend::names::Def;
use stipula_ir::{Access, Body, Diagnostic, Origin, Unit};

pub struct Library {
    pub unit: Unit,
    /// One for each of the unit's sources.
    pub files: Vec<File>,
    /// A warning for each.
    pub left_out: Vec<Diagnostic>,
}

/// It needs a thread with a large stack.
pub fn library(subject: &Subject) -> Result<Library, String> {
    let world = subject.world();
    let Confirmed { mut program, made: names, objection } = subject.read(&world, reading::Use::C, &roots::names)?;
    if let Some(objection) = objection {
        return Err(format!("rustc does not confirm our reading of it: {objection}"));
    }
    let mut left_out = reading::remarks(&world);
    for def in reading::subjects(&world) {
        if let Some(why) = program.is_public(&def).then(|| why_left_out(&program, &def)).flatten() {
            left_out.push(Diagnostic::warning(
                "left-out",
                world.pos(def.span()),
                format!("`{}` is left out: {why}", names[&def.id]),
            ));
        }
    }
    // What it needs of its dependencies becomes its own.
    let mut unit = program.unit;
    unit.sources.iter_mut().for_each(|source| source.hash.clear());
    for adt in unit.adts.iter_mut().filter(|adt| matches!(adt.origin, Origin::Unit(_))) {
        adt.origin = Origin::Unit(0);
    }
    Ok(Library { unit, files: verdicts::files(&world), left_out })
}

fn why_left_out(program: &Program, def: &Def) -> Option<String> {
    let unit = &program.unit;
    let entries = unit.function_ids().filter(|id| {
        program.instances[id.0].code == Code::Item(def.id) && unit.functions[id.0].access == Access::Entry
    });
    let closed: Vec<_> = entries.filter(|id| !program.instances[id.0].is_open()).collect();
    if let Some(gap) = program.gaps.items.get(&def.id) {
        return Some(reading::reworded(&gap.message));
    } else if closed.is_empty() {
        return Some("it is generic; list its instances in `#[cfg_attr(stipula, instances(..))]`".to_owned());
    }
    let lacking = closed.into_iter().find(|id| !unit.functions[id.0].is_emitted())?;
    let reached = unit.reference_graph().reached_from([lacking]);
    let unread =
        unit.function_ids().find(|id| reached[id.0].is_some() && matches!(unit.functions[id.0].body, Body::Opaque(_)));
    Some(unread.map_or_else(
        || "it has a type that C cannot hold".to_owned(),
        |id| format!("it needs `{}`, which has no C", unit.function_name(id)),
    ))
}
