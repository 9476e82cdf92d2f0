//@ expect: runs
// A queue is built from its length and its slots, and the length is read before the slots are moved.
#[stipula::contracts]
mod unit {
    use std::collections::VecDeque;

    pub fn second(count: u32) -> Option<u32> {
        let mut queue: VecDeque<Box<u32>> = (0..count).map(Box::new).collect();
        queue.pop_front();
        queue.pop_front().map(|own| *own)
    }
}

fn main() {
    assert_eq!([unit::second(1), unit::second(3)], [None, Some(1)]);
}
