//@ expect: runs
// Inlining leaves a write to the cell of a public constant `None`, in a branch that never runs.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;

    pub const NOTHING: Option<Cell<u32>> = None;

    fn nothing() -> &'static Option<Cell<u32>> {
        &NOTHING
    }

    fn swapped(cell: &Cell<u32>) -> u32 {
        cell.replace(cell.get() ^ 1)
    }

    pub fn total(count: u32) -> u32 {
        let own = nothing();
        let first = if let Some(cell) = own { swapped(cell) } else { 0 };
        (0..count).fold(first, |total, number| total ^ number)
    }

    pub fn direct() -> u32 {
        if let Some(cell) = &NOTHING { cell.replace(1) } else { 7 }
    }
}

fn main() {
    assert_eq!((m::total(3), m::direct()), (3, 7));
}
