//! Runs each `#[example(..)]`, and asks whether the contract alone would have told its result.

use super::Policy;
use stipula_ir::eval::{self, Stop};
use stipula_ir::{Diagnostic, FnId, Value};

impl Policy<'_> {
    pub(super) fn examples(&mut self) {
        for id in &self.subjects {
            for example in &self.analysis.function(*id).annotations.examples {
                self.found.extend(self.example(*id, *example));
            }
        }
    }

    fn example(&self, of: FnId, example: FnId) -> Option<Diagnostic> {
        let unit = self.analysis.unit;
        let pos = self.analysis.function(example).pos;
        let error = |code, what: &str| Diagnostic::error(code, pos, format!("the example `{}` {what}", unit.text(pos)));
        Some(match eval::call(unit, example, &[], eval::COMPILE_TIME_FUEL) {
            Ok(Value::Bool(true)) if stipula_discharge::example_is_loose(unit, self.solvers, example) => {
                let message =
                    format!("the contract of `{}` would allow this example to be false", unit.function_name(of));
                Diagnostic::warning("loose-contract", pos, message)
                    .note("the example holds when it is run, but callers know only the contract")
                    .help("add an `ensures` that tells the result for these arguments")
            }
            Ok(Value::Bool(true)) => return None,
            Ok(_) => error("false-example", "is false").help("correct the example or the function"),
            Err(Stop::Trap(function, check)) => {
                let info = &self.analysis.function(function).checks[check.0];
                let failure = format!("this {} check fails: `{}`", info.kind.name(), info.text);
                self.point_at(error("false-example", "panics"), info.pos, &failure)
                    .help("correct the example or the function")
            }
            Err(Stop::OutOfFuel) => error("unrunnable-example", "is too much work to run while compiling")
                .note(format!(
                    "the limits are {} steps, {} elements and a depth of {}",
                    eval::COMPILE_TIME_FUEL,
                    eval::MAX_ELEMENTS,
                    eval::MAX_DEPTH
                ))
                .help("use smaller arguments, or make it a `#[test]`"),
            Err(Stop::Unsupported) => {
                error("unrunnable-example", "needs foreign code or another unit, which cannot run while compiling")
                    .help("make it a `#[test]`")
            }
        })
    }
}
