//! Contracts for a subset of Rust, proven during `cargo build` and compiled to readable C.
//!
//! ```
//! #[stipula::contracts]
//! pub mod ring {
//!     #[requires(cap > 0 && at < cap)]
//!     #[ensures(result < cap)]
//!     pub fn next(at: usize, cap: usize) -> usize {
//!         if at + 1 == cap { 0 } else { at + 1 }
//!     }
//! }
//!
//! fn main() {
//!     assert_eq!(ring::next(7, 8), 0);
//! }
//! ```
//!
//! `ring::next` is an ordinary safe function, whose body is the generated C. What is proven costs nothing. What is not
//! is checked when the program runs, and a failed check is a panic.
#![no_std]

#[doc(hidden)]
#[path = "boundary/mod.rs"]
pub mod __boundary;

pub mod hardware;

pub use stipula_macros::contracts;

#[doc(hidden)]
pub use stipula_macros::{expand as __expand, place as __place};

/// Makes a unit of the items in it, in which `@name(..)` may stand for `#[name(..)]`.
///
/// ```
/// stipula::block! {
///     @requires(parts != 0)
///     pub fn share(total: u32, parts: u32) -> u32 { total / parts }
/// }
///
/// fn main() {
///     assert_eq!(share(10, 3), 3);
/// }
/// ```
///
/// Options come first, as `#![contracts(strict)]`.
#[macro_export]
macro_rules! block {
    ($($items:tt)*) => {
        $crate::__unit! { block () { $($items)* } }
    };
}

// Defines `__unit!`, which hands the procedural macro what only a build script can know.
include!(concat!(env!("OUT_DIR"), "/stipula-unit.rs"));

#[cfg(doctest)]
mod manual;
