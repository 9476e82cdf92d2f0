//! Searches a grid breadth first, and counts its connected regions.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod maze {
    const UNSEEN: u32 = u32::MAX;
    const STEPS: [(i32, i32); 4] = [(1, 0), (0, 1), (-1, 0), (0, -1)];

    struct Grid<'a> {
        walls: &'a [bool],
        width: i32,
        height: i32,
    }

    impl Grid<'_> {
        fn open(&self, x: i32, y: i32) -> Option<usize> {
            if x < 0 || y < 0 || x >= self.width || y >= self.height {
                return None;
            }
            let at = (y * self.width + x) as usize;
            if self.walls[at] { None } else { Some(at) }
        }
    }

    /// The number of regions, and the longest distance from where one was entered.
    #[requires(width <= 4096 && height <= 4096 && walls.len() == width as usize * height as usize)]
    pub fn explore(walls: &[bool], width: u16, height: u16) -> (u32, u32) {
        let grid = Grid { walls, width: width as i32, height: height as i32 };
        let (mut distances, mut queue) = (vec![UNSEEN; walls.len()], Vec::new());
        let (mut regions, mut longest) = (0, 0);
        for y in 0..grid.height {
            for x in 0..grid.width {
                let Some(start) = grid.open(x, y) else { continue };
                if distances[start] != UNSEEN {
                    continue;
                }
                regions += 1;
                distances[start] = 0;
                queue.clear();
                queue.push((x, y, 0));
                let mut head = 0;
                while let Some(&(x, y, distance)) = queue.get(head) {
                    head += 1;
                    longest = longest.max(distance);
                    for (dx, dy) in STEPS {
                        if let Some(at) = grid.open(x + dx, y + dy)
                            && distances[at] == UNSEEN
                        {
                            distances[at] = distance + 1;
                            queue.push((x + dx, y + dy, distance + 1));
                        }
                    }
                }
            }
        }
        (regions, longest)
    }
}

fn main() {
    let walls = random(10, 300 * 300, |bits| bits % 100 < 35);
    report("maze", (), |_| maze::explore(&walls, 300, 300));
}
