//@ expect: runs
// A function that runs as Rust may call another unit's function that calls a foreign one under a contract.
#[stipula::contracts]
pub mod u {
    unsafe extern "C" {
        #[requires(x > i32::MIN)]
        safe fn abs(x: i32) -> i32;
    }
    pub fn size<T>(x: i16) -> i32 {
        abs(x as i32)
    }
}
#[stipula::contracts]
pub mod m {
    pub fn f<T>(x: i16) -> i32 {
        super::u::size::<T>(x)
    }
}
fn main() {
    assert_eq!(m::f::<u8>(-3), 3);
}
