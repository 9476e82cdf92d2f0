//! Sorts records by quicksort, with insertion sort for short parts, and then looks keys up.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod table {
    #[derive(Clone, Copy, Hash)]
    pub struct Row {
        pub key: u32,
        pub value: u32,
    }

    fn insertion_sort(rows: &mut [Row]) {
        for i in 1..rows.len() {
            let row = rows[i];
            let mut j = i;
            while j > 0 && rows[j - 1].key > row.key {
                rows[j] = rows[j - 1];
                j -= 1;
            }
            rows[j] = row;
        }
    }

    fn partition(rows: &mut [Row]) -> usize {
        let last = rows.len() - 1;
        rows.swap(last / 2, last);
        let pivot = rows[last].key;
        let mut low = 0;
        for i in 0..last {
            if rows[i].key < pivot {
                rows.swap(i, low);
                low += 1;
            }
        }
        rows.swap(low, last);
        low
    }

    pub fn sort(rows: &mut [Row]) {
        if rows.len() <= 16 {
            return insertion_sort(rows);
        }
        let middle = partition(rows);
        let (left, right) = rows.split_at_mut(middle);
        sort(left);
        sort(&mut right[1..]);
    }

    fn find(rows: &[Row], key: u32) -> Option<u32> {
        let (mut low, mut high) = (0, rows.len());
        while low < high {
            let middle = low + (high - low) / 2;
            match rows[middle].key.cmp(&key) {
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Equal => return Some(rows[middle].value),
                core::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    pub fn join(rows: &[Row], keys: &[u32]) -> u64 {
        let mut total = 0;
        for &key in keys {
            total += find(rows, key).unwrap_or(0) as u64;
        }
        total
    }
}

fn main() {
    let rows = random(3, 50_000, |bits| table::Row { key: bits >> 14, value: bits & 0xFFF });
    let keys = random(4, 20_000, |bits| bits >> 14);
    report("quicksort", rows.clone(), |sorted| {
        sorted.copy_from_slice(&rows);
        table::sort(sorted);
        table::join(sorted, &keys)
    });
}
