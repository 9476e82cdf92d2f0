//! What can be said of a call whose code is not in view: it is the caller's own, it only formats or hashes, or anything may
//! happen.

use crate::destructors::runs_written_code;
use crate::reading::reworded;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;
use stipula_frontend::World;
use stipula_frontend::instances::{Code, Context, Instance, Program};
use stipula_frontend::names::{Def, DefId};
use stipula_frontend::solve::Answer;
use stipula_frontend::types::{Head, Predicate, TraitRef, Ty};
use stipula_ir::{Access, Body, FnId, Value};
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
    /// What the evaluator may take it to give.
    pub answer: Option<Value>,
    pub errors: Errors,
    /// It writes to memory, which gives no error.
    pub has_sure_writer: bool,
}

/// What a call has to do with the errors of formatting.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Errors {
    /// Any that it gives may be its own.
    #[default]
    Made,
    /// It gives only those of a `Formatter`, and of what it runs.
    Passed,
    /// It panics on one that does not come from its writer.
    Fatal,
}

/// For a method of an `impl` of one of the library's traits, the name of that.
fn library_trait(world: &World, def: &Def) -> Option<Name> {
    Some(world.def(world.trait_of(def.parent?)?)).filter(|of| of.is_library()).map(|of| of.name())
}

/// For a `fmt`, what asks for it in a format string.
pub fn formatting_trait(world: &World, def: &Def) -> Option<Name> {
    let name = library_trait(world, def)?;
    FORMATTING.iter().find(|(own, _)| *own == name).map(|(_, style)| *style)
}

/// Whether the library calls a function as it goes through the parts of a value: it is a `fmt` or a `hash`.
pub fn is_visitor(world: &World, def: &Def) -> bool {
    formatting_trait(world, def).is_some() || library_trait(world, def) == Some("Hash")
}

/// One for each function that has no code.
pub fn all(program: &Program) -> BTreeMap<FnId, Unseen> {
    let (world, unit) = (program.world, &program.unit);
    let mut visitors: FxHashMap<(Head, bool), Vec<Option<FnId>>> = FxHashMap::default();
    for def in world.homes().iter().flat_map(|home| world.defs_of(home.id)).filter(|def| !def.is_library()) {
        if let Some(block) = def.parent.filter(|_| is_visitor(world, &def)) {
            let entry = program.entries.iter().find(|entry| entry.def == def.id);
            let instance = entry.and_then(|entry| entry.open.or(entry.closed.first().copied()));
            visitors.entry((world.type_of(block).peeled().head, def.name() == "fmt")).or_default().push(instance);
        }
    }
    let escapes =
        |id: &FnId| program.instances[id.0].code == Code::Call(true) && unit.functions[id.0].access == Access::Entry;
    let mut callables: FxHashMap<&Ty, Vec<FnId>> = FxHashMap::default();
    unit.function_ids()
        .filter(escapes)
        .for_each(|id| callables.entry(&program.instances[id.0].args[0]).or_default().push(id));
    let judge = Judge { program, visitors, callables };
    let lacks_code = |id: &FnId| !matches!(unit.functions[id.0].body, Body::Code(_) | Body::Spec { .. });
    unit.function_ids().filter(lacks_code).map(|id| (id, judge.unseen(id))).collect()
}

struct Judge<'a> {
    program: &'a Program<'a>,
    /// The written `fmt`s of each type, or else its `hash`es. Those of other crates have no instance.
    visitors: FxHashMap<(Head, bool), Vec<Option<FnId>>>,
    /// For each closure or function that gets out, the entries that call it with anything.
    callables: FxHashMap<&'a Ty, Vec<FnId>>,
}

/// A walk through the parts of some types, to format them or else to hash them.
struct Visit {
    is_formatting: bool,
    found: Unseen,
    seen: Vec<Head>,
}

fn doubted(doubt: String) -> Unseen {
    Unseen { doubt: Some(doubt), ..Unseen::default() }
}

fn callers(code: String) -> String {
    format!("the caller's `{code}` does not panic")
}

impl Judge<'_> {
    fn unseen(&self, id: FnId) -> Unseen {
        let mut found = self.by_itself(id);
        if !self.program.instances[id.0].params.iter().all(|param| self.add_callables(param, &mut found.runs)) {
            let name = self.program.unit.function_name(id);
            found.doubt.get_or_insert(format!("`{name}` is given a function, and may call it with anything"));
        }
        found
    }

    /// Adds the closures and functions in a type. Gives whether all are known.
    fn add_callables(&self, ty: &Ty, runs: &mut Vec<FnId>) -> bool {
        match self.callables.get(ty) {
            Some(entries) => {
                runs.extend(entries);
                true
            }
            None if matches!(ty.head, Head::Closure(..) | Head::FnItem(_) | Head::FnPtr) => false,
            None => ty.args.iter().all(|part| self.add_callables(part, runs)),
        }
    }

    fn by_itself(&self, id: FnId) -> Unseen {
        let (world, instance) = (self.program.world, &self.program.instances[id.0]);
        let (name, def) = (self.program.unit.function_name(id), instance.def().map(|def| world.def(def)));
        if let Some(gap) = self.program.gaps.reason(instance.code, &instance.args) {
            return doubted(format!("`{name}` is not read: {}", reworded(&gap.message)));
        }
        let is_of_a_trait = |def: &Def| def.parent.is_some_and(|parent| world.def(parent).is_trait());
        let is_in = |def: &Def, module: &str| def.is_library() && world.public_path(def.scope) == [module];
        let code = match def {
            Some(def) if def.is_marked("never_fails") || def.is_marked("outlined") => {
                // Nothing looks inside such a value.
                let is_opaque = instance.result.adt().is_some_and(|id| world.def(id).is_marked("opaque_type"));
                let boxed = instance.args.first().filter(|_| is_opaque && is_in(&def, "io"));
                let mut found = boxed.map(|payload| self.boxing(payload, instance.context)).unwrap_or_default();
                found.assumptions.extend(def.item.attribute("assumes").and_then(|own| own.text(&world.tokens)));
                return Unseen { answer: is_opaque.then(|| Value::Record(0, Vec::new())), ..found };
            }
            Some(def) if is_in(&def, "fmt") || is_in(&def, "string") && def.name() == "to_string" => {
                return self.formatting(instance, &def);
            }
            Some(def)
                if is_in(&def, "hash") && def.name().starts_with("hash") && self.is_callers(&instance.params[1]) =>
            {
                let mut found = self.visit(&instance.params[..1], false);
                found.assumptions.push("the caller's `Hasher` does not panic".to_owned());
                return found;
            }
            Some(def) if is_of_a_trait(&def) && self.is_callers(&instance.args[0]) => {
                format!("{}::{}", world.show(&instance.args[0]), def.name())
            }
            None if matches!(instance.code, Code::Call(_)) && self.is_callers(&instance.args[0]) => {
                world.show(&instance.args[0])
            }
            _ => return doubted(format!("the code of `{name}` is not in view")),
        };
        Unseen { assumptions: vec![callers(code)], ..Unseen::default() }
    }

    /// An `io::Error` converts what it is given to a `Box<dyn Error>`, and drops that out of view.
    fn boxing(&self, payload: &Ty, context: Context) -> Unseen {
        let (world, mut bare) = (self.program.world, payload.peeled());
        while self.is_lang(bare, "Box") {
            bare = bare.args[0].peeled();
        }
        let is_error = || {
            let of = TraitRef { def: world.lang("error::Error"), args: vec![payload.clone()] };
            self.program.solver(context).evaluate(&Predicate::Implements(of)) == Answer::Yes
        };
        let is_written = bare.adt().is_some_and(|id| !world.def(id).is_library())
            || matches!(bare.head, Head::Outside(path) if !path.starts_with("std::"));
        if runs_written_code(world, payload) || is_written && !is_error() {
            return doubted(format!("an `io::Error` converts and drops a `{}` out of view", world.show(payload)));
        }
        let conversion = bare.has_params().then(|| callers(format!("{}::into", world.show(payload))));
        Unseen { assumptions: conversion.filter(|_| !is_error()).into_iter().collect(), ..Unseen::default() }
    }

    /// Whether code that we have not read could have left a `dyn` of its own choice for other code to call.
    fn may_be_planted(&self, object: &Ty) -> bool {
        let (program, unit) = (self.program, &self.program.unit);
        let points_to_it = |part: &stipula_ir::Ty| self.points_to(part, object);
        let written = (0..unit.adts.len()).map(|id| stipula_ir::Ty::Adt(stipula_ir::AdtId(id)));
        let written = written.filter(|ty| program.def_of(ty).is_some_and(|def| !def.is_library()) && !points_to_it(ty));
        let mut holders = written.chain(unit.consts.iter().map(|constant| constant.ty.clone()));
        !program.gaps.is_empty() && holders.any(|ty| unit.reaches(&ty, &points_to_it))
    }

    /// Whether the code that we have read puts some type behind a `dyn`.
    fn has_own_types(&self, object: &Ty) -> bool {
        let mut adts = (0..).map(|id| stipula_ir::Ty::Adt(stipula_ir::AdtId(id))).zip(&self.program.unit.adts);
        adts.any(|(ty, adt)| adt.variants.len() > 1 && self.points_to(&ty, object))
    }

    fn points_to(&self, pointer: &stipula_ir::Ty, object: &Ty) -> bool {
        let behind = self.program.source_of(pointer).and_then(|own| self.program.object_behind(own));
        behind.is_some_and(
            |own| matches!((own.head, object.head), (Head::Dyn(one, _), Head::Dyn(other, _)) if one == other),
        )
    }

    /// Whether the caller chooses a type.
    fn is_callers(&self, ty: &Ty) -> bool {
        match ty.peeled().head {
            Head::Param(..) => true,
            Head::Projection(_) => self.is_callers(&ty.peeled().args[0]),
            // A call on the `dyn` itself is for the types outside alone, and one on a reference to it for all.
            Head::Dyn(..) => {
                !self.may_be_planted(ty.peeled()) && (ty.pointee().is_none() || !self.has_own_types(ty.peeled()))
            }
            Head::Outside("caller") => !self.may_be_planted(&ty.peeled().args[0]),
            _ => false,
        }
    }

    fn is_lang(&self, ty: &Ty, name: &str) -> bool {
        ty.peeled().adt().is_some_and(|id| self.program.world.is_lang(id, name))
    }

    /// `to_string`, a function of the library's `fmt`, or one of the macros that format.
    fn formatting(&self, instance: &Instance, def: &Def) -> Unseen {
        let (world, result, is_macro) = (self.program.world, &instance.result, def.name() == "formatted");
        let (operands, is_writing) = match def.name() {
            "formatted" => (&instance.params[0].args[..], self.is_lang(result, "Result")),
            name => (&instance.params[..], name.starts_with("write_")),
        };
        let (writer, operands) = operands.split_at(usize::from(is_writing));
        let mut found = self.visit(operands, true);
        let is_text = !self.is_lang(result, "Result")
            || world.public_path(world.def(result.args[1].adt().unwrap_or(def.id)).scope) == ["fmt"];
        let is_plain_list = |ty: &Ty| {
            matches!(ty.peeled().head, Head::Slice | Head::Array)
                || self.is_lang(ty, "Vec")
                || self.is_lang(ty, "Iter") && ty.adt().is_some()
        };
        let doubt = match writer {
            _ if def.name() == "entries" && !is_plain_list(&operands[1]) => {
                Some("`entries` runs an iterator out of view".to_owned())
            }
            [own]
                if !["Formatter", "String", "Vec"].iter().any(|name| self.is_lang(own, name))
                    && !self.is_callers(own) =>
            {
                Some(format!("formatting may write anything to `{}`", world.show(own.peeled())))
            }
            _ => None,
        };
        if instance.params.iter().any(|param| param.any(&mut |part| self.is_lang(part, "Formatter")))
            || writer.iter().any(|own| self.is_callers(own))
        {
            found.assumptions.push("the caller's writer does not panic".to_owned());
        }
        let is_printing = is_macro && result.is_unit();
        found.assumptions.extend(is_printing.then(|| "the standard streams can be written".to_owned()));
        let has_sure_writer = writer.iter().any(|own| self.is_lang(own, "String") || self.is_lang(own, "Vec"));
        let errors = match writer {
            _ if is_printing || !is_text || self.is_lang(result, "String") => Errors::Fatal,
            [own] if !has_sure_writer && !self.is_lang(own, "Formatter") => Errors::Made,
            _ => Errors::Passed,
        };
        // What is written to a `Formatter` never comes back to the crate.
        let is_lost = writer.iter().all(|own| self.is_lang(own, "Formatter"));
        let answer =
            (self.is_lang(result, "Result") && is_lost).then(|| Value::Record(0, vec![Value::Record(0, Vec::new())]));
        Unseen { doubt: found.doubt.or(doubt), answer, errors, has_sure_writer, ..found }
    }

    fn visit(&self, types: &[Ty], is_formatting: bool) -> Unseen {
        let mut visit = Visit { is_formatting, found: Unseen::default(), seen: Vec::new() };
        types.iter().for_each(|ty| self.visit_parts(ty, &mut visit));
        visit.found
    }

    /// Adds what formatting a value runs, by whichever trait, or hashing it.
    fn visit_parts(&self, ty: &Ty, visit: &mut Visit) {
        let (world, (method, derive)) =
            (self.program.world, if visit.is_formatting { ("fmt", "Debug") } else { ("hash", "Hash") });
        let is_known = match ty.head {
            // The parameter of a struct stands for one of its arguments, which are all looked at.
            Head::Param(owner, index)
                if world.params(owner)[index].is_const || world.def(owner).adt_kind().is_some() =>
            {
                true
            }
            Head::Param(..) | Head::Projection(_)
                if self.is_callers(ty) && (visit.seen.is_empty() || ty.args.is_empty()) =>
            {
                return visit.found.assumptions.push(callers(format!("{}::{method}", world.show(ty))));
            }
            Head::Adt(id) if !world.def(id).is_library() => self.visit_adt(id, ty, derive, visit),
            // It is an `io::Error` or an `Arguments`.
            Head::Adt(id)
                if world.def(id).is_marked("opaque_type") && ["Error", "Arguments"].contains(&world.def(id).name()) =>
            {
                return visit
                    .found
                    .assumptions
                    .push(format!("what an `{}` holds formats without a panic", world.show(ty)));
            }
            // Its `Display` borrows it.
            Head::Adt(id) => !world.is_lang(id, "RefCell"),
            Head::Outside(_) | Head::Dyn(..) | Head::Opaque(..) | Head::Projection(_) | Head::Error(_) => false,
            _ => true,
        };
        if !is_known {
            visit
                .found
                .doubt
                .get_or_insert_with(|| format!("the code of `{}::{method}` is not in view", world.show(ty)));
        }
        ty.args.iter().for_each(|arg| self.visit_parts(arg, visit));
    }

    /// Gives whether all its code is known.
    fn visit_adt(&self, id: DefId, ty: &Ty, derive: &str, visit: &mut Visit) -> bool {
        let (world, def) = (self.program.world, self.program.world.def(id));
        let written = self.visitors.get(&(ty.head, visit.is_formatting)).map_or(&[][..], Vec::as_slice);
        if !visit.seen.contains(&ty.head) {
            visit.seen.push(ty.head);
            visit.found.runs.extend(written.iter().flatten());
            for variant in (0..def.variants().len()).filter(|_| world.derives(&def, derive)) {
                world.fields(id, variant).iter().for_each(|field| self.visit_parts(field, visit));
            }
        }
        // What is written for all types takes their methods on trust, as it must not those of a crate's own.
        let is_written = |part: &Ty| part.adt().is_some_and(|id| !world.def(id).is_library());
        let is_trusting = !written.is_empty() && ty.args.iter().any(|arg| arg.any(&mut { is_written }));
        let has_code = (!written.is_empty() || world.derives(&def, derive)) && !self.program.gaps.has_unknown_macros;
        has_code
            && !written.contains(&None)
            && !is_trusting
            && !world.has_foreign_derive(&def)
            && !world.is_opaque(&def)
    }
}
