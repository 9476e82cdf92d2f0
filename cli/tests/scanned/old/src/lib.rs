//! Rust 2015, with a dependency, a build script's `cfg` and file, and macros that write functions.

#[macro_use(scaled)]
extern crate helper;

mod shapes;

pub use shapes::*;

include!(concat!(env!("OUT_DIR"), "/made.rs"));

#[cfg(built)]
pub fn safe_with_a_built_constant(at: u8) -> u8 {
    [0; SIZE][at as usize]
}

pub fn safe_through_a_dependency(value: u8) -> Result<u8, ()> {
    let async = try!(helper::checked(value));
    Ok(helper::decrement(async))
}

pub fn panics_in_a_dependency(value: u8) -> u8 {
    helper::decrement(value)
}

scaled!(safe_scaled, 1);
scaled!(panics_scaled, 2);
