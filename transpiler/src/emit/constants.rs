//! Constants: a macro for a scalar, so that it can label a `case`, and a `const` object for anything else.

use super::{Emitter, Writer, docs};
use crate::c::{self, Item};
use crate::code::*;
use crate::exprs::{element_type, is_plain_enum, is_zero, whole};

/// C99 promises string literals of this length.
const LONGEST_STRING: usize = 4095;

/// A longer array of zeros is written as `{0}`.
const LONGEST_ZEROS: usize = 8;

impl Emitter<'_> {
    pub(super) fn is_macro(&self, constant: &Const) -> bool {
        let ty = &constant.ty;
        super::integer::is_narrow(ty) || matches!(ty, Ty::Bool | Ty::Float(_)) || is_plain_enum(self.unit, ty)
    }

    /// Whether the header declares a constant.
    pub(super) fn is_exported(&self, constant: &Const) -> bool {
        constant.public && !crate::abi::is_absent(self.unit, &constant.ty)
    }

    fn static_initializer(&mut self, value: &Expr) -> c::Expr {
        let nothing = Routine::new(FnId(0), &Function::default(), Role::Absent);
        Writer::new(self, &nothing).initializer(value)
    }

    pub(super) fn constant(&mut self, id: ConstId) -> c::Expr {
        let (constant, name) = (&self.unit.consts[id.0], &self.names.consts[id.0]);
        if self.is_new(name) {
            let value =
                self.static_initializer(&Spelling::of(self.unit, constant).literal(&constant.value, &constant.ty));
            let definition = if constant.is_static {
                let (ty, line) = (self.ty(&constant.ty), |text: &str| Item::Line(text.to_owned()));
                let global = |specifiers, value| Item::Global { specifiers, name: name.clone(), ty: ty.clone(), value };
                let in_rust = [line("#ifdef STP_IN_RUST"), global("extern STP_HOOK ", None)];
                self.preamble.constants.push(Item::Comment(docs::lines(&constant.docs)));
                self.preamble
                    .constants
                    .extend(in_rust.into_iter().chain([line("#else"), global("static ", Some(value))]));
                self.preamble.constants.extend([line("#endif"), Item::Blank]);
                return c::Expr::atom(name);
            } else if self.is_macro(constant) {
                Item::Define(name.clone(), value)
            } else {
                let specifiers = if self.is_exported(constant) { "" } else { "static " };
                // A `None` has no cell, but code that never runs may write the one of its `Some`.
                Item::Global { specifiers, name: name.clone(), ty: self.read_only(&constant.ty), value: Some(value) }
            };
            self.add_constant(&constant.docs, definition);
        }
        c::Expr::atom(name)
    }

    /// Macros with no documentation stand on adjacent lines.
    pub(super) fn add_constant(&mut self, docs: &[String], item: Item) {
        let constants = &mut self.preamble.constants;
        if let ([.., Item::Define(..), Item::Blank], Item::Define(..), []) = (&constants[..], &item, docs) {
            constants.pop();
        }
        constants.extend([Item::Comment(docs::lines(docs)), item, Item::Blank]);
    }

    /// A macro has no address, so it gets an object beside it.
    pub(super) fn constant_address(&mut self, id: ConstId) -> c::Expr {
        let (constant, value) = (&self.unit.consts[id.0], self.constant(id));
        if !self.is_macro(constant) {
            return value.prefix("&");
        }
        let name = format!("stp_value_of_{}", self.names.consts[id.0]);
        if self.is_new(&name) {
            let ty = self.ty(&constant.ty).constant();
            self.add_constant(&[], Item::Global { specifiers: "static ", name: name.clone(), ty, value: Some(value) });
        }
        c::Expr::atom(name).prefix("&")
    }

    /// A pointer to a literal that lives as long as the program.
    pub(super) fn literal_address(&mut self, literal: &Expr) -> c::Expr {
        let name = format!("stp_value_{}", self.defined.len());
        self.is_new(&name);
        let (ty, value) = (self.ty(&literal.ty).constant(), Some(self.static_initializer(literal)));
        self.add_constant(&[], Item::Global { specifiers: "static STP_UNUSED ", name: name.clone(), ty, value });
        c::Expr::atom(name).prefix("&")
    }

    /// A pointer to bytes that live as long as the program.
    pub(super) fn bytes(&mut self, bytes: &[u8]) -> c::Expr {
        let byte = super::types::int_type(IntTy::U8).constant();
        if bytes.len() <= LONGEST_STRING {
            return c::Expr::atom(c::string(bytes)).cast(byte.pointer());
        }
        let name = format!("stp_text_{}", self.defined.len());
        self.is_new(&name);
        let ty = c::Type::Array(Box::new(byte), bytes.len() as u64);
        let value = Some(c::Expr::list(bytes.iter().map(c::Expr::number)));
        self.add_constant(&[], Item::Global { specifiers: "static ", name: name.clone(), ty, value });
        c::Expr::atom(name)
    }
}

/// Turns a constant's value into literals of the kind that its source has.
struct Spelling<'a> {
    unit: &'a Unit,
    radix: Radix,
    has_byte_strings: bool,
}

impl<'a> Spelling<'a> {
    fn of(unit: &'a Unit, constant: &Const) -> Spelling<'a> {
        let tokens = unit.sources.get(constant.pos.file as usize).map_or(&[][..], |source| &source.tokens);
        let mut depth = 0;
        let rest = tokens[tokens.partition_point(|(at, _)| at.start() < constant.pos.start())..].iter();
        let item = rest.map(|(_, token)| token.as_str()).take_while(|token| {
            depth += i32::from(matches!(*token, "(" | "[" | "{")) - i32::from(matches!(*token, ")" | "]" | "}"));
            depth > 0 || (depth == 0 && *token != ";")
        });
        let item: Vec<&str> = item.collect();
        let has = |start: &str| item.iter().any(|token| token.starts_with(start));
        let radix = [("0x", Radix::Hex), ("0b", Radix::Hex), ("b'", Radix::Character)]
            .into_iter()
            .find(|(start, _)| has(start));
        Spelling { unit, radix: radix.map_or(Radix::Decimal, |(_, radix)| radix), has_byte_strings: has("b\"") }
    }

    fn literal(&self, value: &Value, ty: &Ty) -> Expr {
        let items = |values: &[Value]| values.iter().map(|item| self.literal(item, element_type(ty))).collect();
        let kind = match (value, ty) {
            (Value::Missing, _) => unreachable!("no emitted function names a constant with no value"),
            (Value::Bool(value), _) => ExprKind::Bool(*value),
            (Value::Int(value), Ty::Char) => ExprKind::Int(value.clone(), Radix::Character),
            (Value::Int(value), _) => ExprKind::Int(value.clone(), self.radix),
            (Value::Float(value), _) => ExprKind::Float(value.to_bits()),
            (Value::Fn(target), _) => ExprKind::FnPtr(*target),
            (Value::Record(variant, values), _) => {
                let fields = values.iter().zip(self.unit.fields(ty, *variant));
                ExprKind::Record(*variant, fields.map(|(field, ty)| self.literal(field, ty)).collect())
            }
            (Value::Seq(values), Ty::Slice(item)) => {
                let array = Expr::new(ExprKind::Array(items(values)), Ty::Array(item.clone(), values.len() as u64));
                return whole(self.unit, &array, ty.clone());
            }
            (Value::Seq(values), Ty::Array(item, _))
                if values.len() > LONGEST_ZEROS
                    && values.iter().all(|value| is_zero(self.unit, &self.literal(value, item))) =>
            {
                ExprKind::Repeat(self.literal(&values[0], item))
            }
            (Value::Seq(values), _) => ExprKind::Array(items(values)),
            (Value::Ref(pointee), _) => self.reference(pointee, ty.pointee().unwrap_or(ty)),
        };
        Expr::new(kind, ty.clone())
    }

    fn reference(&self, pointee: &Value, ty: &Ty) -> ExprKind {
        let is_text = *ty == Ty::Str || (self.has_byte_strings && ty.element() == Some(&Ty::Int(IntTy::U8)));
        let byte = |value: &Value| if let Value::Int(value) = value { u8::try_from(value).ok() } else { None };
        match pointee {
            Value::Seq(bytes) if is_text && !matches!(ty, Ty::Vec(_)) => {
                ExprKind::Bytes(bytes.iter().filter_map(byte).collect())
            }
            _ => ExprKind::Borrow(self.literal(pointee, ty)),
        }
    }
}
