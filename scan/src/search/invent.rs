//! New recipes: from nothing, from the solver's values, and by a small change to another. The dice are seeded, so a scan
//! finds the same each time.

use super::catalog::Way;
use super::recipe::{Change, Kitchen, Recipe, length, range, wrapped};
use stipula_ir::{FloatTy, IntTy, Ty, Value};

/// The longest sequence of scalars, and of anything else.
const MAX_LENGTH: (usize, usize) = (1 << 19, 12);
const MAX_CHANGES: usize = 10;
const MAX_TIMES: usize = 1 << 17;
/// Below this depth only the simplest way to make a value is taken.
const MAX_DEPTH: usize = 3;
const MAX_TEXT: usize = 4096;

const FLOATS: [f64; 9] = [0.0, 1.0, -1.0, 0.5, 1e30, -1e30, f64::INFINITY, f64::NEG_INFINITY, f64::NAN];
const LETTERS: [char; 14] = ['0', '1', '9', 'a', 'f', 'Z', ' ', '-', '.', '=', '\n', 'é', '€', '😀'];

pub struct Inventor<'u> {
    kitchen: Kitchen<'u>,
    state: u64,
    /// The pairs of integers that the code has been seen to compare.
    pub compared: Vec<(i128, i128)>,
}

impl<'u> Inventor<'u> {
    pub fn new(kitchen: Kitchen<'u>, seed: u64) -> Inventor<'u> {
        Inventor { kitchen, state: seed, compared: Vec::new() }
    }

    fn bits(&mut self) -> u64 {
        self.state = self.state.wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        (self.state ^ self.state >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(32)
    }

    pub fn below(&mut self, count: usize) -> usize {
        (self.bits() % count.max(1) as u64) as usize
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    /// A number that the code has compared, or its neighbour.
    fn seen(&mut self) -> Option<i128> {
        let at = self.below(self.compared.len());
        let (a, b) = *self.compared.get(at)?;
        Some(if self.one_in(4) { a } else { b }.wrapping_add([0, 0, 0, 1, -1][self.below(5)]))
    }

    fn integer(&mut self, ty: &Ty) -> Recipe {
        let (least, greatest) = range(ty);
        let value = match self.below(10) {
            0 => 0,
            1 => greatest,
            2 => [least, -1, greatest - 1, greatest / 2 + 1][self.below(4)],
            3 | 4 => self.below(10) as i128,
            5 => (1i128 << self.below(greatest.ilog2() as usize + 1)) - self.below(2) as i128,
            6 | 7 if let Some(seen) = self.seen() => seen,
            8 => self.below(300) as i128,
            _ => i128::from(self.bits()),
        };
        wrapped(value, ty)
    }

    fn count(&mut self, most: usize) -> usize {
        let count = match self.below(16) {
            0..8 => self.below(9),
            8..11 => self.below(80),
            11..14 => self.seen().and_then(|seen| usize::try_from(seen).ok()).filter(|seen| *seen <= most).unwrap_or(1),
            14 => (1 << self.below(10)) + self.below(3),
            _ if self.one_in(4) => (1 << self.below(18)) + self.below(2),
            _ => self.below(600),
        };
        count.min(most)
    }

    fn letter(&mut self) -> char {
        let seen = self.seen().filter(|_| self.one_in(2)).and_then(|seen| char::from_u32(u32::try_from(seen).ok()?));
        seen.unwrap_or_else(|| LETTERS[self.below(LETTERS.len())])
    }

    fn pick<T>(&mut self, choices: &'u [T]) -> Option<&'u T> {
        choices.get(self.below(choices.len()))
    }

    /// Now and then, for a sequence of bytes, one that the crate shows.
    fn example(&mut self, element: &Ty) -> Option<Vec<(Recipe, usize)>> {
        (*element == Ty::Int(IntTy::U8) && self.one_in(3)).then_some(())?;
        Some(runs_of(self.pick(&self.kitchen.catalog.examples.bytes)?))
    }

    /// An integer at the edge of some type, in digits.
    fn numeral(&mut self) -> String {
        let edge = 1u128 << [7, 8, 15, 16, 31, 32, 63, 64][self.below(8)];
        match self.below(8) {
            0 | 1 => self.seen().unwrap_or_default().to_string(),
            2 => "9".repeat(1 + self.below(20)),
            3 => "0".repeat(1 + self.below(4)),
            4 => edge.to_string(),
            5 => format!("1{}", "0".repeat(self.below(20))),
            _ => (edge - 1).to_string(),
        }
    }

    pub fn all(&mut self, types: Vec<&'u Ty>, depth: usize) -> Vec<Recipe> {
        types.into_iter().map(|ty| self.fresh(ty, depth)).collect()
    }

    fn fresh(&mut self, ty: &'u Ty, depth: usize) -> Recipe {
        match ty {
            Ty::Float(float) => {
                let value = FLOATS[self.below(FLOATS.len())];
                Recipe::Float(if *float == FloatTy::F32 { f64::from(value as f32) } else { value })
            }
            Ty::FnPtr(..) => Recipe::Int(0),
            Ty::Str
                if self.one_in(2)
                    && let Some(text) = self.pick(&self.kitchen.catalog.examples.texts) =>
            {
                Recipe::Text(text.clone())
            }
            Ty::Slice(element) | Ty::Vec(element) if let Some(runs) = self.example(element) => Recipe::Runs(runs),
            Ty::Str => Recipe::Text((0..self.count(40)).map(|_| self.letter()).collect()),
            Ty::Ref(..) | Ty::Tuple(_) => Recipe::Parts(self.all(self.kitchen.part_types(ty), depth)),
            Ty::Array(element, len) => Recipe::Runs(self.runs(element, *len as usize, depth)),
            Ty::Slice(element) | Ty::Vec(element) => {
                let len = if depth < MAX_DEPTH || element.is_scalar() { self.count(self.longest(element)) } else { 0 };
                Recipe::Runs(self.runs(element, len, depth))
            }
            _ if let Some(kind) = self.kitchen.catalog.kind(ty).filter(|_| !ty.is_scalar()) => {
                let way = if depth < MAX_DEPTH { self.below(kind.ways.len()) } else { 0 };
                let count = if depth < 2 && self.one_in(2) { self.below(4) } else { 0 };
                let changes = (0..count).filter_map(|_| self.change(ty)).collect();
                Recipe::Built { way, needs: self.all(self.kitchen.needs(ty, way), depth + 1), changes }
            }
            _ => self.integer(ty),
        }
    }

    fn longest(&self, element: &Ty) -> usize {
        match self.kitchen.catalog.height(element) {
            None => 0,
            Some(_) if element.is_scalar() => MAX_LENGTH.0,
            Some(_) => MAX_LENGTH.1,
        }
    }

    /// A few elements of their own, and then one that is repeated.
    fn runs(&mut self, element: &'u Ty, len: usize, depth: usize) -> Vec<(Recipe, usize)> {
        let distinct = if self.one_in(3) { 0 } else { self.below(24).min(len) };
        let counts = std::iter::repeat_n(1, distinct).chain((len > distinct).then_some(len - distinct));
        counts.map(|count| (self.fresh(element, depth + 1), count)).collect()
    }

    fn change(&mut self, ty: &Ty) -> Option<Change> {
        let changers = &self.kitchen.catalog.kind(ty)?.changers;
        let callable = *changers.get(self.below(changers.len()))?;
        let times = if self.one_in(6) { self.count(MAX_TIMES).max(1) } else { 1 };
        Some(Change { callable, args: self.all(self.kitchen.params(callable).split_off(1), 1), times })
    }

    /// A recipe for a value, or for one that is made of the same stuff.
    pub fn like(&mut self, value: &Value, ty: &'u Ty) -> Recipe {
        let (kitchen, parts) = (self.kitchen, value.parts());
        match (value, ty) {
            (Value::Bool(value), _) => Recipe::Int((*value).into()),
            (Value::Int(value), _) => wrapped(i128::try_from(value).unwrap_or(-1), ty),
            (Value::Float(value), _) => Recipe::Float(*value),
            (Value::Seq(_), Ty::Str) => {
                let byte = |value: &Value| if let Value::Int(byte) = value { u8::try_from(byte).ok() } else { None };
                Recipe::Text(String::from_utf8_lossy(&parts.iter().filter_map(byte).collect::<Vec<u8>>()).into_owned())
            }
            (Value::Seq(_), _)
                if let Some(element) = ty.element().filter(|own| kitchen.catalog.height(own).is_some()) =>
            {
                Recipe::Runs(
                    parts.chunk_by(|a, b| a == b).map(|run| (self.like(&run[0], element), run.len())).collect(),
                )
            }
            (_, Ty::Ref(..) | Ty::Tuple(_)) => {
                Recipe::Parts(parts.iter().zip(kitchen.part_types(ty)).map(|(part, ty)| self.like(part, ty)).collect())
            }
            (Value::Record(variant, _), _) if let Some(kind) = kitchen.catalog.kind(ty) => {
                let literal = kind.ways.iter().position(|way| matches!(way, Way::Variant(own, _) if own == variant));
                let way = literal.unwrap_or_else(|| self.below(kind.ways.len()));
                let mut fields: Vec<(&Value, &Ty)> = parts.iter().zip(kitchen.unit.fields(ty, *variant)).collect();
                let need = |ty: &'u Ty| match fields.iter().position(|(_, own)| *own == ty) {
                    Some(at) => self.like(fields.remove(at).0, ty),
                    None => self.fresh(ty, 1),
                };
                Recipe::Built {
                    way,
                    needs: kitchen.needs(ty, way).into_iter().map(need).collect(),
                    changes: Vec::new(),
                }
            }
            _ => self.fresh(ty, 1),
        }
    }

    /// Makes about half of the sequences and repeated calls in some recipes longer, all by one amount.
    fn stretch(&mut self, parts: Vec<(&mut Recipe, &'u Ty)>, by: usize) {
        let is_alone = parts.len() == 1;
        for (recipe, ty) in parts {
            match (&mut *recipe, ty) {
                _ if !is_alone && self.one_in(3) => {}
                (Recipe::Runs(runs), Ty::Slice(element) | Ty::Vec(element)) if element.is_scalar() => {
                    let value = if element.int().is_some() && self.one_in(2) {
                        Recipe::Int(range(element).1)
                    } else {
                        self.fresh(element, 1)
                    };
                    runs.extend((length(runs) + by <= MAX_LENGTH.0).then_some((value, by)));
                }
                (Recipe::Text(text), _) if text.len() + by <= MAX_TEXT => {
                    text.extend(std::iter::repeat_n(self.letter(), by))
                }
                (Recipe::Built { changes, .. }, _) if self.one_in(2) && changes.len() < MAX_CHANGES => {
                    changes.extend(self.change(ty).map(|change| Change { times: by, ..change }))
                }
                _ => self.stretch(self.kitchen.parts(recipe, ty), by),
            }
        }
    }

    /// Gives each sequence of integers in some recipes a length, and one value throughout.
    pub fn fill(&mut self, parts: Vec<(&mut Recipe, &'u Ty)>, len: usize, is_greatest: bool) {
        for (recipe, ty) in parts {
            match (&mut *recipe, ty) {
                (Recipe::Runs(runs), Ty::Slice(element) | Ty::Vec(element)) if element.int().is_some() => {
                    let value = if is_greatest { Recipe::Int(range(element).1) } else { self.integer(element) };
                    *runs = vec![(value, len.min(MAX_LENGTH.0))];
                }
                (Recipe::Runs(_), _) => {}
                _ => self.fill(self.kitchen.parts(recipe, ty), len, is_greatest),
            }
        }
    }

    /// New arguments: mostly a variation of some that have been good.
    pub fn arguments(&mut self, types: &[&'u Ty], corpus: &[Vec<Recipe>], longest: Option<u32>) -> Vec<Recipe> {
        let at = self.below(corpus.len()).max(self.below(corpus.len()));
        let Some(mut args) = corpus.get(at).filter(|_| !self.one_in(6)).cloned() else {
            return self.all(types.to_vec(), 0);
        };
        if let Some(bits) = longest {
            let by = (1 << (bits - self.below(7).min(self.below(9)) as u32)) + 1;
            self.stretch(args.iter_mut().zip(types.to_vec()).collect(), by);
        } else {
            (0..=self.below(3)).for_each(|_| self.vary_one(args.iter_mut().zip(types.to_vec()).collect(), 0));
        }
        args
    }

    fn vary_one(&mut self, mut parts: Vec<(&mut Recipe, &'u Ty)>, depth: usize) {
        if !parts.is_empty() {
            let (recipe, ty) = parts.swap_remove(self.below(parts.len()));
            self.vary(recipe, ty, depth);
        }
    }

    fn vary(&mut self, recipe: &mut Recipe, ty: &'u Ty, depth: usize) {
        match recipe {
            Recipe::Int(value) if self.one_in(2) => *recipe = wrapped(self.nudged(*value, ty), ty),
            Recipe::Int(_) | Recipe::Float(_) => *recipe = self.fresh(ty, depth),
            _ if self.one_in(16) => *recipe = self.fresh(ty, depth),
            Recipe::Text(text) => self.vary_text(text),
            Recipe::Runs(runs) => self.vary_runs(runs, ty, depth),
            Recipe::Built { changes, .. } if self.one_in(3) && depth < 2 => self.vary_changes(changes, ty),
            Recipe::Built { .. } => self.vary_one(self.kitchen.parts(recipe, ty), depth + 1),
            Recipe::Parts(_) => self.vary_one(self.kitchen.parts(recipe, ty), depth),
        }
    }

    /// Where the code has compared this very value, what it was compared with.
    fn nudged(&mut self, value: i128, ty: &Ty) -> i128 {
        let others: Vec<i128> =
            self.compared.iter().filter(|(own, _)| *own == value).map(|(_, other)| *other).collect();
        match self.below(4) {
            0 | 1 if let Some(other) = others.get(self.below(others.len())) => {
                other.wrapping_add([0, 0, 1, -1][self.below(4)])
            }
            2 => value ^ 1 << self.below(range(ty).1.ilog2() as usize + 1),
            _ => value.wrapping_add(self.below(9) as i128 - 4),
        }
    }

    fn vary_text(&mut self, text: &mut String) {
        let mut letters: Vec<char> = text.chars().collect();
        let (mut at, room) = (self.below(letters.len() + 1), MAX_TEXT.saturating_sub(letters.len()));
        let digits_at = |at: usize| letters[at..].iter().take_while(|letter| letter.is_ascii_digit()).count();
        let is_number = |at: &usize| letters[*at].is_ascii_digit() && (*at == 0 || !letters[at - 1].is_ascii_digit());
        let numbers: Vec<usize> = (0..letters.len()).filter(is_number).collect();
        let (removed, added) = match self.below(16) {
            0..4 => {
                at = numbers.get(self.below(numbers.len())).copied().unwrap_or(at);
                (digits_at(at), self.numeral())
            }
            4 | 5 => (self.below(4), self.pick(&self.kitchen.catalog.examples.texts).cloned().unwrap_or_default()),
            6 => (letters.len(), String::new()),
            7 => {
                let piece: String = letters[at..].iter().take(1 + self.below(24)).collect();
                (0, piece.repeat(self.count(room / piece.len().max(1))))
            }
            8 | 9 => (self.below(2), self.letter().to_string().repeat(self.count(room))),
            10 | 11 => (1 + self.below(2), String::new()),
            _ => (self.below(2), self.letter().to_string()),
        };
        letters.splice(at..letters.len().min(at + removed), added.chars().take(room));
        *text = letters.into_iter().collect();
    }

    fn vary_changes(&mut self, changes: &mut Vec<Change>, ty: &Ty) {
        let (at, has_room) = (self.below(changes.len() + 1), changes.len() < MAX_CHANGES);
        match (self.below(4), changes.get_mut(at)) {
            (0, Some(_)) => drop(changes.remove(at)),
            (1, Some(change)) => {
                change.times =
                    if self.one_in(2) { self.count(MAX_TIMES).max(1) } else { MAX_TIMES.min(change.times * 4) }
            }
            _ if has_room => drop(changes.splice(at..at, self.change(ty))),
            _ => {}
        }
    }

    fn vary_runs(&mut self, runs: &mut Vec<(Recipe, usize)>, ty: &'u Ty, depth: usize) {
        let Some(element) = ty.element() else { return };
        let (len, at) = (length(runs), self.below(runs.len()));
        let room = if let Ty::Array(..) = ty { None } else { Some(self.longest(element).saturating_sub(len)) };
        match (self.below(12), room) {
            (0 | 1, Some(1..)) => runs.insert(self.below(runs.len() + 1), (self.fresh(element, depth + 1), 1)),
            (2, Some(room @ 1..)) => runs.push((self.fresh(element, depth + 1), self.count(room).max(1))),
            (8, Some(room)) if let Some(more) = self.example(element).filter(|more| length(more) <= room) => {
                let at = self.below(runs.len() + 1);
                runs.splice(at..at, more);
            }
            (9, Some(_)) if let Some(mut text) = text_of(runs, element) => {
                self.vary_text(&mut text);
                *runs = runs_of(text.as_bytes());
            }
            _ if runs.is_empty() => {}
            (3, Some(_)) => drop(runs.remove(at)),
            (4, Some(room)) => runs[at].1 += if self.one_in(2) { self.count(room) } else { room.min(runs[at].1) },
            (5, Some(_)) => {
                let end = split(runs, if self.one_in(2) { len - 1 } else { self.count(len) });
                runs.truncate(end);
            }
            (6, _) => self.plant(runs, element),
            (7, _) => self.vary(&mut runs[at].0, element, depth + 1),
            _ => {
                let place = self.place(len);
                split(runs, place + 1);
                let at = split(runs, place);
                self.vary(&mut runs[at].0, element, depth + 1);
            }
        }
    }

    /// Headers come first.
    fn place(&mut self, len: usize) -> usize {
        let within = [4, 16, 64, len][self.below(4)];
        self.below(len.min(within))
    }

    /// Writes the bytes of a number that the code has compared.
    fn plant(&mut self, runs: &mut Vec<(Recipe, usize)>, element: &Ty) {
        let (len, width) = (length(runs), [2, 2, 4][self.below(3)]);
        let Some(number) = self.seen().filter(|_| element.int().is_some() && len >= width) else { return };
        let mut bytes: Vec<(Recipe, usize)> =
            (0..width).map(|at| (wrapped(number >> (8 * at) & 0xff, element), 1)).collect();
        if self.one_in(2) {
            bytes.reverse();
        }
        let place = self.place(len - width + 1);
        let (start, end) = (split(runs, place), split(runs, place + width));
        runs.splice(start..end, bytes);
    }
}

fn runs_of(bytes: &[u8]) -> Vec<(Recipe, usize)> {
    bytes.chunk_by(|a, b| a == b).map(|run| (Recipe::Int(run[0].into()), run.len())).collect()
}

/// Many parsers of text take bytes.
fn text_of(runs: &[(Recipe, usize)], element: &Ty) -> Option<String> {
    (*element == Ty::Int(IntTy::U8) && length(runs) <= MAX_TEXT).then_some(())?;
    let byte = |(recipe, count): &(Recipe, usize)| match recipe {
        Recipe::Int(value @ 1..) => Some(vec![u8::try_from(*value).ok()?; *count]),
        _ => None,
    };
    String::from_utf8(runs.iter().map(byte).collect::<Option<Vec<_>>>()?.concat()).ok()
}

/// Makes a run start at an element, and gives its index.
fn split(runs: &mut Vec<(Recipe, usize)>, mut place: usize) -> usize {
    for at in 0..runs.len() {
        if place == 0 {
            return at;
        } else if place < runs[at].1 {
            runs.insert(at, (runs[at].0.clone(), place));
            runs[at + 1].1 -= place;
            return at + 1;
        }
        place -= runs[at].1;
    }
    runs.len()
}
