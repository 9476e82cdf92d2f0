//! Removes the assignments whose values nothing reads, and declares a variable as late as it can.

use crate::code::*;
use crate::tidy::Usage;
use std::collections::{BTreeMap, BTreeSet};

type Vars = BTreeSet<VarId>;

pub fn sweep(unit: &Unit, routine: &mut Routine) {
    let is_plain: Vec<bool> = routine.vars.iter().map(|var| var.is_view || !unit.owns_heap(&var.ty)).collect();
    // To remove a borrow frees its variable for the next time round.
    for _ in 0..2 {
        let mut sweeper = Sweeper {
            usage: Usage::of(unit, routine),
            is_plain: &is_plain,
            jumps: BTreeMap::new(),
            mentioned: Vars::new(),
        };
        sweeper.block(&mut routine.body, Vars::new());
    }
    let mut declarer =
        Declarer { usage: Usage::of(unit, routine), is_plain: &is_plain, unset: Vars::new(), moved: Vars::new() };
    declarer.block(&mut routine.body);
}

fn add_reads(expr: &Expr, vars: &mut Vars) {
    expr.visit(&mut |node| vars.extend(node.as_var()));
}

/// Goes backwards, with the variables whose values may still be read.
struct Sweeper<'a> {
    usage: Usage,
    /// For each variable, whether it owns nothing.
    is_plain: &'a [bool],
    /// What is live after each `Break`, and after each `Continue`.
    jumps: BTreeMap<(Label, bool), Vars>,
    /// The variables in the statements that are kept so far.
    mentioned: Vars,
}

impl Sweeper<'_> {
    fn block(&mut self, block: &mut Block, mut live: Vars) -> Vars {
        for mut stmt in std::mem::take(block).into_iter().rev() {
            if !self.is_dead(&stmt.kind, &live) {
                live = self.stmt(&mut stmt, live);
                stmt.exprs().into_iter().for_each(|expr| add_reads(expr, &mut self.mentioned));
                block.push(stmt);
            }
        }
        block.reverse();
        live
    }

    fn is_dead(&self, kind: &StmtKind, live: &Vars) -> bool {
        match kind {
            StmtKind::Let(var, _) => self.is_plain[var.0] && !self.mentioned.contains(var),
            StmtKind::Assign(place, value) if let Some(var) = place.as_var() => {
                self.is_plain[var.0] && (place == value || !(self.usage[var].is_borrowed || live.contains(&var)))
            }
            _ => false,
        }
    }

    fn stmt(&mut self, stmt: &mut Stmt, mut live: Vars) -> Vars {
        let head = matches!(stmt.kind, StmtKind::Loop(_)).then(|| self.at_head(stmt, &live));
        match &mut stmt.kind {
            StmtKind::Assign(place, value) if let Some(var) = place.as_var() => {
                live.remove(&var);
                add_reads(value, &mut live);
                return live;
            }
            StmtKind::If(_, then, otherwise) => {
                let taken = self.block(then, live.clone());
                live = self.block(otherwise, live);
                live.extend(taken);
            }
            StmtKind::Block(label, inner) => {
                self.jumps.extend(label.map(|label| ((label, false), live.clone())));
                live = self.block(inner, live);
            }
            StmtKind::Loop(repeat) => {
                let head = head.unwrap_or_default();
                self.jumps.extend([((repeat.label, false), live.clone()), ((repeat.label, true), head.clone())]);
                live.extend(self.block(&mut repeat.body, head.clone()));
                if let LoopHead::While(before, test) = &mut repeat.head {
                    [&mut live, &mut self.mentioned].into_iter().for_each(|vars| add_reads(test, vars));
                    self.block(before, live);
                }
                return head;
            }
            StmtKind::Break(label) => live = self.jumps[&(*label, false)].clone(),
            StmtKind::Continue(label) => live = self.jumps[&(*label, true)].clone(),
            StmtKind::Return(_) | StmtKind::Unreachable => live.clear(),
            StmtKind::Check(check) if check.condition.as_bool() == Some(false) => live.clear(),
            _ => {}
        }
        stmt.exprs().into_iter().for_each(|expr| add_reads(expr, &mut live));
        stmt.kind.declared().map(|var| live.remove(&var));
        live
    }

    /// All that may be live when a round begins.
    fn at_head(&self, repeat: &Stmt, after: &Vars) -> Vars {
        let (mut live, mut declared) = (after.clone(), Vars::new());
        repeat.visit(&mut |stmt| {
            declared.extend(stmt.kind.declared());
            match &stmt.kind {
                StmtKind::Break(label) | StmtKind::Continue(label) => {
                    live.extend(
                        self.jumps.get(&(*label, matches!(stmt.kind, StmtKind::Continue(_)))).into_iter().flatten(),
                    );
                }
                StmtKind::Assign(place, value) if place.as_var().is_some() => add_reads(value, &mut live),
                _ => stmt.exprs().into_iter().for_each(|expr| add_reads(expr, &mut live)),
            }
        });
        &live - &declared
    }
}

struct Declarer<'a> {
    usage: Usage,
    is_plain: &'a [bool],
    /// The variables that are declared with no value, or a blank one.
    unset: Vars,
    moved: Vars,
}

fn is_unset(value: &Option<Expr>) -> bool {
    value.iter().all(|value| value.kind == ExprKind::Blank)
}

impl Declarer<'_> {
    /// Makes a declaration of each assignment that every other mention of its variable follows in this block.
    fn block(&mut self, block: &mut Block) {
        let mut candidates = BTreeMap::<VarId, (usize, usize)>::new();
        for (at, stmt) in block.iter_mut().enumerate() {
            if !candidates.is_empty() {
                let mut count =
                    |node: &Expr| _ = node.as_var().and_then(|var| candidates.get_mut(&var)).map(|it| it.1 += 1);
                stmt.visit(&mut |inner| inner.exprs().into_iter().for_each(|expr| expr.visit(&mut count)));
            }
            match &stmt.kind {
                StmtKind::Let(var, value) if is_unset(value) && self.is_plain[var.0] => _ = self.unset.insert(*var),
                StmtKind::Assign(place, value) if value.kind != ExprKind::Blank => {
                    place
                        .as_var()
                        .filter(|var| self.unset.contains(var))
                        .map(|var| candidates.entry(var).or_insert((at, 1)));
                }
                _ => stmt.kind.blocks_mut().into_iter().for_each(|inner| self.block(inner)),
            }
        }
        for (var, (at, mentions)) in candidates {
            // A borrow could outlive the block.
            if let StmtKind::Assign(_, value) = &block[at].kind
                && mentions == self.usage[var].reads + self.usage[var].assignments
                && !self.usage[var].is_borrowed
            {
                block[at].kind = StmtKind::Let(var, Some(value.clone()));
                self.moved.insert(var);
            }
        }
        block.retain(
            |stmt| !matches!(&stmt.kind, StmtKind::Let(var, value) if self.moved.contains(var) && is_unset(value)),
        );
    }
}
