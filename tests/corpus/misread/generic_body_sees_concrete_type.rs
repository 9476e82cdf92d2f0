//@ expect: runs
//@ needs: everyday
// A generic body sees only its bounds, whatever methods an instance's type has.
#[stipula::contracts]
pub mod u {
    pub trait A { fn v(&self) -> u8; }
    pub trait B { fn v(self) -> u8; }
    pub struct S;
    impl A for S { fn v(&self) -> u8 { 1 } }
    impl B for S { fn v(self) -> u8 { 2 } }
    fn by_bound<T: A>(t: T) -> u8 { t.v() }

    pub struct Ring<const N: usize>;
    impl<const N: usize> A for Ring<N> { fn v(&self) -> u8 { 1 } }
    impl Ring<4> { pub fn v(&self) -> u8 { 2 } }
    fn any_ring<const N: usize>(r: Ring<N>) -> u8 { r.v() }

    pub struct Counted(pub u8);
    impl Clone for Counted { fn clone(&self) -> Counted { Counted(2) } }
    fn look(c: &Counted) -> u8 { c.0 }
    fn no_clone<T>(x: &T, f: fn(&T) -> u8) -> u8 { let y = x.clone(); f(&y) }

    pub fn f() -> [u8; 3] { [by_bound(S), any_ring(Ring::<4>), no_clone(&Counted(1), look)] }
}
fn main() { assert_eq!(u::f(), [1, 1, 1]); }
