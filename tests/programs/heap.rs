//! A `Vec` crosses without a copy where its elements allow, and is freed exactly once.

mod counting;

use counting::allocations;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

#[stipula::contracts]
mod own {
    pub fn zeros(len: usize, more: usize) -> Vec<u32> {
        let mut all = vec![0; len];
        all.resize(len + more, 0);
        all
    }

    #[derive(Debug, PartialEq)]
    pub struct Log {
        pub bytes: Vec<u8>,
        pub marks: Vec<Option<bool>>,
    }

    impl Log {
        pub fn add(&mut self, byte: u8, limit: usize) -> &mut Option<bool> {
            self.bytes.push(byte);
            self.marks.push(Some(byte > 9));
            assert!(self.bytes.len() <= limit);
            &mut self.marks[0]
        }

        pub fn all_marks(&self) -> &[Option<bool>] {
            &self.marks
        }
    }

    pub fn doubled(mut values: Vec<u32>) -> Vec<u32> {
        for value in values.iter_mut() {
            *value = value.wrapping_mul(2);
        }
        values
    }

    pub fn squares(count: u8) -> Vec<(u8, u32, bool)> {
        let mut all = Vec::new();
        for at in 0..count {
            all.push((at, u32::from(at) * u32::from(at), at > 1));
        }
        all
    }

    pub fn share(given: Vec<u8>, by: u8) -> u8 {
        let rows = [vec![1, 2], given];
        for row in &rows {
            let copy = row.clone();
            if copy.len() == 1 {
                return copy[0] / by;
            }
        }
        0
    }

    pub fn consume(rows: Vec<Vec<u16>>) -> usize {
        rows.len()
    }

    pub fn extend(rows: &mut Vec<Vec<u16>>) -> &[u16] {
        rows.push(vec![7, 8]);
        &rows[0]
    }

    pub fn pick(first: bool, a: Vec<u8>, b: Vec<u8>) -> Result<Vec<u8>, Vec<u8>> {
        if first { Ok(a) } else { Err(b) }
    }

    pub fn words(text: &str) -> Vec<&str> {
        vec![text, "end"]
    }

    pub fn one_more(mut units: Vec<()>) -> Vec<()> {
        units.push(());
        units
    }
}

use own::*;

fn converted() {
    assert_eq!(squares(3), [(0, 0, false), (1, 1, false), (2, 4, true)]);
    assert_eq!(squares(0), []);
    assert_eq!(consume(vec![vec![1], Vec::new(), Vec::with_capacity(9)]), 3);

    let mut rows = vec![vec![1, 2, 3]];
    let first: *const [u16] = extend(&mut rows);
    assert!(ptr::eq(first, &rows[0][..]));
    assert_eq!(rows, [vec![1, 2, 3], vec![7, 8]]);

    assert_eq!([pick(true, vec![1], vec![2]), pick(false, vec![1], vec![2])], [Ok(vec![1]), Err(vec![2])]);
    assert_eq!(words("start"), ["start", "end"]);
    assert_eq!([one_more(Vec::new()).len(), one_more(vec![(); 5]).len()], [1, 6]);

    let mut log = Log { bytes: Vec::new(), marks: Vec::new() };
    assert!(log.all_marks().is_empty());
    for byte in 0..200 {
        *log.add(byte, 200) = None;
    }
    assert_eq!((log.bytes.len(), log.marks[0], log.marks[1], log.marks[199]), (200, None, Some(false), Some(true)));
    assert!(ptr::eq(log.all_marks(), &log.marks[..]));
}

fn trapped() {
    assert_eq!(share(vec![8], 2), 4);
    assert!(panic::catch_unwind(|| share(vec![8], 0)).is_err());

    let mut log = Log { bytes: vec![1], marks: vec![None] };
    assert!(panic::catch_unwind(AssertUnwindSafe(|| _ = log.add(20, 1))).is_err());
    assert_eq!(log, Log { bytes: vec![1, 20], marks: vec![None, Some(true)] });
}

fn main() {
    let only_the_callers = allocations(|| {
        let values = vec![1, 2, 3];
        let start = values.as_ptr();
        let values = doubled(values);
        assert_eq!((values.as_ptr(), &values[..]), (start, &[2, 4, 6][..]));
        assert_eq!(doubled(Vec::new()), []);
    });
    assert_eq!(only_the_callers, 1);
    allocations(converted);
    for (len, more) in [(0, 0), (5, 0), (40_000, 0), (0, 40_000), (40_000, 40_000)] {
        allocations(|| assert_eq!(own::zeros(len, more), vec![0; len + more]));
    }

    // The first panic makes what the runtime keeps.
    trapped();
    allocations(trapped);
}
