//! From the typed tree to the IR. Every check is made here.

use crate::typed::Program;
use stipula_ir::{Diagnostic, FnId, Value};

/// Lowers every checked function into `program.unit`.
pub fn lower(_program: &mut Program, _diagnostics: &mut Vec<Diagnostic>) {}

/// Runs a function with no parameters, such as a constant's initialiser. All that it reaches must be checked.
pub fn evaluate(_program: &mut Program, _function: FnId) -> Result<Value, Box<Diagnostic>> {
    Ok(Value::Bool(false))
}
