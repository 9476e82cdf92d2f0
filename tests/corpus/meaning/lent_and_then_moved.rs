//@ expect: runs
// A value that the library lends to a closure, and then returns, still owns what it was made of.
#[stipula::contracts]
pub mod u {
    struct Held(u8, Box<Vec<u8>>);

    fn total(held: &Held) -> usize {
        usize::from(held.0).wrapping_add(held.1.len())
    }

    pub fn run(n: u8) -> usize {
        Some(Held(n, Box::new(vec![n; 3]))).filter(|held| total(held) > 3).map_or(0, |held| total(&held))
    }
}

fn main() {
    assert_eq!((u::run(0), u::run(2)), (0, 5));
}
