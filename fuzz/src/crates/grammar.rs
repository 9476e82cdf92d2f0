//! The templates of `grammar.txt`, and the types that it speaks of.

use crate::random::Random;
use std::collections::BTreeMap;
use std::sync::LazyLock;

type Templates = Vec<(usize, &'static str)>;

static SECTIONS: LazyLock<BTreeMap<&str, Templates>> = LazyLock::new(|| {
    let (mut sections, mut current) = (BTreeMap::<&str, Templates>::new(), "");
    for line in include_str!("grammar.txt").lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        match line.strip_prefix('[') {
            Some(name) => current = name.trim_end_matches(']'),
            None => {
                let (weight, template) = line.split_once(' ').expect("a weight comes first");
                sections.entry(current).or_default().push((weight.parse().expect("it is a number"), template));
            }
        }
    }
    sections
});

pub fn section(name: &str) -> &'static [(usize, &'static str)] {
    SECTIONS.get(name).map_or(&[], Vec::as_slice)
}

pub struct Head {
    pub name: &'static str,
    /// With `$0` and `$1` for its arguments.
    written: &'static str,
    /// The place of each argument inside the place `$`, if it always has one.
    parts: &'static [&'static str],
    is_copy: bool,
}

const fn head(name: &'static str, written: &'static str, parts: &'static [&'static str], is_copy: bool) -> Head {
    Head { name, written, parts, is_copy }
}

/// Each with its weight.
static HEADS: [(usize, Head); 18] = [
    (2, head("u32", "u32", &[], true)),
    (8, head("Guard", "Guard", &[], false)),
    (3, head("Point", "Point", &[], true)),
    (3, head("Option", "Option<$0>", &[], true)),
    (2, head("Result", "Result<$0, $1>", &[], true)),
    (3, head("Pair", "($0, $1)", &["$.0", "$.1"], true)),
    (2, head("Array", "[$0; 3]", &[], true)),
    (4, head("Vec", "Vec<$0>", &[], false)),
    (1, head("Queue", "std::collections::VecDeque<$0>", &[], false)),
    (1, head("Text", "String", &[], false)),
    (1, head("Cell", "core::cell::Cell<u32>", &[], false)),
    (2, head("Box", "Box<$0>", &["(*$)"], false)),
    (2, head("Wrap", "Wrap<$0, $1>", &["$.a", "$.b"], false)),
    (2, head("Either", "Either<$0, $1>", &[], false)),
    (1, head("List", "List<$0>", &[], false)),
    (2, head("Object", "Box<dyn Sum>", &[], false)),
    (1, head("Closure", "Box<dyn Fn(u32) -> u32>", &[], false)),
    (1, head("Pointer", "fn(u32) -> u32", &[], true)),
];

#[derive(Clone)]
pub struct Ty {
    pub head: &'static Head,
    pub args: Vec<Ty>,
}

impl PartialEq for Ty {
    fn eq(&self, other: &Ty) -> bool {
        self.head.name == other.head.name && self.args == other.args
    }
}

impl Ty {
    pub fn number() -> Ty {
        Ty { head: &HEADS[0].1, args: Vec::new() }
    }

    /// Its arguments are among `known`.
    pub fn random(random: &mut Random, known: &[Ty], has_drops: bool) -> Ty {
        let allowed = HEADS.iter().filter(|(_, head)| has_drops || head.name != "Guard");
        let head = random.weighted(&allowed.map(|(weight, head)| (*weight, head)).collect::<Vec<_>>());
        let small: Vec<Ty> = known.iter().filter(|ty| ty.written().len() < 24).cloned().collect();
        let args = head.written.matches('$').map(|_| random.recent(small.clone()).unwrap_or_else(Ty::number)).collect();
        Ty { head, args }
    }

    pub fn written(&self) -> String {
        let with = |text: String, (at, arg): (usize, &Ty)| text.replace(&format!("${at}"), &arg.written());
        self.args.iter().enumerate().fold(self.head.written.to_owned(), with)
    }

    pub fn is_copy(&self) -> bool {
        self.head.is_copy && self.args.iter().all(Ty::is_copy)
    }

    /// Whether the Rust outside the units can make and show a value.
    pub fn can_be_given(&self) -> bool {
        !section(&format!("given {}", self.head.name)).is_empty() && self.args.iter().all(Ty::can_be_given)
    }

    /// A place of this type, and each place in it.
    pub fn places(&self, whole: String) -> Vec<(String, &Ty)> {
        let inner = self.head.parts.iter().zip(&self.args).flat_map(|(part, ty)| ty.places(part.replace('$', &whole)));
        inner.chain([(whole.clone(), self)]).collect()
    }
}
