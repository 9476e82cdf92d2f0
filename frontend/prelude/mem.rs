#[promotable]
pub const fn size_of<T>() -> usize;
pub const fn size_of_val<T: ?Sized>(value: &T) -> usize;
#[promotable]
pub const fn align_of<T>() -> usize;
pub const fn swap<T>(first: &mut T, second: &mut T);
pub const fn replace<T>(place: &mut T, value: T) -> T;

pub const fn align_of_val<T>(_value: &T) -> usize {
    align_of::<T>()
}

pub fn take<T: Default>(place: &mut T) -> T {
    replace(place, T::default())
}

pub fn drop<T>(_value: T) {}

pub const fn forget<T>(value: T) {
    ManuallyDrop { value };
}

#[no_drop]
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ManuallyDrop<T> {
    value: T,
}

impl<T> ManuallyDrop<T> {
    pub const fn new(value: T) -> ManuallyDrop<T> {
        ManuallyDrop { value }
    }

    pub const fn into_inner(slot: ManuallyDrop<T>) -> T {
        slot.value
    }
}

impl<T> crate::ops::Deref for ManuallyDrop<T> {
    type Target = T;
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> crate::ops::DerefMut for ManuallyDrop<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.value
    }
}

pub struct Discriminant<T> {
    value: i128,
    of: crate::marker::PhantomData<T>,
}

pub const fn discriminant<T>(value: &T) -> Discriminant<T> {
    Discriminant { value: crate::intrinsics::discriminant_of(value), of: crate::marker::PhantomData }
}

impl<T> Copy for Discriminant<T> {}

impl<T> Clone for Discriminant<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Eq for Discriminant<T> {}

impl<T> PartialEq for Discriminant<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}
