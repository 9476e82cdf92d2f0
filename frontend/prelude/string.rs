use crate::intrinsics::*;
use crate::ops::{RangeBounds, limits};
use crate::slice::SliceIndex;
use crate::str::Utf8Error;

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

    pub fn with_capacity(capacity: usize) -> String {
        String { bytes: Vec::with_capacity(capacity) }
    }

    pub fn from_utf8(bytes: Vec<u8>) -> Result<String, FromUtf8Error> {
        if let Err(error) = crate::str::from_utf8(&bytes) { Err(FromUtf8Error { bytes, error }) } else { Ok(String { bytes }) }
    }

    #[rust_only]
    #[never_fails]
    pub fn from_utf8_lossy(bytes: &[u8]) -> crate::borrow::Cow<'_, str>;

    pub fn from_utf16(units: &[u16]) -> Result<String, FromUtf16Error> {
        char::decode_utf16(units.iter().copied()).map(|letter| letter.map_err(|_| FromUtf16Error)).collect()
    }

    pub fn from_utf16_lossy(units: &[u16]) -> String {
        char::decode_utf16(units.iter().copied()).map(|letter| letter.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    }

    pub const fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    #[allocates_in_rust]
    pub fn into_boxed_str(self) -> Box<str> {
        rewrap(self.bytes)
    }

    pub const fn as_str(&self) -> &str {
        reinterpret(&self.bytes)
    }

    pub const fn as_mut_str(&mut self) -> &mut str {
        reinterpret(&mut self.bytes)
    }

    pub const fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub const fn len(&self) -> usize {
        self.bytes.len()
    }

    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    #[rust_only]
    #[never_fails]
    pub const fn capacity(&self) -> usize;

    pub fn reserve(&mut self, more: usize) {
        self.bytes.reserve(more);
    }

    pub fn reserve_exact(&mut self, more: usize) {
        self.bytes.reserve(more);
    }

    pub fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
    }

    pub fn shrink_to(&mut self, capacity: usize) {
        self.bytes.shrink_to(capacity);
    }

    pub fn push_str(&mut self, more: &str) {
        let had = self.len();
        self.bytes.extend_from_slice(more.as_bytes());
        claim!(self.is_char_boundary(had));
    }

    pub fn push(&mut self, letter: char) {
        if (letter as u32) < 0x80 { self.bytes.push(letter as u8) } else { push_wide(&mut self.bytes, letter) }
    }

    pub fn pop(&mut self) -> Option<char> {
        let (at, letter) = self.char_indices().next_back()?;
        self.bytes.truncate(at);
        Some(letter)
    }

    fn need_boundary(&self, at: usize) {
        in_bounds(self.is_char_boundary(at), "an index is out of bounds, or not at a character boundary");
    }

    fn part<R: RangeBounds<usize>>(&self, range: R) -> (usize, usize) {
        let (start, end) = limits(&range, self.len());
        self.need_boundary(start);
        self.need_boundary(end);
        (start, end)
    }

    pub fn truncate(&mut self, len: usize) {
        if len < self.len() {
            self.need_boundary(len);
            self.bytes.truncate(len);
        }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    pub fn remove(&mut self, at: usize) -> char {
        let letter = self[at..].chars().next().expect("there is no character at the end of a string");
        replace_bytes(&mut self.bytes, at, unsafe { at + letter.len_utf8() }, &[]);
        letter
    }

    pub fn insert(&mut self, at: usize, letter: char) {
        self.insert_str(at, letter.encode_utf8(&mut [0; 4]));
    }

    pub fn insert_str(&mut self, at: usize, more: &str) {
        self.need_boundary(at);
        replace_bytes(&mut self.bytes, at, at, more.as_bytes());
    }

    pub fn replace_range<R: RangeBounds<usize>>(&mut self, range: R, new: &str) {
        let (start, end) = self.part(range);
        replace_bytes(&mut self.bytes, start, end, new.as_bytes());
    }

    pub fn extend_from_within<R: RangeBounds<usize>>(&mut self, range: R) {
        let (start, end) = self.part(range);
        unsafe { self.bytes.extend_from_within(start..end) };
    }

    pub fn split_off(&mut self, at: usize) -> String {
        self.need_boundary(at);
        String { bytes: unsafe { self.bytes.split_off(at) } }
    }

    /// It is whole text at each test, which may trap.
    pub fn retain<F: FnMut(char) -> bool>(&mut self, mut test: F) {
        let kept: String = self.chars().filter(|letter| test(*letter)).collect();
        claim!(kept.len() <= self.len());
        *self = kept;
    }

    pub fn drain<R: RangeBounds<usize>>(&mut self, range: R) -> Drain<'_> {
        let (start, end) = self.part(range);
        let text = String::from(unsafe { &self[start..end] });
        replace_bytes(&mut self.bytes, start, end, &[]);
        Drain { front: 0, back: text.len(), text }
    }
}

#[outlined]
#[ensures(bytes.len() == old(bytes.len()) + letter.len_utf8())]
fn push_wide(bytes: &mut Vec<u8>, letter: char) {
    bytes.extend_from_slice(unsafe { letter.encode_utf8(&mut [0; 4]) }.as_bytes());
}

#[outlined]
#[requires(start <= end && end <= bytes.len())]
#[ensures(bytes.len() == old(bytes.len()) - (end - start) + new.len())]
fn replace_bytes(bytes: &mut Vec<u8>, start: usize, end: usize, new: &[u8]) {
    let had = bytes.len();
    unsafe {
        bytes.extend_from_slice(&new[(end - start).min(new.len())..]);
        bytes.copy_within(end..had, start + new.len());
        bytes[start..][..new.len()].copy_from_slice(new);
        bytes.truncate(had - (end - start) + new.len());
    }
}

pub struct Drain<'a> {
    text: String,
    front: usize,
    back: usize,
}

impl<'a> Drain<'a> {
    pub fn as_str(&self) -> &str {
        unsafe { &self.text.as_str()[self.front..self.back] }
    }
}

impl<'a> Iterator for Drain<'a> {
    type Item = char;
    const __FINITE: bool = true;

    fn next(&mut self) -> Option<char> {
        let letter = self.as_str().chars().next()?;
        unsafe { self.front += letter.len_utf8() };
        Some(letter)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.as_str().chars().size_hint()
    }

    fn __left(&self) -> int {
        self.back as int - self.front as int
    }
}

impl<'a> DoubleEndedIterator for Drain<'a> {
    fn next_back(&mut self) -> Option<char> {
        let letter = self.as_str().chars().next_back()?;
        unsafe { self.back -= letter.len_utf8() };
        Some(letter)
    }
}

#[derive(Clone, PartialEq, Eq)]
pub struct FromUtf8Error {
    bytes: Vec<u8>,
    error: Utf8Error,
}

impl FromUtf8Error {
    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.bytes
    }

    pub fn utf8_error(&self) -> Utf8Error {
        self.error
    }
}

pub struct FromUtf16Error;

impl crate::ops::Deref for String {
    type Target = str;
    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl crate::ops::DerefMut for String {
    fn deref_mut(&mut self) -> &mut str {
        self.as_mut_str()
    }
}

impl<I: SliceIndex<str>> crate::ops::Index<I> for String {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        element(self.as_str(), index)
    }
}

impl<I: SliceIndex<str>> crate::ops::IndexMut<I> for String {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        element(self.as_mut_str(), index)
    }
}

impl AsRef<str> for String {
    fn as_ref(&self) -> &str {
        self
    }
}

impl AsRef<[u8]> for String {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl AsMut<str> for String {
    fn as_mut(&mut self) -> &mut str {
        self
    }
}

impl crate::borrow::Borrow<str> for String {
    fn borrow(&self) -> &str {
        self
    }
}

impl crate::borrow::BorrowMut<str> for String {
    fn borrow_mut(&mut self) -> &mut str {
        self.as_mut_str()
    }
}

impl crate::ops::Add<&str> for String {
    type Output = String;
    fn add(mut self, more: &str) -> String {
        self.push_str(more);
        self
    }
}

impl crate::ops::AddAssign<&str> for String {
    fn add_assign(&mut self, more: &str) {
        self.push_str(more);
    }
}

macro_rules! equal {
    ($($left:ty, $right:ty;)*) => {$(
        impl PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { *self.as_bytes() == *other.as_bytes() }
        }
    )*};
}

equal!(String, str; String, &str; str, String; &str, String;);

macro_rules! from {
    ($($source:ty => $target:ty, $value:ident => $made:expr;)*) => {$(
        impl From<$source> for $target {
            fn from($value: $source) -> $target { $made }
        }
    )*};
}

from! {
    &str => String, text => String { bytes: text.as_bytes().to_vec() };
    &mut str => String, text => String::from(&*text);
    &String => String, text => text.clone();
    char => String, letter => String::from(&*letter.encode_utf8(&mut [0; 4]));
    Box<str> => String, text => text.into_string();
    String => Box<str>, text => text.into_boxed_str();
    String => Vec<u8>, text => text.bytes;
}

impl TryFrom<Vec<u8>> for String {
    type Error = FromUtf8Error;
    fn try_from(bytes: Vec<u8>) -> Result<String, FromUtf8Error> {
        String::from_utf8(bytes)
    }
}

macro_rules! made_of {
    ($($item:ty, $own:ident $part:ident => $add:expr;)*) => {$(
        impl<'a> Extend<$item> for String {
            fn extend<I: IntoIterator<Item = $item>>(&mut $own, parts: I) {
                let parts = parts.into_iter();
                if is_scanned() || has_written_hint::<I::IntoIter>() {
                    crate::leeway::collecting::<u8, I::IntoIter>(&parts);
                }
                for $part in parts {
                    $add;
                }
            }
        }

        impl<'a> FromIterator<$item> for String {
            fn from_iter<I: IntoIterator<Item = $item>>(parts: I) -> String {
                let mut whole = String::new();
                <String as Extend<$item>>::extend(&mut whole, parts);
                whole
            }
        }
    )*};
}

made_of! {
    char, self letter => self.push(letter);
    &'a char, self letter => self.push(*letter);
    &'a str, self part => self.push_str(part);
    String, self part => self.push_str(&part);
}

/// What a `Display` of the user's writes stays Rust.
#[assumed]
pub trait ToString {
    #[rust_only]
    fn to_string(&self) -> String;
}

macro_rules! shown {
    ($([$($generics:tt)*] $name:ty, $own:ident => $made:expr;)*) => {$(
        impl<$($generics)*> ToString for $name {
            fn to_string(&$own) -> String { $made }
        }
    )*};
}

shown! {
    [] str, self => String::from(self);
    [] String, self => self.clone();
    [] char, self => String::from(*self);
    [] bool, self => String::from(if *self { "true" } else { "false" });
    [T: Integer] T, self => String { bytes: decimal(*self) };
    [T: ToString + ?Sized] &T, self => T::to_string(*self);
}

#[outlined]
#[ensures(result.len() >= 1 && result.len() <= 40)]
fn decimal<T: Integer>(value: T) -> Vec<u8> {
    let (mut bytes, mut start, mut rest) = ([b'-'; 40], 40, value.abs_diff(0 as T));
    unsafe {
        while start == 40 || rest != 0 as T::Unsigned {
            start -= 1;
            (bytes[start], rest) = (b'0' + (rest % 10 as T::Unsigned) as u8, rest / 10 as T::Unsigned);
        }
        bytes[start - (value < 0 as T) as usize..].to_vec()
    }
}
