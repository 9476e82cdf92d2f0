//! The C that is written for a review, and the rules that the evidence decides.

use crate::support::*;

const LOOSE: &str = r#"#[stipula::contracts] pub mod m {
    pub struct Text<'a> { pub bytes: &'a [u8] }
    fn noted(count: &mut u8) -> bool { *count = count.wrapping_add(1); *count > 3 }
    pub fn größe(mut rest: &[u8], mut n: u32, count: &mut u8) -> u32 {
        while rest.len() > 2 && n != 0 {
            if rest[0] == 0x80 { break; }
            if n == 5 { noted(count); } else if n == 6 { n -= 2; }
            (rest, n) = (&rest[2..], n + n * 2 / 3 - 1);
        }
        n
    }
    pub fn wide(flag: bool) -> u8 {
        let mut count = 0;
        if flag {
            _ = noted(&mut count);
            return count;
        }
        1
    }
    #[requires(at < text.bytes.len())] #[unchecked_entry]
    pub fn deep(text: &Text, at: usize) -> u8 { text.bytes[at] }
    #[requires(!text.bytes.is_empty())] #[ensures(result > 0)]
    pub fn shallow(text: &Text, other: Option<usize>) -> usize { let last = 1; text.bytes.len().max(other.unwrap_or(last)) }
}"#;

#[test]
fn misra_respells_the_c_and_keeps_its_meaning() {
    let folder = Folder::with(LOOSE);
    let main = r#"#include <stdio.h>
        #include "m.h"
        int main(void) {
            uint8_t bytes[9] = {1, 2, 3, 4, 5, 6, 0x80}, count = 0;
            for (uint32_t n = 0; n < 8; n++) printf("%u ", (unsigned)GROESSE(bytes, 9, n, &count));
            printf("%d", count);
        }"#;
    let run = |flags: &str| {
        folder.run(&format!("compile unit.rs -o c {flags}"), 0);
        let header = folder.read("c/m.h");
        let name = header.split("uint32_t m_gr").nth(1).unwrap().split('(').next().unwrap();
        run_c(&folder, &main.replace("GROESSE", &format!("m_gr{name}"))).stdout
    };
    assert_eq!(run(""), run("--misra"));
    let c = folder.read("c/m.c");
    for part in [
        "(rest_len_now > 2u) && (n_now != 0u)",
        "== 0x80u) {\n",
        "Nothing is to be done",
        "&rest_now[2]",
        r#"\237" "e"#,
    ] {
        assert_has(&c, part);
    }
    assert!(!c.contains("STP_TUNED"));
}

#[test]
fn each_rule_of_the_power_of_ten_is_decided() {
    let folder = Folder::with(LOOSE);
    folder.run("report unit.rs --evidence e", 0);
    let evidence = folder.json("e/evidence.json");
    let rule = |name: &str| column(&evidence["power_of_ten"], name)[1..].to_vec();
    assert_eq!(rule("smallest_scope"), ["holds", "broken: count at line 13", "holds", "holds"]);
    let ignored = "broken: a result is ignored at line 7";
    assert_eq!(rule("checked_values"), [ignored, "holds", "broken: it has an unchecked entry", "holds"]);
    assert_eq!(rule("one_dereference"), ["holds", "holds", "broken: line 21", "holds"]);
    let unit = &evidence["power_of_ten_by_unit"][0];
    assert_eq!(unit["assertion_density"], "broken: 3 in 5 functions");
    assert_has(unit["preprocessor"].as_str().unwrap(), "broken: tuned copies");
    assert!(unit["no_warnings"].as_str().unwrap().starts_with("holds for "), "{unit}");
    assert_has(&folder.read("e/evidence.md"), "| 15.6 | Without --misra, there may be a jump");

    folder.tool("report unit.rs --misra --evidence e").env("CC", "no-such-compiler").exits(0);
    let unit = &folder.json("e/evidence.json")["power_of_ten_by_unit"][0];
    assert_has(unit["preprocessor"].as_str().unwrap(), "in the unit's files, holds");
    assert_has(unit["no_warnings"].as_str().unwrap(), "not checked: cannot run `no-such-compiler`");
}

#[test]
fn numbered_traps_are_told_apart_across_units() {
    let unit = |name: &str| {
        format!("#[stipula::contracts] pub mod {name} {{ pub fn f(a: u8, b: u8) -> u8 {{ a / b + a }} }}\n")
    };
    let folder = Folder::with(&(unit("one") + &unit("two")));
    folder.run("compile unit.rs -o c --numbered-traps", 0);
    let main = r#"#include <stdio.h>
        #include <stdlib.h>
        #include "two.h"
        void stp_trap_site_handler(unsigned site) { printf("%u", site); exit(0); }
        int main(void) { return two_f(200, 1); }"#;
    let line = format!("{}\toverflow check failed: `a / b + a` in two::f at unit.rs:2", run_c(&folder, main).stdout);
    assert_eq!(folder.read("c/traps.tsv").lines().nth(3), Some(line.as_str()));
    assert!(!folder.read("c/two.c").contains("check failed"));
}
