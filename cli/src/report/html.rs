//! `--html`: one page with no script and nothing to fetch. The template escapes all text.

use super::{Obligation, Remark, Report, Section, Standing, tally};
use crate::analysis::{Analysed, Analysis};
use crate::sources::SourceFile;
use anyhow::Result;
use askama::Template;
use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use stipula_ir::{FnId, Pos, Source};

#[derive(Template)]
#[template(path = "report.html")]
struct Page<'a> {
    name: &'a str,
    report: &'a Report,
    totals: Vec<(Standing, usize)>,
    errors: Vec<String>,
    cards: Vec<Card<'a>>,
    /// Each C file's name and text.
    c_files: Vec<(String, &'a str)>,
}

/// One function.
struct Card<'a> {
    section: Section<'a>,
    counts: Vec<(Standing, usize)>,
    /// Something in it is left to prove.
    open: bool,
    lines: Vec<Line<'a>>,
    c: String,
}

struct Line<'a> {
    number: u32,
    /// Lines are left out before it.
    after_gap: bool,
    pieces: Vec<Piece<'a>>,
    inferred: Vec<&'a Remark>,
    /// The obligations that end here, and are left to prove.
    open: Vec<&'a Obligation>,
}

/// Text that lies in the same obligations throughout.
struct Piece<'a> {
    text: &'a str,
    /// The worst of them.
    standing: Option<Standing>,
    /// Those that end with it.
    ending: Vec<&'a Obligation>,
}

impl Standing {
    /// Tells it from the others without colour.
    fn sign(self) -> &'static str {
        ["✓", "→", "?", "!", "✗"][self as usize]
    }

    fn meaning(self) -> &'static str {
        match self {
            Standing::Proven => "no check in the C",
            Standing::Boundary => "checked where other code comes in",
            Standing::Unknown => "the solver gave no answer; checked at run time",
            Standing::Unproven => "checked at run time",
            Standing::Refuted => "fails on a known input; checked at run time",
        }
    }
}

pub fn page(analysis: &Analysis, report: &Report) -> Result<String> {
    let ids: Vec<BTreeMap<String, FnId>> =
        analysis.units.iter().map(|unit| super::function_ids(&unit.compiled.unit)).collect();
    let files = analysis.units.iter().filter_map(|unit| unit.compiled.c.as_ref());
    let files = files.flat_map(|c| [(format!("{}.h", c.stem), &*c.header), (format!("{}.c", c.stem), &*c.source)]);
    let errors = analysis.messages.iter().filter(|message| message.is_error());
    let page = Page {
        name: &analysis.name,
        report,
        totals: Standing::ALL.into_iter().zip(tally(&report.obligations)).collect(),
        errors: errors.map(|error| error.render(&analysis.sources, &annotate_snippets::Renderer::plain())).collect(),
        cards: report.sections().into_iter().map(|section| card(analysis, &ids, section)).collect(),
        c_files: files.collect(),
    };
    Ok(page.render()?)
}

fn card<'a>(analysis: &'a Analysis, ids: &[BTreeMap<String, FnId>], section: Section<'a>) -> Card<'a> {
    let analysed = &analysis.units[section.function.unit];
    let id = ids[section.function.unit].get(&section.function.function).copied();
    let unit = &analysed.compiled.unit;
    let own_lines = id.map(|id| item_lines(&unit.sources[0], unit.functions[id.0].pos));
    let source = analysis.sources.get(&section.function.place.file);
    let counts = Standing::ALL.into_iter().zip(tally(section.obligations.iter().copied()));
    Card {
        counts: counts.filter(|(_, count)| *count > 0).collect(),
        open: section.obligations.iter().any(|obligation| obligation.standing().is_open()),
        lines: source.zip(own_lines).map(|(source, own)| lines(source, own, &section)).unwrap_or_default(),
        c: id.map(|id| c_of(analysed, id)).unwrap_or_default(),
        section,
    }
}

fn c_of(analysed: &Analysed, function: FnId) -> String {
    let Some(c) = &analysed.compiled.c else { return String::new() };
    let own = c.definitions.iter().filter(|(id, _)| *id == function);
    own.map(|(_, bytes)| c.source[bytes.clone()].trim()).collect::<Vec<_>>().join("\n\n")
}

/// The lines of the function whose name is at `name`, from its first attribute to its last bracket.
fn item_lines(source: &Source, name: Pos) -> RangeInclusive<u32> {
    let (before, after) = source.tokens.split_at(source.tokens.partition_point(|(at, _)| at.start() < name.start()));
    let step = |token: &str| i32::from(matches!(token, "(" | "[" | "{")) - i32::from(matches!(token, ")" | "]" | "}"));
    let mut depth = 0;
    let first = before.iter().rev().take_while(|(_, token)| {
        let outside = depth == 0 && matches!(token.as_str(), "{" | "}" | ";");
        depth -= step(token);
        !outside
    });
    let first = first.last().map_or(name.line, |(at, _)| at.line);
    let mut depth = 0;
    let last = after.iter().find(|(_, token)| {
        depth += step(token);
        depth == 0 && matches!(token.as_str(), "}" | ";")
    });
    first..=last.map_or(name.line, |(at, _)| at.end_line)
}

/// The function's own lines, the comment above it, and the lines of clauses that are written elsewhere in its file, as on a struct.
fn lines<'a>(source: &'a SourceFile, own: RangeInclusive<u32>, section: &Section<'a>) -> Vec<Line<'a>> {
    let is_comment = |number: &u32| source.text[source.line(*number)].trim_start().starts_with("//");
    let comments = (1..*own.start()).rev().take_while(is_comment);
    let mut marks: BTreeMap<u32, Vec<_>> = comments.chain(own).map(|number| (number, Vec::new())).collect();
    for &obligation in section.obligations.iter().filter(|it| it.place.file == section.function.place.file) {
        let bytes = source.bytes(&obligation.place);
        for number in obligation.place.line..=obligation.place.end_line {
            marks.entry(number).or_default().push((bytes.clone(), obligation));
        }
    }
    let indent = |number: &u32| source.text[source.line(*number)].find(|c| c != ' ' && c != '\t');
    let indent = marks.keys().filter_map(indent).min().unwrap_or(0);
    let line = |(&number, here): (&u32, &Vec<(Range<usize>, &'a Obligation)>)| {
        let Range { start, end } = source.line(number);
        let ending = here.iter().map(|(_, obligation)| *obligation).filter(|it| it.place.end_line == number);
        Line {
            number,
            after_gap: marks.range(..number).next_back().is_some_and(|(previous, _)| previous + 1 < number),
            pieces: pieces(&source.text, (start + indent).min(end)..end, here),
            inferred: section.inferred.iter().copied().filter(|inferred| inferred.place.line == number).collect(),
            open: ending.filter(|obligation| obligation.standing().is_open()).collect(),
        }
    };
    marks.iter().map(line).collect()
}

/// Cuts a line wherever an obligation starts or ends. Obligations nest and overlap, and pieces do neither.
fn pieces<'a>(text: &'a str, line: Range<usize>, marks: &[(Range<usize>, &'a Obligation)]) -> Vec<Piece<'a>> {
    let code = line.end - text[line.clone()].trim_start().len();
    let edges = marks.iter().flat_map(|(bytes, _)| [bytes.start, bytes.end]).filter(|at| line.contains(at));
    let cuts: Vec<usize> = edges.chain([line.start, code, line.end]).collect::<BTreeSet<_>>().into_iter().collect();
    let piece = |cut: &[usize]| {
        let around = marks.iter().filter(|(bytes, _)| code.max(bytes.start) <= cut[0] && cut[1] <= bytes.end);
        Piece {
            text: &text[cut[0]..cut[1]],
            standing: around.clone().map(|(_, obligation)| obligation.standing()).max(),
            ending: around.filter(|(bytes, _)| bytes.end == cut[1]).map(|(_, obligation)| *obligation).collect(),
        }
    };
    cuts.windows(2).map(piece).collect()
}
