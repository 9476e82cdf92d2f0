//! Random branches on data in check-free loops, which is what `tune` turns into selects, against the evaluator.

use crate::support::{Folder, Proofs, emitted, unit};
use stipula_ir::{Value, eval};

const FUNCTIONS: usize = 200;

struct Generator(u64);

impl Generator {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        self.0 = self.0.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        choices[(self.0 >> 33) as usize % choices.len()]
    }

    /// Replaces `V` with a value, `C` with a condition, `P` with a place, and `S` with statements.
    fn expand(&mut self, text: &str, depth: u8) -> String {
        let leaves =
            ["a[i]", "d", "d", "out[i]", "out[i - 1]", "x", "x", "y", "y", "s.0", "(*p)", "(*r)", "7u8", "200u8"];
        let values =
            ["V", "V", "V.wrapping_add(1)", "V.wrapping_sub(V)", "(V >> 1)", "V.min(V)", "(if C { V } else { V })"];
        let tests = [
            "a[i] ^ out[i] ^ out[i - 1] ^ *r ^ *p < V",
            "d >= V",
            "(d ^ V) & 4 != 0",
            "(C && C)",
            "(C || C)",
            "!(C)",
            "(i + 1 < 24 && a[i + 1] > V)",
        ];
        let places = ["x", "y", "x", "y", "s.0", "*p", "out[i]", "out[i - 1]"];
        let stmts =
            ["P = V;", "P = V; P = V;", "let t = V; P = V; P = t;", "if C { S }", "if C { S } else { S }", "S S"];
        let mut expanded = String::new();
        for letter in text.chars() {
            let choices: &[&str] = match (letter, depth) {
                ('P', _) => &places,
                ('V', 0) => &leaves,
                ('C', 0) => &tests[..3],
                ('S', 0) => &stmts[..3],
                ('V', _) => &values,
                ('C', _) => &tests,
                ('S', _) => &stmts,
                _ => {
                    expanded.push(letter);
                    continue;
                }
            };
            let choice = self.pick(choices);
            expanded += &self.expand(choice, depth.saturating_sub(1));
        }
        expanded
    }

    fn function(&mut self, nth: usize) -> String {
        let shape = self.pick(&["if C { S }", "if C { S } else { S }", "if C { if C { S } }"]);
        let body = self.expand(shape, 1 + nth as u8 % 2);
        format!(
            "fn loop_{nth}(a: &[u8; 24], out: &mut [u8], s: &mut (u8, u8), p: &mut u8) -> u8 {{
                 let (mut x, mut y) = (3u8, 150u8);
                 for i in 1..24 {{ let (d, r) = (a[i - 1], &a[24 - i]); {body} }}
                 x ^ y.rotate_left(3)
             }}
             pub fn f{nth}() -> u64 {{
                 let (mut out, mut s, mut p) = ([90; 24], (77, 0), 130);
                 let result = loop_{nth}(&DATA, &mut out, &mut s, &mut p);
                 hash(&out) ^ hash(&[result, s.0, p])
             }}"
        )
    }
}

#[test]
fn selects_compute_what_the_branches_did() {
    // Set the variable to try other programs.
    let seed = std::env::var("SELECTS_SEED").map_or(1, |seed| seed.parse().unwrap());
    let mut generator = Generator(seed);
    let functions: Vec<String> = (0..FUNCTIONS).map(|nth| generator.function(nth)).collect();
    let data: Vec<u8> = (0..24u32).map(|nth| (nth.pow(3) * 37 + 11) as u8).collect();
    let unit = unit(&format!(
        "const DATA: [u8; 24] = {data:?};
         fn hash(bytes: &[u8]) -> u64 {{
             let mut all = 0u64;
             for &byte in bytes {{ all = all.wrapping_mul(1_000_003) ^ u64::from(byte); }}
             all
         }}
         {}",
        functions.concat()
    ));
    let output = emitted(&unit, Proofs::On);
    assert!(output.source.matches("STP_SELECT").count() > FUNCTIONS / 4);

    let folder = Folder::of(&output);
    let prints: String = (0..FUNCTIONS).map(|nth| format!("printf(\"%\" PRIu64 \"\\n\", m_f{nth}());")).collect();
    folder.write(
        "main.c",
        &format!("#include <inttypes.h>\n#include <stdio.h>\n#include \"m.h\"\nint main(void) {{ {prints} }}"),
    );
    folder.must("gcc -DSTP_TUNED=1 -DSTP_NO_DISPATCH -fsanitize=address m.c main.c -o main");
    for (nth, printed) in folder.must("./main").lines().enumerate() {
        let id = unit.function_ids().find(|id| unit.function_name(*id) == format!("m::f{nth}")).unwrap();
        let expected = eval::call(&unit, id, &[], eval::COMPILE_TIME_FUEL);
        assert_eq!(Ok(Value::Int(printed.parse().unwrap())), expected, "{}", functions[nth]);
    }
}
