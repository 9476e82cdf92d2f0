//! What a run does, and what it is for a program to go wrong.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum End {
    /// With the bits of the value.
    Returns(u64),
    /// At this line of the program, where that is known.
    Traps(Option<usize>),
    /// Returns, with memory not freed.
    Leaks,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub end: End,
    /// `seen`, then what the mutable arguments hold. It is not known for a probe's run.
    pub after: Option<String>,
}

impl Outcome {
    pub fn allows(&self, actual: &Outcome) -> bool {
        let ends_alike = self.end == actual.end || matches!((self.end, actual.end), (End::Traps(None), End::Traps(_)));
        ends_alike && (self.after.is_none() || self.after == actual.after)
    }
}

/// A call of a program's entry, and what the oracle says of it.
#[derive(Clone, Debug)]
pub struct Run {
    pub case: usize,
    pub probe: u8,
    pub expected: Outcome,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// The C passed a check that fails in Rust, or an audit saw a proven one fail.
    FalseProof,
    /// The C computed something else, or trapped elsewhere.
    Differs,
    /// A sanitizer stopped the C, or a signal did.
    Crashes,
    /// The C compiler refused the C.
    BadC,
    /// Stipula panicked.
    Panics,
    /// Stipula refused a program of its language.
    Refused,
}

#[derive(Clone, Debug)]
pub struct Fault {
    pub kind: Kind,
    pub detail: String,
    pub run: Option<Run>,
}

impl Fault {
    pub fn new(kind: Kind, detail: impl Into<String>) -> Fault {
        Fault { kind, detail: detail.into(), run: None }
    }

    /// What tells this fault from others, while the program around it changes.
    pub fn signature(&self) -> (Kind, String) {
        let headline = self.detail.lines().next().filter(|_| self.run.is_none()).unwrap_or_default();
        let unquoted = headline.split(['`', '\'', '‘', '’']).step_by(2).flat_map(str::chars);
        (self.kind, unquoted.filter(|c| !c.is_ascii_digit()).collect())
    }
}

/// Sums over programs.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    /// Those that went through both compilers, and agreed.
    pub programs: usize,
    /// Those that rustc refused.
    pub discarded: usize,
    pub runs: usize,
    pub returned: usize,
    pub obligations: usize,
    pub proven: usize,
    /// Obligations that failed in at least one run, counted by their messages.
    pub failed: usize,
}

impl Counts {
    pub fn add(&mut self, more: &Counts) {
        self.programs += more.programs;
        self.discarded += more.discarded;
        self.runs += more.runs;
        self.returned += more.returned;
        self.obligations += more.obligations;
        self.proven += more.proven;
        self.failed += more.failed;
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { programs, discarded, runs, returned, obligations, proven, failed } = self;
        write!(
            f,
            "{programs} programs agree ({discarded} more discarded); {runs} runs, {returned} returned; \
             {obligations} obligations, {proven} proven, {failed} failed at run time"
        )
    }
}
