// True clauses of every form, none of which may trap.
#[stipula::contracts]
pub mod m {
    pub struct Cursor<'a> {
        pub at: usize,
        pub data: &'a mut [u8],
    }

    #[spec]
    #[decreases(n)]
    fn sum(a: &[u64], n: usize) -> int {
        if n == 0 { 0 } else { sum(a, n - 1) + a[n - 1] }
    }

    #[spec]
    #[decreases(n)]
    fn factorial(n: int) -> int {
        if n <= 0 { 1 } else { n * factorial(n - 1) }
    }

    #[spec]
    fn square(x: int) -> int {
        x * x
    }

    #[spec]
    fn sorted(a: &[i32]) -> bool {
        forall(|i: usize, j: usize| implies(i < j && j < a.len(), a[i] <= a[j]))
    }

    #[ensures(sorted(a) && permutation(a, old(a)))]
    fn sort(a: &mut [i32]) {
        #[invariant(i <= a.len() && permutation(a, old(a)))]
        for i in 0..a.len() {
            let mut j = i;
            #[decreases(j)]
            while j > 0 && a[j - 1] > a[j] {
                a.swap(j - 1, j);
                j -= 1;
            }
        }
    }

    #[ensures(permutation(*a, old(*a)) && *a != old(*a))]
    fn rotate(a: &mut [(u8, bool); 3]) {
        *a = [a[1], a[2], a[0]];
    }

    #[ensures(result == sum(a, a.len()))]
    fn total(a: &[u64]) -> u128 {
        let mut total = 0;
        #[invariant(total == sum(a, i))]
        #[decreases(factorial(200) - i)]
        for i in 0..a.len() {
            if a[i] == 0 {
                continue;
            }
            total += a[i] as u128;
        }
        total
    }

    #[ensures(old(cursor.at) < cursor.data.len() ==> result == Some(old(cursor.data[cursor.at])))]
    #[ensures(result.is_none() ==> cursor.at == old(cursor.at))]
    fn take(cursor: &mut Cursor) -> Option<u8> {
        let byte = *cursor.data.get(cursor.at)?;
        cursor.data[cursor.at] = 0;
        cursor.at += 1;
        Some(byte)
    }

    #[ensures(forall(|i: usize| i < all.len() ==> *all[i] == old(*all[i]) + 1))]
    fn bump(all: &mut [&mut u32]) {
        for i in 0..all.len() {
            *all[i] += 1;
        }
    }

    #[decreases(n)]
    fn halve(mut n: u32) -> u32 {
        n /= 2;
        if n == 0 { 0 } else { 1 + halve(n) }
    }

    fn counters() {
        let mut rounds = 0;
        #[invariant(i == 250 + 2 * rounds)]
        for i in (250..=255u8).step_by(2) {
            rounds += 1;
        }
        #[invariant(i == 6 - rounds - 1)]
        for i in (0..3u8).rev() {
            rounds += 1;
        }
    }

    pub fn run() {
        sort(&mut [3, -1, 3, i32::MIN, 0]);
        rotate(&mut [(1, true), (1, false), (2, true)]);
        assert!(total(&[u64::MAX, 0, u64::MAX]) == (1 << 65) - 2);
        let mut cursor = Cursor { at: 0, data: &mut [7] };
        assert!(take(&mut cursor) == Some(7) && take(&mut cursor).is_none());
        let (mut a, mut b) = (1, 2);
        bump(&mut [&mut a, &mut b]);
        assert!(halve(9) == 3);
        counters();
        let big = u128::MAX;
        claim!(square(square(big)) > square(big) && square(a) == 4 && factorial(150) / factorial(149) == 150);
        claim!(forall(|x: u8| 0 <= x && x <= 255 ==> exists(|y: i16| -256 < y && y <= 0 && x + y == 0)));
        claim!(forall(|k: int| big * big <= k && k < big * big + 3 ==> k % big < 3));
    }
}
