//! The traits that the language calls, and ranges.

mod arithmetic;
mod flow;
mod range;

pub use arithmetic::add::{Add, AddAssign};
pub use arithmetic::sub::{Sub, SubAssign};
pub use arithmetic::mul::{Mul, MulAssign};
pub use arithmetic::div::{Div, DivAssign};
pub use arithmetic::rem::{Rem, RemAssign};
pub use arithmetic::bitand::{BitAnd, BitAndAssign};
pub use arithmetic::bitor::{BitOr, BitOrAssign};
pub use arithmetic::bitxor::{BitXor, BitXorAssign};
pub use arithmetic::shl::{Shl, ShlAssign};
pub use arithmetic::shr::{Shr, ShrAssign};
pub use arithmetic::neg::Neg;
pub use arithmetic::not::Not;
pub use flow::ControlFlow;
pub(crate) use flow::Try;
pub(crate) use range::limits;
pub use range::{Bound, Range, RangeBounds, RangeFrom, RangeFull, RangeInclusive, RangeTo, RangeToInclusive};

pub trait Deref {
    type Target: ?Sized;
    fn deref(&self) -> &Self::Target;
}

pub trait DerefMut: Deref {
    fn deref_mut(&mut self) -> &mut Self::Target;
}

impl<T: ?Sized> Deref for &T {
    type Target = T;
    fn deref(&self) -> &T {
        *self
    }
}

impl<T: ?Sized> Deref for &mut T {
    type Target = T;
    fn deref(&self) -> &T {
        &**self
    }
}

impl<T: ?Sized> DerefMut for &mut T {
    fn deref_mut(&mut self) -> &mut T {
        &mut **self
    }
}

pub trait Index<Idx: ?Sized> {
    type Output: ?Sized;
    fn index(&self, index: Idx) -> &Self::Output;
}

pub trait IndexMut<Idx: ?Sized>: Index<Idx> {
    fn index_mut(&mut self, index: Idx) -> &mut Self::Output;
}

pub trait Drop {
    fn drop(&mut self);
}

pub trait FnOnce<Args> {
    type Output;
}

pub trait FnMut<Args>: FnOnce<Args> {}

pub trait Fn<Args>: FnMut<Args> {}

impl<A, F: Fn<A> + ?Sized> Fn<A> for &F {}

impl<A, F: Fn<A> + ?Sized> FnMut<A> for &F {}

impl<A, F: Fn<A> + ?Sized> FnOnce<A> for &F {
    type Output = F::Output;
}

impl<A, F: FnMut<A> + ?Sized> FnMut<A> for &mut F {}

impl<A, F: FnMut<A> + ?Sized> FnOnce<A> for &mut F {
    type Output = F::Output;
}
