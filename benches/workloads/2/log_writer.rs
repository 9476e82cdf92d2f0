//! Writes records as lines of JSON, with escaped strings and decimal numbers.

mod harness;
use harness::{below, next, prose, report};

#[stipula::contracts]
pub mod log {
    pub struct Record<'a> {
        pub time: u64,
        pub delta: i32,
        pub message: &'a [u8],
    }

    struct Writer<'a> {
        out: &'a mut Vec<u8>,
        first: bool,
    }

    impl Writer<'_> {
        fn key(&mut self, name: &str) {
            self.out.push(if self.first { b'{' } else { b',' });
            self.first = false;
            self.string(name.as_bytes());
            self.out.push(b':');
        }

        fn string(&mut self, text: &[u8]) {
            self.out.push(b'"');
            for &byte in text {
                match byte {
                    b'"' | b'\\' => self.out.extend_from_slice(&[b'\\', byte]),
                    b'\n' => self.out.extend_from_slice(b"\\n"),
                    0..=0x1f => {
                        self.out.extend_from_slice(b"\\u00");
                        self.out.push(b'0' + (byte >> 4));
                        self.out.push(b"0123456789abcdef"[byte as usize & 15]);
                    }
                    _ => self.out.push(byte),
                }
            }
            self.out.push(b'"');
        }

        fn unsigned(&mut self, mut value: u64) {
            let mut digits = [0; 20];
            let mut at = digits.len();
            loop {
                at -= 1;
                digits[at] = b'0' + (value % 10) as u8;
                value /= 10;
                if value == 0 {
                    break;
                }
            }
            self.out.extend_from_slice(&digits[at..]);
        }

        fn signed(&mut self, value: i32) {
            if value < 0 {
                self.out.push(b'-');
            }
            self.unsigned(value.unsigned_abs() as u64);
        }
    }

    pub fn write(records: &[Record], out: &mut Vec<u8>) {
        out.clear();
        for record in records {
            let mut writer = Writer { out, first: true };
            writer.key("time");
            writer.unsigned(record.time);
            writer.key("delta");
            writer.signed(record.delta);
            writer.key("message");
            writer.string(record.message);
            writer.out.extend_from_slice(b"}\n");
        }
    }
}

fn main() {
    let seed = &mut 20;
    let text = prose(seed, 20_000);
    let mut record = |nth: u64| log::Record {
        time: 1_700_000_000_000 + 37 * nth,
        delta: next(seed) as i32 >> below(seed, 28),
        message: &text[below(seed, 19_000)..][..5 + below(seed, 90)],
    };
    let records: Vec<_> = (0..2500).map(&mut record).collect();
    report("log_writer", Vec::new(), |out| log::write(&records, out));
}
