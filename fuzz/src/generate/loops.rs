//! Loops over ranges and conditions, with their clauses. The oracle counts rounds, and gives up on a long run.

use super::Generator;
use super::clauses::{Fact, quantified};
use super::scope::{Access, Target};
use super::terms::{binary, element, exact};
use crate::program::Code;
use crate::types::{Int, Mode, Ty, USIZE, WORDS};

/// What a loop is asked to keep.
#[derive(Default)]
struct Contract {
    attributes: String,
    /// The oracle's statements before the loop, before each test, and at the start of each round.
    setup: String,
    at_test: String,
    at_round: String,
}

impl Contract {
    fn invariant(&mut self, clause: &Code) {
        self.attributes += &format!("#[invariant({})] ", clause.source);
        self.at_test += &format!("assert!({}); ", clause.oracle);
    }

    fn measure(&mut self, name: &str, term: &Code) {
        self.attributes += &format!("#[decreases({})] ", term.source);
        self.setup += &format!("let mut {name} = i128::MAX; ");
        self.at_round += &format!("assert!(0 <= {0} && {0} < {name}); {name} = {0}; ", term.oracle);
    }
}

/// The head of a `for` over integers.
struct Counting {
    var: String,
    int: Int,
    low: String,
    high: String,
    inclusive: bool,
    reverse: bool,
    step: usize,
}

impl Counting {
    fn range(&self, low: &str, high: &str) -> String {
        let range = format!("({low}..{}{high})", if self.inclusive { "=" } else { "" });
        let range = if self.reverse { range + ".rev()" } else { range };
        if self.step > 1 { format!("{range}.step_by({})", self.step) } else { range }
    }

    /// In the oracle, the variable's exact next value is counted beside the iterator.
    fn head(&self, label: &str, contract: &Contract) -> Code {
        let Counting { var, int, low, high, .. } = self;
        let Contract { attributes, setup, at_test, at_round } = contract;
        let (first, step) = match self.reverse {
            true => (format!("high as i128 - {}", u8::from(!self.inclusive)), -(self.step as i128)),
            false => ("low as i128".into(), self.step as i128),
        };
        let oracle = format!(
            "{setup}let (low, high): ({int}, {int}) = ({low}, {high}); let mut next_{var} = {first}; \
             let mut values_{var} = {}; {label}: while let Some({var}) = \
             {{ let {var} = next_{var}; {at_test}next_{var} += {step}; values_{var}.next() }} {{ crate::tick(); {at_round}",
            self.range("low", "high")
        );
        Code::new(format!("{attributes}{label}: for {var} in {} {{", self.range(low, high)), oracle)
    }
}

impl Generator {
    /// Declares counters for a loop to move.
    pub(super) fn counters(&mut self) {
        for _ in 0..self.random.pick(&[0, 1, 1, 2]) {
            let int = if self.random.chance(50) { USIZE } else { self.int_type() };
            let start = if self.random.chance(70) { "0".into() } else { self.operand(int, 0) };
            self.local(Ty::Int(int), &start);
        }
    }

    /// The inside of a loop, which `step` ends.
    pub(super) fn rounds(&mut self, label: &str, value: Option<Ty>, step: impl FnOnce(&mut Self) -> Option<()>) {
        self.frame.targets.push(Target { label: label.into(), is_loop: true, value });
        self.block(|this| {
            this.statements(2);
            if this.random.chance(50) {
                this.count();
            }
            if this.random.chance(40) {
                this.probe();
            }
            step(this);
        });
        self.frame.targets.pop();
    }

    pub(super) fn end_loop(&mut self) -> Option<()> {
        self.line("}");
        if self.random.chance(60) {
            self.probe();
        }
        Some(())
    }

    fn invariants(&mut self) -> Contract {
        let mut contract = Contract::default();
        for _ in 0..self.random.pick(&[0, 0, 0, 0, 1, 1, 2]) {
            contract.invariant(&self.clause());
        }
        contract
    }

    fn loop_head(&mut self, contract: &Contract, head: impl Fn(&Contract) -> Code) {
        self.emit(head(contract)).bare = (!contract.attributes.is_empty()).then(|| head(&Contract::default()));
    }

    /// An end of a range that is seldom far from zero.
    fn limit(&mut self, int: Int) -> String {
        match (self.random.below(6), self.sequence(Access::Read)) {
            (0..=2, Some((sequence, _))) if int == USIZE => format!("{}.len()", sequence.base()),
            (0 | 3, _) => format!("{}{int}", self.random.between(1, 12)),
            (4, _) => format!("{}.min({})", self.plain_int(int), self.random.between(1, 12)),
            _ => self.plain_int(int),
        }
    }

    fn counting(&mut self) -> Counting {
        let int = if self.random.chance(55) { USIZE } else { self.random.weighted(&WORDS) };
        let (low, high) = match self.random.below(12) {
            0 => (format!("({int}::MAX - {})", self.random.below(6)), format!("{int}::MAX")),
            1 => (format!("{int}::MIN"), format!("({int}::MIN + {})", self.random.below(6))),
            2 => (self.int(int, 1), self.int(int, 1)),
            3..=4 => (self.plain_int(int), self.limit(int)),
            _ => (self.random.word("0 0 0 1").into(), self.limit(int)),
        };
        let (inclusive, reverse) = (self.random.chance(25), self.random.chance(25));
        Counting {
            var: self.name("i"),
            int,
            low,
            high,
            inclusive,
            reverse,
            step: self.random.pick(&[1, 1, 1, 1, 2, 3]),
        }
    }

    pub(super) fn range_loop(&mut self) -> Option<()> {
        self.counters();
        let (counting, label) = (self.counting(), self.name("'l"));
        self.scoped(|this| {
            this.declare_fixed(&counting.var, Ty::Int(counting.int));
            let contract = this.invariants();
            this.loop_head(&contract, |contract| counting.head(&label, contract));
            this.rounds(&label, None, |_| None);
        });
        self.end_loop()
    }

    /// Sets each element, and says so in an invariant that the rest of the body may break.
    pub(super) fn filling_loop(&mut self) -> Option<()> {
        let (sequence, ty) = self.sequence(Access::Write).filter(|(_, element)| element.is_word())?;
        let (var, label, k, base) = (self.name("i"), self.name("'l"), self.name("k"), sequence.base());
        let value = self.plain_int(ty.int()?);
        let filled = binary(&element(&Code::same(base), &exact(&k)), self.random.word("== == <= >="), &exact(&value));
        let mut contract = Contract::default();
        contract.invariant(&quantified(true, &k, &exact("0"), &exact(&var), &filled));
        let (low, high) = ("0".into(), format!("{base}.len()"));
        let counting = Counting { var: var.clone(), int: USIZE, low, high, inclusive: false, reverse: false, step: 1 };
        self.loop_head(&contract, |contract| counting.head(&label, contract));
        self.scoped(|this| {
            this.declare_fixed(&var, Ty::Int(USIZE));
            this.rounds(&label, None, |this| this.line(format!("{base}[{var}] = {value};")));
        });
        self.end_loop()
    }

    /// Declares a variable for a `while` to move. Returns the condition, the statement that moves it, and a measure.
    fn progress(&mut self) -> (String, String, Code) {
        let int = if self.random.chance(55) { USIZE } else { self.random.weighted(&WORDS) };
        let (limit, by, shape) = (self.limit(int), self.random.word("1 1 1 2 3"), self.random.below(7));
        let start = if shape < 4 { u8::from(shape == 3).to_string() } else { limit.clone() };
        let var = self.local(Ty::Int(int), &start);
        let (operator, step) = match shape {
            0..=1 => (self.random.word("< < < <= !="), format!("+= {by}")),
            2 => ("<", format!("+= 1 + {} % 3", self.plain_int(int))),
            3 => ("<", self.random.pick(&["*= 2", "<<= 1", "*= 3"]).into()),
            4..=5 => (self.random.word("> > != >="), format!("-= {by}")),
            _ => (self.random.word("> !="), self.random.pick(&["/= 2", ">>= 1", "/= 10"]).into()),
        };
        let (here, end) = (exact(&var), exact(&limit));
        self.frame.facts.push(Fact::new(here.clone(), "<=", end.clone()));
        let (goal, measure) = if shape < 4 { (limit.as_str(), binary(&end, "-", &here)) } else { ("0", here) };
        (format!("{var} {operator} {goal}"), format!("{var} {step};"), measure)
    }

    pub(super) fn while_loop(&mut self) -> Option<()> {
        self.counters();
        let (mut condition, step, measure) = self.progress();
        if self.random.chance(20) {
            condition = format!("{condition} && {}", self.condition(2));
        }
        let (label, mut contract) = (self.name("'l"), self.invariants());
        if self.random.chance(25) {
            contract.measure(&self.name("measure"), &measure);
        }
        self.loop_head(&contract, |Contract { attributes, setup, at_test, at_round }| {
            let oracle = format!("{setup}{label}: while {{ {at_test}{condition} }} {{ crate::tick(); {at_round}");
            Code::new(format!("{attributes}{label}: while {condition} {{"), oracle)
        });
        self.rounds(&label, None, |this| this.line(step));
        self.end_loop()
    }

    /// A `loop` whose value is kept.
    pub(super) fn endless_loop(&mut self) -> Option<()> {
        let (condition, step, _) = self.progress();
        let (name, label, ty) = (self.name("v"), self.name("'l"), self.any_type(1));
        let exit = format!("if !({condition}) {{ break {label} {}; }} {step}", self.value(&ty, 1));
        let start = format!("let mut {name}: {ty} = {label}: loop {{");
        self.emit(Code::new(&start, format!("{start} crate::tick();")));
        self.rounds(&label, Some(ty.clone()), |this| this.line(exit));
        self.declare(&name, ty, Mode::Value);
        self.line("};")
    }
}
