//! Plain Rust sets timers in a heap, and takes out those that are due.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod timers {
    #[derive(Clone, Copy)]
    pub struct Timer {
        pub due: u64,
        pub id: u32,
    }

    #[derive(Default)]
    pub struct Queue {
        heap: Vec<Timer>,
    }

    impl Queue {
        pub fn set(&mut self, timer: Timer) {
            let mut at = self.heap.len();
            self.heap.push(timer);
            while at > 0 && self.heap[(at - 1) / 2].due > timer.due {
                self.heap.swap(at, (at - 1) / 2);
                at = (at - 1) / 2;
            }
        }

        pub fn take_due(&mut self, now: u64) -> Option<Timer> {
            if self.heap.first()?.due > now {
                return None;
            }
            let (first, mut at) = (self.heap.swap_remove(0), 0);
            while 2 * at + 1 < self.heap.len() {
                let mut child = 2 * at + 1;
                if child + 1 < self.heap.len() && self.heap[child + 1].due < self.heap[child].due {
                    child += 1;
                }
                if self.heap[at].due <= self.heap[child].due {
                    break;
                }
                self.heap.swap(at, child);
                at = child;
            }
            Some(first)
        }
    }
}

fn main() {
    let delays = random(3, 20_000, |bits| bits as u64 % 200);
    report("timer_queue", (), |_| {
        let (mut queue, mut sum) = (timers::Queue::default(), 0);
        for (now, delay) in (0..).zip(&delays) {
            queue.set(timers::Timer { due: now + delay, id: now as u32 });
            while let Some(timer) = queue.take_due(now) {
                sum += timer.id as u64 ^ now;
            }
        }
        sum
    });
}
