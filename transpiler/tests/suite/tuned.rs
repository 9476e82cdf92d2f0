//! Tuned code computes what the evaluator does, and each pass applies where it should.

use crate::support::{Folder, Proofs, STRICT, emitted, emitted_with, read};
use expect_test::expect;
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
    let marks = [
        "stp_crc(",
        "weights[",
        "stp_u32_store_le(",
        "STP_VECTORISED",
        "stp_i32_min(stp_i32_max(",
        "STP_SELECT",
        "STP_ONE_BY_ONE",
    ];
    expect![[r#"
        stp_crc( crc_right crc_by_helper crc_by_table
        weights[ sums_reduced sums_wrapping
        stp_u32_store_le( pixels
        STP_VECTORISED sums_reduced sums_wrapping pixels stores_read_back resized bit_counts
        stp_i32_min(stp_i32_max( pixels
        STP_SELECT chain selects aliased pixels
        STP_ONE_BY_ONE crc_right crc_by_helper crc_by_table sums_reduced sums_wrapping guarded_loads translate bit_counts
    "#]]
    .assert_eq(&marks.map(|mark| format!("{mark} {}\n", having(mark))).concat());
    assert_eq!([having("stp_u64_from_le_bytes"), having("stp_u32_from_be_bytes")], ["words words"; 2]);
}

/// The tuned copies of a unit's functions.
fn copies(items: &str, proofs: Proofs) -> String {
    let source = emitted(&crate::support::unit(items), proofs).source;
    source.split_once("Faster copies").unwrap().1.to_owned()
}

#[test]
fn the_plain_code_is_the_same_but_for_its_first_line() {
    let (tuned, plain) = (
        emitted(&unit(), Proofs::On),
        emitted_with(&unit(), Proofs::On, Options { plain: true, ..Options::default() }),
    );
    for ((_, own), (_, span)) in tuned.definitions.iter().zip(&plain.definitions) {
        let lines = tuned.source[own.clone()].lines().filter(|line| !line.contains("STP_IF_TUNED"));
        assert_eq!(Vec::from_iter(lines), Vec::from_iter(plain.source[span.clone()].lines()));
    }
}

#[test]
fn a_result_of_an_inlined_callee_becomes_a_jump_and_fields_become_variables() {
    let items = "
        pub struct Reader<'a> { data: &'a [u8], at: usize }
        impl Reader<'_> {
            fn byte(&mut self) -> Result<u8, ()> { let byte = *self.data.get(self.at).ok_or(())?; self.at += 1; Ok(byte) }
            pub fn number(&mut self) -> Result<u32, ()> {
                let mut value = 0;
                loop { match self.byte()? { 0 => return Ok(value), byte => value = value * 3 ^ byte as u32 } }
            }
        }";
    expect![[r#"
        static stp_result_u32_unit m_Reader_number_tuned(m_Reader *self) {
            uint32_t value = 0;
            size_t at = self->at;
            const uint8_t *data = self->data.ptr;
            const size_t data_len = self->data.len;
            for (;;) {
                if (STP_RARELY(at >= data_len)) {
                    self->at = at;
                    return (stp_result_u32_unit){.tag = STP_ERR};
                }
                const uint8_t byte = data[at];
                if (!stp_usize_add_fits(at, 1)) {
                    self->at = at;
                    stp_trap("overflow check failed: `self.at += 1` in m::Reader::byte at m.rs:3");
                }
                at++;
                if (byte == 0) {
                    self->at = at;
                    return (stp_result_u32_unit){.tag = STP_OK, .ok = value};
                }
                if (!stp_u32_mul_fits(value, 3)) {
                    self->at = at;
                    stp_trap("overflow check failed: `value * 3` in m::Reader::number at m.rs:6");
                }
                value = (value * 3) ^ byte;
            }
        }

        #endif
    "#]]
    .assert_eq(copies(items, Proofs::Off).split_once("TUNED\n\n").unwrap().1);
}

#[test]
fn a_loop_that_only_mixes_its_data_gets_no_lookup_and_no_branch_on_it() {
    let mix = |round: &str| {
        let items = format!(
            "pub fn f(a: &[u8]) -> u32 {{ let mut h = 1u32; for &b in a {{ h ^= b as u32; for _ in 0..8 {{ {round} }} }} h }}"
        );
        copies(&items, Proofs::On)
    };
    let (crc, other) = (mix("h = h >> 1 ^ 0xEDB88320 & (h & 1).wrapping_neg();"), mix("h ^= h << 13; h ^= h >> 17;"));
    assert!(crc.contains("stp_crc(") && !other.contains("stp_crc("));
    for copy in [crc, other] {
        let mut tests = copy.lines().filter(|line| line.contains("if (") || line.contains('?'));
        assert!(tests.all(|line| line.contains("rounds") || line.contains("stp_has_crc")), "{copy}");
        let indexed = copy.split('[').rev().skip(1).map(|before| before.rsplit([' ', '&', '(']).next().unwrap());
        assert!(indexed.into_iter().all(|name| ["a", "constants"].contains(&name)), "{copy}");
    }
}

#[test]
fn a_result_that_is_handed_on_is_not_copied() {
    let items = "
        #[inline(never)] fn tail(a: &[u8]) -> Result<(u8, usize), u64> { a.first().map(|b| (*b, a.len())).ok_or(7) }
        pub fn f(a: &[u8]) -> Result<(u8, usize), u64> { for b in a { if *b == 0 { return Err(1); } } tail(a) }";
    assert!(copies(items, Proofs::On).contains("return m_tail(a, a_len);"));
}

#[test]
fn the_first_rounds_of_a_varint_shift_by_constants() {
    let items = "
        pub fn f(a: &[u8]) -> Option<u64> {
            let (mut value, mut shift, mut at) = (0, 0, 0);
            loop {
                value |= (*a.get(at)? as u64 & 127) << shift;
                if a[at] < 128 { return Some(value); }
                at += 1;
                shift += 7;
            }
        }";
    assert!(copies(items, Proofs::On).contains("<< 14"));
}

#[test]
fn of_two_choices_down_a_heap_only_the_second_is_a_select() {
    let items = "
        pub fn f(a: &mut [u32], mut at: usize) {
            loop {
                let mut least = at;
                if 2 * at + 1 < a.len() && a[2 * at + 1] < a[least] { least = 2 * at + 1; }
                if 2 * at + 2 < a.len() && a[2 * at + 2] < a[least] { least = 2 * at + 2; }
                if least == at { return; }
                a.swap(at, least);
                at = least;
            }
        }";
    assert_eq!(copies(items, Proofs::On).matches("STP_SELECT(").count(), 1);
}

#[test]
fn only_a_loop_over_floats_counts_as_computing_with_them() {
    let computes = |ty: &str| {
        let items = format!(
            "pub fn f(a: &mut [{ty}]) {{ for x in a {{ *x = *x * *x; }} }} pub fn g(x: f64) -> f64 {{ x * x }}"
        );
        emitted(&crate::support::unit(&items), Proofs::On).computes_floats
    };
    assert_eq!(["f32", "u32"].map(computes), [true, false]);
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
            .contains("STP_RESTRICT")
    };
    assert!(is_restricted("!x"));
    assert!(!is_restricted("assert!(x > 0); x"));
}

/// The plain routine loses a call whose result nothing reads, and its copy keeps it.
#[test]
fn a_type_that_only_a_copy_needs_precedes_its_prototypes() {
    let items = "
        struct Pair(u32, u32);
        #[inline(never)] fn doubled(n: u32) -> u32 { mixed(Pair(n, n << 1)) }
        #[inline(never)] fn mixed(pair: Pair) -> u32 { pair.0 ^ pair.1 }
        pub fn run(count: u32) -> Vec<u32> {
            if doubled(count) % 2 == 0 { let _unread = count; }
            (0..count % 4).collect()
        }";
    let folder = Folder::of(&emitted(&crate::support::unit(items), Proofs::On));
    folder.must("gcc -std=c99 -O1 -c m.c");
}
