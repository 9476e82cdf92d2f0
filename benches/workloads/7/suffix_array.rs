//! Sorts the suffixes of a text by doubling, finds its longest repeat, and recodes it by moving bytes to the front.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod suffixes {
    fn sorted_by(order: &[usize], keys: &[usize], classes: usize) -> Vec<usize> {
        let (mut counts, mut sorted) = (vec![0; classes + 1], vec![0; order.len()]);
        for &at in order {
            counts[keys[at] + 1] += 1;
        }
        for class in 0..classes {
            counts[class + 1] += counts[class];
        }
        for &at in order {
            sorted[counts[keys[at]]] = at;
            counts[keys[at]] += 1;
        }
        sorted
    }

    fn rotations(text: &[u8]) -> Vec<usize> {
        let (n, mut ranks): (usize, Vec<usize>) = (text.len(), text.iter().map(|&byte| byte as usize).collect());
        let (mut order, mut classes, mut width) = (sorted_by(&(0..n).collect::<Vec<_>>(), &ranks, 256), 256, 1);
        while width < n && classes != n {
            let shifted: Vec<usize> = order.iter().map(|&at| (at + n - width) % n).collect();
            order = sorted_by(&shifted, &ranks, classes);
            let mut next = vec![0; n];
            for pair in order.windows(2) {
                let key = |at: usize| (ranks[at], ranks[(at + width) % n]);
                next[pair[1]] = next[pair[0]] + (key(pair[0]) != key(pair[1])) as usize;
            }
            (classes, ranks, width) = (next[order[n - 1]] + 1, next, 2 * width);
        }
        order
    }

    pub fn transform(text: &[u8]) -> (usize, Vec<u8>) {
        let order = rotations(text);
        let shared = |pair: &[usize]| text[pair[0]..].iter().zip(&text[pair[1]..]).take_while(|(a, b)| a == b).count();
        let (mut recent, mut out): ([u8; 256], _) = (std::array::from_fn(|at| at as u8), Vec::new());
        for &at in &order {
            let byte = text[(at + text.len() - 1) % text.len()];
            let place = recent.iter().position(|&known| known == byte).unwrap();
            recent[..=place].rotate_right(1);
            out.push(place as u8);
        }
        (order.windows(2).map(shared).max().unwrap_or(0), out)
    }
}

fn main() {
    let text = prose(&mut 3, 12_000);
    report("suffix_array", (), |_| suffixes::transform(&text));
}
