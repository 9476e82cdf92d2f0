//@ expect: runs
// In a function that a clause calls, `old` and `requires` mean what they do in a real call.
#[stipula::contracts]
pub mod m {
    #[requires(*x < 200)]
    fn bump(x: &mut u8) {
        *x += 1;
        claim!(old(*x) + 1 == *x);
    }

    fn bumped(mut x: u8) -> u8 {
        bump(&mut x);
        x
    }

    #[requires(bumped(x) > 0)]
    pub fn through_a_borrow(x: u8) {}

    #[ensures(x == 100 ==> bumped(x) == 101)]
    pub fn after_a_call(x: u8, items: &[u8]) -> u8 {
        bumped(x);
        items[5]
    }

    fn cleared((mut first, second): (u8, u8)) -> u8 {
        first = 0;
        claim!(old(first) == second);
        first
    }

    #[requires(cleared((x, y)) == 0)]
    pub fn in_a_pattern(x: u8, y: u8) {}

    struct Pair<'a>(&'a mut u8, u8);

    fn exchange(pair: &mut Pair) {
        (*pair.0, pair.1) = (pair.1, *pair.0);
        claim!(old(*pair.0) == pair.1 && old(pair.1) == *pair.0);
    }

    fn exchanged(mut x: u8) -> u8 {
        exchange(&mut Pair(&mut x, 7));
        x
    }

    #[requires(exchanged(x) == 7)]
    pub fn in_a_struct(x: u8) {}

    #[requires(x < 5)]
    fn listed(x: u8) -> Vec<u8> {
        vec![x]
    }

    #[requires(listed(x).len() == 1)]
    pub fn with_a_vec(x: u8) {}
}

fn main() {
    use std::panic::catch_unwind;
    m::through_a_borrow(3);
    m::in_a_pattern(3, 3);
    m::in_a_struct(3);
    m::with_a_vec(3);
    assert!(catch_unwind(|| m::after_a_call(3, &[])).is_err());
    assert!(catch_unwind(|| m::through_a_borrow(200)).is_err());
    assert!(catch_unwind(|| m::in_a_pattern(3, 0)).is_err());
    assert!(catch_unwind(|| m::with_a_vec(5)).is_err());
}
