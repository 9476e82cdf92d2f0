//! Literals.

use super::expr::Expect;
use super::node::Node;
use super::types::{Head, Kind, Type};
use super::{Checked, Checker, fail};
use crate::items::standard::PRIMITIVES;
use crate::syntax::address;
use crate::typed::ExprKind;
use stipula_ir::{self as ir, BigInt, FloatTy, IntTy, Mutability, Pos, Radix, Ty};
use syn::Lit;

pub fn literal_node(ty: Type, pos: Pos, kind: ir::ExprKind) -> Node {
    Node::new(ty, pos, |_, ty| Ok(ExprKind::Literal(ir::Expr::new(kind, ty.clone()))))
}

pub fn float_bits(value: f64) -> ir::ExprKind {
    ir::ExprKind::Float(value.to_bits())
}

impl Checker<'_> {
    /// `negative` says that a `-` stands before a number.
    pub fn literal(&mut self, literal: &syn::ExprLit, negative: bool, expect: Expect, pos: Pos) -> Checked<Node> {
        let (byte, shared) = (Type::int(IntTy::U8), Mutability::Shared);
        let character = |value: u32| ir::ExprKind::Int(value.into(), Radix::Character);
        let (ty, kind) = match &literal.lit {
            Lit::Int(int) if !int.suffix().starts_with('f') => {
                return self.integer(literal, int, negative, expect, pos);
            }
            Lit::Int(int) => return self.float(literal, (int.base10_digits(), int.suffix()), negative, expect, pos),
            Lit::Float(float) => {
                return self.float(literal, (float.base10_digits(), float.suffix()), negative, expect, pos);
            }
            Lit::Bool(value) => (Type::bool(), ir::ExprKind::Bool(value.value)),
            Lit::Byte(value) => (byte, character(value.value().into())),
            Lit::Char(value) => (Type::plain(Head::Char), character(value.value().into())),
            Lit::Str(text) => {
                (Type::plain(Head::Str).borrowed(shared), ir::ExprKind::Bytes(text.value().as_bytes().into()))
            }
            Lit::ByteStr(bytes) => {
                (byte.array(bytes.value().len()).borrowed(shared), ir::ExprKind::Bytes(bytes.value().into()))
            }
            _ => {
                return fail(
                    "unsupported-expression",
                    pos,
                    "this kind of literal is not supported in a unit",
                    "write `b\"..\\0\"`",
                );
            }
        };
        Ok(literal_node(ty, pos, kind))
    }

    /// A number's type, with the literal's address if rustc should be told what we inferred.
    fn number_type(
        &mut self,
        literal: &syn::ExprLit,
        suffix: &str,
        kind: Kind,
        expect: Expect,
        pos: Pos,
    ) -> Checked<(Type, Option<usize>)> {
        let ty = self.table.fresh(kind);
        if !suffix.is_empty() {
            if !PRIMITIVES.contains(&suffix) || !self.table.unify(&ty, &self.primitive(suffix)) {
                return fail(
                    "syntax",
                    pos,
                    format!("`{suffix}` is not a suffix for this number"),
                    "use a type, such as `u32` or `f32`",
                );
            }
            return Ok((ty, None));
        }
        let expected = expect.ty().filter(|expected| self.table.kind(expected).is_none());
        let is_given = expected.is_some_and(|expected| match self.table.head(expected) {
            Some(Head::Char) => self.table.unify(&ty, &Type::int(IntTy::U8)),
            _ => self.table.unify(&ty, expected),
        });
        let is_retained = !self.body.env.is_copy && self.body.env.args.is_empty();
        Ok((ty, (is_retained && !is_given).then(|| address(literal))))
    }

    fn note_suffix(&mut self, literal: Option<usize>, ty: &Ty) {
        self.notes.suffixes.extend(literal.map(|literal| (literal, self.program.unit.type_name(ty))));
    }

    fn integer(
        &mut self,
        literal: &syn::ExprLit,
        int: &syn::LitInt,
        negative: bool,
        expect: Expect,
        pos: Pos,
    ) -> Checked<Node> {
        const MAX_DIGITS: usize = 300;
        let digits = int.base10_digits();
        let Some(magnitude) =
            Some(digits).filter(|digits| digits.len() <= MAX_DIGITS).and_then(|digits| digits.parse::<BigInt>().ok())
        else {
            return fail(
                "limit",
                pos,
                format!("this number is longer than the limit of {MAX_DIGITS} digits"),
                "in a clause, use `pow` or `<<`",
            );
        };
        let value = if negative { -magnitude } else { magnitude };
        let (ty, noted) = self.number_type(literal, int.suffix(), Kind::Int, expect, pos)?;
        let radix = if matches!(int.to_string().get(..2), Some("0x" | "0b")) { Radix::Hex } else { Radix::Decimal };
        Ok(Node::new(ty, pos, move |this, ty| {
            if let Some(int) = ty.int().filter(|int| !int.contains(&value)) {
                let help = format!(
                    "a `{int}` is from {} to {}; to wrap, write a wider suffix and `as {int}`",
                    int.min_value(),
                    int.max_value()
                );
                return fail("literal-range", pos, format!("{value} is out of range for `{int}`"), help);
            }
            this.note_suffix(noted, ty);
            Ok(ExprKind::Literal(ir::Expr::new(ir::ExprKind::Int(value, radix), ty.clone())))
        }))
    }

    fn float(
        &mut self,
        literal: &syn::ExprLit,
        (digits, suffix): (&str, &str),
        negative: bool,
        expect: Expect,
        pos: Pos,
    ) -> Checked<Node> {
        let (ty, noted) = self.number_type(literal, suffix, Kind::Float, expect, pos)?;
        let digits = digits.to_owned();
        Ok(Node::new(ty, pos, move |this, ty| {
            // Rounding to `f64` first could give another `f32`.
            let value =
                if *ty == Ty::Float(FloatTy::F32) { digits.parse::<f32>().map(f64::from) } else { digits.parse() };
            let Some(value) = value.ok().filter(|value| value.is_finite()) else {
                return fail(
                    "literal-range",
                    pos,
                    "this number is out of range for its type",
                    "write `f32::INFINITY` or `f64::INFINITY`",
                );
            };
            this.note_suffix(noted, ty);
            Ok(ExprKind::Literal(ir::Expr::new(float_bits(if negative { -value } else { value }), ty.clone())))
        }))
    }

    /// `u8::MAX` and the like. `name` may also be one of a float's `consts`.
    pub fn primitive_const(&mut self, ty: &Type, name: &str, pos: Pos) -> Option<Node> {
        let int = |value: BigInt| ir::ExprKind::Int(value, Radix::Decimal);
        let (ty, kind) = match (self.table.head(ty)?, name) {
            (Head::Int(own), "MIN") => (ty.clone(), int(own.min_value())),
            (Head::Int(own), "MAX") => (ty.clone(), int(own.max_value())),
            (Head::Int(own), "BITS") => (Type::int(IntTy::U32), int(own.bits.into())),
            (Head::Char, "MIN" | "MAX" | "REPLACEMENT_CHARACTER") => {
                let value = [("MAX", char::MAX), ("MIN", char::MIN)].into_iter().find(|(own, _)| *own == name);
                (ty.clone(), int(u32::from(value.map_or(char::REPLACEMENT_CHARACTER, |(_, value)| value)).into()))
            }
            (Head::Float(float), _) => {
                let (_, narrow, wide) = FLOAT_CONSTS.iter().find(|(own, ..)| *own == name)?;
                (ty.clone(), float_bits(if float == FloatTy::F32 { f64::from(*narrow) } else { *wide }))
            }
            _ => return None,
        };
        Some(literal_node(ty, pos, kind))
    }
}

macro_rules! float_consts {
    ($($own:ident)*; $($math:ident)*) => {
        &[
            $((stringify!($own), f32::$own, f64::$own),)*
            $((stringify!($math), std::f32::consts::$math, std::f64::consts::$math),)*
        ]
    };
}

const FLOAT_CONSTS: &[(&str, f32, f64)] = float_consts!(
    MIN MAX MIN_POSITIVE EPSILON INFINITY NEG_INFINITY NAN;
    PI TAU E SQRT_2 FRAC_1_SQRT_2 FRAC_PI_2 FRAC_PI_3 FRAC_PI_4 FRAC_PI_6 FRAC_PI_8 FRAC_1_PI FRAC_2_PI
    LN_2 LN_10 LOG2_E LOG2_10 LOG10_E LOG10_2
);
