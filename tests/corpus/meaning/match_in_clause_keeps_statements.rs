//@ expect: runs
//@ needs: core calls

// A callee's clause with a `match` is checked at the call. What the caller did before that must still happen.
#[stipula::contracts]
pub mod limits {
    #[requires(match limit { Some(most) => value <= most, None => true })]
    fn accept(value: u32, limit: Option<u32>) -> u32 {
        value
    }

    pub fn count_and_accept(calls: &mut u32, value: u32, limit: Option<u32>) -> u32 {
        let before = *calls;
        *calls += 1;
        accept(value, limit) + before
    }
}

fn main() {
    let mut calls = 0;
    assert_eq!(limits::count_and_accept(&mut calls, 5, Some(5)), 5);
    assert_eq!(limits::count_and_accept(&mut calls, 9, None), 10);
    assert_eq!(calls, 2);
}
