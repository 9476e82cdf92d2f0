//! A heap of cells with a free list, whose garbage is found by marking from its roots.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod collector {
    #[derive(Clone, Copy)]
    enum Cell {
        Free(Option<u32>),
        Number(i64),
        Pair(u32, u32),
    }

    struct Heap {
        cells: Vec<Cell>,
        marks: Vec<bool>,
        free: Option<u32>,
        roots: [u32; 32],
        collections: u32,
    }

    impl Heap {
        fn collect(&mut self) {
            let mut pending = self.roots.to_vec();
            while let Some(at) = pending.pop() {
                if !std::mem::replace(&mut self.marks[at as usize], true)
                    && let Cell::Pair(head, tail) = self.cells[at as usize]
                {
                    pending.push(head);
                    pending.push(tail);
                }
            }
            self.free = None;
            for at in (0..self.cells.len()).rev() {
                if !self.marks[at] {
                    self.cells[at] = Cell::Free(self.free);
                    self.free = Some(at as u32);
                }
            }
            self.marks.fill(false);
            self.collections += 1;
        }

        fn allocate(&mut self, cell: Cell) -> Option<u32> {
            if self.free.is_none() {
                self.collect();
            }
            let at = self.free?;
            let Cell::Free(next) = self.cells[at as usize] else { return None };
            self.free = next;
            self.cells[at as usize] = cell;
            Some(at)
        }

        fn leftmost(&self, mut at: u32) -> i64 {
            loop {
                match self.cells[at as usize] {
                    Cell::Pair(head, _) => at = head,
                    Cell::Number(value) => return value,
                    Cell::Free(_) => return 0,
                }
            }
        }
    }

    /// Each step changes or reads a root. Gives what was read, and the number of collections.
    #[requires(size > 0)]
    pub fn run(steps: &[u32], size: usize) -> Option<(i64, u32)> {
        let cells = vec![Cell::Number(0); size];
        let mut heap = Heap { cells, marks: vec![false; size], free: None, roots: [0; 32], collections: 0 };
        let mut total = 0;
        for &step in steps {
            let (a, b) = (step as usize % 32, (step >> 8) as usize % 32);
            match (step >> 16) % 8 {
                0..=3 => heap.roots[a] = heap.allocate(Cell::Number((step >> 20) as i64))?,
                4..=6 => heap.roots[a] = heap.allocate(Cell::Pair(heap.roots[b], heap.roots[a]))?,
                _ => total += heap.leftmost(heap.roots[a]),
            }
        }
        Some((total, heap.collections))
    }
}

fn main() {
    let steps = random(13, 40_000, |bits| bits);
    report("mark_sweep", (), |_| collector::run(&steps, std::hint::black_box(4096)).unwrap());
}
