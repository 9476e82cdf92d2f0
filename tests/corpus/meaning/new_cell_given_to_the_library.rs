//@ expect: runs
// A `Cell` that is made in an argument is one cell, however often the library names it.
#[stipula::contracts]
pub mod m {
    use core::cell::Cell;

    pub fn repeated(count: usize) -> u32 {
        vec![Cell::new(8); count].iter().map(Cell::get).sum()
    }

    pub fn inspected() -> u32 {
        Some(Cell::new(1)).inspect(|cell| cell.set(2)).map_or(0, Cell::into_inner)
    }

    pub fn filtered() -> u32 {
        core::iter::once((Cell::new(1), 0)).filter(|(cell, _)| cell.replace(2) == 1).map(|(cell, _)| cell.get()).sum()
    }
}
fn main() {
    assert_eq!((m::repeated(3), m::inspected(), m::filtered()), (24, 2, 2));
}
