//! Makes calls of one argument in the evaluator and in the C, and compares each with what is expected of it.

use crate::support::*;
use stipula_ir::{FnId, Unit, Value, eval};

pub struct Call {
    /// It takes a `usize` and returns one.
    pub function: String,
    pub argument: usize,
    /// `None` if it traps.
    pub result: Option<usize>,
}

const DRIVER: &str = r#"
#include <setjmp.h>
#include <stdio.h>
#include "m.h"
static jmp_buf trapped;
void stp_trap_handler(const char *message) { (void)message; longjmp(trapped, 1); }
static void show(size_t (*function)(size_t), size_t argument) {
    if (setjmp(trapped)) puts("None"); else printf("Some(%zu)\n", function(argument));
}
"#;

pub fn check(unit: &Unit, calls: &[Call]) {
    for call in calls {
        let result = match eval::call(unit, call.id(unit), &[Value::Int(call.argument.into())], 1 << 24) {
            Ok(Value::Int(result)) => Some(result.try_into().unwrap()),
            Err(eval::Stop::Trap(..)) => None,
            other => panic!("{} gives {other:?}", call.text()),
        };
        assert_eq!(result, call.result, "{} in the evaluator", call.text());
    }
    check_c(unit, Proofs::Off, "tcc", calls.iter().collect());
    // These do not trap, so all their checks may be dropped, which lets tidying and tuning go further.
    let returning = calls.iter().filter(|call| call.result.is_some()).collect();
    check_c(unit, Proofs::On, "gcc -DSTP_TUNED=1 -fsanitize=address,undefined -fno-sanitize-recover=all", returning);
}

fn check_c(unit: &Unit, proofs: Proofs, compiler: &str, calls: Vec<&Call>) {
    let output = emitted(unit, proofs);
    let show =
        |call: &&Call| format!("show({}, {});\n", output.names[call.id(unit).0].as_ref().unwrap(), call.argument);
    let folder = Folder::of(&output);
    folder.write("main.c", &format!("{DRIVER}int main(void) {{\n{}}}\n", calls.iter().map(show).collect::<String>()));
    folder.must(&format!("{compiler} -DSTP_CUSTOM_TRAP_HANDLER -DSTP_NO_DISPATCH m.c main.c -o program"));
    let found = folder.must("./program");
    assert_eq!(found.lines().count(), calls.len());
    for (found, call) in found.lines().zip(calls) {
        assert_eq!(found, format!("{:?}", call.result), "{}, built by {compiler}", call.text());
    }
}

impl Call {
    fn id(&self, unit: &Unit) -> FnId {
        unit.function_ids().find(|id| unit.function_name(*id) == self.function).expect(&self.function)
    }

    fn text(&self) -> String {
        format!("{}({})", self.function, self.argument)
    }
}
