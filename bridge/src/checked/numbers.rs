//! The arithmetic of a clause. An operation's premise has been tested, so any total function that agrees will do.

use super::printer::Printer;
use super::shapes::{Scope, Shape};
use super::{SUPPORT, Written};
use crate::text::primitive;
use stipula_ir::*;

/// Enough to make a clause need its wide form.
const LARGE: usize = 1000;

/// `DivEuclid` as `div_euclid`.
fn method(op: impl std::fmt::Debug) -> String {
    let letter = |(at, letter): (usize, char)| {
        format!("{}{}", if at > 0 && letter.is_uppercase() { "_" } else { "" }, letter.to_lowercase())
    };
    format!("{op:?}").chars().enumerate().map(letter).collect()
}

impl<'a> Printer<'a, '_> {
    /// The type of an `int`.
    pub fn int(&self) -> String {
        format!("{SUPPORT}::{}", if self.is_wide { "Wide" } else { "Narrow" })
    }

    pub fn type_name(&self, ty: &Ty) -> String {
        match ty {
            Ty::Exact => self.int(),
            Ty::Char => primitive("u32"),
            _ => primitive(self.unit.type_name(ty)),
        }
    }

    pub fn integer(&mut self, value: &BigInt, ty: &Ty) -> Written<String> {
        self.growth += if *ty == Ty::Exact && value.bits() > 65 { LARGE } else { 0 };
        Ok(match ty {
            Ty::Char => format!("{value}u32"),
            Ty::Int(int) => format!("({value}{int})"),
            _ if value.bits() < 128 => format!("{}::signed({value})", self.int()),
            _ => {
                let (high, low) =
                    (self.integer(&(value >> 64u32), ty)?, self.integer(&IntTy::new(false, 64).wrap(value), ty)?);
                let shifted = self.defined(&format!("{int}::shl({high}, {int}::signed(64))", int = self.int()));
                self.defined(&format!("{}::add({shifted}, {low})", self.int()))
            }
        })
    }

    pub fn float(&self, value: f64, ty: &Ty) -> String {
        format!("(<{}>::from_bits({}) as {})", primitive("f64"), value.to_bits(), self.type_name(ty))
    }

    /// An integer in another type, wrapped if it must be.
    pub fn converted(&mut self, value: &str, from: &Ty, to: &Ty) -> String {
        self.growth += if *to == Ty::Exact && from.int().is_some_and(|int| int.bits > 64) { LARGE } else { 0 };
        match (from, to) {
            _ if from == to || !from.is_integer() => value.to_owned(),
            (Ty::Int(IntTy { signed: false, bits: 128, .. }), Ty::Exact) => {
                self.defined(&format!("{}::unsigned({value})", self.int()))
            }
            (_, Ty::Exact) => format!("{}::signed({value} as {})", self.int(), primitive("i128")),
            (Ty::Exact, _) => format!("({}::low({value}) as {})", self.int(), self.type_name(to)),
            _ => format!("({value} as {})", self.type_name(to)),
        }
    }

    pub fn compare_scalars(
        &mut self,
        op: CompareOp,
        (left, first): (&str, &Ty),
        (right, second): (&str, &Ty),
    ) -> String {
        let sign = ["==", "!=", "<", "<=", ">", ">="][op as usize];
        if first == second && *first != Ty::Exact {
            return format!("({left} {sign} {right})");
        }
        format!(
            "({}::cmp({}, {}) {sign} 0)",
            self.int(),
            self.converted(left, first, &Ty::Exact),
            self.converted(right, second, &Ty::Exact)
        )
    }

    pub fn binary(
        &mut self,
        op: BinaryOp,
        overflow: Overflow,
        [left, right]: [&Expr; 2],
        ty: &Ty,
        scope: &Scope<'a>,
    ) -> Written<String> {
        use BinaryOp::*;
        let is_by_amount = *ty != Ty::Exact && matches!(op, Shl | Shr | Pow | RotateLeft | RotateRight);
        let (a, b) = (
            self.typed(left, ty, scope)?,
            self.typed(right, if is_by_amount { &Ty::Int(IntTy::U32) } else { ty }, scope)?,
        );
        let (name, own) = (method(op), self.type_name(ty));
        let sign =
            [(Add, "+"), (Sub, "-"), (Mul, "*"), (Div, "/"), (Rem, "%"), (BitAnd, "&"), (BitOr, "|"), (BitXor, "^")]
                .iter()
                .find(|(own, _)| *own == op);
        Ok(match (ty, op, sign) {
            (Ty::Exact, Min | Max, _) => format!("{own}::{name}({a}, {b})"),
            (Ty::Exact, ..) => {
                self.growth += if matches!(op, Mul | Shl | Pow) { LARGE } else { 1 };
                self.is_limited |= matches!(op, Shl | Pow) && right.as_int().is_none_or(|amount| amount.bits() > 7);
                self.defined(&format!("{own}::{name}({a}, {b})"))
            }
            (Ty::Float(_), _, Some((_, sign))) | (_, BitAnd | BitOr | BitXor, Some((_, sign))) => {
                format!("({a} {sign} {b})")
            }
            (Ty::Float(_), ..) | (_, RotateLeft | RotateRight, _) => format!("<{own}>::{name}({a}, {b})"),
            (_, Min | Max, _) => format!(
                "(match ({a}, {b}) {{ (__a, __b) => if __a {} __b {{ __a }} else {{ __b }} }})",
                if op == Min { "<" } else { ">" }
            ),
            _ => format!(
                "<{own}>::{}_{name}({a}, {b})",
                if overflow == Overflow::Saturate { "saturating" } else { "wrapping" }
            ),
        })
    }

    pub fn unary(&mut self, op: UnaryOp, value: &Expr, ty: &Ty, scope: &Scope<'a>) -> Written<String> {
        let (a, own) = (self.scalar(value, scope)?, self.type_name(&value.ty));
        Ok(match op {
            UnaryOp::Neg => format!("(-{a})"),
            UnaryOp::BitNot => format!("(!{a})"),
            UnaryOp::Abs if ty.is_integer() => {
                let exact = self.converted(&a, &value.ty, &Ty::Exact);
                self.converted(&self.defined(&format!("{}::abs({exact})", self.int())), &Ty::Exact, ty)
            }
            UnaryOp::FromBits => format!("<{}>::from_bits({a})", self.type_name(ty)),
            // `core` lacks them.
            UnaryOp::Sqrt | UnaryOp::Floor | UnaryOp::Ceil | UnaryOp::Trunc | UnaryOp::Round => {
                self.is_limited = true;
                format!("<{own}>::{}({a})", method(op))
            }
            _ => format!("<{own}>::{}({a})", method(op)),
        })
    }

    pub fn cast(&mut self, overflow: Overflow, value: &Expr, ty: &Ty, scope: &Scope<'a>) -> Written<String> {
        if !value.ty.is_scalar() {
            return self.shape(value, scope, &|this, shape| this.discriminant(&shape, &value.ty, ty));
        }
        let (a, int) = (self.scalar(value, scope)?, self.int());
        Ok(match (&value.ty, ty, ty.range()) {
            (Ty::Bool, ..) => self.converted(&format!("({a} as {})", primitive("u8")), &Ty::Int(IntTy::U8), ty),
            (Ty::Float(_), Ty::Exact, _) => return Err("a float as an `int`"),
            (Ty::Exact, Ty::Float(_), _) => {
                format!("({} as {})", self.defined(&format!("{int}::narrow({a})")), self.type_name(ty))
            }
            (Ty::Float(_), ..) | (_, Ty::Float(_), _) => format!("({a} as {})", self.type_name(ty)),
            (from, _, Some((least, most))) if overflow == Overflow::Saturate => {
                let (exact, least, most) = (
                    self.converted(&a, from, &Ty::Exact),
                    self.integer(&least, &Ty::Exact)?,
                    self.integer(&most, &Ty::Exact)?,
                );
                self.converted(&format!("{int}::min({int}::max({exact}, {least}), {most})"), &Ty::Exact, ty)
            }
            (from, ..) => self.converted(&a, from, ty),
        })
    }

    fn discriminant(&mut self, shape: &Shape, of: &Ty, ty: &Ty) -> Written<String> {
        let (Ty::Adt(id), mut text) = (of, String::new()) else { return Err("this cast") };
        for (index, variant) in self.unit.adts[id.0].variants.iter().enumerate() {
            let value = ty.int().map_or(variant.discriminant.clone(), |int| int.wrap(&variant.discriminant));
            text += &format!("if {} {{ {} }} else ", self.is_variant(shape, of, index)?, self.integer(&value, ty)?);
        }
        Ok(format!("({text} {{ {} }})", self.undefined))
    }
}
