//! IR with unknown constants, opaque types and bodies, cells and recursive types, made by patching stand-ins.
//!
//! A source may hold choices, written `«right ~ wrong»`. With the right text at each, everything must be proven. With
//! the wrong text at any one, something must not be.

mod cells;
mod emitted;
mod generics;
mod patch;
mod recursion;

use crate::support::*;
use stipula_driver::Compiled;
use stipula_driver::discharge::solver::Solvers;
use stipula_driver::ir::eval::{self, Stop};
use stipula_driver::ir::{Unit, Value};

fn patched(items: &str) -> Unit {
    let mut unit = lower(&format!("{}{items}", patch::STAND_INS));
    patch::patch(&mut unit);
    unit
}

/// All the passes, with the IR validated and the C emitted.
#[track_caller]
fn finish(unit: Unit) -> Compiled {
    let environment = with_solver();
    let options = options(&environment, None);
    let compiled = stipula_driver::finish(unit, &options, &Solvers::new(environment.solver_options(None)));
    assert!(compiled.diagnostics.iter().all(|it| it.code != "internal"), "{}", describe_all(&compiled.diagnostics));
    compiled
}

#[track_caller]
fn open(items: &str) -> Vec<String> {
    let compiled = finish(patched(items));
    let entries = compiled.report["obligations"].as_array().unwrap().iter();
    let open = entries.filter(|entry| entry["status"] != "proven" && entry["cause"] != "boundary");
    open.map(|entry| entry["reason"].to_string()).collect()
}

#[track_caller]
fn twins(source: &str) {
    let variant = |wrong: Option<usize>| -> String {
        let pick = |(index, part): (usize, &str)| match part.split_once(" ~ ").filter(|_| index % 2 == 1) {
            Some((right, other)) => (if wrong == Some(index / 2) { other } else { right }).to_owned(),
            None => part.to_owned(),
        };
        source.split(['«', '»']).enumerate().map(pick).collect()
    };
    assert!(source.contains('«'), "a proven case needs a twin");
    assert_eq!(open(&variant(None)), [""; 0]);
    for wrong in (0..source.matches('«').count()).map(|index| variant(Some(index))) {
        assert!(!open(&wrong).is_empty(), "{wrong}");
    }
}

/// What `f` gives, as Rust would show it.
fn run(items: &str, args: &[Value]) -> Result<String, Stop> {
    let unit = patched(items);
    let f = function(&unit, "f");
    eval::call(&unit, f, args, eval::COMPILE_TIME_FUEL)
        .map(|it| unit.show_value(&it, unit.functions[f.0].return_type()))
}
