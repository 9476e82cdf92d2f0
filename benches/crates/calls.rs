//! Calls published crates, which `../units.py` builds as they are and as units.

mod harness;
use harness::{prose, random, report};
use std::hash::Hasher;

fn main() {
    let (text, noise) = (prose(&mut 1, 100_000), random(2, 100_000, |bits| bits as u8));
    report("adler2", (), |_| adler2::adler32_slice(&text));
    report("adler2_short", (), |_| text.chunks(40).fold(0, |all, piece| all ^ adler2::adler32_slice(piece)));
    report("crc16", (), |_| crc16::State::<crc16::XMODEM>::calculate(&text));
    report("crc16_short", (), |_| text.chunks(12).fold(0, |all, piece| all ^ crc16::State::<crc16::MODBUS>::calculate(piece)));
    let fnv = |piece: &[u8]| {
        let mut hasher = fnv::FnvHasher::default();
        hasher.write(piece);
        hasher.finish()
    };
    report("fnv", (), |_| fnv(&text));
    report("fnv_short", (), |_| text.chunks(8).fold(0, |all, piece| all ^ fnv(piece)));
    report("cobs", vec![0; 101_000], |out| cobs::encode(&noise, out));
    report("cobs_short", vec![0; 64], |out| noise.chunks(24).map(|piece| cobs::encode(piece, out)).sum::<usize>());
    report("hex_encode", vec![0; 200_000], |out| hex::encode_to_slice(&noise, out).is_ok());
    let digits = hex::encode(&noise[..20_000]);
    report("hex_decode", (), |_| hex::decode(&digits).unwrap());
}
