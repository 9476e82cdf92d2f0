//! What can be said of a call whose code is not in view: it is the caller's own, it only formats, or anything may happen.

use crate::exposure::has_foreign_derive;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use stipula_frontend::World;
use stipula_frontend::instances::{Code, Instance, Program};
use stipula_frontend::names::{Def, DefId, OWN};
use stipula_frontend::types::{Head, Ty};
use stipula_ir::{Body, FnId, Value};
use stipula_syntax::Name;

/// Each with what asks for it in a format string.
const FORMATTING: [(&str, &str); 9] = [
    ("Display", ""),
    ("Debug", ":?"),
    ("LowerHex", ":x"),
    ("UpperHex", ":X"),
    ("Binary", ":b"),
    ("Octal", ":o"),
    ("LowerExp", ":e"),
    ("UpperExp", ":E"),
    ("Pointer", ":p"),
];

#[derive(Default)]
pub struct Unseen {
    /// Why it may panic for all that we know.
    pub doubt: Option<String>,
    /// Otherwise it does not, if these hold,
    pub assumptions: Vec<String>,
    /// and if these never do.
    pub runs: Vec<FnId>,
    /// What it gives when all goes well, if that is always the same.
    pub answer: Option<Value>,
}

/// For a method of an `impl` of a formatting trait, what asks for that trait in a format string.
pub fn formatting_trait(world: &World, def: &Def) -> Option<Name> {
    let block = world.def(def.parent.filter(|_| def.name() == "fmt")?);
    let written = block.implementation()?.of_trait.as_ref()?.last_name();
    let name = world.trait_of(block.id).map_or(written, |id| world.def(id).name());
    FORMATTING.iter().find(|(own, _)| *own == name).map(|(_, style)| *style)
}

/// One for each function that has no code.
pub fn all(program: &Program) -> BTreeMap<FnId, Unseen> {
    let (world, unit) = (program.world, &program.unit);
    let mut formatters: FxHashMap<Head, Vec<Option<FnId>>> = FxHashMap::default();
    for def in world.homes().iter().flat_map(|home| world.defs_of(home.id)).filter(|def| !def.is_library()) {
        if let Some(block) = def.parent.filter(|_| formatting_trait(world, &def).is_some()) {
            let entry = program.entries.iter().find(|entry| entry.def == def.id);
            let instance = entry.and_then(|entry| entry.open.or(entry.closed.first().copied()));
            formatters.entry(world.type_of(block).peeled().head).or_default().push(instance);
        }
    }
    let judge = Judge { program, formatters };
    let lacks_code = |id: &FnId| !matches!(unit.functions[id.0].body, Body::Code(_) | Body::Spec { .. });
    unit.function_ids().filter(lacks_code).map(|id| (id, judge.unseen(id))).collect()
}

struct Judge<'a> {
    program: &'a Program<'a>,
    /// The written `fmt`s of each type. Those of other crates have no instance.
    formatters: FxHashMap<Head, Vec<Option<FnId>>>,
}

fn doubted(doubt: String) -> Unseen {
    Unseen { doubt: Some(doubt), ..Unseen::default() }
}

impl Judge<'_> {
    fn unseen(&self, id: FnId) -> Unseen {
        let (world, instance) = (self.program.world, &self.program.instances[id.0]);
        let name = self.program.unit.function_name(id);
        if let Some(gap) = self.program.gaps.reason(instance.code, &instance.args) {
            return doubted(format!("`{name}` is not read: {}", crate::reading::reworded(&gap.message)));
        }
        let is_lent_code = instance
            .params
            .iter()
            .any(|param| param.any(&mut |part| matches!(part.head, Head::Closure(..) | Head::FnItem(_) | Head::FnPtr)));
        let code = match instance.code {
            Code::Unknown(def) if self.only_formats(def) => return self.formatting(instance, def),
            _ if is_lent_code => {
                return doubted(format!("`{name}` is given a function, and may call it with anything"));
            }
            Code::Unknown(def) if self.is_of_a_trait(def) && self.is_callers(&instance.args[0]) => {
                format!("{}::{}", world.show(&instance.args[0]), world.def(def).name())
            }
            Code::Call(_) if self.is_callers(&instance.args[0]) => world.show(&instance.args[0]),
            _ => return doubted(format!("the code of `{name}` is not in view")),
        };
        Unseen { assumptions: vec![format!("the caller's `{code}` does not panic")], ..Unseen::default() }
    }

    fn is_of_a_trait(&self, def: DefId) -> bool {
        let world = self.program.world;
        world.def(def).parent.is_some_and(|parent| world.def(parent).is_trait())
    }

    /// Whether the caller chooses a type. Code that we have not read could put one of the crate's own behind a `dyn`.
    fn is_callers(&self, ty: &Ty) -> bool {
        match ty.peeled().head {
            Head::Param(..) => true,
            Head::Projection(_) => self.is_callers(&ty.peeled().args[0]),
            Head::Dyn(_) | Head::Outside("caller") => self.program.gaps.is_empty(),
            _ => false,
        }
    }

    /// It is in the library's `fmt`, and is no method of a writer.
    fn only_formats(&self, def: DefId) -> bool {
        let (world, def) = (self.program.world, self.program.world.def(def));
        def.is_library()
            && world.public_path(def.scope) == ["fmt"]
            && (def.name() == "fmt" || !self.is_of_a_trait(def.id))
    }

    fn formatting(&self, instance: &Instance, def: DefId) -> Unseen {
        let (world, mut found) = (self.program.world, Unseen::default());
        let is_lang = |ty: &Ty, name: &str| ty.adt().is_some_and(|id| world.is_lang(id, name));
        instance.params.iter().for_each(|param| self.formats(param, &mut found, &mut Vec::new()));
        if is_lang(&instance.result, "Result") {
            found.answer = Some(Value::Record(0, vec![Value::Record(0, Vec::new())]));
        } else if is_lang(&instance.result, "String") && !(found.runs.is_empty() && found.assumptions.is_empty()) {
            found.doubt.get_or_insert("formatting into a `String` panics if a `fmt` gives an error".to_owned());
        } else if instance.result.is_unit() && world.def(def).name() == "formatted" {
            found.doubt = Some("printing panics if the stream is closed".to_owned());
        }
        found
    }

    /// Adds what formatting a value runs, by whichever trait.
    fn formats(&self, ty: &Ty, found: &mut Unseen, seen: &mut Vec<Head>) {
        let world = self.program.world;
        let unknown = || format!("the code that formats `{}` is not in view", world.show(ty));
        match ty.head {
            // The parameter of a struct stands for one of its arguments, which are all looked at.
            Head::Param(owner, index)
                if world.params(owner)[index].is_const || world.def(owner).adt_kind().is_some() =>
            {
                return;
            }
            Head::Param(..) | Head::Projection(_) if self.is_callers(ty) && (seen.is_empty() || ty.args.is_empty()) => {
                return found.assumptions.push(format!("the caller's `{}::fmt` does not panic", world.show(ty)));
            }
            Head::Adt(id) if world.is_lang(id, "Formatter") => {
                found.assumptions.push("the writer behind the `Formatter` does not panic".to_owned())
            }
            Head::Adt(id) if !world.def(id).is_library() && !seen.contains(&ty.head) => {
                let def = world.def(id);
                let written = self.formatters.get(&ty.head).map_or(&[][..], Vec::as_slice);
                found.runs.extend(written.iter().flatten());
                // A written `fmt` for all types takes on trust any method of theirs.
                let is_generic = !written.is_empty()
                    && ty
                        .args
                        .iter()
                        .any(|arg| arg.any(&mut |part| part.adt().is_some_and(|id| world.def(id).home == OWN)));
                if written.contains(&None) || is_generic || has_foreign_derive(world, &def) {
                    found.doubt.get_or_insert_with(unknown);
                }
                seen.push(ty.head);
                for variant in (0..def.variants().len()).filter(|_| world.derives(&def, "Debug")) {
                    world.fields(id, variant).iter().for_each(|field| self.formats(field, found, seen));
                }
            }
            Head::Outside(_) | Head::Dyn(_) | Head::Opaque(..) | Head::Projection(_) | Head::Error(_) => {
                found.doubt.get_or_insert_with(unknown);
            }
            _ => {}
        }
        ty.args.iter().for_each(|arg| self.formats(arg, found, seen));
    }
}
