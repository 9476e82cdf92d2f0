//! The library functions that tests call from their signatures alone. `signatures.txt` has one to a line: its owner, its
//! name, after a `.` if it takes `self`, and its type.

use std::sync::LazyLock;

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
    Slice,
    Str,
    Vec,
    Option,
    /// `Result<T, E>`
    Result,
    /// A range expression over `T`, as in `(1..=9).contains(&x)`.
    Range,
    /// A free function of `core`, named with its module: `mem::swap`.
    Free,
    /// A method of a standard trait.
    Trait,
}

#[derive(Debug)]
pub struct Method {
    pub owner: Owner,
    pub name: &'static str,
    /// A Rust `fn` pointer type, such as `fn(&mut [T], usize, usize)`. Besides `T` and `E` it may name `Unsigned` and
    /// `Signed` (`T`'s twins; for a float, the integer of its width), `Bytes` (`[u8; size_of::<T>()]`), `Range<X>` (a
    /// range expression over `X`), `Ordering`, and `U` and `N`, a further type and a length to infer.
    pub signature: &'static str,
    pub receiver: bool,
}

pub fn all() -> impl Iterator<Item = &'static Method> {
    static ALL: LazyLock<Vec<Method>> =
        LazyLock::new(|| include_str!("signatures.txt").lines().map(|line| read(line).expect(line)).collect());
    ALL.iter()
}

fn read(line: &'static str) -> std::option::Option<Method> {
    use Owner::*;
    let ((owner, rest), owners) = (
        line.split_once(' ')?,
        [Int, Signed, Unsigned, U8, Char, Bool, Float, Slice, Str, Vec, Option, Result, Range, Free, Trait],
    );
    let (name, signature) = rest.split_once(' ')?;
    let owner = owners.into_iter().find(|own| format!("{own:?}") == owner)?;
    Some(Method { owner, name: name.trim_start_matches('.'), signature, receiver: name.starts_with('.') })
}
