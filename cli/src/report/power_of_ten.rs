//! Decides the rules of Holzmann's "The Power of Ten", on the source as it was lowered and on its C.

use super::{Obligation, Report, Section, function_ids};
use crate::analysis::Analysis;
use crate::c_compiler;
use crate::commands::setup::first_line;
use anyhow::{Context, Result};
use serde::Serialize;
use std::path::Path;
use std::process::Command;
use stipula_ir::{self as ir, Block, Body, Expr, ExprKind, Stmt, StmtKind, Ty, VarId};

/// Rule 4 asks that a function fit on a page.
pub const PAGE_LINES: u32 = 60;

/// Rule 10 asks for the most pedantic setting.
const WARNINGS: &str = "-std=c99 -pedantic -Wall -Wextra -Wconversion -Wshadow";

/// Each is `holds`, or starts with `broken`, `not proven` or `not checked`.
#[derive(Serialize)]
pub struct Rules<'a> {
    pub function: &'a str,
    pub no_recursion: String,
    pub bounded_loops: String,
    pub no_allocation: String,
    pub length: String,
    pub assertions: usize,
    pub smallest_scope: String,
    pub checked_values: String,
    pub no_function_pointers: String,
    pub one_dereference: String,
}

/// The rules that are about a whole unit.
#[derive(Serialize)]
pub struct UnitRules<'a> {
    pub unit: &'a str,
    pub assertion_density: String,
    pub preprocessor: String,
    pub no_warnings: String,
}

pub fn by_function<'a>(analysis: &Analysis, report: &'a Report) -> Vec<Rules<'a>> {
    let ids: Vec<_> = analysis.units.iter().map(|it| function_ids(&it.compiled.unit)).collect();
    let judge = |section: &Section<'a>| {
        let (unit, function) = (&analysis.units[section.function.unit].compiled.unit, section.function);
        Some(rules(section, unit, &unit.functions[ids[function.unit].get(&function.function)?.0]))
    };
    report.sections().iter().filter(|section| section.function.kind == "code").filter_map(judge).collect()
}

/// `folder` holds the C.
pub fn by_unit<'a>(analysis: &Analysis, report: &'a Report, folder: &Path) -> Vec<UnitRules<'a>> {
    let judge = |(at, unit): (usize, &'a super::Unit)| {
        let c = analysis.units[at].compiled.c.as_ref()?;
        let functions = report.functions.iter().filter(|it| it.unit == at && it.kind == "code").count();
        let assertions = report.obligations.iter().filter(|it| it.unit == at && is_assertion(it)).count();
        let density = if assertions >= 2 * functions { "holds" } else { "broken" };
        let warnings = warnings(analysis, &folder.join(format!("{}.c", c.stem)));
        Some(UnitRules {
            unit: &unit.name,
            assertion_density: format!("{density}: {assertions} in {functions} functions"),
            preprocessor: preprocessor(&c.source),
            no_warnings: warnings.unwrap_or_else(|why| format!("not checked: {why:#}")),
        })
    };
    report.units.iter().enumerate().filter_map(judge).collect()
}

fn rules<'a>(section: &Section<'a>, unit: &ir::Unit, code: &ir::Function) -> Rules<'a> {
    let (function, facts) = (section.function, &section.function.facts);
    let mut unseen: Vec<&str> = facts.foreign.iter().chain(&facts.imported).map(String::as_str).collect();
    unseen.extend(facts.function_pointers.then_some("the targets of pointers"));
    let through_callees = |broken: bool| match broken {
        true => "broken".to_owned(),
        false if unseen.is_empty() => "holds".to_owned(),
        false => format!("not checked in {}; holds elsewhere", unseen.join(", ")),
    };
    let endless: Vec<String> = facts.loops.iter().filter(|it| !it.ends).map(|it| it.line.to_string()).collect();
    Rules {
        function: &function.function,
        no_recursion: through_callees(facts.recursive),
        bounded_loops: holds_unless(!endless.is_empty(), format!("not proven at line {}", endless.join(", "))),
        no_allocation: match facts.allocates && (facts.function_pointers || !facts.imported.is_empty()) {
            // The report takes code that it cannot see to allocate, unless that promises not to.
            true => "not proven".to_owned(),
            false => through_callees(facts.allocates),
        },
        length: holds_unless(facts.lines > PAGE_LINES, format!("broken: {} lines", facts.lines)),
        assertions: section.obligations.iter().filter(|it| is_assertion(it)).count(),
        smallest_scope: broken_by(loosely_scoped(code)),
        checked_values: broken_by([ignored_results(unit, code), unchecked_parameters(section, code)].concat()),
        one_dereference: broken_by(deep_dereferences(code)),
        no_function_pointers: through_callees(facts.function_pointers),
    }
}

fn holds_unless(is_broken: bool, text: String) -> String {
    if is_broken { text } else { "holds".to_owned() }
}

fn broken_by(mut faults: Vec<String>) -> String {
    faults.dedup();
    holds_unless(!faults.is_empty(), format!("broken: {}", faults.join("; ")))
}

/// What the author has stated, and not what an operation needs.
fn is_assertion(obligation: &Obligation) -> bool {
    ["requires", "ensures", "invariant", "decreases", "assert"].contains(&obligation.clause.as_str())
}

fn mentions(stmt: &Stmt, var: VarId) -> bool {
    let mut found = false;
    stmt.visit(&mut |inner| found |= inner.exprs().into_iter().any(|expr| expr.mentions(var)));
    found
}

/// Each variable that starts as a literal, or with no value, and that only one arm of a later branch uses.
fn loosely_scoped(function: &ir::Function) -> Vec<String> {
    let mut blocks: Vec<&Block> = if let Body::Code(body) = &function.body { vec![body] } else { Vec::new() };
    function.visit(&mut |stmt| blocks.extend(stmt.blocks()));
    let is_loose = |stmt: &Stmt, rest: &[Stmt]| {
        let StmtKind::Let(var, value) = &stmt.kind else { return None };
        let is_fixed = !value.as_ref().is_some_and(|value| value.any(&mut |node| node.is_place()));
        let mut users = rest.iter().filter(|later| mentions(later, *var));
        let (Stmt { kind: StmtKind::If(test, then, otherwise), pos }, None) = (users.next()?, users.next()) else {
            return None;
        };
        let uses = [then, otherwise].map(|arm| arm.iter().find(|inner| mentions(inner, *var)));
        // A branch inside a method of the library stands where its arms do.
        let is_in_one_arm = matches!(uses, [Some(first), None] | [None, Some(first)] if first.pos != *pos);
        let declared = &function.vars[var.0];
        (is_fixed && is_in_one_arm && !declared.temporary && !test.mentions(*var))
            .then(|| format!("{} at line {}", declared.name, declared.pos.line))
    };
    let each = blocks.into_iter().flat_map(|block| (0..block.len()).map(|at| (&block[at], &block[at + 1..])));
    each.filter_map(|(stmt, rest)| is_loose(stmt, rest)).collect()
}

/// The calls whose result nothing reads, unless the source says so with `_ =` or a name.
fn ignored_results(unit: &ir::Unit, function: &ir::Function) -> Vec<String> {
    let (mut read, mut faults) = (std::collections::BTreeSet::new(), Vec::new());
    function.visit_exprs(&mut |node| read.extend(if let ExprKind::Var(var) = node.kind { Some(var) } else { None }));
    function.visit(&mut |stmt| {
        let StmtKind::Call { result: Some(result), .. } = &stmt.kind else { return };
        let tokens = unit.sources.get(stmt.pos.file as usize).map_or(&[][..], |source| &source.tokens);
        let before = &tokens[..tokens.partition_point(|(at, _)| at.start() < stmt.pos.start())];
        let mut statement = before.iter().rev().take_while(|(_, token)| ![";", "{", "}"].contains(&token.as_str()));
        if !read.contains(result) && !statement.any(|(_, token)| token == "=") {
            faults.push(format!("a result is ignored at line {}", stmt.pos.line));
        }
    });
    faults
}

/// Any other call checks or proves what its callee requires.
fn unchecked_parameters(section: &Section, function: &ir::Function) -> Vec<String> {
    let unchecked = section.obligations.iter().filter(|it| it.clause == "requires" && it.checkable == Some(false));
    let entry = function.annotations.unchecked_entry.then(|| "it has an unchecked entry".to_owned());
    unchecked.map(|it| format!("line {} is not checked", it.place.line)).chain(entry).collect()
}

/// The statements with a place that is reached through two pointers. A `Vec`'s elements are behind one.
fn deep_dereferences(function: &ir::Function) -> Vec<String> {
    fn depth(place: &Expr) -> usize {
        match &place.kind {
            ExprKind::Deref(pointer) => 1 + depth(pointer),
            ExprKind::Index(base, _) | ExprKind::Window { base, .. } => {
                usize::from(matches!(base.ty, Ty::Vec(_))) + depth(base)
            }
            ExprKind::Field { base, .. } => depth(base),
            _ => 0,
        }
    }
    // A slice's length is beside its pointer.
    fn is_deep(expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Len(sequence) => depth(sequence) > 1 + usize::from(!matches!(sequence.ty, Ty::Vec(_))),
            _ => depth(expr) > 1 || expr.operands().into_iter().any(is_deep),
        }
    }
    let mut lines = std::collections::BTreeSet::new();
    function.visit(&mut |stmt| lines.extend(stmt.exprs().into_iter().any(is_deep).then_some(stmt.pos.line)));
    lines.into_iter().map(|line| format!("line {line}")).collect()
}

/// The rule allows includes, constants and the guard of a header.
fn preprocessor(source: &str) -> String {
    let faults =
        [("\n#if", "tuned copies are compiled conditionally"), ("\nSTP_VEC", "a macro defines each Vec's methods")];
    let own =
        broken_by(faults.iter().filter(|(mark, _)| source.contains(mark)).map(|(_, why)| (*why).into()).collect());
    format!("in the unit's files, {own}; in the runtime headers, broken: they paste tokens and test the compiler")
}

fn warnings(analysis: &Analysis, file: &Path) -> Result<String> {
    let tool = c_compiler::find(analysis.target.as_deref())?;
    let cannot_run = || format!("cannot run `{}`", tool.path().display());
    let version = first_line(Command::new(tool.path()).arg("--version")).with_context(cannot_run)?;
    let (work, mut command) = (tempfile::tempdir()?, tool.to_command());
    command
        .args(WARNINGS.split(' '))
        .args(["-ffreestanding", "-c"])
        .arg(file)
        .arg("-o")
        .arg(work.path().join("unit.o"));
    let output = command.env("LC_ALL", "C").output().with_context(cannot_run)?;
    anyhow::ensure!(output.status.success(), "{version} cannot compile it");
    let count = String::from_utf8_lossy(&output.stderr).matches("warning:").count();
    let verdict = holds_unless(count > 0, format!("broken: {}", crate::terminal::count(count, "warning")));
    Ok(format!("{verdict} for {version} with {WARNINGS}; no analyser but Stipula was run"))
}
