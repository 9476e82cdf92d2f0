//@ expect: proven
//@ needs: core integers arrays calls everyday

// Checks an NMEA 0183 sentence from a GPS receiver, and reads its fields.
#[stipula::contracts]
pub mod nmea {
    fn hex(digit: u8) -> Option<u8> {
        if digit.is_ascii_digit() {
            Some(digit - b'0')
        } else if (digit >= b'A') && (digit <= b'F') {
            Some(digit - b'A' + 10)
        } else {
            None
        }
    }

    /// The text between `$` and `*`, if the checksum is right.
    pub fn body(sentence: &[u8]) -> Option<&[u8]> {
        let [b'$', body @ .., b'*', high, low] = sentence else {
            return None;
        };
        let mut sum = 0;
        for byte in body {
            sum ^= *byte;
        }
        if sum == (hex(*high)? << 4) + hex(*low)? {
            Some(body)
        } else {
            None
        }
    }

    pub fn field(body: &[u8], wanted: usize) -> Option<&[u8]> {
        let mut index = 0;
        let mut start = 0;
        for (i, &byte) in body.iter().enumerate() {
            if byte == b',' {
                if index == wanted {
                    return Some(&body[start..i]);
                }
                index += 1;
                start = i + 1;
            }
        }
        if index == wanted {
            Some(&body[start..])
        } else {
            None
        }
    }

    /// Seconds since midnight, from `hhmmss`.
    pub fn time_of_day(field: &[u8]) -> Option<u32> {
        let mut seconds = 0;
        for pair in field.get(..6)?.chunks(2) {
            if !pair[0].is_ascii_digit() || !pair[1].is_ascii_digit() {
                return None;
            }
            seconds = seconds * 60 + u32::from((pair[0] - b'0') * 10 + (pair[1] - b'0'));
        }
        Some(seconds)
    }
}

fn main() {
    assert_eq!(nmea::body(b"$A,B*2F").unwrap(), b"A,B");
    assert_eq!(nmea::body(b"$A,B*2E"), None);
    let time = nmea::field(b"GPGGA,123519,4807", 1).unwrap();
    assert_eq!(nmea::time_of_day(time), Some(45_319));
    assert_eq!(nmea::field(b"a,b", 2), None);
}
