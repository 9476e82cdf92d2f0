//! Signatures beside their twins. Through those named `lends_`, a reference could come to point into a converted copy.
#![allow(clippy::needless_lifetimes)]

use std::ptr;

#[stipula::contracts]
pub mod unit {
    pub struct Parser<'a> {
        pub rest: &'a [u8],
        pub state: u8,
        pub spare: [u8; 2],
    }

    pub struct Token<'a>(pub &'a [u8]);

    pub struct Log {
        pub bytes: Vec<u8>,
        pub marks: Vec<Option<u16>>,
    }

    impl<'a> Parser<'a> {
        pub fn step(&mut self) {
            self.state = self.rest[0];
            self.rest = &self.rest[1..];
        }

        pub fn lends_to_itself(&'a mut self) -> usize {
            self.rest = &self.spare;
            self.rest.len()
        }

        pub fn token(&self) -> Option<Token<'a>> {
            Some(Token(self.rest))
        }

        pub fn lends_a_token(&self) -> Token<'_> {
            Token(&self.spare)
        }

        #[allow(mismatched_lifetime_syntaxes)]
        pub fn lends_by_a_hidden_lifetime(&self) -> Token {
            Token(&self.spare)
        }

        pub fn lends_a_field(&self) -> &[u8] {
            &self.spare
        }
    }

    impl Log {
        pub fn bytes(&self, _limit: &Option<u8>) -> &[u8] {
            &self.bytes
        }

        pub fn lends_a_mark(&self) -> Option<&u16> {
            self.marks[0].as_ref()
        }
    }

    pub fn name(kind: &Option<u8>) -> &'static str {
        if kind.is_some() { "some" } else { "none" }
    }

    pub fn refill<'a>(parser: &mut Parser<'a>, bytes: &'a [u8], skip: &Option<u8>) {
        parser.rest = &bytes[usize::from(skip.unwrap_or(0))..];
    }

    pub fn lends_to_another<'a>(parser: &mut Parser<'a>, from: &'a Option<[u8; 2]>) {
        if let Some(bytes) = from {
            parser.rest = bytes;
        }
    }

    pub fn lends_from_inside<'a>(all: &[&'a Option<u8>]) -> Option<&'a u8> {
        all[0].as_ref()
    }
}

use unit::*;

fn main() {
    let (bytes, other) = ([1, 2, 3], Some([7, 8]));
    let mut parser = Parser { rest: &bytes, state: 0, spare: [4, 5] };
    parser.step();
    assert!(parser.state == 1 && ptr::eq(parser.token().unwrap().0, &bytes[1..]));
    for lent in [parser.lends_a_token().0, parser.lends_by_a_hidden_lifetime().0, parser.lends_a_field()] {
        assert!(ptr::eq(lent, &parser.spare[..]));
    }
    refill(&mut parser, &bytes, &Some(2));
    assert!(ptr::eq(parser.rest, &bytes[2..]));
    lends_to_another(&mut parser, &other);
    assert!(ptr::eq(parser.rest, &other.as_ref().unwrap()[..]));
    assert_eq!(parser.lends_to_itself(), 2);

    let log = Log { bytes: vec![1], marks: vec![Some(2)] };
    assert!(ptr::eq(log.bytes(&None), &log.bytes[..]));
    assert!(ptr::eq(log.lends_a_mark().unwrap(), log.marks[0].as_ref().unwrap()));
    let kind = Some(1);
    assert_eq!(name(&kind), "some");
    assert!(ptr::eq(lends_from_inside(&[&kind]).unwrap(), kind.as_ref().unwrap()));
}
