use Ordering::{Equal, Greater, Less};

#[crosses]
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(i8)]
pub enum Ordering {
    Less = -1,
    Equal = 0,
    Greater = 1,
}

impl Ordering {
    pub const fn is_eq(self) -> bool {
        matches!(self, Equal)
    }

    pub const fn is_ne(self) -> bool {
        !matches!(self, Equal)
    }

    pub const fn is_lt(self) -> bool {
        matches!(self, Less)
    }

    pub const fn is_gt(self) -> bool {
        matches!(self, Greater)
    }

    pub const fn is_le(self) -> bool {
        !matches!(self, Greater)
    }

    pub const fn is_ge(self) -> bool {
        !matches!(self, Less)
    }

    pub const fn reverse(self) -> Ordering {
        match self {
            Less => Greater,
            Equal => Equal,
            Greater => Less,
        }
    }

    pub const fn then(self, other: Ordering) -> Ordering {
        if self.is_eq() { other } else { self }
    }

    pub fn then_with<F: FnOnce() -> Ordering>(self, other: F) -> Ordering {
        if self.is_eq() { other() } else { self }
    }
}

pub trait PartialEq<Rhs: ?Sized = Self> {
    fn eq(&self, other: &Rhs) -> bool;

    fn ne(&self, other: &Rhs) -> bool {
        !Self::eq(self, other)
    }
}

pub trait Eq: PartialEq {}

pub trait PartialOrd<Rhs: ?Sized = Self>: PartialEq<Rhs> {
    fn partial_cmp(&self, other: &Rhs) -> Option<Ordering>;

    fn lt(&self, other: &Rhs) -> bool {
        matches!(Self::partial_cmp(self, other), Some(Less))
    }

    fn le(&self, other: &Rhs) -> bool {
        matches!(Self::partial_cmp(self, other), Some(Less | Equal))
    }

    fn gt(&self, other: &Rhs) -> bool {
        matches!(Self::partial_cmp(self, other), Some(Greater))
    }

    fn ge(&self, other: &Rhs) -> bool {
        matches!(Self::partial_cmp(self, other), Some(Greater | Equal))
    }
}

pub trait Ord: Eq + PartialOrd {
    fn cmp(&self, other: &Self) -> Ordering;

    fn max(self, other: Self) -> Self {
        if other < self { self } else { other }
    }

    fn min(self, other: Self) -> Self {
        if other < self { other } else { self }
    }

    fn clamp(self, min: Self, max: Self) -> Self {
        assert!(min <= max, "the lower bound of `clamp` is above the upper");
        if self < min { min } else if self > max { max } else { self }
    }
}

pub fn min<T: Ord>(first: T, second: T) -> T {
    T::min(first, second)
}

pub fn max<T: Ord>(first: T, second: T) -> T {
    T::max(first, second)
}

pub fn min_by<T, F: FnOnce(&T, &T) -> Ordering>(first: T, second: T, compare: F) -> T {
    if compare(&first, &second).is_gt() { second } else { first }
}

pub fn max_by<T, F: FnOnce(&T, &T) -> Ordering>(first: T, second: T, compare: F) -> T {
    if compare(&first, &second).is_gt() { first } else { second }
}

pub fn min_by_key<T, F: FnMut(&T) -> K, K: Ord>(first: T, second: T, mut key: F) -> T {
    if key(&second) < key(&first) { second } else { first }
}

pub fn max_by_key<T, F: FnMut(&T) -> K, K: Ord>(first: T, second: T, mut key: F) -> T {
    if key(&second) < key(&first) { first } else { second }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Reverse<T>(pub T);

impl<T: PartialOrd> PartialOrd for Reverse<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> { T::partial_cmp(&other.0, &self.0) }
    fn lt(&self, other: &Self) -> bool { other.0 < self.0 }
    fn le(&self, other: &Self) -> bool { other.0 <= self.0 }
    fn gt(&self, other: &Self) -> bool { other.0 > self.0 }
    fn ge(&self, other: &Self) -> bool { other.0 >= self.0 }
}

impl<T: Ord> Ord for Reverse<T> {
    fn cmp(&self, other: &Self) -> Ordering { T::cmp(&other.0, &self.0) }
}

macro_rules! equal_behind {
    ($left:ty, $right:ty) => {
        impl<A: PartialEq<B> + ?Sized, B: ?Sized> PartialEq<$right> for $left {
            fn eq(&self, other: &$right) -> bool { **self == **other }
            fn ne(&self, other: &$right) -> bool { **self != **other }
        }
    };
}

macro_rules! ordered_behind {
    ($left:ty, $right:ty) => {
        impl<A: PartialOrd<B> + ?Sized, B: ?Sized> PartialOrd<$right> for $left {
            fn partial_cmp(&self, other: &$right) -> Option<Ordering> { A::partial_cmp(&**self, &**other) }
            fn lt(&self, other: &$right) -> bool { **self < **other }
            fn le(&self, other: &$right) -> bool { **self <= **other }
            fn gt(&self, other: &$right) -> bool { **self > **other }
            fn ge(&self, other: &$right) -> bool { **self >= **other }
        }

        impl<A: Eq + ?Sized> Eq for $left {}

        impl<A: Ord + ?Sized> Ord for $left {
            fn cmp(&self, other: &Self) -> Ordering { A::cmp(&**self, &**other) }
        }
    };
}

equal_behind!(&A, &B);
equal_behind!(&A, &mut B);
equal_behind!(&mut A, &B);
equal_behind!(&mut A, &mut B);
ordered_behind!(&A, &B);
ordered_behind!(&mut A, &mut B);
