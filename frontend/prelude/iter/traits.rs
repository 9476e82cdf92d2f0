use crate::intrinsics::*;

pub trait Iterator {
    type Item;
    /// It has `__len` items, which `__at` gives when it is asked for each in turn. An iterator that has more than
    /// `usize::MAX` may say that it has so many, where no machine would get to their end.
    const __COUNTED: bool = false;
    /// Moreover the count is exact, and items may be asked for in any order, or not at all.
    const __PURE: bool = false;

    fn next(&mut self) -> Option<Self::Item>;

    fn __len(&self) -> usize {
        0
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
        if Self::__COUNTED {
            for i in 0..self.__len() {
                count_by(|| self.__number(i as int));
                run(self.__at(i));
            }
        } else {
            while let Some(item) = self.next() {
                run(item);
            }
        }
    }

    /// The same for an iterator that is only borrowed, and so must be right whenever `run` leaves the loop.
    fn __lend<F: FnMut(Self::Item)>(&mut self, mut run: F) {
        while let Some(item) = self.next() {
            run(item);
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        if Self::__PURE { (self.__len(), Some(self.__len())) } else { (0, None) }
    }

    fn count(self) -> usize {
        if Self::__PURE { self.__len() } else { self.fold(0, |count, _| one_more(count)) }
    }

    fn last(self) -> Option<Self::Item> {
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
            if test(&item) {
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

pub trait FromIterator<A> {
    fn from_iter<T: IntoIterator<Item = A>>(items: T) -> Self;
}

pub trait Extend<A> {
    fn extend<T: IntoIterator<Item = A>>(&mut self, items: T);
}

pub trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

pub trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

/// A sum of no floats is `-0.0`, which changes no float that it is added to.
fn empty_sum<T: Number>() -> T {
    if is_integer::<T>() { 0 as T } else { -0.0 as T }
}

impl<T: Number> Sum for T {
    fn sum<I: Iterator<Item = T>>(items: I) -> T {
        items.fold(empty_sum::<T>(), |sum, item| sum + item)
    }
}

impl<'a, T: Number> Sum<&'a T> for T {
    fn sum<I: Iterator<Item = &'a T>>(items: I) -> T {
        items.fold(empty_sum::<T>(), |sum, item| sum + *item)
    }
}

/// In a clause, where a closure's arithmetic is exact.
impl<T: Integer> Sum<int> for T {
    fn sum<I: Iterator<Item = int>>(items: I) -> T {
        items.fold(0 as T, |sum, item| fitted::<T>(sum as int + item))
    }
}

#[spec]
fn fitted<T: Integer>(value: int) -> T {
    value
}

impl<T: Number> Product for T {
    fn product<I: Iterator<Item = T>>(items: I) -> T {
        items.fold(1 as T, |product, item| product * item)
    }
}

impl<'a, T: Number> Product<&'a T> for T {
    fn product<I: Iterator<Item = &'a T>>(items: I) -> T {
        items.fold(1 as T, |product, item| product * *item)
    }
}
