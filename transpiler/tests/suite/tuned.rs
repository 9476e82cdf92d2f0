//! Tuned code computes what the evaluator does, and each pass applies where it should.

use crate::support::{Folder, Proofs, STRICT, emitted, emitted_with, read};
use stipula_ir::{Unit, Value, eval};
use stipula_transpiler::{Options, Output};

const LENGTHS: [usize; 8] = [0, 1, 7, 10, 127, 129, 200, 300];

fn unit() -> Unit {
    read(include_str!("../programs/tuned.rs"), 64).remove(0)
}

#[test]
fn every_version_computes_what_the_evaluator_does() {
    let unit = unit();
    let run = unit.function_ids().find(|id| unit.function_name(*id) == "m::run").unwrap();
    let evaluated = |len: usize| match eval::call(&unit, run, &[Value::Int(len.into())], eval::COMPILE_TIME_FUEL) {
        Ok(Value::Int(hash)) => format!("{hash}\n"),
        other => panic!("{other:?}"),
    };
    let expected = LENGTHS.map(evaluated).concat();

    let folder = Folder::of(&emitted(&unit, Proofs::On));
    let prints = LENGTHS.map(|len| format!("printf(\"%\" PRIu64 \"\\n\", m_run({len}));")).concat();
    let main = format!("#include <inttypes.h>\n#include <stdio.h>\n#include \"m.h\"\nint main(void) {{ {prints} }}\n");
    folder.write("main.c", &main);
    let sanitized = "-O1 -fsanitize=address,undefined -fno-sanitize-recover=all -DSTP_NO_DISPATCH";
    for compiler in
        [format!("gcc {STRICT} -O3"), format!("clang {STRICT} -O2"), format!("gcc {sanitized}"), "tcc".into()]
    {
        folder.must(&format!("{compiler} m.c main.c -o main"));
        assert_eq!(folder.must("./main"), expected, "{compiler}");
    }
}

#[test]
fn each_pass_applies_where_it_should() {
    let unit = unit();
    let output = emitted(&unit, Proofs::On);
    let having = |text: &str| {
        let found = output.definitions.iter().filter(|(_, span)| output.source[span.clone()].contains(text));
        found.map(|(id, _)| unit.function_name(*id).replace("m::", "")).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(having("STP_XOR_TABLE"), "crc_right crc_left crc_by_helper crc_by_table");
    assert_eq!(having("weighted"), "sums_reduced sums_wrapping");
    assert_eq!(having("stp_keep_apart"), "chain");
    assert_eq!(having("stp_store_4_bytes"), "pixels");
    assert_eq!([having("stp_u64_from_le_bytes"), having("stp_u32_from_be_bytes")], ["words"; 2]);
    assert_eq!(having("STP_ONE_BY_ONE"), "translate");
    assert_eq!(having("STP_VECTORISED"), "sums_reduced sums_wrapping pixels stores_read_back");
    assert_eq!(having("stp_i32_min(stp_i32_max("), "clip");
    assert!(having("STP_SELECT").contains("selects") && !having("STP_SELECT").contains("aliased"));
}

#[test]
fn a_loop_with_a_check_in_it_is_left_alone() {
    let source = emitted(&unit(), Proofs::Off).source;
    assert!(!source.contains("STP_VECTORISED_VOID(m_pixels") && !source.contains("m_sums_reduced, ("), "{source}");
}

#[test]
fn nothing_is_tuned_on_request_or_for_a_small_machine() {
    let plain = emitted_with(&unit(), Proofs::On, Options { plain: true, ..Options::default() });
    let small = emitted(&read(include_str!("../programs/tuned.rs"), 32)[0], Proofs::On);
    let is_tuned = |output: Output| output.source.contains("stipula_tune.h");
    assert_eq!([plain, small, emitted(&unit(), Proofs::On)].map(is_tuned), [false, false, true]);
}

#[test]
fn only_code_that_cannot_trap_midway_is_restricted() {
    let copy =
        "#[requires(a.len() <= b.len())] pub fn f(a: &[u8], b: &mut [u8]) { for i in 0..a.len() { b[i] = g(a[i]); } }";
    let is_restricted = |helper: &str| {
        emitted(&crate::support::unit(&format!("{copy} fn g(x: u8) -> u8 {{ {helper} }}")), Proofs::On)
            .source
            .contains("restrict")
    };
    assert!(is_restricted("!x"));
    assert!(!is_restricted("assert!(x > 0); x"));
}
