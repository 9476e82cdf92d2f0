//! Functions with their contracts, and calls of them. A helper is written when a call wants one.
//!
//! In the oracle, a function with a contract is a wrapper that checks it, around the body under another name.

use super::Generator;
use super::clauses::Fact;
use super::scope::{Access, Frame};
use super::terms::exact;
use crate::inputs::Inputs;
use crate::program::{Code, Line, PROBE_MARK, Probe};
use crate::types::{Binding, Mode, Ty, U8, list};

const MOST_HELPERS: usize = 3;

/// A function. Its parameters follow `probe: u8`, but for `self`, which leads.
#[derive(Clone)]
pub struct Helper {
    name: String,
    params: Vec<Binding>,
    result: Option<Ty>,
}

impl Helper {
    fn receiver(&self) -> Option<&Binding> {
        self.params.first().filter(|param| param.name == "self")
    }

    fn is_entry(&self) -> bool {
        self.name == "run"
    }

    fn others(&self) -> &[Binding] {
        &self.params[usize::from(self.receiver().is_some())..]
    }

    fn arrow(&self) -> String {
        self.result.as_ref().map(|ty| format!(" -> {ty}")).unwrap_or_default()
    }

    fn signature(&self, suffix: &str) -> String {
        let receiver = self.receiver().map(|this| format!("{}self, ", this.mode.prefix())).unwrap_or_default();
        let seen = if self.is_entry() { ", seen: &mut u64" } else { "" };
        let param = |param: &Binding| {
            format!(", {}{}: {}", if param.mode == Mode::Value { "mut " } else { "" }, param.name, param.type_text())
        };
        let others: String = self.others().iter().map(param).collect();
        let visibility = if self.is_entry() || self.receiver().is_some() { "pub " } else { "" };
        format!("{visibility}fn {}{suffix}({receiver}probe: u8{seen}{others}){}", self.name, self.arrow())
    }

    /// The wrapper's call of the body.
    fn forward(&self) -> String {
        let pass = |param: &Binding| match param.mode {
            Mode::Value if !param.ty.is_copy() => format!(", {}.clone()", param.name),
            _ => format!(", {}", param.name),
        };
        let receiver = if self.receiver().is_some() { "self." } else { "" };
        let seen = if self.is_entry() { ", seen" } else { "" };
        format!("{receiver}{}_body(probe{seen}{})", self.name, self.others().iter().map(pass).collect::<String>())
    }

    /// Copies of the parameters that `code` names under `old`.
    fn snapshots(&self, code: &str) -> String {
        let named = self.params.iter().filter(|param| code.contains(&format!("old_{}", param.name)));
        named.map(|param| format!("let old_{} = {}.to_owned(); ", param.name, param.place())).collect()
    }

    /// The struct invariant that a public method assumes and owes.
    fn invariant(&self) -> Option<&str> {
        let Ty::Struct(declared) = &self.receiver()?.ty else { return None };
        declared.invariant.as_deref()
    }

    /// The line that opens the function, whose body reads as `body` to the oracle.
    fn opening(&self, contract: &Contract, body: &str) -> Code {
        // Stipula blames a call, or the struct, for these. The oracle does not know those lines.
        let elsewhere = |checks: &str| format!("crate::elsewhere(true); {checks}crate::elsewhere(false); ");
        let kept = self.invariant().map(|clause| elsewhere(&format!("assert!({clause}); "))).unwrap_or_default();
        let requires = &contract.requires.oracle;
        let requires = if self.is_entry() { requires.clone() } else { elsewhere(requires) };
        let (ensures, saved) = (&contract.ensures.oracle, self.snapshots(&contract.ensures.oracle));
        let oracle = format!(
            "{} {{ crate::tick(); {kept}{requires}{saved}let result = {}; {kept}{ensures}result }} {} {{ {}",
            self.signature(""),
            self.forward(),
            self.signature("_body"),
            self.snapshots(body),
        );
        Code::new(format!("{}{}{} {{", contract.requires.source, contract.ensures.source, self.signature("")), oracle)
    }
}

#[derive(Default)]
struct Contract {
    requires: Code,
    ensures: Code,
    probe: Option<Probe>,
}

impl Contract {
    fn ensure(&mut self, clause: &Code) {
        self.ensures.append(&Code::fill("#[ensures($0)] ", "assert!($0); ", &[clause]));
    }
}

impl Generator {
    pub(super) fn entry(&mut self, inputs: &Inputs) {
        let entry = Helper { name: "run".into(), params: inputs.params.clone(), result: Some(Ty::Int(inputs.result)) };
        self.function(&entry, 0, |this| {
            while this.room > 0 {
                this.statement();
            }
            this.probe();
            this.observe(this.frame.params - 3);
        });
    }

    fn function(&mut self, function: &Helper, nesting: usize, body: impl FnOnce(&mut Self)) {
        let frame =
            Frame { params: function.params.len(), result: function.result.clone(), nesting, ..Frame::default() };
        let caller = std::mem::replace(&mut self.frame, frame);
        for param in &function.params {
            self.declare(&param.name, param.ty.clone(), param.mode);
        }
        let mut contract = Contract { requires: self.requires(nesting == 0), ..Contract::default() };
        self.frame.depth = 1;
        self.scoped(|this| {
            body(this);
            this.tail(&mut contract);
        });
        self.ensures(&mut contract);
        let lines = std::mem::replace(&mut self.frame, caller).lines;
        let body: String = lines.iter().map(|line| line.code.oracle.as_str()).collect();
        let (mut code, mut bare) = (function.opening(&contract, &body), function.opening(&Contract::default(), &body));
        let mut closing = "}";
        if let Some(receiver) = function.receiver() {
            let inside = format!("impl {} {{ $0", receiver.ty);
            [code, bare] = [code, bare].map(|opening| Code::fill(&inside, &inside, &[&opening]));
            closing = "}}";
        }
        self.items.push(Line { bare: (bare != code).then_some(bare), code, depth: 0, probe: contract.probe });
        self.items.extend(lines);
        self.item(Code::same(closing));
    }

    fn requires(&mut self, is_entry: bool) -> Code {
        let count = self.random.pick(if is_entry { &[0, 0, 1, 1, 2, 3] } else { &[0, 0, 0, 0, 1, 1] });
        let mut requires = Code::default();
        for _ in 0..count {
            let clause = if self.random.chance(80) { self.loose_bound() } else { None };
            let clause = clause.unwrap_or_else(|| self.clause());
            requires.append(&Code::fill("#[requires($0)] ", "assert!($0); ", &[&clause]));
        }
        requires
    }

    /// The returned value. At times it is made to meet a bound, which an `ensures` then states.
    fn tail(&mut self, contract: &mut Contract) {
        let Some(ty) = self.frame.result.clone() else { return };
        let mut value = self.value(&ty, 2);
        if ty.is_word() && !self.random.chance(70) {
            let bound = self.random.between(1, 9).to_string();
            contract.ensure(&Fact::new(exact("result"), self.random.word("<= <= <= <"), exact(&bound)).code());
            value = format!("{value}.min({bound})");
        }
        self.emit(Code::same(value)).bare = ty.int().map(|_| Code::same("0"));
    }

    fn ensures(&mut self, contract: &mut Contract) {
        if let Some(ty) = self.frame.result.clone() {
            self.declare_fixed("result", ty);
        }
        if self.random.chance(30) {
            contract.ensure(&self.clause());
        }
        // A helper with no `ensures` is seen through, which needs testing as much.
        if self.random.chance(if self.frame.nesting == 0 { 50 } else { 10 })
            && let Some((probe, watch)) = self.new_probe(|id| [format!("#[ensures(probe != {id} || "), ")] ".into()])
        {
            contract.ensures.append(&Code::new(PROBE_MARK, watch));
            contract.probe = Some(probe);
        }
    }

    fn has_room_for_helper(&self) -> bool {
        self.helpers.len() + self.frame.nesting < MOST_HELPERS
    }

    /// Parameters for which the scope has arguments.
    fn parameters(&mut self) -> Vec<Binding> {
        let count = self.random.between(1, 3);
        let param = |index: usize| {
            let name = format!("q{index}");
            let (mode, access) = self.borrow_mode();
            match self.path(access, |_| true).filter(|_| self.random.chance(50)).map(|path| path.ty) {
                Some(Ty::Array(element, _) | Ty::Vec(element)) if self.random.chance(50) => {
                    Binding::new(name, Ty::Slice(element), mode)
                }
                Some(ty @ Ty::Vec(_)) if mode == Mode::Shared => Binding::new(name, ty, Mode::Value),
                Some(ty) => Binding::new(name, ty, mode),
                None => Binding::new(name, self.any_type(1), Mode::Value),
            }
        };
        (0..count).map(param).collect()
    }

    fn write_helper(&mut self, params: Vec<Binding>, result: Option<Ty>) -> Helper {
        let helper = Helper { name: self.name("h"), params, result };
        self.function(&helper, self.frame.nesting + 1, |this| {
            this.statements(2);
            if this.random.chance(15) {
                this.recursion(&helper);
            }
        });
        self.helpers.push_mut(helper).clone()
    }

    /// A call of the function being written, which its first parameter may bring to an end.
    fn recursion(&mut self, helper: &Helper) -> Option<()> {
        let counter = helper.params.first().filter(|param| param.mode == Mode::Value && param.ty.is_word())?;
        let rest: String = self.arguments(&helper.params[1..], 0)?.iter().map(|value| format!(", {value}")).collect();
        let name = &counter.name;
        self.line(format!("if {name} > 0 && {name} < 9 {{ let _ = {}(probe, {name} - 1{rest}); }}", helper.name))
    }

    /// Each argument is written while the earlier ones are borrowed.
    fn arguments(&mut self, params: &[Binding], depth: usize) -> Option<Vec<String>> {
        let Some((param, rest)) = params.split_first() else { return Some(Vec::new()) };
        if param.mode == Mode::Value {
            return Some([vec![self.value(&param.ty, depth)], self.arguments(rest, depth)?].concat());
        }
        let access = if param.mode == Mode::Mutable { Access::Write } else { Access::Read };
        let coerces = |ty: &Ty| matches!(param.ty, Ty::Slice(_)) && ty.element() == param.ty.element();
        let place = self.place(access, |ty| *ty == param.ty || coerces(ty))?;
        let later = self.borrowing(&[place.root], param.mode, |this| this.arguments(rest, depth))?;
        Some([vec![format!("{}{}", param.mode.prefix(), place.text)], later].concat())
    }

    /// A free function with this result, old or new, and arguments for it.
    fn callee(&mut self, result: Option<&Ty>, depth: usize) -> Option<(Helper, String)> {
        let suits = |helper: &&Helper| helper.result.as_ref() == result && helper.receiver().is_none();
        let known = self.random.recent(self.helpers.iter().filter(suits).cloned().collect());
        let params = match &known {
            Some(helper) => helper.params.clone(),
            None => self.has_room_for_helper().then(|| self.parameters())?,
        };
        let arguments = list(self.arguments(&params, depth)?);
        let helper = known.unwrap_or_else(|| self.write_helper(params, result.cloned()));
        Some((helper, arguments))
    }

    pub(super) fn call(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let (helper, arguments) = self.callee(Some(ty), depth)?;
        Some(format!("{}(probe, {arguments})", helper.name))
    }

    pub(super) fn call_statement(&mut self) -> Option<()> {
        let result = match self.random.below(6) {
            0..=1 => None,
            2 => Some(Ty::option(Ty::Int(self.int_type()))),
            3 => Some(Ty::result(Ty::Int(self.int_type()))),
            _ => self.random.recent(self.helpers.clone()).map_or(Some(Ty::Int(U8)), |helper| helper.result),
        };
        let (helper, arguments) = self.callee(result.as_ref(), 1)?;
        self.keep(&format!("{}(probe, {arguments})", helper.name), result)
    }

    fn keep(&mut self, call: &str, result: Option<Ty>) -> Option<()> {
        match result {
            Some(ty) => drop(self.local(ty, call)),
            None => self.line(format!("{call};"))?,
        }
        if self.random.chance(50) {
            self.probe();
        }
        Some(())
    }

    /// A call through a pointer, which may point to either of two functions.
    pub(super) fn pointer_call(&mut self) -> Option<()> {
        let result = Ty::Int(self.int_type());
        let (first, arguments) = self.callee(Some(&result), 1)?;
        let mut target = first.name.clone();
        if self.has_room_for_helper() && self.random.chance(60) {
            let second = self.write_helper(first.params.clone(), first.result.clone());
            target = format!("if {} {{ {target} }} else {{ {} }}", self.condition(1), second.name);
        }
        let (name, params) = (self.name("g"), list(first.params.iter().map(Binding::type_text)));
        self.line(format!("let {name}: fn(u8, {params}){} = {target};", first.arrow()));
        self.keep(&format!("{name}(probe, {arguments})"), first.result)
    }

    /// A call of a public method, which assumes and owes its struct's invariant.
    pub(super) fn method_call(&mut self) -> Option<()> {
        self.has_room_for_helper().then_some(())?;
        let is_struct = |ty: &Ty| matches!(ty, Ty::Struct(declared) if declared.fields[1].int().is_some());
        if self.path(Access::Write, |path| is_struct(&path.ty)).is_none() {
            let part = Ty::Int(self.int_type());
            let ty = self.declare_struct(part);
            let value = self.value(&ty, 1);
            self.local(ty, &value);
        }
        let (receiver, (mode, _)) = (self.place(Access::Write, is_struct)?, self.borrow_mode());
        let argument = Binding::new("q0", self.scalar_type(), Mode::Value);
        let value = self.borrowing(&[receiver.root], Mode::Mutable, |this| this.value(&argument.ty, 1));
        let result = Some(self.scalar_type());
        let method = self.write_helper(vec![Binding::new("self", receiver.ty.clone(), mode), argument], result);
        self.keep(&format!("{}.{}(probe, {value})", receiver.base(), method.name), method.result)
    }
}
