//! Seeded choices, with a taste for the values at which arithmetic changes its behaviour.

use crate::types::Int;

pub struct Random(fastrand::Rng);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(fastrand::Rng::with_seed(seed))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.u64(..bound as u64) as usize
    }

    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    pub fn chance(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// One of the words of `choices`.
    pub fn word(&mut self, choices: &'static str) -> &'static str {
        self.pick(&choices.split(' ').collect::<Vec<_>>())
    }

    /// Prefers the later choices, so that what was just computed is used.
    pub fn recent<T>(&mut self, mut choices: Vec<T>) -> Option<T> {
        let count = choices.len();
        (count > 0).then(|| choices.swap_remove(self.below(count).max(self.below(count))))
    }

    pub fn weighted<T: Copy>(&mut self, choices: &[(usize, T)]) -> T {
        let mut left = self.below(choices.iter().map(|(weight, _)| weight).sum());
        let chosen = choices.iter().find(|(weight, _)| left.checked_sub(*weight).map(|rest| left = rest).is_none());
        chosen.expect("the draw is below the total weight").1
    }

    /// The bits of a value of `int`, which is small unless a draw of `wild` percent says otherwise.
    pub fn integer(&mut self, int: Int, wild: usize) -> i128 {
        if !self.chance(wild) {
            let small = self.below(9) as i128;
            return if int.signed && self.chance(25) { -small } else { small };
        }
        let near = self.below(3) as i128 - 1;
        let value = match self.below(7) {
            0 => int.max() - near.abs(),
            1 => int.min() + near.abs(),
            2 => (1i128 << self.below(int.bits as usize)).wrapping_add(near),
            3 => (1i128 << self.below(int.bits as usize)).wrapping_neg().wrapping_add(near),
            4 => self.pick(&[8, 10, 16, 32, 64, 100, 128, 255]) + near,
            5 => (1i128 << (int.bits / 2)) + near,
            _ => self.0.i128(..),
        };
        int.wrap(value)
    }

    pub fn float(&mut self, wild: usize) -> f64 {
        if !self.chance(wild) {
            return (self.below(41) as f64 - 10.0) / 4.0;
        }
        let size = self.pick(&[0.0, 0.1, 0.5, 255.5, 256.0, 2147483648.0, 4294967296.0, -(i64::MIN as f64), 3e38]);
        let size = self.weighted(&[(8, size), (1, f64::NAN), (1, f64::INFINITY), (1, 1e-40)]);
        if self.chance(40) { -size } else { size }
    }

    pub fn character(&mut self) -> char {
        self.pick(&['\0', ' ', '0', '9', 'A', 'Z', 'a', 'f', 'z', '\x7f', 'é', '\u{d7ff}', '\u{e000}', char::MAX])
    }
}
