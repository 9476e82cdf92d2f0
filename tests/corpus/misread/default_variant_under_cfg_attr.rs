//@ expect: runs
//@ needs: everyday
// A `#[default]` inside `cfg_attr` counts.
#[stipula::contracts]
pub mod u {
    #[derive(Default, Debug, PartialEq)] pub enum M { A, #[cfg_attr(all(), default)] B }
    pub fn f() -> M { M::default() }
}
fn main() { assert_eq!(u::f(), u::M::B); }
