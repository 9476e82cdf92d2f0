//@ expect: proven
// Sequences as values, and `is_sorted`, in clauses.
#[stipula::contracts(strict)]
pub mod m {
    #[ensures(result == [a, b].concat())]
    pub fn join(a: &[u8], b: &[u8]) -> Vec<u8> {
        let mut v = a.to_vec();
        v.extend_from_slice(b);
        v
    }

    #[ensures(*v == [&old(v)[..], &[x]].concat())]
    pub fn add(v: &mut Vec<u8>, x: u8) {
        v.push(x);
    }

    #[ensures(result == vec![x, y])]
    pub fn pair(x: u8, y: u8) -> Vec<u8> {
        vec![x, y]
    }

    #[requires(a.is_sorted() && 0 < i && i < a.len())]
    pub fn gap(a: &[u8], i: usize) -> u8 {
        a[i] - a[i - 1]
    }

    #[ensures(a.is_sorted())]
    pub fn count_up(a: &mut [usize]) {
        for i in 0..a.len() {
            a[i] = i;
        }
    }
}

fn main() {
    let mut v = m::join(&[1], &m::pair(2, 5));
    m::add(&mut v, 9);
    assert_eq!((m::gap(&v, 2), v), (3, vec![1, 2, 5, 9]));
    m::count_up(&mut [4, 1]);
    assert!(std::panic::catch_unwind(|| m::gap(&[2, 1], 1)).is_err());
}
