//@ expect: runs
// Each of these types either crosses, or has its function run as Rust.
#[stipula::contracts]
pub mod m {
    use core::marker::PhantomData;
    pub struct A<T> {
        pub n: u8,
        pub p: PhantomData<fn() -> T>,
    }
    pub fn a(x: A<u8>) -> u8 {
        x.n
    }
    pub struct B {
        pub n: u8,
        pub p: PhantomData<Vec<u8>>,
    }
    pub fn b(x: B) -> u8 {
        x.n
    }
    pub struct C<T: ?Sized> {
        pub n: u8,
        pub t: T,
    }
    pub fn c(x: &C<u8>) -> u8 {
        x.n
    }
    #[repr(Rust)]
    pub struct D {
        pub n: u8,
    }
    pub fn d(x: D) -> u8 {
        x.n
    }
    pub fn e(x: (u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8, u8)) -> u8 {
        x.16
    }
    #[repr(transparent)]
    pub enum F {
        One(u32),
    }
    pub fn f(x: F) -> u32 {
        let F::One(n) = x;
        n
    }
    pub fn g(x: &mut [fn(&u8) -> u8; 2], y: Option<fn(fn(&u8) -> u8) -> u8>) -> u8 {
        x[0](&1)
    }
    pub fn h() -> fn(&u8) -> u8 {
        |x| *x
    }
    pub fn i(f: fn(&mut fn(&u8))) {}
}
fn main() {
    println!("{} {}", size_of::<m::F>(), m::h()(&3));
}
