use crate::intrinsics::*;
use crate::mem::ManuallyDrop;

pub fn from_fn<T, const N: usize, F: FnMut(usize) -> T>(mut make: F) -> [T; N] {
    array_from(&mut make)
}

pub fn repeat<T: Clone, const N: usize>(value: T) -> [T; N] {
    let mut copies = crate::iter::repeat_n(value, N);
    from_fn(|at| copies.__at(at))
}

impl<T, const N: usize> [T; N] {
    pub const fn each_ref(&self) -> [&T; N] {
        from_fn(|at| unsafe { &self[at] })
    }

    pub const fn each_mut(&mut self) -> [&mut T; N] {
        from_fn(|at| unsafe { &mut self[at] })
    }

    pub const fn as_slice(&self) -> &[T] {
        self
    }

    pub const fn as_mut_slice(&mut self) -> &mut [T] {
        self
    }

    pub fn map<F: FnMut(T) -> U, U>(self, mut change: F) -> [U; N] {
        let items = ManuallyDrop::new(self);
        from_fn(|at| change(unsafe { items.value[at] }))
    }
}

impl<T: Clone, const N: usize> Clone for [T; N] {
    fn clone(&self) -> [T; N] {
        if is_plain_clone::<T>() { deep_copy(self) } else { from_fn(|at| T::clone(unsafe { &self[at] })) }
    }
}

impl<T: Default, const N: usize> Default for [T; N] {
    fn default() -> [T; N] {
        if is_integer::<T>() { [T::default(); N] } else { from_fn(|_| T::default()) }
    }
}

macro_rules! equal {
    ($left:ty, $right:ty) => {
        impl<A: PartialEq<B>, B, const N: usize> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { self[..] == other[..] }
        }
    };
}

equal!([A; N], [B; N]);
equal!([A; N], [B]);
equal!([A], [B; N]);
equal!([A; N], &[B]);
equal!(&[A], [B; N]);
equal!([A; N], &mut [B]);
equal!(&mut [A], [B; N]);

impl<T: Eq, const N: usize> Eq for [T; N] {}

impl<T: PartialOrd, const N: usize> PartialOrd for [T; N] {
    fn partial_cmp(&self, other: &[T; N]) -> Option<crate::cmp::Ordering> {
        <[T]>::partial_cmp(self, other)
    }
}

impl<T: Ord, const N: usize> Ord for [T; N] {
    fn cmp(&self, other: &[T; N]) -> crate::cmp::Ordering {
        <[T]>::cmp(self, other)
    }
}

impl<T, const N: usize> AsRef<[T]> for [T; N] {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T, const N: usize> AsMut<[T]> for [T; N] {
    fn as_mut(&mut self) -> &mut [T] {
        self
    }
}

impl<T, const N: usize> crate::borrow::Borrow<[T]> for [T; N] {
    fn borrow(&self) -> &[T] {
        self
    }
}

impl<T, const N: usize> crate::borrow::BorrowMut<[T]> for [T; N] {
    fn borrow_mut(&mut self) -> &mut [T] {
        self.as_mut_slice()
    }
}

macro_rules! tuples {
    ($($len:literal: $($part:ident $ty:ident)*;)*) => {$(
        impl<T> From<[T; $len]> for ($($ty,)*) {
            fn from([$($part),*]: [T; $len]) -> Self { ($($part,)*) }
        }

        impl<T> From<($($ty,)*)> for [T; $len] {
            fn from(($($part,)*): ($($ty,)*)) -> Self { [$($part),*] }
        }
    )*};
}

tuples!(2: a T b T; 3: a T b T c T; 4: a T b T c T d T;);

impl<T, I, const N: usize> crate::ops::Index<I> for [T; N] where [T]: crate::ops::Index<I> {
    type Output = <[T] as crate::ops::Index<I>>::Output;
    fn index(&self, index: I) -> &Self::Output {
        <[T] as crate::ops::Index<I>>::index(self, index)
    }
}

impl<T, I, const N: usize> crate::ops::IndexMut<I> for [T; N] where [T]: crate::ops::IndexMut<I> {
    fn index_mut(&mut self, index: I) -> &mut Self::Output {
        <[T] as crate::ops::IndexMut<I>>::index_mut(self, index)
    }
}

#[crosses]
#[derive(Clone, Copy)]
pub struct TryFromSliceError;

impl<'a, T, const N: usize> TryFrom<&'a [T]> for &'a [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &'a [T]) -> Result<Self, TryFromSliceError> {
        if slice.len() == N { Ok(array_at(slice, 0)) } else { Err(TryFromSliceError) }
    }
}

impl<'a, T, const N: usize> TryFrom<&'a mut [T]> for &'a mut [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &'a mut [T]) -> Result<Self, TryFromSliceError> {
        if slice.len() == N { Ok(array_at(slice, 0)) } else { Err(TryFromSliceError) }
    }
}

impl<T: Copy, const N: usize> TryFrom<&[T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &[T]) -> Result<Self, TryFromSliceError> {
        if slice.len() == N { Ok(*array_at::<_, &[T; N]>(slice, 0)) } else { Err(TryFromSliceError) }
    }
}

impl<T: Copy, const N: usize> TryFrom<&mut [T]> for [T; N] {
    type Error = TryFromSliceError;
    fn try_from(slice: &mut [T]) -> Result<Self, TryFromSliceError> {
        Self::try_from(&*slice)
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a [T; N] {
    type Item = &'a T;
    type IntoIter = crate::slice::Iter<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl<'a, T, const N: usize> IntoIterator for &'a mut [T; N] {
    type Item = &'a mut T;
    type IntoIter = crate::slice::IterMut<'a, T>;
    fn into_iter(self) -> Self::IntoIter {
        self.iter_mut()
    }
}

impl<T, const N: usize> IntoIterator for [T; N] {
    type Item = T;
    type IntoIter = IntoIter<T, N>;
    fn into_iter(self) -> IntoIter<T, N> {
        IntoIter { items: ManuallyDrop::new(self), front: 0, back: N }
    }
}

/// It still has the items from `front` up to `back`.
pub struct IntoIter<T, const N: usize> {
    items: ManuallyDrop<[T; N]>,
    front: usize,
    back: usize,
}

owning_iterator!([T, const N: usize] IntoIter<T, N>);

/// Rust asks only for `Clone`, which would have to pass over the items that are gone.
impl<T: Copy, const N: usize> Clone for IntoIter<T, N> {
    fn clone(&self) -> Self {
        let mut items = self.items.value;
        if has_written_clone::<T>() {
            for at in self.front..self.back {
                unsafe { items[at] = T::clone(&self.items.value[at]) };
            }
        }
        IntoIter { items: ManuallyDrop::new(items), front: self.front, back: self.back }
    }
}
