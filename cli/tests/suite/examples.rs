//! The examples that use the C without Rust build by their Makefiles and run, and their C is as it was last reviewed.

use crate::support::{Exits, Folder, TOOL, assert_has, checkout};
use expect_test::expect_file;
use std::fs;

/// Builds a copy of an example, and returns it with what `make run` prints.
fn make_run(name: &str, unit: &str) -> (Folder, String) {
    let (folder, example) = (Folder::new(), checkout().join("examples").join(name));
    for file in example.read_dir().unwrap().map(|entry| entry.unwrap()).filter(|file| file.path().is_file()) {
        folder.write(file.file_name().to_str().unwrap(), fs::read(file.path()).unwrap());
    }
    let printed = make(&folder, "run");
    for file in [format!("{unit}.c"), format!("{unit}.h")] {
        expect_file![example.join("c").join(&file)].assert_eq(&folder.read(&format!("build/{file}")));
    }
    (folder, printed)
}

fn make(folder: &Folder, goal: &str) -> String {
    folder.command("make").args(["--silent", goal, "BUILD=build", &format!("STIPULA='{TOOL}'")]).exits(0).stdout
}

#[test]
fn a_c_program_uses_the_library() {
    let (folder, printed) = make_run("c-library", "cobs");
    assert_eq!(printed, "frame: 03 11 22 02 33\npacket: 11 22 00 33\nrefused: truncated\n");
    let misused = folder.command(folder.path("build/demo")).arg("short").output().unwrap();
    assert!(!misused.status.success() && misused.stdout.is_empty());
    assert_has(&String::from_utf8_lossy(&misused.stderr), "`frame.len() > packet.len()` in cobs::encode at cobs.rs:");
}

#[test]
fn a_broken_precondition_reaches_the_firmware_s_handler() {
    let trap = "trap: requires check failed: `sample < 4096` in meter::report at meter.rs:32\n";
    assert_eq!(make_run("cortex-m", "meter").1, format!("0.000 V\n1.650 V\n3.300 V\n{trap}"));
}

#[test]
fn the_uart_answers_frames_within_the_stack_that_was_worked_out() {
    let (folder, answers) = make_run("uart", "uart");
    assert_eq!(answers, "$HELLO*42\n$?*3F\n$MORE THAN THE RING HOLDS*11\n$?*3F\n");
    let numbers = |goal: &str| -> Vec<u32> {
        let printed = make(&folder, goal);
        printed.lines().filter_map(|line| line.split_whitespace().find_map(|word| word.parse().ok())).collect()
    };
    let ([interrupt, run], [used]) = (&numbers("stack")[..], &numbers("painted")[..]) else { panic!() };
    // The processor pushes eight words for an interrupt, and one more to align them.
    assert!((run / 2 + 32..=run + 36 + interrupt).contains(used), "{used}, of {run} and {interrupt}");
}
