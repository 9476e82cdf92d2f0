//! Several calls in a row, on values that outlast each of them, with a record of the tests that they make.

use super::datum::{Datum, Pointer, Root};
use super::integer::Int;
use super::stmt::Way;
use super::{Machine, Stop};
use crate::{FnId, Node, Unit, Value};
use std::collections::BTreeMap;
use std::rc::Rc;

/// It needs a thread with a stack of [`crate::STACK_BYTES`].
pub struct Sandbox<'u>(Machine<'u>);

/// A value in a sandbox.
#[derive(Clone)]
pub struct Held<'u>(Datum<'u>);

/// A comparison, or a test of a variant, that a run has made.
pub struct Test {
    /// Tells its expression from all others in this process.
    pub site: usize,
    pub holds: bool,
    /// If they are integers.
    pub operands: Option<(i128, i128)>,
}

impl<'u> Sandbox<'u> {
    /// `answers` has what some functions with no body return. They change nothing.
    pub fn new(unit: &'u Unit, fuel: u64, answers: &'u BTreeMap<FnId, Value>) -> Sandbox<'u> {
        let machine = Machine::new(unit, fuel, super::MAX_DEPTH / 10);
        Sandbox(Machine { reads_settings: true, tests: Some(Vec::new()), answers: Some(answers), ..machine })
    }

    pub fn call(&mut self, function: FnId, args: Vec<Held<'u>>) -> Result<Held<'u>, Stop> {
        self.0.unwound.clear();
        Ok(Held(self.0.call(function, data(args), Way::Outermost)?))
    }

    /// Gives a value a place of its own, and a reference to that.
    pub fn lend(&mut self, value: Held<'u>) -> Held<'u> {
        self.0.slots.push(value.0);
        Held(Datum::Ref(Rc::new(Pointer::to(Root::Slot(self.0.slots.len() - 1)))))
    }

    /// Each reference in the value gets a place of its own.
    pub fn hold(&mut self, value: &'u Value) -> Held<'u> {
        Held(self.0.argument(value))
    }

    pub fn value(&mut self, held: &Held<'u>) -> Option<Value> {
        self.0.export(&held.0).ok()
    }

    /// What a reference points to now.
    pub fn load(&self, reference: &Held<'u>) -> Option<Held<'u>> {
        let Datum::Ref(pointer) = &reference.0 else { return None };
        self.0.load(pointer).ok().map(Held)
    }

    pub fn list(&mut self, elements: Vec<Held<'u>>) -> Result<Held<'u>, Stop> {
        self.0.budget.allocate(elements.len())?;
        Ok(Held(Datum::list(data(elements))))
    }

    pub fn fuel(&self) -> u64 {
        self.0.budget.steps
    }

    pub fn tests(&self) -> &[Test] {
        self.0.tests.as_deref().unwrap_or_default()
    }

    /// The functions that were under way when the last call stopped, innermost first.
    pub fn unwound(&self) -> &[FnId] {
        &self.0.unwound
    }
}

impl<'u> Held<'u> {
    pub fn bool(value: bool) -> Held<'u> {
        Held(Datum::Bool(value))
    }

    pub fn signed(value: i128) -> Held<'u> {
        Held(Datum::Int(Int::Small(value)))
    }

    pub fn unsigned(value: u128) -> Held<'u> {
        Held(Datum::Int(Int::unsigned(value)))
    }

    pub fn float(value: f64) -> Held<'u> {
        Held(Datum::Float(value))
    }

    pub fn constant(value: &'u Value) -> Held<'u> {
        Held(Datum::constant(value))
    }

    pub fn record(variant: usize, fields: Vec<Held<'u>>) -> Held<'u> {
        Held(Datum::record(variant, data(fields)))
    }

    /// `None` if it is another variant.
    pub fn field(&self, variant: usize, field: usize) -> Option<Held<'u>> {
        matches!(self.0, Datum::Record(own, _) if own == variant).then(|| self.0.part(field).ok().map(Held))?
    }
}

fn data(values: Vec<Held<'_>>) -> Vec<Datum<'_>> {
    values.into_iter().map(|value| value.0).collect()
}

impl<'u> Machine<'u> {
    /// Gives `holds` back.
    pub(super) fn note(&mut self, node: &Node, holds: bool, operands: Option<(&Datum<'u>, &Datum<'u>)>) -> bool {
        if let Some(tests) = &mut self.tests {
            let operands = match operands {
                Some((Datum::Int(Int::Small(a)), Datum::Int(Int::Small(b)))) => Some((*a, *b)),
                _ => None,
            };
            tests.push(Test { site: std::ptr::from_ref(node).addr(), holds, operands });
        }
        holds
    }
}
