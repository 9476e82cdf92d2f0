//! `fn` pointers go in, are called there, and come out again.

use std::panic;

#[stipula::contracts]
mod call {
    pub type Digest = fn(&[u8]) -> u32;

    pub struct Plan {
        pub step: Option<fn(i32) -> i32>,
        pub digest: Digest,
    }

    #[derive(Debug, PartialEq)]
    pub struct State {
        pub seen: Option<bool>,
        pub total: u16,
    }

    #[requires(x > i32::MIN)]
    fn negate(x: i32) -> i32 {
        -x
    }

    fn halve(x: i32) -> i32 {
        x / 2
    }

    fn length(bytes: &[u8]) -> u32 {
        bytes.len() as u32
    }

    pub fn choose(negative: bool) -> fn(i32) -> i32 {
        if negative { negate } else { halve }
    }

    pub fn twice(step: fn(i32) -> i32, x: i32) -> i32 {
        step(step(x))
    }

    pub fn same(digest: Digest) -> Digest {
        digest
    }

    impl Plan {
        pub fn run(&self, bytes: &[u8]) -> i32 {
            let start = (self.digest)(bytes) as i32;
            match self.step {
                Some(step) => step(start),
                None => start,
            }
        }

        pub fn reset(&mut self) {
            self.step = Some(halve);
            self.digest = length;
        }
    }

    pub type Visitor = fn(&mut State, (u8, u32, u8), char) -> Option<u64>;

    pub fn visit(visitor: Visitor) -> (State, Option<u64>) {
        let mut state = State { seen: None, total: 1 };
        let answer = visitor(&mut state, (2, 3, 4), 'é');
        (state, answer)
    }

    pub fn trimmed(trim: fn(&[u8]) -> &[u8], bytes: &[u8]) -> usize {
        trim(bytes).len()
    }

    pub fn ring(bell: fn()) {
        bell();
    }
}

use call::*;

fn sum(bytes: &[u8]) -> u32 {
    bytes.iter().map(|byte| u32::from(*byte)).sum()
}

fn main() {
    assert_eq!(twice(|x| x + 3, 1), 7);
    assert_eq!([choose(true)(8), choose(false)(8), twice(choose(false), 8)], [-8, 4, 2]);
    assert_eq!(same(sum)(&[1, 2]), 3);
    assert_eq!(trimmed(|bytes| &bytes[1..], b"abc"), 2);

    let mut plan = Plan { step: None, digest: sum };
    assert_eq!(plan.run(&[5, 6]), 11);
    plan.step = Some(i32::wrapping_neg);
    assert_eq!(plan.run(&[5, 6]), -11);
    plan.reset();
    assert_eq!((plan.run(&[9; 6]), (plan.digest)(&[9; 6])), (3, 6));

    let (state, answer) = visit(|state, (a, b, c), letter| {
        *state = State { seen: Some(state.seen.is_none()), total: state.total + u16::from(a + c) };
        Some(u64::from(b) + u64::from(letter))
    });
    assert_eq!((state, answer), (State { seen: Some(true), total: 7 }, Some(3 + 0xE9)));

    // A pointer checks the `requires` of its function, and a panic in Rust passes through the C.
    assert!(panic::catch_unwind(|| choose(true)(i32::MIN)).is_err());
    let payload = panic::catch_unwind(|| ring(|| panic!("rung"))).unwrap_err();
    assert_eq!(payload.downcast_ref::<&str>(), Some(&"rung"));
}
