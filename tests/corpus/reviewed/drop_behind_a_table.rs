//@ expect: runs
// A function that is reached through a constant holds a value with a `Drop`.
pub static DROPS: std::sync::atomic::AtomicU8 = std::sync::atomic::AtomicU8::new(0);
#[stipula::contracts]
pub mod m {
    #[plain]
    fn say() {
        super::DROPS.fetch_add(1, std::sync::atomic::Ordering::SeqCst);
    }
    struct D;
    impl Drop for D {
        fn drop(&mut self) {
            say()
        }
    }
    fn first(i: usize) -> u8 {
        let _d = D;
        [1, 2][i]
    }
    const TABLE: [fn(usize) -> u8; 1] = [first];
    pub fn call(i: usize) -> u8 {
        TABLE[0](i)
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::call(5)).is_err());
    assert_eq!(DROPS.load(std::sync::atomic::Ordering::SeqCst), 1);
}
