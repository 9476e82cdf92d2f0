#[stipula::contracts]
pub mod clauses {
    use self::theory::{CAP, sorted};

    mod theory {
        pub const CAP: usize = 8;

        #[spec]
        pub fn sorted(a: &[u8]) -> bool {
            a.windows(2).all(|pair| pair[0] <= pair[1])
        }
    }

    #[spec]
    #[decreases(n)]
    fn sum(a: &[u8], n: int) -> int {
        if n <= 0 || n > a.len() { 0 } else { sum(a, n - 1) + a[n - 1] }
    }

    #[invariant(self.len <= CAP && self.is_clean())]
    pub struct Buffer {
        bytes: [u8; 8],
        len: usize,
        only_in_clauses: u8,
    }

    impl Buffer {
        #[spec]
        fn is_clean(&self) -> bool {
            let rest = &self.bytes[self.len..];
            rest.iter().all(|&byte| byte == self.only_in_clauses)
        }

        #[ensures(result.len == 0)]
        pub fn new() -> Self {
            Buffer { bytes: [0; 8], len: 0, only_in_clauses: 0 }
        }

        #[ensures(match result { Ok(at) => at == old(self.len) && self.bytes[at] == byte, Err(()) => self.len == CAP })]
        #[ensures(result.is_ok() ==> result == Ok(self.len - 1))]
        #[ensures(forall(|i: usize| i < old(self.len) ==> self.bytes[i] == old(self.bytes[i])))]
        pub fn push(&mut self, byte: u8) -> Result<usize, ()> {
            if self.len == self.bytes.len() {
                return Err(());
            }
            self.bytes[self.len] = byte;
            self.len += 1;
            Ok(self.len - 1)
        }
    }

    #[requires(align.is_power_of_two() && x + align <= u32::MAX && spare > -1)]
    #[ensures(result & (align - 1) == 0 && result == (x + align - 1) & !(align - 1))]
    #[ensures((result - x).abs() < align && (result | 1).count_ones() >= 1 && !result != !0 - 1)]
    #[ensures(result.max(x) <= 2.pow(32) - 1 && (result as int) / 2 < 1 << 64 && (result + 256) as u8 == result as u8)]
    #[example(round_up(5, 4, 0) == 8)]
    pub fn round_up(x: u32, align: u32, spare: u8) -> u32 {
        (x + (align - 1)) & !(align - 1)
    }

    #[ensures(result == (a / b, a % b) && matches!(result, (_, rest) if rest < b))]
    fn divide(a: u8, b: u8) -> (u8, u8) {
        (a / b, a % b)
    }

    #[requires(sorted(a) && (0..a.len()).any(|i| a[i] > 0))]
    #[ensures(result == sum(a, a.len()))]
    fn total(a: &[u8]) -> u32 {
        let mut total = 0;
        #[invariant(total == sum(a, i))]
        for (i, byte) in a.iter().enumerate() {
            total += u32::from(*byte);
        }
        total
    }

    #[ensures(permutation(a, old(a)) && a.len() == old(a).len())]
    #[ensures(a.len() > 0 ==> a[0] == old(a[a.len() - 1]))]
    fn flip(a: &mut [u8]) {
        let mut rest = a.len() / 2;
        #[invariant(rest <= a.len() / 2)]
        #[decreases(rest)]
        'swapping: while let Some(i) = rest.checked_sub(1) {
            a.swap(i, a.len() - 1 - i);
            rest = i;
            continue 'swapping;
        }
        let untouched = 300;
        claim!(untouched > 255 && implies(rest > 0, false));
    }

    fn clear(a: &mut [u8], mut left: usize) {
        #[invariant(i <= a.len() && left == old(left) - i)]
        for (i, byte) in a.iter_mut().enumerate() {
            *byte = i as u8;
            left -= 1;
        }
    }

    pub trait Scale {
        #[requires(by > 0)]
        #[ensures(result >= by)]
        fn scale(&self, by: u8) -> u16;
    }

    impl Scale for u8 {
        fn scale(&self, factor: u8) -> u16 {
            (u16::from(*self) + 1) * u16::from(factor)
        }
    }

    struct Bare(u8);

    #[requires(width > 0)]
    #[ensures(result.0 == [1, area / width] && sorted(result.0) && result.1 == old(bare))]
    fn unpack((area, width): (u8, u8), bare: Bare) -> ([u8; 2], Bare) {
        ([1, area / width], Bare(bare.0))
    }

    pub fn run() {
        assert_eq!(unpack((6, 2), Bare(1)).0, [1, 3]);
        let mut buffer = Buffer::new();
        assert_eq!(buffer.push(7), Ok(0));
        assert_eq!((round_up(13, 8, 0), divide(7, 2), total(&[0, 1, 2]), 2.scale(3)), (16, (3, 1), 3, 9));
        let mut a = [1, 2, 3];
        flip(&mut a);
        clear(&mut a[1..], 5);
        claim!(permutation(a, [0, 1, 3]) && a == [3, 0, 1] && Some(a[0] + 1) == Some(u8::from(a[2] * 4)));
        assert_eq!(a, [3, 0, 1]);
    }
}
