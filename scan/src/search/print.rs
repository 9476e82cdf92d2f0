//! A call with its recipes, as Rust that a user can paste.

use super::catalog::{Form, Step, Way};
use super::recipe::{Kitchen, Recipe, length, range};
use crate::Calls;
use stipula_bridge::ident;
use stipula_ir::{Mutability, Ty, Unit};

/// The most elements that are listed one by one, and that are put on the stack.
const MAX_LISTED: usize = 40;
const MAX_ON_STACK: usize = 4096;

pub fn calls(kitchen: Kitchen, callable: usize, args: &[Recipe]) -> Calls {
    let mut printer = Printer { kitchen, statements: Vec::new(), names: Vec::new() };
    let last = printer.call(callable, None, args, true);
    Calls { before: printer.statements, last }
}

struct Printer<'u> {
    kitchen: Kitchen<'u>,
    statements: Vec<String>,
    names: Vec<String>,
}

impl<'u> Printer<'u> {
    /// `first` is the place that it changes. Only the last call may borrow temporaries, as nothing outlives it.
    fn call(&mut self, callable: usize, first: Option<&str>, args: &[Recipe], is_last: bool) -> String {
        let callable = &self.kitchen.catalog.callables[callable];
        let mut texts: Vec<String> = first.map(|place| format!("&mut {place}")).into_iter().collect();
        for (recipe, (name, ty)) in args.iter().zip(&callable.params[texts.len()..]) {
            let is_receiver = texts.is_empty() && !matches!(callable.form, Form::Path(_));
            texts.push(match (recipe, ty) {
                (Recipe::Parts(own), Ty::Ref(_, pointee)) if is_receiver && matches!(**pointee, Ty::Adt(_)) => {
                    self.place(&own[0], pointee, name, is_mutable(ty))
                }
                _ if is_receiver || callable.infers && !matches!(ty, Ty::Adt(_)) => self.place(recipe, ty, name, false),
                _ => self.value(recipe, ty, name, is_last),
            });
        }
        match &callable.form {
            Form::Path(path) => format!("{path}({})", texts.join(", ")),
            Form::Method(name) => format!("{}.{name}({})", first.unwrap_or(&texts[0]), texts[1..].join(", ")),
            Form::Format(style) => format!("format!(\"{{{style}}}\", {})", texts[0]),
        }
    }

    /// A variable that holds a value.
    fn place(&mut self, recipe: &Recipe, ty: &'u Ty, name: &str, is_mutable: bool) -> String {
        let Recipe::Built { way, needs, changes } = recipe else {
            let value = self.value(recipe, ty, name, false);
            return self.bind(name, is_mutable, Some(ty).filter(|ty| !matches!(ty, Ty::Slice(_))), &value);
        };
        let (value, is_call) = (self.built(ty, *way, needs), matches!(self.kitchen.way(ty, *way), Way::Made(..)));
        let name = if name == "value" {
            self.kitchen.unit.type_name(ty).split('<').next().unwrap_or(name).to_lowercase()
        } else {
            name.to_owned()
        };
        let is_generic =
            matches!(ty, Ty::Adt(id) if self.kitchen.unit.adts[id.0].path.iter().any(|own| !own.args.is_empty()));
        let place =
            self.bind(&name, is_mutable || !changes.is_empty(), Some(ty).filter(|_| is_generic && !is_call), &value);
        for change in changes {
            let first = self.statements.len();
            let call = format!("let _ = {};", self.call(change.callable, Some(&place), &change.args, false));
            self.statements.push(call);
            if change.times > 1 {
                let round = self.statements.split_off(first).join(" ");
                self.statements.push(format!("for _ in 0..{} {{ {round} }}", change.times));
            }
        }
        place
    }

    fn bind(&mut self, name: &str, is_mutable: bool, ty: Option<&Ty>, value: &str) -> String {
        let taken = self.names.iter().filter(|own| *own == name).count();
        self.names.push(name.to_owned());
        let name = if taken == 0 { ident(name) } else { format!("{name}_{}", taken + 1) };
        let written = ty.and_then(|ty| self.kitchen.catalog.kind(ty)?.name.as_ref()).map(|ty| format!(": {ty}"));
        self.statements.push(format!(
            "let {}{name}{} = {value};",
            if is_mutable { "mut " } else { "" },
            written.unwrap_or_default()
        ));
        name
    }

    fn value(&mut self, recipe: &Recipe, ty: &'u Ty, name: &str, is_last: bool) -> String {
        match (recipe, ty) {
            (Recipe::Int(value), _) => scalar(*value, ty),
            (Recipe::Float(value), _) => float(*value, &self.kitchen.unit.type_name(ty)),
            (Recipe::Text(text), _) => format!("{text:?}"),
            (Recipe::Runs(runs), _) => self.sequence(runs, ty, name),
            (Recipe::Parts(own), Ty::Ref(access, pointee)) => match (&own[0], access) {
                (Recipe::Text(text), Mutability::Shared) => format!("{text:?}"),
                (Recipe::Text(text), Mutability::Mutable) => format!("String::from({text:?}).leak()"),
                (own, Mutability::Shared) if is_last || is_constant(own, pointee) => {
                    format!("&{}", self.value(own, pointee, name, is_last))
                }
                (own, Mutability::Shared) => format!("&{}", self.place(own, pointee, name, false)),
                (own, Mutability::Mutable) if is_last => format!("&mut {}", self.value(own, pointee, name, is_last)),
                (own, Mutability::Mutable) => format!("&mut {}", self.place(own, pointee, name, true)),
            },
            (Recipe::Parts(parts), _) => {
                let texts = self.all(parts, self.kitchen.part_types(ty), name);
                format!("({}{})", texts.join(", "), if texts.len() == 1 { "," } else { "" })
            }
            (Recipe::Built { way, needs, changes }, _) if changes.is_empty() => self.built(ty, *way, needs),
            (Recipe::Built { .. }, _) => self.place(recipe, ty, name, true),
        }
    }

    fn all(&mut self, recipes: &[Recipe], types: Vec<&'u Ty>, name: &str) -> Vec<String> {
        recipes.iter().zip(types).map(|(recipe, ty)| self.value(recipe, ty, name, false)).collect()
    }

    fn built(&mut self, ty: &'u Ty, way: usize, needs: &[Recipe]) -> String {
        match self.kitchen.way(ty, way) {
            Way::Made(callable, path) => self.call(*callable, None, needs, false) + &steps(path, ".unwrap()"),
            Way::Constant(_, path) => path.clone(),
            Way::Variant(variant, path) => {
                record(self.kitchen.unit, ty, *variant, path, &self.all(needs, self.kitchen.needs(ty, way), "data"))
            }
            Way::Altered(field) => {
                let values = self.all(needs, self.kitchen.needs(ty, way), "data");
                altered(self.kitchen.unit, ty, *field, &values)
            }
            Way::Text => format!("String::from({})", self.all(needs, self.kitchen.needs(ty, way), "text").concat()),
        }
    }

    fn sequence(&mut self, runs: &[(Recipe, usize)], ty: &'u Ty, name: &str) -> String {
        let (element, len) = (ty.element().expect("runs make a sequence"), length(runs));
        let start =
            if matches!(ty, Ty::Vec(_)) || len > MAX_ON_STACK && matches!(ty, Ty::Slice(_)) { "vec!" } else { "" };
        match runs {
            [(only, 2..)] if element.is_scalar() => {
                format!("{start}[{}; {len}]", self.value(only, element, name, false))
            }
            _ if len <= MAX_LISTED || !element.is_scalar() => format!("{start}{}", self.list(runs, element, name)),
            _ => {
                let mut piece = |runs: &[(Recipe, usize)]| match runs {
                    [(only, count @ 5..)] => format!("vec![{}; {count}]", self.value(only, element, name, false)),
                    _ => format!("vec!{}", self.list(runs, element, name)),
                };
                let pieces: Vec<String> = runs.chunk_by(|a, b| a.1 < 5 && b.1 < 5).map(&mut piece).collect();
                let whole = format!("[{}].concat()", pieces.join(", "));
                match ty {
                    Ty::Array(..) => format!(
                        "<{} as core::convert::TryFrom<Vec<_>>>::try_from({whole}).unwrap()",
                        self.kitchen.unit.type_name(ty)
                    ),
                    _ => whole,
                }
            }
        }
    }

    fn list(&mut self, runs: &[(Recipe, usize)], element: &'u Ty, name: &str) -> String {
        let each = runs.iter().flat_map(|(recipe, count)| std::iter::repeat_n(recipe, *count));
        format!("[{}]", each.map(|recipe| self.value(recipe, element, name, false)).collect::<Vec<_>>().join(", "))
    }
}

/// What gets a value out of a maker's result. `unwrap` opens an `Option`.
pub fn steps(path: &[Step], unwrap: &str) -> String {
    let step = |step: &Step| match step {
        Step::Some => unwrap.to_owned(),
        Step::Ok => format!(".ok(){unwrap}"),
        Step::Field(field) => format!(".{field}"),
    };
    path.iter().map(step).collect()
}

/// The literal of a struct or a variant.
pub fn record(unit: &Unit, ty: &Ty, variant: usize, path: &str, values: &[String]) -> String {
    let Ty::Adt(id) = ty else { unreachable!("only a struct or an enum has variants") };
    let fields = &unit.adts[id.0].variants[variant].fields;
    let named = fields.iter().zip(values).map(|(field, value)| format!("{}: {value}", ident(&field.name)));
    match fields.first() {
        None => path.to_owned(),
        Some(first) if first.name == "0" => format!("{path}({})", values.join(", ")),
        Some(_) => format!("{path} {{ {} }}", named.collect::<Vec<_>>().join(", ")),
    }
}

/// A struct, with one field set to the second value.
pub fn altered(unit: &Unit, ty: &Ty, field: usize, values: &[String]) -> String {
    let Ty::Adt(id) = ty else { unreachable!("only a struct has public fields") };
    let name = ident(&unit.adts[id.0].variants[0].fields[field].name);
    format!("{{ let mut altered = {}; altered.{name} = {}; altered }}", values[0], values[1])
}

fn is_mutable(ty: &Ty) -> bool {
    matches!(ty, Ty::Ref(Mutability::Mutable, _))
}

/// Whether a borrow of it lives as long as the program.
fn is_constant(recipe: &Recipe, ty: &Ty) -> bool {
    match recipe {
        Recipe::Runs(runs) => {
            let is_short = length(runs) <= if runs.len() == 1 { MAX_ON_STACK } else { MAX_LISTED };
            is_short && !matches!(ty, Ty::Vec(_)) && (runs.is_empty() || ty.element().is_some_and(Ty::is_scalar))
        }
        _ => ty.is_scalar(),
    }
}

pub fn closure(params: usize) -> String {
    format!("|{}| Default::default()", vec!["_"; params].join(", "))
}

fn scalar(value: i128, ty: &Ty) -> String {
    match ty {
        Ty::Bool => (value != 0).to_string(),
        Ty::FnPtr(params, _) => closure(params.len()),
        Ty::Int(int) if int.bits == 128 && !int.signed => value.cast_unsigned().to_string(),
        Ty::Int(int) if int.bits > 16 && value == range(ty).1 => format!("{int}::MAX"),
        Ty::Int(int) if int.bits > 16 && int.signed && value == range(ty).0 => format!("{int}::MIN"),
        Ty::Int(_) => value.to_string(),
        _ => format!("{:?}", char::from_u32(value as u32).unwrap_or_default()),
    }
}

fn float(value: f64, ty: &str) -> String {
    match value {
        f64::INFINITY => format!("{ty}::INFINITY"),
        f64::NEG_INFINITY => format!("{ty}::NEG_INFINITY"),
        _ if value.is_nan() => format!("{ty}::NAN"),
        _ => format!("{value:?}"),
    }
}
