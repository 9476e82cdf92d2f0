//@ expect: proven
//@ needs: core integers arrays

// Reed-Solomon parity bytes, as in a QR code.
#[stipula::contracts]
pub mod parity {
    pub const MAX_PARITY: usize = 30;

    pub fn tables(exp: &mut [u8; 512], log: &mut [u8; 256]) {
        let mut x = 1u16;
        for i in 0..255 {
            exp[i] = x as u8;
            exp[i + 255] = x as u8;
            log[usize::from(x as u8)] = i as u8;
            x <<= 1;
            if x & 0x100 != 0 {
                x ^= 0x11D;
            }
        }
    }

    fn times(exp: &[u8; 512], log: &[u8; 256], a: u8, b: u8) -> u8 {
        if a == 0 || b == 0 {
            0
        } else {
            exp[usize::from(log[usize::from(a)]) + usize::from(log[usize::from(b)])]
        }
    }

    #[requires(1 <= out.len() && out.len() <= MAX_PARITY)]
    pub fn encode(exp: &[u8; 512], log: &[u8; 256], data: &[u8], out: &mut [u8]) {
        let n = out.len();
        let mut generator = [0u8; MAX_PARITY + 1];
        generator[0] = 1;
        for i in 0..n {
            for j in (1..=i + 1).rev() {
                generator[j] ^= times(exp, log, generator[j - 1], exp[i]);
            }
        }
        out.fill(0);
        for i in 0..data.len() {
            let factor = data[i] ^ out[0];
            for j in 0..n {
                let next = if j + 1 < n { out[j + 1] } else { 0 };
                out[j] = next ^ times(exp, log, generator[j + 1], factor);
            }
        }
    }
}

fn main() {
    let (mut exp, mut log) = ([0; 512], [0; 256]);
    parity::tables(&mut exp, &mut log);
    let mut out = [0; 4];
    parity::encode(&exp, &log, &[0x12, 0x34, 0x56], &mut out);
    assert_eq!(out, [0x37, 0xE6, 0x78, 0xD9]);
}
