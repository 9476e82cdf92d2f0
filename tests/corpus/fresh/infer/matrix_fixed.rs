//@ expect: proven
//@ needs: core integers arrays calls everyday

// Small fixed-point matrices, and one layer of a quantised neural network.
#[stipula::contracts]
pub mod linear {
    fn product<const R: usize, const K: usize, const C: usize>(
        a: &[[i16; K]; R],
        b: &[[i16; C]; K],
    ) -> [[i16; C]; R] {
        let mut out = [[0; C]; R];
        for (r, row) in out.iter_mut().enumerate() {
            for (c, cell) in row.iter_mut().enumerate() {
                let mut sum = 0i64;
                for k in 0..K {
                    sum += i64::from(a[r][k]) * i64::from(b[k][c]);
                }
                *cell = (sum >> 8).clamp(-32768, 32767) as i16;
            }
        }
        out
    }

    pub fn transform(matrix: &[[i16; 3]; 3], [x, y, z]: [i16; 3]) -> [i16; 3] {
        let [[x], [y], [z]] = product(matrix, &[[x], [y], [z]]);
        [x, y, z]
    }

    /// Returns the position of the strongest output.
    #[requires(1 <= input.len() && input.len() <= 4096 && weights.len() == input.len() * bias.len())]
    pub fn classify(input: &[i8], weights: &[i8], bias: &[i16]) -> Option<usize> {
        let mut best = None;
        for (class, &offset) in bias.iter().enumerate() {
            let row = &weights[class * input.len()..(class + 1) * input.len()];
            let mut sum = i32::from(offset);
            for (&x, &w) in input.iter().zip(row) {
                sum += i32::from(x) * i32::from(w);
            }
            match best {
                Some((_, score)) if score >= sum => {}
                _ => best = Some((class, sum)),
            }
        }
        Some(best?.0)
    }
}

fn main() {
    assert_eq!(
        linear::transform(&[[0, 256, 0], [-256, 0, 0], [0, 0, 512]], [1, 2, 3]),
        [2, -1, 6]
    );
    assert_eq!(
        linear::classify(&[1, -128], &[1, 1, 0, -128], &[5, 0]),
        Some(1)
    );
    assert_eq!(linear::classify(&[1], &[], &[]), None);
}
