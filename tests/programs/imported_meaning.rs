//! Another unit's function runs as Rust, where it wraps, and this unit takes its call to give its meaning.

#[stipula::contracts]
pub mod a {
    pub struct Conv {
        pub byte: u8,
        pub o: Option<bool>,
    }
    pub fn mag(c: &Conv, x: i8) -> (i8, &u8) {
        (i8::abs(x), &c.byte)
    }
}
#[stipula::contracts]
pub mod m {
    use super::a;
    pub struct Ring {
        buf: [u8; 8],
        at: usize,
    }
    impl Ring {
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
    }
    #[ensures(result == a::mag(c, x).0)]
    fn mag(c: &a::Conv, x: i8) -> i8 {
        a::mag(c, x).0
    }
    pub fn make<T>(c: &a::Conv, x: i8, _: T) -> Ring {
        let n = mag(c, x);
        Ring { buf: [0; 8], at: if n < 8 { n as usize } else { 0 } }
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(&a::Conv { byte: 0, o: None }, -128, ()).get()).is_err());
}
