//@ expect: runs
// A clause reads an old element of a boxed slice.
#[stipula::contracts]
pub mod m {
    #[ensures(old(b)[0] % 7 != 3)]
    pub fn c(b: &mut Box<[u8]>) {
        *b = Box::new([1])
    }
}
fn main() {
    let mut b: Box<[u8]> = vec![2].into();
    m::c(&mut b);
    assert_eq!(*b, [1]);
    assert!(std::panic::catch_unwind(|| m::c(&mut vec![3].into())).is_err());
}
