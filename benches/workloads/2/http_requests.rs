//! Parses the heads of HTTP requests from one stream.

mod harness;
use harness::{below, prose, report};

#[stipula::contracts]
pub mod http {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        Partial,
        Token,
        Version,
        NewLine,
    }

    fn is_token(byte: u8) -> bool {
        byte.is_ascii_alphanumeric() || matches!(byte, b'!' | b'#'..=b'\'' | b'*' | b'+' | b'-' | b'.' | b'_' | b'~')
    }

    fn token(input: &[u8], end: u8) -> Result<(&[u8], &[u8]), Error> {
        for (i, &byte) in input.iter().enumerate() {
            if byte == end {
                return Ok((&input[..i], &input[i + 1..]));
            }
            if !is_token(byte) {
                return Err(Error::Token);
            }
        }
        Err(Error::Partial)
    }

    fn target(input: &[u8]) -> Result<(&[u8], &[u8]), Error> {
        let mut len = 0;
        while *input.get(len).ok_or(Error::Partial)? > b' ' {
            len += 1;
        }
        Ok((&input[..len], &input[len + 1..]))
    }

    fn line(mut input: &[u8]) -> Result<(&[u8], &[u8]), Error> {
        while let [b' ' | b'\t', rest @ ..] = input {
            input = rest;
        }
        let mut i = 0;
        while i < input.len() {
            if input[i] == b'\r' {
                return match input.get(i + 1) {
                    Some(b'\n') => Ok((&input[..i], &input[i + 2..])),
                    Some(_) => Err(Error::NewLine),
                    None => Err(Error::Partial),
                };
            }
            i += 1;
        }
        Err(Error::Partial)
    }

    fn same_name(name: &[u8], lower: &[u8]) -> bool {
        if name.len() != lower.len() {
            return false;
        }
        for (a, b) in name.iter().zip(lower) {
            if a.to_ascii_lowercase() != *b {
                return false;
            }
        }
        true
    }

    /// The requests, the bytes of their targets, and the bytes of their bodies.
    pub fn scan(mut input: &[u8]) -> Result<(u32, usize, usize), Error> {
        let (mut requests, mut targets, mut bodies) = (0, 0, 0);
        while !input.is_empty() {
            let (_, rest) = token(input, b' ')?;
            let (path, rest) = target(rest)?;
            input = rest.strip_prefix(b"HTTP/1.1\r\n").ok_or(Error::Version)?;
            let mut body = 0;
            while !input.starts_with(b"\r\n") {
                let (name, rest) = token(input, b':')?;
                let (value, rest) = line(rest)?;
                if same_name(name, b"content-length") {
                    for digit in value {
                        body = body * 10 + (digit - b'0') as usize;
                    }
                }
                input = rest;
            }
            input = input.get(2 + body..).ok_or(Error::Partial)?;
            requests += 1;
            targets += path.len();
            bodies += body;
        }
        Ok((requests, targets, bodies))
    }
}

fn main() {
    let seed = &mut 10;
    let words = String::from_utf8(prose(seed, 20_000)).unwrap().replace([',', '\n', ' '], "-");
    let names = ["Host", "User-Agent", "Accept", "Accept-Encoding", "Cookie", "Referer", "X-Request-Id"];
    let mut text = String::new();
    for _ in 0..600 {
        text += &format!("GET /{} HTTP/1.1\r\n", &words[below(seed, 19_000)..][..below(seed, 50)]);
        for name in &names[..3 + below(seed, 5)] {
            text += &format!("{name}: {}\r\n", &words[below(seed, 19_000)..][..3 + below(seed, 80)]);
        }
        let body = below(seed, 200);
        text += &format!("Content-Length: {body}\r\n\r\n{}", &words[..body]);
    }
    report("http_requests", (), |_| http::scan(text.as_bytes()).unwrap());
}
