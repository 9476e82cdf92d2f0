//@ expect: error
// Generic code could call a method that an `impl` marks as a spec function.
#[stipula::contracts]
pub mod m {
    pub trait Small {
        fn is_small(&self) -> bool;
    }
    impl Small for u8 {
        #[spec] //~ ERROR
        fn is_small(&self) -> bool {
            *self < 4
        }
    }
}
fn main() {}
