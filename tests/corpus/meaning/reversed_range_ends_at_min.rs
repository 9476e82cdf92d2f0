//@ expect: runs
//@ needs: core

// `for (i = n; i-- > 0;)` steps `i` even when no round runs, which overflows at the least value.
#[stipula::contracts]
pub mod countdown {
    pub fn rounds(n: i32) -> u32 {
        let mut count = 0;
        for _ in (0..n).rev() {
            count += 1;
        }
        count
    }
}

fn main() {
    assert_eq!(countdown::rounds(3), 3);
    assert_eq!(countdown::rounds(0), 0);
    assert_eq!(countdown::rounds(i32::MIN), 0);
}
