//! The source of a program that follows recipes on the compiled crate, and recipes as the tapes that it reads.

use crate::search::catalog::{Form, Way};
use crate::search::print::{altered, closure, record, steps};
use crate::search::recipe::{Kitchen, Recipe};
use rustc_hash::FxHashMap;
use stipula_ir::Ty;

const SUPPORT: &str = concat!(include_str!("../../../harness/support.rs"), include_str!("../../../harness/confine.rs"));

/// Each with whether the program still builds without it.
pub type Lines = Vec<(String, bool)>;

pub fn source(kitchen: Kitchen, callables: impl Iterator<Item = usize>) -> Lines {
    let mut writer = Writer { kitchen, numbers: FxHashMap::default(), waiting: Vec::new() };
    let mut lines =
        vec![(format!("{SUPPORT}\nfn run(t: &'static Tape) -> Option<()> {{ Some(match t.next() {{"), false)];
    for callable in callables {
        let arm = |(lets, call): (String, String)| (format!("{callable} => {{ {lets} t.call(move || {call}) }}"), true);
        lines.extend(writer.call(callable, None).map(arm));
    }
    lines.push(("_ => return None }) }".to_owned(), false));
    while let Some((number, ty, name)) = writer.waiting.pop() {
        // A lifetime that the name leaves out is the tape's.
        lines.push((format!("fn make_{number}(t: &'static Tape) -> Option<{name}> {{"), false));
        lines.extend(writer.maker(ty));
        lines.push(("None }".to_owned(), false));
    }
    lines
}

struct Writer<'u> {
    kitchen: Kitchen<'u>,
    numbers: FxHashMap<&'u Ty, usize>,
    waiting: Vec<(usize, &'u Ty, String)>,
}

impl<'u> Writer<'u> {
    /// The function that makes values of a type, if that has a name and a size.
    fn make(&mut self, ty: &'u Ty) -> Option<String> {
        if matches!(ty, Ty::Slice(_) | Ty::Str) {
            return None;
        }
        let name = self
            .kitchen
            .catalog
            .kind(ty)
            .map_or_else(|| ty.is_scalar().then(|| self.kitchen.unit.type_name(ty)), |kind| kind.name.clone())?;
        let next = self.numbers.len();
        let number = *self.numbers.entry(ty).or_insert(next);
        self.waiting.extend((number == next).then_some((number, ty, name)));
        Some(format!("make_{number}"))
    }

    fn value(&mut self, ty: &'u Ty) -> Option<String> {
        Some(format!("{}(t)?", self.make(ty)?))
    }

    fn values(&mut self, types: Vec<&'u Ty>) -> Option<Vec<String>> {
        types.into_iter().map(|ty| self.value(ty)).collect()
    }

    /// The `let`s of the arguments, and the call. `first` stands for the first argument.
    fn call(&mut self, callable: usize, first: Option<&str>) -> Option<(String, String)> {
        let values = self.values(self.kitchen.params(callable).split_off(usize::from(first.is_some())))?;
        let values: Vec<String> = first.map(str::to_owned).into_iter().chain(values).collect();
        let lets = values.iter().enumerate().map(|(at, value)| format!("let mut a{at} = {value}; ")).collect();
        let names: Vec<String> = (0..values.len()).map(|at| format!("a{at}")).collect();
        Some((
            lets,
            match &self.kitchen.catalog.callables[callable].form {
                Form::Path(path) => format!("{path}({})", names.join(", ")),
                Form::Method(name) => format!("a0.{name}({})", names[1..].join(", ")),
                Form::Format(style) => format!("format!(\"{{{style}}}\", *a0)"),
            },
        ))
    }

    fn maker(&mut self, ty: &'u Ty) -> Lines {
        let Some(kind) = self.kitchen.catalog.kind(ty).filter(|_| matches!(ty, Ty::Adt(_))) else {
            return self.plain(ty).map(|value| (format!("return Some({value});"), true)).into_iter().collect();
        };
        let mut lines = vec![("let mut made = None; match t.next() {".to_owned(), false)];
        for (at, way) in kind.ways.iter().enumerate() {
            lines.extend(self.way(ty, way).map(|value| (format!("{at} => made = Some({value}),"), true)));
        }
        lines.push((
            "_ => {} } if false { return made; } let mut value = made?; for _ in 0..t.next() { match t.next() {"
                .to_owned(),
            false,
        ));
        for callable in &kind.changers {
            let arm = |(lets, call): (String, String)| {
                (format!("{callable} => t.repeat(|| {{ {lets} let _ = {call}; Some(()) }})?,"), true)
            };
            lines.extend(self.call(*callable, Some("&mut value")).map(arm));
        }
        lines.push(("_ => return None } } return Some(value);".to_owned(), false));
        lines
    }

    fn way(&mut self, ty: &'u Ty, way: &'u Way) -> Option<String> {
        Some(match way {
            Way::Variant(variant, path) => {
                record(self.kitchen.unit, ty, *variant, path, &self.values(self.kitchen.unit.fields(ty, *variant))?)
            }
            Way::Constant(_, path) => path.clone(),
            Way::Altered(field) => {
                let needs = self.kitchen.catalog.needs(self.kitchen.unit, ty, way);
                altered(self.kitchen.unit, ty, *field, &self.values(needs)?)
            }
            Way::Text => "t.text()".to_owned(),
            Way::Made(callable, path) => {
                let (lets, call) = self.call(*callable, None)?;
                format!("{{ {lets} {call}{} }}", steps(path, "?"))
            }
        })
    }

    fn list(&mut self, element: &'u Ty) -> Option<String> {
        Some(format!("t.{}({})?", if element.is_scalar() { "scalars" } else { "list" }, self.make(element)?))
    }

    /// A value of one of the language's own types.
    fn plain(&mut self, ty: &'u Ty) -> Option<String> {
        Some(match ty {
            Ty::Bool => "t.next() != 0".to_owned(),
            Ty::FnPtr(params, _) => format!("{{ t.next(); {} }}", closure(params.len())),
            Ty::Char => "char::from_u32(t.next() as u32)?".to_owned(),
            Ty::Int(_) => "t.next() as _".to_owned(),
            Ty::Float(_) => "f64::from_bits(t.next() as u64) as _".to_owned(),
            Ty::Vec(element) => self.list(element)?,
            Ty::Array(element, _) => self.list(element)? + ".try_into().ok()?",
            Ty::Tuple(parts) => format!(
                "({})",
                self.values(parts.iter().collect())?.iter().map(|part| format!("{part}, ")).collect::<String>()
            ),
            Ty::Ref(_, pointee) => match &**pointee {
                Ty::Str => "t.text().leak()".to_owned(),
                Ty::Slice(element) => self.list(element)? + ".leak()",
                _ => format!("Box::leak(Box::new({}))", self.value(pointee)?),
            },
            _ => return None,
        })
    }
}

pub fn write(recipe: &Recipe, tape: &mut Vec<i128>) {
    match recipe {
        Recipe::Int(value) => tape.push(*value),
        Recipe::Float(value) => tape.push(value.to_bits().into()),
        Recipe::Text(text) => {
            tape.extend([text.chars().count() as i128].into_iter().chain(text.chars().map(|own| u32::from(own).into())))
        }
        Recipe::Runs(runs) => {
            tape.push(runs.len() as i128);
            for (element, count) in runs {
                tape.push(*count as i128);
                write(element, tape);
            }
        }
        Recipe::Parts(parts) => parts.iter().for_each(|part| write(part, tape)),
        Recipe::Built { way, needs, changes } => {
            tape.push(*way as i128);
            needs.iter().for_each(|need| write(need, tape));
            tape.push(changes.len() as i128);
            for change in changes {
                tape.extend([change.callable as i128, change.times as i128]);
                change.args.iter().for_each(|arg| write(arg, tape));
            }
        }
    }
}
