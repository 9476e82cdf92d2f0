//! Finds the lines of a text that hold a word, by Horspool's method, and those that match a pattern with `*` and `?`.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod search {
    struct Finder<'a> {
        needle: &'a [u8],
        shifts: [usize; 256],
    }

    impl<'a> Finder<'a> {
        fn new(needle: &'a [u8]) -> Finder<'a> {
            let mut shifts = [needle.len(); 256];
            for i in 0..needle.len() - 1 {
                shifts[needle[i] as usize] = needle.len() - 1 - i;
            }
            Finder { needle, shifts }
        }

        fn is_in(&self, line: &[u8]) -> bool {
            let (mut at, len) = (0, self.needle.len());
            while at + len <= line.len() {
                let last = line[at + len - 1];
                if last == self.needle[len - 1] && line[at..at + len] == *self.needle {
                    return true;
                }
                at += self.shifts[last as usize];
            }
            false
        }
    }

    fn matches(pattern: &[u8], line: &[u8]) -> bool {
        let (mut p, mut at) = (0, 0);
        let mut star = None;
        while at < line.len() {
            if p < pattern.len() && pattern[p] == b'*' {
                p += 1;
                star = Some((p, at));
            } else if p < pattern.len() && (pattern[p] == b'?' || pattern[p] == line[at]) {
                p += 1;
                at += 1;
            } else if let Some((after, from)) = star {
                star = Some((after, from + 1));
                (p, at) = (after, from + 1);
            } else {
                return false;
            }
        }
        while p < pattern.len() && pattern[p] == b'*' {
            p += 1;
        }
        p == pattern.len()
    }

    #[requires(!word.is_empty())]
    pub fn count(text: &[u8], word: &[u8], pattern: &[u8]) -> (u32, u32) {
        let finder = Finder::new(word);
        let (mut with_word, mut matching, mut start) = (0, 0, 0);
        for (at, &byte) in text.iter().enumerate() {
            if byte == b'\n' {
                let line = &text[start..at];
                with_word += finder.is_in(line) as u32;
                matching += matches(pattern, line) as u32;
                start = at + 1;
            }
        }
        (with_word, matching)
    }
}

fn main() {
    let text = prose(&mut 13, 400_000);
    let (word, pattern) = std::hint::black_box((&text[5000..5007], &b"*th?*ou*s."[..]));
    report("pattern_search", (), |_| search::count(&text, word, pattern));
}
