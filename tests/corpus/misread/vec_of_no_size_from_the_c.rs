//@ expect: runs
// A `Vec` of elements with no size comes back from the C with room for all of them.
#[stipula::contracts]
pub mod m {
    pub fn units(count: usize) -> Vec<()> {
        vec![(); count]
    }
}

fn main() {
    let mut units = m::units(3);
    units.push(());
    assert_eq!((units.len(), units.capacity()), (4, usize::MAX));
}
