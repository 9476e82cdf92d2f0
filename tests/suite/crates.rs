//! The kinds of crate that a unit can be in.

use crate::harness::{Project, Run, program, unproven};

#[test]
fn edition_2021() {
    let project = Project::new("crates-2021");
    for name in ["values", "units"] {
        project.compiler("rustc", "stipula", &program(name)).args(["--edition=2021", "-Dwarnings"]).succeeds();
        project.run(name).succeeds();
    }
}

/// In its own edition, the vector lives until it has been indexed.
#[test]
fn a_macro_of_another_edition_cannot_write_a_unit() {
    let project = Project::new("crates-editions");
    let unit = "#[macro_export] macro_rules! unit { () => {
                    #[stipula::contracts] mod m { pub fn f() -> u8 { let n = { vec![1, 2].as_slice() }[1]; n } }
                } }";
    let old = project.write("old.rs", unit);
    project.compiler("rustc", "stipula", &old).args(["--edition=2021", "--crate-type=lib"]).succeeds();
    let source = project.write("new.rs", "old::unit!(); fn main() { m::f(); }");
    let outcome = project.rustc(&source).arg("--extern=old").fails();
    assert!(outcome.stderr.contains("must have the edition of the crate"), "{}", outcome.stderr);
}

#[test]
fn an_import_for_tests_cannot_hide_a_name_unseen() {
    let project = Project::new("crates-test-imports");
    let unit = "#[stipula::contracts] pub mod m {
                    mod real { pub const K: u8 = 1; }
                    mod mock { pub const K: u8 = 2; }
                    use real::*;
                    #[cfg(test)] use mock::K;
                    pub fn f() -> u8 { K }
                }";
    let outcome = project.rustc(&project.write("imports.rs", unit)).arg("--test").fails();
    assert!(outcome.stderr.contains("`K` is ambiguous"), "{}", outcome.stderr);
}

#[test]
fn a_renamed_dependency() {
    let project = Project::new("crates-renamed");
    let source = project.write(
        "renamed.rs",
        "#[proofs::contracts(crate = ::proofs, strict)]
         mod a { pub fn one() -> Option<Vec<u8>> { Some(vec![1]) } }
         proofs::block! { fn two() -> u8 { 2 } }
         fn main() { assert_eq!((a::one(), two()), (Some(vec![1]), 2)); }",
    );
    project.compiler("rustc", "proofs", &source).arg("--edition=2024").succeeds();
    project.run("renamed").succeeds();
}

#[test]
fn no_std_with_no_allocator_and_no_unwinding() {
    let project = Project::package("crates-bare", "[profile.dev]\npanic = \"abort\"\nopt-level = 1");
    project.write("src/main.rs", &std::fs::read_to_string(program("bare")).unwrap());
    let outcome = project.cargo("run").fails();
    assert_eq!(outcome.code, Some(7), "{}", outcome.stderr);
    assert!(outcome.stdout.contains("!self.rest.is_empty()"), "{}", outcome.stdout);
}

/// Each plug-in has an allocator and a panic runtime of its own, and both have the same unit.
#[test]
#[cfg(target_os = "linux")]
fn two_shared_libraries_with_one_unit_each_call_their_own_hooks() {
    let project = Project::new("crates-plugins");
    let base = "#[stipula::contracts]
                pub mod unit { pub fn list(len: usize, by: usize) -> Vec<u8> { vec![1; len / by] } }";
    project.rustc(&project.write("base.rs", base)).arg("--crate-type=lib").succeeds();
    for name in ["first", "second"] {
        let text = PLUGIN.replace("NAME", name);
        let mut rustc = project.rustc(&project.write(&format!("{name}.rs"), &text));
        rustc.args(["--crate-type=cdylib", "--extern=base"]).succeeds();
    }
    let host = "int first(void), second(void); int main(void) { return first() + second() != 2; }";
    let mut compiler = project.command("cc");
    compiler
        .arg(project.write("host.c", host))
        .args(["-ohost", "-L.", "-lfirst", "-lsecond", "-Wl,-rpath,."])
        .succeeds();
    project.run("host").succeeds();
}

#[cfg(target_os = "linux")]
const PLUGIN: &str = r#"
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
    static LISTS: AtomicUsize = AtomicUsize::new(0);
    struct Counting;
    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            LISTS.fetch_add((layout.size() == 777).into(), Relaxed);
            unsafe { System.alloc(layout) }
        }
        unsafe fn dealloc(&self, start: *mut u8, layout: Layout) { unsafe { System.dealloc(start, layout) } }
    }
    #[global_allocator]
    static ALLOCATOR: Counting = Counting;

    #[unsafe(no_mangle)]
    extern "C" fn NAME() -> i32 {
        base::unit::list(777, 1);
        (LISTS.load(Relaxed) == 1 && std::panic::catch_unwind(|| base::unit::list(1, 0)).is_err()).into()
    }"#;

#[test]
fn a_units_tests_reach_its_private_functions() {
    let project = Project::new("crates-tests");
    let source = project.write(
        "tested.rs",
        r#"#[stipula::contracts]
           pub mod m {
               fn half(x: u8, by: u8) -> u8 { x / by }
               pub fn quarter(x: u8) -> u8 { half(half(x, 2), 2) }

               #[cfg(test)]
               mod tests {
                   macro_rules! same { ($a:expr, $b:expr) => { assert_eq!($a, $b) }; }
                   #[test]
                   fn halves() { same!(super::half(8, 2), super::quarter(16)); }
                   #[test]
                   #[should_panic(expected = "m::half")]
                   fn traps() { super::half(8, 0); }
               }
           }"#,
    );
    project.rustc(&source).args(["--test", "-Dwarnings"]).succeeds();
    assert!(project.run("tested").succeeds().stdout.contains("2 passed"));
}

#[test]
fn a_test_module_may_export_a_hidden_function() {
    let project = Project::new("crates-exported");
    let source = project.write(
        "exported.rs",
        r#"#[stipula::contracts]
           pub mod m {
               mod inner { pub fn half(x: u8, by: u8) -> u8 { x / by } }
               pub fn half(x: u8) -> u8 { inner::half(x, 2) }

               #[cfg(test)]
               pub mod testing { pub use super::inner::*; }
           }
           #[test]
           #[should_panic(expected = "m::inner::half")]
           fn traps() { m::testing::half(8, 0); }"#,
    );
    project.rustc(&source).arg("--test").succeeds();
    assert!(project.run("exported").succeeds().stdout.contains("1 passed"));
}

#[test]
fn checked_rust_ends_temporaries_as_its_edition_does() {
    let project = Project::new("crates-temporaries");
    let source = project.write(
        "tail.rs",
        r#"#[stipula::contracts(run = "rust")]
           pub mod m {
               pub struct Noisy(pub u32);
               impl Drop for Noisy { #[plain] fn drop(&mut self) { print!("{}", self.0) } }
               #[requires(k > 0)]
               pub fn before(k: u32, (_first,): (Noisy,)) -> u32 { let _local = Noisy(1); Noisy(k).0 }
               #[ensures(result != 7)]
               pub fn after(k: u32, _first: Noisy) -> u32 { let _local = Noisy(1); Noisy(k).0 }
           }
           fn main() { m::before(2, (m::Noisy(3),)); m::after(2, m::Noisy(3)); }"#,
    );
    for (edition, order) in [("--edition=2021", "123123"), ("--edition=2024", "213213")] {
        project.compiler("rustc", "stipula", &source).args([edition, "-Dwarnings"]).succeeds();
        assert_eq!(project.run("tail").succeeds().stdout, order);
    }
}

#[test]
fn a_boxed_slice_iterates_as_its_edition_says() {
    let project = Project::new("crates-boxed");
    let source = project.write(
        "boxed.rs",
        r#"#[stipula::contracts]
           pub mod m {
               trait Kind { fn kind(self) -> u8; }
               impl Kind for u8 { fn kind(self) -> u8 { 1 } }
               impl Kind for &u8 { fn kind(self) -> u8 { 2 } }
               pub fn f() -> Option<u8> { let all: Box<[u8]> = Box::new([7]); all.into_iter().next().map(Kind::kind) }
           }
           fn main() { print!("{}", m::f().unwrap()) }"#,
    );
    for (edition, kind) in [("--edition=2021", "2"), ("--edition=2024", "1")] {
        project.compiler("rustc", "stipula", &source).arg(edition).succeeds();
        assert_eq!(project.run("boxed").succeeds().stdout, kind);
    }
}

#[test]
fn a_contract_is_known_in_another_crate() {
    let project = Project::new("crates-two");
    let library = |bound: u8| {
        let text = format!(
            "#![no_std]
             #[stipula::contracts]
             pub mod digits {{
                 #[ensures(result < {bound})]
                 pub fn last(x: u32) -> usize {{ (x % 10) as usize }}
             }}"
        );
        project.rustc(&project.write("base.rs", &text)).arg("--crate-type=lib").succeeds();
        std::fs::remove_dir_all(project.path("out")).unwrap();
    };
    let user = project.write(
        "user.rs",
        r#"#[stipula::contracts]
           mod text {
               use base::digits;
               pub fn last(x: u32) -> u8 { b"0123456789"[digits::last(x)] }
           }
           fn main() { assert_eq!(text::last(127), b'7'); }"#,
    );
    for (bound, checks) in [(10, 0), (11, 1)] {
        library(bound);
        project.rustc(&user).args(["--extern=base", "-O"]).succeeds();
        project.run("user").succeeds();
        assert_eq!(unproven(&project.report()).len(), checks);
    }
}

#[test]
fn one_macro_makes_the_same_unit_twice() {
    let project = Project::new("crates-macro");
    let source = project.write(
        "twice.rs",
        "macro_rules! adder {
             ($by:literal) => { #[stipula::contracts] pub mod add { pub fn to(x: u8) -> u8 { x + $by } } };
         }
         mod one { adder!(1); }
         mod two { adder!(2); }
         fn main() { assert_eq!((one::add::to(1), two::add::to(1)), (2, 3)); }",
    );
    project.rustc(&source).succeeds();
    project.run("twice").succeeds();
    assert_eq!(project.outputs("add.c").len(), 2);
}

#[test]
fn a_derive_that_hides_the_standard_one_is_never_taken_for_it() {
    let project = Project::new("crates-derive");
    let lenient = r#"extern crate proc_macro; use proc_macro::TokenStream;
        #[proc_macro_derive(PartialEq)]
        pub fn derive(_: TokenStream) -> TokenStream { "impl PartialEq for S { fn eq(&self, _: &S) -> bool { true } }".parse().unwrap() }"#;
    project.command("rustc").arg(project.write("lenient.rs", lenient)).arg("--crate-type=proc-macro").succeeds();
    let items = "#[derive(PartialEq)] struct S(u8); pub fn same() -> bool { S(1) == S(2) }";
    let build = |text: String| project.rustc(&project.write("user.rs", &text)).arg("--extern=lenient").outcome();
    build(format!("use lenient::PartialEq; stipula::block! {{ {items} }} fn main() {{}}"))
        .says("`PartialEq` is ambiguous");
    build(format!("stipula::block! {{ use lenient::PartialEq; {items} }} fn main() {{}}")).says("[missing-impl]");
}
