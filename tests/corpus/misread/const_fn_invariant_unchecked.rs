//@ expect: traps
//@ needs: everyday
// A `pub const fn` checks the invariant of the struct that it is given.
#[stipula::contracts(strict)]
pub mod u {
    #[invariant(self.len <= 4)]
    pub struct Ring { pub len: usize }
    impl Ring { #[ensures(result <= 4)] pub const fn room(&self) -> usize { 4 - self.len } }
}
fn main() { println!("{}", u::Ring { len: 5 }.room()); }
