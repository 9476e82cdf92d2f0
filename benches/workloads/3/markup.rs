//! Splits markup into tags and text, checks that the tags nest, and copies the text with its entities resolved.

mod harness;
use harness::{below, prose, report};

#[stipula::contracts]
pub mod markup {
    #[derive(Debug, Clone, Copy)]
    pub enum Error {
        Unclosed(usize),
        Mismatched(usize),
        Entity(usize),
    }

    enum Token<'a> {
        Open { name: &'a [u8], attributes: u32 },
        Close(&'a [u8]),
        Text(&'a [u8]),
    }

    struct Lexer<'a> {
        source: &'a [u8],
        at: usize,
    }

    impl<'a> Lexer<'a> {
        fn peek(&self) -> Option<u8> {
            self.source.get(self.at).copied()
        }

        fn name(&mut self) -> &'a [u8] {
            let start = self.at;
            while matches!(self.peek(), Some(b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'-')) {
                self.at += 1;
            }
            &self.source[start..self.at]
        }

        fn until(&mut self, end: u8) -> &'a [u8] {
            let start = self.at;
            while let Some(c) = self.peek() {
                if c == end {
                    break;
                }
                self.at += 1;
            }
            &self.source[start..self.at]
        }

        fn expect(&mut self, wanted: u8) -> Result<(), Error> {
            if self.peek() != Some(wanted) {
                return Err(Error::Unclosed(self.at));
            }
            self.at += 1;
            Ok(())
        }

        fn token(&mut self) -> Result<Option<Token<'a>>, Error> {
            match self.peek() {
                None => return Ok(None),
                Some(b'<') => self.at += 1,
                Some(_) => return Ok(Some(Token::Text(self.until(b'<')))),
            }
            if self.peek() == Some(b'/') {
                self.at += 1;
                let name = self.name();
                self.expect(b'>')?;
                return Ok(Some(Token::Close(name)));
            }
            let name = self.name();
            let mut attributes = 0;
            while self.peek() == Some(b' ') {
                self.at += 1;
                self.name();
                self.expect(b'=')?;
                self.expect(b'"')?;
                self.until(b'"');
                self.expect(b'"')?;
                attributes += 1;
            }
            self.expect(b'>')?;
            Ok(Some(Token::Open { name, attributes }))
        }
    }

    fn unescape(mut text: &[u8], out: &mut Vec<u8>) -> bool {
        while let Some((&first, rest)) = text.split_first() {
            if first != b'&' {
                out.push(first);
                text = rest;
            } else if let Some(rest) = rest.strip_prefix(b"amp;") {
                out.push(b'&');
                text = rest;
            } else if let Some(rest) = rest.strip_prefix(b"lt;") {
                out.push(b'<');
                text = rest;
            } else {
                return false;
            }
        }
        true
    }

    pub fn extract(source: &[u8], out: &mut Vec<u8>) -> Result<u32, Error> {
        let mut lexer = Lexer { source, at: 0 };
        let mut open = Vec::new();
        let mut total = 0;
        while let Some(token) = lexer.token()? {
            match token {
                Token::Open { name, attributes } => {
                    open.push(name);
                    total += attributes;
                }
                Token::Close(name) => {
                    if open.pop() != Some(name) {
                        return Err(Error::Mismatched(lexer.at));
                    }
                }
                Token::Text(text) => {
                    if !unescape(text, out) {
                        return Err(Error::Entity(lexer.at));
                    }
                }
            }
        }
        Ok(total)
    }
}

fn main() {
    let seed = &mut 8;
    let words = String::from_utf8(prose(seed, 20_000)).unwrap();
    let (mut page, mut open) = (String::new(), Vec::new());
    while page.len() < 300_000 {
        match below(seed, 7) {
            0 | 1 => {
                open.push(["p", "div", "span", "a", "section", "li"][below(seed, 6)]);
                let class = format!(" class=\"{}\"", &words[below(seed, 19_000)..][..3 + below(seed, 20)]);
                page += &format!("<{}{}>", open.last().unwrap(), class.repeat(below(seed, 3)));
            }
            2 | 3 => page += &open.pop().map_or(String::new(), |name| format!("</{name}>")),
            4 => page += ["&amp;", "&lt;"][below(seed, 2)],
            _ => page += &words[below(seed, 19_000)..][..below(seed, 60)],
        }
    }
    report("markup", Vec::new(), |out| {
        out.clear();
        markup::extract(page.as_bytes(), out).unwrap()
    });
}
