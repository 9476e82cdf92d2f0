//@ expect: runs
// A unit that asks for Rust still runs its `Drop`s in a panic, where a check sends a function to the C.
#[stipula::contracts(run = "rust")]
pub mod m {
    use core::sync::atomic::{AtomicU32, Ordering};
    pub static DROPS: AtomicU32 = AtomicU32::new(0);
    struct Guard;
    impl Drop for Guard {
        fn drop(&mut self) {
            DROPS.fetch_add(1, Ordering::SeqCst);
        }
    }
    pub fn find(a: &[u8]) -> u8 {
        let _guard = Guard;
        for i in 0_u8.. {
            if a[i as usize] == 0 {
                return i;
            }
        }
        0
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::find(&[1])).is_err());
    assert_eq!(m::DROPS.load(std::sync::atomic::Ordering::SeqCst), 1);
}
