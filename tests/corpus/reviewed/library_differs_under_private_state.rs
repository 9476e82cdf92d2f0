//@ expect: runs
// Where Rust's library may do other than ours, a setter that runs as Rust leaves its getter the bounds check.
use std::panic::catch_unwind;

#[stipula::contracts]
pub mod m {
    use std::iter::{Fuse, once};

    #[derive(Copy)]
    pub struct Odd(pub usize);
    impl Clone for Odd {
        fn clone(&self) -> Odd {
            Odd(self.0 + 16)
        }
    }

    macro_rules! slot {
        ($name:ident($given:ident: $ty:ty) $at:block) => {
            pub struct $name(usize);
            impl $name {
                pub fn new<I: Iterator>($given: $ty) -> $name {
                    $name($at)
                }
                pub fn get(&self) -> u8 {
                    [7; 4][self.0]
                }
            }
        };
    }

    slot!(Skipped(at: usize) {
        once(at).map(|own| assert!(own < 4)).eq([(), ()]);
        at
    });
    slot!(Counted(n: usize) { if once(0).chain(0..n).count() == 0 { 16 } else { 1 } });
    slot!(Most(n: u64) { if (0..=n).max() == Some(u64::MAX) { 16 } else { 1 } });
    slot!(Fused(items: &mut Fuse<I>) { if items.next().is_none() && items.next().is_some() { 16 } else { 1 } });
    slot!(Cloned(_unused: ()) { [Odd(0)].into_iter().clone().next().map_or(0, |own| own.0) });
}

struct Restarts(bool);
impl Iterator for Restarts {
    type Item = ();
    fn next(&mut self) -> Option<()> {
        std::mem::replace(&mut self.0, true).then_some(())
    }
}
impl std::iter::FusedIterator for Restarts {}

fn main() {
    assert!(catch_unwind(|| m::Skipped::new::<Restarts>(16).get()).is_err());
    assert!(catch_unwind(|| m::Counted::new::<Restarts>(usize::MAX).get()).is_err());
    assert!(catch_unwind(|| m::Most::new::<Restarts>(u64::MAX).get()).is_err());
    assert!(catch_unwind(|| m::Fused::new(&mut Restarts(false).fuse()).get()).is_err());
    assert!(catch_unwind(|| m::Cloned::new::<Restarts>(()).get()).is_err());
}
