//! Large units are ordinary. Nothing is timed here, but a pass that is not linear would make these tests crawl.

use crate::support::*;
use stipula_driver::Compiled;

#[track_caller]
fn assert_wholly_proven(items: &str, at_least: u64) -> Compiled {
    let compiled = check(&format!("#![contracts(strict)] {items}"));
    assert!(compiled.report["proven"].as_u64().unwrap() >= at_least, "{}", compiled.report["proven"]);
    assert!(compiled.c.is_some());
    compiled
}

#[test]
fn two_thousand_functions_in_a_chain() {
    let function = |n: u32| {
        let rest = if n == 0 { "x".into() } else { format!("f{}(x / 2)", n - 1) };
        format!(
            "#[requires(x < 1000)] #[ensures(result < 1000)] pub fn f{n}(x: u32) -> u32 {{ ({rest} + {n}) % 1000 }}\n"
        )
    };
    let items = (0..2000).map(function).collect::<String>();
    let compiled =
        assert_wholly_proven(&(items + "#[panics(never)] #[terminates] pub fn top() -> u32 { f1999(5) }"), 6000);
    assert_eq!(compiled.lock().functions(), 2001);
}

#[test]
fn three_hundred_branches_in_a_row() {
    let branches: String =
        (0..300).map(|n| format!("if a[{n}] > {} {{ sum += 2; }} else {{ sum += 1; }}\n", n % 256)).collect();
    let contract = "#[ensures(300 <= result && result <= 600)]";
    assert_wholly_proven(
        &format!("{contract} pub fn f(a: &[u8; 300]) -> u32 {{ let mut sum = 0; {branches} sum }}"),
        602,
    );
}

const LOOKUP: &str = "#[ensures(result < 60000)] pub fn lookup(i: u16) -> u32 { TABLE[i as usize] as u32 }";

#[test]
fn a_written_table_of_65536_entries() {
    let entries: Vec<String> = (0..65536u32).map(|n| (n * 7 % 60000).to_string()).collect();
    assert_wholly_proven(&format!("static TABLE: [u16; 65536] = [{}]; {LOOKUP}", entries.join(", ")), 2);
}

#[test]
fn a_computed_table_of_65536_entries() {
    let table = "const TABLE: [u16; 65536] = {
        let (mut table, mut n) = ([0; 65536], 0);
        while n < 65536 { table[n] = (n * 7 % 60000) as u16; n += 1; }
        table
    };";
    let compiled = assert_wholly_proven(&format!("{table} {LOOKUP}"), 2);
    assert!(compiled.c.unwrap().source.contains("38745"));
}

/// Its one false check is in the last state.
#[test]
fn a_state_machine_of_three_hundred_states() {
    let arm = |n: usize| {
        let (next, other) = ((n + 1) % 300, n * 7 % 300);
        let step = [
            "buffer[len] = byte; len = (len + 1) % 64;",
            "if depth < 15 { depth += 1; stack[depth] = byte; }",
            "if depth > 0 && stack[depth] == byte { depth -= 1; }",
            "sum = (sum + u32::from(byte) * 9) % 65521;",
        ][n % 4];
        format!("{n} => {{ {step} if byte < 99 {{ {next} }} else {{ {other} }} }}")
    };
    let machine = |last: &str| {
        format!(
            "pub fn run(input: &[u8]) {{
                let (mut buffer, mut len, mut stack, mut depth, mut sum, mut state) = ([0; 64], 0, [0; 16], 0, 0, 0);
                for &byte in input {{ state = match state {{ {} 299 => {{ {last} 0 }} _ => unreachable!() }}; }}
            }}",
            (0..299).map(arm).collect::<String>()
        )
    };
    assert_wholly_proven(&machine("len = 63;"), 600);
    let faulty = compile(&machine("len = 64;"), &solver_off());
    let is_open = |it: &&serde_json::Value| it["status"] != "proven";
    let open: Vec<_> = faulty.report["obligations"].as_array().unwrap().iter().filter(is_open).collect();
    assert!(open.len() == 75 && open.iter().all(|it| it["text"] == "buffer[len]"), "{open:?}");
}
