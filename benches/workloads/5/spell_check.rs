//! Suggests the nearest word of a dictionary for each word that it lacks.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod spelling {
    fn distance(a: &[u8], b: &[u8]) -> usize {
        let mut previous: Vec<usize> = (0..=b.len()).collect();
        let mut current = vec![0; b.len() + 1];
        for (i, x) in a.iter().enumerate() {
            current[0] = i + 1;
            for (j, y) in b.iter().enumerate() {
                let replaced = previous[j] + usize::from(x != y);
                current[j + 1] = replaced.min(previous[j + 1] + 1).min(current[j] + 1);
            }
            std::mem::swap(&mut previous, &mut current);
        }
        previous[b.len()]
    }

    fn words(text: &[u8]) -> impl Iterator<Item = &[u8]> {
        text.split(|byte| !byte.is_ascii_alphabetic()).filter(|word| !word.is_empty())
    }

    pub fn correct(known: &[u8], text: &[u8]) -> Vec<u8> {
        let mut dictionary: Vec<&[u8]> = Vec::new();
        for word in words(known) {
            if let Err(at) = dictionary.binary_search(&word) {
                dictionary.insert(at, word);
            }
        }
        let mut out = Vec::new();
        for word in words(text) {
            let near = dictionary.iter().filter(|other| other.len().abs_diff(word.len()) <= 1);
            let best = if dictionary.binary_search(&word).is_ok() { None } else { near.min_by_key(|other| distance(word, other)) };
            out.extend_from_slice(best.unwrap_or(&word));
            out.push(b' ');
        }
        out
    }
}

fn main() {
    let text = prose(&mut 6, 6000);
    report("spell_check", (), |_| spelling::correct(&text[..5000], &text[5000..]));
}
