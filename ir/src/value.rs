//! Plain values: those of constants, and the inputs of a counterexample.

use crate::{BigInt, FnId};

/// A value as a tree. Its type is known from elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Bool(bool),
    /// An integer of any type, or a `char`.
    Int(BigInt),
    /// An `f32` is held as the `f64` of the same value.
    Float(f64),
    /// A tuple or struct (variant 0), or an enum's variant, with its fields; or a cell with its content.
    Record(usize, Vec<Value>),
    /// An array, slice or `Vec`, or the bytes of a `str`.
    Seq(Vec<Value>),
    /// A reference, with what it points to.
    Ref(Box<Value>),
    Fn(FnId),
    /// Of an unknown constant that has none.
    Missing,
}

impl Value {
    /// The fields, the elements, or what it points to.
    pub fn parts(&self) -> &[Value] {
        match self {
            Value::Record(_, parts) | Value::Seq(parts) => parts,
            Value::Ref(pointee) => std::slice::from_ref(pointee),
            Value::Bool(_) | Value::Int(_) | Value::Float(_) | Value::Fn(_) | Value::Missing => &[],
        }
    }
}
