//! LZ4 blocks and frames, with no heap. Every function is proven never to panic, whatever its input.
//!
//! Each file is one unit. `cargo stipula compile -p proven-lz4` makes one C library of them.
#![no_std]
#![forbid(unsafe_code)]

mod compress;
mod cursor;
mod decoder;
mod decompress;
mod encoder;
mod error;
mod header;
mod xxhash;

pub use compress::packer;
pub use cursor::bytes;
pub use decoder::decode;
pub use decompress::unpacker;
pub use encoder::encode;
pub use error::errors;
pub use header::descriptor;
pub use xxhash::xxh32;
