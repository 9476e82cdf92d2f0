//@ expect: runs
// A field with a size in C alone lies within the Rust form of the field before it, in a value that is converted in place.
#[stipula::contracts]
pub mod m {
    #[repr(align(4))]
    pub struct Z;
    pub struct A {
        pub a: Option<Z>,
        pub z: Result<core::convert::Infallible, ()>,
        pub b: u32,
    }
    pub fn bump(x: &mut A) {
        x.b += 1
    }
}
fn main() {
    let mut x = m::A { a: None, z: Err(()), b: 1 };
    m::bump(&mut x);
    assert!(x.b == 2 && x.a.is_none());
}
