//! What is proven, and what is refused, of registers and shared values.

use crate::support::*;

fn check_with_hardware(items: &str) {
    let start = "use stipula::hardware::*; use core::sync::atomic::{AtomicU8, Ordering::SeqCst}; \
        #[derive(Clone, Copy)] #[invariant(self.0 < 4)] struct Small(u8); \
        static A: Shared<Small> = Shared::new(Small(0)); static B: Shared<Small> = Shared::new(Small(1));";
    check_in(&solver_off(), &format!("{start} {items}"));
}

#[test]
fn a_read_may_give_any_value_and_a_write_has_a_requirement() {
    check_with_hardware(
        "const R: ReadWrite<Small> = unsafe { ReadWrite::at(8) };
        #[panics(never)] pub fn masked(x: u8) { R.write(Small(x & 3)) }
        #[panics(never)] pub fn copied() { R.write(R.read()) } //~ `self.0 < 4` is not proven
        #[panics(never)] pub fn same() { R.write(Small(1)); assert!(R.read().0 == 1) } //~ may-panic
        static N: AtomicU8 = AtomicU8::new(0);
        #[panics(never)] pub fn first() -> u8 { N.load(SeqCst) + 1 } //~ overflow",
    );
}

#[test]
fn an_invariant_is_known_on_taking_and_owed_on_giving_back() {
    check_with_hardware(
        "#[panics(never)] pub fn kept(a: &[u8; 4]) -> u8 { A.with(|it| { it.0 = (it.0 + 1) % 4; a[it.0 as usize] }) }
        #[panics(never)] pub fn broken() { A.with(|it| it.0 += 1) } //~ `self.0 < 4` is not proven
        #[panics(never)] pub fn early(x: bool) { A.with(|it| { it.0 = 9; if x { return; } it.0 = 0 }) } //~ is not proven
        #[panics(never)] pub fn initial() { A.with(|it| assert!(it.0 == 0)) } //~ may-panic
        #[panics(never)] pub fn twice() { A.with(|it| it.0 = 2); A.with(|it| assert!(it.0 == 2)) } //~ may-panic",
    );
    check_with_hardware(
        "static C: Shared<Small> = Shared::new(Small(4)); pub fn f() { C.with(|_| ()) } //~ constant-fails",
    );
}

#[test]
fn nested_access_breaks_panics_never() {
    check_with_hardware(
        "fn get() -> u8 { A.with(|it| it.0) }
        #[panics(never)] pub fn apart() -> u8 { get() ^ B.with(|b| b.0 ^ get()) ^ A.with(|a| B.with(|b| a.0 + b.0)) }
        #[panics(never)] pub fn direct() { A.with(|_| A.with(|_| ())) } //~ held already
        #[panics(never)] pub fn by_a_call() -> u8 { A.with(|_| get()) } //~ held already
        #[panics(never)] pub fn either(x: bool) { let it = if x { &A } else { &B }; it.with(|_| B.with(|_| ())) } //~ held already",
    );
}

#[test]
fn what_the_c_cannot_share_is_refused() {
    check_with_hardware(
        "static C: Shared<Option<u8>> = Shared::new(None); pub fn f() { C.with(|_| ()) } //~ another layout",
    );
    check_with_hardware(
        "#[repr(C, packed)] struct P(u8, u64);
        static C: Shared<P> = Shared::new(P(0, 0)); pub fn f() { C.with(|_| ()) } //~ another layout",
    );
    check_with_hardware(
        "const R: ReadOnly<f32> = unsafe { ReadOnly::at(8) }; pub fn f() -> f32 { R.read() } //~ cannot hold",
    );
    check_with_hardware("pub fn f() -> u8 { unsafe { let r = ReadOnly::at(8); r }.read() } //~ `unsafe` code");
}
