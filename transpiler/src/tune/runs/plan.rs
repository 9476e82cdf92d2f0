//! Decides which run a loop gets, if any is worth its code, and builds it.

use super::recurrences::ROUNDS;
use super::room::Room;
use super::round::Round;
use super::search::{Search, VECTOR_BYTES};
use super::work::{Rounds, Work, build_copy};
use super::{filter, tables};
use crate::code::*;
use crate::exprs::opposite;
use crate::tune::analysis::{Assumption, all, has_node, size};
use crate::tune::rename::duplicate;
use std::collections::BTreeSet;

/// A run of plain rounds must be this long to pay for working out its length.
const SHORTEST_RUN: u32 = 4;
const SHORT_LOOP: u32 = 12;
const LONGEST_UNSEARCHED: u32 = 16;
/// A run that cannot be longer than this is likely to be much shorter.
const LONGEST_FITFUL: u32 = 255;
/// A loop that is so many times the size of its common path has other paths that are as common.
const SIDE_PATH: usize = 3;
/// In bytes.
const WIDEST_VECTOR: u32 = 64;
/// A run that is not vectorised must save this many tests a round.
const FEWEST_TESTS: usize = 3;
/// And one for this much of the round's [`cost`].
const COST_PER_TEST: usize = 40;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Gain {
    None,
    Tests,
    Vectors,
}

pub struct Outcome {
    /// What replaces the loop. Without that, the loop only gets the `pace`.
    pub code: Option<Block>,
    pub pace: Pace,
    pub gain: Gain,
    /// A compiler can be expected to vectorise something.
    pub has_vectors: bool,
}

pub struct Planner<'a> {
    pub round: &'a Round<'a>,
    /// The loop in its normal form, and what comes before it.
    pub repeat: &'a Loop,
    pub setup: &'a [Stmt],
    pub after: Label,
    /// The loop is itself repeated, and so is less likely to be long.
    pub is_hot: bool,
}

/// How each assumption of a round is made sure of.
#[derive(Clone)]
struct Plan<'a> {
    room: Room<'a>,
    search: Search,
    /// The tests that stay in the body, and how many go.
    kept: BTreeSet<Label>,
    saved: usize,
    /// After a round that leaves the common path, the loop may go on and return to it.
    resumes: bool,
}

impl<'a> Planner<'a> {
    pub fn outcome(&self, builder: &mut Builder) -> Option<Outcome> {
        // A loop that only uses up a number, such as the bits in a buffer, has few rounds.
        let reads = self.round.trace.loads.iter().any(|(place, _)| !self.round.is_invariant(place));
        let falls = self.round.counters.iter().any(|(_, step)| *step < BigInt::from(-1));
        (reads || !falls || !self.is_hot).then_some(())?;
        let number = builder.routine.temporary("round", builder.size(0).ty.clone());
        let number = builder.routine.var(number);
        let searching = self.plan(&number, true).filter(|plan| plan.kept.is_empty() && !plan.search.is_empty());
        searching
            .and_then(|plan| self.with_search(builder, plan))
            .or_else(|| self.without_search(builder, self.plan(&number, false)?))
    }

    fn plan(&self, number: &Expr, searches: bool) -> Option<Plan<'a>> {
        let (room, search) = (Room::new(self.round), Search::new(number.clone()));
        let mut plan = Plan { room, search, kept: BTreeSet::new(), saved: 0, resumes: false };
        let delays = &self.round.delays;
        for test in
            delays.tests.iter().cloned().chain(delays.values.iter().map(|(slot, it)| slot.compare(CompareOp::Eq, it)))
        {
            plan.room.test_first(&test)?;
            plan.resumes = true;
        }
        for Assumption { guard, condition, test, is_check } in &self.round.trace.assumptions {
            let whole = opposite(&all(guard)).or(condition);
            // A run is of little use if it must keep off the path that has a check.
            let is_evasion = *is_check && guard.iter().any(|test| self.round.has_invariant_part(test));
            let wanted = if is_evasion { condition } else { &whole };
            let is_sure = plan.room.attempt(|room| room.establish(wanted, *is_check)).is_some();
            let mut search = || {
                let (search, room) = (&mut plan.search, &mut plan.room);
                search.add(self.round, room, &whole).or_else(|| search.add_headroom(self.round, room, condition))
            };
            if is_sure || (searches && search().is_some()) {
                plan.saved += 1;
                // A total that nears its limit by the worst case seldom does so in fact.
                let is_total = *is_check && self.round.carried().iter().any(|(slot, _)| whole.has_part(slot));
                plan.resumes |= test.is_none() || is_total;
            } else {
                plan.kept.insert((*test)?);
            }
        }
        Some(plan)
    }

    /// Whether the round's own statements can be vectorised, and whether that takes comparisons in place of tables.
    fn vectorises(&self, plan: &Plan) -> (bool, bool) {
        let known = &self.round.trace.intervals;
        let is_parallel = plan.kept.is_empty() && self.round.is_parallel();
        let is_vector = is_parallel && self.round.lookups().all(|lookup| tables::computed(known, lookup).is_some());
        (is_vector, is_vector && self.round.lookups().next().is_some())
    }

    fn rounds(&self, plan: &Plan) -> Rounds<'a> {
        let (is_vector, computes_tables) = self.vectorises(plan);
        let tests: BTreeSet<Label> =
            self.round.trace.assumptions.iter().filter_map(|assumption| assumption.test).collect();
        let mut body = self.round.trace.body.clone();
        visit_mut(&mut body, &mut |kind| match kind {
            StmtKind::Block(Some(label), test) if tests.contains(label) && !plan.kept.contains(label) => test.clear(),
            _ => {}
        });
        let pace = match is_vector {
            true if self.round.is_independent() && !self.round.trace.stores.is_empty() => Pace::Independent,
            true => Pace::Vector,
            // gcc builds vectors out of single lookups, and of loads that must wait for a store. Both are slow.
            false
                if self.round.feedback().is_some_and(|rounds| rounds > 1)
                    || (self.round.is_parallel() && self.round.lookups().next().is_some()) =>
            {
                Pace::OneByOne
            }
            _ => Pace::Free,
        };
        Rounds { round: self.round, body, labels: (self.repeat.label, self.after), pace, computes_tables }
    }

    fn without_search(&self, builder: &mut Builder, mut plan: Plan<'a>) -> Option<Outcome> {
        let (rounds, (is_vector, _)) = (self.rounds(&plan), self.vectorises(&plan));
        let work = match plan.kept.is_empty().then(|| Work::choose(self.round, &mut plan.room, plan.search.number())) {
            Some(Work::Rounds) if is_vector && let Some(size) = self.row_block(&plan) => Work::Overlapping(size),
            chosen => chosen.unwrap_or(Work::Rounds),
        };
        let is_plain = matches!(work, Work::Rounds | Work::Nothing);
        let has_vectors = matches!(work, Work::Recurrence(_) | Work::Overlapping(_)) || (is_plain && is_vector);
        let divides = |block: &[Stmt]| {
            has_node(
                block,
                &|node| matches!(&node.kind, ExprKind::Binary(BinaryOp::Rem, _, _, by) if by.as_int().is_none()),
            )
        };
        let is_worthwhile = match is_vector {
            _ if !is_plain => true,
            true => plan.saved > 1 || !self.round.delays.values.is_empty() || rounds.computes_tables,
            false => {
                plan.saved > FEWEST_TESTS.max(2 * plan.kept.len()).max(cost(&rounds.body) / COST_PER_TEST)
                    || (divides(&self.repeat.body) && !divides(&rounds.body))
            }
        };
        let is_worthwhile = is_worthwhile && !(is_plain && self.is_fitful(&plan));
        let gain = if !is_plain || is_vector { Gain::Vectors } else { Gain::Tests };
        if !is_worthwhile {
            let is_whole = plan.saved == 1 && plan.kept.is_empty();
            let pace = if is_whole || rounds.pace == Pace::OneByOne { rounds.pace } else { Pace::Free };
            return Some(Outcome { code: None, pace, gain: if is_vector { gain } else { Gain::None }, has_vectors });
        }
        let shortest = match &work {
            Work::Recurrence(_) if !is_vector => ROUNDS,
            Work::Filter(_) => filter::ROUNDS,
            Work::Overlapping(size) => *size,
            Work::Crc(crc) => crc.shortest(),
            Work::Copy { .. } => 1,
            _ => SHORTEST_RUN,
        };
        let comment = "The rounds in which no test can fail.";
        let run = self
            .run(builder, &mut plan, comment, shortest, &|builder, count| self.work(builder, &work, &rounds, count))?;
        let (once, each) = if plan.resumes { (Block::new(), run) } else { (run, Block::new()) };
        let rest = if matches!(work, Work::Overlapping(_)) { rounds.pace } else { Pace::Remainder };
        let mut code = self.assembled(builder, once, each, rest);
        if plan.resumes && shortest == ROUNDS {
            code = self.only_if_long(builder, &mut plan, ROUNDS, code)?;
        }
        Some(Outcome { code: Some(code), pace: Pace::Free, gain, has_vectors })
    }

    /// Whether a run would be tried before each round of a larger loop, and be short where it is found.
    fn is_fitful(&self, plan: &Plan) -> bool {
        let most = plan.room.rounds().and_then(|count| self.round.facts.proven.of(&count));
        plan.resumes && self.is_side_path() && most.is_some_and(|most| most.high <= LONGEST_FITFUL.into())
    }

    /// Whether the common path is a small part of the loop.
    fn is_side_path(&self) -> bool {
        SIDE_PATH * size(&self.round.trace.body) < size(&self.repeat.body)
    }

    /// The rounds in a vector, for a loop that is likely to be only a few vectors long, as a row of pixels is.
    fn row_block(&self, plan: &Plan) -> Option<u32> {
        let count = self.round.facts.proven.of(&plan.room.rounds()?)?;
        let is_whole =
            plan.saved == 1 && !plan.resumes && count.low != count.high && self.round.lookups().next().is_none();
        let size = WIDEST_VECTOR / self.round.narrowest().filter(|bytes| (1..=2).contains(bytes))? as u32;
        (self.is_hot && is_whole && count.high >= size.into() && self.round.is_repeatable()).then_some(size)
    }

    fn with_search(&self, builder: &mut Builder, mut plan: Plan<'a>) -> Option<Outcome> {
        let unit = builder.unit;
        let work = match Work::choose(self.round, &mut plan.room, plan.search.number()) {
            Work::Recurrence(_) => Work::Rounds,
            work => work,
        };
        let (rounds, (is_vector, _)) = (self.rounds(&plan), self.vectorises(&plan));
        // Short copies in place make each search wait for the stores before it.
        let is_light = matches!(work, Work::Nothing)
            || matches!(work, Work::Copy { may_overlap, .. } if !(may_overlap && plan.resumes));
        (is_light || (is_vector && matches!(work, Work::Rounds))).then_some(())?;
        let is_long = self.round.facts.proven.of(&plan.room.rounds()?)?.high > LONGEST_UNSEARCHED.into();
        (is_long && (!plan.resumes || plan.search.finds_seldom(unit))).then_some(())?;
        let mut lanes = plan.search.in_lanes(unit).filter(|_| is_light);
        // A long search gains from the widest vectors. One over bytes that goes on after its finds is likely to be short.
        let is_long = |(_, lane): &(Search, IntTy)| !self.is_hot && (!plan.resumes || lane.bits > 8);
        let blocks =
            plan.search.in_blocks(unit, self.is_hot, plan.resumes).filter(|_| lanes.as_ref().is_none_or(is_long));
        lanes.take_if(|_| blocks.is_some() && plan.resumes);
        (lanes.is_some() || blocks.is_some()).then_some(())?;
        // A large loop seldom stays for a whole block in one state, on one path of many.
        (lanes.is_some() || !plan.resumes || plan.room.tests.is_empty() || !self.is_side_path()).then_some(())?;
        let (mut once, mut each) = (Block::new(), Block::new());
        if let Some((search, size)) = &blocks {
            // The loop itself does the rounds of a block that fails, before the next attempt.
            let pause = builder.routine.temporary("pause", builder.size(0).ty.clone());
            let (paused, block_size) = (builder.routine.var(pause), builder.size(*size));
            let comment = "The blocks of rounds in which the data passes every test.";
            let run = self.run(builder, &mut plan.clone(), comment, *size, &|builder, count| {
                by_blocks(builder, count, *size, &|builder, label| {
                    let fails = search.any_fails(builder, *size);
                    builder.when(fails, |builder| {
                        builder.assign(&paused, block_size.clone());
                        builder.push(StmtKind::Break(label));
                    });
                    self.work(builder, &work, &rounds, &block_size);
                });
            })?;
            once = builder.block(|builder| _ = builder.declare(pause, Some(paused.number(0))));
            if plan.resumes {
                let wait =
                    builder.block(|builder| builder.assign(&paused, paused.apply(BinaryOp::Sub, &paused.number(1))));
                each = builder.block(|builder| {
                    builder.push(StmtKind::If(paused.compare(CompareOp::Ne, &paused.number(0)), wait, run))
                });
            } else {
                once.extend(run);
            }
        }
        if let Some((search, lane)) = &lanes {
            let plan_resumes = plan.resumes;
            let comment = "The rounds before the first whose data fails a test.";
            each.extend(self.run(builder, &mut plan, comment, 8 * VECTOR_BYTES / lane.bits, &|builder, limit| {
                // Tokens of a text come in patterns. The lengths of matches between two places do not.
                let is_patterned = lane.bits == 8 && search.reads_one_place();
                // Many runs are empty, and in a loop that resumes, many have one round.
                let firsts =
                    (0..if plan_resumes { 2 } else { 1 }).map(|round: u32| search.passes(unit, &builder.size(round)));
                let begins = all(&firsts.collect::<Vec<_>>());
                builder.when(begins, |builder| {
                    let count = builder.routine.temporary("count", limit.ty.clone());
                    let passed = builder.routine.var(count);
                    builder.push(StmtKind::Find(Find {
                        count,
                        limit: limit.clone(),
                        passes: search.passes(unit, &passed),
                        is_patterned,
                    }));
                    self.work(builder, &work, &rounds, &passed);
                });
            })?);
        }
        let mut code = self.assembled(builder, once, each, Pace::Remainder);
        if let Some((_, size)) = blocks.as_ref().filter(|_| self.is_hot && plan.resumes) {
            code = self.only_if_long(builder, &mut plan, 2 * size, code)?;
        }
        Some(Outcome { code: Some(code), pace: Pace::Free, gain: Gain::Vectors, has_vectors: blocks.is_some() })
    }

    /// `code`, which replaces the loop, where that has so many rounds; and otherwise the loop as it is.
    fn only_if_long(&self, builder: &mut Builder, plan: &mut Plan, rounds: u32, mut code: Block) -> Option<Block> {
        let long = code.split_off(self.setup.len());
        let comment = "A short loop would try for a block in each round, and in vain.";
        code.extend(self.run(builder, plan, comment, rounds, &|builder, _| {
            builder.out.extend(long.iter().cloned());
            builder.push(StmtKind::Break(self.after));
        })?);
        let plain = Stmt { kind: StmtKind::Loop(Box::new(self.repeat.clone())), pos: builder.pos };
        code.extend(duplicate(builder.routine, &[plain]));
        Some(code)
    }

    /// Does `count` rounds, or at least those that fill its blocks.
    fn work(&self, builder: &mut Builder, work: &Work, rounds: &Rounds, count: &Expr) {
        match work {
            Work::Nothing => {}
            Work::Copy { to, from, may_overlap } => build_copy(builder, to, from, *may_overlap, count),
            Work::Crc(crc) => crc.build(builder, count),
            Work::Rounds => return rounds.build(builder, count),
            Work::Recurrence(recurrence) => {
                by_blocks(builder, count, ROUNDS, &|builder, _| {
                    recurrence.build(builder);
                    self.round.advance(builder, &builder.size(ROUNDS));
                });
                if rounds.pace.is_vector() {
                    rounds.build(builder, &count.apply(BinaryOp::Rem, &count.number(ROUNDS)));
                }
                return;
            }
            Work::Filter(kept) => {
                return by_blocks(builder, count, filter::ROUNDS, &|builder, _| {
                    kept.build(builder);
                    self.round.advance(builder, &builder.size(filter::ROUNDS));
                });
            }
            Work::Overlapping(size) => return rounds.build_overlapping(builder, count, *size),
        }
        self.round.advance(builder, count);
    }

    /// Code that works out how many rounds are safe, and if that is at least `shortest`, does `inside` with that number.
    fn run(
        &self,
        builder: &mut Builder,
        plan: &mut Plan,
        comment: &'static str,
        shortest: u32,
        inside: &dyn Fn(&mut Builder, &Expr),
    ) -> Option<Block> {
        let count = plan.room.rounds()?;
        // A loop that is known to be short has no use for a run.
        (self.round.facts.proven.of(&count)?.high >= shortest.max(SHORT_LOOP).into()).then_some(())?;
        let var = builder.routine.temporary("rounds", count.ty.clone());
        let rounds = builder.routine.var(var);
        let guards = plan.room.guards(&rounds)?;
        let mut is_safe = rounds.compare(CompareOp::Ge, &rounds.number(shortest)).and(&all(&guards));
        // gcc would take what follows many tests for cold, and not vectorise it.
        if guards.len() > 1 {
            is_safe = is_safe.with(ExprKind::Helper(Helper::Usually, vec![is_safe.clone()]));
        }
        Some(builder.block(|builder| {
            builder.push(StmtKind::Comment(comment));
            builder.when(all(&plan.room.tests), |builder| {
                builder.declare(var, Some(count));
                builder.when(is_safe, |builder| inside(builder, &rounds));
            });
        }))
    }

    /// The loop, with code before it and code before each of its rounds.
    fn assembled(&self, builder: &Builder, once: Block, each: Block, pace: Pace) -> Block {
        let mut repeat = self.repeat.clone();
        if let LoopHead::While(before, _) = &mut repeat.head {
            before.splice(..0, each);
        }
        repeat.pace = pace;
        [self.setup.to_vec(), once, vec![Stmt { kind: StmtKind::Loop(Box::new(repeat)), pos: builder.pos }]].concat()
    }
}

/// A guess at the time that a round takes, in expression nodes.
fn cost(body: &Block) -> usize {
    size(body) + if contains(body, &|kind| matches!(kind, StmtKind::Memory(_))) { 4 * COST_PER_TEST } else { 0 }
}

/// A loop over the whole blocks in so many rounds.
fn by_blocks(builder: &mut Builder, rounds: &Expr, size: u32, body: &dyn Fn(&mut Builder, Label)) {
    let block = builder.routine.temporary("block", rounds.ty.clone());
    builder.range(block, builder.size(0), rounds.apply(BinaryOp::Div, &rounds.number(size)), body);
}
