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

    pub fn total(numbers: &[u32]) -> u32 {
        let own = nothing();
        let mut total = own.as_ref().map_or(0, swapped);
        for number in numbers {
            total ^= number;
        }
        total
    }
}

fn main() {
    assert_eq!(m::total(&[1, 2, 4]), 7);
}
