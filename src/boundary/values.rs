//! The types of `core` that hold their parts by value.

use super::layout::MOST_MOVED;
use super::record::Run;
use super::{Cross, Fields, Layout, Name, Pass, Pointee, Visit, give_up, lower, raise};
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit, offset_of};
use core::ptr;

macro_rules! scalars {
    ($($ty:ident)*) => {$(
        unsafe impl<U> Cross<U> for $ty {
            const NAME: Name = Name::new(stringify!($ty), &[]);
            const LAYOUT: Layout = Layout::scalar::<Self>();
        }
    )*};
}

// `Ordering` is `repr(i8)`.
use core::cmp::Ordering;
scalars!(bool char f32 f64 i8 i16 i32 i64 i128 isize u8 u16 u32 u64 u128 usize Ordering);

/// Errors with private fields, each with one conversion for each way to fail. An error of size 0 has one value, and no C
/// form. Any other is, in C, the number of the failure that gives an equal error.
macro_rules! errors {
    ($($module:ident::$ty:ident, at most $bytes:literal = $failures:expr, $same:expr;)*) => {$(
        unsafe impl<U> Cross<U> for core::$module::$ty {
            const NAME: Name = Name::new(stringify!($ty), &[]);
            const LAYOUT: Layout = match size_of::<Self>() {
                0 => Layout::whole::<Self, ()>(),
                size if size <= $bytes => Layout::whole::<Self, u8>(),
                _ => panic!(concat!("Stipula cannot pass the `", stringify!($ty), "` of this version of Rust")),
            };

            #[inline]
            unsafe fn lower(rust: *mut u8, c: *mut u8, _: Pass) {
                if size_of::<Self>() > 0 {
                    let error = unsafe { rust.cast::<Self>().read() };
                    let cause = $failures.into_iter().flatten().position(|failure| $same(&failure, &error));
                    unsafe { c.write(cause.unwrap_or_else(|| give_up(&"an error with an unknown cause")) as u8) }
                }
            }

            #[inline]
            unsafe fn raise(c: *mut u8, rust: *mut u8, _: Pass) {
                let cause = if size_of::<Self>() > 0 { unsafe { c.read() } } else { 0 };
                unsafe { rust.cast::<Self>().write($failures[usize::from(cause)].unwrap()) }
            }
        }
    )*};
}

errors! {
    num::TryFromIntError, at most 1 =
        [u8::try_from(256).err(), u8::try_from(-1).err(), core::num::NonZeroU8::try_from(0).err()], Self::eq;
    array::TryFromSliceError, at most 0 = [<[u8; 1]>::try_from([0; 0].as_slice()).err()], |_, _| true;
    char::CharTryFromError, at most 0 = [char::try_from(u32::MAX).err()], Self::eq;
}

unsafe impl<U> Cross<U> for core::convert::Infallible {
    const NAME: Name = Name::new("Infallible", &[]);
    const LAYOUT: Layout = Layout::scalar::<Self>();
}

unsafe impl<U, T: ?Sized + Pointee<U>> Cross<U> for PhantomData<T> {
    const NAME: Name = Name::new("PhantomData", &[T::POINTEE_NAME]);
    const LAYOUT: Layout = Layout::scalar::<Self>();
}

unsafe impl<U> Cross<U> for () {
    const NAME: Name = Name::new("()", &[]);
    const LAYOUT: Layout = Layout::scalar::<Self>();
}

macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($index:tt $ty:ident)*] $last_index:tt $last:ident $($rest:tt)*) => {
        tuples!(@one $($index $ty)* $last_index $last);
        tuples!([$($index $ty)* $last_index $last] $($rest)*);
    };
    (@one $($index:tt $ty:ident)*) => {
        unsafe impl<U, $($ty: Cross<U>),*> Cross<U> for ($($ty,)*) {
            const NAME: Name = Name::new("()", &[$($ty::NAME),*]);
            const LAYOUT: Layout = {
                let layout = Layout::tuple::<Self>(&[$($ty::LAYOUT),*], &[$(offset_of!(Self, $index)),*]);
                // The macro counts on this when it lets a reference into such a tuple come back.
                let is_uniform = A::LAYOUT.direct $(&& $ty::NAME.is(&A::NAME))*;
                assert!(layout.direct || !is_uniform, "Stipula cannot pass the tuples of this version of Rust");
                layout
            };

            #[inline]
            unsafe fn fields(_: *const u8, visit: &mut impl Visit) {
                let mut fields = Fields::of_struct(visit);
                $(unsafe { fields.at::<U, $ty>(offset_of!(Self, $index)) };)*
            }
        }
    };
}

tuples!([] 0 A 1 B 2 C 3 D 4 E 5 F 6 G 7 H 8 I 9 J 10 K 11 L 12 M 13 N 14 O 15 P);

unsafe impl<U, T: Cross<U>, const N: usize> Cross<U> for [T; N] {
    const NAME: Name = Name::new("[]", &[T::NAME, Name::constant(N as u128)]);
    const LAYOUT: Layout = Layout::array::<Self>(T::LAYOUT, N);

    #[inline]
    unsafe fn lower(rust: *mut u8, c: *mut u8, pass: Pass) {
        unsafe { Run { rust, c, len: N }.lower::<U, T>(pass) }
    }

    #[inline]
    unsafe fn raise(c: *mut u8, rust: *mut u8, pass: Pass) {
        unsafe { Run { rust, c, len: N }.raise::<U, T>(pass) }
    }
}

/// `Option` and `Result`. Rust says nothing of their layout, so they are matched on and built as values. A small one
/// passes through the stack, so that both forms may be in one place. A large one does only to change its variant.
macro_rules! choice {
    ($name:ident<$($param:ident),*>, $layout:expr, $($empty:ident)?, $($tag:literal $variant:ident($ty:ident))*) => {
        unsafe impl<U, $($param: Cross<U>),*> Cross<U> for $name<$($param),*> {
            const NAME: Name = Name::new(stringify!($name), &[$($param::NAME),*]);
            const LAYOUT: Layout = $layout;

            #[inline]
            unsafe fn lower(rust: *mut u8, c: *mut u8, pass: Pass) {
                let convert = |value: &Self| unsafe {
                    let payload = c.add(<Self as Cross<U>>::LAYOUT.payload.1);
                    match value {
                        $($empty => c.write(0),)?
                        $($variant(value) => {
                            c.write($tag);
                            lower::<U, $ty>(ptr::from_ref(value).cast_mut().cast(), payload, pass);
                        })*
                    }
                };
                let moved = || convert(&ManuallyDrop::new(unsafe { rust.cast::<Self>().read() }));
                if const { size_of::<Self>() <= MOST_MOVED } { moved() } else { convert(unsafe { &*rust.cast() }) }
            }

            #[inline]
            unsafe fn raise(c: *mut u8, rust: *mut u8, pass: Pass) {
                let (payload, whole) = (unsafe { c.add(<Self as Cross<U>>::LAYOUT.payload.1) }, rust.cast::<Self>());
                let anew = Pass { replaces: false, ..pass };
                $(if unsafe { c.read() } == $tag {
                    // Each closure has a frame of its own, which only its call takes from the stack.
                    let by_stack = || unsafe {
                        let mut value = MaybeUninit::<$ty>::uninit();
                        raise::<U, $ty>(payload, value.as_mut_ptr().cast(), anew);
                        whole.write($variant(value.assume_init()));
                    };
                    return unsafe {
                        if const { size_of::<Self>() <= MOST_MOVED } {
                            by_stack()
                        } else if pass.replaces && let $variant(value) = &mut *whole {
                            raise::<U, $ty>(payload, ptr::from_mut(value).cast(), pass)
                        } else {
                            raise::<U, $ty>(payload, rust, anew);
                            apart(|| whole.write($variant(rust.cast::<$ty>().read())))
                        }
                    };
                })*
                $(let empty = || unsafe { whole.write($empty) };
                if const { size_of::<Self>() <= MOST_MOVED } {
                    empty()
                } else if !pass.replaces || unsafe { &*whole }.is_some() {
                    apart(empty)
                })?
            }
        }
    };
}

/// Keeps the temporaries of `work` out of the caller's frame.
#[inline(never)]
fn apart(work: impl FnOnce()) {
    work()
}

choice!(Option<T>, Layout::choice::<Self>(<() as Cross<U>>::LAYOUT, T::LAYOUT), None, 1 Some(T));
choice!(Result<T, E>, Layout::choice::<Self>(T::LAYOUT, E::LAYOUT), , 0 Ok(T) 1 Err(E));
