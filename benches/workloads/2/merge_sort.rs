//! A stable merge sort of records, with insertion for short runs, and then a join by binary search.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod sorting {
    #[derive(Clone, Copy, Default)]
    pub struct Row {
        pub key: u32,
        pub value: u32,
    }

    fn insertion(rows: &mut [Row]) {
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

    fn merge(left: &[Row], right: &[Row], out: &mut [Row]) {
        let (mut i, mut j, mut k) = (0, 0, 0);
        while i < left.len() && j < right.len() {
            if left[i].key <= right[j].key {
                out[k] = left[i];
                i += 1;
            } else {
                out[k] = right[j];
                j += 1;
            }
            k += 1;
        }
        let middle = k + left.len() - i;
        out[k..middle].copy_from_slice(&left[i..]);
        out[middle..].copy_from_slice(&right[j..]);
    }

    fn sort(rows: &mut [Row], scratch: &mut [Row]) {
        if rows.len() <= 8 {
            return insertion(rows);
        }
        let half = rows.len() / 2;
        let (left, right) = rows.split_at_mut(half);
        sort(left, &mut scratch[..half]);
        sort(right, &mut scratch[half..]);
        merge(left, right, scratch);
        rows.copy_from_slice(scratch);
    }

    fn find(rows: &[Row], key: u32) -> Option<u32> {
        let (mut low, mut high) = (0, rows.len());
        while low < high {
            let middle = low + (high - low) / 2;
            if rows[middle].key < key {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        match rows.get(low) {
            Some(row) if row.key == key => Some(row.value),
            _ => None,
        }
    }

    pub fn join(rows: &[Row], keys: &[u32]) -> u64 {
        let mut sorted = rows.to_vec();
        sort(&mut sorted, &mut vec![Row::default(); rows.len()]);
        let mut total = 0;
        for &key in keys {
            total += find(&sorted, key).unwrap_or(0) as u64;
        }
        total
    }
}

fn main() {
    let rows = random(1, 12_000, |r| sorting::Row { key: r % 40_000, value: r >> 8 });
    let keys = random(2, 4000, |r| r % 40_000);
    report("merge_sort", (), |_| sorting::join(&rows, &keys));
}
