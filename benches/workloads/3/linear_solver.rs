//! Solves a dense linear system by elimination with pivoting, and measures the residue.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod linear {
    struct Matrix {
        columns: usize,
        cells: Vec<f64>,
    }

    impl Matrix {
        fn get(&self, row: usize, column: usize) -> f64 {
            self.cells[row * self.columns + column]
        }

        fn set(&mut self, row: usize, column: usize, value: f64) {
            self.cells[row * self.columns + column] = value;
        }

        fn swap_rows(&mut self, a: usize, b: usize) {
            for column in 0..self.columns {
                self.cells.swap(a * self.columns + column, b * self.columns + column);
            }
        }
    }

    /// Each row of `system` ends with its right-hand side. Gives the largest residue.
    #[requires(x.len() < 10_000 && system.len() == x.len() * (x.len() + 1))]
    pub fn solve(system: &[f64], x: &mut [f64]) -> Option<f64> {
        let n = x.len();
        let mut m = Matrix { columns: n + 1, cells: system.to_vec() };
        for k in 0..n {
            let mut pivot = k;
            for row in k + 1..n {
                if m.get(row, k).abs() > m.get(pivot, k).abs() {
                    pivot = row;
                }
            }
            if m.get(pivot, k) == 0.0 {
                return None;
            }
            m.swap_rows(k, pivot);
            for row in k + 1..n {
                let factor = m.get(row, k) / m.get(k, k);
                for column in k..=n {
                    m.set(row, column, m.get(row, column) - factor * m.get(k, column));
                }
            }
        }
        for row in (0..n).rev() {
            let mut rest = m.get(row, n);
            for column in row + 1..n {
                rest -= m.get(row, column) * x[column];
            }
            x[row] = rest / m.get(row, row);
        }
        let mut worst = 0.0f64;
        for row in system.chunks_exact(n + 1) {
            let mut sum = 0.0;
            for (a, b) in row.iter().zip(x.iter()) {
                sum += a * b;
            }
            worst = worst.max((sum - row[n]).abs());
        }
        Some(worst)
    }
}

fn main() {
    let system = random(9, 120 * 121, |bits| bits as f64 / 4e9 - 0.5);
    let mut x = vec![0.0; 120];
    report("linear_solver", (), |_| linear::solve(&system, &mut x).unwrap().to_bits());
}
