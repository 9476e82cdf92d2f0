//! Packs audio samples as Rice codes of their second differences, and unpacks them.

mod harness;
use harness::{next, report};

#[stipula::contracts]
pub mod rice {
    #[derive(Debug, Clone, Copy)]
    pub struct Truncated;

    struct Writer {
        bytes: Vec<u8>,
        pending: u64,
        count: u32,
    }

    impl Writer {
        fn put(&mut self, value: u32, bits: u32) {
            self.pending = self.pending << bits | value as u64;
            self.count += bits;
            while self.count >= 8 {
                self.count -= 8;
                self.bytes.push((self.pending >> self.count) as u8);
            }
        }
    }

    struct Reader<'a> {
        bytes: &'a [u8],
        position: usize,
    }

    impl Reader<'_> {
        fn bit(&mut self) -> Result<u32, Truncated> {
            let byte = *self.bytes.get(self.position / 8).ok_or(Truncated)?;
            let bit = byte >> (7 - self.position % 8) & 1;
            self.position += 1;
            Ok(bit as u32)
        }

        fn bits(&mut self, count: u32) -> Result<u32, Truncated> {
            let mut value = 0;
            for _ in 0..count {
                value = value << 1 | self.bit()?;
            }
            Ok(value)
        }
    }

    fn zigzag(value: i32) -> u32 {
        (value << 1 ^ value >> 31) as u32
    }

    pub fn pack(samples: &[i16]) -> Vec<u8> {
        let mut writer = Writer { bytes: Vec::new(), pending: 0, count: 0 };
        let (mut last, mut before) = (0, 0);
        for block in samples.chunks(64) {
            let mut residues = [0u32; 64];
            let mut sum = 0;
            for (residue, &sample) in residues.iter_mut().zip(block) {
                *residue = zigzag(sample as i32 - (2 * last - before));
                (before, last) = (last, sample as i32);
                sum += *residue;
            }
            let k = (sum / block.len() as u32 + 1).ilog2();
            writer.put(k, 5);
            for &residue in &residues[..block.len()] {
                for _ in 0..residue >> k {
                    writer.put(1, 1);
                }
                writer.put(residue & ((1 << k) - 1), k + 1);
            }
        }
        writer.put(0, 7);
        writer.bytes
    }

    pub fn unpack(bytes: &[u8], samples: &mut [i16]) -> Result<(), Truncated> {
        let mut reader = Reader { bytes, position: 0 };
        let (mut last, mut before) = (0, 0);
        for block in samples.chunks_mut(64) {
            let k = reader.bits(5)?;
            for sample in block {
                let mut high = 0u32;
                while reader.bit()? == 1 {
                    high += 1;
                }
                let residue = high << k | reader.bits(k)?;
                *sample = (2 * last - before + ((residue >> 1) as i32 ^ -((residue & 1) as i32))) as i16;
                (before, last) = (last, *sample as i32);
            }
        }
        Ok(())
    }
}

fn main() {
    let seed = &mut 5;
    let samples: Vec<i16> =
        (0..60_000).map(|i| ((i as f64 / 40.0).sin() * 9000.0) as i16 + (next(seed) % 60) as i16).collect();
    report("rice_codec", vec![0; samples.len()], |out| {
        let bytes = rice::pack(&samples);
        rice::unpack(&bytes, out).unwrap();
        bytes.len()
    });
}
