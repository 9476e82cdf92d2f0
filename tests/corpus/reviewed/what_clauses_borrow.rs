//@ expect: runs
// A clause that is checked in C chooses, returns and carries through a loop a borrow of a value that has no place.
#[stipula::contracts]
pub mod m {
    #[requires(*items.get(at).unwrap_or(&7) == wanted)]
    pub fn chosen(items: &[u32], at: usize, wanted: u32) {}

    #[requires((if is_own { &[7u32, 2][..] } else { items })[0] == wanted)]
    pub fn listed(is_own: bool, items: &[u32], wanted: u32) {}

    fn first(items: &[u32]) -> &u32 {
        items.first().unwrap_or(&7)
    }

    #[requires(*first(items) == wanted)]
    pub fn returned(items: &[u32], wanted: u32) {}

    fn last_of(items: &[u32], pair: &(u32, u32)) -> u32 {
        let mut last = &7;
        for item in items {
            last = if *item == 0 { &pair.1 } else { item };
        }
        *last
    }

    #[requires(last_of(items, pair) == wanted)]
    pub fn carried(items: &[u32], pair: &(u32, u32), wanted: u32) {}

    #[requires([a, b, 1].iter().rev().max() == Some(&wanted))]
    pub fn greatest(a: u32, b: u32, wanted: u32) {}
}

fn main() {
    m::chosen(&[], 0, 7);
    m::listed(true, &[3], 7);
    m::returned(&[], 7);
    m::carried(&[], &(1, 2), 7);
    m::carried(&[4, 0], &(1, 2), 2);
    m::greatest(3, 9, 9);
}
