//! Ready-made items: generic functions, traits, functions that return borrows, and spec functions.

use super::Generator;
use super::scope::Access;
use crate::program::Code;
use crate::types::Ty;

const ITEMS: [(&str, &str); 8] = [
    ("either", "fn either<'a, T>(first: bool, a: &'a mut T, b: &'a mut T) -> &'a mut T { if first { a } else { b } }"),
    ("after", "fn after<T>(all: &mut [T], at: usize) -> &mut [T] { &mut all[at..] }"),
    (
        "slot",
        "fn slot<T>(all: &mut [T], at: usize) -> Option<&mut T> { if at / 2 < all.len() { Some(&mut all[at / 2]) } else { None } }",
    ),
    (
        "Holder",
        "struct Holder<'a, T> { target: &'a mut T } impl<'a, T: Copy> Holder<'a, T> { fn set(&mut self, value: T) { *self.target = value; } }",
    ),
    ("larger", "fn larger<T: PartialOrd>(a: T, b: T) -> T { if a > b { a } else { b } }"),
    ("from_end", "fn from_end<T: Copy, const N: usize>(all: [T; N], back: usize) -> T { all[N - 1 - back] }"),
    (
        "twice",
        "trait Step: Copy { fn step(self) -> Self; } impl Step for u8 { fn step(self) -> u8 { self + 100 } } impl Step for i32 { fn step(self) -> i32 { -3 * self } } fn twice<T: Step>(value: T) -> T { value.step().step() }",
    ),
    ("distance", "#[spec] fn distance(a: int, b: int) -> int { if a < b { b - a } else { a - b } }"),
];

/// The oracle's `int` is `i128`.
fn spec_function(source: &str) -> Code {
    let function = source.find("fn ").map_or(source, |start| &source[start..]);
    Code::new(source, function.replace(" int", " i128"))
}

impl Generator {
    /// Adds an item to the program, unless it is there.
    pub(super) fn stock(&mut self, name: &'static str) {
        if !self.stocked.contains(&name) {
            let (_, text) = ITEMS.into_iter().find(|item| item.0 == name).expect("the item is in the table");
            self.stocked.push(name);
            self.item(if text.starts_with("#[spec]") { spec_function(text) } else { Code::same(text) });
        }
    }

    /// Adds a recursive spec function that sums a slice's first elements, and returns its name.
    pub(super) fn total_of(&mut self, element: &Ty) -> String {
        let name = self.name("total");
        self.item(spec_function(&format!(
            "#[spec] #[decreases(n)] fn {name}(a: &[{element}], n: usize) -> int \
             {{ if n == 0 || n > a.len() {{ 0 }} else {{ {name}(a, n - 1) + a[n - 1] as int }} }}"
        )));
        name
    }

    pub(super) fn generic_call(&mut self, ty: &Ty, depth: usize) -> Option<String> {
        let (name, arguments) = match self.random.below(3) {
            0 if matches!(ty.int()?.name, "u8" | "i32") => ("twice", self.value(ty, depth)),
            1 if matches!(ty, Ty::Int(_) | Ty::Float(_) | Ty::Char) => {
                ("larger", format!("{}, {}", self.value(ty, depth), self.value(ty, depth)))
            }
            _ => {
                let array = self.place(Access::Read, |other| matches!(other, Ty::Array(part, 1..) if **part == *ty))?;
                ("from_end", format!("{}, {}", array.text, self.small_size()))
            }
        };
        self.stock(name);
        Some(format!("{name}({arguments})"))
    }
}
