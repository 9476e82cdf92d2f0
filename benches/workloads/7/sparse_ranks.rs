//! Ranks the nodes of a graph by repeated products with its sparse matrix, and labels its parts by a search.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod graph {
    pub struct Graph<'a> {
        pub starts: &'a [u32],
        pub targets: &'a [u32],
    }

    impl Graph<'_> {
        fn neighbours(&self, node: usize) -> &[u32] {
            &self.targets[self.starts[node] as usize..self.starts[node + 1] as usize]
        }
    }

    pub fn best_node(graph: &Graph, rounds: u32) -> usize {
        let count = graph.starts.len() - 1;
        let mut ranks = vec![1.0 / count as f32; count];
        for _ in 0..rounds {
            let mut next = vec![0.15 / count as f32; count];
            for node in 0..count {
                let neighbours = graph.neighbours(node);
                for &other in neighbours {
                    next[other as usize] += 0.85 * ranks[node] / neighbours.len() as f32;
                }
            }
            ranks = next;
        }
        (0..count).fold(0, |best, node| if ranks[node] > ranks[best] { node } else { best })
    }

    pub fn parts(graph: &Graph) -> u32 {
        let (mut seen, mut stack, mut parts) = (vec![false; graph.starts.len() - 1], Vec::new(), 0);
        for root in 0..seen.len() {
            if seen[root] {
                continue;
            }
            parts += 1;
            seen[root] = true;
            stack.push(root);
            while let Some(node) = stack.pop() {
                for &other in graph.neighbours(node) {
                    if !std::mem::replace(&mut seen[other as usize], true) {
                        stack.push(other as usize);
                    }
                }
            }
        }
        parts
    }
}

fn main() {
    let (seed, mut starts, mut targets) = (&mut 5, vec![0], Vec::new());
    for _ in 0..12_000 {
        let degree = below(seed, 9);
        targets.extend((0..degree).map(|_| below(seed, 12_000) as u32));
        starts.push(targets.len() as u32);
    }
    let graph = graph::Graph { starts: &starts, targets: &targets };
    report("sparse_ranks", (), |_| (graph::best_node(&graph, 4), graph::parts(&graph)));
}
