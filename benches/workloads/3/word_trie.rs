//! Counts the words of a text in a trie whose nodes are linked by index.

mod harness;
use harness::{prose, report};

#[stipula::contracts]
pub mod words {
    struct Node {
        letter: u8,
        child: Option<u32>,
        sibling: Option<u32>,
        count: u32,
    }

    struct Trie {
        nodes: Vec<Node>,
    }

    impl Trie {
        fn step(&mut self, from: usize, letter: u8) -> usize {
            let mut link = self.nodes[from].child;
            while let Some(at) = link {
                let node = &self.nodes[at as usize];
                if node.letter == letter {
                    return at as usize;
                }
                link = node.sibling;
            }
            let at = self.nodes.len();
            let sibling = self.nodes[from].child;
            self.nodes.push(Node { letter, child: None, sibling, count: 0 });
            self.nodes[from].child = Some(at as u32);
            at
        }

        fn add(&mut self, word: &[u8]) {
            let mut at = 0;
            for &letter in word {
                at = self.step(at, letter.to_ascii_lowercase());
            }
            self.nodes[at].count += 1;
        }
    }

    /// The number of distinct words, and how often the commonest occurs.
    pub fn count(text: &[u8]) -> (u32, u32) {
        let mut trie = Trie { nodes: vec![Node { letter: 0, child: None, sibling: None, count: 0 }] };
        let mut at = 0;
        while at < text.len() {
            let start = at;
            while at < text.len() && text[at].is_ascii_alphabetic() {
                at += 1;
            }
            if at > start {
                trie.add(&text[start..at]);
            } else {
                at += 1;
            }
        }
        let (mut distinct, mut most) = (0, 0);
        for node in &trie.nodes {
            if node.count > 0 {
                distinct += 1;
            }
            most = most.max(node.count);
        }
        (distinct, most)
    }
}

fn main() {
    let text = prose(&mut 2, 200_000);
    report("word_trie", (), |_| words::count(&text));
}
