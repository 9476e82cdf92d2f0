//@ expect: runs
// A sum within a sum, out of sight of the outer one's type.
#[stipula::contracts]
pub mod m {
    fn total<I: Iterator<Item = u8>>(i: I) -> u8 {
        i.sum()
    }
    #[ensures(result >= a)]
    pub fn make<T>(a: u8, _: T) -> u8 {
        total(Some(Some(a).into_iter().chain(Some(248))).into_iter().map(Iterator::sum::<u8>))
    }
}
fn main() {
    assert!(std::panic::catch_unwind(|| m::make(9, ())).is_err());
}
