//! Keeps keys in a balanced tree whose nodes lie in a `Vec`, and sums the keys in ranges.

mod harness;
use harness::{random, report};

#[stipula::contracts]
pub mod avl {
    struct Node {
        key: u32,
        height: u8,
        children: [Option<usize>; 2],
    }

    struct Tree {
        nodes: Vec<Node>,
    }

    impl Tree {
        fn height(&self, link: Option<usize>) -> u8 {
            match link {
                Some(at) => self.nodes[at].height,
                None => 0,
            }
        }

        fn update(&mut self, at: usize) -> i32 {
            let [left, right] = self.nodes[at].children;
            let (left, right) = (self.height(left), self.height(right));
            self.nodes[at].height = left.max(right) + 1;
            right as i32 - left as i32
        }

        fn raise(&mut self, at: usize, side: usize) -> usize {
            let child = self.nodes[at].children[side].unwrap();
            self.nodes[at].children[side] = self.nodes[child].children[1 - side];
            self.nodes[child].children[1 - side] = Some(at);
            self.update(at);
            self.update(child);
            child
        }

        fn insert(&mut self, link: Option<usize>, key: u32) -> usize {
            let Some(at) = link else {
                self.nodes.push(Node { key, height: 1, children: [None, None] });
                return self.nodes.len() - 1;
            };
            if key == self.nodes[at].key {
                return at;
            }
            let side = (key > self.nodes[at].key) as usize;
            let child = self.insert(self.nodes[at].children[side], key);
            self.nodes[at].children[side] = Some(child);
            if self.update(at).abs() < 2 {
                return at;
            }
            if (key > self.nodes[child].key) as usize != side {
                self.nodes[at].children[side] = Some(self.raise(child, 1 - side));
            }
            self.raise(at, side)
        }

        fn sum(&self, link: Option<usize>, low: u32, high: u32) -> u64 {
            let Some(at) = link else { return 0 };
            let node = &self.nodes[at];
            let mut sum = if low <= node.key && node.key < high { node.key as u64 } else { 0 };
            if low < node.key {
                sum += self.sum(node.children[0], low, high);
            }
            if node.key < high {
                sum += self.sum(node.children[1], low, high);
            }
            sum
        }
    }

    pub fn sums(keys: &[u32], starts: &[u32], width: u32) -> u64 {
        let (mut tree, mut root) = (Tree { nodes: Vec::new() }, None);
        for &key in keys {
            root = Some(tree.insert(root, key));
        }
        let mut total = 0;
        for &start in starts {
            total += tree.sum(root, start, start.saturating_add(width));
        }
        total
    }
}

fn main() {
    let (keys, starts) = (random(3, 12_000, |bits| bits >> 12), random(4, 4000, |bits| bits >> 12));
    report("avl_tree", (), |_| avl::sums(&keys, &starts, 1000));
}
