mod extras;

use crate::intrinsics::*;
pub use extras::{IntoIter, Iter, IterMut};

#[crosses]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Result<T, E> {
    Ok(T),
    Err(E),
}

impl<T, E> Result<T, E> {
    pub const fn is_ok(&self) -> bool {
        matches!(self, Ok(_))
    }

    pub const fn is_err(&self) -> bool {
        matches!(self, Err(_))
    }

    pub fn ok(self) -> Option<T> {
        if let Ok(value) = self { Some(value) } else { None }
    }

    pub fn err(self) -> Option<E> {
        if let Err(error) = self { Some(error) } else { None }
    }

    pub fn expect(self, message: &str) -> T {
        expect(matches!(self, Ok(_)), message, "`expect` of an `Err`");
        let Ok(value) = self;
        value
    }

    pub fn unwrap(self) -> T {
        self.expect("`unwrap` of an `Err`")
    }

    pub fn expect_err(self, message: &str) -> E {
        expect(matches!(self, Err(_)), message, "`expect_err` of an `Ok`");
        let Err(error) = self;
        error
    }

    pub fn unwrap_err(self) -> E {
        self.expect_err("`unwrap_err` of an `Ok`")
    }

    pub fn unwrap_or(self, default: T) -> T {
        if let Ok(value) = self { value } else { default }
    }

    pub fn unwrap_or_default(self) -> T where T: Default {
        if let Ok(value) = self { value } else { T::default() }
    }

    pub fn unwrap_or_else<F: FnOnce(E) -> T>(self, recover: F) -> T {
        match self {
            Ok(value) => value,
            Err(error) => recover(error),
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, change: F) -> Result<U, E> {
        match self {
            Ok(value) => Ok(change(value)),
            Err(error) => Err(error),
        }
    }

    pub fn map_err<F, O: FnOnce(E) -> F>(self, change: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(change(error)),
        }
    }

    pub fn and_then<U, F: FnOnce(T) -> Result<U, E>>(self, next: F) -> Result<U, E> {
        match self {
            Ok(value) => next(value),
            Err(error) => Err(error),
        }
    }
}

impl<T, E> IntoIterator for Result<T, E> {
    type Item = T;
    type IntoIter = IntoIter<T>;
    fn into_iter(self) -> IntoIter<T> {
        IntoIter { item: self.ok() }
    }
}

impl<'a, T, E> IntoIterator for &'a Result<T, E> {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T, E> IntoIterator for &'a mut Result<T, E> {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;
    fn into_iter(self) -> IterMut<'a, T> {
        self.iter_mut()
    }
}
