//@ expect: runs
// Inlining leaves a write to the cell of a constant `None`, in a branch that never runs.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;

    fn nothing() -> &'static Option<Cell<u32>> {
        &None
    }

    fn swapped(cell: &Cell<u32>) -> u32 {
        cell.replace(cell.get() ^ 1)
    }

    pub fn total(count: u32) -> u32 {
        let own = nothing();
        let first = if let Some(cell) = own { swapped(cell) } else { 0 };
        (0..count).fold(first, |total, number| total ^ number)
    }
}

fn main() {
    assert_eq!(m::total(3), 3);
}
