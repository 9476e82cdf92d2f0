//! The less common methods of `Option`, and its iterators.

use crate::iter::iterator_of_one;
use crate::ops::{Deref, DerefMut};

impl<T> Option<T> {
    pub fn inspect<F: FnOnce(&T)>(self, look: F) -> Option<T> {
        if let Some(value) = &self {
            look(value);
        }
        self
    }

    pub fn as_deref(&self) -> Option<&T::Target> where T: Deref {
        if let Some(value) = self { Some(T::deref(value)) } else { None }
    }

    pub fn as_deref_mut(&mut self) -> Option<&mut T::Target> where T: DerefMut {
        if let Some(value) = self { Some(T::deref_mut(value)) } else { None }
    }

    pub fn iter(&self) -> Iter<'_, T> {
        Iter { item: self.as_ref() }
    }

    pub fn iter_mut(&mut self) -> IterMut<'_, T> {
        IterMut { item: self.as_mut() }
    }

    pub fn xor(self, other: Option<T>) -> Option<T> {
        if self.is_some() == other.is_some() {
            drop(self);
            return None;
        }
        self.or(other)
    }

    pub fn insert(&mut self, value: T) -> &mut T {
        *self = Some(value);
        let Some(value) = self;
        value
    }

    pub fn get_or_insert(&mut self, value: T) -> &mut T {
        self.get_or_insert_with(|| value)
    }

    pub fn get_or_insert_default(&mut self) -> &mut T where T: Default {
        self.get_or_insert_with(T::default)
    }

    pub fn get_or_insert_with<F: FnOnce() -> T>(&mut self, make: F) -> &mut T {
        if self.is_none() {
            *self = Some(make());
        }
        let Some(value) = self;
        value
    }

    pub fn take_if<P: FnOnce(&mut T) -> bool>(&mut self, test: P) -> Option<T> {
        if self.as_mut().is_some_and(test) { self.take() } else { None }
    }

    pub fn zip<U>(self, other: Option<U>) -> Option<(T, U)> {
        if let (Some(own), Some(other)) = (self, other) { Some((own, other)) } else { None }
    }
}

impl<T, U> Option<(T, U)> {
    pub fn unzip(self) -> (Option<T>, Option<U>) {
        if let Some((first, second)) = self { (Some(first), Some(second)) } else { (None, None) }
    }
}

impl<T> Option<Option<T>> {
    pub const fn flatten(self) -> Option<T> {
        if let Some(inner) = self { inner } else { None }
    }
}

impl<T, E> Option<Result<T, E>> {
    pub const fn transpose(self) -> Result<Option<T>, E> {
        if let Some(inner) = self { inner.map(Some) } else { Ok(None) }
    }
}

iterator_of_one!([T] IntoIter[T], T);
iterator_of_one!(['a, T] Iter['a, T], &'a T);
iterator_of_one!(['a, T] IterMut['a, T], &'a mut T);
