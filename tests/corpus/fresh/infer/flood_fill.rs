//@ expect: proven
//@ needs: core arrays

// The length of the shortest way through a maze of 16 by 16 cells, for a small robot.
#[stipula::contracts]
pub mod maze {
    const SIDE: usize = 16;
    const CELLS: usize = SIDE * SIDE;
    pub const UNREACHED: u8 = 255;

    // Each cell has a bit for a wall to its north, east, south and west.
    #[requires(goal < CELLS)]
    pub fn distances(walls: &[u8; CELLS], goal: usize, steps: &mut [u8; CELLS]) {
        steps.fill(UNREACHED);
        let mut queue = [0u8; CELLS];
        let mut head = 0;
        let mut tail = 1;
        queue[0] = goal as u8;
        steps[goal] = 0;
        while head < tail {
            let cell = usize::from(queue[head]);
            head += 1;
            let x = cell % SIDE;
            let y = cell / SIDE;
            for side in 0..4 {
                let next = if walls[cell] >> side & 1 != 0 {
                    continue;
                } else if side == 0 && y > 0 {
                    cell - SIDE
                } else if side == 1 && x + 1 < SIDE {
                    cell + 1
                } else if side == 2 && y + 1 < SIDE {
                    cell + SIDE
                } else if side == 3 && x > 0 {
                    cell - 1
                } else {
                    continue;
                };
                if steps[next] == UNREACHED && steps[cell] < UNREACHED - 1 && tail < CELLS {
                    steps[next] = steps[cell] + 1;
                    queue[tail] = next as u8;
                    tail += 1;
                }
            }
        }
    }
}

fn main() {
    let mut steps = [0; 256];
    maze::distances(&[0; 256], 0, &mut steps);
    assert_eq!((steps[1], steps[255]), (1, 30));
    maze::distances(&[15; 256], 255, &mut steps);
    assert_eq!(steps[254], maze::UNREACHED);
}
