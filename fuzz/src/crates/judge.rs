//! Compares what Stipula makes of programs with what rustc does, and shrinks those that differ.

use super::build::{Behaviour, Builder, Way};
use super::{Setup, Text, program};
use crate::config::Config;
use crate::tools::Folder;
use std::fmt;
use std::ops::Range;

/// How often the statements that rustc refuses are taken out, before a program is given up.
const REPAIRS: usize = 8;

/// The one error that a generated program may deserve.
const FALSE_BY_CONSTANTS: &str = "always-fails";

#[derive(Default)]
pub struct Counts {
    /// Those that agree in both ways.
    pub programs: usize,
    pub lines: usize,
    /// Those whose entry ran as C.
    pub in_c: usize,
    pub runs: usize,
    pub panics: usize,
    pub discarded: usize,
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Counts { programs, lines, in_c, runs, panics, discarded } = self;
        write!(
            f,
            "{programs} programs of {lines} lines, {in_c} in C, {runs} runs, {panics} panics, {discarded} discarded"
        )
    }
}

#[derive(Clone)]
pub struct Finding {
    pub index: usize,
    /// What a smaller program must still do.
    pub summary: String,
    way: Way,
    detail: String,
    pub text: Text,
}

impl Finding {
    pub fn report(&self) -> String {
        let comment: String =
            self.summary.lines().chain(self.detail.lines()).map(|line| format!("// {line}\n")).collect();
        self.text.source() + &comment
    }
}

/// A program that rustc accepts, with what it then prints.
struct Known {
    index: usize,
    text: Text,
    expected: Vec<String>,
}

impl Known {
    fn finding(&self, way: Way, summary: &str, detail: String) -> Finding {
        Finding { index: self.index, summary: format!("{way:?}: {summary}"), way, detail, text: self.text.clone() }
    }
}

pub struct Judge<'a> {
    pub setup: &'a Setup,
    pub seed: u64,
    pub budget_ms: u32,
}

impl Judge<'_> {
    fn builder(&self) -> Builder<'_> {
        let (config, aborts) = (Config::of_crates(self.seed), self.seed & 4 == 0);
        Builder { setup: self.setup, folder: Folder::new(), config, budget_ms: self.budget_ms, aborts }
    }

    pub fn batch(&self, indices: Range<usize>, counts: &mut Counts) -> Vec<Finding> {
        let seed = |index: usize| (self.seed << 20 | index as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.programs(indices.map(|index| (index, program(seed(index)))).collect(), counts)
    }

    pub fn programs(&self, programs: Vec<(usize, Text)>, counts: &mut Counts) -> Vec<Finding> {
        let (builder, given) = (self.builder(), programs.len());
        let known = consult(&builder, programs, REPAIRS);
        // A refusal has the whole batch built again, which takes far longer with the C.
        let mut findings = compare(&builder, known.iter().collect(), Way::Rust);
        let is_left = |findings: &[Finding], own: &Known| findings.iter().all(|finding| finding.index != own.index);
        findings.extend(compare(&builder, known.iter().filter(|own| is_left(&findings, own)).collect(), Way::C));
        counts.in_c += builder.entries_in_c();
        for own in known.iter().filter(|own| is_left(&findings, own)) {
            counts.programs += 1;
            counts.lines += own.text.line_count();
            counts.runs += own.expected.len();
            counts.panics += own.expected.iter().filter(|line| line.contains('|')).count();
        }
        let deserved = findings.extract_if(.., |finding| finding.detail.contains(FALSE_BY_CONSTANTS)).count();
        counts.discarded += given - known.len() + deserved;
        findings
    }

    /// Takes statements and items out for as long as the fault stays.
    pub fn shrink(&self, mut finding: Finding) -> Finding {
        let builder = self.builder();
        let attempt = |finding: &Finding, edits: Vec<&[Range<usize>]>| {
            let texts = edits.iter().map(|edit| finding.text.without(edit)).enumerate();
            let known = consult(&builder, texts.filter(|(_, text)| text.is_whole()).collect(), 0);
            let mut found = compare(&builder, known.iter().collect(), finding.way);
            found.retain(|other| other.summary == finding.summary);
            found
        };
        loop {
            let mut extents = finding.text.extents();
            extents.reverse();
            let singly = attempt(&finding, extents.chunks(1).collect());
            let harmless: Vec<Range<usize>> = singly.iter().map(|smaller| extents[smaller.index].clone()).collect();
            let counts = std::iter::successors(Some(harmless.len()), |count| Some(count * 2 / 3));
            let counts = counts.take_while(|count| *count > 1);
            let together = attempt(&finding, counts.map(|count| &harmless[..count]).collect());
            match singly.into_iter().chain(together).min_by_key(|smaller| smaller.text.source().len()) {
                Some(smaller) => finding = Finding { index: finding.index, ..smaller },
                None => return finding,
            }
        }
    }
}

/// Keeps the programs that rustc accepts, at once or after some repairs, and that run to their end.
fn consult(builder: &Builder, mut programs: Vec<(usize, Text)>, repairs: usize) -> Vec<Known> {
    for round in 0.. {
        let errors = builder.build(&programs.iter().map(|(_, text)| text).collect::<Vec<_>>(), Way::Plain, false);
        assert!(!errors.contains_key(&programs.len()), "{errors:?}");
        if errors.is_empty() {
            break;
        }
        let repaired = |(at, (index, text)): (usize, (usize, Text))| match errors.get(&at) {
            Some((lines, _)) => Some((index, text.without_lines(lines).filter(|_| round < repairs)?)),
            None => Some((index, text)),
        };
        programs = programs.into_iter().enumerate().filter_map(repaired).collect();
    }
    let errors = builder.build(&programs.iter().map(|(_, text)| text).collect::<Vec<_>>(), Way::Plain, true);
    assert!(errors.is_empty(), "{errors:?}");
    let each = builder.run(programs.len()).into_iter().zip(programs);
    each.filter_map(|(expected, (index, text))| Some(Known { index, text, expected: expected.ok()? })).collect()
}

fn compare(builder: &Builder, mut known: Vec<&Known>, way: Way) -> Vec<Finding> {
    let mut findings = Vec::new();
    while !known.is_empty() {
        let mut errors = builder.build(&known.iter().map(|own| &own.text).collect::<Vec<_>>(), way, true);
        match (errors.remove(&known.len()), &known[..]) {
            (Some((_, message)), [only]) => findings.push(only.finding(way, "the build fails", message)),
            (Some(_), _) => findings
                .extend(known.chunks(known.len().div_ceil(2)).flat_map(|half| compare(builder, half.to_vec(), way))),
            (None, _) if errors.is_empty() => {
                let each = known.iter().zip(builder.run(known.len()));
                findings
                    .extend(each.filter_map(|(own, seen)| difference(own, seen, way, way == Way::C && builder.aborts)));
            }
            (None, _) => {
                for (at, (lines, message)) in errors.into_iter().rev() {
                    let summary: String = message.split('`').step_by(2).collect::<String>().chars().take(100).collect();
                    findings.push(known.remove(at).finding(way, &summary, format!("line {}: {message}", lines[0] + 1)));
                }
                continue;
            }
        }
        break;
    }
    findings
}

fn difference(own: &Known, seen: Behaviour, way: Way, aborts: bool) -> Option<Finding> {
    let seen = match seen {
        Ok(seen) => seen,
        Err(report) => return Some(own.finding(way, "it crashes", report)),
    };
    let shown =
        |line: &str| if aborts { line.split('|').next().unwrap_or_default().to_owned() } else { line.to_owned() };
    let (input, (expected, seen)) =
        own.expected.iter().zip(&seen).enumerate().find(|(_, (a, b))| shown(a) != shown(b))?;
    Some(own.finding(way, "it differs", format!("input {input}\nrustc:   {expected:.2000}\nStipula: {seen:.2000}")))
}
