//! Plain values for a function's parameters: from a solver's model, or from the edges of their types.

use crate::logic::{Term, Terms};
use crate::symbolic::{Kind, Val};
use crate::theory::{float_range, from_ordinal};
use stipula_ir::{BigInt, FloatTy, Mutability, Origin, Ty, Unit, Value};

/// A model gives this many elements of a sequence; the rest repeat the last.
const MAX_MODELLED: usize = 24;
/// The most elements, in all, of the sequences in one input.
const MAX_ELEMENTS: usize = 70_000;
/// Past this depth, each sequence is empty and each enum has its first variant, so a recursive value mostly ends.
const MAX_DEPTH: usize = 12;

/// Supplies the scalars of a value.
pub trait Source {
    /// An integer in a range; a length, a variant and a boolean are such. `leaf` holds it, at these indices if lifted.
    fn integer(&mut self, leaf: Option<Term>, indices: &[usize], range: (BigInt, BigInt), is_length: bool) -> BigInt;

    /// A model holds it as its ordinal.
    fn float(&mut self, leaf: Option<Term>, indices: &[usize], ty: FloatTy) -> f64 {
        from_ordinal(self.integer(leaf, indices, float_range(ty), false).try_into().unwrap_or(0), ty)
    }
}

pub struct Builder<'b> {
    unit: &'b Unit,
    source: &'b mut dyn Source,
    indices: Vec<usize>,
    elements_left: usize,
    depth: usize,
}

impl<'b> Builder<'b> {
    pub fn new(unit: &'b Unit, source: &'b mut dyn Source) -> Builder<'b> {
        Builder { unit, source, indices: Vec::new(), elements_left: MAX_ELEMENTS, depth: 0 }
    }

    /// A value of a type, of which `symbolic` is the unknown form. Function pointers, opaque values and arrays of an
    /// unknown length cannot be made up.
    pub fn value(&mut self, ty: &Ty, symbolic: Option<&Val>) -> Option<Value> {
        self.depth = Some(self.depth + 1).filter(|depth| *depth < 2 * MAX_DEPTH)?;
        let value = self.parts(ty, symbolic.filter(|value| !matches!(value, Val::Parts(Kind::Folded(_), _))));
        self.depth -= 1;
        value
    }

    fn parts(&mut self, ty: &Ty, symbolic: Option<&Val>) -> Option<Value> {
        let part = |index: usize| symbolic.and_then(|value| value.parts().get(index));
        Some(match ty {
            Ty::Bool => Value::Bool(self.below(symbolic, 2)? == 1),
            Ty::Char => {
                let code = u32::try_from(self.integer(symbolic, ty.range()?, false)).ok()?;
                Value::Int(u32::from(char::from_u32(code).unwrap_or_default()).into())
            }
            Ty::Int(_) | Ty::Exact => Value::Int(self.integer(symbolic, ty.range()?, false)),
            Ty::Float(float) => Value::Float(self.source.float(symbolic.map(Val::term), &self.indices, *float)),
            Ty::FnPtr(..) | Ty::Opaque(_) | Ty::GenericArray(..) => return None,
            Ty::Cell(_) => self.record(ty, 0, None)?,
            Ty::Adt(id) if self.unit.adts[id.0].origin == Origin::Box => {
                let elements = part(0).and_then(|vec| vec.parts().get(2));
                Value::Record(0, vec![self.sequence(self.unit.fields(ty, 0)[0], 1, elements)?])
            }
            Ty::Ref(Mutability::Shared, pointee) => Value::Ref(Box::new(self.value(pointee, symbolic)?)),
            Ty::Ref(Mutability::Mutable, pointee) => Value::Ref(Box::new(self.value(pointee, part(0))?)),
            Ty::Adt(id) if self.unit.adts[id.0].tag.is_some() => {
                let variant = self.below(part(0), self.unit.adts[id.0].variants.len())?;
                self.record(ty, variant, part(1 + variant))?
            }
            Ty::Adt(_) | Ty::Tuple(_) => self.record(ty, 0, symbolic)?,
            Ty::Array(_, len) => self.sequence(ty, usize::try_from(*len).ok()?, part(2))?,
            Ty::Slice(_) | Ty::Str | Ty::Vec(_) => {
                let len = self.integer(part(1), (BigInt::ZERO, MAX_ELEMENTS.into()), true);
                self.sequence(ty, usize::try_from(len).ok()?, part(2))?
            }
        })
    }

    fn record(&mut self, ty: &Ty, variant: usize, symbolic: Option<&Val>) -> Option<Value> {
        let fields = self.unit.fields(ty, variant).into_iter().enumerate();
        let fields = fields.map(|(index, ty)| self.value(ty, symbolic.and_then(|value| value.parts().get(index))));
        Some(Value::Record(variant, fields.collect::<Option<_>>()?))
    }

    fn sequence(&mut self, ty: &Ty, len: usize, elements: Option<&Val>) -> Option<Value> {
        self.elements_left = self.elements_left.checked_sub(len)?;
        let mut items: Vec<Value> = Vec::new();
        for index in 0..len.min(MAX_MODELLED) {
            self.indices.push(index);
            items.push(match self.value(ty.element()?, elements)? {
                Value::Int(byte) if *ty == Ty::Str => Value::Int(byte % 128),
                item => item,
            });
            self.indices.pop();
        }
        if let Some(last) = items.last().cloned() {
            self.elements_left = self.elements_left.checked_sub((len - items.len()).saturating_mul(size(&last) - 1))?;
            items.resize(len, last);
        }
        Some(Value::Seq(items))
    }

    fn below(&mut self, symbolic: Option<&Val>, count: usize) -> Option<usize> {
        self.integer(symbolic, (BigInt::ZERO, (count - 1).into()), false).try_into().ok()
    }

    fn integer(&mut self, symbolic: Option<&Val>, range: (BigInt, BigInt), is_length: bool) -> BigInt {
        if self.depth > MAX_DEPTH {
            return BigInt::ZERO;
        }
        self.source.integer(symbolic.map(Val::term), &self.indices, range.clone(), is_length).clamp(range.0, range.1)
    }
}

fn size(value: &Value) -> usize {
    match value {
        Value::Record(_, parts) | Value::Seq(parts) => 1 + parts.iter().map(size).sum::<usize>(),
        Value::Ref(pointee) => size(pointee),
        _ => 1,
    }
}

/// The terms of the scalars in the inputs, each with whether it is a length. Only a few elements are among them.
pub fn scalars(terms: &mut Terms, value: &Val, indices: &[usize], found: &mut Vec<(Term, bool)>) {
    match value {
        Val::Parts(Kind::Sequence, parts) => {
            found.push((at(terms, parts[1].term(), indices), true));
            let count = [MAX_MODELLED, 4, 1].get(indices.len()).copied().unwrap_or(0);
            (0..count).for_each(|index| scalars(terms, &parts[2], &[indices, &[index]].concat(), found));
        }
        Val::Parts(Kind::Folded(_), _) => {}
        Val::Parts(_, parts) => parts.iter().for_each(|part| scalars(terms, part, indices, found)),
        leaf => found.push((at(terms, leaf.term(), indices), false)),
    }
}

/// An element of a lifted leaf.
pub fn at(terms: &mut Terms, leaf: Term, indices: &[usize]) -> Term {
    indices.iter().fold(leaf, |array, index| {
        let index = terms.int(*index);
        terms.select(array, index)
    })
}

/// Small and extreme values, in an order that is the same each time.
pub struct Edges {
    pub attempt: usize,
    pub drawn: usize,
}

impl Edges {
    /// The first attempts make the same choice everywhere, and later ones mix them.
    pub fn choose(&mut self, count: usize) -> usize {
        self.drawn += 1;
        if self.attempt < 4 {
            return self.attempt % count;
        }
        let mixed = ((self.attempt * 1000 + self.drawn) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        ((mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 40) as usize % count
    }
}

impl Source for Edges {
    fn integer(
        &mut self,
        _: Option<Term>,
        _: &[usize],
        (least, greatest): (BigInt, BigInt),
        is_length: bool,
    ) -> BigInt {
        if is_length {
            return [0, 1, 2, 3, 1, 2, 4, 9, if self.attempt > 24 { 300 } else { 3 }][self.choose(9)].into();
        }
        [0.into(), 1.into(), greatest.clone(), least, 2.into(), 3.into(), (-1).into(), 10.into(), greatest / 2 + 1]
            [self.choose(9)]
        .clone()
    }

    fn float(&mut self, _: Option<Term>, _: &[usize], _: FloatTy) -> f64 {
        [0.0, f64::NAN, 1.0, -1.0, f64::INFINITY, 0.5][self.choose(6)]
    }
}
