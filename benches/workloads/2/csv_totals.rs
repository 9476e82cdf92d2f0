//! Reads CSV with quoted fields, and totals two numeric columns.

mod harness;
use harness::{below, prose, report};

#[stipula::contracts]
pub mod csv {
    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        OpenQuote { line: u32 },
        BadNumber { line: u32 },
        MissingColumn { line: u32 },
    }

    struct Reader<'a> {
        input: &'a [u8],
        pos: usize,
        line: u32,
    }

    impl<'a> Reader<'a> {
        fn field(&mut self) -> Result<&'a [u8], Error> {
            if self.input.get(self.pos) == Some(&b'"') {
                let start = self.pos + 1;
                let mut end = start;
                loop {
                    match self.input.get(end) {
                        None => return Err(Error::OpenQuote { line: self.line }),
                        Some(b'"') if self.input.get(end + 1) == Some(&b'"') => end += 2,
                        Some(b'"') => break,
                        Some(_) => end += 1,
                    }
                }
                self.pos = end + 1;
                return Ok(&self.input[start..end]);
            }
            let start = self.pos;
            while self.pos < self.input.len() && self.input[self.pos] != b',' && self.input[self.pos] != b'\n' {
                self.pos += 1;
            }
            Ok(&self.input[start..self.pos])
        }

        fn record(&mut self, fields: &mut Vec<&'a [u8]>) -> Result<bool, Error> {
            fields.clear();
            if self.pos >= self.input.len() {
                return Ok(false);
            }
            loop {
                fields.push(self.field()?);
                let separator = self.input.get(self.pos).copied();
                self.pos += 1;
                if separator != Some(b',') {
                    self.line += 1;
                    return Ok(true);
                }
            }
        }
    }

    fn cents(text: &[u8]) -> Option<i64> {
        let (negative, digits) = match text {
            [b'-', rest @ ..] => (true, rest),
            _ => (false, text),
        };
        let mut value: i64 = 0;
        for &c in digits {
            match c {
                b'0'..=b'9' => value = value.checked_mul(10)?.checked_add((c - b'0') as i64)?,
                b'.' => {}
                _ => return None,
            }
        }
        Some(if negative { -value } else { value })
    }

    pub fn totals(input: &[u8]) -> Result<(i64, i64, usize), Error> {
        let mut reader = Reader { input, pos: 0, line: 1 };
        let mut fields = Vec::new();
        let (mut items, mut amount, mut longest) = (0, 0, 0);
        while reader.record(&mut fields)? {
            let line = reader.line;
            if fields.len() < 5 {
                return Err(Error::MissingColumn { line });
            }
            let count = cents(fields[2]).ok_or(Error::BadNumber { line })?;
            items += count;
            amount += count * cents(fields[3]).ok_or(Error::BadNumber { line })?;
            longest = longest.max(fields[4].len());
        }
        Ok((items, amount, longest))
    }
}

fn main() {
    let seed = &mut 4;
    let words = String::from_utf8(prose(seed, 20_000)).unwrap().replace([',', '\n'], " ");
    let mut text = String::new();
    for id in 0..3000 {
        let name = &words[below(seed, 19_000)..][..4 + below(seed, 16)];
        let note = &words[below(seed, 19_000)..][..below(seed, 70)];
        let note = if below(seed, 4) == 0 { format!("\"{note}, \"\"ok\"\"\"") } else { note.into() };
        text += &format!("{id},{name},{},{}.{:02},{note}\n", below(seed, 50), below(seed, 900), below(seed, 100));
    }
    report("csv_totals", (), |_| csv::totals(text.as_bytes()).unwrap());
}
