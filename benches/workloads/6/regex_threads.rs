//! Counts the lines that match a compiled regular expression, by running all its threads in step.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod regex {
    #[derive(Clone, Copy)]
    pub enum Step {
        Byte(u8),
        Range(u8, u8),
        Any,
        Fork(usize, usize),
        Jump(usize),
        Match,
    }

    struct Threads {
        list: Vec<usize>,
        seen: Vec<bool>,
    }

    impl Threads {
        fn clear(&mut self) {
            self.list.clear();
            self.seen.fill(false);
        }

        fn add(&mut self, program: &[Step], at: usize) {
            if self.seen[at] {
                return;
            }
            self.seen[at] = true;
            match program[at] {
                Step::Jump(to) => self.add(program, to),
                Step::Fork(first, second) => {
                    self.add(program, first);
                    self.add(program, second);
                }
                _ => self.list.push(at),
            }
        }
    }

    fn is_match(program: &[Step], line: &[u8], now: &mut Threads, next: &mut Threads) -> bool {
        now.clear();
        for &byte in line {
            now.add(program, 0);
            next.clear();
            for &at in &now.list {
                let goes_on = match program[at] {
                    Step::Byte(wanted) => byte == wanted,
                    Step::Range(low, high) => low <= byte && byte <= high,
                    Step::Any => true,
                    Step::Match => return true,
                    Step::Fork(..) | Step::Jump(_) => false,
                };
                if goes_on {
                    next.add(program, at + 1);
                }
            }
            std::mem::swap(now, next);
        }
        false
    }

    pub fn count(program: &[Step], text: &[u8]) -> u32 {
        let mut now = Threads { list: Vec::new(), seen: vec![false; program.len()] };
        let mut next = Threads { list: Vec::new(), seen: vec![false; program.len()] };
        let mut count = 0;
        for line in text.split(|&byte| byte == b'\n') {
            count += is_match(program, line, &mut now, &mut next) as u32;
        }
        count
    }
}

fn main() {
    use regex::Step::*;
    let program = [Fork(1, 3), Byte(b't'), Jump(4), Byte(b's'), Range(b'a', b'm'), Fork(4, 6), Any, Byte(b'n'), Byte(b','), Match];
    let text = prose(&mut 8, 60_000);
    report("regex_threads", (), |_| regex::count(std::hint::black_box(&program), &text));
}
