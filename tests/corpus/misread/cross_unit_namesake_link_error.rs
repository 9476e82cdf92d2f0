//@ expect: runs
//@ needs: everyday
// A unit's symbols do not depend on the names in its importer.
#[stipula::contracts]
pub mod lib {
    pub struct S(pub u8);
    pub trait A { fn get(&self) -> u8; }
    impl A for S { fn get(&self) -> u8 { 1 } }
}
#[stipula::contracts(strict)]
pub mod u {
    use super::lib;
    pub trait B { fn get(&self) -> u8; }
    impl B for lib::S { fn get(&self) -> u8 { 2 } }
    pub fn a() -> u8 { lib::A::get(&lib::S(0)) }
}
fn main() { assert_eq!(u::a(), 1); }
