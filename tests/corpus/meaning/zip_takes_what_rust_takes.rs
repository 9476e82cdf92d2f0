//@ expect: runs
// `zip` takes no spare item from a `map` over a slice, and takes one where it cannot go by index.
#[stipula::contracts]
pub mod m {
    pub fn calls(a: &[u8]) -> (u8, u8, u8) {
        let (mut all, mut stepped, mut reversed) = (0, 0, 0);
        a.iter().map(|_| all += 1).zip(0..2).count();
        let mut pairs = a.iter().map(|_| stepped += 1).zip(0..2);
        while pairs.next().is_some() {}
        for _ in a.iter().rev().map(|_| reversed += 1).zip(0..2) {}
        (all, stepped, reversed)
    }
}

fn main() {
    assert_eq!(m::calls(&[1, 2, 3]), (2, 2, 3));
}
