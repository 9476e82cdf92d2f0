//! Packs a knapsack by dynamic programming, counts ways to make change, and finds a longest rising subsequence.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod choices {
    #[derive(Clone, Copy)]
    pub struct Item {
        pub weight: usize,
        pub value: u64,
    }

    pub fn pack(items: &[Item], capacity: usize) -> Vec<usize> {
        let mut best = vec![vec![0u64; capacity + 1]; items.len() + 1];
        for i in 1..=items.len() {
            let item = items[i - 1];
            for room in 0..=capacity {
                best[i][room] = best[i - 1][room];
                if item.weight <= room {
                    best[i][room] = best[i][room].max(best[i - 1][room - item.weight] + item.value);
                }
            }
        }
        let (mut chosen, mut room) = (Vec::new(), capacity);
        for i in (1..=items.len()).rev() {
            if best[i][room] != best[i - 1][room] {
                chosen.push(i - 1);
                room -= items[i - 1].weight;
            }
        }
        chosen
    }

    pub fn ways(coins: &[usize], amount: usize) -> u32 {
        let mut ways = vec![0u32; amount + 1];
        ways[0] = 1;
        for &coin in coins {
            for sum in coin..=amount {
                ways[sum] = (ways[sum] + ways[sum - coin]) % 1_000_000_007;
            }
        }
        ways[amount]
    }

    pub fn longest_rise(values: &[u32]) -> usize {
        let mut tails: Vec<u32> = Vec::new();
        for &value in values {
            match tails.binary_search(&value) {
                Ok(_) => {}
                Err(at) if at == tails.len() => tails.push(value),
                Err(at) => tails[at] = value,
            }
        }
        tails.len()
    }
}

fn main() {
    let items = random(1, 60, |bits| choices::Item { weight: 1 + bits as usize % 60, value: (bits >> 20) as u64 });
    let (values, coins) = (random(2, 10_000, |bits| bits), std::hint::black_box([1, 2, 5, 10, 20, 50, 100, 200]));
    let sizes = std::hint::black_box((1000, 9000));
    report("knapsack", (), |_| (choices::pack(&items, sizes.0), choices::ways(&coins, sizes.1), choices::longest_rise(&values)));
}
