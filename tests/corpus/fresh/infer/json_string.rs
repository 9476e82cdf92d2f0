//@ expect: proven
//@ needs: core integers arrays calls everyday

// Unescapes a JSON string in place. Escapes above U+FFFF are not supported.
#[stipula::contracts]
pub mod json {
    fn hex4(digits: &[u8]) -> Option<u16> {
        let mut value = 0;
        for &digit in digits.get(..4)? {
            let nibble = match digit {
                b'0'..=b'9' => digit - b'0',
                b'a'..=b'f' | b'A'..=b'F' => (digit | 0x20) - b'a' + 10,
                _ => return None,
            };
            value = value << 4 | u16::from(nibble);
        }
        Some(value)
    }

    /// `text` starts after the opening quote.
    pub fn unescape(text: &mut [u8]) -> Option<&[u8]> {
        let mut read = 0;
        let mut write = 0;
        loop {
            let byte = *text.get(read)?;
            read += 1;
            if byte == b'"' {
                return Some(&text[..write]);
            }
            if byte != b'\\' {
                text[write] = byte;
                write += 1;
                continue;
            }
            let escape = *text.get(read)?;
            read += 1;
            let code = match escape {
                b'n' => 10,
                b't' => 9,
                b'"' | b'\\' | b'/' => u16::from(escape),
                b'u' => {
                    let code = hex4(&text[read..])?;
                    read += 4;
                    code
                }
                _ => return None,
            };
            if code < 0x80 {
                text[write] = code as u8;
                write += 1;
            } else if code < 0x800 {
                text[write] = 0xC0 | (code >> 6) as u8;
                text[write + 1] = 0x80 | (code & 0x3F) as u8;
                write += 2;
            } else {
                text[write] = 0xE0 | (code >> 12) as u8;
                text[write + 1] = 0x80 | (code >> 6 & 0x3F) as u8;
                text[write + 2] = 0x80 | (code & 0x3F) as u8;
                write += 3;
            }
        }
    }
}

fn main() {
    let mut text = *br#"a\n\u00e9\u20AC" rest"#;
    assert_eq!(json::unescape(&mut text).unwrap(), "a\né€".as_bytes());
    assert_eq!(json::unescape(&mut [b'\\', b'u', b'1']), None);
}
