//! The operators' traits, and what they are for scalars and for references to them.
//!
//! Each operator is in a module of its own, so that only those in use are expanded.

macro_rules! operator {
    ($name:ident $method:ident $assign:ident $update:ident, $sign:tt $assign_sign:tt, $right:ident where $($bounds:tt)*) => {
        use crate::intrinsics::*;

        pub trait $name<Rhs = Self> {
            type Output;
            fn $method(self, rhs: Rhs) -> Self::Output;
        }

        pub trait $assign<Rhs = Self> {
            fn $update(&mut self, rhs: Rhs);
        }

        impl<$($bounds)*> $name<$right> for T {
            type Output = T;
            fn $method(self, rhs: $right) -> T { self $sign rhs }
        }

        impl<$($bounds)*> $name<&$right> for T {
            type Output = T;
            fn $method(self, rhs: &$right) -> T { self $sign *rhs }
        }

        impl<$($bounds)*> $name<$right> for &T {
            type Output = T;
            fn $method(self, rhs: $right) -> T { *self $sign rhs }
        }

        impl<$($bounds)*> $name<&$right> for &T {
            type Output = T;
            fn $method(self, rhs: &$right) -> T { *self $sign *rhs }
        }

        impl<$($bounds)*> $assign<$right> for T {
            fn $update(&mut self, rhs: $right) { *self $assign_sign rhs }
        }

        impl<$($bounds)*> $assign<&$right> for T {
            fn $update(&mut self, rhs: &$right) { *self $assign_sign *rhs }
        }
    };
}

macro_rules! unary {
    ($name:ident $method:ident, $sign:tt, $bound:ident) => {
        use crate::intrinsics::*;

        pub trait $name {
            type Output;
            fn $method(self) -> Self::Output;
        }

        impl<T: $bound> $name for T {
            type Output = T;
            fn $method(self) -> T { $sign self }
        }

        impl<T: $bound> $name for &T {
            type Output = T;
            fn $method(self) -> T { $sign *self }
        }
    };
}

pub(crate) mod add { operator!(Add add AddAssign add_assign, + +=, T where T: Number); }
pub(crate) mod sub { operator!(Sub sub SubAssign sub_assign, - -=, T where T: Number); }
pub(crate) mod mul { operator!(Mul mul MulAssign mul_assign, * *=, T where T: Number); }
pub(crate) mod div { operator!(Div div DivAssign div_assign, / /=, T where T: Number); }
pub(crate) mod rem { operator!(Rem rem RemAssign rem_assign, % %=, T where T: Number); }
pub(crate) mod bitand { operator!(BitAnd bitand BitAndAssign bitand_assign, & &=, T where T: Bits); }
pub(crate) mod bitor { operator!(BitOr bitor BitOrAssign bitor_assign, | |=, T where T: Bits); }
pub(crate) mod bitxor { operator!(BitXor bitxor BitXorAssign bitxor_assign, ^ ^=, T where T: Bits); }
pub(crate) mod shl { operator!(Shl shl ShlAssign shl_assign, << <<=, U where T: Integer, U: Integer); }
pub(crate) mod shr { operator!(Shr shr ShrAssign shr_assign, >> >>=, U where T: Integer, U: Integer); }
pub(crate) mod neg { unary!(Neg neg, -, Negates); }
pub(crate) mod not { unary!(Not not, !, Bits); }
