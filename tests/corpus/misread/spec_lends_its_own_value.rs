//@ expect: error
// rustc does not check the borrows of a spec function, and in C this one would point into its own frame.
#[stipula::contracts]
pub mod m {
    #[spec]
    fn half(number: u32) -> &u32 { &(number / 2) } //~ ERROR borrow of a value that it makes

    #[requires(*half(number) == wanted)]
    pub fn run(number: u32, wanted: u32) {}
}

fn main() {
    m::run(14, 7);
}
