//@ expect: runs
// A block whose only content is an item, a block with a module of macros, a struct that may have no size, and a path after a keyword.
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

    pub fn three() -> u8 {
        #[macro_use]
        mod inner {
            macro_rules! three { () => { 3 }; }
        }
        #[cfg(false)]
        let _ = 2.0f80;
        three!()
    }

    pub struct Unit;

    impl ::core::clone::Clone for Unit {
        fn clone(&self) -> Unit { Unit }
    }
}

fn main() {
    m::declares();
    assert_eq!(m::three(), 3);
    assert_eq!(size_of_val(&m::Unit.clone()), 0);
}
