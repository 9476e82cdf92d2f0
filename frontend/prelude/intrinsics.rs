//! What the library is built from: the kinds of scalars, and the functions of the front end's table.

#[rule]
pub trait Scalar: Copy + PartialEq + PartialOrd + Default {}
/// An integer or a float.
#[rule]
pub trait Number: Scalar {}
/// An integer or a `bool`.
#[rule]
pub trait Bits: Scalar {}
#[rule]
pub trait Integer: Number + Bits + Ord {
    type Unsigned: Integer + Unsigned;
    type Signed: Integer + Signed;
    type Bytes;
}
#[rule]
pub trait Float: Number + Negates {
    type Unsigned: Integer + Unsigned;
    type Bytes;
}
#[rule]
pub trait Signed {}
#[rule]
pub trait Unsigned {}
#[rule]
pub trait Negates: Scalar {}
/// There is a `From`, to another scalar.
#[rule]
pub trait Widens<To>: Scalar {}
/// There is a `TryFrom` that can fail, to another integer.
#[rule]
pub trait Narrows<To>: Scalar {}

/// Whether `clone` copies each scalar, and nothing has a `Drop`.
pub const fn is_plain_clone<T: ?Sized>() -> bool;
/// Whether it is known that `clone` runs written code.
pub const fn has_written_clone<T>() -> bool;
/// Whether `==` compares each scalar.
pub const fn is_plain_eq<A: ?Sized, B: ?Sized>() -> bool;
pub const fn has_drop<T: ?Sized>() -> bool;
pub const fn is_integer<T>() -> bool;
/// Whether it is the `int` of clauses.
pub const fn is_unbounded<T>() -> bool;
/// Whether it is an integer behind any number of references.
pub const fn is_integer_behind<T>() -> bool;
/// Whether a copy of its bytes is as good as the value, and nothing can change them behind `&`.
pub const fn is_bitwise<T>() -> bool;
pub const fn is_big_endian() -> bool;
pub const fn is_unix() -> bool;
pub const fn is_in_a_clause() -> bool;
/// Whether a `zip` of these knows its length beforehand, and so takes no item from the first that the second cannot match.
pub const fn zips_by_index<A, B>() -> bool;
/// Whether Rust passes a `find` of this iterator on to one that we cannot see.
pub const fn wraps_a_callers_iterator<I: ?Sized>() -> bool;
#[rust_only]
#[never_fails]
pub fn either_way() -> bool;
/// Whether the crate is only scanned, and so runs on Rust's library.
pub const fn is_scanned() -> bool;
/// Whether a crate that is only scanned has written the `size_hint` of some part of an iterator.
pub const fn has_written_hint<I>() -> bool;

/// Whether the `find` of an `I` gives this item. A caller's own may ignore the test, or its answer.
pub fn finds<I: ?Sized>(mut passes: impl FnMut() -> bool) -> bool {
    if !wraps_a_callers_iterator::<I>() {
        return passes();
    }
    if either_way() {
        passes();
    }
    either_way()
}
pub const fn has_wide_pointers() -> bool;
pub const fn discriminant_of<T>(value: &T) -> i128;
pub const fn fits<T, To>(value: T) -> bool;

/// Each traps unless the condition holds, as a failure of its own kind. The first message that is a literal is shown.
pub const fn expect(condition: bool, message: &str, otherwise: &str);
pub const fn in_bounds(condition: bool, message: &str);
pub const fn no_overflow(condition: bool);
pub const fn unreachable() -> !;

/// `&whole[at]` for an index or a range, as mutable as the result.
pub const fn element<S, I, R>(whole: S, at: I) -> R;
/// The same elements, as a slice or a `str`.
pub const fn reinterpret<S, R>(whole: S) -> R;
/// The elements from `start` on, as an array.
pub const fn array_at<S, R>(whole: S, start: usize) -> R;
/// For `is_plain_eq`.
pub const fn same_elements<A: ?Sized, B: ?Sized>(left: &A, right: &B) -> bool;
/// For `is_plain_clone`.
pub const fn deep_copy<T>(original: &T) -> T;
/// Runs the written `Drop`s.
pub const fn drop_in_place<T: ?Sized>(place: &mut T);
pub const fn swap_elements<T>(whole: &mut [T], first: usize, second: usize);
pub const fn fill_with_copies<T>(whole: &mut [T], value: T);
/// They have one length, and may overlap.
pub const fn copy_elements<T>(to: &mut [T], from: &[T]);
pub const fn array_from<T, const N: usize, F: FnMut(usize) -> T>(make: &mut F) -> [T; N];
/// The struct with this one field.
pub const fn rewrap<T, R>(content: T) -> R;
/// The one field of a struct.
pub const fn unwrap<T, R>(whole: T) -> R;

/// How many integers of at most 64 bits lie between two, or `usize::MAX` if there are more.
pub const fn count_between<T>(start: T, end: T, inclusive: bool) -> usize;
/// `start + count`, which fits.
pub const fn count_from<T>(start: T, count: usize) -> T;
/// `count + 1`, where that counts the items of an `I` one by one, and so cannot overflow in a lifetime.
pub const fn one_more<I>(count: usize) -> usize;
/// Whether Rust may count or skip more items of an iterator in one step than memory holds.
pub const fn may_leap<I>() -> bool;
/// Whether an iterator may have an item after a `None`.
pub const fn may_resume<I>() -> bool;
/// Whether Rust would come here by `try_fold`, and not by `next`.
pub const fn is_run_by_try_fold() -> bool;
/// Whether Rust passes a `last` of this iterator on to that of a `Repeat`.
pub const fn ends_in_a_repeat<I>() -> bool;
/// Says what the clauses of the `for` that is being run know the coming round by.
pub const fn count_by<F: Fn() -> int>(number: F);

/// The `impl`s of an iterator that moves its `items` out, and still has those from `front` up to `back`.
macro_rules! owning_iterator {
    ([$($generics:tt)*] $name:ty) => {
        impl<$($generics)*> Iterator for $name {
            type Item = T;
            const __COUNTED: bool = !has_drop::<T>();
            const __PURE: bool = Self::__COUNTED;

            fn next(&mut self) -> Option<T> {
                if self.front < self.back {
                    let at = self.front;
                    unsafe { self.front += 1 };
                    Some(unsafe { self.items.value[at] })
                } else {
                    None
                }
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                (self.__len(), Some(self.__len()))
            }

            fn __len(&self) -> usize {
                unsafe { self.back - self.front }
            }

            fn __at(&mut self, at: usize) -> T {
                unsafe { self.items.value[self.front + at] }
            }
        }

        impl<$($generics)*> DoubleEndedIterator for $name {
            fn next_back(&mut self) -> Option<T> {
                if self.front < self.back {
                    unsafe { self.back -= 1 };
                    Some(unsafe { self.items.value[self.back] })
                } else {
                    None
                }
            }
        }

        impl<$($generics)*> ExactSizeIterator for $name {}

        impl<$($generics)*> $name {
            pub fn as_slice(&self) -> &[T] {
                unsafe { &self.items.value[self.front..self.back] }
            }

            pub fn as_mut_slice(&mut self) -> &mut [T] {
                unsafe { &mut self.items.value[self.front..self.back] }
            }
        }

        impl<$($generics)*> Drop for $name {
            fn drop(&mut self) {
                drop_in_place(self.as_mut_slice());
            }
        }
    };
}

/// The `impl`s of an iterator that gives what its `inner` does, by these methods.
macro_rules! forwarding {
    ([$($generics:tt)*] $name:ty, $item:ty, $next:ident $($next_back:ident)?) => {
        impl<$($generics)*> Iterator for $name {
            type Item = $item;
            const __FINITE: bool = true;

            fn next(&mut self) -> Option<$item> {
                self.inner.$next()
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.inner.size_hint()
            }

            fn __left(&self) -> int {
                self.inner.__left()
            }
        }

        forwarding!(@back [$($generics)*] $name, $item, $($next_back)?);
    };
    (@back [$($generics:tt)*] $name:ty, $item:ty,) => {};
    (@back [$($generics:tt)*] $name:ty, $item:ty, $next_back:ident) => {
        impl<$($generics)*> DoubleEndedIterator for $name {
            fn next_back(&mut self) -> Option<$item> {
                self.inner.$next_back()
            }
        }
    };
}

/// The `impl` of an iterator that gives at `most` so many pieces of its `inner`, of which the last is all that is left.
macro_rules! limited {
    ([$($generics:tt)*] $name:ty, $item:ty, $next:ident, $hint:ident) => {
        impl<$($generics)*> Iterator for $name {
            type Item = $item;
            const __FINITE: bool = true;

            fn next(&mut self) -> Option<$item> {
                self.most = self.most.checked_sub(1)?;
                if self.most == 0 { self.inner.finish() } else { self.inner.$next() }
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                $hint(self.inner.size_hint(), self.most)
            }

            fn __left(&self) -> int {
                self.most as int
            }
        }
    };
}

/// An iterator over what Unicode's tables, or formatting, make of something.
macro_rules! spelled_by_rust {
    ($name:ident $(<$life:lifetime>)?, $item:ty, exact) => {
        crate::intrinsics::spelled_by_rust!($name $(<$life>)?, $item);

        impl $(<$life>)? ExactSizeIterator for $name $(<$life>)? {
            #[rust_only]
            #[never_fails]
            fn len(&self) -> usize;
        }
    };
    ($name:ident $(<$life:lifetime>)?, $item:ty) => {
        #[opaque_type]
        pub struct $name $(<$life>)?;

        impl $(<$life>)? Iterator for $name $(<$life>)? {
            type Item = $item;
            #[rust_only]
            #[never_fails]
            fn next(&mut self) -> Option<$item>;
            #[rust_only]
            #[never_fails]
            fn size_hint(&self) -> (usize, Option<usize>);
        }
    };
}

pub(crate) use {forwarding, limited, owning_iterator, spelled_by_rust};
