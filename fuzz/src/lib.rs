//! Differential testing: random programs go through Stipula and a C compiler, and through rustc, and must agree.
//!
//! A batch of programs shares one signature and one set of arguments, and costs one run of each compiler. All that
//! is in it follows from its seed. Such programs are rich in arithmetic and contracts, and their C is called directly;
//! those of [`crates`] are rich in items and ownership, and are built and called as a user's are.

pub mod batch;
pub mod config;
pub mod crates;
pub mod generate;
pub mod inputs;
pub mod oracle;
pub mod outcome;
pub mod program;
pub mod random;
pub mod shrink;
pub mod signatures;
pub mod subject;
mod tools;
pub mod types;
