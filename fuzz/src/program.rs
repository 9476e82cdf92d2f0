//! A generated program, as lines that read one way to Stipula and another to the oracle.
//!
//! Both readings have the same lines, so that a trap and a panic can be compared by place.

use std::ops::Range;

/// The same thing said in Stipula and in plain Rust, where clauses are ordinary checks.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Code {
    pub source: String,
    pub oracle: String,
}

impl Code {
    pub fn new(source: impl Into<String>, oracle: impl Into<String>) -> Code {
        Code { source: source.into(), oracle: oracle.into() }
    }

    pub fn same(text: impl Into<String>) -> Code {
        let source = text.into();
        Code { oracle: source.clone(), source }
    }

    /// Puts `parts` where the two templates have `$0`, `$1` and so on.
    pub fn fill(source: &str, oracle: &str, parts: &[&Code]) -> Code {
        let mut code = Code::new(source, oracle);
        for (index, part) in parts.iter().enumerate() {
            code.source = code.source.replace(&format!("${index}"), &part.source);
            code.oracle = code.oracle.replace(&format!("${index}"), &part.oracle);
        }
        code
    }

    pub fn append(&mut self, more: &Code) {
        self.source += &more.source;
        self.oracle += &more.oracle;
    }
}

/// Where a line's source has this mark, its probe goes.
pub const PROBE_MARK: &str = "@probe@";

/// A clause that is only just false. The oracle watches the terms, and keeps the values that they had when the first
/// was greatest; the clause then says that this never happens. It is checked only when the argument `probe` is its
/// id, so it hides nothing behind it from other runs.
#[derive(Clone, Debug)]
pub struct Probe {
    pub id: u8,
    pub terms: Vec<String>,
    /// What stands before the clause, and after it.
    pub around: [String; 2],
}

impl Probe {
    fn clause(&self, values: &[i128]) -> String {
        let mut pairs = self.terms.iter().zip(values);
        let bound = pairs.next().map(|(term, value)| format!("{term} < {value}"));
        let others = pairs.map(|(term, value)| format!("{term} != {value}"));
        self.around.join(&bound.into_iter().chain(others).collect::<Vec<_>>().join(" || "))
    }
}

/// Values that a probe's terms have had, and that its clause denies.
#[derive(Clone, Debug)]
pub struct Witness {
    pub probe: u8,
    pub values: Vec<i128>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub code: Code,
    pub depth: usize,
    pub probe: Option<Probe>,
    /// A simpler line, such as one without its clauses, for the shrinker.
    pub bare: Option<Code>,
}

/// The items of one module, of which the last is its entry, `run`.
#[derive(Clone, Debug, Default)]
pub struct Program {
    pub lines: Vec<Line>,
}

impl Program {
    /// The lines for Stipula. A probe that no run reached is left out.
    pub fn source(&self, witnesses: &[Witness]) -> impl Iterator<Item = String> {
        self.lines.iter().map(move |line| {
            let clause = line.probe.as_ref().and_then(|probe| {
                witnesses.iter().find(|witness| witness.probe == probe.id).map(|witness| probe.clause(&witness.values))
            });
            "    ".repeat(line.depth + 1) + &line.code.source.replace(PROBE_MARK, &clause.unwrap_or_default())
        })
    }

    pub fn oracle(&self) -> impl Iterator<Item = String> {
        self.lines.iter().map(|line| line.code.oracle.clone())
    }

    pub fn line_of_probe(&self, id: u8) -> Option<usize> {
        self.lines.iter().position(|line| line.probe.as_ref().is_some_and(|probe| probe.id == id))
    }

    /// The lines of the statement or item that starts at `start`, if one does.
    pub fn extent(&self, start: usize) -> Option<Range<usize>> {
        let closes = |line: &Line| line.code.source.starts_with('}');
        let depth = self.lines[start].depth;
        let inside = |line: &&Line| line.depth > depth || line.depth == depth && closes(line);
        let rest = self.lines[start + 1..].iter().take_while(inside).count();
        (!closes(&self.lines[start])).then_some(start..start + 1 + rest)
    }
}

/// Many programs in one file, each a module `p<index>`.
pub struct Listing {
    pub text: String,
    /// Each program's index, and the numbers of its lines, counted from 1.
    spans: Vec<(usize, Range<usize>)>,
}

impl Listing {
    /// `head` is one line.
    pub fn new<L: Iterator<Item = String>>(
        head: &str,
        programs: impl Iterator<Item = (usize, L)>,
        foot: &str,
    ) -> Listing {
        let mut lines = vec![head.to_owned()];
        let mut spans = Vec::new();
        for (index, program) in programs {
            lines.push(format!("pub mod p{index} {{"));
            let first = lines.len() + 1;
            lines.extend(program);
            spans.push((index, first..lines.len() + 1));
            lines.push("}".into());
        }
        lines.push(foot.to_owned());
        Listing { text: lines.join("\n"), spans }
    }

    /// The program that holds a line of the file, and the line's index in it.
    pub fn locate(&self, line: usize) -> Option<(usize, usize)> {
        let (program, span) = self.spans.iter().find(|(_, span)| span.contains(&line))?;
        Some((*program, line - span.start))
    }
}
