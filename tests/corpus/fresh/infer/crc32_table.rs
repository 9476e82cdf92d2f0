//@ expect: proven
//@ needs: core integers arrays

// CRC-32 with a table built at start-up, and the check of a firmware image that ends in one.
#[stipula::contracts]
pub mod crc {
    pub fn make_table(table: &mut [u32; 256]) {
        for n in 0..256u32 {
            let mut value = n;
            for _ in 0..8 {
                value = if value & 1 != 0 {
                    0xEDB8_8320 ^ (value >> 1)
                } else {
                    value >> 1
                };
            }
            table[n as usize] = value;
        }
    }

    #[requires(len <= data.len())]
    pub fn compute(table: &[u32; 256], data: &[u8], len: usize) -> u32 {
        let mut crc = u32::MAX;
        let mut at = 0;
        while len - at >= 4 {
            crc ^= u32::from_le_bytes([data[at], data[at + 1], data[at + 2], data[at + 3]]);
            for _ in 0..4 {
                crc = table[(crc & 0xFF) as usize] ^ (crc >> 8);
            }
            at += 4;
        }
        while at != len {
            crc = table[usize::from(crc as u8 ^ data[at])] ^ (crc >> 8);
            at += 1;
        }
        !crc
    }

    pub fn image_is_whole(table: &[u32; 256], image: &[u8]) -> bool {
        if image.len() < 4 {
            return false;
        }
        let body = image.len() - 4;
        let mut stored = 0u32;
        for i in (body..image.len()).rev() {
            stored = stored * 256 + u32::from(image[i]);
        }
        compute(table, image, body) == stored
    }
}

fn main() {
    let mut table = [0; 256];
    crc::make_table(&mut table);
    assert_eq!(crc::compute(&table, b"123456789", 9), 0xCBF4_3926);
    assert!(crc::image_is_whole(&table, b"123456789\x26\x39\xF4\xCB"));
    assert!(!crc::image_is_whole(&table, b"abc"));
}
