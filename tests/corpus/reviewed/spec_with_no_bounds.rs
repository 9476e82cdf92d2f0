//@ expect: runs
// A spec function whose quantifier has no bounds serves proofs, and needs no C.
#[stipula::contracts]
pub mod m {
    #[spec]
    fn is_past_five(x: usize) -> bool {
        forall(|i: usize| i < x || i > 5)
    }

    #[requires(is_past_five(x))]
    fn less(x: usize) -> usize {
        x - 6
    }

    pub fn three() -> usize {
        less(9)
    }
}

fn main() {
    assert_eq!(m::three(), 3);
}
