//! A unit for the usual tools to look at.

#[stipula::contracts]
pub mod unit {
    /// The sum of the bytes that are over a limit.
    #[requires(bytes.len() < 100)]
    #[ensures(result >= u32::from(limit) || result == 0)]
    pub fn sum_over(bytes: &[u8], limit: u8) -> u32 {
        let mut sum = 0; // runs 2
        for at in 0..bytes.len() {
            if bytes[at] > limit {
                sum += u32::from(bytes[at]); // runs 3
            }
        }
        if sum == 77 {
            return other(sum); // runs 0
        }
        sum // runs 2
    }

    fn other(sum: u32) -> u32 {
        sum.wrapping_mul(2) // runs 0
    }

    pub struct Counter(pub Option<u8>);

    impl Counter {
        /// # Panics
        ///
        /// If the count passes 255.
        #[ensures(self.0.is_some())]
        pub fn bump(&mut self, by: u8) {
            self.0 = Some(self.0.unwrap_or(0) + by); // runs 1
        }
    }

    pub trait Source {
        #[ensures(result < 10)]
        fn digit(&self) -> u8;
    }

    #[invariant(self.low <= self.high)]
    pub struct Interval {
        pub low: u8,
        pub high: u8,
    }
}

fn main() {
    assert_eq!((unit::sum_over(&[1, 5, 9], 2), unit::sum_over(&[4], 3)), (14, 4));
    unit::Counter(None).bump(1);
    assert!(std::panic::catch_unwind(|| unit::sum_over(&[0; 100], 0)).is_err());
}
