//! Integers of up to 64 bits.
//!
//! A C expression here has the mathematical value of its IR expression, but not always its type: a widening cast is
//! left out, and arithmetic on narrow types gives an `int`. So each carries its C type, and gets a cast only where C
//! would compute in another type than Rust does, or would warn.

use super::types::int_type;
use super::{Runtime, Writer};
use crate::c;
use crate::code::*;
use crate::exprs::{coerce, is_within, machine_type, tag_type};
use num_traits::{Signed, ToPrimitive, Zero};

pub struct Int {
    pub c: c::Expr,
    pub ty: IntTy,
}

impl Int {
    fn is_constant(&self) -> bool {
        matches!(self.c, c::Expr::Constant(..))
    }

    fn cast(self, ty: IntTy) -> Int {
        Int { c: self.c.cast(int_type(ty)), ty }
    }

    /// For where C converts to `ty` by itself, which holds the value.
    fn implicit(self, ty: IntTy) -> Int {
        if is_within(self.ty, ty) || self.is_constant() { self } else { self.cast(ty) }
    }

    fn computes_in(&self, ty: IntTy) -> bool {
        let (own, wanted) = (promoted(self.ty), promoted(ty));
        (own.signed, own.bits) == (wanted.signed, wanted.bits)
    }

    /// So that C computes with it in `ty`.
    fn explicit(self, ty: IntTy) -> Int {
        if self.computes_in(ty) {
            return self;
        }
        if let (c::Expr::Constant(written, _), false) = (&self.c, ty.pointer_sized)
            && let c::Expr::Atom(text) = &**written
            && text.starts_with(|first: char| first.is_ascii_digit())
        {
            let digits = c::Expr::atom(text.trim_end_matches('u'));
            let suffixed = || c::Expr::atom(format!("{text}u"));
            return Int { c: if ty.bits == 32 { suffixed() } else { c::Expr::call(limit(ty, "C"), [digits]) }, ty };
        }
        self.cast(ty)
    }
}

fn promoted(ty: IntTy) -> IntTy {
    if ty.bits < 32 { IntTy::I32 } else { ty }
}

/// Two operands for which C's usual conversions give `ty`, or `int` if that is narrower.
fn balance(left: Int, right: Int, ty: IntTy) -> (c::Expr, c::Expr) {
    let (left, right) = (left.implicit(promoted(ty)), right.implicit(promoted(ty)));
    match (left.computes_in(ty) || right.computes_in(ty), left.is_constant() && !right.is_constant()) {
        (true, _) => (left.c, right.c),
        (false, true) => (left.c, right.explicit(ty).c),
        (false, false) => (left.explicit(ty).c, right.c),
    }
}

/// An operation on constants that C computes rightly as an `int`, whatever the type, and that so needs no cast.
fn small_constant(op: BinaryOp, left: &Int, right: &Int, ty: IntTy) -> Option<Int> {
    let value = |side: &Int| match side.c {
        c::Expr::Constant(_, value) if side.ty == IntTy::I32 => i32::try_from(value).ok(),
        _ => None,
    };
    let (a, b) = (value(left)?, value(right)?);
    let result = BigInt::from(match op {
        BinaryOp::Add => a.checked_add(b)?,
        BinaryOp::Sub => a.checked_sub(b)?,
        BinaryOp::Mul => a.checked_mul(b)?,
        BinaryOp::Div => a.checked_div(b)?,
        BinaryOp::Shl if a >= 0 => a.checked_mul(2i32.checked_pow(b.try_into().ok()?)?)?,
        _ => return None,
    });
    let written = left.c.clone().binary(operator(op)?, right.c.clone());
    ty.contains(&result).then(|| Int { c: constant(written, &result), ty: IntTy::I32 })
}

/// A macro of `<stdint.h>`, such as `UINT32_MAX`.
fn limit(ty: IntTy, which: &str) -> String {
    let c::Type::Named(name) = int_type(ty) else { unreachable!("an integer type has a name") };
    format!("{}_{which}", name.trim_end_matches("_t").to_uppercase())
}

pub fn constant(written: c::Expr, value: &BigInt) -> c::Expr {
    c::Expr::Constant(Box::new(written), value.to_i128().unwrap_or_default())
}

pub fn literal(value: &BigInt, radix: Radix, ty: IntTy) -> Int {
    // Dead code may convert a constant that does not fit.
    let value = &if ty.contains(value) { value.clone() } else { ty.wrap(value) };
    let held = [IntTy::I32, IntTy::new(ty.signed, 32)].into_iter().find(|held| held.contains(value)).unwrap_or(ty);
    let named = |ty, which| Int { c: constant(c::Expr::atom(limit(ty, which)), value), ty };
    if held.signed && *value == held.min_value() {
        return named(if held.bits == ty.bits { ty } else { held }, "MIN");
    }
    let mut limited = [ty, IntTy::new(ty.signed, 32), IntTy::I32]
        .into_iter()
        .filter(|limited| limited.bits >= 32 && radix == Radix::Decimal);
    if let Some(limited) = limited.find(|limited| *value == limited.max_value()) {
        return named(limited, "MAX");
    }
    let magnitude = value.magnitude();
    let digits = match (radix, value.to_u8().and_then(c::character)) {
        (Radix::Character, Some(character)) => character,
        (Radix::Decimal, _) => magnitude.to_string(),
        _ => format!("0x{magnitude:0width$X}", width = (magnitude.bits().div_ceil(8) * 2).max(2) as usize),
    };
    let written = match (held.signed, held.bits, radix) {
        (false, ..) => c::Expr::atom(digits + "u"),
        // Without a suffix, C may give a hexadecimal constant an unsigned type.
        (true, 64, Radix::Hex) => c::Expr::call("INT64_C", [c::Expr::atom(digits)]),
        _ => c::Expr::atom(digits),
    };
    Int { c: constant(if value.is_negative() { written.prefix("-") } else { written }, value), ty: held }
}

pub fn is_narrow(ty: &Ty) -> bool {
    machine_type(ty).is_some_and(|ty| ty.bits <= 64)
}

/// The name that the runtime and Rust have for an operation.
pub fn binary_name(op: BinaryOp) -> &'static str {
    use BinaryOp::*;
    match op {
        Add => "add",
        Sub => "sub",
        Mul => "mul",
        Div => "div",
        Rem => "rem",
        DivEuclid => "div_euclid",
        RemEuclid => "rem_euclid",
        BitAnd => "and",
        BitOr => "or",
        BitXor => "xor",
        Shl => "shl",
        Shr => "shr",
        Pow => "pow",
        Min => "min",
        Max => "max",
        RotateLeft => "rotate_left",
        RotateRight => "rotate_right",
    }
}

pub fn unary_name(op: UnaryOp) -> &'static str {
    use UnaryOp::*;
    match op {
        Neg => "neg",
        Abs => "abs",
        BitNot => "not",
        SwapBytes => "swap_bytes",
        ReverseBits => "reverse_bits",
        CountOnes => "count_ones",
        LeadingZeros => "leading_zeros",
        TrailingZeros => "trailing_zeros",
        IsPowerOfTwo => "is_power_of_two",
        ToBits => "to_bits",
        FromBits => "from_bits",
        Sqrt => "sqrt",
        Floor => "floor",
        Ceil => "ceil",
        Trunc => "trunc",
        Round => "round",
    }
}

pub fn operator(op: BinaryOp) -> Option<&'static str> {
    use BinaryOp::*;
    Some(match op {
        Add => "+",
        Sub => "-",
        Mul => "*",
        Div => "/",
        Rem => "%",
        BitAnd => "&",
        BitOr => "|",
        BitXor => "^",
        Shl => "<<",
        Shr => ">>",
        DivEuclid | RemEuclid | Pow | Min | Max | RotateLeft | RotateRight => return None,
    })
}

/// Without a sign, Euclidean division is the ordinary one.
pub fn for_sign(op: BinaryOp, ty: IntTy) -> BinaryOp {
    match op {
        BinaryOp::DivEuclid if !ty.signed => BinaryOp::Div,
        BinaryOp::RemEuclid if !ty.signed => BinaryOp::Rem,
        _ => op,
    }
}

impl Writer<'_, '_> {
    /// For where C converts to the expression's own type.
    pub(super) fn typed_int(&mut self, expr: &Expr) -> c::Expr {
        let ty = machine_type(&expr.ty).expect("the expression is a machine integer");
        self.int(expr).implicit(ty).c
    }

    /// An index or a shift amount, for which any C type will do.
    pub(super) fn amount(&mut self, expr: &Expr) -> c::Expr {
        if is_narrow(&expr.ty) { self.int(expr).c } else { self.int(&coerce(expr, &Ty::Int(IntTy::U32))).c }
    }

    fn int(&mut self, expr: &Expr) -> Int {
        let ty = machine_type(&expr.ty).expect("the expression is a machine integer");
        match &expr.kind {
            ExprKind::Int(value, radix) => literal(value, *radix, ty),
            ExprKind::Const(id) => match &self.unit.consts[id.0].value {
                Value::Int(value) => {
                    Int { c: constant(self.file.constant(*id), value), ty: literal(value, Radix::Decimal, ty).ty }
                }
                _ => unreachable!("an integer constant has an integer value"),
            },
            ExprKind::Len(sequence) => match sequence.ty {
                Ty::Array(_, len) => literal(&len.into(), Radix::Decimal, ty),
                _ => Int { c: self.len(sequence), ty },
            },
            ExprKind::Binary(BinaryOp::BitOr, ..) if let Some(c) = self.word_load(expr) => Int { c, ty },
            ExprKind::Binary(op, overflow, left, right) => {
                self.int_binary(for_sign(*op, ty), *overflow, left, right, ty)
            }
            ExprKind::Unary(op, operand) => self.int_unary(*op, operand, ty),
            ExprKind::Cast(_, operand) => self.int_cast(operand, ty),
            ExprKind::If(condition, then, otherwise) => self.int_choice(condition, then, otherwise, ty),
            _ => Int { c: self.operand(expr), ty },
        }
    }

    fn int_choice(&mut self, condition: &Expr, then: &Expr, otherwise: &Expr, ty: IntTy) -> Int {
        let (condition, then, otherwise) = (self.expr(condition), self.int(then), self.int(otherwise));
        let is_small = |side: &Int| matches!(side.c, c::Expr::Constant(_, 0..=0xFFFF));
        if ty.bits < 32 {
            return Int { c: condition.select(then.implicit(ty).c, otherwise.implicit(ty).c), ty };
        }
        if is_small(&then) && is_small(&otherwise) {
            return Int { c: condition.select(then.c, otherwise.c), ty: IntTy::new(false, 16) };
        }
        let (then, otherwise) = self.in_sign(balance(then, otherwise, ty), promoted(ty));
        Int { c: condition.select(then, otherwise), ty }
    }

    fn int_binary(&mut self, op: BinaryOp, overflow: Overflow, left: &Expr, right: &Expr, ty: IntTy) -> Int {
        use BinaryOp::*;
        let prefix = match (op, overflow) {
            (Shl | Shr, _) => return self.shift(op, left, right, ty),
            (_, Overflow::Saturate) => "saturating_",
            (Pow, _) => "wrapping_",
            // C leaves signed overflow undefined, which a product of two `uint16_t` can cause too.
            (Add | Sub | Mul, Overflow::Wrap) if ty.signed || (op == Mul && ty.bits == 16) => "wrapping_",
            _ => "",
        };
        let Some(operator) = operator(op).filter(|_| prefix.is_empty()) else {
            let args = [self.expr(left), self.expr(right)];
            return Int { c: c::Expr::call(format!("stp_{ty}_{prefix}{}", binary_name(op)), args), ty };
        };
        if op == Sub && ty.signed && left.as_int().is_some_and(Zero::is_zero) {
            return Int { c: self.int(right).explicit(ty).c.prefix("-"), ty: promoted(ty) };
        }
        let (left, right) = (self.int(left), self.int(right));
        if let Some(small) = small_constant(op, &left, &right, ty) {
            return small;
        }
        // Compilers see that such an operation keeps its operands' range.
        let is_tight = |side: &Int| is_within(side.ty, ty) || side.is_constant();
        let stays = matches!(op, BitAnd | BitOr | BitXor) && is_tight(&left) && is_tight(&right) && !ty.signed;
        let (left, right) = self.in_sign(balance(left, right, ty), promoted(ty));
        let result = Int { c: left.binary(operator, right), ty: if stays { ty } else { promoted(ty) } };
        if overflow == Overflow::Wrap && result.ty != ty { result.cast(ty) } else { result }
    }

    /// C leaves it undefined to shift a bit into or past the sign, so a signed value is shifted left as unsigned.
    fn shift(&mut self, op: BinaryOp, value: &Expr, amount: &Expr, ty: IntTy) -> Int {
        let (value, amount) = (self.int(value), self.amount(amount));
        if let Some(small) = small_constant(op, &value, &Int { c: amount.clone(), ty: IntTy::I32 }, ty) {
            return small;
        }
        if op == BinaryOp::Shr {
            return Int { c: value.explicit(ty).c.binary(">>", amount), ty: promoted(ty) };
        }
        let value = if ty.signed { value.cast(IntTy { signed: false, ..promoted(ty) }) } else { value.explicit(ty) };
        let result = Int { c: value.c.binary("<<", amount), ty };
        if ty.signed || ty.bits < 32 { result.cast(ty) } else { result }
    }

    fn int_unary(&mut self, op: UnaryOp, operand: &Expr, ty: IntTy) -> Int {
        match op {
            // `~` also sets the bits that promotion adds.
            UnaryOp::BitNot if !ty.signed && ty.bits < 32 => Int { c: self.int(operand).c.prefix("~"), ty }.cast(ty),
            UnaryOp::BitNot => Int { c: self.int(operand).explicit(ty).c.prefix("~"), ty: promoted(ty) },
            UnaryOp::Abs if operand.ty.int().is_some_and(|own| !own.signed) => self.int(operand),
            UnaryOp::Abs if !ty.signed => Int { c: self.method(operand, "unsigned_abs", []), ty },
            _ => Int { c: self.method(operand, unary_name(op), []), ty },
        }
    }

    fn int_cast(&mut self, operand: &Expr, ty: IntTy) -> Int {
        let (value, declared) = match &operand.ty {
            Ty::Float(_) => {
                self.file.runtime.insert(Runtime::Float);
                return Int { c: c::Expr::call(format!("stp_{ty}_from_float"), [self.expr(operand)]), ty };
            }
            Ty::Bool => return Int { c: self.expr(operand).cast(int_type(ty)), ty },
            Ty::Adt(_) => {
                let tag = tag_type(self.unit, &operand.ty).expect("only an enum converts to an integer");
                let c = self.tag_of(operand);
                let low = if tag.bits > 64 {
                    Int { c: c.member("low"), ty: IntTy::new(false, 64) }
                } else {
                    Int { c, ty: tag }
                };
                return low.cast(ty);
            }
            narrow if is_narrow(narrow) => (self.int(operand), machine_type(narrow)),
            _ => (Int { c: self.low_bits(operand), ty: IntTy::new(false, 64) }, None),
        };
        let is_held = matches!(value.c, c::Expr::Constant(_, known) if ty.contains(&known.into()));
        let fits = is_held && value.ty == IntTy::I32;
        let is_widening = is_within(value.ty, ty) || declared.is_some_and(|declared| is_within(declared, ty));
        if fits || is_widening { value } else { value.cast(ty) }
    }

    pub(super) fn int_compare(&mut self, operator: &'static str, left: &Expr, right: &Expr) -> c::Expr {
        let ty = machine_type(&left.ty).expect("the operands are machine integers");
        let (left, right) = (self.int(left), self.int(right));
        let is_plain = left.computes_in(IntTy::I32) && right.computes_in(IntTy::I32);
        let (left, right) = if is_plain { (left.c, right.c) } else { balance(left, right, ty) };
        let (left, right) = self.in_sign((left, right), ty);
        left.binary(operator, right)
    }

    /// For MISRA, a literal beside an unsigned operand says that it is unsigned. C would convert it anyway.
    fn in_sign(&self, (left, right): (c::Expr, c::Expr), ty: IntTy) -> (c::Expr, c::Expr) {
        let suffixed = |side: c::Expr| match &side {
            c::Expr::Constant(written, value @ 0..=0x7FFF_FFFF)
                if let c::Expr::Atom(digits) = &**written
                    && digits.starts_with(|first: char| first.is_ascii_digit())
                    && !digits.ends_with('u') =>
            {
                c::Expr::Constant(Box::new(c::Expr::atom(format!("{digits}u"))), *value)
            }
            _ => side,
        };
        if self.file.options.misra && !ty.signed { (suffixed(left), suffixed(right)) } else { (left, right) }
    }
}
