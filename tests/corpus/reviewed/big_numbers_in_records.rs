//@ expect: runs
// A clause that is checked in C keeps numbers too large for the stack in tuples, options and arrays, and frees each once.
#[stipula::contracts]
pub mod m {
    #[spec]
    fn huge(n: u32) -> Option<int> {
        if n == 0 { None } else { Some(1 << (n + 600)) }
    }

    #[spec]
    #[decreases(n)]
    fn pair(n: u32) -> (int, int) {
        if n == 0 {
            (1 << 600, 1 << 601)
        } else {
            let last = pair(n - 1);
            (last.1, last.0 + last.1)
        }
    }

    #[spec]
    fn either(is_first: bool, first: Option<int>, second: Option<int>) -> Option<int> {
        if is_first { first } else { second }
    }

    #[spec]
    fn row(n: u32) -> [int; 2] {
        [1 << (n + 600), 1 << (n + 601)]
    }

    #[spec]
    fn nested(n: u32) -> ([int; 2], Option<int>, [int; 3]) {
        (row(n), huge(n), [1 << (n + 600); 3])
    }

    #[requires(huge(n).is_some())]
    pub fn unread(n: u32) {}

    #[requires(match either(is_first, huge(n), huge(n + 1)) { Some(x) => x % 7 == rest, None => rest == 7 })]
    pub fn chosen(is_first: bool, n: u32, rest: u32) {}

    #[requires(pair(n).0 >> 600 == wanted)]
    pub fn recursive(n: u32, wanted: u32) {}

    #[requires((huge(n) == huge(other)) == is_same)]
    pub fn compared(n: u32, other: u32, is_same: bool) {}

    #[requires({ let all = nested(n); all.0[at] >> 600 == wanted && all.2[at] == all.0[0] && all.1.is_some() })]
    pub fn listed(n: u32, at: usize, wanted: u32) {}

    #[requires((0..items.len()).all(|i| {
        let both = if i == 0 { (items, 1 << (items[i] + 600)) } else { (items, 2 << (items[i] + 600)) };
        both.1 % 5 != 0 && both.0.len() > 1
    }))]
    pub fn beside_a_vec(items: Vec<u32>) -> usize {
        items.len()
    }
}

fn main() {
    m::unread(1);
    m::chosen(true, 0, 7);
    m::chosen(true, 1, 2);
    m::chosen(false, 1, 4);
    m::recursive(5, 13);
    m::compared(3, 3, true);
    m::compared(3, 4, false);
    m::listed(1, 1, 4);
    assert_eq!(m::beside_a_vec(vec![1, 2, 3]), 3);
}
