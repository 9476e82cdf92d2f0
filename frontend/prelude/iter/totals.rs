//! What all the items of an iterator can be made into.

use crate::intrinsics::*;

pub trait FromIterator<A> {
    fn from_iter<T: IntoIterator<Item = A>>(items: T) -> Self;
}

pub trait Extend<A> {
    fn extend<T: IntoIterator<Item = A>>(&mut self, items: T);
}

pub trait Sum<A = Self> {
    fn sum<I: Iterator<Item = A>>(items: I) -> Self;
}

pub trait Product<A = Self> {
    fn product<I: Iterator<Item = A>>(items: I) -> Self;
}

/// A sum of no floats is `-0.0`, which changes no float that it is added to.
fn empty_sum<T: Number>() -> T {
    if is_integer::<T>() { 0 as T } else { -0.0 as T }
}

impl<T: Number> Sum for T {
    fn sum<I: Iterator<Item = T>>(items: I) -> T {
        items.fold(empty_sum::<T>(), |sum, item| sum + item)
    }
}

impl<'a, T: Number> Sum<&'a T> for T {
    fn sum<I: Iterator<Item = &'a T>>(items: I) -> T {
        items.fold(empty_sum::<T>(), |sum, item| sum + *item)
    }
}

/// In a clause, where a closure's arithmetic is exact.
impl<T: Integer> Sum<int> for T {
    fn sum<I: Iterator<Item = int>>(items: I) -> T {
        items.fold(0 as T, |sum, item| fitted::<T>(sum as int + item))
    }
}

#[spec]
fn fitted<T: Integer>(value: int) -> T {
    value
}

impl<T: Number> Product for T {
    fn product<I: Iterator<Item = T>>(items: I) -> T {
        items.fold(1 as T, |product, item| product * item)
    }
}

impl<'a, T: Number> Product<&'a T> for T {
    fn product<I: Iterator<Item = &'a T>>(items: I) -> T {
        items.fold(1 as T, |product, item| product * *item)
    }
}

/// The total of the values before the first failure, or else that failure.
macro_rules! unless_one_fails {
    ($($name:ident $method:ident $source:ident;)*) => {$(
        impl<A, E, V: $name<A>> $name<Result<A, E>> for Result<V, E> {
            fn $method<I: $source<Item = Result<A, E>>>(items: I) -> Self {
                let mut failure = None;
                let total = V::$method(items.into_iter().map_while(|item| item.map_err(|error| failure = Some(error)).ok()));
                if let Some(error) = failure { Err(error) } else { Ok(total) }
            }
        }

        impl<A, V: $name<A>> $name<Option<A>> for Option<V> {
            fn $method<I: $source<Item = Option<A>>>(items: I) -> Self {
                <Result<V, ()> as $name<Result<A, ()>>>::$method(items.into_iter().map(|item| item.ok_or(()))).ok()
            }
        }
    )*};
}

unless_one_fails! {
    FromIterator from_iter IntoIterator;
    Sum sum Iterator;
    Product product Iterator;
}

impl FromIterator<()> for () {
    fn from_iter<I: IntoIterator<Item = ()>>(items: I) {
        for () in items {}
    }
}

impl<A, B, First: Extend<A>, Second: Extend<B>> Extend<(A, B)> for (First, Second) {
    fn extend<I: IntoIterator<Item = (A, B)>>(&mut self, items: I) {
        let items = items.into_iter();
        if is_scanned() || has_written_hint::<I::IntoIter>() {
            crate::leeway::collecting::<(A, B), I::IntoIter>(&items);
        }
        for (first, second) in items {
            self.0.extend(Some(first));
            self.1.extend(Some(second));
        }
    }
}

impl<A, B, First: Default + Extend<A>, Second: Default + Extend<B>> FromIterator<(A, B)> for (First, Second) {
    fn from_iter<I: IntoIterator<Item = (A, B)>>(items: I) -> Self {
        let mut both = (First::default(), Second::default());
        <Self as Extend<(A, B)>>::extend(&mut both, items);
        both
    }
}
