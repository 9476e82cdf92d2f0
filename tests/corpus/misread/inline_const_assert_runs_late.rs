//@ expect: error
//@ needs: everyday
// A `const` block that fails stops the build.
#[stipula::contracts]
pub mod u {
    fn g<const N: usize>() -> usize { const { assert!(N > 0) }; N } //~ ERROR the constant fails
    pub fn f() -> usize { g::<0>() }
}
fn main() { u::f(); }
