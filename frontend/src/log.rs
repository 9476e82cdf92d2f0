//! What reading a program leaves behind: its errors, and the edits that its tokens need.

use crate::names::DefId;
use std::cell::{Cell, RefCell};
use stipula_ir::Diagnostic;
use stipula_syntax::{Edits, Purpose, Span};

/// Shows that an error has been logged, and tells which.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Reported(pub u32);

pub type Checked<T> = Result<T, Reported>;

#[derive(Default)]
pub struct Log {
    /// Each with the item that was being read.
    errors: RefCell<Vec<(Option<DefId>, Diagnostic)>>,
    item: Cell<Option<DefId>>,
    pub edits: RefCell<Edits>,
}

impl Log {
    pub fn report(&self, error: Diagnostic) -> Reported {
        let mut errors = self.errors.borrow_mut();
        errors.push((self.item.get(), error));
        Reported(errors.len() as u32 - 1)
    }

    /// Runs `read`, whose errors are those of `item`.
    pub fn within<T>(&self, item: Option<DefId>, read: impl FnOnce() -> T) -> T {
        let outer = self.item.replace(item);
        let result = read();
        self.item.set(outer);
        result
    }

    pub fn error(&self, which: Reported) -> Diagnostic {
        self.errors.borrow()[which.0 as usize].1.clone()
    }

    pub fn count(&self) -> usize {
        self.errors.borrow().len()
    }

    /// The first error of an item, of those after the first `skipped`.
    pub fn first_of(&self, item: Option<DefId>, skipped: usize) -> Option<Reported> {
        let found = self.errors.borrow()[skipped..].iter().position(|(own, _)| *own == item);
        found.map(|at| Reported((skipped + at) as u32))
    }

    pub fn errors(&self) -> Vec<(Option<DefId>, Diagnostic)> {
        self.errors.borrow().clone()
    }

    pub fn edit(&self, span: Span, purpose: Purpose, text: String) {
        self.edits.borrow_mut().rewrite(span, purpose, text);
    }
}
