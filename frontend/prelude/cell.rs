use crate::intrinsics::*;

/// The IR has this type.
pub(crate) struct UnsafeCell<T>();

pub(crate) fn cell_load<T>(cell: &UnsafeCell<T>) -> T;
pub(crate) fn cell_swap<T>(cell: &UnsafeCell<T>, value: T) -> T;
pub(crate) fn cell_store<T>(cell: &UnsafeCell<T>, value: T);
pub(crate) fn cell_content<T>(cell: &mut UnsafeCell<T>) -> &mut T;

pub struct Cell<T> {
    value: UnsafeCell<T>,
}

impl<T> Cell<T> {
    pub const fn new(value: T) -> Cell<T> {
        Cell { value: rewrap(value) }
    }

    pub const fn get(&self) -> T where T: Copy {
        cell_load(&self.value)
    }

    pub fn set(&self, value: T) {
        if has_drop::<T>() { _ = self.replace(value) } else { cell_store(&self.value, value) }
    }

    pub const fn replace(&self, value: T) -> T {
        cell_swap(&self.value, value)
    }

    pub fn take(&self) -> T where T: Default {
        self.replace(T::default())
    }

    pub fn update(&self, change: impl FnOnce(T) -> T) where T: Copy {
        self.set(change(self.get()));
    }

    pub const fn into_inner(self) -> T {
        let whole = crate::mem::ManuallyDrop::new(self);
        cell_load(&whole.value.value)
    }

    pub const fn get_mut(&mut self) -> &mut T {
        cell_content(&mut self.value)
    }
}

impl<T: Copy> Clone for Cell<T> {
    fn clone(&self) -> Cell<T> {
        Cell::new(self.get())
    }
}

impl<T: Default> Default for Cell<T> {
    fn default() -> Cell<T> {
        Cell::new(T::default())
    }
}

impl<T> From<T> for Cell<T> {
    fn from(value: T) -> Cell<T> {
        Cell::new(value)
    }
}

impl<T: PartialEq + Copy> PartialEq for Cell<T> {
    fn eq(&self, other: &Cell<T>) -> bool {
        self.get() == other.get()
    }
}

impl<T: Eq + Copy> Eq for Cell<T> {}
