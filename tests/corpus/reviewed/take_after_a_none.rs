//@ expect: runs
// `take` counts a `None` that `next` gets, and not one that a search gets.
#[stipula::contracts]
pub mod m {
    fn with_a_gap() -> impl Iterator<Item = u8> {
        let mut count = 0u8;
        core::iter::from_fn(move || {
            count = count.wrapping_add(1);
            (count != 1).then_some(count)
        })
    }

    pub fn after_a_search() -> Option<u8> {
        let mut items = with_a_gap().take(1);
        items.any(|item| item == 9);
        items.next()
    }

    pub fn after_a_loop() -> Option<u8> {
        let mut items = with_a_gap().take(1);
        for _ in &mut items {}
        items.next()
    }
}

fn main() {
    assert_eq!((m::after_a_search(), m::after_a_loop()), (Some(2), None));
}
