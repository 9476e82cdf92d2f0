use super::{Product, Sum, comparing};
use crate::cmp::Ordering;
use crate::intrinsics::*;
use crate::ops::Try;

pub trait Iterator {
    type Item;
    /// It has `__len` items, which `__at` gives when it is asked for each in turn.
    const __COUNTED: bool = false;
    /// But it may have more, if `__len` is `usize::MAX`. So only something shorter may end a counted loop over it.
    const __SATURATES: bool = false;
    /// Moreover the count is exact, and items may be asked for in any order, or not at all.
    const __PURE: bool = false;
    /// Each item that it gives makes `__left` smaller, which is never negative.
    const __FINITE: bool = Self::__PURE;

    fn next(&mut self) -> Option<Self::Item>;

    fn __len(&self) -> usize {
        0
    }

    fn __left(&self) -> int {
        Self::__len(self) as int
    }

    fn __at(&mut self, _at: usize) -> Self::Item {
        unreachable()
    }

    /// What a loop's clauses know the item at a position by.
    fn __number(&self, at: int) -> int {
        at
    }

    fn __each<F: FnMut(Self::Item)>(self, run: F) {
        self.__each_in_turn(run)
    }

    fn __each_in_turn<F: FnMut(Self::Item)>(mut self, mut run: F) {
        if Self::__COUNTED && !Self::__SATURATES {
            for i in 0..self.__len() {
                count_by(|| self.__number(i as int));
                run(self.__at(i));
            }
        } else {
            self.__each_by_next(run)
        }
    }

    fn __each_by_next<F: FnMut(Self::Item)>(&mut self, mut run: F) {
        if Self::__FINITE {
            #[decreases(Self::__left(self))]
            while let Some(item) = Self::next(self) {
                run(item);
            }
        } else {
            while let Some(item) = Self::next(self) {
                run(item);
            }
        }
    }

    /// The same for an iterator that is only borrowed, and so must be right whenever `run` leaves the loop.
    fn __lend<F: FnMut(Self::Item)>(&mut self, run: F) {
        Self::__each_by_next(self, run)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if Self::__PURE { (self.__len(), Some(self.__len())) } else { (0, None) }
    }

    fn count(self) -> usize {
        if is_scanned() && !Self::__PURE {
            crate::leeway::counting::<Self>(&self);
        }
        if Self::__PURE {
            self.__len()
        } else {
            self.fold(0, |count: usize, _| if may_leap::<Self>() { count + 1 } else { one_more::<Self>(count) })
        }
    }

    fn last(self) -> Option<Self::Item> {
        if ends_in_a_repeat::<Self>() {
            expect(false, "the iterator has no end", "");
        }
        self.fold(None, |_, item| Some(item))
    }

    fn nth(&mut self, skipped: usize) -> Option<Self::Item> {
        for _ in 0..skipped {
            self.next()?;
        }
        self.next()
    }

    #[final]
    fn step_by(self, step: usize) -> super::StepBy<Self> {
        assert!(step != 0, "the size or step is 0");
        super::StepBy { iter: self, step, is_first: true }
    }

    #[final]
    fn chain<U: IntoIterator<Item = Self::Item>>(self, other: U) -> super::Chain<Self, U::IntoIter> {
        super::Chain { first: self, second: other.into_iter(), has_first: true, has_second: true }
    }

    #[final]
    fn zip<U: IntoIterator>(self, other: U) -> super::Zip<Self, U::IntoIter> {
        super::Zip { first: self, second: other.into_iter() }
    }

    #[final]
    fn map<B, F: FnMut(Self::Item) -> B>(self, change: F) -> super::Map<Self, F> {
        super::Map { iter: self, change }
    }

    #[final]
    fn filter<P: FnMut(&Self::Item) -> bool>(self, test: P) -> super::Filter<Self, P> {
        super::Filter { iter: self, test }
    }

    #[final]
    fn filter_map<B, F: FnMut(Self::Item) -> Option<B>>(self, change: F) -> super::FilterMap<Self, F> {
        super::FilterMap { iter: self, change }
    }

    #[final]
    fn take_while<P: FnMut(&Self::Item) -> bool>(self, test: P) -> super::TakeWhile<Self, P> {
        super::TakeWhile { iter: self, test, is_done: false }
    }

    #[final]
    fn enumerate(self) -> super::Enumerate<Self> {
        super::Enumerate { iter: self, count: 0 }
    }

    #[final]
    fn skip(self, skipped: usize) -> super::Skip<Self> {
        super::Skip { iter: self, skipped }
    }

    #[final]
    fn take(self, most: usize) -> super::Take<Self> {
        super::Take { iter: self, most }
    }

    #[final]
    fn rev(self) -> super::Rev<Self> where Self: DoubleEndedIterator {
        super::Rev { iter: self }
    }

    #[final]
    fn copied<'a, T: Copy>(self) -> super::Copied<Self> where Self: Iterator<Item = &'a T> {
        super::Copied { iter: self }
    }

    #[final]
    fn cloned<'a, T: Clone>(self) -> super::Cloned<Self> where Self: Iterator<Item = &'a T> {
        super::Cloned { iter: self }
    }

    #[final]
    fn skip_while<P: FnMut(&Self::Item) -> bool>(self, test: P) -> super::SkipWhile<Self, P> {
        super::SkipWhile { iter: self, test, is_skipping: true }
    }

    #[final]
    fn map_while<B, P: FnMut(Self::Item) -> Option<B>>(self, change: P) -> super::MapWhile<Self, P> {
        super::MapWhile { iter: self, change }
    }

    #[final]
    fn scan<St, B, F: FnMut(&mut St, Self::Item) -> Option<B>>(self, state: St, step: F) -> super::Scan<Self, St, F> {
        super::Scan { iter: self, state, step }
    }

    #[final]
    fn flat_map<U: IntoIterator, F: FnMut(Self::Item) -> U>(self, change: F) -> super::FlatMap<Self, U, F> {
        super::nested::flat_map(self, change)
    }

    #[final]
    fn flatten(self) -> super::Flatten<Self> where Self::Item: IntoIterator {
        super::nested::flatten(self)
    }

    #[final]
    fn fuse(self) -> super::Fuse<Self> {
        super::Fuse { iter: self, is_done: false }
    }

    #[final]
    fn inspect<F: FnMut(&Self::Item)>(self, look: F) -> super::Inspect<Self, F> {
        super::Inspect { iter: self, look }
    }

    #[final]
    fn peekable(self) -> super::Peekable<Self> {
        super::Peekable { iter: self, peeked: None }
    }

    #[final]
    fn cycle(self) -> super::Cycle<Self> where Self: Clone {
        super::Cycle { whole: self.clone(), iter: self }
    }

    fn by_ref(&mut self) -> &mut Self {
        self
    }

    fn for_each<F: FnMut(Self::Item)>(self, mut run: F) {
        self.fold((), |(), item| run(item))
    }

    fn collect<B: FromIterator<Self::Item>>(self) -> B {
        B::from_iter(self)
    }

    fn fold<B, F: FnMut(B, Self::Item) -> B>(self, initial: B, mut step: F) -> B {
        let mut total = initial;
        for item in self {
            total = step(total, item);
        }
        total
    }

    fn sum<S: Sum<Self::Item>>(self) -> S {
        S::sum(self)
    }

    fn product<P: Product<Self::Item>>(self) -> P {
        P::product(self)
    }

    #[by_value = "__all"]
    fn all<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool {
        <&mut Self>::__all(self, test)
    }

    fn __all<F: FnMut(Self::Item) -> bool>(self, mut test: F) -> bool {
        for item in self {
            if !test(item) {
                return false;
            }
        }
        true
    }

    #[by_value = "__any"]
    fn any<F: FnMut(Self::Item) -> bool>(&mut self, test: F) -> bool {
        <&mut Self>::__any(self, test)
    }

    fn __any<F: FnMut(Self::Item) -> bool>(self, mut test: F) -> bool {
        for item in self {
            if test(item) {
                return true;
            }
        }
        false
    }

    #[by_value = "__find"]
    fn find<P: FnMut(&Self::Item) -> bool>(&mut self, test: P) -> Option<Self::Item> {
        <&mut Self>::__find(self, test)
    }

    fn __find<P: FnMut(&Self::Item) -> bool>(self, mut test: P) -> Option<Self::Item> {
        for item in self {
            if finds::<Self>(|| test(&item)) {
                return Some(item);
            }
        }
        None
    }

    #[by_value = "__position"]
    fn position<P: FnMut(Self::Item) -> bool>(&mut self, test: P) -> Option<usize> {
        <&mut Self>::__position(self, test)
    }

    fn __position<P: FnMut(Self::Item) -> bool>(self, mut test: P) -> Option<usize> {
        for (position, item) in self.enumerate() {
            if test(item) {
                return Some(position);
            }
        }
        None
    }

    #[by_value = "__rposition"]
    fn rposition<P: FnMut(Self::Item) -> bool>(&mut self, test: P) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        <&mut Self>::__rposition(self, test)
    }

    fn __rposition<P: FnMut(Self::Item) -> bool>(self, mut test: P) -> Option<usize>
    where
        Self: ExactSizeIterator + DoubleEndedIterator,
    {
        if Self::__PURE {
            for (position, item) in self.enumerate().rev() {
                if test(item) {
                    return Some(position);
                }
            }
        } else {
            // The length is asked for once, and may be wrong.
            let mut position = self.len();
            for item in self.rev() {
                position = position.wrapping_sub(1);
                if test(item) {
                    return Some(position);
                }
            }
        }
        None
    }

    #[by_value = "__find_map"]
    fn find_map<B, F: FnMut(Self::Item) -> Option<B>>(&mut self, change: F) -> Option<B> {
        <&mut Self>::__find_map(self, change)
    }

    fn __find_map<B, F: FnMut(Self::Item) -> Option<B>>(self, change: F) -> Option<B> {
        self.filter_map(change).__find(|_| true)
    }

    #[final]
    #[by_value = "__try_fold"]
    fn try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(&mut self, initial: B, step: F) -> R {
        <&mut Self>::__try_fold(self, initial, step)
    }

    fn __try_fold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(self, initial: B, mut step: F) -> R {
        let mut total = initial;
        for item in self {
            let outcome = step(total, item);
            if !outcome.goes_on() {
                return outcome;
            }
            total = outcome.output();
        }
        R::from_output(total)
    }

    #[final]
    #[by_value = "__try_for_each"]
    fn try_for_each<F: FnMut(Self::Item) -> R, R: Try<Output = ()>>(&mut self, run: F) -> R {
        <&mut Self>::__try_for_each(self, run)
    }

    fn __try_for_each<F: FnMut(Self::Item) -> R, R: Try<Output = ()>>(self, mut run: F) -> R {
        self.__try_fold((), |(), item| run(item))
    }

    fn reduce<F: FnMut(Self::Item, Self::Item) -> Self::Item>(mut self, mut step: F) -> Option<Self::Item> {
        if !Self::__COUNTED && !may_resume::<Self>() {
            self.fold(None, |total, item| Some(if let Some(total) = total { step(total, item) } else { item }))
        } else if !Self::__COUNTED || Self::__SATURATES {
            let first = self.next()?;
            Some(self.fold(first, step))
        } else if self.__len() == 0 {
            None
        } else {
            let mut total = self.__at(0);
            for i in 1..self.__len() {
                total = step(total, self.__at(i));
            }
            Some(total)
        }
    }

    fn max(self) -> Option<Self::Item> where Self::Item: Ord {
        self.reduce(|most, item| if comparing::exceeds(&most, &item) { most } else { item })
    }

    fn min(self) -> Option<Self::Item> where Self::Item: Ord {
        self.reduce(|least, item| if comparing::exceeds(&least, &item) { item } else { least })
    }

    fn max_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut compare: F) -> Option<Self::Item> {
        self.reduce(|most, item| crate::cmp::max_by(most, item, &mut compare))
    }

    fn min_by<F: FnMut(&Self::Item, &Self::Item) -> Ordering>(self, mut compare: F) -> Option<Self::Item> {
        self.reduce(|least, item| crate::cmp::min_by(least, item, &mut compare))
    }

    fn max_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, key: F) -> Option<Self::Item> {
        comparing::best_by_key(self, key, true)
    }

    fn min_by_key<B: Ord, F: FnMut(&Self::Item) -> B>(self, key: F) -> Option<Self::Item> {
        comparing::best_by_key(self, key, false)
    }

    fn partition<B: Default + Extend<Self::Item>, F: FnMut(&Self::Item) -> bool>(self, mut test: F) -> (B, B) {
        let (mut passed, mut failed) = (B::default(), B::default());
        for item in self {
            if test(&item) { passed.extend(Some(item)) } else { failed.extend(Some(item)) }
        }
        (passed, failed)
    }

    fn unzip<A, B, FromA: Default + Extend<A>, FromB: Default + Extend<B>>(self) -> (FromA, FromB)
    where
        Self: Iterator<Item = (A, B)>,
    {
        <(FromA, FromB) as FromIterator<(A, B)>>::from_iter(self)
    }

    fn cmp<I: IntoIterator<Item = Self::Item>>(self, other: I) -> Ordering where Self::Item: Ord {
        let Some(order) = comparing::compare(self, other.into_iter(), |own, other| Some(Ord::cmp(&own, &other)));
        order
    }

    fn partial_cmp<I: IntoIterator>(self, other: I) -> Option<Ordering> where Self::Item: PartialOrd<I::Item> {
        comparing::compare(self, other.into_iter(), |own, other| PartialOrd::partial_cmp(&own, &other))
    }

    fn eq<I: IntoIterator>(self, other: I) -> bool where Self::Item: PartialEq<I::Item> {
        matches!(comparing::compare(self, other.into_iter(), |own, other| (own == other).then_some(Ordering::Equal)), Some(Ordering::Equal))
    }

    fn ne<I: IntoIterator>(self, other: I) -> bool where Self::Item: PartialEq<I::Item> {
        !Iterator::eq(self, other)
    }

    fn lt<I: IntoIterator>(self, other: I) -> bool where Self::Item: PartialOrd<I::Item> {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_lt)
    }

    fn le<I: IntoIterator>(self, other: I) -> bool where Self::Item: PartialOrd<I::Item> {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_le)
    }

    fn gt<I: IntoIterator>(self, other: I) -> bool where Self::Item: PartialOrd<I::Item> {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_gt)
    }

    fn ge<I: IntoIterator>(self, other: I) -> bool where Self::Item: PartialOrd<I::Item> {
        Iterator::partial_cmp(self, other).is_some_and(Ordering::is_ge)
    }

    fn is_sorted(self) -> bool where Self::Item: PartialOrd {
        self.is_sorted_by(|earlier, later| *earlier <= *later)
    }

    fn is_sorted_by<F: FnMut(&Self::Item, &Self::Item) -> bool>(self, mut in_order: F) -> bool {
        let mut previous = None;
        for item in self {
            if let Some(earlier) = &previous && !in_order(earlier, &item) {
                return false;
            }
            previous = Some(item);
        }
        true
    }

    fn is_sorted_by_key<F: FnMut(Self::Item) -> K, K: PartialOrd>(self, key: F) -> bool {
        self.map(key).is_sorted()
    }
}

impl<I: Iterator + ?Sized> Iterator for &mut I {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        I::next(*self)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        I::size_hint(*self)
    }

    fn nth(&mut self, skipped: usize) -> Option<I::Item> {
        I::nth(*self, skipped)
    }

    // `self.__len()` finds this one first, where `self` is a `&mut`.
    fn __len(&self) -> usize {
        I::__len(*self)
    }

    fn __number(&self, at: int) -> int {
        I::__number(*self, at)
    }

    fn __left(&self) -> int {
        I::__left(*self)
    }

    fn __each<F: FnMut(I::Item)>(self, run: F) {
        I::__lend(self, run)
    }
}

pub trait DoubleEndedIterator: Iterator {
    fn next_back(&mut self) -> Option<Self::Item>;

    fn __each_back<F: FnMut(Self::Item)>(self, run: F) {
        self.__each_back_in_turn(run)
    }

    fn __each_back_in_turn<F: FnMut(Self::Item)>(mut self, mut run: F) {
        if Self::__PURE {
            for i in (0..self.__len()).rev() {
                count_by(|| self.__number(i as int));
                run(self.__at(i));
            }
        } else {
            while let Some(item) = self.next_back() {
                run(item);
            }
        }
    }

    fn nth_back(&mut self, skipped: usize) -> Option<Self::Item> {
        for _ in 0..skipped {
            self.next_back()?;
        }
        self.next_back()
    }

    fn rfold<B, F: FnMut(B, Self::Item) -> B>(self, initial: B, step: F) -> B {
        self.rev().fold(initial, step)
    }

    #[by_value = "__rfind"]
    fn rfind<P: FnMut(&Self::Item) -> bool>(&mut self, test: P) -> Option<Self::Item> {
        <&mut Self>::rev(self).__find(test)
    }

    fn __rfind<P: FnMut(&Self::Item) -> bool>(self, test: P) -> Option<Self::Item> {
        self.rev().__find(test)
    }

    #[final]
    fn try_rfold<B, F: FnMut(B, Self::Item) -> R, R: Try<Output = B>>(&mut self, initial: B, step: F) -> R {
        <&mut Self>::rev(self).__try_fold(initial, step)
    }
}

impl<I: DoubleEndedIterator + ?Sized> DoubleEndedIterator for &mut I {
    fn next_back(&mut self) -> Option<I::Item> {
        I::next_back(*self)
    }
}

pub trait ExactSizeIterator: Iterator {
    fn len(&self) -> usize {
        let (least, most) = self.size_hint();
        assert!(Self::__PURE || most == Some(least), "the iterator's `size_hint` is not exact");
        least
    }
}

impl<I: ExactSizeIterator + ?Sized> ExactSizeIterator for &mut I {
    fn len(&self) -> usize {
        I::len(*self)
    }
}

#[assumed]
pub trait FusedIterator: Iterator {}

pub trait IntoIterator {
    type Item;
    type IntoIter: Iterator<Item = Self::Item>;
    fn into_iter(self) -> Self::IntoIter;
}

impl<I: Iterator> IntoIterator for I {
    type Item = I::Item;
    type IntoIter = I;
    fn into_iter(self) -> I {
        self
    }
}
