//! Searches a game of four in a row, by alpha-beta pruning on a board of cells.

mod harness;
use harness::report;

#[stipula::contracts]
pub mod game {
    const WIDTH: usize = 7;
    const HEIGHT: usize = 6;

    #[derive(Clone, Copy, PartialEq)]
    enum Player {
        Red,
        Yellow,
    }

    struct Board {
        cells: [[Option<Player>; WIDTH]; HEIGHT],
        heights: [usize; WIDTH],
    }

    impl Board {
        fn at(&self, row: i32, column: i32) -> Option<Player> {
            if row < 0 || column < 0 || row >= HEIGHT as i32 || column >= WIDTH as i32 {
                return None;
            }
            self.cells[row as usize][column as usize]
        }

        fn longest_line(&self, row: i32, column: i32, player: Player) -> i32 {
            let mut longest = 0;
            for (down, across) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
                let mut length = 1;
                for sign in [-1, 1] {
                    let is_own = |step: &i32| self.at(row + sign * step * down, column + sign * step * across) == Some(player);
                    length += (1..4).take_while(is_own).count() as i32;
                }
                longest = longest.max(length);
            }
            longest
        }

        fn search(&mut self, player: Player, depth: u32, mut alpha: i32, beta: i32) -> i32 {
            let other = if player == Player::Red { Player::Yellow } else { Player::Red };
            for column in [3, 2, 4, 1, 5, 0, 6] {
                let row = self.heights[column];
                if row == HEIGHT {
                    continue;
                }
                self.cells[row][column] = Some(player);
                self.heights[column] += 1;
                let score = match self.longest_line(row as i32, column as i32, player) {
                    4.. => 1000 + depth as i32,
                    length if depth == 0 => length,
                    length => length - self.search(other, depth - 1, length - beta, length - alpha),
                };
                self.heights[column] -= 1;
                self.cells[row][column] = None;
                alpha = alpha.max(score);
                if alpha >= beta {
                    break;
                }
            }
            alpha
        }
    }

    pub fn value_of_start(depth: u32) -> i32 {
        Board { cells: [[None; WIDTH]; HEIGHT], heights: [0; WIDTH] }.search(Player::Red, depth, -5000, 5000)
    }
}

fn main() {
    report("board_game", (), |_| game::value_of_start(std::hint::black_box(7)));
}
