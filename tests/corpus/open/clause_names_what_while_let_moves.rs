//@ expect: runs
// A loop's clause may name what its test moves from.
#[stipula::contracts]
pub mod m {
    pub struct Node {
        pub next: Option<Box<Node>>,
    }
    pub fn free(mut list: Option<Box<Node>>) {
        let mut seen = false;
        #[invariant(seen || list.is_some() == old(list.is_some()))]
        while let Some(node) = list {
            list = node.next;
            seen = true;
        }
    }
}
fn main() {
    m::free(None);
}
