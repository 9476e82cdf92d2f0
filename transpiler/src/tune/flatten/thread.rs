//! Where a path sets a variable to a literal and then meets a test of it, puts the test's outcome on that path. So a `?`
//! or a `match` on an inlined callee's result becomes a jump.

use crate::code::*;
use crate::tidy::Usage;
use crate::tune::analysis::{fold, is_loop, size, written};
use crate::tune::rename::duplicate;
use std::collections::BTreeMap;

/// The largest outcome that is copied, as [`size`] counts, and the most statements between a path's end and its test.
const LARGEST_COPY: usize = 90;
const MOST_BETWEEN: usize = 24;

type Literals = BTreeMap<VarId, Expr>;

pub fn thread_jumps(unit: &Unit, routine: &mut Routine) {
    let mut body = std::mem::take(&mut routine.body);
    Threader { unit, usage: Usage::of(unit, routine), routine }.block(&mut body);
    routine.body = body;
}

struct Threader<'a> {
    unit: &'a Unit,
    routine: &'a mut Routine,
    usage: Usage,
}

/// What follows a statement: plain assignments, and then a test.
struct Sequel<'a> {
    between: &'a [Stmt],
    test: &'a Stmt,
    /// Leads to after the test, once a path needs that.
    done: Option<Label>,
    /// The labels that lead to `between`.
    exits: Vec<Label>,
}

impl Threader<'_> {
    fn block(&mut self, block: &mut Block) {
        let mut rest: Block = std::mem::take(block).into_iter().rev().collect();
        while let Some(mut stmt) = rest.pop() {
            stmt.kind.blocks_mut().into_iter().for_each(|inner| self.block(inner));
            let is_plain = |stmt: &&Stmt| matches!(stmt.kind, StmtKind::Let(..) | StmtKind::Assign(..));
            let count = rest.iter().rev().take(MOST_BETWEEN).take_while(is_plain).count();
            let is_tested = rest.iter().rev().nth(count).is_some_and(|next| matches!(next.kind, StmtKind::If(..)));
            if stmt.blocks().is_empty() || !is_tested {
                block.push(stmt);
                continue;
            }
            let after: Block = rest.drain(rest.len() - count - 1..).rev().collect();
            let mut sequel = Sequel { between: &after[..count], test: &after[count], done: None, exits: Vec::new() };
            let (pos, mut whole) = (stmt.pos, vec![stmt]);
            let mut known = Literals::new();
            let before = &block[block.len().saturating_sub(MOST_BETWEEN)..];
            before
                .iter()
                .chain(whole.iter().filter(|stmt| is_loop(&stmt.kind)))
                .for_each(|stmt| self.follow(stmt, &mut known));
            self.inner_paths(&mut whole[0].kind, &known, true, &mut sequel);
            match sequel.done {
                Some(done) => block.push(Stmt { kind: StmtKind::Block(Some(done), [whole, after].concat()), pos }),
                None => {
                    block.extend(whole);
                    rest.extend(after.into_iter().rev());
                }
            }
        }
    }

    /// Threads the paths out of a statement. It `is_last` if its own end leads to the sequel.
    fn inner_paths(&mut self, kind: &mut StmtKind, known: &Literals, is_last: bool, sequel: &mut Sequel) {
        let (label, falls_out) = match &*kind {
            StmtKind::Loop(repeat) => (Some(repeat.label), false),
            StmtKind::Block(label, _) => (*label, is_last),
            _ => (None, is_last),
        };
        sequel.exits.extend(label.filter(|_| is_last));
        kind.blocks_mut().into_iter().for_each(|inner| self.paths(inner, known.clone(), falls_out, sequel));
    }

    fn paths(&mut self, block: &mut Block, mut known: Literals, falls_out: bool, sequel: &mut Sequel) {
        let count = block.len();
        for (at, stmt) in block.iter_mut().enumerate() {
            if let StmtKind::Break(label) = stmt.kind {
                if let Some(outcome) = sequel.exits.contains(&label).then(|| self.outcome(known, sequel)).flatten() {
                    stmt.kind = StmtKind::Block(None, outcome);
                }
                return;
            }
            let before = (!stmt.blocks().is_empty() && !is_loop(&stmt.kind)).then(|| known.clone());
            self.follow(stmt, &mut known);
            if !stmt.blocks().is_empty() {
                let is_last = falls_out && at + 1 == count;
                self.inner_paths(&mut stmt.kind, before.as_ref().unwrap_or(&known), is_last, sequel);
            }
        }
        if falls_out && !leaves(block) {
            block.extend(self.outcome(known, sequel).into_iter().flatten());
        }
    }

    fn follow(&self, stmt: &Stmt, known: &mut Literals) {
        let set = match &stmt.kind {
            StmtKind::Let(var, Some(value)) => Some((*var, self.value(value, known))),
            StmtKind::Assign(place, value) => place.as_var().map(|var| (var, self.value(value, known))),
            _ => None,
        };
        if !known.is_empty() {
            written(std::slice::from_ref(stmt)).iter().for_each(|var| _ = known.remove(var));
        }
        let is_literal = |value: &Expr| match &value.kind {
            ExprKind::Record(_, fields) => fields.is_empty(),
            kind => matches!(kind, ExprKind::Int(..) | ExprKind::Bool(_)),
        };
        known.extend(set.filter(|(var, value)| is_literal(value) && !self.usage[*var].is_borrowed));
    }

    fn value(&self, expr: &Expr, known: &Literals) -> Expr {
        fold(self.unit, &expr.replaced(&mut |node| known.get(&node.as_var()?).cloned()))
    }

    /// What the sequel does on a path where these literals are known, if they decide its test.
    fn outcome(&mut self, mut known: Literals, sequel: &mut Sequel) -> Option<Block> {
        if known.is_empty() {
            return None;
        }
        sequel.between.iter().for_each(|stmt| self.follow(stmt, &mut known));
        let mut arm = self.decided(std::slice::from_ref(sequel.test), &known)?;
        while let Some(inner) = self.decided(&arm, &known) {
            arm = inner;
        }
        // To jump past the statements between would skip their declarations.
        let goes_on = !leaves(&arm);
        let declares = sequel.between.iter().any(|stmt| stmt.kind.declared().is_some());
        if (goes_on && (declares || arm.is_empty())) || size(&arm) > LARGEST_COPY || contains(&arm, &is_loop) {
            return None;
        }
        if goes_on {
            let done = *sequel.done.get_or_insert_with(|| self.routine.label());
            arm.push(Stmt { kind: StmtKind::Break(done), pos: sequel.test.pos });
        }
        Some(duplicate(self.routine, &[sequel.between, &arm].concat()))
    }

    /// A block that begins with an `if` whose test is decided, without that test.
    fn decided(&self, block: &[Stmt], known: &Literals) -> Option<Block> {
        let (Stmt { kind: StmtKind::If(test, then, otherwise), .. }, rest) = block.split_first()? else { return None };
        let taken = if self.value(test, known).as_bool()? { then } else { otherwise };
        Some(if leaves(taken) { taken.clone() } else { [taken, rest].concat() })
    }
}
