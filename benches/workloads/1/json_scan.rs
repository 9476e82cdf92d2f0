//! A JSON tokenizer, and a scan that checks nesting with a stack and gathers statistics.

mod harness;
use harness::{digest, fastest, next, prose};
use std::hint::black_box;

#[stipula::contracts]
pub mod json {
    const MAX_DEPTH: usize = 64;

    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        Unexpected(usize),
        UnexpectedEnd,
        TooDeep,
    }

    enum Token<'a> {
        Open(u8),
        Close(u8),
        Separator,
        Str(&'a [u8]),
        Number(&'a [u8]),
        Literal,
    }

    #[derive(Debug, Default)]
    pub struct Stats {
        pub containers: u32,
        pub strings: u32,
        pub numbers: u32,
        pub literals: u32,
        pub payload: usize,
        pub depth: usize,
    }

    struct Lexer<'a> {
        text: &'a [u8],
        pos: usize,
    }

    impl<'a> Lexer<'a> {
        fn peek(&self) -> Option<u8> {
            self.text.get(self.pos).copied()
        }

        fn string(&mut self) -> Result<Token<'a>, Error> {
            let start = self.pos;
            loop {
                match self.peek().ok_or(Error::UnexpectedEnd)? {
                    b'"' => break,
                    b'\\' => self.pos += 2,
                    0..=0x1f => return Err(Error::Unexpected(self.pos)),
                    _ => self.pos += 1,
                }
            }
            self.pos += 1;
            Ok(Token::Str(&self.text[start..self.pos - 1]))
        }

        fn literal(&mut self, rest: &[u8]) -> Result<Token<'a>, Error> {
            if !self.text[self.pos..].starts_with(rest) {
                return Err(Error::Unexpected(self.pos));
            }
            self.pos += rest.len();
            Ok(Token::Literal)
        }

        fn next_token(&mut self) -> Result<Option<Token<'a>>, Error> {
            while let Some(b' ' | b'\t' | b'\n' | b'\r') = self.peek() {
                self.pos += 1;
            }
            let Some(byte) = self.peek() else { return Ok(None) };
            let start = self.pos;
            self.pos += 1;
            let token = match byte {
                b'{' => Token::Open(b'}'),
                b'[' => Token::Open(b']'),
                b'}' | b']' => Token::Close(byte),
                b',' | b':' => Token::Separator,
                b'"' => self.string()?,
                b't' => self.literal(b"rue")?,
                b'f' => self.literal(b"alse")?,
                b'n' => self.literal(b"ull")?,
                b'-' | b'0'..=b'9' => {
                    while let Some(b'0'..=b'9' | b'.' | b'e' | b'E' | b'+' | b'-') = self.peek() {
                        self.pos += 1;
                    }
                    Token::Number(&self.text[start..self.pos])
                }
                _ => return Err(Error::Unexpected(start)),
            };
            Ok(Some(token))
        }
    }

    pub fn scan(text: &[u8]) -> Result<Stats, Error> {
        let mut lexer = Lexer { text, pos: 0 };
        let mut stack: Vec<u8> = Vec::new();
        let mut stats = Stats::default();
        while let Some(token) = lexer.next_token()? {
            match token {
                Token::Open(closer) => {
                    if stack.len() == MAX_DEPTH {
                        return Err(Error::TooDeep);
                    }
                    stack.push(closer);
                    stats.containers += 1;
                    stats.depth = stats.depth.max(stack.len());
                }
                Token::Close(closer) => {
                    if stack.pop() != Some(closer) {
                        return Err(Error::Unexpected(lexer.pos - 1));
                    }
                }
                Token::Str(s) => {
                    stats.strings += 1;
                    stats.payload += s.len();
                }
                Token::Number(n) => {
                    stats.numbers += 1;
                    stats.payload += n.len();
                }
                Token::Literal => stats.literals += 1,
                Token::Separator => {}
            }
        }
        if stack.is_empty() { Ok(stats) } else { Err(Error::UnexpectedEnd) }
    }
}

fn main() {
    let mut seed = 3;
    let words = String::from_utf8(prose(&mut seed, 20_000)).unwrap().replace('\n', " ");
    let mut r = |n: u32| (next(&mut seed) % n) as usize;
    let mut records = Vec::new();
    for id in 0..black_box(1000) {
        let mut phrase = |most| &words[r(19_000)..][..3 + r(most)];
        let (name, bio) = (phrase(12), phrase(90));
        let scores: Vec<String> = (0..r(8)).map(|_| r(10_000).to_string()).collect();
        records.push(format!(
            "  {{\"id\": {id}, \"name\": \"{name}\", \"active\": {}, \"bio\": \"\\\"{bio}\\\"\\n\",\n   \"place\": {{\"lat\": -{}.{}, \"zip\": {}}}, \"scores\": [{}]}}",
            r(2) == 0, r(90), r(1_000_000), ["null", "\"02139\""][r(2)], scores.join(", ")
        ));
    }
    let text = format!("[\n{}\n]\n", records.join(",\n"));

    let (s, ns) = fastest(|| json::scan(black_box(text.as_bytes())).unwrap());
    let parts = [s.containers as u64, s.strings as u64, s.numbers as u64, s.literals as u64, s.payload as u64, s.depth as u64];
    println!("{} {ns}", digest(parts));
}
