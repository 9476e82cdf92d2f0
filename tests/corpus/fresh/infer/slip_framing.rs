//@ expect: proven
//@ needs: core arrays

// SLIP (RFC 1055): frames packets on a serial line by escaping two special bytes.
#[stipula::contracts]
pub mod slip {
    const END: u8 = 0xC0;
    const ESC: u8 = 0xDB;

    #[requires(dst.len() >= 2 * src.len() + 2)]
    pub fn encode(src: &[u8], dst: &mut [u8]) -> usize {
        dst[0] = END;
        let mut out = 1;
        for i in 0..src.len() {
            let byte = src[i];
            if byte == END || byte == ESC {
                dst[out] = ESC;
                dst[out + 1] = if byte == END { 0xDC } else { 0xDD };
                out += 2;
            } else {
                dst[out] = byte;
                out += 1;
            }
        }
        dst[out] = END;
        out + 1
    }

    // Unescapes in place. Returns the new length, or -1 for a bad escape.
    pub fn decode(frame: &mut [u8]) -> isize {
        let mut read = 0;
        let mut write = 0;
        while read < frame.len() {
            let mut byte = frame[read];
            read += 1;
            if byte == END {
                continue;
            }
            if byte == ESC {
                if read == frame.len() || (frame[read] != 0xDC && frame[read] != 0xDD) {
                    return -1;
                }
                byte = if frame[read] == 0xDC { END } else { ESC };
                read += 1;
            }
            frame[write] = byte;
            write += 1;
        }
        write as isize
    }
}

fn main() {
    let mut wire = [0; 8];
    assert_eq!(slip::encode(&[1, 0xC0, 0xDB], &mut wire), 7);
    assert_eq!(slip::decode(&mut wire[..7]), 3);
    assert_eq!(wire[..3], [1, 0xC0, 0xDB]);
    assert_eq!(slip::decode(&mut [0xDB]), -1);
}
