//@ expect: proven
//@ needs: core integers arrays

// The CRC that ends every Modbus RTU frame, sent low byte first.
#[stipula::contracts]
pub mod crc16 {
    const POLY: u16 = 0xA001;

    #[requires(len <= data.len())]
    pub fn compute(data: &[u8], len: usize) -> u16 {
        data.iter().take(len).fold(0xFFFF, |crc, &byte| {
            (0..8).fold(crc ^ u16::from(byte), |crc, _| if crc & 1 != 0 { (crc >> 1) ^ POLY } else { crc >> 1 })
        })
    }

    // Appends the CRC to the first `len` bytes and returns the new length.
    #[requires(len + 2 <= frame.len())]
    pub fn seal(frame: &mut [u8], len: usize) -> usize {
        let crc = compute(frame, len).to_le_bytes();
        frame[len] = crc[0];
        frame[len + 1] = crc[1];
        len + 2
    }

    // The shortest frame is an address, a function code and the CRC.
    pub fn is_intact(frame: &[u8]) -> bool {
        if frame.len() < 4 {
            return false;
        }
        let body = frame.len() - 2;
        compute(frame, body) == u16::from_le_bytes([frame[body], frame[body + 1]])
    }
}

fn main() {
    assert_eq!(crc16::compute(b"123456789", 9), 0x4B37);
    assert_eq!(crc16::compute(b"", 0), 0xFFFF);
    let mut frame = [0x01, 0x03, 0x00, 0x00, 0x00, 0x0A, 0, 0];
    assert_eq!(crc16::seal(&mut frame, 6), 8);
    assert_eq!([frame[6], frame[7]], [0xC5, 0xCD]);
    assert!(crc16::is_intact(&frame));
    frame[3] ^= 0x10;
    assert!(!crc16::is_intact(&frame));
    assert!(!crc16::is_intact(&[0xFF, 0xFF]));
    assert!(!crc16::is_intact(&[]));
}
