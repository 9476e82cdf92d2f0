//@ expect: proven
//@ needs: core arrays calls everyday

// Software timers in a fixed binary heap, soonest deadline first.
#[stipula::contracts]
pub mod timers {
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub struct Timer {
        pub deadline: u64,
        pub id: u8,
    }

    #[invariant(self.len <= N)]
    #[instances(Queue<3>, Queue<32>)]
    pub struct Queue<const N: usize> {
        slots: [Timer; N],
        len: usize,
    }

    impl<const N: usize> Queue<N> {
        pub fn new() -> Self {
            Queue {
                slots: [Timer { deadline: 0, id: 0 }; N],
                len: 0,
            }
        }

        pub fn start(&mut self, timer: Timer) -> Result<(), Timer> {
            if self.len == N {
                return Err(timer);
            }
            let mut at = self.len;
            self.len += 1;
            while at > 0 {
                let parent = (at - 1) / 2;
                if self.slots[parent].deadline <= timer.deadline {
                    break;
                }
                self.slots[at] = self.slots[parent];
                at = parent;
            }
            self.slots[at] = timer;
            Ok(())
        }

        pub fn expired(&mut self, now: u64) -> Option<u8> {
            let first = *self.slots[..self.len].first()?;
            if first.deadline > now {
                return None;
            }
            self.len -= 1;
            self.slots[0] = self.slots[self.len];
            let mut at = 0;
            while 2 * at + 1 < self.len {
                let mut child = 2 * at + 1;
                if child + 1 < self.len
                    && self.slots[child + 1].deadline < self.slots[child].deadline
                {
                    child += 1;
                }
                if self.slots[at].deadline <= self.slots[child].deadline {
                    break;
                }
                self.slots.swap(at, child);
                at = child;
            }
            Some(first.id)
        }
    }
}

fn main() {
    let mut queue = timers::Queue::<3>::new();
    for (deadline, id) in [(30, 1), (10, 2), (20, 3)] {
        assert!(queue.start(timers::Timer { deadline, id }).is_ok());
    }
    assert!(queue.start(timers::Timer { deadline: 1, id: 4 }).is_err());
    assert_eq!(
        [queue.expired(25), queue.expired(25), queue.expired(25)],
        [Some(2), Some(3), None]
    );
}
