//@ expect: agrees
// A unit in a function names an enum of that function, not the module's (a refusal would be sound too).
enum E {
    A,
    B,
}
fn main() {
    enum E {
        B,
        A,
    }
    stipula::block! { pub fn f() -> usize { E::A as usize } }
    assert_eq!(f(), 1);
}
