//@ expect: error
// An `impl` may give a trait's spec function another body, so it has none for a type parameter.
#[stipula::contracts]
pub mod m {
    pub trait Table {
        #[spec]
        fn size(&self) -> usize {
            4
        }

        #[ensures(result < self.size())] //~ ERROR
        fn pick(&self) -> usize;
    }

    pub fn read(table: &impl Table, items: &[u8; 4]) -> u8 {
        items[table.pick()]
    }
}

fn main() {}
