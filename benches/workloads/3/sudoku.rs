//! Solves sudokus by backtracking, with a mask of used digits for each row, column and box.

mod harness;
use harness::report;

#[stipula::contracts]
pub mod sudoku {
    struct Board {
        cells: [u8; 81],
        rows: [u16; 9],
        columns: [u16; 9],
        boxes: [u16; 9],
        guesses: u64,
    }

    fn box_of(at: usize) -> usize {
        at / 27 * 3 + at % 9 / 3
    }

    impl Board {
        fn free(&self, at: usize) -> u16 {
            !(self.rows[at / 9] | self.columns[at % 9] | self.boxes[box_of(at)]) & 0x1FF
        }

        fn toggle(&mut self, at: usize, bit: u16) {
            self.rows[at / 9] ^= bit;
            self.columns[at % 9] ^= bit;
            self.boxes[box_of(at)] ^= bit;
        }

        fn tightest(&self) -> Option<(usize, u16)> {
            let mut best = None;
            let mut fewest = 10;
            for at in 0..81 {
                if self.cells[at] == 0 {
                    let free = self.free(at);
                    if free.count_ones() < fewest {
                        fewest = free.count_ones();
                        best = Some((at, free));
                    }
                }
            }
            best
        }

        fn solve(&mut self) -> bool {
            let Some((at, mut free)) = self.tightest() else { return true };
            while free != 0 {
                let digit = free.trailing_zeros();
                free &= free - 1;
                self.guesses += 1;
                self.cells[at] = digit as u8 + 1;
                self.toggle(at, 1 << digit);
                if self.solve() {
                    return true;
                }
                self.toggle(at, 1 << digit);
            }
            self.cells[at] = 0;
            false
        }
    }

    pub fn solve(puzzle: &[u8; 81]) -> Option<([u8; 81], u64)> {
        let mut board = Board { cells: [0; 81], rows: [0; 9], columns: [0; 9], boxes: [0; 9], guesses: 0 };
        for (at, &c) in puzzle.iter().enumerate() {
            if let b'1'..=b'9' = c {
                board.cells[at] = c - b'0';
                board.toggle(at, 1 << (c - b'1'));
            }
        }
        if board.solve() { Some((board.cells, board.guesses)) } else { None }
    }
}

fn main() {
    let puzzle = *b"8..........36......7..9.2...5...7.......457.....1...3...1....68..85...1..9....4..";
    report("sudoku", (), |_| sudoku::solve(std::hint::black_box(&puzzle)).unwrap());
}
