//! Tests the data of rounds ahead of their turn, a vector at a time, to find the first that leaves the common path.

use super::overflow::{Headroom, without_flags};
use super::room::Room;
use super::round::{Affine, Round, Stream};
use super::tables::without_lookups;
use crate::code::*;
use crate::exprs::len;
use crate::linear::Linear;
use crate::tune::analysis::{ByteClass, all, fold, wrapping};
use crate::tune::selects::eager;
use num_traits::{One, Zero};

/// The bytes in the vectors of a [`Find`].
pub const VECTOR_BYTES: u32 = 16;
/// The rounds in a block of bytes.
const LARGEST_BLOCK: u32 = 128;
/// The most ranges of bytes that a [`Find`] tests.
const MOST_RANGES: usize = 6;
/// Below this share of passing bytes, runs are too short to gain from vectors.
const LEAST_LIKELIHOOD: f64 = 0.6;
/// Likewise in a loop that goes on after each find, and so searches again for each word.
const LEAST_TO_RESUME: f64 = 0.92;

/// Conditions on data that can be evaluated for any round for which there is room.
#[derive(Clone)]
pub struct Search {
    /// They are over `round`, which stands for a round's number.
    conditions: Vec<Expr>,
    round: Expr,
    streams: Vec<Stream>,
}

impl Search {
    pub fn new(round: Expr) -> Search {
        Search { conditions: Vec::new(), round, streams: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.conditions.is_empty()
    }

    /// Whether a find is likely to be followed by a long run.
    pub fn finds_seldom(&self, unit: &Unit) -> bool {
        ByteClass::of(unit, &all(&self.conditions)).is_none_or(|class| class.likelihood() >= LEAST_TO_RESUME)
    }

    pub fn reads_one_place(&self) -> bool {
        self.streams.windows(2).all(|pair| {
            pair[0].sequence == pair[1].sequence && pair[0].index.start.distance(&pair[1].index.start) == Some(0)
        })
    }

    pub fn number(&self) -> &Expr {
        &self.round
    }

    /// Adds a condition, if [`Search::value`] can.
    pub fn add(&mut self, round: &Round, room: &mut Room, condition: &Expr) -> Option<()> {
        self.add_tests(round, room, std::slice::from_ref(condition), &without_flags)
    }

    /// Adds conditions under which a check on a running total passes throughout a block.
    pub fn add_headroom(&mut self, round: &Round, room: &mut Room, check: &Expr) -> Option<()> {
        let headroom = Headroom::of(round, check, LARGEST_BLOCK)?;
        self.add_tests(round, room, &headroom.terms, &|value| Some(headroom.allows(value)))
    }

    fn add_tests(
        &mut self,
        round: &Round,
        room: &mut Room,
        values: &[Expr],
        test: &dyn Fn(&Expr) -> Option<Expr>,
    ) -> Option<()> {
        let mut trial = self.clone();
        let tests: Vec<Expr> =
            room.attempt(|room| values.iter().map(|value| test(&trial.value(round, room, value)?)).collect())?;
        trial.conditions.extend(tests);
        *self = trial;
        Some(())
    }

    /// A value as it is in any round, if it reads only what no earlier round changes. The room keeps that in bounds.
    pub fn value(&mut self, round: &Round, room: &mut Room, expr: &Expr) -> Option<Expr> {
        let ahead = self.ahead(round, room, expr)?;
        let reads: Vec<Expr> = self.streams.iter().map(|stream| stream.at(round.facts.unit, &self.round)).collect();
        let mut premises = Vec::new();
        let total = wrapping(round.facts, &ahead, &|node| reads.contains(node), &mut premises)?;
        premises
            .iter()
            .try_for_each(|premise| (!premise.has_part(&self.round)).then(|| room.establish(premise, false))?)?;
        Some(total)
    }

    pub fn in_round(&self, unit: &Unit, value: &Expr, round: &Expr) -> Expr {
        fold(unit, &value.replaced(&mut |node| (*node == self.round).then(|| round.clone())))
    }

    /// `expr` as it is in a later round.
    fn ahead(&mut self, round: &Round, room: &mut Room, expr: &Expr) -> Option<Expr> {
        let unit = round.facts.unit;
        if round.is_invariant(expr) {
            return room.invariant(expr);
        }
        if round.step(expr).is_some() {
            let counter = round.affine(&Linear::of(expr))?;
            return Some(counter.at(unit, &self.round).cast(&expr.ty));
        }
        if let Some(stream) = round.stream(expr) {
            let reads = round.facts.aliases.reads(expr);
            if !round.is_own(expr, &reads) {
                for start in round.leads(&stream, &reads)? {
                    room.require_affine(&Affine { start, slope: BigInt::ZERO })?;
                }
            }
            let stream = within_bounds(room, unit, stream)?;
            self.streams.push(stream.clone());
            return Some(stream.at(unit, &self.round));
        }
        let is_table = matches!(&expr.kind, ExprKind::Index(table, _) if round.is_invariant(table));
        let is_part = matches!(expr.kind, ExprKind::Field { .. })
            || matches!(&expr.kind, ExprKind::Index(_, at) if at.as_int().is_some());
        if (expr.is_place() && !is_table && !is_part) || matches!(expr.kind, ExprKind::Len(_) | ExprKind::Var(_)) {
            return None;
        }
        let mut operands = expr
            .operands()
            .into_iter()
            .map(|operand| self.ahead(round, room, operand))
            .collect::<Option<Vec<_>>>()?
            .into_iter();
        Some(expr.map(&mut |operand| operands.next().unwrap_or_else(|| operand.clone())))
    }

    /// Whether a round passes.
    pub fn passes(&self, unit: &Unit, round: &Expr) -> Expr {
        self.in_round(unit, &all(&self.conditions), round)
    }

    /// The same conditions, with those on one byte each merged into ranges. A condition may so become stricter.
    fn by_classes(&self, unit: &Unit, may_narrow: bool, least: f64) -> Option<Search> {
        let (mut classes, mut others) = (Vec::<ByteClass>::new(), Vec::new());
        for condition in &self.conditions {
            match ByteClass::of(unit, condition) {
                Some(class) => match classes.iter_mut().find(|known| known.byte == class.byte) {
                    Some(known) => known.intersect(&class),
                    None => classes.push(class),
                },
                None => others.push(without_lookups(unit, condition)?),
            }
        }
        for class in &mut classes {
            (may_narrow || class.complexity() <= 2 * MOST_RANGES).then_some(())?;
            class.simplify(if may_narrow { MOST_RANGES } else { 2 * MOST_RANGES });
            (class.likelihood() >= least).then_some(())?;
        }
        Some(Search { conditions: classes.iter().map(ByteClass::condition).chain(others).collect(), ..self.clone() })
    }

    /// The search in the form that a [`Find`] takes, with the type of its lanes.
    pub fn in_lanes(&self, unit: &Unit) -> Option<(Search, IntTy)> {
        let lane = self.streams.first()?.sequence.ty.element()?.int().filter(|int| int.bits <= 32)?;
        let is_dense =
            |stream: &Stream| stream.index.slope.is_one() && stream.sequence.ty.element() == Some(&Ty::Int(lane));
        self.streams.iter().all(is_dense).then_some(())?;
        let search = self.by_classes(unit, true, LEAST_LIKELIHOOD)?;
        search.conditions.iter().all(|condition| search.is_mask(condition, lane)).then_some((search, lane))
    }

    fn is_mask(&self, condition: &Expr, lane: IntTy) -> bool {
        match &condition.kind {
            ExprKind::And(..) | ExprKind::Or(..) | ExprKind::Not(_) => {
                condition.operands().into_iter().all(|operand| self.is_mask(operand, lane))
            }
            ExprKind::Compare(_, a, b) => {
                condition.has_part(&self.round) && self.is_lanes(a, lane) && self.is_lanes(b, lane)
            }
            _ => false,
        }
    }

    fn is_lanes(&self, value: &Expr, lane: IntTy) -> bool {
        use BinaryOp::*;
        value.ty == Ty::Int(lane)
            && match &value.kind {
                _ if !value.has_part(&self.round) => true,
                ExprKind::Index(sequence, _) => self.streams.iter().any(|stream| stream.sequence == *sequence),
                ExprKind::Binary(BitAnd | BitOr | BitXor, _, a, b) => self.is_lanes(a, lane) && self.is_lanes(b, lane),
                ExprKind::Binary(Add | Sub, Overflow::Wrap | Overflow::Never, a, b) if !lane.signed => {
                    self.is_lanes(a, lane) && self.is_lanes(b, lane)
                }
                _ => false,
            }
    }

    /// The search in a form that a compiler vectorises over a block, with the number of rounds in one.
    pub fn in_blocks(&self, unit: &Unit, is_hot: bool, resumes: bool) -> Option<(Search, u32)> {
        let narrowest = self
            .streams
            .iter()
            .filter_map(|stream| stream.sequence.ty.element())
            .map(|item| unit.min_size(item))
            .min()?;
        let is_short =
            |stream: &Stream| !stream.index.slope.is_zero() && stream.index.slope.magnitude() <= &4u32.into();
        (narrowest <= 8 && self.streams.iter().all(is_short)).then_some(())?;
        // A loop that runs once wastes one block at most. One that is repeated does the rounds of each last block twice,
        // which the few lanes of whole words do not make up for.
        (!is_hot || resumes || narrowest < 8).then_some(())?;
        let least = if is_hot || resumes { LEAST_LIKELIHOOD } else { 0.0 };
        Some((self.by_classes(unit, false, least)?, LARGEST_BLOCK / narrowest.clamp(1, 4) as u32))
    }

    /// Builds a test of so many rounds, and gives whether one of them fails.
    pub fn any_fails(&self, builder: &mut Builder, rounds: u32) -> Expr {
        let unit = builder.unit;
        let sizes =
            self.streams.iter().filter_map(|stream| stream.sequence.ty.element()).map(|item| unit.min_size(item));
        let flag = Ty::Int(IntTy::new(false, 8 * sizes.max().unwrap_or(1).clamp(1, 8).next_power_of_two() as u32));
        let fails = builder.bind("fails", Expr::int(0, flag.clone()));
        builder.for_each(builder.size(rounds), |builder, round| {
            let failure = eager(&crate::exprs::opposite(&self.passes(unit, &round)));
            builder.assign(&fails, fails.apply(BinaryOp::BitOr, &failure.cast(&flag)));
        });
        builder.set_pace(Pace::Vector);
        fails.compare(CompareOp::Ne, &fails.number(0))
    }
}

/// The same stream, which the room now keeps inside its sequence.
pub fn within_bounds(room: &mut Room, unit: &Unit, stream: Stream) -> Option<Stream> {
    let Stream { sequence, index } = stream;
    let length = Linear::of(&fold(unit, &len(unit, &sequence)));
    room.require_affine(&Affine { start: length.minus(&index.start).plus(-1), slope: -&index.slope })?;
    if !(index.start.is_plainly_natural() && index.slope >= BigInt::ZERO) {
        room.require_affine(&index)?;
    }
    computable(room, Stream { sequence, index })
}

/// The same stream, over values that can be computed before its first round.
pub fn computable(room: &mut Room, Stream { sequence, index }: Stream) -> Option<Stream> {
    Some(Stream {
        sequence: room.invariant(&sequence)?,
        index: Affine { start: room.computable(&index.start)?, ..index },
    })
}
