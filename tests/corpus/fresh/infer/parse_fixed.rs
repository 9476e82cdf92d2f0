//@ expect: proven
//@ needs: core integers arrays calls everyday

// Reads numbers and addresses from a configuration line.
#[stipula::contracts]
pub mod config {
    /// Reads text such as `-12.5` as thousandths.
    pub fn millis(text: &[u8]) -> Option<i32> {
        let (negative, digits) = match text {
            [b'-', rest @ ..] => (true, rest),
            _ => (false, text),
        };
        let mut whole = 0i32;
        let mut at = 0;
        while at < digits.len() && digits[at].is_ascii_digit() {
            whole = whole * 10 + i32::from(digits[at] - b'0');
            if whole > 2_000_000 {
                return None;
            }
            at += 1;
        }
        let mut value = whole * 1000;
        if at < digits.len() {
            if digits[at] != b'.' {
                return None;
            }
            let mut scale = 100;
            for &digit in digits[at + 1..].iter().take(3) {
                if !digit.is_ascii_digit() {
                    return None;
                }
                value += scale * i32::from(digit - b'0');
                scale /= 10;
            }
        }
        Some(if negative { -value } else { value })
    }

    pub fn ipv4(text: &str) -> Option<[u8; 4]> {
        let mut address = [0; 4];
        let mut part = 0;
        let mut digits = 0;
        for &c in text.as_bytes() {
            match c {
                b'.' if digits > 0 && part < 3 => {
                    part += 1;
                    digits = 0;
                }
                b'0'..=b'9' if digits < 3 => {
                    address[part] =
                        u8::try_from(u16::from(address[part]) * 10 + u16::from(c - b'0')).ok()?;
                    digits += 1;
                }
                _ => return None,
            }
        }
        if part == 3 && digits > 0 {
            Some(address)
        } else {
            None
        }
    }
}

fn main() {
    assert_eq!(config::millis(b"-12.5"), Some(-12_500));
    assert_eq!(config::millis(b"99999999999"), None);
    assert_eq!(config::ipv4("192.168.0.255"), Some([192, 168, 0, 255]));
    assert_eq!(config::ipv4("1.2.3.256"), None);
}
