//! From the typed tree to the IR, for one instance at a time. Every check is made here, by [`Lowerer::require`].
//!
//! Bodies and clauses go through the same code. In a body, an expression's effects and checks become statements before
//! its pure value; in a clause there are no effects, and the checks become guards around the value.
//!
//! The library's functions and all closures are inlined, so that the prover and the emitter know no method and no
//! iterator. A check inside the library is reported at the call that led there.

mod alone;
mod arith;
mod bounds;
mod branch;
mod builder;
mod call;
mod clause;
mod closure;
mod contract;
mod derived;
mod drops;
mod dynamic;
mod escapes;
mod exhaustive;
mod expr;
pub mod fold;
mod frame;
mod guards;
mod inline;
mod leeway;
mod levels;
mod loops;
mod order;
mod pattern;
mod place;
mod promotion;
mod pure;
mod ranges;
mod simplify;
mod termination;

pub use alone::{Alone, Conjuncts};
pub(crate) use arith::{cast, fits, inexact, literal};
pub(crate) use builder::Lowerer;
pub(crate) use expr::Want;
pub(crate) use fold::{folded, index, is_variant, record};
pub use levels::Level;
pub(crate) use simplify::after_each;
pub use termination::{FALLS, NOT_NEGATIVE};

use crate::instances::{Code, Program, State};
use stipula_ir::FnId;

/// Lowers one instance. `cycle` holds the functions that it is recursive with.
pub fn function(program: &mut Program, id: FnId, cycle: &[FnId]) {
    let (world, outer_failure) = (program.world, program.failure.take());
    let instance = &mut program.instances[id.0];
    (instance.state, instance.objects_seen) = (State::Lowering, None);
    let (function, sites, in_library, capacities, errors) = world.log.within(instance.def(), || {
        let mut lowerer = Lowerer::new(program, id, cycle);
        lowerer.function();
        (lowerer.out, lowerer.sites, lowerer.library_checks, lowerer.capacities, lowerer.errors)
    });
    // It may have become an entry in the meantime.
    let access = program.unit.functions[id.0].access;
    program.unit.functions[id.0] = stipula_ir::Function { access, ..function };
    let instance = &mut program.instances[id.0];
    instance.in_library = in_library;
    (instance.state, instance.sites, instance.capacities, instance.errors) = (State::Done, sites, capacities, errors);
    instance.failure = std::mem::replace(&mut program.failure, outer_failure);
}

/// Which calls are recursive shows only when all is lowered, so the functions that make them are lowered once more.
pub fn recursive_functions(program: &mut Program) {
    for cycle in termination::cycles(&program.unit) {
        for &id in &cycle {
            let function = &program.unit.functions[id.0];
            let is_loop = matches!(program.instances[id.0].code, Code::Loop(_));
            if !is_loop && (function.has_measure || matches!(function.body, stipula_ir::Body::Spec { .. })) {
                self::function(program, id, &cycle);
            }
        }
    }
}
