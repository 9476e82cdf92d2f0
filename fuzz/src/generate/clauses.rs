//! Clauses: true ones, nearly true ones, and the oracle's reading of each.

use super::Generator;
use super::conditions::COMPARISONS;
use super::scope::Access;
use super::terms::{Elements, binary, element, exact, length};
use crate::program::{Code, PROBE_MARK, Probe};
use crate::types::{Ty, list};

/// Each probe costs the solver a question that it cannot prove.
const MOST_PROBES: u8 = 4;

/// A comparison that has held.
#[derive(Clone)]
pub struct Fact {
    left: Code,
    operator: &'static str,
    right: Code,
}

impl Fact {
    pub fn new(left: Code, operator: &'static str, right: Code) -> Fact {
        Fact { left, operator, right }
    }

    pub fn negated(self) -> Fact {
        let pairs = [("<", ">="), ("<=", ">"), ("==", "!=")];
        let opposite = |(one, other)| [(one, other), (other, one)].into_iter().find(|pair| pair.0 == self.operator);
        let operator = pairs.into_iter().find_map(opposite).expect("every comparison has an opposite").1;
        Fact { operator, ..self }
    }

    pub fn code(&self) -> Code {
        binary(&self.left, self.operator, &self.right)
    }
}

/// `body` for every `k` in `low..high`, or for some. The oracle looks at all of them, as definedness asks.
pub fn quantified(all: bool, k: &str, low: &Code, high: &Code, body: &Code) -> Code {
    let (name, link, fold) = if all { ("forall", "==>", "&") } else { ("exists", "&&", "|") };
    let oracle = format!(
        "({{ let mut holds = {all}; let mut {k} = $0.max(0); \
         while {k} < $1 {{ crate::tick(); holds {fold}= $2; {k} += 1; }} holds }})"
    );
    Code::fill(&format!("{name}(|{k}: usize| $0 <= {k} && {k} < $1 {link} $2)"), &oracle, &[low, high, body])
}

impl Generator {
    /// A clause that is more often true than not.
    pub(super) fn clause(&mut self) -> Code {
        self.choose(&[
            (12, Self::known_fact),
            (5, Self::loose_bound),
            (3, Self::unchanged),
            (3, |this| Some(binary(&this.proposition(1), "||", &this.proposition(1)))),
            (3, |this| {
                let (premise, conclusion) = (this.proposition(0), this.proposition(1));
                let source = if this.random.chance(70) { "($0 ==> $1)" } else { "implies($0, $1)" };
                Some(Code::fill(source, "(!$0 || $1)", &[&premise, &conclusion]))
            }),
            (1, |this| Some(binary(&this.clause(), "&&", &this.clause()))),
        ])
    }

    /// Something that held earlier, at times made stronger by one.
    fn known_fact(&mut self) -> Option<Code> {
        let mut fact = self.random.recent(self.frame.facts.clone())?;
        let text = fact.code().source;
        let mut hidden = self.frame.vars.iter().filter(|var| var.access == Access::None);
        if hidden.any(|var| text.split(|c: char| !c.is_alphanumeric()).any(|word| word == var.binding.name)) {
            return None;
        }
        if self.random.chance(15) {
            let step = if fact.operator.starts_with('<') { "-" } else { "+" };
            fact.right = binary(&fact.right, step, &exact("1"));
        }
        Some(fact.code())
    }

    /// A bound that small values meet. It becomes a fact.
    pub(super) fn loose_bound(&mut self) -> Option<Code> {
        let (left, limit) = (self.atom(), self.random.word("9 10 15 16 100 127 255 1000 65535"));
        let fact = match self.random.below(10) {
            0..=3 => Fact::new(left, self.random.word("< <="), exact(limit)),
            4 => Fact::new(left, self.random.word("> >="), exact(&format!("-{limit}"))),
            5 => Fact::new(left, "!=", self.constant()),
            6 => Fact::new(length(&self.elements()?.now), self.random.word("> >="), exact(self.random.word("1 2 3"))),
            7 => Fact::new(left, self.random.word("< <="), length(&self.elements()?.now)),
            8 => Fact::new(self.term(), "<=", exact(limit)),
            _ => {
                let (sequence, k) = (self.elements()?.now, self.name("k"));
                let body = binary(&element(&sequence, &exact(&k)), "<=", &exact(limit));
                return Some(quantified(true, &k, &exact("0"), &length(&sequence), &body));
            }
        };
        Some(self.frame.facts.push_mut(fact).code())
    }

    /// That a parameter's elements are as they were: true unless the function has written to them.
    fn unchanged(&mut self) -> Option<Code> {
        let Elements { now, before, .. } = self.elements()?;
        let (before, k) = (before?, self.name("k"));
        Some(match self.random.below(4) {
            0 => Code::fill("($0 == $1)", "($0[..] == $1[..])", &[&now, &before]),
            1 => Code::fill("permutation($0, $1)", "crate::permutation(&$0[..], &$1[..])", &[&now, &before]),
            _ => {
                let same = binary(&element(&now, &exact(&k)), "==", &element(&before, &exact(&k)));
                let low = if self.random.chance(60) { exact("0") } else { self.atom() };
                quantified(true, &k, &low, &length(&now), &same)
            }
        })
    }

    /// Any clause, as likely false as true.
    fn proposition(&mut self, depth: usize) -> Code {
        let operator = self.random.word(COMPARISONS);
        let found = match self.random.below(if depth == 0 { 8 } else { 14 }) {
            0 => Some(binary(&self.wide_term(2), operator, &self.wide_term(1))),
            1 => self.named(|ty| *ty == Ty::Bool),
            2 => self.named(|ty| matches!(ty, Ty::Float(_))).map(|float| binary(&float, operator, &float)),
            8 => Some(Code::fill("(!$0)", "(!$0)", &[&self.proposition(depth - 1)])),
            9 => Some(binary(&self.proposition(depth - 1), self.random.word("&& || =="), &self.proposition(depth - 1))),
            10..=12 => self.about_elements(),
            13 => self.about_payload(),
            _ => None,
        };
        found.unwrap_or_else(|| binary(&self.term(), operator, &self.term()))
    }

    fn about_elements(&mut self) -> Option<Code> {
        let (sequence, k) = (self.elements()?.now, self.name("k"));
        let (all, operator) = (self.random.chance(60), self.random.word(COMPARISONS));
        let here = element(&sequence, &exact(&k));
        let body = match self.random.below(6) {
            0 => {
                let j = self.name("k");
                let earlier = binary(&element(&sequence, &exact(&j)), operator, &here);
                quantified(self.random.chance(60), &j, &exact("0"), &exact(&k), &earlier)
            }
            _ => binary(&here, operator, &self.total_term()),
        };
        let low = if self.random.chance(70) { exact("0") } else { self.atom() };
        let high = if self.random.chance(80) { length(&sequence) } else { self.atom() };
        let mut code = quantified(all, &k, &low, &high, &body);
        if low.source == "0" && high.source.ends_with("len()") && self.random.chance(40) {
            code.source = format!("(0..{}).{}(|{k}| {})", high.source, if all { "all" } else { "any" }, body.source);
        }
        Some(code)
    }

    fn about_payload(&mut self) -> Option<Code> {
        let wrapped =
            self.named(|ty| ty.success().is_some_and(|(name, payload)| name == "Some" && payload.is_word()))?;
        let test = binary(&exact("inner"), self.random.word(COMPARISONS), &self.total_term());
        let template = "(match $0 { Some(inner) => $1, None => true })";
        Some(Code::fill(template, template, &[&wrapped, &test]))
    }

    pub(super) fn claim(&mut self) -> Option<()> {
        let clause = self.clause();
        self.state(&clause);
        Some(())
    }

    pub(super) fn state(&mut self, clause: &Code) {
        self.emit(Code::fill("claim!($0);", "assert!($0);", &[clause]));
    }

    /// A new probe, and the oracle's statement that watches its terms.
    pub(super) fn new_probe(&mut self, around: fn(u8) -> [String; 2]) -> Option<(Probe, String)> {
        self.probes = Some(self.probes + 1).filter(|id| *id <= MOST_PROBES)?;
        let mut terms = vec![self.total_term()];
        if self.random.chance(45) {
            terms[0] = Code::fill("(-$0)", "(-$0)", &[&terms[0]]);
        }
        terms.extend((0..self.random.pick(&[0, 0, 0, 1, 2, 4])).map(|_| self.atom()));
        let watch = format!("crate::watch({}, &[{}]);", self.probes, list(terms.iter().map(|term| &term.oracle)));
        let terms = terms.into_iter().map(|term| term.source).collect();
        Some((Probe { id: self.probes, terms, around: around(self.probes) }, watch))
    }

    pub(super) fn probe(&mut self) -> Option<()> {
        let (probe, watch) = self.new_probe(|id| [format!("if probe == {id} {{ claim!("), "); }".into()])?;
        self.emit(Code::new(PROBE_MARK, watch)).probe = Some(probe);
        Some(())
    }
}
