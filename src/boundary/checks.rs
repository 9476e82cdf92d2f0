//! What checked Rust calls, beside its numbers.

use core::any::TypeId;
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit};

/// Runs a function's body, so that a `return` in it comes back to the function's `ensures`.
#[inline(always)]
pub fn once<R>(body: impl FnOnce() -> R) -> R {
    body()
}

type Spec<'a, A, R> = &'a dyn Fn(&dyn Fn(A) -> Option<R>, A) -> Option<R>;

/// The value of a spec function, which is given itself to call.
pub fn recurse<A, R>(args: A, body: Spec<A, R>) -> Option<R> {
    body(&|args| recurse(args, body), args)
}

#[inline(always)]
pub const fn slice<T>(elements: &[T]) -> &[T] {
    elements
}

/// An item of a sum or a product.
#[inline(always)]
pub fn item<T: Copy>(item: impl core::borrow::Borrow<T>) -> T {
    *item.borrow()
}

/// The bytes of a value, for `old`. A check reads only its scalars and what its shared references point to.
#[repr(transparent)]
pub struct Bits<T>(MaybeUninit<T>);

impl<T> Clone for Bits<T> {
    #[inline]
    fn clone(&self) -> Bits<T> {
        unsafe { core::ptr::read(self) }
    }
}

impl<T> Bits<T> {
    #[inline]
    pub const unsafe fn of(value: &T) -> Bits<T> {
        unsafe { core::ptr::from_ref(value).cast::<Bits<T>>().read() }
    }

    #[inline]
    pub const unsafe fn of_each(values: &[T]) -> &[Bits<T>] {
        unsafe { core::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }

    #[inline]
    pub const fn get(&self) -> &T {
        unsafe { self.0.assume_init_ref() }
    }

    #[inline]
    pub const fn each(values: &[Bits<T>]) -> &[T] {
        unsafe { core::slice::from_raw_parts(values.as_ptr().cast(), values.len()) }
    }
}

/// Takes two paths, which must name one function, or rustc refuses the call.
#[inline(always)]
pub const fn same<F: Copy>(written: F, _ours: F) -> F {
    written
}

/// Whether two types differ in their lifetimes at most. The optimiser knows the answer.
#[inline(always)]
pub fn is<A: ?Sized, B: ?Sized>() -> bool {
    identity::<A>() == identity::<B>()
}

#[inline(always)]
pub fn is_value<A, B>(_: &B) -> bool {
    is::<A, B>()
}

/// `TypeId` for any type. No code depends on a lifetime, so the method that is called is that of the `'static` type.
#[inline(always)]
fn identity<T: ?Sized>() -> TypeId {
    trait Identified {
        fn identity(&self) -> TypeId
        where
            Self: 'static;
    }
    impl<T: ?Sized> Identified for PhantomData<T> {
        #[inline(always)]
        fn identity(&self) -> TypeId
        where
            Self: 'static,
        {
            TypeId::of::<T>()
        }
    }
    unsafe { core::mem::transmute::<&dyn Identified, &(dyn Identified + 'static)>(&PhantomData::<T>) }.identity()
}

/// What a constant can tell of whether two types are one.
pub const fn looks_like<A, B>() -> bool {
    size_of::<A>() == size_of::<B>() && align_of::<A>() == align_of::<B>()
}

/// A value under another name of its type.
#[inline(always)]
pub unsafe fn retyped<A, B>(value: A) -> B {
    unsafe { core::mem::transmute_copy(&ManuallyDrop::new(value)) }
}
