//! Makes the arguments of a call that panics simpler, for as long as it still does.

use super::recipe::{Kitchen, Recipe};
use stipula_ir::Ty;

/// `fails` answers `None` when it has had enough.
pub fn shrink<'u>(
    kitchen: Kitchen<'u>,
    types: &[&'u Ty],
    mut args: Vec<Recipe>,
    fails: &mut dyn FnMut(&[Recipe]) -> Option<bool>,
) -> Vec<Recipe> {
    let mut is_smaller = true;
    while std::mem::take(&mut is_smaller) {
        let mut waiting: Vec<Vec<usize>> = (0..args.len()).rev().map(|at| vec![at]).collect();
        while let Some(path) = waiting.pop() {
            let (recipe, ty) = at(kitchen, types, &mut args, &path);
            let (choices, count) = (simpler(recipe, ty), kitchen.parts(recipe, ty).len());
            let mut next: Vec<Vec<usize>> = (0..count).rev().map(|part| [&path[..], &[part]].concat()).collect();
            for choice in choices {
                let old = std::mem::replace(at(kitchen, types, &mut args, &path).0, choice);
                let answer = fails(&args);
                if answer == Some(true) {
                    (is_smaller, next) = (true, vec![path.clone()]);
                    break;
                }
                *at(kitchen, types, &mut args, &path).0 = old;
                if answer.is_none() {
                    return args;
                }
            }
            waiting.extend(next);
        }
    }
    args
}

fn at<'r, 'u>(
    kitchen: Kitchen<'u>,
    types: &[&'u Ty],
    args: &'r mut [Recipe],
    path: &[usize],
) -> (&'r mut Recipe, &'u Ty) {
    path[1..]
        .iter()
        .fold((&mut args[path[0]], types[path[0]]), |(recipe, ty), part| kitchen.parts(recipe, ty).swap_remove(*part))
}

/// Numbers below one, the boldest first.
fn fewer(count: usize) -> impl Iterator<Item = usize> {
    (0..usize::BITS).map(move |shift| count >> shift).take_while(|step| *step > 0).map(move |step| count - step)
}

/// The boldest come first.
fn simpler(recipe: &Recipe, ty: &Ty) -> Vec<Recipe> {
    let mut found = match recipe {
        Recipe::Int(value) if *ty == Ty::Char => {
            [0x61].into_iter().filter(|own| own < value).map(Recipe::Int).collect()
        }
        Recipe::Int(value) => [0, 1, value / 256, value / 2]
            .into_iter()
            .filter(|own| own.unsigned_abs() < value.unsigned_abs())
            .map(Recipe::Int)
            .collect(),
        Recipe::Float(value) => (*value != 0.0).then_some(Recipe::Float(0.0)).into_iter().collect(),
        Recipe::Text(text) => {
            let count = text.chars().count();
            let without = |at: usize| text.chars().take(at).chain(text.chars().skip(at + 1)).collect();
            fewer(count)
                .map(|len| text.chars().take(len).collect())
                .chain((0..count.min(40)).map(without))
                .map(Recipe::Text)
                .collect()
        }
        Recipe::Runs(runs) => simpler_runs(runs, matches!(ty, Ty::Array(..))).into_iter().map(Recipe::Runs).collect(),
        Recipe::Parts(_) => Vec::new(),
        Recipe::Built { way, needs, changes } => {
            let choices = (0..changes.len()).flat_map(|at| fewer(changes[at].times).map(move |times| (at, times)));
            let with = |(at, times): (usize, usize)| {
                let mut changes = changes.clone();
                changes[at].times = times;
                changes.retain(|change| change.times > 0);
                Recipe::Built { way: *way, needs: needs.clone(), changes }
            };
            choices.map(with).collect()
        }
    };
    found.dedup();
    found
}

fn simpler_runs(runs: &[(Recipe, usize)], keeps_length: bool) -> Vec<Vec<(Recipe, usize)>> {
    let mut found = Vec::new();
    if !keeps_length {
        found.extend(fewer(runs.len()).map(|count| runs[..count].to_vec()));
    }
    // Runs become one, from all of them down to two neighbours.
    let spans = fewer(runs.len()).map(|start| start..runs.len()).chain((1..runs.len()).map(|end| end - 1..end + 1));
    for span in spans.filter(|span| span.len() > 1) {
        let joined = (runs[span.end - 1].0.clone(), super::recipe::length(&runs[span.clone()]));
        found.push([&runs[..span.start], &[joined], &runs[span.end..]].concat());
    }
    for at in (0..runs.len()).filter(|_| !keeps_length) {
        for count in fewer(runs[at].1) {
            let own = (count > 0).then(|| (runs[at].0.clone(), count));
            found.push([&runs[..at], own.as_slice(), &runs[at + 1..]].concat());
        }
    }
    found
}
