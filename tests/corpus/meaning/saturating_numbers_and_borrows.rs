//@ expect: runs
// The methods of `Saturating`, and `BorrowMut` of each owner.
#[stipula::contracts]
pub mod m {
    use std::borrow::BorrowMut;
    use std::num::Saturating;

    pub fn numbers(x: i8) -> [i8; 5] {
        let x = Saturating(x);
        [x.abs().0, x.pow(3).0, x.signum().0, x.rotate_left(1).0, (Saturating::<i8>::MAX + x).count_ones() as i8]
    }

    fn marked<T: BorrowMut<[u8]>>(mut bytes: T) -> T {
        bytes.borrow_mut()[0] = 9;
        bytes
    }

    pub fn firsts() -> [u8; 3] {
        [marked(vec![1])[0], marked([1])[0], marked(Box::<[u8]>::from([1]))[0]]
    }
}
fn main() {
    assert_eq!(m::numbers(-128), [127, -128, -1, 1, 8]);
    assert_eq!(m::firsts(), [9; 3]);
}
