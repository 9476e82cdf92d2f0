//@ expect: proven
//@ needs: core arrays

// An acceptance filter: a sorted set of identifiers in the first `len` slots of a table.
#[stipula::contracts]
pub mod filter {
    #[requires(len <= ids.len())]
    #[ensures(result <= len)]
    fn lower_bound(ids: &[u32], len: usize, id: u32) -> usize {
        ids[..len].partition_point(|&other| other < id)
    }

    #[requires(len <= ids.len())]
    pub fn contains(ids: &[u32], len: usize, id: u32) -> bool {
        ids[..len].binary_search(&id).is_ok()
    }

    // Returns the new length.
    #[requires(len < ids.len())]
    pub fn insert(ids: &mut [u32], len: usize, id: u32) -> usize {
        let at = lower_bound(ids, len, id);
        if at < len && ids[at] == id {
            return len;
        }
        let mut hole = len;
        while hole > at {
            ids[hole] = ids[hole - 1];
            hole -= 1;
        }
        ids[hole] = id;
        len + 1
    }

    // Returns the new length.
    #[requires(len <= ids.len())]
    pub fn remove(ids: &mut [u32], len: usize, id: u32) -> usize {
        let at = lower_bound(ids, len, id);
        if at == len || ids[at] != id {
            return len;
        }
        for i in at + 1..len {
            ids[i - 1] = ids[i];
        }
        len - 1
    }
}

fn main() {
    let mut ids = [0; 4];
    assert!(!filter::contains(&ids, 0, 0));
    assert_eq!(filter::remove(&mut ids, 0, 0), 0);
    assert_eq!(filter::insert(&mut ids, 0, 0x7DF), 1);
    assert_eq!(filter::insert(&mut ids, 1, u32::MAX), 2);
    assert_eq!(filter::insert(&mut ids, 2, 0x7DF), 2);
    assert_eq!(filter::insert(&mut ids, 2, 0), 3);
    assert_eq!(filter::insert(&mut ids, 3, 0x100), 4);
    assert_eq!(ids, [0, 0x100, 0x7DF, u32::MAX]);
    assert!(filter::contains(&ids, 4, u32::MAX));
    assert_eq!(filter::remove(&mut ids, 4, 0), 3);
    assert_eq!(ids[..3], [0x100, 0x7DF, u32::MAX]);
    assert!(!filter::contains(&ids, 3, 0));
}
