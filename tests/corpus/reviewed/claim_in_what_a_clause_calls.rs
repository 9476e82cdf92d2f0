//@ expect: runs
// A claim is read as a clause, and not as code, in a function that another clause calls.
#[stipula::contracts]
pub mod m {
    pub fn counted(items: &[u8]) -> usize {
        claim!(items.iter().map(|x| 6 / x).count() == items.len());
        items.len()
    }

    #[requires(counted(items) == 2)]
    pub fn two(items: &[u8]) {}

    struct Plain(u8);

    fn differs(x: u8) -> bool {
        claim!(Plain(x) != Plain(3));
        true
    }

    #[requires(differs(x))]
    pub fn not_three(x: u8) {}
}

fn main() {
    assert_eq!(m::counted(&[0, 2]), 2);
    m::two(&[0, 2]);
    m::not_three(4);
    assert!(std::panic::catch_unwind(|| m::not_three(3)).is_err());
}
