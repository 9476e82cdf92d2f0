//! Finds the lightest spanning tree of a graph: sorts its edges by counting, and joins sets.

mod harness;
use harness::{below, report};

#[stipula::contracts]
pub mod graph {
    #[derive(Clone, Copy)]
    pub struct Edge {
        pub from: u32,
        pub to: u32,
        pub weight: u16,
    }

    struct Sets {
        parents: Vec<u32>,
        sizes: Vec<u32>,
    }

    impl Sets {
        fn new(count: u32) -> Sets {
            let mut parents = Vec::with_capacity(count as usize);
            for member in 0..count {
                parents.push(member);
            }
            Sets { parents, sizes: vec![1; count as usize] }
        }

        fn find(&mut self, member: u32) -> usize {
            let mut at = member as usize;
            while self.parents[at] as usize != at {
                self.parents[at] = self.parents[self.parents[at] as usize];
                at = self.parents[at] as usize;
            }
            at
        }

        fn join(&mut self, a: u32, b: u32) -> bool {
            let (mut a, mut b) = (self.find(a), self.find(b));
            if a == b {
                return false;
            }
            if self.sizes[a] < self.sizes[b] {
                core::mem::swap(&mut a, &mut b);
            }
            self.parents[b] = a as u32;
            self.sizes[a] += self.sizes[b];
            true
        }
    }

    fn by_weight(edges: &[Edge]) -> Vec<Edge> {
        let mut heaviest = 0;
        for edge in edges {
            heaviest = heaviest.max(edge.weight);
        }
        let mut starts = vec![0usize; heaviest as usize + 2];
        for edge in edges {
            starts[edge.weight as usize + 1] += 1;
        }
        for weight in 1..starts.len() {
            starts[weight] += starts[weight - 1];
        }
        let mut sorted = edges.to_vec();
        for &edge in edges {
            sorted[starts[edge.weight as usize]] = edge;
            starts[edge.weight as usize] += 1;
        }
        sorted
    }

    pub fn weight(nodes: u32, edges: &[Edge]) -> u64 {
        let (mut sets, mut total) = (Sets::new(nodes), 0);
        for edge in by_weight(edges) {
            if sets.join(edge.from, edge.to) {
                total += edge.weight as u64;
            }
        }
        total
    }
}

fn main() {
    let seed = &mut 7;
    let mut edge = |_| {
        let [from, to, weight] = [20_000, 20_000, 1000].map(|limit| below(seed, limit));
        graph::Edge { from: from as u32, to: to as u32, weight: weight as u16 }
    };
    let edges: Vec<_> = (0..70_000).map(&mut edge).collect();
    report("spanning_tree", (), |_| graph::weight(20_000, &edges));
}
