//@ expect: runs
// The check of a `sum` is not that of a function in its chain.
#[stipula::contracts]
pub mod m {
    pub struct Ring {
        buf: [u8; 128],
        at: usize,
    }
    impl Ring {
        pub fn new() -> Ring {
            Ring { buf: [1; 128], at: 0 }
        }
        pub fn get(&self) -> u8 {
            self.buf[self.at]
        }
        pub fn seek<T>(&mut self, x: i8) {
            let n: i8 = Some(x).into_iter().map(i8::abs).sum();
            self.at = n as u8 as usize;
        }
    }
    #[ensures(result >= 0)]
    pub fn total<T>(v: &[i8]) -> i8 {
        v.iter().copied().map(i8::abs).sum()
    }
}
fn main() {
    let a = std::panic::catch_unwind(|| m::total::<()>(&[-128])).is_err();
    println!("{a}");
    assert!(
        std::panic::catch_unwind(|| {
            let mut r = m::Ring::new();
            r.seek::<()>(-128);
            r.get()
        })
        .is_err()
    );
    assert!(a);
}
