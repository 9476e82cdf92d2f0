//! Makes a program that links libz3 answer as the `z3` program does.
//!
//! Such a program names itself as the solver. It then runs as a child like any other, so budgets, kills and verdicts
//! are the same, and a crash in Z3 takes nothing with it.

use super::process::{ARGUMENTS, MAX_MEGABYTES};
use std::ffi::{CStr, CString};
use std::io::{self, Write};

/// To be called first in `main`. If this process was started as a solver, answers until its input ends, and exits.
pub fn serve_if_asked() {
    if std::env::args_os().skip(1).take(ARGUMENTS.len()).eq(ARGUMENTS) {
        z3::set_global_param("memory_max_size", MAX_MEGABYTES);
        while let Ok(true) = z3::with_z3_config(&z3::Config::new(), serve_until_reset) {}
        std::process::exit(0);
    }
}

/// Tells whether the input goes on. What follows a `reset` needs a new context, since the library keeps an old one's
/// terms where the program forgets them.
fn serve_until_reset() -> io::Result<bool> {
    let mut commands = String::new();
    for line in io::stdin().lines() {
        let line = line?;
        if line == "(reset)" {
            return Ok(true);
        }
        commands.extend([&line, "\n"]);
        if line.starts_with("(echo ") {
            io::stdout().write_all(evaluate(&std::mem::take(&mut commands)).as_bytes())?;
        }
    }
    Ok(false)
}

/// Runs SMT-LIB commands in this thread's context, and returns all that they print. Unlike `Solver::from_string`, this
/// keeps the errors.
pub fn evaluate(commands: &str) -> String {
    let Ok(commands) = CString::new(commands) else { return "(error \"a NUL in the input\")\n".to_owned() };
    let context = z3::Context::thread_local();
    // SAFETY: the context is alive, and the text that it returns is copied before its next call.
    unsafe {
        let output = z3_sys::Z3_eval_smtlib2_string(context.get_z3_context(), commands.as_ptr());
        if output.is_null() { String::new() } else { CStr::from_ptr(output).to_string_lossy().into_owned() }
    }
}
