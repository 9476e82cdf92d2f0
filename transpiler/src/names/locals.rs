//! Names for the variables of one C function.

use super::{Names, identifier, numbered};
use crate::c::{Block, Function, Local, LocalId, Stmt};
use std::collections::{HashMap, HashSet};

impl Names {
    /// One name for each of `Function::locals`.
    pub fn locals(&self, function: &mut Function) -> Vec<String> {
        let from_source = function.locals.iter().filter(|local| local.from_source);
        let mut scopes = Scopes {
            globals: &self.taken,
            locals: &function.locals,
            from_source: from_source.map(|local| identifier(&local.name)).collect(),
            names: vec![String::new(); function.locals.len()],
            visible: HashSet::new(),
            declared: Vec::new(),
            numbers: HashMap::new(),
        };
        function.params.iter().for_each(|(local, _)| scopes.declare(*local));
        function.body.iter_mut().for_each(|body| scopes.block(body));
        scopes.names
    }
}

struct Scopes<'a> {
    globals: &'a HashSet<String>,
    locals: &'a [Local],
    from_source: HashSet<String>,
    names: Vec<String>,
    visible: HashSet<String>,
    /// The variables in scope, each with the number that its wanted name had before.
    declared: Vec<(LocalId, usize)>,
    /// The last number given to each wanted name that is in scope.
    numbers: HashMap<&'a str, usize>,
}

impl Scopes<'_> {
    fn declare(&mut self, id: LocalId) {
        let local = &self.locals[id.0];
        let wanted = identifier(&local.name);
        let last = self.numbers.get(&*local.name).copied().unwrap_or(0);
        // Counters that the source did not name go as a person would name them.
        let candidate = |number: usize| match ["i", "j", "k"].get(number - 1) {
            Some(letter) if !local.from_source && wanted == "i" => (*letter).to_owned(),
            _ => numbered(&wanted, number),
        };
        let is_free = |number: usize, name: &String| {
            let is_own = local.from_source && number == 1;
            !self.visible.contains(name) && !self.globals.contains(name) && (is_own || !self.from_source.contains(name))
        };
        let mut candidates = [1].into_iter().chain(last + 1..).map(|number| (number, candidate(number)));
        let (number, name) = candidates.find(|(number, name)| is_free(*number, name)).unwrap_or_default();
        self.numbers.insert(&local.name, number.max(last));
        self.declared.push((id, last));
        self.visible.insert(name.clone());
        self.names[id.0] = name;
    }

    fn scope(&mut self, inside: impl FnOnce(&mut Self)) {
        let outer = self.declared.len();
        inside(self);
        for (id, last) in self.declared.drain(outer..).rev() {
            self.visible.remove(&self.names[id.0]);
            self.numbers.insert(&self.locals[id.0].name, last);
        }
    }

    fn block(&mut self, block: &mut Block) {
        for stmt in block {
            if let Stmt::Declare(declaration) = stmt {
                self.declare(declaration.local);
            }
            self.scope(|scopes| {
                if let Stmt::For(head, _) = stmt {
                    scopes.declare(head.counter.local);
                }
                stmt.blocks_mut().into_iter().for_each(|inner| scopes.scope(|scopes| scopes.block(inner)));
            });
        }
    }
}
