//! Takes out the flags that say whether a value is still there, wherever all ways to a place agree on one.

use super::jumps::has_checks;
use rustc_hash::{FxHashMap, FxHashSet};
use stipula_ir::*;

/// The flags whose values are known, or `None` where control cannot be.
type Known = Option<FxHashMap<VarId, bool>>;

struct Flow<'a> {
    flags: &'a FxHashSet<VarId>,
    certainties: &'a FxHashMap<VarId, Vec<VarId>>,
    /// What is known at the jumps to each label so far, by whether they are `continue`s.
    jumps: FxHashMap<(Label, bool), Known>,
    /// What is known holds in every round of the loops around, so tests can be decided.
    is_final: bool,
}

/// Flags are only ever given literals, and read as the whole test of an `if`. So are `certainties`, which ask whether
/// some flags are all known to hold, and so are always decided.
pub fn settle(block: &mut Block, flags: &FxHashSet<VarId>, certainties: &FxHashMap<VarId, Vec<VarId>>) {
    Flow { flags, certainties, jumps: FxHashMap::default(), is_final: true }.block(block, Some(FxHashMap::default()));
    let mut idle = flags.clone();
    for stmt in block.iter() {
        stmt.visit(&mut |stmt| {
            if let StmtKind::If(test, ..) = &stmt.kind {
                test.root().into_iter().for_each(|flag| _ = idle.remove(&flag));
            }
        });
    }
    remove(block, &idle);
}

fn remove(block: &mut Block, idle: &FxHashSet<VarId>) {
    block.retain_mut(|stmt| {
        blocks_mut(stmt).into_iter().for_each(|inner| remove(inner, idle));
        written(stmt).is_none_or(|(var, _)| !idle.contains(&var))
    });
}

fn written(stmt: &Stmt) -> Option<(VarId, bool)> {
    match &stmt.kind {
        StmtKind::Let(var, Some(value)) => Some((*var, value.as_bool()?)),
        StmtKind::Assign(place, value) => Some((place.root()?, value.as_bool()?)),
        _ => None,
    }
}

fn common(first: Known, second: Known) -> Known {
    let (Some(own), Some(other)) = (&first, &second) else { return first.or(second) };
    Some(
        own.iter()
            .filter(|(flag, value)| other.get(flag) == Some(value))
            .map(|(flag, value)| (*flag, *value))
            .collect(),
    )
}

impl Flow<'_> {
    fn block(&mut self, block: &mut Block, mut known: Known) -> Known {
        for mut stmt in std::mem::take(block) {
            let decided = if let StmtKind::If(test, ..) = &stmt.kind {
                let value = |flag: &VarId| known.as_ref()?.get(flag).copied();
                test.root().and_then(|own| match self.certainties.get(&own) {
                    Some(flags) => Some(flags.iter().all(|flag| value(flag) == Some(true))),
                    None => value(&own),
                })
            } else {
                None
            };
            match (&mut stmt.kind, decided) {
                (StmtKind::If(test, then, otherwise), Some(holds)) => {
                    let (taken, skipped) = if holds { (then, otherwise) } else { (otherwise, then) };
                    let before = known.clone();
                    known = self.block(taken, known);
                    if self.is_final && has_checks(skipped) {
                        // Each check must stay, so that the prover gives it a verdict.
                        self.block(skipped, before);
                        *test = Expr::bool(holds);
                    } else if self.is_final {
                        block.append(taken);
                        continue;
                    }
                }
                _ => known = self.stmt(&mut stmt, known),
            }
            block.push(stmt);
        }
        known
    }

    fn stmt(&mut self, stmt: &mut Stmt, mut known: Known) -> Known {
        known.iter_mut().for_each(|known| known.extend(written(stmt).filter(|(var, _)| self.flags.contains(var))));
        let is_continue = matches!(stmt.kind, StmtKind::Continue(_));
        match &mut stmt.kind {
            StmtKind::If(_, then, otherwise) => common(self.block(then, known.clone()), self.block(otherwise, known)),
            StmtKind::Block(label, inner) => {
                common(self.block(inner, known), label.and_then(|label| self.land(label, false)))
            }
            StmtKind::Loop(repeat) => {
                let is_final = std::mem::replace(&mut self.is_final, false);
                while let next = common(known.clone(), self.round(repeat, known.clone()).1)
                    && next != known
                {
                    known = next;
                }
                self.is_final = is_final;
                common(self.round(repeat, known).0, self.land(repeat.label, false))
            }
            StmtKind::Break(label) | StmtKind::Continue(label) => {
                let earlier = self.land(*label, is_continue);
                self.jumps.insert((*label, is_continue), common(earlier, known));
                None
            }
            StmtKind::Return(_) | StmtKind::Unreachable => None,
            _ => known,
        }
    }

    /// What is known at a loop's test, and after its round.
    fn round(&mut self, repeat: &mut Loop, known: Known) -> (Known, Known) {
        let at_test = if let LoopHead::While(before, _) = &mut repeat.head { self.block(before, known) } else { known };
        (at_test.clone(), common(self.block(&mut repeat.body, at_test), self.land(repeat.label, true)))
    }

    fn land(&mut self, label: Label, is_continue: bool) -> Known {
        self.jumps.remove(&(label, is_continue)).flatten()
    }
}
