//! All that is known of a program. Each phase keeps its own tables here, and works an answer out when it is first asked.

use crate::infer::Bodies;
use crate::input::Settings;
use crate::instances::Constants;
use crate::log::{Checked, Reported};
use crate::names::Names;
use crate::types::{Signatures, TraitRef};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{Cell, RefCell};
use std::hash::Hash;
use std::ops::Deref;
use stipula_ir::IntTy;
use stipula_syntax::Span;

/// The most definitions that may wait for each other: constants, aliases, types and generic instances.
pub const MAX_DEPTH: usize = 128;

pub struct World {
    pub names: Names,
    pub signatures: Signatures,
    pub bodies: Bodies,
    pub constants: Constants,
    /// The bounds that we could not decide, of the written `impl`s that were chosen.
    pub assumed_bounds: RefCell<FxHashSet<TraitRef>>,
    depth: Cell<usize>,
}

impl Deref for World {
    type Target = Names;

    fn deref(&self) -> &Names {
        &self.names
    }
}

impl World {
    pub fn new(settings: Settings) -> World {
        let (signatures, bodies, constants, assumed_bounds, depth) = Default::default();
        World { names: Names::new(settings), signatures, bodies, constants, assumed_bounds, depth }
    }

    pub fn usize(&self) -> IntTy {
        IntTy { signed: false, bits: self.settings.pointer_bits, pointer_sized: true }
    }

    /// Works on a definition for the sake of another.
    pub fn deeper<T>(&self, span: Span, work: impl FnOnce() -> Checked<T>) -> Checked<T> {
        if self.depth.get() >= MAX_DEPTH {
            return Err(self.too_deep(span));
        }
        self.depth.set(self.depth.get() + 1);
        let result = work();
        self.depth.set(self.depth.get() - 1);
        result
    }

    pub fn too_deep(&self, span: Span) -> Reported {
        let message = format!("definitions and generic instances nest more deeply here than the limit of {MAX_DEPTH}");
        self.fail("limit", span, message, "look for a definition that needs itself, perhaps with ever larger arguments")
    }
}

/// Answers, each worked out once.
pub struct Memo<K, V>(RefCell<FxHashMap<K, Option<V>>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(RefCell::default())
    }
}

impl<K: Clone + Eq + Hash, V: Clone> Memo<K, V> {
    /// `None` if the answer is needed to work itself out.
    pub fn get(&self, key: &K, compute: impl FnOnce() -> V) -> Option<V> {
        if let Some(known) = self.0.borrow().get(key) {
            return known.clone();
        }
        self.0.borrow_mut().insert(key.clone(), None);
        let value = compute();
        self.0.borrow_mut().insert(key.clone(), Some(value.clone()));
        Some(value)
    }

    pub fn all(&self) -> Vec<(K, V)> {
        self.0.borrow().iter().filter_map(|(key, value)| Some((key.clone(), value.clone()?))).collect()
    }

    pub fn known(&self, key: &K) -> Option<V> {
        self.0.borrow().get(key).cloned().flatten()
    }
}
