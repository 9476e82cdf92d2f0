//! From a unit's tokens to the IR, and to the Rust by which rustc confirms our reading.
//!
//! `names` resolves paths, `types` reads signatures, `infer` checks each body once against its bounds, with `solve` for
//! traits. `instances` then makes a function of the IR for each use of one, which `lower` fills in.

mod find;
pub mod infer;
mod input;
pub mod instances;
mod library;
pub mod log;
pub mod lower;
pub mod names;
mod options;
mod reading;
pub mod solve;
pub mod tree;
pub mod types;
pub mod unread;
mod world;

pub use find::{item_len, units_among, units_in};
pub use input::*;
pub use options::Run;
pub use reading::{Outline, Output, Reading, library_mistakes, outline, read};
pub use world::World;
