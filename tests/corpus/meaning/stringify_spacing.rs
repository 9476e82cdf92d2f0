//@ expect: runs
// `stringify!` leaves out the spaces that rustc does.
#[stipula::contracts]
#[rustfmt::skip]
pub mod m {
    pub fn texts() -> [&'static str; 5] {
        [stringify!(1+2), stringify!(a  ,  b), stringify!(f ( x ) . y), stringify!(if (a) { b }), stringify!(a /* c */ b)]
    }
}
fn main() {
    assert_eq!(m::texts(), ["1+2", "a, b", "f(x).y", "if (a) { b }", "a b"]);
}
