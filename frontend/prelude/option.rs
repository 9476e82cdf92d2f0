mod extras;

use crate::intrinsics::*;
pub use extras::{IntoIter, Iter, IterMut};

#[crosses]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Option<T> {
    #[default]
    None,
    Some(T),
}

impl<T> Option<T> {
    pub const fn is_some(&self) -> bool {
        matches!(self, Some(_))
    }

    pub const fn is_none(&self) -> bool {
        matches!(self, None)
    }

    pub fn is_some_and(self, test: impl FnOnce(T) -> bool) -> bool {
        if let Some(value) = self { test(value) } else { false }
    }

    pub fn is_none_or(self, test: impl FnOnce(T) -> bool) -> bool {
        if let Some(value) = self { test(value) } else { true }
    }

    pub const fn as_ref(&self) -> Option<&T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    pub const fn as_mut(&mut self) -> Option<&mut T> {
        if let Some(value) = self { Some(value) } else { None }
    }

    pub const fn expect(self, message: &str) -> T {
        expect(matches!(self, Some(_)), message, "`expect` of `None`");
        let Some(value) = self;
        value
    }

    pub const fn unwrap(self) -> T {
        self.expect("`unwrap` of `None`")
    }

    pub fn unwrap_or(self, default: T) -> T {
        if let Some(value) = self { value } else { default }
    }

    pub fn unwrap_or_else<F: FnOnce() -> T>(self, default: F) -> T {
        if let Some(value) = self { value } else { default() }
    }

    pub fn unwrap_or_default(self) -> T where T: Default {
        if let Some(value) = self { value } else { T::default() }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, change: F) -> Option<U> {
        if let Some(value) = self { Some(change(value)) } else { None }
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, change: F) -> U {
        if let Some(value) = self { change(value) } else { default }
    }

    pub fn map_or_else<U, D: FnOnce() -> U, F: FnOnce(T) -> U>(self, default: D, change: F) -> U {
        if let Some(value) = self { change(value) } else { default() }
    }

    pub fn ok_or<E>(self, error: E) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error) }
    }

    pub fn ok_or_else<E, F: FnOnce() -> E>(self, error: F) -> Result<T, E> {
        if let Some(value) = self { Ok(value) } else { Err(error()) }
    }

    pub fn and<U>(self, other: Option<U>) -> Option<U> {
        if let Some(_) = self { other } else { None }
    }

    pub fn and_then<U, F: FnOnce(T) -> Option<U>>(self, next: F) -> Option<U> {
        if let Some(value) = self { next(value) } else { None }
    }

    pub fn filter<P: FnOnce(&T) -> bool>(self, test: P) -> Option<T> {
        if let Some(value) = self && test(&value) { Some(value) } else { None }
    }

    pub fn or(self, other: Option<T>) -> Option<T> {
        if let Some(_) = self { self } else { other }
    }

    pub fn or_else<F: FnOnce() -> Option<T>>(self, other: F) -> Option<T> {
        if let Some(_) = self { self } else { other() }
    }

    pub const fn take(&mut self) -> Option<T> {
        crate::mem::replace(self, None)
    }

    pub const fn replace(&mut self, value: T) -> Option<T> {
        crate::mem::replace(self, Some(value))
    }
}

impl<T> Option<&T> {
    pub const fn copied(self) -> Option<T> where T: Copy {
        if let Some(value) = self { Some(*value) } else { None }
    }

    pub fn cloned(self) -> Option<T> where T: Clone {
        if let Some(value) = self { Some(T::clone(value)) } else { None }
    }
}

impl<T> Option<&mut T> {
    pub const fn copied(self) -> Option<T> where T: Copy {
        if let Some(value) = self { Some(*value) } else { None }
    }

    pub fn cloned(self) -> Option<T> where T: Clone {
        if let Some(value) = self { Some(T::clone(value)) } else { None }
    }
}

impl<T> From<T> for Option<T> {
    fn from(value: T) -> Option<T> {
        Some(value)
    }
}

impl<'a, T> From<&'a Option<T>> for Option<&'a T> {
    fn from(whole: &'a Option<T>) -> Option<&'a T> {
        whole.as_ref()
    }
}

impl<'a, T> From<&'a mut Option<T>> for Option<&'a mut T> {
    fn from(whole: &'a mut Option<T>) -> Option<&'a mut T> {
        whole.as_mut()
    }
}

impl<T> IntoIterator for Option<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter { item: self }
    }
}

impl<'a, T> IntoIterator for &'a Option<T> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Option<T> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;
    fn into_iter(self) -> IterMut<'a, T> {
        self.iter_mut()
    }
}
