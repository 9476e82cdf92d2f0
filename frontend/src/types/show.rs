//! Types as text, for messages.

use super::{Head, TraitRef, Ty};
use crate::world::World;
use stipula_ir::{FloatTy, Mutability};

impl World {
    /// As Rust spells it, without modules. What is not inferred yet is `_`.
    pub fn show(&self, ty: &Ty) -> String {
        self.spell(ty, &mut |part| match part.head {
            Head::Adt(id) => Some(format!("{}{}", self.def(id).name(), self.show_args(&part.args))),
            Head::Outside(path) => Some(format!("{path}{}", self.show_args(&part.args))),
            Head::Param(owner, index) => Some(match self.params(owner)[index].anonymous {
                Some(span) => self.tokens.text(span),
                None => self.params(owner)[index].name.to_owned(),
            }),
            Head::Projection(id) => Some(format!("{}::{}", self.show(&part.args[0]), self.def(id).name())),
            Head::Opaque(_, span) => Some(self.tokens.text(span)),
            Head::Dyn(of, autos) => {
                let traits: Vec<&str> =
                    of.map(|id| self.def(id).name()).into_iter().chain(autos.split_whitespace()).collect();
                Some(format!("dyn {}", traits.join(" + ")))
            }
            Head::FnItem(id) | Head::Constructor(id, _) => Some(format!("fn {}", self.def(id).name())),
            Head::Closure(..) => Some("closure".to_owned()),
            _ => None,
        })
    }

    fn show_args(&self, args: &[Ty]) -> String {
        angled(args.iter().map(|arg| self.show(arg)).collect())
    }

    pub fn show_trait(&self, of: &TraitRef) -> String {
        let is_default = of.args[1..].iter().all(|arg| *arg == of.args[0]) && !self.is_lang(of.def, "From");
        format!("{}{}", self.def(of.def).name(), self.show_args(if is_default { &[] } else { &of.args[1..] }))
    }

    /// The text of a type. `special` gives that of each part which has no syntax of its own, or which it wants another way.
    pub fn spell(&self, ty: &Ty, special: &mut dyn FnMut(&Ty) -> Option<String>) -> String {
        if let Some(text) = special(ty) {
            return text;
        }
        let parts: Vec<String> = ty.args.iter().map(|arg| self.spell(arg, special)).collect();
        match (ty.head, parts.as_slice()) {
            (Head::Bool, _) => "bool".to_owned(),
            (Head::Char, _) => "char".to_owned(),
            (Head::Str, _) => "str".to_owned(),
            (Head::Never, _) => "!".to_owned(),
            (Head::Int(int), _) => int.to_string(),
            (Head::Exact, _) => "int".to_owned(),
            (Head::Float(float), _) => if float == FloatTy::F32 { "f32" } else { "f64" }.to_owned(),
            (Head::Tuple, [only]) => format!("({only},)"),
            (Head::Tuple, _) => format!("({})", parts.join(", ")),
            (Head::Array, [element, len]) => format!("[{element}; {len}]"),
            (Head::Slice, [element]) => format!("[{element}]"),
            (Head::Ref(Mutability::Shared), [pointee]) => format!("&{pointee}"),
            (Head::Ref(Mutability::Mutable), [pointee]) => format!("&mut {pointee}"),
            (Head::Pointer(Mutability::Shared), [pointee]) => format!("*const {pointee}"),
            (Head::Pointer(Mutability::Mutable), [pointee]) => format!("*mut {pointee}"),
            (Head::FnPtr, [params @ .., result]) if result == "()" => format!("fn({})", params.join(", ")),
            (Head::FnPtr, [params @ .., result]) => format!("fn({}) -> {result}", params.join(", ")),
            (Head::Number(value), _) => value.to_string(),
            (Head::Flag(value), _) => value.to_string(),
            _ => "_".to_owned(),
        }
    }
}

/// `<A, B>`, or nothing.
pub fn angled(args: Vec<String>) -> String {
    if args.is_empty() { String::new() } else { format!("<{}>", args.join(", ")) }
}
