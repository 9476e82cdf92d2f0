//@ expect: proven
//@ needs: core integers arrays

// Dynamic programming for choosing which loads a battery can carry, and for comparing logs.
#[stipula::contracts]
pub mod plan {
    #[requires(costs.len() == gains.len() && costs.len() <= 1000)]
    pub fn best_gain(costs: &[u16], gains: &[u16], budget: u16) -> u32 {
        let room = usize::from(budget);
        let mut best = vec![0u32; room + 1];
        for item in 0..costs.len() {
            let cost = usize::from(costs[item]);
            for spent in (cost..=room).rev() {
                best[spent] =
                    best[spent].max(best[spent - cost].saturating_add(u32::from(gains[item])));
            }
        }
        best[room]
    }

    // The length of the longest common subsequence.
    #[requires(a.len() <= 200 && b.len() <= 200)]
    pub fn common(a: &[u8], b: &[u8]) -> u16 {
        let width = b.len() + 1;
        let mut table = vec![0u16; (a.len() + 1) * width];
        for i in 1..=a.len() {
            for j in 1..=b.len() {
                table[i * width + j] = if a[i - 1] == b[j - 1] {
                    table[(i - 1) * width + j - 1].saturating_add(1)
                } else {
                    table[(i - 1) * width + j].max(table[i * width + j - 1])
                };
            }
        }
        table[table.len() - 1]
    }
}

fn main() {
    assert_eq!(plan::best_gain(&[3, 4, 5], &[30, 50, 60], 8), 90);
    assert_eq!(plan::common(b"AGGTAB", b"GXTXAYB"), 4);
    assert_eq!(plan::common(b"", b""), 0);
}
