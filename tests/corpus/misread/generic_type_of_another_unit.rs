//@ expect: runs
// A generic type of one unit crosses at another's boundary, with arguments that its own unit never passes.
#[stipula::contracts]
pub mod base {
    pub struct Tagged<'a, T>(pub &'a u8, pub Option<T>);
}

#[stipula::contracts]
pub mod user {
    use super::base::Tagged;

    pub fn len(tagged: Tagged<Vec<u8>>) -> usize {
        tagged.1.map_or(0, |bytes| bytes.len())
    }
}

fn main() {
    assert_eq!(user::len(base::Tagged(&1, Some(vec![1, 2]))), 2);
}
