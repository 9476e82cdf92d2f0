//! Registers, and values that are shared with interrupts. Units and plain Rust may both use them.

#[cfg(feature = "critical-section")]
mod shared;

#[cfg(feature = "critical-section")]
pub use shared::Shared;

use core::marker::PhantomData;
use core::sync::atomic::{AtomicPtr, Ordering};

macro_rules! registers {
    ($($(#[$docs:meta])* $name:ident)*) => {$(
        $(#[$docs])*
        ///
        /// `T` is an integer of up to 64 bits, or a struct of one.
        pub struct $name<T> {
            address: usize,
            word: PhantomData<T>,
        }

        impl<T: Copy> $name<T> {
            /// Declares the register at an address.
            ///
            /// # Safety
            ///
            /// `T` is an integer, or a struct of one. At any time, a volatile access of this kind and width at `address`
            /// is valid, and changes no memory that the program uses; or a [model](set_model) takes every access.
            pub const unsafe fn at(address: usize) -> Self {
                const { assert!(matches!(size_of::<T>(), 1 | 2 | 4 | 8), "a register has 8, 16, 32 or 64 bits") };
                Self { address, word: PhantomData }
            }
        }

        impl<T> Copy for $name<T> {}

        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}

registers! {
    /// A register that can only be read.
    ReadOnly
    /// A register that can only be written.
    WriteOnly
    /// A register that can be read and written.
    ReadWrite
}

impl<T: Copy> ReadOnly<T> {
    /// One volatile read, which may give any value.
    pub fn read(self) -> T {
        unsafe { transfer(self.address, None) }
    }
}

impl<T: Copy> WriteOnly<T> {
    /// One volatile write. In a unit, it requires the invariant of `T`.
    pub fn write(self, value: T) {
        unsafe { transfer(self.address, Some(value)) };
    }
}

impl<T: Copy> ReadWrite<T> {
    /// One volatile read, which may give any value.
    pub fn read(self) -> T {
        unsafe { transfer(self.address, None) }
    }

    /// One volatile write. In a unit, it requires the invariant of `T`.
    pub fn write(self, value: T) {
        unsafe { transfer(self.address, Some(value)) };
    }
}

/// An access to a register, as a model is told of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Access {
    pub address: usize,
    pub bytes: usize,
    /// `None` for a read.
    pub written: Option<u64>,
}

static MODEL: AtomicPtr<()> = AtomicPtr::new(core::ptr::null_mut());

/// From now on, each access to a register, in any thread, is a call of `model`. For a read, that gives the value.
///
/// It is for tests on a host: on a target with no operating system there is no model.
#[cfg(any(unix, windows))]
pub fn set_model(model: fn(Access) -> u64) {
    MODEL.store(model as *mut (), Ordering::Release);
}

/// Reads a register, or writes it and gives the value back.
#[inline(always)]
unsafe fn transfer<T: Copy>(address: usize, written: Option<T>) -> T {
    macro_rules! by_width {
        ($($word:ty)*) => {$(
            if size_of::<T>() == size_of::<$word>() {
                let word = |value: T| u64::from(unsafe { core::mem::transmute_copy::<T, $word>(&value) });
                let read = unsafe { Access { address, bytes: size_of::<T>(), written: written.map(word) }.make() };
                return written.unwrap_or_else(|| unsafe { core::mem::transmute_copy(&(read as $word)) });
            }
        )*};
    }
    by_width!(u8 u16 u32 u64);
    unreachable!("`at` takes no other width")
}

impl Access {
    #[inline(always)]
    unsafe fn make(self) -> u64 {
        let model = if cfg!(any(unix, windows)) { MODEL.load(Ordering::Acquire) } else { core::ptr::null_mut() };
        if !model.is_null() {
            return unsafe { core::mem::transmute::<*mut (), fn(Access) -> u64>(model) }(self);
        }
        macro_rules! volatile {
            ($word:ty) => {{
                let register = core::ptr::with_exposed_provenance_mut::<$word>(self.address);
                match self.written {
                    None => return u64::from(unsafe { register.read_volatile() }),
                    Some(word) => unsafe { register.write_volatile(word as $word) },
                }
            }};
        }
        match self.bytes {
            1 => volatile!(u8),
            2 => volatile!(u16),
            4 => volatile!(u32),
            _ => volatile!(u64),
        }
        0
    }
}

/// What a unit's C calls. `stipula.h` says what each does.
#[doc(hidden)]
#[allow(clippy::missing_safety_doc)]
pub mod hooks {
    #[cfg(feature = "critical-section")]
    pub use super::shared::{critical_acquire, critical_release};

    #[inline]
    pub unsafe fn register_model(address: usize, bytes: usize, written: *const u64) -> u64 {
        unsafe { super::Access { address, bytes, written: written.as_ref().copied() }.make() }
    }
}
