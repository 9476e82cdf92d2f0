//! Values as Rust's `{:?}` shows them.

use super::comma_separated;
use crate::{BigInt, FloatTy, FnId, Origin, Ty, Unit, Value};

/// A longer sequence is cut short, so that a message stays readable.
const SHOWN_ELEMENTS: usize = 64;

impl Unit {
    /// The names of a function's parameters, each with the text of its argument.
    pub fn named_arguments(&self, function: FnId, args: &[Value]) -> Vec<(String, String)> {
        let function = &self.functions[function.0];
        let params = function.params.iter().map(|param| &function.vars[param.0]);
        params.zip(args).map(|(param, arg)| (param.name.clone(), self.show_value(arg, &param.ty))).collect()
    }

    /// As in `a = [3, 0], i = 2`.
    pub fn show_arguments(&self, function: FnId, args: &[Value]) -> String {
        comma_separated(self.named_arguments(function, args).iter().map(|(name, value)| format!("{name} = {value}")))
    }

    /// A reference is shown as what it points to.
    pub fn show_value(&self, value: &Value, ty: &Ty) -> String {
        match (value, ty) {
            (Value::Missing, _) => "_".into(),
            (Value::Bool(value), _) => value.to_string(),
            (Value::Int(code), Ty::Char) => show_char(code),
            (Value::Int(value), _) => value.to_string(),
            (Value::Float(value), Ty::Float(FloatTy::F32)) => format!("{:?}", *value as f32),
            (Value::Float(value), _) => format!("{value:?}"),
            (Value::Ref(pointee), _) => self.show_value(pointee, ty.pointee().unwrap_or(ty)),
            (Value::Fn(function), _) => self.function_name(*function),
            (Value::Seq(bytes), Ty::Str) => {
                let byte = |value: &Value| if let Value::Int(byte) = value { u8::try_from(byte).ok() } else { None };
                format!("{:?}", String::from_utf8_lossy(&bytes.iter().filter_map(byte).collect::<Vec<_>>()))
            }
            (Value::Seq(elements), _) => self.show_elements(elements, ty.element().unwrap_or(ty)),
            (Value::Record(variant, fields), _) => {
                let typed = fields.iter().zip(self.fields(ty, *variant));
                self.show_record(ty, *variant, typed.map(|(field, ty)| self.show_value(field, ty)).collect())
            }
        }
    }

    /// As in `ring::next`.
    pub fn function_name(&self, function: FnId) -> String {
        self.path_name(&self.functions[function.0].path)
    }

    fn show_elements(&self, elements: &[Value], ty: &Ty) -> String {
        if elements.len() > 4 && elements.iter().all(|element| *element == elements[0]) {
            return format!("[{}; {}]", self.show_value(&elements[0], ty), elements.len());
        }
        let shown = elements.iter().take(SHOWN_ELEMENTS).map(|element| self.show_value(element, ty));
        let rest = (elements.len() > SHOWN_ELEMENTS).then(|| format!(".. {} more", elements.len() - SHOWN_ELEMENTS));
        format!("[{}]", comma_separated(shown.chain(rest)))
    }

    pub(super) fn variant_name(&self, ty: &Ty, variant: usize) -> String {
        let Ty::Adt(id) = ty else { return String::new() };
        let adt = &self.adts[id.0];
        let type_name = adt.path.last().map_or("", |last| &last.name);
        match (adt.origin, adt.tag) {
            (Origin::Option | Origin::Result, _) => adt.variants[variant].name.clone(),
            (_, Some(_)) => format!("{type_name}::{}", adt.variants[variant].name),
            (_, None) => type_name.to_owned(),
        }
    }

    pub(super) fn show_record(&self, ty: &Ty, variant: usize, fields: Vec<String>) -> String {
        if let Ty::Cell(_) = ty {
            return format!("Cell::new({})", fields.join(", "));
        }
        let name = self.variant_name(ty, variant);
        let Ty::Adt(id) = ty else {
            return if let [only] = &fields[..] { format!("({only},)") } else { format!("({})", fields.join(", ")) };
        };
        let declared = &self.adts[id.0].variants[variant].fields;
        match declared.first() {
            None => name,
            Some(first) if first.name == "0" => format!("{name}({})", fields.join(", ")),
            Some(_) => {
                let named = declared.iter().zip(fields).map(|(field, value)| format!("{}: {value}", field.name));
                format!("{name} {{ {} }}", comma_separated(named))
            }
        }
    }
}

pub(super) fn show_char(code: &BigInt) -> String {
    u32::try_from(code).ok().and_then(char::from_u32).map_or_else(|| code.to_string(), |char| format!("{char:?}"))
}
