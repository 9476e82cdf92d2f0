//! The C against the IR's evaluator, at the edges of each type. This covers what rustc cannot judge, the clauses, and
//! the runtime's plain C, which a build with gcc or clang never uses.

use crate::support::*;
use std::fmt::Write;
use stipula_ir::*;

fn edges(ty: IntTy) -> Vec<BigInt> {
    let half = BigInt::from(1) << (ty.bits / 2);
    let small = [-3, -1, 0, 1, 2, 7].map(BigInt::from);
    let large = [ty.min_value(), ty.min_value() + 5, &half - 1, half + 1, ty.max_value() - 2, ty.max_value()];
    let mut all: Vec<BigInt> = small.into_iter().chain(large).filter(|value| ty.contains(value)).collect();
    all.sort();
    all.dedup();
    all
}

fn bits(value: &BigInt) -> String {
    let half = IntTy::new(false, 64);
    format!("{:#x}u, {:#x}u", half.wrap(&(value >> 64u32)), half.wrap(value))
}

const DRIVER: &str = r#"
#include <setjmp.h>
#include <stdio.h>
#include "m.h"
static jmp_buf trapped;
void stp_trap_handler(const char *message) { (void)message; longjmp(trapped, 1); }
static stp_u128 wide(const uint64_t halves[2]) { return (stp_u128){.high = halves[0], .low = halves[1]}; }
#define EACH(i, values) for (size_t i = 0; i < sizeof values / sizeof *values; i++)
#define SHOW(call) if (setjmp(trapped)) puts("trap"); else printf("%llu\n", (unsigned long long)call)
"#;

/// Calls each function, which takes two integers and returns a `u64`, on all pairs of edge values.
fn agrees(items: &str, builds: &[&str]) {
    let unit = unit(items);
    let output = emitted(&unit, Proofs::Off);
    let (mut driver, mut calls, mut expected) = (DRIVER.to_owned(), String::new(), Vec::new());
    for id in unit.function_ids().filter(|id| unit.functions[id.0].access == Access::Entry) {
        let (function, Some(name)) = (&unit.functions[id.0], &output.names[id.0]) else { continue };
        let types = [0, 1].map(|index| function.vars[function.params[index].0].ty.int().unwrap());
        let [a, b] = [("a", types[0]), ("b", types[1])].map(|(index, ty)| {
            let values: String = edges(ty).iter().map(|value| format!("{{{}}}, ", bits(value))).collect();
            writeln!(driver, "static const uint64_t {name}_{index}[][2] = {{{values}}};").unwrap();
            if ty.bits > 64 { format!("wide({name}_{index}[{index}])") } else { format!("{name}_{index}[{index}][1]") }
        });
        writeln!(calls, "EACH(a, {name}_a) EACH(b, {name}_b) {{ SHOW({name}({a}, {b})); }}").unwrap();
        for a in edges(types[0]) {
            for b in edges(types[1]) {
                let outcome = match eval::call(&unit, id, &[Value::Int(a.clone()), Value::Int(b.clone())], 1 << 24) {
                    Ok(Value::Int(result)) => result.to_string(),
                    Err(eval::Stop::Trap(..)) => "trap".into(),
                    other => panic!("{name}({a}, {b}) gives {other:?}"),
                };
                expected.push((format!("{name}({a}, {b}), line {}", function.pos.line), outcome));
            }
        }
    }
    let folder = Folder::of(&output);
    folder.write("main.c", &format!("{driver}int main(void) {{\n{calls}}}\n"));
    ["gcc", "clang"].iter().for_each(|compiler| _ = folder.must(&format!("{compiler} {STRICT} -fsyntax-only m.c")));
    for build in builds {
        folder.must(&format!("{build} -DSTP_CUSTOM_TRAP_HANDLER m.c main.c -o program"));
        let found = folder.must("./program");
        assert_eq!(found.lines().count(), expected.len());
        for (found, (call, expected)) in found.lines().zip(&expected) {
            assert_eq!(found, expected, "{call}, built by {build}");
        }
    }
}

const BUILDS: [&str; 2] = ["gcc -fsanitize=undefined -fno-sanitize-recover=all", "tcc"];

/// One function on a line for each text, with `$` in `template` standing for it.
fn functions(template: &str, types: &[(&str, &str)], texts: &[&str]) -> String {
    let pairs = types.iter().flat_map(|types| texts.iter().map(move |text| (types, text)));
    let function = |(number, ((a, b), body)): (usize, (&(&str, &str), &&str))| {
        format!("pub fn f{number}(a: {a}, b: {b}) -> u64 {{ {} }}\n", template.replace('$', body))
    };
    pairs.enumerate().map(function).collect()
}

#[test]
fn exact_arithmetic() {
    let clauses = [
        "a + b > 5",
        "a * b <= 4294967297",
        "a * a + 1 < b",
        "(a - b) * (a + b) % 7 == 0",
        "a / b < a % b",
        "(a * a * a * a * b) / (b * b - 4) % 3 != 1",
        "((a * b) ^ (a - 9) | b & -a) >> 3 > a",
        "(a << (b % 70)) >> 65 != 0",
        "(a * b).abs().pow(5) as u8 > 100",
        "(if a < b { a - b } else { a * b }).min(b).max(-4) < 1",
        "exists(|i: u8| a <= i && i <= b && i % 2 == 1)",
        "!forall(|i: i64| a - 1 <= i && i < a + 2 ==> b / i != 1)",
    ];
    let types = [("u64", "u64"), ("i64", "u64"), ("i8", "i32"), ("u128", "i128")];
    agrees(&functions("claim!($); 0", &types, &clauses), &BUILDS);
}

#[test]
fn machine_arithmetic() {
    let bodies = [
        "a + b",
        "a - b",
        "a * b",
        "a / b ^ a % b",
        "a.div_euclid(b) ^ a.rem_euclid(b)",
        "a.saturating_add(b) ^ a.saturating_sub(b).swap_bytes()",
        "a.saturating_mul(b) ^ a.wrapping_mul(b).reverse_bits()",
        "a.pow(b as u8 as u32)",
        "a.saturating_pow(b as u8 as u32) ^ b.wrapping_pow(3)",
        "(a << b) ^ (!a >> b)",
        "a.rotate_left(b as u32).min(b) ^ b.rotate_right(a as u32).max(a)",
        "a.count_ones() + (a.leading_zeros() << 8) + (b.trailing_zeros() << 16)",
        "(a as f32).to_bits() as u64 ^ (b as f64).to_bits()",
    ];
    let types = ["i8", "u16", "i64", "u64", "i128", "u128"].map(|ty| (ty, ty));
    let folded = "let x = ($) as u128; (x as u64) ^ ((x >> 64) as u64).wrapping_mul(3)";
    agrees(&functions(folded, &types, &bodies), &BUILDS);
}

#[test]
fn floats() {
    let bodies = ["x % y", "x.sqrt()", "x.floor()", "x.ceil()", "x.round()", "x.trunc()", "x.min(y) + x.abs().max(y)"];
    let casts =
        ["x as i128 as f64", "x as u128 as f64", "x as i8 as f64", "(x as f32).sqrt() as f64 + x as u64 as f64"];
    let template =
        "let (x, y) = (a as f64 / (b as f64 * 2.0), b as f64 / 3.0); let z = $; if z != z { 1 } else { z.to_bits() }";
    agrees(&functions(template, &[("i128", "i8"), ("i8", "i64")], &[&bodies[..], &casts[..]].concat()), &BUILDS);
}

#[test]
fn counters_stay_within_their_type() {
    let ranges = ["a..b", "a..=b", "(a..b).rev()", "(a..=b).rev()"];
    let steps = ["", ".step_by(3)", ".step_by(200)", ".step_by((a as usize).max(1))"];
    let loops: Vec<String> = ranges.iter().flat_map(|range| steps.map(|step| format!("({range}){step}"))).collect();
    let template = "let (mut seen, mut rounds) = (1u64, 0); for i in $ { seen = seen.wrapping_mul(31) ^ i as u64; \
        rounds += 1; if rounds > 8 { break; } if i % 2 == 0 { continue; } seen = seen.wrapping_add(1); } seen";
    let types = ["u8", "i32", "u64", "i128"].map(|ty| (ty, ty));
    agrees(&functions(template, &types, &Vec::from_iter(loops.iter().map(String::as_str))), &BUILDS[..1]);
}
