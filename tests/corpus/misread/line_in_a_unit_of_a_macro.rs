//@ expect: agrees
// `line!()` gives the line of the outermost macro's call.
macro_rules! unit {
    () => {
        #[stipula::contracts]
        pub mod m {
            pub fn f() -> u32 { line!() }
        }
    };
}
unit!();
fn main() {
    assert_eq!(m::f(), 11);
}
