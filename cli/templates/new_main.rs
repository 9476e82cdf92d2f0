// `cargo build` proves what it can of this module, compiles it to C, and checks the rest at run time.
#[stipula::contracts]
pub mod search {
    /// The position of the first element that equals `wanted`.
    #[ensures(match result {
        Some(at) => at < items.len() && items[at] == wanted,
        None => items.iter().all(|&item| item != wanted),
    })]
    pub fn find(items: &[u32], wanted: u32) -> Option<usize> {
        let mut at = 0;
        #[invariant((0..at).all(|earlier| items[earlier] != wanted))]
        while at < items.len() {
            if items[at] == wanted {
                return Some(at);
            }
            at += 1;
        }
        None
    }

    /// The next position in a ring of `size` slots.
    #[requires(at < size)]
    #[ensures(result < size)]
    pub fn next(at: usize, size: usize) -> usize {
        if at + 1 == size { 0 } else { at + 1 }
    }
}

fn main() {
    let ring = [3, 1, 4, 1, 5];
    if let Some(at) = search::find(&ring, 5) {
        println!("after 5 comes {}", ring[search::next(at, ring.len())]);
    }
}
