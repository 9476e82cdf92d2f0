mod chunks;
mod extras;
mod iteration;
mod sorting;
mod splitting;

use crate::intrinsics::*;
pub use extras::EscapeAscii;
pub use chunks::{Chunks, ChunksExact, ChunksExactMut, ChunksMut, Windows};
pub use extras::ArrayWindows;
pub use iteration::{Iter, IterMut};
pub use splitting::{ChunkBy, ChunkByMut, RChunks, RChunksExact, RChunksExactMut, RChunksMut, RSplit, RSplitMut, RSplitN};
pub use splitting::{RSplitNMut, Split, SplitInclusive, SplitInclusiveMut, SplitMut, SplitN, SplitNMut};

/// What `get` takes. The front end knows what each means.
pub trait SliceIndex<T: ?Sized> {
    type Output: ?Sized;
}

impl<T> SliceIndex<[T]> for usize {
    type Output = T;
}

impl<T, R: IndexRange> SliceIndex<[T]> for R {
    type Output = [T];
}

impl<R: IndexRange> SliceIndex<str> for R {
    type Output = str;
}

pub(crate) trait IndexRange {}
impl IndexRange for crate::ops::Range<usize> {}
impl IndexRange for crate::ops::RangeInclusive<usize> {}
impl IndexRange for crate::ops::RangeFrom<usize> {}
impl IndexRange for crate::ops::RangeTo<usize> {}
impl IndexRange for crate::ops::RangeToInclusive<usize> {}
impl IndexRange for crate::ops::RangeFull {}

/// The methods that give parts of a slice, once shared and once mutable.
macro_rules! parts {
    ([$($mutable:tt)?] $first:ident $last:ident $split_first:ident $split_last:ident $first_chunk:ident $last_chunk:ident
        $split_first_chunk:ident $split_last_chunk:ident $split_at:ident $split_at_checked:ident) => {
        pub const fn $first(&$($mutable)? self) -> Option<&$($mutable)? T> {
            if self.len() != 0 { Some(unsafe { &$($mutable)? self[0] }) } else { None }
        }

        pub const fn $last(&$($mutable)? self) -> Option<&$($mutable)? T> {
            if self.len() != 0 { Some(unsafe { &$($mutable)? self[self.len() - 1] }) } else { None }
        }

        pub const fn $split_first(&$($mutable)? self) -> Option<(&$($mutable)? T, &$($mutable)? [T])> {
            if self.len() != 0 { Some(unsafe { (&$($mutable)? self[0], &$($mutable)? self[1..]) }) } else { None }
        }

        pub const fn $split_last(&$($mutable)? self) -> Option<(&$($mutable)? T, &$($mutable)? [T])> {
            let len = self.len();
            if len != 0 { Some(unsafe { (&$($mutable)? self[len - 1], &$($mutable)? self[..len - 1]) }) } else { None }
        }

        pub const fn $first_chunk<const N: usize>(&$($mutable)? self) -> Option<&$($mutable)? [T; N]> {
            if N <= self.len() { Some(array_at(self, 0)) } else { None }
        }

        pub const fn $last_chunk<const N: usize>(&$($mutable)? self) -> Option<&$($mutable)? [T; N]> {
            if N <= self.len() { Some(array_at(self, unsafe { self.len() - N })) } else { None }
        }

        pub const fn $split_first_chunk<const N: usize>(&$($mutable)? self) -> Option<(&$($mutable)? [T; N], &$($mutable)? [T])> {
            if N <= self.len() { Some((array_at(self, 0), unsafe { &$($mutable)? self[N..] })) } else { None }
        }

        pub const fn $split_last_chunk<const N: usize>(&$($mutable)? self) -> Option<(&$($mutable)? [T], &$($mutable)? [T; N])> {
            let len = self.len();
            if N <= len { Some(unsafe { (&$($mutable)? self[..len - N], array_at(self, len - N)) }) } else { None }
        }

        pub const fn $split_at(&$($mutable)? self, at: usize) -> (&$($mutable)? [T], &$($mutable)? [T]) {
            (&$($mutable)? self[..at], unsafe { &$($mutable)? self[at..] })
        }

        pub const fn $split_at_checked(&$($mutable)? self, at: usize) -> Option<(&$($mutable)? [T], &$($mutable)? [T])> {
            if at <= self.len() { Some(unsafe { self.$split_at(at) }) } else { None }
        }
    };
}

impl<T> [T] {
    pub const fn len(&self) -> usize;
    pub fn get<I: SliceIndex<[T]>>(&self, index: I) -> Option<&I::Output>;
    pub fn get_mut<I: SliceIndex<[T]>>(&mut self, index: I) -> Option<&mut I::Output>;
    pub const fn reverse(&mut self);

    pub const fn is_empty(&self) -> bool {
        self.len() == 0
    }

    parts!([] first last split_first split_last first_chunk last_chunk split_first_chunk split_last_chunk split_at split_at_checked);
    parts!([mut] first_mut last_mut split_first_mut split_last_mut first_chunk_mut last_chunk_mut split_first_chunk_mut
        split_last_chunk_mut split_at_mut split_at_mut_checked);

    pub const fn iter(&self) -> Iter<'_, T> {
        Iter { elements: self }
    }

    pub const fn iter_mut(&mut self) -> IterMut<'_, T> {
        IterMut { elements: self }
    }

    pub const fn chunks(&self, size: usize) -> Chunks<'_, T> {
        assert!(size != 0, "the size or step is 0");
        Chunks { elements: self, size }
    }

    pub const fn chunks_mut(&mut self, size: usize) -> ChunksMut<'_, T> {
        assert!(size != 0, "the size or step is 0");
        ChunksMut { elements: self, size }
    }

    pub const fn chunks_exact(&self, size: usize) -> ChunksExact<'_, T> {
        assert!(size != 0, "the size or step is 0");
        ChunksExact { elements: self, size, remainder: unsafe { &self[self.len() - self.len() % size..][..self.len() % size] } }
    }

    pub const fn chunks_exact_mut(&mut self, size: usize) -> ChunksExactMut<'_, T> {
        assert!(size != 0, "the size or step is 0");
        let len = self.len();
        ChunksExactMut { elements: self, size, remainder: unsafe { &mut self[len - len % size..][..len % size] } }
    }

    pub const fn windows(&self, size: usize) -> Windows<'_, T> {
        assert!(size != 0, "the size or step is 0");
        Windows { elements: self, size }
    }

    pub fn starts_with(&self, prefix: &[T]) -> bool where T: PartialEq {
        prefix.len() <= self.len() && *prefix == *unsafe { &self[..prefix.len()] }
    }

    pub fn ends_with(&self, suffix: &[T]) -> bool where T: PartialEq {
        suffix.len() <= self.len() && *suffix == *unsafe { &self[self.len() - suffix.len()..][..suffix.len()] }
    }

    pub fn strip_prefix<P: AsRef<[T]> + ?Sized>(&self, prefix: &P) -> Option<&[T]> where T: PartialEq {
        let prefix = prefix.as_ref();
        if prefix.len() <= self.len() && *unsafe { &self[..prefix.len()] } == *prefix { Some(unsafe { &self[prefix.len()..] }) } else { None }
    }

    pub fn strip_suffix<P: AsRef<[T]> + ?Sized>(&self, suffix: &P) -> Option<&[T]> where T: PartialEq {
        let suffix = suffix.as_ref();
        let at = self.len().checked_sub(suffix.len())?;
        if *unsafe { &self[at..][..suffix.len()] } == *suffix { Some(unsafe { &self[..at] }) } else { None }
    }

    pub fn contains(&self, wanted: &T) -> bool where T: PartialEq {
        let is_there = self.iter().any(|element| *element == *wanted);
        if is_integer::<T>() {
            claim!(is_there == exists(|i: usize| i < self.len() && self[i] == *wanted));
        }
        is_there
    }

    pub const fn swap(&mut self, first: usize, second: usize) {
        swap_elements(self, first, second)
    }

    pub fn fill(&mut self, value: T) where T: Clone {
        if is_plain_clone::<T>() {
            fill_with_copies(self, value);
        } else if let Some((last, others)) = self.split_last_mut() {
            for other in others {
                other.clone_from(&value);
            }
            *last = value;
        }
    }

    pub const fn rotate_left(&mut self, by: usize) {
        self[..by].reverse();
        unsafe { self[by..].reverse() };
        self.reverse();
    }

    pub const fn rotate_right(&mut self, by: usize) {
        in_bounds(by <= self.len(), "");
        unsafe { self.rotate_left(self.len() - by) }
    }

    pub const fn copy_from_slice(&mut self, source: &[T]) where T: Copy {
        in_bounds(self.len() == source.len(), "the slices differ in length");
        copy_elements(self, source);
    }

    pub fn copy_within<R: crate::ops::RangeBounds<usize>>(&mut self, source: R, start: usize) where T: Copy {
        let (first, end) = crate::ops::limits(&source, self.len());
        let from: &[T] = unsafe { &self[first..end] };
        in_bounds(start <= unsafe { self.len() - from.len() }, "");
        copy_elements(unsafe { &mut self[start..][..from.len()] }, from);
    }

    pub fn to_vec(&self) -> Vec<T> where T: Clone {
        let mut items = Vec::new();
        items.extend_from_slice(self);
        items
    }
}

impl<T, I: SliceIndex<[T]>> crate::ops::Index<I> for [T] {
    type Output = I::Output;
    fn index(&self, index: I) -> &I::Output {
        element(self, index)
    }
}

impl<T, I: SliceIndex<[T]>> crate::ops::IndexMut<I> for [T] {
    fn index_mut(&mut self, index: I) -> &mut I::Output {
        element(self, index)
    }
}

impl<A: PartialEq<B>, B> PartialEq<[B]> for [A] {
    fn eq(&self, other: &[B]) -> bool {
        if is_plain_eq::<A, B>() {
            same_elements(self, other)
        } else {
            self.len() == other.len() && self.iter().zip(other).all(|(own, other)| *own == *other)
        }
    }
}

impl<T: Eq> Eq for [T] {}

impl<T: PartialOrd> PartialOrd for [T] {
    fn partial_cmp(&self, other: &[T]) -> Option<crate::cmp::Ordering> {
        for (own, other) in self.iter().zip(other) {
            let order = T::partial_cmp(own, other);
            if !matches!(order, Some(crate::cmp::Ordering::Equal)) {
                return order;
            }
        }
        Some(self.len().cmp(&other.len()))
    }
}

impl<T: Ord> Ord for [T] {
    fn cmp(&self, other: &[T]) -> crate::cmp::Ordering {
        for (own, other) in self.iter().zip(other) {
            let order = T::cmp(own, other);
            if order.is_ne() {
                return order;
            }
        }
        self.len().cmp(&other.len())
    }
}

impl<T> AsRef<[T]> for [T] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> AsMut<[T]> for [T] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T> Default for &[T] {
    fn default() -> Self {
        &[]
    }
}

impl<T> Default for &mut [T] {
    fn default() -> Self {
        &mut []
    }
}

impl<T: Clone> ToOwned for [T] {
    type Owned = Vec<T>;
    fn to_owned(&self) -> Vec<T> {
        self.to_vec()
    }
}

impl<'a, T> IntoIterator for &'a [T] {
    type Item = &'a T;
    type IntoIter = Iter<'a, T>;
    fn into_iter(self) -> Iter<'a, T> {
        self.iter()
    }
}

impl<'a, T> IntoIterator for &'a mut [T] {
    type Item = &'a mut T;
    type IntoIter = IterMut<'a, T>;
    fn into_iter(self) -> IterMut<'a, T> {
        self.iter_mut()
    }
}
