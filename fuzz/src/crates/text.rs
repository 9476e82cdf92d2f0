//! A program as lines, of which each statement and item has its own.

use std::ops::Range;

#[derive(Clone, PartialEq)]
pub struct Text {
    lines: Vec<String>,
}

/// How many brackets a line has opened, after each of its characters.
fn depths(line: &str) -> impl Iterator<Item = isize> {
    line.chars().scan(0, |depth, sign| {
        *depth += isize::from("{([".contains(sign)) - isize::from("})]".contains(sign));
        Some(*depth)
    })
}

impl Text {
    pub fn new(text: &str) -> Text {
        Text { lines: text.lines().map(|line| line.trim().to_owned()).filter(|line| !line.is_empty()).collect() }
    }

    pub fn line_count(&self) -> usize {
        self.lines.len()
    }

    pub fn source(&self) -> String {
        self.lines.iter().map(|line| format!("{line}\n")).collect()
    }

    /// What rustc alone makes the same of, line for line.
    pub fn plain(&self) -> String {
        let text =
            self.source().replace("#[stipula::contracts]", "").replace("#[compact]", "").replace("claim!", "assert!");
        let asserted = |line: &str| {
            let (clause, rest) = line.strip_prefix("#[requires")?.split_once("] ")?;
            Some(format!("{rest} assert!{clause};"))
        };
        text.lines().map(|line| asserted(line).unwrap_or(line.to_owned()) + "\n").collect()
    }

    /// The lines of each statement or item, inner ones before the one around them.
    pub fn extents(&self) -> Vec<Range<usize>> {
        let (mut open, mut found, mut depth) = (Vec::<(usize, isize)>::new(), Vec::new(), 0);
        for (at, line) in self.lines.iter().enumerate() {
            let lowest = depths(line).min().unwrap_or(0).min(0) + depth;
            open.push((at, depth));
            // What closes a bracket that it did not open cannot be taken out by itself.
            open.retain(|(_, outer)| *outer <= lowest);
            depth += depths(line).last().unwrap_or(0);
            while let Some((start, _)) = open.pop_if(|(_, outer)| *outer == depth) {
                found.push(start..at + 1);
            }
        }
        found
    }

    pub fn without(&self, extents: &[Range<usize>]) -> Text {
        let kept = self.lines.iter().enumerate().filter(|(at, _)| !extents.iter().any(|extent| extent.contains(at)));
        Text { lines: kept.map(|(_, line)| line.clone()).collect() }
    }

    /// Without the innermost statement at each of these lines. `None` if nothing is left to call.
    pub fn without_lines(&self, lines: &[usize]) -> Option<Text> {
        let extents = self.extents();
        let around = |line: &usize| extents.iter().find(|extent| extent.contains(line)).cloned();
        Some(self.without(&lines.iter().filter_map(around).collect::<Vec<_>>())).filter(Text::is_whole)
    }

    /// Without the items of one line that no other line names.
    pub fn without_unnamed_items(mut self) -> Text {
        fn words(line: &str) -> impl Iterator<Item = &str> {
            line.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
        }
        let item = |line: &str| {
            let mut words = words(line).skip_while(|word| *word == "pub");
            let is_item =
                ["fn", "mod", "const", "macro_rules"].contains(&words.next()?) && depths(line).last() == Some(0);
            words.next().filter(|name| is_item && *name != "call").map(str::to_owned)
        };
        loop {
            let is_named = |own: &String, name: &str| {
                self.lines.iter().any(|line| line != own && words(line).any(|word| word == name))
            };
            let is_kept = |line: &&String| item(line).is_none_or(|name| is_named(line, &name));
            let lines: Vec<String> = self.lines.iter().filter(is_kept).cloned().collect();
            if lines.len() == self.lines.len() {
                return self;
            }
            self.lines = lines;
        }
    }

    pub fn is_whole(&self) -> bool {
        ["pub fn call(", "pub fn run(", "pub mod unit"]
            .iter()
            .all(|start| self.lines.iter().any(|line| line.starts_with(start)))
            && self.source().matches("#[stipula::contracts]\npub mod").count()
                == self.source().matches("#[stipula::contracts]").count()
    }
}
