//! Call graphs, whichever calls a pass counts as edges.

use crate::FnId;
use std::collections::{BTreeSet, VecDeque};

pub struct Graph {
    callees: Vec<BTreeSet<FnId>>,
    callers: Vec<BTreeSet<FnId>>,
    /// The sets of functions that can call each other, callees first.
    components: Vec<Vec<FnId>>,
    component_of: Vec<usize>,
}

impl Graph {
    /// From the callees of each function. The components are found by Kosaraju's method, with no recursion.
    pub fn new(callees: Vec<BTreeSet<FnId>>) -> Graph {
        let mut callers = vec![BTreeSet::new(); callees.len()];
        for (caller, called) in callees.iter().enumerate() {
            called.iter().for_each(|callee| _ = callers[callee.0].insert(FnId(caller)));
        }
        let mut seen = vec![false; callees.len()];
        let order: Vec<FnId> =
            (0..callees.len()).flat_map(|root| post_order(&callers, FnId(root), &mut seen)).collect();
        seen.fill(false);
        let found = order.into_iter().rev().map(|root| post_order(&callees, root, &mut seen));
        let components: Vec<Vec<FnId>> = found.filter(|component| !component.is_empty()).collect();
        let mut component_of = vec![0; callees.len()];
        for (at, component) in components.iter().enumerate() {
            component.iter().for_each(|id| component_of[id.0] = at);
        }
        Graph { callees, callers, components, component_of }
    }

    pub fn callees(&self, caller: FnId) -> &BTreeSet<FnId> {
        &self.callees[caller.0]
    }

    pub fn callers(&self, callee: FnId) -> &BTreeSet<FnId> {
        &self.callers[callee.0]
    }

    /// The sets of functions that can call each other, callees first.
    pub fn components(&self) -> &[Vec<FnId>] {
        &self.components
    }

    /// Whether a call from `caller` to `callee` can lead back to `caller`.
    pub fn leads_back(&self, caller: FnId, callee: FnId) -> bool {
        self.component_of[caller.0] == self.component_of[callee.0]
    }

    pub fn is_recursive(&self, function: FnId) -> bool {
        self.callees(function).iter().any(|callee| self.leads_back(function, *callee))
    }

    /// For each function, the nearest of `roots` that reaches it, which may be itself.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = FnId>) -> Vec<Option<FnId>> {
        let mut reached = vec![None; self.callees.len()];
        let mut pending: VecDeque<_> = roots.into_iter().map(|root| (root, root)).collect();
        while let Some((id, root)) = pending.pop_front() {
            if reached[id.0].is_none() {
                reached[id.0] = Some(root);
                pending.extend(self.callees[id.0].iter().map(|callee| (*callee, root)));
            }
        }
        reached
    }

    /// For each function, all that `own` gives for it and for the functions that it reaches.
    pub fn gather<T: Ord + Clone>(&self, own: impl Fn(FnId) -> Vec<T>) -> Vec<BTreeSet<T>> {
        let mut gathered = vec![BTreeSet::new(); self.callees.len()];
        for component in &self.components {
            let callees = component.iter().flat_map(|id| &self.callees[id.0]);
            let mut all: BTreeSet<T> = callees.flat_map(|callee| &gathered[callee.0]).cloned().collect();
            all.extend(component.iter().flat_map(|id| own(*id)));
            component.iter().for_each(|id| gathered[id.0] = all.clone());
        }
        gathered
    }
}

/// The strongly connected components of a call graph, callees first.
pub fn components(callees: &[BTreeSet<FnId>]) -> Vec<Vec<FnId>> {
    Graph::new(callees.to_vec()).components
}

/// The nodes that `root` reaches and that were not yet `seen`, each after those it leads to.
fn post_order(edges: &[BTreeSet<FnId>], root: FnId, seen: &mut [bool]) -> Vec<FnId> {
    let mut order = Vec::new();
    let mut stack = Vec::new();
    if !std::mem::replace(&mut seen[root.0], true) {
        stack.push((root, edges[root.0].iter()));
    }
    while let Some((node, rest)) = stack.last_mut() {
        match rest.next() {
            Some(next) if !std::mem::replace(&mut seen[next.0], true) => stack.push((*next, edges[next.0].iter())),
            Some(_) => {}
            None => {
                order.push(*node);
                stack.pop();
            }
        }
    }
    order
}
