//! The names that C, C++ and their libraries have taken.

use std::collections::HashSet;
use std::sync::LazyLock;

/// Keywords, and the macros of the headers that the runtime includes or that most programs do.
static KEYWORDS: LazyLock<HashSet<&str>> = LazyLock::new(|| include_str!("keywords.txt").split_whitespace().collect());

/// The functions and types of ISO C and of the common POSIX headers, and those that compilers build in.
static LIBRARY: LazyLock<HashSet<&str>> = LazyLock::new(|| include_str!("library.txt").split_whitespace().collect());

const HEADERS: &str = "alloca assert complex ctype endian errno fcntl features fenv float inttypes iso646 limits \
    locale malloc math memory pthread setjmp signal stdalign stdarg stdatomic stdbit stdbool stddef stdint stdio \
    stdlib string strings tgmath threads time uchar unistd wchar wctype";

/// Whether no identifier may have this name. The standard keeps whole families for `<stdint.h>` and `<float.h>`.
pub fn is_keyword(name: &str) -> bool {
    let is_limit = (name.starts_with("INT") || name.starts_with("UINT"))
        && ["_MAX", "_MIN", "_C", "_WIDTH"].iter().any(|end| name.ends_with(end));
    let is_type = name.ends_with("_t")
        && ["int", "uint", "size", "ptrdiff", "wchar", "char"].iter().any(|start| name.starts_with(start));
    let is_float_limit = ["FLT_", "DBL_", "LDBL_"].iter().any(|start| name.starts_with(start));
    is_limit || is_type || is_float_limit || KEYWORDS.contains(name)
}

/// Whether nothing at file scope may have this name. POSIX keeps all that end in `_t`.
pub fn is_library_name(name: &str) -> bool {
    name.ends_with("_t") || LIBRARY.contains(name)
}

pub fn is_header(stem: &str) -> bool {
    stem.starts_with("stipula") || HEADERS.split_whitespace().any(|header| header == stem)
}
