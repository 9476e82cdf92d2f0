//! References: what is changed through one comes back, and one that is returned points into the caller's own value.

mod counting;

use counting::allocations;
use std::panic::{self, AssertUnwindSafe};
use std::ptr;

#[stipula::contracts]
mod lend {
    pub struct Direct {
        pub count: u32,
        pub data: [u8; 64],
    }

    /// Its C form has the same size, so it is converted where it lies.
    pub struct Queue {
        pub last: Option<u32>,
        pub data: [u8; 4096],
    }

    /// Its C form is larger, so it is copied.
    #[derive(Debug, PartialEq)]
    pub struct Moved {
        pub flag: Option<bool>,
        pub data: [u8; 5],
        pub pair: (u8, u32, u8),
    }

    pub struct Reader<'a> {
        pub rest: &'a [u8],
    }

    pub struct Holder<'a> {
        pub held: &'a u32,
    }

    #[derive(Debug, PartialEq)]
    pub struct Entry {
        pub name: &'static str,
        pub code: Option<u8>,
    }

    static ENTRIES: [Entry; 2] = [Entry { name: "nul", code: None }, Entry { name: "bel", code: Some(7) }];

    pub fn entry(index: usize) -> Option<&'static Entry> {
        ENTRIES.get(index)
    }

    impl Direct {
        pub fn tail(&mut self) -> &mut [u8] {
            self.count += 1;
            &mut self.data[60..]
        }
    }

    impl Queue {
        pub fn put(&mut self, at: usize, byte: u8) {
            self.last = Some(u32::from(byte));
            self.data[at] = byte;
        }

        pub fn window(&self, at: usize) -> &[u8] {
            &self.data[at..at + 2]
        }

        pub fn slot(&mut self) -> Option<&mut u32> {
            match &mut self.last {
                Some(last) => Some(last),
                None => None,
            }
        }
    }

    impl Moved {
        pub fn middle(&mut self) -> &mut u32 {
            self.flag = Some(false);
            &mut self.pair.1
        }

        pub fn parts(&self) -> (&Option<bool>, &[u8], &(u8, u32, u8), &Moved) {
            (&self.flag, &self.data[1..], &self.pair, self)
        }

        pub fn spoil(&mut self, at: usize) {
            self.flag = None;
            self.pair.2 = 9;
            self.data[at] = 1;
        }
    }

    impl<'a> Reader<'a> {
        pub fn take(&mut self, count: usize) -> Option<&'a [u8]> {
            if count > self.rest.len() {
                return None;
            }
            let (taken, rest) = self.rest.split_at(count);
            self.rest = rest;
            Some(taken)
        }
    }

    pub fn hold<'a>(holder: &mut Holder<'a>, moved: &'a Moved) {
        holder.held = &moved.pair.1;
    }

    pub fn bump(moved: Option<&mut Moved>) {
        if let Some(moved) = moved {
            moved.pair.0 += 1;
        }
    }

    pub fn heaviest(rows: &mut [(u8, u32, u8)]) -> &mut [(u8, u32, u8)] {
        let mut best = 0;
        let mut at = 1;
        while at < rows.len() {
            rows[at].0 += 1;
            if rows[at].1 > rows[best].1 {
                best = at;
            }
            at += 1;
        }
        &mut rows[best..]
    }

    pub fn longest<'a>(words: &[&'a str]) -> &'a str {
        let mut best = "";
        for word in words {
            if word.len() > best.len() {
                best = word;
            }
        }
        best
    }

    pub fn sum(pairs: &[(u16, u16)]) -> u16 {
        let mut sum = 0_u16;
        for pair in pairs {
            sum = sum.wrapping_add(pair.0).wrapping_sub(pair.1);
        }
        sum
    }
}

use lend::*;

fn moved() -> Moved {
    Moved { flag: Some(true), data: [1, 2, 3, 4, 5], pair: (6, 7, 8) }
}

fn structs() {
    let mut direct = Direct { count: 0, data: [0; 64] };
    direct.tail()[3] = 9;
    assert_eq!((direct.count, direct.data[63]), (1, 9));

    let mut queue = Queue { last: None, data: [0; 4096] };
    assert_eq!(queue.slot(), None);
    queue.put(4095, 3);
    *queue.slot().unwrap() += 1;
    assert_eq!(queue.last, Some(4));
    assert!(ptr::eq(queue.window(4094), &queue.data[4094..]));

    let mut value = moved();
    *value.middle() = 70;
    bump(Some(&mut value));
    bump(None);
    assert_eq!(value, Moved { flag: Some(false), pair: (7, 70, 8), ..moved() });
    let (flag, data, pair, whole) = value.parts();
    assert!(ptr::eq(flag, &value.flag) && ptr::eq(data, &value.data[1..]));
    assert!(ptr::eq(pair, &value.pair) && ptr::eq(whole, &value));

    let mut holder = Holder { held: &0 };
    hold(&mut holder, &value);
    assert!(ptr::eq(holder.held, &value.pair.1));

    let bytes = [1, 2, 3];
    let mut reader = Reader { rest: &bytes };
    assert!(ptr::eq(reader.take(2).unwrap(), &bytes[..2]));
    assert_eq!(reader.take(2), None);
    assert_eq!(reader.take(1), Some(&[3][..]));
    assert!(ptr::eq(reader.rest, &bytes[3..]));
}

fn slices<const LEN: usize>() {
    let mut rows = [(0, 1, 2); LEN];
    rows[2].1 = 50;
    let tail = heaviest(&mut rows);
    assert_eq!((tail.len(), tail[0]), (LEN - 2, (1, 50, 2)));
    tail[0].2 = 3;
    assert_eq!(rows[..3], [(0, 1, 2), (1, 1, 2), (1, 50, 3)]);
    assert!(heaviest(&mut []).is_empty());
    assert_eq!(sum(&[(3, 1); LEN]), 2 * LEN as u16);
}

fn main() {
    assert_eq!(allocations(structs), 0);
    assert_eq!(allocations(slices::<3>), 0);
    assert!(allocations(slices::<1000>) <= 1);
    let words = ["one", "three", "four"];
    assert!(ptr::eq(longest(&words), words[1]));

    assert_eq!([entry(1), entry(2)], [Some(&Entry { name: "bel", code: Some(7) }), None]);
    assert_eq!(allocations(|| assert_eq!(entry(1).unwrap().name, "bel")), 0);

    // What a function did before its trap is there for whoever catches the panic.
    let mut value = moved();
    assert!(panic::catch_unwind(AssertUnwindSafe(|| value.spoil(5))).is_err());
    assert_eq!(value, Moved { flag: None, pair: (6, 7, 9), ..moved() });
    let mut queue = Queue { last: None, data: [0; 4096] };
    assert!(panic::catch_unwind(AssertUnwindSafe(|| queue.put(4096, 5))).is_err());
    assert_eq!(queue.last, Some(5));
}
