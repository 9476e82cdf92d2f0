//! The less common methods of `Result`, and its iterators.

use crate::iter::iterator_of_one;
use crate::ops::{Deref, DerefMut};

impl<T, E> Result<T, E> {
    pub fn is_ok_and(self, test: impl FnOnce(T) -> bool) -> bool {
        if let Ok(value) = self { test(value) } else { false }
    }

    pub fn is_err_and(self, test: impl FnOnce(E) -> bool) -> bool {
        if let Err(error) = self { test(error) } else { false }
    }

    pub const fn as_ref(&self) -> Result<&T, &E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub const fn as_mut(&mut self) -> Result<&mut T, &mut E> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error),
        }
    }

    pub fn as_deref(&self) -> Result<&T::Target, &E> where T: Deref {
        self.as_ref().map(T::deref)
    }

    pub fn as_deref_mut(&mut self) -> Result<&mut T::Target, &mut E> where T: DerefMut {
        self.as_mut().map(T::deref_mut)
    }

    pub fn map_or<U, F: FnOnce(T) -> U>(self, default: U, change: F) -> U {
        if let Ok(value) = self { change(value) } else { default }
    }

    pub fn map_or_else<U, D: FnOnce(E) -> U, F: FnOnce(T) -> U>(self, recover: D, change: F) -> U {
        match self {
            Ok(value) => change(value),
            Err(error) => recover(error),
        }
    }

    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Self {
        if let Ok(value) = &self {
            look(value);
        }
        self
    }

    pub fn inspect_err<F: FnOnce(&E)>(self, look: F) -> Self {
        if let Err(error) = &self {
            look(error);
        }
        self
    }

    pub fn iter(&self) -> Iter<'_, T> {
        Iter { item: self.as_ref().ok() }
    }

    pub fn iter_mut(&mut self) -> IterMut<'_, T> {
        IterMut { item: self.as_mut().ok() }
    }

    pub fn and<U>(self, other: Result<U, E>) -> Result<U, E> {
        if let Err(error) = self { Err(error) } else { other }
    }

    pub fn or<F>(self, other: Result<T, F>) -> Result<T, F> {
        if let Ok(value) = self { Ok(value) } else { other }
    }

    pub fn or_else<F, O: FnOnce(E) -> Result<T, F>>(self, recover: O) -> Result<T, F> {
        match self {
            Ok(value) => Ok(value),
            Err(error) => recover(error),
        }
    }
}

impl<T, E> Result<&T, E> {
    pub const fn copied(self) -> Result<T, E> where T: Copy {
        self.map(|value| *value)
    }

    pub fn cloned(self) -> Result<T, E> where T: Clone {
        self.map(T::clone)
    }
}

impl<T, E> Result<&mut T, E> {
    pub const fn copied(self) -> Result<T, E> where T: Copy {
        self.map(|value| *value)
    }

    pub fn cloned(self) -> Result<T, E> where T: Clone {
        self.map(|value| T::clone(value))
    }
}

impl<T, E> Result<Option<T>, E> {
    pub const fn transpose(self) -> Option<Result<T, E>> {
        match self {
            Ok(inner) => inner.map(Ok),
            Err(error) => Some(Err(error)),
        }
    }
}

impl<T, E> Result<Result<T, E>, E> {
    pub const fn flatten(self) -> Result<T, E> {
        self.and_then(|inner| inner)
    }
}

iterator_of_one!([T] IntoIter[T], T);
iterator_of_one!(['a, T] Iter['a, T], &'a T);
iterator_of_one!(['a, T] IterMut['a, T], &'a mut T);
