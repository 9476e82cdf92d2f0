//! Breaks paragraphs into justified, numbered lines, with each sentence's first letter in upper case.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod layout {
    fn capitalise(text: &str) -> String {
        let (mut out, mut begins) = (String::with_capacity(text.len()), true);
        for letter in text.chars() {
            out.push(if begins { letter.to_ascii_uppercase() } else { letter });
            begins = letter == '.' || (begins && letter.is_whitespace());
        }
        out
    }

    fn justify(words: &[&str], width: usize, out: &mut String) {
        let spaces = width.saturating_sub(words.iter().map(|word| word.len()).sum());
        let gaps = words.len().saturating_sub(1);
        for (at, word) in words.iter().enumerate() {
            out.push_str(word);
            if at < gaps {
                for _ in 0..spaces / gaps + usize::from(at < spaces % gaps) {
                    out.push(' ');
                }
            }
        }
        out.push('\n');
    }

    pub fn wrap(text: &str, width: usize) -> String {
        let (text, mut out) = (capitalise(text), String::new());
        let (mut line, mut used, mut number) = (Vec::new(), 0, 0u32);
        for word in text.split_whitespace() {
            if used + line.len() + word.len() > width {
                number += 1;
                out.push_str(&number.to_string());
                out.push_str(": ");
                justify(&line, width, &mut out);
                line.clear();
                used = 0;
            }
            used += word.len();
            line.push(word);
        }
        out + &line.join(" ")
    }
}

fn main() {
    let text = String::from_utf8(prose(&mut 21, 120_000)).unwrap();
    report("word_wrap", (), |_| layout::wrap(&text, std::hint::black_box(72)));
}
