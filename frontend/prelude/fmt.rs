//! Formatting stays Rust. A scan reads the code around it, and takes each call for one that it cannot see into.

#[opaque_type]
pub struct Formatter<'a>;
#[opaque_type]
pub struct Arguments<'a>;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error;

pub type Result = crate::result::Result<(), Error>;

#[assumed]
pub trait Debug {
    #[rust_only]
    fn fmt(&self, f: &mut Formatter<'_>) -> Result;
}

#[assumed]
pub trait Display {
    #[rust_only]
    fn fmt(&self, f: &mut Formatter<'_>) -> Result;
}

#[rust_only]
pub(crate) fn formatted<R, Operands>(operands: Operands) -> R;
