//! Random functions, each run as its tuned copy and as its plain C. Both must give the same result or the same trap, and
//! leave the same memory.
//!
//! `REWRITES_SEED` chooses other functions. `scripts/test-rewrites` tries many.

mod grammar;

use crate::support::{Folder, Proofs, STRICT, emitted, unit};
use grammar::{Generator, PRELUDE};

const FUNCTIONS: usize = 170;
const INPUTS: usize = 140;

/// What each rewrite leaves in the C. The default seed must reach them all.
const MARKS: [&str; 23] = [
    "The rounds in which no test",
    "The blocks of rounds",
    "STP_FIND(",
    "stp_crc(",
    "weights[",
    "stp_copy_ascending(",
    "stp_copy_short(",
    "STP_SELECT(",
    "STP_SELECT_ADDRESS(",
    "STP_SELECT_LANES(",
    "_reciprocal(",
    "_store_le(",
    "STP_RARELY(",
    "stp_float_quotient(",
    "stp_double_quotient(",
    "stp_usize_wrapped(",
    " buffer[",
    "by_byte[",
    "A short loop would try",
    " fixed = ",
    " loaded = ",
    " compared = ",
    "stp_differ(",
];
/// Likewise for those that need the checks gone.
const PROVEN_MARKS: [&str; 2] = [" back = ", "stp_i32_abs("];

fn check(proofs: Proofs, compiler: &str) {
    let seed: Option<u64> = std::env::var("REWRITES_SEED").ok().map(|seed| seed.parse().unwrap());
    let mut generator = Generator(2 * seed.unwrap_or(0) + u64::from(proofs == Proofs::On));
    let shapes = grammar::shapes().filter(|_| seed.is_none()).chain(std::iter::repeat("$LOOP".into()));
    let functions: Vec<String> =
        (0..FUNCTIONS).zip(shapes).map(|(nth, shape)| generator.function(nth, &shape)).collect();
    let unit = unit(&format!("{PRELUDE}{}", functions.concat()));
    let names: Vec<String> = (0..FUNCTIONS).map(|nth| format!("m_f{nth}")).collect();
    let main = format!("#define FUNCTIONS {}\n#define INPUTS {INPUTS}\n{}", names.join(","), include_str!("driver.c"));

    let checked = emitted(&unit, Proofs::Off);
    let plain = Folder::of(&checked);
    plain.write("main.c", &main);
    plain.must("gcc -w -DSTP_TUNED=0 m.c main.c -o main");
    let expected = plain.must("./main");
    assert_eq!(expected.lines().count(), FUNCTIONS * INPUTS);
    assert!(expected.matches("failed").count() < FUNCTIONS * INPUTS * 2 / 3);

    // The checks hold, as if they were proven, in each call that does not trap.
    let output = if proofs == Proofs::On { emitted(&unit, proofs) } else { checked };
    let marks = MARKS.into_iter().chain(PROVEN_MARKS.into_iter().filter(|_| proofs == Proofs::On));
    let missing: Vec<&str> = marks.filter(|mark| !output.source.contains(mark)).collect();
    assert!(seed.is_some() || missing.is_empty(), "{missing:?}");
    let tuned = Folder::of(&output);
    tuned.write("main.c", &main);
    tuned.write("expected", &expected);
    tuned.must(&format!("{compiler} {STRICT} -c m.c"));
    tuned.must(&format!("{compiler} -w m.o main.c -o main"));
    let found = tuned
        .run(&format!("env ASAN_OPTIONS=detect_leaks=0 ./main {}", if proofs == Proofs::On { "expected" } else { "" }));
    let mut lines = found.text.lines();
    for (at, wanted) in expected.lines().enumerate() {
        let line = lines.next();
        assert!(
            line == Some(wanted),
            "{}\nwanted {wanted}\nfound {}",
            functions[at / INPUTS],
            Vec::from_iter(line.into_iter().chain(lines.take(12))).join("\n")
        );
    }
    assert!(found.is_success);
}

fn compiler(default: &str) -> String {
    std::env::var("REWRITES_CC").unwrap_or(default.into())
}

#[test]
fn with_every_check_open_a_tuned_copy_does_what_the_plain_code_does() {
    check(Proofs::Off, &compiler("gcc -O1"));
}

#[test]
fn and_with_every_check_gone_it_touches_no_other_memory() {
    check(Proofs::On, &compiler("clang -O0 -DSTP_TUNED=1 -fsanitize=address,undefined -fno-sanitize-recover=all"));
}
