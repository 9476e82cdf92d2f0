use crate::intrinsics::*;

#[range]
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Range<Idx> {
    pub start: Idx,
    pub end: Idx,
}

#[range]
#[derive(Clone, PartialEq, Eq)]
pub struct RangeInclusive<Idx> {
    start: Idx,
    end: Idx,
    /// It has given its last value, which is both its ends.
    exhausted: bool,
}

#[range]
#[derive(Clone, PartialEq, Eq)]
pub struct RangeFrom<Idx> {
    pub start: Idx,
}

#[range]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RangeTo<Idx> {
    pub end: Idx,
}

#[range]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct RangeToInclusive<Idx> {
    pub end: Idx,
}

#[range]
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct RangeFull;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Bound<T> {
    Included(T),
    Excluded(T),
    Unbounded,
}

pub trait RangeBounds<T: ?Sized> {
    fn start_bound(&self) -> Bound<&T>;
    fn end_bound(&self) -> Bound<&T>;

    fn contains<U: PartialOrd<T> + ?Sized>(&self, item: &U) -> bool where T: PartialOrd<U> {
        let is_past_start = match self.start_bound() {
            Bound::Included(start) => *start <= *item,
            Bound::Excluded(start) => *start < *item,
            Bound::Unbounded => true,
        };
        is_past_start && match self.end_bound() {
            Bound::Included(end) => *item <= *end,
            Bound::Excluded(end) => *item < *end,
            Bound::Unbounded => true,
        }
    }
}

/// The first position of a range in so many elements, and the one after its last. It traps if they have no such part.
pub(crate) fn limits<R: RangeBounds<usize>>(range: &R, len: usize) -> (usize, usize) {
    let past = |at: usize| {
        in_bounds(at < len, "");
        unsafe { at + 1 }
    };
    let start = match range.start_bound() {
        Bound::Included(start) => *start,
        Bound::Excluded(start) => past(*start),
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(end) => past(*end),
        Bound::Excluded(end) => *end,
        Bound::Unbounded => len,
    };
    in_bounds(start <= end && end <= len, "");
    (start, end)
}

impl<T> Bound<T> {
    pub const fn as_ref(&self) -> Bound<&T> {
        match self {
            Bound::Included(value) => Bound::Included(value),
            Bound::Excluded(value) => Bound::Excluded(value),
            Bound::Unbounded => Bound::Unbounded,
        }
    }

    pub fn map<U, F: FnOnce(T) -> U>(self, change: F) -> Bound<U> {
        match self {
            Bound::Included(value) => Bound::Included(change(value)),
            Bound::Excluded(value) => Bound::Excluded(change(value)),
            Bound::Unbounded => Bound::Unbounded,
        }
    }
}

impl<T: Clone> Bound<&T> {
    pub fn cloned(self) -> Bound<T> {
        self.map(T::clone)
    }
}

macro_rules! bounds {
    ($range:ty, $own:ident => $start:expr, $end:expr) => {
        impl<T> RangeBounds<T> for $range {
            fn start_bound(&$own) -> Bound<&T> { $start }
            fn end_bound(&$own) -> Bound<&T> { $end }
        }
    };
}

bounds!(Range<T>, self => Bound::Included(&self.start), Bound::Excluded(&self.end));
bounds!(RangeFrom<T>, self => Bound::Included(&self.start), Bound::Unbounded);
bounds!(RangeTo<T>, self => Bound::Unbounded, Bound::Excluded(&self.end));
bounds!(RangeToInclusive<T>, self => Bound::Unbounded, Bound::Included(&self.end));
bounds!((Bound<T>, Bound<T>), self => self.0.as_ref(), self.1.as_ref());
bounds!(RangeFull, self => Bound::Unbounded, Bound::Unbounded);
bounds!(RangeInclusive<T>, self => Bound::Included(&self.start), {
    if self.exhausted { Bound::Excluded(&self.end) } else { Bound::Included(&self.end) }
});

impl<Idx: PartialOrd> Range<Idx> {
    pub fn contains<U: PartialOrd<Idx> + ?Sized>(&self, item: &U) -> bool where Idx: PartialOrd<U> {
        self.start <= *item && *item < self.end
    }

    pub fn is_empty(&self) -> bool {
        !(self.start < self.end)
    }
}

impl<Idx> RangeInclusive<Idx> {
    #[promotable]
    pub const fn new(start: Idx, end: Idx) -> RangeInclusive<Idx> {
        RangeInclusive { start, end, exhausted: false }
    }

    pub const fn start(&self) -> &Idx {
        &self.start
    }

    pub const fn end(&self) -> &Idx {
        &self.end
    }

    pub fn into_inner(self) -> (Idx, Idx) {
        (self.start, self.end)
    }
}

impl<Idx: PartialOrd> RangeInclusive<Idx> {
    pub fn contains<U: PartialOrd<Idx> + ?Sized>(&self, item: &U) -> bool where Idx: PartialOrd<U> {
        self.start <= *item && if self.exhausted { *item < self.end } else { *item <= self.end }
    }

    pub fn is_empty(&self) -> bool {
        self.exhausted || !(self.start <= self.end)
    }
}

impl<Idx: PartialOrd> RangeFrom<Idx> {
    pub fn contains<U: PartialOrd<Idx> + ?Sized>(&self, item: &U) -> bool where Idx: PartialOrd<U> {
        self.start <= *item
    }
}

impl<Idx: PartialOrd> RangeTo<Idx> {
    pub fn contains<U: PartialOrd<Idx> + ?Sized>(&self, item: &U) -> bool where Idx: PartialOrd<U> {
        *item < self.end
    }
}

impl<Idx: PartialOrd> RangeToInclusive<Idx> {
    pub fn contains<U: PartialOrd<Idx> + ?Sized>(&self, item: &U) -> bool where Idx: PartialOrd<U> {
        *item <= self.end
    }
}

/// What a range can run over.
trait Step: Copy + PartialOrd {
    const BYTES: usize;
    /// The value so many steps on, which exists.
    fn after(self, count: usize) -> Self;
    fn before(self, count: usize) -> Self;
    /// The same, or a trap.
    fn checked_after(self, count: usize) -> Self;
    /// How many values lie between, or `usize::MAX` if there are more.
    fn count_to(self, end: Self, inclusive: bool) -> usize;
}

impl<T: Integer> Step for T {
    const BYTES: usize = T::BITS as usize / 8;

    fn after(self, count: usize) -> T {
        if Self::BYTES <= 8 { count_from(self, count) } else { unsafe { self + count as T } }
    }

    fn before(self, count: usize) -> T {
        if Self::BYTES <= 8 { unsafe { (self as i128 - count as i128) as T } } else { unsafe { self - count as T } }
    }

    fn checked_after(self, count: usize) -> T {
        no_overflow(count <= self.count_to(T::MAX, false));
        self.after(count)
    }

    fn count_to(self, end: T, inclusive: bool) -> usize {
        if Self::BYTES <= 8 {
            count_between(self, end, inclusive)
        } else if end < self {
            0
        } else {
            (Ord::min(end.abs_diff(self) as u128, usize::MAX as u128) as usize).saturating_add(inclusive as usize)
        }
    }
}

/// The place of a `char` among all, with no gap for the surrogates.
fn rank(letter: char) -> u32 {
    if (letter as u32) < 0xD800 { letter as u32 } else { unsafe { letter as u32 - 0x800 } }
}

fn ranked(rank: u32) -> char {
    unsafe { (if rank < 0xD800 { rank } else { rank + 0x800 }) as char }
}

impl Step for char {
    const BYTES: usize = 4;

    fn after(self, count: usize) -> char {
        ranked(rank(self).after(count))
    }

    fn before(self, count: usize) -> char {
        ranked(rank(self).before(count))
    }

    fn checked_after(self, count: usize) -> char {
        no_overflow(count < self.count_to(char::MAX, true));
        self.after(count)
    }

    fn count_to(self, end: char, inclusive: bool) -> usize {
        rank(self).count_to(rank(end), inclusive)
    }
}

/// A clause takes the length of any range for exact, and so is undefined where it is not.
fn countable(count: int) {
    no_overflow(count <= usize::MAX as int)
}

impl<A: Step> Iterator for Range<A> {
    type Item = A;
    const __COUNTED: bool = A::BYTES <= size_of::<usize>();
    const __PURE: bool = Self::__COUNTED;

    fn next(&mut self) -> Option<A> {
        if self.start < self.end {
            let item = self.start;
            self.start = item.after(1);
            Some(item)
        } else {
            None
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.__len();
        (count, if Self::__COUNTED || count < usize::MAX || self.start.after(count) == self.end { Some(count) } else { None })
    }

    fn nth(&mut self, skipped: usize) -> Option<A> {
        let count = Ord::min(skipped, self.__len());
        self.start = if self.end < self.start { self.end } else { self.start.after(count) };
        self.next()
    }

    fn last(self) -> Option<A> {
        if self.start < self.end { Some(self.end.before(1)) } else { None }
    }

    fn max(self) -> Option<A> {
        self.last()
    }

    fn min(self) -> Option<A> {
        if self.start < self.end { Some(self.start) } else { None }
    }

    fn __len(&self) -> usize {
        if is_unbounded::<A>() {
            countable(self.end as int - self.start as int);
        }
        self.start.count_to(self.end, false)
    }

    fn __at(&mut self, at: usize) -> A {
        self.start.after(at)
    }

    fn __number(&self, at: int) -> int {
        self.start as int + at
    }

    fn __each<F: FnMut(A)>(self, mut run: F) {
        if is_integer::<A>() { for item in self { run(item) } } else { self.__each_in_turn(run) }
    }
}

impl<A: Step> DoubleEndedIterator for Range<A> {
    fn next_back(&mut self) -> Option<A> {
        if self.start < self.end {
            self.end = self.end.before(1);
            Some(self.end)
        } else {
            None
        }
    }

    fn __each_back<F: FnMut(A)>(self, mut run: F) {
        if is_integer::<A>() { for item in self.rev() { run(item) } } else { self.__each_back_in_turn(run) }
    }
}

impl<A: Step> ExactSizeIterator for Range<A> {}

impl<A: Step> Iterator for RangeInclusive<A> {
    type Item = A;
    const __COUNTED: bool = Self::__PURE || A::BYTES == 8 && has_wide_pointers();
    const __SATURATES: bool = !Self::__PURE;
    const __PURE: bool = A::BYTES < size_of::<usize>() || is_in_a_clause();

    fn next(&mut self) -> Option<A> {
        if self.is_empty() {
            None
        } else {
            let item = self.start;
            if item < self.end { self.start = item.after(1) } else { self.exhausted = true }
            Some(item)
        }
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        let count = self.__len();
        (count, if Self::__PURE || count < usize::MAX || self.start.after(count.saturating_sub(1)) == self.end { Some(count) } else { None })
    }

    fn nth(&mut self, skipped: usize) -> Option<A> {
        if self.is_empty() {
            return None;
        }
        let most = self.start.count_to(self.end, false);
        self.start = self.start.after(Ord::min(skipped, most));
        self.exhausted = skipped > most;
        self.next()
    }

    fn last(self) -> Option<A> {
        if self.is_empty() { None } else { Some(self.end) }
    }

    fn max(self) -> Option<A> {
        self.last()
    }

    fn min(self) -> Option<A> {
        if self.is_empty() { None } else { Some(self.start) }
    }

    fn __len(&self) -> usize {
        if is_in_a_clause() && (is_unbounded::<A>() || A::BYTES >= size_of::<usize>()) {
            countable(self.end as int - self.start as int + 1);
        }
        if self.exhausted { 0 } else { self.start.count_to(self.end, true) }
    }

    fn __at(&mut self, at: usize) -> A {
        self.start.after(at)
    }

    fn __number(&self, at: int) -> int {
        self.start as int + at
    }

    fn __each<F: FnMut(A)>(self, mut run: F) {
        if !is_integer::<A>() {
            self.__each_in_turn(run)
        } else if !self.exhausted {
            for item in self.start..=self.end { run(item) }
        }
    }
}

impl<A: Step> DoubleEndedIterator for RangeInclusive<A> {
    fn next_back(&mut self) -> Option<A> {
        if self.is_empty() {
            None
        } else {
            let item = self.end;
            if self.start < item { self.end = item.before(1) } else { self.exhausted = true }
            Some(item)
        }
    }

    fn __each_back<F: FnMut(A)>(self, mut run: F) {
        if !is_integer::<A>() {
            self.__each_back_in_turn(run)
        } else if !self.exhausted {
            for item in (self.start..=self.end).rev() { run(item) }
        }
    }
}

impl<A: Step> ExactSizeIterator for RangeInclusive<A> {}

impl<A: Step> Iterator for RangeFrom<A> {
    type Item = A;
    const __COUNTED: bool = A::BYTES <= size_of::<usize>() || has_wide_pointers();
    const __SATURATES: bool = A::BYTES >= size_of::<usize>();

    fn next(&mut self) -> Option<A> {
        let item = self.start;
        self.start = item.checked_after(1);
        Some(item)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (usize::MAX, None)
    }

    fn nth(&mut self, skipped: usize) -> Option<A> {
        self.start = self.start.checked_after(skipped);
        self.next()
    }

    fn __len(&self) -> usize {
        usize::MAX
    }

    /// It computes the value after the one that it gives.
    fn __at(&mut self, at: usize) -> A {
        unsafe { self.start.checked_after(at + 1) };
        self.start.after(at)
    }

    fn __number(&self, at: int) -> int {
        self.start as int + at
    }

    fn __each<F: FnMut(A)>(self, mut run: F) {
        if is_integer::<A>() { for item in self { run(item) } } else { self.__each_in_turn(run) }
    }
}
