//@ expect: proven
//@ needs: core integers arrays

// Formats memory for a debug console, sixteen bytes to a line.
#[stipula::contracts]
pub mod dump {
    const DIGITS: [u8; 16] = *b"0123456789abcdef";
    pub const LINE: usize = 8 + 1 + 16 * 3 + 2 + 16 + 1;

    #[requires(digits <= 8 && at + digits <= out.len())]
    fn put_hex(out: &mut [u8], at: usize, value: u32, digits: usize) {
        for i in 0..digits {
            out[at + i] = DIGITS[(value >> (4 * (digits - 1 - i))) as usize & 15];
        }
    }

    // Returns the length of the text.
    #[requires(out.len() >= data.len().div_ceil(16) * LINE)]
    pub fn write(data: &[u8], base: u32, out: &mut [u8]) -> usize {
        let mut at = 0;
        for start in (0..data.len()).step_by(16) {
            for i in 0..LINE {
                out[at + i] = b' ';
            }
            put_hex(out, at, base.wrapping_add(start as u32), 8);
            out[at + 8] = b':';
            for i in 0..(data.len() - start).min(16) {
                let byte = data[start + i];
                put_hex(out, at + 10 + 3 * i, u32::from(byte), 2);
                out[at + 59 + i] = if byte >= 32 && byte < 127 { byte } else { b'.' };
            }
            out[at + LINE - 1] = b'\n';
            at += LINE;
        }
        at
    }
}

fn main() {
    let mut text = [0; 2 * dump::LINE];
    assert_eq!(
        dump::write(b"Hello, world.\r\n\0!", 0x2000_0000, &mut text),
        152
    );
    assert_eq!(&text[..15], b"20000000: 48 65");
    assert_eq!(&text[59..75], b"Hello, world....");
    assert_eq!(dump::write(b"", 0, &mut []), 0);
}
