//! The values of all cells. Each branch copies them, so copies share the groups of cells that neither has changed.

use super::value::Val;
use crate::collections::{Map, Set};
use std::rc::Rc;

/// Cells that differ only in this many low bits are in one group.
const GROUP_BITS: u32 = 6;

/// Holds a value: a variable of one frame, or something without a name that a borrow points to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cell(pub(super) u64);

impl Cell {
    pub const FIRST_NAMELESS: Cell = Cell(1 << 63);

    fn group(self) -> u64 {
        self.0 >> GROUP_BITS
    }
}

#[derive(Clone, Default)]
pub struct Cells(Map<u64, Rc<Map<Cell, Val>>>);

impl Cells {
    pub fn get(&self, cell: Cell) -> Option<&Val> {
        self.0.get(&cell.group())?.get(&cell)
    }

    pub fn insert(&mut self, cell: Cell, value: Val) {
        Rc::make_mut(self.0.get_or_default(cell.group())).insert(cell, value);
    }

    pub fn remove(&mut self, cell: Cell) -> Option<Val> {
        let group = self.0.get_mut(&cell.group())?;
        let value = Rc::make_mut(group).remove(&cell);
        if group.is_empty() {
            self.0.remove(&cell.group());
        }
        value
    }

    /// The cells that only one of the two has, or that hold different values.
    pub fn differences(&self, other: &Cells) -> Set<Cell> {
        let mut found = Set::new();
        for (this, that) in [(self, other), (other, self)] {
            let unshared =
                this.0.iter().filter(|(key, group)| !that.0.get(key).is_some_and(|it| Rc::ptr_eq(it, group)));
            let cells = unshared.flat_map(|(_, group)| group.iter());
            found.extend(cells.filter(|(cell, value)| that.get(**cell) != Some(value)).map(|(cell, _)| *cell));
        }
        found
    }
}

impl std::ops::Index<Cell> for Cells {
    type Output = Val;

    fn index(&self, cell: Cell) -> &Val {
        self.get(cell).expect("a variable is read only in its scope")
    }
}
