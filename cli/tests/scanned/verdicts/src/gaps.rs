use self::unsure_by_another_name as renamed;

macro_rules! halve {
    ($value:expr) => {
        unsure_by_a_macro($value, 0)
    };
}

const TABLE: [fn(u8) -> u8; 1] = [unsure_by_a_table];

struct Level(u8);

impl core::ops::Add for Level {
    type Output = u8;

    fn add(self, other: Level) -> u8 {
        unsure_by_an_operator(self.0, other.0)
    }
}

pub fn skipped_for_unsafe(bytes: &[u8]) -> u8 {
    let byte = unsafe { *bytes.as_ptr() };
    unsure_by_name(byte) ^ renamed(byte) ^ halve!(byte) ^ TABLE[0](byte) ^ (Level(byte) + Level(byte))
}

pub unsafe fn skipped_unsafe_fn() {}

pub async fn skipped_async() {}

pub fn open_above_a_gap(bytes: &[u8]) -> bool {
    bytes.is_empty() || skipped_for_unsafe(&[1]) == 0
}

/// Each of these calls is harmless, but they are not all that there are.
pub fn safe_calls_of_them() -> u8 {
    unsure_by_name(1) ^ renamed(1) ^ unsure_by_a_macro(1, 1) ^ (Level(1) + Level(1))
        ^ safe_out_of_reach(1)
}

fn unsure_by_name(value: u8) -> u8 {
    value + 200
}

fn unsure_by_another_name(value: u8) -> u8 {
    value - 1
}

fn unsure_by_a_macro(value: u8, parts: u8) -> u8 {
    value / parts
}

fn unsure_by_a_table(value: u8) -> u8 {
    value - 1
}

fn unsure_by_an_operator(first: u8, second: u8) -> u8 {
    first + second
}

fn safe_out_of_reach(value: u8) -> u8 {
    value - 1
}

pub struct Cursor {
    at: usize,
}

impl Cursor {
    pub fn safe_start() -> Cursor {
        Cursor { at: 0 }
    }

    pub fn skipped_jump(&mut self, to: usize) {
        self.at = unsafe { core::mem::transmute::<usize, usize>(to) };
    }

    /// Only code that is not read can make it fail.
    pub fn unsure_after_a_jump(&self) -> u8 {
        [1, 2][self.at]
    }
}
