use std::borrow::Cow;
use std::io::{self, Cursor, Read, Write};

pub fn safe_fold(items: impl Iterator<Item = u8>) -> u8 {
    items.fold(0, |all, item| all ^ item)
}

pub fn unsure_fold(items: impl Iterator<Item = u8>) -> u8 {
    items.fold(0, |all, item| all + item)
}

pub fn unsure_fold_by_name(items: impl Iterator<Item = u8>) -> u8 {
    items.fold(0, std::ops::Add::add)
}

pub fn panics_beside_a_closure(items: &[u8], test: impl Fn(&u8) -> bool) -> u8 {
    items[items.iter().position(test).map_or(0, |at| at + 1)]
}

pub fn panics_on_no_items<I: Iterator<Item = u32>>(items: I) -> u32 {
    items.max().unwrap()
}

pub fn safe_read(from: &mut impl Read, buffer: &mut [u8]) -> io::Result<Vec<u8>> {
    let count = from.read(buffer)?;
    Ok(buffer[..count].to_vec())
}

pub fn panics_read(from: &mut impl Read, buffer: &mut [u8]) -> io::Result<u8> {
    let count = from.read(buffer)?;
    Ok(buffer[count])
}

pub fn safe_bytes(from: impl Read) -> usize {
    from.bytes().map_while(Result::ok).filter(|byte| *byte == 0).count()
}

pub fn safe_cursor(bytes: &[u8]) -> io::Result<&[u8]> {
    let mut cursor = Cursor::new(bytes);
    cursor.read_exact(&mut [0; 2])?;
    Ok(&bytes[cursor.position() as usize..])
}

pub fn panics_cursor(bytes: &[u8]) {
    Cursor::new(bytes).read_exact(&mut [0; 2]).unwrap()
}

pub fn safe_slice(mut to: &mut [u8]) -> io::Result<()> {
    to.write_all(b"ab")
}

pub fn panics_slice(mut to: &mut [u8]) {
    to.write_all(b"ab").unwrap()
}

pub struct Boastful;

impl Write for Boastful {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Ok(3)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub fn panics_by_its_own_writer() -> io::Result<()> {
    Boastful.write_all(b"ab")
}

pub fn safe_either(text: &str) -> Cow<'_, str> {
    if text.is_ascii() { text.into() } else { Cow::Owned(String::from_utf8_lossy(text.as_bytes()).to_lowercase()) }
}

pub fn panics_either(bytes: Cow<[u8]>) -> u8 {
    bytes[0]
}

pub trait Order {
    fn word() -> u8;
}

pub trait ReadWords: Read {
    fn word(&mut self) -> u8 {
        0
    }
}

impl<R: Read> ReadWords for R {}

impl Order for Boastful {
    fn word() -> u8 {
        1
    }
}

/// `Boastful` is no reader, so only one `word` applies.
pub fn safe_word() -> u8 {
    1 / Boastful::word()
}

fn digits(bytes: &[u8], table: &[u8; 4]) -> Vec<u8> {
    let mut all = Vec::new();
    for byte in bytes {
        all.push(table[usize::from(byte % 4)]);
    }
    all
}

pub fn safe_ascii(bytes: &[u8]) -> String {
    String::from_utf8(digits(bytes, b"acgt")).unwrap()
}

pub fn panics_past_ascii(bytes: &[u8]) -> String {
    String::from_utf8(digits(bytes, b"acg\xff")).unwrap()
}
