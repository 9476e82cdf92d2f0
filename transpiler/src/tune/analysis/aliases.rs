//! Which places can be the same memory, and which a statement reads and writes.
//!
//! A place is a path from a variable. By the borrow rules, what one parameter can write no other reaches, and what
//! a field's mutable borrow or `Vec` points to no other field does. So two paths meet only if one continues the other,
//! or through a reference that the routine itself has made or copied. Those are followed without regard to order.

use crate::code::*;
use crate::exprs::{holds_reference, lends_access};
use crate::tidy::Usage;
use std::collections::{BTreeMap, BTreeSet};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Field {
        variant: usize,
        field: usize,
    },
    Element,
    /// To what a reference points to, or to the elements of a `Vec`.
    Pointee,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Path {
    root: VarId,
    steps: Vec<Step>,
}

impl Path {
    fn then(&self, step: Step) -> Path {
        Path { root: self.root, steps: self.steps.iter().copied().chain([step]).collect() }
    }

    /// Whether the two meet, where each may stand also for all that it points to.
    fn meets(&self, is_deep: bool, other: &Path, is_other_deep: bool) -> bool {
        if self.root != other.root {
            return false;
        }
        let shared = self.steps.iter().zip(&other.steps).take_while(|(a, b)| a == b).count();
        match (&self.steps[shared..], &other.steps[shared..]) {
            ([], rest) => is_deep || !rest.contains(&Step::Pointee),
            (rest, []) => is_other_deep || !rest.contains(&Step::Pointee),
            ([Step::Field { variant: a, .. }, ..], [Step::Field { variant: b, .. }, ..]) => a != b,
            _ => true,
        }
    }
}

/// Paths, each with all that it points to.
type Region = BTreeSet<Path>;

/// The memory that a place may be.
#[derive(Clone, Debug, Default)]
pub struct Access {
    path: Option<Path>,
    /// It stands also for all that it points to.
    is_deep: bool,
    /// How many of the steps lead through the last reference that may point into `others`.
    borrowed_steps: usize,
    others: Region,
}

impl Access {
    pub fn overlaps(&self, other: &Access) -> bool {
        let both = self.path.as_ref().zip(other.path.as_ref());
        if both.is_some_and(|(a, b)| a.meets(self.is_deep, b, other.is_deep)) {
            return true;
        }
        // Parts of what one reference points to are told apart by their paths.
        let steps = self.borrowed_steps;
        if both.is_some_and(|(a, b)| {
            a.root == b.root && steps == other.borrowed_steps && a.steps[..steps] == b.steps[..steps]
        }) && !(self.is_deep || other.is_deep)
        {
            return false;
        }
        self.lies_in(&other.others)
            || other.lies_in(&self.others)
            || self.others.iter().any(|a| other.others.iter().any(|b| a.meets(true, b, true)))
    }

    fn lies_in(&self, region: &Region) -> bool {
        self.path.as_ref().is_some_and(|path| region.iter().any(|other| path.meets(self.is_deep, other, true)))
    }

    /// The variable that its path begins with.
    pub fn root(&self) -> Option<VarId> {
        self.path.as_ref().map(|path| path.root)
    }

    /// Whether it lies where its path says, and nowhere else.
    pub fn is_exact(&self) -> bool {
        self.path.is_some() && self.others.is_empty()
    }

    fn region(self) -> Region {
        self.others.into_iter().chain(self.path).collect()
    }

    fn step(self, step: Step) -> Access {
        Access { path: self.path.map(|path| path.then(step)), ..self }
    }
}

/// What a statement itself reads and writes, without the blocks inside it.
#[derive(Default)]
pub struct Effects<'a> {
    pub reads: Vec<Access>,
    pub writes: Vec<Access>,
    /// Scalars, and the heads of `Vec`s, that do not count where they are named just so.
    pub ignored: &'a [Expr],
}

impl Effects<'_> {
    fn ignores(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Len(vec) | ExprKind::Capacity(vec) => self.ignored.contains(vec),
            _ => !matches!(expr.ty, Ty::Vec(_)) && self.ignored.contains(expr),
        }
    }
}

#[derive(Clone)]
pub struct Aliases<'a> {
    unit: &'a Unit,
    /// Where the references in a variable, or behind it, may point within this routine's own view.
    origins: BTreeMap<VarId, Region>,
    views: BTreeSet<VarId>,
    /// The parameters that keep their values.
    fixed: BTreeSet<VarId>,
}

impl<'a> Aliases<'a> {
    pub fn of(unit: &'a Unit, routine: &Routine, usage: &Usage) -> Aliases<'a> {
        let views = (0..routine.vars.len()).map(VarId).filter(|var| routine.vars[var.0].is_view);
        let fixed = routine.params.iter().copied().filter(|param| !usage[*param].changes).collect();
        let mut aliases = Aliases { unit, origins: BTreeMap::new(), views: views.collect(), fixed };
        let mut flows = Vec::new();
        routine.visit(&mut |stmt| aliases.flows(routine, &stmt.kind, &mut flows));
        while flows.iter().fold(false, |grew, (holder, value)| aliases.hand_over(holder, value) || grew) {}
        aliases
    }

    /// Each place that a statement may put references in, with a value that they may come from.
    fn flows(&self, routine: &Routine, kind: &StmtKind, flows: &mut Vec<(Expr, Expr)>) {
        let is_view = |holder: &Expr| holder.root().is_some_and(|var| self.views.contains(&var));
        let mut add = |holder: Expr, source: Option<&Expr>| {
            if holds_reference(self.unit, &holder.ty) || (is_view(&holder) && self.unit.owns_heap(&holder.ty)) {
                let values =
                    kind.exprs().into_iter().filter(|value| !source.is_some_and(|own| std::ptr::eq(own, *value)));
                flows.extend(values.map(|value| (holder.clone(), value.clone())));
            }
        };
        kind.declared().into_iter().for_each(|var| add(routine.var(var), None));
        kind.targets().into_iter().for_each(|target| add(target.clone(), Some(target)));
        if let StmtKind::Call { args, .. } = kind {
            args.iter().filter(|arg| lends_access(self.unit, &arg.ty)).for_each(|arg| add(arg.pointee(), Some(arg)));
        }
    }

    /// Returns whether that is news.
    fn hand_over(&mut self, holder: &Expr, value: &Expr) -> bool {
        let reached = self.reach(value);
        let holders = if holder.is_place() { self.access(holder).region() } else { Region::new() };
        // A value that holds a mutable borrow lets a callee store behind that.
        let behind = if lends_access(self.unit, &holder.ty) { self.reach(holder) } else { Region::new() };
        let mut grew = false;
        for path in holders.iter().chain(&behind) {
            let origins = self.origins.entry(path.root).or_default();
            reached.iter().for_each(|path| grew |= origins.insert(path.clone()));
        }
        grew
    }

    pub fn is_view(&self, var: VarId) -> bool {
        self.views.contains(&var)
    }

    fn origins(&self, var: Option<VarId>) -> impl Iterator<Item = Path> {
        var.and_then(|var| self.origins.get(&var)).into_iter().flatten().cloned()
    }

    /// All that the references and `Vec`s in a value may lead to.
    fn reach(&self, value: &Expr) -> Region {
        let (place, is_borrowed) = match &value.kind {
            _ if !holds_reference(self.unit, &value.ty) && !self.unit.owns_heap(&value.ty) => return Region::new(),
            ExprKind::Borrow(place) if place.is_place() => (place, true),
            _ if value.is_place() => (value, false),
            _ => return value.operands().into_iter().flat_map(|operand| self.reach(operand)).collect(),
        };
        let is_pointer = !is_borrowed && matches!(place.ty, Ty::Ref(..) | Ty::Vec(_));
        let access = if is_pointer { self.pointee(place) } else { self.access(place) };
        let leads_on =
            holds_reference(self.unit, if is_pointer { place.ty.pointee().unwrap_or(&place.ty) } else { &place.ty });
        let further: Vec<Path> =
            self.origins(access.root().filter(|root| leads_on || self.views.contains(root))).collect();
        access.region().into_iter().chain(further).collect()
    }

    pub fn access(&self, place: &Expr) -> Access {
        match &place.kind {
            ExprKind::Var(var) => Access { path: Some(Path { root: *var, steps: Vec::new() }), ..Access::default() },
            ExprKind::Deref(reference) => self.pointee(reference),
            ExprKind::Field { base, variant, field } => {
                self.access(base).step(Step::Field { variant: *variant, field: *field })
            }
            ExprKind::Index(base, _) => self.sequence(base).step(Step::Element),
            ExprKind::Window { base, .. } => self.sequence(base),
            ExprKind::Len(vec) | ExprKind::Capacity(vec) => self.access(vec),
            _ => Access::default(),
        }
    }

    fn sequence(&self, base: &Expr) -> Access {
        if let Ty::Vec(_) = base.ty { self.pointee(base) } else { self.access(base) }
    }

    /// What a reference or a `Vec` points to.
    fn pointee(&self, pointer: &Expr) -> Access {
        if let ExprKind::Borrow(place) = &pointer.kind {
            return self.access(place);
        }
        if !pointer.is_place() {
            return Access { others: self.reach(pointer), ..Access::default() };
        }
        let mut access = self.access(pointer).step(Step::Pointee);
        let is_own = match pointer.ty {
            Ty::Vec(_) => !access.root().is_some_and(|root| self.views.contains(&root)),
            _ => pointer.as_var().is_some_and(|var| self.fixed.contains(&var)),
        };
        if !is_own {
            access.others.extend(self.origins(access.root()).collect::<Vec<_>>());
            access.borrowed_steps = access.path.as_ref().map_or(0, |path| path.steps.len());
        }
        access
    }

    /// A place, with all that it owns or points to.
    fn deep(&self, place: &Expr) -> Access {
        let mut access = Access { is_deep: true, ..self.access(place) };
        access.others.extend(self.reach(place));
        access
    }

    pub fn effects<'e>(&self, kind: &StmtKind, ignored: &'e [Expr]) -> Effects<'e> {
        let mut effects = Effects { ignored, ..Effects::default() };
        let targets = kind.targets();
        for expr in kind.exprs() {
            if effects.ignores(expr) || !targets.iter().any(|target| std::ptr::eq(*target, expr)) {
                self.read(expr, &mut effects);
                continue;
            }
            self.address(expr, &mut effects);
            effects.writes.push(if self.unit.owns_heap(&expr.ty) { self.deep(expr) } else { self.access(expr) });
        }
        if let StmtKind::Call { args, .. } = kind {
            for arg in args {
                let all = if lends_access(self.unit, &arg.ty) { &mut effects.writes } else { &mut effects.reads };
                all.push(Access { others: self.reach(arg), ..Access::default() });
            }
        }
        effects
    }

    /// All that some statements may write, those inside them included.
    pub fn writes(&self, block: &[Stmt]) -> Vec<Access> {
        let mut writes = Vec::new();
        visit(block, &mut |stmt| writes.extend(self.effects(&stmt.kind, &[]).writes));
        writes
    }

    /// Whether an expression has the same value after these writes.
    pub fn outlasts(&self, expr: &Expr, writes: &[Access]) -> bool {
        !self.reads(expr).iter().any(|read| writes.iter().any(|write| write.overlaps(read)))
    }

    /// All that evaluating an expression looks at.
    pub fn reads(&self, expr: &Expr) -> Vec<Access> {
        let mut effects = Effects::default();
        self.read(expr, &mut effects);
        [effects.reads, effects.writes].concat()
    }

    /// Adds what evaluating an expression reads. To move a value changes its place.
    fn read(&self, expr: &Expr, effects: &mut Effects) {
        match &expr.kind {
            _ if effects.ignores(expr) => {}
            ExprKind::Borrow(place) => self.address(place, effects),
            ExprKind::Len(sequence) if !matches!(sequence.ty, Ty::Vec(_)) => self.address(sequence, effects),
            ExprKind::Len(place) | ExprKind::Capacity(place) | ExprKind::IsVariant(place, _) if place.is_place() => {
                self.address(place, effects);
                effects.reads.push(self.access(place));
            }
            _ if !expr.is_place() => expr.operands().into_iter().for_each(|operand| self.read(operand, effects)),
            _ if self.unit.owns_heap(&expr.ty) => {
                self.address(expr, effects);
                effects.writes.push(self.deep(expr));
            }
            _ => {
                self.address(expr, effects);
                effects.reads.push(self.access(expr));
            }
        }
    }

    /// Adds what is read to find a place.
    fn address(&self, place: &Expr, effects: &mut Effects) {
        let operands = place.operands();
        let whole = place.whole().filter(|whole| whole.is_place());
        if let Some(whole) = whole {
            self.address(whole, effects);
            let is_read = matches!(whole.ty, Ty::Vec(_)) && !effects.ignored.contains(whole);
            effects.reads.extend(is_read.then(|| self.access(whole)));
        }
        operands.into_iter().skip(whole.iter().count()).for_each(|operand| self.read(operand, effects));
    }
}
