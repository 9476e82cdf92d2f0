//! The methods of text that go by its bytes, or make other text.

use crate::intrinsics::*;
use crate::slice::SliceIndex;

impl str {
    pub fn get_mut<I: SliceIndex<str>>(&mut self, index: I) -> Option<&mut I::Output>;

    pub const fn split_at_mut(&mut self, at: usize) -> (&mut str, &mut str) {
        (&mut self[..at], unsafe { &mut self[at..] })
    }

    pub const fn split_at_checked(&self, at: usize) -> Option<(&str, &str)> {
        if self.is_char_boundary(at) { Some(unsafe { self.split_at(at) }) } else { None }
    }

    pub const fn split_at_mut_checked(&mut self, at: usize) -> Option<(&mut str, &mut str)> {
        if self.is_char_boundary(at) { Some(unsafe { self.split_at_mut(at) }) } else { None }
    }

    pub const fn is_ascii(&self) -> bool {
        self.as_bytes().is_ascii()
    }

    pub const fn eq_ignore_ascii_case(&self, other: &str) -> bool {
        self.as_bytes().eq_ignore_ascii_case(other.as_bytes())
    }

    pub const fn make_ascii_uppercase(&mut self) {
        reinterpret::<_, &mut [u8]>(self).make_ascii_uppercase();
    }

    pub const fn make_ascii_lowercase(&mut self) {
        reinterpret::<_, &mut [u8]>(self).make_ascii_lowercase();
    }

    pub fn to_ascii_uppercase(&self) -> String {
        String { bytes: self.as_bytes().to_ascii_uppercase() }
    }

    pub fn to_ascii_lowercase(&self) -> String {
        String { bytes: self.as_bytes().to_ascii_lowercase() }
    }

    #[rust_only]
    #[never_fails]
    pub fn to_uppercase(&self) -> String;
    #[rust_only]
    #[never_fails]
    pub fn to_lowercase(&self) -> String;

    pub const fn trim_ascii_start(&self) -> &str {
        reinterpret(self.as_bytes().trim_ascii_start())
    }

    pub const fn trim_ascii_end(&self) -> &str {
        reinterpret(self.as_bytes().trim_ascii_end())
    }

    pub const fn trim_ascii(&self) -> &str {
        reinterpret(self.as_bytes().trim_ascii())
    }

    pub fn repeat(&self, count: usize) -> String {
        String { bytes: self.as_bytes().repeat(count) }
    }

    pub fn into_string(self: Box<str>) -> String {
        String { bytes: unwrap(self) }
    }

    pub fn into_boxed_bytes(self: Box<str>) -> Box<[u8]> {
        self.into_string().bytes.into_boxed_slice()
    }
}

macro_rules! escapes {
    ($($method:ident $name:ident)*) => {$(
        spelled_by_rust!($name<'a>, char);

        impl str {
            #[rust_only]
            #[never_fails]
            pub fn $method(&self) -> $name<'_>;
        }
    )*};
}

escapes!(escape_debug EscapeDebug escape_default EscapeDefault escape_unicode EscapeUnicode);
