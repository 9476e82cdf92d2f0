//! Sorting and searching. Each sort is timed with the copy that restores its input.

mod harness;
use harness::{random, time};

#[stipula::contracts]
pub mod sorting {
    pub fn insertion_sort(a: &mut [u32]) {
        for i in 1..a.len() {
            let value = a[i];
            let mut hole = i;
            while hole > 0 && a[hole - 1] > value {
                a[hole] = a[hole - 1];
                hole -= 1;
            }
            a[hole] = value;
        }
    }

    pub fn bubble_sort(a: &mut [u32]) {
        for end in (1..a.len()).rev() {
            for i in 0..end {
                if a[i] > a[i + 1] {
                    a.swap(i, i + 1);
                }
            }
        }
    }

    #[requires(end <= a.len())]
    fn sift_down(a: &mut [u32], mut root: usize, end: usize) {
        while root < end / 2 {
            let mut child = 2 * root + 1;
            if child + 1 < end && a[child] < a[child + 1] {
                child += 1;
            }
            if a[root] >= a[child] {
                return;
            }
            a.swap(root, child);
            root = child;
        }
    }

    pub fn heap_sort(a: &mut [u32]) {
        let n = a.len();
        for root in (0..n / 2).rev() {
            sift_down(a, root, n);
        }
        for end in (1..n).rev() {
            a.swap(0, end);
            sift_down(a, 0, end);
        }
    }

    pub fn quicksort(a: &mut [u32]) {
        if a.len() < 2 {
            return;
        }
        let last = a.len() - 1;
        let pivot = a[last];
        let mut below = 0;
        for i in 0..last {
            if a[i] < pivot {
                a.swap(i, below);
                below += 1;
            }
        }
        a.swap(below, last);
        quicksort(&mut a[..below]);
        quicksort(&mut a[below + 1..]);
    }

    #[requires(a.len() + b.len() <= out.len())]
    pub fn merge(a: &[u32], b: &[u32], out: &mut [u32]) {
        let (mut i, mut j) = (0, 0);
        while i < a.len() && j < b.len() {
            if b[j] < a[i] {
                out[i + j] = b[j];
                j += 1;
            } else {
                out[i + j] = a[i];
                i += 1;
            }
        }
        out[i + j..a.len() + j].copy_from_slice(&a[i..]);
        out[a.len() + j..a.len() + b.len()].copy_from_slice(&b[j..]);
    }

    pub fn common(a: &[u32], b: &[u32]) -> usize {
        let (mut i, mut j, mut count) = (0, 0, 0);
        while i < a.len() && j < b.len() {
            if a[i] < b[j] {
                i += 1;
            } else if a[i] > b[j] {
                j += 1;
            } else {
                count += 1;
                i += 1;
                j += 1;
            }
        }
        count
    }

    #[requires(!a.is_empty())]
    pub fn argmin(a: &[u32]) -> usize {
        let mut best = 0;
        for i in 1..a.len() {
            if a[i] < a[best] {
                best = i;
            }
        }
        best
    }

    pub fn extremes(a: &[u32]) -> (u32, u32) {
        let (mut least, mut most) = (u32::MAX, 0);
        for &value in a {
            if value < least {
                least = value;
            }
            if value > most {
                most = value;
            }
        }
        (least, most)
    }
}

fn main() {
    let values = random(1, 50000, |r| r);
    let sorts: [(&str, fn(&mut [u32]), usize); 4] = [
        ("insertion_sort", sorting::insertion_sort, 1500),
        ("bubble_sort", sorting::bubble_sort, 1000),
        ("heap_sort", sorting::heap_sort, 20000),
        ("quicksort", sorting::quicksort, 20000),
    ];
    for (name, sort, len) in sorts {
        time(name, sort, vec![0; len], |f, out| {
            out.copy_from_slice(&values[..len]);
            f(out)
        });
    }
    let [mut a, mut b] = [2, 3].map(|seed| random(seed, 100000, |r| r % 1000000));
    a.sort();
    b.sort();
    time("merge", sorting::merge as fn(&[u32], &[u32], &mut [u32]), vec![0; 200000], |f, out| f(&a, &b, out));
    time("common", sorting::common as fn(&[u32], &[u32]) -> _, (), |f, _| f(&a, &b));
    time("argmin", sorting::argmin as fn(&[u32]) -> _, (), |f, _| f(&values));
    time("extremes", sorting::extremes as fn(&[u32]) -> _, (), |f, _| f(&values));
}
