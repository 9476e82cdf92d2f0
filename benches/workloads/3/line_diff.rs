//! Compares two texts line by line, by their longest common subsequence.

mod harness;
use harness::{below, digest, prose, report};

#[stipula::contracts]
pub mod diff {
    #[derive(Clone, Copy)]
    pub enum Edit {
        Keep,
        Remove(u32),
        Add(u32),
    }

    fn line_hashes(text: &[u8]) -> Vec<u32> {
        let mut hashes = Vec::new();
        let mut hash = 5381u32;
        for &byte in text {
            if byte == b'\n' {
                hashes.push(hash);
                hash = 5381;
            } else {
                hash = hash.wrapping_mul(33) ^ byte as u32;
            }
        }
        hashes
    }

    pub fn edits(old: &[u8], new: &[u8]) -> Vec<Edit> {
        let (a, b) = (line_hashes(old), line_hashes(new));
        let width = b.len() + 1;
        let mut common = vec![0u16; (a.len() + 1) * width];
        for i in (0..a.len()).rev() {
            for j in (0..b.len()).rev() {
                common[i * width + j] = if a[i] == b[j] {
                    common[(i + 1) * width + j + 1] + 1
                } else {
                    common[(i + 1) * width + j].max(common[i * width + j + 1])
                };
            }
        }
        let mut edits = Vec::new();
        let (mut i, mut j) = (0, 0);
        while i < a.len() || j < b.len() {
            if i < a.len() && j < b.len() && a[i] == b[j] {
                edits.push(Edit::Keep);
                (i, j) = (i + 1, j + 1);
            } else if j == b.len() || (i < a.len() && common[(i + 1) * width + j] >= common[i * width + j + 1]) {
                edits.push(Edit::Remove(i as u32));
                i += 1;
            } else {
                edits.push(Edit::Add(j as u32));
                j += 1;
            }
        }
        edits
    }
}

fn main() {
    let seed = &mut 12;
    let old = prose(seed, 90_000);
    let mut new = old.clone();
    for _ in 0..150 {
        let at = below(seed, new.len());
        new[at] = b"x\n"[below(seed, 2)];
    }
    let code = |edit: diff::Edit| match edit {
        diff::Edit::Keep => 0,
        diff::Edit::Remove(line) => 2 * line as u64 + 1,
        diff::Edit::Add(line) => 2 * line as u64 + 2,
    };
    report("line_diff", (), |_| digest(diff::edits(&old, &new).into_iter().map(code)));
}
