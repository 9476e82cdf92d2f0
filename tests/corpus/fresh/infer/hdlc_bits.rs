//@ expect: proven
//@ needs: core integers arrays

// HDLC bit stuffing: a zero follows every five ones, so that data never looks like a flag.
#[stipula::contracts]
pub mod hdlc {
    // Writes one bit to a byte of `line`, and returns the number of bits.
    #[requires(line.len() >= 16 * data.len())]
    pub fn stuff(data: &[u8], line: &mut [u8]) -> usize {
        let mut out = 0;
        let mut ones = 0u8;
        for i in 0..data.len() {
            for bit in 0..8 {
                let value = data[i] >> bit & 1;
                line[out] = value;
                out += 1;
                ones = if value == 1 { ones + 1 } else { 0 };
                if ones == 5 {
                    line[out] = 0;
                    out += 1;
                    ones = 0;
                }
            }
        }
        out
    }

    // Returns the number of whole bytes.
    #[requires(data.len() >= line.len() / 8)]
    pub fn unstuff(line: &[u8], data: &mut [u8]) -> usize {
        let mut out = 0;
        let mut ones = 0u8;
        let mut byte = 0u8;
        let mut filled = 0;
        for i in 0..line.len() {
            if ones == 5 {
                ones = 0;
                continue;
            }
            let value = line[i] & 1;
            ones = (ones + 1) * value;
            byte |= value << filled;
            filled += 1;
            if filled == 8 {
                data[out] = byte;
                out += 1;
                byte = 0;
                filled = 0;
            }
        }
        out
    }
}

fn main() {
    let mut line = [0; 32];
    assert_eq!(hdlc::stuff(&[0xFF, 0x7E], &mut line), 18);
    let mut back = [0; 2];
    assert_eq!(hdlc::unstuff(&line[..18], &mut back), 2);
    assert_eq!(back, [0xFF, 0x7E]);
}
