//@ expect: proven
//@ needs: core integers arrays

// Reads and writes little-endian signals at any bit position of a CAN frame.
#[stipula::contracts]
pub mod can {
    #[requires(1 <= width && width <= 32 && start + width <= 8 * frame.len() && frame.len() <= 64)]
    pub fn get(frame: &[u8], start: usize, width: usize) -> u32 {
        let mut value = 0;
        for i in 0..width {
            let bit = start + i;
            value |= u32::from(frame[bit / 8] >> (bit % 8) & 1) << i;
        }
        value
    }

    #[requires(1 <= width && width <= 32 && start + width <= 8 * frame.len() && frame.len() <= 64)]
    pub fn get_signed(frame: &[u8], start: usize, width: usize) -> i32 {
        let spare = 32 - width;
        ((get(frame, start, width) << spare) as i32) >> spare
    }

    #[requires(width <= 32 && start + width <= 8 * frame.len() && frame.len() <= 64)]
    pub fn put(frame: &mut [u8], start: usize, width: usize, value: u32) {
        let mut done = 0;
        while done < width {
            let at = start + done;
            let offset = at % 8;
            let take = (8 - offset).min(width - done);
            let mask = (((1u16 << take) - 1) << offset) as u8;
            let bits = ((value >> done) << offset) as u8;
            frame[at / 8] = frame[at / 8] & !mask | bits & mask;
            done += take;
        }
    }
}

fn main() {
    let mut frame = [0; 8];
    can::put(&mut frame, 4, 12, 0xFFE);
    assert_eq!(frame[..2], [0xE0, 0xFF]);
    assert_eq!(can::get(&frame, 4, 12), 0xFFE);
    assert_eq!(can::get_signed(&frame, 4, 12), -2);
    can::put(&mut frame, 32, 32, u32::MAX);
    assert_eq!(can::get(&frame, 32, 32), u32::MAX);
}
