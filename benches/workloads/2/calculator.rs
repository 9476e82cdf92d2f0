//! Evaluates arithmetic by recursive descent.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod calc {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        Unexpected { at: usize, found: u8 },
        End,
        DivisionByZero,
    }

    #[derive(Clone, Copy, PartialEq)]
    enum Token {
        Number(i64),
        Name(u8),
        Symbol(u8),
        End,
    }

    struct Parser<'a> {
        text: &'a [u8],
        pos: usize,
        token: Token,
        names: &'a [i64; 26],
    }

    impl Parser<'_> {
        fn advance(&mut self) -> Result<Token, Error> {
            while self.pos < self.text.len() && self.text[self.pos] == b' ' {
                self.pos += 1;
            }
            let next = match self.text.get(self.pos) {
                None => Token::End,
                Some(b'0'..=b'9') => {
                    let mut value = 0i64;
                    while self.pos < self.text.len() && self.text[self.pos].is_ascii_digit() {
                        value = value.wrapping_mul(10).wrapping_add((self.text[self.pos] - b'0') as i64);
                        self.pos += 1;
                    }
                    Token::Number(value)
                }
                Some(&c) => {
                    self.pos += 1;
                    match c {
                        b'a'..=b'z' => Token::Name(c - b'a'),
                        b'+' | b'-' | b'*' | b'/' | b'(' | b')' | b';' => Token::Symbol(c),
                        _ => return Err(Error::Unexpected { at: self.pos - 1, found: c }),
                    }
                }
            };
            Ok(std::mem::replace(&mut self.token, next))
        }

        fn expect(&mut self, symbol: u8) -> Result<(), Error> {
            if self.advance()? == Token::Symbol(symbol) { Ok(()) } else { Err(Error::End) }
        }

        fn atom(&mut self) -> Result<i64, Error> {
            match self.advance()? {
                Token::Number(value) => Ok(value),
                Token::Name(name) => Ok(self.names[name as usize]),
                Token::Symbol(b'-') => Ok(self.atom()?.wrapping_neg()),
                Token::Symbol(b'(') => {
                    let value = self.sum()?;
                    self.expect(b')')?;
                    Ok(value)
                }
                Token::Symbol(found) => Err(Error::Unexpected { at: self.pos, found }),
                Token::End => Err(Error::End),
            }
        }

        fn product(&mut self) -> Result<i64, Error> {
            let mut value = self.atom()?;
            while let Token::Symbol(op @ (b'*' | b'/')) = self.token {
                self.advance()?;
                let right = self.atom()?;
                value = match op {
                    b'*' => value.wrapping_mul(right),
                    _ => value.checked_div(right).ok_or(Error::DivisionByZero)?,
                };
            }
            Ok(value)
        }

        fn sum(&mut self) -> Result<i64, Error> {
            let mut value = self.product()?;
            while let Token::Symbol(op @ (b'+' | b'-')) = self.token {
                self.advance()?;
                let right = self.product()?;
                value = if op == b'+' { value.wrapping_add(right) } else { value.wrapping_sub(right) };
            }
            Ok(value)
        }
    }

    pub fn run(text: &[u8], names: &[i64; 26]) -> Result<i64, Error> {
        let mut parser = Parser { text, pos: 0, token: Token::End, names };
        parser.advance()?;
        let mut all = 0;
        while parser.token != Token::End {
            all ^= parser.sum()?;
            parser.expect(b';')?;
        }
        Ok(all)
    }
}

fn expression(seed: &mut u64, depth: u32) -> String {
    match below(seed, if depth == 0 { 2 } else { 8 }) {
        0 => below(seed, 5000).to_string(),
        1 => char::from(b'a' + below(seed, 26) as u8).into(),
        2 => format!("({})", expression(seed, depth - 1)),
        3 => format!("{} / {}", expression(seed, depth - 1), 1 + below(seed, 9)),
        n => format!("{} {} {}", expression(seed, depth - 1), ["+", "-", "*", "+"][n - 4], expression(seed, depth - 1)),
    }
}

fn main() {
    let seed = &mut 17;
    let text: String = (0..2500).map(|_| expression(seed, 5) + "; ").collect();
    let names = std::array::from_fn(|i| 3 * i as i64 + 1);
    report("calculator", (), |_| calc::run(text.as_bytes(), &names).unwrap());
}
