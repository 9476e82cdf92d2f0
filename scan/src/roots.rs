//! Where calls into the crate can start.

use crate::obvious;
use crate::reading::{context_of, subjects};
use crate::search::catalog::{self, Catalog};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;
use stipula_frontend::instances::{Code, Context, Program};
use stipula_frontend::names::{Def, DefId, ScopeKind};
use stipula_ir::{Access, FnId};

pub struct Roots {
    /// The instances that may get any arguments: the entries, and whatever nothing calls.
    pub all: BTreeSet<FnId>,
    /// The functions that users can name.
    pub public: BTreeSet<DefId>,
    /// For the instance of a public function that stands for all types.
    pub obvious: BTreeMap<FnId, Instances>,
    pub catalog: Catalog,
    /// Of each function that gets a verdict.
    pub names: BTreeMap<DefId, String>,
}

pub struct Instances {
    pub ids: Vec<FnId>,
    pub is_sample: bool,
}

impl Roots {
    /// It adds the obvious instances to the program, and those that make their arguments.
    pub fn make(program: &mut Program, is_library: bool) -> Roots {
        let (world, all) = (program.world, uncalled(program));
        let public: BTreeSet<DefId> =
            subjects(world).iter().filter(|def| is_library && program.is_public(def)).map(|def| def.id).collect();
        let entries = program.entries.iter().filter(|entry| public.contains(&entry.def));
        let mut targets: Vec<FnId> = entries.clone().flat_map(|entry| entry.closed.clone()).collect();
        let generic: Vec<(DefId, FnId)> = entries.filter_map(|entry| Some((entry.def, entry.open?))).collect();
        let mut obvious = BTreeMap::new();
        for (def, open) in
            generic.into_iter().filter(|(def, _)| !program.gaps.items.contains_key(def)).collect::<Vec<_>>()
        {
            let (found, context) =
                (obvious::instances(program, def, None), Context { owner: None, ..context_of(&world.def(def)) });
            let ids: Vec<FnId> = found
                .instances
                .into_iter()
                .filter_map(|args| program.callee(Code::Item(def), args, context).ok())
                .collect();
            ids.iter().for_each(|id| program.unit.functions[id.0].access = Access::Entry);
            targets.extend(&ids);
            obvious.insert(open, Instances { ids, is_sample: found.is_sample });
        }
        let catalog = catalog::gather(program, &targets);
        Roots { all, public, obvious, catalog, names: names(program) }
    }
}

/// A function in a trait is named for that, and one in another function for that.
pub fn names(program: &mut Program) -> BTreeMap<DefId, String> {
    let (world, mut names, mut counts) =
        (program.world, BTreeMap::<DefId, String>::new(), BTreeMap::<String, usize>::new());
    let subjects = subjects(world);
    for def in &subjects {
        let mut path = program.item_path(def, &world.identity(def.id), context_of(def));
        let modules = world.scope(def.scope).path.len();
        if let Some(of) = def.parent.map(|id| world.def(id)).filter(|parent| parent.is_trait()) {
            path[modules].name = of.name().to_owned();
        }
        let is_local = world.scope(def.scope).kind == ScopeKind::Block;
        let holds_it = |outer: &&Rc<Def>| outer.id != def.id && outer.item.span.contains(def.item.span);
        let name = match is_local.then(|| names.get(&subjects.iter().rfind(holds_it)?.id)).flatten() {
            Some(outer) => format!("{outer}::{}", program.unit.path_name(&path[modules..])),
            None => program.unit.path_name(&path),
        };
        let count = counts.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        names.insert(def.id, if *count == 1 { name } else { format!("{name}#{count}") });
    }
    names
}

fn uncalled(program: &Program) -> BTreeSet<FnId> {
    let (unit, graph) = (&program.unit, program.unit.reference_graph());
    let mut roots = unit.pointer_targets();
    roots.extend(unit.function_ids().filter(|id| unit.functions[id.0].access == Access::Entry));
    let is_helper = |def: DefId| program.world.constants.helpers.borrow().contains(&def);
    let is_for_constants = |id: FnId| {
        unit.functions[id.0].annotations.compile_time || program.instances[id.0].def().is_some_and(is_helper)
    };
    for component in graph.components() {
        let is_called = component.iter().flat_map(|id| graph.callers(*id)).any(|caller| !component.contains(caller));
        roots.extend(component.iter().filter(|id| !is_called && !is_for_constants(**id)));
    }
    roots
}
