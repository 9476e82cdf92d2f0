//! Loops for each pass of `tune`, each beside near twins that the pass must leave alone or treat differently.

#[stipula::contracts]
pub mod m {
    const fn table(poly: u16, bent: usize) -> [u16; 256] {
        let mut table = [0; 256];
        let mut i = 0;
        while i < 256 {
            let (mut crc, mut bit) = (i as u16, 0);
            while bit < 8 {
                crc = crc >> 1 ^ (crc & 1) * poly;
                bit += 1;
            }
            table[i] = crc ^ (i == bent) as u16;
            i += 1;
        }
        table
    }
    const LINEAR: [u16; 256] = table(0xA001, 256);
    const BENT: [u16; 256] = table(0xA001, 77);

    pub fn crc_right(data: &[u8]) -> u32 {
        let mut crc = !0u32;
        for byte in data {
            crc ^= u32::from(*byte);
            for _ in 0..8 {
                crc = crc >> 1 ^ 0xEDB8_8320 & (crc & 1).wrapping_neg();
            }
        }
        crc
    }

    pub fn crc_left(data: &[u8], from: usize) -> u64 {
        let mut crc = 5u64;
        for i in from..data.len() {
            crc ^= u64::from(!data[i]) << 56;
            for _ in (1..=8).rev() {
                if crc >> 63 == 0 { crc <<= 1 } else { crc = crc << 1 ^ 0x42F0_E1EB_A9EA_3693 }
            }
        }
        crc
    }

    fn crc_step(mut crc: u8, mut byte: u8) -> u8 {
        for _ in 0..8 {
            let mix = (crc ^ byte) & 1;
            crc >>= 1;
            if mix != 0 {
                crc ^= 0x8C;
            }
            byte >>= 1;
        }
        crc
    }

    pub fn crc_by_helper(data: &[u8], crc: &mut u8) {
        for &byte in data {
            *crc = crc_step(*crc, byte);
        }
    }

    pub fn crc_by_table(data: &[u8]) -> u16 {
        let mut crc = 0xFFFF;
        for &byte in data {
            crc = LINEAR[usize::from(crc as u8 ^ byte)] ^ crc >> 8;
        }
        crc
    }

    pub fn bent_table(data: &[u8]) -> u16 {
        let mut crc = 0xFFFF;
        for &byte in data {
            crc = BENT[usize::from(crc as u8 ^ byte)] ^ crc >> 8;
        }
        crc
    }

    pub fn not_linear(data: &[u8]) -> u32 {
        let mut hash = 1u32;
        for &byte in data {
            hash ^= (hash << 5 | u32::from(byte) << 3) ^ hash >> 2;
        }
        hash
    }

    pub fn sums_reduced(data: &[u8], mut low: u32, mut high: u32) -> u32 {
        for &byte in data {
            low = (low + u32::from(byte)) % 65521;
            high = (high + low) % 65521;
        }
        high << 16 ^ low
    }

    pub fn sums_wrapping(data: &[u8]) -> u16 {
        let (mut low, mut high) = (0u16, 9u16);
        for i in 1..data.len() {
            let word = u16::from_le_bytes([data[i - 1], data[i]]);
            low = low.wrapping_add(word);
            high = high.wrapping_add(low);
        }
        high ^ low << 3
    }

    pub fn two_moduli(data: &[u8]) -> u32 {
        let (mut low, mut high) = (0, 0);
        for &byte in data {
            low = (low + u32::from(byte)) % 251;
            high = (high + low) % 241;
        }
        high << 8 | low
    }

    pub fn wraps_before_reducing(data: &[u8]) -> u8 {
        let (mut low, mut high) = (0u8, 0u8);
        for &byte in data {
            low = low.wrapping_add(byte) % 251;
            high = high.wrapping_add(low) % 251;
        }
        high ^ low
    }

    pub fn chain(data: &[u8]) -> u32 {
        let (mut least, mut all) = (200u8, 0u32);
        for i in 1..data.len() {
            least = (data[i] | 128).min(data[i - 1].min(least.min(250)) + 3);
            all = all.wrapping_mul(3).wrapping_add(least.into());
        }
        all
    }

    pub fn selects(data: &[u8], out: &mut [u8]) -> i32 {
        let (mut a, mut b, mut count) = (1i32, i32::MAX - 1, 0usize);
        for i in 1..data.len() {
            let marked = data[i] & 4 != 0;
            if data[i] < data[i - 1] && a < 100 {
                out[count] = data[i];
                let before = a;
                a = b / 2;
                b = before;
                count += 1;
            } else {
                out[count] = data[i - 1];
                if marked && b < i32::MAX {
                    b += 1;
                }
                a >>= 1;
            }
        }
        a ^ b
    }

    pub fn guarded_loads(data: &[u8]) -> usize {
        let mut sum = 0;
        for i in 0..data.len() {
            let at = usize::from(data[i]);
            if at < data.len() && data[at] > 100 {
                sum += 1;
            }
            sum += if at < data.len() { usize::from(data[at]) } else { 1000 / (at - data.len() + 1) };
        }
        sum
    }

    pub fn aliased(data: &[u8]) -> u32 {
        let (mut x, mut y) = (0u32, 0u32);
        for &byte in data {
            let p = &mut x;
            if byte > 100 {
                *p = y.wrapping_add(1);
                y = x.wrapping_mul(3);
            } else {
                *p = 7;
            }
        }
        x ^ y
    }

    fn clip(value: i32) -> u8 {
        if value < 0 { 0 } else if value > 255 { 255 } else { value as u8 }
    }

    pub fn pixels(data: &[u8], out: &mut [u8]) {
        for i in 0..data.len() {
            let level = i32::from(data[i]);
            out[4 * i] = clip(3 * level - 200);
            out[4 * i + 1] = if level > 9 { 9 } else if level < 20 { 20 } else { level as u8 };
            out[4 * i + 2] = ((level * 255 + 127) / 251) as u8;
            out[4 * i + 3] = ((level - 200) * 100 / 7) as u8;
        }
    }

    pub fn stores_read_back(data: &[u8], out: &mut [u8]) {
        for i in 0..data.len() {
            out[4 * i] = data[i];
            out[4 * i + 1] = !out[4 * i];
            out[4 * i + 2] = out[4 * i + 1] >> 1;
            out[4 * i + 3] = 1;
        }
    }

    pub fn translate(data: &[u8], out: &mut [u8]) {
        for i in 0..data.len() {
            out[i] = LINEAR[usize::from(data[i])] as u8;
        }
    }

    pub fn words(data: &[u8]) -> u64 {
        let mut all = 0u64;
        for at in 0..data.len().saturating_sub(8) {
            let [a, b, c] = [at, at + 1, at + 2];
            let little = u64::from_le_bytes(data[at..at + 8].try_into().unwrap());
            let big = i32::from_be_bytes([data[at + 1], data[at + 2], data[at + 3], data[at + 4]]);
            let apart = u16::from_le_bytes([data[at], data[at + 2]]) ^ u16::from_be_bytes([data[a], data[b + 1]]);
            let shuffled = u32::from_le_bytes([data[at], data[at + 2], data[at + 1], data[c + 1]]);
            all = (all.rotate_left(5) ^ little ^ big as u64).wrapping_add(u64::from(apart) + u64::from(shuffled));
        }
        all
    }

    /// A `Vec`'s length has no address of its own, so a branch that sets it cannot become a store through a select.
    pub fn resized(data: &[u8]) -> u64 {
        let (mut items, mut total) = (vec![1u8; 3], 0u64);
        for &byte in data {
            let sum = items.iter().fold(byte, |sum, item| sum.wrapping_add(*item));
            items.resize(usize::from(sum % 4), byte);
            total = total.wrapping_mul(5).wrapping_add(items.len() as u64);
        }
        total
    }

    fn mix(hash: &mut u64, value: u64) {
        *hash = (*hash ^ value).wrapping_mul(0x0100_0000_01B3).rotate_left(23);
    }

    /// gcc 12 would fill this table wrongly, if it had AVX-512's instruction for the counts.
    pub fn bit_counts(data: &[u8]) -> u32 {
        let mut counts = [0u32; 8];
        for at in 0..8usize {
            counts[at] = (at & 7).count_ones();
        }
        data.iter().fold(0, |sum: u32, byte| sum.wrapping_add(counts[usize::from(byte & 7)]))
    }

    fn mix_all(hash: &mut u64, bytes: &[u8]) {
        for &byte in bytes {
            mix(hash, byte.into());
        }
    }

    /// A hash of what every loop makes of `len` bytes.
    pub fn run(len: usize) -> u64 {
        let (mut data, mut out, mut hash) = ([0; 300], [0; 1200], len as u64);
        for byte in data.iter_mut().take(len) {
            mix(&mut hash, 1);
            *byte = if hash & 0x300 == 0 { 77 } else { hash as u8 };
        }
        let (data, out) = (&data[..len], &mut out[..4 * len]);
        let mut crc = 3;
        crc_by_helper(data, &mut crc);
        let results = [
            crc_right(data).into(),
            crc_left(data, 2),
            crc.into(),
            crc_by_table(data).into(),
            bent_table(data).into(),
            not_linear(data).into(),
            sums_reduced(data, 4_000_000_000, 3_000_000_000).into(),
            sums_wrapping(data).into(),
            two_moduli(data).into(),
            wraps_before_reducing(data).into(),
            chain(data).into(),
            selects(data, out) as u64,
            guarded_loads(data) as u64,
            aliased(data).into(),
            words(data),
            resized(data),
            bit_counts(data).into(),
        ];
        for result in results {
            mix(&mut hash, result);
        }
        mix_all(&mut hash, out);
        pixels(data, out);
        mix_all(&mut hash, out);
        stores_read_back(data, out);
        translate(data, out);
        mix_all(&mut hash, out);
        hash
    }
}
