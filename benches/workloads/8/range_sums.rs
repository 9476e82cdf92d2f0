//! Fenwick trees count the inversions of a sequence, and answer sums over ranges between updates.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod sums {
    #[derive(Clone, Copy)]
    pub enum Request {
        Add { at: u16, amount: i32 },
        Sum { from: u16, to: u16 },
    }

    struct Tree {
        nodes: Vec<i64>,
    }

    impl Tree {
        fn new(len: usize) -> Tree {
            Tree { nodes: vec![0; len + 1] }
        }

        fn add(&mut self, at: usize, amount: i64) {
            let mut i = at + 1;
            while i < self.nodes.len() {
                self.nodes[i] += amount;
                i += i & i.wrapping_neg();
            }
        }

        fn before(&self, mut end: usize) -> i64 {
            let mut sum = 0;
            while end > 0 {
                sum += self.nodes[end];
                end &= end - 1;
            }
            sum
        }
    }

    pub fn inversions(values: &[u16]) -> i64 {
        let most = values.iter().copied().max().unwrap_or(0);
        let (mut seen, mut count) = (Tree::new(most as usize + 1), 0);
        for &value in values.iter().rev() {
            count += seen.before(value as usize);
            seen.add(value as usize, 1);
        }
        count
    }

    pub fn serve(len: usize, requests: &[Request]) -> Vec<i64> {
        let (mut tree, mut answers) = (Tree::new(len), Vec::new());
        for request in requests {
            match *request {
                Request::Add { at, amount } => tree.add(at as usize, amount as i64),
                Request::Sum { from, to } => answers.push(tree.before(to as usize) - tree.before(from as usize)),
            }
        }
        answers
    }
}

fn main() {
    let values = random(4, 8000, |bits| bits as u16 % 4000);
    let requests = random(5, 8000, |bits| {
        let (a, b) = (bits as u16 % 4000, (bits >> 16) as u16 % 4000);
        match bits % 3 {
            0 => sums::Request::Sum { from: a.min(b), to: a.max(b) },
            _ => sums::Request::Add { at: a, amount: b as i32 - 2000 },
        }
    });
    report("range_sums", (), |_| (sums::inversions(&values), sums::serve(4000, &requests)));
}
