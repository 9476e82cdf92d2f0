//@ expect: runs
// A panic may drop a value in any state.
#[stipula::contracts]
pub mod m {
    struct Guard(usize);
    impl Drop for Guard {
        fn drop(&mut self) {
            claim!(self.0 < 2);
        }
    }
    pub fn f(k: usize) {
        let _g = Guard(k);
        assert!(k == 0);
    }
}
fn main() {
    // If Stipula is right, the claim fails in the unwinding: a second panic, which this hook sees.
    std::panic::set_hook(Box::new(|i| {
        if i.to_string().contains("self.0 < 2") {
            std::process::exit(0)
        }
    }));
    let _ = std::panic::catch_unwind(|| m::f(7));
    std::process::exit(1)
}
