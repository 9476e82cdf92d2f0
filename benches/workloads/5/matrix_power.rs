//! Counts walks in a graph by powers of its matrix, modulo a prime, and finds all shortest distances.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod walks {
    const PRIME: u64 = 998_244_353;

    #[derive(Clone)]
    struct Matrix {
        size: usize,
        cells: Vec<u32>,
    }

    impl Matrix {
        fn get(&self, row: usize, column: usize) -> u32 {
            self.cells[row * self.size + column]
        }

        fn times(&self, other: &Matrix) -> Matrix {
            let mut cells = Vec::with_capacity(self.cells.len());
            for row in 0..self.size {
                for column in 0..self.size {
                    let products = (0..self.size).map(|k| self.get(row, k) as u64 * other.get(k, column) as u64 % PRIME);
                    cells.push((products.sum::<u64>() % PRIME) as u32);
                }
            }
            Matrix { size: self.size, cells }
        }
    }

    pub fn count(size: usize, edges: &[u32], doublings: u32) -> u32 {
        let mut matrix = Matrix { size, cells: edges.to_vec() };
        for _ in 0..doublings {
            matrix = matrix.times(&matrix);
        }
        matrix.get(0, size - 1)
    }

    pub fn diameter(size: usize, edges: &[u32]) -> u32 {
        let mut distance: Vec<Vec<u32>> = edges.chunks(size).map(|row| row.to_vec()).collect();
        for via in 0..size {
            for from in 0..size {
                for to in 0..size {
                    let length = distance[from][via] + distance[via][to];
                    if length < distance[from][to] {
                        distance[from][to] = length;
                    }
                }
            }
        }
        distance.iter().flatten().copied().max().unwrap_or(0)
    }
}

fn main() {
    let (size, edges) = (std::hint::black_box(56), random(8, 56 * 56, |bits| 1 + bits % 1000));
    report("matrix_power", (), |_| (walks::count(size, &edges, 2), walks::diameter(size, &edges)));
}
