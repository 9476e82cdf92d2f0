//@ expect: runs
// A block whose only content is an item, a struct that may have no size, and a path after a keyword.
#[stipula::contracts]
#[allow(dead_code)]
pub mod m {
    pub struct Tailed<T: ?Sized>(u8, T);

    const _: () = {
        struct Only;
    };

    pub fn declares() {
        enum Only { One }
    }

    pub struct Unit;

    impl ::core::clone::Clone for Unit {
        fn clone(&self) -> Unit { Unit }
    }
}

fn main() {
    m::declares();
    assert_eq!(size_of_val(&m::Unit.clone()), 0);
}
