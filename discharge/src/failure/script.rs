//! Public calls in a row, as a caller would write them.

use crate::symbolic::Obligation;
use std::collections::{BTreeMap, BTreeSet};
use stipula_ir::eval::{self, Held, Sandbox, Stop};
use stipula_ir::*;

#[derive(Clone, Default)]
pub struct Script {
    pub steps: Vec<Step>,
}

#[derive(Clone)]
pub struct Step {
    pub action: Action,
    /// It moves no struct, and makes none.
    pub may_repeat: bool,
    pub times: usize,
}

#[derive(Clone)]
pub enum Action {
    Call(FnId, Vec<Argument>),
    /// A constant or a derived `Default`, as it is written.
    Take(String, Value),
}

#[derive(Clone)]
pub enum Argument {
    Plain(Value),
    /// The struct that this step made. It is moved or borrowed, as the parameter asks.
    Made(usize),
}

/// A step, and how often it has been begun.
pub type Length = (usize, usize);

#[derive(Default)]
pub struct Ending {
    pub failure: Option<(Obligation, Length)>,
    pub spent: u64,
    /// The numbers that its last comparisons were with.
    pub compared: BTreeSet<BigInt>,
}

/// The struct with private fields that a type is, or has in its `Some` or its `Ok`, with that variant.
pub fn struct_in(unit: &Unit, ty: &Ty) -> Option<(AdtId, Option<usize>)> {
    let Ty::Adt(id) = ty else { return None };
    let variant = match unit.adts[id.0].origin {
        Origin::Option => 1,
        Origin::Result => 0,
        _ => return unit.private_struct(ty).map(|_| (*id, None)),
    };
    struct_in(unit, unit.fields(ty, variant)[0]).filter(|(_, inner)| inner.is_none()).map(|(id, _)| (id, Some(variant)))
}

impl Action {
    pub fn ready_made(unit: &Unit, ty: &Ty) -> Vec<Action> {
        let constants = unit.consts.iter().filter(|own| own.public && !own.is_unknown && own.ty == *ty);
        let mut all: Vec<Action> =
            constants.map(|own| Action::Take(unit.path_name(&own.path), own.value.clone())).collect();
        let mut unknown = Vec::new();
        if let (Ty::Adt(id), default, true) = (ty, unit.default_value(ty, &mut unknown), unknown.is_empty()) {
            let text = format!("{}::default()", unit.path_name(&unit.adts[id.0].path));
            all.extend(eval::constant(unit, &default).map(|value| Action::Take(text, value)));
        }
        all
    }
}

impl Script {
    pub fn run(&self, unit: &Unit, fuel: u64) -> Ending {
        self.run_with(unit, fuel, &mut |_, _| {})
    }

    /// `watch` sees the arguments of each call before it is made.
    fn run_with(&self, unit: &Unit, fuel: u64, watch: &mut dyn for<'u> FnMut(&mut Sandbox<'u>, &[Held<'u>])) -> Ending {
        let answers = BTreeMap::new();
        let (mut sandbox, mut made, mut failure) = (Sandbox::new(unit, fuel, &answers), Vec::new(), None);
        'steps: for (at, step) in self.steps.iter().enumerate() {
            let mut value = None;
            for count in 1..=step.times {
                match step.perform(unit, &mut sandbox, &made, watch) {
                    Ok(result) => value = result,
                    Err(stop) => {
                        failure = if let Stop::Trap(owner, check) = stop {
                            Some(((owner, check), (at, count)))
                        } else {
                            None
                        };
                        break 'steps;
                    }
                }
            }
            made.push(value.map(|value| sandbox.lend(value)));
        }
        let operands = sandbox.tests().iter().rev().filter_map(|test| test.operands).take(2);
        let compared = operands.flat_map(|(a, b)| [a.into(), b.into()]).collect();
        Ending { failure, spent: fuel - sandbox.fuel() + 200, compared }
    }

    pub fn cut(&mut self, (step, times): Length) {
        self.steps.truncate(step + 1);
        self.steps[step].times = times;
    }

    fn is_used(&self, step: usize) -> bool {
        self.steps.iter().flat_map(Step::arguments).any(|arg| matches!(arg, Argument::Made(own) if *own == step))
    }

    /// `None` if a later step needs it.
    pub fn without(&self, step: usize) -> Option<Script> {
        let mut fewer = (step + 1 < self.steps.len() && !self.is_used(step)).then(|| self.clone())?;
        let gone = fewer.steps.remove(step);
        // The same call further on makes up for it.
        let same = fewer.steps[step..].iter_mut().find(|later| later.repeats(&gone));
        same.into_iter().for_each(|later| later.times += gone.times);
        for arg in fewer.steps.iter_mut().flat_map(Step::arguments_mut) {
            if let Argument::Made(own) = arg {
                *own -= usize::from(*own > step);
            }
        }
        Some(fewer)
    }

    pub fn plain_arguments(&self, unit: &Unit, step: usize) -> Option<(Vec<Ty>, Vec<Value>)> {
        let Action::Call(id, args) = &self.steps.get(step)?.action else { return None };
        let plain = |(param, arg): (&Var, &Argument)| match arg {
            Argument::Plain(value) => Some((param.ty.clone(), value.clone())),
            Argument::Made(_) => None,
        };
        Some(params(unit, *id).zip(args).filter_map(plain).unzip())
    }

    pub fn with_plain_arguments(&self, step: usize, values: &[Value]) -> Script {
        let mut script = self.clone();
        let plain = script.steps[step].arguments_mut().iter_mut().filter(|arg| matches!(arg, Argument::Plain(_)));
        plain.zip(values).for_each(|(arg, value)| *arg = Argument::Plain(value.clone()));
        script
    }

    /// It ends with the call that fails.
    pub fn counterexample(&self, unit: &Unit, fuel: u64) -> Option<Counterexample> {
        let (Action::Call(function, own), mut args) = (&self.steps.last()?.action, None) else { return None };
        let mut left: usize =
            self.steps.iter().filter(|it| matches!(it.action, Action::Call(..))).map(|it| it.times).sum();
        self.run_with(unit, 2 * fuel, &mut |sandbox, held| {
            left -= 1;
            args =
                (left == 0).then(|| held.iter().map(|it| sandbox.value(it)).collect::<Option<Vec<Value>>>()).flatten();
        });
        let is_plain = own.iter().all(|arg| matches!(arg, Argument::Plain(_)));
        let calls = (0..self.steps.len()).filter(|_| !is_plain).map(|step| self.statement(unit, step)).collect();
        Some(Counterexample { function: *function, args: args?, calls })
    }

    fn statement(&self, unit: &Unit, step: usize) -> String {
        let Step { action, times, .. } = &self.steps[step];
        let text = match action {
            Action::Take(text, _) => text.clone(),
            Action::Call(id, args) => {
                let unwraps = struct_in(unit, unit.functions[id.0].return_type()).is_some_and(|(_, it)| it.is_some());
                self.call_text(unit, *id, args) + if unwraps && self.is_used(step) { ".unwrap()" } else { "" }
            }
        };
        match times {
            _ if self.is_used(step) => format!("let mut {} = {text};", self.name(step)),
            1 => format!("{text};"),
            _ => format!("for _ in 0..{times} {{ {text}; }}"),
        }
    }

    fn call_text(&self, unit: &Unit, id: FnId, args: &[Argument]) -> String {
        let text = |(param, arg): (&Var, &Argument)| {
            let borrow = match &param.ty {
                Ty::Ref(Mutability::Mutable, _) => "&mut ",
                Ty::Ref(_, pointee) if **pointee != Ty::Str => "&",
                _ => "",
            };
            match arg {
                Argument::Plain(value) if matches!(param.ty, Ty::Vec(_)) => {
                    format!("vec!{}", unit.show_value(value, &param.ty))
                }
                Argument::Plain(value) => format!("{borrow}{}", unit.show_value(value, &param.ty)),
                Argument::Made(step) => format!("{borrow}{}", self.name(*step)),
            }
        };
        let (texts, path): (Vec<String>, _) =
            (params(unit, id).zip(args).map(text).collect(), &unit.functions[id.0].path);
        match (params(unit, id).next(), args.first(), path.last()) {
            (Some(first), Some(Argument::Made(step)), Some(method)) if first.name == "self" => {
                format!("{}.{}({})", self.name(*step), method.name, texts[1..].join(", "))
            }
            _ => format!("{}({})", unit.path_name(path).replacen('<', "::<", 1), texts.join(", ")),
        }
    }

    fn name(&self, step: usize) -> String {
        let nth = (0..step).filter(|earlier| self.is_used(*earlier)).count();
        ["a", "b", "c", "d"].get(nth).map_or_else(|| format!("v{nth}"), |name| (*name).to_owned())
    }
}

impl Step {
    fn repeats(&self, other: &Step) -> bool {
        let is_same = matches!((&self.action, &other.action), (Action::Call(a, _), Action::Call(b, _)) if a == b);
        is_same && self.may_repeat
    }

    fn arguments(&self) -> &[Argument] {
        if let Action::Call(_, args) = &self.action { args } else { &[] }
    }

    fn arguments_mut(&mut self) -> &mut [Argument] {
        if let Action::Call(_, args) = &mut self.action { args } else { &mut [] }
    }

    /// Gives the struct that it makes, if any. `made` has a reference to that of each earlier step.
    fn perform<'u>(
        &'u self,
        unit: &Unit,
        sandbox: &mut Sandbox<'u>,
        made: &[Option<Held<'u>>],
        watch: &mut dyn FnMut(&mut Sandbox<'u>, &[Held<'u>]),
    ) -> Result<Option<Held<'u>>, Stop> {
        let (id, args) = match &self.action {
            Action::Take(_, value) => return Ok(Some(sandbox.hold(value))),
            Action::Call(id, args) => (*id, args),
        };
        let held = params(unit, id).zip(args).map(|(param, arg)| match arg {
            Argument::Plain(value) => Some(sandbox.hold(value)),
            Argument::Made(step) if param.ty.pointee().is_some() => made[*step].clone(),
            Argument::Made(step) => sandbox.load(made[*step].as_ref()?),
        });
        let held: Vec<Held> = held.collect::<Option<_>>().ok_or(Stop::Unsupported)?;
        watch(sandbox, &held);
        let result = sandbox.call(id, held)?;
        Ok(struct_in(unit, unit.functions[id.0].return_type())
            .and_then(|(_, variant)| variant.map_or(Some(result.clone()), |variant| result.field(variant, 0))))
    }
}

fn params(unit: &Unit, id: FnId) -> impl Iterator<Item = &Var> {
    let function = &unit.functions[id.0];
    function.params.iter().map(|param| &function.vars[param.0])
}
