//@ expect: runs
// A generic struct of another unit that holds a `fn` pointer crosses with a type for which its own unit has no thunk.
#[stipula::contracts]
pub mod u {
    pub struct F<T> {
        pub f: fn(T) -> T,
    }
}
#[stipula::contracts]
pub mod m {
    pub fn h(f: &super::u::F<u8>) -> u8 {
        (f.f)(1)
    }
}
fn main() {
    assert_eq!(m::h(&u::F { f: |x| x + 1 }), 2);
}
