//! The adapters that run an iterator for each item of another.

use super::{Fuse, Map};

/// The items of `front`, then those of each item of `iter`, then those of `back`.
#[derive(Clone)]
struct Nested<I, U> {
    iter: Fuse<I>,
    front: Option<U>,
    back: Option<U>,
}

/// What an inner iterator gives, which is forgotten once it has no more.
fn drawn<U: Iterator, F: FnOnce(&mut U) -> Option<U::Item>>(inner: &mut Option<U>, take: F) -> Option<U::Item> {
    let item = take(inner.as_mut()?);
    if item.is_none() {
        *inner = None;
    }
    item
}

impl<I: Iterator, U: Iterator> Nested<I, U> where I::Item: IntoIterator<IntoIter = U, Item = U::Item> {
    fn new(iter: I) -> Self {
        Nested { iter: iter.fuse(), front: None, back: None }
    }

    fn first(&mut self) -> Option<U::Item> {
        loop {
            if let Some(item) = drawn(&mut self.front, U::next) {
                return Some(item);
            }
            let Some(inner) = self.iter.next() else { return drawn(&mut self.back, U::next) };
            self.front = Some(inner.into_iter());
        }
    }

    fn last(&mut self) -> Option<U::Item> where I: DoubleEndedIterator, U: DoubleEndedIterator {
        loop {
            if let Some(item) = drawn(&mut self.back, U::next_back) {
                return Some(item);
            }
            let Some(inner) = self.iter.next_back() else { return drawn(&mut self.front, U::next_back) };
            self.back = Some(inner.into_iter());
        }
    }

    fn each<F: FnMut(U::Item)>(self, mut run: F) {
        if let Some(front) = self.front {
            front.__each(&mut run);
        }
        for inner in self.iter {
            inner.into_iter().__each(&mut run);
        }
        if let Some(back) = self.back {
            back.__each(run);
        }
    }
}

pub struct Flatten<I: Iterator> where I::Item: IntoIterator {
    nested: Nested<I, <I::Item as IntoIterator>::IntoIter>,
}

pub struct FlatMap<I, U: IntoIterator, F> {
    nested: Nested<Map<I, F>, U::IntoIter>,
}

pub(crate) fn flatten<I: Iterator>(iter: I) -> Flatten<I> where I::Item: IntoIterator {
    Flatten { nested: Nested::new(iter) }
}

pub(crate) fn flat_map<I: Iterator, U: IntoIterator, F: FnMut(I::Item) -> U>(iter: I, change: F) -> FlatMap<I, U, F> {
    FlatMap { nested: Nested::new(iter.map(change)) }
}

macro_rules! nested {
    ([$($generics:tt)*] $name:ty) => {
        impl<U: IntoIterator, $($generics)*> Iterator for $name {
            type Item = U::Item;

            fn next(&mut self) -> Option<U::Item> {
                self.nested.first()
            }

            /// Rust's knows more of some types than its documentation says.
            #[rust_only]
            fn size_hint(&self) -> (usize, Option<usize>);

            fn __each<G: FnMut(U::Item)>(self, run: G) {
                self.nested.each(run)
            }
        }

        impl<U: IntoIterator, $($generics)*> DoubleEndedIterator for $name
        where
            I: DoubleEndedIterator,
            U::IntoIter: DoubleEndedIterator,
        {
            fn next_back(&mut self) -> Option<U::Item> {
                self.nested.last()
            }
        }
    };
}

nested!([I: Iterator<Item = U>] Flatten<I>);
nested!([I: Iterator, F: FnMut(I::Item) -> U] FlatMap<I, U, F>);

impl<U: IntoIterator, I: Iterator<Item = U> + Clone> Clone for Flatten<I> where U::IntoIter: Clone {
    fn clone(&self) -> Self {
        Flatten { nested: self.nested.clone() }
    }
}

impl<I: Clone, U: IntoIterator, F: Clone> Clone for FlatMap<I, U, F> where U::IntoIter: Clone {
    fn clone(&self) -> Self {
        FlatMap { nested: self.nested.clone() }
    }
}
