pub trait Borrow<Borrowed: ?Sized> {
    fn borrow(&self) -> &Borrowed;
}

pub trait BorrowMut<Borrowed: ?Sized>: Borrow<Borrowed> {
    fn borrow_mut(&mut self) -> &mut Borrowed;
}

impl<T: ?Sized> Borrow<T> for T {
    fn borrow(&self) -> &T {
        self
    }
}

impl<T: ?Sized> Borrow<T> for &T {
    fn borrow(&self) -> &T {
        *self
    }
}

impl<T: ?Sized> Borrow<T> for &mut T {
    fn borrow(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> BorrowMut<T> for T {
    fn borrow_mut(&mut self) -> &mut T {
        self
    }
}

impl<T: ?Sized> BorrowMut<T> for &mut T {
    fn borrow_mut(&mut self) -> &mut T {
        &mut **self
    }
}

pub trait ToOwned {
    type Owned: Borrow<Self>;
    fn to_owned(&self) -> Self::Owned;

    fn clone_into(&self, target: &mut Self::Owned) {
        *target = self.to_owned();
    }
}

impl<T: Clone> ToOwned for T {
    type Owned = T;
    fn to_owned(&self) -> T {
        self.clone()
    }
}

pub enum Cow<'a, B: ?Sized + ToOwned> {
    Borrowed(&'a B),
    Owned(B::Owned),
}

impl<B: ?Sized + ToOwned> Cow<'_, B> {
    pub fn into_owned(self) -> B::Owned {
        match self {
            Cow::Borrowed(borrowed) => B::to_owned(borrowed),
            Cow::Owned(owned) => owned,
        }
    }

    pub fn to_mut(&mut self) -> &mut B::Owned {
        if let Cow::Borrowed(borrowed) = *self {
            *self = Cow::Owned(B::to_owned(borrowed));
        }
        let Cow::Owned(owned) = self else { unreachable!() };
        owned
    }
}

impl<B: ?Sized + ToOwned> crate::ops::Deref for Cow<'_, B> {
    type Target = B;
    fn deref(&self) -> &B {
        match self {
            Cow::Borrowed(borrowed) => *borrowed,
            Cow::Owned(owned) => <B::Owned as Borrow<B>>::borrow(owned),
        }
    }
}

impl<B: ?Sized + ToOwned> AsRef<B> for Cow<'_, B> {
    fn as_ref(&self) -> &B {
        &**self
    }
}

impl<B: ?Sized + ToOwned> Borrow<B> for Cow<'_, B> {
    fn borrow(&self) -> &B {
        &**self
    }
}

impl<B: ?Sized + ToOwned> Clone for Cow<'_, B> {
    fn clone(&self) -> Self {
        if let Cow::Borrowed(borrowed) = *self { Cow::Borrowed(borrowed) } else { Cow::Owned(B::to_owned(&**self)) }
    }
}

impl<B: ?Sized + ToOwned<Owned: Default>> Default for Cow<'_, B> {
    fn default() -> Self {
        Cow::Owned(B::Owned::default())
    }
}

impl<B: ?Sized + ToOwned + PartialEq<C>, C: ?Sized + ToOwned> PartialEq<Cow<'_, C>> for Cow<'_, B> {
    fn eq(&self, other: &Cow<'_, C>) -> bool {
        **self == **other
    }
}

impl<B: ?Sized + ToOwned + Eq> Eq for Cow<'_, B> {}

impl<B: ?Sized + ToOwned + PartialOrd> PartialOrd for Cow<'_, B> {
    fn partial_cmp(&self, other: &Self) -> Option<crate::cmp::Ordering> {
        B::partial_cmp(&**self, &**other)
    }
}

impl<B: ?Sized + ToOwned + Ord> Ord for Cow<'_, B> {
    fn cmp(&self, other: &Self) -> crate::cmp::Ordering {
        B::cmp(&**self, &**other)
    }
}

macro_rules! equal_texts {
    ($($other:ty),*) => {$(
        impl<'a, 'b> PartialEq<$other> for Cow<'a, str> {
            fn eq(&self, other: &$other) -> bool { self[..] == other[..] }
        }

        impl<'a, 'b> PartialEq<Cow<'a, str>> for $other {
            fn eq(&self, other: &Cow<'a, str>) -> bool { self[..] == other[..] }
        }
    )*};
}

equal_texts!(str, &'b str, String);

macro_rules! conversions {
    ($([$($generics:tt)*] $borrowed:ty, $owned:ty;)*) => {$(
        impl<'a, $($generics)*> From<&'a $borrowed> for Cow<'a, $borrowed> {
            fn from(borrowed: &'a $borrowed) -> Self { Cow::Borrowed(borrowed) }
        }

        impl<'a, $($generics)*> From<&'a $owned> for Cow<'a, $borrowed> {
            fn from(owned: &'a $owned) -> Self { Cow::Borrowed(&**owned) }
        }

        impl<'a, $($generics)*> From<$owned> for Cow<'a, $borrowed> {
            fn from(owned: $owned) -> Self { Cow::Owned(owned) }
        }

        impl<'a, $($generics)*> From<Cow<'a, $borrowed>> for $owned {
            fn from(either: Cow<'a, $borrowed>) -> Self { either.into_owned() }
        }
    )*};
}

conversions! {
    [] str, String;
    [T: Clone] [T], Vec<T>;
}
