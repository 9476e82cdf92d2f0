use crate::intrinsics::*;

pub const fn identity<T>(value: T) -> T {
    value
}

/// What rustc does to a pointer to a `dyn` of some type outside the unit.
#[rust_only]
pub(crate) fn identity_of<D: ?Sized, From, To>(pointer: From) -> To;

#[crosses]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Infallible {}

pub trait From<T> {
    fn from(value: T) -> Self;
}

pub trait Into<T> {
    fn into(self) -> T;
}

pub trait TryFrom<T> {
    type Error;
    fn try_from(value: T) -> Result<Self, Self::Error>;
}

pub trait TryInto<T> {
    type Error;
    fn try_into(self) -> Result<T, Self::Error>;
}

pub trait AsRef<T: ?Sized> {
    fn as_ref(&self) -> &T;
}

pub trait AsMut<T: ?Sized> {
    fn as_mut(&mut self) -> &mut T;
}

impl<T> From<T> for T {
    fn from(value: T) -> T {
        value
    }
}

impl<T: Widens<U>, U> From<T> for U {
    fn from(value: T) -> U {
        value as U
    }
}

impl<T, U: From<T>> Into<U> for T {
    fn into(self) -> U {
        U::from(self)
    }
}

impl<T: Into<U>, U> TryFrom<T> for U {
    type Error = Infallible;
    fn try_from(value: T) -> Result<U, Infallible> {
        Ok(T::into(value))
    }
}

impl<T: Narrows<U>, U> TryFrom<T> for U {
    type Error = crate::num::TryFromIntError;
    fn try_from(value: T) -> Result<U, Self::Error> {
        if fits::<T, U>(value) { Ok(unsafe { value as U }) } else { Err(Self::Error::of(value < T::default())) }
    }
}

impl TryFrom<u32> for char {
    type Error = crate::char::CharTryFromError;
    fn try_from(code: u32) -> Result<char, Self::Error> {
        char::from_u32(code).ok_or(crate::char::CharTryFromError)
    }
}

impl<T: Integer> TryFrom<T> for bool {
    type Error = crate::num::TryFromIntError;
    fn try_from(value: T) -> Result<bool, Self::Error> {
        if value == 0 as T || value == 1 as T { Ok(value == 1 as T) } else { Err(Self::Error::of(value < 0 as T)) }
    }
}

macro_rules! from_char {
    ($($name:ty)*) => {$(
        impl TryFrom<char> for $name {
            type Error = crate::char::TryFromCharError;
            fn try_from(letter: char) -> Result<$name, Self::Error> {
                if fits::<u32, $name>(letter as u32) { Ok(letter as $name) } else { Err(crate::char::TryFromCharError) }
            }
        }
    )*};
}

from_char!(u8 u16 usize);

impl<T, U: TryFrom<T>> TryInto<U> for T {
    type Error = U::Error;
    fn try_into(self) -> Result<U, U::Error> {
        U::try_from(self)
    }
}

impl<T: AsRef<U> + ?Sized, U: ?Sized> AsRef<U> for &T {
    fn as_ref(&self) -> &U {
        T::as_ref(*self)
    }
}

impl<T: AsRef<U> + ?Sized, U: ?Sized> AsRef<U> for &mut T {
    fn as_ref(&self) -> &U {
        T::as_ref(&**self)
    }
}

impl<T: AsMut<U> + ?Sized, U: ?Sized> AsMut<U> for &mut T {
    fn as_mut(&mut self) -> &mut U {
        T::as_mut(&mut **self)
    }
}
