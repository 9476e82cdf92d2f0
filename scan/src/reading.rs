//! Reads a crate whole. What cannot be read becomes a *gap*: a function of which only the signature is known.

use crate::exposure;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use stipula_frontend::World;
use stipula_frontend::instances::{Code, Context, Gaps, Instance, Program, State};
use stipula_frontend::names::{Def, OWN};
use stipula_frontend::tree::BodyId;
use stipula_ir::{Body, Diagnostic, Pos};

/// The codes of the gaps that no better reader would close.
pub const UNSAFE: &str = "unsafe";
pub const PROCEDURAL_MACRO: &str = "procedural-macro";

/// How the crate runs. As C it has no gaps, so they call nothing.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Rust,
    C,
}

/// The functions that get a verdict, in the order of the source.
pub fn subjects(world: &World) -> Vec<Rc<Def>> {
    let has_code = |def: &Rc<Def>| def.function().is_some_and(|own| own.body.is_some()) && !def.item.is("spec");
    world.defs_of(OWN).into_iter().filter(|def| has_code(def) && !def.is_aside.get()).collect()
}

/// The gaps that show before any instance is made.
pub fn first_gaps(world: &World) -> Gaps {
    let mut gaps = Gaps::default();
    for def in subjects(world) {
        let check = || world.checked(BodyId::Code(def.id)).err().map(|reported| world.log.error(reported));
        let checked = || surviving(check).unwrap_or_else(|why| Some(internal(world.pos(def.span()), &why)));
        gaps.items.extend(refusal(world, &def).or_else(checked).map(|why| (def.id, why)));
    }
    gaps
}

/// Why a function is not to be read, whatever its body holds.
fn refusal(world: &World, def: &Def) -> Option<Diagnostic> {
    let modules = world.ancestors(def.scope).filter_map(|scope| scope.def.get().copied());
    for around in [def.id].into_iter().chain(def.parent).chain(modules).map(|id| world.def(id)) {
        if let Some(attribute) = world.foreign_attribute(&around) {
            let message = format!("the procedural macro `{}` may change it", attribute.name);
            return Some(Diagnostic::error(PROCEDURAL_MACRO, world.pos(attribute.meta), message));
        }
    }
    let function = def.function()?;
    let in_body = |tokens: &[stipula_syntax::Token]| {
        tokens.windows(2).find(|pair| pair[0].is("unsafe") && pair[1].opens("{")).map(|pair| pair[0].pos)
    };
    match function.unusual {
        Some(word) if word.name == "unsafe" => {
            Some(Diagnostic::error(UNSAFE, world.pos(word.span), "it is an `unsafe fn`"))
        }
        Some(word) if word.name == "async" => {
            Some(Diagnostic::error("async", world.pos(word.span), "it is an `async fn`"))
        }
        _ => Some(Diagnostic::error(
            UNSAFE,
            world.tokens.with(function.body.as_ref()?.span, in_body)?,
            "it has `unsafe` code",
        )),
    }
}

/// Builds the crate, with whatever `extend` adds, again and again until no instance has an error.
pub fn build<'w, T>(
    world: &'w World,
    gaps: &mut Gaps,
    used: Use,
    extend: impl Fn(&mut Program<'w>) -> T,
) -> Result<(Program<'w>, T), String> {
    loop {
        if used == Use::Rust {
            exposure::mark(world, gaps);
        }
        let mut program = Program::new(world);
        program.gaps = gaps.clone();
        let made = surviving(|| {
            program.build();
            instantiate_rest(&mut program);
            let made = extend(&mut program);
            program.lower_waiting();
            program.refuse_cells_of_borrows();
            made
        });
        let known = gaps.items.len() + gaps.instances.len();
        add_gaps(&program, made.as_ref().err(), gaps);
        if gaps.items.len() + gaps.instances.len() == known {
            let made = made.map_err(|why| internal(Pos::default(), &why).message)?;
            finish(&mut program);
            return Ok((program, made));
        }
    }
}

/// A `const fn` that only constants call has no instance yet.
fn instantiate_rest(program: &mut Program) {
    let used: rustc_hash::FxHashSet<Code> = program.instances.iter().map(|instance| instance.code).collect();
    for def in subjects(program.world).iter().filter(|def| !used.contains(&Code::Item(def.id))) {
        _ = program.callee(Code::Item(def.id), program.world.identity(def.id), context_of(def));
    }
    program.lower_waiting();
}

pub fn context_of(def: &Def) -> Context {
    Context { owner: Some(def.id), site: def.span(), ..Context::default() }
}

fn add_gaps(program: &Program, crash: Option<&String>, gaps: &mut Gaps) {
    let world = program.world;
    let error = |instance: &Instance| match crash {
        Some(why) if instance.state == State::Lowering => Some(internal(world.pos(instance.context.site), why)),
        _ => instance.failure.map(|reported| world.log.error(reported)).or_else(|| instance.errors.first().cloned()),
    };
    for instance in program.instances.iter().filter(|own| program.gaps.reason(own.code, &own.args).is_none()) {
        match (error(instance), instance.code) {
            (None, _) => {}
            (Some(why), Code::Item(id)) if instance.args.is_empty() => _ = gaps.items.insert(id, why),
            (Some(why), code) => _ = gaps.instances.insert((code, instance.args.clone()), why),
        }
    }
}

fn finish(program: &mut Program) {
    program.finish();
    let world = program.world;
    program.unit.name = world.package_name(OWN).unwrap_or_default();
    program.unit.sources = world.sources();
    // Nothing checks these as the crate runs, so nothing may rest on them.
    for function in
        program.unit.functions.iter_mut().filter(|own| matches!(own.body, Body::Opaque(_) | Body::Foreign(_)))
    {
        function.ensures.clear();
        function.checks.truncate(function.requires.len());
    }
}

/// A warning for each place outside any function that is not read.
pub fn remarks(world: &World) -> Vec<Diagnostic> {
    let outside =
        world.log.errors().into_iter().filter(|(item, error)| item.is_none() && world.is_own_file(error.pos.file));
    let remark = |(_, error): (_, Diagnostic)| {
        Diagnostic::warning("unread", error.pos, format!("{}, so any functions here have no verdict", error.message))
    };
    let mut remarks: Vec<Diagnostic> = outside.map(remark).collect();
    remarks.dedup();
    remarks
}

/// The front end speaks of units, and a scanned crate has none.
pub fn reworded(message: &str) -> String {
    message.replace(" in a unit", "").replace(" in this unit", "").replace("a unit", "Stipula")
}

fn internal(pos: Pos, why: &str) -> Diagnostic {
    Diagnostic::error("internal", pos, format!("Stipula met a bug of its own ({why}); please report it"))
}

/// A panic in the front end must cost one function, and not the scan.
pub fn surviving<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| stipula_discharge::panic_message(&*panic))
}
