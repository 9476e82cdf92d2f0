use crate::intrinsics::*;

/// The front end knows what `*` is for it. Its field is a `Vec` of what it owns.
#[structural]
pub struct Box<T: ?Sized>();

impl<T> Box<T> {
    pub fn new(value: T) -> Box<T> {
        rewrap(vec![value])
    }
}

pub(crate) fn unsize_array<T, const N: usize>(array: Box<[T; N]>) -> Box<[T]> {
    let items: Vec<T> = (*array).into_iter().collect();
    rewrap(items)
}

impl<T: ?Sized> crate::ops::Deref for Box<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> crate::ops::DerefMut for Box<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut **self
    }
}

impl<T: ?Sized> AsRef<T> for Box<T> {
    fn as_ref(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> AsMut<T> for Box<T> {
    fn as_mut(&mut self) -> &mut T {
        &mut **self
    }
}

impl<T: Clone> Clone for Box<T> {
    fn clone(&self) -> Box<T> {
        if is_plain_clone::<T>() { deep_copy(self) } else { Box::new(T::clone(&**self)) }
    }
}

impl<T: Default> Default for Box<T> {
    fn default() -> Box<T> {
        Box::new(T::default())
    }
}

impl<T> From<T> for Box<T> {
    fn from(value: T) -> Box<T> {
        Box::new(value)
    }
}

impl<T: PartialEq + ?Sized> PartialEq for Box<T> {
    fn eq(&self, other: &Box<T>) -> bool {
        **self == **other
    }
}

impl<T: Eq + ?Sized> Eq for Box<T> {}

impl<A, F: FnOnce<A> + ?Sized> FnOnce<A> for Box<F> {
    type Output = F::Output;
}

impl<A, F: FnMut<A> + ?Sized> FnMut<A> for Box<F> {}

impl<A, F: Fn<A> + ?Sized> Fn<A> for Box<F> {}
