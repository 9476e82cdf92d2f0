//! The standard library, as far as a unit can use it, written from its documentation in the language of units.
//!
//! It is read by Stipula alone, and so may do what Rust may not:
//! - A function or a constant without a body is in the front end's table.
//! - In an `unsafe` block nothing is checked: the code around it makes sure. Its clauses, `claim!` too, are facts that
//!   the prover is given. Tests turn both into obligations.
//! - No borrow checker runs. It keeps the borrow rules all the same, as the prover leans on them, but a result may
//!   outlive the reborrow that it came of.
//! - `impl<T: Integer> T` is an inherent `impl` of each such type.
//! - An item that is `#[of_std]` is not in `core`, though its module is.
//! - A member of a trait whose name starts with `__` is its own.
//!
//! Each function is inlined, and an `if` on what a type is keeps only the branch that is taken. But:
//! - An `#[outlined]` one is a function of the C, which the prover knows by its contract alone. It ends, has no check
//!   that can fail, and runs the user's code only by way of a `#[callback]`, which is proven as the user's own are.
//!   Where `#[rust_is_faster]`, a call from Rust of what reaches it runs checked Rust, if it may.
//! - One that `#[allocates_in_rust]` breaks `no_alloc`, whatever its body does.
//! - A `#[rust_only]` one has no C, so only a scan may meet it. It may do anything, unless it `#[never_fails]`.
//!   A scan lists what such a one `#[assumes]`.
//!
//! A function whose body is one expression, with no `return`, `?` or `mut`, leaves no statement behind.

pub mod any;
pub mod array;
pub mod ascii;
mod bools;
pub mod borrow;
pub mod boxed;
pub mod cell;
pub mod char;
pub mod clone;
pub mod cmp;
pub mod collections;
pub mod convert;
pub mod default;
pub mod error;
mod floats;
pub mod fmt;
pub mod hash;
pub mod hint;
mod integers;
mod intrinsics;
pub mod io;
pub mod iter;
mod leeway;
pub mod marker;
pub mod mem;
pub mod net;
pub mod num;
pub mod ops;
pub mod option;
pub mod result;
pub mod slice;
pub mod str;
pub mod string;
pub mod time;
pub mod vec;

pub mod primitive {}

pub mod stipula {
    pub mod hardware;
}

pub mod sync {
    pub mod atomic;
}

pub mod prelude {
    pub mod v1 {}
    pub mod rust_2018 {}
    pub mod rust_2021 {}
    pub mod rust_2024 {}
}

pub mod ffi {
    pub type c_schar = i8;
    pub type c_uchar = u8;
    pub type c_short = i16;
    pub type c_ushort = u16;
    pub type c_int = i32;
    pub type c_uint = u32;
    pub type c_longlong = i64;
    pub type c_ulonglong = u64;
    pub type c_float = f32;
    pub type c_double = f64;
}

pub mod os {
    pub mod raw {
        pub use crate::ffi::*;
    }
}

pub mod f32;
pub mod f64;

pub mod u8 {
    pub const MIN: u8 = <u8>::MIN;
    pub const MAX: u8 = <u8>::MAX;
}

pub mod u16 {
    pub const MIN: u16 = <u16>::MIN;
    pub const MAX: u16 = <u16>::MAX;
}

pub mod u32 {
    pub const MIN: u32 = <u32>::MIN;
    pub const MAX: u32 = <u32>::MAX;
}

pub mod u64 {
    pub const MIN: u64 = <u64>::MIN;
    pub const MAX: u64 = <u64>::MAX;
}

pub mod u128 {
    pub const MIN: u128 = <u128>::MIN;
    pub const MAX: u128 = <u128>::MAX;
}

pub mod usize {
    pub const MIN: usize = <usize>::MIN;
    pub const MAX: usize = <usize>::MAX;
}

pub mod i8 {
    pub const MIN: i8 = <i8>::MIN;
    pub const MAX: i8 = <i8>::MAX;
}

pub mod i16 {
    pub const MIN: i16 = <i16>::MIN;
    pub const MAX: i16 = <i16>::MAX;
}

pub mod i32 {
    pub const MIN: i32 = <i32>::MIN;
    pub const MAX: i32 = <i32>::MAX;
}

pub mod i64 {
    pub const MIN: i64 = <i64>::MIN;
    pub const MAX: i64 = <i64>::MAX;
}

pub mod i128 {
    pub const MIN: i128 = <i128>::MIN;
    pub const MAX: i128 = <i128>::MAX;
}

pub mod isize {
    pub const MIN: isize = <isize>::MIN;
    pub const MAX: isize = <isize>::MAX;
}
