//@ expect: proven
//@ needs: core arrays

// Base64 with padding, as in RFC 4648.
#[stipula::contracts]
pub mod base64 {
    const ALPHABET: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

    fn symbol(bits: u32) -> u8 {
        ALPHABET[(bits & 0x3F) as usize]
    }

    #[requires(dst.len() >= 4 * ((src.len() + 2) / 3))]
    pub fn encode(src: &[u8], dst: &mut [u8]) -> usize {
        for (group, out) in src.chunks(3).zip(dst.chunks_exact_mut(4)) {
            let bits = group.iter().zip([16, 8, 0]).fold(0, |bits, (&byte, shift)| bits | (byte as u32) << shift);
            for (k, letter) in out.iter_mut().enumerate() {
                *letter = if k <= group.len() { symbol(bits >> (18 - 6 * k)) } else { b'=' };
            }
        }
        src.len().div_ceil(3) * 4
    }
}

fn check(plain: &[u8], want: &[u8]) {
    let mut text = vec![0; want.len()];
    assert_eq!(base64::encode(plain, &mut text), want.len());
    assert_eq!(text, want);
}

fn main() {
    check(b"", b"");
    check(b"f", b"Zg==");
    check(b"fo", b"Zm8=");
    check(b"foo", b"Zm9v");
    check(b"foob", b"Zm9vYg==");
    check(b"fooba", b"Zm9vYmE=");
    check(b"foobar", b"Zm9vYmFy");
    check(&[0xFF, 0xFF, 0xFF, 0x00], b"////AA==");
}
