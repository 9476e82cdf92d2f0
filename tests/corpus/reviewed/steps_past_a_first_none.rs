//@ expect: runs
// Rust's `step_by` goes on after a `None`, in a constructor that runs as Rust.
#[stipula::contracts]
pub mod m {
    pub struct R {
        at: usize,
    }
    impl R {
        pub fn new<T>(_: &T) -> R {
            let k = (0..9usize).map_while(|x| if x > 0 { Some(2usize) } else { None }).step_by(2).nth(1);
            R {
                at: match k {
                    Some(v) => v,
                    None => 0,
                },
            }
        }
        pub fn get(&self, a: &[u8; 2]) -> u8 {
            a[self.at]
        }
    }
}
fn main() {
    let a = Box::new([0; 2]);
    assert!(std::panic::catch_unwind(|| m::R::new(&0).get(&a)).is_err());
}
