//@ expect: proven
//@ needs: core integers arrays

// Dynamic time warping of a gesture against a pattern, and the cheapest way to give change.
#[stipula::contracts]
pub mod tables {
    const MAX: usize = 32;

    #[requires(1 <= pattern.len() && pattern.len() <= MAX && trace.len() <= 10_000)]
    pub fn warp(trace: &[i8], pattern: &[i8]) -> u32 {
        let mut rows = [[0u32; MAX]; 2];
        for i in 0..trace.len() {
            let now = i & 1;
            for j in 0..pattern.len() {
                let mut best = rows[1 - now][j];
                if j > 0 {
                    best = best.min(rows[1 - now][j - 1]).min(rows[now][j - 1]);
                }
                rows[now][j] = best + u32::from(trace[i].abs_diff(pattern[j]));
            }
        }
        rows[(trace.len() + 1) % 2][pattern.len() - 1]
    }

    #[requires(amount < 500)]
    pub fn fewest_coins(coins: &[u8], amount: usize) -> u16 {
        const NEVER: u16 = 9999;
        let mut best = [NEVER; 500];
        best[0] = 0;
        for sum in 1..=amount {
            for c in 0..coins.len() {
                let coin = usize::from(coins[c]);
                if coin <= sum && best[sum - coin] + 1 < best[sum] {
                    best[sum] = best[sum - coin] + 1;
                }
            }
        }
        best[amount]
    }
}

fn main() {
    assert_eq!(tables::warp(&[1, 2, 2, 3], &[1, 2, 3]), 0);
    assert_eq!(
        [
            tables::fewest_coins(&[1, 3, 4], 6),
            tables::fewest_coins(&[2], 3)
        ],
        [2, 9999]
    );
}
