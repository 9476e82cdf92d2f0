//@ expect: runs
// `<-` is one token tree.
#[stipula::contracts]
pub mod m {
    macro_rules! n { () => { 0 }; ($a:tt $($b:tt)*) => { 1 + n!($($b)*) } }
    pub fn f() -> u8 {
        n!(<-)
    }
}
fn main() {
    assert_eq!(m::f(), 1);
}
