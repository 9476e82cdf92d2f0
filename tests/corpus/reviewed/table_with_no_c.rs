//@ expect: runs
// A constant points to a function that has no C.
#[stipula::contracts]
pub mod a {
    #[plain]
    fn g<T>(x: u8) -> u8 {
        x
    }
    fn t0(x: u8) -> u8 {
        g::<u8>(x)
    }
    fn t1(x: u8) -> u8 {
        x
    }
    const TABLE: [fn(u8) -> u8; 2] = [t0, t1];
    pub fn call(k: usize, i: u8) -> u8 {
        TABLE[k % 2](i)
    }
}
fn main() {
    assert_eq!(a::call(0, 3), 3);
}
