//@ expect: runs
// A private enum whose tag lies inside its variants is a union in C, also where it is only declared.
#[stipula::contracts]
mod unit {
    enum Tree {
        Empty,
        Leaf(u32),
        Node { weight: u32, rest: Box<Tree> },
    }

    fn total(tree: &Tree) -> u32 {
        match tree {
            Tree::Empty => 0,
            Tree::Leaf(value) => *value,
            Tree::Node { weight, rest } => weight.wrapping_add(total(rest)),
        }
    }

    pub fn run(count: u32) -> u32 {
        let mut tree = if count == 0 { Tree::Empty } else { Tree::Leaf(100) };
        for weight in 0..count {
            tree = Tree::Node { weight, rest: Box::new(tree) };
        }
        total(&tree)
    }
}

fn main() {
    assert_eq!([unit::run(0), unit::run(4)], [0, 106]);
}
