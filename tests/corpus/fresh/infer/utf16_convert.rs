//@ expect: proven
//@ needs: core integers arrays

// Converts the UTF-16 names of a FAT directory to UTF-8.
#[stipula::contracts]
pub mod names {
    #[requires(at + 4 <= out.len() || (code < 0x10000 && at + 3 <= out.len()))]
    #[ensures(1 <= result && result <= 4 && (code < 0x10000 ==> result <= 3))]
    fn put(out: &mut [u8], at: usize, code: u32) -> usize {
        if code < 0x80 {
            out[at] = code as u8;
            return 1;
        }
        let len = if code < 0x800 {
            2
        } else if code < 0x10000 {
            3
        } else {
            4
        };
        let mut rest = code;
        for i in (1..len).rev() {
            out[at + i] = 0x80 | (rest & 0x3F) as u8;
            rest >>= 6;
        }
        out[at] = (0xFF00u32 >> len) as u8 | rest as u8;
        len
    }

    #[requires(out.len() >= 3 * units.len())]
    pub fn to_utf8(units: &[u16], out: &mut [u8]) -> usize {
        let mut i = 0;
        let mut len = 0;
        while i < units.len() && units[i] != 0 {
            let mut code = u32::from(units[i]);
            i += 1;
            if code >= 0xD800 && code < 0xE000 {
                if code < 0xDC00 && i < units.len() && units[i] >= 0xDC00 && units[i] < 0xE000 {
                    code = 0x10000 + ((code - 0xD800) << 10) + (u32::from(units[i]) - 0xDC00);
                    i += 1;
                } else {
                    code = 0xFFFD;
                }
            }
            len += put(out, len, code);
        }
        len
    }
}

fn main() {
    let mut out = [0; 18];
    let len = names::to_utf8(&[0x61, 0xE9, 0x20AC, 0xD83D, 0xDE00, 0xD800], &mut out);
    assert_eq!(&out[..len], "aé€😀\u{FFFD}".as_bytes());
}
