use crate::intrinsics::*;

#[structural]
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct String {
    /// UTF-8.
    bytes: Vec<u8>,
}

impl String {
    pub const fn new() -> String {
        String { bytes: Vec::new() }
    }

    pub const fn as_str(&self) -> &str {
        reinterpret(&self.bytes)
    }

    pub fn push_str(&mut self, more: &str) {
        self.bytes.extend_from_slice(more.as_bytes());
    }
}

impl crate::ops::Deref for String {
    type Target = str;
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl From<&str> for String {
    fn from(text: &str) -> String {
        String { bytes: text.as_bytes().to_vec() }
    }
}

#[assumed]
pub trait ToString {
    #[rust_only]
    fn to_string(&self) -> String;
}
