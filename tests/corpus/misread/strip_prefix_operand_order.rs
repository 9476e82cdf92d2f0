//@ expect: runs
// The library calls a written `eq` with its operands in Rust's order.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    use core::ops::*;
    #[derive(PartialEq, Eq, Clone, Copy)]
    struct K(u8);
    const C: K = K(1);
    struct Q(u8);
    impl PartialEq for Q {
        fn eq(&self, o: &Q) -> bool {
            self.0 < o.0
        }
    }
    pub fn f(x: u8) -> [bool; 7] {
        let mut v = vec![Q(x), Q(2)];
        v.dedup();
        [
            [Q(x)].contains(&Q(2)),
            [Q(x)].starts_with(&[Q(2)]),
            [Q(x)].ends_with(&[Q(2)]),
            v.len() == 1,
            [Q(x)].strip_prefix(&[Q(2)]).is_some(),
            [Q(x)].iter().eq([Q(2)].iter()),
            std::collections::VecDeque::from([Q(x)]).contains(&Q(2)),
        ]
    }
}

fn main() {
    assert!(!m::f(3)[4]);
}
