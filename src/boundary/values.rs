//! The types of `core` that hold their parts by value.

use super::record::Run;
use super::{Call, Cross, Fields, Layout, Name, Pass, Pointee, Visit, find, give_up, lower, raise, relink};
use core::marker::PhantomData;
use core::mem::{ManuallyDrop, MaybeUninit, offset_of};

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
                0 => Layout::whole::<Self, ()>(false),
                size if size <= $bytes => Layout::whole::<Self, u8>(false),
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
            const LAYOUT: Layout = Layout::tuple::<Self>(&[$($ty::LAYOUT),*], &[$(offset_of!(Self, $index)),*]);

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

    #[inline]
    unsafe fn relink(rust: *mut u8, call: &Call) {
        unsafe { Run { rust, c: rust, len: N }.relink::<U, T>(call) }
    }

    unsafe fn find(rust: *mut u8, offset: usize, wanted: &Name) -> Option<*mut u8> {
        unsafe { Run::find::<U, T>(rust, offset, wanted) }
    }
}

/// `Option` and `Result`. Rust says nothing of their layout, so they are matched on and built as values, apart from
/// both forms, which may be in one place.
macro_rules! choice {
    ($name:ident<$($param:ident),*>, $layout:expr, $($empty:ident)?, $($tag:literal $variant:ident($ty:ident))*) => {
        unsafe impl<U, $($param: Cross<U>),*> Cross<U> for $name<$($param),*> {
            const NAME: Name = Name::new(stringify!($name), &[$($param::NAME),*]);
            const LAYOUT: Layout = $layout;

            #[inline]
            unsafe fn lower(rust: *mut u8, c: *mut u8, pass: Pass) {
                unsafe {
                    let payload = c.add(<Self as Cross<U>>::LAYOUT.payload.1);
                    match &mut *rust.cast::<ManuallyDrop<Self>>().read() {
                        $($empty => c.write(0),)?
                        $($variant(value) => {
                            c.write($tag);
                            lower::<U, $ty>((&raw mut *value).cast(), payload, pass);
                        })*
                    }
                }
            }

            #[inline]
            unsafe fn raise(c: *mut u8, rust: *mut u8, pass: Pass) {
                unsafe {
                    let payload = c.add(<Self as Cross<U>>::LAYOUT.payload.1);
                    $(if c.read() == $tag {
                        let mut value = MaybeUninit::<$ty>::uninit();
                        raise::<U, $ty>(payload, value.as_mut_ptr().cast(), pass);
                        return rust.cast::<Self>().write($variant(value.assume_init()));
                    })*
                    $(rust.cast::<Self>().write($empty))?
                }
            }

            #[inline]
            unsafe fn relink(rust: *mut u8, call: &Call) {
                unsafe {
                    $(if let $variant(value) = &mut *rust.cast::<Self>() {
                        relink::<U, $ty>((&raw mut *value).cast(), call);
                    })*
                }
            }

            unsafe fn find(rust: *mut u8, offset: usize, wanted: &Name) -> Option<*mut u8> {
                let offset = offset.checked_sub(<Self as Cross<U>>::LAYOUT.payload.1)?;
                unsafe {
                    $(if let $variant(value) = &*rust.cast::<Self>() {
                        // The result must have the rights of `rust`, which may include writing.
                        return find::<U, $ty>(rust.with_addr((&raw const *value).addr()), offset, wanted);
                    })*
                }
                None
            }
        }
    };
}

choice!(Option<T>, Layout::choice::<Self>(<() as Cross<U>>::LAYOUT, T::LAYOUT), None, 1 Some(T));
choice!(Result<T, E>, Layout::choice::<Self>(T::LAYOUT, E::LAYOUT), , 0 Ok(T) 1 Err(E));
