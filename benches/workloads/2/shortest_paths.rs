//! Dijkstra's algorithm, with a binary heap, on a graph in compressed rows.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod graph {
    #[derive(Clone, Copy, Default)]
    pub struct Edge {
        pub from: u32,
        pub to: u32,
        pub weight: u32,
    }

    pub struct Graph {
        starts: Vec<usize>,
        edges: Vec<Edge>,
    }

    #[derive(Clone, Copy)]
    struct Item {
        cost: u64,
        node: u32,
    }

    struct Heap {
        items: Vec<Item>,
    }

    impl Heap {
        fn push(&mut self, item: Item) {
            self.items.push(item);
            let mut i = self.items.len() - 1;
            while i > 0 {
                let parent = (i - 1) / 2;
                if self.items[parent].cost <= self.items[i].cost {
                    break;
                }
                self.items.swap(parent, i);
                i = parent;
            }
        }

        fn pop(&mut self) -> Option<Item> {
            if self.items.is_empty() {
                return None;
            }
            let top = self.items.swap_remove(0);
            let mut i = 0;
            loop {
                let (left, right) = (2 * i + 1, 2 * i + 2);
                let mut least = i;
                if left < self.items.len() && self.items[left].cost < self.items[least].cost {
                    least = left;
                }
                if right < self.items.len() && self.items[right].cost < self.items[least].cost {
                    least = right;
                }
                if least == i {
                    return Some(top);
                }
                self.items.swap(i, least);
                i = least;
            }
        }
    }

    impl Graph {
        pub fn new(nodes: usize, list: &[Edge]) -> Graph {
            let mut starts = vec![0; nodes + 1];
            for edge in list {
                starts[edge.from as usize + 1] += 1;
            }
            for i in 0..nodes {
                starts[i + 1] += starts[i];
            }
            let mut next = starts.clone();
            let mut edges = vec![Edge::default(); list.len()];
            for edge in list {
                edges[next[edge.from as usize]] = *edge;
                next[edge.from as usize] += 1;
            }
            Graph { starts, edges }
        }

        pub fn distances(&self, source: u32) -> Vec<u64> {
            let mut best = vec![u64::MAX; self.starts.len() - 1];
            let mut heap = Heap { items: Vec::new() };
            best[source as usize] = 0;
            heap.push(Item { cost: 0, node: source });
            while let Some(Item { cost, node }) = heap.pop() {
                let node = node as usize;
                if cost > best[node] {
                    continue;
                }
                for edge in &self.edges[self.starts[node]..self.starts[node + 1]] {
                    let through = cost + edge.weight as u64;
                    if through < best[edge.to as usize] {
                        best[edge.to as usize] = through;
                        heap.push(Item { cost: through, node: edge.to });
                    }
                }
            }
            best
        }
    }
}

fn main() {
    let seed = &mut 12;
    let mut pick = |limit| below(seed, limit) as u32;
    let edges: Vec<_> =
        (0..40_000).map(|_| graph::Edge { from: pick(8000), to: pick(8000), weight: 1 + pick(100) }).collect();
    report("shortest_paths", (), |_| graph::Graph::new(8000, &edges).distances(0));
}
