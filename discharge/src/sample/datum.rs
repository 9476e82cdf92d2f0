//! The values of terms in a sample.

use crate::collections::Map;
use crate::logic::{Num, Range};
use std::rc::Rc;
use std::sync::Arc;
use stipula_ir::BigInt;

/// A boolean is 0 or 1.
#[derive(Clone)]
pub enum Datum {
    Number(Num),
    Array(Rc<Array>),
}

#[derive(Clone)]
pub struct Array {
    pub base: Base,
    pub written: Map<Num, Datum>,
    /// The elements from here on are no part of its sequence, and have no value.
    pub end: Option<Num>,
    /// Equal for arrays that were made alike.
    pub hash: u64,
}

/// What an array holds where nothing has been written.
#[derive(Clone)]
pub enum Base {
    Unknown,
    Everywhere(Datum),
    Table(Arc<[BigInt]>),
    /// With its dimensions.
    Random(Rc<Style>, u8),
}

/// How the numbers of one random value are drawn.
#[derive(Clone)]
pub struct Style {
    pub seed: u64,
    pub range: Range,
    /// Most are among this many small numbers.
    pub spread: u32,
    pub landmarks: Landmarks,
    /// Of an array: each element is at least this much above the one before, if they are in order.
    pub least_step: Option<u32>,
}

/// Numbers that the program tests for.
#[derive(Clone, Default)]
pub struct Landmarks {
    pub values: Rc<[Num]>,
    /// How many numbers in four are drawn from near one.
    pub frequency: usize,
}

pub fn mix(a: u64, b: u64) -> u64 {
    let mixed = (a.rotate_left(23) ^ b).wrapping_add(0x632B_E59B_D9B4_E019).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9) >> 7 ^ mixed
}

/// The same numbers on every machine.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = mix(self.0, 1);
        (self.0 >> 16) as u32 as usize % limit
    }

    pub fn pick<'t, T>(&mut self, among: &'t [T]) -> Option<&'t T> {
        (!among.is_empty()).then(|| &among[self.below(among.len())])
    }
}

impl Style {
    pub fn draw(&self, seed: u64) -> Num {
        let mut dice = Dice(seed);
        let is_near = dice.below(4) < self.landmarks.frequency;
        let value = match dice.pick(&self.landmarks.values).filter(|_| is_near) {
            Some(landmark) => landmark.plus([0, 0, 0, 0, -1, 1][dice.below(6)]),
            None => self.least().plus(dice.below(self.spread as usize) as i128),
        };
        self.range.nearest(value)
    }

    fn least(&self) -> Num {
        if self.range.is_natural() { Num::ZERO } else { -&Num::from(self.spread / 3) }
    }

    fn in_order(&self, seed: u64, index: &Num, least_step: u32) -> Option<Num> {
        let steps =
            (0..=index.to_u32().filter(|index| *index < 1000)?).map(|at| Dice(mix(seed, at.into())).below(3) as u32);
        Some(self.range.nearest(
            self.least().plus(steps.map(|step| i128::from(step + least_step)).sum::<i128>() - i128::from(least_step)),
        ))
    }
}

impl Datum {
    pub fn array(base: Base, hash: u64) -> Datum {
        Datum::Array(Rc::new(Array { base, written: Map::new(), end: None, hash }))
    }

    pub fn number(self) -> Option<Num> {
        if let Datum::Number(number) = self { Some(number) } else { None }
    }

    pub fn hash(&self) -> u64 {
        match self {
            Datum::Number(number) => number.low_bits(),
            Datum::Array(array) => array.hash,
        }
    }

    pub fn element(&self, index: &Num) -> Option<Datum> {
        let Datum::Array(array) = self else { return None };
        if let Some(written) = array.written.get(index).filter(|_| array.end.as_ref().is_none_or(|end| index < end)) {
            return Some(written.clone());
        }
        if index.is_negative() || array.end.as_ref().is_some_and(|end| index >= end) {
            return None;
        }
        match &array.base {
            Base::Unknown => None,
            Base::Everywhere(value) => Some(value.clone()),
            Base::Table(values) => values.get(index.to_u32()? as usize).map(|value| Datum::Number(value.into())),
            Base::Random(style, depth) => {
                let seed = mix(style.seed, index.low_bits());
                match (depth, style.least_step) {
                    (1, Some(step)) => style.in_order(style.seed, index, step).map(Datum::Number),
                    (1, None) => Some(Datum::Number(style.draw(seed))),
                    _ => Some(Datum::array(
                        Base::Random(Rc::new(Style { seed, ..Style::clone(style) }), depth - 1),
                        seed,
                    )),
                }
            }
        }
    }

    /// With one element replaced. A write past the end is a push.
    pub fn stored(&self, index: Num, value: Datum) -> Option<Datum> {
        let Datum::Array(array) = self else { return None };
        let mut array = Array::clone(array);
        array.hash = mix(mix(array.hash, index.low_bits()), value.hash());
        array.end = array.end.map(|end| end.max(index.plus(1)));
        array.written.insert(index, value);
        Some(Datum::Array(Rc::new(array)))
    }

    pub fn ending_at(self, end: Num) -> Datum {
        match self {
            Datum::Array(array) if array.end.as_ref() != Some(&end) => {
                Datum::Array(Rc::new(Array { end: Some(end), ..Rc::unwrap_or_clone(array) }))
            }
            same => same,
        }
    }
}
