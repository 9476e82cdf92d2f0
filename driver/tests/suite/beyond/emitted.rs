//! The C of cells and of recursive types.

use super::*;
use std::process::Command;
use stipula_driver::transpiler::{Output, runtime_files};

const STRICT: &str = "-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow -Werror";

/// Every function of `items` is emitted.
fn output(items: &str) -> Output {
    let mut unit = patched(items);
    let stand_ins = lower(patch::STAND_INS);
    let is_stand_in = |name: &String| stand_ins.function_ids().any(|id| stand_ins.function_name(id) == *name);
    for id in unit.function_ids().collect::<Vec<_>>() {
        unit.functions[id.0].annotations.proof_only = is_stand_in(&unit.function_name(id));
    }
    finish(unit).c.unwrap()
}

/// What a C program prints, which is the same for each compiler. It leaks nothing.
fn printed(output: &Output, main: &str, more_flags: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    runtime_files().iter().for_each(|(name, text)| write(name, text));
    write("m.h", &output.header);
    write("m.c", &output.source);
    write("main.c", &format!("#include <stdio.h>\n#include \"m.h\"\n{main}\n"));
    let runs =
        ["gcc -O3", "clang -O2", "gcc -O1 -fsanitize=address,undefined -fno-sanitize-recover=all"].map(|compiler| {
            let command = format!("{compiler} {STRICT} {more_flags} m.c main.c -o main && ./main");
            let done = Command::new("sh").args(["-c", &command]).current_dir(folder.path()).output().unwrap();
            assert!(done.status.success(), "{command}\n{}\n{}", String::from_utf8_lossy(&done.stderr), output.source);
            String::from_utf8(done.stdout).unwrap()
        });
    assert!(runs.iter().all(|run| *run == runs[0]), "{runs:?}");
    runs[0].clone()
}

#[test]
fn a_cell_is_read_anew_after_a_write_through_another_name() {
    let output = output(
        "pub struct Pair { pub first: Cell, pub steps: u8 }
         fn bump(cell: &Cell) { store(cell, load(cell).wrapping_add(1)); }
         pub fn sum(pair: &Pair, other: &Cell, out: &mut [u8]) -> u8 {
             for slot in out.iter_mut() { *slot = load(&pair.first); bump(other); }
             let before = load(&pair.first);
             let old = swap(other, pair.steps);
             before.wrapping_mul(2).wrapping_add(old).wrapping_add(load(&pair.first))
         }
         pub fn owned(mut cell: Cell) -> u8 { bump(&cell); *get_mut(&mut cell) ^= 8; bump(&cell); load(&cell) }",
    );
    let main = r#"int main(void) {
        m_Pair pair = {{1}, 100};
        uint8_t out[40];
        const int sum = m_sum(&pair, &pair.first, out, 40);
        printf("%d %d %d %d", sum, out[0], out[39], m_owned(pair.first));
    }"#;
    assert_eq!(printed(&output, main, ""), "223 1 40 110");
    assert!(!output.source.contains("STP_RESTRICT") && !output.header.contains("const m_Pair"), "{}", output.source);
}

#[test]
fn atomic_updates_of_two_threads_all_count() {
    let output = output(
        "pub fn count(added: &Cell, exchanged: &Cell) {
             for _ in 0..100_001 {
                 atomic_add(added, 1);
                 loop {
                     let seen = atomic_load(exchanged);
                     if atomic_exchange(exchanged, seen, seen.wrapping_add(3)).1 { break; }
                 }
             }
         }
         pub fn nand(cell: &Cell) -> u8 { atomic_nand(cell, 0x0F) }",
    );
    let main = r#"#include <pthread.h>
    static stp_cell_u8 added, exchanged;
    static void *work(void *nothing) { m_count(&added, &exchanged); return nothing; }
    int main(void) {
        pthread_t thread;
        pthread_create(&thread, NULL, work, NULL);
        work(NULL);
        pthread_join(thread, NULL);
        const int old = m_nand(&added);
        printf("%d %d %d", old, added.content, exchanged.content);
    }"#;
    assert_eq!(printed(&output, main, "-pthread"), "66 253 198");
}

#[test]
fn a_volatile_access_is_made_each_time_even_in_vain() {
    let output = output(
        "pub fn wait(flag: &Cell) { volatile_load(flag); while volatile_load(flag) == 0 {} volatile_store(flag, 7); }",
    );
    let main = r#"#include <signal.h>
    #include <sys/time.h>
    static stp_cell_u8 flag;
    static void raise_flag(int number) { (void)number; *(volatile uint8_t *)&flag.content = 1; }
    int main(void) {
        signal(SIGALRM, raise_flag);
        setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 2000}, NULL);
        m_wait(&flag);
        printf("%d", flag.content);
    }"#;
    assert_eq!(printed(&output, main, ""), "7");
    let plain = output.source.split("Faster copies").next().unwrap();
    assert_eq!(plain.matches("volatile uint8_t").count(), 3, "{plain}");
}

#[test]
fn a_tree_is_built_cloned_compared_and_freed() {
    let output = output(
        "fn grow(depth: u8) -> Node {
             let mut top = Node { value: depth, next: Vec::new() };
             for lower in 0..depth { top.next.push(link(grow(lower))); }
             top
         }
         fn size(top: &Node) -> u32 { let mut all = 1; for child in &top.next { all += size(node(child)); } all }
         pub fn run(depth: u8) -> u32 {
             let tree = grow(depth);
             let mut copy = tree.clone();
             assert!(copy == tree);
             let mut at = &mut copy;
             while let Some(last) = at.next.len().checked_sub(1) { at = node_mut(&mut at.next[last]); }
             at.value = 9;
             assert!(copy != tree);
             copy.next.truncate(2);
             size(&tree) * 100 + size(&copy)
         }",
    );
    assert_eq!(printed(&output, r#"int main(void) { printf("%u", m_run(5)); }"#, ""), "3204");
}
