//! `--deny-regressions`. Obligations are matched by function, kind and text, never by line or index, which any edit moves.

use super::{Obligation, Standing};
use crate::message::{Label, Message};
use anyhow::{Context, Result};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

pub fn read_old(path: &Path) -> Result<Vec<Obligation>> {
    #[derive(Deserialize)]
    struct Old {
        obligations: Vec<Obligation>,
    }
    let text = crate::sources::SourceFile::read(path)?.text;
    let old: Old =
        serde_json::from_str(&text).with_context(|| format!("`{}` is not a discharge.json", path.display()))?;
    Ok(old.obligations)
}

/// An error for each obligation in `new` that is not proven, but was in `old`.
pub fn find(old: &[Obligation], new: &[Obligation]) -> Vec<Message> {
    let is_proven = |obligation: &&Obligation| obligation.standing() == Standing::Proven;
    let (mut was_proven, mut was_open) = old.iter().partition(is_proven);
    let (mut proven, mut open) = new.iter().partition(is_proven);
    let mut lost = Vec::new();
    // First those whose text is unchanged. What is then left of a function on both sides has been edited.
    for by_text in [true, false] {
        take_matched(&mut proven, &mut was_proven, by_text);
        take_matched(&mut open, &mut was_open, by_text);
        lost.extend(take_matched(&mut open, &mut was_proven, by_text));
        take_matched(&mut proven, &mut was_open, by_text);
    }
    lost.sort_by_key(|obligation| &obligation.place);
    lost.into_iter().map(regression).collect()
}

/// Pairs off the two lists, and returns the members of `new` that found a partner. The others stay in their lists.
fn take_matched<'a>(
    new: &mut Vec<&'a Obligation>,
    old: &mut Vec<&'a Obligation>,
    by_text: bool,
) -> Vec<&'a Obligation> {
    let key = |it: &'a Obligation| (&it.function, &it.clause, by_text.then(|| it.text.replace(' ', "")));
    let mut waiting: BTreeMap<_, Vec<_>> = BTreeMap::new();
    old.drain(..).for_each(|obligation| waiting.entry(key(obligation)).or_default().push(obligation));
    let matched = new.extract_if(.., |it| waiting.get_mut(&key(it)).and_then(Vec::pop).is_some()).collect();
    old.extend(waiting.into_values().flatten());
    matched
}

fn regression(obligation: &Obligation) -> Message {
    let Obligation { clause, text, function, place, .. } = obligation;
    Message {
        labels: vec![Label { place: place.clone(), text: Some(obligation.verdict()) }],
        notes: obligation.advice().into_iter().map(|(kind, advice)| format!("{kind}: {advice}")).collect(),
        ..Message::error("regression", format!("{clause} `{text}` in `{function}` was proven, and no longer is"))
    }
}
