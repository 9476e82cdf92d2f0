//@ expect: proven
//@ needs: core integers arrays

// Base32 (RFC 4648), as used for the secrets of one-time passwords.
#[stipula::contracts]
pub mod base32 {
    const ALPHABET: &[u8; 32] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";

    #[requires(dst.len() >= (8 * src.len() + 4) / 5)]
    pub fn encode(src: &[u8], dst: &mut [u8]) -> usize {
        let mut buffer = 0u32;
        let mut bits = 0u32;
        let mut out = 0;
        for i in 0..src.len() {
            buffer = buffer << 8 | u32::from(src[i]);
            bits += 8;
            while bits >= 5 {
                bits -= 5;
                dst[out] = ALPHABET[(buffer >> bits & 31) as usize];
                out += 1;
            }
        }
        if bits > 0 {
            dst[out] = ALPHABET[(buffer << (5 - bits) & 31) as usize];
            out += 1;
        }
        out
    }

    // Returns the decoded length, or -1 for a bad character or too little room.
    pub fn decode(src: &[u8], dst: &mut [u8]) -> isize {
        let mut buffer = 0u32;
        let mut bits = 0u32;
        let mut out = 0;
        for i in 0..src.len() {
            let c = src[i];
            let value = if c >= b'A' && c <= b'Z' {
                c - b'A'
            } else if c >= b'2' && c <= b'7' {
                c - b'2' + 26
            } else {
                return -1;
            };
            buffer = buffer << 5 | u32::from(value);
            bits += 5;
            if bits >= 8 {
                if out == dst.len() {
                    return -1;
                }
                bits -= 8;
                dst[out] = (buffer >> bits) as u8;
                out += 1;
            }
        }
        out as isize
    }
}

fn main() {
    let mut text = [0; 10];
    assert_eq!(base32::encode(b"foobar", &mut text), 10);
    assert_eq!(&text, b"MZXW6YTBOI");
    let mut back = [0; 6];
    assert_eq!(base32::decode(&text, &mut back), 6);
    assert_eq!(&back, b"foobar");
    assert_eq!(base32::decode(b"a", &mut back), -1);
}
