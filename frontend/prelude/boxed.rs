use crate::intrinsics::*;

/// The front end knows what `*` is for it. Its field is a `Vec` of what it owns.
#[structural]
pub struct Box<T: ?Sized>();

impl<T> Box<T> {
    pub fn new(value: T) -> Box<T> {
        rewrap(vec![value])
    }
}

pub(crate) fn unsize_array<T, const N: usize>(array: Box<[T; N]>) -> Box<[T]> {
    let items: Vec<T> = (*array).into_iter().collect();
    rewrap(items)
}

impl<T: ?Sized> crate::ops::Deref for Box<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> crate::ops::DerefMut for Box<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut **self
    }
}

impl<T: ?Sized> AsRef<T> for Box<T> {
    fn as_ref(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> AsMut<T> for Box<T> {
    fn as_mut(&mut self) -> &mut T {
        &mut **self
    }
}

impl<T: Clone> Clone for Box<T> {
    fn clone(&self) -> Box<T> {
        if is_plain_clone::<T>() { deep_copy(self) } else { Box::new(T::clone(&**self)) }
    }
}

impl<T: Default> Default for Box<T> {
    fn default() -> Box<T> {
        Box::new(T::default())
    }
}

impl<T> From<T> for Box<T> {
    fn from(value: T) -> Box<T> {
        Box::new(value)
    }
}

impl<T: PartialEq + ?Sized> PartialEq for Box<T> {
    fn eq(&self, other: &Box<T>) -> bool {
        **self == **other
    }
}

impl<T: Eq + ?Sized> Eq for Box<T> {}

impl<T: PartialOrd + ?Sized> PartialOrd for Box<T> {
    fn partial_cmp(&self, other: &Box<T>) -> Option<crate::cmp::Ordering> {
        T::partial_cmp(&**self, &**other)
    }
}

impl<T: Ord + ?Sized> Ord for Box<T> {
    fn cmp(&self, other: &Box<T>) -> crate::cmp::Ordering {
        T::cmp(&**self, &**other)
    }
}

impl<T: ?Sized> crate::borrow::Borrow<T> for Box<T> {
    fn borrow(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> crate::borrow::BorrowMut<T> for Box<T> {
    fn borrow_mut(&mut self) -> &mut T {
        &mut **self
    }
}

impl<T: Clone> Clone for Box<[T]> {
    fn clone(&self) -> Box<[T]> {
        rewrap(self.to_vec())
    }
}

impl Clone for Box<str> {
    fn clone(&self) -> Box<str> {
        Box::from(&**self)
    }
}

impl<T> Default for Box<[T]> {
    fn default() -> Box<[T]> {
        rewrap(Vec::<T>::new())
    }
}

macro_rules! from {
    ($([$($generics:tt)*] $source:ty => $target:ty, $value:ident => $made:expr;)*) => {$(
        impl<$($generics)*> From<$source> for $target {
            fn from($value: $source) -> $target { $made }
        }
    )*};
}

from! {
    [T] Vec<T> => Box<[T]>, items => rewrap(items);
    [T] Box<[T]> => Vec<T>, items => unwrap(items);
    [T: Clone] &[T] => Box<[T]>, items => rewrap(items.to_vec());
    [T: Clone] &mut [T] => Box<[T]>, items => rewrap(items.to_vec());
    [T, const N: usize] [T; N] => Box<[T]>, items => rewrap(Vec::from_iter(items));
    [] &str => Box<str>, text => rewrap(text.as_bytes().to_vec());
    [] &mut str => Box<str>, text => rewrap(text.as_bytes().to_vec());
    [] Box<str> => Box<[u8]>, text => text.into_boxed_bytes();
}

impl<T> FromIterator<T> for Box<[T]> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Box<[T]> {
        rewrap(Vec::from_iter(items))
    }
}

impl<'a, T> IntoIterator for &'a Box<[T]> {
    type Item = &'a T;
    type IntoIter = crate::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut Box<[T]> {
    type Item = &'a mut T;
    type IntoIter = crate::slice::IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T> IntoIterator for Box<[T]> {
    type Item = T;
    type IntoIter = crate::vec::IntoIter<T>;
    fn into_iter(self) -> Self::IntoIter {
        self.into_vec().into_iter()
    }
}

impl<I: Iterator + ?Sized> Iterator for Box<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        I::next(&mut **self)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        I::size_hint(&**self)
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        I::nth(&mut **self, skipped)
    }
}

impl<A, F: FnOnce<A> + ?Sized> FnOnce<A> for Box<F> {
    type Output = F::Output;
}

impl<A, F: FnMut<A> + ?Sized> FnMut<A> for Box<F> {}

impl<A, F: Fn<A> + ?Sized> Fn<A> for Box<F> {}
