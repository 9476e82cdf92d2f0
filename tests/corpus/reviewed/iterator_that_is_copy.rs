//@ expect: runs
// An iterator that is `Copy`, with a written `clone`, may be stepped otherwise by Rust like any written one.
#[stipula::contracts]
pub mod m {
    #[derive(Copy)]
    struct Late(bool);
    impl Clone for Late {
        fn clone(&self) -> Late {
            *self
        }
    }
    impl Iterator for Late {
        type Item = u8;
        fn next(&mut self) -> Option<u8> {
            if core::mem::replace(&mut self.0, true) { Some(2) } else { None }
        }
    }
    #[ensures(result == 0)]
    pub fn second<T>(_: &T) -> u8 {
        Late(false).step_by(2).nth(1).unwrap_or(0)
    }
}
fn main() {
    assert!(!matches!(std::panic::catch_unwind(|| m::second(&0)), Ok(1..)));
}
