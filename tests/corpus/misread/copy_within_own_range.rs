//@ expect: runs
// `copy_within` takes any `RangeBounds`.
#![allow(warnings)]
#[stipula::contracts]
pub mod m {
    use core::ops::*;
    struct R;
    impl RangeBounds<usize> for R {
        fn start_bound(&self) -> Bound<&usize> {
            Bound::Excluded(&0)
        }
        fn end_bound(&self) -> Bound<&usize> {
            Bound::Included(&1)
        }
    }
    pub fn f(x: u8) -> Vec<u8> {
        let mut v = vec![1, 2, x];
        v.copy_within(R, 0);
        v
    }
}

fn main() {
    assert_eq!(m::f(3), [2, 2, 3]);
}
