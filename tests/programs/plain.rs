//! A unit calls plain Rust through its contract, and holds types from elsewhere.

mod counting;

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;

static KEPT: Mutex<Option<&'static u8>> = Mutex::new(None);

#[stipula::contracts]
pub mod unit {
    use std::collections::HashMap;

    pub struct Log {
        pub lines: Vec<Option<u16>>,
        pub last: Option<u8>,
    }

    pub trait Width {
        fn width(&self) -> usize;
    }

    impl Width for Log {
        #[plain]
        fn width(&self) -> usize {
            format!("{:?}", self.last).len()
        }
    }

    impl Log {
        #[plain]
        fn parse(&mut self, text: &str) -> Result<(u8, u128), Vec<u8>> {
            self.lines.push(text.parse().ok());
            assert!(text != "panic");
            text.parse().map(|number| (1, number)).map_err(|_| text.into())
        }

        pub fn add(&mut self, text: &str) -> usize {
            let mut held = Vec::new();
            held.resize(2, text);
            self.last = Some(9);
            match self.parse(held[0]) {
                Ok((one, number)) => self.width().wrapping_add(usize::from(one)).wrapping_add(number as usize),
                Err(bytes) => bytes.len(),
            }
        }
    }

    mod inner {
        #[plain]
        #[ensures(result[0] < 4)]
        pub(super) fn sorted(mut keys: [u8; 3], _: (), by: Option<u8>) -> [u8; 3] {
            keys.sort_by_key(|key| key ^ by.unwrap_or(0));
            keys
        }
    }

    #[plain]
    fn trimmed(text: &str) -> &str {
        text.trim()
    }

    pub fn least(cells: &[u8; 4], keys: [u8; 3], name: &str) -> (u8, usize) {
        (cells[usize::from(inner::sorted(keys, (), None)[0])], trimmed(name).len())
    }

    #[plain]
    fn keep(byte: &'static u8) {
        *super::KEPT.lock().unwrap() = Some(byte);
    }

    pub fn keep_from_a_copy(byte: &'static Option<u8>) {
        if let Some(byte) = byte {
            keep(byte);
        }
    }

    pub struct Counts(pub HashMap<u8, u32>);

    #[plain]
    fn bump(counts: &mut HashMap<u8, u32>, key: u8) {
        *counts.entry(key).or_default() += 1;
    }

    pub fn count(mut counts: Counts, keys: &[u8]) -> HashMap<u8, u32> {
        for key in keys {
            bump(&mut counts.0, *key);
        }
        counts.0
    }
}

use unit::*;

fn calls() {
    let mut log = Log { lines: Vec::new(), last: None };
    assert_eq!((log.add("20"), log.add("text")), (28, 4));
    assert!(catch_unwind(AssertUnwindSafe(|| log.add("panic"))).is_err());
    assert_eq!((log.lines, log.last), (vec![Some(20), None, None], Some(9)));

    assert_eq!(least(&[5, 6, 7, 8], [9, 2, 3], " ab "), (7, 2));
    let broken = catch_unwind(|| least(&[0; 4], [4; 3], "")).unwrap_err();
    assert!(broken.downcast_ref::<String>().unwrap().contains("result[0] < 4"));
    assert_eq!(count(Counts(HashMap::new()), b"aba"), HashMap::from([(b'a', 2), (b'b', 1)]));
}

fn main() {
    // The first panic makes what the runtime keeps.
    calls();
    counting::allocations(calls);

    static BYTE: Option<u8> = Some(3);
    keep_from_a_copy(&BYTE);
    assert!(std::ptr::eq(KEPT.lock().unwrap().unwrap(), BYTE.as_ref().unwrap()));
}
