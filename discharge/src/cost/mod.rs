//! Bounds the steps of a function by its arguments: the rounds of its loops, its recursive calls, and the elements that
//! it fills, copies or compares at once. Bounds are guessed freely, and count only once tier 1 has proven them.

mod formula;
mod recursion;
mod rounds;
mod sizes;

pub use formula::Formula;

use crate::collections::{Map, Sorting};
use crate::infer::Inference;
use crate::logic::Term;
use crate::session::Session;
use crate::solver::Solvers;
use crate::symbolic::{Context, Debts, Effort, Path, Plan, Sight, Val, Work};
use crate::unit::{Prover, surviving};
use formula::Route;
use stipula_ir::{Body, FnId, Pos, Proof, Supplier, Unit, on_large_stack};

/// A formula with more products is given up.
const MOST_PRODUCTS: usize = 100;

pub struct Cost {
    /// With one for the call itself.
    pub steps: Formula,
    /// For each `#[complexity]`, the part of the steps that is not proven to lie within it, if there is one.
    pub excess: Vec<Option<Formula>>,
    /// The steps without that one.
    inner: Formula,
}

/// What has no bound.
#[derive(Clone)]
pub struct Unbounded {
    pub pos: Pos,
    pub why: String,
}

pub type Costs = std::collections::BTreeMap<FnId, Result<Cost, Unbounded>>;

/// The costs of these functions, and of all with code that they reach.
pub fn costs(unit: &Unit, proof: &Proof, solvers: &Solvers, wanted: &[FnId]) -> Costs {
    let mut costs = Costs::new();
    if wanted.is_empty() {
        return costs;
    }
    let (graph, known): (_, Vec<_>) = (unit.reference_graph(), proof.functions.iter().cloned().map(Some).collect());
    let (prover, pointed_to) = (Prover::new(unit, solvers, &known, None), unit.pointer_targets());
    let reached = graph.reached_from(wanted.iter().chain(&pointed_to).copied());
    let has_code = |id: &FnId| reached[id.0].is_some() && matches!(unit.functions[id.0].body, Body::Code(_));
    // A caller may know the target of a pointer that it did not make, so such targets come first.
    let is_first = graph.reached_from(pointed_to);
    let mut order: Vec<FnId> = graph.components().concat().into_iter().filter(has_code).collect();
    order.order_by(|id| is_first[id.0].is_none());
    let plan = Plan { trusts_unchecked: solvers.options.enabled, sight: Sight::Near };
    on_large_stack(|| {
        for id in order {
            let run = |context: Context| {
                Session::new(Context { debts: &|_| Debts::new(), counts_work: true, ..context }, plan, id, solvers)
            };
            let cost = surviving(|| Counter::new(unit, id, prover.with_context(run), &costs).cost());
            let failure = Unbounded { pos: unit.functions[id.0].pos, why: "the prover failed on this".into() };
            costs.insert(id, cost.unwrap_or(Err(failure)));
        }
    });
    costs
}

/// Counts the steps of one function.
struct Counter<'a> {
    unit: &'a Unit,
    function: FnId,
    session: Session<'a>,
    inference: Inference,
    callees: &'a Costs,
    /// The integers that the arguments hold outside their sequences, and the lengths of those.
    inputs: Map<Term, Route>,
}

impl<'a> Counter<'a> {
    fn new(unit: &'a Unit, function: FnId, session: Session<'a>, callees: &'a Costs) -> Counter<'a> {
        let inputs = sizes::inputs(&session);
        Counter { unit, function, session, inference: Inference::default(), callees, inputs }
    }

    fn cost(mut self) -> Result<Cost, Unbounded> {
        let work = std::mem::take(&mut self.session.run.work);
        let (mut total, mut loops, mut recursive) =
            (Formula::default(), Map::<usize, rounds::Counted>::new(), Vec::new());
        for Work { pos, path, within, effort } in work.iter().rev() {
            let unbounded = |why: &str| Unbounded { pos: *pos, why: why.to_owned() };
            let outer = within.map(|index| &loops[&index]);
            let times = outer.map_or_else(|| Formula::constant(1), |outer| outer.rounds.clone());
            total = total.plus(match effort {
                Effort::Loop { index, count, measure } => {
                    let counted = self.count_loop(*index, *count, *measure, outer, times);
                    let counted = counted.ok_or_else(|| unbounded("no bound was found for the rounds of this loop"))?;
                    loops.get_or_insert(*index, counted).rounds.clone()
                }
                Effort::Elements(counts) => {
                    let least = counts.iter().filter_map(|count| self.upper(*count, *path)).min_by_key(Formula::growth);
                    times.times(&least.ok_or_else(|| unbounded("no bound was found for the number of elements here"))?)
                }
                Effort::Call(callee, args) if *callee == self.function && within.is_none() => {
                    recursive.push(recursion::Site { pos: *pos, path: *path, args });
                    Formula::default()
                }
                Effort::Call(callee, args) => times.times(&self.call(*callee, args, *path, *pos)?),
                Effort::Unknown(why) => return Err(unbounded(why)),
            });
            if total.0.len() > MOST_PRODUCTS {
                return Err(unbounded(&format!("the bound has more terms than the limit of {MOST_PRODUCTS}")));
            }
        }
        if let Some(first) = recursive.first() {
            let unbounded = Unbounded { pos: first.pos, why: "no bound was found for this recursion".into() };
            total = self.with_recursion(&total, &recursive).ok_or(unbounded)?;
        }
        let claims = std::mem::take(&mut self.session.run.complexity);
        let excess = claims.iter().map(|claim| self.excess(&total, claim)).collect();
        Ok(Cost { steps: total.clone().plus(Formula::constant(1)), excess, inner: total })
    }

    fn call(&mut self, callee: FnId, args: &[Val], path: Path, pos: Pos) -> Result<Formula, Unbounded> {
        let unbounded = |why: &str| Unbounded { pos, why: format!("`{}` {why}", self.unit.function_name(callee)) };
        match (&self.unit.functions[callee.0].body, self.callees.get(&callee)) {
            (Body::Foreign(_) | Body::Opaque(Supplier::Caller), _) => Ok(Formula::default()),
            (_, Some(Ok(cost))) => {
                let unbounded =
                    unbounded(&format!("takes up to {} steps, which have no bound at this call", cost.steps));
                self.substituted(&cost.inner, args, path).ok_or(unbounded)
            }
            (_, Some(Err(inner))) => Err(inner.clone()),
            (Body::Code(_), None) => Err(unbounded("recurses in a loop, or by way of another function")),
            _ => Err(unbounded("has no code in this unit")),
        }
    }
}
