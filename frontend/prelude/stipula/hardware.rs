//! What `stipula::hardware` is in the C. `src/hardware` has the same for Rust, with the documentation.

use crate::cell::{UnsafeCell, cell_store, cell_swap};
use crate::intrinsics::*;
use crate::marker::PhantomData;

unsafe extern "C" {
    #[outlined] safe fn stp_read_8(address: usize) -> u8;
    #[outlined] safe fn stp_read_16(address: usize) -> u16;
    #[outlined] safe fn stp_read_32(address: usize) -> u32;
    #[outlined] safe fn stp_read_64(address: usize) -> u64;
    #[outlined] safe fn stp_write_8(address: usize, word: u8);
    #[outlined] safe fn stp_write_16(address: usize, word: u16);
    #[outlined] safe fn stp_write_32(address: usize, word: u32);
    #[outlined] safe fn stp_write_64(address: usize, word: u64);

    #[outlined] safe fn stp_critical_enter(section: &mut [u64; 2]);
    #[outlined] safe fn stp_critical_leave(section: &mut [u64; 2]);
    /// No pass sees through this, so none knows the value. Nor does it move a use past the next, which may write.
    #[outlined] safe fn stp_shared_take<T>(cell: &UnsafeCell<T>) -> &mut T;
    #[outlined] safe fn stp_shared_give_back<T>(value: &mut T);
    /// Whether plain Rust was the last to hold the value.
    #[outlined] safe fn stp_shared_is_unchecked(state: u8) -> bool;
}

/// Of the integer that a register's type is or wraps.
const fn bits_of<T>() -> u32;
fn to_word<T, W>(value: T) -> W;
fn from_word<W, T>(word: W) -> T;

const fn has_invariant<T>() -> bool;
fn require_writable<T>(value: &T);
const fn require_kept<T>(value: &T);
fn require_kept_by_others<T>(value: &T);
fn assume_kept<T>(value: &T);
fn require_free(is_free: bool);

fn read<T>(address: usize) -> T {
    if bits_of::<T>() == 8 {
        from_word(stp_read_8(address))
    } else if bits_of::<T>() == 16 {
        from_word(stp_read_16(address))
    } else if bits_of::<T>() == 32 {
        from_word(stp_read_32(address))
    } else {
        from_word(stp_read_64(address))
    }
}

fn write<T>(address: usize, value: T) {
    require_writable(&value);
    if bits_of::<T>() == 8 {
        stp_write_8(address, to_word(value))
    } else if bits_of::<T>() == 16 {
        stp_write_16(address, to_word(value))
    } else if bits_of::<T>() == 32 {
        stp_write_32(address, to_word(value))
    } else {
        stp_write_64(address, to_word(value))
    }
}

macro_rules! registers {
    ($($name:ident)*) => {$(
        pub struct $name<T> {
            address: usize,
            word: PhantomData<T>,
        }

        impl<T: Copy> $name<T> {
            #[declares]
            pub const fn at(address: usize) -> $name<T> {
                $name { address, word: PhantomData }
            }
        }

        impl<T> Copy for $name<T> {}

        impl<T> Clone for $name<T> {
            fn clone(&self) -> $name<T> {
                *self
            }
        }
    )*};
}

registers! { ReadOnly WriteOnly ReadWrite }

impl<T: Copy> ReadOnly<T> {
    pub fn read(self) -> T {
        read(self.address)
    }
}

impl<T: Copy> WriteOnly<T> {
    pub fn write(self, value: T) {
        write(self.address, value)
    }
}

impl<T: Copy> ReadWrite<T> {
    pub fn read(self) -> T {
        read(self.address)
    }

    pub fn write(self, value: T) {
        write(self.address, value)
    }
}

const FREE: u8 = 0;
const HELD: u8 = 1;

#[shared]
pub struct Shared<T> {
    state: UnsafeCell<u8>,
    value: UnsafeCell<T>,
}

impl<T> Shared<T> {
    pub const fn new(value: T) -> Shared<T> {
        require_kept(&value);
        Shared { state: rewrap(FREE), value: rewrap(value) }
    }

    /// Only what has made sure of the invariants leaves it `FREE`. A trap leaves it `HELD` for good.
    pub fn with<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut section = [0; 2];
        stp_critical_enter(&mut section);
        let state = cell_swap(&self.state, HELD);
        require_free(state != HELD);
        let value = stp_shared_take(&self.value);
        if has_invariant::<T>() && stp_shared_is_unchecked(state) {
            require_kept_by_others(&*value);
        }
        assume_kept(&*value);
        let result = work(&mut *value);
        require_kept(&*value);
        stp_shared_give_back(value);
        cell_store(&self.state, FREE);
        stp_critical_leave(&mut section);
        result
    }
}
