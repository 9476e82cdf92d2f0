//! Small computations with a claim that would specify them, for the prover to infer from. Each has a few random
//! choices, so that about half of the claims are just false.

use super::Generator;
use super::clauses::quantified;
use super::conditions::COMPARISONS;
use super::terms::{Elements, binary, element, exact, length};
use crate::program::Code;
use crate::types::{Ty, U32, WORDS};

impl Generator {
    /// One with a loop.
    pub(super) fn loop_task(&mut self) -> Option<()> {
        let input = self.elements()?;
        let tasks = [Self::extreme, Self::search, Self::fold, Self::filter, Self::sort, Self::window, Self::polynomial];
        let task = self.random.pick(&tasks);
        self.braced(format!("if !{0}.is_empty() && {0}.len() < 40 {{", input.now.source), |this| task(this, &input))
    }

    pub(super) fn plain_task(&mut self) -> Option<()> {
        let (task, input) = (self.random.pick(&[Self::scaled_float, Self::masked]), self.plain_int(U32));
        self.braced("{", |this| task(this, &input))
    }

    fn state_of_each(&mut self, all: bool, sequence: &Code, operator: &str, bound: &Code) {
        let k = self.name("k");
        let body = binary(&element(sequence, &exact(&k)), operator, bound);
        self.state(&quantified(all, &k, &exact("0"), &length(sequence), &body));
    }

    /// Mostly the first, which is right.
    fn mostly(&mut self, choices: &'static str) -> &'static str {
        if self.random.chance(75) { choices.split(' ').next().unwrap_or(choices) } else { self.random.word(choices) }
    }

    fn extreme(&mut self, Elements { now, .. }: &Elements) {
        let (a, start, test) = (&now.source, self.mostly("1 0 2"), self.mostly("> >= < !="));
        self.line(format!(
            "let mut best = {a}[0]; for at in {start}..{a}.len() {{ if {a}[at] {test} best {{ best = {a}[at]; }} }}"
        ));
        let (bound, witness) = (self.mostly("<= <"), self.mostly("== > <"));
        self.state_of_each(true, now, bound, &exact("best"));
        self.state_of_each(false, now, witness, &exact("best"));
    }

    fn search(&mut self, Elements { now, .. }: &Elements) {
        let (a, test, step, k) = (&now.source, self.random.word(COMPARISONS), self.mostly("1 2"), self.name("k"));
        self.line(format!("let mut at: usize = 0; while at < {a}.len() && {a}[at] {test} 1 {{ at += {step}; }}"));
        let (end, body) = (
            binary(&exact("at"), "+", &exact(self.mostly("0 1"))),
            binary(&element(now, &exact(&k)), test, &exact("1")),
        );
        self.state(&quantified(true, &k, &exact("0"), &end, &body));
    }

    /// The total so far is no greater than the whole only if no element is negative.
    fn fold(&mut self, Elements { now, element, .. }: &Elements) {
        let (a, total, start) = (&now.source, self.total_of(element), self.mostly("0 1"));
        let whole = Code::same(format!("{total}(&{a}[..], {a}.len())"));
        self.line("let mut sum: i128 = 0;");
        self.braced(format!("for at in {start}..{a}.len() {{"), |this| {
            this.line(format!("sum += {a}[at] as i128;"));
            if this.random.chance(50) {
                this.state(&binary(&exact("sum"), "<=", &whole));
            }
        });
        self.state(&binary(&exact("sum"), "==", &whole));
    }

    fn filter(&mut self, Elements { now, element: ty, .. }: &Elements) {
        let (a, test, kept) = (&now.source, self.random.word(COMPARISONS), Code::same("kept"));
        let (start, claimed) =
            (self.mostly("0 1"), if self.random.chance(75) { test } else { self.random.word(COMPARISONS) });
        self.line(format!("let mut kept: Vec<{ty}> = Vec::new(); for at in {start}..{a}.len() {{ if {a}[at] {test} 2 {{ kept.push({a}[at]); }} }}"));
        self.state_of_each(true, &kept, claimed, &exact("2"));
        let (j, k) = (self.name("k"), self.name("k"));
        let is_same = binary(&element(&kept, &exact(&j)), "==", &element(now, &exact(&k)));
        let (is_wanted, is_kept) = (
            binary(&element(now, &exact(&k)), test, &exact("2")),
            quantified(false, &j, &exact("0"), &length(&kept), &is_same),
        );
        let body = Code::fill("(!$0 || $1)", "(!$0 || $1)", &[&is_wanted, &is_kept]);
        self.state(&quantified(true, &k, &exact("0"), &length(now), &body));
    }

    fn sort(&mut self, Elements { now, .. }: &Elements) {
        let (start, stop, sorted) = (self.mostly("1 2"), self.mostly("0 1"), Code::same("sorted"));
        self.line(format!("let mut sorted = {}.to_vec();", now.source));
        self.line(format!(
            "for end in {start}..sorted.len() {{ let mut at = end; \
             while at > {stop} && sorted[at - 1] > sorted[at] {{ sorted.swap(at - 1, at); at -= 1; }} }}"
        ));
        let (j, k) = (self.name("k"), self.name("k"));
        let is_in_order = binary(&element(&sorted, &exact(&j)), self.mostly("<= <"), &element(&sorted, &exact(&k)));
        let earlier = quantified(true, &j, &exact("0"), &exact(&k), &is_in_order);
        self.state(&quantified(true, &k, &exact("0"), &length(&sorted), &earlier));
    }

    /// Its claims are that the subtraction and the addition do not overflow.
    fn window(&mut self, Elements { now, .. }: &Elements) {
        let (a, first, size, bits) = (&now.source, self.mostly("0 1"), self.mostly("4 5"), self.mostly("63 127"));
        self.line(format!("let mut ring = [0u8; {size}]; ring[0] = {first}; let mut sum: u8 = 0;"));
        self.braced(format!("for at in 0..{a}.len() {{"), |this| {
            this.line(format!("sum -= ring[at % {size}];"));
            this.line(format!("ring[at % {size}] = {a}[at] as u8 & {bits}; sum += ring[at % {size}];"));
        });
    }

    fn polynomial(&mut self, Elements { now, .. }: &Elements) {
        let (a, odd, base) = (&now.source, self.mostly("1 0 2"), self.mostly("2 3 -2"));
        self.line("let (mut square, mut power): (u64, i128) = (0, 1);");
        self.line(format!("for at in 0..{a}.len() {{ square += 2 * at as u64 + {odd}; power *= {base}; }}"));
        self.state(&binary(&exact("square"), "==", &binary(&length(now), "*", &length(now))));
        let expected =
            Code::new(format!("({base} as int).pow({a}.len() as u32)"), format!("({base}i128).pow({a}.len() as u32)"));
        let least = exact(self.mostly("1 2 3"));
        self.state(&binary(&binary(&exact("power"), "==", &expected), "&&", &binary(&expected, ">=", &least)));
    }

    /// A probe then denies the greatest or the least result that was seen.
    fn scaled_float(&mut self, input: &str) {
        let name = self.random.word("f32 f64");
        let start = if self.random.chance(50) {
            self.value(&Ty::Float(name), 1)
        } else {
            format!("(({input}) as i32 as {name})")
        };
        let steps = ".clamp(-1.0,1.0) .clamp(0.0,3.5) .min(2.5) .max(-0.5) .abs() .floor() .ceil() .round() .trunc() .sqrt() .recip() .fract()";
        let mut value = format!("{start}{}", self.random.word(steps));
        for _ in 0..self.random.between(1, 3) {
            let (operator, operand) =
                (self.random.word("+ - * * / %"), self.random.word("0.1 0.5 3.0 255.0 -7.0 0.0 1e30"));
            value = format!(
                "({value} {operator} {operand}){}",
                if self.random.chance(50) { self.random.word(steps) } else { "" }
            );
        }
        let int = self.random.weighted(&WORDS);
        self.local(Ty::Int(int), &format!("{value} as {int}"));
        self.probe();
    }

    fn masked(&mut self, input: &str) {
        let (less, base) = (self.mostly("1 0"), self.mostly("1u32 3u32"));
        self.line(format!("let (word, size) = ({input}, {base} << ({input} % 7));"));
        self.line(format!("let (low, high) = (word & (size - {less}), word & !(size - {less}));"));
        let remainder = |name: &str| binary(&exact(name), "%", &exact("size"));
        self.state(&binary(&exact("low"), "==", &remainder("word")));
        let (is_aligned, operator) = (binary(&remainder("high"), "==", &exact("0")), self.mostly("<= <"));
        self.state(&binary(&is_aligned, "&&", &binary(&exact("high"), operator, &exact("word"))));
    }
}
