//! Turns a branch on data, which a processor cannot predict, into selects: both sides are computed, and one is kept.
//!
//! Where that needs something to hold, such as an open check on either side or an index in range, it is tested first, and
//! the branch stays for when it does not. Each rewrite is then compared with its branch, in `verify`.

mod data;
mod idioms;
mod verify;

pub use idioms::is_record;

use super::analysis::{
    ByteClass, Facts, Store, Trace, all, certain_places, declared_in, fold, has_node, is_loop, is_slot, is_word,
    wrapping, written,
};
use super::flatten::is_mapping;
use super::rename::duplicate;
use crate::code::*;
use crate::exprs::{is_plain_enum, len, opposite, tag_type};
use crate::linear::Linear;
use data::Data;
use idioms::{as_limit, as_step, is_idiom};
use std::collections::BTreeSet;

/// The most nodes in one selected value, the most places that one branch may set, and the most tests before it.
const LARGEST_VALUE: usize = 80;
const MOST_PLACES: usize = 5;
const MOST_PREMISES: usize = 3;
const MOST_BITS_WANTED: u32 = 16;
/// How many statements ahead the next branch is looked for.
const NEAR: usize = 3;

/// The routine `is_hot` if a loop or a recursion calls it.
pub fn convert(unit: &Unit, routine: &mut Routine, is_hot: bool) {
    let (facts, data) = (Facts::of(unit, routine), Data::of(unit, routine, is_hot));
    let body = std::mem::take(&mut routine.body);
    let place = Place { declared: &BTreeSet::new(), changed: None, is_hot, is_vector: false, is_short: false };
    routine.body = Converter { facts: &facts, data }.block(&mut Builder::new(unit, routine), body, place);
}

/// The same condition, with no branch in it. All its parts must be defined.
pub fn eager(test: &Expr) -> Expr {
    match &test.kind {
        ExprKind::And(left, right) => eager(left).apply(BinaryOp::BitAnd, &eager(right)),
        ExprKind::Or(left, right) => eager(left).apply(BinaryOp::BitOr, &eager(right)),
        ExprKind::Not(inner) => eager(inner).negated(),
        _ => test.clone(),
    }
}

/// Likewise for any value.
pub fn without_branches(value: &Expr) -> Expr {
    let node = value.map(&mut without_branches);
    match &node.kind {
        ExprKind::If(test, a, b) if is_word(&node.ty) => {
            node.with(ExprKind::Select(test.clone(), a.clone(), b.clone()))
        }
        _ => eager(&node),
    }
}

struct Converter<'a> {
    facts: &'a Facts<'a>,
    data: Data<'a>,
}

/// Where code stands.
#[derive(Clone, Copy)]
struct Place<'a> {
    /// The variables that the innermost loop declares.
    declared: &'a BTreeSet<VarId>,
    /// Those that it may change, if there is one.
    changed: Option<&'a BTreeSet<VarId>>,
    is_hot: bool,
    /// A test would keep the loop from being vectorised.
    is_vector: bool,
    /// The loop is likely to end before a new best value has become rare.
    is_short: bool,
}

impl Place<'_> {
    /// Whether a test is the same in each round. It is predicted, or a compiler makes a loop for each outcome.
    fn is_settled(self, facts: &Facts, test: &Expr) -> bool {
        let Some(changed) = self.changed.filter(|_| !self.is_vector) else { return false };
        let varies = |var: VarId| changed.contains(&var) || !facts.is_private(var);
        !test.any(&mut |node| node.as_var().map_or(node.is_place(), varies))
    }
}

/// Makes values safe to compute on either side of one test.
struct Speculation<'a> {
    facts: &'a Facts<'a>,
    place: Place<'a>,
    certain: Vec<Expr>,
    premises: Vec<Expr>,
    largest: usize,
}

impl Converter<'_> {
    fn block(&self, builder: &mut Builder, block: Block, place: Place) -> Block {
        builder.block(|builder| {
            let mut rest = block.into_iter();
            while let Some(mut stmt) = rest.next() {
                builder.pos = stmt.pos;
                if place.is_hot && !place.is_vector && begins_chain(&stmt, rest.as_slice(), place) {
                    builder.out.push(stmt);
                    continue;
                }
                if place.is_hot
                    && let Some(converted) = self.branch(builder, &stmt, place)
                {
                    builder.out.extend(converted);
                    continue;
                }
                if place.is_hot && !place.is_vector {
                    let round = self.first_round(builder, &stmt, place);
                    builder.out.extend(round.into_iter().flatten());
                }
                let is_vector = matches!(&stmt.kind, StmtKind::Loop(repeat) if repeat.pace.is_vector());
                let whole = if is_loop(&stmt.kind) { std::slice::from_ref(&stmt) } else { &[] };
                let (declared, changed) = (declared_in(whole), written(whole));
                let inner = match &stmt.kind {
                    StmtKind::Loop(repeat) => {
                        let is_short = place.is_hot && repeat.pace == Pace::Free;
                        Place { declared: &declared, changed: Some(&changed), is_hot: true, is_vector, is_short }
                    }
                    _ => place,
                };
                stmt.kind
                    .blocks_mut()
                    .into_iter()
                    .for_each(|block| *block = self.block(builder, std::mem::take(block), inner));
                if place.is_hot && matches!(stmt.kind, StmtKind::Let(..) | StmtKind::Assign(..) | StmtKind::Return(_)) {
                    stmt.kind.exprs_mut().into_iter().for_each(|expr| *expr = self.value(expr, place));
                }
                builder.out.push(stmt);
            }
        })
    }

    fn speculation<'s>(&'s self, test: &Expr, place: Place<'s>) -> Speculation<'s> {
        let mut certain = Vec::new();
        certain_places(test, &mut certain);
        // A vector pays for much.
        let largest = LARGEST_VALUE * if place.is_vector { 3 } else { 1 };
        Speculation { facts: self.facts, place, certain, premises: Vec::new(), largest }
    }

    /// `expr`, with the unpredictable choices in it as selects.
    fn value(&self, expr: &Expr, place: Place) -> Expr {
        if let Some(limited) = as_limit(self.facts.unit, expr) {
            return limited;
        }
        if let ExprKind::If(test, ..) = &expr.kind
            && self.is_wanted(test, place)
        {
            let mut speculation = self.speculation(test, place);
            if let Some(select) = speculation.value(expr).filter(|_| speculation.premises.is_empty()) {
                return select;
            }
        }
        expr.map(&mut |operand| self.value(operand, place))
    }

    fn is_wanted(&self, test: &Expr, place: Place) -> bool {
        let is_wanted = if place.is_vector { self.data.reaches(test) } else { self.data.is_unpredictable(test) };
        is_wanted && !place.is_settled(self.facts, test)
    }

    /// An `if` statement as selects, if it can be and should be.
    fn branch(&self, builder: &mut Builder, stmt: &Stmt, place: Place) -> Option<Block> {
        let StmtKind::If(test, then, otherwise) = &stmt.kind else { return None };
        // The first half of `a && b` is often what makes the second safe. If it is predictable, it stays a branch.
        if let ExprKind::And(first, second) = &test.kind
            && otherwise.is_empty()
            && !(place.is_vector || self.data.is_unpredictable(first))
        {
            let inner = Stmt { kind: StmtKind::If(second.clone(), then.clone(), Block::new()), pos: stmt.pos };
            let kind = StmtKind::If(first.clone(), self.branch(builder, &inner, place)?, Block::new());
            return Some(vec![Stmt { kind, pos: stmt.pos }]);
        }
        // So does that of one that took statements, and keeps its outcome in a variable.
        let is_junction = test.as_var().or(opposite(test).as_var()).is_some_and(|var| {
            !place.is_vector && otherwise.is_empty() && written(then).contains(&var) && !self.data.reaches_first(var)
        });
        let maps_byte = || is_mapping(then, otherwise) && ByteClass::of(self.facts.unit, test).is_some();
        (!is_junction).then_some(())?;
        (self.is_wanted(test, place) || (self.data.reaches(test) && maps_byte())).then_some(())?;
        let (premises, selects) = self.as_selects(builder, stmt, test, place, &|_| false)?;
        let fallback =
            if premises.is_empty() { Block::new() } else { duplicate(builder.routine, std::slice::from_ref(stmt)) };
        Some(usually(&premises, selects, fallback, stmt.pos))
    }

    /// A loop that fills or drains a buffer of bits has no round or one, as the data has it. This is that round as
    /// selects, after which the loop itself is seldom entered.
    fn first_round(&self, builder: &mut Builder, stmt: &Stmt, place: Place) -> Option<Block> {
        let StmtKind::Loop(repeat) = &stmt.kind else { return None };
        let LoopHead::While(before, test) = &repeat.head else { return None };
        let counts_bytes = |stmt: &Stmt| {
            let StmtKind::Assign(count, next) = &stmt.kind else { return false };
            test.has_part(count)
                && self.data.reaches(count)
                && count.ty.is_integer()
                && Linear::of(next).distance(&Linear::of(count)).is_some_and(|step| step.abs() == 8)
        };
        // What fills a buffer to its brim is not needed yet, and selects would make each use of the buffer wait for it.
        let is_brim = test.any(&mut |node| node.as_int().is_some_and(|bits| *bits > MOST_BITS_WANTED.into()));
        (before.is_empty() && !is_brim && repeat.body.iter().any(counts_bytes)).then_some(())?;
        let is_likely = |condition: &Expr| condition.as_bool().is_none() && !self.data.reaches(condition);
        // That there is more to read is a premise, and need not be a part of each select.
        let (test, rest) = match &test.kind {
            ExprKind::And(first, second) if is_likely(second) => (first, second.clone()),
            _ => (test, Expr::bool(true)),
        };
        let round = Stmt { kind: StmtKind::If(test.clone(), repeat.body.clone(), Block::new()), pos: stmt.pos };
        let (others, selects) = self.as_selects(builder, &round, test, place, &is_likely)?;
        let mut premises = Vec::new();
        let rest = wrapping(self.facts, &rest, &|_| false, &mut premises)?;
        premises.extend([rest].into_iter().chain(others).filter(|premise| premise.as_bool() != Some(true)));
        premises.dedup();
        Some(usually(&premises, selects, Block::new(), stmt.pos))
    }

    /// Selects that do what an `if` does, wherever the premises hold. `is_likely` says what else may be one.
    fn as_selects(
        &self,
        builder: &mut Builder,
        stmt: &Stmt,
        test: &Expr,
        place: Place,
        is_likely: &dyn Fn(&Expr) -> bool,
    ) -> Option<(Vec<Expr>, Block)> {
        let code = std::slice::from_ref(stmt);
        (super::analysis::size(code) <= 3 * LARGEST_VALUE).then_some(())?;
        let trace = verify::trace(self.facts, builder.routine, code)?;
        let is_forked = matches!(&trace.body[..], [Stmt { kind: StmtKind::If(..), .. }]);
        (is_forked && (1..=MOST_PLACES).contains(&(trace.changes.len() + trace.stores.len().div_ceil(2))))
            .then_some(())?;
        let is_own =
            |store: &Store| store.place.root().is_some_and(|var| contains(code, &|kind| kind.declared() == Some(var)));
        (self.is_worthwhile(test, &trace, place) && !trace.stores.iter().any(is_own)).then_some(())?;

        let mut speculation = self.speculation(test, place);
        for assumption in &trace.assumptions {
            // Only a check, or the room in a `Vec`, is likely to hold on the side that does not ask for it.
            let is_room = assumption.condition.any(&mut |node| matches!(node.kind, ExprKind::Capacity(_)));
            (assumption.is_check || is_room || is_likely(&assumption.condition)).then_some(())?;
            let condition = speculation.total(&assumption.condition)?;
            speculation.premises.extend((!speculation.premises.contains(&condition)).then_some(condition));
        }
        let (built, selects) = builder.capture(|builder| speculation.build(builder, &trace));
        built?;
        let premises = speculation.premises;
        (premises.len() <= if place.is_vector { 0 } else { MOST_PREMISES }).then_some(())?;
        // Which variant a value has is no easier to predict than the test.
        (!premises.iter().any(|premise| matches!(premise.kind, ExprKind::IsVariant(..)))).then_some(())?;
        verify::agree(self.facts.unit, builder.routine, &trace, &selects).then_some((premises, selects))
    }

    fn is_worthwhile(&self, test: &Expr, trace: &Trace, place: Place) -> bool {
        let is_alone = trace.changes.len() == 1 && trace.stores.is_empty();
        trace.changes.iter().all(|(slot, value)| {
            let is_unset = slot.root().is_some_and(|var| self.facts.unset.contains(&var)) && value.has_part(slot);
            let ExprKind::If(_, then, otherwise) = &value.kind else { return !is_unset };
            let is_carried = slot.root().is_some_and(|var| !place.declared.contains(&var));
            !(is_unset
                || (is_carried && !place.is_short && is_record(test, slot, then, otherwise))
                || (is_alone && is_idiom(test, then, otherwise)))
        })
    }
}

impl Speculation<'_> {
    fn total(&mut self, expr: &Expr) -> Option<Expr> {
        let is_slow = |node: &Expr| match &node.kind {
            ExprKind::Binary(BinaryOp::Div | BinaryOp::Rem | BinaryOp::DivEuclid | BinaryOp::RemEuclid, _, _, by) => {
                by.as_int().is_none()
            }
            kind => matches!(kind, ExprKind::Binary(BinaryOp::Pow, ..) | ExprKind::Unary(UnaryOp::Sqrt, _)),
        };
        (!expr.exceeds(self.largest) && !expr.any(&mut |node| is_slow(node))).then_some(())?;
        wrapping(self.facts, expr, &|node| self.certain.contains(node), &mut self.premises)
    }

    fn value(&mut self, expr: &Expr) -> Option<Expr> {
        let total = self.total(expr)?;
        self.selected(&total)
    }

    /// A total expression, with no branch in it.
    fn selected(&self, expr: &Expr) -> Option<Expr> {
        let mut parts =
            expr.operands().into_iter().map(|part| self.selected(part)).collect::<Option<Vec<_>>>()?.into_iter();
        let node = expr.map(&mut |part| parts.next().unwrap_or_else(|| part.clone()));
        match &node.kind {
            _ if let Some(limited) = as_limit(self.facts.unit, &node) => Some(limited),
            ExprKind::If(test, ..) if is_word(&node.ty) && self.place.is_settled(self.facts, test) => Some(node),
            ExprKind::If(test, then, otherwise) if !is_idiom(test, then, otherwise) => {
                self.select(test, then, otherwise)
            }
            _ => Some(eager(&node)),
        }
    }

    fn select(&self, test: &Expr, then: &Expr, otherwise: &Expr) -> Option<Expr> {
        let unit = self.facts.unit;
        if let Some(sum) =
            as_step(unit, test, then, otherwise).or_else(|| as_step(unit, &test.negated(), otherwise, then))
        {
            return Some(sum);
        }
        let select =
            |then: &Expr, otherwise: &Expr| then.with(ExprKind::Select(test.clone(), then.clone(), otherwise.clone()));
        match (&then.kind, &otherwise.kind) {
            _ if then == otherwise => Some(then.clone()),
            _ if then.ty == Ty::Bool => Some(eager(&test.and(then).or(&opposite(test).and(otherwise)))),
            _ if is_word(&then.ty) || is_plain_enum(unit, &then.ty) => Some(select(then, otherwise)),
            (ExprKind::Record(a, these), ExprKind::Record(b, those)) if a == b => {
                let fields = these.iter().zip(those).map(|(a, b)| self.select(test, a, b));
                Some(then.with(ExprKind::Record(*a, fields.collect::<Option<_>>()?)))
            }
            _ if [then, otherwise].iter().all(|side| side.is_place() && !is_slot(self.facts, side))
                && is_addressable(&then.ty) =>
            {
                Some(select(&then.borrow(Mutability::Shared), &otherwise.borrow(Mutability::Shared)).pointee())
            }
            _ => None,
        }
    }

    /// Computes all the new values, and then stores them.
    fn build(&mut self, builder: &mut Builder, trace: &Trace) -> Option<()> {
        let mut stores = Vec::new();
        let mut pending: Vec<&Store> = trace.stores.iter().collect();
        while let Some(first) = pending.first().copied() {
            let (same, others) = pending.into_iter().partition(|store| store.place == first.place);
            pending = others;
            stores.push(self.store(builder, &same)?);
        }
        for (slot, value) in &trace.changes {
            stores.push((slot.clone(), self.value(value)?));
        }
        let mut name = |place: &Expr, value: Expr| {
            let name = place.root().map_or("next".into(), |var| format!("next_{}", builder.routine.vars[var.0].name));
            builder.bind(&name, value)
        };
        if stores.len() > 1 {
            for (place, value) in stores.iter_mut() {
                *value = name(place, value.clone());
                // The slots are assigned last, so only an address that is read from memory can change meanwhile.
                let reads = self.facts.aliases.reads(&place.borrow(Mutability::Mutable));
                if reads.iter().any(|read| trace.stores.iter().any(|store| store.access.overlaps(read))) {
                    *place = name(place, place.borrow(Mutability::Mutable)).pointee();
                }
            }
        }
        stores.into_iter().for_each(|(place, value)| builder.assign(&place, value));
        Some(())
    }

    /// One store that does what these, which are to one place, do.
    fn store(&mut self, builder: &mut Builder, stores: &[&Store]) -> Option<(Expr, Expr)> {
        let first = stores[0];
        (first.place.is_place() && is_addressable(&first.place.ty)).then_some(())?;
        if is_spare_room(self.facts.unit, &first.place) {
            return Some((first.place.clone(), self.value(&chosen(stores, &first.value))?))
                .filter(|_| first.guard.len() == 1);
        }
        let place = self.total(&first.place)?;
        match stores {
            [_, second] if first.guard.len() == 1 && second.guard == [opposite(&first.guard[0])] => {
                Some((place, self.value(&chosen(&stores[..1], &second.value))?))
            }
            // An enum is built in parts, and to copy it would wait for them.
            [_] if self.facts.unit.holds(&place.ty, &|part| has_payload(self.facts.unit, part)) => None,
            // To store elsewhere, and not what was there, spares the next round a wait for this one's store.
            [_] if !self.certain.contains(&first.place) && is_element(&place) => {
                let (is_stored, spare) =
                    (self.value(&all(&first.guard))?, builder.routine.temporary("spare", place.ty.clone()));
                let [own, spare] = [place, builder.declare(spare, None)].map(|place| place.borrow(Mutability::Mutable));
                Some((own.with(ExprKind::Select(is_stored, own.clone(), spare)).pointee(), self.value(&first.value)?))
            }
            _ => Some((place, self.value(&chosen(stores, &first.place))?)),
        }
    }
}

/// Whether a branch chooses an index at which the next branch loads, to choose again, in a loop that goes on from
/// there, as down a heap. With two selects, each round would wait for two loads in turn.
fn begins_chain(stmt: &Stmt, later: &[Stmt], place: Place) -> bool {
    let Some(changed) = place.changed.filter(|_| matches!(stmt.kind, StmtKind::If(..))) else { return false };
    let own = std::slice::from_ref(stmt);
    let loads_at = |code: &[Stmt], var: VarId| {
        has_node(code, &|node| matches!(&node.kind, ExprKind::Index(_, at) if at.as_var() == Some(var)))
    };
    let chooses_again = |var: &VarId| {
        let is_choice = |next: &[Stmt]| matches!(next[0].kind, StmtKind::If(..)) && written(next).contains(var);
        later.chunks(1).take(NEAR).any(|next| is_choice(next) && loads_at(next, *var))
    };
    !contains(own, &is_loop)
        && written(own).iter().any(chooses_again)
        && changed.difference(place.declared).any(|carried| loads_at(own, *carried))
}

fn usually(premises: &[Expr], selects: Block, fallback: Block, pos: Pos) -> Block {
    if premises.is_empty() {
        return selects;
    }
    let test = Expr::new(ExprKind::Helper(Helper::Usually, vec![all(premises)]), Ty::Bool);
    vec![Stmt { kind: StmtKind::If(test, selects, fallback), pos }]
}

/// What the last of these stores that is made stores.
fn chosen(stores: &[&Store], otherwise: &Expr) -> Expr {
    stores.iter().fold(otherwise.clone(), |earlier, store| all(&store.guard).choose(&store.value, &earlier))
}

/// Whether a place is the first element past the length of a `Vec`, which nothing reads before it is written again.
fn is_spare_room(unit: &Unit, place: &Expr) -> bool {
    matches!(&place.kind, ExprKind::Index(vec, at) if matches!(vec.ty, Ty::Vec(_))
        && Linear::between(&fold(unit, &len(unit, vec)), at, 0).as_constant() == Some(&BigInt::ZERO))
}

fn has_payload(unit: &Unit, ty: &Ty) -> bool {
    tag_type(unit, ty).is_some() && !is_plain_enum(unit, ty)
}

/// Whether a place may be another in each round. Any other is better kept where a compiler can follow it.
fn is_element(place: &Expr) -> bool {
    place.any(&mut |node| matches!(node.kind, ExprKind::Index(..) | ExprKind::Deref(_)))
}

/// Whether C has one plain pointer for a place of this type.
fn is_addressable(ty: &Ty) -> bool {
    ty.element().is_none() && !ty.is_unit()
}
