//! Reads FASTQ records, trims their ends by quality, and counts the words of six bases.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod reads {
    const WORD: usize = 6;

    #[derive(Debug, Clone, Copy, PartialEq)]
    pub enum Error {
        BadHeader(usize),
        Truncated,
        Mismatch,
    }

    #[derive(Debug, Default, Hash)]
    pub struct Totals {
        pub reads: u32,
        pub bases: usize,
        pub strong: usize,
        pub quality: u64,
    }

    fn line<'a>(rest: &mut &'a [u8]) -> Result<&'a [u8], Error> {
        let end = rest.iter().position(|&byte| byte == b'\n').ok_or(Error::Truncated)?;
        let line = &rest[..end];
        *rest = &rest[end + 1..];
        Ok(line)
    }

    fn count_words(bases: &[u8], counts: &mut [u32]) {
        let (mut word, mut valid) = (0, 0);
        for &base in bases {
            let code = match base {
                b'A' => 0,
                b'C' => 1,
                b'G' => 2,
                b'T' => 3,
                _ => {
                    valid = 0;
                    continue;
                }
            };
            word = (word << 2 | code) % (1 << (2 * WORD));
            valid += 1;
            if valid >= WORD {
                counts[word] += 1;
            }
        }
    }

    #[requires(counts.len() == 4096)]
    pub fn tally(text: &[u8], counts: &mut [u32]) -> Result<Totals, Error> {
        let (mut rest, mut totals) = (text, Totals::default());
        counts.fill(0);
        while !rest.is_empty() {
            if !line(&mut rest)?.starts_with(b"@") {
                return Err(Error::BadHeader(text.len() - rest.len()));
            }
            let bases = line(&mut rest)?;
            line(&mut rest)?;
            let scores = line(&mut rest)?;
            if scores.len() != bases.len() {
                return Err(Error::Mismatch);
            }
            let mut kept = scores.len();
            while kept > 0 && scores[kept - 1] < b'5' {
                kept -= 1;
            }
            totals.reads += 1;
            totals.bases += kept;
            totals.strong += bases[..kept].iter().filter(|&&base| base == b'G' || base == b'C').count();
            totals.quality += scores[..kept].iter().map(|&score| score.saturating_sub(b'!') as u64).sum::<u64>();
            count_words(&bases[..kept], counts);
        }
        Ok(totals)
    }
}

fn main() {
    let (seed, mut text) = (&mut 10, Vec::new());
    for read in 0..500 {
        let len = 100 + below(seed, 50);
        text.extend(format!("@run7:lane2:{read}:{}\n", below(seed, 30_000)).bytes());
        text.extend((0..len).map(|_| if below(seed, 200) == 0 { b'N' } else { b"ACGT"[below(seed, 4)] }));
        text.extend(b"\n+\n");
        text.extend((0..len).map(|at| b'I' - below(seed, 2 + at / 4) as u8));
        text.push(b'\n');
    }
    report("gene_reads", vec![0; 4096], |counts| reads::tally(&text, counts).unwrap());
}
