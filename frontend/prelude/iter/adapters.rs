//! The adapters whose number of items is not known before they are run.

use crate::intrinsics::finds;

#[derive(Clone)]
pub struct Filter<I, P> {
    iter: I,
    test: P,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for Filter<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.iter.find(&mut self.test)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.iter.size_hint().1)
    }

    fn __each<F: FnMut(I::Item)>(mut self, mut run: F) {
        for item in self.iter {
            if finds::<I>(|| (self.test)(&item)) {
                run(item);
            }
        }
    }
}

impl<I: DoubleEndedIterator, P: FnMut(&I::Item) -> bool> DoubleEndedIterator for Filter<I, P> {
    fn next_back(&mut self) -> Option<I::Item> {
        (&mut self.iter).rev().find(&mut self.test)
    }

    fn __each_back<F: FnMut(I::Item)>(self, run: F) {
        self.iter.rev().filter(self.test).__each(run)
    }
}

#[derive(Clone)]
pub struct FilterMap<I, F> {
    iter: I,
    change: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> Option<B>> Iterator for FilterMap<I, F> {
    type Item = B;

    fn next(&mut self) -> Option<B> {
        for item in &mut self.iter {
            if let Some(found) = (self.change)(item) && finds::<I>(|| true) {
                return Some(found);
            }
        }
        None
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, self.iter.size_hint().1)
    }

    fn __each<G: FnMut(B)>(mut self, mut run: G) {
        for item in self.iter {
            if let Some(found) = (self.change)(item) && finds::<I>(|| true) {
                run(found);
            }
        }
    }
}

impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> Option<B>> DoubleEndedIterator for FilterMap<I, F> {
    fn next_back(&mut self) -> Option<B> {
        (&mut self.iter).rev().find_map(&mut self.change)
    }

    fn __each_back<G: FnMut(B)>(self, run: G) {
        self.iter.rev().filter_map(self.change).__each(run)
    }
}

#[derive(Clone)]
pub struct TakeWhile<I, P> {
    iter: I,
    test: P,
    is_done: bool,
}

impl<I: Iterator, P: FnMut(&I::Item) -> bool> Iterator for TakeWhile<I, P> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        if self.is_done {
            return None;
        }
        let item = self.iter.next()?;
        self.is_done = !(self.test)(&item);
        if self.is_done { None } else { Some(item) }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, if self.is_done { Some(0) } else { self.iter.size_hint().1 })
    }

    fn __each<F: FnMut(I::Item)>(mut self, mut run: F) {
        if !self.is_done {
            for item in self.iter {
                if !(self.test)(&item) {
                    break;
                }
                run(item);
            }
        }
    }
}

#[derive(Clone)]
pub struct Chain<A, B> {
    first: A,
    second: B,
    /// Neither is asked again once it has said that it has no more.
    has_first: bool,
    has_second: bool,
}

impl<A: Iterator, B: Iterator<Item = A::Item>> Iterator for Chain<A, B> {
    type Item = A::Item;

    fn next(&mut self) -> Option<A::Item> {
        if self.has_first {
            if let Some(item) = self.first.next() {
                return Some(item);
            }
            self.has_first = false;
        }
        if self.has_second { self.second.next() } else { None }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (first, first_most) = if self.has_first { self.first.size_hint() } else { (0, Some(0)) };
        let (second, second_most) = if self.has_second { self.second.size_hint() } else { (0, Some(0)) };
        (first.saturating_add(second), first_most.and_then(|first| first.checked_add(second_most?)))
    }

    fn __each<F: FnMut(A::Item)>(self, mut run: F) {
        if self.has_first {
            self.first.__each(&mut run);
        }
        if self.has_second {
            self.second.__each(run);
        }
    }
}

impl<A: DoubleEndedIterator, B: DoubleEndedIterator<Item = A::Item>> DoubleEndedIterator for Chain<A, B> {
    fn next_back(&mut self) -> Option<A::Item> {
        if self.has_second {
            if let Some(item) = self.second.next_back() {
                return Some(item);
            }
            self.has_second = false;
        }
        if self.has_first { self.first.next_back() } else { None }
    }

    fn __each_back<F: FnMut(A::Item)>(self, mut run: F) {
        if self.has_second {
            self.second.__each_back(&mut run);
        }
        if self.has_first {
            self.first.__each_back(run);
        }
    }
}
