//@ expect: runs
//@ needs: everyday
// A borrow of a `const` block lives as long as the program.
#[stipula::contracts(strict)]
pub mod u {
    const fn squares() -> [u8; 4] { [0, 1, 4, 9] }
    pub fn table() -> &'static [u8; 4] { &const { squares() } }
}
#[inline(never)]
fn scribble() { std::hint::black_box([0xAAu8; 8192]); }
fn main() { let t = u::table(); scribble(); assert_eq!(*t, [0, 1, 4, 9]); }
