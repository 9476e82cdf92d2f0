//! Runs tasks that depend on each other on a few workers, the most urgent first.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod schedule {
    struct Heap<T> {
        items: Vec<T>,
    }

    impl<T: Ord> Heap<T> {
        fn push(&mut self, item: T) {
            let mut at = self.items.len();
            self.items.push(item);
            while at > 0 && self.items[at] < self.items[(at - 1) / 2] {
                self.items.swap(at, (at - 1) / 2);
                at = (at - 1) / 2;
            }
        }

        fn pop(&mut self) -> Option<T> {
            if self.items.is_empty() {
                return None;
            }
            let (least, mut at) = (self.items.swap_remove(0), 0);
            loop {
                let mut smallest = at;
                for child in [2 * at + 1, 2 * at + 2] {
                    if child < self.items.len() && self.items[child] < self.items[smallest] {
                        smallest = child;
                    }
                }
                if smallest == at {
                    return Some(least);
                }
                self.items.swap(at, smallest);
                at = smallest;
            }
        }
    }

    #[derive(Clone, Copy)]
    pub struct Task {
        pub deadline: u32,
        pub duration: u32,
    }

    #[derive(Clone, Copy)]
    pub struct Link {
        pub before: u32,
        pub after: u32,
    }

    /// The time at which all is done, and how many tasks are late.
    pub fn run(tasks: &[Task], links: &[Link], workers: usize) -> (u64, u32) {
        let (mut followers, mut waits) = (vec![Vec::new(); tasks.len()], vec![0u32; tasks.len()]);
        for link in links {
            followers[link.before as usize].push(link.after as usize);
            waits[link.after as usize] += 1;
        }
        let (mut ready, mut running) = (Heap { items: Vec::new() }, Heap { items: Vec::new() });
        for id in (0..tasks.len()).filter(|&id| waits[id] == 0) {
            ready.push((tasks[id].deadline, id));
        }
        let (mut now, mut late) = (0u64, 0);
        loop {
            while running.items.len() < workers {
                let Some((_, id)) = ready.pop() else { break };
                running.push((now + tasks[id].duration as u64, id));
            }
            let Some((time, id)) = running.pop() else { return (now, late) };
            now = time;
            late += u32::from(now > tasks[id].deadline as u64);
            for &next in &followers[id] {
                waits[next] -= 1;
                if waits[next] == 0 {
                    ready.push((tasks[next].deadline, next));
                }
            }
        }
    }
}

fn main() {
    let seed = &mut 11;
    let task = |_| schedule::Task { deadline: below(seed, 60_000) as u32, duration: 1 + below(seed, 99) as u32 };
    let tasks: Vec<_> = (0..8000).map(task).collect();
    let link = |_| {
        let after = 1 + below(seed, 7999);
        schedule::Link { before: below(seed, after) as u32, after: after as u32 }
    };
    let links: Vec<_> = (0..16_000).map(link).collect();
    report("task_scheduler", (), |_| schedule::run(&tasks, &links, 8));
}
