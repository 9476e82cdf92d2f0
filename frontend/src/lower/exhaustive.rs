//! Whether patterns cover every value. rustc answers this for bodies, but never sees a clause.
//!
//! The rows are split on their first column, one case for each variant, run of integers or length of slice.

use super::Lowerer;
use crate::tree::{ExprId, PatId, PatKind};
use stipula_ir::{BigInt, Ty, Unit, Value, eval};

/// The most cases that are tried.
const MAX_CASES: usize = 100_000;

/// What a pattern tests, without its names.
enum Pattern {
    Wild,
    /// The integers from the first up to the second, where it has ends.
    Between(Option<BigInt>, Option<BigInt>),
    Deref(Box<Pattern>),
    Record(usize, Vec<(usize, Pattern)>),
    Slice {
        front: Vec<Pattern>,
        has_rest: bool,
        back: Vec<Pattern>,
    },
    /// With no alternatives, it is a constant that covers nothing by itself.
    Or(Vec<Pattern>),
}

static WILD: Pattern = Pattern::Wild;

/// The last pattern is that of the first column.
type Row<'p> = Vec<&'p Pattern>;

impl Lowerer<'_, '_> {
    pub(super) fn need_exhaustive(&mut self, pats: &[PatId], scrutinee: ExprId) {
        if self.frame().body[scrutinee].in_clause && !self.has_failed() {
            let (patterns, ty): (Vec<Pattern>, _) =
                (pats.iter().map(|pat| self.tested(*pat)).collect(), self.type_of(scrutinee));
            if !(Search { unit: self.unit(), cases: 0 })
                .covers(patterns.iter().map(|pattern| vec![pattern]).collect(), vec![ty])
            {
                let span = self.frame().body[scrutinee].span;
                self.at(span, |this| {
                    this.error(
                        "not-exhaustive",
                        "the patterns do not cover every value of this",
                        "add an arm `_ => ..`",
                    )
                });
            }
        }
    }

    fn tested(&mut self, pat: PatId) -> Pattern {
        let body = self.body();
        let mut all = |pats: &[PatId]| pats.iter().map(|pat| self.tested(*pat)).collect();
        match &body[pat].kind {
            PatKind::Wild | PatKind::Bind { inner: None, .. } => Pattern::Wild,
            PatKind::Bind { inner: Some(inner), .. } => self.tested(*inner),
            PatKind::Deref(inner) => Pattern::Deref(self.tested(*inner).into()),
            PatKind::Record(variant, fields) => {
                Pattern::Record(*variant, fields.iter().map(|(index, field)| (*index, self.tested(*field))).collect())
            }
            PatKind::Slice { front, rest, back } => {
                Pattern::Slice { front: all(front), has_rest: rest.is_some(), back: all(back) }
            }
            PatKind::Or(alternatives) => Pattern::Or(all(alternatives)),
            PatKind::Equal(value) => self
                .integer(*value)
                .map_or(Pattern::Or(Vec::new()), |value| Pattern::Between(Some(value.clone()), Some(value + 1))),
            PatKind::Range { low, high, inclusive } => match [low, high].map(|end| end.map(|end| self.integer(end))) {
                [Some(None), _] | [_, Some(None)] => Pattern::Or(Vec::new()),
                [low, high] => Pattern::Between(low.flatten(), high.flatten().map(|high| high + u8::from(*inclusive))),
            },
        }
    }

    fn integer(&mut self, id: ExprId) -> Option<BigInt> {
        let value = self.constant_of_pattern(id);
        match eval::constant(self.unit(), &value)? {
            Value::Int(value) => Some(value),
            Value::Bool(value) => Some(u8::from(value).into()),
            _ => None,
        }
    }
}

struct Search<'u> {
    unit: &'u Unit,
    cases: usize,
}

impl Search<'_> {
    fn covers<'p>(&mut self, rows: Vec<Row<'p>>, mut types: Vec<Ty>) -> bool {
        self.cases += 1;
        if rows.iter().any(|row| row.iter().all(|pattern| matches!(pattern, Pattern::Wild))) {
            return true;
        }
        let Some(ty) = types.pop().filter(|_| !rows.is_empty() && self.cases < MAX_CASES) else { return false };
        let mut heads = Vec::new();
        for mut row in rows {
            if let Some(head) = row.pop() {
                flatten(head, &row, &mut heads);
            }
        }
        self.cases_of(&ty, &heads).into_iter().all(|(case, parts)| {
            let row = |(head, rest): &(&'p Pattern, Row<'p>)| {
                Some([rest.clone(), self.open(head, &case, parts.len())?].concat())
            };
            let rows = heads.iter().filter_map(row).collect();
            self.covers(rows, [types.clone(), parts].concat())
        })
    }

    /// Cases that together hold every value, each matched wholly or not at all by each head, with their parts' types.
    fn cases_of(&self, ty: &Ty, heads: &[(&Pattern, Row)]) -> Vec<(Case, Vec<Ty>)> {
        let variant = |index| (Case::Variant(index), self.unit.fields(ty, index).into_iter().cloned().collect());
        let slices = heads.iter().filter_map(|(head, _)| match head {
            Pattern::Slice { front, back, .. } => Some((front.len(), back.len())),
            _ => None,
        });
        let longest = slices.fold((0, 0), |(a, b), (front, back)| (front.max(a), back.max(b)));
        let length = |element: &Ty, len: usize| (Case::Length, vec![element.clone(); len]);
        match ty {
            _ if heads.iter().all(|(head, _)| matches!(head, Pattern::Wild)) => vec![(Case::Other, Vec::new())],
            Ty::Ref(_, pointee) => vec![(Case::Pointee, vec![(**pointee).clone()])],
            Ty::Tuple(_) => vec![variant(0)],
            Ty::Adt(id) => (0..self.unit.adts[id.0].variants.len()).map(variant).collect(),
            Ty::Array(element, len) => vec![length(element, (longest.0 + longest.1 + 1).min(*len as usize))],
            Ty::Slice(element) => (0..=longest.0 + longest.1 + 1).map(|len| length(element, len)).collect(),
            Ty::Bool | Ty::Int(_) | Ty::Char | Ty::Exact => {
                self.integers(ty, heads).into_iter().map(|value| (Case::Integer(value), Vec::new())).collect()
            }
            _ => vec![(Case::Other, Vec::new())],
        }
    }

    /// One value from each run between the ends of the heads.
    fn integers(&self, ty: &Ty, heads: &[(&Pattern, Row)]) -> Vec<BigInt> {
        let range = if *ty == Ty::Bool { Some((0.into(), 1.into())) } else { ty.range() };
        let ends =
            heads
                .iter()
                .flat_map(|(head, _)| {
                    if let Pattern::Between(low, high) = head { [low.clone(), high.clone()] } else { [None, None] }
                })
                .flatten();
        let mut values: Vec<BigInt> = ends.flat_map(|end| [&end - 1, &end + 1, end]).chain([BigInt::ZERO]).collect();
        values.retain(|value| range.as_ref().is_none_or(|(min, max)| min <= value && value <= max));
        values.sort();
        values.dedup();
        values
    }

    /// The patterns for the `count` parts of a case, if the head matches it.
    fn open<'p>(&self, head: &'p Pattern, case: &Case, count: usize) -> Option<Row<'p>> {
        let mut parts = vec![&WILD; count];
        match (head, case) {
            (Pattern::Wild, _) => {}
            (Pattern::Deref(inner), Case::Pointee) => parts[0] = inner,
            (Pattern::Record(own, fields), Case::Variant(index)) if own == index => {
                fields.iter().for_each(|(index, field)| parts[*index] = field);
            }
            (Pattern::Slice { front, has_rest, back }, Case::Length) => {
                let spare = count.checked_sub(front.len() + back.len()).filter(|spare| *spare == 0 || *has_rest)?;
                parts = front.iter().chain(std::iter::repeat_n(&WILD, spare)).chain(back).collect();
            }
            (Pattern::Between(low, high), Case::Integer(value))
                if low.as_ref().is_none_or(|low| low <= value) && high.as_ref().is_none_or(|high| value < high) => {}
            _ => return None,
        }
        Some(parts)
    }
}

enum Case {
    Pointee,
    Variant(usize),
    Length,
    Integer(BigInt),
    /// What only a wildcard matches.
    Other,
}

/// Adds a row for each alternative of its head.
fn flatten<'p>(head: &'p Pattern, rest: &Row<'p>, heads: &mut Vec<(&'p Pattern, Row<'p>)>) {
    match head {
        Pattern::Or(cases) => cases.iter().for_each(|case| flatten(case, rest, heads)),
        _ => heads.push((head, rest.clone())),
    }
}
