//! A B-tree of numbers, whose nodes lie in one `Vec`.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod tree {
    const KEYS: usize = 15;

    #[derive(Clone, Copy)]
    struct Node {
        len: usize,
        is_leaf: bool,
        keys: [u32; KEYS],
        children: [u32; KEYS + 1],
    }

    const LEAF: Node = Node { len: 0, is_leaf: true, keys: [0; KEYS], children: [0; KEYS + 1] };

    impl Node {
        fn position(&self, key: u32) -> usize {
            let mut at = 0;
            while at < self.len && self.keys[at] < key {
                at += 1;
            }
            at
        }

        fn put(&mut self, at: usize, key: u32, right: u32) {
            for i in (at..self.len).rev() {
                self.keys[i + 1] = self.keys[i];
                self.children[i + 2] = self.children[i + 1];
            }
            self.keys[at] = key;
            self.children[at + 1] = right;
            self.len += 1;
        }
    }

    struct Tree {
        nodes: Vec<Node>,
        root: usize,
    }

    impl Tree {
        fn split(&mut self, parent: usize, at: usize) {
            let child = self.nodes[parent].children[at] as usize;
            let left = &mut self.nodes[child];
            let mut right = Node { len: KEYS / 2, is_leaf: left.is_leaf, ..LEAF };
            right.keys[..KEYS / 2].copy_from_slice(&left.keys[KEYS / 2 + 1..]);
            right.children[..=KEYS / 2].copy_from_slice(&left.children[KEYS / 2 + 1..]);
            left.len = KEYS / 2;
            let (middle, id) = (left.keys[KEYS / 2], self.nodes.len() as u32);
            self.nodes.push(right);
            self.nodes[parent].put(at, middle, id);
        }

        fn insert(&mut self, key: u32) {
            if self.nodes[self.root].len == KEYS {
                let mut root = Node { is_leaf: false, ..LEAF };
                root.children[0] = self.root as u32;
                self.root = self.nodes.len();
                self.nodes.push(root);
                self.split(self.root, 0);
            }
            let mut node = self.root;
            loop {
                let at = self.nodes[node].position(key);
                if self.nodes[node].is_leaf {
                    return self.nodes[node].put(at, key, 0);
                }
                let child = self.nodes[node].children[at] as usize;
                if self.nodes[child].len == KEYS { self.split(node, at) } else { node = child }
            }
        }

        fn contains(&self, key: u32) -> bool {
            let mut node = &self.nodes[self.root];
            loop {
                let at = node.position(key);
                if at < node.len && node.keys[at] == key {
                    return true;
                }
                if node.is_leaf {
                    return false;
                }
                node = &self.nodes[node.children[at] as usize];
            }
        }
    }

    pub fn common(first: &[u32], second: &[u32]) -> usize {
        let mut tree = Tree { nodes: vec![LEAF], root: 0 };
        for &key in first {
            tree.insert(key);
        }
        second.iter().filter(|&&key| tree.contains(key)).count()
    }
}

fn main() {
    let [first, second] = [1, 2].map(|seed| random(seed, 12_000, |bits| bits % 50_000));
    report("b_tree", (), |_| tree::common(&first, &second));
}
