//! Writes random well-typed programs.
//!
//! Each kind of construct is a method that writes one, or returns `None` where nothing in scope suits it, and a table
//! of weights chooses among them. A statement takes one line, and an expression has no loop, so that only statements
//! read differently to the oracle.

mod borrows;
mod calls;
mod clauses;
mod conditions;
mod guards;
mod integers;
mod iterators;
mod kernels;
mod library;
mod loops;
mod patterns;
mod scope;
mod sequences;
mod statements;
mod stock;
mod tasks;
mod terms;
mod values;

use crate::inputs::Inputs;
use crate::program::{Code, Line, Program};
use crate::random::Random;
use crate::types::Ty;
use calls::Helper;
use scope::Frame;

/// Ways to write something, each with its weight.
type Choices<'a, T> = &'a [(usize, fn(&mut Generator) -> Option<T>)];

/// The same, for ways that are told what is wanted, and how deep they may go.
type ChoicesFor<'a, Want> = &'a [(usize, fn(&mut Generator, Want, usize) -> Option<String>)];

/// How many statements a program has, about. Small programs are cheap, and their runs reach the end.
const STATEMENTS: std::ops::RangeInclusive<usize> = 2..=8;

struct Generator {
    random: Random,
    /// The finished items.
    items: Vec<Line>,
    /// The function being written.
    frame: Frame,
    /// The structs and enums among the items.
    declared: Vec<Ty>,
    helpers: Vec<Helper>,
    /// The names of the ready-made items among them.
    stocked: Vec<&'static str>,
    names: usize,
    probes: u8,
    /// How many more statements may be written.
    room: usize,
    /// The same for loops, whose inference takes most of Stipula's time.
    loops: usize,
}

pub fn program(seed: u64, inputs: &Inputs) -> Program {
    let mut random = Random::new(seed);
    let room = random.between(*STATEMENTS.start(), *STATEMENTS.end());
    let loops = random.weighted(&[(7, 0), (9, 1), (3, 2), (1, 3)]);
    let mut generator = Generator {
        random,
        items: Vec::new(),
        frame: Frame::default(),
        declared: Vec::new(),
        helpers: Vec::new(),
        stocked: Vec::new(),
        names: 0,
        probes: 0,
        room,
        loops,
    };
    generator.entry(inputs);
    Program { lines: generator.items }
}

impl Generator {
    /// Some choice must always succeed.
    fn choose<T>(&mut self, choices: Choices<T>) -> T {
        loop {
            if let Some(written) = self.random.weighted(choices)(self) {
                return written;
            }
        }
    }

    fn choose_for<Want: Copy>(&mut self, choices: ChoicesFor<Want>, want: Want, depth: usize) -> String {
        loop {
            if let Some(written) = self.random.weighted(choices)(self, want, depth) {
                return written;
            }
        }
    }

    fn name(&mut self, prefix: &str) -> String {
        self.names += 1;
        format!("{prefix}{}", self.names)
    }

    fn item(&mut self, code: Code) {
        self.items.push(Line { code, depth: 0, probe: None, bare: None });
    }

    fn emit(&mut self, code: Code) -> &mut Line {
        self.frame.lines.push_mut(Line { code, depth: self.frame.depth, probe: None, bare: None })
    }

    fn line(&mut self, text: impl Into<String>) -> Option<()> {
        self.emit(Code::same(text));
        Some(())
    }
}
