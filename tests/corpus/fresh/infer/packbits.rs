//@ expect: proven
//@ needs: core integers arrays

// PackBits run-length coding, as in TIFF.
#[stipula::contracts]
pub mod packbits {
    #[requires(at < src.len())]
    #[ensures(1 <= result && result <= 128 && at + result <= src.len())]
    fn run_length(src: &[u8], at: usize) -> usize {
        let mut run = 1;
        while run < 128 && at + run < src.len() && src[at + run] == src[at] {
            run += 1;
        }
        run
    }

    #[requires(dst.len() >= 2 * src.len())]
    pub fn pack(src: &[u8], dst: &mut [u8]) -> usize {
        let mut at = 0;
        let mut out = 0;
        while at < src.len() {
            let run = run_length(src, at);
            dst[out] = if run == 1 { 0 } else { (257 - run) as u8 };
            dst[out + 1] = src[at];
            out += 2;
            at += run;
        }
        out
    }

    // Returns the unpacked length, or -1.
    pub fn unpack(src: &[u8], dst: &mut [u8]) -> isize {
        let mut at = 0;
        let mut out = 0;
        while at < src.len() {
            let header = src[at] as i8;
            at += 1;
            if header >= 0 {
                let count = header as usize + 1;
                if count > src.len() - at || count > dst.len() - out {
                    return -1;
                }
                for _ in 0..count {
                    dst[out] = src[at];
                    out += 1;
                    at += 1;
                }
            } else if header != i8::MIN {
                let count = (-header) as usize + 1;
                if at == src.len() || out + count > dst.len() {
                    return -1;
                }
                for i in 0..count {
                    dst[out + i] = src[at];
                }
                out += count;
                at += 1;
            }
        }
        out as isize
    }
}

fn main() {
    let mut packed = [0; 10];
    assert_eq!(packbits::pack(b"aaaab", &mut packed), 4);
    let mut back = [0; 5];
    assert_eq!(packbits::unpack(&packed[..4], &mut back), 5);
    assert_eq!(&back, b"aaaab");
    assert_eq!(packbits::unpack(&[0x81, 1], &mut back), -1);
}
