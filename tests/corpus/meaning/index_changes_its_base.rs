//@ expect: runs
// A slice is looked at after its index is computed. A `Vec`, and a slice with a range, are borrowed before.
#[stipula::contracts]
pub mod m {
    pub fn late(a: &[u8]) -> u8 {
        let mut s = a;
        s[{ s = &a[2..]; 0 }]
    }

    pub fn early(a: &[u8]) -> (u8, usize) {
        let (first, second) = (a.to_vec(), vec![9]);
        let (mut v, mut s) = (&first, a);
        let found = (v[{ v = &second; 0 }], s[{ s = &a[2..]; 1.. }].len());
        assert!(v.len() == s.len());
        found
    }
}

fn main() {
    assert_eq!((m::late(&[1, 2, 3]), m::early(&[1, 2, 3])), (3, (1, 2)));
}
