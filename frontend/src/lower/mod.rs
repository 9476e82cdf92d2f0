//! From the typed tree to the IR. Every check is made here, by [`Lowerer::require`].
//!
//! Bodies and clauses go through the same code. In a body, an expression's effects and checks become statements before
//! its pure value; in a clause there are no effects, and the checks become guards around the value.

mod arith;
mod bounds;
mod branch;
mod builder;
mod call;
mod clause;
mod contract;
mod expr;
mod iter;
mod loops;
mod order;
mod pattern;
mod place;
mod termination;

pub(crate) use arith::{cast, fits, literal};
pub(crate) use builder::Lowerer;
pub(crate) use place::{Span, index, is_variant, record};

use crate::typed::Program;
use std::collections::BTreeSet;
use stipula_ir::eval::{self, COMPILE_TIME_FUEL, Stop};
use stipula_ir::{Body, Diagnostic, FnId, Value};

/// Lowers every checked function into `program.unit`.
pub fn lower(program: &mut Program, diagnostics: &mut Vec<Diagnostic>) {
    let mut found = vec![Vec::new(); program.functions.len()];
    for id in program.unit.function_ids() {
        let function = &program.unit.functions[id.0];
        if !function.annotations.compile_time || matches!(function.body, Body::Missing) {
            found[id.0] = lower_function(program, id, &[]);
        }
    }
    // Which calls are recursive shows only now, so the functions that make them are lowered once more.
    for cycle in termination::cycles(&program.unit) {
        for &id in &cycle {
            if program.functions[id.0].as_ref().is_some_and(|function| function.spec || function.decreases.is_some()) {
                found[id.0] = lower_function(program, id, &cycle);
            }
        }
    }
    for diagnostic in found.into_iter().flatten() {
        if !diagnostics.contains(&diagnostic) {
            diagnostics.push(diagnostic);
        }
    }
}

/// Runs a function with no parameters, such as a constant's initialiser. All that it reaches must be checked.
pub fn evaluate(program: &mut Program, function: FnId) -> Result<Value, Box<Diagnostic>> {
    let mut seen = BTreeSet::from([function]);
    let mut pending = vec![function];
    while let Some(id) = pending.pop() {
        if program.unit.functions[id.0].vars.is_empty()
            && let Some(error) = lower_function(program, id, &[]).into_iter().next()
        {
            return Err(Box::new(error));
        }
        pending.extend(program.unit.functions[id.0].references().into_iter().filter(|&next| seen.insert(next)));
    }
    let unit = &program.unit;
    let pos = unit.functions[function.0].pos;
    let error = |message: String| -> Diagnostic { Diagnostic::error("constant-fails", pos, message) };
    eval::call(unit, function, &[], COMPILE_TIME_FUEL).map_err(|stop| {
        Box::new(match stop {
            Stop::Trap(inside, check) => {
                let check = &unit.functions[inside.0].checks[check.0];
                let message = format!("this constant fails the {} check of `{}`", check.kind.name(), check.text);
                error(message).label(check.pos, "it fails here")
            }
            Stop::OutOfFuel => error(format!("this constant takes more than the limit of {COMPILE_TIME_FUEL} steps"))
                .help("compute it in a build script, or at run time"),
            Stop::Unsupported => error("this constant needs code from outside the unit".into())
                .help("move the `const fn` that it calls into this unit"),
        })
    })
}

/// Lowers one function, if it has been checked. `cycle` holds the functions that it is recursive with.
fn lower_function(program: &mut Program, id: FnId, cycle: &[FnId]) -> Vec<Diagnostic> {
    let Program { unit, functions, invariants, defaults, .. } = program;
    let Some(Some(source)) = functions.get(id.0) else { return Vec::new() };
    let header = unit.functions[id.0].clone();
    let mut lowerer = Lowerer::new(unit, builder::Typed { functions, invariants, defaults, cycle }, header, source);
    lowerer.function(source);
    let (function, errors) = (lowerer.out, lowerer.errors);
    unit.functions[id.0] = function;
    errors
}
