//@ expect: runs
// A function has a meaning wherever it returns, even if its loop's range has 2^127 values or more.
#[stipula::contracts]
pub mod m {
    fn rising(last: u128) -> u8 {
        let mut count = 0;
        for at in 0..=last {
            if at == 3 {
                break;
            }
            count += 1;
        }
        count
    }

    fn falling(end: u128) -> u8 {
        let mut count = 0;
        for _ in (0..end).rev() {
            if count == 3 {
                break;
            }
            count += 1;
        }
        count
    }

    #[requires(rising(n) == 3 && falling(n) == 3)]
    pub fn counted(n: u128) {}

    pub fn after_a_call(n: u128) -> bool {
        rising(n);
        falling(n);
        n < 1 << 127
    }

    pub fn read(n: u128, items: &[u8; 1]) -> u8 {
        rising(n);
        items[(n >> 127) as usize]
    }
}

fn main() {
    m::counted(u128::MAX);
    assert!(!m::after_a_call(u128::MAX));
    assert!(std::panic::catch_unwind(|| m::read(u128::MAX, &[0])).is_err());
}
