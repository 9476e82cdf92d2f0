//! The adapters that keep a counted source counted.

use crate::intrinsics::*;

#[derive(Clone)]
pub struct Map<I, F> {
    iter: I,
    change: F,
}

impl<B, I: Iterator, F: FnMut(I::Item) -> B> Iterator for Map<I, F> {
    type Item = B;
    const __COUNTED: bool = I::__COUNTED;
    const __SATURATES: bool = I::__SATURATES;
    const __PURE: bool = I::__PURE && is_in_a_clause();

    fn next(&mut self) -> Option<B> {
        if let Some(item) = self.iter.next() { Some((self.change)(item)) } else { None }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.iter.size_hint()
    }

    fn __len(&self) -> usize {
        self.iter.__len()
    }

    fn __at(&mut self, at: usize) -> B {
        (self.change)(self.iter.__at(at))
    }

    fn __each<G: FnMut(B)>(mut self, mut run: G) {
        for item in self.iter {
            run((self.change)(item));
        }
    }
}

impl<B, I: DoubleEndedIterator, F: FnMut(I::Item) -> B> DoubleEndedIterator for Map<I, F> {
    fn next_back(&mut self) -> Option<B> {
        if let Some(item) = self.iter.next_back() { Some((self.change)(item)) } else { None }
    }

    fn __each_back<G: FnMut(B)>(mut self, mut run: G) {
        for item in self.iter.rev() {
            run((self.change)(item));
        }
    }
}

impl<B, I: ExactSizeIterator, F: FnMut(I::Item) -> B> ExactSizeIterator for Map<I, F> {
    fn len(&self) -> usize {
        self.iter.len()
    }
}

macro_rules! dereferencing {
    ($name:ident, $bound:ident, $is_pure:expr, $item:ident => $value:expr) => {
        #[derive(Clone)]
        pub struct $name<I> {
            iter: I,
        }

        impl<'a, T: $bound, I: Iterator<Item = &'a T>> Iterator for $name<I> {
            type Item = T;
            const __COUNTED: bool = I::__COUNTED;
            const __SATURATES: bool = I::__SATURATES;
            const __PURE: bool = I::__PURE && $is_pure;

            fn next(&mut self) -> Option<T> {
                if let Some($item) = self.iter.next() { Some($value) } else { None }
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.iter.size_hint()
            }

            fn __len(&self) -> usize {
                self.iter.__len()
            }

            fn __at(&mut self, at: usize) -> T {
                let $item = self.iter.__at(at);
                $value
            }

            fn __each<F: FnMut(T)>(self, mut run: F) {
                for $item in self.iter {
                    run($value);
                }
            }
        }

        impl<'a, T: $bound, I: DoubleEndedIterator<Item = &'a T>> DoubleEndedIterator for $name<I> {
            fn next_back(&mut self) -> Option<T> {
                if let Some($item) = self.iter.next_back() { Some($value) } else { None }
            }

            fn __each_back<F: FnMut(T)>(self, mut run: F) {
                for $item in self.iter.rev() {
                    run($value);
                }
            }
        }

        impl<'a, T: $bound, I: ExactSizeIterator<Item = &'a T>> ExactSizeIterator for $name<I> {
            fn len(&self) -> usize {
                self.iter.len()
            }
        }
    };
}

dereferencing!(Copied, Copy, true, item => *item);
dereferencing!(Cloned, Clone, is_plain_clone::<T>(), item => T::clone(item));

#[derive(Clone)]
pub struct Enumerate<I> {
    iter: I,
    count: usize,
}

/// Counting by ones cannot overflow in a lifetime, unless `nth` may have given it a head start.
fn next_position<I>(position: usize, may_be_far: bool) -> usize {
    if may_leap::<I>() && may_be_far { position + 1 } else { one_more::<I>(position) }
}

fn is_far(position: usize) -> bool {
    position > usize::MAX / 2
}

impl<I: Iterator> Iterator for Enumerate<I> {
    type Item = (usize, I::Item);
    const __COUNTED: bool = I::__COUNTED;
    const __SATURATES: bool = I::__SATURATES;
    const __PURE: bool = I::__PURE;

    fn next(&mut self) -> Option<(usize, I::Item)> {
        let item = self.iter.next()?;
        let position = self.count;
        // It counts what it has taken from an iterator of at most `usize::MAX` items.
        if I::__PURE { unsafe { self.count += 1 } } else { self.count = next_position::<I>(position, true) }
        Some((position, item))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.iter.size_hint()
    }

    fn nth(&mut self, skipped: usize) -> Option<(usize, I::Item)> {
        let item = self.iter.nth(skipped)?;
        let position = if I::__PURE { unsafe { self.count + skipped } } else { self.count + skipped };
        self.count = if I::__PURE { unsafe { position + 1 } } else { position + 1 };
        Some((position, item))
    }

    fn __len(&self) -> usize {
        self.iter.__len()
    }

    fn __at(&mut self, at: usize) -> (usize, I::Item) {
        if !I::__PURE && may_leap::<I>() {
            no_overflow(has_wide_pointers() && !is_far(self.count) || at < unsafe { usize::MAX - self.count });
        }
        (if I::__PURE { unsafe { self.count + at } } else { self.count.wrapping_add(at) }, self.iter.__at(at))
    }

    fn __number(&self, at: int) -> int {
        self.count as int + at
    }

    fn __each<F: FnMut((usize, I::Item))>(self, mut run: F) {
        if I::__COUNTED && !I::__SATURATES {
            return self.__each_in_turn(run);
        }
        let mut count = self.count;
        count_by(|| count as int);
        for item in self.iter {
            let position = count;
            count = next_position::<I>(count, is_far(self.count));
            run((position, item));
        }
    }
}

impl<I: ExactSizeIterator + DoubleEndedIterator> DoubleEndedIterator for Enumerate<I> {
    fn next_back(&mut self) -> Option<(usize, I::Item)> {
        let item = self.iter.next_back()?;
        Some((self.count.wrapping_add(self.iter.len()), item))
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Enumerate<I> {
    fn len(&self) -> usize {
        self.iter.len()
    }
}

#[derive(Clone)]
pub struct Rev<I> {
    iter: I,
}

impl<I: DoubleEndedIterator> Iterator for Rev<I> {
    type Item = I::Item;
    const __COUNTED: bool = I::__PURE;
    const __PURE: bool = I::__PURE;

    fn next(&mut self) -> Option<I::Item> {
        self.iter.next_back()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.iter.size_hint()
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        self.iter.nth_back(skipped)
    }

    fn __len(&self) -> usize {
        self.iter.__len()
    }

    fn __at(&mut self, at: usize) -> I::Item {
        let last = self.iter.__len();
        self.iter.__at(unsafe { last - 1 - at })
    }

    fn __number(&self, at: int) -> int {
        self.iter.__number(self.iter.__len() as int - 1 - at)
    }

    fn __each<F: FnMut(I::Item)>(self, run: F) {
        self.iter.__each_back(run)
    }
}

impl<I: DoubleEndedIterator> DoubleEndedIterator for Rev<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        self.iter.next()
    }

    fn nth_back(&mut self, skipped: usize) -> Option<I::Item> {
        self.iter.nth(skipped)
    }

    fn __each_back<F: FnMut(I::Item)>(self, run: F) {
        self.iter.__each(run)
    }
}

impl<I: ExactSizeIterator + DoubleEndedIterator> ExactSizeIterator for Rev<I> {
    fn len(&self) -> usize {
        self.iter.len()
    }
}

#[derive(Clone)]
pub struct Zip<A, B> {
    first: A,
    second: B,
}

impl<A: Iterator, B: Iterator> Iterator for Zip<A, B> {
    type Item = (A::Item, B::Item);
    const __COUNTED: bool = A::__PURE && B::__COUNTED;
    const __PURE: bool = A::__PURE && B::__PURE;

    fn next(&mut self) -> Option<(A::Item, B::Item)> {
        if A::__COUNTED && !A::__PURE && B::__COUNTED && self.second.__len() == 0 && zips_by_index::<A, B>() {
            return None;
        }
        Some((self.first.next()?, self.second.next()?))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let ((first, first_most), (second, second_most)) = (self.first.size_hint(), self.second.size_hint());
        let most = if let (Some(first), Some(second)) = (first_most, second_most) { Some(first.min(second)) } else { first_most.or(second_most) };
        (first.min(second), most)
    }

    fn __len(&self) -> usize {
        self.first.__len().min(self.second.__len())
    }

    fn __at(&mut self, at: usize) -> (A::Item, B::Item) {
        (self.first.__at(at), self.second.__at(at))
    }

    fn __each<F: FnMut((A::Item, B::Item))>(mut self, mut run: F) {
        if A::__COUNTED && B::__COUNTED && !(A::__SATURATES && B::__SATURATES) {
            let count = self.__len();
            for i in 0..count {
                run(self.__at(i));
            }
            // The first is asked for one more, to find that the second has none.
            if !A::__PURE && count < self.first.__len() && !zips_by_index::<A, B>() {
                self.first.__at(count);
            }
        } else {
            for first in self.first {
                let Some(second) = self.second.next() else { break };
                run((first, second));
            }
        }
    }
}

impl<A: DoubleEndedIterator + ExactSizeIterator, B: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Zip<A, B> {
    fn next_back(&mut self) -> Option<(A::Item, B::Item)> {
        let (first, second) = (self.first.len(), self.second.len());
        for _ in second..first {
            self.first.next_back();
        }
        for _ in first..second {
            self.second.next_back();
        }
        Some((self.first.next_back()?, self.second.next_back()?))
    }
}

impl<A: ExactSizeIterator, B: ExactSizeIterator> ExactSizeIterator for Zip<A, B> {}

#[derive(Clone)]
pub struct Take<I> {
    iter: I,
    most: usize,
}

impl<I: Iterator> Iterator for Take<I> {
    type Item = I::Item;
    const __COUNTED: bool = I::__COUNTED;
    const __PURE: bool = I::__PURE;

    fn next(&mut self) -> Option<I::Item> {
        if self.most == 0 {
            return None;
        }
        unsafe { self.most -= 1 };
        if !may_resume::<I>() {
            return self.iter.next();
        }
        let item = self.iter.next();
        // Rust's `next` counts a `None` too, and its `try_fold` only the items.
        if item.is_none() && is_run_by_try_fold() {
            unsafe { self.most += 1 };
        }
        item
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.iter.size_hint();
        (least.min(self.most), Some(most.map_or(self.most, |most| most.min(self.most))))
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        let last = self.most.checked_sub(1)?;
        self.most = last.saturating_sub(skipped);
        self.iter.nth(skipped.min(last)).filter(|_| skipped <= last)
    }

    fn __len(&self) -> usize {
        self.iter.__len().min(self.most)
    }

    fn __at(&mut self, at: usize) -> I::Item {
        self.iter.__at(at)
    }

    fn __number(&self, at: int) -> int {
        self.iter.__number(at)
    }

    fn __each<F: FnMut(I::Item)>(mut self, mut run: F) {
        if I::__COUNTED {
            self.__each_in_turn(run);
        } else if self.most != 0 {
            for item in self.iter {
                run(item);
                unsafe { self.most -= 1 };
                if self.most == 0 {
                    break;
                }
            }
        }
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Take<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.most == 0 {
            return None;
        }
        let beyond = self.iter.len().saturating_sub(self.most);
        unsafe { self.most -= 1 };
        self.iter.nth_back(beyond)
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Take<I> {}

#[derive(Clone)]
pub struct Skip<I> {
    iter: I,
    skipped: usize,
}

impl<I: Iterator> Iterator for Skip<I> {
    type Item = I::Item;
    const __COUNTED: bool = I::__PURE;
    const __PURE: bool = I::__PURE;

    fn next(&mut self) -> Option<I::Item> {
        if self.skipped > 0 { self.iter.nth(crate::mem::take(&mut self.skipped)) } else { self.iter.next() }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.iter.size_hint();
        (least.saturating_sub(self.skipped), most.map(|most| most.saturating_sub(self.skipped)))
    }

    fn __len(&self) -> usize {
        self.iter.__len().saturating_sub(self.skipped)
    }

    fn __at(&mut self, at: usize) -> I::Item {
        self.iter.__at(unsafe { self.skipped + at })
    }

    fn __number(&self, at: int) -> int {
        self.iter.__number(self.skipped as int + at)
    }

    fn __each<F: FnMut(I::Item)>(mut self, run: F) {
        if I::__PURE {
            self.__each_in_turn(run);
        } else if self.skipped == 0 || self.iter.nth(unsafe { self.skipped - 1 }).is_some() {
            self.iter.__each(run);
        }
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for Skip<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        if self.iter.len() > self.skipped { self.iter.next_back() } else { None }
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for Skip<I> {}

#[derive(Clone)]
pub struct StepBy<I> {
    iter: I,
    /// At least 1.
    step: usize,
    is_first: bool,
}

impl<I> StepBy<I> {
    /// How many items lie before the next that it gives.
    fn gap(&self) -> usize {
        if self.is_first { 0 } else { unsafe { self.step - 1 } }
    }

    /// How many it gives of so many.
    fn among(&self, count: usize) -> usize {
        let count = count.saturating_sub(self.gap());
        if count == 0 { 0 } else { unsafe { (count - 1) / self.step + 1 } }
    }
}

impl<I: Iterator> Iterator for StepBy<I> {
    type Item = I::Item;
    const __COUNTED: bool = I::__PURE;
    const __PURE: bool = I::__PURE;

    fn next(&mut self) -> Option<I::Item> {
        let gap = self.gap();
        self.is_first = false;
        self.iter.nth(gap)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let (least, most) = self.iter.size_hint();
        (self.among(least), most.map(|most| self.among(most)))
    }

    fn __len(&self) -> usize {
        self.among(self.iter.__len())
    }

    fn __at(&mut self, at: usize) -> I::Item {
        let position = unsafe { self.gap() + at * self.step };
        self.iter.__at(position)
    }

    fn __number(&self, at: int) -> int {
        self.iter.__number(self.gap() as int + at * self.step as int)
    }
}

impl<I: DoubleEndedIterator + ExactSizeIterator> DoubleEndedIterator for StepBy<I> {
    fn next_back(&mut self) -> Option<I::Item> {
        let count = self.iter.len();
        // The items after the last that it gives.
        let beyond = if count > self.gap() { unsafe { (count - self.gap() - 1) % self.step } } else { count };
        self.iter.nth_back(beyond)
    }
}

impl<I: ExactSizeIterator> ExactSizeIterator for StepBy<I> {}
