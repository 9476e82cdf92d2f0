//! The obvious instances of a generic function: `&[u8]` for `AsRef<[u8]>`, the crate's own types for its own trait.

use stipula_frontend::instances::{Context, Program};
use stipula_frontend::names::DefId;
use stipula_frontend::solve::{Answer, Selection, Source};
use stipula_frontend::types::{Head, Predicate, Ty};
use stipula_ir::{FloatTy, IntTy, Mutability};

const MAX_INSTANCES: usize = 8;
/// How many types are taken for a parameter whose bounds point to none.
const MAX_SAMPLES: usize = 2;
/// How many choices are tried for one function.
const MAX_TRIES: usize = 300;

const VIEWS: [&str; 4] = ["AsRef", "AsMut", "Borrow", "BorrowMut"];

/// The library has no `impl`s of these, but nearly every type implements them.
const COMMON_TRAITS: [&str; 8] = ["Debug", "Display", "LowerHex", "UpperHex", "Hash", "Send", "Sync", "Unpin"];

#[derive(Default)]
pub struct Obvious {
    /// The generic arguments of each.
    pub instances: Vec<Vec<Ty>>,
    /// Some argument is a mere sample, such as one length of many.
    pub is_sample: bool,
    tries: usize,
}

/// A type in an item's signature, and what it is to be.
pub type Wish<'a> = Option<(&'a Ty, &'a Ty)>;

pub fn instances(program: &Program, def: DefId, wish: Wish) -> Obvious {
    let mut found = Obvious::default();
    extend(program, def, wish, &mut Vec::new(), &mut found);
    found
}

/// Goes on from the arguments that have been chosen, by their indices. Gives whether they lead to an instance.
fn extend(program: &Program, def: DefId, wish: Wish, chosen: &mut Vec<(usize, Ty)>, found: &mut Obvious) -> bool {
    found.tries += 1;
    if found.tries > MAX_TRIES || found.instances.len() >= MAX_INSTANCES {
        found.is_sample = true;
        return false;
    }
    let Some(args) = inferred(program, def, wish, chosen) else { return false };
    let Some(index) = args.iter().position(Ty::has_vars) else {
        found.instances.push(args);
        return true;
    };
    let (Choices { types, wanted, is_sample }, mut taken) = (choices(program, def, index), 0);
    found.is_sample |= is_sample;
    for ty in types {
        chosen.push((index, ty));
        taken += usize::from(taken < wanted && extend(program, def, wish, chosen, found));
        chosen.pop();
    }
    taken > 0
}

/// All the arguments, as far as they follow from some, unless those break a bound.
fn inferred(program: &Program, def: DefId, wish: Wish, chosen: &[(usize, Ty)]) -> Option<Vec<Ty>> {
    let mut solver = program.solver(Context::default());
    let args = solver.fresh_args(def);
    if let Some((written, wanted)) = wish {
        let written = solver.normalize(&written.subst(&args));
        solver.table.unify(&written, wanted).then_some(())?;
    }
    chosen.iter().all(|(index, ty)| solver.table.unify(&args[*index], ty)).then_some(())?;
    solver.require_all(&program.world.all_predicates(def), &args);
    solver.solve();
    let args: Vec<Ty> = args.iter().map(|arg| solver.table.resolve(arg)).collect();
    if !solver.failed.is_empty() || solver.evaluate_pending() == Answer::No {
        return None;
    }
    // The solver takes it that any type may be an `io::Read`, say, and leaves that to rustc.
    let is_met = |bound: &Predicate| match bound.subst(&args) {
        Predicate::Implements(of) if !of.args.iter().any(|arg| arg.has_vars() || arg.has_aliases()) => {
            let is_common = COMMON_TRAITS.contains(&program.world.def(of.def).name());
            let is_io = program.world.public_path(program.world.def(of.def).scope) == ["io"];
            let is_seen = !matches!(solver.select(&of), Selection::Found(Source::Assumed));
            is_common || is_seen && (!is_io || solver.evaluate(&Predicate::Implements(of)) == Answer::Yes)
        }
        _ => true,
    };
    program.world.all_predicates(def).iter().all(is_met).then_some(args)
}

struct Choices {
    types: Vec<Ty>,
    /// How many of those that fit are taken.
    wanted: usize,
    is_sample: bool,
}

fn choices(program: &Program, def: DefId, index: usize) -> Choices {
    let (world, samples) = (program.world, |types: Vec<Ty>| Choices { types, wanted: MAX_SAMPLES, is_sample: true });
    let param = &world.params(def)[index];
    if param.is_const {
        let is_flag = world.const_param_type(def, index).head == Head::Bool;
        let values = if is_flag { [Head::Flag(false), Head::Flag(true)] } else { [Head::Number(4), Head::Number(0)] };
        return samples(values.map(Ty::plain).into());
    }
    let on_it = |bound: Predicate| match bound {
        Predicate::Implements(of) if of.args[0] == param.ty => Some(world.def(of.def)),
        _ => None,
    };
    if let Some(types) = by_shape(program, def, &param.ty) {
        return samples(types);
    }
    let bounds: Vec<_> = world.environment(def).iter().cloned().filter_map(on_it).collect();
    let (byte, text) = (Ty::int(IntTy::U8), Ty::plain(Head::Str));
    let views = vec![
        byte.slice().borrowed(Mutability::Shared),
        byte.slice().borrowed(Mutability::Mutable),
        text.borrowed(Mutability::Shared),
    ];
    let numbers = vec![byte.clone(), Ty::int(IntTy::I32), Ty::plain(Head::Float(FloatTy::F64))];
    let of = |path, part: &Ty| Ty::new(Head::Adt(world.lang(path)), vec![part.clone()]);
    let others = vec![
        of("vec::Vec", &byte),
        Ty::plain(Head::Adt(world.lang("string::String"))),
        of("io::Cursor", &views[0]),
        of("vec::Vec", &views[2]),
        of("vec::IntoIter", &byte),
    ];
    let common = [converted_to(program, def, &param.ty), numbers, views.clone(), others].concat();
    if let Some(own) = bounds.iter().find(|bound| !bound.is_library()) {
        let (generic, closed): (Vec<Ty>, Vec<Ty>) =
            world.impls_of(own.id).into_iter().map(|id| world.type_of(id)).partition(Ty::has_params);
        return match generic.is_empty() {
            true => Choices { wanted: closed.len(), types: closed, is_sample: false },
            false => samples([closed, common].concat()),
        };
    }
    match bounds.iter().any(|bound| VIEWS.contains(&bound.name())) {
        true => Choices { types: views, wanted: 1, is_sample: false },
        false => samples(common),
    }
}

/// Each `T` of a parameter's bounds `Into<T>`, which meets that bound itself.
fn converted_to(program: &Program, def: DefId, param: &Ty) -> Vec<Ty> {
    let target = |bound: &Predicate| match bound {
        Predicate::Implements(of) if of.args[0] == *param && program.world.is_lang(of.def, "Into") => {
            Some(of.args[1].clone()).filter(|target| !target.has_params())
        }
        _ => None,
    };
    program.world.environment(def).iter().filter_map(target).collect()
}

/// What a user could pass for a closure, a range, or an iterator whose items are named.
fn by_shape(program: &Program, def: DefId, param: &Ty) -> Option<Vec<Ty>> {
    let world = program.world;
    // What other parameters are is up to their own bounds.
    let sample = |ty: &Ty| ty.subst(&vec![Ty::int(IntTy::U8); world.params(def).len()]);
    let holder = |path, value: &Ty| Ty::new(Head::Adt(world.lang(path)), vec![sample(value)]);
    world.environment(def).iter().find_map(|bound| {
        let (of, args, value) = match bound {
            Predicate::Implements(of) => (world.def(of.def), &of.args, None),
            Predicate::Equals(alias, value) if let Head::Projection(member) = alias.head => {
                (world.def(world.def(member).parent?), &alias.args, Some(value))
            }
            _ => return None,
        };
        Some(match (of.name(), value) {
            _ if args[0] != *param || !of.is_library() => return None,
            ("FnOnce", Some(value)) => {
                vec![sample(&Ty::new(Head::FnPtr, [&args[1].args[..], std::slice::from_ref(value)].concat()))]
            }
            ("IntoIterator", Some(value)) => vec![holder("vec::Vec", value)],
            ("Iterator", Some(value)) => vec![holder("ops::Range", value), holder("vec::IntoIter", value)],
            ("RangeBounds", None) => vec![holder("ops::Range", &args[1]), holder("ops::RangeInclusive", &args[1])],
            _ => return None,
        })
    })
}
