//! Constants: a macro for a scalar, so that it can label a `case`, and a `const` object for anything else.

use super::{Emitter, Writer, docs};
use crate::c::{self, Item};
use crate::exprs::{is_plain_enum, literal};
use crate::routine::{Role, Routine};
use stipula_ir::*;

/// C99 promises string literals of this length.
pub const LONGEST_STRING: usize = 4095;

impl Emitter<'_> {
    pub(super) fn is_macro(&self, constant: &Const) -> bool {
        let ty = &constant.ty;
        super::integer::is_narrow(ty) || matches!(ty, Ty::Bool | Ty::Float(_)) || is_plain_enum(self.unit, ty)
    }

    /// Whether the header declares a constant.
    pub(super) fn is_exported(&self, constant: &Const) -> bool {
        constant.public && constant.pos.file == 0 && !crate::abi::is_absent(self.unit, &constant.ty)
    }

    fn static_initializer(&mut self, value: &Expr) -> c::Expr {
        let nothing = Routine::new(FnId(0), &Function::default(), Role::Absent);
        Writer::new(self, &nothing).initializer(value)
    }

    pub(super) fn constant(&mut self, id: ConstId) -> c::Expr {
        let (constant, name) = (&self.unit.consts[id.0], &self.names.consts[id.0]);
        if self.is_new(name) {
            let value = self.static_initializer(&literal(self.unit, &constant.value, &constant.ty));
            let definition = if self.is_macro(constant) {
                Item::Define(name.clone(), value)
            } else {
                let specifiers = if self.is_exported(constant) { "" } else { "static " };
                Item::Global {
                    specifiers,
                    name: name.clone(),
                    ty: self.ty(&constant.ty).constant(),
                    value: Some(value),
                }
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
