//! Iterators that start from values or closures.

use super::{Chain, Zip, iterator_of_one};
use crate::intrinsics::*;

iterator_of_one!([T] Once[T], T);

/// It has no size, so a slice may hold any number of them.
pub struct Empty<T> {
    item: crate::marker::PhantomData<T>,
}

impl<T> Clone for Empty<T> {
    fn clone(&self) -> Empty<T> {
        empty()
    }
}

impl<T> Iterator for Empty<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(0))
    }

    fn __each<F: FnMut(T)>(self, _run: F) {}
}

impl<T> DoubleEndedIterator for Empty<T> {
    fn next_back(&mut self) -> Option<T> {
        None
    }
}

impl<T> ExactSizeIterator for Empty<T> {}

pub fn once<T>(value: T) -> Once<T> {
    Once { item: Some(value) }
}

pub const fn empty<T>() -> Empty<T> {
    Empty { item: crate::marker::PhantomData }
}

pub fn zip<A: IntoIterator, B: IntoIterator>(first: A, second: B) -> Zip<A::IntoIter, B::IntoIter> {
    first.into_iter().zip(second)
}

pub fn chain<A: IntoIterator, B: IntoIterator<Item = A::Item>>(first: A, second: B) -> Chain<A::IntoIter, B::IntoIter> {
    first.into_iter().chain(second)
}

#[derive(Clone)]
pub struct Repeat<A> {
    value: A,
}

pub fn repeat<T: Clone>(value: T) -> Repeat<T> {
    Repeat { value }
}

#[derive(Clone, Copy)]
pub struct RepeatWith<F> {
    make: F,
}

pub fn repeat_with<A, F: FnMut() -> A>(make: F) -> RepeatWith<F> {
    RepeatWith { make }
}

macro_rules! endless {
    ([$($generics:tt)*] $name:ty, $own:ident => $item:expr) => {
        impl<$($generics)*> Iterator for $name {
            type Item = A;
            const __COUNTED: bool = has_wide_pointers();
            const __SATURATES: bool = true;

            fn next(&mut $own) -> Option<A> {
                Some($item)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (usize::MAX, None)
            }

            fn __len(&self) -> usize {
                usize::MAX
            }

            fn __at(&mut $own, _at: usize) -> A {
                $item
            }

            fn __each<G: FnMut(A)>(mut $own, mut run: G) {
                loop {
                    run($item);
                }
            }
        }
    };
}

endless!([A: Clone] Repeat<A>, self => A::clone(&self.value));
endless!([A, F: FnMut() -> A] RepeatWith<F>, self => (self.make)());

impl<A: Clone> DoubleEndedIterator for Repeat<A> {
    fn next_back(&mut self) -> Option<A> {
        self.next()
    }
}

/// It has the value for as long as the count is above 0.
#[derive(Clone)]
pub struct RepeatN<A> {
    value: Option<A>,
    count: usize,
}

pub fn repeat_n<T: Clone>(value: T, count: usize) -> RepeatN<T> {
    RepeatN { value: if count > 0 { Some(value) } else { None }, count }
}

impl<A: Clone> Iterator for RepeatN<A> {
    type Item = A;
    const __COUNTED: bool = true;
    const __PURE: bool = is_bitwise::<A>() && is_plain_clone::<A>();

    fn next(&mut self) -> Option<A> {
        self.count = self.count.checked_sub(1)?;
        if self.count == 0 { self.value.take() } else { self.value.clone() }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.count, Some(self.count))
    }

    fn __len(&self) -> usize {
        self.count
    }

    fn __at(&mut self, at: usize) -> A {
        let is_last = !Self::__PURE && at == unsafe { self.count - 1 };
        let Some(value) = if is_last { self.value.take() } else { self.value.clone() };
        value
    }
}

impl<A: Clone> DoubleEndedIterator for RepeatN<A> {
    fn next_back(&mut self) -> Option<A> {
        self.next()
    }
}

impl<A: Clone> ExactSizeIterator for RepeatN<A> {}

#[derive(Clone)]
pub struct FromFn<F> {
    make: F,
}

pub fn from_fn<T, F: FnMut() -> Option<T>>(make: F) -> FromFn<F> {
    FromFn { make }
}

impl<T, F: FnMut() -> Option<T>> Iterator for FromFn<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        (self.make)()
    }
}

#[derive(Clone)]
pub struct Successors<T, F> {
    coming: Option<T>,
    step: F,
}

pub fn successors<T, F: FnMut(&T) -> Option<T>>(first: Option<T>, step: F) -> Successors<T, F> {
    Successors { coming: first, step }
}

impl<T, F: FnMut(&T) -> Option<T>> Iterator for Successors<T, F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let item = self.coming.take()?;
        self.coming = (self.step)(&item);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if self.coming.is_some() { (1, None) } else { (0, Some(0)) }
    }
}
