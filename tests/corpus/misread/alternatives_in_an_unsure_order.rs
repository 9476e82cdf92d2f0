//@ expect: agrees
// A guard sees the combinations of two `|`s in rustc's order, where one lies under a test.
#[stipula::contracts]
pub mod m {
    pub fn pick() -> usize {
        match (Some((1usize, 5usize)), (3usize, 7usize)) {
            (Some((a, _) | (_, a)), (b, _) | (_, b)) if a + b == 8 => a,
            _ => 0,
        }
    }
    pub struct At {
        at: usize,
    }
    impl At {
        pub fn new<T>(_: T) -> At {
            At {
                at: match (Some((1usize, 5usize)), (3usize, 7usize)) {
                    (Some((a, _) | (_, a)), (b, _) | (_, b)) if a + b == 8 => a,
                    _ => 0,
                },
            }
        }
        pub fn get(&self, a: &[u8; 4]) -> u8 {
            a[self.at]
        }
    }
}
fn main() {
    assert_eq!(m::pick(), 5);
    assert!(std::panic::catch_unwind(|| m::At::new(()).get(&[0; 4])).is_err());
}
