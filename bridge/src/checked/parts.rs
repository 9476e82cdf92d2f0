//! What a clause can see of a value: its scalars, variant, fields, length and elements, and whether it equals another.

use super::printer::{Printer, Then};
use super::shapes::{Shape, peeled};
use super::{SUPPORT, Written};
use crate::text::{ident, primitive};
use stipula_frontend::types::Head;
use stipula_ir::*;

/// A value with its type.
pub(super) type Typed<'t> = (&'t Shape, &'t Ty);

/// What a parameter of that name stands for.
pub(super) type Parameter = fn(String) -> Shape;

impl<'a, 'w> Printer<'a, 'w> {
    pub fn read(&mut self, shape: &Shape, ty: &Ty) -> Written<String> {
        let value = match shape {
            Shape::Scalar(value) => return Ok(value.clone()),
            Shape::Place(place) => place.clone(),
            Shape::Old(place) => self.snapshot(place.clone()),
            Shape::Counter => {
                self.has_counted = true;
                return Ok(format!("{}::signed(__count)", self.int()));
            }
            _ => return Err("this value"),
        };
        Ok(if *peeled(ty) == Ty::Char { format!("({value} as {})", primitive("u32")) } else { value })
    }

    /// A place that holds the value now. One that is old becomes a copy of its bytes, which is never dropped.
    fn current(&mut self, (shape, ty): Typed) -> Written<Shape> {
        let (Shape::Old(place), ty) = (shape, peeled(ty)) else { return Ok(shape.clone()) };
        let is_on_heap = matches!(ty, Ty::Slice(_) | Ty::Vec(_) | Ty::Str);
        let copied = ty.element().filter(|_| is_on_heap).unwrap_or(ty);
        if self.unit.owns_heap(copied)
            || self.unit.holds_mutable_borrow(copied)
            || is_on_heap && self.def.function().is_some_and(|own| own.is_const)
        {
            return Err("the old value of what owns memory");
        } else if !is_on_heap {
            return Ok(Shape::Place(format!(
                "(*{}.get())",
                self.snapshot(format!("unsafe {{ {SUPPORT}::Bits::of(&{place}) }}"))
            )));
        }
        self.is_limited = true;
        self.namer.needs_alloc.set(true);
        let copy = self.snapshot(format!(
            "__alloc::vec::Vec::from(unsafe {{ {SUPPORT}::Bits::of_each({}) }})",
            slice_of(place, ty)
        ));
        Ok(Shape::Slice(format!("{SUPPORT}::Bits::each(&{copy})")))
    }

    /// A pattern for a variant, which binds one of its fields.
    fn pattern(&self, ty: &Ty, variant: usize, field: Option<usize>) -> Written<String> {
        let def = self.program.def_of(ty).ok_or("a value of this type")?;
        let (path, own) = (
            self.namer.path(def.id).ok_or("a type that has no name here")?,
            def.variants().get(variant).ok_or("a value of this type")?,
        );
        Ok(format!(
            "{path}::{} {{ {} .. }}",
            ident(own.ident.name),
            field.map(|index| format!("{}: __field,", ident(own.fields[index].name))).unwrap_or_default()
        ))
    }

    pub fn is_variant(&mut self, shape: &Shape, ty: &Ty, variant: usize) -> Written<String> {
        let test = |this: &Self, place: &str| {
            Ok(format!("(match &{place} {{ {} => true, _ => false }})", this.pattern(peeled(ty), variant, None)?))
        };
        match shape {
            Shape::Record(own, _) => Ok((*own == variant).to_string()),
            _ if !self.is_enum(ty) => Ok("true".to_owned()),
            Shape::Place(place) => test(self, place),
            Shape::Old(place) => test(self, place).map(|test| self.snapshot(test)),
            _ => Err("this value"),
        }
    }

    fn is_enum(&self, ty: &Ty) -> bool {
        matches!(peeled(ty), Ty::Adt(id) if self.unit.adts[id.0].tag.is_some())
    }

    pub fn field(
        &mut self,
        (shape, ty): Typed,
        variant: usize,
        index: usize,
        then: Then<'_, 'a, 'w>,
    ) -> Written<String> {
        let (ty, own) = (peeled(ty), self.unit.fields(peeled(ty), variant)[index]);
        let shape = if self.is_enum(ty) { self.current((shape, ty))? } else { shape.clone() };
        let part = match shape {
            Shape::Record(built, mut fields) if built == variant => return then(self, fields.swap_remove(index)),
            Shape::Record(..) => return Ok(format!("({{ {} }})", self.undefined)),
            Shape::Place(place) if self.is_enum(ty) => Shape::Place(format!(
                "(*match &{place} {{ {} => __field, _ => {} }})",
                self.pattern(ty, variant, Some(index))?,
                self.undefined
            )),
            Shape::Place(place) => Shape::Place(self.member(&place, ty, index)?),
            Shape::Old(place) => Shape::Old(self.member(&place, ty, index)?),
            _ => return Err("this value"),
        };
        let part = self.followed(part, own);
        then(self, part)
    }

    fn member(&mut self, place: &str, ty: &Ty, index: usize) -> Written<String> {
        let (world, Some(def)) = (self.program.world, self.program.def_of(ty)) else {
            return matches!(ty, Ty::Tuple(_)).then(|| format!("({place} . {index} )")).ok_or("a value of this type");
        };
        let fields = &def.variants()[0].fields;
        let is_visible = |field: &stipula_syntax::ast::Field| {
            world.is_visible(world.visibility(&field.visibility, def.scope), self.def.inner)
        };
        let boxed = self.program.source_of(ty).filter(|_| world.is_lang(def.id, "Box")).map(|own| own.args[0].head);
        match fields.get(index) {
            _ if world.is_lang(def.id, "String") || boxed == Some(Head::Str) => Ok(format!("(*(&{place}).as_bytes())")),
            _ if boxed == Some(Head::Slice) => Ok(format!("(*::core::slice::Iter::as_slice(&<[_]>::iter(&{place})))")),
            _ if boxed.is_some() => Ok(format!("(*::core::slice::from_ref(&*{place}))")),
            Some(field) if is_visible(field) => Ok(format!("({place} . {} )", ident(field.name))),
            _ => {
                self.closed_struct = (!fields.iter().any(is_visible)).then_some(def.item.span);
                Err("a field that is private here")
            }
        }
    }

    pub fn len(&mut self, shape: &Shape, ty: &Ty) -> Written<String> {
        Ok(match (shape, peeled(ty)) {
            (Shape::Window(window), _) => window.3.clone(),
            (Shape::Array(elements), _) => format!("{}usize", elements.len()),
            (_, Ty::Array(_, len)) => format!("{len}usize"),
            (Shape::Slice(slice), _) => format!("<[_]>::len({slice})"),
            (Shape::Place(place), ty) => format!("<[_]>::len({})", slice_of(place, ty)),
            (Shape::Old(place), ty) => self.snapshot(format!("<[_]>::len({})", slice_of(place, ty))),
            _ => return Err("this length"),
        })
    }

    /// `then` is also given the element's type.
    pub fn element(
        &mut self,
        (shape, ty): Typed,
        at: &str,
        then: &dyn Fn(&mut Self, Shape, &Ty) -> Written<String>,
    ) -> Written<String> {
        let own = peeled(ty).element().ok_or("this element")?;
        let place = match self.current((shape, ty))? {
            Shape::Window(window) => {
                return self.element((&window.0, &window.1), &format!("({} + {at})", window.2), then);
            }
            Shape::Repeat(element) => return then(self, (*element).clone(), own),
            Shape::Array(elements) => {
                let arms = elements.into_iter().enumerate().map(|(index, element)| {
                    self.step().and_then(|()| Ok(format!("{index} => {},", then(self, element, own)?)))
                });
                return Ok(format!(
                    "(match {at} {{ {} _ => {} }})",
                    arms.collect::<Written<String>>()?,
                    self.undefined
                ));
            }
            Shape::Slice(slice) => format!("{slice}[{at}]"),
            Shape::Place(place) => format!("{}[{at}]", slice_of(&place, peeled(ty))),
            _ => return Err("this element"),
        };
        let element = self.followed(Shape::Place(place), own);
        then(self, element, own)
    }

    /// A value that Rust can pass, and what the parameter that takes it stands for.
    pub fn passed(&mut self, shape: &Shape, ty: &Ty) -> Written<(String, Parameter)> {
        if peeled(ty).is_scalar() {
            return Ok((self.read(shape, ty)?, Shape::Scalar));
        }
        Ok(match self.current((shape, ty))? {
            Shape::Slice(slice) => (slice, Shape::Slice),
            Shape::Window(window) => (
                format!("&{}[{start}..{start} + {}]", self.passed(&window.0, &window.1)?.0, window.3, start = window.2),
                Shape::Slice,
            ),
            Shape::Place(place) if peeled(ty).element().is_some() => (slice_of(&place, peeled(ty)), Shape::Slice),
            Shape::Place(place) => (format!("&{place}"), |name| Shape::Place(format!("(*{name})"))),
            _ => return Err("this argument of a recursive spec function"),
        })
    }

    pub fn compare(&mut self, op: CompareOp, left: Typed, right: Typed) -> Written<String> {
        let (left, right) = ((left.0, peeled(left.1)), (right.0, peeled(right.1)));
        self.step()?;
        if left.1.is_scalar() {
            let (a, b) = (self.read(left.0, left.1)?, self.read(right.0, right.1)?);
            return Ok(self.compare_scalars(op, (&a, left.1), (&b, right.1)));
        }
        let is_equal = match left.1 {
            Ty::Adt(id)
                if self.unit.adts[id.0]
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.fields)
                    .any(|field| self.unit.leads_back(left.1, &field.ty)) =>
            {
                return Err("values that contain their own type");
            }
            Ty::Adt(id) => self.same_record(left, right, self.unit.adts[id.0].variants.len())?,
            Ty::Tuple(_) => self.same_record(left, right, 1)?,
            _ => {
                let (at, len) = (self.fresh(), self.len(left.0, left.1)?);
                let same = self.element(left, &at, &|this, a, first| {
                    this.element(right, &at, &|this, b, second| this.compare(CompareOp::Eq, (&a, first), (&b, second)))
                })?;
                format!(
                    "({len} == {} && {})",
                    self.len(right.0, right.1)?,
                    self.each(&at, ["0usize", &len], true, &same)
                )
            }
        };
        Ok(if op == CompareOp::Ne { format!("(!{is_equal})") } else { is_equal })
    }

    fn same_record(&mut self, left: Typed, right: Typed, variants: usize) -> Written<String> {
        let mut cases = vec!["false".to_owned()];
        for variant in 0..variants {
            let mut tests =
                vec![self.is_variant(left.0, left.1, variant)?, self.is_variant(right.0, right.1, variant)?];
            if tests.iter().any(|test| test == "false") {
                continue;
            }
            for (index, (first, second)) in
                self.unit.fields(left.1, variant).into_iter().zip(self.unit.fields(right.1, variant)).enumerate()
            {
                tests.push(self.field(left, variant, index, &|this, a| {
                    this.field(right, variant, index, &|this, b| this.compare(CompareOp::Eq, (&a, first), (&b, second)))
                })?);
            }
            cases.push(tests.join(" && "));
        }
        Ok(format!("({})", cases.join(" || ")))
    }
}

/// A method whose receiver has just its type comes before any trait's. The `Vec` in a `String` or a `Box` is a slice
/// already.
fn slice_of(place: &str, ty: &Ty) -> String {
    match ty {
        Ty::Vec(_) if !place.ends_with(".as_bytes())") && !place.starts_with("(*::core::slice") => {
            format!("(&{place}).as_slice()")
        }
        Ty::Str => format!("(&{place}).as_bytes()"),
        _ => format!("{SUPPORT}::slice(&{place})"),
    }
}
