//@ expect: proven
//@ needs: core integers arrays

// Fletcher's checksums, which put off the reduction for as long as the sums are sure to fit.
#[stipula::contracts]
pub mod fletcher {
    pub fn sum16(data: &[u8]) -> u16 {
        let mut low = 0u16;
        let mut high = 0u16;
        for i in 0..data.len() {
            low = (low + u16::from(data[i])) % 255;
            high = (high + low) % 255;
        }
        high << 8 | low
    }

    pub fn sum32(words: &[u16]) -> u32 {
        let mut low = 0u32;
        let mut high = 0u32;
        let mut at = 0;
        let mut left = words.len();
        while left > 0 {
            let mut block = left.min(128);
            left -= block;
            while block > 0 {
                low += u32::from(words[at]);
                high += low;
                at += 1;
                block -= 1;
            }
            low %= 65535;
            high %= 65535;
        }
        high << 16 | low
    }

    // The two bytes to append, so that the whole sums to zero.
    pub fn check_bytes(data: &[u8]) -> [u8; 2] {
        let sum = sum16(data);
        let first = 255 - ((sum & 0xFF) + (sum >> 8)) % 255;
        let second = 255 - ((sum & 0xFF) + first) % 255;
        [first as u8, second as u8]
    }
}

fn main() {
    assert_eq!(fletcher::sum16(b"abcde"), 0xC8F0);
    assert_eq!(fletcher::sum32(&[0x6261, 0x6463, 0x6665]), 0x5650_2D2A);
    assert_eq!(fletcher::sum32(&[0xFFFF; 1000]), 0);
    assert_eq!(fletcher::check_bytes(&[1, 2]), [0xF8, 0x04]);
}
