//! Calls published crates, which `../units.py` builds as they are and as units.

mod harness;
use base64::{Engine, engine::general_purpose::STANDARD};
use harness::{prose, random, report};
use miniz_oxide::{deflate, inflate};
use std::hash::Hasher;

#[derive(Default, Hash)]
struct Characters(u64);

impl utf8parse::Receiver for Characters {
    fn codepoint(&mut self, found: char) {
        self.0 += found as u64;
    }

    fn invalid_sequence(&mut self) {
        self.0 ^= 1;
    }
}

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
    let stuffed = cobs::encode_vec(&noise);
    report("cobs_decode", vec![0; 100_000], |out| cobs::decode(&stuffed, out).is_ok());

    report("base64_encode", vec![0; 140_000], |out| STANDARD.encode_slice(&noise, out).unwrap());
    let encoded = STANDARD.encode(&noise[..99_000]);
    report("base64_decode", vec![0; 100_000], |out| STANDARD.decode_slice(&encoded, out).unwrap());
    report("base64_short", vec![0; 32], |out| {
        encoded.as_bytes().chunks(24).map(|piece| STANDARD.decode_slice(piece, out).unwrap()).sum::<usize>()
    });
    let packed = deflate::compress_to_vec(&text, 6);
    report("miniz_inflate", (), |_| inflate::decompress_to_vec(&packed).unwrap());

    let numbers = random(3, 20_000, |bits| bits as u64 >> (bits % 32));
    report("leb128", Vec::new(), |out| {
        out.clear();
        numbers.iter().for_each(|number| _ = leb128::write::unsigned(out, *number));
        let mut rest = &out[..];
        std::iter::from_fn(|| leb128::read::unsigned(&mut rest).ok()).sum::<u64>()
    });
    let mixed = String::from_utf8_lossy(&text).replace('e', "é").replace('q', "語");
    report("utf8parse", (), |_| {
        let (mut parser, mut found) = (utf8parse::Parser::new(), Characters::default());
        mixed.bytes().for_each(|byte| parser.advance(&mut found, byte));
        found
    });
    report("pid", (), |_| {
        let mut control = pid::Pid::<f32>::new(100.0f32, 50.0f32);
        control.p(0.5f32, 40.0f32).i(0.1f32, 20.0f32).d(0.2f32, 10.0f32);
        noise.iter().fold(0, |all, &level| all ^ control.next_control_output(level as f32).output.to_bits())
    });
}
