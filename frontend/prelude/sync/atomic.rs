use crate::cell::{UnsafeCell, cell_content, cell_load};
use crate::intrinsics::*;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ordering {
    Relaxed,
    Release,
    Acquire,
    AcqRel,
    SeqCst,
}

fn atomic_load<T>(cell: &UnsafeCell<T>, order: Ordering) -> T;
fn atomic_store<T>(cell: &UnsafeCell<T>, order: Ordering, value: T);
/// This and the next eight give the content as it was.
fn atomic_swap<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_add<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_sub<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_and<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_nand<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_or<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_xor<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_min<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
fn atomic_max<T>(cell: &UnsafeCell<T>, order: Ordering, value: T) -> T;
/// Also gives whether it stored.
fn atomic_exchange<T>(cell: &UnsafeCell<T>, order: Ordering, expected: T, new: T, failure: Ordering, is_weak: bool) -> (T, bool);

unsafe extern "C" {
    #[outlined] safe fn stp_fence();
    #[outlined] safe fn stp_compiler_fence();
}

fn may_load(order: Ordering) {
    expect(!matches!(order, Ordering::Release | Ordering::AcqRel), "a load cannot release", "")
}

fn may_fence(order: Ordering) {
    expect(!matches!(order, Ordering::Relaxed), "a fence cannot be relaxed", "")
}

pub fn fence(order: Ordering) {
    may_fence(order);
    stp_fence();
}

pub fn compiler_fence(order: Ordering) {
    may_fence(order);
    stp_compiler_fence();
}

macro_rules! atomic {
    ($name:ident $word:ident $($method:ident $operation:ident)*) => {
        #[shared]
        pub struct $name {
            value: UnsafeCell<$word>,
        }

        impl $name {
            pub const fn new(value: $word) -> $name {
                $name { value: rewrap(value) }
            }

            pub const fn into_inner(self) -> $word {
                cell_load(&self.value)
            }

            pub fn get_mut(&mut self) -> &mut $word {
                cell_content(&mut self.value)
            }

            pub fn load(&self, order: Ordering) -> $word {
                may_load(order);
                atomic_load(&self.value, order)
            }

            pub fn store(&self, value: $word, order: Ordering) {
                expect(!matches!(order, Ordering::Acquire | Ordering::AcqRel), "a store cannot acquire", "");
                atomic_store(&self.value, order, value)
            }

            pub fn compare_exchange(&self, current: $word, new: $word, success: Ordering, failure: Ordering) -> Result<$word, $word> {
                may_load(failure);
                let (old, is_stored) = atomic_exchange(&self.value, success, current, new, failure, false);
                if is_stored { Ok(old) } else { Err(old) }
            }

            pub fn compare_exchange_weak(&self, current: $word, new: $word, success: Ordering, failure: Ordering) -> Result<$word, $word> {
                may_load(failure);
                let (old, is_stored) = atomic_exchange(&self.value, success, current, new, failure, true);
                if is_stored { Ok(old) } else { Err(old) }
            }

            pub fn fetch_update<F: FnMut($word) -> Option<$word>>(&self, set: Ordering, fetch: Ordering, mut change: F) -> Result<$word, $word> {
                let mut old = self.load(fetch);
                while let Some(new) = change(old) {
                    match self.compare_exchange_weak(old, new, set, fetch) {
                        Ok(was) => return Ok(was),
                        Err(now) => old = now,
                    }
                }
                Err(old)
            }

            $(pub fn $method(&self, value: $word, order: Ordering) -> $word {
                $operation(&self.value, order, value)
            })*
        }

        impl Default for $name {
            fn default() -> $name {
                $name::new(Default::default())
            }
        }

        impl From<$word> for $name {
            fn from(value: $word) -> $name {
                $name::new(value)
            }
        }
    };
}

macro_rules! integers {
    ($($name:ident $word:ident)*) => {$(
        atomic! {
            $name $word swap atomic_swap fetch_and atomic_and fetch_nand atomic_nand fetch_or atomic_or fetch_xor atomic_xor
            fetch_add atomic_add fetch_sub atomic_sub fetch_min atomic_min fetch_max atomic_max
        }
    )*};
}

integers! { AtomicU8 u8 AtomicU16 u16 AtomicU32 u32 AtomicU64 u64 AtomicUsize usize }
integers! { AtomicI8 i8 AtomicI16 i16 AtomicI32 i32 AtomicI64 i64 AtomicIsize isize }
atomic! { AtomicBool bool swap atomic_swap fetch_and atomic_and fetch_nand atomic_nand fetch_or atomic_or fetch_xor atomic_xor }

impl AtomicBool {
    pub fn fetch_not(&self, order: Ordering) -> bool {
        self.fetch_xor(true, order)
    }
}
