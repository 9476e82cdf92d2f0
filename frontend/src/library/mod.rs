//! The one table of library functions: each entry has its signature, for the checker, and its lowering.

/// What a function belongs to. `T` in a signature is the integer or float type itself, or else the element or payload.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Owner {
    /// Every machine integer type.
    Int,
    Signed,
    Unsigned,
    U8,
    Char,
    Bool,
    Float,
    /// `[T]`, which arrays and `Vec`s reach by unsizing.
    Slice,
    Str,
    Vec,
    Option,
    /// `Result<T, E>`
    Result,
    /// A range expression over `T`, as in `(1..=9).contains(&x)`.
    Range,
    /// A free function of `core::mem` or `core::cmp`, named with its module: `mem::swap`.
    Free,
    /// A method of a standard trait, whose meaning is structural: `clone`, `default`, `cmp`, `try_from`. The checker
    /// makes sure that no `impl` in the unit gives it another.
    Trait,
}

#[derive(Debug)]
pub struct Method {
    pub owner: Owner,
    pub name: &'static str,
    /// A Rust `fn` pointer type, such as `fn(&mut [T], usize, usize)`. Besides `T` and `E` it may name `Unsigned` and
    /// `Signed` (`T`'s twins; for a float, the integer of its width), `Bytes` (`[u8; size_of::<T>()]`), `Range<X>` (a
    /// range expression over `X`), `Ordering`, and `U`, a further type to infer.
    pub signature: &'static str,
    /// Whether the first parameter is `self`.
    pub receiver: bool,
}

/// The entries of this name. `get` and `get_mut` have two: with an index, then with a range.
///
/// `try_from` is `fn(U) -> Result<T, E>` for integer to integer, `u32` to `char`, and a slice reference to an array or
/// array reference; the checker settles `E`, and reads `try_into` as it.
pub fn lookup(_owner: Owner, _name: &str) -> Vec<&'static Method> {
    Vec::new()
}

/// The names that an owner has, for suggestions.
pub fn names(_owner: Owner) -> Vec<&'static str> {
    Vec::new()
}
