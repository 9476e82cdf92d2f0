//! Formatting stays Rust. A scan reads the code around it, and takes each call to run no more than the writer and the
//! `fmt`s of its arguments.

#[opaque_type]
pub struct Formatter<'a>;
#[opaque_type]
#[derive(Clone, Copy)]
pub struct Arguments<'a>;
#[opaque_type]
pub struct DebugStruct<'a, 'b>;
#[opaque_type]
pub struct DebugTuple<'a, 'b>;
#[opaque_type]
pub struct DebugList<'a, 'b>;
#[opaque_type]
pub struct DebugSet<'a, 'b>;
#[opaque_type]
pub struct DebugMap<'a, 'b>;

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Error;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Alignment {
    Left,
    Right,
    Center,
}

pub type Result = crate::result::Result<(), Error>;

macro_rules! traits {
    ($($name:ident)*) => {$(
        #[assumed]
        pub trait $name {
            #[rust_only]
            fn fmt(&self, f: &mut Formatter<'_>) -> Result;
        }
    )*};
}

traits!(Debug Display LowerHex UpperHex Binary Octal LowerExp UpperExp Pointer);

pub trait Write {
    #[rust_only]
    fn write_str(&mut self, s: &str) -> Result;
    #[rust_only]
    fn write_char(&mut self, c: char) -> Result;
    #[rust_only]
    fn write_fmt(&mut self, args: Arguments<'_>) -> Result;
}

impl Write for Formatter<'_> {}
impl Write for String {}
impl<W: Write + ?Sized> Write for &mut W {}

impl Formatter<'_> {
    #[rust_only]
    pub fn write_str(&mut self, data: &str) -> Result;
    #[rust_only]
    pub fn write_fmt(&mut self, args: Arguments<'_>) -> Result;
    #[rust_only]
    pub fn pad(&mut self, s: &str) -> Result;
    #[rust_only]
    pub fn pad_integral(&mut self, is_nonnegative: bool, prefix: &str, buf: &str) -> Result;
    #[rust_only]
    pub fn alternate(&self) -> bool;
    #[rust_only]
    pub fn sign_plus(&self) -> bool;
    #[rust_only]
    pub fn sign_minus(&self) -> bool;
    #[rust_only]
    pub fn sign_aware_zero_pad(&self) -> bool;
    #[rust_only]
    pub fn fill(&self) -> char;
    #[rust_only]
    pub fn align(&self) -> Option<Alignment>;
    #[rust_only]
    pub fn width(&self) -> Option<usize>;
    #[rust_only]
    pub fn precision(&self) -> Option<usize>;
    #[rust_only]
    pub fn debug_struct(&mut self, name: &str) -> DebugStruct<'_, '_>;
    #[rust_only]
    pub fn debug_tuple(&mut self, name: &str) -> DebugTuple<'_, '_>;
    #[rust_only]
    pub fn debug_list(&mut self) -> DebugList<'_, '_>;
    #[rust_only]
    pub fn debug_set(&mut self) -> DebugSet<'_, '_>;
    #[rust_only]
    pub fn debug_map(&mut self) -> DebugMap<'_, '_>;
}

/// Rust's take a `&dyn Debug` where these take any type, which shows a scan whose `fmt` runs.
macro_rules! builders {
    ($($name:ident { $($own:tt)* })*) => {$(
        impl $name<'_, '_> {
            $($own)*
            #[rust_only]
            pub fn finish(&mut self) -> Result;
            #[rust_only]
            pub fn finish_non_exhaustive(&mut self) -> Result;
        }
    )*};
}

builders! {
    DebugStruct {
        #[rust_only]
        pub fn field<T: ?Sized>(&mut self, name: &str, value: &T) -> &mut Self;
    }
    DebugTuple {
        #[rust_only]
        pub fn field<T: ?Sized>(&mut self, value: &T) -> &mut Self;
    }
    DebugList {
        #[rust_only]
        pub fn entry<T: ?Sized>(&mut self, entry: &T) -> &mut Self;
        #[rust_only]
        pub fn entries<I: IntoIterator>(&mut self, entries: I) -> &mut Self;
    }
    DebugSet {
        #[rust_only]
        pub fn entry<T: ?Sized>(&mut self, entry: &T) -> &mut Self;
        #[rust_only]
        pub fn entries<I: IntoIterator>(&mut self, entries: I) -> &mut Self;
    }
    DebugMap {
        #[rust_only]
        pub fn entry<K: ?Sized, V: ?Sized>(&mut self, key: &K, value: &V) -> &mut Self;
        #[rust_only]
        pub fn entries<I: IntoIterator>(&mut self, entries: I) -> &mut Self;
    }
}

#[rust_only]
pub(crate) fn formatted<R, Operands>(operands: Operands) -> R;
