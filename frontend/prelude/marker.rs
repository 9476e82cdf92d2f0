pub trait Copy: Clone {}
pub trait Sized {}
#[auto]
pub trait Send {}
#[auto]
pub trait Sync {}
#[auto]
pub trait Unpin {}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct PhantomPinned;

pub struct PhantomData<T: ?Sized>;

impl<T: ?Sized> Copy for PhantomData<T> {}

impl<T: ?Sized> Clone for PhantomData<T> {
    fn clone(&self) -> Self {
        PhantomData
    }
}

impl<T: ?Sized> Default for PhantomData<T> {
    fn default() -> Self {
        PhantomData
    }
}

impl<T: ?Sized> Eq for PhantomData<T> {}

impl<T: ?Sized> PartialEq for PhantomData<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl<T: ?Sized> PartialOrd for PhantomData<T> {
    fn partial_cmp(&self, _: &Self) -> Option<crate::cmp::Ordering> {
        Some(crate::cmp::Ordering::Equal)
    }
}

impl<T: ?Sized> Ord for PhantomData<T> {
    fn cmp(&self, _: &Self) -> crate::cmp::Ordering {
        crate::cmp::Ordering::Equal
    }
}

/// What `ghost!` gives. Clauses read its field, and for Rust and C it has none.
#[derive(Clone, Copy)]
pub struct Ghost<T> {
    value: T,
}

impl Default for Ghost<int> {
    fn default() -> Self {
        Ghost { value: 0 }
    }
}

impl Default for Ghost<bool> {
    fn default() -> Self {
        Ghost { value: false }
    }
}

impl<T> Eq for Ghost<T> {}

impl<T> PartialEq for Ghost<T> {
    fn eq(&self, _other: &Self) -> bool {
        true
    }
}
