//! Hands out blocks of pages by halving larger ones, and joins them again.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod buddy {
    const ORDERS: usize = 15;

    struct Bits {
        words: Vec<u64>,
    }

    impl Bits {
        fn get(&self, at: usize) -> bool {
            self.words[at / 64] >> (at % 64) & 1 != 0
        }

        fn flip(&mut self, at: usize) {
            self.words[at / 64] ^= 1 << (at % 64);
        }

        fn first(&self) -> Option<usize> {
            let (nth, word) = self.words.iter().enumerate().find(|(_, word)| **word != 0)?;
            Some(64 * nth + word.trailing_zeros() as usize)
        }
    }

    struct Pages {
        free: Vec<Bits>,
    }

    impl Pages {
        fn new() -> Pages {
            let bits = |order: usize| Bits { words: vec![0; (1usize << (ORDERS - 1 - order)).div_ceil(64)] };
            let mut pages = Pages { free: (0..ORDERS).map(bits).collect() };
            pages.free[ORDERS - 1].flip(0);
            pages
        }

        fn take(&mut self, order: usize) -> Option<usize> {
            let (mut have, mut block) = (order..ORDERS).find_map(|have| Some((have, self.free[have].first()?)))?;
            self.free[have].flip(block);
            while have > order {
                have -= 1;
                block *= 2;
                self.free[have].flip(block + 1);
            }
            Some(block)
        }

        fn give(&mut self, mut order: usize, mut block: usize) {
            while order + 1 < ORDERS && self.free[order].get(block ^ 1) {
                self.free[order].flip(block ^ 1);
                block /= 2;
                order += 1;
            }
            self.free[order].flip(block);
        }
    }

    /// Each request frees or fills one of 512 slots. Gives a sum of the addresses.
    pub fn replay(requests: &[u32]) -> usize {
        let (mut pages, mut slots, mut sum) = (Pages::new(), [None; 512], 0);
        for &request in requests {
            let slot = &mut slots[request as usize % 512];
            if let Some((order, block)) = slot.take() {
                pages.give(order, block);
            } else {
                let order = (1 + (request >> 9) % 24).next_power_of_two().ilog2() as usize;
                *slot = pages.take(order).map(|block| (order, block));
                sum += slot.map_or(0, |(_, block)| block << order);
            }
        }
        sum
    }
}

fn main() {
    let requests = random(7, 30_000, |bits| bits);
    report("buddy_allocator", (), |_| buddy::replay(&requests));
}
