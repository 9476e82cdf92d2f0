//! Integer terms of the clause language. The oracle computes them as `i128`, which they are kept too small to
//! overflow, or else as `Wide`.

use super::Generator;
use super::scope::{Access, Path, Step};
use crate::program::Code;
use crate::types::{Ty, WORDS};

/// An integer of the body's language, as a term.
pub fn exact(text: &str) -> Code {
    match text.parse::<i128>() {
        Ok(value) => Code::new(text, format!("({value}i128)")),
        Err(_) => Code::new(text, format!("({text} as i128)")),
    }
}

pub fn binary(left: &Code, operator: &str, right: &Code) -> Code {
    let template = format!("($0 {operator} $1)");
    Code::fill(&template, &template, &[left, right])
}

/// A sequence that a clause can name.
pub struct Elements {
    pub now: Code,
    /// As it was on entry, if it is a parameter. The oracle has a copy.
    pub before: Option<Code>,
    pub element: Ty,
}

pub fn element(sequence: &Code, index: &Code) -> Code {
    Code::fill("$0[$1]", "($0[crate::index($1)] as i128)", &[sequence, index])
}

pub fn length(sequence: &Code) -> Code {
    Code::fill("$0.len()", "($0.len() as i128)", &[sequence])
}

impl Generator {
    /// The value at a path with no index, now or on entry.
    fn spell(&self, path: &Path, old: bool) -> Code {
        let binding = &self.frame.vars[path.root].binding;
        let field = |step: &Step| if let Step::Field(name) = step { format!(".{name}") } else { String::new() };
        let fields: String = path.steps.iter().map(field).collect();
        let whole = fields.is_empty() && binding.ty.element().is_none();
        let now = if whole { binding.place() } else { format!("{}{fields}", binding.name) };
        if old { Code::new(format!("old({now})"), format!("old_{}{fields}", binding.name)) } else { Code::same(now) }
    }

    /// Whether `old` can be said of the path here. It cannot in a `requires`, which comes before any line.
    fn has_past(&self, path: &Path) -> bool {
        path.root < self.frame.params && self.frame.depth > 0
    }

    /// A variable or field in a clause, at times under `old`.
    pub(super) fn named(&mut self, suits: impl Fn(&Ty) -> bool) -> Option<Code> {
        let path = self.path(Access::Read, |path| !path.is_indexed() && suits(&path.ty))?;
        let old = self.has_past(&path) && self.random.chance(20);
        Some(self.spell(&path, old))
    }

    pub(super) fn elements(&mut self) -> Option<Elements> {
        let of_words = |ty: &Ty| ty.element().is_some_and(Ty::is_word) && !matches!(ty, Ty::Array(_, 0));
        let path = self.path(Access::Read, |path| !path.is_indexed() && of_words(&path.ty))?;
        let before = self.has_past(&path).then(|| self.spell(&path, true));
        Some(Elements { now: self.spell(&path, false), before, element: path.ty.element()?.clone() })
    }

    pub(super) fn constant(&mut self) -> Code {
        let int = self.random.weighted(&WORDS);
        exact(&self.random.integer(int, 30).to_string())
    }

    /// A term that is always defined, and fits 64 bits and a sign.
    pub(super) fn atom(&mut self) -> Code {
        let found = match self.random.chance(15) {
            true => self.elements().map(|sequence| length(&sequence.now)),
            false => self.named(Ty::is_word).map(|name| Code::fill("$0", "($0 as i128)", &[&name])),
        };
        found.unwrap_or_else(|| self.constant())
    }

    fn small_factor(&mut self) -> Code {
        exact(self.random.word("2 2 3 4 8 255"))
    }

    /// A term that is always defined, of the shapes that the prover's facts have.
    pub(super) fn total_term(&mut self) -> Code {
        let left = self.atom();
        match self.random.below(12) {
            0..=2 => binary(&left, "-", &self.atom()),
            3 => binary(&left, "+", &self.atom()),
            4 => binary(&left, "-", &binary(&self.small_factor(), "*", &self.atom())),
            5 => binary(&left, "%", &self.small_factor()),
            6 => self.elements().map_or(left.clone(), |Elements { now, .. }| {
                let template = "(if 0 <= $1 && $1 < $2 { $0 } else { 0 })";
                let index = if self.random.chance(50) { left } else { exact(self.random.word("0 1 2")) };
                Code::fill(template, template, &[&element(&now, &index), &index, &length(&now)])
            }),
            _ => left,
        }
    }

    pub(super) fn term(&mut self) -> Code {
        let left = self.total_term();
        let (by, to) = (self.random.below(40), self.random.weighted(&WORDS));
        match self.random.below(24) {
            0 => binary(&left, self.random.word("/ %"), &self.atom()),
            1 => binary(&left, self.random.word("/ % *"), &self.small_factor()),
            2..=3 => binary(&left, self.random.word("& | ^"), &self.atom()),
            4 => binary(&left, self.random.word("<< >>"), &exact(&by.to_string())),
            5 => Code::fill("(-$0)", "(-$0)", &[&binary(&left, "+", &self.atom())]),
            6 => Code::fill("($0 as int).abs()", "$0.abs()", &[&left]),
            7 => Code::fill(&format!("($0 as {to})"), &format!("($0 as {to} as i128)"), &[&left]),
            8 => self.elements().map_or(left, |sequence| element(&sequence.now, &self.atom())),
            9 => self.spec_call(&left).unwrap_or(left),
            10..=13 => binary(&left, self.random.word("+ -"), &self.constant()),
            _ => left,
        }
    }

    fn spec_call(&mut self, argument: &Code) -> Option<Code> {
        if self.random.chance(50) {
            self.stock("distance");
            return Some(Code::fill("distance($0, $1)", "distance($0, $1)", &[argument, &self.atom()]));
        }
        let Elements { now, element, .. } = self.elements()?;
        let name = self.total_of(&element);
        let call = format!("{name}(&$0[..], $1.len())");
        Some(Code::fill(&call, &call, &[&now, &now]))
    }

    /// A sum of products, which may pass 128 bits.
    pub(super) fn wide_term(&mut self, depth: usize) -> Code {
        if depth > 0 && self.random.chance(75) {
            let left = self.wide_term(depth - 1);
            return binary(&left, self.random.word("* * * + -"), &self.wide_term(depth - 1));
        }
        let leaf = self.named(|ty| ty.int().is_some()).unwrap_or_else(|| self.constant());
        Code::fill("$0", "crate::Wide::new($0 < 0, $0 as u128)", &[&leaf])
    }
}
