//! Writes records with names, tags and readings in a binary form, and reads them back into owned values.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod records {
    #[derive(Clone, PartialEq)]
    enum Value {
        Missing,
        Flag(bool),
        Number(i64),
        Text(Vec<u8>),
    }

    #[derive(Clone, PartialEq)]
    struct Record {
        id: u32,
        values: Vec<Value>,
    }

    fn make(bits: u32) -> Record {
        let value = |nth: u32| match bits >> (2 * nth) & 3 {
            0 => Value::Missing,
            1 => Value::Flag(bits >> nth & 1 == 0),
            2 => Value::Number(bits as i64 - 77),
            _ => Value::Text(b"the quick brown fox"[..(bits >> nth) as usize % 19].to_vec()),
        };
        Record { id: bits, values: (0..2 + bits % 6).map(value).collect() }
    }

    fn write(record: &Record, out: &mut Vec<u8>) {
        out.extend_from_slice(&record.id.to_le_bytes());
        out.push(record.values.len() as u8);
        for value in &record.values {
            match value {
                Value::Missing => out.push(0),
                Value::Flag(flag) => out.push(1 + *flag as u8),
                Value::Number(number) => {
                    out.push(3);
                    out.extend_from_slice(&number.to_be_bytes());
                }
                Value::Text(text) => {
                    out.extend_from_slice(&[4, text.len() as u8]);
                    out.extend_from_slice(text);
                }
            }
        }
    }

    fn take<'a>(input: &mut &'a [u8], count: usize) -> Option<&'a [u8]> {
        let (taken, rest) = input.split_at_checked(count)?;
        *input = rest;
        Some(taken)
    }

    fn read(input: &mut &[u8]) -> Option<Record> {
        let id = u32::from_le_bytes(take(input, 4)?.try_into().ok()?);
        let count = take(input, 1)?[0];
        let mut values = Vec::with_capacity(count as usize);
        for _ in 0..count {
            values.push(match take(input, 1)?[0] {
                0 => Value::Missing,
                tag @ (1 | 2) => Value::Flag(tag == 2),
                3 => Value::Number(i64::from_be_bytes(take(input, 8)?.try_into().ok()?)),
                4 => {
                    let len = take(input, 1)?[0];
                    Value::Text(take(input, len as usize)?.to_vec())
                }
                _ => return None,
            });
        }
        Some(Record { id, values })
    }

    /// The size of the records' encoding, if it reads back as they were.
    pub fn round_trip(seeds: &[u32]) -> Option<usize> {
        let records: Vec<Record> = seeds.iter().map(|&bits| make(bits)).collect();
        let mut bytes = Vec::new();
        records.iter().for_each(|record| write(record, &mut bytes));
        let mut input = &bytes[..];
        for record in &records {
            if read(&mut input)? != *record {
                return None;
            }
        }
        Some(bytes.len())
    }
}

fn main() {
    let seed = &mut 17;
    let seeds: Vec<u32> = (0..6000).map(|_| next(seed)).collect();
    report("record_codec", (), |_| records::round_trip(&seeds).unwrap());
}
