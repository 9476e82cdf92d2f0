//! `for` over chains of iterator adapters.

use super::Generator;
use super::scope::Access;
use crate::program::Code;
use crate::types::{Binding, Mode, Ty, USIZE};

struct Chain {
    text: String,
    pattern: String,
    names: Vec<Binding>,
    /// The variables that it borrows, and how.
    borrows: Vec<(usize, Mode)>,
}

impl Generator {
    pub(super) fn iterator_loop(&mut self) -> Option<()> {
        self.counters();
        let chain = self.chain(true)?;
        let label = self.name("'l");
        let head = format!("{label}: for {} in {} {{", chain.pattern, chain.text);
        self.emit(Code::new(&head, format!("{head} crate::tick();")));
        self.holding(&chain.borrows, |this| {
            for Binding { name, ty, mode } in chain.names {
                if mode == Mode::Value { this.declare_fixed(&name, ty) } else { this.declare(&name, ty, mode) }
            }
            this.rounds(&label, None, |this| this.write_to_newest());
        });
        self.end_loop()
    }

    fn holding<T>(&mut self, borrows: &[(usize, Mode)], write: impl FnOnce(&mut Self) -> T) -> T {
        let roots = |wanted: Mode| -> Vec<usize> {
            borrows.iter().filter(|(_, mode)| *mode == wanted).map(|(root, _)| *root).collect()
        };
        self.borrowing(&roots(Mode::Shared), Mode::Shared, |this| {
            this.while_borrowed(&roots(Mode::Mutable), Mode::Mutable, write)
        })
    }

    fn chain(&mut self, may_zip: bool) -> Option<Chain> {
        let mut chain = self.source()?;
        for _ in 0..self.random.pick(&[0, 1, 1, 2, 2, 3]) {
            let borrows = chain.borrows.clone();
            self.holding(&borrows, |this| this.adapt(&mut chain, may_zip));
        }
        Some(chain)
    }

    fn source(&mut self) -> Option<Chain> {
        let (mode, access) = self.borrow_mode();
        let (sequence, element) = self.sequence(access)?;
        let (name, base) = (self.name("e"), sequence.base());
        let suffix = if mode == Mode::Mutable { "_mut" } else { "" };
        let size = self.borrowing(&[sequence.root], Mode::Mutable, Self::stride);
        let part = Ty::Slice(element.clone().into());
        let (text, ty, bound) = match self.random.below(10) {
            0 => (format!("{base}.chunks{suffix}({size})"), part, mode),
            1 => (format!("{base}.chunks_exact{suffix}({size})"), part, mode),
            2 => (format!("{base}.windows({size})"), part, Mode::Shared),
            3..=4 => (format!("{base}.iter().copied()"), element, Mode::Value),
            _ => (format!("{base}.iter{suffix}()"), element, mode),
        };
        let names = vec![Binding::new(&name, ty, bound)];
        Some(Chain { text, pattern: name, names, borrows: vec![(sequence.root, mode)] })
    }

    /// A step or a chunk's size, which must not be zero and seldom is.
    fn stride(&mut self) -> String {
        match self.random.below(8) {
            0 => format!("{} % 4", self.plain_int(USIZE)),
            1..=2 => format!("{} % 3 + 1", self.plain_int(USIZE)),
            _ => self.random.between(1, 4).to_string(),
        }
    }

    fn adapt(&mut self, chain: &mut Chain, may_zip: bool) -> Option<()> {
        let adapter = match self.random.word("rev rev enumerate enumerate enumerate zip zip take skip step_by") {
            "rev" => "rev()".into(),
            "enumerate" => {
                let index = self.name("i");
                chain.pattern = format!("({index}, {})", chain.pattern);
                chain.names.push(Binding::new(index, Ty::Int(USIZE), Mode::Value));
                "enumerate()".into()
            }
            "zip" => {
                let other = if may_zip && self.random.chance(75) { self.chain(false)? } else { self.numbers() };
                chain.pattern = format!("({}, {})", chain.pattern, other.pattern);
                chain.names.extend(other.names);
                chain.borrows.extend(other.borrows);
                format!("zip({})", other.text)
            }
            "step_by" => format!("step_by({})", self.stride()),
            method if self.random.chance(25) => format!("{method}({})", self.plain_int(USIZE)),
            method => format!("{method}({})", self.small_size()),
        };
        chain.text = format!("{}.{adapter}", chain.text);
        Some(())
    }

    fn numbers(&mut self) -> Chain {
        let name = self.name("i");
        let text = format!("{}usize..{}", self.random.below(3), self.random.between(2, 9));
        Chain { text, names: vec![Binding::new(&name, Ty::Int(USIZE), Mode::Value)], pattern: name, borrows: vec![] }
    }

    /// `while let` over what a `Vec` pops. The body may push.
    pub(super) fn draining_loop(&mut self) -> Option<()> {
        let vector = self.simple_place(Access::Write, |ty| matches!(ty, Ty::Vec(_)))?;
        let (name, label) = (self.name("e"), self.name("'l"));
        let head = format!("{label}: while let Some({name}) = {}.pop() {{", vector.base());
        self.emit(Code::new(&head, format!("{head} crate::tick();")));
        self.scoped(|this| {
            this.declare_fixed(&name, vector.ty.element().expect("a `Vec` has elements").clone());
            this.rounds(&label, None, |_| None);
        });
        self.end_loop()
    }
}
