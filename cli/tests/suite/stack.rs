//! `cargo stipula stack`.

use crate::support::*;

const CALLS: &str = r#"#[stipula::contracts] pub mod m {
    unsafe extern "C" { safe fn fill(room: &mut [u8; 1000]); }
    #[inline(never)] fn large() -> u8 { let mut room = [0; 1000]; fill(&mut room); room[7] }
    #[inline(never)] fn small() -> u8 { 1 }
    pub fn direct() -> u8 { let mut room = [0; 1000]; fill(&mut room); large() ^ room[1] }
    pub fn through(table: usize) -> u8 { const ALL: [fn() -> u8; 3] = [small, large, small]; ALL[table % 3]() }
}"#;

fn stack(folder: &Folder, flags: &str, status: i32) -> Output {
    let compiler = "arm-none-eabi-gcc -mcpu=cortex-m3 -mthumb -Os -ffreestanding";
    folder.run(&format!("stack unit.rs --target thumbv7m-none-eabi --assume memset=16 {flags} -- {compiler}"), status)
}

fn bytes(table: &str, entry: &str) -> u64 {
    table.lines().find_map(|line| line.strip_prefix(entry)?.split_whitespace().next()?.parse().ok()).expect(table)
}

#[test]
fn frames_add_up_along_calls_and_pointers() {
    let folder = Folder::with(CALLS);
    let table = stack(&folder, "--assume fill=100 --limit 2200", 0).stdout;
    assert!((2100..2200).contains(&bytes(&table, "m_direct")), "{table}");
    assert!((1100..1200).contains(&bytes(&table, "m_through")), "{table}");
    assert_has(&table, "m_large > fill");
    assert_has(&stack(&folder, "--assume fill=100 --limit 2000", 1).stderr, "`m_direct` may need 21");

    folder.write("fill.c", "void fill(char *room) { volatile char more[500]; more[0] = 1; *room = more[0]; }");
    assert!((2500..2600).contains(&bytes(&stack(&folder, "--with fill.c --limit 2600", 0).stdout, "m_direct")));
}

#[test]
fn what_is_unknown_is_named_and_meets_no_limit() {
    let folder = Folder::with(
        "#[stipula::contracts] pub mod m {
            pub fn paths(n: u32) -> u32 { if n < 2 { 1 } else { paths(n - 1).wrapping_mul(3) ^ paths(n - 2) } }
            pub fn call(f: fn() -> u8) -> u8 { f() ^ 1 }
            pub fn share(a: u64, b: u64) -> u64 { a / b }
        }",
    );
    let table = stack(&folder, "", 0).stdout;
    for unknown in ["the recursion of m_paths", "a call through a pointer", "__aeabi_uldivmod", "stp_trap_handler"] {
        assert_has(&table, &format!("unknown: {unknown}"));
    }
    assert_has(&stack(&folder, "--limit 9999", 1).stderr, "`m_paths` has no known depth");
    assert_has(&folder.run("stack unit.rs -- clang", 2).stderr, "it must be gcc 10 or later");
}
