//@ expect: runs
// A `vis` does not match at the end of the input, and a `literal` may be `-true`.
#[stipula::contracts]
pub mod m {
    macro_rules! v {
        ($v:vis) => {
            1
        };
        () => {
            2
        };
    }
    macro_rules! l {
        ($l:literal) => {
            1
        };
        ($($t:tt)*) => {
            2
        };
    }
    pub fn f() -> (u8, u8) {
        (v!(), l!(-true))
    }
}
fn main() {
    assert_eq!(m::f(), (2, 1));
}
