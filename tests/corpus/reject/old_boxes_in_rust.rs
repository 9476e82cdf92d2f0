//@ expect: error
// A function that must run as Rust cannot keep the old value of what owns memory, so this clause has no check.

#[stipula::contracts]
pub mod m {
    #[plain]
    fn plain() {}

    #[ensures(l.len() == 0 || *l == old(*l))] //~ ERROR Rust cannot check
    pub fn change(l: &mut Vec<Box<u8>>) {
        plain();
        l.push(Box::new(9));
    }
}

fn main() {}
