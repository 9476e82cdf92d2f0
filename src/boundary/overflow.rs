//! Overflow in generic code, where an operator is that of integers for some types alone.

use core::any::type_name;

pub enum Operator {
    Add,
    Sub,
    Mul,
    Neg,
    Shift,
}

/// Whether the operands are integers, or references to them, for which the operation overflows. `Neg` reads only the first.
#[inline(always)]
pub fn overflows<A, B>(operator: Operator, left: &A, right: &B) -> bool {
    macro_rules! of {
        ($($int:ident)*) => {{
            let amount = None$(.or(value::<$int, B>(right).map(|amount| amount as u128)))*;
            None$(.or(value::<$int, A>(left).map(|left| match (&operator, value::<$int, B>(right)) {
                (Operator::Add, Some(right)) => left.checked_add(right).is_none(),
                (Operator::Sub, Some(right)) => left.checked_sub(right).is_none(),
                (Operator::Mul, Some(right)) => left.checked_mul(right).is_none(),
                (Operator::Neg, _) => left.checked_neg().is_none(),
                (Operator::Shift, _) => amount.is_some_and(|amount| amount >= u128::from($int::BITS)),
                _ => false,
            })))*
        }};
    }
    of!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize).unwrap_or(false)
}

#[inline(always)]
fn value<Int: Copy, T>(operand: &T) -> Option<Int> {
    let pointer: *const T = operand;
    // SAFETY: any other type has a path or a bracket in its name, so `T` is the type that it is read as.
    unsafe {
        match type_name::<T>() {
            name if name == type_name::<Int>() => Some(*pointer.cast::<Int>()),
            name if name == type_name::<&Int>() => Some(**pointer.cast::<&Int>()),
            _ => None,
        }
    }
}
