//! Random functions, each run as its tuned copy and as its plain C. Both must give the same result or the same trap, and
//! leave the same memory.
//!
//! `REWRITES_SEED` chooses other functions. `scripts/test-rewrites` tries many.

mod grammar;

use crate::support::{Folder, Proofs, STRICT, emitted, unit};
use grammar::{Generator, PRELUDE};

/// A part is small, so that a search for a fault that fails it is quick.
const PARTS: usize = 8;
const FUNCTIONS: usize = 24;
const INPUTS: usize = 140;

/// What each rewrite leaves in the C. The default seed must reach them all.
const MARKS: [&str; 31] = [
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
    " zeros[",
    " next_bits = ",
    " p_3 = ",
    " word = ",
    "_push_zeros(",
    " latest = ",
    "place->tag = ",
    "STP_UNROLL_ALL(",
];
/// Likewise for those that need the checks gone.
const PROVEN_MARKS: [&str; 2] = [" back = ", "stp_i32_abs("];
/// And for the one that needs them open: the bound on a total of totals.
const OPEN_MARK: &str = ", 512)";

/// Without a seed, the first functions are each shape once.
fn functions(proofs: Proofs, seed: Option<u64>) -> Vec<String> {
    let mut generator = Generator(2 * seed.unwrap_or(0) + u64::from(proofs == Proofs::On));
    let shapes = grammar::shapes().filter(|_| seed.is_none()).chain(std::iter::repeat("$LOOP".into()));
    (0..PARTS * FUNCTIONS).zip(shapes).map(|(nth, shape)| generator.function(nth, &shape)).collect()
}

#[test]
fn the_shapes_reach_every_rewrite() {
    assert!(grammar::shapes().count() < PARTS * FUNCTIONS);
    let unit = unit(&format!("{PRELUDE}{}", functions(Proofs::On, None).concat()));
    let [open, proven] = [Proofs::Off, Proofs::On].map(|proofs| emitted(&unit, proofs).source);
    let missing = MARKS.iter().chain(&[OPEN_MARK]).filter(|mark| !open.contains(**mark));
    let missing = missing.chain(MARKS.iter().chain(&PROVEN_MARKS).filter(|mark| !proven.contains(**mark)));
    assert_eq!(Vec::from_iter(missing), [&""; 0]);
}

fn check(part: usize, proofs: Proofs, compiler: &str) {
    let seed: Option<u64> = std::env::var("REWRITES_SEED").ok().map(|seed| seed.parse().unwrap());
    let compiler = std::env::var("REWRITES_CC").unwrap_or(compiler.into());
    let own = part * FUNCTIONS..(part + 1) * FUNCTIONS;
    let functions = &functions(proofs, seed)[own.clone()];
    let unit = unit(&format!("{PRELUDE}{}", functions.concat()));
    let names: Vec<String> = own.map(|nth| format!("m_f{nth}")).collect();
    let main = format!("#define FUNCTIONS {}\n#define INPUTS {INPUTS}\n{}", names.join(","), include_str!("driver.c"));

    let checked = emitted(&unit, Proofs::Off);
    let plain = Folder::of(&checked);
    plain.write("main.c", &main);
    plain.must("gcc -w -DSTP_TUNED=0 m.c main.c -o main");
    let expected = plain.must("./main");
    assert_eq!(expected.lines().count(), FUNCTIONS * INPUTS);
    assert!(expected.matches("failed").count() < FUNCTIONS * INPUTS * 3 / 4);

    // The checks hold, as if they were proven, in each call that does not trap.
    let output = if proofs == Proofs::On { emitted(&unit, proofs) } else { checked };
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

macro_rules! parts {
    ($($name:ident = $part:literal)*) => {
        const _: () = assert!([$($part),*].len() == PARTS);
        $(mod $name {
            use super::*;

            #[test]
            fn with_every_check_open_a_tuned_copy_does_what_the_plain_code_does() {
                check($part, Proofs::Off, "gcc -O1");
            }

            #[test]
            fn and_with_every_check_gone_it_touches_no_other_memory() {
                check($part, Proofs::On, "clang -O0 -DSTP_TUNED=1 -fsanitize=address,undefined -fno-sanitize-recover=all");
            }
        })*
    };
}

parts!(part_0 = 0 part_1 = 1 part_2 = 2 part_3 = 3 part_4 = 4 part_5 = 5 part_6 = 6 part_7 = 7);
