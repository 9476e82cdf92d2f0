//! Who can call which function. The prover leans on this, so no way into an internal function may be missed.

use crate::{Output, accepted, module, read, read_file, settings};
use expect_test::{Expect, expect};
use stipula_frontend::Settings;

/// Lists each function with its access.
#[track_caller]
fn check(output: Output, expected: Expect) {
    let Output { unit, .. } = accepted(output);
    let line = |id: stipula_ir::FnId| {
        let function = &unit.functions[id.0];
        format!("{} {:?}\n", unit.path_name(&function.path), function.access)
    };
    let running = unit.function_ids().filter(|id| !unit.functions[id.0].annotations.compile_time);
    expected.assert_eq(&running.map(line).collect::<String>());
}

#[test]
fn an_entry_is_what_outside_code_can_name() {
    let items =
        "fn private() {} pub(self) fn own() {} pub(super) fn above() {} pub(crate) fn wide() { pub fn local() {} }
                 pub mod open { pub fn seen() {} pub(super) fn near() {} pub(in super::super) fn far() {} }
                 mod closed { pub fn unseen() {} pub struct S; impl S { pub fn method() {} fn helper() {} } }";
    check(
        read(items),
        expect![[r#"
            m::private Internal
            m::own Internal
            m::above Entry
            m::wide Entry
            m::local Internal
            m::open::seen Entry
            m::open::near Internal
            m::open::far Entry
            m::closed::unseen Internal
            m::closed::S::method Internal
            m::closed::S::helper Internal
        "#]],
    );
}

#[test]
fn a_re_export_opens_a_private_module() {
    check(
        read("mod closed { pub fn f() {} fn g() {} } pub use closed::*;"),
        expect![[r#"
        m::closed::f Entry
        m::closed::g Internal
    "#]],
    );
}

#[test]
fn every_function_of_a_block_is_an_entry() {
    let text =
        "stipula::block! { fn f() {} struct S; impl S { fn g() {} } mod inner { fn h() {} pub(super) fn i() {} } }";
    check(
        read_file(text).remove(0),
        expect![[r#"
        f Entry
        S::g Entry
        inner::h Internal
        inner::i Entry
    "#]],
    );
}

#[test]
fn listed_instances_are_entries_and_others_are_not() {
    let items = "#[instances(Ring<1>)] pub struct Ring<const N: usize>;
                 impl<const N: usize> Ring<N> { pub fn len(&self) -> usize { N } fn unused(&self) {} }
                 trait Named { fn id(&self) -> u8; fn twice(&self) -> u8 { self.id() * 2 } }
                 impl<const N: usize> Named for Ring<N> { fn id(&self) -> u8 { 1 } }
                 #[instances(same<u8>)] pub fn same<T>(x: T) -> T { x }
                 fn inside() -> usize { same(Ring::<2>).len() }";
    check(
        read(items),
        expect![[r#"
            m::Ring<1>::len Entry
            m::Ring<N>::len Entry
            m::same<u8> Entry
            m::same<T> Entry
            m::inside Internal
            m::same<Ring<2>> Internal
            m::Ring<2>::len Internal
            m::Ring<N>::id Twin
            m::Ring<N>::unused Internal
            m::Self::twice Internal
            m::Self::id Internal
            m::Ring<N>::id Internal
        "#]],
    );
}

#[test]
fn plain_rust_in_the_unit_calls_twins() {
    let items = "fn leaf() {} fn middle() { leaf(); open() } fn apart() {} pub fn open() { apart() }
                 #[cfg(test)] mod tests { #[test] fn t() { super::middle() } }";
    check(
        read(items),
        expect![[r#"
        m::leaf Internal
        m::middle Internal
        m::apart Internal
        m::open Entry
    "#]],
    );
    check(
        crate::read_with(&module(items), Settings { cfg: vec![("test".to_owned(), None)], ..settings() }),
        expect![[r#"
        m::leaf Internal
        m::middle Internal
        m::apart Internal
        m::open Entry
        m::middle Twin
        m::leaf Twin
    "#]],
    );
}

#[test]
fn a_pointer_in_a_constant_leads_to_a_twin() {
    check(
        read("#[requires(x > 0)] fn f(x: u8) {} pub const F: fn(u8) = f;"),
        expect![[r#"
        m::f Internal
        m::f Twin
    "#]],
    );
}

#[test]
fn a_const_fn_stays_rust_and_one_that_only_makes_constants_is_not_compiled() {
    let items = "const fn table() -> u8 { both() } const fn both() -> u8 { 1 } const T: u8 = table();
                 pub const fn open() -> u8 { both() + T }";
    check(
        read(items),
        expect![[r#"
            m::open Entry
            m::both Internal
        "#]],
    );
}

#[test]
fn members_of_one_name_are_told_apart_by_their_trait() {
    let items = "pub struct S; impl From<u8> for S { fn from(_: u8) -> S { S } }
                 impl From<bool> for S { fn from(_: bool) -> S { S } }
                 impl Default for S { fn default() -> S { S } }";
    check(
        read(items),
        expect![[r#"
        m::S::From<u8>::from Entry
        m::S::From<bool>::from Entry
        m::S::default Entry
    "#]],
    );
}
