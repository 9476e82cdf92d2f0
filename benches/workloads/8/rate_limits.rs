//! Plain Rust asks tiny methods of token buckets and of a window of sequence numbers, as a server does for each request.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod limits {
    #[derive(Clone, Copy)]
    pub struct Bucket {
        tokens: u32,
        burst: u32,
        updated: u64,
    }

    #[derive(Clone, Copy, Default)]
    pub struct Window {
        newest: u64,
        seen: u64,
    }

    impl Bucket {
        #[inline]
        pub fn new(burst: u32) -> Bucket {
            Bucket { tokens: burst, burst, updated: 0 }
        }

        #[inline]
        pub fn refill(&mut self, now: u64) {
            let earned = now.saturating_sub(self.updated) / 16;
            self.tokens = (self.tokens as u64 + earned).min(self.burst as u64) as u32;
            self.updated += earned * 16;
        }

        /// Fails with the time to wait.
        #[inline]
        pub fn take(&mut self, cost: u32) -> Result<(), u64> {
            if cost > self.tokens {
                return Err((cost - self.tokens) as u64 * 16);
            }
            self.tokens -= cost;
            Ok(())
        }
    }

    impl Window {
        #[inline]
        pub fn is_fresh(&mut self, number: u64) -> bool {
            if number > self.newest {
                let ahead = number - self.newest;
                self.seen = if ahead < 64 { self.seen << ahead | 1 } else { 1 };
                self.newest = number;
                return true;
            }
            let behind = self.newest - number;
            if behind >= 64 || self.seen >> behind & 1 == 1 {
                return false;
            }
            self.seen |= 1 << behind;
            true
        }
    }
}

fn main() {
    let requests = random(12, 40_000, |bits| bits);
    report("rate_limits", (), |_| {
        let mut clients = [(limits::Bucket::new(20), limits::Window::default()); 32];
        let (mut served, mut waited) = (0u32, 0);
        for (now, &bits) in (0..).zip(&requests) {
            let (bucket, window) = &mut clients[bits as usize % 32];
            if window.is_fresh(now + (bits >> 8 & 15) as u64) {
                bucket.refill(now);
                match bucket.take(1 + (bits >> 20 & 1)) {
                    Ok(()) => served += 1,
                    Err(wait) => waited += wait,
                }
            }
        }
        (served, waited)
    });
}
