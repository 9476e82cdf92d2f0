//! Splits source code into tokens, and numbers its names.

mod harness;
use harness::{below, digest, fastest, prose};

#[stipula::contracts]
pub mod lexer {
    #[derive(Debug, Clone, Copy)]
    pub enum Token {
        Keyword(u8),
        Name(u32),
        Number(u64),
        Operator(u8, bool),
    }

    #[derive(Debug)]
    pub struct Error {
        pub line: u32,
    }

    const KEYWORDS: [&[u8]; 6] = [b"let", b"if", b"else", b"while", b"return", b"fn"];

    struct Names<'a> {
        buckets: Vec<Option<(&'a [u8], u32)>>,
        count: u32,
    }

    impl<'a> Names<'a> {
        fn number(&mut self, name: &'a [u8]) -> u32 {
            let hash = name.iter().fold(5381usize, |hash, &byte| hash.wrapping_mul(33) ^ byte as usize);
            let mut at = hash % self.buckets.len();
            while let Some((known, number)) = self.buckets[at] {
                if known == name {
                    return number;
                }
                at = (at + 1) % self.buckets.len();
            }
            self.count += 1;
            self.buckets[at] = Some((name, self.count));
            self.count
        }
    }

    fn span(text: &[u8], test: impl Fn(u8) -> bool) -> (&[u8], &[u8]) {
        text.split_at(text.iter().position(|&byte| !test(byte)).unwrap_or(text.len()))
    }

    pub fn tokens(mut text: &[u8]) -> Result<Vec<Token>, Error> {
        let (mut names, mut tokens, mut line) = (Names { buckets: vec![None; 4099], count: 0 }, Vec::new(), 1);
        loop {
            text = match text {
                [] => return Ok(tokens),
                [b'\n', rest @ ..] => {
                    line += 1;
                    rest
                }
                [b' ' | b'\t', rest @ ..] => rest,
                [b'/', b'/', ..] => span(text, |byte| byte != b'\n').1,
                [b'0'..=b'9', ..] => {
                    let (digits, rest) = span(text, |byte| byte.is_ascii_digit());
                    let mut value = 0u64;
                    for &digit in digits {
                        value = value.checked_mul(10).and_then(|it| it.checked_add((digit - b'0') as u64)).ok_or(Error { line })?;
                    }
                    tokens.push(Token::Number(value));
                    rest
                }
                [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
                    let (word, rest) = span(text, |byte| byte.is_ascii_alphanumeric() || byte == b'_');
                    tokens.push(match KEYWORDS.iter().position(|&keyword| keyword == word) {
                        Some(nth) => Token::Keyword(nth as u8),
                        None => Token::Name(names.number(word)),
                    });
                    rest
                }
                [first @ (b'<' | b'>' | b'=' | b'!' | b'+' | b'-'), b'=', rest @ ..] => {
                    tokens.push(Token::Operator(*first, true));
                    rest
                }
                [first, rest @ ..] if first.is_ascii_punctuation() => {
                    tokens.push(Token::Operator(*first, false));
                    rest
                }
                _ => return Err(Error { line }),
            };
        }
    }
}

fn main() {
    let (seed, mut text) = (&mut 5, String::new());
    let words = String::from_utf8(prose(seed, 60_000)).unwrap();
    for pair in words.split_whitespace().collect::<Vec<_>>().chunks_exact(2) {
        let (a, b, number) = (pair[0], pair[1], below(seed, 5000));
        text += &match below(seed, 5) {
            0 => format!("    // {a} and {b}, for the most part\n"),
            1 => format!("    if {a} <= {number} {{ return {b}; }}\n"),
            2 => format!("    {a} += {b}[{number}];\n"),
            _ => format!("    let {a} = {b}({number}) * 2;\n"),
        };
    }
    let (tokens, nanoseconds) = fastest(|| lexer::tokens(std::hint::black_box(text.as_bytes())).unwrap());
    println!("{} {nanoseconds}", digest(format!("{tokens:?}").bytes().map(u64::from)));
}
