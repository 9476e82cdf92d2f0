//! Iterators over the parts of a slice that a closure marks off, and over chunks from its end.

use super::{ChunksExact, ChunksExactMut};
use crate::intrinsics::*;

/// An iterator whose parts are not empty and make up the whole, by where the first ends and the last starts.
macro_rules! in_runs {
    ([$($mutable:tt)?] $name:ident, $bound:ident($($params:tt)*) -> bool, $own:ident $all:ident, $end:expr, $start:expr) => {
        impl<'a, T, P: $bound($($params)*) -> bool> Iterator for $name<'a, T, P> {
            type Item = &'a $($mutable)? [T];
            const __FINITE: bool = true;

            fn next(&mut $own) -> Option<Self::Item> {
                let $all = &$($mutable)? *$own.rest;
                if $all.len() == 0 {
                    return None;
                }
                let end = $end;
                $own.rest = unsafe { &$($mutable)? $all[end..] };
                Some(unsafe { &$($mutable)? $all[..end] })
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.rest.len().min(1), Some(self.rest.len()))
            }

            fn __left(&self) -> int {
                self.rest.len() as int
            }
        }

        impl<'a, T, P: $bound($($params)*) -> bool> DoubleEndedIterator for $name<'a, T, P> {
            fn next_back(&mut $own) -> Option<Self::Item> {
                let $all = &$($mutable)? *$own.rest;
                if $all.len() == 0 {
                    return None;
                }
                let start = $start;
                $own.rest = unsafe { &$($mutable)? $all[..start] };
                Some(unsafe { &$($mutable)? $all[start..] })
            }
        }
    };
}

macro_rules! splitting {
    ([$($mutable:tt)?] $split:ident $Split:ident $rsplit:ident $RSplit:ident $inclusive:ident $Inclusive:ident
        $splitn:ident $SplitN:ident $rsplitn:ident $RSplitN:ident $chunk_by:ident $ChunkBy:ident) => {
        impl<T> [T] {
            pub fn $split<F: FnMut(&T) -> bool>(&$($mutable)? self, test: F) -> $Split<'_, T, F> {
                $Split { rest: self, test, is_done: false }
            }

            pub fn $rsplit<F: FnMut(&T) -> bool>(&$($mutable)? self, test: F) -> $RSplit<'_, T, F> {
                $RSplit { inner: self.$split(test) }
            }

            pub fn $inclusive<F: FnMut(&T) -> bool>(&$($mutable)? self, test: F) -> $Inclusive<'_, T, F> {
                $Inclusive { rest: self, test }
            }

            pub fn $splitn<F: FnMut(&T) -> bool>(&$($mutable)? self, most: usize, test: F) -> $SplitN<'_, T, F> {
                $SplitN { inner: self.$split(test), most }
            }

            pub fn $rsplitn<F: FnMut(&T) -> bool>(&$($mutable)? self, most: usize, test: F) -> $RSplitN<'_, T, F> {
                $RSplitN { inner: self.$split(test), most }
            }

            pub const fn $chunk_by<F: FnMut(&T, &T) -> bool>(&$($mutable)? self, test: F) -> $ChunkBy<'_, T, F> {
                $ChunkBy { rest: self, test }
            }
        }

        #[derive(Clone)]
        pub struct $Split<'a, T, P> {
            rest: &'a $($mutable)? [T],
            test: P,
            is_done: bool,
        }

        impl<'a, T, P> $Split<'a, T, P> {
            fn finish(&mut self) -> Option<&'a $($mutable)? [T]> {
                if crate::mem::replace(&mut self.is_done, true) { None } else { Some(crate::mem::take(&mut self.rest)) }
            }
        }

        impl<'a, T, P: FnMut(&T) -> bool> Iterator for $Split<'a, T, P> {
            type Item = &'a $($mutable)? [T];
            const __FINITE: bool = true;

            fn next(&mut self) -> Option<Self::Item> {
                if self.is_done {
                    return None;
                }
                let all = &$($mutable)? *self.rest;
                let Some(at) = all.iter().position(&mut self.test) else { return self.finish() };
                self.rest = unsafe { &$($mutable)? all[at + 1..] };
                Some(unsafe { &$($mutable)? all[..at] })
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                if self.is_done { (0, Some(0)) } else { (1, Some(self.rest.len().saturating_add(1))) }
            }

            fn __left(&self) -> int {
                self.rest.len() as int + !self.is_done as int
            }
        }

        impl<'a, T, P: FnMut(&T) -> bool> DoubleEndedIterator for $Split<'a, T, P> {
            fn next_back(&mut self) -> Option<Self::Item> {
                if self.is_done {
                    return None;
                }
                let all = &$($mutable)? *self.rest;
                let Some(at) = all.iter().rposition(&mut self.test) else { return self.finish() };
                self.rest = unsafe { &$($mutable)? all[..at] };
                Some(unsafe { &$($mutable)? all[at + 1..] })
            }
        }

        #[derive(Clone)]
        pub struct $RSplit<'a, T, P> {
            inner: $Split<'a, T, P>,
        }

        forwarding!(['a, T, P: FnMut(&T) -> bool] $RSplit<'a, T, P>, &'a $($mutable)? [T], next_back next);

        pub struct $SplitN<'a, T, P> {
            inner: $Split<'a, T, P>,
            most: usize,
        }

        pub struct $RSplitN<'a, T, P> {
            inner: $Split<'a, T, P>,
            most: usize,
        }

        limited!(['a, T, P: FnMut(&T) -> bool] $SplitN<'a, T, P>, &'a $($mutable)? [T], next, at_most);
        limited!(['a, T, P: FnMut(&T) -> bool] $RSplitN<'a, T, P>, &'a $($mutable)? [T], next_back, at_most);

        #[derive(Clone)]
        pub struct $Inclusive<'a, T, P> {
            rest: &'a $($mutable)? [T],
            test: P,
        }

        in_runs!([$($mutable)?] $Inclusive, FnMut(&T) -> bool, self all,
            all.iter().position(&mut self.test).map_or(all.len(), |at| unsafe { at + 1 }),
            unsafe { &all[..all.len() - 1] }.iter().rposition(&mut self.test).map_or(0, |at| unsafe { at + 1 }));

        #[derive(Clone)]
        pub struct $ChunkBy<'a, T, P> {
            rest: &'a $($mutable)? [T],
            test: P,
        }

        in_runs!([$($mutable)?] $ChunkBy, FnMut(&T, &T) -> bool, self all,
            (1..all.len()).find(|&at| !(self.test)(unsafe { &all[at - 1] }, unsafe { &all[at] })).unwrap_or(all.len()),
            (1..all.len()).rfind(|&at| !(self.test)(unsafe { &all[at - 1] }, unsafe { &all[at] })).unwrap_or(0));
    };
}

fn at_most(hint: (usize, Option<usize>), most: usize) -> (usize, Option<usize>) {
    (hint.0.min(most), Some(hint.1.map_or(most, |own| own.min(most))))
}

splitting!([] split Split rsplit RSplit split_inclusive SplitInclusive splitn SplitN rsplitn RSplitN chunk_by ChunkBy);
splitting!([mut] split_mut SplitMut rsplit_mut RSplitMut split_inclusive_mut SplitInclusiveMut splitn_mut SplitNMut
    rsplitn_mut RSplitNMut chunk_by_mut ChunkByMut);

macro_rules! from_the_end {
    ([$($mutable:tt)?] $rchunks:ident $RChunks:ident $exact:ident $Exact:ident $forward:ident $Forward:ident) => {
        impl<T> [T] {
            pub const fn $rchunks(&$($mutable)? self, size: usize) -> $RChunks<'_, T> {
                assert!(size != 0, "the size or step is 0");
                $RChunks { rest: self, size }
            }

            pub const fn $exact(&$($mutable)? self, size: usize) -> $Exact<'_, T> {
                assert!(size != 0, "the size or step is 0");
                let odd = unsafe { self.len() % size };
                unsafe { $Exact { remainder: &$($mutable)? self[..odd], inner: self[odd..].$forward(size) } }
            }
        }

        #[derive(Clone)]
        pub struct $RChunks<'a, T> {
            rest: &'a $($mutable)? [T],
            size: usize,
        }

        impl<'a, T> Iterator for $RChunks<'a, T> {
            type Item = &'a $($mutable)? [T];
            const __COUNTED: bool = true;
            const __PURE: bool = true;

            fn next(&mut self) -> Option<Self::Item> {
                let all = &$($mutable)? *self.rest;
                let start = all.len().checked_sub(1).map(|_| all.len().saturating_sub(self.size))?;
                self.rest = unsafe { &$($mutable)? all[..start] };
                Some(unsafe { &$($mutable)? all[start..] })
            }

            fn __len(&self) -> usize {
                unsafe { self.rest.len().div_ceil(self.size) }
            }

            fn __at(&mut self, at: usize) -> Self::Item {
                let end = unsafe { self.rest.len() - at * self.size };
                unsafe { &$($mutable)? self.rest[end.saturating_sub(self.size)..end] }
            }
        }

        impl<'a, T> DoubleEndedIterator for $RChunks<'a, T> {
            fn next_back(&mut self) -> Option<Self::Item> {
                let all = &$($mutable)? *self.rest;
                let last = all.len().checked_sub(1)?;
                let end = unsafe { last % self.size + 1 };
                self.rest = unsafe { &$($mutable)? all[end..] };
                Some(unsafe { &$($mutable)? all[..end] })
            }
        }

        impl<'a, T> ExactSizeIterator for $RChunks<'a, T> {}

        pub struct $Exact<'a, T> {
            inner: $Forward<'a, T>,
            remainder: &'a $($mutable)? [T],
        }

        forwarding!(['a, T] $Exact<'a, T>, &'a $($mutable)? [T], next_back next);

        impl<'a, T> ExactSizeIterator for $Exact<'a, T> {}
    };
}

from_the_end!([] rchunks RChunks rchunks_exact RChunksExact chunks_exact ChunksExact);
from_the_end!([mut] rchunks_mut RChunksMut rchunks_exact_mut RChunksExactMut chunks_exact_mut ChunksExactMut);

impl<'a, T> RChunksExact<'a, T> {
    pub fn remainder(&self) -> &'a [T] {
        self.remainder
    }
}

impl<'a, T> RChunksExactMut<'a, T> {
    pub fn into_remainder(self) -> &'a mut [T] {
        self.remainder
    }
}
