//! Conway's game of life on a torus.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod life {
    struct Board {
        width: usize,
        height: usize,
        cells: Vec<bool>,
    }

    impl Board {
        fn neighbours(&self, x: usize, y: usize) -> u8 {
            let mut count = 0;
            for dy in [self.height - 1, 0, 1] {
                for dx in [self.width - 1, 0, 1] {
                    if dx == 0 && dy == 0 {
                        continue;
                    }
                    count += self.cells[(y + dy) % self.height * self.width + (x + dx) % self.width] as u8;
                }
            }
            count
        }

        fn step(&mut self) {
            let mut next = self.cells.clone();
            for y in 0..self.height {
                for x in 0..self.width {
                    let at = y * self.width + x;
                    next[at] = matches!((self.cells[at], self.neighbours(x, y)), (true, 2) | (_, 3));
                }
            }
            self.cells = next;
        }
    }

    pub fn population(cells: &[bool], width: usize, steps: u32) -> usize {
        let mut board = Board { width, height: cells.len() / width, cells: cells.to_vec() };
        for _ in 0..steps {
            board.step();
        }
        let mut alive = 0;
        for &cell in &board.cells {
            alive += cell as usize;
        }
        alive
    }
}

fn main() {
    let cells = random(18, 100 * 60, |r| r % 3 == 0);
    report("life", (), |_| life::population(&cells, std::hint::black_box(100), 6));
}
